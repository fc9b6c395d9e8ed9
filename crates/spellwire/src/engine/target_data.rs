//! The `target` step: taking the data that a player sends, and checking it.

use super::steps::Flow;
use super::{Engine, Frame};
use crate::rules::{Awaited, TargetStep, Wait};
use crate::store::ActivationRef;
use crate::{EventKind, Target, Vec3};

impl Engine<'_> {
    /// Data has come for a strand that waits at a `target` step.
    pub(super) fn deliver_target(&mut self, place: ActivationRef, strand: u32) {
        let Some(Wait {
            awaited: Awaited::Target(step),
            ..
        }) = self.wait_of(place, strand)
        else {
            return;
        };
        let next = std::mem::take(self.strand(place, strand)).position + 1;
        let mut frame = self.activation_frame(place);
        let flow = self.take_target(place, step, &mut frame);
        self.keep(place, frame.amount, &frame);
        self.close(&mut frame);
        match flow {
            Flow::Next => self.resume(place, strand, next),
            _ => self.end_activation(place, true),
        }
    }

    pub(super) fn take_target(
        &mut self,
        place: ActivationRef,
        step: &TargetStep,
        frame: &mut Frame,
    ) -> Flow {
        let state = &mut self.store.activations[place].state;
        let (ability, mailbox) = (state.ability, &mut state.mailbox);
        // With one piece waiting, as there mostly is, nothing needs moving up.
        let data = if mailbox.len() == 1 {
            mailbox.swap_remove(0)
        } else {
            mailbox.remove(0)
        };
        if let Err(why) = self.check_target(step, &data, frame) {
            if self.store.report.reasons {
                self.raise(frame.holder, frame.key, || EventKind::Explained {
                    text: format!("the target data fails: {why}").into(),
                });
            }
            return Flow::Cancel;
        }
        self.set_targets(frame, &data.actors);
        self.note_targets(frame);
        frame.point = data.point;
        if data.hit.is_some() || frame.context.rare.is_some() {
            frame.context = std::mem::take(&mut frame.context).with_hit(data.as_hit());
        }
        if self.store.report.targets {
            self.raise(frame.holder, frame.key, || EventKind::Targeted {
                ability,
                target: Box::new(data),
            });
        }
        Flow::Next
    }

    /// Why target data fails a `target` step, if it does. A client passes what it cannot tell.
    fn check_target(
        &mut self,
        step: &TargetStep,
        data: &Target,
        frame: &mut Frame,
    ) -> Result<(), &'static str> {
        let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
        require(!step.point || data.point.is_some(), "it has no point")?;
        require(step.point || !data.actors.is_empty(), "it has no actor")?;
        for &actor in &data.actors {
            if self.store.predicting && actor != frame.holder {
                continue;
            }
            require(self.store.actors.contains(actor), "an actor has gone")?;
            require(
                self.is_on_side(step.team, frame.source, actor),
                "an actor is on the wrong team",
            )?;
            let passes = self.passes(step.filter.as_ref(), actor, frame);
            require(
                passes || std::mem::take(&mut frame.lacking),
                "an actor fails `where`",
            )?;
        }
        if self.store.predicting {
            return Ok(());
        }
        if let Some(range) = &step.range {
            let (range, from) = (self.value(range, frame), self.position(frame.holder));
            let reaches = |to: Option<Vec3>| {
                range
                    .zip(from)
                    .zip(to)
                    .is_some_and(|((range, from), to)| from.distance(to) <= range)
            };
            require(
                !step.point || reaches(data.point),
                "the point is out of range",
            )?;
            for &actor in &data.actors {
                require(
                    reaches(self.position_as_seen(actor, data.seen_at)),
                    "an actor is out of range",
                )?;
            }
        }
        require(
            step.check
                .is_none_or(|check| self.call_target_check(check, data, frame)),
            "it fails the game's check",
        )
    }
}
