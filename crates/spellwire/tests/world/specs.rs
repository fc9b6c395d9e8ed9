//! What a game keeps and hands back later: made effects, and queries.

use spellwire::{ActorSpec, EffectSpec, Rules, Seed, Subjects, View, World, WorldError};

const RULES: &str = r#"
    attributes.Health = 50
    effects.Wound.modifiers = [{ attribute = "Health", add = -7 }]
"#;

#[test]
fn a_made_spec_outlasts_a_reload_only_if_the_rules_are_the_same() {
    let rules: Rules = RULES.parse().unwrap();
    let mut world = World::new(rules.clone(), Seed(1));
    let actor = world.spawn(ActorSpec::new()).unwrap();
    let wound = EffectSpec::new(rules.effect("Wound").unwrap()).with_source(actor);
    let wound = world.make(wound).unwrap();

    world
        .reload(format!("# A comment\n{RULES}").parse().unwrap())
        .unwrap();
    world.apply(actor, &wound).unwrap();
    let added = "effects.Balm.modifiers = [{ attribute = 'Health', add = 9 }]";
    world
        .reload(format!("{RULES}{added}").parse().unwrap())
        .unwrap();
    assert!(matches!(
        world.apply(actor, &wound),
        Err(WorldError::ForeignId(_))
    ));
    assert!(matches!(
        world.apply_to_each(&[actor], &wound),
        Err(WorldError::ForeignId(_))
    ));
    let health = world.rules().attribute("Health").unwrap();
    assert_eq!(world.value(actor, health), Ok(43.0));
}

#[test]
fn a_query_reads_a_view_behind_dyn() {
    let rules: Rules = RULES.parse().unwrap();
    let query = rules.query("Health / 2", &[]).unwrap();
    let mut world = World::new(rules, Seed(1));
    let subjects = Subjects::of(world.spawn(ActorSpec::new()).unwrap());
    let view: &dyn View = &world;
    assert_eq!(query.evaluate(view, subjects), 25.0);
    assert!(query.holds(view, subjects));
}
