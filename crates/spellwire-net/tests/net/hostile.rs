//! Clients that lie, and packets that make no sense. The packets are built by hand, from the
//! protocol's documentation.

use spellwire::{AbilityId, ActorId, Target};
use spellwire_net::{ClientId, ClientStatus, DisconnectReason, PROTOCOL_VERSION, ServerConfig};
use spellwire_wire::{Archive, WireError, Writer};

use crate::game::*;
use crate::wiretap::Wiretap;

/// A second player who writes its own packets.
struct Liar {
    tap: Wiretap,
    id: ClientId,
    actor: ActorId,
    commands: u32,
}

impl Liar {
    fn new() -> Self {
        let mut tap = Wiretap::new(&RULES, ServerConfig::new());
        let (id, actor) = tap.join(SECOND);
        tap.run(120);
        Self {
            tap,
            id,
            actor,
            commands: 0,
        }
    }

    /// A data packet's start, up to its first command or message.
    fn header(
        &self,
        w: &mut Writer<'_>,
        lead: i64,
        mut messages: Option<u64>,
    ) -> Result<(), WireError> {
        w.bits(&mut 0, 2 + 16)?; // Data; its clock.
        w.bits(&mut 65_436, 16)?; // It has the first packet…
        w.bits(&mut 1, 40)?; // …and no other.
        w.flag(&mut true)?; // It has loaded.
        w.small(&mut 1u32)?; // The epoch.
        w.signed(&mut (self.tap.server.world().tick().0 as i64 + lead))?;
        w.varint(&mut { self.commands })?;
        w.option(&mut messages, Archive::varint)?;
        w.flag(&mut false) // No input.
    }

    /// Sends `count` messages of `length` bytes, the first as the one after `before` others.
    fn say(&mut self, before: u64, count: usize, length: usize) -> Result<(), WireError> {
        let mut bytes = Vec::new();
        let w = &mut Writer::new(&mut bytes);
        self.header(w, 0, Some(before))?;
        for _ in 0..count {
            w.bits(&mut 3, 2)?; // Another follows, and it is a message.
            w.bytes(&mut vec![0; length], length)?;
        }
        w.flag(&mut false)?;
        self.tap.server.handle_packet(self.tap.now, self.id, &bytes);
        Ok(())
    }

    /// A data packet that activates `ability` `count` times, stamped `lead` ticks from now.
    fn packet(
        &self,
        lead: i64,
        ability: &str,
        target: ActorId,
        count: u32,
    ) -> Result<Vec<u8>, WireError> {
        let mut bytes = Vec::new();
        let w = &mut Writer::new(&mut bytes);
        self.header(w, lead, None)?;
        for _ in 0..count {
            w.flag(&mut true)?;
            w.small(&mut 0u32)?; // The command's age.
            let abilities = RULES.all::<AbilityId>().len() as u32;
            w.below(
                &mut (RULES.ability(ability).unwrap().index() as u32),
                abilities,
            )?;
            w.bits(&mut 0, 3)?; // Activate…
            w.bits(&mut 1, 4)?; // …with actors…
            w.length(&mut 1, Target::MAX_ACTORS)?; // …one of them.
            w.varint(&mut (target.index() as u32))?;
            w.small(&mut target.generation().get())?;
        }
        w.flag(&mut false)?;
        Ok(bytes)
    }

    fn send(&mut self, lead: i64, ability: &str, count: u32) {
        let packet = self.packet(lead, ability, self.tap.actor, count).unwrap();
        self.tap
            .server
            .handle_packet(self.tap.now, self.id, &packet);
        self.commands += count;
    }

    fn value(&self, actor: ActorId, attribute: &str) -> f64 {
        value(self.tap.server.world(), actor, attribute)
    }

    /// Checks that the liar alone was dropped, and that the honest client plays on.
    fn dropped_for(mut self) -> DisconnectReason {
        self.tap.client.command(activate("Count", None)).unwrap();
        self.tap.run(30);
        assert_eq!(self.value(self.tap.actor, "Uses"), 1.0);
        let [(client, reason)] = &self.tap.departures()[..] else {
            panic!("one client must leave")
        };
        assert_eq!(*client, self.id);
        reason.clone()
    }
}

#[test]
fn a_command_acts_for_the_senders_actor_once_however_often_it_is_sent() {
    let mut liar = Liar::new();
    for _ in 0..5 {
        liar.commands = 0;
        liar.send(0, "Count", 1);
        liar.tap.run(2);
    }
    assert_eq!(
        [liar.actor, liar.tap.actor].map(|actor| liar.value(actor, "Uses")),
        [1.0, 0.0]
    );
}

#[test]
fn a_client_cannot_use_what_it_was_not_granted_or_may_not_ask_for() {
    let mut liar = Liar::new();
    ["Cheat", "Smite", "Count"]
        .into_iter()
        .for_each(|ability| liar.send(0, ability, 1));
    liar.tap.run(2);
    assert_eq!(
        ["Power", "Uses"].map(|attribute| liar.value(liar.actor, attribute)),
        [10.0, 1.0]
    );
}

#[test]
fn no_stamp_beats_a_cooldown() {
    for lead in [0, -20, -30, -100, 20] {
        let mut liar = Liar::new();
        for _ in 0..600 {
            liar.send(lead, "Shoot", 1);
            liar.tap.run(1);
        }
        // The first shot may be backdated by half a second, once.
        let shots = (100.0 - liar.value(liar.tap.actor, "Health")) / 2.0;
        assert!(
            (20.0..=21.0).contains(&shots),
            "{shots} shots with a lead of {lead}"
        );
    }
}

#[test]
fn a_client_cannot_shoot_beyond_the_range() {
    let mut liar = Liar::new();
    liar.tap
        .server
        .world_mut()
        .set_position(liar.actor, [30.1, 0.0, 0.0])
        .unwrap();
    liar.send(0, "Shoot", 1);
    liar.tap.run(2);
    assert_eq!(liar.value(liar.tap.actor, "Health"), 100.0);
}

#[test]
fn a_command_from_the_future_waits_for_its_tick() {
    let mut liar = Liar::new();
    liar.send(100, "Count", 1);
    liar.tap.run(99);
    assert_eq!(liar.value(liar.actor, "Uses"), 0.0);
    liar.tap.run(1);
    assert_eq!(liar.value(liar.actor, "Uses"), 1.0);
    liar.send(1_000_000, "Count", 1);
    assert_eq!(liar.dropped_for(), DisconnectReason::ClockAhead);
}

#[test]
fn a_flood_of_packets_costs_the_connection() {
    let mut liar = Liar::new();
    (0..1100).for_each(|_| liar.send(0, "Count", 0));
    assert_eq!(liar.dropped_for(), DisconnectReason::Flood);
}

#[test]
fn a_flood_of_commands_costs_the_connection() {
    for (lead, count) in [(0, 20), (3000, 5)] {
        let mut liar = Liar::new();
        for _ in 0..60 {
            liar.send(lead, "Count", count);
            liar.tap.run(1);
        }
        assert_eq!(liar.dropped_for(), DisconnectReason::Flood);
    }
}

#[test]
fn messages_beyond_their_limits_cost_the_connection() {
    let mut liar = Liar::new();
    liar.say(0, 65, 1).unwrap();
    assert_eq!(liar.dropped_for(), DisconnectReason::Flood);
    for (before, length) in [(0, 769), (u64::MAX, 1)] {
        let mut liar = Liar::new();
        liar.say(before, 1, length).unwrap();
        assert!(matches!(liar.dropped_for(), DisconnectReason::Malformed(_)));
    }
}

#[test]
fn a_client_that_talks_but_never_listens_is_dropped() {
    let mut liar = Liar::new();
    for _ in 0..62 {
        liar.send(0, "Count", 0);
        liar.tap.run(60);
    }
    assert_eq!(liar.dropped_for(), DisconnectReason::TooSlow);
}

#[test]
fn a_malformed_packet_costs_the_connection() {
    let good = Liar::new()
        .packet(0, "Count", Liar::new().actor, 1)
        .unwrap();
    let cut = (0..good.len()).map(|length| good[..length].to_vec());
    for packet in cut.chain([[&good[..], &[0]].concat(), vec![0; 2000], vec![3]]) {
        let mut liar = Liar::new();
        liar.tap
            .server
            .handle_packet(liar.tap.now, liar.id, &packet);
        assert!(
            matches!(liar.dropped_for(), DisconnectReason::Malformed(_)),
            "{packet:?}"
        );
    }
    let mut liar = Liar::new();
    liar.commands = 5;
    liar.send(0, "Count", 1);
    assert_eq!(
        liar.dropped_for(),
        DisconnectReason::Malformed("a command's number skips ahead".into())
    );
}

#[test]
fn another_protocol_version_is_refused_with_both_numbers() {
    let mut tap = Wiretap::new(&RULES, ServerConfig::new());
    tap.server
        .handle_packet(tap.now, tap.id, &[0x01, 0x07, 0xff]);
    tap.run(2);
    let reason = DisconnectReason::ProtocolVersion {
        server: PROTOCOL_VERSION,
        client: 7,
    };
    assert_eq!(tap.client.status(), &ClientStatus::Disconnected(reason));
}
