//! The embedded ruleset's numbers, through the library.

use spellwire::{
    ActorId, ActorSpec, EffectSpec, Event, EventKind, Operation, Rules, Seed, Target, Team, World,
};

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

type Values<'a> = &'a [(&'a str, f64)];

struct Arena {
    rules: Rules,
    world: World,
}

impl Arena {
    /// `Fixed` sets attributes, derived ones too.
    fn with_fixed(fixed: &[Values<'_>]) -> Self {
        let mut builder = Rules::builder().path(concat!(env!("CARGO_MANIFEST_DIR"), "/rpg"));
        for (index, values) in fixed.iter().enumerate() {
            let modifier =
                |(name, value): &_| format!("{{ attribute = '{name}', override = {value} }},");
            let modifiers: String = values.iter().map(modifier).collect();
            let text =
                format!("[effects.Fixed{index}]\nduration = 'infinite'\nmodifiers = [{modifiers}]");
            builder = builder.text(format!("fixed{index}.toml"), text);
        }
        let rules = builder.build().unwrap();
        let world = World::new(rules.clone(), Seed(1));
        Self { rules, world }
    }

    fn new() -> Self {
        Self::with_fixed(&[])
    }

    fn spec(&self, archetype: &str) -> ActorSpec {
        let team = Team(if archetype == "Player" { 1 } else { 2 });
        ActorSpec::from(self.rules.archetype(archetype).unwrap()).team(team)
    }

    fn spawn(&mut self, archetype: &str) -> ActorId {
        self.world.spawn(self.spec(archetype)).unwrap()
    }

    fn fixed(&mut self, index: usize) -> ActorId {
        let effect = self.rules.effect(&format!("Fixed{index}")).unwrap();
        self.world
            .spawn(ActorSpec::new().effect(effect, 1.0))
            .unwrap()
    }

    fn value(&self, actor: ActorId, name: &str) -> f64 {
        let reading = spellwire::Reading::Current(self.rules.attribute(name).unwrap());
        spellwire::View::read(&self.world, actor, reading)
    }

    fn add(&mut self, actor: ActorId, name: &str, value: f64) {
        let attribute = self.rules.attribute(name).unwrap();
        self.world
            .modify(actor, attribute, Operation::Add, value)
            .unwrap();
    }

    fn apply(&mut self, effect: &str, by: ActorId, on: ActorId, params: Values<'_>) {
        let spec = EffectSpec::new(self.rules.effect(effect).unwrap()).by(by);
        let spec = params
            .iter()
            .fold(spec, |spec, &(name, value)| spec.with_param(name, value));
        self.world.apply(on, spec).unwrap();
    }

    fn activate(&mut self, actor: ActorId, ability: &str, target: Target) {
        self.world
            .activate(actor, self.rules.ability(ability).unwrap(), target)
            .unwrap();
    }

    /// Each hit's damage and its flags `blocked` and `critical`, up to `seconds` from now.
    fn hits(&mut self, seconds: f64) -> Vec<(f64, bool, bool)> {
        let mut events: Vec<Event> = self.world.drain_events().collect();
        for _ in 0..(seconds * 60.0) as u32 {
            events.extend(self.world.step());
        }
        let rules = &self.rules;
        let hit = |event: Event| match event.kind {
            EventKind::Cue {
                cue,
                value,
                context,
            } if rules.name(cue) == "Cue.Damage" => {
                let flag = |name| context.flag(rules, rules.field(name).unwrap());
                Some((value, flag("blocked"), flag("critical")))
            }
            EventKind::Error(fault) => panic!("{fault}"),
            _ => None,
        };
        events.into_iter().filter_map(hit).collect()
    }

    #[track_caller]
    fn expect(&self, actor: ActorId, values: Values<'_>) {
        for &(name, expected) in values {
            let value = self.value(actor, name);
            assert!(
                (value - expected).abs() < 1e-9,
                "{name} is {value}, not {expected}"
            );
        }
    }
}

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
        .spawn(arena.spec("Ranger").attribute(level, 10.0))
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
        .effect(arena.rules.effect("Fixed0").unwrap(), 1.0);
    let near = arena
        .world
        .spawn(warded.clone().position([10.0, 0.0, 0.0]))
        .unwrap();
    arena
        .world
        .spawn(warded.position([20.0, 0.0, 0.0]))
        .unwrap();
    let player = arena.spawn("Player");
    arena.activate(player, "Electrocute", Target::actor(near));
    assert_eq!(arena.hits(2.0).len(), 3);
    arena.activate(player, "Meteor", Target::point([11.0, 0.0, 0.0]));
    assert_eq!(arena.hits(2.0).len(), 1);
}
