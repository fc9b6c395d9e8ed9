//! One QUIC connection, from its handshake through admission to its end.

use std::collections::VecDeque;
use std::time::Instant;

use bytes::Bytes;
use quinn_proto::{Connection, ConnectionError, Side, TransportErrorCode, VarInt};

use super::admission::{Admission, Progress};
use super::socket::Socket;
use super::system::Route;
use super::{CloseReason, Datagram, Event, PeerId};

const GOODBYE: VarInt = VarInt::from_u32(0);
const REFUSED: VarInt = VarInt::from_u32(1);

/// How often each of the last packets of joining is sent.
const JOINING_COPIES: u32 = 3;

pub(super) struct Peer {
    pub(super) id: PeerId,
    pub(super) connection: Connection,
    state: State,
}

enum State {
    Joining(Box<Admission>),
    Joined,
    /// QUIC lingers to repeat a goodbye that was lost.
    Over,
}

impl Peer {
    pub(super) fn new(id: PeerId, connection: Connection, admission: Admission) -> Self {
        let state = State::Joining(Box::new(admission));
        Self {
            id,
            connection,
            state,
        }
    }

    pub(super) fn is_joined(&self) -> bool {
        matches!(self.state, State::Joined)
    }

    /// Turns what has happened in the connection into events.
    pub(super) fn advance(&mut self, now: Instant, events: &mut VecDeque<Event>) {
        let peer = self.id;
        if let State::Joining(admission) = &mut self.state {
            match admission.advance(&mut self.connection) {
                Progress::Admitted(player) => {
                    self.state = State::Joined;
                    events.push_back(Event::Connected { peer, player });
                }
                Progress::Refused(reason) => {
                    self.end(CloseReason::Refused(reason.clone()), events);
                    self.close(now, Some(&reason));
                }
                Progress::Waiting if now >= admission.deadline => {
                    self.end(CloseReason::TimedOut, events);
                    self.close(now, None);
                }
                Progress::Waiting => {}
            }
        }
        while self.is_joined()
            && let Some(bytes) = self.connection.datagrams().recv().map(Datagram)
        {
            events.push_back(Event::Datagram { peer, bytes });
        }
        while let Some(event) = self.connection.poll() {
            if let quinn_proto::Event::ConnectionLost { reason } = event {
                self.end(explain(reason), events);
            }
        }
    }

    fn end(&mut self, reason: CloseReason, events: &mut VecDeque<Event>) {
        let peer = self.id;
        match std::mem::replace(&mut self.state, State::Over) {
            State::Over => {}
            State::Joining(_) if self.connection.side() == Side::Server => {
                let address = self.connection.remote_address();
                tracing::info!(%address, reason = ?reason.to_string(), "a client was not admitted");
            }
            State::Joining(_) | State::Joined => {
                events.push_back(Event::Disconnected { peer, reason })
            }
        }
    }

    pub(super) fn close(&mut self, now: Instant, refusal: Option<&str>) {
        self.state = State::Over;
        let code = refusal.map_or(GOODBYE, |_| REFUSED);
        let reason = Bytes::copy_from_slice(refusal.unwrap_or_default().as_bytes());
        self.connection.close(now, code, reason);
    }

    pub(super) fn transmit(&mut self, now: Instant, socket: &mut Socket, buffer: &mut Vec<u8>) {
        self.transmit_copies(now, socket, buffer, 1);
    }

    /// Sends the packets of joining. Once QUIC knows a long round trip it takes three of those to
    /// notice a loss, so each goes several times: but only after the handshake, which shows that
    /// the address is the other side's own.
    pub(super) fn transmit_urgently(
        &mut self,
        now: Instant,
        socket: &mut Socket,
        buffer: &mut Vec<u8>,
    ) {
        let is_open = !self.connection.is_handshaking() && !self.connection.is_closed();
        let copies = if is_open { JOINING_COPIES } else { 1 };
        self.transmit_copies(now, socket, buffer, copies);
    }

    fn transmit_copies(
        &mut self,
        now: Instant,
        socket: &mut Socket,
        buffer: &mut Vec<u8>,
        copies: u32,
    ) {
        buffer.clear();
        while let Some(transmit) = self.connection.poll_transmit(now, 1, buffer) {
            for _ in 0..copies {
                socket.send(now, Route::of(&transmit), &buffer[..transmit.size]);
            }
            buffer.clear();
        }
    }

    /// Runs the timers that are due, and says whether there were any.
    pub(super) fn run_timers(&mut self, now: Instant) -> bool {
        let due = self.connection.poll_timeout().is_some_and(|at| at <= now);
        if due {
            self.connection.handle_timeout(now);
        }
        due
    }
}

fn explain(error: ConnectionError) -> CloseReason {
    let text = |reason: &[u8]| String::from_utf8_lossy(reason).replace(char::is_control, " ");
    match error {
        ConnectionError::ApplicationClosed(close) => match close.error_code {
            GOODBYE => CloseReason::Closed,
            _ => CloseReason::Refused(text(&close.reason)),
        },
        // Until the handshake is over, QUIC hides a goodbye behind this code.
        ConnectionError::ConnectionClosed(close)
            if close.error_code == TransportErrorCode::APPLICATION_ERROR =>
        {
            CloseReason::Closed
        }
        ConnectionError::TimedOut => CloseReason::TimedOut,
        other => CloseReason::Failed(text(other.to_string().as_bytes())),
    }
}
