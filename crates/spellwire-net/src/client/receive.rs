//! The packets that come from the server.

use std::time::Duration;

use spellwire_wire::{Reader, WireError};

use super::Client;
use crate::DisconnectReason;
use crate::config::DEFAULT_SEND_RATE;
use crate::protocol::field::Field;

use crate::protocol::{self, Beat, DownHeader, Echo, PacketKind, Stamp, Update};

/// The most packets whose updates wait for the log. Further ones go unacknowledged, and so their
/// fields are sent again.
const MAX_PARKED: usize = 128;

/// Updates that name actors by indices which the log has yet to explain.
#[derive(Debug)]
pub(super) struct Parked {
    after_log: i64,
    beat: Beat,
    heard_before: Beat,
    game_state: Vec<u8>,
    updates: Vec<u8>,
}

impl Client {
    /// Takes a datagram from the server. A bad one ends the connection, with the reason in
    /// [`ClientEvent::Disconnected`](crate::ClientEvent::Disconnected).
    pub fn handle_packet(&mut self, now: Duration, packet: &[u8]) {
        if self.is_disconnected() {
            return;
        }
        self.now = self.now.max(now);
        self.heard_at = self.now;
        self.stats.bytes_received += packet.len() as u64;
        if let Err(error) = self.read_packet(packet) {
            self.disconnect(error.into());
        }
    }

    fn read_packet(&mut self, packet: &[u8]) -> Result<(), WireError> {
        let (kind, mut reader) = protocol::open(packet)?;
        match kind {
            PacketKind::Data => self.read_data(reader),
            PacketKind::Goodbye => {
                DisconnectReason::read(&mut reader).map(|reason| self.disconnect(reason))
            }
            PacketKind::Hello => Err(WireError::Invalid("a server does not say hello")),
        }
    }

    fn read_data(&mut self, mut reader: Reader<'_>) -> Result<(), WireError> {
        let header: DownHeader = protocol::read(&mut reader)?;
        if !self.arrivals.is_new(header.sequence) {
            return Ok(());
        }
        let beat = match (header.stamp, self.heard) {
            (Stamp::Whole(beat), _) => beat,
            (Stamp::Short(low), Some(near)) => low.expand(near),
            (Stamp::Short(_), None) => {
                return Err(WireError::Invalid("the first beat must be whole"));
            }
        };
        let rate = self.rules.tick_rate();
        let earlier = self.heard.filter(|&heard| heard < beat);
        earlier.inspect(|&heard| self.view_clock.note_packet(self.now, heard, rate));
        let heard_before =
            earlier.unwrap_or(beat - Beat::from(rate.get().div_ceil(DEFAULT_SEND_RATE)));
        self.heard = self.heard.max(Some(beat));
        if let Some(echo) = header.echo {
            self.learn_from(echo, beat);
        }
        for segment in &header.segments {
            self.log
                .insert(segment.offset, reader.take(segment.length)?)?;
        }
        if !header.segments.is_empty() {
            self.read_log()?;
            self.read_parked()?;
        }

        let game_state = header.game_state;
        let updates = reader.rest();
        let is_empty = game_state.is_empty() && updates.is_empty();
        let is_unread = |&needed: &i64| needed > self.log.position() && !is_empty;
        match header.after_log.filter(is_unread) {
            None => self.read_updates((heard_before, beat), game_state, updates)?,
            Some(_) if self.parked.len() == MAX_PARKED => {
                // Were it ignored, the server would never resend the part of the log that all wait for.
                self.arrivals.turn_away(header.sequence);
                return Ok(());
            }
            Some(after_log) => {
                self.parked.push_back(Parked {
                    after_log,
                    beat,
                    heard_before,
                    game_state,
                    updates: updates.into(),
                });
            }
        }
        self.arrivals.accept(header.sequence);
        Ok(())
    }

    fn read_parked(&mut self) -> Result<(), WireError> {
        for parked in std::mem::take(&mut self.parked) {
            if parked.after_log > self.log.position() {
                self.parked.push_back(parked);
            } else {
                self.read_updates(
                    (parked.heard_before, parked.beat),
                    parked.game_state,
                    &parked.updates,
                )?;
            }
        }
        Ok(())
    }

    fn read_updates(
        &mut self,
        (heard_before, beat): (Beat, Beat),
        game_state: Vec<u8>,
        updates: &[u8],
    ) -> Result<(), WireError> {
        if beat > self.game_state.0 && !game_state.is_empty() {
            self.game_state = (beat, game_state);
        }
        if beat > self.replicas.void_until {
            let mut reader = Reader::new(updates);
            let mut update = Update::default();
            while !reader.rest().is_empty() {
                update.wire(&mut reader, &self.rules)?;
                if update.field != Field::Sighting {
                    self.replicas.update(&mut update, beat, &mut self.outbox);
                } else if let Some(track) = self.replicas.track_mut(update.index, beat)
                    && let Some(seen) = track.completed(update.sighting, beat, &self.rules)
                    && let Some(since) = track.add(seen, beat, heard_before, self.moment)
                {
                    self.view_clock
                        .note_wait(self.now, since, self.rules.tick_rate());
                }
            }
            self.place_obstacles();
        }
        Ok(())
    }

    fn learn_from(&mut self, echo: Echo, beat: Beat) {
        let now_ms = self.now.as_millis() as i64;
        // The packet left at some time in the last 65 seconds.
        let sent_ms = echo.sent_ms.expand(now_ms - i64::from(i16::MAX));
        let Ok(sent) = u64::try_from(sent_ms).map(Duration::from_millis) else {
            return;
        };
        let round_trip = self
            .now
            .saturating_sub(sent + Duration::from_millis(echo.held_ms.into()));
        // A command that arrives during one beat can run on the next.
        let earliest = beat - Beat::from(echo.held_beats) + 1;
        self.clock.sample(
            sent,
            earliest as f64 / f64::from(self.rules.tick_rate().get()),
            round_trip,
        );
    }
}
