//! One bot at the controls of a predicting client.

use std::time::Duration;

use spellwire::{
    ActorId, ArchetypeId, Bot, Event, EventKind, FieldId, PhaseId, Reading, Rules, TagId, Vec3,
    View,
};
use spellwire_net::{Client, ClientEvent};

use super::seats::Seat;

#[derive(Default)]
pub struct Pilot {
    archetype: Option<ArchetypeId>,
    /// Nearest first.
    enemies: Vec<ActorId>,
    /// Whether `archetype` and `enemies` still fit the actors in sight.
    briefed: bool,
    pub tally: Tally,
}

/// What clients have shown their games.
#[derive(Clone, Default)]
pub struct Tally {
    pub activations: u64,
    pub corrections: u64,
    /// Other actors' casts.
    pub casts_seen: u64,
    /// By tag index.
    pub cues: Vec<u64>,
    /// How many cues had each flag, by field index.
    pub flags: Vec<u64>,
}

impl Pilot {
    /// Predicts up to `now`, and if `fighting`, walks into range and uses an ability that can be used.
    pub fn fly(&mut self, client: &mut Client, now: Duration, fighting: bool) {
        self.watch(client);
        let stepped = client.step(now);
        client.update(now);
        if stepped && fighting {
            self.act(client);
        } else if !fighting {
            // This fails if there is nobody to stop, or nobody walks.
            let _ = client.walk(Vec3::ZERO);
        }
    }

    fn watch(&mut self, client: &mut Client) {
        while let Some(event) = client.poll_event() {
            match event {
                ClientEvent::World(event) => self.tally.count(&event, client),
                _ => self.briefed = false,
            }
        }
    }

    fn act(&mut self, client: &mut Client) -> Option<()> {
        let actor = client.actor()?;
        if !self.briefed {
            self.briefed = self.brief(client, actor).is_some();
        }
        let rules = client.rules().clone();
        let bot = Bot::new(rules.priority(self.archetype?));
        if rules.has_movement() {
            Bot::find_enemies(client, actor, &mut self.enemies);
            let way = bot.steer(client, client.world()?, actor, self.enemies.iter().copied());
            client.walk(way).ok()?;
        }
        let enemies = self.enemies.iter().copied();
        let command = bot.choose(&Sight(client), client.world()?, actor, enemies)?;
        // In an outage the queue of commands fills, and the bot tries again later.
        client.command(command).ok().map(drop)
    }

    /// Gives `None` while some actor's seat has yet to arrive.
    fn brief(&mut self, client: &Client, actor: ActorId) -> Option<()> {
        let own = seat(client, actor)?;
        self.archetype = own.archetype(client.rules());
        let (rules, mut enemies) = (client.rules(), Vec::new());
        for other in client
            .actors()
            .filter(|&it| client.summoner(it).is_none() && !rules.has_movement())
        {
            let theirs = seat(client, other)?;
            if theirs.team() != own.team() {
                enemies.push((own.position(rules).distance(theirs.position(rules)), other));
            }
        }
        enemies.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.enemies = enemies.into_iter().map(|(_, enemy)| enemy).collect();
        Some(())
    }
}

fn seat(client: &Client, actor: ActorId) -> Option<Seat> {
    Seat::from_bytes(client.game_state(actor)?.1)
}

impl Tally {
    fn count(&mut self, event: &Event, client: &Client) {
        let own = event.actor == client.actor();
        match &event.kind {
            EventKind::Activated { .. } if own => self.activations += 1,
            EventKind::Corrected { .. } => self.corrections += 1,
            EventKind::CastStarted { .. } if !own => self.casts_seen += 1,
            EventKind::CueAdded { cue } => add(&mut self.cues, cue.index(), 1),
            EventKind::Cue { cue, context, .. } => {
                add(&mut self.cues, cue.index(), 1);
                let rules = client.rules();
                for field in rules.all::<FieldId>().filter(|&f| context.flag(rules, f)) {
                    add(&mut self.flags, field.index(), 1);
                }
            }
            _ => {}
        }
    }

    pub fn cues_seen(&self) -> u64 {
        self.cues.iter().sum()
    }

    pub fn cue(&self, cue: TagId) -> u64 {
        self.cues.get(cue.index()).copied().unwrap_or(0)
    }

    pub fn flag(&self, flag: FieldId) -> u64 {
        self.flags.get(flag.index()).copied().unwrap_or(0)
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.activations += other.activations;
        self.corrections += other.corrections;
        self.casts_seen += other.casts_seen;
        for (sums, counts) in [
            (&mut self.cues, &other.cues),
            (&mut self.flags, &other.flags),
        ] {
            for (index, &count) in counts.iter().enumerate() {
                add(sums, index, count);
            }
        }
        self
    }
}

fn add(counts: &mut Vec<u64>, index: usize, count: u64) {
    if counts.len() <= index {
        counts.resize(index + 1, 0);
    }
    counts[index] += count;
}

/// A client's view, with the positions that only the game knows.
struct Sight<'a>(&'a Client);

impl View for Sight<'_> {
    fn rules(&self) -> &Rules {
        self.0.rules()
    }

    fn read(&self, actor: ActorId, reading: Reading) -> f64 {
        self.0.read(actor, reading)
    }

    fn read_from(&self, actor: ActorId, reading: Reading, source: ActorId) -> f64 {
        self.0.read_from(actor, reading, source)
    }

    fn current_phase(&self) -> PhaseId {
        self.0.current_phase()
    }

    fn locate(&self, actor: ActorId) -> Option<Vec3> {
        let seated = || Some(seat(self.0, actor)?.position(self.rules()));
        self.0.locate(actor).or_else(seated)
    }

    fn summoner(&self, actor: ActorId) -> Option<ActorId> {
        self.0.summoner(actor)
    }

    fn is_in_sight(&self, from: Vec3, to: Vec3, ignored: &[ActorId]) -> bool {
        self.0.is_in_sight(from, to, ignored)
    }

    fn for_each_actor(&self, see: &mut dyn FnMut(ActorId)) {
        self.0.for_each_actor(see);
    }
}
