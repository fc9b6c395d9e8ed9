//! A listener and a dialer that share a virtual clock.

use std::time::{Duration, Instant};

use spellwire_net::PlayerId;
use spellwire_udp::transport::{CloseReason, Dialer, Event, Listener, PeerId};
use spellwire_udp::{Certificate, Security, Trust};

pub const SEND_TICK: Duration = Duration::from_micros(33_333);

pub struct Pair {
    pub now: Instant,
    pub listener: Listener,
    pub dialer: Dialer,
    pub server: Seen,
    pub client: Seen,
}

#[derive(Default)]
pub struct Seen {
    pub connected: Vec<(PeerId, Option<PlayerId>)>,
    pub datagrams: Vec<(PeerId, Vec<u8>)>,
    pub ends: Vec<CloseReason>,
}

impl Seen {
    pub fn note(&mut self, event: Event) {
        match event {
            Event::Connected { peer, player } => self.connected.push((peer, player)),
            Event::Datagram { peer, bytes } => self.datagrams.push((peer, bytes.to_vec())),
            Event::Disconnected { reason, .. } => self.ends.push(reason),
            _ => {}
        }
    }
}

impl Pair {
    pub fn new(security: Security, trust: &Trust) -> Self {
        let listener = Listener::bind("127.0.0.1:0".parse().unwrap(), security).unwrap();
        Self {
            now: Instant::now(),
            dialer: Dialer::new(listener.local_address(), trust).unwrap(),
            listener,
            server: Seen::default(),
            client: Seen::default(),
        }
    }

    pub fn pinned() -> Self {
        let certificate = Certificate::self_signed().unwrap();
        let trust = Trust::pinned(&certificate);
        Self::new(Security::loopback(certificate), &trust)
    }

    pub fn tick(&mut self) {
        self.tick_server();
        self.tick_client();
    }

    pub fn tick_server(&mut self) {
        self.now += SEND_TICK / 2;
        self.listener.receive(self.now);
        self.listener.flush(self.now);
        while let Some(event) = self.listener.poll_event() {
            self.server.note(event);
        }
    }

    pub fn tick_client(&mut self) {
        self.now += SEND_TICK / 2;
        self.dialer.receive(self.now);
        self.dialer.flush(self.now);
        while let Some(event) = self.dialer.poll_event() {
            self.client.note(event);
        }
    }

    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let deadline = self.now + Duration::from_secs(70);
        while !done(self) {
            assert!(self.now < deadline, "it never happened");
            self.tick();
        }
    }

    /// The connection's ids on the client and on the server.
    pub fn join(&mut self, token: Option<&str>) -> Result<(PeerId, PeerId), CloseReason> {
        self.client = Seen::default();
        let client = self.dialer.dial(self.now, token).unwrap();
        self.until(|pair| pair.client.connected.len() + pair.client.ends.len() > 0);
        match self.client.ends.pop() {
            Some(reason) => Err(reason),
            None => Ok((client, self.server.connected.last().unwrap().0)),
        }
    }
}
