//! Each actor's name and bars, which the rules only imply.

use std::collections::BTreeMap;

use spellwire::{ActorId, AttributeId, Describe, DisplayValue, Reading, View, World};

use super::{Bar, Key, Look, Sight};

const MAX_BARS: usize = 3;
const LIFE: &str = "Health";
/// A lagging client still shows an actor for a while after it has gone.
const REMEMBERED_SECONDS: f64 = 10.0;

#[derive(Default)]
pub struct Profiles {
    names: BTreeMap<ActorId, String>,
    known: BTreeMap<ActorId, Profile>,
}

pub struct Profile {
    pub look: Look,
    pub is_summon: bool,
    gauges: Vec<Gauge>,
    seen_at: f64,
}

/// An attribute that is shown as a bar.
struct Gauge {
    attribute: AttributeId,
    /// A client is asked by name, since its ids are the old ones for a while after a reload.
    name: String,
    /// `MaxHealth` for `Health`, if the rules have it.
    max: Option<String>,
    /// Stands in for that: its bound when it was first seen, or else its highest value.
    most: f64,
}

impl Profiles {
    pub fn new(names: impl IntoIterator<Item = (ActorId, String)>) -> Self {
        let names = names.into_iter().collect();
        Self {
            names,
            ..Self::default()
        }
    }

    pub fn get(&self, actor: ActorId) -> Option<&Profile> {
        self.known.get(&actor)
    }

    pub fn find(&self, key: Key) -> Option<ActorId> {
        self.known.keys().copied().find(|&it| Key::from(it) == key)
    }

    /// Its name in a scenario, which a summon lacks.
    pub fn written_name(&self, actor: ActorId) -> Option<&str> {
        self.names.get(&actor).map(String::as_str)
    }

    pub fn name(&self, actor: ActorId) -> &str {
        let shown = || Some(&*self.get(actor)?.look.name);
        self.written_name(actor).or_else(shown).unwrap_or("someone")
    }

    pub fn update(&mut self, world: &World) {
        let now = world.now().seconds();
        for actor in world.actors() {
            let name = self.names.get(&actor);
            let profile = self.known.entry(actor);
            let profile = profile.or_insert_with(|| Profile::new(world, actor, name));
            profile.seen_at = now;
            for gauge in &mut profile.gauges {
                gauge.most = (gauge.most).max(world.read(actor, Reading::Current(gauge.attribute)));
            }
        }
        self.known
            .retain(|_, it| now - it.seen_at < REMEMBERED_SECONDS);
    }

    /// The rules have changed, and the ids with them.
    pub fn renew(&mut self, world: &World) {
        self.known.clear();
        self.update(world);
    }
}

impl Profile {
    fn new(world: &World, actor: ActorId, name: Option<&String>) -> Self {
        let rules = world.rules();
        let costs = world.abilities(actor).flat_map(|(ability, _)| {
            let described = world.describe_ability(actor, ability, Describe::new());
            described.map_or(Vec::new(), |it| it.cost)
        });
        let listed = match world
            .archetype(actor)
            .and_then(|it| rules.display(it).get("bars"))
        {
            Some(DisplayValue::List(names)) => &names[..],
            _ => &[],
        };
        let listed = listed.iter().filter_map(|name| match name {
            DisplayValue::Text(name) => rules.attribute(name).ok(),
            _ => None,
        });
        let life = rules.attribute(LIFE).into_iter();
        let mut gauges: Vec<Gauge> = Vec::new();
        for attribute in life.chain(listed).chain(costs.map(|(id, _)| id)) {
            if gauges.len() < MAX_BARS && gauges.iter().all(|it| it.attribute != attribute) {
                let bound = world.explain(actor, attribute).ok().and_then(|it| it.max);
                gauges.push(Gauge {
                    attribute,
                    name: rules.name(attribute).into(),
                    max: Some(format!("Max{}", rules.name(attribute)))
                        .filter(|it| rules.attribute(it).is_ok()),
                    most: bound.unwrap_or(0.0),
                });
            }
        }
        let unnamed = || Look::named(name.map_or("summon", String::as_str));
        Self {
            look: (world.archetype(actor)).map_or_else(unnamed, |it| Look::of(rules, it)),
            is_summon: name.is_none(),
            gauges,
            seen_at: 0.0,
        }
    }

    pub fn attributes(&self) -> impl Iterator<Item = AttributeId> {
        self.gauges.iter().map(|it| it.attribute)
    }

    /// Those that the sight is told of.
    pub fn bars(&self, sight: &impl Sight, actor: ActorId) -> impl Iterator<Item = Bar> {
        let read = move |name: &str| {
            let attribute = sight.rules().attribute(name).ok()?;
            let is_told = sight.is_told(actor, sight.rules().replicate(attribute));
            is_told.then(|| sight.read(actor, Reading::Current(attribute)))
        };
        self.gauges.iter().filter_map(move |gauge| {
            Some(Bar {
                name: gauge.name.clone(),
                value: read(&gauge.name)?,
                max: gauge.max.as_deref().and_then(read).unwrap_or(gauge.most),
            })
        })
    }
}

/// Whether an actor's life is spent.
pub fn is_down(view: &impl View, actor: ActorId) -> bool {
    life(view, actor).is_some_and(|it| it <= 0.0)
}

pub fn life(view: &impl View, actor: ActorId) -> Option<f64> {
    let attribute = view.rules().attribute(LIFE).ok()?;
    Some(view.read(actor, Reading::Current(attribute)))
}
