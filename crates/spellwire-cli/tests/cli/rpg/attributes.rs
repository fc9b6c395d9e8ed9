//! Secondary attributes, kills and levels.

use super::arena::Arena;

const SECONDARIES: [&str; 9] = [
    "Armor",
    "ArmorPen",
    "BlockChance",
    "CritChance",
    "CritBonus",
    "CritResist",
    "FireResistance",
    "MaxHealth",
    "MaxMana",
];

#[test]
fn each_archetype_starts_with_its_secondary_attributes() {
    let mut arena = Arena::new();
    for (archetype, values) in [
        (
            "Player",
            [9.5, 17.95, 6.375, 18.975, 9.4875, 12.375, 9.0, 112.5, 107.5],
        ),
        (
            "Warrior",
            [10.25, 5.4, 6.5625, 3.35, 13.1, 12.5625, 10.5, 29.375, 77.5],
        ),
        (
            "Ranger",
            [9.75, 5.1, 6.4375, 3.275, 12.65, 12.4375, 9.5, 29.375, 95.0],
        ),
        (
            "Elementalist",
            [9.25, 4.8, 6.3125, 3.2, 12.2, 12.3125, 8.5, 26.875, 102.5],
        ),
    ] {
        let actor = arena.spawn(archetype);
        arena.expect(
            actor,
            &SECONDARIES.into_iter().zip(values).collect::<Vec<_>>(),
        );
        arena.expect(actor, &[("Health", values[7]), ("Mana", values[8])]);
    }
}

#[test]
fn a_players_secondaries_are_live_and_an_enemys_are_set_at_spawn() {
    let mut arena = Arena::new();
    let level = arena.rules.attribute("Level").unwrap();
    let ranger = arena
        .world
        .spawn(arena.spec("Ranger").with_attribute(level, 10.0))
        .unwrap();
    let player = arena.spawn("Player");
    arena.add(player, "Resilience", 4.0);
    arena.add(ranger, "Resilience", 4.0);
    arena.expect(player, &[("Armor", 10.5), ("BlockChance", 6.625)]);
    arena.expect(
        ranger,
        &[
            ("Resilience", 21.0),
            ("Armor", 10.75),
            ("MaxHealth", 55.625),
        ],
    );
}

#[test]
fn a_kill_gives_xp_once_and_the_dead_respawn_whole() {
    let mut arena = Arena::new();
    let (player, ranger) = (arena.spawn("Player"), arena.spawn("Ranger"));
    for _ in 0..2 {
        arena.apply(
            "Hit",
            player,
            ranger,
            &[("Fire", 500.0), ("DebuffChance", 200.0)],
        );
    }
    assert_eq!(arena.hits(2.9).len(), 1);
    arena.expect(player, &[("XP", 25.0), ("IncomingXP", 0.0), ("Kills", 1.0)]);
    arena.expect(
        ranger,
        &[("Health", 0.0), ("IncomingDamage", 0.0), ("Deaths", 1.0)],
    );
    assert_eq!(arena.hits(0.2), []);
    arena.expect(ranger, &[("Health", 29.375), ("MoveSpeed", 6.0)]);
}

#[test]
fn one_award_gives_several_levels_with_their_points_and_a_refill() {
    let mut arena = Arena::new();
    let player = arena.spawn("Player");
    arena.add(player, "IncomingXP", 299.0);
    arena.expect(player, &[("Level", 1.0)]);
    arena.add(player, "IncomingXP", 14_201.0);
    arena.expect(
        player,
        &[
            ("Level", 6.0),
            ("SpellPoints", 6.0),
            ("Health", 162.5),
            ("Mana", 182.5),
        ],
    );
    arena.add(player, "IncomingXP", 1e6);
    arena.expect(player, &[("Level", 10.0), ("AttributePoints", 10.0)]);
}
