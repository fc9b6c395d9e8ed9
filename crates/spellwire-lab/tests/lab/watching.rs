//! What a tool sees of a running scenario.

use spellwire::{EventKind, Rules};
use spellwire_lab::Scenario;

const POISON: &str = r#"
    attributes.Health = 100
    [effects.Poison]
    duration = "1s"
    period = "0.5s"
    modifiers = [{ attribute = "Health", add = -10 }]

    [scenario]
    actors.hero = { player = true }
    timeline = [
      { at = "0.5s", apply = "Poison", on = "hero" },
      { at = "2s", expect = "hero.Health", is = 70 },
    ]
"#;

#[test]
fn a_watcher_sees_every_tick_with_its_own_events() {
    let offline = Scenario::from_builder(Rules::builder().text("poison.toml", POISON)).unwrap();
    let health = offline.rules().attribute("Health").unwrap();
    for scenario in [offline.clone(), offline.with_net("100ms".parse().unwrap())] {
        let (mut ticks, mut executions) = (Vec::new(), Vec::new());
        let verdict = scenario.watch(|moment| {
            let (tick, mut events) = (moment.world.tick().0, moment.events.iter());
            ticks.push(tick);
            if events.any(|it| matches!(it.kind, EventKind::Executed { .. })) {
                executions.push((tick, moment.world.value(moment.actors[0], health).unwrap()));
            }
        });
        assert!(verdict.passed(), "{verdict}");
        assert_eq!(ticks, Vec::from_iter(0..=120));
        assert_eq!(executions, [(30, 90.0), (60, 80.0), (90, 70.0)]);
    }
}
