//! Small indices that stand for actors or names.

use std::collections::BTreeSet;
use std::hash::Hash;

use foldhash::HashMap;

use crate::{Archive, Wire, WireError};

/// What stands for a key of a [`PackageMap`] on the wire. One below 128 takes a byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NetIndex(pub u32);

impl Wire for NetIndex {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        archive.varint(&mut self.0)
    }
}

/// A two-way table between keys (actors, names) and the indices that travel in their place.
///
/// The sender [`assign`](Self::assign)s indices and announces them; the receiver
/// [`bind`](Self::bind)s what it is told. An index is used again once released, so a reference must
/// be read in order with those announcements. One that is not bound reads as absent.
///
/// ```
/// use spellwire_wire::{NetIndex, PackageMap};
///
/// let mut sender = PackageMap::new();
/// let index = sender.assign("goblin");
///
/// let mut receiver = PackageMap::new();
/// assert_eq!(receiver.key(index), None);
/// receiver.bind(index, "goblin");
/// assert_eq!(receiver.key(index), Some(&"goblin"));
/// ```
#[derive(Clone, Debug)]
pub struct PackageMap<K> {
    indices: HashMap<K, NetIndex>,
    keys: HashMap<NetIndex, K>,
    /// Indices below `next` that were released.
    released: BTreeSet<NetIndex>,
    next: u32,
}

impl<K> Default for PackageMap<K> {
    fn default() -> Self {
        Self {
            indices: HashMap::default(),
            keys: HashMap::default(),
            released: BTreeSet::new(),
            next: 0,
        }
    }
}

impl<K: Clone + Eq + Hash> PackageMap<K> {
    /// An empty map.
    pub fn new() -> Self {
        Self::default()
    }

    /// The index of `key`, which gets the lowest free one if it has none.
    pub fn assign(&mut self, key: K) -> NetIndex {
        if let Some(index) = self.index(&key) {
            return index;
        }
        let index = self.released.pop_first().unwrap_or_else(|| {
            while self.keys.contains_key(&NetIndex(self.next)) {
                self.next += 1;
            }
            NetIndex(self.next)
        });
        self.bind(index, key);
        index
    }

    /// Makes `index` stand for `key`, in place of whatever either was paired with.
    pub fn bind(&mut self, index: NetIndex, key: K) {
        self.release(&key);
        self.released.remove(&index);
        if let Some(replaced) = self.keys.insert(index, key.clone()) {
            self.indices.remove(&replaced);
        }
        self.indices.insert(key, index);
    }

    /// Forgets `key`, and returns the index that it had.
    pub fn release(&mut self, key: &K) -> Option<NetIndex> {
        let index = self.indices.remove(key)?;
        self.keys.remove(&index);
        if index.0 < self.next {
            self.released.insert(index);
        }
        Some(index)
    }

    /// The index that stands for `key`.
    pub fn index(&self, key: &K) -> Option<NetIndex> {
        self.indices.get(key).copied()
    }

    /// The key that `index` stands for.
    pub fn key(&self, index: NetIndex) -> Option<&K> {
        self.keys.get(&index)
    }

    /// How many keys have an index.
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Whether no key has an index.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }
}
