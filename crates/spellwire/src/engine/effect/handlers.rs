//! Gameplay events: to handlers, then to waiting tasks, then to triggered abilities.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::engine::{Engine, Frame, Request};
use crate::state::Cause;
use crate::store::InstanceRef;
use crate::{ActorId, Context, PredictionKey, TagId, Target};

/// An event on its way through those who listen.
pub(crate) struct Message<'a> {
    pub event: TagId,
    pub other: ActorId,
    pub cause: Option<Cause>,
    pub key: Option<PredictionKey>,
    pub amount: &'a mut f64,
    pub context: &'a mut Context,
    /// A client could not follow a handler that may have changed the amount or the context.
    pub is_unknown: bool,
}

impl Engine<'_> {
    /// Sends a step's event. Without a value, it lends the frame's `amount` and context.
    #[inline]
    pub fn send_from(
        &mut self,
        on: ActorId,
        event: TagId,
        value: Option<f64>,
        source: ActorId,
        frame: &mut Frame,
    ) {
        let actor = &self.store.actors[on];
        let could_hear = !actor.notable.is_empty() || !actor.activations.is_empty();
        if !could_hear && self.plan.triggered[event.index()].is_empty() {
            return;
        }
        let mut copy = value.map(|amount| (amount, frame.context.clone()));
        let other = if on == frame.holder {
            source
        } else {
            frame.holder
        };
        let key = frame.key_for(on);
        let (amount, context) = match &mut copy {
            Some((amount, context)) => (amount, context),
            None => (&mut frame.amount, &mut frame.context),
        };
        let mut message = Message {
            event,
            other,
            cause: frame.cause,
            key,
            amount,
            context,
            is_unknown: false,
        };
        self.send(on, &mut message);
        frame.lacking |= message.is_unknown && value.is_none();
    }

    #[inline(never)]
    fn send(&mut self, on: ActorId, message: &mut Message<'_>) {
        let name = &self.defs.tags.names()[message.event.index()];
        self.nested(on, name, |engine| {
            let waiting = engine.waiting_for_event(on, message.event);
            for (_, place, handler) in engine.handlers_of(on, message.event) {
                engine.run_handler(place, handler, message);
            }
            for waiter in waiting {
                engine.wake_for_event(waiter, message);
            }
            engine.trigger(on, message);
        });
    }

    fn handlers_of(
        &self,
        on: ActorId,
        event: TagId,
    ) -> SmallVec<[(Reverse<i32>, InstanceRef, usize); 8]> {
        let mut found = SmallVec::<[_; 8]>::new();
        for &place in &self.store.actors[on].notable {
            let instance = &self.store.instances[place];
            let handlers = self.effect(instance.effect).0.handlers.iter().enumerate();
            let listening = handlers.filter(|(_, handler)| {
                instance.active && self.defs.tags.is_under(event, handler.event)
            });
            found.extend(listening.map(|(at, handler)| (Reverse(handler.priority), place, at)));
        }
        found.sort_by_key(|&(priority, ..)| priority);
        found
    }

    fn run_handler(&mut self, place: InstanceRef, at: usize, message: &mut Message<'_>) {
        let instance = &self.store.instances[place];
        let (def, plan) = self.effect(instance.effect);
        let (handler, now) = (&def.handlers[at], self.store.now);
        let ready_at = plan.handler_cooldowns[at].map(|slot| (instance.vars, slot));
        let is_cooling =
            ready_at.is_some_and(|ready_at| self.store.values[ready_at] > now.micros() as f64);
        if !instance.active
            || is_cooling
            || self.work.budget.cut
            || self.work.running_handlers.contains(&(place, at))
        {
            return;
        }
        let mut frame = Frame {
            other: Some(message.other),
            amount: *message.amount,
            event_cause: message.cause,
            context: std::mem::take(message.context),
            ..self.instance_frame(place)
        };
        if self.allows(handler.when.as_ref(), &mut frame) {
            self.store.actors.mark_changed(frame.holder);
            if let Some((ready_at, cooldown)) = ready_at.zip(handler.cooldown.as_ref())
                && let Some(time) = self.time(cooldown, &mut frame)
            {
                self.store.values[ready_at] = (now + time).micros() as f64;
            }
            self.work.running_handlers.push((place, at));
            frame.lacking = !self.run_steps(&handler.steps, &mut frame);
            self.work.running_handlers.pop();
        }
        message.is_unknown |=
            frame.lacking && self.plan.writes_of(&handler.steps.script).reach_sender();
        *message.amount = frame.amount;
        *message.context = std::mem::take(&mut frame.context);
        self.close(&mut frame);
    }

    fn trigger(&mut self, on: ActorId, message: &Message<'_>) {
        for &ability in &self.plan.triggered[message.event.index()] {
            if self.store.actors[on].level_of(ability).is_some() {
                let mut request = Request {
                    target: Target::actor(message.other),
                    key: message.key,
                    amount: *message.amount,
                    context: message.context.clone(),
                    cause: message.cause,
                    other: Some(message.other),
                    ..Request::new(ability)
                };
                self.activate(on, &mut request);
            }
        }
    }
}
