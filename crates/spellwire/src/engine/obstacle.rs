//! What can stand in the way of an activation.

use crate::formula::{Expr, Formula, Local, Who, truth};
use crate::rules::{AbilityDef, Retrigger};
use crate::store::Reader;
use crate::{
    AbilityId, ActorId, AttributeId, Reading, Rejection, Replicate, Runs, Subjects, Time, View,
    limits, query,
};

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

impl AbilityDef {
    pub(super) fn is_barred_to_players(&self) -> bool {
        self.runs == Runs::ServerOnly || self.passive || self.trigger.is_some()
    }

    /// Each condition of starting, with the truth that it must have.
    pub(crate) fn entry_conditions(&self) -> impl Iterator<Item = (&Formula, bool)> {
        self.activate_if
            .iter()
            .map(|it| (it, true))
            .chain(self.cancel_if.iter().map(|it| (it, false)))
    }
}

impl Reader<'_> {
    /// The first of the obstacles that need no formula.
    #[inline]
    pub(super) fn standing_obstacle(
        self,
        actor: ActorId,
        ability: AbilityId,
        by_player: bool,
    ) -> Option<Obstacle<'static>> {
        let (defs, body) = (self.rules.defs(), &self.store.actors[actor]);
        let def = &defs.abilities[ability.index()];
        let blocks = |&other: &AbilityId| {
            other != ability
                && defs
                    .tags
                    .any_under_any(&def.tags, &defs.abilities[other.index()].blocks)
        };
        if body.level_of(ability).is_none() {
            Some(Obstacle::NotGranted)
        } else if by_player && def.is_barred_to_players() {
            Some(Obstacle::NotAllowed)
        } else if def.retrigger == Retrigger::Reject && self.is_running(body, ability) {
            Some(Obstacle::Running)
        } else if body.activations.len() >= limits::ACTIVATIONS_PER_ACTOR {
            Some(Obstacle::TooMany)
        } else if !self.store.ledger.has_room() {
            Some(Obstacle::Full)
        } else {
            body.activations
                .iter()
                .map(|&place| self.store.activations[place].state.ability)
                .find(blocks)
                .map(Obstacle::BlockedBy)
        }
    }

    /// The most that a living actor can pay of an attribute; NaN if it is hidden from this client.
    #[inline]
    pub(super) fn purse(self, actor: ActorId, attribute: AttributeId) -> f64 {
        let (values, row) = (&self.store.values, self.store.actors.row_of(actor));
        values[(row, attribute.base_slot())].min(values[(row, attribute.current_slot())])
    }

    /// Whether a request that is off cooldown would be accepted, as far as can be told without
    /// running anything. Formulas read `view`, which on a client knows more of other actors than
    /// its world does. A refusal names the attribute that the actor lacks, if nothing else is in
    /// the way.
    pub fn foresee(
        self,
        view: &(impl View + ?Sized),
        actor: ActorId,
        ability: AbilityId,
        target: Option<ActorId>,
    ) -> Result<(), Option<AttributeId>> {
        let def = &self.rules.defs().abilities[ability.index()];
        let body = &self.store.actors[actor];
        if self
            .standing_obstacle(actor, ability, body.player)
            .is_some()
        {
            return Err(None);
        }
        let foretell = |formula: &Formula| {
            formula
                .constant()
                .or_else(|| self.foretell(&formula.expr, view, (actor, ability), target))
        };
        let can_pay = |attribute, cost: f64| {
            let held = self.purse(actor, attribute);
            cost.is_finite() && (held.is_nan() || super::cooldown::covers(held, cost))
        };
        let fails = |(condition, wanted)| {
            foretell(condition).is_some_and(|it| (it.is_finite() && truth(it)) != wanted)
        };
        if def.entry_conditions().any(fails) {
            return Err(None);
        }
        let lack = def.cost.iter().find(|(attribute, cost)| {
            foretell(cost).is_some_and(|cost| !can_pay(*attribute, cost))
        });
        lack.map_or(Ok(()), |&(attribute, _)| Err(Some(attribute)))
    }

    #[inline(never)]
    fn foretell(
        self,
        expr: &Expr,
        view: &(impl View + ?Sized),
        (actor, ability): (ActorId, AbilityId),
        target: Option<ActorId>,
    ) -> Option<f64> {
        if expr.any(&|it| self.cannot_foretell(it, view, target.filter(|&it| it != actor))) {
            return None;
        }
        let level = self.store.actors[actor].level_of(ability).unwrap_or(1.0);
        let subjects = Subjects::of(actor).with_level(level);
        let subjects = target.map_or(subjects, |target| subjects.with_target(target));
        Some(query::ask(expr, view, subjects)).filter(|it| !(it.is_nan() && self.store.predicting))
    }

    /// `other` is the target, unless that is the actor itself.
    fn cannot_foretell(
        self,
        expr: &Expr,
        view: &(impl View + ?Sized),
        other: Option<ActorId>,
    ) -> bool {
        match *expr {
            Expr::Chance(_) | Expr::Random(_) | Expr::Var(_) => true,
            _ if !self.store.predicting => false,
            Expr::Actors(_) | Expr::Local(Local::Distance) => true,
            Expr::Read(who, reading) | Expr::ReadFrom { who, reading, .. } => {
                match other.filter(|_| matches!(who, Who::Target | Who::Other)) {
                    Some(other) => !self.is_public(reading) || view.read(other, reading).is_nan(),
                    None => matches!(reading, Reading::Current(it) | Reading::Base(it)
                        if self.rules.plan().attributes[it.index()].hidden),
                }
            }
            _ => false,
        }
    }

    /// Whether every client that sees an actor is told this about it.
    fn is_public(self, reading: Reading) -> bool {
        match reading {
            Reading::Current(attribute) => self.rules.replicate(attribute) == Replicate::All,
            Reading::Has(_) | Reading::Count(_) | Reading::Team => true,
            Reading::Base(_)
            | Reading::Stacks(_)
            | Reading::Remaining(_)
            | Reading::Active(_)
            | Reading::Cooldown(_)
            | Reading::Charges(_) => false,
        }
    }
}
