//! One small game for every role, and a network of its apps.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire_net::{PlayerId, ServerConfig};
use bevy_spellwire::{PeerId, Transport};
use bevy_state::app::StatesPlugin;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

pub const RULES: &str = r#"
tick_rate = 50
attributes = { Health = 100, Mana = { base = 50, replicate = "owner" } }
context.critical = "flag"
archetypes.Mage.abilities = ["Zap", "Ward", "Nova", "Bolt"]

[effects.Shock]
on_execute = [
  { set = "context.critical", value = true },
  { cue = "Cue.Hit", value = 15 },
  { modify = "Health", add = -15 },
]

[effects.Warded]
duration = "2s"
grants = ["Buff.Ward"]
cue = "Cue.Ward"

[effects.Stunned]
duration = "5s"
grants = ["State.Stunned"]

[abilities.Zap]
cost = { Mana = 10 }
cooldown = "2s"
steps = [{ target = "actor" }, { cast = "0.5s" }, { commit = true }, { apply = "Shock", on = "targets" }]

[abilities.Ward]
activate_if = "not has(State.Stunned)"
cost = { Mana = 5 }
steps = [{ apply = "Warded" }]

[abilities.Nova]
steps = [{ target = "point" }, { area = 2, around = "point" }, { apply = "Shock", on = "targets" }]

[abilities.Bolt]
steps = [{ target = "actor" }, { emit = "Bolt", effect = "Shock", speed = 10 }]
"#;

/// What the observers saw, each with its entity.
#[derive(Resource, Default)]
pub struct Seen(pub Vec<(Entity, String)>);

pub fn plugin() -> SpellwirePlugin {
    SpellwirePlugin::from_rules(RULES.parse().unwrap())
        .with_server_config(ServerConfig::new().with_effects(true))
}

pub fn app(role: Role) -> App {
    complete(App::new(), plugin(), role)
}

pub fn complete(mut app: App, plugin: SpellwirePlugin, role: Role) -> App {
    app.add_plugins((TimePlugin, StatesPlugin, plugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(role)
        .init_resource::<Seen>()
        .add_observer(|joined: On<PlayerJoined>, mut commands: Commands| {
            if joined.actor.is_none() {
                commands.spawn((Actor::of("Mage"), Team(1), Owner(joined.player)));
            }
        });
    watch(&mut app, |it: &Cue| {
        format!("{} {} {}", it.name, it.value, it.flag("critical"))
    });
    watch(&mut app, |it: &CueAdded| format!("+{}", it.name));
    watch(&mut app, |it: &CueRemoved| format!("-{}", it.name));
    watch(&mut app, |it: &CastStarted| {
        format!("cast {} {:?}", it.ability, it.time)
    });
    watch(&mut app, |it: &CastStopped| format!("stop {}", it.ability));
    watch(&mut app, |it: &AbilityRejected| {
        format!("rejected {} {:?}", it.ability, it.reason)
    });
    watch(&mut app, |it: &AbilityCorrected| {
        format!("corrected {}", it.ability)
    });
    watch(&mut app, |it: &Failed| format!("failed: {}", it.error));
    app
}

fn watch<E: EntityEvent>(app: &mut App, describe: fn(&E) -> String) {
    app.add_observer(move |event: On<E>, mut seen: ResMut<Seen>| {
        seen.0.push((event.event_target(), describe(event.event())));
    });
}

/// Shorthands for a test.
pub trait Drive {
    fn ticks(&mut self, count: usize);
    fn all<F: QueryFilter>(&mut self) -> Vec<Entity>;
    fn order(&mut self, entity: Entity, order: impl FnOnce(&mut EntityCommands));
    fn value(&self, entity: Entity, attribute: &str) -> f64;
    fn seen(&self, entity: Entity) -> Vec<&str>;
    fn spellwire(&self) -> &Spellwire;

    fn local(&mut self) -> Entity {
        let all = self.all::<With<LocalActor>>();
        assert_eq!(all.len(), 1, "there is one local actor");
        all[0]
    }
}

impl Drive for App {
    fn ticks(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    fn all<F: QueryFilter>(&mut self) -> Vec<Entity> {
        let mut query = self.world_mut().query_filtered::<Entity, F>();
        query.iter(self.world()).collect()
    }

    fn order(&mut self, entity: Entity, order: impl FnOnce(&mut EntityCommands)) {
        order(&mut self.world_mut().commands().entity(entity));
        self.world_mut().flush();
    }

    fn value(&self, entity: Entity, attribute: &str) -> f64 {
        let attributes = self.world().get::<Attributes>(entity).unwrap();
        attributes.get(attribute).unwrap()
    }

    fn seen(&self, entity: Entity) -> Vec<&str> {
        let seen = self.world().resource::<Seen>().0.iter();
        seen.filter(|(on, _)| *on == entity)
            .map(|(_, text)| text.as_str())
            .collect()
    }

    fn spellwire(&self) -> &Spellwire {
        self.world().resource()
    }
}

pub fn transport(app: &mut App) -> Mut<'_, Transport> {
    app.world_mut().resource_mut()
}

/// A server and its clients. The client at index `n` is peer and player `n`.
pub struct Network {
    pub server: App,
    pub clients: Vec<App>,
}

impl Network {
    pub fn new(server: App) -> Self {
        Self {
            server,
            clients: Vec::new(),
        }
    }

    pub fn join(&mut self, client: App) {
        let number = self.clients.len() as u64;
        transport(&mut self.server).connect(PeerId(number), PlayerId(number));
        self.clients.push(client);
    }

    pub fn ticks(&mut self, count: usize) {
        for _ in 0..count {
            self.server.update();
            for (peer, packet) in transport(&mut self.server).drain_packets() {
                transport(&mut self.clients[peer.0 as usize])
                    .handle_packet(PeerId::SERVER, &packet);
            }
            for (number, client) in (0..).zip(&mut self.clients) {
                client.update();
                for (_, packet) in transport(client).drain_packets() {
                    transport(&mut self.server).handle_packet(PeerId(number), &packet);
                }
            }
        }
    }

    /// A client's entity for one of the server's.
    pub fn mirror(&self, client: usize, entity: Entity) -> Entity {
        let actor = self.server.spellwire().actor(entity).unwrap();
        self.clients[client].spellwire().entity(actor).unwrap()
    }

    /// The server's entity for a client's own actor.
    pub fn original(&mut self, client: usize) -> Entity {
        let local = self.clients[client].local();
        let actor = self.clients[client].spellwire().actor(local).unwrap();
        self.server.spellwire().entity(actor).unwrap()
    }
}
