//! A seeded game that makes every kind of call on `skirmish.toml`.

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use spellwire::{
    AbilityId, ActorSpec, Context, EffectId, EffectSpec, Event, Operation, Rules, Seed, Target,
    TaskId, Team, Tick, Time, World,
};

pub const TEXT: &str = include_str!("skirmish.toml");

pub fn rules() -> Rules {
    crate::rules(TEXT)
}

/// For an odd seed, the rules with Space too.
pub fn text_for(seed: u64) -> String {
    if seed.is_multiple_of(2) {
        return TEXT.into();
    }
    TEXT.replace(r#""Storm"]"#, r#""Storm", "Hook", "Lunge", "Raise"]"#)
        + include_str!("skirmish-space.toml")
}

pub fn played(rules: &Rules, seed: u64, turns: u64) -> World {
    let mut world = World::new(rules.clone(), Seed(seed));
    (0..turns).for_each(|turn| drop(play(&mut world, seed, turn)));
    world
}

/// Makes one call, chosen by the seed and the turn alone, and gives its events. The world may
/// refuse it, as it may a game's.
pub fn play(world: &mut World, seed: u64, turn: u64) -> Vec<Event> {
    let mut dice = Pcg64Mcg::seed_from_u64(seed << 20 ^ turn);
    let mut roll = |sides: usize| dice.next_u32() as usize % sides;
    let (rules, actors) = (world.rules().clone(), Vec::from_iter(world.actors()));
    let (team, place) = (Team(roll(2) as i32), [roll(12) as f64, roll(5) as f64, 0.0]);
    if actors.len() < 4 {
        let mage = ActorSpec::from(rules.archetype("Mage").unwrap());
        world
            .spawn(mage.with_team(team).with_position(place))
            .unwrap();
        return world.drain_events().collect();
    }
    let (on, other) = (actors[roll(actors.len())], actors[roll(actors.len())]);
    let ability = AbilityId::from_index(roll(rules.all::<AbilityId>().len()));
    let effect = EffectId::from_index(roll(rules.all::<EffectId>().len()));
    let (tag, mana) = (
        rules.tag("State.Blessed").unwrap(),
        rules.attribute("Mana").unwrap(),
    );
    let spec = EffectSpec::new(effect).with_source(other);
    let (task, fight) = (TaskId(roll(2) as u64), rules.phase("Fight").unwrap());
    if rules.has_movement() && roll(4) == 0 {
        world
            .walk(other, [roll(3) as f64 - 1.0, roll(3) as f64 - 1.0, 0.0])
            .unwrap();
    }
    match roll(72) {
        0..=7 => drop(world.activate(on, ability, other)),
        8..=9 => drop(world.activate(on, ability, Target::none())),
        10 => drop(world.aim(on, ability, other)),
        11 => drop(world.release(on, ability)),
        12 => drop(world.press(on, ability)),
        13 => drop(world.cancel(on, ability)),
        14..=19 => drop(world.apply(on, spec.with_level(1.0 + roll(2) as f64))),
        20 => drop(world.make(spec).and_then(|made| world.apply(on, made))),
        21 => drop(world.remove_effect(on, effect, Some(1), None)),
        22 => drop(world.effects(on).last().map(|it| world.remove(it.handle))),
        23 => drop(world.set_position(on, place)),
        24 => drop(world.set_team(on, team)),
        25 => drop(world.add_tag(on, tag)),
        26 => drop(world.remove_tag(on, tag)),
        27 => drop(world.modify_by(on, mana, Operation::Add, 9.0, other)),
        28 => drop(world.despawn(on)),
        29 => drop(world.add_task(task, fight, "Sharpen", Some(Time::from_seconds(2.0)))),
        30 | 31 => drop(world.complete_task(task)),
        32 => drop(world.modify_cooldown(on, ability, Operation::Multiply, 0.5)),
        33 => drop(world.grant(on, ability, 2.0)),
        34 => drop(world.revoke(on, ability)),
        35 => drop(world.send(on, rules.tag("Event.Hurt").unwrap(), 1.0, other)),
        36 => drop(world.dispel(on, rules.tag("State").unwrap(), None)),
        37 => drop(world.set_player(on, roll(2) == 0)),
        38 => drop(world.why_not(on, ability, &other.into())),
        39 => drop(world.cue(on, tag, 1.0, Context::new())),
        40 => drop(world.interrupt(on, tag)),
        41 => world.finish_tick(),
        42 => match roll(6) {
            0 => world.advance_phase(),
            1 => drop(world.set_phase(fight)),
            2 => world.abort_match(),
            3 => world.hand_over_emits(roll(4) == 0),
            _ => world.restart_match(),
        },
        43 => {
            // How far one call skips is no part of the state, so go on to a fixed tick.
            let until = Tick(world.tick().0 + 9);
            let mut events = Vec::new();
            while world.tick() < until {
                world.skip_idle(until);
                events.extend(world.step());
            }
            return events;
        }
        _ => return world.step().collect(),
    }
    world.drain_events().collect()
}
