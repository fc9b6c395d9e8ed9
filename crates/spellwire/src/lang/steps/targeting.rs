//! The steps that reach actors by where they are.

use std::sync::Arc;

use super::declaration::keywords;
use super::effects::EffectUse;
use super::keys::{TEAMS, UNTARGETABLE, WHEN, WHERE};
use super::place::{PLACE, Place, WAY, Way};
use super::sweep::{SWEEP, Sweep};
use super::{Declaration, Keyword, Parts, VerbFacts, Writes, Written, verbs};
use crate::ShotKind;
use crate::formula::{Facts, QuantityKind};
use crate::source::shape::{Kind, key, required};
use crate::source::table::Table;
use crate::vm::Formula;

verbs! {
    enum TargetingAction {
        Area(Area),
        Emit(Emit),
    }
}

/// Whom a step or an aura takes, as its source sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Enemy,
    Ally,
    Any,
}

impl Side {
    /// The `team` of a table.
    pub fn read(table: Table) -> Option<Self> {
        table.choice(
            "team",
            &[
                ("enemy", Self::Enemy),
                ("ally", Self::Ally),
                ("any", Self::Any),
            ],
        )
    }

    pub fn accepts(self, same_team: bool) -> bool {
        self == Self::Any || same_team == (self == Self::Ally)
    }
}

#[derive(Debug)]
pub(crate) struct Area {
    /// A radius, or a line's length.
    pub size: Formula,
    pub around: Place,
    pub shape: AreaShape,
    pub team: Side,
    pub filter: Option<Formula>,
    pub order_by: Option<Formula>,
    pub distinct: bool,
    pub untargetable: bool,
    pub rewinds: bool,
    pub limit: Option<Formula>,
}

#[derive(Debug)]
pub(crate) enum AreaShape {
    Sphere,
    /// With its width.
    Line(Way, Option<Formula>),
    /// With its whole opening, in degrees.
    Cone(Way, Formula),
}

impl Declaration for Area {
    keywords! {
        NONE: [
            required("area", Kind::Formula, "Makes the actors within this radius, or along a line this long, the targets, nearest first."),
            key("around", PLACE, "The centre, or where a line or a cone starts. Default: self."),
            key("shape", Kind::Choice(&["sphere", "line", "cone"]), "Default: sphere."),
            key("width", Kind::Formula, "A line's whole width. Default: 0."),
            key("angle", Kind::Formula, "A cone's whole opening, in degrees."),
            key("team", TEAMS, "Who counts, judged from the source's team. Default: enemy."),
            key("distinct", Kind::Bool, "Skips actors that this activation has targeted before."),
            key("rewind", Kind::Bool, "In a player's ability, others stand where that player saw them when it aimed."),
            key("order_by", Kind::Formula, "Ranks the actors, highest first and then nearest, before `limit`. `target.` is the one being ranked."),
            key("limit", Kind::Formula, "Takes at most this many."),
            UNTARGETABLE, WHERE, WHEN,
        ], WAY;
    }

    fn read(step: &mut Written) -> Option<Self> {
        let table = step.table;
        let (size, around, shape) = (step.formula(), step.place_at(table, "around"), shape(step));
        step.scope.slips.note_targets_replaced();
        let rewinds = rewinds(step);
        Some(Self {
            size,
            team: Side::read(table).unwrap_or(Side::Enemy),
            filter: step.for_each_actor("where"),
            order_by: step.for_each_actor("order_by"),
            distinct: table.bool("distinct").unwrap_or(false),
            untargetable: table.bool("untargetable").unwrap_or(false),
            rewinds,
            limit: step.count("limit"),
            around: around?,
            shape: shape?,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            writes: Writes::TARGETS,
            remembers_targets: self.distinct,
            rewinds: self.rewinds,
            ..Parts::default()
        }
    }
}

fn rewinds(step: &mut Written) -> bool {
    let rewinds = step.table.bool("rewind").unwrap_or(false);
    if rewinds {
        step.scope.note_facts(Facts::REWINDS);
    }
    rewinds
}

fn shape(step: &mut Written) -> Option<AreaShape> {
    let table = step.table;
    let name = table.choice(
        "shape",
        &[("sphere", "sphere"), ("line", "line"), ("cone", "cone")],
    );
    let name = name.or((!table.has("shape")).then_some("sphere"))?;
    let (own, foreign): (_, &[_]) = match name {
        "line" => (step.optional("width"), &["angle"]),
        "cone" => (step.optional("angle"), &["width"]),
        _ => (None, &["width", "angle", "toward", "turn"]),
    };
    refuse_keys(step, foreign, &format!("a {name}"), "check `shape`");
    match (name, own) {
        ("line", width) => Some(AreaShape::Line(step.way(table)?, width)),
        ("cone", Some(angle)) => Some(AreaShape::Cone(step.way(table)?, angle)),
        ("cone", None) => missing(
            step,
            "this cone has no `angle`",
            "add its whole opening, in degrees",
        ),
        _ => Some(AreaShape::Sphere),
    }
}

fn refuse_keys(step: &Written, keys: &[&str], what: &str, hint: &str) {
    for field in keys.iter().filter_map(|key| step.table.get(key)) {
        step.scope.loader.error(
            field.key.span,
            format!("{what} has no `{}`", field.key.text),
            hint,
        );
    }
}

/// Reports a key that is not there, unless an unknown one may be it, misspelt.
fn missing<T>(step: &Written, message: &str, hint: &str) -> Option<T> {
    if !step.table.has_unknown_keys() {
        step.scope
            .loader
            .error(step.table.field.span(), message, hint);
    }
    None
}

#[derive(Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "each is made once, and then shared"
)]
pub(crate) enum Emit {
    /// One for each target, which it cannot miss.
    Homing(Homing),
    Shot(ShotStep),
}

#[derive(Debug)]
pub(crate) struct Homing {
    pub kind: Arc<str>,
    pub effect: EffectUse,
    pub speed: Option<Formula>,
}

#[derive(Debug)]
pub(crate) struct ShotStep {
    pub from: Place,
    pub way: Way,
    /// Absent: it arrives at once.
    pub speed: Option<Formula>,
    /// Absent: as far as the place that it goes toward.
    pub range: Option<Formula>,
    pub radius: Option<Formula>,
    /// Only without a `speed`.
    pub rewinds: bool,
    pub sweep: Arc<Sweep>,
}

impl Declaration for Emit {
    keywords! {
        CHANGES_WORLD | USES_TARGETS: [
            required("emit", Kind::Text, "Sends an effect to each target or, with `toward`, fires one shot. The name says what carries it."),
            key("speed", Kind::Formula, "How fast it flies. Default: it arrives at once."),
            key("from", PLACE, "Where a shot starts. Default: self."),
            key("range", Kind::Formula, "How far a shot flies. Default: as far as the place in `toward`."),
            key("radius", Kind::Formula, "A shot is a sphere this large. Default: 0."),
            key("rewind", Kind::Bool, "For a shot without a `speed`, in a player's ability: others stand where that player saw them when it aimed."),
            WHEN,
        ], WAY, SWEEP;
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (table, speed) = (step.table, step.optional("speed"));
        if table.has("toward") {
            return shot(step, speed).map(Self::Shot);
        }
        step.scope.slips.note_use_of_targets(step.verb.key.span);
        let of_shots = [
            "from", "range", "radius", "turn", "hits", "team", "where", "through", "on_stop",
            "rewind",
        ];
        refuse_keys(
            step,
            &of_shots,
            "an `emit` without `toward`",
            "add `toward`, such as \"point\" or \"facing\", to make it a shot",
        );
        let effect = table.get("effect").or_else(|| {
            missing(
                step,
                "this `emit` table has no `effect`",
                "add `effect`, or `toward` to make it a shot",
            )
        })?;
        Some(Self::Homing(Homing {
            speed,
            effect: EffectUse::read(step, effect)?,
            kind: step.name()?.text.into(),
        }))
    }

    fn parts(&self) -> Parts<'_> {
        match self {
            Self::Homing(it) => Parts {
                makes: Some(&it.effect),
                ..Parts::default()
            },
            Self::Shot(it) => Parts {
                rewinds: it.rewinds,
                ..it.sweep.parts()
            },
        }
    }
}

fn shot(step: &mut Written, speed: Option<Formula>) -> Option<ShotStep> {
    let (table, name) = (step.table, step.name()?.text);
    let kind = {
        let mut kinds = step.scope.loader.shot_names.borrow_mut();
        let next = ShotKind::from_index(kinds.len());
        *kinds.entry(name.into()).or_insert(next)
    };
    let (from, way) = (step.place_at(table, "from"), step.way(table));
    let range = step
        .optional("range")
        .map(|it| step.scope.modifiable(QuantityKind::Range, it));
    let (radius, sweep) = (step.optional("radius"), Sweep::read(step, Some(kind)));
    let rewinds = rewinds(step);
    if rewinds && speed.is_some() {
        refuse_keys(
            step,
            &["rewind"],
            "a shot with a `speed`",
            "remove `speed`: only a shot that arrives at once can hit the past",
        );
    }
    if range.is_none() && way.as_ref()?.toward.is_none() {
        return missing(
            step,
            "this shot has no `range`",
            "add one, or aim it `toward` a place",
        );
    }
    Some(ShotStep {
        from: from?,
        way: way?,
        speed,
        range,
        radius,
        rewinds,
        sweep: sweep?,
    })
}
