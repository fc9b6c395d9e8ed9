//! Effects, modifiers, gameplay events and cues from the game.

use spellwire::{Application, EffectId, EffectSpec};

use super::act;
use crate::*;

/// What came of applying an effect, or of a command. That the rules refuse something is no error.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SwOutcome {
    /// There was no activation to reach; or the effect failed, and an error event says why.
    #[default]
    Nothing = 0,
    /// The rules refused it, for a reason.
    Refused = 1,
    /// The effect was instant, and has executed.
    Executed = 2,
    /// The effect became an instance, or joined one.
    Lasting = 3,
    /// The ability started. It may have ended already.
    Started = 4,
    /// The ability will be tried when its cooldown ends.
    Queued = 5,
    /// Target data, a press, a release or a cancellation reached an activation.
    Delivered = 6,
    /// A client predicted the command and will send it. Events with its key tell what came of it.
    Sent = 7,
}

/// An outcome, with what belongs to it.
#[repr(C)]
#[derive(Debug, Default)]
pub struct SwResult {
    /// What came of it.
    pub outcome: SwOutcome,
    /// Why it was refused. The event has a more exact reason.
    pub reason: SwReason,
    /// Names a lasting effect's instance on its actor.
    pub instance: u32,
    /// The key of a client's command.
    pub key: u32,
}

impl SwResult {
    pub(crate) fn of(outcome: SwOutcome) -> Self {
        Self {
            outcome,
            ..Self::default()
        }
    }

    pub(crate) fn refused(reason: impl Into<SwReason>) -> Self {
        Self {
            reason: reason.into(),
            ..Self::of(SwOutcome::Refused)
        }
    }
}

impl From<Application> for SwResult {
    #[inline]
    fn from(application: Application) -> Self {
        match application {
            Application::Lasting(handle) => Self {
                instance: handle.number(),
                ..Self::of(SwOutcome::Lasting)
            },
            Application::Executed => Self::of(SwOutcome::Executed),
            Application::Refused(reason) => Self::refused(&reason),
            _ => Self::default(),
        }
    }
}

/// An effect that has taken its snapshots of its source, to keep in a projectile and apply later.
#[derive(Debug)]
pub struct SwPayload(pub(crate) EffectSpec);

/// Applies one stack of an effect at level 1, with the actor as its own source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_apply(
    world: *mut SwWorld,
    on: SwActor,
    effect: SwId,
    out: *mut SwResult,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        offer(
            out,
            world
                .apply(read_actor(on)?, ids.read::<EffectId>(effect)?)?
                .into(),
        )
    })
}

/// Applies an effect with a source, a level, parameters or a context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_apply_spec(
    world: *mut SwWorld,
    on: SwActor,
    spec: *const SwEffectSpec,
    out: *mut SwResult,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        offer(
            out,
            world
                .apply(read_actor(on)?, SwEffectSpec::read(spec, ids)?)?
                .into(),
        )
    })
}

/// Applies an effect to several actors, and says on how many it was accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_apply_to_each(
    world: *mut SwWorld,
    actors: *const SwActor,
    count: usize,
    spec: *const SwEffectSpec,
    out: *mut usize,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        offer(
            out,
            world.apply_to_each(
                &read_actors(actors, count, "actors")?,
                SwEffectSpec::read(spec, ids)?,
            )?,
        )
    })
}

/// Makes an effect now, to apply later. The spec needs a source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_make(
    world: *mut SwWorld,
    spec: *const SwEffectSpec,
    out: *mut *mut SwPayload,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        create(out, || {
            Ok(SwPayload(world.make(SwEffectSpec::read(spec, ids)?)?))
        })
    })
}

/// Applies a payload. It can be applied again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_apply_payload(
    world: *mut SwWorld,
    on: SwActor,
    payload: *const SwPayload,
    out: *mut SwResult,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        offer(
            out,
            world
                .apply(read_actor(on)?, &required(payload, "payload")?.0)?
                .into(),
        )
    })
}

/// Frees a payload, and sets the pointer to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_payload_destroy(
    payload: *mut *mut SwPayload,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || destroy(payload, |_| Ok(())))
}

/// Removes one instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_remove(
    world: *mut SwWorld,
    on: SwActor,
    instance: u32,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        Ok(world.remove(read_instance(on, instance)?)?)
    })
}

/// Removes every instance of an effect, and says how many there were. Unless they are 0, `stacks`
/// takes only so many of each, and `from` only what that actor applied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_remove_effect(
    world: *mut SwWorld,
    on: SwActor,
    effect: SwId,
    stacks: u32,
    from: SwActor,
    out: *mut usize,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        let (stacks, from) = (
            Some(stacks).filter(|&it| it != 0),
            read_optional_actor(from)?,
        );
        offer(
            out,
            world.remove_effect(read_actor(on)?, ids.read(effect)?, stacks, from)?,
        )
    })
}

/// Removes the effects whose `tags` or `grants` match, oldest first, and says how many. A limit of 0 takes all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_dispel(
    world: *mut SwWorld,
    on: SwActor,
    tag: SwId,
    limit: u32,
    out: *mut usize,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        offer(
            out,
            world.dispel(
                read_actor(on)?,
                ids.read(tag)?,
                Some(limit).filter(|&it| it != 0),
            )?,
        )
    })
}

/// Executes one `SwOperation` on an attribute's base. If `by` is 0, the actor is its own source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_modify(
    world: *mut SwWorld,
    on: SwActor,
    attribute: SwId,
    operation: u32,
    value: f64,
    by: SwActor,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        let on = read_actor(on)?;
        let by = read_optional_actor(by)?.unwrap_or(on);
        Ok(world.modify_by(
            on,
            ids.read(attribute)?,
            read_operation(operation)?,
            value,
            by,
        )?)
    })
}

/// Sends a gameplay event, and gives what the handlers made of its value. If `by` is 0, the actor sends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_send(
    world: *mut SwWorld,
    on: SwActor,
    event: SwId,
    value: f64,
    by: SwActor,
    out: *mut f64,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        let on = read_actor(on)?;
        offer(
            out,
            world.send(
                on,
                ids.read(event)?,
                value,
                read_optional_actor(by)?.unwrap_or(on),
            )?,
        )
    })
}

/// Plays a one-shot cue. The context may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_cue(
    world: *mut SwWorld,
    on: SwActor,
    cue: SwId,
    value: f64,
    context: *const SwContext,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        Ok(world.cue(
            read_actor(on)?,
            ids.read(cue)?,
            value,
            SwContext::read(context, ids)?,
        )?)
    })
}
