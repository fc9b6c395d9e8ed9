//! The panels around the view: the ability bar, the inspector and the link's figures.

use serde::{Deserialize, Serialize};
use spellwire::{
    AbilityId, ActorId, AttributeId, Describe, Reading, Rounded, Rules, Time, View, World,
};
use spellwire_net::Client;
use tsify::Tsify;

use super::{Table, controls};
use crate::scene::{self, Key, Look, Profiles};

/// What the inspector is asked about.
#[derive(Deserialize, Tsify)]
pub struct Panel {
    /// Absent for the player's own actor.
    actor: Option<Key>,
    attribute: Option<String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Hud {
    slots: Vec<Slot>,
    inspected: Option<Inspected>,
    bytes_up: u64,
    bytes_down: u64,
    corrections: u64,
    /// The latest `error` event under these rules.
    error: Option<String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Slot {
    look: Look,
    text: Option<String>,
    /// Its cost, cooldown, cast time and range, each in a few words.
    facts: Vec<String>,
    /// The share of its cooldown that is left.
    sweep: f64,
    wait: f64,
    charges: Option<u32>,
    range: Option<f64>,
    /// Its `display.aim`, which is drawn with the next two of its `values`.
    aim: Option<String>,
    radius: Option<f64>,
    angle: Option<f64>,
    is_running: bool,
    /// Why it cannot be used on the target now.
    denial: Option<String>,
}

/// An actor as the server knows it.
#[derive(Serialize, Tsify)]
pub struct Inspected {
    id: Key,
    name: String,
    look: Look,
    attributes: Vec<(String, f64)>,
    effects: Vec<Held>,
    tags: Vec<String>,
    explanation: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct Held {
    look: Look,
    text: Option<String>,
    stacks: u32,
    remaining: Option<f64>,
}

impl Hud {
    pub(super) fn new(
        world: &World,
        client: &Client,
        table: &Table,
        target: Option<ActorId>,
        panel: &Panel,
    ) -> Self {
        let slots = controls::slots(client).into_iter();
        let asked = panel.actor.and_then(|it| table.profiles.find(it));
        let mut actors = asked.into_iter().chain([table.hero]);
        let inspected = actors.find(|&it| world.contains(it));
        let stats = client.stats();
        Self {
            slots: slots
                .filter_map(|it| Slot::new(client, table, it, target))
                .collect(),
            inspected: inspected.and_then(|it| Inspected::new(world, it, &table.profiles, panel)),
            bytes_up: stats.bytes_sent,
            bytes_down: stats.bytes_received,
            corrections: stats.corrections,
            error: table.last_error.clone(),
        }
    }
}

impl Slot {
    fn new(
        client: &Client,
        table: &Table,
        ability: AbilityId,
        target: Option<ActorId>,
    ) -> Option<Self> {
        let (rules, hero) = (client.rules(), table.hero);
        let how = target
            .into_iter()
            .fold(Describe::new(), Describe::with_target);
        let described = client.describe_ability(hero, ability, how).ok()?;
        let cooldown = client.cooldown(hero, ability).ok()?;
        let aim = table.hands.aim(client, ability, target);
        let denial = client.why_not(hero, ability, &aim).ok()?;
        let is_running = client.read(hero, Reading::Active(ability)) > 0.0;
        let value = |name| described.values.get(name).copied().flatten();
        let range = described.range.or(value("range"));
        let costs = (described.cost.iter()).map(|&(id, it)| (it, format!(" {}", rules.name(id))));
        let facts = costs.chain([
            (described.cooldown, " s cooldown".into()),
            (described.cast, " s cast".into()),
            (range, " m range".into()),
        ]);
        let fact = |(number, unit): (Option<f64>, _)| Some(format!("{}{unit}", Rounded(number?)));
        Some(Self {
            look: Look::of(rules, ability),
            text: described.display.text().map(Into::into),
            facts: facts.filter_map(fact).collect(),
            sweep: cooldown.sweep(),
            wait: cooldown.remaining.seconds(),
            charges: (cooldown.max_charges > 1).then_some(cooldown.charges),
            range,
            aim: described.display.get_str("aim").map(Into::into),
            radius: value("radius"),
            angle: value("angle"),
            is_running,
            denial: (denial.filter(|_| !is_running)).map(|it| it.why().display(rules).to_string()),
        })
    }
}

impl Inspected {
    fn new(world: &World, actor: ActorId, profiles: &Profiles, panel: &Panel) -> Option<Self> {
        let (rules, profile) = (world.rules(), profiles.get(actor)?);
        let mut stored: Vec<_> =
            (rules.all::<AttributeId>().filter(|&it| !rules.is_meta(it))).collect();
        stored.sort_by_key(|&it| profile.attributes().all(|bar| bar != it));
        let value = |it| {
            (
                rules.name(it).into(),
                world.read(actor, Reading::Current(it)),
            )
        };
        let held = |it: spellwire::ActiveEffect| {
            let described = world.describe_instance(it.handle, Describe::new()).ok();
            Held {
                look: Look::of(rules, it.effect),
                text: described.and_then(|it| it.display.text().map(Into::into)),
                stacks: it.stacks,
                remaining: Some(it.remaining)
                    .filter(|&it| !scene::is_endless(it))
                    .map(Time::seconds),
            }
        };
        let explanation = || {
            let attribute = rules.attribute(panel.attribute.as_ref()?).ok()?;
            let explained = world.explain(actor, attribute).ok()?;
            Some(explained.display_with(|it| profiles.name(it)).to_string())
        };
        Some(Self {
            id: actor.into(),
            name: profiles.name(actor).into(),
            look: profile.look.clone(),
            attributes: stored.into_iter().map(value).collect(),
            effects: world.effects(actor).map(held).collect(),
            tags: leaf_tags(world, rules, actor),
            explanation: explanation(),
        })
    }
}

/// The tags that it has, without those that it has only as their parents.
fn leaf_tags(world: &World, rules: &Rules, actor: ActorId) -> Vec<String> {
    let tags: Vec<_> = world.tags(actor).map(|(tag, _)| tag).collect();
    let is_leaf = |&&tag: &&_| {
        !tags
            .iter()
            .any(|&it| it != tag && rules.tag_matches(it, tag))
    };
    tags.iter()
        .filter(is_leaf)
        .map(|&it| rules.name(it).into())
        .collect()
}
