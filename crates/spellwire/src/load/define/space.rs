//! `[space]`, `[movement]`, and the keys of a body.

use crate::formula::Who;
use crate::lang::loader::Loader;
use crate::lang::scope::{Allowed, Scope};
use crate::load::merge::Sections;
use crate::load::shape::space::WALL;
use crate::rules::SpaceDef;
use crate::source::report::{defined_twice, too_many};
use crate::source::table::{Field, Table};
use crate::space::{BodyChange, Walls};
use crate::{ActorSpec, Up, Wall, limits};

/// Once every step is compiled.
pub(super) fn all(loader: &Loader, sections: &Sections) -> SpaceDef {
    let mut scope = Scope::new(loader, "movement").with_source(Who::Holder);
    let speed = sections
        .movement
        .get("speed")
        .map(|field| scope.formula(*field, Allowed::BASE.live()));
    if let Some(span) = loader
        .first_chase
        .get()
        .filter(|_| sections.movement.is_empty())
    {
        loader.error(
            span,
            "`chase` needs `[movement]`, which says how fast actors walk",
            "add `[movement]` with a `speed`",
        );
    }
    let mut names = Vec::from_iter(loader.shot_names.take());
    names.sort_by_key(|&(_, kind)| kind);
    SpaceDef {
        walls: Walls::new(
            up(loader, &sections.spaces),
            walls(loader, &sections.spaces),
        ),
        speed,
        sweeps: loader.sweeps.take(),
        shot_names: names.into_iter().map(|(name, _)| name).collect(),
    }
}

fn up(loader: &Loader, spaces: &[Table]) -> Up {
    let mut given = spaces.iter().filter_map(|table| {
        Some((
            table.get("up")?.key,
            table.choice("up", &[("z", Up::Z), ("y", Up::Y)])?,
        ))
    });
    let Some((first, up)) = given.next() else {
        return Up::default();
    };
    if let Some((second, _)) = given.find(|&(_, other)| other != up) {
        loader
            .report
            .error(defined_twice("space", second, first.span));
    }
    up
}

fn walls(loader: &Loader, spaces: &[Table]) -> Vec<Wall> {
    let (mut scope, mut walls) = (Scope::new(loader, "space"), Vec::new());
    for item in spaces.iter().flat_map(|table| table.items("walls")) {
        if walls.len() == limits::WALLS {
            loader
                .report
                .error(too_many(item.span(), "walls", limits::WALLS));
            break;
        }
        walls.extend(item.table(&WALL).and_then(|table| {
            let [from, to] = ["from", "to"].map(|key| scope.point(table.get(key)?));
            let width = table.get("width").and_then(|field| size(&mut scope, field));
            Some(Wall {
                from: from?,
                to: to?,
                width: width.unwrap_or(0.0),
            })
        }));
    }
    walls
}

fn size(scope: &mut Scope, field: Field) -> Option<f64> {
    let size = Some(scope.constant(field)?).filter(|&size| size >= 0.0);
    size.or_else(|| field.expected("a size of 0 or more"))
}

/// The keys that effects share with actors.
pub(super) fn body(table: Table) -> BodyChange {
    let [targetable, hidden, solid, movable] =
        ["targetable", "hidden", "solid", "movable"].map(|key| table.bool(key));
    BodyChange {
        radius: None,
        targetable,
        hidden,
        solid,
        movable,
    }
}

pub(super) fn shape_actor(scope: &mut Scope, table: Table, spec: &mut ActorSpec) {
    spec.body = BodyChange {
        radius: table.get("radius").and_then(|field| size(scope, field)),
        ..body(table)
    };
    spec.facing = table.get("facing").and_then(|field| {
        scope
            .point(field)?
            .direction()
            .or_else(|| field.expected("a direction, which cannot be zero"))
    });
}
