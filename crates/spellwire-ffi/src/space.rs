//! The game's own answer to where actors and walls are.

use std::ffi::c_void;

use spellwire::{ActorId, Space, Tick, Vec3, WallHit};

use crate::*;

/// A position or a direction, in metres.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SwVec3 {
    /// The first axis.
    pub x: f64,
    /// The second axis.
    pub y: f64,
    /// The third axis.
    pub z: f64,
}

impl From<Vec3> for SwVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<SwVec3> for Vec3 {
    fn from(SwVec3 { x, y, z }: SwVec3) -> Self {
        Self { x, y, z }
    }
}

/// The game's own positions, walls or both. Start from `sw_space`.
///
/// With `position` and `within`, the game holds the positions. Without both, the world does.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwSpace {
    /// The size of this struct.
    pub size: usize,
    /// Passed to the callbacks.
    pub user: *mut c_void,
    /// Writes where an actor is, and says whether it knows.
    pub position:
        Option<unsafe extern "C" fn(user: *mut c_void, actor: SwActor, out: *mut SwVec3) -> SwBool>,
    /// Writes the actors within a radius, in any order, and returns how many there are. More may be
    /// given. If they are more than `capacity`, it is called again with room for them.
    pub within: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            centre: *const SwVec3,
            radius: f64,
            found: *mut SwActor,
            capacity: usize,
        ) -> usize,
    >,
    /// Optional, for lag compensation: as `position`, on the tick that a client was looking at.
    pub position_at: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            actor: SwActor,
            tick: u64,
            out: *mut SwVec3,
        ) -> SwBool,
    >,
    /// Optional: says whether a moving sphere meets a wall. If so, it writes how much of its way it
    /// has gone, from 0 to 1, and the direction out of the wall.
    pub sweep: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            from: *const SwVec3,
            to: *const SwVec3,
            radius: f64,
            fraction: *mut f64,
            normal: *mut SwVec3,
        ) -> SwBool,
    >,
    /// Optional: the rules have moved an actor, or summoned one. `position` must give this from now on.
    pub move_to:
        Option<unsafe extern "C" fn(user: *mut c_void, actor: SwActor, position: *const SwVec3)>,
    /// Optional: the rules have turned an actor.
    pub turn_to:
        Option<unsafe extern "C" fn(user: *mut c_void, actor: SwActor, facing: *const SwVec3)>,
    /// Optional: called once, when the world no longer needs `user`. It is not called if setting the
    /// space fails.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void)>,
}

struct GameSpace(SwSpace, UserData);

// As for `UserData`, whose pointer is the only one in it.
unsafe impl Send for GameSpace {}
unsafe impl Sync for GameSpace {}

impl Space for GameSpace {
    fn position(&self, actor: ActorId) -> Option<Vec3> {
        let mut at = SwVec3::default();
        let is_known = unsafe { self.0.position?(self.1.pointer, write_actor(actor), &mut at) };
        (is_known != 0).then(|| at.into())
    }

    fn within(&self, centre: Vec3, radius: f64, found: &mut Vec<ActorId>) {
        let Some(within) = self.0.within else { return };
        let mut ask = |room: &mut [SwActor]| {
            let count = unsafe {
                within(
                    self.1.pointer,
                    &centre.into(),
                    radius,
                    room.as_mut_ptr(),
                    room.len(),
                )
            };
            let all = room.get(..count).ok_or(count)?;
            found.extend(all.iter().filter_map(|&actor| read_actor(actor).ok()));
            Ok::<_, usize>(())
        };
        if let Err(count) = ask(&mut [0; 256]) {
            _ = ask(&mut vec![0; count.min(spellwire::limits::ACTORS)]);
        }
    }

    fn position_at(&self, actor: ActorId, tick: Tick) -> Option<Vec3> {
        let Some(position_at) = self.0.position_at else {
            return self.position(actor);
        };
        let mut at = SwVec3::default();
        let is_known = unsafe { position_at(self.1.pointer, write_actor(actor), tick.0, &mut at) };
        (is_known != 0).then(|| at.into())
    }

    fn sweep(&self, from: Vec3, to: Vec3, radius: f64) -> Option<WallHit> {
        let (mut fraction, mut normal) = (0.0, SwVec3::default());
        let meets = unsafe {
            self.0.sweep?(
                self.1.pointer,
                &from.into(),
                &to.into(),
                radius,
                &mut fraction,
                &mut normal,
            )
        };
        (meets != 0).then(|| WallHit {
            fraction,
            normal: normal.into(),
        })
    }

    fn holds_positions(&self) -> bool {
        self.0.position.is_some()
    }

    fn move_to(&mut self, actor: ActorId, position: Vec3) {
        if let Some(move_to) = self.0.move_to {
            unsafe { move_to(self.1.pointer, write_actor(actor), &position.into()) }
        }
    }

    fn turn_to(&mut self, actor: ActorId, facing: Vec3) {
        if let Some(turn_to) = self.0.turn_to {
            unsafe { turn_to(self.1.pointer, write_actor(actor), &facing.into()) }
        }
    }
}

/// Lets the game say where actors and walls are. A space is not saved. Under rules with `[movement]`,
/// a client asks only `sweep`, which must answer as the server's does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_set_space(
    world: *mut SwWorld,
    space: *const SwSpace,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let space = *required_struct(space, "space")?;
        if space.position.is_some() != space.within.is_some() {
            return Err(
                SwStatus::Null.because("a space needs both `position` and `within`, or neither")
            );
        }
        let space = Box::new(GameSpace(
            space,
            UserData {
                pointer: space.user,
                release: space.release,
            },
        ));
        match &mut state.role {
            Role::Alone(world) => world.set_space(space),
            Role::Server(host) => host.server_mut().world_mut().set_space(space),
            Role::Client(guest) => guest.set_space(space),
        }
        Ok(())
    })
}
