//! Performs the steps that move and turn actors.

use super::Act;
use crate::engine::{Engine, Frame};
use crate::formula::Who;
use crate::lang::steps::motion::{Chase, Displace, MotionAction};
use crate::lang::steps::place::Place;
use crate::state::ChaseState;
use crate::{Time, Vec3};

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn change_motion(
        &mut self,
        action: &MotionAction,
        act: Act,
        frame: &mut Frame,
    ) -> Option<()> {
        if !self.view().knows_motion() {
            return None;
        }
        let (on, source) = (act.on, act.source);
        let can_move = self.store.actors[on].body.movable || source == on;
        match action {
            MotionAction::Displace(it) if can_move => self.displace_step(it, act, frame)?,
            MotionAction::Teleport(it) if can_move => {
                let to = self.locate(&it.0, frame)?.position;
                self.stop_displacement(on);
                self.jump(on, to);
            }
            MotionAction::Displace(_) | MotionAction::Teleport(_) => {}
            MotionAction::Face(it) => {
                let way = self.locate(&it.0, frame)?.position - self.position(on)?;
                self.turn(on, way.direction()?);
            }
            MotionAction::Chase(it) => self.chase_step(it, act, frame)?,
        }
        Some(())
    }

    fn displace_step(&mut self, step: &Displace, act: Act, frame: &mut Frame) -> Option<()> {
        let start = self.spot_of(act.on, frame)?;
        let heading = self.heading(&step.way, start, frame)?;
        let time = Time::from_seconds(self.value_or(step.time.as_ref(), 0.0, frame)?);
        let distance = act.operand.min(heading.distance.unwrap_or(f64::INFINITY));
        let sweep = self.begin_sweep(
            &step.sweep,
            act.source,
            heading.direction * distance,
            time,
            frame,
        )?;
        self.displace(act.on, sweep, time == Time::ZERO);
        Some(())
    }

    fn chase_step(&mut self, step: &Chase, act: Act, frame: &mut Frame) -> Option<()> {
        let Some(place) = &step.place else {
            if self.store.actors[act.on].motion.chase.is_some() {
                self.walk(act.on, Vec3::ZERO);
            }
            return Some(());
        };
        let within = self.value_or(step.within.as_ref(), 0.0, frame)?;
        let goal = self.locate(place, frame)?.position;
        let followed = followed_in(place).and_then(|who| self.locate(&Place::Actor(who), frame));
        let offset = goal - followed.map_or(Vec3::ZERO, |it| it.position);
        self.chase(
            act.on,
            ChaseState {
                actor: followed.and_then(|it| it.actor),
                offset,
                within,
            },
        );
        Some(())
    }
}

/// The actor that a place moves with.
fn followed_in(place: &Place) -> Option<Who> {
    match place {
        Place::Actor(who) => Some(*who),
        Place::Offset(offset) => followed_in(&offset.from),
        Place::Point | Place::At(_) => None,
    }
}
