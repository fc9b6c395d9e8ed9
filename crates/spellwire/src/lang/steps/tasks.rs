//! The steps at which an ability waits.

use std::mem;

use super::declaration::keywords;
use super::keys::{TEAMS, TIMEOUT, UNTARGETABLE, WHEN, WHERE};
use super::targeting::Side;
use super::{Declaration, Keyword, Parts, VerbFacts, Writes, Written};
use crate::TagId;
use crate::formula::{Expr, QuantityKind};
use crate::lang::loader::TagUse;
use crate::lang::scope::Allowed;
use crate::source::shape::{Kind, key, required};
use crate::vm::Captures;
use crate::vm::Formula;

const TARGET_TIMEOUT_SECONDS: f64 = 10.0;

#[derive(Debug)]
pub(crate) struct Wait {
    pub awaited: Awaited,
    pub timeout: Option<Formula>,
    pub on_timeout: OnTimeout,
}

#[derive(Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "each is made once, and then shared"
)]
pub(crate) enum Awaited {
    Time(Formula),
    Cast(Formula),
    Target(TargetStep),
    Event(TagId),
    /// The condition, and its snapshots (in the ability's slots).
    Until(Formula, Captures),
    Press {
        buffer: Option<Formula>,
    },
    Release,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum OnTimeout {
    #[default]
    Cancel,
    Stop,
    Continue,
}

#[derive(Debug)]
pub(crate) struct TargetStep {
    /// `"point"` instead of `"actor"`.
    pub point: bool,
    /// How many of the data's actors it takes. Absent: 1.
    pub limit: Option<Formula>,
    /// An earlier step of the other kind has picked the point, or the actors, so those stay.
    pub keeps_other_pick: bool,
    pub range: Option<Formula>,
    /// It pulls a distant point in to its range.
    pub clamps: bool,
    pub untargetable: bool,
    pub team: Side,
    pub filter: Option<Formula>,
    /// `check = "name"`: a registered target check, by its position in the extensions.
    pub check: Option<usize>,
}

impl Declaration for Wait {
    keywords! {
        WAITS: [required("wait", Kind::Formula, "Waits this long."), WHEN];
        WAITS: [required("cast", Kind::Formula, "Waits this long, and shows observers a cast."), WHEN];
        WAITS: [
            required("target", Kind::Choice(&["actor", "point"]), "Takes the activation's next target data, waiting for it if need be."),
            key("range", Kind::Formula, "How far away it may be."),
            key("limit", Kind::Formula, "How many of the actors in the data it takes. Default: 1."),
            key("team", TEAMS, "Who may be chosen. Default: any."),
            key("check", Kind::Text, "A target check that the game registered under this name."),
            key("clamp", Kind::Bool, "Pulls a point that is too far in to `range`, in place of refusing it."),
            UNTARGETABLE, WHERE,
            key("message", Kind::Text, "What the player is told if `where` fails."),
            WHEN,
        ], TIMEOUT;
        WAITS: [required("wait_event", Kind::Text, "Waits for the event with this tag. Its value becomes `amount`."), WHEN], TIMEOUT;
        WAITS: [required("wait_until", Kind::Formula, "Waits until this holds."), WHEN], TIMEOUT;
        WAITS: [
            required("wait_input", Kind::Choice(&["press", "release"]), "Waits for the player."),
            key("buffer", Kind::Formula, "A press up to this much too early counts."),
            WHEN,
        ], TIMEOUT;
    }

    fn read(step: &mut Written) -> Option<Self> {
        let has_timeout = step.table.shape.key("timeout").is_some();
        let (timeout, on_timeout) = if has_timeout {
            timeout(step)
        } else {
            Default::default()
        };
        let awaited = match step.verb.key.text {
            "wait" => Awaited::Time(step.formula()),
            "cast" => {
                let time = step.formula();
                Awaited::Cast(step.scope.modifiable(QuantityKind::Cast, time))
            }
            "target" => Awaited::Target(target(step)?),
            "wait_event" => Awaited::Event(step.tag(TagUse::Awaited)?),
            "wait_until" => until(step),
            _ => input(step)?,
        };
        Some(Self {
            awaited,
            timeout,
            on_timeout,
        })
    }

    fn parts(&self) -> Parts<'_> {
        let snapshots = self
            .until()
            .into_iter()
            .flat_map(|(_, captures)| captures.iter());
        Parts {
            stores: snapshots.map(|it| &it.expr).collect(),
            writes: self
                .target()
                .map_or(Writes::NONE, |_| Writes::TARGETS.and(Writes::CONTEXT)),
            ..Parts::default()
        }
    }
}

impl Wait {
    /// How long it lasts, if it is a `wait` or a `cast`.
    pub fn length(&self) -> Option<&Formula> {
        if let Awaited::Time(time) | Awaited::Cast(time) = &self.awaited {
            Some(time)
        } else {
            None
        }
    }

    pub fn is_cast(&self) -> bool {
        matches!(self.awaited, Awaited::Cast(_))
    }

    pub fn target(&self) -> Option<&TargetStep> {
        if let Awaited::Target(step) = &self.awaited {
            Some(step)
        } else {
            None
        }
    }

    pub fn until(&self) -> Option<(&Formula, &Captures)> {
        if let Awaited::Until(condition, captures) = &self.awaited {
            Some((condition, captures))
        } else {
            None
        }
    }
}

fn timeout(step: &mut Written) -> (Option<Formula>, OnTimeout) {
    let outcomes = [
        ("cancel", OnTimeout::Cancel),
        ("stop", OnTimeout::Stop),
        ("continue", OnTimeout::Continue),
    ];
    let on_timeout = step
        .table
        .choice("on_timeout", &outcomes)
        .unwrap_or_default();
    let of_target = || Formula::new(Expr::Number(TARGET_TIMEOUT_SECONDS), "10s", "timeout");
    let timeout = step
        .optional("timeout")
        .or_else(|| step.is("target").then(of_target));
    if let (None, Some(field)) = (&timeout, step.table.get("on_timeout")) {
        step.scope.loader.warn(
            field.key.span,
            "`on_timeout` does nothing without a `timeout`",
            "add one",
        );
    }
    (timeout, on_timeout)
}

fn target(step: &mut Written) -> Option<TargetStep> {
    step.scope.slips.note_target_step();
    let checks = &step.scope.loader.extensions.target_checks;
    let point = step
        .table
        .choice("target", &[("actor", false), ("point", true)]);
    let is_point = point == Some(true);
    step.scope.picked[usize::from(is_point)] = true;
    Some(TargetStep {
        limit: step.count("limit"),
        keeps_other_pick: step.scope.picked[usize::from(!is_point)],
        range: step
            .optional("range")
            .map(|it| step.scope.modifiable(QuantityKind::Range, it)),
        clamps: clamp(step, is_point),
        untargetable: step.table.bool("untargetable").unwrap_or(false),
        team: Side::read(step.table).unwrap_or(Side::Any),
        filter: filter(step),
        check: step
            .table
            .word("check")
            .and_then(|name| step.registered(name, "registered target check", checks)),
        point: point?,
    })
}

fn clamp(step: &Written, is_point: bool) -> bool {
    let clamps = step.table.bool("clamp").unwrap_or(false);
    if let Some(field) = step
        .table
        .get("clamp")
        .filter(|_| clamps && !(is_point && step.table.has("range")))
    {
        step.scope.loader.warn(
            field.key.span,
            "`clamp` does nothing here",
            "it needs `target = \"point\"` and a `range`",
        );
    }
    clamps && is_point
}

fn until(step: &mut Written) -> Awaited {
    let of_ability = mem::take(&mut step.scope.captures);
    let condition = step
        .scope
        .formula(step.verb, step.allowed.live() | Allowed::SNAPSHOTS);
    Awaited::Until(
        condition,
        mem::replace(&mut step.scope.captures, of_ability),
    )
}

fn input(step: &mut Written) -> Option<Awaited> {
    let buffer = step.optional("buffer");
    if step
        .table
        .choice("wait_input", &[("press", true), ("release", false)])?
    {
        return Some(Awaited::Press { buffer });
    }
    if let Some(field) = step.table.get("buffer") {
        step.scope.loader.warn(
            field.key.span,
            "`buffer` does nothing for a release",
            "an early release always counts",
        );
    }
    Some(Awaited::Release)
}

/// A `target` step's `where`, with its message.
fn filter(step: &mut Written) -> Option<Formula> {
    let (filter, message) = (step.optional("where"), step.table.get("message"));
    if let Some(idle) = message.filter(|_| filter.is_none()) {
        let hint = "give the step a `where`, or remove it";
        step.scope
            .loader
            .warn(idle.span(), "this `message` is never shown", hint);
    }
    let message = message.and_then(|it| it.text()).map(Into::into);
    Some(Formula { message, ..filter? })
}
