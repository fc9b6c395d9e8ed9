//! Bringing an actor's live formulas to rest after a change. No steps run here.

use crate::engine::Engine;
use crate::rules::{Reach, Readers};
use crate::store::{Due, add_count};
use crate::{ActorId, AttributeId, EventKind, FaultKind, TagId};

/// How often stored bounds may set off further changes before the actor counts as restless.
const BOUND_ROUNDS: u32 = 64;

/// How an attribute or a tag's count has changed since its actor was last at rest.
#[derive(Clone, Copy)]
pub(crate) struct Shift<K, V> {
    of: K,
    from: V,
    to: V,
}

impl<K: Ord + Copy, V: Copy> Shift<K, V> {
    /// Adds a change to a sorted list.
    #[inline(always)]
    pub fn note(list: &mut Vec<Self>, of: K, from: V, to: V) {
        let mut at = list.len();
        while at > 0 && list[at - 1].of > of {
            at -= 1;
        }
        if at > 0 && list[at - 1].of == of {
            list[at - 1].to = to;
            return;
        }
        list.push(Self { of, from, to });
        for place in (at + 1..list.len()).rev() {
            list.swap(place - 1, place);
        }
    }
}

impl Engine<'_> {
    /// Follows every single change to an actor.
    #[inline(always)]
    pub fn settle(&mut self, actor: ActorId) {
        self.settle_or_keep_turn(actor, false);
    }

    /// With `keeps_turn`, it follows a reaction that has only started or ended an activation, so
    /// the reactions still due wait for its first change.
    #[inline(always)]
    pub fn settle_or_keep_turn(&mut self, actor: ActorId, keeps_turn: bool) {
        self.store.actors.mark_changed(actor);
        if self.work.unsettled {
            self.come_to_rest(actor);
        }
        if !keeps_turn && !self.work.reacting.is_empty() {
            self.react();
        }
    }

    /// Says that an input of the actor being changed has changed.
    #[inline(always)]
    pub fn notify(&mut self, readers: &Readers) {
        if !readers.is_empty() {
            self.unsettle(readers);
        }
    }

    fn unsettle(&mut self, readers: &Readers) {
        readers
            .attributes
            .iter()
            .for_each(|&rank| self.work.stale.insert(rank));
        self.work.recheck_conditions |= readers.conditions;
        self.work.notify_watchers |= readers.foreign;
        self.work.unsettled = true;
    }

    /// As a chain of its own, follows a change of the whole world on an actor that may have gone.
    pub fn tell_readers(&mut self, actor: ActorId, readers: &Readers) {
        if self.store.actors.contains(actor) {
            self.notify(readers);
            self.settle(actor);
            self.end_action();
        }
    }

    pub fn recheck_conditions(&mut self) {
        self.work.recheck_conditions = true;
        self.work.unsettled = true;
    }

    pub fn recheck_grants(&mut self) {
        self.work.recheck_grants = true;
        self.work.unsettled = true;
    }

    /// Brings an actor to rest, and then those that read it.
    #[inline(never)]
    pub fn come_to_rest(&mut self, actor: ActorId) {
        self.rest_alone(actor);
        if !self.work.ripples.is_empty() {
            self.rest_watchers(actor);
        }
    }

    #[inline(never)]
    fn rest_watchers(&mut self, actor: ActorId) {
        let mut next = 0;
        while let Some(&watcher) = self.work.ripples.get(next) {
            next += 1;
            if next > 4 * self.store.actors.places() + 4096 {
                self.fault(
                    actor,
                    FaultKind::NeverRests,
                    "live formulas on several actors keep changing each other".into(),
                );
                break;
            }
            self.store.actors.mark_changed(watcher);
            self.notify(&self.plan.wiring.foreign);
            self.rest_alone(watcher);
        }
        self.work.ripples.clear();
    }

    #[inline(always)]
    fn rest_alone(&mut self, actor: ActorId) {
        self.refresh_stale(actor);
        if self.work.recheck_conditions || !self.work.unstored.is_empty() {
            self.rest_conditions_and_bounds(actor);
        }
        if !self.work.flipped.is_empty() || !self.work.beats.is_empty() {
            self.announce_flips();
        }
        self.announce_values(actor);
        self.announce_tags(actor);
        if std::mem::take(&mut self.work.recheck_grants) {
            self.refresh_grants(actor);
        }
        if std::mem::take(&mut self.work.notify_watchers) {
            self.ripple_from(actor);
        }
        self.work.unsettled = false;
    }

    /// Each of the two can unsettle the other.
    #[inline(never)]
    fn rest_conditions_and_bounds(&mut self, actor: ActorId) {
        for round in 0.. {
            self.refresh_stale(actor);
            if self.work.recheck_conditions {
                self.rest_inhibition(actor);
            }
            if round == BOUND_ROUNDS {
                self.work.unstored.clear();
                self.fault(
                    actor,
                    FaultKind::NeverRests,
                    "a bound that reads `base()` keeps moving that base".into(),
                );
            }
            self.store_bounds(actor);
            if self.work.stale.is_empty() && !self.work.recheck_conditions {
                break;
            }
        }
    }

    #[inline(always)]
    fn announce_values(&mut self, actor: ActorId) {
        for at in 0..self.work.moved.len() {
            let Shift {
                of: attribute,
                from: previous,
                to: value,
            } = self.work.moved[at];
            if value != previous {
                self.report_value(actor, attribute, previous, value);
                if self.plan.attributes[attribute.index()].announced.is_some() {
                    self.make_due(actor, Due::CHANGE);
                }
            }
        }
        self.work.moved.clear();
    }

    #[inline(always)]
    pub fn report_value(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        previous: f64,
        value: f64,
    ) {
        if self.store.report.changes {
            self.raise(actor, None, || EventKind::AttributeChanged {
                attribute,
                previous,
                value,
            });
        }
    }

    #[inline(always)]
    fn announce_tags(&mut self, actor: ActorId) {
        for &Shift {
            of: tag,
            from,
            to: count,
        } in &self.work.recounted
        {
            if count != from {
                self.store
                    .events
                    .raise(actor, None, || EventKind::TagChanged { tag, count });
            }
        }
        self.work.recounted.clear();
    }

    /// Adds or takes one count of each tag and of its parents. The caller must settle.
    #[inline]
    pub fn count_tags(&mut self, actor: ActorId, tags: &[TagId], adding: bool) {
        for &tag in tags {
            self.count_tag(actor, tag, if adding { 1 } else { -1 });
        }
    }

    pub fn count_tag(&mut self, actor: ActorId, tag: TagId, change: i32) {
        for tag in self.defs.tags.lineage(tag) {
            let previous = add_count(
                &mut self.store.actors.active_effects_mut(actor).tags,
                tag,
                change,
            );
            self.notify(&self.plan.wiring.tags[tag.index()]);
            if self.store.report.changes {
                Shift::note(
                    &mut self.work.recounted,
                    tag,
                    previous,
                    previous.saturating_add_signed(change),
                );
                self.work.unsettled = true;
            }
        }
    }

    /// Makes `watcher` follow what its live formulas read beyond its own state.
    pub fn subscribe(
        &mut self,
        watcher: ActorId,
        reach: Reach,
        others: impl IntoIterator<Item = ActorId>,
    ) {
        if reach.clock {
            insert_sorted(&mut self.store.clocked, watcher);
        }
        for other in others
            .into_iter()
            .filter(|&other| reach.foreign && other != watcher)
        {
            if self.store.actors.contains(other) {
                insert_sorted(&mut self.store.actors[other].watchers, watcher);
            }
        }
    }

    /// Queues the actors that still read this one, and forgets the others.
    #[inline(never)]
    fn ripple_from(&mut self, actor: ActorId) {
        let mut watchers = std::mem::take(&mut self.store.actors[actor].watchers);
        watchers.retain(|&watcher| self.is_watching(watcher, actor));
        self.work.ripples.extend_from_slice(&watchers);
        self.store.actors[actor].watchers = watchers;
    }

    pub fn is_watching(&self, watcher: ActorId, actor: ActorId) -> bool {
        self.store.actors.get(watcher).is_some_and(|watcher| {
            let mut instances = watcher
                .notable
                .iter()
                .map(|&place| &self.store.instances[place]);
            let mut activations = watcher
                .activations
                .iter()
                .map(|&place| &self.store.activations[place].state);
            watcher.summoned.is_some_and(|it| it.owner == actor)
                || instances.any(|it| it.source == actor && self.effect(it.effect).1.reach.foreign)
                || activations.any(|it| {
                    self.ability(it.ability).1.reach.foreign
                        && it.watched().any(|read| read == actor)
                })
        })
    }
}

pub fn insert_sorted<T: Ord>(list: &mut Vec<T>, value: T) {
    if let Err(at) = list.binary_search(&value) {
        list.insert(at, value);
    }
}
