//! The game's own messages: once, in order with what is around them, and bounded.

use spellwire::{Action, Command, EventKind, Target};
use spellwire_net::limits::{
    MAX_CLIENT_MESSAGE_BYTES, MAX_MESSAGE_BACKLOG, MAX_MESSAGES_PER_SECOND,
    MAX_PENDING_MESSAGE_BYTES, MAX_SERVER_MESSAGE_BYTES,
};
use spellwire_net::{
    ClientEvent, ClientStatus, MessageError, PlayerId, Server, ServerConfig, ServerEvent, Turn,
};

use crate::game::{FIRST, Game, SECOND, link, spawn};
use crate::wiretap::Wiretap;

const RULES: &str = r#"
    effects.Sword = { duration = "infinite", abilities = ["Swing"] }
    abilities = { Tap.steps = [{ cue = "Ping" }], Swing = {} }
"#;

fn messages(server: &mut Server) -> Vec<Vec<u8>> {
    let events = std::iter::from_fn(|| server.poll_event());
    let bytes = |event| {
        if let ServerEvent::Message { bytes, .. } = event {
            Some(bytes)
        } else {
            None
        }
    };
    events.filter_map(bytes).collect()
}

fn received(game: &Game, player: PlayerId) -> Vec<&[u8]> {
    let notices = game.notices.iter().filter(|it| it.0 == player);
    notices
        .filter_map(|it| {
            if let ClientEvent::Message(bytes) = &it.1 {
                Some(&bytes[..])
            } else {
                None
            }
        })
        .collect()
}

#[test]
fn messages_and_commands_reach_the_server_in_their_order_on_a_bad_link() {
    let mut game = Game::of(RULES, 1);
    let tap = game.world().rules().ability("Tap").unwrap();
    game.harness.set_conditions(link("200ms,60ms,20%"));
    let (mut sent, mut seen, mut turns) = (Vec::new(), Vec::new(), 0);
    game.play(40.0, |turn| match turn {
        Turn::Client(_, client) if sent.len() < 150 => {
            turns += 1;
            for step in (turns..turns + 3).filter(|_| turns % 20 == 0) {
                if step % 7 < 3 {
                    client
                        .command(Command::new(tap, Action::Activate(Target::none())))
                        .unwrap();
                    sent.push(None);
                } else {
                    let message = vec![step as u8; [0, 9, MAX_CLIENT_MESSAGE_BYTES][step % 3]];
                    sent.extend(client.send_message(&message).ok().map(|()| Some(message)));
                }
            }
        }
        Turn::Server(server) => {
            let taps = server
                .drain_events()
                .filter(|it| matches!(it.kind, EventKind::Activated { .. }));
            seen.extend(taps.map(|_| None));
            seen.extend(messages(server).into_iter().map(Some));
        }
        _ => {}
    });
    assert!(sent.len() >= 150 && sent.iter().flatten().count() > 50);
    assert!(seen == sent);
    game.assert_agreement();
}

#[test]
fn a_command_waits_until_the_game_has_acted_on_the_message_before_it() {
    let mut game = Game::of(RULES, 1);
    let (rules, own) = (game.world().rules().clone(), game.actors[0]);
    game.server()
        .world_mut()
        .revoke(own, rules.ability("Swing").unwrap())
        .unwrap();
    // After an outage the command is overdue, and would run at once.
    game.harness.outage(FIRST, crate::game::seconds(1.0));
    game.harness
        .client_mut(FIRST)
        .send_message(b"equip")
        .unwrap();
    game.press("Swing", None);
    game.play(3.0, |turn| {
        if let Turn::Server(server) = turn
            && !messages(server).is_empty()
        {
            crate::game::apply(server, "Sword", own);
        }
    });
    assert_eq!(game.count(crate::game::SERVER, "activated Swing"), 1);
}

#[test]
fn messages_and_events_reach_a_client_in_their_order_on_a_bad_link() {
    let mut game = Game::of(RULES, 2);
    let (tap, actors) = (
        game.world().rules().ability("Tap").unwrap(),
        game.actors.clone(),
    );
    game.harness.set_conditions(link("100ms,20ms,10%"));
    let (mut sent, mut seen) = (Vec::new(), Vec::new());
    game.play(8.0, |turn| match turn {
        Turn::Server(server) if sent.len() < 300 => {
            for step in sent.len()..sent.len() + 3 {
                if step % 5 < 2 {
                    let message = vec![
                        step as u8;
                        if step == 100 {
                            MAX_SERVER_MESSAGE_BYTES
                        } else {
                            3
                        }
                    ];
                    server.send_message(FIRST, &message).unwrap();
                    sent.push(Ok(message));
                } else {
                    let actor = actors[step % 2];
                    server
                        .world_mut()
                        .activate(actor, tap, Target::none())
                        .unwrap();
                    sent.push(Err(actor));
                }
            }
        }
        Turn::Client(FIRST, client) => {
            while let Some(event) = client.poll_event() {
                match event {
                    ClientEvent::Message(bytes) => seen.push(Ok(bytes)),
                    ClientEvent::World(it) if matches!(it.kind, EventKind::Cue { .. }) => {
                        seen.extend(it.actor.map(Err))
                    }
                    _ => {}
                }
            }
        }
        _ => {}
    });
    assert!(seen == sent);
    assert!(received(&game, SECOND).is_empty());
}

#[test]
fn messages_need_no_actor_and_outlast_a_change_of_actor_or_of_rules() {
    let mut game = Game::of(RULES, 1);
    let changes: [fn(&mut Server); 3] = [
        |server| server.unassign(FIRST),
        |server| {
            let actor = spawn(server.world_mut());
            server.assign(FIRST, actor).unwrap();
        },
        |server| drop(server.reload(server.world().rules().clone()).unwrap()),
    ];
    for (number, change) in (0..).zip(changes) {
        if game.client(FIRST).actor().is_some() {
            game.press("Tap", None);
        }
        game.harness
            .client_mut(FIRST)
            .send_message(&[number])
            .unwrap();
        game.server().send_message(FIRST, &[number]).unwrap();
        change(game.server());
        game.wait(1.0);
        assert_eq!(messages(game.server()), [[number]]);
    }
    assert_eq!(received(&game, FIRST), [[0], [1], [2]]);
}

#[test]
fn each_limit_gives_its_error_and_costs_no_connection() {
    let mut game = Game::of(RULES, 2);
    let is_too_long = |outcome| matches!(outcome, Err(MessageError::TooLong { .. }));
    let client = game.harness.client_mut(FIRST);
    assert!(is_too_long(
        client.send_message(&[0; MAX_CLIENT_MESSAGE_BYTES + 1])
    ));
    (0..MAX_MESSAGES_PER_SECOND).for_each(|_| client.send_message(b"hi").unwrap());
    assert_eq!(client.send_message(b"hi"), Err(MessageError::TooFast));
    let client = game.harness.client_mut(SECOND);
    (0..MAX_PENDING_MESSAGE_BYTES / 512).for_each(|_| client.send_message(&[0; 512]).unwrap());
    assert_eq!(client.send_message(b"hi"), Err(MessageError::Backlogged));

    let (server, longest) = (game.server(), [0; MAX_SERVER_MESSAGE_BYTES]);
    assert!(is_too_long(
        server.send_message(FIRST, &[0; MAX_SERVER_MESSAGE_BYTES + 1])
    ));
    assert_eq!(
        server.send_message(PlayerId(9), b"hi"),
        Err(MessageError::NotConnected)
    );
    let fit = MAX_MESSAGE_BACKLOG / MAX_SERVER_MESSAGE_BYTES - 1;
    (0..fit).for_each(|_| server.send_message(FIRST, &longest).unwrap());
    assert_eq!(
        server.send_message(FIRST, &longest),
        Err(MessageError::Backlogged)
    );
    game.wait(8.0);
    assert_eq!(
        (received(&game, FIRST).len(), messages(game.server()).len()),
        (fit, 40)
    );
    game.server().send_message(FIRST, &longest).unwrap();
    game.assert_agreement();
}

#[test]
fn a_game_that_never_polls_holds_only_so_many_messages() {
    let mut tap = Wiretap::new(&crate::game::RULES, ServerConfig::new());
    let mut sent = 0;
    for _ in 0..300 {
        sent += usize::from(tap.client.send_message(b"hi").is_ok());
        tap.run(2);
    }
    assert_eq!((sent, messages(&mut tap.server).len()), (128, 64));
    tap.run(2);
    assert_eq!(messages(&mut tap.server).len(), 64);
    assert_eq!(tap.client.status(), &ClientStatus::Connected);
}
