//! Where a world meets its recording: calls and answers are written to it, or answers read.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::entry::{Entry, Reply};
use super::recorder::Recorder;
use super::{Input, ReplayError};
use crate::stored::content::{self, Version};

/// It has a lock because some questions are put while the world is only borrowed.
#[derive(Default)]
pub(crate) struct Tape(Option<Box<Mutex<Deck>>>);

pub(super) enum Deck {
    Recording(Box<Recorder>),
    Playing(Playback),
}

/// The frame that is being played.
pub(super) struct Playback {
    version: Version,
    frame: Vec<u8>,
    at: usize,
    /// The engine has asked what the recorded one did not, or left an answer unasked for.
    pub out_of_step: bool,
}

impl Playback {
    pub fn new(version: Version) -> Self {
        Self {
            version,
            frame: Vec::new(),
            at: 0,
            out_of_step: false,
        }
    }

    pub fn start(&mut self, frame: &[u8]) -> Result<(), ReplayError> {
        let frame = content::unpack(self.version, frame).map_err(ReplayError::unreadable)?;
        (self.frame, self.at) = (frame.into_owned(), 0);
        Ok(())
    }

    pub fn is_exhausted(&self) -> bool {
        self.at == self.frame.len()
    }

    /// The next entry, and the position after it.
    fn peek(&self) -> Result<(Entry, usize), ReplayError> {
        let (entry, rest) =
            content::read(self.version, &self.frame[self.at..]).map_err(ReplayError::unreadable)?;
        Ok((entry, self.frame.len() - rest.len()))
    }

    pub fn next_entry(&mut self) -> Result<Entry, ReplayError> {
        let (entry, end) = self.peek()?;
        self.at = end;
        Ok(entry)
    }

    /// Another release may ask other questions. It gets the next answer if that is of the right
    /// kind, and the next input sets it right again.
    fn answer<T: Reply>(&mut self) -> T {
        if let Ok((Entry::Answer(answer), end)) = self.peek()
            && let Some(reply) = T::from_answer(answer)
        {
            self.at = end;
            return reply;
        }
        self.out_of_step = true;
        T::default()
    }
}

impl Tape {
    pub(super) fn new(deck: Deck) -> Self {
        Self(Some(Box::new(Mutex::new(deck))))
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn deck(&self) -> Option<MutexGuard<'_, Deck>> {
        Some(
            self.0
                .as_ref()?
                .lock()
                .unwrap_or_else(PoisonError::into_inner),
        )
    }

    /// Records a call, before it runs.
    #[inline]
    pub fn note(&self, input: impl FnOnce() -> Input) {
        if self.is_on() {
            self.write(|| Entry::Input(input()));
        }
    }

    /// Puts a question to the game and records the answer or, in a replay, gives the recorded one.
    #[inline]
    pub fn ask<T: Reply>(&self, game: impl FnOnce() -> T) -> T {
        if !self.is_on() {
            return game();
        }
        if let Some(Deck::Playing(playback)) = self.deck().as_deref_mut() {
            return playback.answer();
        }
        let reply = game();
        self.write(|| Entry::Answer(reply.clone().into_answer()));
        reply
    }

    #[cold]
    #[inline(never)]
    fn write(&self, entry: impl FnOnce() -> Entry) {
        if let Some(Deck::Recording(recorder)) = self.deck().as_deref_mut() {
            recorder.write(&entry());
        }
    }
}
