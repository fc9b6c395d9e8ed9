//! Whether an ability would start, and why not, told without running anything.

use std::fmt;

use smallvec::SmallVec;

use crate::engine::{
    Foresight, Judge, Obstacle, TargetFault, admit, check_target, describe_formula, most_actors,
};
use crate::formula::{Expr, Facts};
use crate::vm::{Formula, Host};
use crate::{
    AbilityId, ActorId, Reading, Rejection, Rules, Target, Time, View, Why, World, WorldError,
};

/// Why an ability cannot be used now. It displays, for a designer, as the test that fails with its
/// values; [`Denial::why`] is for a player.
#[derive(Clone)]
pub struct Denial {
    rules: Rules,
    ability: AbilityId,
    why: Why,
    failed: Failed,
}

#[derive(Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "asking allocates nothing")]
enum Failed {
    Admission {
        obstacle: Obstacle,
        now: Time,
        /// What the actor has of the attribute that it cannot pay.
        held: f64,
        /// The value of each name in the formula, with its place among the formula's nodes.
        values: SmallVec<[(usize, f64); 12]>,
    },
    Target(TargetFault),
}

impl Denial {
    /// The reason that a `rejected` event would carry, or [`Rejection::Target`].
    pub fn reason(&self) -> Rejection {
        match self.failed {
            Failed::Admission { obstacle, .. } => obstacle.rejection(),
            Failed::Target(_) => Rejection::Target,
        }
    }

    /// The exact reason, as [`Event::why`](crate::Event::why) would give it.
    pub fn why(&self) -> Why {
        self.why
    }
}

impl fmt::Display for Denial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.failed {
            Failed::Target(fault) => write!(f, "the target data fails: {fault}"),
            Failed::Admission {
                obstacle,
                now,
                held,
                values,
            } => {
                let value_at = |node, _: &Expr| Some(values.iter().find(|it| it.0 == node)?.1);
                let formula = |it: &Formula| describe_formula(it, &self.rules, None, value_at);
                f.write_str(&obstacle.describe(&self.rules, self.ability, *now, *held, formula))
            }
        }
    }
}

impl fmt::Debug for Denial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Denial")
            .field(&self.why)
            .field(&self.to_string())
            .finish()
    }
}

impl PartialEq for Denial {
    fn eq(&self, other: &Self) -> bool {
        self.why == other.why && self.to_string() == other.to_string()
    }
}

impl Eq for Denial {}

impl World {
    /// Whether [`World::why_not`] finds nothing: for greying out a button.
    pub fn can_activate(&self, actor: ActorId, ability: AbilityId, target: &Target) -> bool {
        matches!(self.why_not(actor, ability, target), Ok(None))
    }

    /// Why [`World::activate`] would not start an ability now, or would cancel it at once because
    /// the data fails its opening `target` step. Empty data passes, since the step would wait.
    ///
    /// It changes nothing and allocates nothing. So it passes what needs a roll, a snapshot, a
    /// `let` name or the game's target check, and on a client what only the server knows.
    ///
    /// # Errors
    /// If the actor has gone, or the ability is not of these rules.
    pub fn why_not(
        &self,
        actor: ActorId,
        ability: AbilityId,
        target: &Target,
    ) -> Result<Option<Denial>, WorldError> {
        self.deny(self, !self.store.predicting, actor, ability, target)
    }

    /// As [`World::why_not`], for a predicting world: `view` knows the other actors that the
    /// player may name, and where they are. Without positions, every range passes.
    ///
    /// # Errors
    /// As [`World::why_not`].
    pub fn why_not_in(
        &self,
        view: &(impl View + ?Sized),
        actor: ActorId,
        ability: AbilityId,
        target: &Target,
    ) -> Result<Option<Denial>, WorldError> {
        self.deny(view, true, actor, ability, target)
    }

    fn deny(
        &self,
        view: &(impl View + ?Sized),
        knows_all_actors: bool,
        actor: ActorId,
        ability: AbilityId,
        target: &Target,
    ) -> Result<Option<Denial>, WorldError> {
        self.check().actor(actor)?;
        self.check().id(ability)?;
        let first = target.actors.first().copied();
        let judge = &mut self.foresight(view, actor, ability, first);
        let verdict = match self.foresee(view, actor, ability, first) {
            Ok(()) => failed_target(judge, knows_all_actors, ability, target),
            Err(obstacle) => {
                let why = obstacle.why(self.view(), view, actor, ability, first);
                Some((why, failed_admission(judge, ability, obstacle)))
            }
        };
        Ok(verdict.map(|(why, failed)| Denial {
            rules: self.rules.clone(),
            ability,
            why,
            failed,
        }))
    }

    /// What would bar a living actor's request.
    #[inline]
    pub(crate) fn foresee(
        &self,
        view: &(impl View + ?Sized),
        actor: ActorId,
        ability: AbilityId,
        target: Option<ActorId>,
    ) -> Result<(), Obstacle> {
        let def = &self.rules.defs().abilities[ability.index()];
        let by_player = self.store.actors[actor].player;
        admit(
            &mut self.foresight(view, actor, ability, target),
            ability,
            def,
            by_player,
        )
    }

    #[inline]
    pub(crate) fn foresight<'a, V: View + ?Sized>(
        &'a self,
        view: &'a V,
        holder: ActorId,
        ability: AbilityId,
        target: Option<ActorId>,
    ) -> Foresight<'a, V> {
        Foresight {
            world: self.view(),
            view,
            holder,
            ability,
            level: None,
            target,
        }
    }
}

/// Keeps the numbers that the denial's text would need.
fn failed_admission<V: View + ?Sized>(
    judge: &Foresight<'_, V>,
    ability: AbilityId,
    obstacle: Obstacle,
) -> Failed {
    let world = judge.world;
    let mut asking = judge.asking(None);
    let (mut values, mut node) = (SmallVec::new(), 0);
    if let Some(formula) = obstacle.formula(&world.rules.defs().abilities[ability.index()]) {
        formula.expr.visit(&mut |expr| {
            values.extend(value_of_name(&mut asking, expr).map(|value| (node, value)));
            node += 1;
        });
    }
    let held = obstacle.held(world, judge.holder);
    Failed::Admission {
        obstacle,
        now: world.store.now,
        held,
        values,
    }
}

fn value_of_name(host: &mut impl Host, expr: &Expr) -> Option<f64> {
    if let Expr::Read(who, reading) = *expr {
        host.read(who, reading, None).ok()
    } else if let Expr::ReadFrom { who, reading, by } = *expr {
        host.read(who, reading, Some(by)).ok()
    } else if let Expr::Local(local) = *expr {
        Some(host.scope().local(local))
    } else if let Expr::Call(function, values) = expr
        && values.is_empty()
        && !function.facts.contains(Facts::GAME)
    {
        host.call(function, &[]).ok()
    } else {
        None
    }
}

fn failed_target<V: View + ?Sized>(
    judge: &mut Foresight<'_, V>,
    knows_all_actors: bool,
    ability: AbilityId,
    data: &Target,
) -> Option<(Why, Failed)> {
    let plan = &judge.world.rules.plan().abilities[ability.index()];
    let (opening, step) = plan.opening.as_ref().zip(plan.first_target_step())?;
    let is_reached =
        (opening.when.iter()).all(|when| judge.value(when, None).truth() == Some(true));
    if data.is_empty() || !is_reached {
        return None;
    }
    let cut;
    let most = most_actors(judge, step);
    let mut data = data;
    if data.actors.len() > most {
        cut = Target {
            point: data.point,
            ..Target::actors(data.actors[..most].iter().copied())
        };
        data = &cut;
    }
    let is_unknown = |&actor| judge.view.read(actor, Reading::Team).is_nan();
    let fault = if knows_all_actors && data.actors.iter().any(is_unknown) {
        TargetFault::Gone
    } else {
        check_target(judge, step, data).err()?
    };
    Some((fault.why(judge.view, step), Failed::Target(fault)))
}
