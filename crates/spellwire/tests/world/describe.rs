//! Tooltips.

use spellwire::{ActorSpec, Describe, DescribeError, DisplayValue, EffectSpec, Operation, Rules};

use super::Game;

const RULES: &str = r#"
    formulas.Tick = "snapshot(source.Power) / 4"
    routines.Cast = { args.time = 0, steps = [{ cast = "time" }] }

    [attributes]
    Mana = 100
    Health = 100
    Power = { base = 10, display.text = "Adds {Power / 3} damage" }

    [effects.Talent]
    duration = "infinite"
    modifiers = [
      { ability = "Zap", of = "cost", multiply = 0.5 },
      { ability = "Zap", of = "cast", add = -1 },
      { ability = "Zap", of = "value.damage", increase = "50%" },
    ]

    [effects.Burn]
    duration = [3, 6]
    period = 1
    params.Extra = 1
    stacking = {}
    modifiers = [{ attribute = "Health", add = "-Tick" }]
    display.text = "{stacks} × {Tick} + {param.Extra}, now {source.Power}"

    [abilities.Zap]
    values = { damage = ["Power", "2 * Power"], spread = "random(1, Power)", share = "target.Health / 8" }
    cost.Mana = [10, 20]
    cooldown = { time = 4, charges = 2 }
    steps = [
      { if = "level > 5", then = [{ cast = 9 }] },
      { target = "actor", range = 30 },
      { do = "Cast", with.time = "Power / 4" },
    ]
    display = { icon = ["a", 2], text = "{{{value.damage}}} or {value.spread}, and {value.share}" }
"#;

#[test]
fn an_ability_is_described_with_its_level_and_its_modifiers() {
    let mut game = Game::new(RULES);
    let describe = |game: &Game, how| {
        game.world
            .describe_ability(game.hero, game.id("Zap"), how)
            .unwrap()
    };
    let plain = describe(&game, Describe::new());
    assert_eq!(plain.display.text(), Some("{10} or 1–10, and ?"));
    assert_eq!(
        plain.display.get("icon"),
        Some(&DisplayValue::List(vec![
            DisplayValue::Text("a".into()),
            DisplayValue::Number(2.0)
        ]))
    );
    assert_eq!(
        [plain.cooldown, plain.charges, plain.cast, plain.range],
        [4.0, 2.0, 2.5, 30.0].map(Some)
    );
    assert_eq!(plain.values["spread"], None);

    game.apply("Talent");
    let trained = describe(
        &game,
        Describe::new().with_level(2.0).with_target(game.hero),
    );
    assert_eq!(trained.display.text(), Some("{30} or 1–10, and 12.5"));
    assert_eq!((trained.cost[0].1, trained.cast), (Some(10.0), Some(1.5)));
    assert_eq!(
        describe(&game, Describe::new().with_level(6.0)).cast,
        Some(8.0)
    );
}

#[test]
fn an_instance_is_described_with_what_it_has_kept() {
    let mut game = Game::new(RULES);
    let fresh = game
        .world
        .describe_effect(game.hero, game.id("Burn"), Describe::new())
        .unwrap();
    assert_eq!(fresh.display.text(), Some("1 × 2.5 + 1, now 10"));
    assert_eq!(
        (fresh.duration, fresh.modifiers[0].value),
        (Some(3.0), Some(-2.5))
    );

    let victim = game.spawn(ActorSpec::new());
    let spec = EffectSpec::new(game.id("Burn"))
        .with_source(game.hero)
        .with_level(2.0)
        .with_stacks(3)
        .with_param("Extra", 7.0);
    let burn = game.world.apply(victim, &spec).unwrap().handle().unwrap();
    game.add("Power", 90.0);
    let burning = game.world.describe_instance(burn, Describe::new()).unwrap();
    assert_eq!(burning.display.text(), Some("3 × 2.5 + 7, now 100"));
    assert_eq!(
        (burning.duration, burning.params["Extra"]),
        (Some(6.0), Some(7.0))
    );

    let talent = game
        .world
        .describe_effect(game.hero, game.id("Talent"), Describe::new())
        .unwrap();
    let first = &talent.modifiers[0];
    assert_eq!(
        (&*first.subject, first.operation, first.value),
        ("cost of Zap", Operation::Multiply, Some(0.5))
    );
}

#[test]
fn a_games_own_text_is_filled_in_or_refused() {
    let game = Game::new(RULES);
    let describe = |how| {
        game.world
            .describe_attribute(game.hero, game.id("Power"), how)
    };
    assert_eq!(
        describe(Describe::new()).unwrap().text(),
        Some("Adds 3.33 damage")
    );
    assert_eq!(
        describe(Describe::new().with_text("Kraft: {Power}"))
            .unwrap()
            .text(),
        Some("Kraft: 10")
    );
    for (text, words) in [
        ("é {Powr}", "did you mean `Power`"),
        ("{Power", "unmatched `{`"),
        ("a } b", "unmatched `}`"),
        ("{}", "missing"),
    ] {
        let Err(DescribeError::Text(error)) = describe(Describe::new().with_text(text)) else {
            panic!("{text} is taken");
        };
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_text_is_checked_at_load() {
    let error =
        r#"abilities.A = { values.damage = 1, display.text = "\tDeals {2 * value.damag}" }"#
            .parse::<Rules>()
            .unwrap_err();
    let first = error.errors().next().unwrap();
    assert_eq!(
        (first.column(), first.hint()),
        (Some(71), Some("did you mean `damage`?"))
    );
}

#[test]
fn a_display_changes_no_hash_but_is_reloaded() {
    let mut game = Game::new(RULES);
    let edited: Rules = RULES
        .replace("Adds {", "Gives {has(New.Tag)}{")
        .replace("icon", "art")
        .parse()
        .unwrap();
    assert!(edited.hash() == game.rules.hash() && !edited.is_same_as(&game.rules));
    assert!(RULES.parse::<Rules>().unwrap().is_same_as(&game.rules));
    game.world.reload(edited).unwrap();
    let shown = game
        .world
        .describe_attribute(game.hero, game.id("Power"), Describe::new())
        .unwrap();
    assert_eq!(shown.text(), Some("Gives 03.33 damage"));
}
