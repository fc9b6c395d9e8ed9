//! Packs what a client is owed into packets, within its byte budget.

use std::time::Duration;

use spellwire::{ActorId, Rules, TickRate};
use spellwire_wire::{Wire, WireError};

use super::ConnectionStats;
use super::audience::Audience;
use super::flight::{Cargo, Flight};
use super::overdue::Overdue;
use super::portrait::Portraits;
use crate::ServerConfig;
use crate::bucket::Bucket;
use crate::limits::{MAX_PACKET_BYTES, MAX_PACKETS_PER_SEND, MIN_BYTE_BUDGET};
use crate::log::LogSender;
use crate::protocol::{self, Ack, Beat, DownHeader, Echo, Low, PacketKind, Segment, Stamp, Update};

/// However small the budget, one send may have this many packets while it lasts.
const MIN_BURST: usize = 4;
/// A packet may always be this long, on credit, so that the longest update gets through.
const MIN_ROOM: usize = 400;
/// Once the client's clock has had this many packets to settle, one in [`ECHO_EVERY`] has an echo.
const SETTLING_PACKETS: u64 = 30;
const ECHO_EVERY: u64 = 4;

/// What one client sees in one send.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub now: Duration,
    pub beat: Beat,
    pub rules: &'a Rules,
    pub portraits: &'a Portraits,
    /// Absent while the client's roster is out of date.
    pub audience: Option<&'a Audience>,
    /// No packet of this send has gone yet, so the frame's updates are still owed.
    pub is_first: bool,
    pub own_actor: Option<ActorId>,
    pub own_game_state: &'a [u8],
}

#[derive(Debug, Default)]
pub(super) struct Buffers {
    packet: Vec<u8>,
    body: Vec<u8>,
}

#[derive(Debug)]
pub(super) struct Outflow {
    pub log: LogSender,
    pub flight: Flight,
    pub stats: ConnectionStats,
    /// The end of the last record that changed what an index means.
    pub roster_end: i64,
    /// The client's clock in its latest packet, and the time and beat of that packet's arrival.
    pub heard: Option<(Low<16>, Duration, Beat)>,
    budget: Bucket,
    /// The most packets in one send: enough for twice a send's share of the budget.
    burst: usize,
    full_rate: f64,
    rate: f64,
    overdue: Overdue,
}

impl Outflow {
    pub fn new(now: Duration, config: &ServerConfig, tick_rate: TickRate) -> Self {
        let share = (config.byte_budget / config.send_rate.min(tick_rate.get())) as usize;
        let rate = f64::from(config.byte_budget);
        Self {
            log: LogSender::default(),
            flight: Flight::new(),
            stats: ConnectionStats::default(),
            roster_end: 0,
            heard: None,
            budget: Bucket::new(now, rate, rate / f64::from(config.send_rate.min(4))),
            burst: (2 * share.div_ceil(MAX_PACKET_BYTES)).clamp(MIN_BURST, MAX_PACKETS_PER_SEND),
            full_rate: rate,
            rate,
            overdue: Overdue::default(),
        }
    }

    /// Whether what is added to the log now would wait for a second or more.
    pub fn is_choked(&self) -> bool {
        self.log.unsent() as f64 > self.rate
    }

    /// Drops the updates that are owed, once a roster has made them needless.
    pub fn forget_updates(&mut self) {
        self.overdue = Overdue::default();
        self.flight.forget_updates();
    }

    pub fn acknowledge(&mut self, now: Duration, ack: Ack) -> Result<(), WireError> {
        self.flight.acknowledge(now, ack, |cargo, arrived| {
            for range in &cargo.segments {
                self.log.settle(range.clone(), arrived);
            }
            if !arrived {
                self.stats.packets_lost += 1;
                let shared = cargo.shared.as_deref().unwrap_or_default();
                self.overdue
                    .extend(shared.iter().chain(&cargo.own).copied());
            }
        })
    }

    /// Sends this send's packets: one, more while more is owed, or none while in debt.
    pub fn transmit(
        &mut self,
        mut sight: Sight<'_>,
        buffers: &mut Buffers,
        mut send: impl FnMut(&[u8]),
    ) -> Result<(), WireError> {
        self.adapt_rate();
        for _ in 0..self.burst {
            let available = self.budget.available(sight.now);
            if available == 0 {
                break;
            }
            self.pack(sight, available.clamp(MIN_ROOM, MAX_PACKET_BYTES), buffers)?;
            self.budget.spend(buffers.packet.len());
            self.stats.packets_sent += 1;
            self.stats.bytes_sent += buffers.packet.len() as u64;
            send(&buffers.packet);
            sight = Sight {
                is_first: false,
                own_game_state: &[],
                ..sight
            };
            let owes_updates = sight.audience.is_some() && !self.overdue.is_empty();
            if !self.log.has_segment() && !owes_updates {
                break;
            }
        }
        if let Some(audience) = sight.audience.filter(|_| sight.is_first) {
            self.overdue.extend(audience.frame.updates.labels());
        }
        Ok(())
    }

    /// Backs off, down to an eighth of the budget, while packets queue up on the way.
    fn adapt_rate(&mut self) {
        let floor = (self.full_rate / 8.0).max(MIN_BYTE_BUDGET.into());
        let factor = if self.flight.is_congested() {
            0.9
        } else {
            1.05
        };
        self.rate = (self.rate * factor).clamp(floor, self.full_rate);
        self.budget.set_rate(self.rate);
    }

    /// The owner's game state comes first, then the log, but a third is kept for updates.
    fn pack(
        &mut self,
        sight: Sight<'_>,
        room: usize,
        buffers: &mut Buffers,
    ) -> Result<(), WireError> {
        let Buffers { packet, body } = buffers;
        let room = room - DownHeader::MAX_BYTES - sight.own_game_state.len();
        let has_updates = |group: &Audience| {
            sight.is_first && group.frame.keys.is_some() || !self.overdue.is_empty()
        };
        let audience = sight.audience.filter(|group| has_updates(group));
        let log_room = room - audience.map_or(0, |_| Update::MAX_BYTES.max(room / 3));

        let mut header = self.header(sight);
        let mut cargo = Cargo::default();
        body.clear();
        while header.segments.len() < DownHeader::MAX_SEGMENTS
            && let Some(range) = self.log.next_segment(log_room - body.len())
        {
            let length = (range.end - range.start) as usize;
            header.segments.push(Segment {
                offset: Low::of(range.start),
                length,
            });
            self.log.copy(range.clone(), body);
            cargo.segments.push(range);
        }
        if let Some(audience) = audience {
            self.overdue.pack(sight, audience, room, body, &mut cargo);
        }
        header.sequence = self.flight.launch(sight.now, cargo);
        packet.clear();
        protocol::write(packet, PacketKind::Data, |writer| header.wire(writer))?;
        packet.extend_from_slice(body);
        Ok(())
    }

    fn header(&mut self, sight: Sight<'_>) -> DownHeader {
        let sent = self.stats.packets_sent;
        let heard = self
            .heard
            .take_if(|_| sent < SETTLING_PACKETS || sent.is_multiple_of(ECHO_EVERY));
        let echo = heard.and_then(|(sent_ms, at, beat)| {
            let held_ms = sight.now.saturating_sub(at).as_millis().try_into().ok()?;
            Some(Echo {
                sent_ms,
                held_ms,
                held_beats: (sight.beat - beat).try_into().ok()?,
            })
        });
        let stamp = match self.flight.round_trip() {
            Some(_) => Stamp::Short(Low::of(sight.beat)),
            None => Stamp::Whole(sight.beat),
        };
        let after_log = (self.log.acknowledged() < self.roster_end).then_some(self.roster_end);
        let game_state = sight.own_game_state.to_vec();
        DownHeader {
            stamp,
            echo,
            after_log,
            game_state,
            ..DownHeader::default()
        }
    }
}
