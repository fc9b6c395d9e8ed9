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
    for (condition, wanted) in def.entry_conditions() {
        if judge.value(condition, None).truth() == Some(!wanted) {
            return Err(Obstacle::Condition(condition));
        }
    }
    match judge.world().ready_at(judge.holder(), ability) {
        ready_at if ready_at > judge.world().store.now => Err(Obstacle::Cooldown(ready_at)),
        _ => price(judge, def, |_, _| ()),
    }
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
        let mut running = body
            .activations
            .iter()
            .map(|&place| self.store.activations[place].state.ability);
        Err(if body.level_of(ability).is_none() {
            Obstacle::NotGranted
        } else if by_player && def.is_barred_to_players() {
            Obstacle::NotAllowed
        } else if def.retrigger == Retrigger::Reject && self.is_running(body, ability) {
            Obstacle::Running
        } else if body.activations.len() >= limits::ACTIVATIONS_PER_ACTOR {
            Obstacle::TooMany
        } else if !self.store.memory.has_room() {
            Obstacle::Full
        } else if let Some(other) = running.find(|&other| self.rules.defs().blocks(other, ability))
        {
            Obstacle::BlockedBy(other)
        } else {
            return Ok(());
        })
    }

    /// The most that a living actor can pay of an attribute; NaN if it is hidden from this client.
    #[inline]
    pub fn purse(self, actor: ActorId, attribute: AttributeId) -> f64 {
        let (values, row) = (&self.store.values, self.store.actors.row_of(actor));
        values[(row, attribute.base_slot())].min(values[(row, attribute.current_slot())])
    }
}
