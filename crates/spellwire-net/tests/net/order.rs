//! The order of events, and what observers learn of casts, effects and short lives.

use spellwire::{ActorSpec, Context, EffectSpec, EventKind, Operation, Reading, View};
use spellwire_net::{ClientEvent, Conditions, Group, ServerConfig, Turn};

use crate::game::*;

#[test]
fn own_events_keep_their_place_among_the_others_on_any_link() {
    let mut game = Game::of("tags.Beep = 'A beep'", 2);
    game.harness.set_conditions(Conditions::BAD);
    let (actors, beep) = (
        game.actors.clone(),
        game.world().rules().tag("Beep").unwrap(),
    );
    let mut count = 0;
    game.play(3.0, |turn| {
        let Turn::Server(server) = turn else { return };
        for _ in 0..server.world().tick().0 % 7 {
            count += 1;
            let actor = actors[count * count / 3 % 2];
            server
                .world_mut()
                .cue(actor, beep, count as f64, Context::new())
                .unwrap();
        }
    });
    game.wait(2.0);
    for player in game.players() {
        assert_eq!(game.seen(player, "cue"), game.seen(SERVER, "cue"));
    }
}

#[test]
fn one_who_strikes_as_the_player_enters_its_room_is_known_first() {
    let mut game = Game::of("tags.Hurt = 'A blow'", 1);
    let (own, hurt) = (game.actors[0], game.world().rules().tag("Hurt").unwrap());
    let server = game.server();
    let ogre = spawn(server.world_mut());
    for actor in [ogre, own] {
        server.set_group(actor, Group(1)).unwrap();
    }
    let by_ogre = Context::new().with_instigator(ogre);
    server.world_mut().cue(own, hurt, 0.0, by_ogre).unwrap();
    game.harness.run_for(seconds(1.0));
    let client = game.harness.client_mut(FIRST);
    let events = std::iter::from_fn(|| client.poll_event());
    let mut since_entry = events.skip_while(|it| *it != ClientEvent::ActorEntered(ogre));
    assert!(since_entry.any(|it| matches!(it, ClientEvent::World(_))));
}

#[test]
fn a_phase_keeps_its_place_among_cues() {
    let mut game = Game::of("tags.Beep = 'A beep'", 2);
    let (actors, beep) = (
        game.actors.clone(),
        game.world().rules().tag("Beep").unwrap(),
    );
    game.events.clear();
    let world = game.server().world_mut();
    for round in 0..2 {
        for &actor in &actors {
            world.cue(actor, beep, 0.0, Context::new()).unwrap();
        }
        if round == 0 {
            world.abort_match();
        }
    }
    game.wait(1.0);
    assert_eq!(game.count(SERVER, "phase"), 1);
    assert_eq!(game.seen(FIRST, ""), game.seen(SERVER, ""));
}

#[test]
fn an_actor_that_lives_within_one_send_enters_cues_and_leaves() {
    let mut game = Game::of("tags.Boom = 'A blast'", 1);
    let (own, boom) = (game.actors[0], game.world().rules().tag("Boom").unwrap());
    let mut expected = Vec::new();
    let server = game.server();
    // The three rockets take the same index in turn, and the last is in another room.
    for (strikes, group) in [(false, 0), (true, 0), (false, 1)] {
        let rocket = server.world_mut().spawn(ActorSpec::new()).unwrap();
        server.set_group(rocket, Group(group)).unwrap();
        let (on, context) = (
            if strikes { own } else { rocket },
            Context::new().with_causer(rocket),
        );
        server.world_mut().cue(on, boom, 0.0, context).unwrap();
        server.world_mut().despawn(rocket).unwrap();
        expected.extend((group == 0).then_some(rocket));
    }
    game.harness.run_for(seconds(1.0));
    let told =
        std::iter::from_fn(|| game.harness.client_mut(FIRST).poll_event()).map(
            |event| match event {
                ClientEvent::ActorEntered(actor) => ("entered", Some(actor)),
                ClientEvent::ActorLeft(actor) => ("left", Some(actor)),
                ClientEvent::World(ref event)
                    if let EventKind::Cue { context, .. } = &event.kind =>
                {
                    ("cue", context.causer())
                }
                other => panic!("{other:?}"),
            },
        );
    let expected =
        ["entered", "cue", "left"].map(|what| expected.iter().map(move |&it| (what, Some(it))));
    assert_eq!(
        Vec::from_iter(told),
        Vec::from_iter(expected.into_iter().flatten())
    );
}

#[test]
fn observers_get_the_true_length_of_each_cast() {
    let rules = r#"
        attributes.Haste = { base = 1, replicate = "owner" }
        abilities.Volley.steps = [{ cast = "level / Haste" }, { cast = "0.5s" }]
    "#;
    let mut game = Game::of(rules, 3);
    let (caster, rules) = (game.actors[0], game.world().rules().clone());
    let world = game.server().world_mut();
    world
        .grant(caster, rules.ability("Volley").unwrap(), 3.0)
        .unwrap();
    world
        .modify(
            caster,
            rules.attribute("Haste").unwrap(),
            Operation::Add,
            1.0,
        )
        .unwrap();
    game.server().watch(SECOND, Some(Group(1)));
    game.wait(1.0);
    game.press("Volley", None);
    game.wait(0.7);
    game.server().watch(SECOND, None);
    game.wait(3.0);
    for player in game.players() {
        let times = game
            .seen(player, "cast_started")
            .into_iter()
            .map(|it| match it.kind {
                EventKind::CastStarted { time, .. } => time.seconds(),
                _ => unreachable!(),
            });
        assert_eq!(Vec::from_iter(times), [1.5, 0.5]);
    }
    game.assert_all_ended();
}

#[test]
fn what_each_source_applied_is_known_while_that_source_is_in_view() {
    let rules = "effects.Mark = { duration = '60s', stacking.by = 'source' }";
    let mut game = Game::served(rules, 3, ServerConfig::new().with_effects(true));
    let [own, rival, victim] = game.actors[..] else {
        unreachable!()
    };
    let mark = game.world().rules().effect("Mark").unwrap();
    let add = |game: &mut Game, source, stacks| {
        let spec = EffectSpec::new(mark)
            .with_source(source)
            .with_stacks(stacks);
        game.server().world_mut().apply(victim, spec).unwrap();
    };
    let stacks = |game: &mut Game| {
        game.wait(1.0);
        let client = game.client(FIRST);
        [own, rival].map(|source| client.read_from(victim, Reading::Stacks(mark), source))
    };
    add(&mut game, own, 1);
    assert_eq!(stacks(&mut game), [1.0, 0.0]);
    add(&mut game, rival, 3);
    assert_eq!(stacks(&mut game), [1.0, 3.0]);
    let left = |source| {
        game.client(FIRST)
            .read_from(victim, Reading::Remaining(mark), source)
    };
    assert!((left(rival) - left(own) - 1.0).abs() < 1e-6);

    game.server().hide(rival, Group(0)).unwrap();
    add(&mut game, rival, 1);
    assert_eq!(stacks(&mut game), [1.0, 0.0]);
    game.server().show(rival, Group(0)).unwrap();
    assert_eq!(stacks(&mut game), [1.0, 4.0]);

    game.server().hide(rival, Group(0)).unwrap();
    game.wait(1.0);
    game.server()
        .world_mut()
        .remove_effect(victim, mark, None, Some(rival))
        .unwrap();
    game.wait(1.0);
    game.server().show(rival, Group(0)).unwrap();
    assert_eq!(stacks(&mut game), [1.0, 0.0]);
}
