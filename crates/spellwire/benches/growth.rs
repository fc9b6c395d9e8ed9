//! How the cost of a busy world grows. Each line gives the time of a case at one size and at ten
//! times that, whose ratio is 10 if the cost is linear.
//!
//! `cargo bench --bench growth -- [WORD]` runs the cases with that word in their name.

use std::error::Error;
use std::fmt::Write;
use std::time::{Duration, Instant};

use spellwire::{ActorId, ActorSpec, EffectSpec, Rules, Seed, Target, Team, World};

type Fallible<T> = Result<T, Box<dyn Error>>;
type Case<'a> = &'a dyn Fn(usize) -> Fallible<Duration>;

const ROUNDS: usize = 5;

fn main() -> Fallible<()> {
    let dot = |keys: &'static str| move |count| dots(keys, count);
    let cases: [(&str, usize, Case); 7] = [
        ("wide auras among still actors", 300, &wide_auras),
        (
            "instances on one boss, with remove_if",
            400,
            &dot("remove_if = 'Health <= 0'"),
        ),
        (
            "instances on one boss, with strongest",
            400,
            &dot("strongest = { group = 'Dot', value = 'level' }"),
        ),
        (
            "instances on one boss, reading stacks",
            400,
            &dot("on_execute = [{ modify = 'Health', add = '-stacks(Dot)' }]"),
        ),
        ("areas with a limit, in a crowd", 300, &crowd),
        (
            "members of overlapping strongest auras",
            4000,
            &overlapping_auras,
        ),
        ("walkers, shots and walls", 400, &battle),
    ];
    let word = std::env::args()
        .skip(1)
        .find(|it| it != "--bench")
        .unwrap_or_default();
    for (name, size, case) in cases.into_iter().filter(|it| it.0.contains(&word)) {
        let (mut small, mut large) = (Duration::MAX, Duration::MAX);
        for _ in 0..ROUNDS {
            (small, large) = (small.min(case(size)?), large.min(case(10 * size)?));
        }
        println!(
            "{size} and {} {name}: {small:.1?} and {large:.1?}, ratio {:.1}",
            10 * size,
            large.div_duration_f64(small)
        );
    }
    Ok(())
}

/// Spawns `Unit`s of two teams on a square lattice.
fn lattice(rules: &str, count: usize, spacing: f64) -> Fallible<(World, Vec<ActorId>)> {
    let rules: Rules = rules.parse()?;
    let unit = ActorSpec::from(rules.archetype("Unit")?);
    let mut world = World::new(rules, Seed(1));
    let spawn = |at| {
        let [x, y] = spot(at, count, spacing);
        world.spawn(
            unit.clone()
                .with_position([x, y, 0.0])
                .with_team(Team(at as i32 % 2)),
        )
    };
    let actors = (0..count).map(spawn).collect::<Result<_, _>>()?;
    Ok((world, actors))
}

fn spot(at: usize, count: usize, spacing: f64) -> [f64; 2] {
    let side = count.isqrt() + 1;
    [at % side, at / side].map(|it| it as f64 * spacing)
}

fn time(
    world: &mut World,
    ticks: usize,
    mut each: impl FnMut(&mut World, usize) -> Fallible<()>,
) -> Fallible<Duration> {
    let start = Instant::now();
    for tick in 0..ticks {
        each(world, tick)?;
        world.step().for_each(drop);
    }
    Ok(start.elapsed())
}

fn auras(count: usize, spacing: f64, member: &str) -> Fallible<Duration> {
    let rules = format!("effects.Banner = {{ duration = 'infinite', aura = {{ effect = 'Inspired', radius = 200, team = 'any' }} }}
effects.Inspired = {{ duration = 'infinite', {member} }}
archetypes.Unit.effects = ['Banner']");
    time(&mut lattice(&rules, count, spacing)?.0, 60, |_, _| Ok(()))
}

/// Each is alone in its aura.
fn wide_auras(count: usize) -> Fallible<Duration> {
    auras(count, 500.0, "")
}

/// Each is in every aura.
fn overlapping_auras(members: usize) -> Fallible<Duration> {
    auras(
        members.isqrt(),
        1.0,
        "strongest = { group = 'Morale', value = 'level' }",
    )
}

/// That many instances are on the boss at a time.
fn dots(keys: &str, count: usize) -> Fallible<Duration> {
    let rules = format!(
        "attributes.Health = 1e12
archetypes.Unit = {{}}
[effects.Dot]
duration = '10s'
period = '1s'
modifiers = [{{ attribute = 'Health', add = -1 }}]
{keys}"
    );
    let (mut world, boss) = lattice(&rules, 1, 0.0)?;
    let dot = EffectSpec::new(world.rules().effect("Dot")?);
    time(&mut world, 1800, |world, tick| {
        for number in tick * count / 600..(tick + 1) * count / 600 {
            world.apply(boss[0], dot.clone().with_level((number * 7919 % 50) as f64))?;
        }
        Ok(())
    })
}

/// Everyone is in everyone's area, and casts once a second.
fn crowd(count: usize) -> Fallible<Duration> {
    let rules = "effects.Hit = {}
abilities.Zap.steps = [{ area = 60, limit = 3 }, { apply = 'Hit', on = 'targets' }]
archetypes.Unit.abilities = ['Zap']";
    let (mut world, actors) = lattice(rules, count, 40.0 / (count as f64).sqrt())?;
    let zap = world.rules().ability("Zap")?;
    time(&mut world, 180, |world, tick| {
        for &actor in actors.iter().skip(tick % 60).step_by(60) {
            world.activate(actor, zap, Target::none())?;
        }
        Ok(())
    })
}

/// For each walker there is a wall, and on average a shot in flight.
fn battle(count: usize) -> Fallible<Duration> {
    let mut rules = String::from("movement.speed = 5
effects.Hit = {}
abilities.Shoot.steps = [{ emit = 'Dart', effect = 'Hit', toward = 'facing', speed = 15, range = 15, radius = 0.2 }]
archetypes.Unit = { abilities = ['Shoot'], radius = 0.5 }
");
    for [x, y] in (0..count).map(|at| spot(at, count, 10.0)) {
        writeln!(
            rules,
            "[[space.walls]]\nfrom = [{0}, {y}, 0]\nto = [{0}, {1}, 0]",
            x + 4.0,
            y + 3.0
        )?;
    }
    let (mut world, actors) = lattice(&rules, count, 10.0)?;
    let shoot = world.rules().ability("Shoot")?;
    time(&mut world, 180, |world, tick| {
        for (number, &actor) in actors.iter().enumerate().skip(tick % 60).step_by(60) {
            let (y, x) = ((number * 31 + tick) as f64).sin_cos();
            world.walk(actor, [x, y, 0.0])?;
            world.activate(actor, shoot, Target::none())?;
        }
        Ok(())
    })
}
