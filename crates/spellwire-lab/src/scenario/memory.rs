//! What a client last knew of despawned actors. It forgets them, but checks still read them.

use std::collections::BTreeMap;

use spellwire::{ActorId, PhaseId, Reading, Rules, Vec3, View};
use spellwire_net::Client;

/// Each actor's attributes, tags and team. Whatever else is asked of it reads 0.
#[derive(Default)]
pub(super) struct Memory(BTreeMap<ActorId, BTreeMap<Reading, f64>>);

impl Memory {
    /// Notes what the client knows of an actor, if it still knows of it.
    pub fn refresh(&mut self, client: &Client, actor: ActorId) {
        if !client.contains(actor) {
            return;
        }
        let attributes = client.rules().all();
        let attributes = attributes.flat_map(|id| [Reading::Current(id), Reading::Base(id)]);
        let tags = client.tags(actor);
        let tags = tags.flat_map(|(tag, _)| [Reading::Has(tag), Reading::Count(tag)]);
        let readings = attributes.chain(tags).chain([Reading::Team]);
        let values = readings.map(|reading| (reading, client.read(actor, reading)));
        self.0.insert(actor, values.collect());
    }

    pub fn behind<'a>(&'a self, client: &'a Client) -> impl View + 'a {
        Remembering(client, self)
    }
}

struct Remembering<'a>(&'a Client, &'a Memory);

impl Remembering<'_> {
    fn recall(&self, actor: ActorId, reading: Reading) -> Option<f64> {
        let Self(client, Memory(actors)) = self;
        let last = actors.get(&actor).filter(|_| !client.contains(actor))?;
        Some(last.get(&reading).copied().unwrap_or(0.0))
    }
}

impl View for Remembering<'_> {
    fn rules(&self) -> &Rules {
        self.0.rules()
    }

    fn read(&self, actor: ActorId, reading: Reading) -> f64 {
        self.recall(actor, reading)
            .unwrap_or_else(|| self.0.read(actor, reading))
    }

    fn read_from(&self, actor: ActorId, reading: Reading, source: ActorId) -> f64 {
        self.recall(actor, reading)
            .unwrap_or_else(|| self.0.read_from(actor, reading, source))
    }

    fn elapsed(&self) -> Option<spellwire::Time> {
        self.0.elapsed()
    }

    fn time_left(&self) -> Option<spellwire::Time> {
        self.0.time_left()
    }

    fn current_phase(&self) -> PhaseId {
        self.0.current_phase()
    }

    fn locate(&self, actor: ActorId) -> Option<Vec3> {
        self.0.locate(actor)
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
