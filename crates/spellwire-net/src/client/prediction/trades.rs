//! Presses whose keys have changed places, for the game.
//!
//! After a lag spike, a press that the game saw refused may fire in place of one that it saw fire
//! and end. That is the same shot. From then on, the events of each press carry the other's key.

use std::collections::VecDeque;

use spellwire::PredictionKey;

/// How many trades are remembered. The events of older ones are long over.
const KEPT: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Trades(VecDeque<[PredictionKey; 2]>);

impl Trades {
    /// Trades two keys as the game knows them.
    pub fn add(&mut self, pair: [PredictionKey; 2]) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back(pair);
    }

    /// The key under which the game knows a command's events.
    pub fn shown(&self, key: PredictionKey) -> PredictionKey {
        self.0.iter().fold(key, swap)
    }

    /// The command whose events the game knows under a key.
    pub fn actual(&self, key: PredictionKey) -> PredictionKey {
        self.0.iter().rfold(key, swap)
    }
}

fn swap(key: PredictionKey, pair: &[PredictionKey; 2]) -> PredictionKey {
    let place = pair.iter().position(|&it| it == key);
    place.map_or(key, |place| pair[1 - place])
}
