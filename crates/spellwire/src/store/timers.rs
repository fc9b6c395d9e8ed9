//! The queue of timers: a wheel for the next few seconds, and a heap for the rest.
//!
//! A timer is never cancelled. It is only a hint to look at the state, which says whether it is
//! still meant.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::timer::{self, Moment};
use super::{Ref, Slab, Timer, TimerKind};
use crate::state::Age;
use crate::{Tick, TickRate, Time};

/// A byte picks a bucket.
const WHEEL: usize = 1 << u8::BITS;
const CHUNK: usize = 16;

/// Buckets are chains of small chunks, so that memory follows the number of timers.
struct Chunk {
    earlier: Option<Ref<Chunk>>,
    len: usize,
    timers: [Timer; CHUNK],
}

pub(crate) struct Timers {
    rate: TickRate,
    tick: Tick,
    tick_time: Time,
    /// The time that the last timer was set for, and its bucket. Crowds share one.
    last_set: (Time, Option<u8>),
    wheel: Box<[Option<Ref<Chunk>>; WHEEL]>,
    occupied: [u64; WHEEL / 64],
    chunks: Slab<Chunk>,
    far: BinaryHeap<Reverse<Timer>>,
    /// How long `far` may grow before the timers that are no longer meant are dropped.
    prune_at: usize,
    /// This tick's timers, the next one last.
    batch: Vec<Timer>,
    spare: Vec<Timer>,
    /// Timers that were set and fall due within this tick.
    sudden: BinaryHeap<Reverse<Timer>>,
}

impl Timers {
    pub fn new(rate: TickRate) -> Self {
        Self {
            rate,
            tick: Tick(0),
            tick_time: Time::ZERO,
            last_set: (Time::ZERO, None),
            wheel: Box::new([None; WHEEL]),
            occupied: [0; WHEEL / 64],
            chunks: Slab::default(),
            far: BinaryHeap::new(),
            prune_at: 64,
            batch: Vec::new(),
            spare: Vec::new(),
            sudden: BinaryHeap::new(),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, due: Time, kind: TimerKind, actor: u32, age: Age, subject: u32) {
        let Some(moment) = Moment::new(due, kind) else {
            return;
        };
        if due != self.last_set.0 {
            self.last_set = (due, self.bucket_for(due));
        }
        match self.last_set.1 {
            Some(bucket) => self.push_near(bucket.into(), Timer::new(moment, actor, age, subject)),
            None => self.set_off_the_wheel(moment, actor, age, subject),
        }
    }

    #[inline(always)]
    fn bucket_for(&self, due: Time) -> Option<u8> {
        let tick = self.rate.tick_at(due);
        let is_near = due > self.tick_time && tick.0.wrapping_sub(self.tick.0) < WHEEL as u64;
        is_near.then_some(tick.0 as u8)
    }

    /// It takes the parts of a timer, so that its caller need not build one in memory.
    #[inline(never)]
    fn set_off_the_wheel(&mut self, moment: Moment, actor: u32, age: Age, subject: u32) {
        let timer = Timer::new(moment, actor, age, subject);
        if timer.due() <= self.tick_time {
            self.sudden.push(Reverse(timer));
        } else {
            self.far.push(Reverse(timer));
        }
    }

    /// The caller gives it its first timer.
    #[inline(never)]
    fn add_chunk(&mut self, bucket: usize) -> &mut Chunk {
        let earlier = self.wheel[bucket];
        let chunk = self.chunks.recycle(|| Chunk {
            earlier,
            len: 0,
            timers: [Timer::default(); CHUNK],
        });
        self.wheel[bucket] = Some(chunk);
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        let chunk = &mut self.chunks[chunk];
        chunk.earlier = earlier;
        chunk
    }

    #[inline(always)]
    fn push_near(&mut self, bucket: usize, timer: Timer) {
        if let Some(chunk) = self.wheel[bucket].map(|chunk| &mut self.chunks[chunk])
            && let Some(slot) = chunk.timers.get_mut(chunk.len)
        {
            *slot = timer;
            chunk.len += 1;
        } else {
            let chunk = self.add_chunk(bucket);
            (chunk.timers[0], chunk.len) = (timer, 1);
        }
    }

    /// Moves to a tick that has no timers, nor have those that it skips. Gives its time.
    #[inline]
    pub fn pass_to(&mut self, tick: Tick) -> Time {
        self.tick = tick;
        self.tick_time = self.rate.time_of(tick);
        self.last_set = (Time::ZERO, None);
        self.tick_time
    }

    /// Moves to a tick, and gives its time. No timer may be due on those that it skips.
    #[inline]
    pub fn begin(&mut self, tick: Tick) -> Time {
        let time = self.pass_to(tick);
        let bucket = tick.0 as usize % WHEEL;
        if self.wheel[bucket].is_some() {
            self.empty_bucket(bucket);
        }
        while let Some(&Reverse(timer)) = self
            .far
            .peek()
            .filter(|next| next.0.due() <= self.tick_time)
        {
            self.far.pop();
            self.batch.push(timer);
        }
        if self.batch.len() > 1 {
            timer::sort(&mut self.batch, &mut self.spare);
        }
        time
    }

    fn empty_bucket(&mut self, bucket: usize) {
        self.occupied[bucket / 64] &= !(1 << (bucket % 64));
        let mut next = self.wheel[bucket].take();
        while let Some(place) = next {
            let chunk = &self.chunks[place];
            match chunk.timers[..chunk.len] {
                [only] => self.batch.push(only),
                ref several => self.batch.extend(several.iter().rev()),
            }
            next = chunk.earlier;
            self.chunks.release(place);
        }
    }

    /// The next timer of this tick, and whether it was set within the tick.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Timer, bool)> {
        if self.has_sudden()
            && let Some(timer) = self.pop_sudden()
        {
            return Some((timer, true));
        }
        Some((self.batch.pop()?, false))
    }

    /// The next timer, if it was set within the tick.
    #[inline(never)]
    fn pop_sudden(&mut self) -> Option<Timer> {
        let Reverse(sudden) = self.sudden.peek()?;
        if self.batch.last().is_some_and(|planned| planned <= sudden) {
            return None;
        }
        Some(self.sudden.pop()?.0)
    }

    /// This tick's timers that are still to fire, the next one last.
    #[inline]
    pub fn planned(&self) -> &[Timer] {
        &self.batch
    }

    #[inline]
    pub fn has_due(&self) -> bool {
        !self.batch.is_empty() || self.has_sudden()
    }

    #[inline]
    pub fn has_sudden(&self) -> bool {
        !self.sudden.is_empty()
    }

    /// The first tick after this one that has a timer.
    #[inline]
    pub fn next_tick(&self) -> Option<Tick> {
        let far = self
            .far
            .peek()
            .map(|timer| self.rate.tick_at(timer.0.due()));
        let mut ahead = 1;
        while ahead < WHEEL {
            let bucket = (self.tick.0 as usize % WHEEL + ahead) % WHEEL;
            match self.occupied[bucket / 64] >> (bucket % 64) {
                0 => ahead += 64 - bucket % 64,
                bits => {
                    let near = Tick(self.tick.0 + ahead as u64 + u64::from(bits.trailing_zeros()));
                    return Some(far.map_or(near, |far| far.min(near)));
                }
            }
        }
        far
    }

    /// Drops every timer, and moves to a tick.
    pub fn reset(&mut self, tick: Tick) {
        for word in 0..self.occupied.len() {
            while self.occupied[word] != 0 {
                self.empty_bucket(word * 64 + self.occupied[word].trailing_zeros() as usize);
            }
        }
        self.far.clear();
        self.batch.clear();
        self.sudden.clear();
        self.begin(tick);
    }

    /// The distant timers, once they have doubled in number since they were last pruned.
    pub fn take_for_pruning(&mut self) -> Option<Vec<Reverse<Timer>>> {
        (self.far.len() > self.prune_at).then(|| std::mem::take(&mut self.far).into_vec())
    }

    pub fn return_pruned(&mut self, mut kept: Vec<Reverse<Timer>>) {
        kept.sort_unstable();
        kept.dedup();
        self.prune_at = 2 * kept.len() + 64;
        self.far = kept.into();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn skipping_to_each_next_tick_gives_every_timer_in_order_on_its_tick(start in 0..1000u64, mut dues in prop::collection::vec(1..20_000_000u64, 1..200)) {
            let rate = TickRate::default();
            let mut timers = Timers::new(rate);
            timers.reset(Tick(start));
            let origin = rate.time_of(Tick(start));
            for &due in &dues {
                timers.set(origin + Time::from_micros(due), TimerKind::Wait, 0, Age(0), 0);
            }
            let mut fired = Vec::new();
            while let Some(tick) = timers.next_tick() {
                timers.begin(tick);
                while let Some((timer, _)) = timers.pop() {
                    prop_assert_eq!(rate.tick_at(timer.due()), tick);
                    fired.push((timer.due() - origin).micros());
                }
            }
            dues.sort_unstable();
            prop_assert_eq!(fired, dues);
        }
    }
}
