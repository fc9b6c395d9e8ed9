//! Hides a correction: what is drawn starts where it was, and closes in on where it should be.

use std::time::Duration;

use spellwire::Vec3;

use super::Pose;

/// The time in which what is left of a correction halves, in seconds.
const HALF_LIFE: f64 = 0.06;
/// What is left is dropped once it is under this many metres.
const UNSEEN: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::client) struct Easing {
    offset: Vec3,
    since: Duration,
}

impl Easing {
    /// Takes in that the pose for `now` was `before` and is `after`. A jump that is news is shown as
    /// one, and a jump that is taken back is eased like any other mistake.
    pub fn absorb(&mut self, now: Duration, before: Pose, after: Pose) {
        let has_jumped = after.jumps.wrapping_sub(before.jumps).cast_signed() > 0;
        self.offset = if has_jumped {
            Vec3::ZERO
        } else {
            self.left(now) + (before.position - after.position)
        };
        self.since = now;
    }

    pub fn applied(self, now: Duration, pose: Pose) -> Pose {
        Pose {
            position: pose.position + self.left(now),
            ..pose
        }
    }

    fn left(self, now: Duration) -> Vec3 {
        let halvings = now.saturating_sub(self.since).as_secs_f64() / HALF_LIFE;
        let left = Some(self.offset * (-halvings).exp2());
        left.filter(|it| it.length() > UNSEEN).unwrap_or_default()
    }
}
