//! The reactions that follow a change, once the actor is at rest.

use crate::engine::{Ending, Engine, Frame, Request};
use crate::formula::truth;
use crate::rules::PeriodPolicy;
use crate::store::{ActivationRef, Due};
use crate::{ActorId, AttributeId, Why, limits};

impl Engine<'_> {
    pub fn make_due(&mut self, actor: ActorId, kinds: Due) {
        let due = &mut self.store.actors[actor].due;
        if *due == Due::NONE {
            self.work.reacting.push(actor);
        }
        due.add(kinds);
    }

    /// Runs reactions until none is due. A reaction's own changes come back here, and so run
    /// those that are still due.
    #[inline(never)]
    pub fn react(&mut self) {
        // A long cascade of removals runs no steps, so nothing else bounds its recursion. An
        // outer call will find what this one leaves.
        if self.work.reactions_deep > limits::CHAIN_DEPTH {
            return;
        }
        self.work.reactions_deep += 1;
        while let Some(&actor) = self.work.reacting.last() {
            let kind = self.store.actors[actor].due.first();
            let ran = match kind {
                Due::RESUME => self.resume_one(actor),
                Due::CHANGE => self.run_one_on_change(actor),
                Due::REMOVAL => self.remove_one(actor),
                Due::CANCELLATION => self.cancel_one(actor),
                Due::PASSIVE => self.try_one_passive(actor),
                Due::WAIT => self.wake_one_wait_until(actor),
                _ => self.work.reacting.pop().is_some(),
            };
            if !ran {
                self.store.actors[actor].due.remove(kind);
            }
        }
        self.work.reactions_deep -= 1;
    }

    fn resume_one(&mut self, actor: ActorId) -> bool {
        let (holder, instances) = (&self.store.actors[actor], &self.store.instances);
        let scanned = holder
            .notable
            .iter()
            .copied()
            .chain(holder.rivals.winners());
        let Some(place) = scanned
            .filter(|&it| instances[it].resuming)
            .min_by_key(|&it| instances[it].age)
        else {
            return false;
        };
        self.store.instances[place].resuming = false;
        let (def, _) = self.effect(self.store.instances[place].effect);
        if def.period.is_some() {
            self.nested(actor, &def.name, |engine| match def.on_resume {
                PeriodPolicy::Keep => {}
                PeriodPolicy::Reset => engine.restart_period(place),
                PeriodPolicy::Execute => engine.execute_periodic(place),
            });
        }
        true
    }

    /// Follows a change that nothing but an attribute's own `on_change` can notice.
    #[inline(never)]
    pub fn react_to_change(&mut self, actor: ActorId, attribute: AttributeId) {
        if self.work.reacting.is_empty() && !self.work.unsettled {
            self.run_on_change(actor, attribute);
        } else {
            self.make_due(actor, Due::CHANGE);
            self.settle(actor);
        }
    }

    fn run_one_on_change(&mut self, actor: ActorId) -> bool {
        let mut watched = self.plan.watched.iter();
        watched.any(|&attribute| self.run_on_change(actor, attribute))
    }

    /// Says whether it was due.
    #[inline(always)]
    fn run_on_change(&mut self, actor: ActorId, attribute: AttributeId) -> bool {
        let Some(slot) = self.plan.attributes[attribute.index()].announced else {
            return false;
        };
        let row = self.store.actors.row_of(actor);
        let (announced, current) = ((row, slot), (row, attribute.current_slot()));
        if !truth(self.store.values[current] - self.store.values[announced])
            || self.work.running_changes.contains(&(actor, attribute))
        {
            return false;
        }
        let def = &self.defs.attributes[attribute.index()];
        for pass in 0.. {
            let (previous, value) = (self.store.values[announced], self.store.values[current]);
            if previous == value {
                break;
            }
            if pass == limits::LOOP_PASSES {
                self.cut(
                    actor,
                    format_args!("`on_change` of {:?} keeps changing it", def.name),
                );
            }
            self.store.values[announced] = value;
            self.work.running_changes.push((actor, attribute));
            self.nested(actor, &def.name, |engine| {
                let frame = &mut Frame::of(actor);
                frame.previous = previous;
                engine.run_list(&def.on_change, frame);
            });
            self.work.running_changes.pop();
        }
        true
    }

    fn remove_one(&mut self, actor: ActorId) -> bool {
        for at in 0..self.store.actors[actor].notable.len() {
            let place = self.store.actors[actor].notable[at];
            let instance = &self.store.instances[place];
            let (def, _) = self.effect(instance.effect);
            if instance.released
                || def
                    .remove_if
                    .as_ref()
                    .is_some_and(|condition| self.holds(condition, &mut self.instance_frame(place)))
            {
                self.remove_instance(place, Ending::Removed);
                return true;
            }
        }
        false
    }

    fn cancel_one(&mut self, actor: ActorId) -> bool {
        for at in 0..self.store.actors[actor].activations.len() {
            let place = self.store.actors[actor].activations[at];
            if let Some(why) = self.must_cancel(actor, place) {
                self.end_activation(place, Some(why), true);
                return true;
            }
        }
        false
    }

    fn must_cancel(&mut self, actor: ActorId, place: ActivationRef) -> Option<Why> {
        let ability = self.store.activations[place].state.ability;
        let (def, _) = self.ability(ability);
        let is_invoked = self.store.activations[place].state.invoked_by.is_some();
        if self.store.actors[actor].level_of(ability).is_none()
            && !is_invoked
            && !def.outlasts_grant
        {
            return Some(Why::NotGranted);
        }
        if def.cancel_if.is_empty() {
            return None;
        }
        let mut frame = self.activation_frame(place);
        let met = def
            .cancel_if
            .iter()
            .find(|condition| self.holds(condition, &mut frame));
        self.close(&mut frame);
        // The target may have hidden since it was chosen, so its tags are not told.
        met.map(|it| Why::unmet(&self.view(), (it, false), actor, None))
    }

    fn try_one_passive(&mut self, actor: ActorId) -> bool {
        let Some(grant) = self.store.actors[actor]
            .abilities
            .iter_mut()
            .find(|grant| grant.untried)
        else {
            return false;
        };
        grant.untried = false;
        let ability = grant.ability;
        self.activate(
            actor,
            &mut Request {
                is_reaction: true,
                ..Request::new(ability)
            },
        );
        true
    }
}
