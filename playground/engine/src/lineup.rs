//! Who takes part in a match. It is written as the head of a scenario, so that what is played can
//! be kept as one.

use anyhow::{Context, Result};
use serde::Deserialize;
use spellwire::{ArchetypeId, Definition, LinkKind, Rules};
use spellwire_lab::Scenario;
use toml::{Table, Value};
use tsify::Tsify;

use crate::project::{self, FileKind, Project};
use crate::scene::Ground;

const MAX_OPPONENTS: u32 = 49;
/// The archetype of a dummy, in rules that have one.
const DUMMY: &str = "Dummy";
/// Added to rules that leave walking to the game.
const MOVEMENT: &str = "[movement]\nspeed = 5\n\n";

#[derive(Clone, Deserialize, Tsify)]
pub struct Lineup {
    /// One of the outline's heroes. Any other name stands for the first.
    hero: String,
    opponents: Opponents,
    count: u32,
}

#[derive(Clone, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Opponents {
    Dummies,
    /// Bots of each other archetype in turn.
    Mixed,
    Bots(String),
}

/// A lineup under one version of the rules.
pub struct Roster {
    /// The text of a scenario up to its timeline.
    head: String,
    rules: Rules,
    /// It has the actors, and nothing happens in it.
    pub scenario: Scenario,
    /// The position of the player's actor.
    pub hero: usize,
    pub has_bots: bool,
}

impl Roster {
    pub fn new(project: &Project, lineup: &Lineup) -> Result<Self> {
        let rules = project.load(project.ruleset())?;
        let heroes = heroes(project, &rules);
        let hero = (heroes.iter().min_by_key(|it| **it != lineup.hero))
            .context("There is nobody to play yet. Give an archetype some abilities.")?;
        let (mut actors, hero) = if playable(&rules).is_empty() {
            (scenario_actors(project), hero.as_str())
        } else {
            (lineup.actors(&rules, hero), "player")
        };
        for (rank, (name, actor)) in (0..).zip(&mut actors) {
            // A scenario may leave everyone on one spot.
            let aside = Ground::of(&rules).lift_to_array([2.0 * f64::from(rank), 0.0]);
            actor.entry("position").or_insert(aside.to_vec().into());
            actor.remove("player");
            if name == hero {
                actor.insert("player".into(), true.into());
            }
        }
        let head = format!(
            "{}[scenario]\ntitle = \"Kept from play\"\nrules = {}\n{}",
            if rules.has_movement() { "" } else { MOVEMENT },
            Value::from(project.ruleset()),
            actor_lines(actors),
        );
        let scenario = load(&rules, &format!("{head}timeline = []"))?;
        let hero = scenario.actors().position(|(name, _)| name == hero);
        Ok(Self {
            hero: hero.context("The hero is not among the actors.")?,
            has_bots: !matches!(lineup.opponents, Opponents::Dummies),
            head,
            rules,
            scenario,
        })
    }

    /// The text of a scenario with these actors and entries, and that scenario.
    pub fn with_timeline(&self, entries: &[String]) -> Result<(String, Scenario)> {
        let entries: String = entries.iter().map(|it| format!("  {it},\n")).collect();
        let text = format!("{}timeline = [\n{entries}]\n", self.head);
        let scenario = load(&self.rules, &text)?;
        Ok((text, scenario))
    }
}

fn load(rules: &Rules, text: &str) -> Result<Scenario> {
    let builder = project::builder_of(rules).text("the lineup", text);
    Ok(Scenario::from_builder(builder)?)
}

impl Lineup {
    fn actors(&self, rules: &Rules, hero: &str) -> Vec<(String, Table)> {
        let mut others = bots(rules);
        match &self.opponents {
            Opponents::Dummies => others.clear(),
            Opponents::Bots(name) if others.contains(name) => others = vec![name.clone()],
            Opponents::Mixed | Opponents::Bots(_) => {
                let is_rival = |it: &String| it != hero && role(rules, it) != Some("boss");
                if others.iter().any(is_rival) {
                    others.retain(is_rival);
                }
            }
        }
        let count = self.count.clamp(1, MAX_OPPONENTS);
        let rows = (f64::from(count) * 1.5).sqrt().ceil().max(3.0) as u32;
        let rows = rows.min(count);
        let mut kinds = others.iter().cycle();
        let opponents = (0..count).map(|number| {
            let across = f64::from(number % rows) - f64::from(rows - 1) / 2.0;
            // Staggered, so that their bars do not cover each other.
            let column = f64::from(number / rows) + 0.5 * f64::from(number % rows % 2);
            let place = [1.5 + 4.5 * column, 2.25 * across];
            let kind = kinds.next().map(String::as_str);
            let name = format!("{}{}", kind.map_or("dummy", |_| "bot"), number + 1);
            (name, actor(rules, kind, 2, place))
        });
        let player = ("player".into(), actor(rules, Some(hero), 1, [-3.5, 0.0]));
        [player].into_iter().chain(opponents).collect()
    }
}

/// The keys of an actor that faces the other team: of an archetype, or else a dummy.
pub fn actor(rules: &Rules, archetype: Option<&str>, team: i32, place: [f64; 2]) -> Table {
    let vector = |ground| Value::from(Ground::of(rules).lift_to_array(ground).to_vec());
    let dummy = rules.archetype(DUMMY).is_ok().then_some(DUMMY);
    let mut keys = Table::new();
    match archetype.or(dummy) {
        Some(name) => keys.insert("archetype".into(), name.into()),
        None => keys.insert("radius".into(), 0.5.into()),
    };
    keys.insert("team".into(), team.into());
    keys.insert("position".into(), vector(place));
    if team != 1 {
        keys.insert("facing".into(), vector([-1.0, 0.0]));
    }
    keys
}

pub fn actor_lines(actors: Vec<(String, Table)>) -> String {
    let line = |(name, keys): (String, Table)| {
        let is_bare = name.bytes().all(|it| it.is_ascii_alphanumeric());
        let key = if is_bare {
            name
        } else {
            Value::from(name).to_string()
        };
        format!("actors.{key} = {}\n", Value::from(keys))
    };
    actors.into_iter().map(line).collect()
}

/// The archetypes that can be played, or without any, the actors of the project's scenario.
pub fn heroes(project: &Project, rules: &Rules) -> Vec<String> {
    let archetypes = playable(rules);
    if !archetypes.is_empty() {
        return archetypes;
    }
    let mut actors = scenario_actors(project);
    actors.sort_by_key(|(_, keys)| !keys.contains_key("abilities"));
    actors.into_iter().map(|(name, _)| name).collect()
}

/// The archetypes that have a priority list.
pub fn bots(rules: &Rules) -> Vec<String> {
    let listed = (rules.all::<ArchetypeId>()).filter(|&it| !rules.priority(it).is_empty());
    listed.map(|it| rules.name(it).into()).collect()
}

/// Those that bots can play, and then the others that have abilities.
fn playable(rules: &Rules) -> Vec<String> {
    let mut names = bots(rules);
    let mut armed: Vec<_> = (rules.links().into_iter())
        .filter_map(|link| match (link.from, link.kind) {
            (Definition::Archetype(id), LinkKind::Grants) if rules.priority(id).is_empty() => {
                Some(rules.name(id).to_owned())
            }
            _ => None,
        })
        .collect();
    armed.dedup();
    armed.retain(|it| !matches!(role(rules, it), Some("minion" | "prop")));
    names.extend(armed);
    names
}

fn role<'a>(rules: &'a Rules, archetype: &str) -> Option<&'a str> {
    rules
        .display(rules.archetype(archetype).ok()?)
        .get_str("role")
}

fn scenario_actors(project: &Project) -> Vec<(String, Table)> {
    let scenarios = project.of_kind(FileKind::Scenario);
    let file = scenarios.min_by_key(|it| it.path != project.ruleset());
    let actors = || {
        let tables: Table = file?.text.parse().ok()?;
        tables.get("scenario")?.get("actors")?.as_table().cloned()
    };
    (actors().into_iter().flatten())
        .filter_map(|(name, keys)| Some((name, keys.as_table()?.clone())))
        .collect()
}
