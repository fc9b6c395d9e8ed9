//! Reaching actors by where they are: a player's targets, areas and projectiles.

mod area;
mod projectile;
mod target;

pub(crate) use area::Search;
pub(crate) use target::check_target;
