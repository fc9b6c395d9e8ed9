//! Real sockets on loopback.

mod datagrams;
mod game;
mod pair;
mod security;
