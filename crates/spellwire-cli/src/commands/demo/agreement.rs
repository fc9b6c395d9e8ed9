//! Checks that every client ends up seeing what the server has.
//!
//! A world never stands still: burns tick and health comes back. A client is
//! also ahead of the server for its own actor, and behind for the others. So a
//! client agrees about an actor once it shows, in every value at once, a state
//! that the server has had since the last command could arrive.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};
use std::time::Duration;

use spellwire::{AbilityId, ActorId, AttributeId, EffectId, Reading, Replicate, TagId, Time, View};
use spellwire_net::{Client, Conditions};

use crate::play::{Crowd, Host};
use crate::terminal;

/// How long a client may still disagree, once the last command has arrived.
const PATIENCE: Duration = Duration::from_secs(20);

/// To what observers' positions are rounded.
const POSITION_STEP: f64 = 1.0 / 128.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Audience {
    Owner,
    Observer,
}

/// The fingerprint of each state that the server has had.
type States = HashSet<(ActorId, Audience, u64)>;

pub struct Agreement {
    /// How long the last commands need to arrive.
    lull: Duration,
    settling_since: Option<Time>,
    states: States,
    /// One for each bot, from the end of the lull on.
    witnesses: Vec<Witness>,
}

#[derive(Default)]
struct Witness {
    /// The actors that it has yet to agree about.
    doubts: Vec<ActorId>,
    /// What it has predicted of its own actor, for the server to confirm.
    predictions: HashSet<u64>,
    agrees: bool,
}

impl Agreement {
    pub fn new(net: Option<Conditions>) -> Self {
        Self {
            lull: Duration::from_millis(500) + 2 * net.map_or(Duration::ZERO, |n| n.round_trip()),
            settling_since: None,
            states: HashSet::new(),
            witnesses: Vec::new(),
        }
    }

    /// Call this after each tick once the bots have stopped. It says whether there is a verdict.
    pub fn check(&mut self, host: &Host, crowd: &Crowd) -> bool {
        let world = host.world();
        let settled = Duration::from(world.now() - *self.settling_since.get_or_insert(world.now()));
        if settled < self.lull {
            return false;
        }
        if self.witnesses.is_empty() {
            let witness = |number| Witness::new(host, crowd.playing(number));
            self.witnesses = (0..crowd.size()).map(witness).collect();
        }
        for (actor, _) in host.seated() {
            for audience in [Audience::Owner, Audience::Observer] {
                self.states
                    .insert((actor, audience, fingerprint(world, actor, audience)));
            }
        }
        let mut undecided = false;
        for (number, witness) in self.witnesses.iter_mut().enumerate() {
            let Some(client) = crowd.playing(number) else {
                continue;
            };
            witness.compare(client, client.actor(), &self.states);
            witness.agrees = witness.doubts.is_empty() && client.current_phase() == world.phase();
            undecided |= !witness.agrees;
        }
        !undecided || settled > self.lull + PATIENCE
    }

    /// Warns of each client that does not agree, and counts them.
    pub fn report_divergence(&self) -> usize {
        let diverged = || self.witnesses.iter().enumerate().filter(|(_, w)| !w.agrees);
        for (number, witness) in diverged() {
            terminal::warning(match witness.doubts.first() {
                Some(actor) => {
                    format!("bot {number} disagrees with the server about actor {actor}")
                }
                None => format!("bot {number} lost its connection, or is in another phase"),
            });
        }
        diverged().count()
    }
}

impl Witness {
    fn new(host: &Host, client: Option<&Client>) -> Self {
        let own = client.and_then(Client::actor);
        let group = host
            .seated()
            .find(|&(actor, _)| Some(actor) == own)
            .map(|(_, s)| s.group());
        let in_sight = host
            .seated()
            .filter(|(_, seat)| Some(seat.group()) == group);
        Self {
            doubts: in_sight.map(|(actor, _)| actor).collect(),
            ..Self::default()
        }
    }

    fn compare(&mut self, client: &impl View, own: Option<ActorId>, states: &States) {
        self.doubts.retain(|&actor| {
            if Some(actor) != own {
                let seen = fingerprint(client, actor, Audience::Observer);
                return !states.contains(&(actor, Audience::Observer, seen));
            }
            self.predictions
                .insert(fingerprint(client, actor, Audience::Owner));
            let confirmed =
                |&predicted: &u64| states.contains(&(actor, Audience::Owner, predicted));
            !self.predictions.iter().any(confirmed)
        });
    }
}

/// A hash of all that an audience is told about an actor.
fn fingerprint(view: &impl View, actor: ActorId, audience: Audience) -> u64 {
    let rules = view.rules();
    // Of a hidden actor, an observer need only know that it is not in plain view.
    if audience == Audience::Observer && view.read(actor, Reading::Hidden) != 0.0 {
        return 0;
    }
    let mut hasher = DefaultHasher::new();
    // Adding zero makes -0 the same as 0.
    let mut add = |value: f64| hasher.write_u64((value + 0.0).to_bits());
    for attribute in rules.all::<AttributeId>() {
        let value = view.read(actor, Reading::Current(attribute));
        match (
            audience,
            rules.replicate(attribute),
            rules.precision(attribute),
        ) {
            (Audience::Owner, Replicate::All | Replicate::Owner, _) => add(value),
            (Audience::Observer, Replicate::All, None) => add(value),
            (Audience::Observer, Replicate::All, Some(step)) => add((value / step).round()),
            (Audience::Owner | Audience::Observer, _, _) => {}
        }
    }
    if rules.has_movement() {
        for axis in view.locate(actor).map_or([f64::NAN; 3], Into::into) {
            add(match audience {
                Audience::Owner => axis,
                Audience::Observer => (axis / POSITION_STEP).round(),
            });
        }
    }
    for tag in rules.all::<TagId>() {
        add(view.read(actor, Reading::Has(tag)));
    }
    if audience == Audience::Owner {
        for effect in rules.all::<EffectId>() {
            add(view.read(actor, Reading::Stacks(effect)));
            add(view.read(actor, Reading::Remaining(effect)));
        }
        for ability in rules.all::<AbilityId>() {
            add(view.read(actor, Reading::Active(ability)));
            add(view.read(actor, Reading::Cooldown(ability)));
        }
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use spellwire::{ActorSpec, Operation, Rules, Seed, World};

    use super::*;

    /// Whether a client that has `attribute` too high by `error` is found out.
    fn diverges(audience: Audience, attribute: &str, error: f64) -> bool {
        let rules = "[attributes]\nHealth = { precision = 1 }\nMana = { replicate = 'owner' }";
        let rules: Rules = rules.parse().unwrap();
        let mut world = World::new(rules.clone(), Seed(1));
        let actor = world.spawn(ActorSpec::new()).unwrap();
        let states = States::from([(actor, audience, fingerprint(&world, actor, audience))]);
        let attribute = rules.attribute(attribute).unwrap();
        world
            .modify(actor, attribute, Operation::Add, error)
            .unwrap();
        let mut witness = Witness {
            doubts: vec![actor],
            ..Witness::default()
        };
        witness.compare(
            &world,
            (audience == Audience::Owner).then_some(actor),
            &states,
        );
        !witness.doubts.is_empty()
    }

    #[test]
    fn a_position_counts_where_actors_walk() {
        let mut world = World::new("movement.speed = 1".parse().unwrap(), Seed(1));
        let actor = world.spawn(ActorSpec::new()).unwrap();
        let mut at = |x| {
            world.set_position(actor, [x, 0.0, 0.0]).unwrap();
            [Audience::Owner, Audience::Observer].map(|it| fingerprint(&world, actor, it))
        };
        let (start, near, far) = (at(0.0), at(1e-3), at(0.01));
        assert!(near[0] != start[0] && near[1] == start[1] && far[1] != start[1]);
    }

    #[test]
    fn an_owner_must_be_exact_and_an_observer_as_exact_as_it_is_told() {
        assert!(!diverges(Audience::Owner, "Mana", 0.0));
        assert!(diverges(Audience::Owner, "Mana", 1e-9));
        assert!(diverges(Audience::Observer, "Health", 1.0));
        assert!(!diverges(Audience::Observer, "Health", 0.2));
        assert!(!diverges(Audience::Observer, "Mana", 5.0));
    }
}
