//! Debuffs, the shield and the spells.

use spellwire::Target;

use super::arena::Arena;

#[test]
fn a_burn_ticks_six_times_past_every_defence_and_without_the_hits_flags() {
    let mut arena = Arena::with_fixed(&[&[("BlockChance", 100.0)]]);
    let (attacker, target) = (arena.spawn("Player"), arena.fixed(0));
    arena.apply(
        "Hit",
        attacker,
        target,
        &[("Fire", 1.0), ("DebuffChance", 200.0)],
    );
    let hits = arena.hits(8.0);
    assert!(hits[0].1);
    assert_eq!(hits[1..], [(5.0, false, false); 6]);
}

#[test]
fn a_stun_stops_a_cast_and_movement() {
    let mut arena = Arena::new();
    let (player, enemy) = (arena.spawn("Player"), arena.spawn("Elementalist"));
    arena.activate(player, "FireBolt", Target::actor(enemy));
    arena.apply(
        "Hit",
        enemy,
        player,
        &[("Lightning", 1.0), ("DebuffChance", 200.0)],
    );
    arena.hits(2.0);
    arena.expect(player, &[("MoveSpeed", 0.0), ("Mana", 107.5)]);
    arena.expect(enemy, &[("Health", 26.875)]);
}

#[test]
fn a_shield_absorbs_damage_until_it_is_spent_and_a_potion_heals() {
    let mut arena = Arena::new();
    let player = arena.spawn("Player");
    arena.activate(player, "Shield", Target::none());
    for damage in [15.0, 15.0, 50.0] {
        arena.add(player, "IncomingDamage", damage);
    }
    arena.expect(player, &[("Health", 52.5)]);
    arena.activate(player, "Potion", Target::none());
    arena.hits(0.6);
    arena.expect(player, &[("Health", 86.25)]);
}

#[test]
fn a_channel_strikes_three_times_and_a_meteor_only_near_its_point() {
    let mut arena = Arena::with_fixed(&[&[
        ("LightningResistance", 99.99),
        ("FireResistance", 100.0),
        ("PhysicalResistance", 99.99),
    ]]);
    let warded = arena
        .spec("Knight")
        .with_effect(arena.rules.effect("Fixed0").unwrap(), 1.0);
    let near = arena
        .world
        .spawn(warded.clone().with_position([10.0, 0.0, 0.0]))
        .unwrap();
    arena
        .world
        .spawn(warded.with_position([20.0, 0.0, 0.0]))
        .unwrap();
    let player = arena.spawn("Player");
    arena.activate(player, "Electrocute", Target::actor(near));
    assert_eq!(arena.hits(2.0).len(), 3);
    arena.activate(player, "Meteor", Target::point([11.0, 0.0, 0.0]));
    assert_eq!(arena.hits(2.0).len(), 1);
}
