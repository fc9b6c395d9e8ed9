//! Two costs on the RPG ruleset: one hit against the same arithmetic in plain Rust, and a
//! rollback of 18 ticks.
//!
//! `cargo bench --bench rpg`

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use spellwire::{
    ActorId, ActorSpec, Bot, EffectSpec, EventKind, OwnerState, Predictor, Rules, Seed, Team, World,
};

type Fallible<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 21;
const HITS: usize = 20_000;
const REPLAYED_TICKS: usize = 18;

fn main() -> Fallible<()> {
    let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../spellwire-cli/rpg"))?;
    hits(&rules)?;
    rollbacks(&rules)
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// What the hand-written pipeline reads of an actor.
struct Fighter {
    level: f64,
    intelligence: f64,
    strength: f64,
    armor: f64,
    armor_pen: f64,
    block_chance: f64,
    crit_chance: f64,
    crit_bonus: f64,
    crit_resist: f64,
    resistances: [f64; 4],
    health: f64,
}

impl Fighter {
    fn copy_of(world: &World, actor: ActorId) -> Fallible<Self> {
        let read =
            |name| -> Fallible<f64> { Ok(world.value(actor, world.rules().attribute(name)?)?) };
        Ok(Self {
            level: read("Level")?,
            intelligence: read("Intelligence")?,
            strength: read("Strength")?,
            armor: read("Armor")?,
            armor_pen: read("ArmorPen")?,
            block_chance: read("BlockChance")?,
            crit_chance: read("CritChance")?,
            crit_bonus: read("CritBonus")?,
            crit_resist: read("CritResist")?,
            resistances: [
                read("FireResistance")?,
                read("LightningResistance")?,
                read("ArcaneResistance")?,
                read("PhysicalResistance")?,
            ],
            health: read("Health")?,
        })
    }

    fn by_level(&self, values: [f64; 4]) -> f64 {
        values[[10.0, 20.0, 40.0]
            .iter()
            .filter(|&&from| self.level >= from)
            .count()]
    }
}

/// The ruleset's `Hit`, directly. Gives the damage, and the rolls that succeeded.
#[inline(never)]
fn hit_by_hand(
    source: &Fighter,
    target: &mut Fighter,
    amounts: [f64; 4],
    debuff_chance: f64,
    rolls: &mut Pcg64Mcg,
) -> (f64, [bool; 3]) {
    let mut chance = |odds: f64| ((rolls.next_u64() >> 11) as f64 / (1u64 << 53) as f64) < odds;
    let (spell, weapon) = (
        1.0 + source.intelligence / 100.0,
        1.0 + source.strength / 100.0,
    );
    let (mut damage, mut debuffs) = (0.0, false);
    for ((amount, resistance), bonus) in amounts
        .into_iter()
        .zip(target.resistances)
        .zip([spell, spell, spell, weapon])
    {
        damage += bonus * amount * (100.0 - resistance);
        debuffs |= amount > 0.0 && chance(debuff_chance * (100.0 - resistance) / 10_000.0);
    }
    damage /= 100.0;
    let blocked = chance(target.block_chance / 100.0);
    if blocked {
        damage /= 2.0;
    }
    let armor = target.armor
        * (100.0 - source.armor_pen * source.by_level([0.25, 0.15, 0.085, 0.035]))
        / 100.0;
    damage = damage * (100.0 - armor * target.by_level([0.333, 0.25, 0.15, 0.085])) / 100.0;
    let critical = chance(
        (source.crit_chance - target.crit_resist * target.by_level([0.15, 0.1, 0.08, 0.06]))
            / 100.0,
    );
    if critical {
        damage = 2.0 * damage + source.crit_bonus;
    }
    if damage > 0.0 {
        target.health = (target.health - damage).max(0.0);
    }
    (damage, [debuffs, blocked, critical])
}

fn hits(rules: &Rules) -> Fallible<()> {
    let mut world = World::new(rules.clone(), Seed(7));
    let mage = world.spawn(rules.archetype("Player")?)?;
    let dummy = world.spawn(ActorSpec::new().with_attribute(rules.attribute("Vigor")?, 1e9))?;
    let (source, mut target) = (
        Fighter::copy_of(&world, mage)?,
        Fighter::copy_of(&world, dummy)?,
    );
    // The debuff is rolled but never lands, since the plain version has nothing to apply it with.
    let hit = world.make(
        EffectSpec::new(rules.effect("Hit")?)
            .with_source(mage)
            .with_param("Fire", 10.0)
            .with_param("DebuffChance", 0.0),
    )?;
    let mut rolls = Pcg64Mcg::seed_from_u64(7);
    let (mut through_rules, mut by_hand) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let start = Instant::now();
        for _ in 0..HITS {
            world.apply(dummy, black_box(&hit))?;
            for event in world.drain_events().as_slice() {
                black_box(event.actor);
            }
        }
        through_rules.push(start.elapsed().as_nanos() as f64 / HITS as f64);
        let start = Instant::now();
        for _ in 0..HITS {
            black_box(hit_by_hand(
                black_box(&source),
                black_box(&mut target),
                black_box([10.0, 0.0, 0.0, 0.0]),
                black_box(0.0),
                &mut rolls,
            ));
        }
        by_hand.push(start.elapsed().as_nanos() as f64 / HITS as f64);
    }
    assert_eq!(
        world.value(dummy, rules.attribute("Health")?)?,
        target.health,
        "both versions deal the same damage"
    );
    let (through_rules, by_hand) = (median(through_rules), median(by_hand));
    println!(
        "one hit: {through_rules:.0} ns through the rules, {by_hand:.1} ns by hand, ratio {:.1}",
        through_rules / by_hand
    );
    Ok(())
}

/// Rolls a player back at every tick of a duel, and replays the commands of the next 18.
fn rollbacks(rules: &Rules) -> Fallible<()> {
    let player = rules.archetype("Player")?;
    let mut server = World::new(rules.clone(), Seed(7));
    let pair = [
        server.spawn(player)?,
        server.spawn(
            ActorSpec::from(player)
                .with_team(Team(2))
                .with_position([5.0, 0.0, 0.0]),
        )?,
    ];
    let (mut history, mut activations) = (Vec::new(), 0);
    for _ in 0..3600 {
        let choose = |world: &World, me, foe| {
            Bot::new(rules.priority(player)).choose(world, world, me, [foe].into_iter())
        };
        let commands = [
            choose(&server, pair[0], pair[1]),
            choose(&server, pair[1], pair[0]),
        ];
        for (actor, command) in pair.into_iter().zip(commands.clone()) {
            command
                .map(|command| server.command(actor, command))
                .transpose()?;
        }
        server.finish_tick();
        let [command, _] = commands;
        history.push((OwnerState::of(&server, pair[0])?, command));
        activations += server
            .step()
            .filter(|event| {
                event.actor == Some(pair[0]) && matches!(event.kind, EventKind::Activated { .. })
            })
            .count();
    }
    let mut client = Predictor::new(rules.clone(), &history[0].0)?;
    let mut samples = Vec::new();
    for _ in 0..ROUNDS {
        let (start, windows) = (Instant::now(), history.windows(1 + REPLAYED_TICKS));
        let count = windows.len();
        for window in windows {
            client.restore(&window[0].0)?;
            for (.., command) in &window[1..] {
                client.step().for_each(|event| drop(black_box(event)));
                command
                    .clone()
                    .map(|command| client.command(command))
                    .transpose()?;
            }
            client.finish_tick();
        }
        samples.push(start.elapsed().as_nanos() as f64 / 1000.0 / count as f64);
    }
    println!(
        "restore and {REPLAYED_TICKS} ticks: {:.2} µs, over a minute's duel with {activations} activations",
        median(samples)
    );
    Ok(())
}
