//! An actor's activations: adding one, finding some, and ending them.

use smallvec::SmallVec;

use crate::engine::{Engine, FULL};
use crate::event::Note;
use crate::state::ActivationState;
use crate::store::{Activation, ActivationRef, Block, Weight};
use crate::vm::{Address, Halt};
use crate::{AbilityId, ActorId, EventKind, FaultKind, TagId, Target, Why};

impl Engine<'_> {
    /// A blank activation at the end of an actor's list, with the buffers of an earlier one.
    #[inline]
    pub fn new_activation(
        &mut self,
        holder: ActorId,
        ability: AbilityId,
        vars: Block,
    ) -> ActivationRef {
        let blank = || Activation {
            holder,
            state: ActivationState::new(ability),
            vars,
            weight: Weight::default(),
            over: false,
            data_checked: false,
            misfired: false,
            runnable: Vec::new(),
            turn: None,
            passes: Vec::new(),
        };
        let place = self.store.activations.recycle(blank);
        let activation = &mut self.store.activations[place];
        activation.state.reset(ability);
        activation.runnable.clear();
        activation.holder = holder;
        activation.vars = vars;
        (
            activation.over,
            activation.data_checked,
            activation.misfired,
        ) = (false, false, false);
        activation.turn = None;
        self.store.actors[holder].activations.push(place);
        place
    }

    /// Brings the ledger up to an activation's branches, targets and context.
    #[inline]
    pub fn weigh_activation(&mut self, place: ActivationRef) {
        let activation = &mut self.store.activations[place];
        let vars = self.plan.abilities[activation.state.ability.index()].vars;
        let weight = Weight::of_activation(&activation.state, vars);
        self.store
            .memory
            .remove(std::mem::replace(&mut activation.weight, weight));
        self.store.memory.add(weight);
    }

    /// Cancels an activation that keeps a crowd of targets in a world that is full.
    #[cold]
    pub fn drop_crowd(&mut self, place: ActivationRef) {
        let activation = &self.store.activations[place];
        let name = &self.ability(activation.state.ability).0.name;
        let message = format!("{name:?} was cancelled, since its targets do not fit: {FULL}");
        self.fault(activation.holder, FaultKind::Limit, message);
        self.cancel(place, Why::Limit);
    }

    /// Makes an activation's conditions follow the actors that they can read.
    #[inline]
    pub fn watch_targets(&mut self, place: ActivationRef) {
        let activation = &self.store.activations[place];
        let reach = self.ability(activation.state.ability).1.reach;
        if reach.foreign || reach.clock {
            let others: SmallVec<[ActorId; 2]> = activation.state.watched().collect();
            self.subscribe(activation.holder, reach, others);
        }
    }

    /// Cancels the activations whose tags match, except those of one ability.
    pub fn cancel_tagged(&mut self, actor: ActorId, tags: &[TagId], spare: Option<AbilityId>) {
        let defs = self.defs;
        self.cancel_where(actor, Why::Interrupted, |ability| {
            Some(ability) != spare
                && defs
                    .tags
                    .any_under_any(&defs.abilities[ability.index()].tags, tags)
        });
    }

    /// The activations of the abilities that a test picks, oldest first.
    pub fn activations_where(
        &self,
        actor: ActorId,
        picks: impl Fn(AbilityId) -> bool,
    ) -> SmallVec<[ActivationRef; 8]> {
        let all = self.store.actors[actor].activations.iter().copied();
        all.filter(|&place| picks(self.store.activations[place].state.ability))
            .collect()
    }

    pub fn cancel_where(
        &mut self,
        actor: ActorId,
        why: Why,
        picks: impl Fn(AbilityId) -> bool,
    ) -> bool {
        let chosen = self.activations_where(actor, picks);
        chosen.iter().for_each(|&place| self.cancel(place, why));
        !chosen.is_empty()
    }

    pub fn cancel(&mut self, place: ActivationRef, why: Why) {
        self.end_activation(place, Some(why), false);
    }

    /// What a step gives to cancel its activation for a reason.
    pub fn halt_for(&mut self, why: Why) -> Halt {
        self.work.cancelled_for = Some(why);
        Halt::Cancel
    }

    /// Why the steps that have just halted cancel their activation, if they do.
    #[inline]
    pub fn reason_to_cancel(&mut self, halt: Halt) -> Option<Why> {
        (halt == Halt::Cancel).then(|| self.work.cancelled_for.take().unwrap_or(Why::Limit))
    }

    pub fn end_halted(&mut self, place: ActivationRef, halt: Halt) {
        let why = self.reason_to_cancel(halt);
        self.end_activation(place, why, false);
    }

    /// With a reason, it is cancelled.
    pub fn end_activation(&mut self, place: ActivationRef, why: Option<Why>, is_reaction: bool) {
        let activation = &mut self.store.activations[place];
        if std::mem::replace(&mut activation.over, true) {
            return;
        }
        let actor = activation.holder;
        let ability = activation.state.ability;
        let key = activation.state.key;
        let age = activation.state.age;
        let (def, plan) = self.ability(ability);
        self.halt(place, 0..plan.script.branches.len() as u32);
        self.store.actors[actor]
            .activations
            .retain(|&other| other != place);
        self.work.retired_activations.push(place);
        self.hurry_queued(actor);
        let cancelled = why.is_some();
        self.raise_noted(actor, key, Note::Why(why), || {
            if cancelled {
                EventKind::Cancelled { ability }
            } else {
                EventKind::Ended { ability }
            }
        });
        self.count_tags(actor, &def.grants, false);
        self.notify(&self.plan.wiring.abilities);
        if !def.effects.is_empty() {
            self.release_held(actor, (actor, age));
        }
        let changes_nothing = def.grants.is_empty() && def.effects.is_empty();
        self.settle_or_keep_turn(actor, is_reaction && changes_nothing);
        let endings = cancelled
            .then_some(&plan.on_cancel)
            .into_iter()
            .chain([&plan.on_end]);
        for script in endings.filter(|script| !script.is_empty()) {
            self.nested(actor, &def.name, |engine| {
                let mut frame = engine.activation_frame(place);
                engine.run_script(script, Address::START, script.len, &mut frame);
                engine.close(&mut frame);
            });
        }
    }

    pub fn free_activation(&mut self, place: ActivationRef) {
        let Activation {
            state,
            vars,
            weight,
            ..
        } = &mut self.store.activations[place];
        self.store
            .values
            .release(*vars, self.plan.abilities[state.ability.index()].vars);
        self.store.memory.remove(std::mem::take(weight));
        // Its buffers are kept for the next one, which the ledger does not expect to be large.
        if state.targets.capacity() + state.targeted.capacity() + state.branches.capacity()
            > 4 * Target::MAX_ACTORS
        {
            *state = ActivationState::new(state.ability);
        }
        self.store.activations.release(place);
    }
}
