//! The server, the client and the link, through the public API.

mod bandwidth;
mod cast;
mod congestion;
mod connection;
mod context;
mod damaged;
mod dice;
mod game;
mod game_data;
mod golden;
mod groups;
mod hostile;
mod link;
mod phases;
mod prediction;
mod random_rules;
mod reload;
mod soak;
mod storms;
mod targeting;
mod timing;
mod visibility;
mod wiretap;
