//! Where actors are, how they move, and what reaches them there.

mod area;
mod displace;
mod motion;
mod place;
mod position;
mod projectile;
mod shot;
mod sweep;
mod target;

pub(crate) use area::{Ranked, Search, sort_nearest_first};
pub(crate) use motion::Stride;
pub(crate) use target::{TargetFault, check_target, most_actors};
