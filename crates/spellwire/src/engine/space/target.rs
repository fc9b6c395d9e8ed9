//! The `target` step: checking the data that a player sends, and taking it.

use crate::engine::judge::{Aim, Answer, Judge};
use crate::engine::run::InFrame;
use crate::engine::{Engine, Frame};
use crate::formula::{Reading, tolerance};
use crate::lang::steps::targeting::Side;
use crate::lang::steps::tasks::TargetStep;
use crate::store::ActivationRef;
use crate::vm::{Address, Halt};
use crate::{ActorId, EventKind, Target, View, Why};

/// The test that target data fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TargetFault {
    #[error("it has no point")]
    NoPoint,
    #[error("it has no actor")]
    NoActor,
    #[error("an actor has gone")]
    Gone,
    #[error("an actor cannot be targeted")]
    Untargetable,
    #[error("an actor is on the wrong team")]
    WrongTeam,
    #[error("an actor fails `where`")]
    Where(ActorId),
    #[error("the point is out of range")]
    PointOutOfRange,
    #[error("an actor is out of range")]
    OutOfRange,
    #[error("it fails the game's check")]
    GameCheck,
}

impl TargetFault {
    pub fn why(self, view: &(impl View + ?Sized), step: &TargetStep) -> Why {
        match self {
            Self::NoPoint | Self::NoActor => Why::NoTarget,
            Self::Gone => Why::TargetGone,
            Self::Untargetable => Why::Untargetable,
            Self::WrongTeam => Why::WrongTeam,
            Self::Where(actor) => (step.filter.as_ref())
                .map_or(Why::TargetCondition, |it| Why::unfit(view, it, actor)),
            Self::PointOutOfRange | Self::OutOfRange => Why::OutOfRange,
            Self::GameCheck => Why::TargetCheck,
        }
    }
}

/// How many of the actors in its data a step takes.
pub(crate) fn most_actors(judge: &mut impl Judge, step: &TargetStep) -> usize {
    match &step.limit {
        _ if step.point && step.keeps_other_pick => 0,
        None => 1,
        Some(limit) => match judge.value(limit, None) {
            Answer::Value(limit) => tolerance::count(limit) as usize,
            Answer::Invalid => 0,
            Answer::Unknown => Target::MAX_ACTORS,
        },
    }
}

/// Tests target data against a `target` step.
#[inline(always)]
pub(crate) fn check_target(
    judge: &mut impl Judge,
    step: &TargetStep,
    data: &Target,
) -> Result<(), TargetFault> {
    let refuse = |fails: bool, fault| if fails { Err(fault) } else { Ok(()) };
    refuse(step.point && data.point.is_none(), TargetFault::NoPoint)?;
    refuse(!step.point && data.actors.is_empty(), TargetFault::NoActor)?;
    for &actor in &data.actors {
        let team = judge.team(actor);
        refuse(team == Answer::Invalid, TargetFault::Gone)?;
        let is_ally = || team == judge.team(judge.holder());
        refuse(
            judge.body(actor, Reading::Hidden) > 0.0 && !is_ally(),
            TargetFault::Gone,
        )?;
        refuse(
            !step.untargetable && judge.body(actor, Reading::Untargetable) > 0.0,
            TargetFault::Untargetable,
        )?;

        refuse(
            step.team != Side::Any && team.fails(|_| step.team.accepts(is_ally())),
            TargetFault::WrongTeam,
        )?;
        if let Some(filter) = step.filter.as_ref().filter(|_| team != Answer::Unknown) {
            refuse(
                judge.value(filter, Some(actor)).truth() == Some(false),
                TargetFault::Where(actor),
            )?;
        }
    }
    if let Some(range) = &step.range {
        let range = judge.value(range, None);
        let is_beyond = |distance: Answer, radius: f64| {
            distance.fails(|it| !range.fails(|range| tolerance::at_most(it, range + radius)))
        };
        if let Some(point) = data.point.filter(|_| step.point && !step.clamps) {
            let distance = judge.distance(Aim::Point(point));
            refuse(is_beyond(distance, 0.0), TargetFault::PointOutOfRange)?;
        }
        for &actor in &data.actors {
            let radius = judge.body(actor, Reading::Radius);
            let distance = judge.distance(Aim::Actor(actor, data.seen_at));
            refuse(is_beyond(distance, radius), TargetFault::OutOfRange)?;
        }
    }
    refuse(
        step.check
            .is_some_and(|check| !judge.passes_game_check(check, data)),
        TargetFault::GameCheck,
    )
}

impl Frame {
    /// A `target` step that times out has picked nothing.
    pub fn forget_pick(&mut self, step: &TargetStep) {
        self.targets.clear();
        self.point = self.point.filter(|_| !step.point && step.keeps_other_pick);
        self.context = std::mem::take(&mut self.context).with_hit(None);
    }
}

impl Engine<'_> {
    /// Checks the data that came with an activation against its opening `target` step, before
    /// anything is paid.
    pub fn opening_data_passes(&mut self, place: ActivationRef, frame: &mut Frame) -> bool {
        let state = &self.store.activations[place].state;
        let (_, plan) = self.ability(state.ability);
        let Some((opening, step)) = plan
            .opening
            .as_ref()
            .zip(plan.first_target_step())
            .filter(|_| !state.mailbox.is_empty())
        else {
            return true;
        };
        let has_names = opening.names.is_empty()
            || self
                .run_script(&opening.names, Address::START, 1, frame)
                .is_none();
        let is_reached = has_names && self.allows(opening.when.as_ref(), frame);
        if std::mem::take(&mut frame.lacking) || !is_reached {
            return true;
        }
        let mut mailbox = std::mem::take(&mut self.store.activations[place].state.mailbox);
        let passes = self.accepts_data(step, &mut mailbox[0], frame);
        let activation = &mut self.store.activations[place];
        activation.state.mailbox = mailbox;
        (activation.data_checked, activation.misfired) = (passes, !passes);
        if step.clamps {
            // An `on_commit` must not see the point as it came.
            frame.point = activation.state.mailbox[0].point;
            activation.state.point = frame.point;
        }
        passes
    }

    /// Cuts data down to the actors that a step takes, and checks it.
    fn accepts_data(&mut self, step: &TargetStep, data: &mut Target, frame: &mut Frame) -> bool {
        let most = self.most_actors(step, frame);
        data.actors.truncate(most);
        if step.clamps {
            self.clamp_point(step, data, frame);
        }
        let verdict = check_target(
            &mut InFrame {
                engine: self,
                frame,
            },
            step,
            data,
        );
        if let Err(why) = verdict
            && self.store.report.reasons
        {
            self.raise(frame.holder, frame.key, || EventKind::Explained {
                text: format!("the target data fails: {why}").into(),
            });
        }
        self.work.cancelled_for = verdict.err().map(|it| it.why(&self.view(), step));
        verdict.is_ok()
    }

    /// Pulls a distant point in to a step's range. The actor and the hit that came with it are then
    /// not there.
    fn clamp_point(
        &mut self,
        step: &TargetStep,
        data: &mut Target,
        frame: &mut Frame,
    ) -> Option<()> {
        let (from, point) = (self.position(frame.holder)?, data.point?);
        match (InFrame {
            engine: self,
            frame,
        })
        .value(step.range.as_ref()?, None)
        {
            Answer::Value(range) if !tolerance::at_most(from.distance(point), range) => {
                let point = from + (point - from).direction()? * range.max(0.0);
                *data = Target {
                    seen_at: data.seen_at,
                    ..Target::point(point)
                };
            }
            Answer::Invalid => data.point = None,
            Answer::Value(_) | Answer::Unknown => {}
        }
        Some(())
    }

    pub fn most_actors(&mut self, step: &TargetStep, frame: &mut Frame) -> usize {
        most_actors(
            &mut InFrame {
                engine: self,
                frame,
            },
            step,
        )
    }

    pub fn take_target(
        &mut self,
        place: ActivationRef,
        step: &TargetStep,
        frame: &mut Frame,
    ) -> Result<(), Halt> {
        let activation = &mut self.store.activations[place];
        let (ability, mut data) = (activation.state.ability, activation.state.mailbox.remove(0));
        if !std::mem::take(&mut activation.data_checked)
            && !self.accepts_data(step, &mut data, frame)
        {
            return Err(Halt::Cancel);
        }
        if self.ability(ability).1.rewinds {
            self.store.activations[place].state.seen_at = data.seen_at;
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
        Ok(())
    }
}
