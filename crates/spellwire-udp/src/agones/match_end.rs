//! When a match is over, by its phases.

use spellwire::{Event, EventKind, PhaseId, Rules};

/// Finds the end of a match among a world's events: the last phase ends, or `Abort` begins.
///
/// [`World::phase`](spellwire::World::phase) cannot tell, since a world may pass through its last
/// phase and start over within one tick.
#[derive(Clone, Debug, Default)]
pub struct MatchEnd {
    is_in_last_phase: bool,
}

impl MatchEnd {
    /// For a world whose events are all still to come.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether a match ends with this event. Give it every event, in order.
    pub fn is_marked_by(&mut self, event: &Event, rules: &Rules) -> bool {
        let EventKind::Phase { phase } = event.kind else {
            return false;
        };
        let abort = rules.abort_phase();
        let last = rules.all::<PhaseId>().filter(|&it| it != abort).max();
        std::mem::replace(&mut self.is_in_last_phase, Some(phase) == last) || phase == abort
    }
}

#[cfg(test)]
mod tests {
    use spellwire::{Seed, World};

    use super::*;

    #[test]
    fn a_match_ends_when_its_last_phase_is_passed_within_a_tick_or_on_abort() {
        let rules: Rules = "attributes.Health = 1".parse().unwrap();
        let (mut world, mut end) = (World::new(rules.clone(), Seed(1)), MatchEnd::new());
        let mut ends = |world: &mut World| {
            let mut count = 0;
            for _ in 0..3 {
                for event in world.step() {
                    count += usize::from(end.is_marked_by(&event, &rules));
                }
            }
            count
        };
        assert_eq!(ends(&mut world), 0);
        let fight = world.phase();
        world.advance_phase();
        assert_eq!((ends(&mut world), world.phase()), (1, fight));
        world.abort_match();
        assert_eq!(ends(&mut world), 1);
        world.restart_match();
        assert_eq!(ends(&mut world), 0);
    }
}
