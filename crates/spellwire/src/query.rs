//! Formulas that are asked from outside a world: checks, priorities and a designer's questions.

mod asking;

pub(crate) use self::asking::Asking;
use crate::formula::{Who, truth};
use crate::vm::Formula;
use crate::{AbilityId, ActorId, PhaseId, Reading, Rules, Seed, Time, Vec3};

/// Something that knows about actors: a [`World`](crate::World), or a client's picture of one.
pub trait View {
    /// The rules that the ids belong to.
    fn rules(&self) -> &Rules;

    /// One number about an actor: 0 if it is hidden, NaN if the actor is unknown.
    fn read(&self, actor: ActorId, reading: Reading) -> f64;

    /// As [`View::read`], but `Stacks` and `Remaining` count only what `source` applied.
    fn read_from(&self, actor: ActorId, reading: Reading, source: ActorId) -> f64;

    /// The current phase.
    fn current_phase(&self) -> PhaseId;

    /// The time since the world began, if that is known.
    fn elapsed(&self) -> Option<Time> {
        None
    }

    /// The time until the fight's or the phase's `duration` ends, if that is known.
    fn time_left(&self) -> Option<Time> {
        None
    }

    /// Where an actor is, if that is known.
    fn locate(&self, actor: ActorId) -> Option<Vec3>;

    /// Who summoned an actor, if anyone did and that is known.
    fn summoner(&self, actor: ActorId) -> Option<ActorId> {
        let _ = actor;
        None
    }

    /// Whether no wall lies between two positions, nor a solid actor that is not `ignored`. By
    /// default it knows only the rules' own walls.
    fn is_in_sight(&self, from: Vec3, to: Vec3, ignored: &[ActorId]) -> bool {
        let (mut is_clear, _) = (true, ignored);
        self.rules()
            .defs()
            .space
            .walls
            .sweep(from, to - from, 1e-7, |_| is_clear = false);
        is_clear
    }

    /// Calls `see` with every living actor, in an order that is the same in every run.
    fn for_each_actor(&self, see: &mut dyn FnMut(ActorId));
}

/// A compiled formula that can be evaluated on any [`View`].
#[derive(Clone, Debug)]
pub struct Query(pub(crate) Formula);

/// Whom a [`Query`]'s names stand for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Subjects<'a> {
    holder: Option<ActorId>,
    target: Option<ActorId>,
    named: &'a [ActorId],
    level: Option<f64>,
    ability: Option<AbilityId>,
    point: Option<Vec3>,
    seed: Seed,
}

impl<'a> Subjects<'a> {
    /// Bare, `self.` and `source.` names read this actor.
    pub fn of(holder: ActorId) -> Self {
        Self {
            holder: Some(holder),
            ..Self::default()
        }
    }

    /// `target.` reads this actor.
    #[must_use]
    pub fn with_target(self, target: ActorId) -> Self {
        Self {
            target: Some(target),
            ..self
        }
    }

    /// The actors for the names that the query was compiled with, in their order.
    #[must_use]
    pub fn with_named(self, named: &'a [ActorId]) -> Self {
        Self { named, ..self }
    }

    /// What `point` reads.
    #[must_use]
    pub fn with_point(self, point: Vec3) -> Self {
        Self {
            point: Some(point),
            ..self
        }
    }

    /// What `level` reads, in place of 1.
    #[must_use]
    pub fn with_level(self, level: f64) -> Self {
        Self {
            level: Some(level),
            ..self
        }
    }

    /// What `chance` and `random` roll from. A query never touches the world's own rolls.
    #[must_use]
    pub fn with_seed(self, seed: Seed) -> Self {
        Self { seed, ..self }
    }

    /// The ability whose formulas are asked.
    #[must_use]
    pub(crate) fn with_ability(self, ability: AbilityId) -> Self {
        Self {
            ability: Some(ability),
            ..self
        }
    }

    #[inline]
    fn actor(&self, who: Who) -> Option<ActorId> {
        match who {
            Who::Holder | Who::Source => self.holder,
            Who::Target | Who::Other => self.target,
            Who::Owner => None,
            Who::Named(index) => self.named.get(index as usize).copied(),
        }
    }
}

impl Query {
    /// The formula as it was written.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Its value, which may be infinite or NaN. The view must have the query's rules.
    #[inline]
    pub fn evaluate(&self, view: &(impl View + ?Sized), subjects: Subjects<'_>) -> f64 {
        ask(&self.0, view, subjects)
    }

    /// Whether its value is finite and not zero.
    #[inline]
    pub fn holds(&self, view: &(impl View + ?Sized), subjects: Subjects<'_>) -> bool {
        let value = self.evaluate(view, subjects);
        value.is_finite() && truth(value)
    }
}

#[inline]
pub(crate) fn ask(formula: &Formula, view: &(impl View + ?Sized), subjects: Subjects<'_>) -> f64 {
    Asking::of_view(view, subjects)
        .run(&formula.program)
        .unwrap_or(f64::NAN)
}
