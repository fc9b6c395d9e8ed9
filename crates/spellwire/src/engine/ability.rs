//! Abilities, in the order of their life: asked for, admitted, started, run and ended.

mod admission;
mod branch;
mod cooldown;
mod end;
mod input;
mod queue;
mod reach;
mod start;
mod task;

pub(crate) use admission::{Obstacle, admit};
pub(crate) use start::Request;
