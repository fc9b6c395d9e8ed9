//! The loop that runs a [`Program`].

use smallvec::SmallVec;

use super::op::{Jump, KEPT};
use super::{ActionIndex, Address, Bank, Citation, Control, Op, Program, Walk, argument};
use crate::formula::{
    ArgumentId, Function, Local, Quantity, Reading, Slot, Who, clamp, nth, truth,
};

/// Why a program did not run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The host cannot tell what happens here: only the server knows.
    Unknown,
    /// The list, or the ability, ends normally.
    Stop,
    /// The list ends, and its ability is cancelled.
    Cancel,
    /// The branch of an ability waits, or has ended.
    Suspend,
}

/// What a program runs on. A host that only answers formulas leaves the last seven methods alone.
pub(crate) trait Host {
    /// NaN if the number is not at hand.
    fn stored(&self, bank: Bank, slot: Slot) -> f64;
    /// A number that [`Host::stored`] gave as NaN.
    fn absent(&mut self, bank: Bank, slot: Slot) -> Result<f64, Halt>;
    fn local(&self, local: Local) -> f64;
    fn read(&mut self, who: Who, reading: Reading, by: Option<Who>) -> Result<f64, Halt>;
    fn curve(&self, curve: u32, x: f64) -> f64;
    fn modified(&mut self, quantity: Quantity, x: f64) -> Result<f64, Halt>;
    /// A uniform value from 0 up to, but not including, 1.
    fn roll(&mut self) -> Result<f64, Halt>;
    fn call(&mut self, function: &Function, arguments: &[f64]) -> Result<f64, Halt>;
    fn count_actors(&mut self, condition: &Program) -> Result<f64, Halt>;
    /// Only the host that [`Op::With`] makes has any.
    fn argument(&self, _: ArgumentId) -> f64 {
        f64::NAN
    }

    /// A step's formula gave a value that is not finite.
    fn report(&mut self, _: &Citation, _: f64) {}
    fn define(&mut self, _: Slot, _: f64) {}
    fn set_flag(&mut self, _: u8, _: bool) {}
    fn perform(&mut self, _: ActionIndex, _: f64) -> Result<(), Halt> {
        Err(Halt::Unknown)
    }
    fn for_each(&mut self, _: Walk, _: &Program) -> Result<(), Halt> {
        Err(Halt::Unknown)
    }
    fn control(&mut self, _: Control, _: f64) -> Result<bool, Halt> {
        Err(Halt::Unknown)
    }
}

/// Runs a program from an address to its end, and gives the accumulator.
pub(crate) fn run<H: Host>(program: &Program, from: Address, host: &mut H) -> Result<f64, Halt> {
    let (mut x, mut kept) = (0.0, [0.0; KEPT]);
    let at = |index: u8| usize::from(index) % KEPT;
    let mut ops = program.0[from.0 as usize..].iter();
    while let Some(op) = ops.next() {
        let mut jump_on = |holds: bool, jump: Jump| {
            if holds == jump.wanted {
                ops = program.0[jump.to.0 as usize..].iter();
            }
        };
        match *op {
            Op::Number(number) => x = number,
            Op::AddNumber(number) => x += number,
            Op::MultiplyNumber(number) => x *= number,
            Op::DivideNumber(number) => x /= number,
            Op::FromNumber(number) => x = number - x,
            Op::WithNumber(operator, number) => x = operator.apply(x, number),
            Op::IsAbove(number) => x = f64::from(x > number),
            Op::IsBelow(number) => x = f64::from(x < number),

            Op::Load(bank, slot) => x = load(host, bank, slot)?,
            Op::AddStored(bank, slot) => x += load(host, bank, slot)?,
            Op::MultiplyStored(bank, slot) => x *= load(host, bank, slot)?,
            Op::FromStored(bank, slot) => x = load(host, bank, slot)? - x,
            Op::WithStored(operator, bank, slot) => x = operator.apply(x, load(host, bank, slot)?),
            Op::Fraction(bank, slot, number) => x = load(host, bank, slot)? / number,
            Op::Complement(bank, slot, number) => x = number - load(host, bank, slot)?,
            Op::MultiplyComplement(bank, slot, number) => x *= number - load(host, bank, slot)?,

            Op::Keep(index) => kept[at(index)] = x,
            Op::KeepAndLoad(index, bank, slot) => {
                kept[at(index)] = x;
                x = load(host, bank, slot)?;
            }
            Op::AddKept(index) => x += kept[at(index)],
            Op::MultiplyKept(index) => x *= kept[at(index)],
            Op::WithKept(operator, index) => x = operator.apply(kept[at(index)], x),
            Op::Clamp(index) => x = clamp(kept[at(index)], kept[at(index + 1)], x),
            Op::Random(index) => {
                let low = kept[at(index)];
                x = clamp(low + (x - low) * host.roll()?, low, x);
            }

            Op::Negate => x = -x,
            Op::Unary(operator) => x = operator.apply(x),
            Op::Curve(curve) => x = host.curve(curve, x),
            Op::Modified(quantity) => x = host.modified(quantity, x)?,
            Op::Chance if x.is_nan() => {}
            Op::Chance => x = f64::from(host.roll()? < x),
            Op::Amount => x = host.local(Local::Amount),
            Op::Level => x = host.local(Local::Level),
            Op::Local(local) => x = host.local(local),
            Op::Read(who, reading) => x = host.read(who, reading, None)?,
            Op::ReadFrom(ref it) => x = host.read(it.0, it.1, Some(it.2))?,
            Op::Call(ref it) => x = call(&it.0, &it.1, host)?,
            Op::Actors(ref condition) => x = host.count_actors(condition)?,
            Op::Nested(ref inner) => x = run(inner, Address::START, host)?,
            Op::Nth(ref entries) => {
                x = nth(x, entries).map_or(Ok(x), |it| run(it, Address::START, host))?;
            }
            Op::NthNumber(ref entries) => x = nth(x, entries).map_or(x, |it| *it),
            Op::With(id, ref body) => x = argument::run_with(id, x, body, host)?,
            Op::Argument(id) => x = host.argument(id),

            Op::Always(jump) => jump_on(jump.wanted, jump),
            Op::IfTrue(jump) => jump_on(truth(x), jump),
            Op::IfHolds(jump, ref it) => jump_on(is_finite(x, it, host) && truth(x), jump),
            Op::IfAbove(jump, it) => jump_on(x > it, jump),
            Op::IfBelow(jump, it) => jump_on(x < it, jump),
            Op::IfStored(bank, slot, jump) => jump_on(truth(load(host, bank, slot)?), jump),
            Op::IfStoredAbove(bank, slot, jump, it) => jump_on(load(host, bank, slot)? > it, jump),
            Op::IfStoredBelow(bank, slot, jump, it) => jump_on(load(host, bank, slot)? < it, jump),
            Op::IfChance(jump) => jump_on(!x.is_nan() && host.roll()? < x, jump),
            Op::IfFlag(bit, jump) => jump_on(host.local(Local::Flag(bit)) != 0.0, jump),
            Op::IfHolderHas(tag, jump) => {
                jump_on(host.read(Who::Holder, Reading::Has(tag), None)? > 0.0, jump);
            }
            Op::IfFinite(jump, ref it) => jump_on(is_finite(x, it, host), jump),

            // Adding zero turns -0 into 0, so that equal values have equal bits.
            Op::Let(slot, ref it) if is_finite(x, it, host) => host.define(slot, x + 0.0),
            Op::SetFlag(bit, ref it) if is_finite(x, it, host) => host.set_flag(bit, truth(x)),
            Op::Let(..) | Op::SetFlag(..) => {}
            Op::LetNumber(slot, number) => host.define(slot, number),
            Op::Perform(action) => {
                host.perform(action, x)?;
                // No partial result outlives a step, and saying so keeps them in registers.
                x = 0.0;
            }
            Op::ForEach(walk, ref body) => {
                host.for_each(walk, body)?;
                x = 0.0;
            }
            Op::Control(control, jump) => {
                jump_on(host.control(control, x)?, jump);
                x = 0.0;
            }
            Op::Stop => return Err(Halt::Stop),
        }
    }
    Ok(x)
}

#[inline(always)]
fn load(host: &mut impl Host, bank: Bank, slot: Slot) -> Result<f64, Halt> {
    let value = host.stored(bank, slot);
    if value.is_nan() {
        host.absent(bank, slot)
    } else {
        Ok(value)
    }
}

#[inline(always)]
fn is_finite(x: f64, formula: &Citation, host: &mut impl Host) -> bool {
    // `f64::is_finite` leaves the float registers on x86, and takes twice the instructions.
    let is_finite = !(x * 0.0).is_nan();
    if !is_finite {
        host.report(formula, x);
    }
    is_finite
}

#[inline(never)]
fn call(function: &Function, arguments: &[Program], host: &mut impl Host) -> Result<f64, Halt> {
    let mut values = SmallVec::<[f64; 8]>::new();
    for argument in arguments {
        values.push(run(argument, Address::START, host)?);
    }
    host.call(function, &values)
}
