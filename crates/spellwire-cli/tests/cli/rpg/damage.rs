//! The worked examples of a hit.

use super::arena::Arena;

struct Example<'a> {
    /// Level, ArmorPen, CritChance, CritBonus.
    attacker: [f64; 4],
    /// Level, Armor, BlockChance, CritResist.
    target: [f64; 4],
    /// The type, its amount, and the target's resistance.
    damage: &'a [(&'a str, f64, f64)],
    crit_chance: f64,
    /// The damage when the rolls give these flags: blocked, critical.
    outcome: (f64, bool, bool),
}

impl Example<'_> {
    /// Strikes many times, to see both the damage and the odds.
    #[track_caller]
    fn check(&self) {
        const HITS: usize = 3000;
        let names = ["Level", "ArmorPen", "CritChance", "CritBonus"];
        let mut attacker: Vec<_> = names.into_iter().zip(self.attacker).collect();
        attacker.extend([("Strength", 0.0), ("Intelligence", 0.0)]);
        let resistances: Vec<_> = self
            .damage
            .iter()
            .map(|d| format!("{}Resistance", d.0))
            .collect();
        let names = ["Level", "Armor", "BlockChance", "CritResist"];
        let mut target: Vec<_> = names.into_iter().zip(self.target).collect();
        target.extend(
            resistances
                .iter()
                .zip(self.damage)
                .map(|(name, d)| (&**name, d.2)),
        );
        target.push(("MaxHealth", 1e9));
        let mut params: Vec<_> = self.damage.iter().map(|d| (d.0, d.1)).collect();
        params.push(("DebuffChance", 0.0));

        let mut arena = Arena::with_fixed(&[&attacker, &target]);
        let (attacker, target) = (arena.fixed(0), arena.fixed(1));
        arena.add(target, "Health", 1e9);
        (0..HITS).for_each(|_| arena.apply("Hit", attacker, target, &params));
        let hits = arena.hits(0.0);

        let (damage, blocked, critical) = self.outcome;
        let hit = hits
            .iter()
            .find(|hit| (hit.1, hit.2) == (blocked, critical))
            .unwrap();
        assert!((hit.0 - damage).abs() < 0.0002, "{hit:?}");
        let lost: f64 = hits.iter().map(|hit| hit.0).sum();
        assert!((1e9 - lost - arena.value(target, "Health")).abs() < 0.01);
        let blocks = hits.iter().filter(|hit| hit.1).count();
        let crits = hits.iter().filter(|hit| hit.2).count();
        for (count, percent) in [(blocks, self.target[2]), (crits, self.crit_chance)] {
            let expected = HITS as f64 * percent / 100.0;
            let deviation = (expected * (1.0 - percent / 100.0)).sqrt();
            assert!(
                (count as f64 - expected).abs() <= 3.5 * deviation,
                "{count} for {percent}%"
            );
        }
    }
}

#[test]
fn a_players_plain_hit_on_a_ranger() {
    let example = Example {
        attacker: [1.0, 17.95, 18.975, 9.4875],
        target: [1.0, 9.75, 6.4375, 12.4375],
        damage: &[("Fire", 10.0, 9.5)],
        crit_chance: 17.1094,
        outcome: (8.7694, false, false),
    };
    example.check();
}

#[test]
fn a_block_halves_a_warriors_hit() {
    let example = Example {
        attacker: [1.0, 5.4, 3.35, 13.1],
        target: [1.0, 9.5, 6.375, 12.375],
        damage: &[("Physical", 5.0, 9.0)],
        crit_chance: 1.4937,
        outcome: (2.204, true, false),
    };
    example.check();
}

#[test]
fn a_critical_hit_doubles_and_adds_the_bonus() {
    let example = Example {
        attacker: [1.0, 17.95, 18.975, 9.4875],
        target: [1.0, 9.25, 6.3125, 12.3125],
        damage: &[("Lightning", 20.0, 8.5)],
        crit_chance: 17.1281,
        outcome: (45.0107, false, true),
    };
    example.check();
}

#[test]
fn a_hit_of_two_types_can_be_both_blocked_and_critical() {
    let example = Example {
        attacker: [10.0, 24.0, 30.0, 18.0],
        target: [20.0, 35.0, 15.0, 20.0],
        damage: &[("Fire", 60.0, 25.0), ("Physical", 40.0, 10.0)],
        crit_chance: 28.4,
        outcome: (94.9006, true, true),
    };
    example.check();
}

#[test]
fn each_coefficient_steps_at_its_own_actors_level() {
    let example = Example {
        attacker: [9.0, 40.0, 23.0, 12.0],
        target: [10.0, 28.0, 20.0, 30.0],
        damage: &[("Arcane", 75.0, 12.0)],
        crit_chance: 20.0,
        outcome: (61.842, false, false),
    };
    example.check();
}

#[test]
fn resistance_is_held_between_0_and_100() {
    let example = Example {
        attacker: [45.0, 55.0, 50.0, 40.0],
        target: [39.0, 82.0, 0.0, 25.0],
        damage: &[("Fire", 120.0, 130.0), ("Lightning", 33.0, -20.0)],
        crit_chance: 48.0,
        outcome: (29.0191, false, false),
    };
    example.check();
}

#[test]
fn intelligence_adds_to_spells_and_strength_to_weapons() {
    let defenceless = [
        "Armor",
        "BlockChance",
        "FireResistance",
        "PhysicalResistance",
    ]
    .map(|n| (n, 0.0));
    let attacker = [
        ("CritChance", 0.0),
        ("Intelligence", 50.0),
        ("Strength", 20.0),
    ];
    let mut arena = Arena::with_fixed(&[&attacker, &defenceless]);
    let (attacker, target) = (arena.fixed(0), arena.fixed(1));
    for kind in ["Fire", "Physical"] {
        arena.apply(
            "Hit",
            attacker,
            target,
            &[(kind, 10.0), ("DebuffChance", 0.0)],
        );
    }
    assert_eq!(
        arena.hits(0.0),
        [(15.0, false, false), (12.0, false, false)]
    );
}
