//! `race` and `all`: starting branches, and ending them.

use super::Engine;
use super::steps::Flow;
use crate::EventKind;
use crate::rules::{AbilityPlan, Awaited, Instruction, Op};
use crate::state::{Strand, StrandStatus};
use crate::store::ActivationRef;
use std::ops::Range;

impl Engine<'_> {
    pub(super) fn fork(
        &mut self,
        plan: &AbilityPlan,
        place: ActivationRef,
        parent: u32,
        branches: &[u32],
    ) {
        self.strand(place, parent).status = StrandStatus::Joining;
        for &branch in branches.iter().rev() {
            let position = plan.strands[branch as usize].span.start;
            *self.strand(place, branch) = Strand::ready_at(position);
            self.store.activations[place].runnable.push(branch);
        }
    }

    pub(super) fn end_strand(
        &mut self,
        plan: &AbilityPlan,
        place: ActivationRef,
        strand: u32,
    ) -> Flow {
        *self.strand(place, strand) = Strand::default();
        let Some((parent, fork)) = plan.strands[strand as usize].parent else {
            return Flow::Stop;
        };
        let Instruction {
            op:
                Op::Fork {
                    race,
                    branches,
                    within,
                },
            next,
            ..
        } = &plan.program[fork as usize]
        else {
            return Flow::Stop;
        };
        if *race
            || branches
                .iter()
                .all(|&branch| self.strand(place, branch).status == StrandStatus::Idle)
        {
            self.halt(place, within.clone());
            *self.strand(place, parent) = Strand::ready_at(*next);
            let runnable = &mut self.store.activations[place].runnable;
            runnable.retain(|&other| other != parent && !within.contains(&other));
            runnable.push(parent);
        }
        Flow::Next
    }

    /// Stops some strands where they are, and the casts among them.
    #[inline]
    pub(super) fn halt(&mut self, place: ActivationRef, strands: Range<u32>) {
        for strand in strands {
            if self.strand(place, strand).status == StrandStatus::Waiting {
                self.break_off_wait(place, strand);
            }
            *self.strand(place, strand) = Strand::default();
        }
    }

    #[inline(never)]
    fn break_off_wait(&mut self, place: ActivationRef, strand: u32) {
        let activation = &self.store.activations[place];
        let (actor, state) = (activation.holder, &activation.state);
        let (ability, position) = (state.ability, state.strands[strand as usize].position);
        let wait = self.ability(ability).1.wait_at(position);
        if wait.is_some_and(|wait| matches!(wait.awaited, Awaited::Cast(_))) {
            self.raise(actor, state.key, || EventKind::CastStopped { ability });
        }
    }
}
