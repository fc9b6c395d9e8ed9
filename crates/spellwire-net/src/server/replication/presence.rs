//! In which groups an actor is shown, or a client is looking, now and lately.

use smallvec::SmallVec;

use crate::limits::MAX_VIEW_GRACE;
use crate::protocol::Beat;
use crate::protocol::timeline::Timeline;
use crate::server::Group;

#[derive(Clone, Copy, Debug)]
struct Stay {
    group: Group,
    from: Beat,
    /// [`Beat::MAX`] while it lasts.
    until: Beat,
}

#[derive(Debug, Default)]
pub(in crate::server) struct Presence(SmallVec<[Stay; 2]>);

impl Presence {
    /// The groups that it is in now.
    pub fn groups(&self) -> impl Iterator<Item = Group> {
        let lasting = self.0.iter().filter(|stay| stay.until == Beat::MAX);
        lasting.map(|stay| stay.group)
    }

    pub fn is_in(&self, group: Group) -> bool {
        self.groups().any(|present| present == group)
    }

    pub fn enter(&mut self, group: Group, beat: Beat) {
        self.0.push(Stay {
            group,
            from: beat,
            until: Beat::MAX,
        });
    }

    /// Leaves the groups that a test picks, and forgets those that no grace can reach any more.
    pub fn leave(&mut self, timeline: Timeline, beat: Beat, mut leaves: impl FnMut(Group) -> bool) {
        self.0.retain(|stay| {
            if stay.until == Beat::MAX && leaves(stay.group) {
                stay.until = beat;
            }
            stay.until >= beat || beat - stay.until <= timeline.beats(MAX_VIEW_GRACE)
        });
    }

    /// Whether the two were in one group together, on `since` or later.
    pub fn has_met(&self, other: &Self, since: Beat) -> bool {
        self.0.iter().any(|one| {
            let mut shared = other.0.iter().filter(|other| other.group == one.group);
            shared.any(|other| one.until.min(other.until) >= since.max(one.from).max(other.from))
        })
    }
}
