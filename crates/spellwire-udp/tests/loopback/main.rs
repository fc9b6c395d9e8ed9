//! Real sockets on loopback, driven by a virtual clock.

mod datagrams;
mod pair;
mod security;
