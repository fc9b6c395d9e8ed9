//! The part of an actor that every application and expiry touches, on one cache line.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Instance, InstanceRef, Store, Weight};
use crate::rules::TermId;
use crate::state::Age;
use crate::{ActorId, limits};

#[derive(Default)]
#[repr(align(64))]
pub(crate) struct ActiveEffects {
    /// The lasting modifiers that count now, sorted by term, then by age.
    pub terms: SmallVec<[TermEntry; 5]>,
    /// The ends of its list of instances.
    pub oldest: Option<InstanceRef>,
    pub newest: Option<InstanceRef>,
    pub count: u32,
    pub next_age: Age,
}

/// An instance's neighbours in its holder's list.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    pub older: Option<InstanceRef>,
    pub newer: Option<InstanceRef>,
}

/// A lasting modifier on an actor.
#[derive(Clone, Copy)]
pub(crate) struct TermEntry {
    pub term: TermId,
    /// For a shared term, how many times it counts. For any other, the place of its instance.
    pub tally: u32,
}

impl ActiveEffects {
    /// Where the entries of some terms are.
    #[inline(always)]
    pub fn span_of(&self, terms: Range<TermId>) -> Range<usize> {
        let start = count_before(&self.terms, terms.start);
        start..start + count_before(&self.terms[start..], terms.end)
    }

    /// Changes the count of a shared term.
    pub fn shift(&mut self, term: TermId, change: i32) {
        let at = count_before(&self.terms, term);
        if self.terms.get(at).is_none_or(|entry| entry.term != term) {
            self.terms.insert(at, TermEntry { term, tally: 0 });
        }
        let tally = &mut self.terms[at].tally;
        *tally = tally.wrapping_add_signed(change);
        if *tally == 0 {
            self.terms.remove(at);
        }
    }
}

/// How many of some sorted entries come before a term.
#[inline(always)]
fn count_before(entries: &[TermEntry], term: TermId) -> usize {
    if entries.len() > 8 {
        return entries.partition_point(|entry| entry.term < term);
    }
    entries.iter().take_while(|entry| entry.term < term).count()
}

impl Store {
    /// An actor's instances, oldest first.
    pub fn instances_of(&self, actor: ActorId) -> impl Iterator<Item = InstanceRef> {
        let oldest = self
            .actors
            .row(actor)
            .and_then(|_| self.actors.active_effects(actor).oldest);
        std::iter::successors(oldest, |&instance| self.links[instance.index()].newer)
    }

    #[inline]
    pub fn has_room(&self, actor: ActorId) -> bool {
        let active_effects = self.actors.active_effects(actor);
        (active_effects.count as usize) < limits::EFFECTS_PER_ACTOR
            && active_effects.next_age.0 < u32::MAX
            && self.memory.has_room()
    }

    #[inline]
    pub fn take_age(&mut self, actor: ActorId) -> Age {
        let next = &mut self.actors.active_effects_mut(actor).next_age;
        std::mem::replace(next, Age(next.0.saturating_add(1)))
    }

    /// Stores an instance as its holder's newest. It is built in its place, which saves a copy.
    #[inline(always)]
    pub fn add_instance(
        &mut self,
        holder: ActorId,
        weight: Weight,
        instance: impl FnOnce() -> Instance,
    ) -> InstanceRef {
        self.memory.add(weight);
        let place = self.instances.insert_with(instance);
        let active_effects = self.actors.active_effects_mut(holder);
        let older = active_effects.newest;
        let link = Link { older, newer: None };
        match self.links.get_mut(place.index()) {
            Some(old) => *old = link,
            None => self.links.push(link),
        }
        match older {
            Some(older) => self.links[older.index()].newer = Some(place),
            None => active_effects.oldest = Some(place),
        }
        active_effects.newest = Some(place);
        active_effects.count += 1;
        place
    }

    /// Takes an instance out of its holder's list.
    #[inline(always)]
    pub fn detach(&mut self, place: InstanceRef) {
        let instance = &mut self.instances[place];
        instance.gone = true;
        let Link { older, newer } = self.links[place.index()];
        let active_effects = self.actors.active_effects_mut(instance.holder);
        match older {
            Some(older) => self.links[older.index()].newer = newer,
            None => active_effects.oldest = newer,
        }
        match newer {
            Some(newer) => self.links[newer.index()].older = older,
            None => active_effects.newest = older,
        }
        active_effects.count -= 1;
    }
}
