//! How often a room is told where each of its moving actors is.

use spellwire_wire::NetIndex;

use crate::limits::{MIN_POSITION_RATE, POSITIONS_PER_SECOND};

/// In a crowd, actors take turns.
#[derive(Debug, Default)]
pub(super) struct Cadence {
    sends: u32,
    /// How many actors have moved in this send.
    movers: u32,
    /// How many sends each one sits out.
    pause: u32,
}

impl Cadence {
    pub fn begin_send(&mut self, send_rate: u32) {
        let wanted = std::mem::take(&mut self.movers).saturating_mul(send_rate);
        let period = wanted.div_ceil(POSITIONS_PER_SECOND);
        self.pause = period.min(send_rate / MIN_POSITION_RATE).saturating_sub(1);
        self.sends = self.sends.wrapping_add(1);
    }

    /// Counts an actor that has moved, and says whether it is its turn.
    pub fn take_turn(&mut self, index: NetIndex) -> bool {
        self.movers += 1;
        (index.0.wrapping_add(self.sends)).is_multiple_of(self.pause + 1)
    }
}
