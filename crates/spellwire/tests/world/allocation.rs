use spellwire::{ActorSpec, Context, Team, Vec3};

use crate::Game;

const RULES: &str = r#"
    context.critical = "flag"
    [attributes]
    Power = 10
    MaxHealth = { derive = "1e9 + Power" }
    Health = { base = "MaxHealth", min = 0, max = "MaxHealth", on_change = [{ cue = "Hurt", when = "Health < previous" }] }
    Mana = 1e9
    Damage = { meta = true, resolve = [
        { set = "context.critical", value = "chance(50%)" }, { send = "Incoming" }, { modify = "Health", add = "-amount" },
    ] }
    [effects]
    Rage = { duration = "0.5s", grants = ["Angry"], cue = "Steam", modifiers = [{ attribute = "Power", add = "level" }] }
    Burn = { duration = "1s", period = "0.25s", stacking = { limit = 3 }, modifiers = [{ attribute = "Damage", add = "source.Power" }] }
    Ward = { duration = "0.5s", active_if = "has(Angry)", on_event = [{ event = "Incoming", steps = [{ set = "amount", value = "amount / 2" }] }] }
    [abilities.Blast]
    cost.Mana = 1
    cooldown = "0.25s"
    effects = ["Ward"]
    steps = [
        { target = "actor", range = 9 }, { apply = "Rage" }, { cast = "0.1s" }, { commit = true },
        { area = 5, around = "target" }, { emit = "Spark", effect = "Burn", speed = 40 },
    ]
"#;

#[test]
fn a_warm_tick_allocates_nothing() {
    let mut game = Game::new(RULES);
    let blast = game.id("Blast");
    let fighters: Vec<_> = (0..8)
        .map(|n| {
            game.spawn(
                ActorSpec::new()
                    .with_ability(blast, 1.0)
                    .with_team(Team(n % 2))
                    .with_position([f64::from(n), 0.0, 0.0]),
            )
        })
        .collect();
    let mut events = 0;
    let mut fight = || {
        for _ in 0..600 {
            for pair in fighters.windows(2) {
                game.world.activate(pair[0], blast, pair[1]).unwrap();
            }
            events += game.world.step().count();
        }
    };
    assert!(
        allocation_counter::measure(&mut fight).count_total > 0,
        "a cold world does allocate"
    );
    assert_eq!(allocation_counter::measure(&mut fight).count_total, 0);
    assert!(events > 10_000 && game.eval_for(fighters[1], "MaxHealth - Health") > 1000.0);
}

#[test]
fn a_warm_tick_of_a_thousand_timers_allocates_nothing() {
    let mut game = Game::new(
        "attributes.Speed = 1\neffects.Haste = { duration = '0.1s', modifiers = [{ attribute = 'Speed', add = 1 }] }",
    );
    let haste = game.rules.effect("Haste").unwrap();
    let actors: Vec<_> = (0..1000).map(|_| game.spawn(ActorSpec::new())).collect();
    let mut events = 0;
    let mut churn = || {
        for _ in 0..20 {
            for &actor in actors.iter().rev() {
                game.world.apply(actor, haste).unwrap();
            }
            events += game.world.step().filter(|it| it.actor.is_some()).count();
        }
    };
    churn();
    assert_eq!(allocation_counter::measure(&mut churn).count_total, 0);
    assert_eq!(events, 40_000 + 35_000);
}

#[test]
fn events_that_are_left_unread_are_freed() {
    let mut game =
        Game::new("effects.Oops.on_execute = [{ let = 'x', value = '1 / (level - 1)' }]");
    let mut raise_and_ignore = || {
        game.apply("Oops");
        assert!(game.world.drain_events().len() >= 3);
    };
    raise_and_ignore();
    let measured = allocation_counter::measure(raise_and_ignore);
    assert!(measured.count_total > 0 && measured.count_current == 0);
}

#[test]
fn events_that_are_only_looked_at_are_freed() {
    let mut game = Game::new(RULES);
    let (hero, cue) = (game.hero, game.id("Steam"));
    let mut play = || {
        let context = Context::new().with_origin(Vec3::default());
        game.world.cue(hero, cue, 1.0, context).unwrap();
        assert!(!game.world.drain_events().as_slice().is_empty());
    };
    play();
    let counts = allocation_counter::measure(play);
    assert_eq!((counts.count_total, counts.count_current), (1, 0));
}
