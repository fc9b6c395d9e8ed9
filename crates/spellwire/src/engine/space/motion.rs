//! The start of a tick: actors walk or are displaced, and then shots fly.

use crate::engine::{Engine, Frame};
use crate::formula::tolerance::at_most;
use crate::state::ChaseState;
use crate::{ActorId, Time, Vec3};

/// How many walls a step may slide along. In a corner it stops after two.
const SLIDES: usize = 4;

/// One actor's walk in this tick.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    actor: ActorId,
    speed: f64,
    /// For a chase, how far it has left to go.
    most: f64,
}

impl Engine<'_> {
    #[inline]
    pub fn is_in_motion(&self) -> bool {
        !self.store.ground.movers.is_empty() || !self.store.ground.shots.is_empty()
    }

    /// Moves everything from the last tick's time to this one's. What is hit on the way is hit at the
    /// time of the touch.
    #[inline(never)]
    pub fn move_all(&mut self, until: Time) {
        let from = self.store.now;
        let (mut strides, mut movers) = (std::mem::take(&mut self.work.strides), self.spare_list());
        movers.extend(&self.store.ground.movers);
        self.store.ground.longest_step = 0.0;
        // Each goes as the last tick left it, whatever befalls the others meanwhile.
        for actor in movers.drain(..) {
            strides.extend(
                self.store
                    .actors
                    .contains(actor)
                    .then(|| self.stride(actor)),
            );
            self.end_chain();
        }
        for stride in strides.drain(..) {
            if self.store.actors.contains(stride.actor) {
                let seconds = self.carry_displaced(stride.actor, from, until);
                self.store.now = from;
                self.take_stride(stride, seconds);
                self.end_chain();
            }
        }
        self.fly_shots(from, until);
        self.store.now = from;
        self.work.strides = strides;
        self.return_list(movers);
    }

    fn stride(&mut self, actor: ActorId) -> Stride {
        let most = self.store.actors[actor]
            .motion
            .chase
            .map_or(f64::INFINITY, |chase| self.steer(actor, chase));
        let formula = self
            .defs
            .space
            .speed
            .as_ref()
            .filter(|_| self.store.actors[actor].motion.walk != Vec3::ZERO);
        let speed = formula.and_then(|speed| self.value(speed, &mut Frame::of(actor)));
        Stride {
            actor,
            speed: speed.unwrap_or(0.0),
            most,
        }
    }

    /// Points a chaser at its goal, and gives how far it has to go. A client that cannot see the goal
    /// keeps going as it was.
    fn steer(&mut self, actor: ActorId, chase: ChaseState) -> f64 {
        let anchor = chase
            .actor
            .map_or(Some(Vec3::ZERO), |followed| self.position(followed));
        let Some((anchor, from)) = anchor.zip(self.position(actor)) else {
            return if self.store.predicting {
                f64::INFINITY
            } else {
                0.0
            };
        };
        let way = self.rules.up().flatten(anchor + chase.offset - from);
        let left = way.length() - chase.within.max(0.0);
        let is_there = at_most(left, 0.0);
        self.hold_direction(
            actor,
            way.direction().filter(|_| !is_there).unwrap_or_default(),
        );
        if is_there
            && chase.actor.is_some_and(|followed| {
                !self.store.predicting && !self.store.actors.contains(followed)
            })
        {
            self.store.actors[actor].motion.chase = None;
            self.store.actors.mark_changed(actor);
            self.store.list_mover(actor);
        }
        left
    }

    fn take_stride(&mut self, Stride { actor, speed, most }: Stride, seconds: f64) -> Option<()> {
        let body = &self.store.actors[actor];
        let (direction, radius) = (body.motion.walk, body.body.radius);
        let mut way = Some(direction * (speed * seconds).min(most))
            .filter(|way| way.dot(direction) > 0.0 && way.is_finite())?;
        let from = self.position(actor)?;
        let mut at = from;
        for _ in 0..SLIDES {
            let Some(hit) = self.view().first_wall(at, way, radius, &[actor]) else {
                at = at + way;
                break;
            };
            at = at + way * hit.fraction;
            let rest = way * (1.0 - hit.fraction);
            way = rest - hit.normal * rest.dot(hit.normal);
            // In a corner, sliding on would only take it back the way that it came.
            if way.dot(direction) <= 0.0 {
                break;
            }
        }
        self.turn(actor, direction);
        if at != from {
            self.glide(actor, from, at);
        }
        Some(())
    }

    /// An actor's own input.
    pub fn walk(&mut self, actor: ActorId, direction: Vec3) {
        self.store.actors.mark_changed(actor);
        self.store.actors[actor].motion.chase = None;
        self.hold_direction(
            actor,
            self.rules
                .up()
                .flatten(direction)
                .direction()
                .unwrap_or_default(),
        );
    }

    pub fn chase(&mut self, actor: ActorId, chase: ChaseState) {
        self.store.actors[actor].motion.chase = Some(chase);
        self.store.list_mover(actor);
        self.store.actors.mark_changed(actor);
        self.steer(actor, chase);
    }

    fn hold_direction(&mut self, actor: ActorId, direction: Vec3) {
        let before = std::mem::replace(&mut self.store.actors[actor].motion.walk, direction);
        self.store.list_mover(actor);
        if before != direction {
            self.store.actors.mark_changed(actor);
        }
        if direction != Vec3::ZERO {
            self.turn(actor, direction);
        }
        if (before == Vec3::ZERO) != (direction == Vec3::ZERO) {
            self.notify(&self.plan.wiring.space);
            self.settle(actor);
        }
    }
}
