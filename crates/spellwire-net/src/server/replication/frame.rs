//! What one send tells a group: encoded once, and copied to each of its clients.

use std::ops::Range;
use std::sync::Arc;

use spellwire::ActorId;

use crate::protocol::field::Field;

/// A field of an actor.
pub(in crate::server) type FieldKey = (ActorId, Field);

/// The place of a record among the events of one send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::server) enum Rank {
    Arrival,
    /// By its position among them.
    Event(usize),
    Departure,
    /// After every record.
    End,
}

/// What kind of news a record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::server) enum News {
    /// An actor came or went.
    Roster,
    /// For observers only: the owner has it among its own events.
    Event(ActorId),
    /// As any event, and it may be left out for a client that is behind.
    Cue(ActorId),
}

/// Pieces of bytes, each with a label.
#[derive(Debug)]
pub(in crate::server) struct Pieces<T> {
    pub bytes: Vec<u8>,
    /// Each label, and where its piece ends.
    labels: Vec<(T, usize)>,
}

impl<T> Pieces<T> {
    const EMPTY: Self = Self {
        bytes: Vec::new(),
        labels: Vec::new(),
    };
}

impl<T> Default for Pieces<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Copy> Pieces<T> {
    /// Labels the bytes that were added since the last label.
    pub fn label(&mut self, label: T) {
        self.labels.push((label, self.bytes.len()));
    }

    pub fn relabel(&mut self, label: T) {
        self.labels.iter_mut().for_each(|it| it.0 = label);
    }

    pub fn labels(&self) -> impl Iterator<Item = T> {
        self.labels.iter().map(|&(label, _)| label)
    }

    /// Appends the `wanted` pieces to `out`, neighbours in one copy.
    pub fn copy(&self, out: &mut Vec<u8>, wanted: impl FnMut(T) -> bool) {
        self.copy_range(0..self.labels.len(), out, wanted);
    }

    fn copy_range(
        &self,
        range: Range<usize>,
        out: &mut Vec<u8>,
        mut wanted: impl FnMut(T) -> bool,
    ) {
        let start = self.labels[..range.start].last().map_or(0, |&(_, end)| end);
        let (mut run, mut piece) = (start, start);
        for &(label, end) in &self.labels[range] {
            if !wanted(label) {
                out.extend_from_slice(&self.bytes[run..piece]);
                run = end;
            }
            piece = end;
        }
        out.extend_from_slice(&self.bytes[run..piece]);
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.labels.clear();
    }
}

#[derive(Debug, Default)]
pub(in crate::server) struct Frame {
    /// Records for the log, by rank.
    pub records: Pieces<(Rank, News)>,
    /// Fields that changed.
    pub updates: Pieces<FieldKey>,
    /// The labels of `updates`, for packets in flight to share.
    pub keys: Option<Arc<[FieldKey]>>,
    /// The record that a newcomer gets in place of all this. Empty until one needs it.
    pub roster: Vec<u8>,
}

impl Frame {
    pub fn clear(&mut self) {
        self.records.clear();
        self.updates.clear();
        self.keys = None;
        self.roster = Vec::new();
    }

    pub fn seal(&mut self) {
        self.keys = (!self.updates.bytes.is_empty()).then(|| self.updates.labels().collect());
    }
}

/// Copies the records that a client shares with others into its log, in the order of their events,
/// and stops wherever one of its own belongs.
pub(in crate::server) struct Merge<'a> {
    phases: &'a Pieces<Rank>,
    group: &'a Pieces<(Rank, News)>,
    /// The game's messages to this client, each with the position of the event that follows it.
    messages: Pieces<usize>,
    messages_done: usize,
    own: Option<ActorId>,
    skips_cues: bool,
    /// How many pieces of `phases` and of `group` are done.
    done: (usize, usize),
    /// A record has changed what an index means.
    pub changed_roster: bool,
}

impl<'a> Merge<'a> {
    pub fn new(
        phases: Option<&'a Pieces<Rank>>,
        frame: Option<&'a Frame>,
        messages: Pieces<usize>,
        own: Option<ActorId>,
        skips_cues: bool,
    ) -> Self {
        static NO_PHASES: Pieces<Rank> = Pieces::EMPTY;
        static NO_RECORDS: Pieces<(Rank, News)> = Pieces::EMPTY;
        Self {
            phases: phases.unwrap_or(&NO_PHASES),
            group: frame.map_or(&NO_RECORDS, |frame| &frame.records),
            own,
            skips_cues,
            done: (0, 0),
            messages,
            messages_done: 0,
            changed_roster: false,
        }
    }

    /// The rank of the next record that would be copied.
    pub fn next_rank(&self) -> Rank {
        let mut records = self.group.labels[self.done.1..].iter();
        let record = records.find(|((_, news), _)| self.wants(*news));
        let phase = self.phases.labels.get(self.done.0);
        let next = record.map_or(Rank::End, |((rank, _), _)| *rank);
        let next = phase.map_or(next, |(rank, _)| next.min(*rank));
        let message = self.messages.labels.get(self.messages_done);
        message.map_or(next, |(position, _)| {
            next.min(position.checked_sub(1).map_or(Rank::Arrival, Rank::Event))
        })
    }

    pub fn has_messages(&self) -> bool {
        !self.messages.labels.is_empty()
    }

    pub fn copy_before(&mut self, limit: Rank, out: &mut Vec<u8>) {
        while let Some(&(position, _)) = self.messages.labels.get(self.messages_done)
            && Rank::Event(position) <= limit
        {
            self.copy_shared_before(Rank::Event(position), out);
            self.messages
                .copy_range(self.messages_done..self.messages_done + 1, out, |_| true);
            self.messages_done += 1;
        }
        self.copy_shared_before(limit, out);
    }

    /// As [`Self::copy_before`], but the messages wait.
    pub fn copy_shared_before(&mut self, limit: Rank, out: &mut Vec<u8>) {
        while let Some(&(rank, _)) = self
            .phases
            .labels
            .get(self.done.0)
            .filter(|it| it.0 < limit)
        {
            self.copy_group_before(rank, out);
            self.phases
                .copy_range(self.done.0..self.done.0 + 1, out, |_| true);
            self.done.0 += 1;
        }
        self.copy_group_before(limit, out);
    }

    fn copy_group_before(&mut self, limit: Rank, out: &mut Vec<u8>) {
        let ahead = &self.group.labels[self.done.1..];
        let count = if limit == Rank::End {
            ahead.len()
        } else {
            ahead.partition_point(|((rank, _), _)| *rank < limit)
        };
        if count == 0 {
            return;
        }
        let range = self.done.1..self.done.1 + count;
        self.done.1 = range.end;
        self.group.copy_range(range, out, |(_, news)| {
            self.changed_roster |= matches!(news, News::Roster);
            self.wants(news)
        });
    }

    fn wants(&self, news: News) -> bool {
        match news {
            News::Roster => true,
            News::Event(actor) => Some(actor) != self.own,
            News::Cue(actor) => Some(actor) != self.own && !self.skips_cues,
        }
    }
}
