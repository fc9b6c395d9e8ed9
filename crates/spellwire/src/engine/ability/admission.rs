//! What can stand in the way of an activation.

use crate::engine::judge::{Answer, Judge};
use crate::formula::tolerance;
use crate::rules::{AbilityDef, Retrigger};
use crate::store::StoreView;
use crate::vm::Formula;
use crate::{AbilityId, ActorId, AttributeId, Rejection, Time, View, Why, limits};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Obstacle {
    NotGranted,
    NotAllowed,
    Running,
    TooMany,
    Full,
    BlockedBy(AbilityId),
    /// By its position among the ability's entry conditions.
    Condition(usize),
    Cooldown(Time),
    Cost(AttributeId),
}

impl Obstacle {
    pub fn rejection(&self) -> Rejection {
        match self {
            Self::NotGranted => Rejection::NotGranted,
            Self::NotAllowed => Rejection::NotAllowed,
            Self::Running => Rejection::AlreadyActive,
            Self::TooMany | Self::Full => Rejection::Limit,
            Self::BlockedBy(_) => Rejection::Blocked,
            Self::Condition(_) => Rejection::Condition,
            Self::Cooldown(_) => Rejection::Cooldown,
            Self::Cost(..) => Rejection::Cost,
        }
    }

    /// The exact reason. `view` may know more of the target than `world` does.
    pub fn why(
        self,
        world: StoreView<'_>,
        view: &(impl View + ?Sized),
        holder: ActorId,
        ability: AbilityId,
        target: Option<ActorId>,
    ) -> Why {
        let def = &world.rules.defs().abilities[ability.index()];
        let is_global = |ready_at| {
            def.global_cooldown.is_some()
                && ready_at > world.store.now
                && ready_at == world.store.actors[holder].global_cooldown
        };
        match self {
            Self::NotGranted => Why::NotGranted,
            Self::NotAllowed => Why::NotAllowed,
            Self::Running => Why::AlreadyActive,
            Self::TooMany | Self::Full => Why::Limit,
            Self::BlockedBy(other) => Why::BlockedBy(other),
            Self::Condition(at) => (def.entry_conditions().nth(at))
                .map_or(Why::Condition, |it| Why::unmet(view, it, holder, target)),
            Self::Cooldown(ready_at) if is_global(ready_at) => Why::GlobalCooldown,
            Self::Cooldown(_) => Why::Cooldown,
            Self::Cost(attribute) => Why::Cost(attribute),
        }
    }

    /// The condition or the cost that it is, if it is one.
    pub fn formula(self, def: &AbilityDef) -> Option<&Formula> {
        if let Self::Condition(at) = self {
            Some(def.entry_conditions().nth(at)?.0)
        } else {
            def.cost
                .iter()
                .find(|it| self == Self::Cost(it.0))
                .map(|it| &it.1)
        }
    }

    /// What a holder has of the attribute that it cannot pay, or else 0.
    pub fn held(self, world: StoreView<'_>, holder: ActorId) -> f64 {
        let Self::Cost(attribute) = self else {
            return 0.0;
        };
        world.purse(holder, attribute)
    }
}

/// The first reason that holds against starting an ability.
#[inline]
pub(crate) fn admit(
    judge: &mut impl Judge,
    ability: AbilityId,
    def: &AbilityDef,
    by_player: bool,
) -> Result<(), Obstacle> {
    judge
        .world()
        .has_way_clear(judge.holder(), ability, by_player)?;
    meets_conditions(judge, def)?;
    match judge.world().ready_at(judge.holder(), ability) {
        ready_at if ready_at > judge.world().store.now => Err(Obstacle::Cooldown(ready_at)),
        _ => price(judge, def, |_, _| ()),
    }
}

/// As [`admit`], for an `invoke` step: only the limits and the conditions apply.
pub(crate) fn admit_invoked(judge: &mut impl Judge, def: &AbilityDef) -> Result<(), Obstacle> {
    judge.world().has_room_to_run(judge.holder())?;
    meets_conditions(judge, def)
}

#[inline]
fn meets_conditions(judge: &mut impl Judge, def: &AbilityDef) -> Result<(), Obstacle> {
    let fails = |(condition, wanted): (&Formula, bool)| {
        judge.value(condition, None).truth() == Some(!wanted)
    };
    def.entry_conditions()
        .position(fails)
        .map_or(Ok(()), |at| Err(Obstacle::Condition(at)))
}

/// Evaluates every cost, for as long as the actor can pay. It leaves out what it cannot tell.
#[inline]
pub(crate) fn price(
    judge: &mut impl Judge,
    def: &AbilityDef,
    mut note: impl FnMut(AttributeId, f64),
) -> Result<(), Obstacle> {
    for (attribute, formula) in &def.cost {
        let cost = judge.value(formula, None);
        let held = judge.world().purse(judge.holder(), *attribute);
        match cost {
            _ if held.is_nan() => {}
            Answer::Unknown => {}
            // A cost of zero or less can always be paid.
            Answer::Value(cost) if tolerance::at_most(cost, held.max(0.0)) => {
                note(*attribute, cost)
            }
            Answer::Value(_) | Answer::Invalid => return Err(Obstacle::Cost(*attribute)),
        }
    }
    Ok(())
}

impl StoreView<'_> {
    /// Tests for the obstacles that need no formula.
    #[inline(always)]
    fn has_way_clear(
        self,
        actor: ActorId,
        ability: AbilityId,
        by_player: bool,
    ) -> Result<(), Obstacle> {
        let (def, body) = (
            &self.rules.defs().abilities[ability.index()],
            &self.store.actors[actor],
        );
        let running = || {
            body.activations
                .iter()
                .map(|&place| &self.store.activations[place].state)
        };
        if body.level_of(ability).is_none() {
            return Err(Obstacle::NotGranted);
        } else if by_player && def.is_barred_to_players() {
            return Err(Obstacle::NotAllowed);
        } else if def.retrigger == Retrigger::Reject
            && running().any(|it| it.ability == ability && it.invoked_by.is_none())
        {
            return Err(Obstacle::Running);
        }
        self.has_room_to_run(actor)?;
        let blocker = running().find(|it| self.rules.defs().blocks(it.ability, ability));
        blocker.map_or(Ok(()), |it| Err(Obstacle::BlockedBy(it.ability)))
    }

    #[inline]
    fn has_room_to_run(self, actor: ActorId) -> Result<(), Obstacle> {
        if self.store.actors[actor].activations.len() >= limits::ACTIVATIONS_PER_ACTOR {
            Err(Obstacle::TooMany)
        } else if self.store.memory.has_room() {
            Ok(())
        } else {
            Err(Obstacle::Full)
        }
    }

    /// The most that a living actor can pay of an attribute; NaN if it is hidden from this client.
    #[inline]
    pub fn purse(self, actor: ActorId, attribute: AttributeId) -> f64 {
        let (values, row) = (&self.store.values, self.store.actors.row_of(actor));
        values[(row, attribute.base_slot())].min(values[(row, attribute.current_slot())])
    }
}
