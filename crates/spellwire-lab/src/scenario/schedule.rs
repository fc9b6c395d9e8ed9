//! A timeline with its repetitions written out, in the order in which they happen.

use std::collections::VecDeque;

use spellwire::internals::script::{Entry, What};
use spellwire::{Tick, TickRate, Time};

/// One occurrence of an entry.
#[derive(Clone, Copy)]
pub(super) struct Due<'a> {
    pub tick: Tick,
    pub at: Time,
    pub entry: &'a Entry,
}

impl Due<'_> {
    pub fn is_check(self) -> bool {
        matches!(self.entry.what, What::Check(_))
    }
}

/// What is still to happen. Within a tick, every action comes before the checks.
#[derive(Default)]
pub(super) struct Schedule<'a>(VecDeque<Due<'a>>);

impl<'a> Schedule<'a> {
    pub fn new(timeline: &'a [Entry], rate: TickRate, has_net: bool) -> Self {
        let applies = |entry: &&Entry| match &entry.what {
            What::Check(check) => check.net.is_none_or(|net| net == has_net),
            What::Network { .. } => has_net,
            What::Game { .. } | What::Actor { .. } | What::Walk { .. } | What::Phases(_) => true,
        };
        let occurrences = |entry: &'a Entry| {
            let times = (0..entry.times)
                .map(|count| entry.at + Time::from_micros(count * entry.every.micros()));
            times.map(move |at| Due {
                tick: rate.tick_at(at),
                at,
                entry,
            })
        };
        let mut all: Vec<_> = timeline
            .iter()
            .filter(applies)
            .flat_map(occurrences)
            .collect();
        all.sort_by_key(|due| (due.tick, due.is_check(), due.at));
        Self(all.into())
    }

    pub fn push(&mut self, due: Due<'a>) {
        self.0.push_back(due);
    }

    pub fn next_tick(&self) -> Option<Tick> {
        self.0.front().map(|due| due.tick)
    }

    pub fn last_tick(&self) -> Option<Tick> {
        self.0.back().map(|due| due.tick)
    }

    /// The next entry, if it is due by `tick`.
    pub fn take(&mut self, tick: Tick) -> Option<Due<'a>> {
        self.0.pop_front_if(|due| due.tick <= tick)
    }
}
