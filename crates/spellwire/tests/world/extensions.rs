use spellwire::{
    ActorId, ActorSpec, EventKind, Extensions, Operation, Rules, Space, Target, Team, Tick, Vec3,
};

use crate::Game;

#[test]
fn a_game_adds_functions_steps_and_target_checks() {
    let extensions = Extensions::new()
        .with_function("hypot", 2, |_, sides| sides[0].hypot(sides[1]))
        .with_target_check("is_not_self", |call, data| {
            !data.as_actors().contains(&call.holder.unwrap())
        })
        .with_step("drain", |call, orders| {
            let health = call.world.rules().attribute("Health").unwrap();
            orders.modify(call.target.unwrap(), health, Operation::Add, -call.amount);
            orders.modify(call.holder.unwrap(), health, Operation::Add, f64::NAN);
        });
    let text = r#"
        attributes.Health = 100
        abilities.Drain.steps = [{ target = "actor", check = "is_not_self" }, { set = "amount", value = "hypot(3, 4)" }, { call = "drain" }]
    "#;
    let mut game = Game::with_rules(
        Rules::builder()
            .text("rules.toml", text)
            .extensions(extensions)
            .build()
            .unwrap(),
    );
    let victim = game.spawn(ActorSpec::new());
    for target in [game.hero, victim] {
        game.world
            .activate(game.hero, game.id("Drain"), target)
            .unwrap();
    }
    assert_eq!(
        (game.eval("Health"), game.eval_for(victim, "Health")),
        (100.0, 95.0)
    );
    assert_eq!(
        game.errors(0.0),
        ["an order of the step \"drain\" was skipped: the value is not finite"]
    );
}

/// Every actor but the first is 50 m away, and was 5 m away on tick 0.
struct Fleeing;

impl Space for Fleeing {
    fn position(&self, actor: ActorId) -> Option<Vec3> {
        self.position_at(actor, Tick(1))
    }

    fn within(&self, _: Vec3, _: f64, _: &mut Vec<ActorId>) {}

    fn position_at(&self, actor: ActorId, tick: Tick) -> Option<Vec3> {
        Some(Vec3::new(
            actor.index() as f64 * if tick == Tick(0) { 5.0 } else { 50.0 },
            0.0,
            0.0,
        ))
    }
}

#[test]
fn a_range_is_checked_where_the_player_saw_the_target() {
    let mut game = Game::new(r#"abilities.Stab.steps = [{ target = "actor", range = 10 }]"#);
    game.world.set_space(Box::new(Fleeing));
    let thief = game.spawn(ActorSpec::new());
    game.run(0.1);
    for (target, ending) in [
        (Target::actor(thief), "Stab cancelled (out_of_range)"),
        (Target::actor(thief).with_view_tick(Tick(0)), "Stab ended"),
    ] {
        game.world
            .activate(game.hero, game.id("Stab"), target)
            .unwrap();
        assert_eq!(game.log(0.0).last().unwrap(), ending);
    }
}

#[test]
fn a_game_that_takes_emits_lands_them_itself() {
    let mut game = Game::new(
        r#"
        attributes.Health = 100
        effects.Pierce.modifiers = [{ attribute = "Health", add = "-param.Damage" }]
        abilities.Shoot.steps = [{ target = "point" }, { emit = "Arrow", effect = "Pierce", with = { Damage = 7 }, speed = 9 }]
    "#,
    );
    game.world.hand_over_emits(true);
    let bystander = game.spawn(ActorSpec::new().with_team(Team(2)));
    game.world
        .activate(game.hero, game.id("Shoot"), Target::point([1.0, 2.0, 3.0]))
        .unwrap();
    let arrow = game
        .run(1.0)
        .into_iter()
        .find_map(|event| {
            if let EventKind::Emitted(it) = event.kind {
                Some(it)
            } else {
                None
            }
        })
        .unwrap();
    assert_eq!(
        (&*arrow.kind, arrow.point, arrow.speed),
        ("Arrow", Some(Vec3::new(1.0, 2.0, 3.0)), Some(9.0))
    );
    game.world.apply(bystander, arrow.effect).unwrap();
    assert_eq!(game.eval_for(bystander, "Health"), 93.0);
}

#[test]
fn a_step_may_despawn_any_actor_even_its_own() {
    let extensions = Extensions::new().with_step("banish", |call, orders| {
        orders.despawn(call.target.unwrap());
    });
    let text = "attributes = { Health = 10 }
        effects.Mark = { duration = 'infinite', modifiers = [{ attribute = 'Health', add = 1 }] }
        effects.Doom = { duration = '1s', period = '0.1s', on_execute = [{ call = 'banish' }, { apply = 'Mark' }] }
        abilities.Purge.steps = [
          { target = 'actor' },
          { call = 'banish' },
          { modify = 'Health', add = 1, on = 'targets' },
          { area = 5, team = 'any' },
          { modify = 'Health', add = 'targets' },
        ]";
    let rules = Rules::builder()
        .text("rules.toml", text)
        .extensions(extensions);
    let mut game = Game::with_rules(rules.build().unwrap());
    let [victim, doomed] = [(); 2].map(|()| game.spawn(ActorSpec::new()));
    let empty = game.world.memory_estimate();
    let (hero, health, doom) = (
        game.hero,
        game.id("Health"),
        game.id::<spellwire::EffectId>("Doom"),
    );

    game.world.activate(hero, game.id("Purge"), victim).unwrap();
    assert!(!game.world.contains(victim));
    assert_eq!(
        game.world.value(hero, health),
        Ok(12.0),
        "the area passes over the victim"
    );

    assert_eq!(game.world.apply_to_each(&[doomed, doomed], doom), Ok(1));
    let stillborn = game.spawn(
        ActorSpec::new()
            .with_effect(doom, 1.0)
            .with_effect(doom, 1.0),
    );
    assert!(!game.world.contains(doomed) && !game.world.contains(stillborn));

    let heirs = [(); 2].map(|()| game.spawn(ActorSpec::new()));
    for _ in 0..120 {
        game.world.step().for_each(drop);
    }
    assert!(
        heirs
            .iter()
            .all(|&heir| game.world.value(heir, health) == Ok(10.0))
    );
    assert_eq!(game.world.memory_estimate(), empty);
}
