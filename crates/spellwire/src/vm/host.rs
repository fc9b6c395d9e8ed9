//! What a program runs on.

use rand_pcg::Pcg64Mcg;

use super::{ActionIndex, Bank, Citation, Control, Program};
use crate::AttributeId;
use crate::formula::{ArgumentId, Curve, Function, Local, Quantity, Reading, Slot, Who};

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

/// A server's world, a client's, or a read-only view. One that only answers formulas leaves the
/// last four methods alone.
pub(crate) trait Host {
    fn scope(&mut self) -> Scope<'_>;
    /// A number that is missing from the scope, or is NaN there.
    fn absent(&mut self, bank: Bank, slot: Slot) -> Result<f64, Halt>;
    /// A roll for a scope that has no generator.
    fn roll(&mut self) -> Result<f64, Halt> {
        Err(Halt::Unknown)
    }
    fn read(&mut self, who: Who, reading: Reading, by: Option<Who>) -> Result<f64, Halt>;
    fn modified(&mut self, quantity: Quantity, x: f64) -> Result<f64, Halt>;
    fn call(&mut self, function: &Function, arguments: &[f64]) -> Result<f64, Halt>;
    fn count_actors(&mut self, condition: &Program) -> Result<f64, Halt>;
    /// Only the host that [`Request::With`](super::Request::With) makes has any.
    fn argument(&self, _: ArgumentId) -> f64 {
        f64::NAN
    }

    /// A step's formula gave a value that is not finite.
    fn report(&mut self, _: &Citation, _: f64) {}
    fn perform(&mut self, _: ActionIndex, _: f64) -> Result<(), Halt> {
        Err(Halt::Unknown)
    }
    fn for_each(&mut self, _: u32, _: &Program) -> Result<(), Halt> {
        Err(Halt::Unknown)
    }
    fn control(&mut self, _: Control, _: f64) -> Result<bool, Halt> {
        Err(Halt::Unknown)
    }
}

/// What a host lends to the instructions between two requests, so that those need no call. It holds
/// only references, so lending reads nothing that goes unused.
pub(crate) struct Scope<'a> {
    pub values: &'a mut [f64],
    /// Where in those each [`Bank`] starts.
    pub banks: &'a [u32; 4],
    pub level: &'a f64,
    pub amount: &'a f64,
    pub previous: &'a f64,
    /// The context's.
    pub flags: &'a mut u64,
    pub curves: &'a Vec<Curve>,
    pub rolls: Option<&'a mut Pcg64Mcg>,
    /// On a client, the attributes that only the server may modify, sorted.
    pub hidden: Option<&'a Vec<AttributeId>>,
}

impl Scope<'_> {
    #[inline(always)]
    pub fn place(&mut self, bank: Bank, slot: Slot) -> Option<&mut f64> {
        self.values
            .get_mut(self.banks[bank as usize] as usize + slot.index())
    }

    #[inline(always)]
    pub fn local(&self, local: Local) -> f64 {
        match local {
            Local::Level => *self.level,
            Local::Amount => *self.amount,
            Local::Previous => *self.previous,
            Local::Flag(bit) => f64::from(self.flag(bit)),
        }
    }

    /// A query may come from other rules, which had more curves.
    #[inline(always)]
    pub fn curve(&self, curve: u32, x: f64) -> f64 {
        match self.curves.get(curve as usize) {
            Some(curve) => curve.at(x),
            None => f64::NAN,
        }
    }

    #[inline(always)]
    pub fn is_hidden(&self, attribute: AttributeId) -> bool {
        self.hidden
            .is_some_and(|all| all.binary_search(&attribute).is_ok())
    }

    #[inline(always)]
    pub fn flag(&self, bit: u8) -> bool {
        *self.flags >> bit & 1 == 1
    }

    #[inline(always)]
    pub fn set_flag(&mut self, bit: u8, is_set: bool) {
        *self.flags = *self.flags & !(1 << bit) | u64::from(is_set) << bit;
    }

    #[inline(always)]
    pub fn define(&mut self, slot: Slot, value: f64) {
        if let Some(place) = self.place(Bank::Lets, slot) {
            *place = value;
        }
    }
}
