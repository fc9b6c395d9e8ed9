//! Running a formula on a view, which it cannot change.

use rand_core::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::formula::{Function, Quantity, Situation, Slot, Who, truth};
use crate::state::Cause;
use crate::store::{Instance, InstanceRef, StoreView};
use crate::vm::{self, Address, Bank, Halt, Host, Program, Scope};
use crate::{
    ActorId, Call, Context, PhaseId, Reading, Replicate, Rules, Subjects, Time, Vec3, View,
};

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

    fn elapsed(&self) -> Option<Time> {
        self.0.elapsed()
    }

    fn time_left(&self) -> Option<Time> {
        self.0.time_left()
    }

    fn locate(&self, actor: ActorId) -> Option<Vec3> {
        self.0.locate(actor)
    }

    fn summoner(&self, actor: ActorId) -> Option<ActorId> {
        self.0.summoner(actor)
    }

    fn is_in_sight(&self, from: Vec3, to: Vec3, ignored: &[ActorId]) -> bool {
        self.0.is_in_sight(from, to, ignored)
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
    /// The world that has the holder, if that is at hand.
    world: Option<StoreView<'a>>,
    /// The instance that the formula belongs to.
    instance: Option<&'a Instance>,
    /// Those of its context.
    flags: u64,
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
    pub fn of_view(view: &'a V, subjects: Subjects<'a>) -> Self {
        Self {
            view,
            subjects,
            rolls: None,
            sight: Sight::Query,
            world: None,
            instance: None,
            flags: 0,
        }
    }

    /// It foresees what running the formula would give. `view` may know more of other actors than
    /// `world` does.
    #[inline]
    pub fn foreseeing(world: StoreView<'a>, view: &'a V, subjects: Subjects<'a>) -> Self {
        let sight = if world.store.predicting {
            Sight::Client
        } else {
            Sight::Server
        };
        Self {
            sight,
            world: Some(world),
            ..Self::of_view(view, subjects)
        }
    }

    /// The formula belongs to this instance.
    pub fn within(mut self, instance: Option<&'a Instance>) -> Self {
        self.instance = instance;
        self.flags = self.context().flags;
        self
    }

    fn actor(&self, who: Who) -> Option<ActorId> {
        match self.instance {
            Some(instance) if who == Who::Source => Some(instance.source),
            _ if who == Who::Owner => self.view.summoner(self.subjects.holder?),
            _ => self.subjects.actor(who),
        }
    }

    fn context(&self) -> Context {
        match self.world.zip(self.instance) {
            Some((world, instance)) => world.store.context_of(instance),
            None => Context::new().with_ability(self.subjects.ability),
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
            Reading::Has(_)
            | Reading::Count(_)
            | Reading::Team
            | Reading::Facing(_)
            | Reading::Radius
            | Reading::Hidden
            | Reading::Untargetable
            | Reading::Solid => true,
            Reading::Stacks(_)
            | Reading::Remaining(_)
            | Reading::Active(_)
            | Reading::Cooldown(_)
            | Reading::Charges(_)
            | Reading::Param(..)
            | Reading::Summons(_)
            | Reading::Walking => is_own,
        }
    }
}

impl<'a> Asking<'a, StoreView<'a>> {
    /// A query of the world itself.
    pub fn of_world(world: &'a StoreView<'a>, subjects: Subjects<'a>) -> Self {
        Self {
            world: Some(*world),
            ..Self::of_view(world, subjects)
        }
    }

    pub fn of_instance(world: &'a StoreView<'a>, place: InstanceRef) -> Self {
        let instance = &world.store.instances[place];
        let subjects = Subjects::of(instance.holder)
            .with_target(instance.holder)
            .with_level(instance.level);
        Self::foreseeing(*world, world, subjects).within(Some(instance))
    }
}

impl<V: View + ?Sized> Host for Asking<'_, V> {
    #[inline(always)]
    fn scope(&mut self) -> Scope<'_> {
        Scope {
            values: &mut [],
            banks: &[0; 4],
            level: self.subjects.level.as_ref().unwrap_or(&1.0),
            amount: &0.0,
            previous: &0.0,
            flags: &mut self.flags,
            curves: &self.view.rules().defs().curves,
            rolls: None,
            hidden: None,
        }
    }

    #[inline(always)]
    fn absent(&mut self, bank: Bank, slot: Slot) -> Result<f64, Halt> {
        match (bank.attribute(slot), bank) {
            (Some((who, attribute)), _) => self.read(who, Reading::Current(attribute), None),
            (None, Bank::Vars) if let Some((world, instance)) = self.world.zip(self.instance) => {
                self.known(world.store.values[(instance.vars, slot)])
            }
            (None, Bank::Vars | Bank::Lets) if self.sight != Sight::Query => Err(Halt::Unknown),
            (None, _) => Ok(0.0),
        }
    }

    #[inline]
    fn read(&mut self, who: Who, reading: Reading, by: Option<Who>) -> Result<f64, Halt> {
        self.known(match (self.actor(who), by.map(|by| self.actor(by))) {
            (None, _) | (_, Some(None)) => f64::NAN,
            (Some(actor), _) if self.sight == Sight::Client && !self.is_told(actor, reading) => {
                f64::NAN
            }
            (Some(actor), None) => self.view.read(actor, reading),
            (Some(actor), Some(Some(source))) => self.view.read_from(actor, reading, source),
        })
    }

    fn modified(&mut self, quantity: Quantity, x: f64) -> Result<f64, Halt> {
        self.known(
            self.world
                .zip(self.subjects.holder)
                .map_or(x, |(world, holder)| world.modified(holder, quantity, x)),
        )
    }

    fn roll(&mut self) -> Result<f64, Halt> {
        let rolls = self
            .rolls
            .get_or_insert_with(|| Pcg64Mcg::seed_from_u64(self.subjects.seed.0));
        (self.sight == Sight::Query)
            .then(|| vm::roll(rolls))
            .ok_or(Halt::Unknown)
    }

    fn call(&mut self, function: &Function, arguments: &[f64]) -> Result<f64, Halt> {
        let Subjects {
            holder,
            target,
            named,
            ability,
            ..
        } = self.subjects;
        let source = self.actor(Who::Source);
        let situation = Situation {
            call: Call {
                world: &Lent(self.view),
                holder,
                source,
                target,
                targets: target.as_slice(),
                level: self.subjects.level.unwrap_or(1.0),
                amount: 0.0,
                context: &self.context(),
            },
            other: target,
            named,
            origin: source,
            point: self.subjects.point.or_else(|| self.context().point()),
            blocked: false,
            stacks: self.instance.map_or(0, |it| it.stacks),
            waited: 0.0,
            index: 0.0,
            cause: self
                .instance
                .map(|it| Cause::Effect(it.effect))
                .or(ability.map(Cause::Ability)),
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
