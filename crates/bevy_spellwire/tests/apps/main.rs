//! Headless apps in every role, on a virtual clock.

mod actors;
mod assets;
mod game;
mod network;
mod phases;
mod space;
#[cfg(feature = "udp")]
mod udp;
