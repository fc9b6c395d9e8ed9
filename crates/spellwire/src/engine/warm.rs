//! Reading ahead what timers will touch, so that their cache misses overlap
//! instead of following one another.

use std::hint::black_box;

use crate::store::{ActiveEffects, InstanceRef, Link, Store, Timer, TimerKind};

/// How many timers are read ahead at a time, and the fewest for which that pays.
const AHEAD: usize = 64;
const FEWEST: usize = 8;

impl Store {
    /// Gives how many of this tick's timers that leaves cold.
    #[inline]
    pub fn warm_next_timers(&self) -> usize {
        let planned = self.timers.planned();
        let cold = planned.len().saturating_sub(AHEAD);
        if planned.len() >= FEWEST {
            self.warm(&planned[cold..]);
        }
        cold
    }

    /// The loop is short enough for many of its reads to be under way at once.
    #[inline(never)]
    fn warm(&self, timers: &[Timer]) {
        let mut read = 0;
        for timer in timers {
            let Some(place) = InstanceRef::from_raw(timer.subject) else {
                continue;
            };
            if let Some(instance) = self.instances.get(place) {
                read ^= instance.expires.micros() ^ u64::from(instance.gone);
            }
            if timer.kind() == TimerKind::Expiry {
                let Link { older, newer } = self.links[place.index()];
                for neighbour in [older, newer].into_iter().flatten() {
                    read ^= u64::from(self.links[neighbour.index()].older.is_some());
                }
                let ActiveEffects {
                    count, terms, tags, ..
                } = self.actors.active_effects_at(timer.actor);
                read ^= u64::from(*count) ^ (terms.len() ^ tags.len()) as u64;
            }
        }
        black_box(read);
    }
}
