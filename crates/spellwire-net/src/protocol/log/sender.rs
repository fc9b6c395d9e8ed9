//! The server's end of a log.

use std::collections::VecDeque;
use std::ops::Range;

use super::WINDOW;

/// Keeps bytes until they are acknowledged, and says which to send next.
#[derive(Debug, Default)]
pub(crate) struct LogSender {
    /// Everything from `acknowledged` on.
    bytes: VecDeque<u8>,
    acknowledged: i64,
    /// The first byte that has never been sent.
    sent: i64,
    /// Acknowledged ranges beyond a gap, in order.
    islands: VecDeque<Range<i64>>,
    lost: VecDeque<Range<i64>>,
}

impl LogSender {
    pub fn append(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
    }

    /// The position after the last byte.
    pub fn end(&self) -> i64 {
        self.acknowledged + self.bytes.len() as i64
    }

    /// The position up to which the client has everything.
    pub fn acknowledged(&self) -> i64 {
        self.acknowledged
    }

    /// How many bytes the client may still lack.
    pub fn backlog(&self) -> usize {
        self.bytes.len()
    }

    /// How many bytes have never been sent.
    pub fn unsent(&self) -> usize {
        (self.end() - self.sent) as usize
    }

    pub fn has_segment(&self) -> bool {
        !self.lost.is_empty() || self.sent < self.sendable_end()
    }

    /// Takes up to `room` bytes to send, lost ones first. Each range must be
    /// [`settle`](Self::settle)d once.
    pub fn next_segment(&mut self, room: usize) -> Option<Range<i64>> {
        let room = room as i64;
        let range = if let Some(lost) = self.lost.front_mut() {
            let range = lost.start..lost.end.min(lost.start + room);
            lost.start = range.end;
            self.lost.pop_front_if(|lost| lost.is_empty());
            range
        } else {
            let range = self.sent..self.sendable_end().min(self.sent + room);
            self.sent = range.end;
            range
        };
        (!range.is_empty()).then_some(range)
    }

    pub fn copy(&self, range: Range<i64>, out: &mut Vec<u8>) {
        let [start, end] = [range.start, range.end].map(|at| (at - self.acknowledged) as usize);
        let (front, back) = self.bytes.as_slices();
        let split = front.len();
        out.extend_from_slice(&front[start.min(split)..end.min(split)]);
        out.extend_from_slice(&back[start.saturating_sub(split)..end.saturating_sub(split)]);
    }

    /// Records what became of a segment.
    pub fn settle(&mut self, range: Range<i64>, arrived: bool) {
        if arrived {
            self.acknowledge(range);
            return;
        }
        match self.lost.back_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => self.lost.push_back(range),
        }
    }

    fn sendable_end(&self) -> i64 {
        self.end().min(self.acknowledged + WINDOW)
    }

    fn acknowledge(&mut self, range: Range<i64>) {
        if range.start > self.acknowledged {
            let is_before = |island: &Range<i64>| island.start < range.start;
            let place = self.islands.partition_point(is_before);
            return self.islands.insert(place, range);
        }
        let mut end = range.end;
        while let Some(next) = self.islands.pop_front_if(|next| next.start == end) {
            end = next.end;
        }
        self.bytes.drain(..(end - self.acknowledged) as usize);
        self.acknowledged = end;
        // A snapshot or an outage must not leave its buffer behind.
        if self.bytes.capacity() > 4096.max(8 * self.bytes.len()) {
            self.bytes.shrink_to(2 * self.bytes.len());
        }
    }
}
