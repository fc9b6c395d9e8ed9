//! Priority lists: how bots and simulated actors choose an ability.

mod pause;

pub use self::pause::{Pause, costs, follows_clock};
use crate::formula::{Formula, truth};
use crate::rules::TargetStep;
use crate::{
    AbilityId, Action, ActorId, AttributeId, Command, Query, Reading, Seed, Subjects, Target, View,
    World, query,
};

/// One entry of a `priority` list.
#[derive(Clone, Debug)]
pub struct Priority {
    pub(crate) ability: AbilityId,
    pub(crate) when: Option<Query>,
    pub(crate) on_self: bool,
}

impl Priority {
    /// The ability that it uses.
    pub fn ability(&self) -> AbilityId {
        self.ability
    }

    /// The condition on which it is used.
    pub fn when(&self) -> Option<&Query> {
        self.when.as_ref()
    }
}

/// Plays a `priority` list: whenever none of its abilities is running, it uses the first one that
/// it can, on the nearest enemy that the ability's `target` step would accept.
#[derive(Clone, Copy, Debug)]
pub struct Bot<'a> {
    list: &'a [Priority],
    named: &'a [ActorId],
    seed: Seed,
}

impl<'a> Bot<'a> {
    /// A bot that follows this list.
    pub fn new(list: &'a [Priority]) -> Self {
        Self {
            list,
            named: &[],
            seed: Seed(0),
        }
    }

    /// Sets the actors that its conditions name. See [`Subjects::named`].
    #[must_use]
    pub fn named(self, named: &'a [ActorId]) -> Self {
        Self { named, ..self }
    }

    /// Sets what `chance` in its conditions rolls from, together with the tick and the actor.
    #[must_use]
    pub fn seed(self, seed: Seed) -> Self {
        Self { seed, ..self }
    }

    /// What the actor should do now, if anything. `world` holds the actor, and `view` knows the
    /// others: on a server both are the one world. `enemies` come nearest first.
    pub fn choose(
        &self,
        view: &impl View,
        world: &World,
        actor: ActorId,
        enemies: impl Iterator<Item = ActorId> + Clone,
    ) -> Option<Command> {
        if self.is_busy(world, actor) {
            return None;
        }
        self.pick(view, world, actor, enemies).ok()
    }

    fn is_busy(&self, world: &World, actor: ActorId) -> bool {
        world
            .running(actor)
            .any(|ability| self.list.iter().any(|entry| entry.ability == ability))
    }

    /// The first entry that can be used, or else the first attribute whose lack alone bars one.
    fn pick(
        &self,
        view: &impl View,
        world: &World,
        actor: ActorId,
        enemies: impl Iterator<Item = ActorId> + Clone,
    ) -> Result<Command, Option<AttributeId>> {
        let mut first_lack = None;
        for (place, entry) in self.list.iter().enumerate() {
            let Some(target) = self.wish(place, view, world, actor, enemies.clone()) else {
                continue;
            };
            match world.reader().foresee(view, actor, entry.ability, &target) {
                Ok(()) => return Ok(Command::new(entry.ability, Action::Activate(target))),
                Err(lack) => first_lack = first_lack.or(lack),
            }
        }
        Err(first_lack)
    }

    /// The target of an entry that is off cooldown, has one, and whose `when` holds.
    fn wish(
        &self,
        place: usize,
        view: &impl View,
        world: &World,
        actor: ActorId,
        mut enemies: impl Iterator<Item = ActorId>,
    ) -> Option<Target> {
        let entry = &self.list[place];
        let level = world.store.actors.get(actor)?.level_of(entry.ability)?;
        if world.reader().ready_at(actor, entry.ability) > world.now() {
            return None;
        }
        let seed = Seed(
            self.seed.0
                ^ world.tick().0.rotate_left(32)
                ^ u64::from(actor.index) << 8
                ^ place as u64,
        );
        let subjects = Subjects::of(actor)
            .level(level)
            .named(self.named)
            .seed(seed);
        let step = world.rules.plan().abilities[entry.ability.index()].first_target_step();
        let aim_at = |other| {
            let subjects = subjects.target(other);
            let target = match step {
                Some(step) => aim(step, view, actor, other, subjects)?,
                None => Target::actor(other),
            };
            Some((target, subjects))
        };
        let aimed = if entry.on_self {
            aim_at(actor)
        } else {
            enemies.find_map(aim_at)
        };
        let (target, subjects) =
            aimed.or_else(|| step.is_none().then(|| (Target::none(), subjects)))?;
        entry
            .when
            .as_ref()
            .is_none_or(|when| when.holds(view, subjects))
            .then_some(target)
    }
}

/// The data with which a `target` step would accept another actor. A view without positions
/// passes every range.
fn aim(
    step: &TargetStep,
    view: &impl View,
    actor: ActorId,
    other: ActorId,
    subjects: Subjects<'_>,
) -> Option<Target> {
    let ask = |formula: &Formula| query::ask(&formula.expr, view, subjects);
    let distance = view
        .locate(actor)
        .zip(view.locate(other))
        .map(|(from, to)| from.distance(to));
    if step
        .range
        .as_ref()
        .zip(distance)
        .is_some_and(|(range, distance)| distance > ask(range))
    {
        return None;
    }
    if step.point {
        return Some(Target::point(view.locate(other).unwrap_or_default()));
    }
    let same_team = view.read(actor, Reading::Team) == view.read(other, Reading::Team);
    (step.team.accepts(same_team) && step.filter.as_ref().is_none_or(|filter| truth(ask(filter))))
        .then(|| Target::actor(other))
}
