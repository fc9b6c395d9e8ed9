//! The shots that the game has seen launched. Each gets one stop, under the id of its launch.

use std::collections::BTreeMap;

use spellwire::{ActorId, Event, EventKind, Shot, ShotId, TickRate, Vec3};

use crate::client::outbox::Outbox;
use crate::protocol::Beat;

/// How many seconds after the end of its range a shot is given up. Its stop is not sent to a client
/// that has moved to another group.
const PATIENCE: f64 = 5.0;

#[derive(Debug)]
pub(in crate::client) struct Flight {
    /// As the game was shown it.
    pub shot: Shot,
    launched: Beat,
    /// The client predicted it, so it keeps time with the client's own actor.
    is_predicted: bool,
    /// The server may count a shooter's shots otherwise than the prediction did.
    server_id: Option<ShotId>,
    /// How far it gets, as far as is known.
    reach: f64,
    is_stopped: bool,
}

impl Flight {
    /// Whether it is ahead of the server's word on what it meets.
    pub fn is_foreseen(&self) -> bool {
        self.is_predicted && !self.is_stopped
    }

    /// Where it is while it flies, when the own actor is drawn at one beat and the rest at another.
    pub fn position(&self, predicted: f64, viewed: f64, rate: TickRate) -> Option<Vec3> {
        let launched = self.launched as f64;
        let beat = if self.is_predicted {
            predicted.max(launched)
        } else {
            viewed
        };
        let Shot {
            from, to, speed, ..
        } = self.shot;
        let flown = (beat - launched) / f64::from(rate.get()) * speed;
        let flown = Some(flown).filter(|it| speed > 0.0 && (0.0..self.reach).contains(it))?;
        Some(from + (to - from).direction()? * flown)
    }

    /// How many seconds ago it ended, at a beat.
    fn over_for(&self, beat: f64, rate: TickRate) -> f64 {
        let lasts = Some(self.reach / self.shot.speed).filter(|it| it.is_finite());
        (beat - self.launched as f64) / f64::from(rate.get()) - lasts.unwrap_or(0.0)
    }

    fn stop_event(&self, shooter: ActorId, at: Vec3) -> Event {
        let shot = self.shot.id;
        Event::new(Some(shooter), None, EventKind::ShotStopped { shot, at })
    }
}

/// By shooter, and the id that the game knows.
#[derive(Debug, Default)]
pub(in crate::client) struct Shots(BTreeMap<(ActorId, ShotId), Flight>);

impl Shots {
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, &Flight)> {
        self.0
            .iter()
            .map(|(&(shooter, _), flight)| (shooter, flight))
    }

    /// Follows the shot of an event, if it launches one, and gives it an id that no other has.
    pub fn launch(&mut self, event: &mut Event, beat: Beat, is_predicted: bool) -> Option<ShotId> {
        let (Some(shooter), EventKind::ShotLaunched { shot }) = (event.actor, &mut event.kind)
        else {
            return None;
        };
        if self.0.len() >= spellwire::limits::SHOTS {
            return None;
        }
        let server_id = Some(shot.id).filter(|_| !is_predicted);
        if self.0.contains_key(&(shooter, shot.id)) {
            let ((_, latest), _) = self.0.range(..=(shooter, ShotId(u32::MAX))).next_back()?;
            shot.id = ShotId(latest.0.checked_add(1)?);
        }
        let flight = Flight {
            shot: **shot,
            launched: beat,
            is_predicted,
            server_id,
            reach: shot.from.distance(shot.to),
            is_stopped: false,
        };
        self.0.insert((shooter, shot.id), flight);
        Some(shot.id)
    }

    /// Learns from the server's launch what it calls a shot that was predicted.
    pub fn confirm(&mut self, event: &Event, shown: ShotId) {
        if let (Some(shooter), EventKind::ShotLaunched { shot }) = (event.actor, &event.kind)
            && let Some(flight) = self.0.get_mut(&(shooter, shown))
        {
            flight.server_id = Some(shot.id);
        }
    }

    /// Takes an event from the server. Gives false if it stops a shot that the game does not know.
    pub fn stop(&mut self, event: &mut Event) -> bool {
        let (Some(shooter), EventKind::ShotStopped { shot, at }) = (event.actor, &mut event.kind)
        else {
            return true;
        };
        // A shot is never shown under a lower id than the server's, unless it was predicted.
        let is_meant = |it: &Flight| it.server_id == Some(*shot) && !it.is_stopped;
        let mut own = self.0.range((shooter, *shot)..=(shooter, ShotId(u32::MAX)));
        let mut lower = self.0.range((shooter, ShotId(0))..(shooter, *shot));
        let found = own.find(|it| is_meant(it.1));
        let found = found.or_else(|| lower.rfind(|it| is_meant(it.1)));
        let Some(flight) = found.map(|it| *it.0).and_then(|key| self.0.get_mut(&key)) else {
            return false;
        };
        (flight.is_stopped, flight.reach) = (true, flight.shot.from.distance(*at));
        *shot = flight.shot.id;
        true
    }
}

impl Outbox {
    /// Takes back a shot that the server did not fire. It stops where it started.
    pub fn withdraw_shot(&mut self, shooter: ActorId, shown: ShotId) {
        if let Some(flight) = self.shots.0.remove(&(shooter, shown)) {
            self.show(flight.stop_event(shooter, flight.shot.from));
        }
    }

    /// Forgets the shots that are over at a beat which the server has reported on.
    pub fn expire_shots(&mut self, beat: f64, rate: TickRate) {
        self.drop_shots(|it| it.over_for(beat, rate) > if it.is_stopped { 0.0 } else { PATIENCE });
    }

    /// Forgets the shots that a test picks. Those that still fly stop at the end of their range.
    pub fn drop_shots(&mut self, picks: impl Fn(&Flight) -> bool) {
        let mut shots = std::mem::take(&mut self.shots);
        for ((shooter, _), flight) in shots.0.extract_if(.., |_, flight| picks(flight)) {
            if !flight.is_stopped {
                self.show(flight.stop_event(shooter, flight.shot.to));
            }
        }
        self.shots = shots;
    }
}
