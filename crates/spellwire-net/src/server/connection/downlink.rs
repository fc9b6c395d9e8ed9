//! Packs what a client is owed into packets, within its byte budget.

use std::time::Duration;

use spellwire::TickRate;
use spellwire_wire::{Wire, WireError};

use super::in_flight::{InFlight, Payload};
use super::outgoing::Outgoing;
use super::overdue::Overdue;
use crate::ServerConfig;
use crate::bucket::Bucket;
use crate::limits::{MAX_PACKET_BYTES, MAX_PACKETS_PER_SEND, MIN_BYTE_BUDGET};
use crate::protocol::log::LogSender;
use crate::protocol::{self, Ack, Beat, DownHeader, Echo, Low, PacketKind, Segment, Stamp, Update};
use crate::server::ConnectionStats;
use crate::server::replication::group_view::GroupView;

/// However small the budget, one send may have this many packets while it lasts.
const MIN_BURST: usize = 4;
/// A packet may always be this long, on credit, so that the longest update gets through.
const MIN_ROOM: usize = 400;
/// Once the client's clock has had this many packets to settle, one in [`ECHO_EVERY`] has an echo.
const SETTLING_PACKETS: u64 = 30;
const ECHO_EVERY: u64 = 4;

#[derive(Debug, Default)]
pub(in crate::server) struct Buffers {
    packet: Vec<u8>,
    body: Vec<u8>,
}

#[derive(Debug)]
pub(in crate::server) struct Downlink {
    pub log: LogSender,
    pub in_flight: InFlight,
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

impl Downlink {
    pub fn new(now: Duration, config: &ServerConfig, tick_rate: TickRate) -> Self {
        let share = (config.byte_budget / config.send_rate.min(tick_rate.get())) as usize;
        let rate = f64::from(config.byte_budget);
        Self {
            log: LogSender::default(),
            in_flight: InFlight::new(),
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
        self.in_flight.forget_updates();
    }

    pub fn acknowledge(&mut self, now: Duration, ack: Ack) -> Result<(), WireError> {
        self.in_flight.acknowledge(now, ack, |payload, arrived| {
            for range in &payload.segments {
                self.log.settle(range.clone(), arrived);
            }
            if !arrived {
                self.stats.packets_lost += 1;
                let shared = payload.shared.as_deref().unwrap_or_default();
                self.overdue
                    .extend(shared.iter().chain(&payload.own).copied());
            }
        })
    }

    /// Sends this send's packets: one, more while more is owed, or none while in debt.
    pub fn transmit(
        &mut self,
        mut outgoing: Outgoing<'_>,
        buffers: &mut Buffers,
        mut send: impl FnMut(&[u8]),
    ) -> Result<(), WireError> {
        self.adapt_rate();
        for _ in 0..self.burst {
            let available = self.budget.available(outgoing.now);
            if available == 0 {
                break;
            }
            self.pack(
                outgoing,
                available.clamp(MIN_ROOM, MAX_PACKET_BYTES),
                buffers,
            )?;
            self.budget.spend(buffers.packet.len());
            self.stats.packets_sent += 1;
            self.stats.bytes_sent += buffers.packet.len() as u64;
            send(&buffers.packet);
            outgoing = Outgoing {
                is_first: false,
                own_game_state: &[],
                ..outgoing
            };
            let owes_updates = outgoing.view.is_some() && !self.overdue.is_empty();
            if !self.log.has_segment() && !owes_updates {
                break;
            }
        }
        if let Some(view) = outgoing.view.filter(|_| outgoing.is_first) {
            self.overdue.extend(view.frame.updates.labels());
        }
        Ok(())
    }

    /// Backs off, down to an eighth of the budget, while packets queue up on the way.
    fn adapt_rate(&mut self) {
        let floor = (self.full_rate / 8.0).max(MIN_BYTE_BUDGET.into());
        let factor = if self.in_flight.is_congested() {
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
        outgoing: Outgoing<'_>,
        room: usize,
        buffers: &mut Buffers,
    ) -> Result<(), WireError> {
        let Buffers { packet, body } = buffers;
        let room = room - DownHeader::MAX_BYTES - outgoing.own_game_state.len();
        let has_updates = |group: &GroupView| {
            outgoing.is_first && group.frame.keys.is_some() || !self.overdue.is_empty()
        };
        let view = outgoing.view.filter(|group| has_updates(group));
        let log_room = room - view.map_or(0, |_| Update::MAX_BYTES.max(room / 3));

        let mut header = self.header(outgoing);
        let mut payload = Payload::default();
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
            payload.segments.push(range);
        }
        if let Some(view) = view {
            self.overdue.pack(outgoing, view, room, body, &mut payload);
        }
        header.sequence = self.in_flight.launch(outgoing.now, payload);
        packet.clear();
        protocol::write(packet, PacketKind::Data, |writer| header.wire(writer))?;
        packet.extend_from_slice(body);
        Ok(())
    }

    fn header(&mut self, outgoing: Outgoing<'_>) -> DownHeader {
        let sent = self.stats.packets_sent;
        let heard = self
            .heard
            .take_if(|_| sent < SETTLING_PACKETS || sent.is_multiple_of(ECHO_EVERY));
        let echo = heard.and_then(|(sent_ms, at, beat)| {
            let held_ms = outgoing
                .now
                .saturating_sub(at)
                .as_millis()
                .try_into()
                .ok()?;
            Some(Echo {
                sent_ms,
                held_ms,
                held_beats: (outgoing.beat - beat).try_into().ok()?,
            })
        });
        let stamp = match self.in_flight.round_trip() {
            Some(_) => Stamp::Short(Low::of(outgoing.beat)),
            None => Stamp::Whole(outgoing.beat),
        };
        let after_log = (self.log.acknowledged() < self.roster_end).then_some(self.roster_end);
        let game_state = outgoing.own_game_state.to_vec();
        DownHeader {
            stamp,
            echo,
            after_log,
            game_state,
            ..DownHeader::default()
        }
    }
}
