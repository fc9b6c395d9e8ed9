//! Real packets with a bit flipped.

use spellwire_net::{Client, ClientConfig, ClientStatus, ServerConfig};

use crate::dice::Dice;
use crate::game::*;
use crate::wiretap::Wiretap;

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
    let (recording, mut dice, mut dropped) = (recorded(), Dice::new(1), 0);
    for _ in 0..400 {
        let mut tap = Wiretap::new(&RULES, ServerConfig::new());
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
    let (recording, mut dice, mut dropped) = (recorded(), Dice::new(1), 0);
    for _ in 0..1500 {
        let mut client = Client::new(seconds(0.0), RULES.clone(), ClientConfig::new()).unwrap();
        for (count, packet) in recording.sent_to(recording.id).into_iter().enumerate() {
            let now = seconds(count as f64 / 30.0);
            client.handle_packet(now, &damaged(&mut dice, packet));
            client.update(now);
            if count % 4 == 0 {
                let _ = client.command(activate("Focus", None));
            }
            client.poll_packet(now);
        }
        dropped += usize::from(matches!(client.status(), ClientStatus::Disconnected(_)));
    }
    assert!((100..1500).contains(&dropped), "{dropped}");
}
