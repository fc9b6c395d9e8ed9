//! The part of an actor that every application and expiry touches, kept together in memory.

use std::ops::Range;

use smallvec::{Array, SmallVec};

use super::{Instance, InstanceRef, Store, Weight};
use crate::rules::TermId;
use crate::state::Age;
use crate::{ActorId, TagId, limits};

#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct ActiveEffects {
    /// The ends of its list of instances.
    pub oldest: Option<InstanceRef>,
    pub newest: Option<InstanceRef>,
    pub count: u32,
    pub next_age: Age,
    /// The lasting modifiers that count now, sorted.
    pub terms: SmallVec<[TermEntry; 6]>,
    pub tags: TagCounts,
}

/// Every tag's count, children included, sorted.
pub(crate) type TagCounts = SmallVec<[(TagId, u32); 8]>;

/// An instance's neighbours in its holder's list.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    pub older: Option<InstanceRef>,
    pub newer: Option<InstanceRef>,
}

/// A lasting modifier on an actor. Those of a [pooled](crate::rules::Term::pooled) term that have
/// the same value are one entry.
#[derive(Clone, Copy)]
pub(crate) struct TermEntry {
    pub term: TermId,
    /// If pooled, how many times it counts. Otherwise, the place of its instance.
    pub tally: u32,
    /// If pooled, the bits of its value. Otherwise, the age of its instance.
    pub order: u64,
}

/// What entries are sorted by.
pub(crate) type TermKey = (TermId, u64);

impl TermEntry {
    #[inline(always)]
    pub fn key(&self) -> TermKey {
        (self.term, self.order)
    }
}

impl ActiveEffects {
    /// Where the entries of some terms are.
    #[inline(always)]
    pub fn span_of(&self, terms: Range<TermId>) -> Range<usize> {
        let start = count_before(&self.terms, |entry| entry.term < terms.start);
        start..start + count_before(&self.terms[start..], |entry| entry.term < terms.end)
    }

    /// The entries of a term and of all later ones.
    #[inline(always)]
    pub fn terms_from(&self, term: TermId) -> &[TermEntry] {
        let entries = self.terms.as_slice();
        &entries[count_before(entries, |entry| entry.term < term)..]
    }

    /// Changes an entry's tally. An entry comes as that leaves zero, and goes as it gets there.
    #[inline(always)]
    pub fn shift(&mut self, key: TermKey, change: u32) {
        let entries = self.terms.as_mut_slice();
        let at = count_before(entries, |entry| {
            entry.term < key.0 || entry.term == key.0 && entry.order < key.1
        });
        match entries.get_mut(at).filter(|entry| entry.key() == key) {
            Some(entry) => {
                entry.tally = entry.tally.wrapping_add(change);
                if entry.tally == 0 {
                    self.terms.remove(at);
                }
            }
            None => self.terms.insert(
                at,
                TermEntry {
                    term: key.0,
                    tally: change,
                    order: key.1,
                },
            ),
        }
    }

    #[inline]
    pub fn tag_count(&self, tag: TagId) -> u32 {
        count_in(&self.tags, tag)
    }
}

/// As `partition_point`, which is slower than a scan on the few entries that most actors have.
#[inline(always)]
fn count_before<T>(entries: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    if entries.len() > 12 {
        return entries.partition_point(is_before);
    }
    entries.iter().take_while(|entry| is_before(entry)).count()
}

/// A key's count in a sorted list.
#[inline]
pub fn count_in<K: Ord + Copy>(counts: &[(K, u32)], key: K) -> u32 {
    let found = counts.get(count_before(counts, |it| it.0 < key));
    found.filter(|it| it.0 == key).map_or(0, |it| it.1)
}

/// Changes a key's count in a sorted list, and gives what it was.
#[inline]
pub fn add_count<K: Ord + Copy, A: Array<Item = (K, u32)>>(
    counts: &mut SmallVec<A>,
    key: K,
    change: i32,
) -> u32 {
    let entries = counts.as_mut_slice();
    let at = count_before(entries, |it| it.0 < key);
    let previous = entries
        .get(at)
        .filter(|it| it.0 == key)
        .map_or(0, |it| it.1);
    match (previous, previous.saturating_add_signed(change)) {
        (0, 0) => {}
        (0, count) => counts.insert(at, (key, count)),
        (_, 0) => drop(counts.remove(at)),
        (_, count) => entries[at].1 = count,
    }
    previous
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
