//! What one send tells a group: encoded once, and copied to each of its clients.

use std::sync::Arc;

use spellwire::ActorId;

use crate::field::Field;

/// A field of an actor.
pub(super) type Key = (ActorId, Field);

/// What kind of news a record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum News {
    /// An actor came or went.
    Roster,
    /// For observers only: the owner has it among its own events.
    Cast(ActorId),
    /// As a cast, and it may be left out for a client that is behind.
    Cue(ActorId),
}

/// Pieces of bytes, each with a label.
#[derive(Debug)]
pub(super) struct Pieces<T> {
    pub bytes: Vec<u8>,
    /// Each label, and where its piece ends.
    labels: Vec<(T, usize)>,
}

impl<T> Default for Pieces<T> {
    fn default() -> Self {
        Self {
            bytes: Vec::new(),
            labels: Vec::new(),
        }
    }
}

impl<T: Copy> Pieces<T> {
    /// Labels the bytes that were added since the last label.
    pub fn label(&mut self, label: T) {
        self.labels.push((label, self.bytes.len()));
    }

    pub fn labels(&self) -> impl Iterator<Item = T> {
        self.labels.iter().map(|&(label, _)| label)
    }

    /// Appends the `wanted` pieces to `out`, neighbours in one copy.
    pub fn copy(&self, out: &mut Vec<u8>, mut wanted: impl FnMut(T) -> bool) {
        let (mut run, mut piece) = (0, 0);
        for &(label, end) in &self.labels {
            if !wanted(label) {
                out.extend_from_slice(&self.bytes[run..piece]);
                run = end;
            }
            piece = end;
        }
        out.extend_from_slice(&self.bytes[run..]);
    }

    fn clear(&mut self) {
        self.bytes.clear();
        self.labels.clear();
    }
}

#[derive(Debug, Default)]
pub(super) struct Frame {
    /// Records for the log.
    pub records: Pieces<News>,
    /// Fields that changed.
    pub updates: Pieces<Key>,
    /// The labels of `updates`, for packets in flight to share.
    pub keys: Option<Arc<[Key]>>,
    /// The record that a newcomer gets in place of all this. Empty until one needs it.
    pub roster: Vec<u8>,
}

impl Frame {
    pub fn clear(&mut self) {
        self.records.clear();
        self.updates.clear();
        self.keys = None;
        self.roster = Vec::new();
    }

    pub fn seal(&mut self) {
        self.keys = (!self.updates.bytes.is_empty()).then(|| self.updates.labels().collect());
    }
}
