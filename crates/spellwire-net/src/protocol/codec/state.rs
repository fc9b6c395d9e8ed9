//! An owner's state on the wire, as what changed since the state before it.

mod leaf;
mod list;

use spellwire::internals::state::{
    ActivationState, ActorState, Branch, ChaseState, CooldownState, FlightState, InstanceState,
    MotionState, QueuedState, SummonState, SweepState,
};
use spellwire::{Rules, Time};
use spellwire_wire::{Archive, WireError};

/// Carries a state bit for bit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StateCodec<'a> {
    pub rules: &'a Rules,
    /// The time of the state. Due times are short when told from it.
    pub now: Time,
}

impl StateCodec<'_> {
    /// A reader's `state` must start as a copy of `old`.
    pub fn wire<A: Archive>(
        self,
        archive: &mut A,
        state: &mut ActorState,
        old: &ActorState,
    ) -> Result<(), WireError> {
        state.wire(archive, old, self)
    }

    /// Whether two states are equal, bit for bit.
    pub fn same(one: &ActorState, other: &ActorState) -> bool {
        one.same(other)
    }
}

/// A piece of a state.
trait Part: Clone {
    /// What a new one is compared with.
    fn blank() -> Self;

    /// Equality under which NaN is itself.
    fn same(&self, other: &Self) -> bool;

    /// The change from `old`. A reader's `self` starts as a copy of `old`.
    fn wire<A: Archive>(
        &mut self,
        archive: &mut A,
        old: &Self,
        codec: StateCodec<'_>,
    ) -> Result<(), WireError>;

    /// In a list, whether this is a later version of `old`.
    fn succeeds(&self, _old: &Self) -> bool {
        true
    }
}

/// Makes a struct a [`Part`]: a mask of the fields that changed, then those fields. `blank` names
/// every field, so one that is missing here does not compile.
macro_rules! parts {
    ($($name:ident $(by $identity:ident)? { $($field:ident),* })*) => {$(
        impl Part for $name {
            fn blank() -> Self {
                Self { $($field: Part::blank()),* }
            }

            fn same(&self, other: &Self) -> bool {
                $(self.$field.same(&other.$field))&&*
            }

            fn wire<A: Archive>(
                &mut self,
                archive: &mut A,
                old: &Self,
                codec: StateCodec<'_>,
            ) -> Result<(), WireError> {
                $(let $field = !A::READING && !self.$field.same(&old.$field);)*
                archive.masked(|fields| {
                    $(fields.when($field, |a| self.$field.wire(a, &old.$field, codec))?;)*
                    Ok(())
                })
            }

            $(fn succeeds(&self, old: &Self) -> bool {
                self.$identity == old.$identity
            })?
        }
    )*};
}

parts! {
    ActorState {
        team, player, next_age, values, tags, grants, effects, activations, cooldowns,
        global_cooldown, queued, flights, archetype, body, position, motion, shots_fired, summoned,
        summons, global_duration
    }
    MotionState { facing, walk, jumps, displacement, chase }
    ChaseState { actor, offset, within }
    SummonState { owner, expires, bound }
    SweepState {
        step, began, velocity, seconds_left, hits_left, hit, last_hit, effect, holder, source,
        level, stacks, amount, index, key, cause, context, lets, vars
    }
    InstanceState by age {
        effect, age, applied, source, level, stacks, active, eligible, expires, duration,
        next_execution, period, key, held_by, context, vars
    }
    ActivationState by age {
        ability, age, level, key, lateness, stalled, amount, waited, context, cause, other,
        targets, point, targeted, mailbox, pressed, released, branches, vars, invoked_by, seen_at
    }
    Branch { status, position, since, due }
    CooldownState by group { group, ability, level, spent, since, due }
    QueuedState { ability, key, amount, context, cause, other, mailbox, aimed_at_start, after }
    FlightState by due { due, effect, source, level, stacks, key, context, vars }
}

impl<T: Part> Part for Box<T> {
    fn blank() -> Self {
        Self::new(T::blank())
    }

    fn same(&self, other: &Self) -> bool {
        T::same(self, other)
    }

    fn wire<A: Archive>(
        &mut self,
        archive: &mut A,
        old: &Self,
        codec: StateCodec<'_>,
    ) -> Result<(), WireError> {
        T::wire(self, archive, old, codec)
    }
}
