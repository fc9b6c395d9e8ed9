//! The engine spares itself scans where a formula cannot change. Adding `Zero`, an attribute, to
//! the formula takes the shortcut away, and must change nothing else.

use spellwire::{ActorSpec, EffectId, EffectSpec, Operation, Report};

use crate::{Game, dice};

const RULES: &str = r#"
[attributes]
Zero = 0
Health = 40
Power = 1
Marks = { derive = "stacks(Dot) + 100 * stacks(Brand)" }

[effects.Buff]
duration = "level / 4"
modifiers = [{ attribute = "Power", add = "level SLOW", when = "level != 2" }, { attribute = "Power", increase = "0.25 SLOW" }]

[effects.Brand]
duration = "0.4s"
params = { Heat = 1 }
stacking = { limit = 4, expiry = "remove_one" }
on_apply = [{ set = "param.Heat", value = "param.Heat + level" }]
modifiers = [{ attribute = "Power", add_final = "param.Heat SLOW" }]

[effects.Dot]
duration = "1s"
period = "0.3s"
remove_if = "Health <= 0 ALONE"
modifiers = [{ attribute = "Health", add = -1 }]

[effects.Chill]
duration = "level / 5"
period = "0.25s"
strongest = { group = "Cold", value = "level SLOW" }
modifiers = [{ attribute = "Health", add = "-level" }]

[effects.Frost]
duration = "0.5s"
period = "0.2s"
on_resume = "execute"
cue = "Cue.Frost"
stacking = { limit = 5 }
strongest = { group = "Cold", value = "stacks SLOW" }
modifiers = [{ attribute = "Health", add = -1 }]
"#;

#[test]
fn pooled_terms_ranked_groups_and_shared_conditions_act_as_scanned_ones_do() {
    for seed in 0..12 {
        let [quick, scanned] = [("", ""), ("+ Zero", "* level")].map(|(slow, alone)| {
            let mut game = Game::new(&RULES.replace("SLOW", slow).replace("ALONE", alone));
            game.world.set_report(Report::NONE.with_changes());
            let (mut roll, mut log) = (dice(seed), Vec::new());
            for _ in 0..300 {
                let effect = EffectId::from_index(roll(5) as usize);
                match roll(12) {
                    0 => drop(game.world.remove_effect(game.hero, effect, Some(1), None)),
                    1 => drop(game.world.modify(
                        game.hero,
                        game.id("Health"),
                        Operation::Override,
                        12.0,
                    )),
                    2..=5 => log.extend(game.log(0.05)),
                    _ => drop(game.world.apply(
                        game.hero,
                        EffectSpec::new(effect).with_level(f64::from(1 + roll(4))),
                    )),
                }
                let counted =
                    game.world
                        .effects(game.hero)
                        .map(|it| match game.rules.name(it.effect) {
                            "Dot" => it.stacks,
                            "Brand" => 100 * it.stacks,
                            _ => 0,
                        });
                assert_eq!(game.eval("Marks"), f64::from(counted.sum::<u32>()));
            }
            log
        });
        assert!(quick.len() > 300);
        assert_eq!(quick, scanned, "seed {seed}");
    }
}

#[test]
fn an_area_with_a_limit_takes_the_nearest_of_a_crowd() {
    let rules = r#"
attributes.Luck = 0
effects.Mark.duration = "infinite"
abilities.Zap.steps = [{ area = 40, team = "any", limit = 5, where = "target.Luck > 0" }, { apply = "Mark", on = "targets" }]"#;
    for seed in 0..8 {
        let (mut game, mut roll) = (Game::new(rules), dice(seed));
        let mut lucky = Vec::new();
        for _ in 0..800 {
            let [x, y, z] = [60, 60, 4].map(|side| f64::from(roll(side)) - f64::from(side / 2));
            let actor = game.spawn(ActorSpec::new().with_position([x, y, z]));
            if roll(1 << seed) == 0 {
                game.world
                    .modify(actor, game.id("Luck"), Operation::Add, 1.0)
                    .unwrap();
                lucky.push(((x * x + y * y + z * z) as u32, actor));
            }
        }
        lucky.sort_unstable();
        let nearest = lucky
            .iter()
            .filter(|it| it.0 <= 1600)
            .take(5)
            .map(|it| it.1);
        game.activate("Zap");
        let marked = game
            .run(0.0)
            .into_iter()
            .filter(|it| matches!(it.kind, spellwire::EventKind::Applied { .. }));
        assert_eq!(
            Vec::from_iter(marked.filter_map(|it| it.actor)),
            Vec::from_iter(nearest)
        );
    }
}
