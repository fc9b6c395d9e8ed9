//! The fields that a client is owed, because they were lost or did not fit.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::audience::Audience;
use super::flight::Cargo;
use super::frame::Key;
use super::outflow::Sight;

/// Longest waiting first, so that none starves.
#[derive(Debug, Default)]
pub(super) struct Overdue {
    queue: VecDeque<Key>,
    queued: HashSet<Key>,
}

impl Overdue {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn extend(&mut self, keys: impl Iterator<Item = Key>) {
        self.queue
            .extend(keys.filter(|&key| self.queued.insert(key)));
    }

    /// Fills `body` up to `room` with these fields, and then the group's frame. If that fits whole,
    /// as it usually does, it is copied as it is; if not, it joins the queue.
    pub fn pack(
        &mut self,
        sight: Sight<'_>,
        audience: &Audience,
        room: usize,
        body: &mut Vec<u8>,
        cargo: &mut Cargo,
    ) {
        let updates = &audience.frame.updates;
        self.pack_queue(sight, audience, room, body, cargo);
        if !sight.is_first {
            return;
        }
        if self.is_empty() && body.len() + updates.bytes.len() <= room {
            updates.copy(body, |(actor, _)| Some(actor) != sight.own_actor);
            cargo.shared.clone_from(&audience.frame.keys);
        } else {
            self.extend(updates.labels());
            self.pack_queue(sight, audience, room, body, cargo);
        }
    }

    /// Each field goes at its present value.
    fn pack_queue(
        &mut self,
        sight: Sight<'_>,
        audience: &Audience,
        room: usize,
        body: &mut Vec<u8>,
        cargo: &mut Cargo,
    ) {
        while let Some(&key) = self.queue.front() {
            let start = body.len();
            let is_own = Some(key.0) == sight.own_actor;
            if !is_own && audience.repeat(sight.rules, key, sight.portraits, body) {
                if body.len() > room {
                    return body.truncate(start);
                }
                cargo.own.push(key);
            }
            self.queue.pop_front();
            self.queued.remove(&key);
        }
    }
}
