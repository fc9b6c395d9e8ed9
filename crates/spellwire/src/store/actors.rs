//! The table of actors, which tells a living one from a stale id.

use super::Actor;
use super::{ActiveEffects, Row};
use crate::ActorId;
use crate::state::Age;
use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// What reading an attribute needs, apart from the rest so that it stays in cache.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// 0 while the place is free.
    generation: u32,
    row: Row,
}

#[derive(Default)]
pub(crate) struct Actors {
    entries: Vec<Entry>,
    active_effects: Vec<ActiveEffects>,
    bodies: Vec<Actor>,
    /// The ids for the next actors: free places, each at its next generation.
    pub vacant: BTreeSet<ActorId>,
    /// The index of the first place. A client's table starts at its own actor.
    pub first_index: u32,
    pub spawned: u64,
    /// For each [`Follower`] that has asked.
    changed: [Option<Changed>; 2],
    is_followed: bool,
}

/// Someone who wants to know which actors have changed.
#[derive(Clone, Copy)]
pub(crate) enum Follower {
    Replication,
    Recording,
}

/// The actors touched since the last drain, and a flag for each place.
#[derive(Default)]
struct Changed {
    list: Vec<ActorId>,
    flags: Vec<bool>,
}

impl Actors {
    #[inline]
    fn place(&self, id: ActorId) -> usize {
        id.index.wrapping_sub(self.first_index) as usize
    }

    /// A living actor's values.
    #[inline]
    pub fn row(&self, id: ActorId) -> Option<Row> {
        let entry = self.entries.get(self.place(id))?;
        (entry.generation == id.generation.get()).then_some(entry.row)
    }

    /// The values of an actor that is known to be living.
    #[inline]
    pub fn row_of(&self, id: ActorId) -> Row {
        self.entries[self.place(id)].row
    }

    #[inline]
    pub fn active_effects(&self, id: ActorId) -> &ActiveEffects {
        &self.active_effects[self.place(id)]
    }

    /// Those of whoever has, or last had, an index.
    #[inline]
    pub fn active_effects_at(&self, index: u32) -> &ActiveEffects {
        &self.active_effects[index.wrapping_sub(self.first_index) as usize]
    }

    #[inline]
    pub fn active_effects_mut(&mut self, id: ActorId) -> &mut ActiveEffects {
        let place = self.place(id);
        &mut self.active_effects[place]
    }

    #[inline]
    pub fn contains(&self, id: ActorId) -> bool {
        self.row(id).is_some()
    }

    /// Whether it lives, and is not about to go.
    #[inline]
    pub fn is_present(&self, id: ActorId) -> bool {
        self.get(id).is_some_and(|actor| !actor.is_leaving)
    }

    #[inline]
    pub fn get(&self, id: ActorId) -> Option<&Actor> {
        self.row(id).map(|_| &self[id])
    }

    /// The living actor with this index.
    #[inline]
    pub fn at(&self, index: u32) -> Option<ActorId> {
        let entry = self
            .entries
            .get(index.wrapping_sub(self.first_index) as usize)?;
        Some(ActorId::new(index, NonZeroU32::new(entry.generation)?))
    }

    /// How many places there are, free ones included.
    pub fn places(&self) -> usize {
        self.entries.len()
    }

    /// Every living actor, by index.
    pub fn ids(&self) -> impl Iterator<Item = ActorId> {
        (0..self.entries.len() as u32).filter_map(|place| self.at(place + self.first_index))
    }

    pub fn ids_in_spawn_order(&self) -> Vec<ActorId> {
        let mut ids: Vec<_> = self.ids().collect();
        ids.sort_unstable_by_key(|&id| self[id].spawn_order);
        ids
    }

    /// The id that [`Actors::take_id`] will give.
    pub fn next_id(&self) -> ActorId {
        let fresh = ActorId::new(self.entries.len() as u32, NonZeroU32::MIN);
        self.vacant.first().copied().unwrap_or(fresh)
    }

    pub fn take_id(&mut self) -> ActorId {
        let id = self.next_id();
        self.vacant.pop_first();
        id
    }

    /// Adds free places until there are this many.
    pub fn extend_to(&mut self, places: usize) {
        if self.entries.len() < places {
            self.entries.resize(places, Entry::default());
            self.active_effects
                .resize_with(places, ActiveEffects::default);
            self.bodies.resize_with(places, Actor::default);
        }
    }

    /// Puts an empty actor in a free place.
    pub fn insert(&mut self, id: ActorId, row: Row) -> &mut Actor {
        let place = self.place(id);
        self.extend_to(place + 1);
        self.entries[place] = Entry {
            generation: id.generation.get(),
            row,
        };
        self.spawned += 1;
        self.mark_changed(id);
        self.active_effects[place] = ActiveEffects {
            next_age: Age(1),
            ..ActiveEffects::default()
        };
        self.bodies[place] = Actor {
            spawn_order: self.spawned,
            ..Actor::default()
        };
        &mut self.bodies[place]
    }

    pub fn remove(&mut self, id: ActorId) {
        let place = self.place(id);
        self.mark_changed(id);
        self.entries[place].generation = 0;
        self.bodies[place] = Actor::default();
        // A place whose generations have run out is retired, so that no id ever comes back.
        self.vacant.extend(
            id.generation
                .checked_add(1)
                .map(|next| ActorId::new(id.index, next)),
        );
        for changed in self.changed.iter_mut().flatten() {
            changed.flags[place] = false;
        }
    }

    pub fn track_changes(&mut self, follower: Follower, on: bool) {
        let changed = &mut self.changed[follower as usize];
        *changed = on.then(|| changed.take().unwrap_or_default());
        self.is_followed = self.changed.iter().any(Option::is_some);
    }

    /// Takes over what a table that this one replaces has noted for replication.
    pub fn track_changes_of(&mut self, mut old: Self) {
        let changed = old.changed[Follower::Replication as usize].take();
        self.is_followed |= changed.is_some();
        self.changed[Follower::Replication as usize] = changed;
    }

    #[inline(always)]
    pub fn mark_changed(&mut self, id: ActorId) {
        if self.is_followed {
            self.list_changed(id);
        }
    }

    #[inline(never)]
    fn list_changed(&mut self, id: ActorId) {
        let place = self.place(id);
        for Changed { list, flags } in self.changed.iter_mut().flatten() {
            if flags.len() <= place {
                flags.resize(place + 1, false);
            }
            if !std::mem::replace(&mut flags[place], true) {
                list.push(id);
            }
        }
    }

    /// False if this table has kept no notes for that follower.
    pub fn drain_changed(&mut self, follower: Follower, into: &mut Vec<ActorId>) -> bool {
        let Some(Changed { list, flags }) = &mut self.changed[follower as usize] else {
            return false;
        };
        for id in list.drain(..) {
            flags[id.index.wrapping_sub(self.first_index) as usize] = false;
            into.push(id);
        }
        true
    }
}

impl Index<ActorId> for Actors {
    type Output = Actor;

    #[inline]
    fn index(&self, id: ActorId) -> &Actor {
        debug_assert!(self.contains(id), "{id} has gone");
        &self.bodies[self.place(id)]
    }
}

impl IndexMut<ActorId> for Actors {
    #[inline]
    fn index_mut(&mut self, id: ActorId) -> &mut Actor {
        debug_assert!(self.contains(id), "{id} has gone");
        let place = self.place(id);
        &mut self.bodies[place]
    }
}
