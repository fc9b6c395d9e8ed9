//! In which rooms an actor is shown, or a client is looking, now and lately.

use smallvec::SmallVec;

use super::room::Room;
use crate::limits::MAX_VIEW_GRACE;
use crate::protocol::Beat;
use crate::protocol::timeline::Timeline;

#[derive(Clone, Copy, Debug)]
struct Stay {
    room: Room,
    from: Beat,
    /// [`Beat::MAX`] while it lasts.
    until: Beat,
}

#[derive(Debug, Default)]
pub(in crate::server) struct Presence(SmallVec<[Stay; 2]>);

impl Presence {
    /// The rooms that it is in now.
    pub fn rooms(&self) -> impl Iterator<Item = Room> {
        let lasting = self.0.iter().filter(|stay| stay.until == Beat::MAX);
        lasting.map(|stay| stay.room)
    }

    pub fn is_in(&self, room: Room) -> bool {
        self.rooms().any(|present| present == room)
    }

    pub fn enter(&mut self, room: Room, beat: Beat) {
        self.0.push(Stay {
            room,
            from: beat,
            until: Beat::MAX,
        });
    }

    /// Leaves the rooms that a test picks, and forgets those that no grace can reach any more.
    pub fn leave(&mut self, timeline: Timeline, beat: Beat, mut leaves: impl FnMut(Room) -> bool) {
        self.0.retain(|stay| {
            if stay.until == Beat::MAX && leaves(stay.room) {
                stay.until = beat;
            }
            stay.until >= beat || beat - stay.until <= timeline.beats(MAX_VIEW_GRACE)
        });
    }

    /// Whether the two were in one room together, on `since` or later.
    pub fn has_met(&self, other: &Self, since: Beat) -> bool {
        self.0.iter().any(|one| {
            let mut shared = other.0.iter().filter(|other| other.room == one.room);
            shared.any(|other| one.until.min(other.until) >= since.max(one.from).max(other.from))
        })
    }
}
