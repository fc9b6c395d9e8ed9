//! Writing a recording.

use std::io::{self, Write};

use super::check::{Checker, Touched};
use super::entry::{Entry, RELEASE, RulesText, Start};
use super::frame::{FrameWriter, MAX_FRAME_BYTES, check_size};
use super::tape::Deck;
use super::{Input, Tape};
use crate::save::Snapshot;
use crate::store::Follower;
use crate::stored::content;
use crate::{Time, World};

/// The game time between frames, and so the most that a killed process loses.
const FRAME_TIME: Time = Time::from_micros(100_000);

pub(super) struct Recorder {
    /// After an error, nothing more is written.
    frames: io::Result<FrameWriter>,
    pending: Vec<u8>,
    /// How much of `pending` is whole ticks.
    whole: usize,
    next_frame: Time,
    checker: Checker,
}

impl Recorder {
    pub fn write(&mut self, entry: &Entry) {
        if self.frames.is_ok() {
            content::append(entry, &mut self.pending);
        }
        if self.pending.len() > MAX_FRAME_BYTES {
            // The frame is refused, which ends the recording before it takes more memory.
            self.flush();
        }
    }

    fn end_tick(&mut self, world: &World, touched: Touched) {
        let check = self.checker.check(world, touched);
        self.write(&Entry::Check(check));
        self.whole = self.pending.len();
        if world.now() >= self.next_frame {
            self.next_frame = world.now() + FRAME_TIME;
            self.flush();
        }
    }

    fn flush(&mut self) {
        if let Ok(frames) = &mut self.frames
            && let Err(error) =
                check_size(&self.pending).and_then(|()| frames.write(&content::pack(&self.pending)))
        {
            self.frames = Err(error);
        }
        self.pending.clear();
        self.whole = 0;
    }

    fn finish(&mut self, world: &World, touched: Touched) -> io::Result<()> {
        let check = self.checker.check(world, touched);
        self.write(&Entry::End(check, world.state_hash()));
        self.flush();
        std::mem::replace(&mut self.frames, Err(io::ErrorKind::Other.into())).map(drop)
    }
}

/// A world that is dropped, in a panic say, leaves every tick that it ended.
impl Drop for Recorder {
    fn drop(&mut self) {
        if self.whole > 0 {
            self.pending.truncate(self.whole);
            self.flush();
        }
    }
}

impl World {
    /// Starts to record, from any tick, for a [`Replay`](super::Replay). The sink is written to
    /// and flushed ten times in a second of game time, from within [`World::step`].
    ///
    /// While it records, a world hashes on each tick the actors that changed in it.
    ///
    /// # Errors
    /// If the sink fails, or the world is too large to save, recording already or a client's.
    pub fn record(&mut self, sink: impl Write + Send + 'static) -> io::Result<()> {
        self.check().authority().map_err(io::Error::other)?;
        if self.is_recording() {
            return Err(io::Error::other("the world is recording already"));
        }
        // A recording does not hold where actors have been, so the world may not know either.
        self.store.forget_trails();
        self.store.actors.track_changes(Follower::Recording, false);
        let start = Start {
            release: RELEASE.into(),
            rules: RulesText::of(&self.rules),
            world: Snapshot::of(self),
            report: self.store.report,
            has_space: self.store.space_holds_positions,
            has_walls: self.store.space.is_some() && !self.store.space_holds_positions,
        };
        let start = content::encode(&start).map_err(io::Error::other)?;
        let mut frames = FrameWriter::new(Box::new(sink))?;
        frames.write(&start)?;
        self.store.tape = Tape::new(Deck::Recording(Box::new(Recorder {
            frames: Ok(frames),
            pending: Vec::new(),
            whole: 0,
            next_frame: self.now(),
            checker: Checker::default(),
        })));
        Ok(())
    }

    /// Whether it is recording. If the sink fails this turns false, the world goes on, and
    /// [`World::stop_recording`] gives the error.
    pub fn is_recording(&self) -> bool {
        let deck = self.store.tape.deck();
        matches!(deck.as_deref(), Some(Deck::Recording(it)) if it.frames.is_ok())
    }

    /// Ends the recording, if there is one. Without this, it reads as cut short.
    ///
    /// # Errors
    /// If the sink has failed, now or earlier.
    pub fn stop_recording(&mut self) -> io::Result<()> {
        let (tape, touched) = (std::mem::take(&mut self.store.tape), Touched::take(self));
        self.store.actors.track_changes(Follower::Recording, false);
        match tape.deck().as_deref_mut() {
            Some(Deck::Recording(recorder)) => recorder.finish(self, touched),
            _ => Ok(()),
        }
    }

    /// Records the end of this tick, and the input that leaves it.
    #[cold]
    pub(crate) fn note_leaving_tick(&mut self, input: Input) {
        self.finish_tick();
        if !self.is_recording() {
            return;
        }
        let touched = Touched::take(self);
        if let Some(Deck::Recording(recorder)) = self.store.tape.deck().as_deref_mut() {
            recorder.end_tick(self, touched);
            recorder.write(&Entry::Input(input));
        }
    }
}
