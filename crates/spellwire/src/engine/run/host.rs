//! The world as the interpreter's [`Host`], on a server and on a client.

use std::ops::Range;

use crate::engine::{Engine, Frame};
use crate::formula::{Facts, Function, Quantity, Reading, Slot, Who, truth};
use crate::lang::script::Script;
use crate::lang::steps::On;
use crate::store::{Block, Row};
use crate::vm::{self, ActionIndex, Address, Bank, Citation, Control, Halt, Host, Program, Scope};

pub(super) struct Running<'a, 'r> {
    engine: &'a mut Engine<'r>,
    frame: &'a mut Frame,
    /// Where each [`Bank`] starts.
    banks: [u32; 4],
    script: &'a Script,
    /// The places of the targets that the current step has yet to act on.
    targets_left: Range<usize>,
}

impl<'a, 'r> Running<'a, 'r> {
    #[inline(always)]
    pub fn new(engine: &'a mut Engine<'r>, frame: &'a mut Frame, script: &'a Script) -> Self {
        let row = |actor| {
            engine
                .store
                .actors
                .row(actor)
                .map_or(Block::NOWHERE, |Row(block)| block)
        };
        Self {
            banks: [row(frame.holder), row(frame.source), frame.vars, frame.lets].map(Block::start),
            engine,
            frame,
            script,
            targets_left: 0..0,
        }
    }

    /// On a client, NaN stands for what it was not told.
    #[inline(always)]
    fn known(&self, value: f64) -> Result<f64, Halt> {
        if value.is_nan() {
            self.on_server().map(|()| value)
        } else {
            Ok(value)
        }
    }

    #[inline(always)]
    fn on_server(&self) -> Result<(), Halt> {
        if self.engine.store.predicting {
            Err(Halt::Unknown)
        } else {
            Ok(())
        }
    }

    /// A step on an actor that has gone does nothing. On a client that is every other actor, whose
    /// handlers may have changed what was lent to them.
    fn is_present(&self, who: Who, action: ActionIndex) -> Result<bool, Halt> {
        let Some(actor) = self.engine.actor(who, self.frame) else {
            return Ok(false);
        };
        let is_present = self.engine.store.actors.is_present(actor);
        if !is_present
            && self.engine.store.predicting
            && let Some(event) = self.script.actions[action.0 as usize].lends
            && self.engine.plan.writes_back(self.engine.defs, event)
        {
            return Err(Halt::Unknown);
        }
        Ok(is_present)
    }

    #[inline(always)]
    fn next_target(&mut self, action: ActionIndex) -> Result<bool, Halt> {
        while let Some(at) = self.targets_left.next() {
            self.frame.target = self.frame.targets.get(at).copied();
            if !self.engine.spend(self.frame.holder) {
                return Err(Halt::Cancel);
            } else if self.is_present(Who::Target, action)? {
                return Ok(true);
            }
        }
        self.frame.target = None;
        Ok(false)
    }
}

impl Host for Running<'_, '_> {
    #[inline(always)]
    fn scope(&mut self) -> Scope<'_> {
        let (store, frame) = (&mut *self.engine.store, &mut *self.frame);
        Scope {
            values: store.values.all_mut(),
            banks: &self.banks,
            level: &frame.level,
            amount: &frame.amount,
            previous: &frame.previous,
            flags: &mut frame.context.flags,
            curves: &self.engine.defs.curves,
            rolls: (!store.predicting).then_some(&mut store.rolls),
            hidden: store.predicting.then_some(&self.engine.plan.hidden),
        }
    }

    #[cold]
    fn absent(&mut self, bank: Bank, slot: Slot) -> Result<f64, Halt> {
        match bank.attribute(slot) {
            Some((who, attribute)) => self.read(who, Reading::Current(attribute), None),
            None => self.known(f64::NAN),
        }
    }

    #[inline(always)]
    fn read(&mut self, who: Who, reading: Reading, by: Option<Who>) -> Result<f64, Halt> {
        match (
            self.engine.actor(who, self.frame),
            by.map(|by| self.engine.actor(by, self.frame)),
        ) {
            (None, _) | (_, Some(None)) => Ok(f64::NAN),
            (Some(actor), source) => self.known(self.engine.view().read_valid(
                actor,
                reading,
                source.flatten(),
            )),
        }
    }

    fn modified(&mut self, quantity: Quantity, x: f64) -> Result<f64, Halt> {
        self.known(self.engine.view().modified(self.frame.source, quantity, x))
    }

    fn call(&mut self, function: &Function, arguments: &[f64]) -> Result<f64, Halt> {
        let (engine, frame) = (&*self.engine, &*self.frame);
        let answer = |world| (function.answer)(&frame.situation(&world), arguments);
        let value = if function.facts.contains(Facts::GAME) {
            engine.store.tape.ask(|| answer(engine.game_view()))
        } else {
            answer(engine.view())
        };
        self.known(value)
    }

    fn count_actors(&mut self, condition: &Program) -> Result<f64, Halt> {
        self.on_server()?;
        let (outer, mut count) = ((self.frame.holder, self.frame.source), 0.0);
        for index in 0..self.engine.store.actors.places() as u32 {
            if let Some(actor) = self.engine.store.actors.at(index) {
                (self.frame.holder, self.frame.source) = (actor, actor);
                let value = self.engine.evaluate(condition, self.frame);
                count += f64::from(value.is_some_and(|value| value.is_finite() && truth(value)));
            }
        }
        (self.frame.holder, self.frame.source) = outer;
        Ok(count)
    }

    #[cold]
    fn report(&mut self, formula: &Citation, value: f64) {
        self.engine.bad_value(formula, self.frame.holder, value);
    }

    #[inline(never)]
    fn perform(&mut self, action: ActionIndex, operand: f64) -> Result<(), Halt> {
        let (it, frame) = (&self.script.actions[action.0 as usize], &mut *self.frame);
        if it.has_operand && !operand.is_finite() {
            let formula = it.action.operand().map(vm::Formula::citation);
            formula.inspect(|formula| self.report(formula, operand));
            return Ok(());
        }
        let on = if let On::Nobody | On::Holder = it.on {
            // What outlives its holder, such as a shot, does nothing more to that.
            if self.banks[Bank::Holder as usize] == Block::NOWHERE.start() && it.on == On::Holder {
                return Ok(());
            }
            frame.holder
        } else {
            match self.engine.reached_by(it, frame) {
                Some(on) => on,
                None => return Ok(()),
            }
        };
        self.engine.perform(it, on, operand + 0.0, frame)?;
        if frame.lacking {
            Err(Halt::Unknown)
        } else if self.engine.work.budget.cut {
            Err(Halt::Cancel)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn for_each(&mut self, steps: u32, body: &Program) -> Result<(), Halt> {
        let (all, index) = (std::mem::take(&mut self.frame.targets), self.frame.index);
        let outcome = all.iter().enumerate().try_for_each(|(at, &target)| {
            self.engine.set_targets(self.frame, &[target]);
            self.frame.index = at as f64;
            if !self.engine.spend_many(self.frame.holder, steps) {
                return Err(Halt::Cancel);
            }
            vm::run(body, Address::START, self).map(drop)
        });
        self.frame.index = index;
        self.engine
            .return_list(std::mem::replace(&mut self.frame.targets, all));
        outcome
    }

    #[inline(always)]
    fn control(&mut self, control: Control, x: f64) -> Result<bool, Halt> {
        let (engine, frame, script) = (&mut *self.engine, &mut *self.frame, self.script);
        match control {
            Control::IsPresent(who, action) => return self.is_present(who, action),
            Control::FirstTarget(action) => {
                self.targets_left = 0..frame.targets.len();
                return self.next_target(action);
            }
            Control::NextTarget(action) => return self.next_target(action),

            Control::Loop(counter) => return Ok(engine.begin_loop(counter, x, frame)),
            Control::Again(counter, steps) => return engine.end_pass(counter, steps, frame),
            Control::KeepIndex(slot) => engine.store.values[(frame.lets, slot)] = frame.index,
            Control::Index(slot) => frame.index = engine.store.values[(frame.lets, slot)],
            Control::Wait(position) => engine.begin_wait(script, position, frame)?,
            Control::Fork(position) => engine.fork(script, position, frame)?,
            Control::End(position) => engine.end_branch(script, position, frame)?,
            Control::Yield { keeps_scope, then } => engine.end_step(keeps_scope, then, frame)?,
            Control::StopIfOver => _ = engine.running(frame)?,
        }
        Ok(true)
    }
}
