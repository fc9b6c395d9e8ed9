//! Attributes with many modifiers. Their entries are cut into runs whose sums are kept, so that a
//! change costs one run and a pass over the sums, not a pass over every modifier.
//!
//! Where a run starts depends on nothing but its first entry. So the runs, and with them the
//! rounding of the result, still depend only on which modifiers are present.

use std::ops::Range;

use crate::ActorId;
use crate::engine::Engine;
use crate::formula::Channel;

use crate::store::{PartialSum, TermEntry, TermKey};

/// Up to this many entries are simply summed.
pub const FEW: usize = 24;

/// True for about one entry in sixteen.
fn starts_run((term, order): TermKey) -> bool {
    let folded = order ^ order >> 32 ^ u64::from(term.0) << 16;
    folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 60 == 0
}

impl Engine<'_> {
    /// Drops the kept sums that an entry is, or is about to be, part of.
    #[inline(always)]
    pub fn spoil_run(&mut self, holder: ActorId, key: TermKey) {
        // The entries' buffer never shrinks, so this spares most actors a look at their runs.
        if self.store.actors.active_effects(holder).terms.capacity() > FEW {
            self.drop_runs(holder, key);
        }
    }

    #[inline(never)]
    fn drop_runs(&mut self, holder: ActorId, key: TermKey) {
        let runs = &mut self.store.actors[holder].runs;
        let after = runs.partition_point(|run| run.first <= key);
        // Without its first entry, a run joins the one before it.
        let spoiled = 1 + usize::from(after > 0 && runs[after - 1].first == key);
        runs.drain(after.saturating_sub(spoiled)..after);
    }

    /// Applies the entries in a span, which are all of one attribute's, to a base.
    pub fn fold_runs(&mut self, actor: ActorId, span: Range<usize>, base: f64) -> f64 {
        let mut runs = std::mem::take(&mut self.store.actors[actor].runs);
        let entries = &self.store.actors.active_effects(actor).terms[span];
        let mut result = base;
        let mut sums = Channel::EMPTY;
        let mut channel = self.channel_of(entries[0]);
        let (mut at, mut next) = (0, runs.partition_point(|run| run.first < entries[0].key()));
        while at < entries.len() {
            let first = entries[at].key();
            if runs.get(next).is_none_or(|run| run.first != first) {
                let run = self.sum_run(&entries[at..]);
                let last = entries[at + run.len - 1].key();
                let covered = runs[next..].partition_point(|run| run.first <= last);
                runs.splice(next..next + covered, [run]);
            }
            let run = &runs[next];
            if run.channel != channel {
                result = sums.result(result);
                sums = Channel::EMPTY;
                channel = run.channel;
            }
            sums.merge(&run.sums);
            at += run.len;
            next += 1;
        }
        self.store.actors[actor].runs = runs;
        sums.result(result)
    }

    fn channel_of(&self, entry: TermEntry) -> i32 {
        self.plan.terms[entry.term.index()].channel
    }

    fn sum_run(&self, entries: &[TermEntry]) -> PartialSum {
        let (first, channel) = (entries[0].key(), self.channel_of(entries[0]));
        let goes_on =
            |entry: &&TermEntry| self.channel_of(**entry) == channel && !starts_run(entry.key());
        let len = 1 + entries[1..].iter().take_while(goes_on).count();
        PartialSum {
            first,
            len,
            channel,
            sums: self.view().sum(&entries[..len]),
        }
    }
}
