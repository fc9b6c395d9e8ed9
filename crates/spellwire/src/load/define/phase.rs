//! `[phases]`.

use crate::lang::loader::Loader;
use crate::lang::scope::{Allowed, Scope};
use crate::load::shape::ruleset::{NEXT_PHASE, PHASE, PHASES};
use crate::rules::{PhaseDef, PhasesDef};
use crate::source::limits::MAX_PHASES;
use crate::source::report::{Problem, too_many};
use crate::source::span::Word;
use crate::source::table::{Field, Section};
use crate::vm::Formula;
use crate::{PhaseId, Time};

const ABORT: &str = "Abort";
const DEFAULT_ORDER: [&str; 9] = [
    "Loading",
    "NewGame",
    "LoadGameData",
    "Initiate",
    "Setup",
    "Preload",
    "PreGameplay",
    "Gameplay",
    "PostGameplay",
];
const DEFAULT_RESTART: &str = "NewGame";
const DEFAULT_HOLD: &str = "Gameplay";

/// The names of the phases, with `Abort` last.
pub(super) fn phase_order<'a>(section: &Section<'a>) -> Vec<&'a str> {
    let mut order = section
        .get("order")
        .map_or(DEFAULT_ORDER.to_vec(), |list| own_order(*list));
    order.push(ABORT);
    order
}

fn own_order(list: Field<'_>) -> Vec<&str> {
    if list.items().len() == 0 {
        list.expected::<()>("at least one phase");
    }
    let mut order = Vec::new();
    for name in list.items().filter_map(Field::word) {
        let (message, hint) = if order.len() == MAX_PHASES {
            list.report.error(too_many(name.span, "phases", MAX_PHASES));
            break;
        } else if order.contains(&name.text) {
            (
                "is in `order` twice",
                "to come back to a phase, give another one a `next`",
            )
        } else if name.text == ABORT {
            (
                "cannot be in `order`",
                "it always exists, and is entered only on request or by a task's timeout",
            )
        } else {
            order.push(name.text);
            continue;
        };
        list.report
            .error(Problem::new(name.span, format!("`{}` {message}", name.text)).hint(hint));
    }
    order
}

pub(super) fn all(loader: &Loader, section: &Section) -> PhasesDef {
    let names = &loader.names.phases;
    let mut phases: Vec<_> = names
        .names()
        .map(|name| PhaseDef {
            name: name.into(),
            ..PhaseDef::default()
        })
        .collect();
    for field in section
        .values()
        .filter(|field| PHASES.key(field.key.text).is_none())
    {
        let known = names.names().chain(PHASES.keys().map(|key| key.name));
        let position = (names.position(field.key.text)).or_else(|| {
            loader.report.unknown(
                field.key.span,
                "phase or `[phases]` key",
                field.key.text,
                known,
            )
        });
        if let Some(position) = position
            && let Some(def) = phase(loader, *field)
        {
            phases[position] = def;
            if position == 0 {
                warn_of_first_on_enter(loader, *field);
            }
        }
    }
    let default = |name| {
        names
            .position(name)
            .filter(|_| !section.contains_key("order"))
            .map(PhaseId::from_index)
    };
    let held: Vec<_> = match section.get("hold") {
        Some(list) => list
            .items()
            .filter_map(|item| loader.phase(item.word()?))
            .collect(),
        None => Vec::from_iter(default(DEFAULT_HOLD)),
    };
    for phase in held {
        phases[phase.index()].hold = true;
    }
    let restart = section
        .get("restart")
        .and_then(|field| destination(loader, field.word()?));
    let check_every = section
        .get("check_every")
        .and_then(|field| Scope::new(loader, "phases").time(*field, Time::ZERO));
    PhasesDef {
        phases,
        restart: restart
            .or(default(DEFAULT_RESTART))
            .unwrap_or(PhaseId::from_index(0)),
        check_every: check_every.filter(|&time| time > Time::ZERO),
    }
}

fn warn_of_first_on_enter(loader: &Loader, phase: Field) {
    let Some(on_enter) = phase.node.entry("on_enter").map(|it| phase.child(it)) else {
        return;
    };
    if on_enter.items().len() > 0 {
        let name = phase.key.text;
        let message = format!(
            "`{name}` is the first phase, so its `on_enter` first runs before any actor exists"
        );
        let hint = format!(
            "put an empty phase before it: `order = [\"Start\", \"{name}\", …]`, with `restart = \"{name}\"`"
        );
        loader.warn(on_enter.key.span, message, hint);
    }
}

fn phase(loader: &Loader, field: Field) -> Option<PhaseDef> {
    let (name, table) = (field.key.text, field.table(&PHASE)?);
    if name == ABORT {
        for key in ["duration", "until", "next"]
            .iter()
            .filter_map(|key| Some(table.get(key)?.key))
        {
            loader.warn(
                key.span,
                format!("`{}` does nothing in `Abort`", key.text),
                "only a restart leaves it",
            );
        }
    }
    let mut scope = Scope::new(loader, format!("phases.{name}"));
    Some(PhaseDef {
        name: name.into(),
        hold: false,
        duration: scope.optional(table, "duration", Allowed::PHASE_RULE),
        until: scope.optional(table, "until", Allowed::UNTIL),
        on_enter: scope.steps(table.get("on_enter"), Allowed::ON_ENTER),
        next: scope.each(table.get("next"), |scope, item| next(scope, item, name)),
        captures: scope.captures,
    })
}

fn next(scope: &mut Scope, item: Field, from: &str) -> Option<(PhaseId, Option<Formula>)> {
    let table = item.table(&NEXT_PHASE)?;
    let when = scope.optional(table, "when", Allowed::PHASE_RULE);
    let name = table.word("phase")?;
    if name.text == from {
        let hint = "go through another phase, or stay longer with `until`";
        scope.loader.error(
            name.span,
            format!("`{from}` cannot be its own `next`"),
            hint,
        );
    }
    Some((destination(scope.loader, name)?, when))
}

/// A phase that the match moves to by itself.
fn destination(loader: &Loader, name: Word) -> Option<PhaseId> {
    if name.text == ABORT {
        let hint = "it is entered only on request, or by a task's timeout";
        loader.error(name.span, "`Abort` cannot be the next phase", hint);
    }
    loader.phase(name)
}
