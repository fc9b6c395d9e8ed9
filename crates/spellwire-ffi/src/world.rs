//! One handle for a world, whether it stands alone or belongs to a server or a client.

mod abilities;
mod actors;
mod describe;
mod effects;
mod hud;
mod phases;
mod saves;

use std::cell::{Cell, RefCell, RefMut};

use spellwire::{Report, Seed, Time, View, World};
use spellwire_net::Client;

pub use self::{abilities::*, actors::*, describe::*, effects::*, hud::*, phases::*, saves::*};
use crate::*;

/// Actors, their effects and abilities, and the phase of their match.
///
/// A server and a client each lend one too. A client's answers with what that client knows, predicts
/// its own actor's commands, and refuses what only a server may do.
#[derive(Debug)]
pub struct SwWorld {
    state: RefCell<State>,
    /// Set during a call, and so left set by a panic.
    is_broken: Cell<bool>,
}

#[derive(Debug)]
pub(crate) struct State {
    pub ids: Ids,
    pub role: Role,
    pub batch: Batch,
    /// What the latest load or reload had to drop.
    pub misfits: Vec<spellwire::save::Misfit>,
}

#[derive(Debug)]
pub(crate) enum Role {
    Alone(Box<World>),
    Server(Box<Host>),
    Client(Box<Guest>),
}

impl SwWorld {
    pub(crate) fn new(ids: &Ids, role: Role, misfits: Vec<spellwire::save::Misfit>) -> Self {
        let state = State {
            ids: ids.clone(),
            role,
            batch: Batch::new(ids),
            misfits,
        };
        Self {
            state: RefCell::new(state),
            is_broken: Cell::new(false),
        }
    }

    pub(crate) fn check_idle(&self) -> Fallible {
        borrow(&self.state).map(drop)
    }

    #[inline]
    pub(crate) fn enter(&self, body: impl FnOnce(&mut State) -> Fallible) -> Fallible {
        let mut state = borrow(&self.state)?;
        if self.is_broken.replace(true) {
            return Err(SwStatus::Panic
                .because("an earlier call panicked, so this world can only be destroyed"));
        }
        let result = body(&mut state);
        self.is_broken.set(false);
        result
    }
}

impl State {
    pub fn client(&self) -> Option<&Client> {
        match &self.role {
            Role::Client(guest) => guest.client(),
            Role::Alone(_) | Role::Server(_) => None,
        }
    }

    /// The whole world, or a client's prediction of its own actor.
    #[inline]
    pub fn world(&self) -> Fallible<&World> {
        match &self.role {
            Role::Alone(world) => Ok(world),
            Role::Server(host) => Ok(host.server().world()),
            Role::Client(guest) => (guest.client().and_then(Client::world))
                .ok_or_else(|| SwStatus::Gone.because("the client has no actor of its own")),
        }
    }

    pub fn view(&self) -> Fallible<&dyn View> {
        match self.client() {
            Some(client) => Ok(client),
            None => Ok(self.world()?),
        }
    }
}

impl Role {
    #[inline]
    pub fn authority(&mut self) -> Fallible<&mut World> {
        match self {
            Self::Alone(world) => Ok(world),
            Self::Server(host) => Ok(host.server_mut().world_mut()),
            Self::Client(_) => Err(spellwire::WorldError::NotAuthority.into()),
        }
    }
}

#[inline]
pub(crate) fn borrow<T>(cell: &RefCell<T>) -> Fallible<RefMut<'_, T>> {
    cell.try_borrow_mut()
        .map_err(|_| SwStatus::Busy.because("a callback cannot use the handle that called it"))
}

#[inline]
pub(crate) unsafe fn enter(
    world: *mut SwWorld,
    error: *mut SwError,
    body: impl FnOnce(&mut State) -> Fallible,
) -> SwStatus {
    guard(error, || required(world, "world")?.enter(body))
}

/// Does what a client may not.
#[inline]
unsafe fn act(
    world: *mut SwWorld,
    error: *mut SwError,
    body: impl FnOnce(&mut World, &Ids) -> Fallible,
) -> SwStatus {
    enter(world, error, |state| {
        body(state.role.authority()?, &state.ids)
    })
}

/// The optional events, as bits to combine.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwReport {
    /// None of them.
    None = 0,
    /// Changes of attributes, tags and stacks.
    Changes = 1,
    /// Each executed modifier, with its source.
    Modifiers = 2,
    /// After each refusal, the condition that failed and its values.
    Reasons = 4,
    /// Target data, as steps take it.
    Targets = 8,
}

pub(crate) fn read_report(bits: u32) -> Fallible<Report> {
    let all: [fn(Report) -> Report; 4] = [
        Report::with_changes,
        Report::with_modifiers,
        Report::with_reasons,
        Report::with_targets,
    ];
    if bits >> all.len() != 0 {
        return Err(SwStatus::Invalid.because(format_args!("{bits} is no combination of SwReport")));
    }
    let chosen = (0..).zip(all).filter(|(bit, _)| bits >> bit & 1 == 1);
    Ok(chosen.fold(Report::NONE, |report, (_, with)| with(report)))
}

pub(crate) fn read_seconds(seconds: f64, what: &str) -> Fallible<Time> {
    if (0.0..=Time::LONGEST.seconds()).contains(&seconds) {
        return Ok(Time::from_seconds(seconds));
    }
    Err(SwStatus::Invalid.because(format_args!(
        "`{what}` is {seconds}, not seconds from 0 to 100 years"
    )))
}

/// Where a world stands.
#[repr(C)]
#[derive(Debug, Default)]
pub struct SwWorldInfo {
    /// The current tick. A client's is the one that it predicts.
    pub tick: u64,
    /// The time of that tick, in seconds.
    pub now: f64,
    /// The current phase; 0 on a client that has not been admitted.
    pub phase: SwId,
    /// When the phase's `duration` runs out; infinite if it has none.
    pub phase_ends: f64,
}

/// Makes an empty world. The same rules, seed and calls give the same world on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_create(
    rules: *const SwRules,
    seed: u64,
    out: *mut *mut SwWorld,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || {
        create(out, || {
            let ids = &required(rules, "rules")?.0;
            Ok(SwWorld::new(
                ids,
                Role::Alone(World::new(ids.rules.clone(), Seed(seed)).into()),
                Vec::new(),
            ))
        })
    })
}

/// Frees a world, and sets the pointer to null. A server's or a client's goes with its owner instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_destroy(
    world: *mut *mut SwWorld,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || {
        destroy(world, |world| {
            borrow(&world.state)?.role.alone("destroy").map(drop)
        })
    })
}

impl Role {
    fn alone(&mut self, verb: &str) -> Fallible<&mut World> {
        let owner = match self {
            Self::Alone(world) => return Ok(world),
            Self::Server(_) => "server",
            Self::Client(_) => "client",
        };
        Err(SwStatus::NotAllowed.because(format_args!(
            "this world is a {owner}'s: {verb} the {owner}"
        )))
    }
}

/// Ends this tick and begins the next. `sw_world_events` then has all that happened since the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_step(world: *mut SwWorld, error: *mut SwError) -> SwStatus {
    enter(world, error, |state| {
        state.batch.step(state.role.alone("step")?, &state.ids);
        Ok(())
    })
}

/// The rules in force, as a new handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_rules(
    world: *mut SwWorld,
    out: *mut *mut SwRules,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        create(out, || Ok(SwRules(state.ids.clone())))
    })
}

/// The tick, the time and the phase.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_info(
    world: *mut SwWorld,
    out: *mut SwWorldInfo,
    size: usize,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let (tick, phase, ends) = match (state.client(), state.world().ok()) {
            (Some(client), _) => (
                client.tick(),
                Some(client.current_phase()),
                client.phase_ends(),
            ),
            (None, Some(world)) => (world.tick(), Some(world.phase()), world.phase_ends()),
            (None, None) => (spellwire::Tick(0), None, None),
        };
        let info = SwWorldInfo {
            tick: tick.0,
            now: state.ids.rules.tick_rate().time_of(tick).seconds(),
            phase: state.ids.write_optional(phase),
            phase_ends: ends.unwrap_or(Time::NEVER).seconds(),
        };
        answer_struct(out, size, info)
    })
}

/// A digest of the tick, the phase, the rolls to come and every actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_state_hash(
    world: *mut SwWorld,
    out: *mut u64,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| answer(out, world.state_hash()))
}

/// Chooses the optional events, with bits of `SwReport`. A client has this in its settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_set_report(
    world: *mut SwWorld,
    report: u32,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        read_report(report).map(|report| world.set_report(report))
    })
}

/// Says whether the game carries what `emit` steps launch. If so, each raises `SW_EVENT_TYPE_EMITTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_hand_over_emits(
    world: *mut SwWorld,
    hand_over: SwBool,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        world.hand_over_emits(hand_over != 0);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::ptr::null_mut;

    use super::*;

    #[test]
    fn a_world_that_has_panicked_can_only_be_destroyed() {
        let rules = SwRules(Ids::new(&"attributes.Health = 1".parse().unwrap()));
        let mut world = null_mut();
        unsafe {
            assert_eq!(
                sw_world_create(&rules, 1, &mut world, null_mut()),
                SwStatus::Ok
            );
            assert_eq!(
                enter(world, null_mut(), |_| panic!("a bug")),
                SwStatus::Panic
            );
            assert_eq!(sw_world_step(world, null_mut()), SwStatus::Panic);
            assert_eq!(sw_world_destroy(&mut world, null_mut()), SwStatus::Ok);
        }
    }
}
