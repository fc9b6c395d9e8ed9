//! Playing a recording again.

use std::fmt;
use std::io::Read;

use super::check::{Check, Checker, Touched};
use super::entry::{Entry, RELEASE, Start};
use super::frame::FrameReader;
use super::tape::{Deck, Playback};
use super::{Input, ReplayError, Tape};
use crate::stored::content::{self, Version};
use crate::{Event, Tick, World};

/// A recording that is being played, one tick at a time. It holds one frame in memory.
pub struct Replay<R> {
    frames: FrameReader<R>,
    world: World,
    checker: Checker,
    recorded_by: String,
    verifies: bool,
    first_tick: Tick,
    ticks: u64,
    is_over: bool,
}

impl<R: Read> Replay<R> {
    /// Reads the start of a recording: its rules, and the world as it began.
    ///
    /// # Errors
    /// If it is no recording, or its start is damaged or cut short.
    pub fn open(source: R) -> Result<Self, ReplayError> {
        let (mut frames, version) = FrameReader::new(source)?;
        let start: Start =
            content::decode(version, &frames.read()?).map_err(ReplayError::unreadable)?;
        if !is_version(&start.release) {
            return Err(ReplayError::Damaged("it names no release of Spellwire"));
        }
        let rules = start.rules.compile().map_err(ReplayError::Rules)?;
        let (mut world, _) =
            World::from_snapshot(rules, start.world).map_err(ReplayError::Start)?;
        world.set_report(start.report);
        if start.has_walls {
            Input::SetWalls.repeat(&mut world)?;
        } else if start.has_space {
            Input::SetSpace.repeat(&mut world)?;
        }
        world.store.tape = Tape::new(Deck::Playing(Playback::new(version)));
        Ok(Self {
            frames,
            verifies: version == Version::WRITTEN && start.release == RELEASE,
            recorded_by: start.release,
            first_tick: world.tick(),
            world,
            checker: Checker::default(),
            ticks: 0,
            is_over: false,
        })
    }

    /// Plays one tick to its end, and verifies it if this replay [verifies](Self::verifies).
    /// Gives false once there is none left, and after an error.
    ///
    /// # Errors
    /// If the tick differs from the recorded one, or the recording is damaged or cut short here.
    pub fn step(&mut self) -> Result<bool, ReplayError> {
        self.world.store.events.truncate(0);
        if self.is_over {
            return Ok(false);
        }
        let played = self.play_tick();
        self.is_over |= played.is_err();
        played.map(|()| true)
    }

    fn play_tick(&mut self) -> Result<(), ReplayError> {
        if self.playback(|it| it.is_exhausted()) {
            let frame = self.frames.read()?;
            self.playback(|it| it.start(&frame))?;
        }
        loop {
            match self.playback(Playback::next_entry)? {
                Entry::Input(input) => input.repeat(&mut self.world)?,
                Entry::Answer(_) => self.playback(|it| it.out_of_step = true),
                Entry::Check(check) => return self.end_tick(&check, None),
                Entry::End(check, state_hash) => {
                    self.is_over = true;
                    if !self.playback(|it| it.is_exhausted()) || !self.frames.is_exhausted()? {
                        return Err(ReplayError::Damaged("something follows its end"));
                    }
                    return self.end_tick(&check, Some(state_hash));
                }
            }
        }
    }

    fn end_tick(&mut self, recorded: &Check, state_hash: Option<u64>) -> Result<(), ReplayError> {
        if self.verifies {
            self.verify(recorded, state_hash)?;
        }
        self.ticks = self.world.tick().0 - self.first_tick.0 + 1;
        Ok(())
    }

    fn verify(&mut self, recorded: &Check, state_hash: Option<u64>) -> Result<(), ReplayError> {
        let touched = Touched::take(&mut self.world);
        let (tick, played) = (self.world.tick(), self.checker.check(&self.world, touched));
        if played != *recorded
            || self.playback(|it| it.out_of_step)
            || state_hash.is_some_and(|hash| hash != self.world.state_hash())
        {
            return Err(ReplayError::Diverged {
                tick,
                actor: played.first_difference(recorded),
                recorded_by: self.recorded_by.clone(),
            });
        }
        Ok(())
    }

    fn playback<T>(&self, visit: impl FnOnce(&mut Playback) -> T) -> T {
        match self.world.store.tape.deck().as_deref_mut() {
            Some(Deck::Playing(playback)) => visit(playback),
            _ => unreachable!("nothing takes the tape out of a replay's world"),
        }
    }
}

/// Whether it is short and plain enough to be shown as one.
fn is_version(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic())
}

impl<R> Replay<R> {
    /// The version of Spellwire that made the recording, such as `0.1.0`.
    pub fn recorded_by(&self) -> &str {
        &self.recorded_by
    }

    /// Whether each tick is compared with the recorded one. Only the release that made a
    /// recording can do that. Any other repeats its calls to the end, and may get other results.
    pub fn verifies(&self) -> bool {
        self.verifies
    }

    /// The world, as the last [step](Replay::step) left it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        self.world.store.events.waiting()
    }

    /// How many ticks have been played, with those that were skipped as idle.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }
}

impl<R> fmt::Debug for Replay<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay")
            .field("world", &self.world)
            .finish_non_exhaustive()
    }
}
