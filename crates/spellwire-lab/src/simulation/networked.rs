//! A fight on a server, with each player's priority list played on its own predicting client.

use spellwire::{
    Action, ActorId, Bot, Event, PhaseId, PredictionKey, Reading, Rules, Runs, Tick, Vec3, View,
    World,
};
use spellwire_net::{
    Client, ClientEvent, ClientStatus, Conditions, Harness, PlayerId, Server, ServerConfig, Turn,
};

use super::SimulationError;
use super::fight::{Fight, Host, deed};

/// How long a player waits for the answer to a request that is not predicted, before asking again.
const PATIENCE_SECONDS: u64 = 5;

struct Player {
    slot: usize,
    /// A request for an ability that runs on the server, and when to give up on it.
    awaited: Option<(PredictionKey, Tick)>,
}

pub(super) fn play(
    mut fight: Fight<'_>,
    world: World,
    conditions: Conditions,
) -> Result<(), SimulationError> {
    let mut harness =
        Harness::new(world, ServerConfig::new(), conditions, fight.seed).map_err(network)?;
    let actors = fight.lineup.actors();
    let has_players = actors.iter().any(|actor| actor.player);
    let mut players = Vec::new();
    for (slot, actor) in actors.iter().enumerate() {
        if !actor.priority.is_empty() && (actor.player || !has_players) {
            harness.add_player(fight.ids[slot]).map_err(network)?;
            fight.fighters[slot].is_remote = true;
            players.push(Player {
                slot,
                awaited: None,
            });
        }
    }
    let (mut tick, mut outcome) = (Tick(0), Ok(true));
    while matches!(outcome, Ok(true)) {
        tick = tick.next();
        harness.run_to(tick, |turn| match turn {
            _ if !matches!(outcome, Ok(true)) => {}
            Turn::Server(server) => outcome = serve(&mut fight, server),
            Turn::Client(id, client) => {
                let player = &mut players[id.0 as usize];
                outcome = player.listen(&mut fight, client).map(|()| true);
                player.act(&fight, client);
            }
            _ => {}
        });
    }
    outcome?;
    for (id, player) in (0..).map(PlayerId).zip(&players) {
        if *harness.client(id).status() == ClientStatus::Connecting {
            let name = fight.lineup.name(player.slot);
            return Err(network(format_args!("{name:?} never got connected")));
        }
    }
    Ok(())
}

/// Says whether the fight goes on.
fn serve(fight: &mut Fight<'_>, server: &mut Server) -> Result<bool, SimulationError> {
    while server.poll_event().is_some() {}
    let goes_on = fight.play_tick(server)?.is_some();
    fight.sample(server.world_mut());
    Ok(goes_on)
}

fn network(error: impl ToString) -> SimulationError {
    SimulationError::Network(error.to_string())
}

impl Player {
    fn listen(
        &mut self,
        fight: &mut Fight<'_>,
        client: &mut Client,
    ) -> Result<(), SimulationError> {
        while let Some(event) = client.poll_event() {
            match event {
                ClientEvent::World(event) => {
                    self.awaited.take_if(|&mut (key, _)| event.key == Some(key));
                    fight.count_correction(self.slot, event);
                }
                ClientEvent::Disconnected(reason) => {
                    let name = fight.lineup.name(self.slot);
                    return Err(network(format_args!("{name:?} was disconnected: {reason}")));
                }
                _ => {}
            }
        }
        self.awaited
            .take_if(|&mut (_, deadline)| client.tick() >= deadline);
        Ok(())
    }

    /// Uses abilities as an actor on the server would, but knows only what its client does.
    fn act(&mut self, fight: &Fight<'_>, client: &mut Client) {
        let (id, rules) = (fight.ids[self.slot], &fight.lineup.rules);
        let mut used = Vec::new();
        let enemies = fight.lineup.enemies[self.slot].iter();
        let mut enemies: Vec<_> = enemies.map(|&slot| fight.ids[slot]).collect();
        enemies.retain(|&enemy| client.contains(enemy));
        if rules.has_movement() {
            Bot::find_enemies(client, id, &mut enemies);
        }
        while client.tick() < fight.lineup.last_tick {
            let (bot, enemies) = (fight.bot(self.slot), enemies.iter().copied());
            if let Some(world) = client.world().filter(|_| rules.has_movement()) {
                let way = bot.steer(&Sight { client, fight }, world, id, enemies.clone());
                // Only a client that is not connected refuses.
                let _ = client.walk(way);
            }
            let Some(world) = client.world().filter(|_| self.awaited.is_none()) else {
                return;
            };
            let choice = bot.choose(&Sight { client, fight }, world, id, enemies);
            let Some(command) = choice.filter(|command| !used.contains(&deed(command))) else {
                return;
            };
            let (ability, starts) = (
                command.ability,
                matches!(command.action, Action::Activate(_)),
            );
            used.push(deed(&command));
            // A client that is over its limit on commands tries again on the next tick.
            let Ok(key) = client.command(command) else {
                return;
            };
            if starts && rules.runs(ability) == Runs::Server {
                let patience = PATIENCE_SECONDS * u64::from(rules.tick_rate().get());
                self.awaited = Some((key, Tick(client.tick().0 + patience)));
            }
        }
    }
}

impl Host for Server {
    fn world(&mut self) -> &mut World {
        self.world_mut()
    }

    fn drain(&mut self, see: impl FnOnce(&[Event])) {
        see(&self.drain_events().collect::<Vec<_>>());
    }
}

/// What a client knows, and the positions that its game would know.
struct Sight<'a> {
    client: &'a Client,
    fight: &'a Fight<'a>,
}

impl View for Sight<'_> {
    fn rules(&self) -> &Rules {
        self.client.rules()
    }

    fn read(&self, actor: ActorId, reading: Reading) -> f64 {
        self.client.read(actor, reading)
    }

    fn read_from(&self, actor: ActorId, reading: Reading, source: ActorId) -> f64 {
        self.client.read_from(actor, reading, source)
    }

    fn elapsed(&self) -> Option<spellwire::Time> {
        self.client.elapsed()
    }

    fn time_left(&self) -> Option<spellwire::Time> {
        let ends = self
            .rules()
            .tick_rate()
            .time_of(self.fight.lineup.last_tick);
        Some(ends - self.elapsed()?)
    }

    fn current_phase(&self) -> PhaseId {
        self.client.current_phase()
    }

    fn locate(&self, actor: ActorId) -> Option<Vec3> {
        let start = || Some(self.fight.lineup.actors()[self.fight.slot(actor)?].position);
        self.client.locate(actor).or_else(start)
    }

    fn summoner(&self, actor: ActorId) -> Option<ActorId> {
        self.client.summoner(actor)
    }

    fn is_in_sight(&self, from: Vec3, to: Vec3, ignored: &[ActorId]) -> bool {
        self.client.is_in_sight(from, to, ignored)
    }

    fn for_each_actor(&self, see: &mut dyn FnMut(ActorId)) {
        self.client.for_each_actor(see);
    }
}
