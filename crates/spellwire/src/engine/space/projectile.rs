//! Effects that travel: handed to the game, or flown by the world itself.

use crate::engine::{Engine, FULL, Frame, Outgoing};

use crate::lang::steps::targeting::Homing;
use crate::spec::MadeUnder;
use crate::state::{Age, FlightState};
use crate::store::{TimerKind, Weight};
use crate::vm::Formula;
use crate::{ActorId, EffectSpec, Emitted, EventKind, FaultKind, Time, limits};

impl Engine<'_> {
    pub fn emit(&mut self, emit: &Homing, source: ActorId, frame: &mut Frame) {
        if self.store.hands_over_emits && self.store.predicting {
            return;
        }
        if self.store.hands_over_emits && frame.targets.is_empty() {
            self.emit_at(emit, source, frame);
        }
        for at in 0..frame.targets.len() {
            if self.store.actors.is_present(frame.targets[at]) && self.spend(frame.holder) {
                frame.target = Some(frame.targets[at]);
                self.emit_at(emit, source, frame);
            }
        }
        frame.target = None;
    }

    fn emit_at(&mut self, emit: &Homing, source: ActorId, frame: &mut Frame) -> Option<()> {
        let speed = match self.store.hands_over_emits {
            true => emit
                .speed
                .as_ref()
                .map_or(Some(None), |speed| self.value(speed, frame).map(Some))?,
            false => self.speed(emit.speed.as_ref(), frame)?,
        };
        let on = frame.target.unwrap_or(frame.holder);
        if self.store.hands_over_emits {
            let made = self.make_from_step(&emit.effect, source, on, frame)?;
            let emitted = Emitted {
                kind: emit.kind.clone(),
                effect: self.export(made),
                target: frame.target,
                point: frame.point,
                speed,
            };
            self.raise(frame.holder, frame.key, || {
                EventKind::Emitted(Box::new(emitted))
            });
            return Some(());
        }
        let flight = match speed {
            Some(_) if on == frame.holder => Time::ZERO,
            Some(speed) => Time::from_seconds(
                self.position(frame.holder)?.distance(self.position(on)?) / speed,
            ),
            None => Time::ZERO,
        };
        let mut made = self.make_from_step(&emit.effect, source, on, frame)?;
        if flight == Time::ZERO {
            self.land_on(on, frame.holder, &mut made);
        } else {
            self.fly(on, made, self.store.now + flight);
        }
        Some(())
    }

    /// A step's speed, if it has one. One that is not above zero is an error.
    pub fn speed(&mut self, formula: Option<&Formula>, frame: &mut Frame) -> Option<Option<f64>> {
        let Some(formula) = formula else {
            return Some(None);
        };
        let speed = self.value(formula, frame)?;
        if speed <= 0.0 {
            self.bad_value(&formula.citation(), frame.holder, speed);
        }
        (speed > 0.0).then_some(Some(speed))
    }

    /// Turns a made effect into plain data, to travel.
    pub fn pack(&mut self, made: Outgoing, due: Time) -> FlightState {
        let mut vars = self.work.spare_vars.pop().unwrap_or_default();
        self.store
            .values
            .slice(made.vars, self.effect(made.effect).0.slots.count())
            .clone_into(&mut vars);
        self.discard(&made);
        let Outgoing {
            effect,
            source,
            level,
            stacks,
            key,
            context,
            ..
        } = made;
        FlightState {
            due,
            effect,
            source,
            level,
            stacks,
            key,
            context,
            vars,
        }
    }

    pub fn unpack(&mut self, flight: &FlightState) -> Outgoing {
        let made = Outgoing {
            stacks: flight.stacks,
            key: flight.key,
            ..self.blank(flight.effect, flight.source, flight.level, &flight.context)
        };
        self.put_vars(&made, &flight.vars);
        made
    }

    /// Turns a made effect into one that the game can keep.
    pub fn export(&mut self, made: Outgoing) -> EffectSpec {
        let vars = self.take_vars(&made);
        let Outgoing {
            effect,
            source,
            level,
            stacks,
            context,
            ..
        } = made;
        EffectSpec {
            effect,
            source: Some(source),
            level,
            stacks,
            params: Vec::new(),
            context,
            made: Some(vars),
            made_under: MadeUnder(Some(self.rules.hash())),
        }
    }

    fn fly(&mut self, on: ActorId, made: Outgoing, due: Time) {
        let (def, _) = self.effect(made.effect);
        let flight = self.pack(made, due);
        if self.store.actors[on].flights.len() >= limits::FLIGHTS_PER_ACTOR {
            let message = format!(
                "{:?} was lost: at most {} effects fly at one actor",
                def.name,
                limits::FLIGHTS_PER_ACTOR
            );
            return self.fault(on, FaultKind::Limit, message);
        }
        if !self.store.memory.has_room() {
            return self.fault(
                on,
                FaultKind::Limit,
                format!("{:?} was lost: {FULL}", def.name),
            );
        }
        self.store.memory.add(Weight::of_flight(&flight));
        self.store.actors[on].flights.push(flight);
        self.store
            .timers
            .set(due, TimerKind::Landing, on.index, Age(0), 0);
    }

    /// Lands the effects that are due on an actor, in the order of their launch.
    pub fn land(&mut self, on: ActorId, due: Time) {
        while let Some(at) = self
            .store
            .actors
            .get(on)
            .and_then(|it| it.flights.iter().position(|flight| flight.due == due))
        {
            let flight = self.store.actors[on].flights.remove(at);
            self.store.memory.remove(Weight::of_flight(&flight));
            let made = &mut self.unpack(&flight);
            self.work.spare_vars.push(flight.vars);
            self.land_on(on, flight.source, made);
            self.end_chain();
        }
    }
}
