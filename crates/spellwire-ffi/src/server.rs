//! The authoritative server, over QUIC or the game's own transport.

use std::collections::{HashMap, VecDeque};
use std::ffi::{c_char, c_void};
use std::ops::Range;
use std::time::Duration;

use spellwire::save::Save;
use spellwire::{Seed, World};
use spellwire_net::{
    ClientId, DisconnectReason, Group, PlayerId, Server, ServerConfig, ServerEvent,
};
use spellwire_udp::UdpServer;

use crate::*;

/// The most bytes that a packet has.
pub const SW_MAX_PACKET_BYTES: usize = 1100;
const _: () = assert!(SW_MAX_PACKET_BYTES == spellwire_net::limits::MAX_PACKET_BYTES);

/// Runs a world for many clients. It has no thread: on each tick, call `sw_server_start_tick`, act on
/// its world's events, and call `sw_server_finish_tick`.
#[derive(Debug)]
pub struct SwServer(SwWorld);

/// A server's settings. Start from `sw_server_config`. A 0 stands for the default.
#[repr(C)]
#[derive(Debug)]
pub struct SwServerConfig {
    /// The size of this struct.
    pub size: usize,
    /// Where to listen for QUIC; or null for the game's own transport.
    pub listen: *const SwListen,
    /// What the world's rolls start from.
    pub seed: u64,
    /// A saved world to go on with, or null.
    pub save: *const c_void,
    /// Its bytes.
    pub save_length: usize,
    /// Sends in a second: 30 by default.
    pub send_rate: u32,
    /// Bytes a second for each client: 64,000 by default.
    pub byte_budget: u32,
    /// Clients beyond this many are refused: 10,000 by default.
    pub max_clients: u32,
    /// Whether observers learn the stacks and time left of others' effects.
    pub sends_effects: SwBool,
    /// Whether observers are kept from learning the instigator of a cue.
    pub hides_instigators: SwBool,
    /// Whether observers are kept from learning the causer of a cue.
    pub hides_causers: SwBool,
    /// The seconds of silence after which a client is dropped: 30 by default.
    pub timeout: f64,
    /// The phase that waits for clients to load: the first by default.
    pub loading_phase: SwId,
    /// The seconds for which a client may hold it: 60 by default.
    pub loading_timeout: f64,
}

/// A setting, unless it was left at 0.
pub(crate) fn given<T: Default + PartialEq>(setting: T) -> impl Iterator<Item = T> {
    (setting != T::default()).then_some(setting).into_iter()
}

pub(crate) fn read_duration(seconds: f64, what: &str) -> Fallible<Duration> {
    read_seconds(seconds, what).map(Duration::from)
}

impl SwServerConfig {
    fn read(&self, ids: &Ids) -> Fallible<ServerConfig> {
        let mut it = ServerConfig::new()
            .with_effects(self.sends_effects != 0)
            .with_instigators(self.hides_instigators == 0)
            .with_causers(self.hides_causers == 0);
        it = given(self.send_rate).fold(it, ServerConfig::with_send_rate);
        it = given(self.byte_budget).fold(it, ServerConfig::with_byte_budget);
        it = given(self.max_clients as usize).fold(it, ServerConfig::with_max_clients);
        it = given(read_duration(self.timeout, "timeout")?).fold(it, ServerConfig::with_timeout);
        it = given(read_duration(self.loading_timeout, "loading_timeout")?)
            .fold(it, ServerConfig::with_loading_timeout);
        Ok(ids
            .read_optional(self.loading_phase)?
            .into_iter()
            .fold(it, ServerConfig::with_loading_phase))
    }
}

/// A player's connection and actor.
#[repr(C)]
#[derive(Debug)]
pub struct SwPlayerInfo {
    /// The player.
    pub player: u64,
    /// Its connection, or 0 if it has not joined.
    pub connection: u64,
    /// Its living actor, or 0.
    pub actor: SwActor,
    /// The smoothed round trip in seconds, or 0 until it is known.
    pub round_trip: f64,
    /// Bytes sent to it.
    pub bytes_sent: u64,
    /// Bytes received from it.
    pub bytes_received: u64,
    /// Commands that came after their tick.
    pub late_commands: u64,
}

impl SwPlayerInfo {
    fn new(server: &Server, player: PlayerId) -> Self {
        let client = server.client_of(player);
        let stats = client.and_then(|it| server.stats(it)).unwrap_or_default();
        Self {
            player: player.0,
            connection: client.map_or(0, ClientId::get),
            actor: write_actor(server.actor_of(player)),
            round_trip: stats.round_trip.unwrap_or_default().as_secs_f64(),
            bytes_sent: stats.bytes_sent,
            bytes_received: stats.bytes_received,
            late_commands: stats.late_commands,
        }
    }
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "it lives in a box")]
pub(crate) enum Host {
    Quic(UdpServer),
    Own(Server, Post),
}

/// What a server needs beside it on the game's own transport.
#[derive(Debug, Default)]
pub(crate) struct Post {
    connections: HashMap<u64, ClientId>,
    newest: u64,
    /// The packets of the latest tick, end to end.
    bytes: Vec<u8>,
    packets: VecDeque<(ClientId, Range<usize>)>,
}

impl Post {
    /// `None` for one that has closed, whose last packets may still come.
    fn connection(&self, number: u64) -> Fallible<Option<ClientId>> {
        if !(1..=self.newest).contains(&number) {
            return Err(SwStatus::Gone
                .because(format_args!("the server has opened no connection {number}")));
        }
        Ok(self.connections.get(&number).copied())
    }
}

impl Host {
    pub fn server(&self) -> &Server {
        match self {
            Self::Quic(quic) => quic.server(),
            Self::Own(server, _) => server,
        }
    }

    pub fn server_mut(&mut self) -> &mut Server {
        match self {
            Self::Quic(quic) => quic.server_mut(),
            Self::Own(server, _) => server,
        }
    }

    fn own(&mut self) -> Fallible<(&mut Server, &mut Post)> {
        match self {
            Self::Own(server, post) => Ok((server, post)),
            Self::Quic(_) => {
                Err(SwStatus::NotAllowed.because("this server carries its own packets, over QUIC"))
            }
        }
    }

    fn poll_event(&mut self) -> Option<ServerEvent> {
        match self {
            Self::Quic(quic) => quic.poll_event(),
            Self::Own(server, post) => server.poll_event().inspect(|event| {
                if let ServerEvent::Closed { client, .. } = event {
                    post.connections.remove(&client.get());
                }
            }),
        }
    }
}

unsafe fn host(
    server: *mut SwServer,
    error: *mut SwError,
    body: impl FnOnce(&mut Host, &mut Batch, &Ids) -> Fallible,
) -> SwStatus {
    guard(error, || {
        required(server, "server")?
            .0
            .enter(|state| match &mut state.role {
                Role::Server(host) => body(host, &mut state.batch, &state.ids),
                Role::Alone(_) | Role::Client(_) => {
                    Err(SwStatus::Invalid.because("this handle is no server"))
                }
            })
    })
}

unsafe fn serve(
    server: *mut SwServer,
    error: *mut SwError,
    body: impl FnOnce(&mut Server) -> Fallible,
) -> SwStatus {
    host(server, error, |host, _, _| body(host.server_mut()))
}

/// Makes a server with a world of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_create(
    rules: *const SwRules,
    config: *const SwServerConfig,
    out: *mut *mut SwServer,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || {
        create(out, || {
            let (ids, config) = (
                &required(rules, "rules")?.0,
                required_struct(config, "config")?,
            );
            let (world, misfits) = if config.save.is_null() && config.save_length == 0 {
                (World::new(ids.rules.clone(), Seed(config.seed)), Vec::new())
            } else {
                World::load(
                    ids.rules.clone(),
                    &Save::from_bytes(bytes(config.save, config.save_length, "save")?)?,
                )?
            };
            let server = Server::new(world, config.read(ids)?)?;
            let host = match optional_struct(config.listen, "listen")? {
                Some(listen) => Host::Quic(listen.bind(server)?),
                None => Host::Own(server, Post::default()),
            };
            Ok(SwServer(SwWorld::new(
                ids,
                Role::Server(host.into()),
                misfits,
            )))
        })
    })
}

/// Frees a server with its world and its socket, and sets the pointer to null. It does not block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_destroy(
    server: *mut *mut SwServer,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || destroy(server, |it| it.0.check_idle()))
}

/// Lends the server's world, for as long as the server lives. It is null if the server is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_world(server: *mut SwServer) -> *mut SwWorld {
    if server.is_null() {
        std::ptr::null_mut()
    } else {
        &raw mut (*server).0
    }
}

/// Takes what has come over QUIC, and starts the next tick: timers fire, and clients' commands run.
/// `sw_world_events` then has the world's events and, after them, those of the connections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_start_tick(
    server: *mut SwServer,
    error: *mut SwError,
) -> SwStatus {
    host(server, error, |host, batch, ids| {
        if let Host::Quic(quic) = host {
            quic.receive();
        }
        batch.begin(ids);
        batch
            .entries
            .extend(host.server_mut().start_tick().map(Kept::World));
        batch
            .entries
            .extend(std::iter::from_fn(|| host.poll_event()).map(Kept::from));
        Ok(())
    })
}

/// Ends the tick, and sends its packets or keeps them for `sw_server_poll_packet` until the next
/// tick ends. `now` is the seconds since any fixed moment; QUIC has its own clock, and ignores it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_finish_tick(
    server: *mut SwServer,
    now: f64,
    error: *mut SwError,
) -> SwStatus {
    host(server, error, |host, _, _| {
        match host {
            Host::Quic(quic) => quic.finish_tick(),
            Host::Own(server, Post { bytes, packets, .. }) => {
                let now = read_duration(now, "now")?;
                bytes.clear();
                packets.clear();
                server.finish_tick(now, |client, packet| {
                    packets.push_back((client, bytes.len()..bytes.len() + packet.len()));
                    bytes.extend_from_slice(packet);
                });
            }
        }
        Ok(())
    })
}

/// The address that a QUIC server listens on, as text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_address(
    server: *mut SwServer,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    host(server, error, |host, _, _| match host {
        Host::Quic(quic) => fill_text(out, quic.local_address()),
        Host::Own(..) => Err(SwStatus::NotAllowed.because("this server has no socket")),
    })
}

/// On the game's own transport: opens a connection. The transport vouches for the player, because
/// whoever connects with a player's id gets that player's actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_connect(
    server: *mut SwServer,
    now: f64,
    player: u64,
    out: *mut u64,
    error: *mut SwError,
) -> SwStatus {
    host(server, error, |host, _, _| {
        let (out, (server, post)) = (place(out, "out")?, host.own()?);
        let client = server.connect(read_duration(now, "now")?, PlayerId(player));
        post.newest = *out.write(client.get());
        post.connections.insert(client.get(), client);
        Ok(())
    })
}

/// On the game's own transport: takes a datagram. A bad one ends its connection, and is no error here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_handle_packet(
    server: *mut SwServer,
    now: f64,
    connection: u64,
    packet: *const c_void,
    length: usize,
    error: *mut SwError,
) -> SwStatus {
    host(server, error, |host, _, _| {
        let ((server, post), now, packet) = (
            host.own()?,
            read_duration(now, "now")?,
            bytes(packet, length, "packet")?,
        );
        if let Some(client) = post.connection(connection)? {
            server.handle_packet(now, client, packet);
        }
        Ok(())
    })
}

/// On the game's own transport: the bytes of the next datagram to send, and its connection. When
/// there are no more, the count and the connection are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_poll_packet(
    server: *mut SwServer,
    connection: *mut u64,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    host(server, error, |host, _, _| {
        let (connection, (_, post)) = (place(connection, "connection")?, host.own()?);
        fill_bytes(
            out,
            post.packets
                .front()
                .map_or(&[], |(_, range)| &post.bytes[range.clone()]),
        )?;
        connection.write(
            post.packets
                .pop_front()
                .map_or(0, |(client, _)| client.get()),
        );
        Ok(())
    })
}

/// On the game's own transport: tells the server that a connection has failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_disconnect(
    server: *mut SwServer,
    connection: u64,
    error: *mut SwError,
) -> SwStatus {
    host(server, error, |host, _, _| {
        let (server, post) = host.own()?;
        if let Some(client) = post.connection(connection)? {
            server.disconnect(client, DisconnectReason::TimedOut);
        }
        Ok(())
    })
}

/// Sends a player away, and tells it why. Its actor stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_kick(
    server: *mut SwServer,
    player: u64,
    why: *const c_char,
    error: *mut SwError,
) -> SwStatus {
    serve(server, error, |server| {
        let client = server.client_of(PlayerId(player));
        let client = client.ok_or_else(|| {
            SwStatus::Gone.because(format_args!("player {player} is not connected"))
        })?;
        server.disconnect(client, DisconnectReason::Kicked(text(why, "why")?.into()));
        Ok(())
    })
}

/// Ends every connection. Run a few more ticks, so that the clients hear of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_stop(server: *mut SwServer, error: *mut SwError) -> SwStatus {
    serve(server, error, |server| {
        server.stop();
        Ok(())
    })
}

/// Gives an actor to a player, connected or not. With 0, the player only watches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_assign(
    server: *mut SwServer,
    player: u64,
    actor: SwActor,
    error: *mut SwError,
) -> SwStatus {
    serve(server, error, |server| {
        match read_optional_actor(actor)? {
            Some(actor) => server.assign(PlayerId(player), actor)?,
            None => server.unassign(PlayerId(player)),
        }
        Ok(())
    })
}

/// A player's connection and actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_player(
    server: *mut SwServer,
    player: u64,
    out: *mut SwPlayerInfo,
    size: usize,
    error: *mut SwError,
) -> SwStatus {
    serve(server, error, |server| {
        answer_struct(out, size, SwPlayerInfo::new(server, PlayerId(player)))
    })
}

/// Fills a buffer of `SwPlayerInfo` with the players that have joined and not left, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_players(
    server: *mut SwServer,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    serve(server, error, |server| {
        fill(
            out,
            server
                .clients()
                .map(|(_, player)| SwPlayerInfo::new(server, player)),
        )
    })
}

/// Shows an actor in one group and no other, and has its player see that group. All start in group 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_set_group(
    server: *mut SwServer,
    actor: SwActor,
    group: u32,
    error: *mut SwError,
) -> SwStatus {
    serve(server, error, |server| {
        Ok(server.set_group(read_actor(actor)?, Group(group))?)
    })
}

/// Shows an actor in one more group, or takes it out of that group's view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_show(
    server: *mut SwServer,
    actor: SwActor,
    group: u32,
    is_shown: SwBool,
    error: *mut SwError,
) -> SwStatus {
    let change = if is_shown != 0 {
        Server::show
    } else {
        Server::hide
    };
    serve(server, error, |server| {
        Ok(change(server, read_actor(actor)?, Group(group))?)
    })
}

/// Has a player see a group, wherever its actor is; or, with null, its actor's group again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_watch(
    server: *mut SwServer,
    player: u64,
    group: *const u32,
    error: *mut SwError,
) -> SwStatus {
    serve(server, error, |server| {
        server.watch(PlayerId(player), group.as_ref().copied().map(Group));
        Ok(())
    })
}

/// Sends a player's game a message of this game's own. It comes once, and in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_send_message(
    server: *mut SwServer,
    player: u64,
    message: *const c_void,
    length: usize,
    error: *mut SwError,
) -> SwStatus {
    serve(server, error, |server| {
        Ok(server.send_message(PlayerId(player), bytes(message, length, "message")?)?)
    })
}

/// The bytes that the actor's client gave `sw_client_set_game_input` for this tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_game_input(
    server: *mut SwServer,
    actor: SwActor,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    serve(server, error, |server| {
        fill_bytes(out, server.game_input(read_actor(actor)?))
    })
}

/// Sets the game's own state of an actor at the end of this tick: at most 128 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_server_set_game_state(
    server: *mut SwServer,
    actor: SwActor,
    state: *const c_void,
    length: usize,
    error: *mut SwError,
) -> SwStatus {
    serve(server, error, |server| {
        Ok(server.set_game_state(read_actor(actor)?, bytes(state, length, "state")?)?)
    })
}
