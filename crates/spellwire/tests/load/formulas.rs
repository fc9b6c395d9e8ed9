use spellwire::{ActorId, PhaseId, Reading, Rules, Subjects, Vec3, View};

use crate::{accepted, load, refused};

/// A world without actors.
struct Empty(Rules);

impl View for Empty {
    fn rules(&self) -> &Rules {
        &self.0
    }
    fn read(&self, _: ActorId, _: Reading) -> f64 {
        f64::NAN
    }
    fn read_from(&self, _: ActorId, _: Reading, _: ActorId) -> f64 {
        f64::NAN
    }
    fn current_phase(&self) -> PhaseId {
        PhaseId::from_index(0)
    }
    fn locate(&self, _: ActorId) -> Option<Vec3> {
        None
    }
    fn for_each_actor(&self, _: &mut dyn FnMut(ActorId)) {}
}

#[track_caller]
fn assert_values(cases: &[(&str, f64)]) {
    let view = Empty(
        load("curves.'Fire Bolt' = { keys = [[2, 8], [1, '50%']], interpolation = 'constant' }")
            .unwrap(),
    );
    for &(formula, value) in cases {
        assert_eq!(
            view.0
                .query(formula, &[])
                .unwrap()
                .evaluate(&view, Subjects::default()),
            value,
            "{formula}"
        );
    }
}

#[test]
fn literals_have_units() {
    assert_values(&[
        ("0.25", 0.25),
        (".5", 0.5),
        ("1e3", 1000.0),
        ("2.5E-1", 0.25),
        ("20%", 0.2),
        ("true + false", 1.0),
    ]);
    assert_values(&[
        ("1.5s", 1.5),
        ("250ms", 0.25),
        ("2min", 120.0),
        ("1e3ms", 1.0),
    ]);
}

#[test]
fn operators_bind_in_the_documented_order() {
    assert_values(&[
        ("1 + 2 * 3", 7.0),
        ("(1 + 2) * 3", 9.0),
        ("10 - 3 - 2", 5.0),
        ("24 / 4 / 2 * 3", 9.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ -1 * 4", 2.0),
        ("2 * -3 - -1", -5.0),
        ("1 + 1 == 2", 1.0),
        ("not 1 == 2", 1.0),
        ("not 0 and 0", 0.0),
        ("1 or 1 and 0", 1.0),
        ("5 and not not\n7", 1.0),
        ("(1 < 2) < 2", 1.0),
    ]);
}

#[test]
fn functions_give_their_documented_values() {
    assert_values(&[
        ("min(4, 2, 9) + max(1, 5, 3, 2, 4)", 7.0),
        ("clamp(5, 8, 2)", 8.0),
        ("round(2.5) - round(-2.5)", 6.0),
        ("floor(-1.5) * ceil(1.5) * abs(-1) * sqrt(9)", -12.0),
        ("mod(-1, 3) * mod(1, -3)", -4.0),
        ("if(0, 1 / 0, 3)", 3.0),
        ("curve(Ramp, 2) + curve('Fire Bolt', 1.9)", 20.5),
        ("chance(100%) + chance(0) + random(3, 3)", 4.0),
        ("phase(Loading) + 2 * phase(Abort)", 1.0),
        ("has(Never.Mentioned)", 0.0),
    ]);
}

#[test]
fn a_malformed_formula_is_marked_where_it_goes_wrong() {
    for (formula, mark, words) in [
        (
            "2 * (Armor + 1",
            "(",
            "unclosed `(` in the formula `2 * (Armor + 1`",
        ),
        ("Armor)", ")", "unmatched"),
        ("1 +", "\"", "missing at the end"),
        ("", "\"", "missing"),
        ("1 < Armor < 5", "< 5", "do not chain"),
        ("2 Armor", "Armor", "operator"),
        ("1,5", ",", "decimals"),
        ("5 s", "s", "without a space"),
        ("5sec", "5sec", "not a number"),
        ("1e999", "1e999", "not a number"),
        ("Armor && 1", "&&", "`and`"),
        ("Armor = 1", "= 1", "`==`"),
        ("1 + not 0", "not", "brackets"),
        ("curve('Ramp, 1)", "'Ramp", "unclosed quote"),
        ("clamp(1, 2)", "clamp", "clamp(x, low, high)"),
        ("min(1)", "min", "too few"),
        ("has(1 + 1)", "1 +", "a name is needed"),
        ("flor(1)", "flor", "`floor`"),
        ("1 + Armr", "Armr", "`Armor`"),
        ("sorce.Armor", "sorce", "`source`"),
        ("Move.Dash", "Move", "has("),
        ("Ramp", "Ramp", "curve(Ramp"),
        ("critical", "critical", "context.critical"),
        ("context.bonus.x", "x\"", "vector"),
    ] {
        refused(&format!("effects.E.apply_if = \"{formula}\""), mark, words);
    }
}

#[test]
fn a_name_is_an_error_where_it_has_no_meaning() {
    let derived = |formula: &str| format!("attributes.A.derive = '{formula}'");
    for name in [
        "level",
        "stacks",
        "amount",
        "previous",
        "waited",
        "targets",
        "index",
        "distance",
        "param.X",
        "context.bonus",
    ] {
        refused(&derived(name), name, "no meaning");
    }
    refused(&derived("source.Armor"), "source", "no meaning");
    refused("effects.E.apply_if = 'other.Armor'", "other", "handler");
    refused("effects.E.apply_if = 'event.has(Move)'", "event", "handler");
    refused(
        "effects.E.on_apply = [{ cue = 'C', value = 'amount' }]",
        "amount",
        "`resolve`",
    );
    refused(
        "effects.E.on_apply = [{ let = 'x', value = 1 }]\neffects.E.apply_if = 'x'",
        "x",
        "unknown",
    );
    refused(
        "effects.E.on_apply = [{ let = 'x', value = 'snapshot(x)' }]",
        "x)",
        "before any step",
    );
    refused(
        "abilities.A.steps = [{ repeat = 'index', steps = [] }]",
        "index",
        "`repeat`",
    );
    refused(
        "abilities.A.activate_if = 'actors(true)'",
        "actors",
        "[phases]",
    );
    refused("phases.Setup.until = 'Health > 0'", "Health", "actors(");
}

#[test]
fn a_let_is_seen_across_an_abilitys_branches_and_lists() {
    accepted(
        "[abilities.A]
         steps = [{ all = [[{ wait = 'x' }], [{ let = 'x', value = 'x + 1' }]] }]
         on_end = [{ cue = 'C', value = 'x' }]",
    );
}

#[test]
fn a_live_formula_rolls_only_inside_a_snapshot() {
    for live in [
        "attributes.A.derive = 'F'",
        "attributes.A.max = 'F'",
        "effects.E = { duration = 1, active_if = 'F' }",
        "effects.E = { duration = 1, remove_if = 'F' }",
        "effects.E = { duration = 1, strongest = { group = 'G', value = 'F' } }",
        "effects.E = { duration = 1, modifiers = [{ attribute = 'Armor', add = 1, when = 'F' }] }",
        "abilities.A.cancel_if = 'F'",
        "all_abilities.cancel_if = 'F'",
        "abilities.A.steps = [{ wait_until = 'F' }]",
    ] {
        refused(&live.replace('F', "random(0, 1)"), "random", "live formula");
        accepted(&live.replace('F', "snapshot(random(0, 1))"));
    }
    refused(
        "phases.Setup.until = 'chance(1%)'",
        "chance",
        "live formula",
    );
}

#[test]
fn a_snapshot_in_a_phases_until_may_roll_and_count_but_keeps_nothing_for_each_actor() {
    accepted(
        "phases.Setup.until = 'actors(Level > snapshot(random(1, 9))) < snapshot(actors(true))'",
    );
    refused(
        "phases.Setup.until = 'actors(Level > snapshot(Level))'",
        "Level",
        "no actor here",
    );
}
