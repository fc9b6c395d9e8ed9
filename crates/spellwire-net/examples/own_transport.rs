//! A server and a client on a transport of the game's own: plain UDP on loopback.
//!
//! A transport only has to carry datagrams and know who sent them. It may lose, repeat and reorder
//! them. This one takes a sender's address for its identity, which is fit for loopback alone: a real
//! one authenticates and encrypts, as `spellwire-udp` does.
//!
//! Run it with `cargo run -p spellwire-net --example own_transport`.

use std::collections::HashMap;
use std::error::Error;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use spellwire::{Action, Command, Rules, Seed, Target, View, World};
use spellwire_net::limits::MAX_PACKET_BYTES;
use spellwire_net::{
    Client, ClientConfig, ClientEvent, ClientId, PlayerId, Server, ServerConfig, ServerEvent,
};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const RULES: &str = r#"
    attributes.Mana = 30
    abilities.Glow = { cost = { Mana = 10 }, steps = [{ cast = "0.2s" }, { cue = "Cue.Glow" }] }
    archetypes.Mage.abilities = ["Glow"]
"#;
const TICKS: u32 = 150;

struct Host {
    server: Server,
    socket: UdpSocket,
    clients: HashMap<SocketAddr, ClientId>,
    addresses: HashMap<ClientId, SocketAddr>,
}

impl Host {
    fn tick(&mut self, now: Duration) -> Outcome {
        let mut buffer = [0; MAX_PACKET_BYTES];
        while let Ok((length, address)) = self.socket.recv_from(&mut buffer) {
            let client = *self.clients.entry(address).or_insert_with(|| {
                let client = self.server.connect(now, PlayerId(address.port().into()));
                self.addresses.insert(client, address);
                client
            });
            self.server.handle_packet(now, client, &buffer[..length]);
        }
        while let Some(event) = self.server.poll_event() {
            self.react(event)?;
        }
        // A datagram that cannot be sent is one more lost packet.
        let send =
            |client, packet: &[u8]| drop(self.socket.send_to(packet, self.addresses[&client]));
        self.server.step(now, send).for_each(drop);
        Ok(())
    }

    fn react(&mut self, event: ServerEvent) -> Outcome {
        match event {
            ServerEvent::Joined {
                player,
                actor: None,
                ..
            } => {
                let world = self.server.world_mut();
                let mage = world.spawn(world.rules().archetype("Mage")?)?;
                self.server.assign(player, mage)?;
            }
            ServerEvent::Closed { client, .. } => {
                if let Some(address) = self.addresses.remove(&client) {
                    self.clients.remove(&address);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

struct Player {
    client: Client,
    socket: UdpSocket,
}

impl Player {
    fn frame(&mut self, now: Duration) -> Outcome {
        let mut buffer = [0; MAX_PACKET_BYTES];
        while let Ok(length) = self.socket.recv(&mut buffer) {
            self.client.handle_packet(now, &buffer[..length]);
        }
        while self.client.step(now) {
            if self.client.actor().is_some() && self.client.tick().0.is_multiple_of(30) {
                let glow = self.client.rules().ability("Glow")?;
                self.client
                    .command(Command::new(glow, Action::Activate(Target::none())))?;
            }
        }
        if let Some(packet) = self.client.poll_packet(now) {
            self.socket.send(packet)?;
        }
        while let Some(event) = self.client.poll_event() {
            match event {
                ClientEvent::World(event) => println!("{}", event.display(self.client.rules())),
                ClientEvent::Disconnected(reason) => return Err(reason.into()),
                _ => {}
            }
        }
        Ok(())
    }
}

fn bind() -> Outcome<UdpSocket> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

fn main() -> Outcome {
    let rules: Rules = RULES.parse()?;
    let server = Server::new(World::new(rules.clone(), Seed(1)), ServerConfig::new())?;
    let mut host = Host {
        server,
        socket: bind()?,
        clients: HashMap::new(),
        addresses: HashMap::new(),
    };
    let client = Client::new(Duration::ZERO, rules.clone(), ClientConfig::new())?;
    let mut player = Player {
        client,
        socket: bind()?,
    };
    player.socket.connect(host.socket.local_addr()?)?;

    let start = Instant::now();
    for tick in 0..TICKS {
        let due = Duration::from_secs(tick.into()) / rules.tick_rate().get();
        std::thread::sleep(due.saturating_sub(start.elapsed()));
        host.tick(start.elapsed())?;
        player.frame(start.elapsed())?;
    }
    Ok(())
}
