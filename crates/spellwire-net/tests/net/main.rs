//! The server, the client and the link, through the public API.

mod bandwidth;
mod cast;
mod connection;
mod context;
mod damaged;
mod dice;
mod game;
mod groups;
mod timing;
mod game_data;
mod golden;
mod hostile;
mod link;
mod phases;
mod prediction;
mod random_rules;
mod reload;
mod soak;
mod storms;
mod targeting;
mod visibility;
mod wiretap;
