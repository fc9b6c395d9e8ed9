//! The predicting client, over QUIC or the game's own transport.

use std::ffi::c_void;
use std::fmt;
use std::time::Duration;

use spellwire::{ActorId, Space, Tick, View};
use spellwire_net::{Client, ClientConfig, ClientEvent, ClientStatus, DisconnectReason};
use spellwire_udp::UdpClient;

use crate::*;

/// One player's end of a connection. It has no thread: on each frame, call `sw_client_update`, act on
/// its world's events, and give commands to its world.
#[derive(Debug)]
pub struct SwClient(SwWorld);

/// A client's settings. Start from `sw_client_config`. A 0 stands for the default.
#[repr(C)]
#[derive(Debug)]
pub struct SwClientConfig {
    /// The size of this struct.
    pub size: usize,
    /// The server to dial over QUIC; or null for the game's own transport.
    pub dial: *const SwDial,
    /// The seconds of silence after which it gives up: 30 by default.
    pub timeout: f64,
    /// Sends in a second: 30 by default.
    pub send_rate: u32,
    /// The optional events, as bits of `SwReport`.
    pub report: u32,
    /// Whether it counts as loading until `sw_client_finish_loading`.
    pub manual_loading: SwBool,
    /// How many ticks behind the server the game draws other actors, for their cast bars.
    pub interpolation_delay: u32,
}

impl SwClientConfig {
    fn read(&self) -> Fallible<ClientConfig> {
        let mut it = ClientConfig::new()
            .with_report(read_report(self.report)?)
            .with_manual_loading(self.manual_loading != 0);
        it = given(self.send_rate).fold(it, ClientConfig::with_send_rate);
        it = given(self.interpolation_delay).fold(it, ClientConfig::with_interpolation_delay);
        Ok(given(read_duration(self.timeout, "timeout")?).fold(it, ClientConfig::with_timeout))
    }
}

/// Where a connection stands.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwClientStatus {
    /// The server has not answered yet.
    Connecting = 0,
    /// The client is accepted, and its clock is in step.
    Connected = 1,
    /// It was refused, or the connection is over. To connect again, make another client.
    Disconnected = 2,
}

/// A client's connection and actor.
#[repr(C)]
#[derive(Debug)]
pub struct SwClientInfo {
    /// Its own actor, or 0.
    pub actor: SwActor,
    /// The newest tick that the server has reported on: how fresh the other actors are.
    pub server_tick: u64,
    /// The tick at which the player sees the other actors. Commands carry it, for lag compensation.
    pub view_tick: u64,
    /// The smoothed round trip in seconds, or 0 until it is known.
    pub round_trip: f64,
    /// Predicted activations that were taken back.
    pub corrections: u64,
    /// Bytes sent.
    pub bytes_sent: u64,
    /// Bytes received.
    pub bytes_received: u64,
    /// Where the connection stands.
    pub status: SwClientStatus,
}

pub(crate) struct Guest {
    line: Line,
    /// The latest time that the client was given.
    pub now: Duration,
    /// It waits here until there is a client.
    space: Option<Box<dyn Space>>,
    has_loaded: bool,
    /// Whether the game has had its `Disconnected` event.
    is_over: bool,
    /// A packet for which the game's buffer was too short.
    unsent: Vec<u8>,
}

#[derive(Debug)]
enum Line {
    Quic(Box<UdpClient>),
    Own(Box<Client>),
    /// The game's clock is not known yet, so the client would time out from the wrong moment.
    Unstarted(ClientConfig),
    /// It left before it was admitted.
    Abandoned,
}

impl fmt::Debug for Guest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.fmt(f)
    }
}

impl Line {
    fn client_mut(&mut self) -> Option<&mut Client> {
        match self {
            Self::Quic(quic) => quic.client_mut(),
            Self::Own(client) => Some(client),
            Self::Unstarted(_) | Self::Abandoned => None,
        }
    }

    /// Why it ended, if the client cannot say or the transport can say more.
    fn ending(&self) -> Option<Notice> {
        let (reason, words) = match self {
            Self::Quic(quic) => match (quic.client().map(Client::status), quic.close_reason()?) {
                (Some(ClientStatus::Disconnected(reason)), closed)
                    if *reason != closed.on_client() =>
                {
                    return None;
                }
                (_, closed) => (closed.on_client(), closed.to_string()),
            },
            Self::Abandoned => (DisconnectReason::Left, DisconnectReason::Left.to_string()),
            Self::Own(_) | Self::Unstarted(_) => return None,
        };
        Some(Notice::ending(
            SwEventType::Disconnected,
            (&reason).into(),
            words,
        ))
    }
}

impl Guest {
    pub fn client(&self) -> Option<&Client> {
        match &self.line {
            Line::Quic(quic) => quic.client(),
            Line::Own(client) => Some(client),
            Line::Unstarted(_) | Line::Abandoned => None,
        }
    }

    fn admitted(&mut self) -> Fallible<&mut Client> {
        self.line
            .client_mut()
            .ok_or_else(|| SwStatus::Network.because("the client is not connected"))
    }

    /// The client, if this is its own actor.
    pub fn driving(&mut self, actor: ActorId) -> Fallible<&mut Client> {
        let client = self
            .line
            .client_mut()
            .filter(|it| it.actor() == Some(actor));
        client.ok_or_else(|| {
            SwStatus::NotAllowed.because(format_args!("{actor} is not this client's own actor"))
        })
    }

    pub fn set_space(&mut self, space: Box<dyn Space>) {
        match self.line.client_mut() {
            Some(client) => client.set_space(space),
            None => self.space = Some(space),
        }
    }

    /// Takes the time, and on QUIC what has arrived.
    fn wake(&mut self, now: f64, ids: &Ids) -> Fallible {
        if let Line::Quic(quic) = &mut self.line {
            quic.receive();
            self.now = quic.now();
        } else {
            self.now = self.now.max(read_duration(now, "now")?);
        }
        if let Line::Unstarted(config) = &self.line {
            self.line = Line::Own(Client::new(self.now, ids.rules.clone(), config.clone())?.into());
        }
        if let Some(client) = self.line.client_mut() {
            if let Some(space) = self.space.take() {
                client.set_space(space);
            }
            if std::mem::take(&mut self.has_loaded) {
                client.finish_loading();
            }
        }
        Ok(())
    }

    fn wake_own(&mut self, now: f64, ids: &Ids) -> Fallible {
        if let Line::Quic(_) = self.line {
            return Err(
                SwStatus::NotAllowed.because("this client carries its own packets, over QUIC")
            );
        }
        self.wake(now, ids)
    }

    fn send(&mut self) {
        if let Line::Quic(quic) = &mut self.line {
            quic.send();
        }
    }

    fn gather(&mut self, batch: &mut Batch, ids: &mut Ids) {
        self.follow_rules(ids);
        batch.clear();
        while let Some(event) = self.line.client_mut().and_then(Client::poll_event) {
            if let ClientEvent::RulesReloaded = event {
                batch.switch_to(ids);
            } else if let ClientEvent::Disconnected(_) = event {
                self.is_over = true;
                batch
                    .entries
                    .push(self.line.ending().map_or_else(|| event.into(), Kept::from));
                continue;
            }
            batch.entries.push(event.into());
        }
        if !self.is_over
            && let Some(ending) = self.line.ending()
        {
            self.is_over = true;
            batch.entries.push(ending.into());
        }
    }

    /// A packet may bring new rules, and ids of the old ones must be refused from then on.
    fn follow_rules(&self, ids: &mut Ids) {
        if let Some(client) = self.client() {
            *ids = Ids::new(client.rules());
        }
    }
}

unsafe fn visit(
    client: *mut SwClient,
    error: *mut SwError,
    body: impl FnOnce(&mut Guest, &mut Batch, &mut Ids) -> Fallible,
) -> SwStatus {
    guard(error, || {
        required(client, "client")?
            .0
            .enter(|state| match &mut state.role {
                Role::Client(guest) => body(guest, &mut state.batch, &mut state.ids),
                Role::Alone(_) | Role::Server(_) => {
                    Err(SwStatus::Invalid.because("this handle is no client"))
                }
            })
    })
}

/// Makes a client, which starts to connect. It needs the same rules as its server.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_create(
    rules: *const SwRules,
    config: *const SwClientConfig,
    out: *mut *mut SwClient,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || {
        create(out, || {
            let (ids, config) = (
                &required(rules, "rules")?.0,
                required_struct(config, "config")?,
            );
            let (rules, settings) = (ids.rules.clone(), config.read()?);
            let line = match optional_struct(config.dial, "dial")? {
                Some(dial) => Line::Quic(dial.connect(rules, settings)?.into()),
                None => Client::new(Duration::ZERO, rules, settings.clone())
                    .map(|_| Line::Unstarted(settings))?,
            };
            let guest = Guest {
                line,
                now: Duration::ZERO,
                space: None,
                has_loaded: false,
                is_over: false,
                unsent: Vec::new(),
            };
            Ok(SwClient(SwWorld::new(
                ids,
                Role::Client(guest.into()),
                Vec::new(),
            )))
        })
    })
}

/// Frees a client with its world, and sets the pointer to null. Over QUIC it says goodbye once, and does not block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_destroy(
    client: *mut *mut SwClient,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || destroy(client, |it| it.0.check_idle()))
}

/// Lends the world as this client knows it, for as long as the client lives. It is null if the client is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_world(client: *mut SwClient) -> *mut SwWorld {
    if client.is_null() {
        std::ptr::null_mut()
    } else {
        &raw mut (*client).0
    }
}

/// Receives, predicts every tick that is due, and sends. `sw_world_events` then has what is new.
/// `now` is the seconds since any fixed moment; QUIC has its own clock, and ignores it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_update(
    client: *mut SwClient,
    now: f64,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, batch, ids| {
        guest.wake(now, ids)?;
        if let Some(client) = guest.line.client_mut() {
            client.update(guest.now);
        }
        guest.send();
        guest.gather(batch, ids);
        Ok(())
    })
}

/// As `sw_client_update`, for a game that acts on every tick: it predicts one tick at most, and says
/// whether it did. Call it until it says no, which is when it sends, and read the events after each call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_step(
    client: *mut SwClient,
    now: f64,
    out: *mut SwBool,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, batch, ids| {
        let out = place(out, "out")?;
        guest.wake(now, ids)?;
        if *out.write(
            guest
                .line
                .client_mut()
                .is_some_and(|it| it.step(guest.now))
                .into(),
        ) == 0
        {
            guest.send();
        }
        guest.gather(batch, ids);
        Ok(())
    })
}

/// On the game's own transport: takes a datagram. A bad one ends the connection, and is no error here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_handle_packet(
    client: *mut SwClient,
    now: f64,
    packet: *const c_void,
    length: usize,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, _, ids| {
        let packet = bytes(packet, length, "packet")?;
        guest.wake_own(now, ids)?;
        if let Some(client) = guest.line.client_mut() {
            client.handle_packet(guest.now, packet);
        }
        guest.follow_rules(ids);
        Ok(())
    })
}

/// On the game's own transport: the bytes of the datagram to send now. The count is 0 if none is due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_poll_packet(
    client: *mut SwClient,
    now: f64,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, _, ids| {
        guest.wake_own(now, ids)?;
        if guest.unsent.is_empty()
            && let Some(client) = guest.line.client_mut()
        {
            guest
                .unsent
                .extend_from_slice(client.poll_packet(guest.now).unwrap_or_default());
        }
        fill_bytes(out, &guest.unsent)?;
        guest.unsent.clear();
        Ok(())
    })
}

/// The client's connection and actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_info(
    client: *mut SwClient,
    out: *mut SwClientInfo,
    size: usize,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, _, _| {
        let client = guest.client();
        let stats = client.map(Client::stats).unwrap_or_default();
        let info = SwClientInfo {
            actor: write_actor(client.and_then(Client::actor)),
            server_tick: client.map_or(0, |it| it.server_tick().0),
            view_tick: client.map_or(0, |it| it.view_tick().0),
            round_trip: client
                .and_then(Client::round_trip)
                .unwrap_or_default()
                .as_secs_f64(),
            corrections: stats.corrections,
            bytes_sent: stats.bytes_sent,
            bytes_received: stats.bytes_received,
            status: match client.map(Client::status) {
                Some(ClientStatus::Connected) => SwClientStatus::Connected,
                None | Some(ClientStatus::Connecting) if !guest.is_over => {
                    SwClientStatus::Connecting
                }
                _ => SwClientStatus::Disconnected,
            },
        };
        answer_struct(out, size, info)
    })
}

/// Tells the server that this client has loaded. See `manual_loading`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_finish_loading(
    client: *mut SwClient,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, _, _| {
        guest.has_loaded = true;
        Ok(())
    })
}

/// Leaves. Update for a few more frames, so that the server hears of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_disconnect(
    client: *mut SwClient,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, _, _| {
        match guest.line.client_mut() {
            Some(client) => client.disconnect(DisconnectReason::Left),
            None => guest.line = Line::Abandoned,
        }
        Ok(())
    })
}

/// Sends the server's game a message of its own, such as a line of chat. It comes once, and in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_send_message(
    client: *mut SwClient,
    message: *const c_void,
    length: usize,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, _, _| {
        Ok(guest
            .admitted()?
            .send_message(bytes(message, length, "message")?)?)
    })
}

/// Sets the game's own input from the predicted tick on: at most 48 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_set_game_input(
    client: *mut SwClient,
    input: *const c_void,
    length: usize,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, _, _| {
        Ok(guest
            .admitted()?
            .set_game_input(bytes(input, length, "input")?)?)
    })
}

/// The bytes of the input that held on a recent tick, for the game to replay its own movement with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_game_input_at(
    client: *mut SwClient,
    tick: u64,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, _, _| {
        fill_bytes(out, guest.admitted()?.game_input_at(Tick(tick)))
    })
}

/// An attribute of the client's own actor on a recent tick; or, for a tag, 1 if it had the tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_value_at(
    client: *mut SwClient,
    tick: u64,
    id: SwId,
    out: *mut f64,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, _, ids| {
        let (client, tick) = (guest.admitted()?, Tick(tick));
        let is_tag = ids.kind(id)? == SwKind::Tag;
        answer(
            out,
            if is_tag {
                client.has_tag_at(tick, ids.read(id)?).into()
            } else {
                client.value_at(tick, ids.read(id)?)
            },
        )
    })
}

/// The bytes that the server gave `sw_server_set_game_state`, and the tick at whose end that was so.
/// Without any, the count and the tick are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_client_game_state(
    client: *mut SwClient,
    actor: SwActor,
    tick: *mut u64,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    visit(client, error, |guest, _, _| {
        let (at, state) = guest
            .admitted()?
            .game_state(read_actor(actor)?)
            .unwrap_or((Tick(0), &[]));
        fill_bytes(out, state)?;
        offer(tick, at.0)
    })
}
