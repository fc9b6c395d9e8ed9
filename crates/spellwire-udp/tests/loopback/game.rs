//! Spellwire's own server and client on the transport, in real time.

use std::time::{Duration, Instant, SystemTime};

use spellwire::{Action, ActorId, ActorSpec, Command, Reading, Rules, Seed, Target, View, World};
use spellwire_net::{
    ClientConfig, ClientStatus, DisconnectReason, PlayerId, Server, ServerConfig, ServerEvent,
};
use spellwire_udp::{Certificate, JoinKey, Security, Trust, UdpClient, UdpServer};

const RULES: &str = "attributes.Mana = 10\nabilities.Zap = { cost = { Mana = 3 }, steps = [] }";

struct Game {
    rules: Rules,
    key: JoinKey,
    host: UdpServer,
    /// Whether the server ends its ticks as one that has fallen behind.
    overdue: bool,
    departures: Vec<DisconnectReason>,
}

impl Game {
    fn new() -> Self {
        let rules: Rules = RULES.parse().unwrap();
        let key = JoinKey::new(&[5; 32]).unwrap();
        let server = Server::new(World::new(rules.clone(), Seed(1)), ServerConfig::new()).unwrap();
        let security = Security::tokens(Certificate::self_signed().unwrap(), key.clone());
        let host = UdpServer::bind(server, "127.0.0.1:0".parse().unwrap(), security).unwrap();
        Self {
            rules,
            key,
            host,
            overdue: false,
            departures: Vec::new(),
        }
    }

    fn join(&mut self, player: u64) -> (UdpClient, ActorId) {
        let token = self.key.sign(
            PlayerId(player),
            SystemTime::now() + Duration::from_secs(600),
        );
        let (address, rules) = (self.host.local_address(), self.rules.clone());
        let guest = UdpClient::connect(
            address,
            &Trust::loopback(),
            Some(&token),
            rules,
            ClientConfig::new(),
        );
        let mut guest = guest.unwrap();
        self.until(&mut guest, |_, guest| {
            guest.client().is_some_and(|c| c.world().is_some())
        });
        let actor = guest.client().unwrap().actor().unwrap();
        (guest, actor)
    }

    fn tick(&mut self) {
        self.host.receive();
        self.host.server_mut().start_tick().for_each(drop);
        while let Some(event) = self.host.poll_event() {
            match event {
                ServerEvent::Joined {
                    player,
                    actor: None,
                    ..
                } => {
                    let spec =
                        ActorSpec::new().with_ability(self.rules.ability("Zap").unwrap(), 1.0);
                    let actor = self.host.server_mut().world_mut().spawn(spec).unwrap();
                    self.host.server_mut().assign(player, actor).unwrap();
                }
                ServerEvent::Left { reason, .. } => self.departures.push(reason),
                _ => {}
            }
        }
        if self.overdue {
            self.host.finish_overdue_tick();
        } else {
            self.host.finish_tick();
        }
        std::thread::sleep(Duration::from_secs(1) / 60);
    }

    #[track_caller]
    fn until(&mut self, guest: &mut UdpClient, done: impl Fn(&Self, &UdpClient) -> bool) {
        let start = Instant::now();
        while !done(self, guest) {
            assert!(
                start.elapsed() < Duration::from_secs(30),
                "it never happened"
            );
            self.tick();
            guest.receive();
            let now = guest.now();
            if let Some(client) = guest.client_mut() {
                client.update(now);
            }
            guest.send();
        }
    }

    fn mana(&self, view: &impl View, actor: ActorId) -> f64 {
        view.read(
            actor,
            Reading::Current(self.rules.attribute("Mana").unwrap()),
        )
    }
}

fn has_ended(guest: &UdpClient, reason: DisconnectReason) -> bool {
    *guest.client().unwrap().status() == ClientStatus::Disconnected(reason)
}

#[test]
fn a_player_who_leaves_and_comes_back_finds_the_same_actor_as_it_was() {
    let mut game = Game::new();
    let (mut guest, actor) = game.join(7);
    let zap = Command::new(
        game.rules.ability("Zap").unwrap(),
        Action::Activate(Target::none()),
    );
    guest.client_mut().unwrap().command(zap).unwrap();
    game.until(&mut guest, |game, _| {
        game.mana(game.host.server().world(), actor) == 7.0
    });

    guest.shut_down();
    let (guest, again) = game.join(7);
    assert_eq!(game.departures, [DisconnectReason::Left]);
    assert_eq!(
        (again, game.mana(guest.client().unwrap(), actor)),
        (actor, 7.0)
    );
    assert_ne!(game.join(8).1, actor);
}

#[test]
fn a_client_that_is_replaced_is_told_why_and_its_connection_is_closed() {
    let mut game = Game::new();
    let (mut first, _) = game.join(7);
    let _second = game.join(7);
    game.until(&mut first, |_, first| first.close_reason().is_some());
    assert!(has_ended(&first, DisconnectReason::Replaced));
}

#[test]
fn clients_learn_that_the_server_has_stopped() {
    let mut game = Game::new();
    let (mut guest, _) = game.join(7);
    game.host.shut_down();
    guest.receive();
    assert!(has_ended(&guest, DisconnectReason::ServerStopped));
}

#[test]
fn a_server_that_is_always_behind_still_reaches_its_clients() {
    let mut game = Game::new();
    game.overdue = true;
    let (guest, actor) = game.join(7);
    assert_eq!(game.mana(guest.client().unwrap(), actor), 10.0);
}
