//! What can stand in the way of an activation.

use crate::engine::judge::{Answer, Judge};
use crate::formula::tolerance;
use crate::rules::{AbilityDef, Retrigger};
use crate::store::StoreView;
use crate::vm::Formula;
use crate::{AbilityId, ActorId, AttributeId, Rejection, Time, limits};

#[derive(Clone, Copy)]
pub(crate) enum Obstacle<'r> {
    NotGranted,
    NotAllowed,
    Running,
    TooMany,
    Full,
    BlockedBy(AbilityId),
    Condition(&'r Formula),
    Cooldown(Time),
    Cost(AttributeId, &'r Formula),
}

impl Obstacle<'_> {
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
}

/// The first reason that holds against starting an ability.
#[inline]
pub(crate) fn admit<'r>(
    judge: &mut impl Judge,
    ability: AbilityId,
    def: &'r AbilityDef,
    by_player: bool,
) -> Result<(), Obstacle<'r>> {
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
pub(crate) fn admit_invoked<'r>(
    judge: &mut impl Judge,
    def: &'r AbilityDef,
) -> Result<(), Obstacle<'r>> {
    judge.world().has_room_to_run(judge.holder())?;
    meets_conditions(judge, def)
}

#[inline]
fn meets_conditions<'r>(judge: &mut impl Judge, def: &'r AbilityDef) -> Result<(), Obstacle<'r>> {
    let fails = |&(condition, wanted): &(&Formula, bool)| {
        judge.value(condition, None).truth() == Some(!wanted)
    };
    def.entry_conditions()
        .find(fails)
        .map_or(Ok(()), |(condition, _)| Err(Obstacle::Condition(condition)))
}

/// Evaluates every cost, for as long as the actor can pay. It leaves out what it cannot tell.
#[inline]
pub(crate) fn price<'r>(
    judge: &mut impl Judge,
    def: &'r AbilityDef,
    mut note: impl FnMut(AttributeId, f64),
) -> Result<(), Obstacle<'r>> {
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
            Answer::Value(_) | Answer::Invalid => return Err(Obstacle::Cost(*attribute, formula)),
        }
    }
    Ok(())
}

impl StoreView<'_> {
    /// Tests for the obstacles that need no formula.
    #[inline]
    fn has_way_clear(
        self,
        actor: ActorId,
        ability: AbilityId,
        by_player: bool,
    ) -> Result<(), Obstacle<'static>> {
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
    fn has_room_to_run(self, actor: ActorId) -> Result<(), Obstacle<'static>> {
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
