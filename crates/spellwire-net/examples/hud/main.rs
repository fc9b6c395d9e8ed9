//! All that a HUD shows, read from two clients at 150 ms: `cargo run -p spellwire-net --example hud`.

use std::error::Error;
use std::io::Write;
use std::time::Duration;

use spellwire::{
    Action, ActorId, ActorSpec, Command, Context, Describe, EffectSpec, Event, EventKind, Reading,
    Rules, Seed, Space, Target, Team, Vec3, View, World,
};
use spellwire_net::{Client, ClientEvent, Harness, PlayerId, ServerConfig, ServerEvent};

type Outcome = Result<(), Box<dyn Error>>;

const ANN: PlayerId = PlayerId(0);
const BOB: PlayerId = PlayerId(1);

fn main() -> Outcome {
    play(&mut std::io::stdout())
}

/// Plays the match, and writes what the two players see.
pub(crate) fn play(out: &mut dyn Write) -> Outcome {
    let mut game = Game::new(out)?;
    game.scene("Who is here", Game::wait)?;
    game.scene("Buttons", Game::buttons)?;
    game.scene("A bolt at the far ogre", Game::misfire)?;
    game.scene("A bolt at the near ogre", Game::fire)?;
    game.scene("Stunned", Game::stun)?;
    game.scene("Equipment and chat", Game::equip)?;
    game.scene("After a login", Game::log_in)?;
    game.scene("The last potion", Game::drink)
}

/// Where a client draws each actor.
struct Positions(Vec<(ActorId, Vec3)>);

impl Space for Positions {
    fn position(&self, actor: ActorId) -> Option<Vec3> {
        self.0.iter().find(|it| it.0 == actor).map(|it| it.1)
    }

    fn within(&self, _: Vec3, _: f64, found: &mut Vec<ActorId>) {
        found.extend(self.0.iter().map(|it| it.0));
    }
}

struct Game<'a> {
    out: &'a mut dyn Write,
    rules: Rules,
    harness: Harness,
    mage: ActorId,
    knight: ActorId,
    near: ActorId,
    far: ActorId,
}

impl<'a> Game<'a> {
    fn new(out: &'a mut dyn Write) -> Result<Self, Box<dyn Error>> {
        let rules: Rules = include_str!("rules.toml").parse()?;
        let mut world = World::new(rules.clone(), Seed(7));
        let mut positions = Vec::new();
        let cast = [
            ("Mage", 1, 0.0),
            ("Knight", 1, 2.0),
            ("Ogre", 2, 10.0),
            ("Ogre", 2, 50.0),
        ];
        for (archetype, team, x) in cast {
            let position = Vec3::new(x, 0.0, 0.0);
            let spec = ActorSpec::from(rules.archetype(archetype)?).with_position(position);
            positions.push((world.spawn(spec.with_team(Team(team)))?, position));
        }
        let [mage, knight, near, far] = std::array::from_fn(|at| positions[at].0);
        let config = ServerConfig::new().with_effects(true);
        let mut harness = Harness::new(world, config, "150ms".parse()?, Seed(1))?;
        harness.add_player(mage)?;
        harness.add_player(knight)?;
        harness
            .client_mut(ANN)
            .set_space(Box::new(Positions(positions)));
        Ok(Self {
            out,
            rules,
            harness,
            mage,
            knight,
            near,
            far,
        })
    }

    fn scene(&mut self, title: &str, scene: fn(&mut Self) -> Outcome) -> Outcome {
        writeln!(self.out, "# {title}")?;
        scene(self)
    }

    fn buttons(&mut self) -> Outcome {
        for target in [self.near, self.far, self.knight] {
            self.button("FireBolt", target)?;
        }
        self.button("Rally", self.mage)?;
        self.tooltip()
    }

    fn misfire(&mut self) -> Outcome {
        self.press("FireBolt", self.far)?;
        self.wait()
    }

    fn fire(&mut self) -> Outcome {
        self.press("FireBolt", self.near)?;
        self.wait()?;
        let cooldown = self
            .ann()
            .cooldown(self.mage, self.rules.ability("FireBolt")?)?;
        let (left, sweep) = (cooldown.remaining, 100.0 * cooldown.sweep());
        writeln!(
            self.out,
            "ann: FireBolt is {sweep:.0}% dark, with {left} of {} to go",
            cooldown.total
        )?;
        for it in self.harness.client(BOB).effect_summaries(self.near) {
            let (effect, source) = (
                self.rules.name(it.effect),
                name(self.harness.client(BOB), it.source),
            );
            let left = it.remaining.seconds();
            writeln!(
                self.out,
                "bob: the boss has {effect} x{} from {source}, {left:.1}s of {}",
                it.stacks, it.duration
            )?;
        }
        self.wait()?;
        self.wait()?;
        self.press("FireBolt", self.near)?;
        self.wait()
    }

    fn stun(&mut self) -> Outcome {
        let (stun, smash) = (self.rules.effect("Stun")?, self.rules.ability("Smash")?);
        self.harness
            .server_mut()
            .world_mut()
            .activate(self.near, smash, Target::none())?;
        self.run(0.5)?;
        let world = self.harness.server_mut().world_mut();
        world.apply(self.near, EffectSpec::new(stun).with_source(self.knight))?;
        world.apply(self.mage, EffectSpec::new(stun).with_source(self.near))?;
        self.run(0.5)?;
        self.press("FireBolt", self.near)?;
        self.wait()
    }

    fn equip(&mut self) -> Outcome {
        self.harness.client_mut(ANN).send_message(b"equip 101")?;
        self.harness.client_mut(ANN).send_message(b"equip 102")?;
        self.harness.client_mut(BOB).send_message(b"Nice rings")?;
        self.wait()?;
        self.wait()?;
        self.tooltip()
    }

    fn log_in(&mut self) -> Outcome {
        let server = self.harness.server_mut();
        let save = server.world().save_actor(self.mage)?;
        server.world_mut().despawn(self.mage)?;
        (self.mage, _) = server.world_mut().load_actor(&save)?;
        server.assign(ANN, self.mage)?;
        self.wait()?;
        let client = self.harness.client(ANN);
        for ring in client.world().ok_or("Ann has no actor")?.effects(self.mage) {
            let item = ring.source_object.ok_or("only rings are left")?;
            let tooltip = client.describe_instance(ring.handle, Describe::new())?;
            writeln!(
                self.out,
                "ann: wears item {item}: {}",
                tooltip.display.text().unwrap_or_default()
            )?;
        }
        Ok(())
    }

    fn drink(&mut self) -> Outcome {
        let potions = self.rules.effect("Potions")?;
        self.harness
            .server_mut()
            .world_mut()
            .apply(self.mage, potions)?;
        self.wait()?;
        self.press("Drink", self.mage)?;
        self.wait()?;
        let mana = self
            .ann()
            .read(self.mage, Reading::Current(self.rules.attribute("Mana")?));
        writeln!(self.out, "ann: has {mana} Mana")?;
        self.button("Drink", self.mage)
    }

    fn ann(&self) -> &Client {
        self.harness.client(ANN)
    }

    fn press(&mut self, ability: &str, target: ActorId) -> Outcome {
        let command = Command::new(
            self.rules.ability(ability)?,
            Action::Activate(target.into()),
        );
        self.harness.client_mut(ANN).command(command)?;
        Ok(())
    }

    fn button(&mut self, ability: &str, target: ActorId) -> Outcome {
        let denial = self
            .ann()
            .why_not(self.mage, self.rules.ability(ability)?, &target.into())?;
        let target = name(self.ann(), Some(target));
        let state = denial.map_or("lit".into(), |it| {
            format!("grey: {}", it.why().display(&self.rules))
        });
        Ok(writeln!(self.out, "ann: {ability} on {target} is {state}")?)
    }

    fn tooltip(&mut self) -> Outcome {
        let fire_bolt = self.rules.ability("FireBolt")?;
        let tooltip = self
            .ann()
            .describe_ability(self.mage, fire_bolt, Describe::new())?;
        Ok(writeln!(
            self.out,
            "ann: FireBolt: {}",
            tooltip.display.text().unwrap_or_default()
        )?)
    }

    fn wait(&mut self) -> Outcome {
        self.run(1.0)
    }

    /// Lets time pass. The server then answers its messages, and each client shows its events.
    fn run(&mut self, seconds: f64) -> Outcome {
        self.harness.run_for(Duration::from_secs_f64(seconds));
        while let Some(event) = self.harness.server_mut().poll_event() {
            if let ServerEvent::Message { player, bytes, .. } = event {
                self.answer(player, &String::from_utf8_lossy(&bytes))?;
            }
        }
        for (who, player) in [("ann", ANN), ("bob", BOB)] {
            let client = self.harness.client_mut(player);
            while let Some(event) = client.poll_event() {
                if let Some(line) = line(client, &event) {
                    writeln!(self.out, "{who}: {line}")?;
                }
            }
        }
        Ok(())
    }

    /// The server's side of equipment and chat. A real one checks that the player owns the item.
    fn answer(&mut self, player: PlayerId, message: &str) -> Outcome {
        let server = self.harness.server_mut();
        let item = message
            .strip_prefix("equip ")
            .and_then(|it| it.parse::<u64>().ok());
        let Some((item, actor)) = item.zip(server.actor_of(player)) else {
            let chat = format!("player {player} says: {message}");
            return Ok([ANN, BOB]
                .into_iter()
                .try_for_each(|to| server.send_message(to, chat.as_bytes()))?);
        };
        let ring = EffectSpec::new(self.rules.effect("Ring")?);
        server.world_mut().apply(
            actor,
            ring.with_context(Context::new().with_source_object(item)),
        )?;
        Ok(server.send_message(player, format!("equipped {item}").as_bytes())?)
    }
}

/// An actor's archetype and id. A game would choose a model by the first.
fn name(client: &Client, actor: Option<ActorId>) -> String {
    let Some(actor) = actor else {
        return "someone".into();
    };
    let archetype = client
        .archetype(actor)
        .map_or("", |it| client.rules().name(it));
    format!("{archetype}{actor}")
}

fn line(client: &Client, event: &ClientEvent) -> Option<String> {
    match event {
        ClientEvent::ActorEntered(actor) => Some(format!("sees {}", name(client, Some(*actor)))),
        ClientEvent::Message(bytes) => Some(format!("reads {:?}", String::from_utf8_lossy(bytes))),
        ClientEvent::World(event) => log_line(client, event),
        _ => None,
    }
}

/// An event as a line of a combat log.
fn log_line(client: &Client, event: &Event) -> Option<String> {
    let (rules, actor) = (client.rules(), name(client, event.actor));
    Some(match event.kind {
        EventKind::Rejected { ability, .. } | EventKind::Cancelled { ability } => {
            format!(
                "{} failed: {}",
                rules.name(ability),
                event.why()?.display(rules)
            )
        }
        EventKind::CastStopped { ability } => {
            let verb = if event.cast_finished()? {
                "finished"
            } else {
                "broke off"
            };
            format!("{actor} {verb} {}", rules.name(ability))
        }
        EventKind::Cue {
            value, ref context, ..
        } => {
            let effect = context.effect().map(|it| rules.name(it));
            let cause = effect.or(context.ability().map(|it| rules.name(it)))?;
            format!(
                "{cause} of {} hits {actor} for {value}",
                name(client, context.instigator())
            )
        }
        EventKind::Applied { effect, .. } => {
            let instance = client.world()?.effect(event.handle()?).ok()?;
            let item = instance
                .source_object
                .map(|it| format!(", item {it}"))
                .unwrap_or_default();
            format!(
                "gains {} from {}{item}",
                rules.name(effect),
                name(client, event.source())
            )
        }
        EventKind::Expired { effect } => {
            format!(
                "{} from {} fades",
                rules.name(effect),
                name(client, event.source())
            )
        }
        _ => return None,
    })
}
