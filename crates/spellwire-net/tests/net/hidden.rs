//! Actors that are hidden from a player: it can neither name them nor hear of them.

use spellwire::internals::Replication;
use spellwire::{Action, ActorId, EffectSpec, EventKind, Hit, Target, Vec3};
use spellwire_net::Group;

use crate::game::*;

const RULES: &str = r#"
    attributes.Health = 100
    effects.Poison = { duration = "9s", period = "1s", cue = "Sting" }
    [abilities]
    Stab.steps = [{ target = "actor", range = 5 }, { modify = "Health", add = -1, on = "targets" }]
    Poke.steps = [{ modify = "Health", add = -1, on = "targets" }, { cue = "Poke" }]
    Probe.activate_if = "target.Health > 50"
    Sweep.steps = [{ area = 50 }, { wait = "9s" }]
"#;

/// Has the first player name `actor` in every way that there is.
fn name_everywhere(game: &mut Game, actor: ActorId) {
    game.press("Stab", actor);
    game.press("Stab", None);
    game.act("Stab", Action::Aim(actor.into(), None));
    game.press("Probe", actor);
    let hit = Hit::new(Some(actor), Vec3::ZERO, Vec3::ZERO);
    game.act("Poke", Action::Activate(Target::hit(hit)));
    game.wait(1.0);
}

#[test]
fn a_hidden_actor_answers_as_one_that_is_not_there() {
    let outcomes = [Some(1.0), Some(99.0), None].map(|distance| {
        let mut game = Game::of(RULES, 1);
        let rogue = spawn(game.server().world_mut());
        game.server().set_group(rogue, Group(1)).unwrap();
        let world = game.server().world_mut();
        match distance {
            Some(x) => world.set_position(rogue, [x, 0.0, 0.0]).unwrap(),
            None => world.despawn(rogue).unwrap(),
        }
        game.wait(0.2);
        name_everywhere(&mut game, rogue);
        assert_eq!(value(game.world(), rogue, "Health"), 100.0);
        let EventKind::Cue { context, .. } = &game.seen(SERVER, "cue Poke")[0].kind else {
            unreachable!()
        };
        assert_eq!(context.hit().unwrap().actor, None);
        (game.events.remove(&Some(FIRST)), game.client(FIRST).stats())
    });
    assert_eq!(outcomes[0], outcomes[1]);
    assert_eq!(outcomes[0], outcomes[2]);
}

#[test]
fn an_actor_that_has_just_left_the_view_can_still_be_hit() {
    let partings: [fn(&mut Game); 3] = [
        |game| {
            game.harness
                .server_mut()
                .hide(game.actors[1], Group(0))
                .unwrap()
        },
        |game| {
            game.harness
                .server_mut()
                .set_group(game.actors[0], Group(1))
                .unwrap()
        },
        |game| game.server().watch(FIRST, Some(Group(1))),
    ];
    for (part, (wait, health)) in partings
        .into_iter()
        .flat_map(|it| [(it, (0.3, 97.0)), (it, (1.0, 100.0))])
    {
        let mut game = Game::of(RULES, 2);
        let other = game.actors[1];
        part(&mut game);
        game.wait(wait);
        name_everywhere(&mut game, other);
        assert_eq!(value(game.world(), other, "Health"), health);
    }
}

#[test]
fn the_grace_does_not_cover_who_enters_a_group_after_the_player_left_it() {
    let mut game = Game::of(RULES, 1);
    game.server().watch(FIRST, Some(Group(1)));
    game.wait(0.1);
    let newcomer = spawn(game.server().world_mut());
    name_everywhere(&mut game, newcomer);
    assert_eq!(value(game.world(), newcomer, "Health"), 100.0);
}

#[test]
fn a_players_own_events_and_state_name_no_hidden_actor() {
    let mut game = Game::of(RULES, 1);
    let own = game.actors[0];
    let rogue = spawn(game.server().world_mut());
    game.server().set_group(rogue, Group(1)).unwrap();
    let poison = EffectSpec::new(game.world().rules().effect("Poison").unwrap());
    game.server()
        .world_mut()
        .apply(own, poison.with_source(rogue))
        .unwrap();
    game.press("Sweep", None);
    game.wait(2.5);

    let mut state = spellwire::internals::state::ActorState::default();
    game.client(FIRST)
        .world()
        .unwrap()
        .owner_state(own, &mut state)
        .unwrap();
    assert_eq!((state.effects.len(), state.activations.len()), (1, 1));
    assert_eq!(
        game.count(FIRST, "cue Sting"),
        game.count(SERVER, "cue Sting")
    );
    let name = format!("{rogue:?}");
    assert!(format!("{:?}", game.events[&SERVER]).contains(&name));
    assert!(!format!("{state:?} {:?}", game.events[&Some(FIRST)]).contains(&name));
}
