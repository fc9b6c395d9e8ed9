//! The client's own actor in space: the directions that it is given, and where it is drawn.

use std::sync::Arc;

use spellwire::internals::Replication;
use spellwire::{Space, Vec3};

use super::Prediction;
use super::simulation::RaisedBy;
use crate::client::outbox::Outbox;
use crate::client::space::{Moment, Pose, WallsOf};
use crate::protocol::walk::{Heading, WALKS_PER_PACKET, Walk};

/// The most changes of direction that are kept to replay. In a long outage the oldest go.
const WALKS_KEPT: usize = 1024;

impl Prediction {
    /// Holds a direction from the predicted beat on, and says whether that is a change.
    pub fn walk(&mut self, heading: Heading, outbox: &mut Outbox) -> bool {
        let latest = self.latest_walk;
        if latest.is_some_and(|it| it.heading == heading) {
            return false;
        }
        let simulation = &mut self.simulation;
        let mut walk = Walk {
            number: latest.map_or(0, |it| it.number) + 1,
            beat: simulation.beat,
            commands_before: (simulation.commands_confirmed)
                .saturating_add(simulation.pending.len() as u32),
            heading,
        };
        // A turn that another follows before anything has come of it need not be sent.
        let is_moot = |it: &mut Walk| {
            (it.beat, it.commands_before) == (walk.beat, walk.commands_before)
                && it.number > self.walks_sent
                && !it.heading.is_stop()
                && !heading.is_stop()
        };
        if let Some(moot) = simulation.walks.pop_back_if(is_moot) {
            walk.number = moot.number;
            simulation.progress.walks_run = simulation.progress.walks_run.min(moot.number - 1);
        }
        if simulation.walks.len() == WALKS_KEPT {
            simulation.walks.pop_front();
        }
        simulation.walks.push_back(walk);
        self.latest_walk = Some(walk);
        simulation.run_due_commands();
        self.history.record(simulation);
        self.show_events(RaisedBy::Command, outbox);
        true
    }

    /// The changes of direction for the next packet.
    pub fn walks_to_send(&mut self) -> Vec<Walk> {
        let walks = &self.simulation.walks;
        self.walks_sent = self.latest_walk.map_or(0, |it| it.number);
        let newest = walks.range(walks.len().saturating_sub(WALKS_PER_PACKET)..);
        newest.copied().collect()
    }

    pub fn set_walls(&mut self, space: &Arc<dyn Space>) {
        let walls = Box::new(WallsOf(space.clone()));
        self.simulation.world.set_space(walls);
        self.forget_checks();
    }

    pub fn set_obstacles(&mut self, obstacles: impl Iterator<Item = (Vec3, f64)>) {
        if self.simulation.world.set_obstacles(obstacles) {
            self.forget_checks();
        }
    }

    pub fn pose(&self, moment: Moment) -> Option<Pose> {
        Some(
            self.easing
                .applied(moment.now, self.predicted_pose(moment)?),
        )
    }

    /// On its way from the beat before to the predicted one. A turn or a jump shows at once.
    pub(super) fn predicted_pose(&self, moment: Moment) -> Option<Pose> {
        let simulation = &self.simulation;
        let pose = Pose::of(&simulation.world, simulation.actor)?;
        let before = simulation.pose_before.filter(|it| it.jumps == pose.jumps);
        let position = before
            .map_or(pose, |it| it.toward(pose, moment.share))
            .position;
        Some(Pose { position, ..pose })
    }
}
