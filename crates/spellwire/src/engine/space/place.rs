//! Finding the places and the ways that steps name.

use crate::engine::{Engine, Frame};
use crate::formula::{Who, truth};
use crate::lang::steps::place::{Place, Way};
use crate::{ActorId, FaultKind, Vec3};

/// A position, and the actor that it is the position of.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub position: Vec3,
    pub actor: Option<ActorId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Heading {
    /// Of length 1.
    pub direction: Vec3,
    /// How far it is to the place that it goes straight toward, if it does.
    pub distance: Option<f64>,
}

impl Engine<'_> {
    /// There is none if it is missing, which raises an `error` event, or if a client cannot tell,
    /// which marks the frame.
    pub fn locate(&mut self, place: &Place, frame: &mut Frame) -> Option<Spot> {
        let position = match place {
            Place::Actor(who) => {
                let actor = if *who == Who::Target {
                    frame.target.or(frame.targets.first().copied())
                } else {
                    self.actor(*who, frame)
                };
                let actor = actor.or_else(|| self.miss("actor", frame))?;
                return self.spot_of(actor, frame);
            }
            Place::Point => frame.point.or_else(|| self.miss("point", frame))?,
            Place::At(axes) => self.vector(axes, frame)?,
            Place::Offset(it) => {
                let from = self.locate(&it.from, frame)?;
                from.position
                    + self.heading(&it.way, from, frame)?.direction
                        * self.value(&it.distance, frame)?
            }
        };
        position
            .is_finite()
            .then_some(Spot {
                position,
                actor: None,
            })
            .or_else(|| self.miss("finite position", frame))
    }

    pub fn spot_of(&mut self, actor: ActorId, frame: &mut Frame) -> Option<Spot> {
        let position = self.position(actor);
        frame.lacking |= position.is_none() && self.store.predicting;
        Some(Spot {
            position: position.or_else(|| self.miss("position for its actor", frame))?,
            actor: Some(actor),
        })
    }

    #[cold]
    fn miss<T>(&mut self, what: &str, frame: &Frame) -> Option<T> {
        if !frame.lacking {
            let name = frame
                .cause
                .map_or("the rules", |cause| cause.name(self.rules));
            self.fault(
                frame.holder,
                FaultKind::NoCentre,
                format!(
                    "a step of {name:?} has nothing to be around or go toward: there is no {what}"
                ),
            );
        }
        None
    }

    pub fn heading(&mut self, way: &Way, from: Spot, frame: &mut Frame) -> Option<Heading> {
        let offset = match &way.toward {
            Some(place) => Some(self.locate(place, frame)?.position - from.position),
            None => None,
        };
        let straight = offset
            .filter(|it| truth(it.length()))
            .and_then(Vec3::direction);
        let direction = straight.or_else(|| self.facing_of(from.actor.unwrap_or(frame.holder)));
        frame.lacking |= direction.is_none() && self.store.predicting;
        let turn = self.value_or(way.turn.as_ref(), 0.0, frame)?;
        Some(Heading {
            direction: self.rules.up().turn(direction?, turn),
            distance: offset.map(Vec3::length),
        })
    }
}
