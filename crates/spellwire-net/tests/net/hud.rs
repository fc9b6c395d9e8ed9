//! What an interface asks: the same on a client as on the world, and never more than it may know.

use std::hint::black_box;

use spellwire::{
    ActorId, EffectSpec, EffectSummary, Event, EventKind, Rejection, Space, Target, Team, Time,
    Vec3, View, Why,
};
use spellwire_net::{Group, ServerConfig};

use crate::game::{FIRST, Game, SECOND, SERVER, apply, spawn};

#[path = "../../examples/hud/main.rs"]
#[expect(dead_code, reason = "the example's `main`")]
mod example;

const RULES: &str = r#"
    attributes = { Health = 100, Mana = { base = 5, replicate = "owner" }, Luck = { base = 7, replicate = "none" } }
    [effects]
    Stun = { duration = "9s", grants = ["Stunned"], cue = "Stars" }
    Burn = { duration = "level * 4", period = "1s", on_execute = [{ cue = "Hit", value = 3 }] }
    Oath = { duration = "infinite" }
    [abilities]
    Costly.cost = { Health = 1, Mana = 6 }
    Calm.activate_if = "Health > 0 and not has(Stunned)"
    Daze.activate_if = "has(Stunned)"
    Either.activate_if = "has(Stunned) or Mana > 9"
    Worded.activate_if = ["Health > 0", { when = "Mana > 9", message = "Rest first" }]
    Lucky.activate_if = "Luck > 9 or Mana > 9"
    Shoot.steps = [{ target = "actor", team = "enemy", range = 5, where = "not target.has(Stunned)" }]
    Reach.steps = [{ let = "far", value = 50 }, { target = "actor", range = "far" }]
    Finish.steps = [{ target = "actor", where = "target.Health < 20", message = "Too healthy" }]
    Riposte = { trigger = "Struck", steps = [{ target = "actor", range = 5 }] }
    Strike.steps = [{ target = "actor" }, { send = "Struck", on = "targets" }]
    Slow = { global_cooldown = "2s", cancel_if = "has(Stunned)", steps = [{ cast = "1s" }] }
    Quick = { global_cooldown = "1s" }
    Long = { global_cooldown = "1s", cooldown = "8s" }
    Blink.steps = [{ cast = 0 }]
"#;

/// Actors stand on a line, at the square of their index.
struct Line;

impl Space for Line {
    fn position(&self, actor: ActorId) -> Option<Vec3> {
        Some(Vec3::new(actor.index().pow(2) as f64, 0.0, 0.0))
    }

    fn within(&self, _: Vec3, _: f64, _: &mut Vec<ActorId>) {}
}

/// Two players, and an enemy in the range of the first and one beyond it.
fn party(config: ServerConfig) -> (Game, [ActorId; 4]) {
    let mut game = Game::served(RULES, 2, config);
    let world = game.server().world_mut();
    world.set_space(Box::new(Line));
    let [near, far] = [(); 2].map(|()| spawn(world));
    for enemy in [near, far] {
        world.set_team(enemy, Team(2)).unwrap();
    }
    game.harness.client_mut(FIRST).set_space(Box::new(Line));
    game.wait(1.0);
    let actors = [game.actors[0], game.actors[1], near, far];
    (game, actors)
}

fn burn(game: &mut Game, on: ActorId, source: ActorId, level: f64) {
    let burn = EffectSpec::new(game.world().rules().effect("Burn").unwrap());
    let world = game.server().world_mut();
    world
        .apply(on, burn.with_source(source).with_level(level))
        .unwrap();
}

fn last_why(game: &Game, witness: Option<spellwire_net::PlayerId>) -> Option<Why> {
    game.events[&witness].iter().rev().find_map(Event::why)
}

#[test]
fn the_example_prints_what_its_file_says() {
    let mut output = Vec::new();
    example::play(&mut output).unwrap();
    let expected = include_str!("../../examples/hud/output.txt");
    assert_eq!(
        String::from_utf8(output).unwrap(),
        expected.replace('\r', "")
    );
}

#[test]
fn a_button_and_the_press_that_follows_give_one_reason_on_both_ends() {
    let (mut game, [own, ally, near, far]) = party(ServerConfig::new());
    let rules = game.world().rules().clone();
    let gone = spawn(game.server().world_mut());
    game.server().world_mut().despawn(gone).unwrap();
    for (stunned, name, target, expected) in [
        (None, "Costly", own, Some("Not enough Mana")),
        (None, "Daze", own, Some("Requires Stunned")),
        (None, "Either", own, Some("You cannot do that now")),
        (None, "Worded", own, Some("Rest first")),
        (None, "Shoot", near, None),
        (None, "Shoot", far, Some("Out of range")),
        (None, "Reach", far, None),
        (None, "Shoot", ally, Some("Wrong team")),
        (None, "Shoot", gone, Some("The target is gone")),
        (None, "Finish", near, Some("Too healthy")),
        (Some(near), "Shoot", near, Some("The target has Stunned")),
        (Some(own), "Calm", own, Some("Not while Stunned")),
    ] {
        stunned.inspect(|&actor| apply(game.server(), "Stun", actor));
        game.wait(0.5);
        let ability = rules.ability(name).unwrap();
        let denial = game.world().why_not(own, ability, &target.into()).unwrap();
        assert_eq!(
            game.client(FIRST)
                .why_not(own, ability, &target.into())
                .unwrap(),
            denial,
            "{name}"
        );
        let why = denial.map(|it| it.why());
        assert_eq!(
            why.map(|it| it.display(&rules).to_string()).as_deref(),
            expected
        );

        game.events.values_mut().for_each(Vec::clear);
        game.press(name, target);
        game.wait(0.5);
        assert_eq!(
            [last_why(&game, SERVER), last_why(&game, Some(FIRST))],
            [why; 2],
            "{name}"
        );
        assert_eq!(
            game.events
                .get(&Some(SECOND))
                .into_iter()
                .flatten()
                .find_map(Event::why),
            None
        );
    }
}

#[test]
fn a_denial_shows_a_designer_its_values_and_a_client_no_secret() {
    let (game, [own, ally, near, far]) = party(ServerConfig::new());
    let ability = |name| game.world().rules().ability(name).unwrap();
    let denial = game.world().why_not(own, ability("Lucky"), &Target::none());
    assert_eq!(
        denial.unwrap().unwrap().to_string(),
        r#"abilities.Lucky.activate_if is "Luck > 9 or Mana > 9", with Luck = 7, Mana = 5"#
    );
    let (client, spaceless) = (game.client(FIRST), game.client(SECOND));
    assert!(client.can_activate(own, ability("Lucky"), &Target::none()));
    assert!(
        client
            .why_not(near, ability("Costly"), &Target::none())
            .is_err()
    );
    assert!(spaceless.can_activate(ally, ability("Shoot"), &far.into()));
    let denial = client.why_not(own, ability("Shoot"), &far.into());
    assert_eq!(denial.unwrap().unwrap().reason(), Rejection::Target);
}

#[test]
fn a_reason_tells_nothing_of_a_hidden_actor() {
    let (mut game, [own, _, near, far]) = party(ServerConfig::new());
    let strike = game.world().rules().ability("Strike").unwrap();
    for hidden in [near, far] {
        game.server().set_group(hidden, Group(9)).unwrap();
    }
    game.wait(3.0);
    for hidden in [near, far] {
        game.press("Shoot", hidden);
        game.wait(0.5);
        assert_eq!(last_why(&game, Some(FIRST)), Some(Why::TargetGone));
    }
    game.server()
        .world_mut()
        .activate(far, strike, own)
        .unwrap();
    game.wait(0.5);
    assert_eq!(last_why(&game, SERVER), Some(Why::OutOfRange));
    assert_eq!(last_why(&game, Some(FIRST)), Some(Why::TargetCondition));
    assert_eq!(game.client(FIRST).archetype(far), None);
}

#[test]
fn a_sweep_follows_whichever_cooldown_ends_last() {
    let (mut game, [own, ..]) = party(ServerConfig::new());
    let read = |game: &Game, name| {
        let ability = game.world().rules().ability(name).unwrap();
        let cooldowns = [
            game.world().cooldown(own, ability),
            game.client(FIRST).cooldown(own, ability),
        ];
        let [server, client] = cooldowns.map(Result::unwrap);
        assert_eq!(
            (server.total, server.duration),
            (client.total, client.duration)
        );
        assert_eq!(
            client.sweep() * client.total.seconds() > 0.0,
            client.remaining > Time::ZERO
        );
        assert!(client.sweep() <= server.sweep() && server.sweep() < 1.0);
        (client.total.seconds(), client.duration.seconds())
    };
    game.press("Long", None);
    game.wait(2.0);
    assert_eq!(read(&game, "Quick"), (0.0, 0.0));
    game.press("Slow", None);
    game.wait(1.0);
    assert_eq!(
        [read(&game, "Quick"), read(&game, "Long")],
        [(2.0, 2.0), (8.0, 8.0)]
    );
    for (name, why) in [("Quick", Why::GlobalCooldown), ("Long", Why::Cooldown)] {
        game.press(name, None);
        game.wait(0.1);
        assert_eq!(last_why(&game, Some(FIRST)), Some(why));
    }
}

#[test]
fn everyone_is_told_whether_a_cast_finished() {
    let (mut game, [own, ..]) = party(ServerConfig::new());
    game.press("Blink", None);
    game.press("Slow", None);
    game.wait(3.0);
    game.press("Slow", None);
    game.wait(0.5);
    apply(game.server(), "Stun", own);
    game.wait(1.0);
    for witness in [SERVER, Some(FIRST), Some(SECOND)] {
        let stops = game.events[&witness]
            .iter()
            .filter_map(Event::cast_finished);
        assert_eq!(Vec::from_iter(stops), [true, true, false], "{witness:?}");
    }
}

#[test]
fn a_party_frame_has_each_source_in_view_and_no_other() {
    let (mut game, [own, ally, near, far]) = party(ServerConfig::new().with_effects(true));
    for (source, level) in [(own, 5.0), (own, 6.0), (far, 9.0)] {
        burn(&mut game, near, source, level);
    }
    apply(game.server(), "Oath", near);
    game.wait(1.0);
    let row = |it: EffectSummary| (it.source, it.stacks, it.duration.seconds());
    let frame = |game: &Game| Vec::from_iter(game.client(SECOND).effect_summaries(near).map(row));
    let oath = (Some(near), 1, f64::INFINITY);
    assert_eq!(
        frame(&game),
        [(Some(own), 2, 24.0), (Some(far), 1, 36.0), oath]
    );
    let pairs = game
        .world()
        .effect_summaries(near)
        .zip(game.client(SECOND).effect_summaries(near));
    for (server, client) in pairs {
        assert_eq!(row(server), row(client));
        assert!(
            client.remaining <= server.remaining
                && server.remaining <= client.remaining + Time::from_seconds(0.5)
        );
    }

    game.server().set_group(far, Group(9)).unwrap();
    game.wait(3.0);
    burn(&mut game, ally, far, 1.0);
    game.wait(1.0);
    assert_eq!(frame(&game), [(None, 1, 36.0), (Some(own), 2, 24.0), oath]);
    assert_eq!(
        Vec::from_iter(game.client(SECOND).effect_summaries(ally).map(row)),
        [(None, 1, 4.0)]
    );
}

#[test]
fn others_effects_stay_unknown_by_default() {
    let (mut game, [own, _, near, _]) = party(ServerConfig::new());
    burn(&mut game, near, own, 1.0);
    game.wait(1.0);
    assert_eq!(game.client(FIRST).effect_summaries(near).count(), 0);
    assert_eq!(
        game.client(FIRST).archetype(near),
        game.world().archetype(near)
    );
    assert!(game.world().archetype(near).is_some());
}

#[test]
fn an_effects_events_have_its_handle_and_any_source_in_view() {
    let (mut game, [own, _, near, far]) = party(ServerConfig::new());
    game.server().set_group(far, Group(9)).unwrap();
    game.wait(3.0);
    burn(&mut game, own, near, 1.0);
    burn(&mut game, own, far, 1.0);
    let handles = Vec::from_iter(game.world().effects(own).map(|it| it.handle));
    game.wait(5.0);
    for (witness, second) in [(SERVER, Some(far)), (Some(FIRST), None)] {
        for (handle, source) in [(handles[0], Some(near)), (handles[1], second)] {
            let events = game.events[&witness]
                .iter()
                .filter(|it| it.handle() == Some(handle));
            assert!(events.clone().all(|it| it.source() == source));
            let names = Vec::from_iter(events.map(|it| it.kind.event_type().name()));
            assert_eq!(
                names,
                [&["applied"][..], &["executed"; 5], &["expired"]].concat()
            );
        }
    }
    let burn = game.world().rules().effect("Burn").ok();
    for witness in [SERVER, Some(FIRST), Some(SECOND)] {
        let names_burn = |it: &&&Event| matches!(&it.kind, EventKind::Cue { context, .. } if context.effect() == burn);
        assert_eq!(
            game.seen(witness, "cue Hit")
                .iter()
                .filter(names_burn)
                .count(),
            10
        );
    }
}

#[test]
fn a_frame_of_queries_allocates_nothing() {
    let (mut game, actors @ [own, _, near, far]) = party(ServerConfig::new().with_effects(true));
    game.press("Slow", None);
    game.wait(0.5);
    for actor in actors {
        burn(&mut game, actor, far, 2.0);
        apply(game.server(), "Stun", actor);
    }
    game.wait(0.5);
    let (world, client) = (game.world(), game.client(FIRST));
    let (mut denials, mut rows) = (0, 0);
    let allocations = allocation_counter::measure(|| {
        for ability in client.rules().all() {
            for target in [Target::none(), near.into(), Target::actors([far, near])] {
                let answers = [
                    world.why_not(own, ability, &target),
                    client.why_not(own, ability, &target),
                ];
                denials += answers.into_iter().flatten().flatten().count();
            }
            black_box((
                world.cooldown(own, ability).unwrap(),
                client.cooldown(own, ability).unwrap(),
            ));
        }
        for actor in client.actors() {
            rows += world.effect_summaries(actor).count() + client.effect_summaries(actor).count();
            rows += client.tags(actor).count() + client.looping_cues(actor).count();
            black_box((
                client.archetype(actor),
                client.nameplate(actor),
                world.effects(actor).count(),
            ));
        }
    });
    assert_eq!((allocations.count_total, rows), (0, 24));
    assert!(denials > 30);
}
