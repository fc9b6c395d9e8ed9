//! The part of an actor that every application and expiry touches, on one cache line.

use std::ops::Range;

use smallvec::SmallVec;

use super::{InstanceRef, Store};
use crate::ActorId;
use crate::rules::TermId;
use crate::state::Age;

#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Holdings {
    /// The lasting modifiers that count now, sorted by term, then by age.
    pub terms: SmallVec<[TermEntry; 5]>,
    /// The ends of its list of instances.
    pub oldest: Option<InstanceRef>,
    pub newest: Option<InstanceRef>,
    pub count: u32,
    pub next_age: Age,
}

/// A lasting modifier on an actor.
#[derive(Clone, Copy)]
pub(crate) struct TermEntry {
    pub term: TermId,
    /// For a shared term, how many times it counts. For any other, the place of its instance.
    pub tally: u32,
}

impl Holdings {
    /// Where the entries of some terms are.
    #[inline]
    pub fn span_of(&self, terms: Range<TermId>) -> Range<usize> {
        let entries = &self.terms[..];
        let before = |term| match entries.len() {
            0..=8 => entries.iter().take_while(|entry| entry.term < term).count(),
            _ => entries.partition_point(|entry| entry.term < term),
        };
        before(terms.start)..before(terms.end)
    }
}

impl Store {
    /// An actor's instances, oldest first.
    pub fn instances_of(&self, actor: ActorId) -> impl Iterator<Item = InstanceRef> {
        let oldest = self
            .actors
            .row(actor)
            .and_then(|_| self.actors.holdings(actor).oldest);
        std::iter::successors(oldest, |&instance| self.instances[instance].newer)
    }

    #[inline]
    pub fn take_age(&mut self, actor: ActorId) -> Age {
        let next = &mut self.actors.holdings_mut(actor).next_age;
        std::mem::replace(next, Age(next.0.saturating_add(1)))
    }

    /// Makes an instance its holder's newest.
    #[inline]
    pub fn append(&mut self, holder: ActorId, place: InstanceRef) {
        let holdings = self.actors.holdings_mut(holder);
        let older = holdings.newest.replace(place);
        match older {
            Some(older) => self.instances[older].newer = Some(place),
            None => holdings.oldest = Some(place),
        }
        self.instances[place].older = older;
        holdings.count += 1;
    }

    /// Takes an instance out of its holder's list.
    #[inline]
    pub fn detach(&mut self, place: InstanceRef) {
        let instance = &mut self.instances[place];
        instance.gone = true;
        let (older, newer, holdings) = (
            instance.older,
            instance.newer,
            self.actors.holdings_mut(instance.holder),
        );
        match older {
            Some(older) => self.instances[older].newer = newer,
            None => holdings.oldest = newer,
        }
        match newer {
            Some(newer) => self.instances[newer].older = older,
            None => holdings.newest = older,
        }
        holdings.count -= 1;
    }
}
