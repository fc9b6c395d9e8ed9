//! Answering what formulas ask about an actor.

use super::{Actor, Instance, InstanceRef, Store, count_in};
use crate::formula::{Facts, Slot, tolerance};
use crate::query::Asking;
use crate::state::{CooldownState, MotionState};
use crate::stored::record::Reply;
use crate::vm::Formula;
use crate::{
    AbilityId, ActorId, ArchetypeId, Body, EffectId, PhaseId, Reading, Rules, Subjects, Time, Vec3,
    View,
};

#[derive(Clone, Copy)]
pub(crate) struct StoreView<'a> {
    pub rules: &'a Rules,
    pub store: &'a Store,
    /// It is working out a number of charges, which therefore cannot depend on cooldowns.
    counting_charges: bool,
    /// The engine is asking, so what the game answers belongs in a recording.
    taped: bool,
}

/// One of the readings of an actor's body, motion and summons; NaN for any other.
#[inline(always)]
pub(super) fn read_space(
    reading: Reading,
    body: &Body,
    motion: &MotionState,
    summons: &[(ArchetypeId, ActorId)],
) -> f64 {
    match reading {
        Reading::Radius => body.radius,
        Reading::Hidden => f64::from(body.hidden),
        Reading::Untargetable => f64::from(!body.targetable),
        Reading::Solid => f64::from(body.solid),
        Reading::Walking => f64::from(motion.walk != Vec3::ZERO),
        Reading::Facing(axis) => motion.facing.axis(axis),
        Reading::Summons(kind) => summons.iter().filter(|it| it.0 == kind).count() as f64,
        Reading::Current(_)
        | Reading::Base(_)
        | Reading::Has(_)
        | Reading::Count(_)
        | Reading::Stacks(_)
        | Reading::Remaining(_)
        | Reading::Param(..)
        | Reading::Active(_)
        | Reading::Cooldown(_)
        | Reading::Charges(_)
        | Reading::Team => f64::NAN,
    }
}

impl Actor {
    #[inline]
    pub fn level_of(&self, ability: AbilityId) -> Option<f64> {
        // Looking at a few is quicker than halving them.
        let start = match self.abilities.len() {
            0..=8 => 0,
            _ => self.abilities.partition_point(|it| it.ability < ability),
        };
        let grant = self.abilities[start..]
            .iter()
            .find(|it| it.ability >= ability)?;
        (grant.ability == ability).then_some(grant.level)
    }

    pub fn cooldown(&self, group: u32) -> Option<&CooldownState> {
        self.cooldowns
            .iter()
            .find(|cooldown| cooldown.group == group)
    }
}

impl<'a> StoreView<'a> {
    #[inline]
    pub fn new(rules: &'a Rules, store: &'a Store) -> Self {
        Self {
            rules,
            store,
            counting_charges: false,
            taped: false,
        }
    }

    #[inline]
    pub fn taped(self) -> Self {
        Self {
            taped: true,
            ..self
        }
    }

    /// Puts a question to the game. If the engine is asking, a recording keeps the answer.
    #[inline]
    pub fn ask_game<T: Reply>(self, game: impl FnOnce() -> T) -> T {
        if self.taped {
            self.store.tape.ask(game)
        } else {
            game()
        }
    }

    /// A client knows where its actor is and faces only if the rules move actors.
    #[inline]
    pub fn knows_motion(self) -> bool {
        !self.store.predicting || self.rules.defs().space.speed.is_some()
    }

    /// Where an actor is, or was last.
    #[inline(always)]
    pub fn position(self, actor: ActorId) -> Option<Vec3> {
        if self.store.predicting || self.store.space_holds_positions {
            self.predicted_or_games_position(actor)
        } else {
            self.store.position(actor)
        }
    }

    #[inline(never)]
    fn predicted_or_games_position(self, actor: ActorId) -> Option<Vec3> {
        if self.store.predicting {
            let own = self.store.actors.get(actor).filter(|_| self.knows_motion());
            own.map(|it| it.position)
        } else {
            self.ask_game(|| self.store.position(actor))
        }
    }

    /// An actor's instances of one effect, oldest first.
    pub fn instances(
        self,
        id: ActorId,
        effect: EffectId,
    ) -> impl Iterator<Item = (InstanceRef, &'a Instance)> {
        let actor = &self.store.actors[id];
        let indexed = self.rules.plan().effects[effect.index()].indexed;
        let start = actor.indexed.partition_point(|entry| entry.0 < effect);
        let looked_up = actor
            .indexed
            .range(start..)
            .take_while(move |entry| entry.0 == effect)
            .map(|entry| entry.2);
        let scanned = (!indexed)
            .then(|| self.store.instances_of(id))
            .into_iter()
            .flatten();
        looked_up
            .chain(scanned)
            .map(move |place| (place, &self.store.instances[place]))
            .filter(move |(_, instance)| instance.effect == effect)
    }

    #[inline]
    pub fn is_running(self, actor: &Actor, ability: AbilityId) -> bool {
        actor
            .activations
            .iter()
            .any(|&place| self.store.activations[place].state.ability == ability)
    }

    /// How many charges an ability has when none is out.
    pub fn full_charges(self, actor: ActorId, ability: AbilityId) -> u32 {
        let cooldown = self.rules.defs().abilities[ability.index()]
            .cooldown
            .as_ref();
        let Some(formula) = cooldown.and_then(|cooldown| cooldown.charges.as_ref()) else {
            return 1;
        };
        let charges = formula.constant().unwrap_or_else(|| {
            let state = self.cooldown_state(actor, ability);
            let granted = self.store.actors[actor].level_of(ability);
            let level = granted.or(state.map(|it| it.level)).unwrap_or(1.0);
            let subjects = Subjects::of(actor).with_level(level).with_ability(ability);
            // A client that cannot tell takes one to be in hand, and leaves refusing to the server.
            let one_in_hand = f64::from(state.map_or(0, |it| it.spent)) + 1.0;
            Self {
                counting_charges: true,
                ..self
            }
            .ask(formula, |view| {
                if !view.store.predicting {
                    return Asking::of_world(view, subjects).run(&formula.program);
                }
                let mut asking = Asking::foreseeing(*view, view, subjects);
                asking.run(&formula.program).or(Some(one_in_hand))
            })
        });
        tolerance::count(charges).max(1)
    }

    /// Evaluates a formula without changing anything. If the game has a say in it, a recording
    /// keeps the result.
    pub fn ask(self, formula: &Formula, run: impl Fn(&Self) -> Option<f64>) -> f64 {
        let ask = |view| run(&view).unwrap_or(f64::NAN);
        if self.taped
            && formula
                .facts
                .intersects(Facts::GAME | Facts::MODIFIED | Facts::POSITION)
        {
            self.store.tape.ask(|| {
                ask(Self {
                    taped: false,
                    ..self
                })
            })
        } else {
            ask(self)
        }
    }

    /// The state of an ability's cooldown, if it has ever started.
    #[inline]
    pub fn cooldown_state(self, actor: ActorId, ability: AbilityId) -> Option<&'a CooldownState> {
        self.store.actors[actor].cooldown(
            self.rules.defs().abilities[ability.index()]
                .cooldown
                .as_ref()?
                .group,
        )
    }

    pub fn charges(self, actor: ActorId, ability: AbilityId) -> u32 {
        let spent = self
            .cooldown_state(actor, ability)
            .map_or(0, |cooldown| cooldown.spent);
        self.full_charges(actor, ability).saturating_sub(spent)
    }

    /// When an ability's own cooldown and the global one will next both allow it.
    #[inline(always)]
    pub fn ready_at(self, actor: ActorId, ability: AbilityId) -> Time {
        let def = &self.rules.defs().abilities[ability.index()];
        if def.cooldown.is_none() && def.global_cooldown.is_none() {
            return Time::ZERO;
        }
        self.cooled_at(actor, ability)
    }

    fn cooled_at(self, actor: ActorId, ability: AbilityId) -> Time {
        let own = match self.cooldown_state(actor, ability) {
            Some(cooldown) if cooldown.spent > 0 && self.charges(actor, ability) == 0 => {
                cooldown.due
            }
            _ => Time::ZERO,
        };
        let is_global = self.rules.defs().abilities[ability.index()]
            .global_cooldown
            .is_some();
        if is_global {
            own.max(self.store.actors[actor].global_cooldown)
        } else {
            own
        }
    }

    /// As [`View::read_from`], for a reading whose ids are known to be the rules' own.
    #[inline(always)]
    pub fn read_valid(self, id: ActorId, reading: Reading, source: Option<ActorId>) -> f64 {
        let Store { actors, values, .. } = self.store;
        match (reading, actors.row(id)) {
            (Reading::Current(attribute), Some(row)) => values[(row, attribute.current_slot())],
            (Reading::Base(attribute), Some(row)) => values[(row, attribute.base_slot())],
            (Reading::Has(tag), Some(_)) => f64::from(actors.active_effects(id).tag_count(tag) > 0),
            (Reading::Team, Some(_)) => f64::from(actors[id].team.0),
            (Reading::Radius | Reading::Hidden | Reading::Untargetable, Some(_)) => {
                let actor = &actors[id];
                read_space(reading, &actor.body, &actor.motion, &actor.summons)
            }
            (_, Some(_)) => self.read_rarer(id, reading, source),
            (_, None) => self.store.read_departed(id, reading, source),
        }
    }

    #[inline(never)]
    fn read_rarer(self, id: ActorId, reading: Reading, source: Option<ActorId>) -> f64 {
        let actor = &self.store.actors[id];
        let instances = |effect| {
            self.instances(id, effect)
                .map(|(_, it)| it)
                .filter(|it| source.is_none_or(|source| it.source == source))
        };
        match reading {
            Reading::Count(tag) => f64::from(self.store.actors.active_effects(id).tag_count(tag)),
            Reading::Stacks(effect)
                if source.is_none() && self.rules.plan().effects[effect.index()].counted =>
            {
                f64::from(count_in(&actor.stacks, effect))
            }
            Reading::Stacks(effect) => {
                instances(effect).fold(0.0, |sum, it| sum + f64::from(it.stacks))
            }
            Reading::Remaining(effect) => instances(effect)
                .map(|it| it.expires - self.store.now)
                .max()
                .unwrap_or_default()
                .seconds(),
            Reading::Param(effect, slot) => instances(effect).fold(0.0, |sum, it| {
                sum + self.store.values[(it.vars, Slot(slot))]
            }),
            Reading::Walking | Reading::Facing(_) if !self.knows_motion() => f64::NAN,
            Reading::Walking | Reading::Facing(_) | Reading::Solid | Reading::Summons(_) => {
                read_space(reading, &actor.body, &actor.motion, &actor.summons)
            }
            Reading::Active(ability) => f64::from(self.is_running(actor, ability)),
            Reading::Cooldown(_) | Reading::Charges(_) if self.counting_charges => f64::NAN,
            Reading::Cooldown(ability) => (self.ready_at(id, ability) - self.store.now).seconds(),
            Reading::Charges(ability) => f64::from(self.charges(id, ability)),
            Reading::Current(_)
            | Reading::Base(_)
            | Reading::Has(_)
            | Reading::Team
            | Reading::Radius
            | Reading::Hidden
            | Reading::Untargetable => self.read_valid(id, reading, source),
        }
    }

    #[inline(always)]
    fn read_checked(self, actor: ActorId, reading: Reading, source: Option<ActorId>) -> f64 {
        let is_known = match reading {
            Reading::Current(id) | Reading::Base(id) => {
                match self.rules.plan().attributes.get(id.index()) {
                    Some(plan) if self.store.predicting && plan.hidden => return 0.0,
                    plan => plan.is_some(),
                }
            }
            Reading::Has(id) | Reading::Count(id) => self.rules.contains(id),
            Reading::Stacks(id) | Reading::Remaining(id) => self.rules.contains(id),
            Reading::Active(id) | Reading::Cooldown(id) | Reading::Charges(id) => {
                self.rules.contains(id)
            }
            Reading::Param(id, slot) => self
                .rules
                .defs()
                .effects
                .get(id.index())
                .is_some_and(|def| def.params.len() > slot as usize),
            Reading::Summons(id) => self.rules.contains(id),
            Reading::Team
            | Reading::Walking
            | Reading::Facing(_)
            | Reading::Radius
            | Reading::Hidden
            | Reading::Untargetable
            | Reading::Solid => true,
        };
        if is_known {
            self.read_valid(actor, reading, source)
        } else {
            f64::NAN
        }
    }
}

impl View for StoreView<'_> {
    fn rules(&self) -> &Rules {
        self.rules
    }

    #[inline(always)]
    fn read(&self, actor: ActorId, reading: Reading) -> f64 {
        self.read_checked(actor, reading, None)
    }

    fn read_from(&self, actor: ActorId, reading: Reading, source: ActorId) -> f64 {
        self.read_checked(actor, reading, Some(source))
    }

    fn elapsed(&self) -> Option<Time> {
        Some(self.store.now)
    }

    fn time_left(&self) -> Option<Time> {
        let ends = self.store.phases.ends.min(self.store.time_limit);
        (!self.store.predicting).then_some(ends - self.store.now)
    }

    fn current_phase(&self) -> PhaseId {
        self.store.phases.current
    }

    #[inline]
    fn locate(&self, actor: ActorId) -> Option<Vec3> {
        self.position(actor)
    }

    fn summoner(&self, actor: ActorId) -> Option<ActorId> {
        let gone = || self.store.departed.get(&actor)?.state.summoned;
        Some(
            self.store
                .actors
                .get(actor)
                .map_or_else(gone, |it| it.summoned)?
                .owner,
        )
    }

    fn is_in_sight(&self, from: Vec3, to: Vec3, ignored: &[ActorId]) -> bool {
        self.has_sight(from, to, ignored)
    }

    fn for_each_actor(&self, see: &mut dyn FnMut(ActorId)) {
        self.store.actors.ids().for_each(see);
    }
}
