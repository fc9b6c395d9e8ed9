//! What an ability costs: attributes, charges and the global cooldown.

use smallvec::SmallVec;

use crate::engine::{Change, Engine, Frame};
use crate::formula::Channel;

use super::admission::{Obstacle, price};
use crate::engine::run::InFrame;
use crate::lang::steps::abilities::Halves;
use crate::state::{Age, Cause, CooldownState};
use crate::store::{ActivationRef, TimerKind};
use crate::vm::{Address, Halt};
use crate::{AbilityId, ActorId, AttributeId, Context, EventKind, Operation, Time, Why};

type Price = SmallVec<[(AttributeId, f64); 4]>;

impl Engine<'_> {
    /// A `commit` step. One that fails cancels the ability, unless that is ending anyway.
    pub fn commit(&mut self, halves: Halves, frame: &mut Frame) -> Result<(), Halt> {
        let Some(place) = frame
            .activation
            .filter(|&place| !self.store.activations[place].is_free())
        else {
            return Ok(());
        };
        let is_ending = self.store.activations[place].over;
        match self.pay(place, halves, true, frame) {
            Err(why) if !is_ending => Err(self.halt_for(why)),
            Ok(()) | Err(_) => Ok(()),
        }
    }

    /// Pays both halves, or nothing.
    pub fn pay(
        &mut self,
        place: ActivationRef,
        halves: Halves,
        announce: bool,
        frame: &mut Frame,
    ) -> Result<(), Why> {
        let (actor, ability) = (frame.holder, self.store.activations[place].state.ability);
        let (def, _) = self.ability(ability);
        let cooldown = def.cooldown.as_ref().filter(|_| halves.cooldown);
        if cooldown.is_some() && self.view().charges(actor, ability) == 0 {
            return Err(Why::Cooldown);
        }
        let mut costs = Price::new();
        let note = |attribute, cost| costs.push((attribute, cost));
        if halves.cost
            && let Err(Obstacle::Cost(lack)) = price(
                &mut InFrame {
                    engine: self,
                    frame,
                },
                def,
                note,
            )
        {
            return Err(Why::Cost(lack));
        }
        if announce {
            self.raise(actor, frame.key, || EventKind::Committed { ability });
        }
        if let Some(cooldown) = cooldown {
            self.spend_charge(place, cooldown.group, frame);
        }
        for &(attribute, cost) in &costs {
            self.modify(Change::new(attribute, Operation::Add, -cost), 1, frame);
        }
        if announce {
            self.run_on_commit(place, frame);
        }
        Ok(())
    }

    #[inline]
    fn run_on_commit(&mut self, place: ActivationRef, frame: &mut Frame) {
        let activation = &self.store.activations[place];
        let (def, plan) = self.ability(activation.state.ability);
        if !plan.on_commit.is_empty() {
            // A commit on activation comes in the frame that the request was tested in.
            let outer = (frame.vars, frame.lets);
            (frame.vars, frame.lets) = (activation.vars, activation.vars);
            self.nested(frame.holder, &def.name, |engine| {
                engine.run_script(&plan.on_commit, Address::START, plan.on_commit.len, frame)
            });
            (frame.vars, frame.lets) = outer;
            self.keep_scope(place, frame);
        }
    }

    pub fn modify_global_cooldown(&mut self, actor: ActorId, operation: Operation, value: f64) {
        let (now, ends) = (
            self.store.now,
            &mut self.store.actors[actor].global_cooldown,
        );
        if *ends > now {
            *ends = now
                + Time::from_seconds(Channel::single(
                    (*ends - now).seconds(),
                    operation,
                    value,
                    1,
                ));
            self.cooldowns_changed(actor);
        }
    }

    #[inline(never)]
    fn spend_charge(&mut self, place: ActivationRef, group: u32, frame: &mut Frame) {
        let (actor, state) = (frame.holder, &mut self.store.activations[place].state);
        let ability = state.ability;
        let level = state.level;
        let lateness = std::mem::take(&mut state.lateness);
        let before = self.store.actors[actor].cooldown(group).copied();
        let mut cooldown = CooldownState {
            ability,
            level,
            ..before.unwrap_or(CooldownState {
                group,
                ability,
                level,
                spent: 0,
                since: Time::ZERO,
                due: Time::ZERO,
            })
        };
        if cooldown.spent == 0 {
            let Some(time) = self.recharge_time(&cooldown, Time::from_seconds, frame) else {
                return;
            };
            cooldown.since = (self.store.now - lateness).max(cooldown.due);
            cooldown.due = cooldown.since + time;
        }
        cooldown.spent += 1;
        self.store_cooldown(
            actor,
            cooldown,
            before.is_none_or(|before| before.spent == 0),
        );
    }

    /// How long a charge takes to come back, if that is any time at all.
    fn recharge_time(
        &mut self,
        cooldown: &CooldownState,
        round: fn(f64) -> Time,
        frame: &mut Frame,
    ) -> Option<Time> {
        let formula = &self.ability(cooldown.ability).0.cooldown.as_ref()?.time;
        let time = self.value(formula, frame).map(round);
        frame.lacking = false;
        time.filter(|&time| time > Time::ZERO)
    }

    fn store_cooldown(&mut self, actor: ActorId, cooldown: CooldownState, is_new_due: bool) {
        let cooldowns = &mut self.store.actors[actor].cooldowns;
        match cooldowns.binary_search_by_key(&cooldown.group, |it| it.group) {
            Ok(at) => cooldowns[at] = cooldown,
            Err(at) => cooldowns.insert(at, cooldown),
        }
        if is_new_due {
            self.set_cooldown_timer(actor, &cooldown);
        }
        self.cooldowns_changed(actor);
    }

    pub fn set_cooldown_timer(&mut self, actor: ActorId, cooldown: &CooldownState) {
        if cooldown.spent > 0 {
            self.store.timers.set(
                cooldown.due,
                TimerKind::Cooldown,
                actor.index,
                Age(cooldown.group),
                0,
            );
        }
    }

    fn cooldowns_changed(&mut self, actor: ActorId) {
        self.set_queue_timer(actor);
        self.notify(&self.plan.wiring.abilities);
        self.settle(actor);
    }

    pub fn return_charge_of(&mut self, actor: ActorId, group: u32) {
        if let Some(&cooldown) = self.store.actors[actor].cooldown(group) {
            let cooldown = self.return_charge(actor, cooldown);
            self.store_cooldown(actor, cooldown, true);
        }
    }

    /// When the cooldowns of an ability that is ready last stood in its way.
    pub fn ready_since(&self, actor: ActorId, ability: AbilityId) -> Time {
        let reader = self.view();
        let own = reader
            .cooldown_state(actor, ability)
            .map_or(Time::ZERO, |it| {
                // The charges in hand came back one after another.
                let latest = if it.spent == 0 { it.due } else { it.since };
                let earlier = reader.charges(actor, ability).saturating_sub(1);
                latest
                    - Time::from_micros((it.due - it.since).micros().saturating_mul(earlier.into()))
            });
        match self.ability(ability).0.global_cooldown {
            Some(_) => own.max(self.store.actors[actor].global_cooldown),
            None => own,
        }
    }

    /// A charge is back, and the next starts in full.
    fn return_charge(&mut self, actor: ActorId, mut cooldown: CooldownState) -> CooldownState {
        let now = self.store.now;
        // A charge that the ability no longer has need not come back.
        let full = self.view().full_charges(actor, cooldown.ability);
        cooldown.spent = cooldown.spent.min(full) - 1;
        cooldown.due = cooldown.due.min(now);
        if cooldown.spent > 0 {
            let vars = self.ability(cooldown.ability).1.vars;
            let block = self.store.values.allocate(vars, 0.0);
            let cause = Some(Cause::Ability(cooldown.ability));
            let mut frame = Frame {
                level: cooldown.level,
                cause,
                context: Context::new().with_ability(cooldown.ability),
                vars: block,
                lets: block,
                in_ability: true,
                ..Frame::of(actor)
            };
            match self.recharge_time(&cooldown, Time::in_series, &mut frame) {
                Some(time) => (cooldown.since, cooldown.due) = (cooldown.due, cooldown.due + time),
                None => cooldown.spent = 0,
            }
            self.store.values.release(block, vars);
        }
        cooldown
    }

    /// Changes the time that remains of the charge that is coming back. What is left of a cut comes
    /// off the next. Says whether one was coming back.
    pub fn modify_cooldown(
        &mut self,
        actor: ActorId,
        group: u32,
        operation: Operation,
        value: f64,
    ) -> bool {
        let running = self.store.actors[actor]
            .cooldown(group)
            .filter(|it| it.spent > 0);
        let Some(mut cooldown) = running.copied() else {
            return false;
        };
        let now = self.store.now;
        let is_cut = matches!(operation, Operation::Add | Operation::AddFinal);
        let mut left = Channel::single((cooldown.due - now).seconds(), operation, value, 1);
        while cooldown.spent > 0 && Time::from_seconds(left) == Time::ZERO {
            cooldown = self.return_charge(actor, cooldown);
            let rest_of_cut = if is_cut { left.min(0.0) } else { 0.0 };
            left = (cooldown.due - now).seconds() + rest_of_cut;
            // The next charge counts as having begun that much earlier, so its whole time stays.
            cooldown.since = cooldown.since - Time::from_seconds(-rest_of_cut);
            self.work.budget.charge(1);
        }
        if cooldown.spent > 0 {
            cooldown.due = now + Time::from_seconds(left);
        } else {
            cooldown.due = cooldown.due.min(now);
        }
        self.store_cooldown(actor, cooldown, true);
        true
    }

    pub fn start_global_cooldown(&mut self, place: ActivationRef, frame: &mut Frame) {
        let state = &self.store.activations[place].state;
        let actor = frame.holder;
        let lateness = state.lateness;
        let (def, _) = self.ability(state.ability);
        if let Some(time) = def
            .global_cooldown
            .as_ref()
            .and_then(|time| self.time(time, frame))
        {
            let body = &mut self.store.actors[actor];
            body.global_cooldown = (self.store.now - lateness).max(body.global_cooldown) + time;
            body.global_duration = time;
            self.cooldowns_changed(actor);
        }
        frame.lacking = false;
    }
}
