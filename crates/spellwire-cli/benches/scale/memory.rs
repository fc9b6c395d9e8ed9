//! The same match without sockets, on a virtual clock. Only the server is timed.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::ensure;
use cpu_time::ThreadTime;
use spellwire::{Rules, Seed, Tick, World};
use spellwire_net::{Client, ClientConfig, ClientId, PlayerId, Server, ServerConfig, ServerEvent};

use crate::pilot::Pilot;
use crate::seats::Seats;

const WARM_UP_SECONDS: u64 = 4;
const SECONDS: u64 = 8;

/// Packets end to end, and whom each is from or for.
#[derive(Default)]
struct Mail {
    bytes: Vec<u8>,
    packets: Vec<(ClientId, usize)>,
}

struct Match {
    server: Server,
    seats: Seats,
    bots: BTreeMap<ClientId, (Client, Pilot)>,
    up: Mail,
    down: Mail,
}

pub fn run() -> anyhow::Result<()> {
    let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rpg"))?;
    println!(
        "\n| In memory | Server, µs a client-second | Against 100 | Activations a client-second |"
    );
    println!("|---|---|---|---|");
    let mut first = None;
    for clients in [100, 1000, 10_000] {
        let (micros, activations) = measure(&rules, clients)?;
        let ratio = micros / *first.get_or_insert(micros);
        println!("| {clients} | {micros:.0} | {ratio:.2} | {activations:.2} |");
    }
    Ok(())
}

fn measure(rules: &Rules, clients: u64) -> anyhow::Result<(f64, f64)> {
    let rate = rules.tick_rate();
    let mut times = (0..).map(|tick| Duration::from(rate.time_of(Tick(tick))));
    let mut game = Match::new(rules, clients)?;
    let mut play = |game: &mut Match, seconds: u64| -> anyhow::Result<Duration> {
        let ticks = (seconds * u64::from(rate.get())) as usize;
        times.by_ref().take(ticks).map(|now| game.tick(now)).sum()
    };
    play(&mut game, WARM_UP_SECONDS)?;
    let before = game.activations();
    let busy = play(&mut game, SECONDS)?;
    ensure!(
        game.server.clients().len() as u64 == clients,
        "clients were dropped"
    );
    let client_seconds = (clients * SECONDS) as f64;
    let activations = (game.activations() - before) as f64;
    Ok((
        busy.as_micros() as f64 / client_seconds,
        activations / client_seconds,
    ))
}

impl Match {
    fn new(rules: &Rules, clients: u64) -> anyhow::Result<Self> {
        let config = ServerConfig::new().with_max_clients(clients as usize);
        let mut server = Server::new(World::new(rules.clone(), Seed(1)), config)?;
        let mut bots = BTreeMap::new();
        for player in (0..clients).map(PlayerId) {
            let client = Client::new(Duration::ZERO, rules.clone(), ClientConfig::new())?;
            bots.insert(
                server.connect(Duration::ZERO, player),
                (client, Pilot::default()),
            );
        }

        Ok(Self {
            server,
            seats: Seats::default(),
            bots,
            up: Mail::default(),
            down: Mail::default(),
        })
    }

    /// Returns the server's processor time.
    fn tick(&mut self, now: Duration) -> anyhow::Result<Duration> {
        self.down.deliver(|id, packet| {
            if let Some((client, _)) = self.bots.get_mut(&id) {
                client.handle_packet(now, packet);
            }
        });
        for (&id, (client, pilot)) in &mut self.bots {
            pilot.fly(client, now, true);
            while let Some(packet) = client.poll_packet(now) {
                self.up.post(id, packet);
            }
        }

        let busy = ThreadTime::now();
        self.up
            .deliver(|id, packet| self.server.handle_packet(now, id, packet));
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined { player, .. } = event {
                self.seats.seat(&mut self.server, player)?;
            }
        }
        self.server
            .step(now, |id, packet| self.down.post(id, packet))
            .for_each(drop);
        Ok(busy.elapsed())
    }

    fn activations(&self) -> u64 {
        self.bots
            .values()
            .map(|(_, pilot)| pilot.tally.activations)
            .sum()
    }
}

impl Mail {
    fn post(&mut self, client: ClientId, packet: &[u8]) {
        self.bytes.extend_from_slice(packet);
        self.packets.push((client, packet.len()));
    }

    fn deliver(&mut self, mut receive: impl FnMut(ClientId, &[u8])) {
        let mut rest = self.bytes.as_slice();
        for (client, length) in self.packets.drain(..) {
            let (packet, after) = rest.split_at(length);
            receive(client, packet);
            rest = after;
        }
        self.bytes.clear();
    }
}
