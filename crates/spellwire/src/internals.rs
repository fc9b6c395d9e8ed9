//! What `spellwire-net` and `spellwire-lab` need beyond the public API. It may change in any
//! release, and no other crate uses it.

pub use crate::priority::{Pause, as_range, costs, decide, follows_clock};
pub use crate::space::foreseen::{can_hide, first_wall, is_through, rewinds};
pub use crate::world::Replication;

/// An actor as plain data, and events taken apart for the wire.
pub mod state {
    pub use crate::event::{Note, WHYS, subject_of_why};
    pub use crate::state::*;
}

/// Scenarios and simulations, as they were loaded.
pub mod script {
    pub use crate::load::script::*;
}
