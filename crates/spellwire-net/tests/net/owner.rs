//! What a player is shown of its own actor.

use spellwire::{Action, ActorSpec, Command, EventKind, Rejection, Response, Target, Tick, Vec3};
use spellwire_net::Turn;

use crate::game::*;

#[test]
fn a_value_never_passes_a_bound_that_reads_a_secret() {
    let rules = r#"
        attributes.Secret = { base = 5, replicate = "none" }
        attributes.Heat = { base = 20, min = "Secret", max = "30 + Secret" }
        effects.Warm = { duration = "3s", period = "0.1s", modifiers = [{ attribute = "Heat", add = 3 }] }
        effects.Cool = { duration = "3s", period = "0.1s", modifiers = [{ attribute = "Heat", add = -3 }] }
    "#;
    let mut game = Game::of(rules, 1);
    let own = game.actors[0];
    for (effect, bound) in [("Warm", 35.0), ("Cool", 5.0)] {
        apply(game.server(), effect, own);
        game.play(2.5, |turn| {
            if let Turn::Client(_, client) = turn {
                assert!((5.0..=35.0).contains(&value(*client, own, "Heat")));
            }
        });
        assert_eq!(value(game.client(FIRST), own, "Heat"), bound);
        game.wait(1.0);
    }
    game.assert_agreement();
}

#[test]
fn a_lag_spike_neither_adds_a_shot_nor_takes_one_back() {
    let limits = [
        "cooldown = '0.25s'",
        "global_cooldown = '0.25s'",
        "cooldown = { time = '0.15s', charges = 2 }",
    ];
    for (limit, spike) in limits
        .into_iter()
        .flat_map(|it| [(it, 0.2), (it, 0.35), (it, 0.45)])
    {
        let rules = format!("abilities.Shoot = {{ {limit}, steps = [{{ cue = 'Bang' }}] }}");
        let mut game = Game::of(&rules, 1);
        for press in 0..60 {
            if press == 17 {
                game.harness.outage(FIRST, seconds(spike));
            }
            game.press("Shoot", None);
            game.wait(0.05);
        }
        game.wait(1.0);
        let keys = |witness| Vec::from_iter(game.seen(witness, "cue").iter().map(|it| it.key));
        assert_eq!(keys(Some(FIRST)), keys(SERVER), "{limit}, {spike}");
        assert_eq!(game.count(FIRST, "corrected"), 0, "{limit}, {spike}");
    }
}

#[test]
fn a_press_that_fires_in_place_of_another_is_no_extra_shot() {
    for (queue, spike) in [(0.1, 0.3), (0.2, 0.45), (0.0, 0.8), (0.1, 1.5)] {
        let rules = format!(
            "abilities.Shoot = {{ cooldown = 0.25, queue = {queue}, steps = [{{ cue = 'Bang' }}] }}"
        );
        let shots = [0.0, spike].map(|spike| {
            let mut game = Game::of(&rules, 1);
            for press in 0..80 {
                if press == 17 {
                    game.harness.outage(FIRST, seconds(spike));
                }
                game.press("Shoot", None);
                game.wait(0.05);
            }
            game.wait(1.0);
            let (shown, corrected) = (game.count(FIRST, "cue"), game.count(FIRST, "corrected"));
            assert_eq!(
                shown - corrected,
                game.count(SERVER, "cue"),
                "{queue}, {spike}"
            );
            assert!(corrected == 0 || spike > 0.5, "{queue}, {spike}");
            shown
        });
        assert!(
            shots[1] <= shots[0] + usize::from(spike > 0.5),
            "{queue}, {spike}: {shots:?}"
        );
    }
}

#[test]
fn a_tick_plays_once_whoever_refreshes_its_effect_and_whenever() {
    let rules = r#"
        effects.Renew = { duration = "2s", period = "0.5s", cue = "Tick", stacking.limit = 1 }
        abilities.Bless.steps = [{ target = "actor" }, { apply = "Renew", on = "targets" }]
    "#;
    for ticks in 20..32 {
        let mut game = Game::of(rules, 2);
        let own = game.actors[0];
        game.press("Bless", own);
        game.wait(f64::from(ticks) / 60.0);
        let bless = game.world().rules().ability("Bless").unwrap();
        game.command(SECOND, Command::new(bless, Action::Activate(own.into())));
        game.wait(4.0);
        for event in ["cue Tick", "executed"] {
            assert_eq!(
                game.count(FIRST, event),
                game.count(SERVER, event),
                "{ticks}"
            );
        }
        game.assert_all_ended();
    }
}

#[test]
fn a_cue_has_the_flags_that_only_the_server_can_set() {
    let rules = r#"
        context.lucky = "flag"
        attributes.Gift = { meta = true, resolve = [{ set = "context.lucky", value = "chance(100%)" }] }
        [effects]
        Gift = { modifiers = [{ attribute = "Gift", add = 1 }], cue = "Glow", on_execute = [{ cue = "Glint" }] }
        Charm = { duration = "infinite", on_event = [{ event = "Ask", steps = [{ set = "context.lucky", value = "chance(100%)" }] }] }
        [abilities]
        Give.steps = [{ apply = "Gift" }]
        AskSelf.steps = [{ send = "Ask" }, { cue = "Answer" }]
        AskOther.steps = [{ target = "actor" }, { send = "Ask", on = "targets" }, { cue = "Answer" }]
    "#;
    let mut game = Game::of(rules, 2);
    for actor in game.actors.clone() {
        apply(game.server(), "Charm", actor);
    }
    game.wait(1.0);
    game.press("Give", None);
    game.press("AskSelf", None);
    game.press("AskOther", game.actors[1]);
    game.wait(1.0);
    let rules = game.world().rules();
    let lucky = rules.field("lucky").unwrap();
    let flags = game
        .seen(FIRST, "cue ")
        .into_iter()
        .map(|it| matches!(&it.kind, EventKind::Cue { context, .. } if context.flag(rules, lucky)));
    assert_eq!(Vec::from_iter(flags), [true; 4]);
}

#[test]
fn a_looping_cue_that_is_over_within_a_round_trip_still_plays() {
    for duration in ["0.02s", "0.1s", "0.25s", "0.4s"] {
        let rules = format!("effects.Flash = {{ duration = '{duration}', cue = 'Flash' }}");
        let mut game = Game::of(&rules, 1);
        let own = game.actors[0];
        for _ in 0..10 {
            apply(game.server(), "Flash", own);
            game.wait(0.75);
        }
        assert_eq!(game.count(FIRST, "cue_added"), 10, "{duration}");
        game.assert_all_ended();
    }
}

#[test]
fn a_refused_target_is_corrected_once_and_an_interrupted_cast_is_not() {
    let rules = r#"
        [abilities]
        Zap.steps = [{ target = "actor", range = 5 }]
        Slow.steps = [{ target = "actor", range = 5 }, { wait = "2s" }, { commit = true }]
        Later.steps = [{ wait = "0.5s" }, { target = "actor", range = 5 }, { wait = "2s" }]
        Cast = { tags = ["Spell"], steps = [{ target = "actor" }, { cast = "3s" }] }
    "#;
    let mut game = Game::of(rules, 2);
    let [own, far] = game.actors[..] else {
        unreachable!()
    };
    let world = game.server().world_mut();
    world.set_position(far, Vec3::new(9.0, 0.0, 0.0)).unwrap();
    for ability in ["Zap", "Slow", "Later", "Cast"] {
        game.press(ability, far);
    }
    game.wait(1.5);
    let spell = game.world().rules().tag("Spell").unwrap();
    game.server().world_mut().interrupt(own, spell).unwrap();
    game.wait(1.0);
    let corrected =
        ["Zap", "Slow", "Later", "Cast"].map(|it| game.count(FIRST, &format!("corrected {it}")));
    assert_eq!(corrected, [1, 1, 1, 0]);
    assert_eq!(game.count(FIRST, "cancelled"), 4);
}

#[test]
fn movement_replayed_with_each_ticks_speed_is_the_servers() {
    let rules = r#"
        attributes.Speed = 5
        effects.Sprint = { duration = "0.15s", grants = ["Swift"], modifiers = [{ attribute = "Speed", add = 20 }] }
        abilities.Sprint.steps = [{ apply = "Sprint" }]
    "#;
    let mut game = Game::of(rules, 1);
    let (own, rules) = (game.actors[0], game.world().rules().clone());
    let (speed, swift) = (
        rules.attribute("Speed").unwrap(),
        rules.tag("Swift").unwrap(),
    );
    let sprint = Command::new(
        rules.ability("Sprint").unwrap(),
        Action::Activate(Target::none()),
    );
    let (mut x, mut truth, mut shown) = (0.0, [0.0; 256], [0.0; 256]);
    game.play(2.5, |turn| match turn {
        Turn::Server(server) => {
            x += value(server.world(), own, "Speed");
            truth[server.world().tick().0 as usize] = x;
            server.set_game_state(own, &f64::to_le_bytes(x)).unwrap();
        }
        Turn::Client(_, client) => {
            if client.tick().0 % 40 == 0 {
                client.command(sprint.clone()).unwrap();
            }
            if let Some((heard, state)) = client.game_state(own) {
                let ticks = (heard.0 + 1..=client.tick().0).map(Tick);
                let speeds = ticks.map(|tick| {
                    assert_eq!(
                        client.has_tag_at(tick, swift),
                        client.value_at(tick, speed) > 5.0
                    );
                    client.value_at(tick, speed)
                });
                shown[client.tick().0 as usize] =
                    f64::from_le_bytes(state.try_into().unwrap()) + speeds.sum::<f64>();
            }
        }
        _ => {}
    });
    assert_eq!(shown[100..200], truth[100..200]);
    assert!(truth[199] - truth[100] > 99.0 * 5.0);
}

#[test]
fn a_button_stays_lit_when_only_the_server_can_tell() {
    let rules = r#"
        attributes = { Health = 10, Rage = 0 }
        [abilities]
        Finish.activate_if = "target.Health < 30"
        Near.activate_if = "distance < 5"
        Rampage.activate_if = "Rage > 0"
    "#;
    let game = Game::of(rules, 2);
    let world = game.client(FIRST).world().unwrap();
    let is_lit = |name| {
        let ability = world.rules().ability(name).unwrap();
        world.can_activate(game.actors[0], ability, &game.actors[1].into())
    };
    assert_eq!(
        ["Finish", "Near", "Rampage"].map(is_lit),
        [true, true, false]
    );
}

#[test]
fn a_cast_that_runs_through_a_reconnection_starts_and_stops_again() {
    let mut game = Game::of("abilities.Portal.steps = [{ cast = '4s' }]", 1);
    game.press("Portal", None);
    game.wait(1.0);
    game.events.clear();
    game.harness.reconnect(FIRST);
    game.wait(5.0);
    let started = &game.seen(FIRST, "cast_started")[..];
    assert!(
        matches!(started, [it] if matches!(it.kind, EventKind::CastStarted { time, .. } if time.seconds() == 4.0))
    );
    game.assert_all_ended();
}

#[test]
fn the_game_may_start_what_the_player_may_not() {
    let mut game = Game::of("abilities.Revive.runs = 'server_only'", 1);
    let (own, revive) = (
        game.actors[0],
        game.world().rules().ability("Revive").unwrap(),
    );
    let start = Command::new(revive, Action::Activate(Target::none()));
    let world = game.server().world_mut();
    assert_eq!(
        world.command_as_game(own, start.clone()),
        Ok(Response::Started)
    );
    assert_eq!(
        world.command(own, start.clone()),
        Ok(Response::Rejected(Rejection::NotAllowed))
    );
    let npc = world
        .spawn(ActorSpec::new().with_ability(revive, 1.0))
        .unwrap();
    assert_eq!(
        world.command_as_game(npc, start.clone()),
        Ok(Response::Started)
    );
    assert!(!world.is_player(npc));
    game.server().unassign(FIRST);
    assert_eq!(
        game.server().world_mut().command(own, start),
        Ok(Response::Started)
    );
}

#[test]
fn a_secret_number_of_charges_bars_no_use_that_the_server_allows() {
    let rules = r#"
        attributes.Secret = { base = 2, replicate = "none" }
        abilities.Dash = { cooldown = { time = "30s", charges = "Secret" }, steps = [{ cue = "Go" }] }
    "#;
    let mut game = Game::of(rules, 1);
    let (own, dash) = (
        game.actors[0],
        game.world().rules().ability("Dash").unwrap(),
    );
    for corrections in [0, 0, 1] {
        assert!(game.client(FIRST).can_activate(own, dash, &Target::none()));
        game.press("Dash", None);
        game.wait(1.0);
        assert_eq!(game.count(FIRST, "corrected"), corrections);
    }
    assert_eq!(game.seen(SERVER, "cue Go").len(), 2);
}
