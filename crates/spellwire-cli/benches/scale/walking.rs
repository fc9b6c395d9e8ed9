//! What each client is sent when everyone walks and fights, in groups of 50, on the heroes' rules.

use anyhow::ensure;
use spellwire::{ActorId, Bot, Rules, Seed, Tick, Up, Vec3, View, World};
use spellwire_net::{Client, Conditions, Harness, PlayerId, ServerConfig, Turn};

use crate::seats::Seat;

/// What QUIC adds to each packet.
const OVERHEAD: u64 = 35;
const WARM_UP_SECONDS: u64 = 1;
const SECONDS: u64 = 8;
/// A player looks for something to do once in so many ticks.
const PACE: u64 = 6;

pub fn run() -> anyhow::Result<()> {
    let rules = Rules::load(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../examples/heroes"
    ))?;
    println!(
        "\n| Walking | Down, B/s a client | The most to one | Up | Walking, % | Commands a client-second |"
    );
    println!("|---|---|---|---|---|---|");
    [100, 1000]
        .into_iter()
        .try_for_each(|clients| measure(&rules, clients))
}

fn measure(rules: &Rules, clients: u32) -> anyhow::Result<()> {
    let mut harness = seat_everyone(rules, clients)?;
    let rate = u64::from(rules.tick_rate().get());
    let (mut commands, mut walking, mut enemies) = (0u32, 0, Vec::new());
    let mut before = Vec::new();
    for end in [WARM_UP_SECONDS, WARM_UP_SECONDS + SECONDS] {
        (before, commands, walking) = (traffic(&harness), 0, 0);
        harness.run_to(Tick(end * rate), |turn| match turn {
            Turn::Client(player, client) if (client.tick().0 + player.0).is_multiple_of(PACE) => {
                commands += u32::from(play(player, client, &mut enemies).is_some());
            }
            Turn::Server(server) => {
                let world = server.world();
                let own = server.clients().filter_map(|(_, it)| server.actor_of(it));
                walking += own
                    .filter(|&it| world.walking(it) != Ok(Vec3::ZERO))
                    .count();
            }
            _ => {}
        });
    }
    let after = traffic(&harness);
    ensure!(
        after.len() == clients as usize && before.len() == after.len(),
        "clients were dropped"
    );
    let rates = |way: usize| {
        after
            .iter()
            .zip(&before)
            .map(move |(a, b)| (a[way] - b[way]) / SECONDS)
    };
    let [down, up] = [0, 1].map(|way| rates(way).sum::<u64>() / u64::from(clients));
    let most = rates(0).max().unwrap_or(0);
    let client_seconds = f64::from(clients) * SECONDS as f64;
    let walking = 100.0 * walking as f64 / client_seconds / rate as f64;
    let commands = f64::from(commands) / client_seconds;
    println!("| {clients} | {down} | {most} | {up} | {walking:.0} | {commands:.2} |");
    Ok(())
}

fn seat_everyone(rules: &Rules, clients: u32) -> anyhow::Result<Harness> {
    let world = World::new(rules.clone(), Seed(1));
    let mut harness = Harness::new(world, ServerConfig::new(), Conditions::AVERAGE, Seed(1))?;
    for seat in (0..clients).map(Seat) {
        let server = harness.server_mut();
        let actor = server.world_mut().spawn(seat.spec(rules))?;
        server.set_group(actor, seat.group())?;
        harness.add_player(actor)?;
    }
    Ok(harness)
}

/// Circles the nearest enemy, never standing and never going straight, and fights as a bot does.
fn play(player: PlayerId, client: &mut Client, enemies: &mut Vec<ActorId>) -> Option<()> {
    while client.poll_event().is_some() {}
    let (rules, own) = (client.rules().clone(), client.actor()?);
    Bot::find_enemies(client, own, enemies);
    let way = enemies
        .first()
        .and_then(|&it| Some(client.locate(it)? - client.locate(own)?));
    let way = way.filter(|it| it.length() > 0.1).unwrap_or(Vec3::X);
    let turn = if way.length() > 3.0 { 40.0 } else { 100.0 };
    client
        .walk(Up::Z.turn(way, if player.0 % 4 < 2 { turn } else { -turn }))
        .ok()?;
    let bot = Bot::new(rules.priority(client.archetype(own)?));
    let command = bot.choose(client, client.world()?, own, enemies.iter().copied())?;
    client.command(command).ok().map(drop)
}

/// Each client's bytes down and up so far. The packets that go up are counted as one a tick.
fn traffic(harness: &Harness) -> Vec<[u64; 2]> {
    let server = harness.server();
    let stats = server
        .clients()
        .filter_map(|(client, _)| server.stats(client));
    let ticks = server.world().tick().0;
    stats
        .map(|it| {
            [
                it.bytes_sent + OVERHEAD * it.packets_sent,
                it.bytes_received + OVERHEAD * ticks,
            ]
        })
        .collect()
}
