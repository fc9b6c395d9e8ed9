//! Random lasting effects, against a model that works everything out from scratch.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spellwire::internals::Replication;
use spellwire::{EffectId, Operation, World};

use crate::Game;

const OPERATIONS: [&str; 6] = [
    "add",
    "increase",
    "divide",
    "multiply",
    "add_final",
    "override",
];
/// `A` is stored, `B` derived from it, and `C` stored within bounds that follow `B`.
const ATTRIBUTES: [&str; 3] = ["A", "B", "C"];

#[derive(Clone, Debug)]
struct Modifier {
    attribute: usize,
    operation: usize,
    channel: u8,
    value: f64,
    /// Its value is scaled by the attribute before its own.
    live: bool,
}

#[derive(Clone, Debug)]
struct Effect {
    modifiers: Vec<Modifier>,
    stacks: bool,
    /// It grants `Quiet`; or it needs that to be absent; or neither.
    role: u8,
}

#[derive(Clone, Debug)]
enum Action {
    Apply(usize),
    Remove(usize),
    Add(usize, f64),
}

fn effects() -> impl Strategy<Value = Vec<Effect>> {
    let modifier = (0..3usize, 0..6usize, 0..2u8, 0.1..1.9f64, any::<bool>()).prop_map(
        |(attribute, operation, channel, value, live)| Modifier {
            attribute,
            operation,
            channel,
            value,
            live: live && attribute > 0,
        },
    );
    let effect = (prop::collection::vec(modifier, 1..4), any::<bool>(), 0..4u8).prop_map(
        |(modifiers, stacks, role)| Effect {
            modifiers,
            stacks,
            role,
        },
    );
    prop::collection::vec(effect, 8)
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        4 => (0..8usize).prop_map(Action::Apply),
        1 => (0..99usize).prop_map(Action::Remove),
        1 => (prop::sample::select(&[0, 2][..]), -30.0..30.0).prop_map(|(attribute, value)| Action::Add(attribute, value)),
    ];
    prop::collection::vec(action, 0..120)
}

fn game_of(effects: &[Effect]) -> Game {
    let mut text = String::from(
        "[attributes]\nA = { base = 10, min = -50, max = 50 }\nB = { derive = '2 * A + 1', min = -90, max = 90 }\nC = { base = 5, min = 0, max = 'abs(B) + 5' }\n",
    );
    for (number, effect) in effects.iter().enumerate() {
        let role = [
            "grants = ['Quiet']",
            "active_if = 'not has(Quiet)'",
            "grants = ['Plain']",
            "cue = 'Glow'",
        ][usize::from(effect.role)];
        writeln!(
            text,
            "[effects.E{number}]\nduration = 'infinite'\n{role}\n{}\nmodifiers = [",
            if effect.stacks { "stacking = {}" } else { "" }
        )
        .unwrap();
        for it in &effect.modifiers {
            let factor = if it.live {
                format!("(1 + {} / 1000)", ATTRIBUTES[it.attribute - 1])
            } else {
                "1".into()
            };
            let (attribute, operation) = (ATTRIBUTES[it.attribute], OPERATIONS[it.operation]);
            writeln!(
                text,
                "{{ attribute = '{attribute}', {operation} = '{} * {factor}', channel = {} }},",
                it.value, it.channel
            )
            .unwrap();
        }
        text += "]\n";
    }
    Game::new(&text)
}

/// Each attribute's value, from the bases and the instances in the order of their last application.
fn from_scratch(game: &Game, effects: &[Effect], held: &[(usize, u32)]) -> [f64; 3] {
    let quiet = held.iter().any(|&(effect, _)| effects[effect].role == 0);
    let mut values = [0.0f64; 3];
    for attribute in 0..3 {
        let (min, max) = [(-50.0, 50.0), (-90.0, 90.0), (0.0, values[1].abs() + 5.0)][attribute];
        let base = if attribute == 1 {
            (2.0 * values[0] + 1.0).clamp(min, max)
        } else {
            game.eval(&format!("base({})", ATTRIBUTES[attribute]))
        };
        assert!(
            base >= min - 1e-6 && base <= max + 1e-6,
            "the base {base} is outside {min}..{max}"
        );
        let result = (0..2).fold(base, |input, channel| {
            let (mut sums, mut product, mut replacement) = ([0.0; 5], 1.0, None);
            for &(effect, stacks) in held
                .iter()
                .filter(|&&(effect, _)| !quiet || effects[effect].role != 1)
            {
                for it in effects[effect]
                    .modifiers
                    .iter()
                    .filter(|it| it.attribute == attribute && it.channel == channel)
                {
                    let value = it.value
                        * if it.live {
                            1.0 + values[attribute - 1] / 1000.0
                        } else {
                            1.0
                        };
                    match it.operation {
                        2 => sums[2] += (value - 1.0) * f64::from(stacks),
                        3 => product *= value.powi(stacks as i32),
                        5 => replacement = Some(value),
                        sum => sums[sum] += value * f64::from(stacks),
                    }
                }
            }
            replacement.unwrap_or(
                (input + sums[0]) * (1.0 + sums[1]) / (1.0 + sums[2]) * product + sums[4],
            )
        });
        values[attribute] = result.clamp(min, max);
    }
    values
}

/// Plays the actions, and calls `look` after each with the instances as the model takes them.
fn play(game: &mut Game, actions: &[Action], mut look: impl FnMut(&Game, &[(usize, u32)])) {
    let mut handles = Vec::new();
    for action in actions {
        match *action {
            Action::Apply(effect) => {
                let handle = game.apply(&format!("E{effect}")).handle().unwrap();
                handles.retain(|&other| other != handle);
                handles.push(handle);
            }
            Action::Remove(_) if handles.is_empty() => {}
            Action::Remove(at) => game
                .world
                .remove(handles.remove(at % handles.len()))
                .unwrap(),
            Action::Add(attribute, value) => game
                .world
                .modify(
                    game.hero,
                    game.id(ATTRIBUTES[attribute]),
                    Operation::Add,
                    value,
                )
                .unwrap(),
        }
        let held: Vec<_> = handles
            .iter()
            .map(|&handle| game.world.effect(handle).unwrap())
            .map(|it| (it.effect.index(), it.stacks))
            .collect();
        look(game, &held);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn incremental_values_equal_a_recomputation_and_stay_within_bounds(effects in effects(), actions in actions()) {
        play(&mut game_of(&effects), &actions, |game, held| {
            for (name, expected) in ATTRIBUTES.into_iter().zip(from_scratch(game, &effects, held)) {
                let value = game.world.value(game.hero, game.id(name)).unwrap();
                assert!((value - expected).abs() < 1e-6, "{name} is {value}, not {expected}");
            }
        });
    }

    #[test]
    fn applying_and_removing_any_effects_restores_the_actor_exactly(effects in effects(), before in actions(), passing in prop::collection::vec((0..8usize, any::<u8>()), 1..80)) {
        // `C` is left out: a bound that passes below its base lowers that for good, by design.
        let look = |game: &Game| {
            let (world, hero) = (&game.world, game.hero);
            let bits = ["A", "B", "base(A)", "base(B)"].map(|formula| game.eval(formula).to_bits());
            (bits, world.tags(hero).collect::<Vec<_>>(), world.effects(hero).collect::<Vec<_>>(), world.looping_cues(hero).count())
        };
        let mut game = game_of(&effects);
        play(&mut game, &before, |_, _| {});
        let expected = look(&game);
        let is_new = |effect: usize| !effects[effect].stacks || expected.2.iter().all(|it| it.effect != EffectId::from_index(effect));
        let mut handles: Vec<_> = passing.iter().filter(|it| is_new(it.0)).map(|&(effect, order)| (order, game.apply(&format!("E{effect}")).handle().unwrap())).collect();
        handles.sort_by_key(|it| it.0);
        for (_, handle) in handles {
            if game.world.effect(handle).is_ok() {
                game.world.remove(handle).unwrap();
            }
        }
        prop_assert_eq!(look(&game), expected);
    }
}

/// Enough modifiers on one attribute that their sums are kept in runs.
#[test]
fn hundreds_of_modifiers_give_what_a_restored_copy_works_out_afresh() {
    let mut text = String::from("attributes = { Power = 1, Bonus = 0 }\n");
    for number in 0..60 {
        let (operation, channel) = (["add", "increase", "add_final"][number % 3], number % 2);
        let value = ["0.1", "'level / 70'", "'Bonus / 30 + 0.1'", "0.07"][number % 4];
        let stacking = if number % 5 == 0 {
            "stacking = {},"
        } else {
            ""
        };
        writeln!(text, "effects.E{number} = {{ duration = 'infinite', {stacking} modifiers = [{{ attribute = 'Power', {operation} = {value}, channel = {channel} }}] }}").unwrap();
    }
    let (mut game, mut handles) = (Game::new(&text), Vec::new());
    let (hero, power) = (game.hero, game.id("Power"));
    for turn in 0..900usize {
        let roll = turn * turn * 7919 % 1009;
        match roll % 10 {
            0 => game.add("Bonus", 1.0),
            1..=3 if !handles.is_empty() => game
                .world
                .remove(handles.swap_remove(roll % handles.len()))
                .unwrap(),
            _ => {
                let handle = game
                    .world
                    .apply(hero, EffectId::from_index((roll + turn) % 60))
                    .unwrap()
                    .handle()
                    .unwrap();
                handles.extend(Some(handle).filter(|handle| !handles.contains(handle)));
            }
        }
        let value = game.world.value(hero, power).unwrap();
        let straight = game.world.explain(hero, power).unwrap().unbounded;
        assert!(
            (value - straight).abs() < 1e-9 * straight,
            "{value} is not {straight} on turn {turn}"
        );
    }
    assert!(handles.len() > 100);
    let mut state = Default::default();
    game.world.owner_state(hero, &mut state).unwrap();
    let mut copy = World::predicting(game.rules.clone(), hero, game.world.tick(), &state).unwrap();
    for world in [&mut game.world, &mut copy] {
        world.modify(hero, power, Operation::Add, 0.3).unwrap();
    }
    assert_eq!(copy.value(hero, power), game.world.value(hero, power));
}
