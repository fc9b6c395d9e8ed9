//! The predicting client.

mod connection;
mod event;
mod game_data;
mod hud;
mod messages;
mod ongoing;
mod outbox;
mod prediction;
mod receive;
mod records;
mod replicas;
mod send;
mod space;
mod step;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use crate::protocol::walk::Heading;
use connection::{Clock, Uplink};
pub use event::{ClientEvent, ClientStats, ClientStatus, CommandError, GameInputError};
use messages::Messages;
use outbox::Outbox;
use prediction::Prediction;
use receive::Parked;
use replicas::Replicas;
pub use replicas::{CastInfo, Nameplate, Nameplates};
pub use space::Pose;
use space::{Moment, ViewClock};
use spellwire::{AbilityId, Command, PhaseId, PredictionKey, Rules, Space, Tick, Time};

use crate::protocol::codec::Dense;

use crate::protocol::log::LogReceiver;
use crate::protocol::timeline::Timeline;
use crate::protocol::{Arrivals, Beat, Possess, TaskInfo};
use crate::{ClientConfig, ConfigError, DisconnectReason};

/// One player's end of a connection: it predicts its own actor, and mirrors the others.
///
/// It has no socket and no clock. `now` is the time since any fixed moment. Each frame:
///
/// 1. [`handle_packet`](Self::handle_packet) for each datagram that came;
/// 2. [`step`](Self::step) while it gives true, with this tick's [`command`](Self::command)s and
///    [input](Self::set_game_input) after each;
/// 3. [`poll_packet`](Self::poll_packet), and send what it gives;
/// 4. [`poll_event`](Self::poll_event) until it gives `None`.
///
/// It is a [`View`](spellwire::View) of its own actor as predicted, and of the others as last heard.
pub struct Client {
    rules: Rules,
    config: ClientConfig,
    status: ClientStatus,
    stats: ClientStats,
    outbox: Outbox,
    uplink: Uplink,
    messages: Messages,
    space: Option<Arc<dyn Space>>,

    /// The latest time that the caller has given.
    now: Duration,
    heard_at: Duration,
    arrivals: Arrivals,
    /// The newest beat that a packet described.
    heard: Option<Beat>,
    parked: VecDeque<Parked>,

    log: LogReceiver,
    /// The beat of the records being read.
    log_beat: Beat,
    /// How many bytes the next record is known to need.
    log_needs: usize,
    /// Known from the welcome on.
    timeline: Option<Timeline>,

    clock: Clock,
    view_clock: ViewClock,
    moment: Moment,
    /// The beat that is being predicted.
    beat: Beat,
    possession: Possess,
    prediction: Option<Box<Prediction>>,
    /// The keys whose release a reload may have dropped.
    lost_releases: Vec<AbilityId>,
    /// Likewise the last change of direction.
    lost_walk: Option<Heading>,
    /// The game state of the client's own actor, and its beat.
    game_state: (Beat, Vec<u8>),
    replicas: Replicas,
    phase: PhaseId,
    phase_ends: Option<Time>,
    tasks: Vec<TaskInfo>,
}

impl Client {
    /// A client that starts to say hello. To connect again, make another.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range.
    pub fn new(now: Duration, rules: Rules, config: ClientConfig) -> Result<Self, ConfigError> {
        config.check()?;
        Ok(Self::checked(now, rules, config))
    }

    pub(crate) fn checked(now: Duration, rules: Rules, config: ClientConfig) -> Self {
        Self {
            status: ClientStatus::Connecting,
            stats: ClientStats::default(),
            outbox: Outbox::new(config.report),
            uplink: Uplink::new(now, &config),
            messages: Messages::new(now),
            space: None,
            now,
            heard_at: now,
            arrivals: Arrivals::default(),
            heard: None,
            parked: VecDeque::new(),
            log: LogReceiver::default(),
            log_beat: 0,
            log_needs: 0,
            timeline: None,
            clock: Clock::default(),
            view_clock: ViewClock::default(),
            moment: Moment::default(),
            beat: 0,
            possession: Possess::default(),
            prediction: None,
            lost_releases: Vec::new(),
            lost_walk: None,
            game_state: (Beat::MIN, Vec::new()),
            replicas: Replicas::new(&rules, &config),
            phase: PhaseId::FIRST,
            phase_ends: None,
            tasks: Vec::new(),
            rules,
            config,
        }
    }

    /// Whether it is connecting, connected or disconnected.
    pub fn status(&self) -> &ClientStatus {
        &self.status
    }

    /// Runs a command on the predicted tick, and sends it to run on the same tick on the server.
    /// Every event that follows from it carries the key that is returned, a refusal included.
    ///
    /// Positions in its target data are rounded here as the wire will round them, and it is given the
    /// [view tick](Self::view_tick) where that matters.
    ///
    /// # Errors
    ///
    /// If the client has no actor, is over a limit on commands, or cannot send this one.
    pub fn command(&mut self, mut command: Command) -> Result<PredictionKey, CommandError> {
        self.add_view_tick(&mut command);
        let connected = self.status == ClientStatus::Connected;
        let prediction = self
            .prediction
            .as_mut()
            .filter(|_| connected)
            .ok_or(CommandError::NoActor)?;
        let command = self.uplink.admit(self.now, &self.rules, command)?;
        self.uplink.hurry(self.now, &self.rules);
        prediction.command(command, &mut self.outbox)
    }

    /// The tick that is being predicted. It is ahead of the server's.
    pub fn tick(&self) -> Tick {
        self.tick_of(self.beat)
    }

    /// The newest tick that the server has reported on: how fresh the other actors are.
    pub fn server_tick(&self) -> Tick {
        self.tick_of(self.heard.unwrap_or_default())
    }

    /// The smoothed round trip, once it is known.
    pub fn round_trip(&self) -> Option<Duration> {
        self.clock.round_trip()
    }

    /// The counts so far.
    pub fn stats(&self) -> ClientStats {
        ClientStats {
            corrections: self.outbox.corrections(),
            ..self.stats
        }
    }

    /// The next thing to tell the game. Each comes once, however often a tick is replayed.
    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.outbox.pop()
    }

    /// Ends the connection. With [`DisconnectReason::Left`], the next few packets tell the server;
    /// another reason is for a transport that has failed. Every actor leaves the view, and every
    /// looping cue, cast and shot ends.
    pub fn disconnect(&mut self, reason: DisconnectReason) {
        if !self.is_disconnected() {
            self.possess(Possess::default());
            self.replicas.clear(&mut self.outbox);
            self.outbox.drop_shots(|_| true);
            self.uplink.say_goodbye(reason == DisconnectReason::Left);
            self.status = ClientStatus::Disconnected(reason.clone());
            self.outbox.push(ClientEvent::Disconnected(reason));
        }
    }

    fn is_disconnected(&self) -> bool {
        matches!(self.status, ClientStatus::Disconnected(_))
    }

    fn note_time(&mut self, now: Duration) {
        self.now = self.now.max(now);
        if self.now - self.heard_at > self.config.timeout {
            self.disconnect(DisconnectReason::TimedOut);
        }
    }

    fn tick_of(&self, beat: Beat) -> Tick {
        self.timeline
            .map_or(Tick(0), |timeline| timeline.tick(beat))
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client")
            .field("status", &self.status)
            .field("beat", &self.beat)
            .finish_non_exhaustive()
    }
}
