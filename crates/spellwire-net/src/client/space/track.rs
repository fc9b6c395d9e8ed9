//! Where another actor has lately been seen, and so where it is between those times.

use std::collections::VecDeque;

use spellwire::Rules;

use super::{Easing, Moment, Pose};
use crate::protocol::Beat;
use crate::protocol::sighting::{JUMP_CYCLE, Sighting};

/// The most sightings that wait to be drawn.
const KEPT: usize = 256;

#[derive(Clone, Copy, Debug)]
struct Sample {
    beat: Beat,
    /// If the actor stood still before, the beat until which it is thought to have.
    quiet_until: Beat,
    is_moving: bool,
    pose: Pose,
}

/// Empty if the rules have no `[movement]`. It never runs on past its newest sighting, which could
/// draw an actor inside a wall: it waits there, and then eases on.
#[derive(Debug, Default)]
pub(in crate::client) struct Track {
    /// Oldest first.
    samples: VecDeque<Sample>,
    easing: Easing,
}

impl Track {
    /// Takes a sighting from the end of `beat`, which came with no word of the actor on the earlier beat
    /// `heard`. If it continues a motion, gives the beat from which the client has waited for it.
    pub fn add(&mut self, seen: Sighting, beat: Beat, heard: Beat, moment: Moment) -> Option<Beat> {
        let place = self.samples.partition_point(|it| it.beat <= beat);
        let earlier = place.checked_sub(1).map(|place| self.samples[place]);
        if earlier.map_or(!self.samples.is_empty(), |it| it.beat == beat) {
            return None;
        }
        let known = earlier.map_or(seen.jumps, |it| it.pose.jumps);
        let pose = Pose {
            position: seen.position,
            facing: seen.facing,
            walking: seen.is_walking,
            jumps: known.wrapping_add(seen.jumps.wrapping_sub(known) % JUMP_CYCLE),
        };
        let sample = Sample {
            beat,
            quiet_until: heard,
            is_moving: seen.is_moving,
            pose,
        };
        let (before, is_newest) = (self.at(moment.viewed), place == self.samples.len());
        self.samples.insert(place, sample);
        if let Some((before, after)) = before.zip(self.at(moment.viewed)) {
            self.easing.absorb(moment.now, before, after);
        }
        let is_past = |it: &Sample| it.beat as f64 <= moment.viewed - 1.0;
        while self.samples.len() > KEPT || self.samples.get(1).is_some_and(is_past) {
            self.samples.pop_front();
        }
        let continued = earlier.filter(|it| it.is_moving && seen.is_moving && is_newest);
        continued.map(|it| it.beat)
    }

    /// A sighting made whole, unless it is partial and nothing recent is there to go by. The
    /// server is then about to learn of the loss, and send a whole one.
    pub fn completed(&self, seen: Sighting, beat: Beat, rules: &Rules) -> Option<Sighting> {
        if !seen.is_partial {
            return Some(seen);
        }
        let earlier = self.samples.iter().rfind(|it| it.beat <= beat)?;
        let is_recent = beat - earlier.beat <= Beat::from(rules.tick_rate().get());
        (is_recent && earlier.pose.jumps % JUMP_CYCLE == seen.jumps)
            .then(|| seen.near(rules.up(), earlier.pose.position))
    }

    /// Keeps the newest sighting alone.
    pub fn freeze(&mut self) {
        self.samples.drain(..self.samples.len().saturating_sub(1));
    }

    /// The pose at the end of a beat, or between two.
    pub fn at(&self, beat: f64) -> Option<Pose> {
        let place = self.samples.partition_point(|it| it.beat as f64 <= beat);
        let earlier = self.samples.get(place.saturating_sub(1))?;
        let Some(later) = self.samples.get(place).filter(|_| place > 0) else {
            return Some(earlier.pose);
        };
        let start = match earlier.is_moving {
            true => earlier.beat,
            false => earlier.beat.max(later.quiet_until),
        };
        let share = (beat - start as f64) / (later.beat - start).max(1) as f64;
        Some(earlier.pose.toward(later.pose, share))
    }

    pub fn drawn(&self, moment: Moment) -> Option<Pose> {
        Some(self.easing.applied(moment.now, self.at(moment.viewed)?))
    }
}
