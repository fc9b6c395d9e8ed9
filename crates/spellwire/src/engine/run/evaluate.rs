//! Running a list of steps, and asking a formula for a value, a truth, a time or a count.

use super::host::Running;
use crate::engine::{Engine, Frame};
use crate::formula::{tolerance, truth};
use crate::lang::script::Script;
use crate::lang::steps::Steps;
use crate::store::InstanceRef;
use crate::vm::{self, Address, Capture, Citation, Formula, Halt, Program};
use crate::{ActorId, FaultKind, Time, Vec3};

/// The engine, about to evaluate in one frame.
pub(crate) struct InFrame<'a, 'r> {
    pub engine: &'a mut Engine<'r>,
    pub frame: &'a mut Frame,
}

impl Engine<'_> {
    /// Runs one of an instance's lists, with a fresh copy of its context.
    #[inline]
    pub fn run_hook(&mut self, list: &Steps, place: InstanceRef) {
        if !list.script.is_empty() {
            self.run_list(list, &mut self.instance_frame(place));
        }
    }

    #[inline]
    pub fn run_list(&mut self, list: &Steps, frame: &mut Frame) {
        self.run_steps(list, frame);
        self.close(frame);
    }

    /// False if a client met a step that it cannot predict.
    #[inline]
    pub fn run_steps(&mut self, list: &Steps, frame: &mut Frame) -> bool {
        if list.script.is_empty() {
            return true;
        }
        frame.lets = self.store.values.allocate(list.lets.count(), 0.0);
        let halt = self.run_script(&list.script, Address::START, list.script.len, frame);
        self.store.values.release(frame.lets, list.lets.count());
        halt != Some(Halt::Unknown)
    }

    /// Runs a script from an address, at the cost of so many steps.
    #[inline]
    pub fn run_script(
        &mut self,
        script: &Script,
        from: Address,
        steps: u32,
        frame: &mut Frame,
    ) -> Option<Halt> {
        if !self.spend_many(frame.holder, steps) {
            return Some(Halt::Cancel);
        }
        frame.lacking = false;
        let halt = vm::run(
            &script.program,
            from,
            &mut Running::new(self, frame, script),
        )
        .err();
        (frame.lacking, frame.target) = (false, None);
        halt
    }

    /// A formula's value, finite or not. If a client lacks an input, it marks the frame.
    #[inline]
    pub fn evaluate(&mut self, program: &Program, frame: &mut Frame) -> Option<f64> {
        let value = vm::run(
            program,
            Address::START,
            &mut Running::new(self, frame, Script::EMPTY),
        );
        frame.lacking |= value.is_err();
        value.ok()
    }

    /// A formula's value. There is none if it is not finite, which raises an `error` event, or
    /// if a client lacks an input, which marks the frame.
    #[inline(always)]
    pub fn value(&mut self, formula: &Formula, frame: &mut Frame) -> Option<f64> {
        match formula.constant() {
            Some(value) if value.is_finite() => Some(value),
            _ => self.computed_value(formula, frame),
        }
    }

    #[inline(never)]
    fn computed_value(&mut self, formula: &Formula, frame: &mut Frame) -> Option<f64> {
        let value = self.evaluate(&formula.program, frame)?;
        if value.is_finite() {
            // Adding zero turns -0 into 0, so that equal values have equal bits.
            return Some(value + 0.0);
        }
        self.bad_value(&formula.citation(), frame.holder, value);
        None
    }

    #[cold]
    pub fn bad_value(&mut self, formula: &Citation, actor: ActorId, value: f64) {
        let message = format!(
            "the formula {:?} of {} gave {value}",
            formula.text,
            formula.place.escape_debug()
        );
        self.fault(actor, FaultKind::BadValue, message);
    }

    /// Whether a condition has a value, and that is true.
    pub fn holds(&mut self, condition: &Formula, frame: &mut Frame) -> bool {
        self.value(condition, frame).is_some_and(truth)
    }

    /// As [`Engine::holds`], but true without a condition.
    #[inline]
    pub fn allows(&mut self, condition: Option<&Formula>, frame: &mut Frame) -> bool {
        condition.is_none_or(|condition| self.holds(condition, frame))
    }

    pub fn time(&mut self, formula: &Formula, frame: &mut Frame) -> Option<Time> {
        self.value(formula, frame).map(Time::from_seconds)
    }

    /// A formula's value, or `otherwise` without a formula.
    #[inline]
    pub fn value_or(
        &mut self,
        formula: Option<&Formula>,
        otherwise: f64,
        frame: &mut Frame,
    ) -> Option<f64> {
        formula.map_or(Some(otherwise), |formula| self.value(formula, frame))
    }

    pub fn vector(&mut self, [x, y, z]: &[Formula; 3], frame: &mut Frame) -> Option<Vec3> {
        Some(Vec3::new(
            self.value(x, frame)?,
            self.value(y, frame)?,
            self.value(z, frame)?,
        ))
    }

    /// A count, rounded down, or `otherwise` without a formula.
    #[inline]
    pub fn count(
        &mut self,
        formula: Option<&Formula>,
        otherwise: u32,
        frame: &mut Frame,
    ) -> Option<u32> {
        formula.map_or(Some(otherwise), |formula| {
            self.value(formula, frame).map(tolerance::count)
        })
    }

    /// Fills the frame's snapshots. One that a client cannot know is left as NaN.
    #[inline]
    pub fn capture<'a>(
        &mut self,
        captures: impl IntoIterator<Item = &'a Capture>,
        frame: &mut Frame,
    ) {
        let was_lacking = frame.lacking;
        for capture in captures {
            let value = self
                .evaluate(&capture.program, frame)
                .filter(|value| !value.is_nan());
            self.store.values[(frame.vars, capture.slot)] =
                value.map_or(f64::NAN, |value| value + 0.0);
        }
        frame.lacking = was_lacking;
    }
}
