//! Formulas that are asked from outside a world: checks, priorities and a designer's questions.

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::formula::{Function, Local, Situation, Slot, Who, truth};
use crate::vm::{self, Address, Bank, Formula, Halt, Host, Program};
use crate::{ActorId, Call, Context, PhaseId, Reading, Replicate, Rules, Seed, Vec3};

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
        ask(&self.0, view, subjects)
    }

    /// Whether its value is finite and not zero.
    pub fn holds(&self, view: &(impl View + ?Sized), subjects: Subjects<'_>) -> bool {
        let value = self.evaluate(view, subjects);
        value.is_finite() && truth(value)
    }
}

#[inline(never)]
pub(crate) fn ask(formula: &Formula, view: &(impl View + ?Sized), subjects: Subjects<'_>) -> f64 {
    let mut asking = Asking {
        view,
        subjects,
        rolls: None,
        sight: Sight::Query,
    };
    asking.run(&formula.program).unwrap_or(f64::NAN)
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

/// A view as the interpreter's [`Host`].
pub(crate) struct Asking<'a, V: ?Sized> {
    view: &'a V,
    subjects: Subjects<'a>,
    rolls: Option<Pcg64Mcg>,
    sight: Sight,
}

/// What a formula that is asked from outside can tell.
#[derive(Clone, Copy, PartialEq)]
enum Sight {
    /// A query has rolls of its own, and takes whatever its view says.
    Query,
    /// It foresees what a server would find: all but rolls and snapshots.
    Server,
    /// The same on a client, which is not told everything.
    Client,
}

impl<'a, V: View + ?Sized> Asking<'a, V> {
    #[inline]
    pub fn foreseeing(view: &'a V, subjects: Subjects<'a>, is_client: bool) -> Self {
        Self {
            view,
            subjects,
            rolls: None,
            sight: if is_client {
                Sight::Client
            } else {
                Sight::Server
            },
        }
    }

    /// Gives nothing if it cannot tell.
    #[inline]
    pub fn run(&mut self, program: &Program) -> Option<f64> {
        vm::run(program, Address::START, self).ok()
    }

    #[inline]
    fn known(&self, value: f64) -> Result<f64, Halt> {
        if self.sight == Sight::Client && value.is_nan() {
            Err(Halt::Unknown)
        } else {
            Ok(value)
        }
    }

    /// Whether the client of the holder's player is told this about an actor.
    fn is_told(&self, actor: ActorId, reading: Reading) -> bool {
        let (rules, is_own) = (self.view.rules(), self.subjects.holder == Some(actor));
        match reading {
            Reading::Current(it) if rules.replicate(it) == Replicate::All => true,
            Reading::Current(it) | Reading::Base(it) => {
                is_own && rules.replicate(it) != Replicate::None
            }
            Reading::Has(_) | Reading::Count(_) | Reading::Team => true,
            Reading::Stacks(_)
            | Reading::Remaining(_)
            | Reading::Active(_)
            | Reading::Cooldown(_)
            | Reading::Charges(_) => is_own,
        }
    }
}

impl<V: View + ?Sized> Host for Asking<'_, V> {
    #[inline(always)]
    fn stored(&self, _: Bank, _: Slot) -> f64 {
        f64::NAN
    }

    #[inline(always)]
    fn absent(&mut self, bank: Bank, slot: Slot) -> Result<f64, Halt> {
        match (bank.attribute(slot), bank) {
            (Some((who, attribute)), _) => self.read(who, Reading::Current(attribute), None),
            (None, Bank::Vars) if self.sight != Sight::Query => Err(Halt::Unknown),
            (None, _) => Ok(0.0),
        }
    }

    #[inline]
    fn local(&self, local: Local) -> f64 {
        match local {
            Local::Level => self.subjects.level.unwrap_or(1.0),
            Local::Amount | Local::Previous | Local::Flag(_) => 0.0,
        }
    }

    #[inline]
    fn read(&mut self, who: Who, reading: Reading, by: Option<Who>) -> Result<f64, Halt> {
        self.known(
            match (
                self.subjects.actor(who),
                by.map(|by| self.subjects.actor(by)),
            ) {
                (None, _) | (_, Some(None)) => f64::NAN,
                (Some(actor), _)
                    if self.sight == Sight::Client && !self.is_told(actor, reading) =>
                {
                    f64::NAN
                }
                (Some(actor), None) => self.view.read(actor, reading),
                (Some(actor), Some(Some(source))) => self.view.read_from(actor, reading, source),
            },
        )
    }

    fn curve(&self, curve: u32, x: f64) -> f64 {
        let curves = &self.view.rules().defs().curves;
        curves
            .get(curve as usize)
            .map_or(f64::NAN, |curve| curve.at(x))
    }

    fn roll(&mut self) -> Result<f64, Halt> {
        let rolls = self
            .rolls
            .get_or_insert_with(|| Pcg64Mcg::seed_from_u64(self.subjects.seed.0));
        (self.sight == Sight::Query)
            .then(|| roll(rolls))
            .ok_or(Halt::Unknown)
    }

    fn call(&mut self, function: &Function, arguments: &[f64]) -> Result<f64, Halt> {
        let Subjects { holder, target, .. } = self.subjects;
        let call = Call {
            world: &Lent(self.view),
            holder,
            source: holder,
            target,
            targets: target.as_slice(),
            level: self.local(Local::Level),
            amount: 0.0,
            context: &Context::new(),
        };
        let situation = Situation {
            call,
            stacks: 0,
            waited: 0.0,
            index: 0.0,
            cause: None,
            event_cause: None,
        };
        self.known((function.answer)(&situation, arguments))
    }

    fn count_actors(&mut self, condition: &Program) -> Result<f64, Halt> {
        let (view, holder, mut count) = (self.view, self.subjects.holder, 0.0);
        view.for_each_actor(&mut |actor| {
            self.subjects.holder = Some(actor);
            count += f64::from(
                self.run(condition)
                    .is_some_and(|it| it.is_finite() && truth(it)),
            );
        });
        self.subjects.holder = holder;
        (self.sight != Sight::Client)
            .then_some(count)
            .ok_or(Halt::Unknown)
    }
}
