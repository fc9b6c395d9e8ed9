//! Named formulas, routines, lists by level, `if` and `pick`.

use spellwire::{ActorSpec, Rules, Seed, Subjects, Target, World};

use super::{accepted, load, refused, value_for, warned};

#[test]
fn a_name_means_its_formula_in_brackets() {
    let rules = load(
        r#"
        [formulas]
        Sum = "Armor + 2"
        "Fire.Base" = 7
        count = 3
        time = 4
        scaled = { args = ["amount", "by"], value = "amount * by + Sum" }
        Ranks = [5, "Armor"]
        "#,
    )
    .unwrap();
    for (formula, value) in [
        ("3 * Sum", 36.0),
        ("Fire.Base", 7.0),
        ("count + count(Move) + time + time()", 7.0),
        ("scaled(1 + 1, scaled(1, 3))", 42.0),
        ("Ranks", 5.0),
        (
            "nth(-3, 1, 2) + nth(2.9, 10, 20, 30) + nth(Armor, 100, Health * 2)",
            221.0,
        ),
    ] {
        assert_eq!(
            value_for(&rules, ActorSpec::new(), formula),
            value,
            "{formula}"
        );
    }
    assert!(value_for(&rules, ActorSpec::new(), "nth(Armor * 0 / 0, 1, 2)").is_nan());
}

#[test]
fn a_roll_that_is_passed_in_is_rolled_once() {
    let rules = load(
        r#"
        [formulas]
        gap = { args = ["x"], value = "x - min(nth(Armor, 0, x), 2)" }
        both = { args = ["a", "b"], value = "gap(a) + gap(b) + (a == b)" }
        "#,
    )
    .unwrap();
    let query = rules
        .query("both(random(0, 1), random(0, 1))", &[])
        .unwrap();
    let mut world = World::new(rules, Seed(1));
    let actor = world.spawn(ActorSpec::new()).unwrap();
    for seed in (0..20).map(Seed) {
        assert_eq!(
            query.evaluate(&world, Subjects::of(actor).with_seed(seed)),
            0.0
        );
    }
}

#[test]
fn an_argument_is_not_copied_into_every_level_of_a_deep_call() {
    let rules = load("formulas.twice = { args = ['x'], value = 'x + x' }").unwrap();
    let formula = format!("{}Armor{}", "twice(".repeat(40), ")".repeat(40));
    assert_eq!(
        value_for(&rules, ActorSpec::new(), &formula),
        10.0 * 2f64.powi(40)
    );
}

#[test]
fn a_prefix_says_whom_a_formula_reads() {
    let rules = load("formulas.Toughness = 'Health + self.Armor + base(Armor)'").unwrap();
    let query = rules.query("orc.Toughness - Toughness", &["orc"]).unwrap();
    let mut world = World::new(rules.clone(), Seed(1));
    let hero = world.spawn(ActorSpec::new()).unwrap();
    let plated = ActorSpec::new().with_attribute(rules.attribute("Armor").unwrap(), 15.0);
    let orc = world.spawn(plated).unwrap();
    assert_eq!(
        query.evaluate(&world, Subjects::of(hero).with_named(&[orc])),
        10.0
    );
}

#[test]
fn an_effect_has_the_parameters_that_its_formulas_and_routines_read() {
    let rules = r#"
        formulas.Dose = "param.Amount"
        routines.Sip.steps = [{ modify = "Health", add = "Dose" }]
        effects.Potion.on_apply = [{ do = "Sip" }]
        effects.Unrelated = { apply_if = "stacks(Dose)", tags = ["Dose"] }
    "#;
    accepted(&format!(
        "{rules}abilities.A.steps = [{{ apply = 'Potion', with.Amount = 1 }}, {{ apply = 'Unrelated' }}]"
    ));
    refused(
        &format!("{rules}abilities.A.steps = [{{ apply = 'Potion' }}]"),
        "Potion",
        "parameter `Amount`",
    );
}

#[test]
fn a_shared_mistake_is_reported_once_with_the_use_that_led_there() {
    let text = r#"formulas.Bad = "Helth"
routines.Hurt.steps = [{ modify = "Health", add = "Bad" }]
abilities.Base = { abstract = true, steps = [{ do = "Hurt" }] }
abilities.One.extends = "Base"
abilities.Two.extends = "Base"
attributes.Fine.precision = "Bad""#;
    refused(text, "Helth", "did you mean `Health`?");
    let shown = load(text.rsplit_once('\n').unwrap().0)
        .unwrap_err()
        .to_string();
    for label in [
        "`Bad` is used here",
        "`Hurt` is used here",
        "`One` inherits it here",
    ] {
        assert_eq!(shown.matches(label).count(), 1, "{shown}");
    }
}

#[test]
fn misuse_is_refused() {
    for (text, mark, words) in [
        (
            "formulas = { B = 'A + A', A = 'B + B' }\nattributes = { X = 'B', Y = 'A' }",
            "A + A",
            "A → B → A",
        ),
        ("formulas.A = 'A'", "A'", "A → A"),
        ("routines.R.steps = [{ do = 'R' }]", "R'", "R → R"),
        ("formulas.Unused = '1 + Nothing'", "Nothing", "unknown name"),
        (
            "routines.Unused.steps = [{ apply = 'Bufff' }]",
            "Bufff",
            "did you mean `Buff`",
        ),
        ("formulas.Armor = 1", "Armor", "is an attribute"),
        (
            "formulas.min = { args = ['x'], value = 'x' }",
            "min",
            "built-in function",
        ),
        (
            "formulas.f = { args = ['x'], value = 'x' }\nattributes.X = 'f(1, 2)'",
            "f(1",
            "write `f(x)`",
        ),
        (
            "formulas.f = { args = ['Armor'], value = 1 }",
            "Armor",
            "cannot name an argument",
        ),
        (
            "formulas.Roll = 'chance(1)'\nattributes.X.derive = 'Roll'",
            "chance",
            "live formula",
        ),
        (
            "formulas.Ranks = [1, 2]\nattributes.X = 'Ranks'",
            "[1",
            "list by level",
        ),
        (
            "routines.R = { args.power = 1, steps = [] }\nabilities.A.steps = [{ do = 'R', with.powr = 2 }]",
            "powr",
            "did you mean `power`",
        ),
        (
            "routines.R.steps = [{ wait = 1 }]\neffects.E.on_apply = [{ do = 'R' }]",
            "wait",
            "is a task",
        ),
        (
            "routines.R.steps = [{ let = 'x', value = 1 }]\nabilities.A.steps = [{ do = 'R' }, { wait = 'x' }]",
            "x'",
            "unknown name",
        ),
        (
            "formulas.f = { args = ['x'], value = 'snapshot(x)' }\neffects.E.on_apply = [{ let = 'y', value = 1 }, { let = 'z', value = 'f(y)' }]",
            "x)",
            "cannot be had here",
        ),
        (
            "effects.E = { duration = 5, period = [1, 0] }",
            "0]",
            "at least a microsecond",
        ),
        ("abilities.A.cooldown = []", "[]", "an entry for each level"),
        (
            "abilities.A.steps = [{ pick = [] }]",
            "[] }",
            "at least one outcome",
        ),
    ] {
        refused(text, mark, words);
    }
}

#[test]
fn expansion_has_limits() {
    let chain = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let doubling = chain(40, |n| format!("formulas.F{n} = 'F{0} + F{0}'\n", n + 1));
    refused(
        &format!("{doubling}formulas.F40 = 'Armor'\nattributes.X = 'F0'"),
        "F0",
        "limit of 100000",
    );
    let doubling = chain(40, |n| {
        format!(
            "routines.R{n}.steps = [{{ do = 'R{0}' }}, {{ do = 'R{0}' }}]\n",
            n + 1
        )
    });
    refused(
        &format!("{doubling}routines.R40.steps = []\nabilities.A.steps = [{{ do = 'R0' }}]"),
        "R0",
        "limit of 100000",
    );
    let deep = chain(70, |n| format!("formulas.F{n:02} = 'F{:02}'\n", n + 1));
    refused(
        &format!("{deep}formulas.F70 = 1\nattributes.X = 'F00'"),
        "F00",
        "limit of 64 deep",
    );
    let deep = chain(70, |n| {
        format!("routines.R{n:02}.steps = [{{ do = 'R{:02}' }}]\n", n + 1)
    });
    refused(
        &format!("{deep}routines.R70.steps = []\nabilities.A.steps = [{{ do = 'R00' }}]"),
        "R00",
        "limit of 64 deep",
    );
}

#[test]
fn what_is_never_used_is_warned_of() {
    warned(
        "formulas.Idle = 'param.X + value.y + level'",
        "Idle",
        "never used",
    );
    warned(
        "routines.Idle.steps = [{ set = 'param.X', value = 1 }]",
        "Idle",
        "never used",
    );
    warned(
        "formulas.f = { args = ['x'], value = 1 }\nattributes.X = 'f(1)'",
        "x'",
        "argument `x` is never used",
    );
    warned("abilities.Idle.abstract = true", "Idle", "never extended");
}

#[test]
fn outcomes_come_up_by_their_weights() {
    let rules: Rules = r#"
        attributes = { A = 0, B = 0, Never = 0, Luck = 3 }
        [abilities.Roll]
        steps = [
          { pick = [
            { weight = 0, steps = [{ modify = "Never", add = 1 }] },
            { weight = "Luck * 1e-12", steps = [{ modify = "A", add = 1 }] },
            { weight = "-Luck", steps = [{ modify = "Never", add = 1 }] },
            { weight = 1e-12, steps = [{ modify = "B", add = 1 }] },
            { weight = "Luck - 3", steps = [{ modify = "Never", add = 1 }] },
          ] },
          { pick = [{ weight = "Luck - 3", steps = [{ modify = "Never", add = 1 }] }] },
        ]
    "#
    .parse()
    .unwrap();
    let (mut world, roll) = (
        World::new(rules.clone(), Seed(1)),
        rules.ability("Roll").unwrap(),
    );
    let actor = world
        .spawn(ActorSpec::new().with_ability(roll, 1.0))
        .unwrap();
    for _ in 0..2000 {
        world.activate(actor, roll, Target::none()).unwrap();
        world.step().for_each(drop);
    }
    let [a, b, never] =
        ["A", "B", "Never"].map(|it| world.value(actor, rules.attribute(it).unwrap()).unwrap());
    assert_eq!((a + b, never), (2000.0, 0.0));
    assert!((1430.0..1570.0).contains(&a), "{a}");
}

#[test]
fn a_routine_that_waits_keeps_its_names_in_a_save_and_under_new_rules() {
    let text = r#"
        attributes = { Power = 3, Total = 0 }
        [routines.Later]
        args.gain = 0
        steps = [{ pick = [{ weight = "gain", steps = [{ wait = 1 }, { modify = "Total", add = "gain" }] }] }]
        [abilities.Twice]
        steps = [{ do = "Later", with.gain = "Power" }, { do = "Later", with.gain = "10 * Power" }]
    "#;
    let rules: Rules = text.parse().unwrap();
    let (mut world, twice) = (
        World::new(rules.clone(), Seed(1)),
        rules.ability("Twice").unwrap(),
    );
    let actor = world
        .spawn(ActorSpec::new().with_ability(twice, 1.0))
        .unwrap();
    world.activate(actor, twice, Target::none()).unwrap();
    (0..90).for_each(|_| world.step().for_each(drop));

    let edited = text
        .replace("Power = 3", "Power = 3, Added = 0")
        .replace("steps = [{ do", "steps = [{ let = 'new', value = 1 }, { do");
    let rules: Rules = edited.parse().unwrap();
    let (mut loaded, misfits) = World::load(rules.clone(), &world.save()).unwrap();
    assert_eq!(
        (misfits, world.reload(rules.clone()).unwrap()),
        (vec![], vec![])
    );
    for world in [&mut loaded, &mut world] {
        (0..60).for_each(|_| world.step().for_each(drop));
        assert_eq!(
            world.value(actor, rules.attribute("Total").unwrap()),
            Ok(33.0)
        );
    }
}
