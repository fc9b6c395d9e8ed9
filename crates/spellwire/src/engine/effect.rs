//! Effects, in the order of their life: made, admitted, applied, stacked, executed and removed.

mod admit;
mod apply;
mod aura;
mod execute;
mod handlers;
mod inhibit;
mod instance;
mod make;
mod rank;
mod remove;
mod stack;

pub(crate) use admit::{Accepted, Bar};
pub(crate) use handlers::Message;
pub(crate) use make::Outgoing;
pub(crate) use remove::Ending;
