//! Saving, loading and reloading.

use std::ffi::c_void;

use spellwire::World;
use spellwire::save::{ActorSave, Save};

use super::act;
use crate::*;

/// The bytes of the whole world, which are the same on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_save(
    world: *mut SwWorld,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        fill_bytes(out, &world.save().to_bytes()?)
    })
}

/// Makes a saved world again, in which every actor has its old id. The rules may have changed since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_load(
    rules: *const SwRules,
    save: *const c_void,
    length: usize,
    out: *mut *mut SwWorld,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || {
        create(out, || {
            let ids = &required(rules, "rules")?.0;
            let (world, misfits) = World::load(
                ids.rules.clone(),
                &Save::from_bytes(bytes(save, length, "save")?)?,
            )?;
            Ok(SwWorld::new(ids, Role::Alone(world.into()), misfits))
        })
    })
}

/// The bytes of one actor, with its effects, cooldowns and running abilities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_save_actor(
    world: *mut SwWorld,
    actor: SwActor,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        fill_bytes(out, &world.save_actor(read_actor(actor)?)?.to_bytes()?)
    })
}

/// Brings a saved actor into this world, under a new id. No time has passed for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_load_actor(
    world: *mut SwWorld,
    save: *const c_void,
    length: usize,
    out: *mut SwActor,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let save = ActorSave::from_bytes(bytes(save, length, "save")?)?;
        let actor;
        (actor, state.misfits) = state.role.authority()?.load_actor(&save)?;
        offer(out, write_actor(actor))
    })
}

/// Goes on under other rules, and a server sends them to its clients. Actors keep their ids; look every
/// `SwId` up again. Call it straight after a step, since events that have not been handed over are dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_reload(
    world: *mut SwWorld,
    rules: *const SwRules,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let ids = required(rules, "rules")?.0.clone();
        state.misfits = match &mut state.role {
            Role::Server(host) => host.server_mut().reload(ids.rules.clone())?,
            role @ (Role::Alone(_) | Role::Client(_)) => {
                role.authority()?.reload(ids.rules.clone())?
            }
        };
        state.ids = ids;
        Ok(())
    })
}

/// What the latest load or reload dropped or altered to suit the rules, as text with a line for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_misfits(
    world: *mut SwWorld,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        fill_text(
            out,
            std::fmt::from_fn(|f| state.misfits.iter().try_for_each(|it| writeln!(f, "{it}"))),
        )
    })
}
