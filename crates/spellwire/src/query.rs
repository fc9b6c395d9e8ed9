//! Formulas that are asked from outside a world: checks, priorities and a designer's questions.

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::formula::{Expr, Formula, Inputs, Local, Slot, Who, truth};
use crate::{ActorId, Call, Context, PhaseId, Reading, Rules, Seed, Vec3};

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

    /// Where an actor is, if that is known.
    fn locate(&self, actor: ActorId) -> Option<Vec3>;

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

    #[inline]
    fn actor(&self, who: Who) -> Option<ActorId> {
        match who {
            Who::Holder | Who::Source => self.holder,
            Who::Target | Who::Other => self.target,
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
    pub fn evaluate(&self, view: &(impl View + ?Sized), subjects: Subjects<'_>) -> f64 {
        ask(&self.0.expr, view, subjects)
    }

    /// Whether its value is finite and not zero.
    pub fn holds(&self, view: &(impl View + ?Sized), subjects: Subjects<'_>) -> bool {
        if let Some(gate) = &self.0.gate
            && let Some(actor) = subjects.actor(gate.who)
        {
            return gate.admits(view.read(actor, gate.reading));
        }
        let value = self.evaluate(view, subjects);
        value.is_finite() && truth(value)
    }
}

#[inline(never)]
pub(crate) fn ask(expr: &Expr, view: &(impl View + ?Sized), subjects: Subjects<'_>) -> f64 {
    expr.evaluate(&mut Asking {
        view,
        subjects,
        rolls: None,
    })
}

/// A uniform value from 0 up to, but not including, 1: the top 53 bits of the next output.
pub(crate) fn roll(rolls: &mut Pcg64Mcg) -> f64 {
    (rolls.next_u64() >> 11) as f64 / (1u64 << 53) as f64
}

/// Makes a `&dyn View` of a view that may be one already.
struct Lent<'a, V: ?Sized>(&'a V);

impl<V: View + ?Sized> View for Lent<'_, V> {
    fn rules(&self) -> &Rules {
        self.0.rules()
    }

    fn read(&self, actor: ActorId, reading: Reading) -> f64 {
        self.0.read(actor, reading)
    }

    fn read_from(&self, actor: ActorId, reading: Reading, source: ActorId) -> f64 {
        self.0.read_from(actor, reading, source)
    }

    fn current_phase(&self) -> PhaseId {
        self.0.current_phase()
    }

    fn locate(&self, actor: ActorId) -> Option<Vec3> {
        self.0.locate(actor)
    }

    fn for_each_actor(&self, see: &mut dyn FnMut(ActorId)) {
        self.0.for_each_actor(see);
    }
}

struct Asking<'a, V: ?Sized> {
    view: &'a V,
    subjects: Subjects<'a>,
    rolls: Option<Pcg64Mcg>,
}

impl<V: View + ?Sized> Asking<'_, V> {
    fn distance(&self) -> Option<f64> {
        let from = self.view.locate(self.subjects.holder?)?;
        Some(from.distance(self.view.locate(self.subjects.target?)?))
    }
}

impl<V: View + ?Sized> Inputs for Asking<'_, V> {
    #[inline(always)]
    fn read(&mut self, who: Who, reading: Reading) -> f64 {
        match self.subjects.actor(who) {
            Some(actor) => self.view.read(actor, reading),
            None => f64::NAN,
        }
    }

    fn read_from(&mut self, who: Who, reading: Reading, by: Who) -> f64 {
        let pair = self.subjects.actor(who).zip(self.subjects.actor(by));
        pair.map_or(f64::NAN, |(actor, source)| {
            self.view.read_from(actor, reading, source)
        })
    }

    fn local(&mut self, local: Local) -> f64 {
        match local {
            Local::Level => self.subjects.level.unwrap_or(1.0),
            Local::Targets => f64::from(self.subjects.target.is_some()),
            Local::Distance => self.distance().unwrap_or(f64::NAN),
            Local::Phase(phase) => f64::from(self.view.current_phase() == phase),
            _ => 0.0,
        }
    }

    fn var(&mut self, _: Slot) -> f64 {
        0.0
    }

    fn let_value(&mut self, _: Slot) -> f64 {
        0.0
    }

    fn curve(&mut self, curve: usize, x: f64) -> f64 {
        self.view
            .rules()
            .defs()
            .curves
            .get(curve)
            .map_or(f64::NAN, |curve| curve.at(x))
    }

    fn roll(&mut self) -> f64 {
        roll(
            self.rolls
                .get_or_insert_with(|| Pcg64Mcg::seed_from_u64(self.subjects.seed.0)),
        )
    }

    fn count_actors(&mut self, condition: &Expr) -> f64 {
        let (view, holder, mut count) = (self.view, self.subjects.holder, 0.0);
        view.for_each_actor(&mut |actor| {
            self.subjects.holder = Some(actor);
            let value = condition.evaluate(self);
            count += f64::from(value.is_finite() && truth(value));
        });
        self.subjects.holder = holder;
        count
    }

    fn call(&mut self, function: usize, arguments: &[f64]) -> f64 {
        let call = Call {
            world: &Lent(self.view),
            holder: self.subjects.holder,
            source: self.subjects.holder,
            target: self.subjects.target,
            targets: self.subjects.target.as_slice(),
            level: self.subjects.level.unwrap_or(1.0),
            amount: 0.0,
            context: &Context::new(),
        };
        let functions = &self.view.rules().defs().extensions.functions;
        functions
            .get(function)
            .map_or(f64::NAN, |(.., function)| function(&call, arguments))
    }
}
