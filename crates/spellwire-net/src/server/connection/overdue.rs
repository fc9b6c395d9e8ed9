//! The fields that a client is owed, because they were lost or did not fit.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::in_flight::Payload;
use super::outgoing::Outgoing;
use crate::server::replication::frame::FieldKey;
use crate::server::replication::group_view::GroupView;

/// Longest waiting first, so that none starves.
#[derive(Debug, Default)]
pub(in crate::server) struct Overdue {
    queue: VecDeque<FieldKey>,
    queued: HashSet<FieldKey>,
}

impl Overdue {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn extend(&mut self, keys: impl Iterator<Item = FieldKey>) {
        self.queue
            .extend(keys.filter(|&key| self.queued.insert(key)));
    }

    /// Fills `body` up to `room` with these fields, and then the group's frame. If that fits whole,
    /// as it usually does, it is copied as it is; if not, it joins the queue.
    pub fn pack(
        &mut self,
        outgoing: Outgoing<'_>,
        view: &GroupView,
        room: usize,
        body: &mut Vec<u8>,
        payload: &mut Payload,
    ) {
        let updates = &view.frame.updates;
        self.pack_queue(outgoing, view, room, body, payload);
        if !outgoing.is_first {
            return;
        }
        if self.is_empty() && body.len() + updates.bytes.len() <= room {
            updates.copy(body, |(actor, _)| Some(actor) != outgoing.own_actor);
            payload.shared.clone_from(&view.frame.keys);
        } else {
            self.extend(updates.labels());
            self.pack_queue(outgoing, view, room, body, payload);
        }
    }

    /// Each field goes at its present value.
    fn pack_queue(
        &mut self,
        outgoing: Outgoing<'_>,
        view: &GroupView,
        room: usize,
        body: &mut Vec<u8>,
        payload: &mut Payload,
    ) {
        while let Some(&key) = self.queue.front() {
            let start = body.len();
            let is_own = Some(key.0) == outgoing.own_actor;
            if !is_own && view.repeat(outgoing.rules, key, outgoing.actors, body) {
                if body.len() > room {
                    return body.truncate(start);
                }
                payload.own.push(key);
            }
            self.queue.pop_front();
            self.queued.remove(&key);
        }
    }
}
