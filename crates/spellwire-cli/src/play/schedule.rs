//! Which of a ruleset's phases is for fighting.

use spellwire::{PhaseId, Rules, Time};

#[derive(Clone, Copy)]
pub struct Schedule {
    pub play: PhaseId,
    /// Where a match ends. It is `play` itself if no phase follows that.
    pub end: PhaseId,
    /// The last in the rules' order, after which they start over.
    pub last: PhaseId,
}

impl Schedule {
    /// How long the game lets a phase other than the fight go on, if it has to end it.
    pub const INTERLUDE: Time = Time::from_micros(3_000_000);

    /// With phases of its own, a ruleset fights in the first held phase after
    /// its lobby, or else in the last that ends itself before its results.
    pub fn of(rules: &Rules) -> Self {
        let order: Vec<PhaseId> = rules.all().filter(|&p| p != rules.abort_phase()).collect();
        let last = order[order.len() - 1];
        let after_first = || order.iter().copied().skip(1);
        let play = (rules.phase("Gameplay").ok())
            .or_else(|| after_first().find(|&phase| rules.holds_phase(phase)))
            .or_else(|| {
                after_first().rfind(|&phase| phase != last && rules.phase_ends_itself(phase))
            })
            .or_else(|| Some(last).filter(|&phase| rules.phase_ends_itself(phase)))
            .unwrap_or(order[order.len().saturating_sub(2)]);
        let end = rules.phase("PostGameplay").ok().filter(|&end| end > play);
        Self {
            play,
            end: end.unwrap_or(last),
            last,
        }
    }
}
