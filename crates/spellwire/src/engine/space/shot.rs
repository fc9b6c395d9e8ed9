//! Shots: their launch, and their flight from tick to tick.

use super::sweep::Sphere;
use crate::engine::{Engine, Frame};
use crate::lang::steps::targeting::ShotStep;
use crate::state::ShotState;
use crate::{ActorId, EventKind, FaultKind, Shot, ShotId, Tick, Time, limits};

impl Engine<'_> {
    pub fn fire_shot(&mut self, step: &ShotStep, source: ActorId, frame: &mut Frame) -> Option<()> {
        if !self.view().knows_motion() {
            return None;
        }
        let from = self.locate(&step.from, frame)?;
        let heading = self.heading(&step.way, from, frame)?;
        let range = step
            .range
            .as_ref()
            .map_or(heading.distance, |range| self.value(range, frame))?
            .clamp(0.0, limits::WORLD_RADIUS);
        let radius = self.value_or(step.radius.as_ref(), 0.0, frame)?.max(0.0);
        let speed = self.speed(step.speed.as_ref(), frame)?;
        if self.store.ground.shots.len() >= limits::SHOTS {
            self.fault(
                frame.holder,
                FaultKind::Limit,
                format!("a shot was lost: at most {} fly in a world", limits::SHOTS),
            );
            return None;
        }
        let mut sweep = self.begin_sweep(
            &step.sweep,
            source,
            heading.direction * range,
            Time::ZERO,
            frame,
        )?;
        if let Some(speed) = speed {
            (sweep.velocity, sweep.seconds_left) = (
                heading.direction * speed,
                (range / speed).min(Time::LONGEST.seconds()),
            );
        }
        let shot = ShotState {
            id: self.next_shot(frame.holder).unwrap_or(ShotId(1)),
            position: from.position,
            radius,
            sweep,
        };
        let flight = Shot {
            speed: speed.unwrap_or(0.0),
            ..Shot::of(&shot, self.rules)
        };
        self.raise(frame.holder, frame.key, || EventKind::ShotLaunched {
            shot: Box::new(flight),
        });
        let seen_at = self.seen_at(frame).filter(|_| step.rewinds);
        match speed {
            _ if self.store.predicting => {}
            Some(_) => self.store.add_shot(shot),
            None => {
                _ = self.nested(frame.holder, "emit", |engine| {
                    engine.fly_shot(shot, None, seen_at)
                })
            }
        }
        Some(())
    }

    fn next_shot(&mut self, holder: ActorId) -> Option<ShotId> {
        let count = if self.store.actors.contains(holder) {
            self.store.actors.mark_changed(holder);
            &mut self.store.actors[holder].shots_fired
        } else {
            &mut self.store.departed.get_mut(&holder)?.state.shots_fired
        };
        *count = count.wrapping_add(1);
        Some(ShotId(*count))
    }

    pub fn fly_shots(&mut self, from: Time, until: Time) {
        for _ in 0..self.store.ground.shots.len() {
            match self.store.take_shot() {
                // What this tick's motion launched flies from the next.
                Some(shot) if shot.sweep.began > from => self.store.add_shot(shot),
                Some(shot) => self.fly_shot(shot, Some((from, until)), None),
                None => {}
            }
            self.end_chain();
        }
    }

    /// Flies a shot over a span of time, or else all the way at once.
    fn fly_shot(&mut self, mut shot: ShotState, span: Option<(Time, Time)>, seen_at: Option<Tick>) {
        let sphere = Sphere {
            position: shot.position,
            radius: shot.radius,
            own: shot.sweep.holder,
            seen_at,
        };
        let leg = self.advance(&mut shot.sweep, sphere, span);
        shot.position = leg.end;
        self.land_hits(&shot.sweep, &leg, span);
        if leg.is_over {
            self.raise(sphere.own, None, || EventKind::ShotStopped {
                shot: shot.id,
                at: leg.end,
            });
            self.run_on_stop(&shot.sweep, shot.sweep.last_hit, leg.end, leg.blocked);
        } else {
            self.store.add_shot(shot);
        }
    }
}
