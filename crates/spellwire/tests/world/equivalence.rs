//! Different ways to one result, held to each other on random rules.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use spellwire::{ActorSpec, EffectId, EffectSpec, EventKind, Report};

use crate::Game;

fn formulas() -> impl Strategy<Value = String> {
    let leaf = select(
        &[
            "0",
            "0.3",
            "-2",
            "100",
            "A",
            "B",
            "source.A",
            "x",
            "y",
            "level",
            "amount",
            "has(Lit)",
            "has(Dark)",
            "context.flag",
            "count(Lit)",
            "(100 - B)",
        ][..],
    );
    leaf.prop_map(String::from).prop_recursive(7, 48, 2, |inner| {
        let operator = select(&["+", "-", "*", "/", "<", "<=", ">", ">=", "==", "and", "or"][..]);
        let function = select(&["-", "not ", "floor", "chance", "sqrt"][..]);
        prop_oneof![
            8 => (inner.clone(), operator, inner.clone()).prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            2 => (function, inner.clone()).prop_map(|(name, a)| format!("({name}({a}))")),
            1 => [inner.clone(), inner.clone(), inner.clone()].prop_map(|[a, b, c]| format!("if({a}, {b}, {c})")),
            1 => inner.prop_map(|a| format!("curve(Ramp, {a})")),
        ]
    })
}

fn steps() -> impl Strategy<Value = String> {
    let verb = select(
        &[
            r#"let = "x", value"#,
            r#"let = "y", value"#,
            r#"set = "amount", value"#,
            r#"set = "context.flag", value"#,
            r#"modify = "A", add"#,
            r#"modify = "B", override"#,
            r#"cue = "Cue.Ping", value"#,
            r#"stop = true, when"#,
        ][..],
    );
    (verb, formulas(), prop::option::of(formulas())).prop_map(|(verb, value, when)| {
        let when = when.filter(|_| !verb.ends_with("when"));
        let when = when.map_or(String::new(), |when| format!(r#", when = "{when}""#));
        format!(r#"{{ {verb} = "{value}"{when} }},"#)
    })
}

/// What comes of a list of steps.
fn outcome_of_list(steps: &str, source_has_gone: bool) -> (Vec<String>, f64) {
    let mut game = Game::new(&format!(
        r#"
        attributes = {{ A = 3, B = 0.3, In = {{ meta = true, resolve = [{{ let = "x", value = 1 }}, {{ let = "y", value = 0 }}, {steps}] }} }}
        context.flag = "flag"
        curves.Ramp.keys = [[0, 1], [2, 5]]
        effects.Lamp = {{ duration = "infinite", grants = ["Lit"] }}
        effects.Shade = {{ duration = "infinite", grants = ["Dark"] }}
        "#
    ));
    game.apply("Lamp");
    let source = game.spawn(ActorSpec::new().with_attribute(game.id("A"), 100.0));
    if source_has_gone {
        game.world.despawn(source).unwrap();
    }
    for amount in [1.0, -2.0, 0.0] {
        let add = spellwire::Operation::Add;
        game.world
            .modify_by(game.hero, game.id("In"), add, amount, source)
            .unwrap();
    }
    (game.log(0.0), game.eval("A + 1000 * B"))
}

fn constant_effects() -> impl Strategy<Value = Vec<String>> {
    let operation = select(
        &[
            "add",
            "increase",
            "multiply",
            "divide",
            "add_final",
            "override",
        ][..],
    );
    let value = select(&[0.7, 1.3, -4.0, 1e308][..]);
    let effect = (
        select(
            &[
                ("", ["Stored", "Bounded"]),
                (r#"duration = 0.3, period = 0.07,"#, ["Stored", "Bounded"]),
                (
                    r#"duration = 0.2, period = 0.005, execute_on_apply = false,"#,
                    ["Stored", "A"],
                ),
                (r#"duration = 0.25,"#, ["A", "B"]),
                (r#"duration = "infinite","#, ["B", "B"]),
            ][..],
        ),
        prop::collection::vec((0..2usize, operation, value), 1..4),
    );
    let text = effect.prop_map(|((lifetime, attributes), modifiers)| {
        let mut text = format!("{lifetime} modifiers = [");
        for (attribute, operation, value) in modifiers {
            let attribute = attributes[attribute];
            write!(
                text,
                r#"{{ attribute = "{attribute}", {operation} = {value:e} }},"#
            )
            .unwrap();
        }
        text + "]"
    });
    prop::collection::vec(text, 6)
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Singly,
    /// One call for all of an action's actors.
    Crowd,
    Guarded,
}

/// Some actors, and the effect to apply to them or else a wait.
type Action = (Vec<usize>, usize);

/// Every event, value and instance on the way.
fn history_of(effects: &[String], actions: &[Action], report: Report, way: Way) -> Vec<String> {
    let extra_key = if way == Way::Guarded {
        "apply_if = 'Cap > 0',"
    } else {
        ""
    };
    let mut text = String::from(
        "attributes = { A = 10, B = { base = 5, min = 0, max = 90 }, Stored = 1, Cap = 50, Bounded = { base = 20, max = 'Cap' } }\n",
    );
    for (number, effect) in effects.iter().enumerate() {
        writeln!(text, "effects.E{number} = {{ {extra_key} {effect} }}").unwrap();
    }
    let mut game = Game::new(&text);
    let actors = [game.hero, game.spawn(ActorSpec::new())];
    let (ids, mut history) = (game.rules.all().collect::<Vec<EffectId>>(), Vec::new());
    game.world.set_report(report);
    for (picks, action) in actions {
        let chosen: Vec<_> = picks.iter().map(|&pick| actors[pick]).collect();
        let spec = ids
            .get(*action)
            .map(|&id| EffectSpec::new(id).with_source(actors[1]));
        match spec {
            Some(spec) if way == Way::Crowd => {
                assert_eq!(game.world.apply_to_each(&chosen, spec), Ok(chosen.len()))
            }
            Some(spec) => chosen
                .iter()
                .for_each(|&on| _ = game.world.apply(on, &spec).unwrap()),
            None => {
                for event in game.run(0.05) {
                    assert!(!matches!(event.kind, EventKind::Refused { .. }));
                    history.push(format!("{event:?}"));
                }
            }
        }
        let values = ["A", "B", "Stored", "Bounded"].map(|it| game.eval_for(chosen[0], it));
        let instances: Vec<_> = game
            .world
            .effects(chosen[0])
            .map(|it| (it.effect, it.remaining))
            .collect();
        history.push(format!("{values:?} {instances:?}"));
    }
    history
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 192, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_source_that_has_gone_reads_as_it_was(steps in prop::collection::vec(steps(), 1..8)) {
        let steps = steps.concat();
        prop_assert_eq!(outcome_of_list(&steps, false), outcome_of_list(&steps, true));
    }

    #[test]
    fn an_effect_does_the_same_to_a_crowd_and_behind_a_condition(
        effects in constant_effects(),
        actions in prop::collection::vec((prop::collection::vec(0..2usize, 1..4), 0..9usize), 1..40),
        report in select(vec![Report::NONE, Report::NONE.with_modifiers()]),
    ) {
        let guarded = history_of(&effects, &actions, report, Way::Guarded);
        prop_assert_eq!(&history_of(&effects, &actions, report, Way::Singly), &guarded);
        prop_assert_eq!(&history_of(&effects, &actions, report, Way::Crowd), &guarded);
    }
}
