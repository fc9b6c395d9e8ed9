//! Actors: how they come and go, and what the game grants them.

mod adapt;
mod despawn;
mod grants;
mod restore;
mod spawn;

pub(crate) use adapt::Changes;
