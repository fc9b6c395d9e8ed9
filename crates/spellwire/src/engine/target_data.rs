//! The `target` step: taking the data that a player sends, and checking it.

use super::steps::Flow;
use super::{Engine, Frame};
use crate::formula::tolerance;
use crate::rules::{Awaited, Op, TargetStep, Wait};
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

    /// Checks the data that came with an activation against its opening `target` step, before
    /// anything is paid.
    pub(super) fn opening_data_passes(&mut self, place: ActivationRef, frame: &mut Frame) -> bool {
        let state = &self.store.activations[place].state;
        let (_, plan) = self.ability(state.ability);
        let opening = plan.opening().filter(|_| !state.mailbox.is_empty());
        let Some(((last, before), step)) = opening
            .and_then(<[_]>::split_last)
            .zip(plan.first_target_step())
        else {
            return true;
        };
        for instruction in before {
            if let Op::Do(step) = &instruction.op {
                self.run_step(step, frame);
            }
        }
        let is_reached = self.allows(last.when.as_ref(), frame);
        if std::mem::take(&mut frame.lacking) || !is_reached {
            return true;
        }
        let mut data = std::mem::take(&mut self.store.activations[place].state.mailbox[0]);
        let passes = self.accepts_data(step, &mut data, frame);
        let activation = &mut self.store.activations[place];
        activation.state.mailbox[0] = data;
        (activation.data_checked, activation.misfired) = (passes, !passes);
        passes
    }

    /// Cuts data down to the actors that a step takes, and checks it.
    fn accepts_data(&mut self, step: &TargetStep, data: &mut Target, frame: &mut Frame) -> bool {
        let most = self.most_actors(step, frame);
        data.actors.truncate(most);
        let verdict = self.check_target(step, data, frame);
        if let Err(why) = verdict
            && self.store.report.reasons
        {
            self.raise(frame.holder, frame.key, || EventKind::Explained {
                text: format!("the target data fails: {why}").into(),
            });
        }
        verdict.is_ok()
    }

    pub(super) fn most_actors(&mut self, step: &TargetStep, frame: &mut Frame) -> usize {
        if step.point && step.keeps_other_pick {
            return 0;
        }
        let limit = self.count(step.limit.as_ref(), 1, frame);
        // A client that cannot tell the limit leaves it to the server.
        let unknown = if std::mem::take(&mut frame.lacking) {
            u32::MAX
        } else {
            0
        };
        limit.unwrap_or(unknown) as usize
    }

    pub(super) fn take_target(
        &mut self,
        place: ActivationRef,
        step: &TargetStep,
        frame: &mut Frame,
    ) -> Flow {
        let activation = &mut self.store.activations[place];
        let (ability, mut data) = (activation.state.ability, activation.state.mailbox.remove(0));
        if !std::mem::take(&mut activation.data_checked)
            && !self.accepts_data(step, &mut data, frame)
        {
            return Flow::Cancel;
        }
        if !(step.point && step.keeps_other_pick) {
            self.set_targets(frame, &data.actors);
            self.note_targets(frame);
        }
        if step.point || !step.keeps_other_pick {
            frame.point = data.point;
        }
        if data.hit.is_some() || frame.context.rare.is_some() && !step.keeps_other_pick {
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
                    .is_some_and(|((range, from), to)| tolerance::at_most(from.distance(to), range))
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
