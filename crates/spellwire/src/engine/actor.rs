//! Actors: how they come and go, and what the game grants them.

mod adapt;
mod despawn;
mod grants;
mod restore;
mod spawn;
mod summon;

pub(crate) use adapt::Changes;
