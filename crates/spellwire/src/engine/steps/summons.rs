//! Performs the steps that make actors, find them again and remove them.

use super::Act;
use crate::engine::{Engine, Frame};
use crate::lang::steps::summons::{Spawn, SummonAction};
use crate::state::SummonState;
use crate::{ActorId, ActorSpec, Reading, Team, Time, limits};

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn change_summons(
        &mut self,
        action: &SummonAction,
        act: Act,
        frame: &mut Frame,
    ) -> Option<()> {
        frame.lacking |= self.store.predicting;
        let mut found = Some(self.spare_list()).filter(|_| !self.store.predicting)?;
        match action {
            SummonAction::Spawn(it) => _ = self.spawn_step(it, &mut found, frame),
            SummonAction::Summons(it) => {
                let summons = self
                    .store
                    .actors
                    .get(frame.holder)
                    .into_iter()
                    .flat_map(|holder| &holder.summons);
                found.extend(
                    summons
                        .filter(|summon| summon.0 == it.0)
                        .map(|summon| summon.1),
                );
            }
            SummonAction::Despawn(_) => {
                self.return_list(found);
                self.despawn(act.on);
                return Some(());
            }
        }
        self.return_list(std::mem::replace(&mut frame.targets, found));
        Some(())
    }

    fn spawn_step(
        &mut self,
        step: &Spawn,
        made: &mut Vec<ActorId>,
        frame: &mut Frame,
    ) -> Option<()> {
        let (count, limit) = (
            self.count(step.count.as_ref(), 1, frame)?,
            self.count(step.limit.as_ref(), u32::MAX, frame)?,
        );
        let duration = step
            .duration
            .as_ref()
            .map_or(Some(Time::NEVER), |duration| self.time(duration, frame))?;
        let summoned = SummonState {
            owner: frame.source,
            expires: self.store.now + duration,
            bound: step.bound,
        };
        if count as usize > limits::SUMMONS_PER_ACTOR {
            let message = format!(
                "a step asked for {count} summons, but an actor has at most {}",
                limits::SUMMONS_PER_ACTOR
            );
            self.fault(frame.holder, crate::FaultKind::Limit, message);
        }
        let outer = frame.index;
        let outcome = (0..count.min(limits::SUMMONS_PER_ACTOR as u32)).try_for_each(|index| {
            frame.index = f64::from(index);
            let spec = self.summon_spec(step, frame)?;
            made.push(self.summon(&spec, summoned, limit, frame)?);
            Some(())
        });
        frame.index = outer;
        outcome
    }

    fn summon_spec(&mut self, step: &Spawn, frame: &mut Frame) -> Option<ActorSpec> {
        let team = Team(self.view().read_valid(frame.source, Reading::Team, None) as i32);
        let mut spec = ActorSpec::from(step.archetype)
            .with_team(team)
            .with_position(self.locate(&step.at, frame)?.position);
        spec.facing = self.facing_of(frame.source);
        for (attribute, formula) in &step.attributes {
            spec.attributes
                .push((*attribute, self.value(formula, frame)?));
        }
        Some(spec)
    }
}
