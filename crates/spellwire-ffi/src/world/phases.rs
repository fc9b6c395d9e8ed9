//! The phases of a match, and the tasks that hold them.

use std::ffi::c_char;

use spellwire::{PhaseId, TaskId, Time, World, WorldError};

use super::act;
use crate::*;

/// Something that must be done before a phase can end: one line of a loading screen.
#[repr(C)]
#[derive(Debug)]
pub struct SwTask {
    /// The id that it was added with.
    pub id: u64,
    /// The phase that it holds.
    pub phase: SwId,
}

impl State {
    fn tasks(&self) -> impl Iterator<Item = (TaskId, PhaseId, &str)> {
        let told = self.client().into_iter().flat_map(|it| it.tasks());
        let own = self
            .world()
            .ok()
            .filter(|_| self.client().is_none())
            .into_iter()
            .flat_map(World::tasks);
        told.map(|it| (it.id(), it.phase(), it.text()))
            .chain(own.map(|it| (it.id(), it.phase(), it.text())))
    }
}

unsafe fn change(world: *mut SwWorld, error: *mut SwError, how: fn(&mut World)) -> SwStatus {
    enter(world, error, |state| state.role.authority().map(how))
}

/// Fills a buffer of `SwTask` with the open tasks of every phase, in the order of adding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_tasks(
    world: *mut SwWorld,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        fill(
            out,
            state.tasks().map(|(id, phase, _)| SwTask {
                id: id.0,
                phase: state.ids.write(phase),
            }),
        )
    })
}

/// What to show the player of an open task.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_task_text(
    world: *mut SwWorld,
    task: u64,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let found = state.tasks().find(|(id, ..)| id.0 == task);
        fill_text(out, found.ok_or(WorldError::NoSuchTask(TaskId(task)))?.2)
    })
}

/// Adds a task that holds a phase until it is complete. If it is open for `timeout` seconds of its
/// phase, the match is aborted; 0 is no timeout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_add_task(
    world: *mut SwWorld,
    task: u64,
    phase: SwId,
    words: *const c_char,
    timeout: f64,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        let timeout = Some(read_seconds(timeout, "timeout")?).filter(|&it| it != Time::ZERO);
        Ok(world.add_task(
            TaskId(task),
            ids.read(phase)?,
            text(words, "words")?,
            timeout,
        )?)
    })
}

/// Completes a task.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_complete_task(
    world: *mut SwWorld,
    task: u64,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        Ok(world.complete_task(TaskId(task))?)
    })
}

/// Enters a phase at once, and drops the tasks of the current one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_set_phase(
    world: *mut SwWorld,
    phase: SwId,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        Ok(world.set_phase(ids.read(phase)?)?)
    })
}

/// Releases the current phase from its hold. It ends once its tasks are complete.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_advance_phase(
    world: *mut SwWorld,
    error: *mut SwError,
) -> SwStatus {
    change(world, error, World::advance_phase)
}

/// Enters `Abort`, and drops every task.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_abort_match(
    world: *mut SwWorld,
    error: *mut SwError,
) -> SwStatus {
    change(world, error, World::abort_match)
}

/// Enters the ruleset's `restart` phase, from any phase.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_restart_match(
    world: *mut SwWorld,
    error: *mut SwError,
) -> SwStatus {
    change(world, error, World::restart_match)
}
