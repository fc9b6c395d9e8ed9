//! `[scenario]` and `[simulation]`.

use std::collections::BTreeMap;

use super::{Actor, Scenario, Simulation, timeline};
use crate::formula::{Binary, Expr, Who};
use crate::lang::loader::{Loader, footprint};
use crate::lang::scope::{Allowed, Scope};
use crate::load::define::actor_keys;
use crate::load::merge::Sections;
use crate::load::shape::scenario::{ACTOR, SCENARIO, SIMULATION};
use crate::rules::Definitions;
use crate::source::limits::{MAX_DEFINITIONS, MAX_SCENARIO_TIME};
use crate::source::report::too_many;
use crate::source::shape::Shape;
use crate::source::span::Word;
use crate::source::table::{Field, Table};
use crate::vm::Formula;
use crate::{ActorSpec, ArchetypeId, AttributeId, Query, Reading, Team, Time};

const DEFAULT_FIGHT: Time = Time::from_micros(60_000_000);
const DEFAULT_DAMAGE: &str = "Health";

pub(in crate::load) struct Scripts {
    pub scenario: Option<Scenario>,
    pub simulation: Option<Simulation>,
}

impl Scripts {
    pub fn read(loader: &Loader, sections: &Sections, defs: &Definitions) -> Self {
        Self {
            scenario: open(sections.scenario, &SCENARIO).map(|table| scenario(loader, table, defs)),
            simulation: open(sections.simulation, &SIMULATION)
                .and_then(|table| simulation(loader, table, defs)),
        }
    }

    pub fn specs(&mut self) -> Vec<&mut ActorSpec> {
        let tested = self
            .scenario
            .iter_mut()
            .flat_map(|scenario| &mut scenario.actors);
        let fighting = self
            .simulation
            .iter_mut()
            .flat_map(|simulation| &mut simulation.actors);
        tested
            .chain(fighting)
            .map(|actor| &mut actor.spec)
            .collect()
    }
}

fn scenario(loader: &Loader, table: Table, defs: &Definitions) -> Scenario {
    let actors = actors(loader, table, defs);
    Scenario {
        span: table.field.key.span,
        title: title(table),
        timeline: timeline::read(loader, table.get("timeline"), &actors),
        actors,
    }
}

fn simulation(loader: &Loader, table: Table, defs: &Definitions) -> Option<Simulation> {
    let (title, actors) = (title(table), actors(loader, table, defs));
    let names = positions(&actors);
    let mut scope = Scope::new(loader, "simulation")
        .with_source(Who::Holder)
        .with_actors(&names);
    let duration = table
        .get("duration")
        .and_then(|field| span_of_time(&mut scope, field, Time::from_micros(1)));
    let defeated = scope.optional(table, "defeated", Allowed::BASE | Allowed::ACTORS);
    let damage = match table.get("damage") {
        Some(field) => loader.attribute(field.word()?)?,
        None => default_damage(loader, table)?,
    };
    let defeated = defeated.unwrap_or_else(|| {
        let sides = [
            Expr::Read(Who::Holder, Reading::Current(damage)),
            Expr::Number(0.0),
        ];
        let text = format!("{} <= 0", defs.attributes[damage.index()].name);
        Formula::new(
            Expr::Binary(Binary::LessOrEqual, Box::new(sides)),
            text,
            "simulation.defeated",
        )
    });
    Some(Simulation {
        title,
        duration: duration.unwrap_or(DEFAULT_FIGHT),
        defeated: Query(defeated),
        damage,
        actors,
    })
}

fn default_damage(loader: &Loader, table: Table) -> Option<AttributeId> {
    let position = loader.names.attributes.position(DEFAULT_DAMAGE);
    if position.is_none() {
        let hint = "name the attribute whose losses count as damage";
        loader.error(
            table.field.key.span,
            "this simulation has no `damage`, and the rules no `Health`",
            hint,
        );
    }
    position.map(AttributeId::from_index)
}

/// A scenario's or simulation's table. Its `rules` was followed when the files were gathered, if
/// it is text, so all that is left is to report anything else.
fn open<'a>(field: Option<Field<'a>>, shape: &'static Shape) -> Option<Table<'a>> {
    let table = field?.table(shape)?;
    table.get("rules").and_then(Field::text);
    Some(table)
}

fn title(table: Table) -> Option<String> {
    table.get("title")?.text().map(str::to_owned)
}

/// A constant time that a scenario or a fight can reach.
pub(super) fn span_of_time(scope: &mut Scope, field: Field, least: Time) -> Option<Time> {
    let time = Some(scope.time(field, least)?).filter(|&time| time <= MAX_SCENARIO_TIME);
    time.or_else(|| field.expected(&format!("a time within the limit of {MAX_SCENARIO_TIME}")))
}

pub(super) fn positions(actors: &[Actor]) -> BTreeMap<&str, u32> {
    actors
        .iter()
        .map(|actor| actor.name.as_str())
        .zip(0..)
        .collect()
}

fn actors(loader: &Loader, table: Table, defs: &Definitions) -> Vec<Actor> {
    if let Some(extra) = table.entries("actors").nth(MAX_DEFINITIONS) {
        loader
            .report
            .error(too_many(extra.key.span, "actors", MAX_DEFINITIONS));
    }
    let section = format!("{}.actors", table.shape.name);
    let define = |field: Field| actor(loader, field.key, field.table(&ACTOR), &section, defs);
    table
        .entries("actors")
        .take(MAX_DEFINITIONS)
        .map(define)
        .collect()
}

fn actor(
    loader: &Loader,
    name: Word,
    table: Option<Table>,
    section: &str,
    defs: &Definitions,
) -> Actor {
    loader.check_not_reserved(name, "an actor");
    let (mut spec, mut priority) = table
        .map(|table| actor_keys(loader, table, section))
        .unwrap_or_default();
    let get = |key| table?.get(key);
    if let Some(archetype) = get("archetype")
        .and_then(|field| loader.names.archetypes.find(field.word()?, loader.report))
    {
        spec.archetype = Some(ArchetypeId::from_index(archetype));
        let inherited = &defs.archetypes[archetype].priority;
        let conditions = inherited.iter().flat_map(|entry| &entry.when);
        let size = size_of_val(&inherited[..])
            + conditions
                .map(|when| footprint::of_formula(&when.0))
                .sum::<usize>();
        if loader.afford(size, name.span) {
            priority.splice(..0, inherited.iter().cloned());
        }
    }
    let player = get("player").and_then(Field::bool).unwrap_or(false);
    let team = get("team")
        .and_then(|field| field.integer(i32::MIN..=i32::MAX))
        .map(Team)
        .unwrap_or_default();
    let position = get("position")
        .and_then(|field| Scope::new(loader, section).point(field))
        .unwrap_or_default();
    let spec = spec
        .with_player(player)
        .with_team(team)
        .with_position(position);
    Actor {
        name: name.text.into(),
        spec,
        player,
        team,
        position,
        priority,
    }
}
