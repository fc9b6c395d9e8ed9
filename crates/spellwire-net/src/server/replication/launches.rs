//! Who was told of each shot in flight. They are told of its stop too, whatever became of its shooter.

use foldhash::HashMap;
use smallvec::SmallVec;
use spellwire::{ActorId, ShotId};

use super::room::{Room, TeamRooms, rooms};

#[derive(Debug, Default)]
pub(super) struct Launches(HashMap<(ActorId, ShotId), SmallVec<[Room; 2]>>);

impl Launches {
    pub fn add(&mut self, shooter: ActorId, shot: ShotId, told: impl Iterator<Item = Room>) {
        self.0.insert((shooter, shot), told.collect());
    }

    /// Forgets a shot, and gives the rooms to tell. A team's may have opened since the launch.
    pub fn stop(
        &mut self,
        shooter: ActorId,
        shot: ShotId,
        open: &TeamRooms,
    ) -> SmallVec<[Room; 2]> {
        let mut told = self.0.remove(&(shooter, shot)).unwrap_or_default();
        let in_public = told.iter().filter(|room| room.team.is_none());
        let groups: SmallVec<[_; 2]> = in_public.map(|room| room.group).collect();
        told.retain(|room| !groups.contains(&room.group));
        told.extend(rooms(&groups, None, open));
        told
    }
}
