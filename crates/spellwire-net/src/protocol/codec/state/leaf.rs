//! The pieces of a state that travel whole.

use spellwire::internals::state::{Age, BranchStatus, Cause};
use spellwire::{
    AbilityId, ActorId, ArchetypeId, Body, Context, EffectId, PredictionKey, TagId, Target, Team,
    Tick, Time, Vec3,
};
use spellwire_wire::{Archive, WireError};

use super::{Part, StateCodec};
use crate::protocol::codec::{self, ContextCodec, Dense, PLACEHOLDER_ACTOR};

macro_rules! leaves {
    ($($leaf:ty = $blank:expr, |$archive:ident, $value:ident, $codec:pat_param| $routine:expr;)*) => {$(
        impl Part for $leaf {
            fn blank() -> Self {
                $blank
            }

            fn same(&self, other: &Self) -> bool {
                self == other
            }

            fn wire<A: Archive>(
                &mut self,
                $archive: &mut A,
                _: &Self,
                $codec: StateCodec<'_>,
            ) -> Result<(), WireError> {
                let $value = self;
                $routine
            }
        }
    )*};
}

leaves! {
    bool = false, |a, value, _| a.flag(value);
    u32 = 0, |a, value, _| a.small(value);
    u64 = 0, |a, value, _| a.varint(value);
    Tick = Tick(0), |a, tick, _| a.varint(&mut tick.0);
    Body = Self::default(), |a, value, _| body(a, value);
    Age = Age(0), |a, age, _| a.varint(&mut age.0);
    Team = Team::default(), |a, team, _| a.signed(&mut team.0);
    Time = Time::NEVER, |a, value, c| time(a, value, c.now);
    ActorId = PLACEHOLDER_ACTOR, |a, actor, _| codec::actor(a, actor);
    AbilityId = Self::FIRST, |a, id, c| codec::id(a, c.rules, id);
    EffectId = Self::FIRST, |a, id, c| codec::id(a, c.rules, id);
    TagId = Self::FIRST, |a, id, c| codec::id(a, c.rules, id);
    Option<PredictionKey> = None, |a, key, _| codec::key(a, key);
    Vec3 = Self::ZERO, |a, vector, c| ContextCodec::exact(c.rules).vector(a, vector);
    Context = Self::new(), |a, value, c| context(a, value, c);
    ArchetypeId = Self::FIRST, |a, id, c| codec::id(a, c.rules, id);
    Target = Self::none(), |a, target, c| ContextCodec::exact(c.rules).wire_target(a, target);
    Cause = Self::Effect(EffectId::FIRST), |a, value, c| cause(a, value, c);
    BranchStatus = Self::Idle, |a, status, _| {
        codec::variant(a, status, &[Self::Idle, Self::Ready, Self::Waiting, Self::Joining], 4)
    };
}

impl Part for f64 {
    fn blank() -> Self {
        0.0
    }

    fn same(&self, other: &Self) -> bool {
        self.to_bits() == other.to_bits()
    }

    /// The usual NaN, which stands for what is absent or hidden, takes one bit.
    fn wire<A: Archive>(
        &mut self,
        a: &mut A,
        _: &Self,
        _: StateCodec<'_>,
    ) -> Result<(), WireError> {
        let mut number = (!self.same(&f64::NAN)).then_some(*self);
        a.option(&mut number, A::number)?;
        *self = number.unwrap_or(f64::NAN);
        Ok(())
    }
}

/// Never, or a distance from whichever is nearer: zero or now.
fn time<A: Archive>(archive: &mut A, time: &mut Time, now: Time) -> Result<(), WireError> {
    const NEVER: u32 = 0;
    const AFTER_ZERO: u32 = 1;
    const BEFORE_NOW: u32 = 2;
    const AFTER_NOW: u32 = 3;

    let (micros, now) = (time.micros(), now.micros());
    let (mut form, mut distance) = match micros {
        u64::MAX => (NEVER, 0),
        _ if micros >= now => (AFTER_NOW, micros - now),
        _ if micros > now / 2 => (BEFORE_NOW, now - micros),
        _ => (AFTER_ZERO, micros),
    };
    archive.below(&mut form, 4)?;
    if form != NEVER {
        archive.varint(&mut distance)?;
    }
    let micros = match form {
        NEVER => Some(u64::MAX),
        AFTER_ZERO => Some(distance),
        BEFORE_NOW => now.checked_sub(distance),
        _ => now.checked_add(distance),
    };
    *time = Time::from_micros(micros.ok_or(WireError::OutOfRange)?);
    Ok(())
}

/// Only an owner's state has the point, and the number of the activation.
fn context<A: Archive>(
    archive: &mut A,
    context: &mut Context,
    state: StateCodec<'_>,
) -> Result<(), WireError> {
    let (mut activation, mut point) = (context.activation(), context.point());
    ContextCodec::exact(state.rules).wire(archive, context)?;
    archive.option(&mut activation, |archive, number| archive.varint(number))?;
    archive.option(&mut point, |archive, point| {
        ContextCodec::exact(state.rules).vector(archive, point)
    })?;
    *context = std::mem::take(context)
        .with_activation(activation)
        .with_point(point);
    Ok(())
}

fn body<A: Archive>(archive: &mut A, body: &mut Body) -> Result<(), WireError> {
    archive.number(&mut body.radius)?;
    [
        &mut body.targetable,
        &mut body.hidden,
        &mut body.solid,
        &mut body.movable,
    ]
    .into_iter()
    .try_for_each(|flag| archive.flag(flag))
}

fn cause<A: Archive>(
    archive: &mut A,
    cause: &mut Cause,
    state: StateCodec<'_>,
) -> Result<(), WireError> {
    let kinds = [
        Cause::Effect(EffectId::FIRST),
        Cause::Ability(AbilityId::FIRST),
    ];
    codec::variant(archive, cause, &kinds, 2)?;
    match cause {
        Cause::Effect(effect) => codec::id(archive, state.rules, effect),
        Cause::Ability(ability) => codec::id(archive, state.rules, ability),
    }
}
