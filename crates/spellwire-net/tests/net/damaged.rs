//! Real packets with a bit flipped.

use spellwire::{AbilityId, Action, Command, Target, Team, View};
use spellwire_net::{Client, ClientConfig, ClientStatus, ServerConfig};

use crate::dice::Dice;
use crate::game::*;
use crate::wiretap::Wiretap;
use crate::yard::{YARD, cast};

/// A short match in which the client casts, aims, and is hit.
fn recorded() -> Wiretap {
    let mut tap = Wiretap::new(&RULES, ServerConfig::new().with_effects(true));
    let other = spawn(tap.server.world_mut());
    tap.run(10);
    for ability in ["Focus", "Mend", "Shoot", "Snipe", "Bash"] {
        tap.client.set_game_input(ability.as_bytes()).unwrap();
        tap.client.command(activate(ability, other)).unwrap();
        tap.server
            .world_mut()
            .command(other, activate(ability, tap.actor))
            .unwrap();
        tap.server
            .set_game_state(other, ability.as_bytes())
            .unwrap();
        tap.run(8);
    }
    tap
}

/// A short match in which both sides walk and shoot, and the other summons and hides.
fn recorded_in_space() -> Wiretap {
    let mut tap = Wiretap::new(&YARD, ServerConfig::new());
    let other = spawn(tap.server.world_mut());
    tap.server.world_mut().set_team(other, Team(2)).unwrap();
    tap.run(10);
    for (turn, ability) in (0..).zip(["Pillar", "Bolt", "Shove", "Taunt", "Blink", "Cloak"]) {
        let way = [1.0, f64::from(turn), 0.0];
        tap.client.walk(way).unwrap();
        tap.client
            .command(cast(ability, Target::actor(other)))
            .unwrap();
        let world = tap.server.world_mut();
        world.walk(other, way).unwrap();
        world
            .command(other, cast(ability, Target::actor(tap.actor)))
            .unwrap();
        tap.run(7);
    }
    tap
}

fn damaged(dice: &mut Dice, packet: &[u8]) -> Vec<u8> {
    let mut packet = packet.to_vec();
    if dice.one_in(8) {
        let at = dice.below(packet.len());
        packet[at] ^= 1 << dice.below(8);
    }
    packet
}

#[test]
fn no_damaged_packet_makes_the_server_panic() {
    damage_a_server(&recorded());
    damage_a_server(&recorded_in_space());
}

fn damage_a_server(recording: &Wiretap) {
    let (rules, mut dice, mut dropped) = (recording.client.rules(), Dice::new(1), 0);
    for _ in 0..400 {
        let mut tap = Wiretap::new(rules, ServerConfig::new());
        for packet in &recording.up {
            tap.server
                .handle_packet(tap.now, tap.id, &damaged(&mut dice, packet));
            (0..2).for_each(|_| tap.server.step(tap.now, |_, _| {}).for_each(drop));
        }
        dropped += tap.departures().len();
    }
    assert!((50..400).contains(&dropped), "{dropped}");
}

#[test]
fn no_damaged_packet_makes_the_client_panic_or_hang() {
    damage_a_client(&recorded(), RULES.ability("Focus").unwrap());
    damage_a_client(&recorded_in_space(), YARD.ability("Dash").unwrap());
}

fn damage_a_client(recording: &Wiretap, ability: AbilityId) {
    let (rules, mut dice, mut dropped) = (recording.client.rules(), Dice::new(1), 0);
    for _ in 0..1500 {
        let mut client = Client::new(seconds(0.0), rules.clone(), ClientConfig::new()).unwrap();
        for (count, packet) in recording.sent_to(recording.id).into_iter().enumerate() {
            let now = seconds(count as f64 / 30.0);
            client.handle_packet(now, &damaged(&mut dice, packet));
            client.update(now);
            if count % 4 == 0 {
                let _ = client.command(Command::new(ability, Action::Activate(Target::none())));
                let _ = client.walk([1.0, count as f64, 0.0]);
            }
            let poses = client.actors().filter_map(|it| client.pose(it));
            let places = poses
                .map(|it| it.position)
                .chain(client.shots().map(|it| it.1.from));
            assert!({ places }.all(|it| it.is_finite()));
            client.poll_packet(now);
        }
        dropped += usize::from(matches!(client.status(), ClientStatus::Disconnected(_)));
    }
    assert!((100..1500).contains(&dropped), "{dropped}");
}
