//! Priority lists: how bots and simulated actors choose an ability.

mod follow;
mod pause;
mod steer;

pub use self::pause::{Pause, as_range, costs, decide, follows_clock};
use crate::engine::{Foresight, Obstacle, check_target};
use crate::lang::steps::tasks::TargetStep;
use crate::store::Store;
use crate::{
    AbilityId, Action, ActorId, AttributeId, Command, Query, Reading, Seed, Subjects, Target, View,
    World,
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
/// it can, on the nearest enemy that the ability's `target` step would accept. It lets go of a held key
/// after a second, and with `[movement]` it [walks](Self::steer) into range.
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

    /// Sets the actors that its conditions name. See [`Subjects::with_named`].
    #[must_use]
    pub fn with_named(self, named: &'a [ActorId]) -> Self {
        Self { named, ..self }
    }

    /// Sets what `chance` in its conditions rolls from, together with the tick and the actor.
    #[must_use]
    pub fn with_seed(self, seed: Seed) -> Self {
        Self { seed, ..self }
    }

    /// What the actor should do now, if anything. `world` holds the actor, and `view` knows the
    /// others: on a server both are the one world. `enemies` come nearest first.
    pub fn choose(
        &self,
        view: &(impl View + ?Sized),
        world: &World,
        actor: ActorId,
        enemies: impl Iterator<Item = ActorId> + Clone,
    ) -> Option<Command> {
        if self.is_busy(world, actor) {
            return self.follow_through(view, world, actor, enemies).ok();
        }
        self.pick(view, world, actor, enemies).ok()
    }

    #[inline]
    fn is_busy(&self, world: &World, actor: ActorId) -> bool {
        let Store {
            actors,
            activations,
            ..
        } = &world.store;
        let running = actors.get(actor).map_or(&[][..], |it| &it.activations);
        running.iter().any(|&place| {
            self.list
                .iter()
                .any(|entry| entry.ability == activations[place].state.ability)
        })
    }

    /// The first entry that can be used, or else the first attribute whose lack alone bars one.
    #[inline(never)]
    fn pick(
        &self,
        view: &(impl View + ?Sized),
        world: &World,
        actor: ActorId,
        enemies: impl Iterator<Item = ActorId> + Clone,
    ) -> Result<Command, Option<AttributeId>> {
        if !world.contains(actor) {
            return Err(None);
        }
        let mut first_lack = None;
        for (place, entry) in self.list.iter().enumerate() {
            if world.view().ready_at(actor, entry.ability) > world.now() {
                continue;
            }
            let Some(aim) = self.aim(place, view, world, actor, enemies.clone()) else {
                continue;
            };
            match world.foresee(view, actor, entry.ability, aim.actor()) {
                Ok(()) => {
                    let is_late =
                        world.rules.has_movement() && follow::aims_late(world, entry.ability);
                    let aim = if is_late && !entry.on_self {
                        Choice::Nothing
                    } else {
                        aim
                    };
                    return Ok(Command::new(
                        entry.ability,
                        Action::Activate(aim.target(view)),
                    ));
                }
                Err(Obstacle::Cost(lack)) => first_lack = first_lack.or(Some(lack)),
                Err(_) => {}
            }
        }
        Err(first_lack)
    }

    /// `place` is that of the entry, so that each rolls its own chances.
    #[inline(always)]
    fn subjects(&self, world: &World, actor: ActorId, place: usize) -> Subjects<'a> {
        let seed = Seed(
            self.seed.0
                ^ world.tick().0.rotate_left(32)
                ^ u64::from(actor.index) << 8
                ^ place as u64,
        );
        let ability = self.list[place].ability;
        Subjects::of(actor)
            .with_level(world.store.actors[actor].level_of(ability).unwrap_or(1.0))
            .with_ability(ability)
            .with_named(self.named)
            .with_seed(seed)
    }

    /// The target of an entry, if it has one and its `when` holds.
    #[inline(always)]
    fn aim(
        &self,
        place: usize,
        view: &(impl View + ?Sized),
        world: &World,
        actor: ActorId,
        mut enemies: impl Iterator<Item = ActorId>,
    ) -> Option<Choice> {
        let entry = &self.list[place];
        let step = world.rules.plan().abilities[entry.ability.index()].first_target_step();
        let holds = |target: Option<ActorId>| {
            entry.when.as_ref().is_none_or(|when| {
                let subjects = self.subjects(world, actor, place);
                when.holds(view, target.map_or(subjects, |it| subjects.with_target(it)))
            })
        };
        // A step that takes actors refuses the others by itself.
        let can_pick = |&enemy: &ActorId| {
            let is = |reading| view.read(enemy, reading) > 0.0;
            step.is_some_and(|step| !step.point)
                || !is(Reading::Hidden)
                    && (step.is_some_and(|step| step.untargetable) || !is(Reading::Untargetable))
        };
        let mut next = if entry.on_self {
            Some(actor)
        } else {
            enemies.find(can_pick)
        };
        while let Some(other) = next {
            next = (!entry.on_self).then(|| enemies.find(can_pick)).flatten();
            // `when` is asked of the first that is accepted. If none can follow, it is the cheaper
            // test and goes first.
            if next.is_none() && !holds(Some(other)) {
                return None;
            }
            let judge = &mut world.foresight(view, actor, entry.ability, Some(other));
            if let Some(aim) = accepted(judge, step, other) {
                return (next.is_none() || holds(Some(other))).then_some(aim);
            }
        }
        (step.is_none() && holds(None)).then_some(Choice::Nothing)
    }
}

/// How to aim at `other`, if an ability's `target` step would accept that.
#[inline(always)]
fn accepted(
    judge: &mut Foresight<'_, impl View + ?Sized>,
    step: Option<&TargetStep>,
    other: ActorId,
) -> Option<Choice> {
    let Some(step) = step else {
        return Some(Choice::Actor(other));
    };
    let aim = if step.point {
        Choice::PlaceOf(other)
    } else {
        Choice::Actor(other)
    };
    let data = aim.target(judge.view);
    check_target(judge, step, &data).is_ok().then_some(aim)
}

/// What an entry would be used on. It is much smaller than the [`Target`] that it becomes.
#[derive(Clone, Copy)]
enum Choice {
    Nothing,
    Actor(ActorId),
    PlaceOf(ActorId),
}

impl Choice {
    fn actor(self) -> Option<ActorId> {
        match self {
            Self::Actor(actor) => Some(actor),
            Self::Nothing | Self::PlaceOf(_) => None,
        }
    }

    #[inline(always)]
    fn target(self, view: &(impl View + ?Sized)) -> Target {
        match self {
            Self::Nothing => Target::none(),
            Self::Actor(actor) => Target::actor(actor),
            Self::PlaceOf(actor) => Target::point(view.locate(actor).unwrap_or_default()),
        }
    }
}
