//! The mode in which a client doubts its own rollback on every tick.

use std::collections::VecDeque;

use spellwire::internals::Replication;
use spellwire::internals::state::ActorState;
use spellwire_wire::{Reader, WireError, Writer};

use super::simulation::Simulation;
use crate::client::ClientStats;
use crate::protocol::Beat;
use crate::protocol::codec::StateCodec;
use crate::protocol::progress::CommandProgress;

/// How many beats are rolled back.
const DEPTH: usize = 6;
/// How many beats are kept to compare the server's states with.
const KEPT: usize = 1024;

#[derive(Debug, Default)]
pub(in crate::client) struct SelfCheck {
    /// The predicted state at the end of each recent beat.
    history: VecDeque<(Beat, ActorState, CommandProgress)>,
}

impl SelfCheck {
    pub fn forget(&mut self) {
        self.history.clear();
    }

    /// Keeps the state at the end of the simulation's beat.
    pub fn record(&mut self, simulation: &mut Simulation) {
        if self.history.len() == KEPT {
            self.history.pop_front();
        }
        let state = state_at_end(simulation);
        self.history
            .push_back((simulation.beat, state, simulation.progress.clone()));
    }

    /// Counts a state from the server that is not what was predicted for its beat.
    pub fn compare(&self, beat: Beat, state: &ActorState, stats: &mut ClientStats) {
        let predicted = self
            .history
            .iter()
            .find(|(predicted_at, ..)| *predicted_at == beat);
        stats.mispredictions +=
            u64::from(predicted.is_some_and(|(_, own, _)| own.hash() != state.hash()));
    }

    /// Records the beat that has just ended, then comes to it again from an earlier state that has
    /// been through the codec.
    pub fn verify(&mut self, simulation: &mut Simulation, stats: &mut ClientStats) {
        self.record(simulation);
        let (end, expected, _) = &self.history[self.history.len() - 1];
        let (start, earlier, progress) =
            &self.history[self.history.len().saturating_sub(1 + DEPTH)];
        let codec = StateCodec {
            rules: simulation.world.rules(),
            now: simulation.timeline.time(*start),
        };
        let restored = through(codec, earlier, expected)
            .and_then(|state| simulation.restore(*start, &state, progress));
        while simulation.beat < *end {
            simulation.next_beat(|_, _| ());
        }
        let agrees = restored.is_ok() && state_at_end(simulation).hash() == expected.hash();
        simulation.world.drain_events().for_each(drop);
        stats.self_checks += 1;
        stats.self_check_failures += u64::from(!agrees);
    }
}

fn state_at_end(simulation: &mut Simulation) -> ActorState {
    let mut state = ActorState::default();
    simulation.finish_beat();
    let captured = simulation.world.owner_state(simulation.actor, &mut state);
    captured.map(|()| state).unwrap_or_default()
}

/// What a client that has `old` reads when it is sent `state`.
fn through(
    codec: StateCodec<'_>,
    state: &ActorState,
    old: &ActorState,
) -> Result<ActorState, WireError> {
    let (mut bytes, mut read) = (Vec::new(), old.clone());
    codec.wire(&mut Writer::new(&mut bytes), &mut state.clone(), old)?;
    let mut reader = Reader::new(&bytes);
    codec.wire(&mut reader, &mut read, old)?;
    reader.finish().map(|()| read)
}
