//! Fitting an actor's state to another world: its actors, its clock and its client.

use crate::state::ActorState;
use crate::{ActorId, Context, Rules, Target, Time};

type Rename<'a> = &'a mut dyn FnMut(ActorId) -> ActorId;

impl ActorState {
    /// The actors whose state its formulas can read.
    pub(crate) fn readable(&self) -> impl Iterator<Item = ActorId> {
        let activations = self.activations.iter();
        (self.effects.iter().map(|it| it.source))
            .chain(self.flights.iter().map(|it| it.source))
            .chain(self.summoned.map(|it| it.owner))
            .chain(self.queued.iter().flat_map(|it| it.other))
            .chain(activations.flat_map(|it| {
                it.targets
                    .iter()
                    .copied()
                    .chain(it.other)
                    .chain(it.invoked_by)
            }))
    }

    /// Replaces every actor that it names.
    pub(crate) fn rename_actors(&mut self, mut rename: impl FnMut(ActorId) -> ActorId) {
        let rename: Rename<'_> = &mut rename;
        for it in &mut self.effects {
            it.source = rename(it.source);
            it.held_by = it.held_by.map(|(actor, age)| (rename(actor), age));
            it.context.rename_actors(rename);
        }
        self.summoned
            .iter_mut()
            .for_each(|it| it.owner = rename(it.owner));
        for it in &mut self.flights {
            it.source = rename(it.source);
            it.context.rename_actors(rename);
        }
        for it in &mut self.activations {
            let actors = it.targets.iter_mut().chain(&mut it.targeted);
            rename_all(
                actors.chain(&mut it.other).chain(&mut it.invoked_by),
                rename,
            );
            it.targeted.sort_unstable();
            it.targeted.dedup();
            it.mailbox
                .iter_mut()
                .for_each(|it| it.rename_actors(rename));
            it.context.rename_actors(rename);
        }
        if let Some(it) = &mut self.queued {
            rename_all(&mut it.other, rename);
            it.mailbox
                .iter_mut()
                .for_each(|it| it.rename_actors(rename));
            it.context.rename_actors(rename);
        }
    }

    /// Moves every moment so that `from` becomes `to`. One that would lie before the start of
    /// the world becomes that start.
    pub(crate) fn move_clock(&mut self, rules: &Rules, from: Time, to: Time) {
        let shift = |time: &mut Time| *time = *time + to - from;
        shift(&mut self.global_cooldown);
        self.summoned
            .iter_mut()
            .for_each(|it| shift(&mut it.expires));
        self.queued.iter_mut().for_each(|it| shift(&mut it.after));
        self.flights.iter_mut().for_each(|it| shift(&mut it.due));
        for it in &mut self.cooldowns {
            [&mut it.since, &mut it.due].into_iter().for_each(shift);
        }
        for it in &mut self.effects {
            [&mut it.expires, &mut it.next_execution]
                .into_iter()
                .for_each(shift);
            let plan = &rules.plan().effects[it.effect.index()];
            for slot in plan.handler_cooldowns.iter().flatten() {
                it.vars[slot.index()] += to.micros() as f64 - from.micros() as f64;
            }
        }
        for it in &mut self.activations {
            it.pressed.iter_mut().for_each(shift);
            for branch in it
                .branches
                .iter_mut()
                .filter(|it| it.status == super::BranchStatus::Waiting)
            {
                [&mut branch.since, &mut branch.due]
                    .into_iter()
                    .for_each(shift);
            }
        }
    }

    /// Drops what ties it to the ground and the actors of its world: its summons, and its moves.
    pub(crate) fn stand_still(&mut self) {
        self.motion = super::MotionState {
            facing: self.motion.facing,
            ..Default::default()
        };
        self.summons.clear();
        self.activations.iter_mut().for_each(|it| it.seen_at = None);
    }

    /// Drops the prediction keys, since the next client numbers its commands afresh.
    pub(crate) fn forget_client(&mut self) {
        self.effects.iter_mut().for_each(|it| it.key = None);
        self.flights.iter_mut().for_each(|it| it.key = None);
        self.activations.iter_mut().for_each(|it| it.key = None);
        self.queued.iter_mut().for_each(|it| it.key = None);
    }
}

fn rename_all<'a>(actors: impl IntoIterator<Item = &'a mut ActorId>, rename: Rename<'_>) {
    actors.into_iter().for_each(|actor| *actor = rename(*actor));
}

impl Context {
    fn rename_actors(&mut self, rename: Rename<'_>) {
        rename_all(&mut self.instigator, rename);
        if let Some(rare) = self.rare.as_mut().map(std::sync::Arc::make_mut) {
            let struck = rare.hit.iter_mut().flat_map(|hit| &mut hit.actor);
            rename_all(
                struck.chain(&mut rare.causer).chain(&mut rare.actors),
                rename,
            );
        }
    }
}

impl Target {
    fn rename_actors(&mut self, rename: Rename<'_>) {
        let struck = self.hit.iter_mut().flat_map(|hit| &mut hit.actor);
        rename_all(struck.chain(&mut self.actors), rename);
        // The tick that its player saw was another world's.
        self.seen_at = None;
    }
}
