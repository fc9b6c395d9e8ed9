//! Packets in both directions.
//!
//! A real server and two real clients play in memory. The input is a script that edits one
//! client's packets on their way, so it reaches past the handshake and the sequence numbers.

use std::time::Duration;

use spellwire::{
    AbilityId, Action, ActorId, ActorSpec, Command, Describe, Rules, Seed, Target, Team, View,
    World,
};
use spellwire_net::{Client, ClientConfig, ClientStatus, PlayerId, Server, ServerConfig};

use crate::{SKIRMISH, YARD};

const TICKS: u32 = 24;
const RELOAD_TICK: u32 = 17;
const TICK: Duration = Duration::from_millis(50);

/// The server hears nonsense from one client, which must cost the other nothing.
pub fn to_server(data: &[u8]) {
    play(&SKIRMISH, "Mage", &mut Script(data), &mut Script(&[]));
    play(&YARD, "Duelist", &mut Script(data), &mut Script(&[]));
}

/// One client hears nonsense from the server.
pub fn to_client(data: &[u8]) {
    play(&SKIRMISH, "Mage", &mut Script(&[]), &mut Script(data));
    play(&YARD, "Duelist", &mut Script(&[]), &mut Script(data));
}

struct Script<'a>(&'a [u8]);

impl Script<'_> {
    fn byte(&mut self) -> usize {
        self.0.split_off_first().map_or(0, |&byte| byte.into())
    }

    fn bytes(&mut self) -> Vec<u8> {
        let len = self.byte().min(self.0.len());
        self.0.split_off(..len).unwrap_or_default().to_vec()
    }

    /// What arrives in place of one packet. An exhausted script leaves it alone.
    fn edit(&mut self, packet: &[u8]) -> Vec<Vec<u8>> {
        let (mut edited, operation) = (packet.to_vec(), self.byte() % 8);
        if operation == 0 {
            return vec![edited];
        }
        let at = (self.byte() << 8 | self.byte()) % (packet.len() + 1);
        match operation {
            1 => return Vec::new(),
            2 => return vec![edited.clone(), edited],
            3 => return vec![self.bytes(), edited],
            4 => _ = edited.splice(at.., self.bytes()),
            5 => _ = edited.splice(at..at, self.bytes()),
            _ => {
                let masks = edited[at..].iter_mut().zip(self.bytes());
                masks.for_each(|(byte, mask)| *byte ^= mask);
            }
        }
        vec![edited]
    }
}

fn play<'a>(rules: &Rules, archetype: &str, up: &mut Script<'a>, down: &mut Script<'a>) {
    let config = ServerConfig::new().with_effects(true);
    let mut server = Server::new(World::new(rules.clone(), Seed(1)), config).unwrap();
    let mut players = [1, 2].map(|number| {
        let mage = ActorSpec::from(rules.archetype(archetype).unwrap());
        let actor = server
            .world_mut()
            .spawn(mage.with_team(Team(number)))
            .unwrap();
        let player = PlayerId(number as u64);
        server.assign(player, actor).unwrap();
        let client = Client::new(Duration::ZERO, rules.clone(), ClientConfig::new()).unwrap();
        (server.connect(Duration::ZERO, player), client, actor)
    });
    let (victim, foes) = (players[0].0, [players[1].2, players[0].2]);
    let untouched = |packet: &[u8]| vec![packet.to_vec()];
    for tick in 0..TICKS {
        let now = TICK * tick;
        if tick == RELOAD_TICK {
            server.reload(rules.clone()).unwrap();
        }
        for ((id, client, actor), foe) in players.iter_mut().zip(foes) {
            _ = server.set_game_state(*actor, &[tick as u8 / 4]);
            if tick % 8 == 5 {
                _ = client.send_message(b"up");
                _ = server
                    .player_of(*actor)
                    .map(|it| server.send_message(it, b"down"));
            }
            client.update(now);
            _ = client.command(command(rules, tick, foe.into()));
            _ = client.walk([1.0, f64::from(tick / 2), 0.0]);
            let poses = client.actors().filter_map(|it| client.pose(it));
            let shots = client.shots().map(|(_, shot)| shot.from);
            let places = poses.map(|it| it.position).chain(shots);
            assert!(places.chain(client.locate(foe)).all(|it| it.is_finite()));
            inspect(client, foe);
            _ = client.set_game_input(&[tick as u8]);
            while client.poll_event().is_some() {}
            if let Some(packet) = client.poll_packet(now) {
                let packets = if *id == victim {
                    up.edit(packet)
                } else {
                    untouched(packet)
                };
                packets
                    .iter()
                    .for_each(|it| server.handle_packet(now, *id, it));
            }
        }
        let deliver = |to, packet: &[u8]| {
            let packets = if to == victim {
                down.edit(packet)
            } else {
                untouched(packet)
            };
            let client = &mut players[usize::from(to != victim)].1;
            packets.iter().for_each(|it| client.handle_packet(now, it));
        };
        server.step(now, deliver).for_each(drop);
        while server.poll_event().is_some() {}
    }
    assert_eq!(players[1].1.status(), &ClientStatus::Connected);
}

/// Asks what a game's interface would.
fn inspect(client: &Client, foe: ActorId) {
    let ability = AbilityId::from_index(0);
    for actor in client.actors() {
        client.effect_summaries(actor).for_each(drop);
        _ = client.nameplate(actor);
        _ = client.why_not(actor, ability, &foe.into());
        _ = client.describe_ability(actor, ability, Describe::new().with_target(foe));
    }
}

fn command(rules: &Rules, tick: u32, target: Target) -> Command {
    if rules.has_movement() {
        let ability = AbilityId::from_index(tick as usize % rules.all::<AbilityId>().len());
        return Command::new(
            ability,
            Action::Activate(target.with_point([1.0, 2.0, 0.0])),
        );
    }
    let action = match tick % 5 {
        0 | 1 => Action::Activate(target),
        2 => Action::Aim(target.with_point([1.0, 2.0, 3.0]), None),
        3 => Action::Release,
        _ => Action::Press,
    };
    Command::new(AbilityId::from_index(tick as usize % 3), action)
}
