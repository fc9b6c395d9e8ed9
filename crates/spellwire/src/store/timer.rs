//! One timer, and the order in which timers fire.

use std::cmp::Reverse;

use crate::Time;
use crate::state::Age;

const KIND_BITS: u32 = 3;
/// From this many timers on, sorting by digits beats comparing.
const MANY: usize = 256;
const DIGIT_BITS: u32 = 9;

/// In the order in which one actor's timers fire at the same instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimerKind {
    Cooldown,
    Execution,
    Expiry,
    Landing,
    Wait,
    Timeout,
    Queued,
    /// The end of a summon's time.
    Departure,
}

impl TimerKind {
    #[inline]
    pub fn is_of_instance(self) -> bool {
        matches!(self, Self::Execution | Self::Expiry)
    }
}

/// A time and a kind of timer, as one number that sorts by both.
#[derive(Clone, Copy)]
pub(super) struct Moment(u64);

impl Moment {
    /// There is none for a time that never comes.
    #[inline]
    pub fn new(due: Time, kind: TimerKind) -> Option<Self> {
        let fits = due.micros() >> (u64::BITS - KIND_BITS) == 0;
        fits.then_some(Self(due.micros() << KIND_BITS | kind as u64))
    }
}

/// Timers fire in the order of their fields, none of which depends on where things are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(4))]
pub(crate) struct Timer {
    due_and_kind: u64,
    /// The actor's index.
    pub actor: u32,
    /// Of the instance or activation; for a cooldown, its group.
    pub age: Age,
    /// The instance's or activation's place.
    pub subject: u32,
}

impl Timer {
    #[inline]
    pub(super) fn new(moment: Moment, actor: u32, age: Age, subject: u32) -> Self {
        Self {
            due_and_kind: moment.0,
            actor,
            age,
            subject,
        }
    }

    #[inline]
    pub fn due(self) -> Time {
        Time::from_micros(self.due_and_kind >> KIND_BITS)
    }

    #[inline]
    pub fn kind(self) -> TimerKind {
        match self.due_and_kind % (1 << KIND_BITS) {
            0 => TimerKind::Cooldown,
            1 => TimerKind::Execution,
            2 => TimerKind::Expiry,
            3 => TimerKind::Landing,
            4 => TimerKind::Wait,
            5 => TimerKind::Timeout,
            6 => TimerKind::Queued,
            _ => TimerKind::Departure,
        }
    }

    /// One wide comparison has no branches to mispredict.
    #[inline]
    fn turn(&self) -> u128 {
        u128::from(self.due_and_kind) << 64 | u128::from(self.actor) << 32 | u128::from(self.age.0)
    }
}

/// Puts one tick's timers in order, the next one last. `spare` is a buffer to work in.
#[inline(never)]
pub(super) fn sort(timers: &mut [Timer], spare: &mut Vec<Timer>) {
    if timers.is_sorted_by_key(|timer| Reverse(timer.turn())) {
        return;
    }
    if timers.len() < MANY {
        return timers.sort_unstable_by_key(|timer| Reverse(timer.turn()));
    }
    sort_by_digits(timers, spare);
    for tied in timers.chunk_by_mut(|a, b| a.actor == b.actor && a.due_and_kind == b.due_and_kind) {
        if tied.len() > 1 {
            tied.sort_unstable_by_key(|timer| Reverse(timer.age));
        }
    }
}

/// Sorts by everything but age. A tick lasts at most a second, so the key fits its 64 bits.
fn sort_by_digits(timers: &mut [Timer], spare: &mut Vec<Timer>) {
    let (mut first, mut last, mut actors) = (u64::MAX, 0, 0);
    for timer in &*timers {
        first = first.min(timer.due_and_kind);
        last = last.max(timer.due_and_kind);
        actors |= timer.actor;
    }
    let actor_bits = u32::BITS - actors.leading_zeros();
    let bits = actor_bits + u64::BITS - (last - first).leading_zeros();

    if spare.len() < timers.len() {
        spare.resize(timers.len(), Timer::default());
    }
    let key =
        |timer: &Timer| !((timer.due_and_kind - first) << actor_bits | u64::from(timer.actor));
    let (mut from, mut to) = (&mut spare[..timers.len()], timers);
    let passes = bits.div_ceil(DIGIT_BITS);
    if passes % 2 == 0 {
        std::mem::swap(&mut from, &mut to);
    } else {
        from.copy_from_slice(to);
    }
    for pass in 0..passes {
        deal(from, to, |timer| key(timer) >> (pass * DIGIT_BITS));
        std::mem::swap(&mut from, &mut to);
    }
}

/// Copies timers in the order of their keys' lowest digit, and otherwise as they are.
#[inline]
fn deal(from: &[Timer], to: &mut [Timer], key: impl Fn(&Timer) -> u64) {
    let digit = |timer| key(timer) as usize % (1 << DIGIT_BITS);
    let mut places = [0u32; 1 << DIGIT_BITS];
    for timer in from {
        places[digit(timer)] += 1;
    }
    let mut next = 0;
    for place in &mut places {
        next += std::mem::replace(place, next);
    }
    for timer in from {
        let place = &mut places[digit(timer)];
        to[*place as usize] = *timer;
        *place += 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn many_timers_sort_as_their_fields_compare(
            spread in prop::sample::select(&[1, 3, 20_000, 1_000_000][..]),
            actors in prop::sample::select(&[1, 40, 100_000, u32::MAX][..]),
            drawn in prop::collection::vec(any::<(u64, bool, u32, u32)>(), MANY..3 * MANY),
        ) {
            let timer = |(due, expires, actor, age): (u64, bool, u32, u32)| {
                let kind = if expires { TimerKind::Expiry } else { TimerKind::Execution };
                let moment = Moment::new(Time::from_micros(7_000_000 + due % spread), kind)?;
                Some(Timer::new(moment, actor % actors, Age(age), 0))
            };
            let mut timers: Vec<Timer> = drawn.into_iter().filter_map(timer).collect();
            let mut expected = timers.clone();
            expected.sort_by_key(|&timer| Reverse(timer));
            sort(&mut timers, &mut Vec::new());
            prop_assert_eq!(timers, expected);
        }
    }
}
