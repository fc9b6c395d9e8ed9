//! Walking, and where a game draws actors and shots.

mod easing;
pub(super) mod shots;
pub(super) mod track;
mod view_clock;

use std::sync::Arc;
use std::time::Duration;

use spellwire::internals::{first_wall, is_through, rewinds};
use spellwire::{
    Action, ActorId, Body, Command, Reading, Shot, Space, Tick, Vec3, View, WallHit, World,
};
use spellwire_wire::WireError;

pub(super) use self::easing::Easing;
pub(super) use self::view_clock::ViewClock;
use super::replicas::Replica;
use super::{Client, ClientStatus, CommandError};
use crate::protocol::walk::Heading;

/// Where and how to draw an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Its centre.
    pub position: Vec3,
    /// The way that it faces, of length 1.
    pub facing: Vec3,
    /// Whether it holds a direction, whatever its speed.
    pub walking: bool,
    /// This changes when it teleports or blinks: the moment to cut a trail or a camera's glide.
    pub jumps: u32,
}

impl Pose {
    /// An actor's pose in a world, for a game that draws there and on clients with the same code.
    pub fn of(world: &World, actor: ActorId) -> Option<Self> {
        Some(Self {
            position: world.locate(actor)?,
            facing: world.facing(actor).ok()?,
            walking: world.walking(actor).ok()? != Vec3::ZERO,
            jumps: world.jumps(actor),
        })
    }

    /// The pose part of the way to a later one, from 0 to 1. Nothing lies between the two ends of a
    /// jump, so across one it is this pose until the other is reached.
    #[must_use]
    pub fn toward(self, later: Self, share: f64) -> Self {
        if share >= 1.0 {
            return later;
        } else if share <= 0.0 || self.jumps != later.jumps {
            return self;
        }
        let between = |from: Vec3, to: Vec3| from + (to - from) * share;
        let facing = between(self.facing, later.facing).direction();
        Self {
            position: between(self.position, later.position),
            facing: facing.unwrap_or(later.facing),
            ..self
        }
    }
}

/// The moment that the game draws: that of its latest step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moment {
    pub now: Duration,
    /// How far the clock is through the predicted beat, from 0 to 1.
    pub share: f64,
    /// The beat at which others are seen, with its fraction.
    pub viewed: f64,
}

/// The game's space as a predicting world uses it: for its walls alone.
pub(super) struct WallsOf(pub Arc<dyn Space>);

impl Space for WallsOf {
    fn position(&self, _: ActorId) -> Option<Vec3> {
        None
    }

    fn within(&self, _: Vec3, _: f64, _: &mut Vec<ActorId>) {}

    fn sweep(&self, from: Vec3, to: Vec3, radius: f64) -> Option<WallHit> {
        self.0.sweep(from, to, radius)
    }

    fn holds_positions(&self) -> bool {
        false
    }
}

impl Client {
    /// Makes the client's actor hold a direction from the predicted tick on, as [`World::walk`]
    /// does. Zero stops. Only changes are sent, so it may be called on every frame.
    ///
    /// The direction is rounded here as the wire will round it, by less than a hundredth of a degree.
    ///
    /// # Errors
    ///
    /// If the client has no actor, the rules have no `[movement]`, or the direction is not finite.
    pub fn walk(&mut self, direction: impl Into<Vec3>) -> Result<(), CommandError> {
        let direction = direction.into();
        let connected = self.status == ClientStatus::Connected;
        let prediction = self.prediction.as_mut().filter(|_| connected);
        let prediction = prediction.ok_or(CommandError::NoActor)?;
        if !self.rules.has_movement() {
            return Err(CommandError::NoMovement);
        } else if !direction.is_finite() {
            return Err(WireError::Invalid("a direction must be finite").into());
        }
        let heading = Heading::nearest(self.rules.up(), direction);
        if prediction.walk(heading, &mut self.outbox) {
            self.uplink.hurry(self.now, &self.rules);
        }
        Ok(())
    }

    /// Where to draw an actor, as of the latest [`step`](Self::step) or [`update`](Self::update).
    ///
    /// The client's own is predicted, moves evenly between ticks, and eases out of a correction.
    /// Another is interpolated at about the [view tick](Self::view_tick). There is none for an actor
    /// that is out of view, or if the rules have no `[movement]`.
    pub fn pose(&self, actor: ActorId) -> Option<Pose> {
        match self
            .prediction
            .as_ref()
            .filter(|_| self.actor() == Some(actor))
        {
            Some(prediction) => prediction.pose(self.moment),
            None => self.replicas.get(actor)?.track.drawn(self.moment),
        }
    }

    /// An actor's body as it is now, effects included. There is none for one that is out of view.
    pub fn body(&self, actor: ActorId) -> Option<Body> {
        match self.world_of(actor) {
            Some(world) => world.body(actor).ok(),
            None => self.replicas.get(actor).map(Replica::body),
        }
    }

    /// Every shot in flight, each with the actor that fired it. Its `from` is where to draw it now.
    ///
    /// Those that the client predicted fly from the moment of the press, and stop at the walls that it
    /// knows. The rest keep time with the other actors.
    pub fn shots(&self) -> impl Iterator<Item = (ActorId, Shot)> + use<'_> {
        let predicted = (self.beat - 1) as f64 + self.moment.share;
        let rate = self.rules.tick_rate();
        let flights = self.outbox.shots.iter();
        flights.filter_map(move |(shooter, flight)| {
            let mut shot = flight.shot;
            shot.from = flight.position(predicted, self.moment.viewed, rate)?;
            let is_blocked = flight.is_foreseen()
                && !is_through(&self.rules, shot.kind)
                && self.meets_wall(flight.shot.from, shot.from, shot.radius, &[]);
            (!is_blocked).then_some((shooter, shot))
        })
    }

    /// The tick at which the player sees the other actors. [`command`](Self::command) gives it to
    /// target data that has none, so that ranges and `rewind` go by what the player saw.
    ///
    /// With `[movement]`, it stays far enough behind [`server_tick`](Self::server_tick) to have a
    /// later position to move each actor toward. Without, it is that tick less the
    /// [interpolation delay](crate::ClientConfig::with_interpolation_delay).
    pub fn view_tick(&self) -> Tick {
        let heard = self.heard.unwrap_or_default();
        self.tick_of(if self.rules.has_movement() {
            heard.min(self.moment.viewed.round() as i64)
        } else {
            heard - i64::from(self.config.interpolation_delay)
        })
    }

    /// Says which tick the player saw, where the server has a use for that.
    pub(super) fn add_view_tick(&self, command: &mut Command) {
        if let Action::Activate(target) | Action::Aim(target, _) = &mut command.action
            && target.view_tick().is_none()
            && (self.rules.has_movement() && !target.as_actors().is_empty()
                || rewinds(&self.rules, command.ability))
        {
            *target = std::mem::take(target).with_view_tick(self.view_tick());
        }
    }

    /// Another actor's pose on the view tick, or as it was last seen if it has hidden.
    pub(super) fn sighted(&self, actor: ActorId) -> Option<Pose> {
        let track = &self.replicas.last_known(actor)?.track;
        track.at(self.moment.viewed.round())
    }

    /// One of the readings of another actor's body, motion and summons; 0 for any other.
    pub(super) fn read_space(&self, actor: ActorId, replica: &Replica, reading: Reading) -> f64 {
        let of_pose = |read: &dyn Fn(Pose) -> Option<f64>| {
            self.sighted(actor).and_then(read).unwrap_or(f64::NAN)
        };
        match reading {
            Reading::Radius => replica.body().radius,
            Reading::Hidden => f64::from(replica.body().hidden || !self.contains(actor)),
            Reading::Untargetable => f64::from(!replica.body().targetable),
            Reading::Solid => f64::from(replica.body().solid),
            Reading::Walking => of_pose(&|pose| Some(f64::from(pose.walking))),
            Reading::Facing(axis) => of_pose(&|pose| {
                <[f64; 3]>::from(pose.facing)
                    .get(usize::from(axis))
                    .copied()
            }),
            Reading::Summons(archetype) => {
                let of_kind = self.replicas.iter();
                let of_kind = of_kind.filter(|(_, it)| it.archetype == Some(archetype));
                of_kind
                    .filter(|(_, it)| it.summoner() == Some(actor))
                    .count() as f64
            }
            _ => 0.0,
        }
    }

    /// Whether a sphere meets a wall, or a solid actor where the player sees it.
    pub(super) fn meets_wall(
        &self,
        from: Vec3,
        to: Vec3,
        radius: f64,
        ignored: &[ActorId],
    ) -> bool {
        let solids = self.replicas.iter().filter_map(|(actor, replica)| {
            let body = Some(replica.body()).filter(|it| it.solid && !ignored.contains(&actor))?;
            Some((self.locate(actor)?, body.radius))
        });
        first_wall(
            &self.rules,
            self.space.as_deref(),
            solids,
            [from, to],
            radius,
        )
        .is_some()
    }

    /// Tells the prediction where the solid actors were last heard to be.
    pub(super) fn place_obstacles(&mut self) {
        if let Some(prediction) = self
            .prediction
            .as_mut()
            .filter(|_| self.rules.has_movement())
        {
            prediction.set_obstacles(self.replicas.iter().filter_map(|(_, replica)| {
                let body = Some(replica.body()).filter(|it| it.solid)?;
                Some((replica.track.at(f64::INFINITY)?.position, body.radius))
            }));
        }
    }

    /// Moves the moment that is drawn on to `now`, when the client's clock reads `beats`.
    pub(super) fn draw_at(&mut self, now: Duration, beats: f64) {
        let heard = self.heard.unwrap_or_default();
        let rate = self.rules.tick_rate();
        self.moment = Moment {
            now,
            share: (beats - self.beat as f64).clamp(0.0, 1.0),
            viewed: self.view_clock.read(now, rate).unwrap_or(heard as f64),
        };
        self.outbox
            .expire_shots(self.moment.viewed.min(heard as f64), rate);
    }
}
