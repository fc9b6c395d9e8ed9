//! A client's end of the link: its clock, and the pace at which it sends.

mod clock;
mod uplink;

pub(super) use clock::Clock;
pub(super) use uplink::Uplink;
