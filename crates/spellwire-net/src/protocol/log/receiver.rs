//! The client's end of a log.

use std::collections::BTreeMap;

use spellwire_wire::WireError;

use super::WINDOW;
use crate::protocol::Low;

/// Puts segments back in order.
#[derive(Debug, Default)]
pub(crate) struct LogReceiver {
    /// Bytes in order, up to `received`; the first `consumed` have been read.
    bytes: Vec<u8>,
    consumed: usize,
    received: i64,
    /// Segments beyond a gap, by position.
    early: BTreeMap<i64, Vec<u8>>,
}

impl LogReceiver {
    pub fn insert(&mut self, offset: Low<20>, segment: &[u8]) -> Result<(), WireError> {
        let start = offset.expand(self.received);
        if start + segment.len() as i64 > self.received + WINDOW {
            return Err(WireError::Invalid("a log segment lies beyond the window"));
        }
        if start > self.received {
            let kept = self.early.entry(start).or_default();
            kept.extend(segment.iter().skip(kept.len()));
            return Ok(());
        }
        self.bytes.drain(..std::mem::take(&mut self.consumed));
        self.extend(start, segment);
        while let Some(next) = self
            .early
            .first_entry()
            .filter(|next| *next.key() <= self.received)
        {
            let (start, segment) = next.remove_entry();
            self.extend(start, &segment);
        }
        Ok(())
    }

    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.consumed..]
    }

    pub fn consume(&mut self, count: usize) {
        self.consumed += count;
    }

    /// The position up to which everything has been read.
    pub fn position(&self) -> i64 {
        self.received - self.unread().len() as i64
    }

    fn extend(&mut self, start: i64, segment: &[u8]) {
        let new = segment
            .get((self.received - start) as usize..)
            .unwrap_or_default();
        self.bytes.extend_from_slice(new);
        self.received += new.len() as i64;
    }
}
