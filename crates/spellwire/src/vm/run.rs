//! The loop that runs a [`Program`].
//!
//! Most instructions only calculate, on the [`Scope`] that the host lends. Those run in an inner
//! loop that never calls the host, and so keeps its state in registers. The outer loop puts each
//! [`Request`] to the host.

use std::slice;

use rand_core::Rng;
use rand_pcg::Pcg64Mcg;
use smallvec::SmallVec;

use super::op::{Jump, KEPT};
use super::{Address, Bank, Citation, Halt, Host, Op, Program, Request, Scope, argument};
use crate::formula::{Function, Reading, Slot, Who, clamp, nth, truth};

/// Runs a program from an address to its end, and gives the accumulator.
pub(crate) fn run(program: &Program, from: Address, host: &mut impl Host) -> Result<f64, Halt> {
    let mut kept = [0.0; KEPT];
    let mut machine = Machine {
        program: &program.0,
        ahead: program.0[from.0 as usize..].iter(),
        x: 0.0,
        supplied: None,
    };
    loop {
        // Between two requests, and at the end, nothing need be lent.
        let reached = match machine.ahead.as_slice() {
            [] => Ok(None),
            [Op::Ask(request), rest @ ..] => {
                machine.ahead = rest.iter();
                Ok(Some(request))
            }
            _ => machine.calculate(&mut kept, host.scope()),
        };
        match reached {
            Ok(None) => return Ok(machine.x),
            Ok(Some(request)) => machine.ask(request, host)?,
            Err(snag) => machine.clear(snag, host)?,
        }
    }
}

/// A uniform value from 0 up to, but not including, 1: the top 53 bits of the next output.
#[inline]
pub(crate) fn roll(rolls: &mut Pcg64Mcg) -> f64 {
    (rolls.next_u64() >> 11) as f64 / (1u64 << 53) as f64
}

struct Machine<'p> {
    program: &'p [Op],
    ahead: slice::Iter<'p, Op>,
    /// The accumulator.
    x: f64,
    /// The host's answer to a [`Snag`], for the instruction that is tried again.
    supplied: Option<f64>,
}

/// Why a calculation needs the host after all.
enum Snag<'p> {
    Absent(Bank, Slot),
    Roll,
    NotFinite(&'p Citation),
}

impl<'p> Machine<'p> {
    /// Runs up to the next request and gives that, or to the end.
    #[inline(always)]
    fn calculate(
        &mut self,
        kept: &mut [f64; KEPT],
        mut scope: Scope<'_>,
    ) -> Result<Option<&'p Request>, Snag<'p>> {
        let at = |index: u8| usize::from(index) % KEPT;
        while let Some(op) = self.ahead.next() {
            let (x, supplied) = (self.x, &mut self.supplied);
            let mut load = |bank, slot| match scope.place(bank, slot) {
                Some(value) if !value.is_nan() => Ok(*value),
                _ => take(supplied, Snag::Absent(bank, slot)),
            };
            match *op {
                Op::Number(number) => self.x = number,
                Op::AddNumber(number) => self.x += number,
                Op::MultiplyNumber(number) => self.x *= number,
                Op::DivideNumber(number) => self.x /= number,
                Op::FromNumber(number) => self.x = number - x,
                Op::WithNumber(operator, number) => self.x = operator.apply(x, number),
                Op::IsAbove(number) => self.x = f64::from(x > number),
                Op::IsBelow(number) => self.x = f64::from(x < number),

                Op::Load(bank, slot) => self.x = load(bank, slot)?,
                Op::AddStored(bank, slot) => self.x += load(bank, slot)?,
                Op::MultiplyStored(bank, slot) => self.x *= load(bank, slot)?,
                Op::FromStored(bank, slot) => self.x = load(bank, slot)? - x,
                Op::WithStored(operator, bank, slot) => {
                    self.x = operator.apply(x, load(bank, slot)?)
                }
                Op::Fraction(bank, slot, number) => self.x = load(bank, slot)? / number,
                Op::Complement(bank, slot, number) => self.x = number - load(bank, slot)?,
                Op::MultiplyComplement(bank, slot, number) => self.x *= number - load(bank, slot)?,

                Op::Keep(index) => kept[at(index)] = x,
                Op::KeepAndLoad(index, bank, slot) => {
                    (kept[at(index)], self.x) = (x, load(bank, slot)?)
                }
                Op::AddKept(index) => self.x += kept[at(index)],
                Op::MultiplyKept(index) => self.x *= kept[at(index)],
                Op::WithKept(operator, index) => self.x = operator.apply(kept[at(index)], x),
                Op::Clamp(index) => self.x = clamp(kept[at(index)], kept[at(index + 1)], x),
                Op::Random(index) => {
                    let low = kept[at(index)];
                    self.x = clamp(low + (x - low) * self.roll(&mut scope)?, low, x);
                }

                Op::Negate => self.x = -x,
                Op::Unary(operator) => self.x = operator.apply(x),
                Op::Curve(curve) => self.x = scope.curve(curve, x),
                Op::Chance if x.is_nan() => {}
                Op::Chance => self.x = f64::from(self.roll(&mut scope)? < x),
                Op::Amount => self.x = *scope.amount,
                Op::Local(local) => self.x = scope.local(local),
                Op::NthNumber(ref entries) => self.x = nth(x, entries).map_or(x, |it| *it),

                Op::Always(jump) => self.jump(jump, jump.wanted),
                Op::IfTrue(jump) => self.jump(jump, truth(x)),
                Op::IfAbove(jump, it) => self.jump(jump, x > it),
                Op::IfBelow(jump, it) => self.jump(jump, x < it),
                Op::IfFlag(bit, jump) => self.jump(jump, scope.flag(bit)),
                Op::IfHidden(it, jump) => self.jump(jump, scope.is_hidden(it)),
                Op::IfStored(bank, slot, jump) => {
                    let value = load(bank, slot)?;
                    self.jump(jump, truth(value));
                }
                Op::IfStoredAbove(bank, slot, jump, it) => {
                    let value = load(bank, slot)?;
                    self.jump(jump, value > it);
                }
                Op::IfStoredBelow(bank, slot, jump, it) => {
                    let value = load(bank, slot)?;
                    self.jump(jump, value < it);
                }
                Op::IfChance(jump) => {
                    let holds = !x.is_nan() && self.roll(&mut scope)? < x;
                    self.jump(jump, holds);
                }
                Op::IfHolds(jump, ref it) => {
                    self.jump(jump, finite(x, it).is_ok_and(truth));
                    finite(x, it)?;
                }
                Op::IfFinite(jump, ref it) => {
                    self.jump(jump, finite(x, it).is_ok());
                    finite(x, it)?;
                }

                // Adding zero turns -0 into 0, so that equal values have equal bits.
                Op::Let(slot, ref it) => scope.define(slot, finite(x, it)? + 0.0),
                Op::LetNumber(slot, number) => scope.define(slot, number),
                Op::SetFlag(bit, ref it) => scope.set_flag(bit, truth(finite(x, it)?)),
                Op::Ask(ref request) => return Ok(Some(request)),
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn ask(&mut self, request: &Request, host: &mut impl Host) -> Result<(), Halt> {
        let x = self.x;
        self.x = match *request {
            Request::Read(who, reading) => host.read(who, reading, None)?,
            Request::ReadFrom(ref it) => host.read(it.0, it.1, Some(it.2))?,
            Request::Modified(quantity) => host.modified(quantity, x)?,
            Request::Call(ref it) => call(&it.0, &it.1, host)?,
            Request::Actors(ref condition) => host.count_actors(condition)?,
            Request::Nested(ref inner) => run(inner, Address::START, host)?,
            Request::Nth(ref all) => {
                nth(x, all).map_or(Ok(x), |it| run(it, Address::START, host))?
            }
            Request::With(id, ref body) => argument::run_with(id, x, body, host)?,
            Request::Argument(id) => host.argument(id),
            Request::IfHolderHas(tag, jump) => {
                self.jump(jump, host.read(Who::Holder, Reading::Has(tag), None)? > 0.0);
                0.0
            }
            Request::Perform(action) => host.perform(action, x).map(|()| 0.0)?,
            Request::ForEach(steps, ref body) => host.for_each(steps, body).map(|()| 0.0)?,
            Request::Control(control, jump) => {
                self.jump(jump, host.control(control, x)?);
                0.0
            }
            Request::Stop => return Err(Halt::Stop),
        };
        Ok(())
    }

    /// Has the host supply what the last instruction lacked, and goes back to that.
    #[inline(always)]
    fn clear(&mut self, snag: Snag<'_>, host: &mut impl Host) -> Result<(), Halt> {
        self.supplied = Some(match snag {
            Snag::Absent(bank, slot) => host.absent(bank, slot)?,
            Snag::Roll => host.roll()?,
            Snag::NotFinite(formula) => {
                host.report(formula, self.x);
                return Ok(());
            }
        });
        self.ahead = self.program[self.program.len() - self.ahead.len() - 1..].iter();
        Ok(())
    }

    #[inline(always)]
    fn jump(&mut self, jump: Jump, holds: bool) {
        if holds == jump.wanted {
            self.ahead = self.program[jump.to.0 as usize..].iter();
        }
    }

    #[inline(always)]
    fn roll(&mut self, scope: &mut Scope<'_>) -> Result<f64, Snag<'p>> {
        match &mut scope.rolls {
            Some(rolls) => Ok(roll(rolls)),
            None => take(&mut self.supplied, Snag::Roll),
        }
    }
}

#[inline(always)]
fn take<'p>(supplied: &mut Option<f64>, snag: Snag<'p>) -> Result<f64, Snag<'p>> {
    std::hint::cold_path();
    supplied.take().ok_or(snag)
}

#[inline(always)]
fn finite(x: f64, formula: &Citation) -> Result<f64, Snag<'_>> {
    // `f64::is_finite` leaves the float registers on x86, and takes twice the instructions.
    if (x * 0.0).is_nan() {
        std::hint::cold_path();
        return Err(Snag::NotFinite(formula));
    }
    Ok(x)
}

#[inline(never)]
fn call(function: &Function, arguments: &[Program], host: &mut impl Host) -> Result<f64, Halt> {
    let mut values = SmallVec::<[f64; 8]>::new();
    for argument in arguments {
        values.push(run(argument, Address::START, host)?);
    }
    host.call(function, &values)
}
