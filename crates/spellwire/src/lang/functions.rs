//! The functions and the built-in names of formulas, a row each. A row says how the word is
//! written, where it has a meaning, and what it gives.
//!
//! A row that is not [reserved](Row::reserved) gives way to a function, attribute or `let` of the
//! user's with its name, so adding one breaks nobody's rules.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::loader::TagUse;
use super::scope::{Allowed, Arguments};
use crate::formula::{Binary, Expr, Facts, Function, Local, Situation, Unary, Who};
use crate::state::Cause;
use crate::{ActorId, Vec3, View};
use crate::{FieldKind, FieldValue, Reading, TagId, Time};

pub(crate) struct Row {
    pub name: &'static str,
    /// Its arguments, as help shows them, and how many it takes. Absent for a plain name.
    pub signature: Option<(&'static str, RangeInclusive<usize>)>,
    /// It asks about an actor, whom a prefix can name.
    pub takes_prefix: bool,
    pub needs: Allowed,
    /// It is as old as the format, and wins over the user's names.
    pub is_reserved: bool,
    pub lower: Lower,
}

/// Gives nothing if it has reported a mistake.
type Lower = fn(&mut Arguments) -> Option<Expr>;

const fn name(name: &'static str, needs: Allowed, lower: Lower) -> Row {
    Row {
        name,
        signature: None,
        takes_prefix: false,
        needs,
        is_reserved: false,
        lower,
    }
}

const fn function(
    word: &'static str,
    usage: &'static str,
    count: RangeInclusive<usize>,
    lower: Lower,
) -> Row {
    Row {
        signature: Some((usage, count)),
        ..name(word, Allowed::empty(), lower)
    }
}

impl Row {
    const fn of_actor(self) -> Self {
        Self {
            takes_prefix: true,
            ..self
        }
    }

    const fn needing(self, needs: Allowed) -> Self {
        Self { needs, ..self }
    }

    const fn reserved(self) -> Self {
        Self {
            is_reserved: true,
            ..self
        }
    }
}

const MANY: usize = usize::MAX;

#[rustfmt::skip]
pub(crate) static ROWS: &[Row] = &[
    name("level", Allowed::LEVEL, |_| Some(Expr::Local(Local::Level))).reserved(),
    name("amount", Allowed::AMOUNT, |_| Some(Expr::Local(Local::Amount))).reserved(),
    name("previous", Allowed::PREVIOUS, |_| Some(Expr::Local(Local::Previous))).reserved(),
    name("stacks", Allowed::INSTANCE, |it| it.answer(Facts::SCOPE, |at| f64::from(at.stacks))).reserved(),
    name("waited", Allowed::WAITED, |it| it.answer(Facts::SCOPE, |at| at.waited)).reserved(),
    name("targets", Allowed::TARGETS, |it| it.answer(Facts::SCOPE, |at| at.call.targets.len() as f64)).reserved(),
    name("index", Allowed::INDEX, |it| it.answer(Facts::SCOPE, |at| at.index)).reserved(),
    name("distance", Allowed::DISTANCE, |it| it.answer(Facts::SCOPE | Facts::POSITION, distance)).reserved(),
    name("team", Allowed::empty(), |it| Some(Expr::Read(it.who()?, Reading::Team))).of_actor().reserved(),

    function("min", "a, b, …", 2..=MANY, |it| Some(it.folded(Binary::Min))).reserved(),
    function("max", "a, b, …", 2..=MANY, |it| Some(it.folded(Binary::Max))).reserved(),
    function("clamp", "x, low, high", 3..=3, |it| Some(Expr::Clamp(it.values()))).reserved(),
    function("abs", "x", 1..=1, |it| Some(Expr::Unary(Unary::Abs, it.value(0)))).reserved(),
    function("floor", "x", 1..=1, |it| Some(Expr::Unary(Unary::Floor, it.value(0)))).reserved(),
    function("ceil", "x", 1..=1, |it| Some(Expr::Unary(Unary::Ceil, it.value(0)))).reserved(),
    function("round", "x", 1..=1, |it| Some(Expr::Unary(Unary::Round, it.value(0)))).reserved(),
    function("sqrt", "x", 1..=1, |it| Some(Expr::Unary(Unary::Sqrt, it.value(0)))).reserved(),
    function("mod", "a, b", 2..=2, |it| Some(Expr::Binary(Binary::Modulo, it.values()))).reserved(),
    function("if", "condition, a, b", 3..=3, |it| Some(Expr::If(it.values()))).reserved(),
    function("curve", "Curve, x", 2..=2, curve).reserved(),
    function("chance", "probability", 1..=1, |it| Some(Expr::Chance(it.value(0)))).needing(Allowed::DICE).reserved(),
    function("random", "low, high", 2..=2, |it| Some(Expr::Random(it.values()))).needing(Allowed::DICE).reserved(),
    function("snapshot", "formula", 1..=1, snapshot).reserved(),
    function("phase", "Phase", 1..=1, phase).needing(Allowed::PHASE).reserved(),
    function("actors", "condition", 1..=1, actors).needing(Allowed::ACTORS).reserved(),

    function("base", "Attribute", 1..=1, |it| it.reading(|loader, name| loader.attribute(name).map(Reading::Base))).of_actor().reserved(),
    function("has", "Tag", 1..=1, has).of_actor().reserved(),
    function("count", "Tag", 1..=1, |it| tag_reading(it, Reading::Count)).of_actor().reserved(),
    function("stacks", "Effect[, source]", 1..=2, |it| it.reading(|loader, name| loader.effect(name).inspect(|&it| _ = loader.counted.borrow_mut().insert(it)).map(Reading::Stacks))).of_actor().reserved(),
    function("remaining", "Effect[, source]", 1..=2, |it| it.reading(|loader, name| loader.effect(name).map(Reading::Remaining))).of_actor().reserved(),
    function("active", "Ability", 1..=1, |it| it.reading(|loader, name| loader.ability(name).map(Reading::Active))).of_actor().reserved(),
    function("cooldown", "Ability", 1..=1, |it| it.reading(|loader, name| loader.ability(name).map(Reading::Cooldown))).of_actor().reserved(),
    function("charges", "Ability", 1..=1, |it| it.reading(|loader, name| loader.ability(name).map(Reading::Charges))).of_actor().reserved(),

    name("activation", Allowed::CONTEXT, |it| it.answer(Facts::SCOPE | Facts::ACTIVATION, |at| at.call.context.activation().unwrap_or(0) as f64)),
    function("nth", "position, a, b, …", 2..=MANY, |it| Some(Expr::Nth(it.all()))),
    function("time", "", 0..=0, |it| it.answer(Facts::CLOCK, |at| seconds(at.call.world.elapsed()))).needing(Allowed::PHASE),
    function("time_left", "", 0..=0, |it| it.answer(Facts::CLOCK, |at| seconds(at.call.world.time_left()))).needing(Allowed::PHASE),
    function("is", "actor", 1..=1, is).of_actor(),
    function("param", "Effect, Name[, source]", 2..=3, param).of_actor(),

    name("walking", Allowed::empty(), |it| Some(Expr::Read(it.who()?, Reading::Walking))).of_actor(),
    name("radius", Allowed::empty(), |it| Some(Expr::Read(it.who()?, Reading::Radius))).of_actor(),
    name("blocked", Allowed::STOPPED, |it| it.answer(Facts::SCOPE, |at| f64::from(at.blocked))),
    function("summons", "Archetype", 1..=1, |it| it.reading(|loader, name| loader.archetype(name).map(Reading::Summons))).of_actor(),
    function("distance_to", "actor or point", 1..=1, |it| between(it, |_, from, to| from.position.distance(to.position))).of_actor(),
    function("in_sight", "actor or point", 1..=1, |it| between(it, in_sight)).of_actor(),
    function("angle_to", "actor or point", 1..=1, |it| between(it, angle_to)).of_actor(),
];

/// A node that asks `answer` each time that it is evaluated.
pub(crate) fn ask(
    words: String,
    facts: Facts,
    arguments: Box<[Expr]>,
    answer: impl Fn(&Situation<'_>, &[f64]) -> f64 + Send + Sync + 'static,
) -> Expr {
    Expr::Call(
        Arc::new(Function {
            words,
            facts,
            answer: Box::new(answer),
        }),
        arguments,
    )
}

fn distance(at: &Situation) -> f64 {
    let measure = || {
        let (from, to) = (at.origin?, at.call.target?);
        let locate = |actor| at.call.world.locate(actor);
        Some(if from == to {
            0.0
        } else {
            locate(from)?.distance(locate(to)?)
        })
    };
    measure().unwrap_or(f64::NAN)
}

fn seconds(time: Option<Time>) -> f64 {
    time.map_or(f64::NAN, Time::seconds)
}

fn is(it: &mut Arguments) -> Option<Expr> {
    let one = it.who()?;
    let other = it.actor(0, one)?;
    it.answer(Facts::SCOPE, move |at| {
        f64::from(at.actor(one).is_some() && at.actor(one) == at.actor(other))
    })
}

fn param(it: &mut Arguments) -> Option<Expr> {
    it.reading(|loader, name| {
        let effect = loader.effect(name)?;
        let params = &loader.names.effects.facts(effect.index()).params;
        Some(Reading::Param(
            effect,
            it.named(1, |_, name| params.find(name, loader.report))? as u32,
        ))
    })
}

/// An actor where it is, or the point.
#[derive(Clone, Copy)]
struct End {
    actor: Option<ActorId>,
    position: Vec3,
}

/// A measure from the actor that is asked, or the point, to the one in the argument, or the point.
fn between(it: &mut Arguments, measure: fn(&dyn View, End, End) -> f64) -> Option<Expr> {
    let is_point = |name: &str| name == "point" && !it.is_actor(name);
    let from = if matches!(it.prefix()[..], [name] if is_point(name)) {
        None
    } else {
        Some(it.who()?)
    };
    let to = match it.named(0, |_, name| Some(is_point(name.text)))? {
        true => None,
        false => Some(it.actor(0, from.unwrap_or(Who::Holder))?),
    };
    let point = if from.is_none() || to.is_none() {
        Facts::POINT
    } else {
        Facts::empty()
    };
    it.answer(Facts::SCOPE | Facts::POSITION | point, move |at| {
        let end = |who: Option<Who>| match who.map(|who| at.actor(who)) {
            Some(actor) => Some(End {
                actor,
                position: at.call.world.locate(actor?)?,
            }),
            None => Some(End {
                actor: None,
                position: at.point?,
            }),
        };
        end(from)
            .zip(end(to))
            .map_or(f64::NAN, |(from, to)| measure(at.call.world, from, to))
    })
}

fn in_sight(world: &dyn View, from: End, to: End) -> f64 {
    let ignored = [from, to].map(|end| end.actor.unwrap_or(ActorId::NOBODY));
    f64::from(world.is_in_sight(from.position, to.position, &ignored))
}

fn angle_to(world: &dyn View, from: End, to: End) -> f64 {
    let facing = |actor| Vec3::from([0, 1, 2].map(|axis| world.read(actor, Reading::Facing(axis))));
    from.actor.map_or(f64::NAN, |actor| {
        facing(actor).angle_to(to.position - from.position)
    })
}

fn curve(it: &mut Arguments) -> Option<Expr> {
    let x = it.value(1);
    Some(Expr::Curve(
        it.named(0, |loader, name| {
            loader.names.curves.find(name, loader.report)
        })?,
        x,
    ))
}

fn snapshot(it: &mut Arguments) -> Option<Expr> {
    if !it.allowed.contains(Allowed::SNAPSHOTS) {
        return Some(*it.value(0));
    }
    it.allowed = it.allowed.frozen();
    let (inner, scope) = (*it.value(0), it.scope());
    Some(
        scope
            .captures
            .snapshot(inner, scope.ability.is_none(), &mut scope.slots),
    )
}

fn phase(it: &mut Arguments) -> Option<Expr> {
    let phase = it.named(0, |loader, name| loader.phase(name))?;
    it.answer(Facts::PHASE, move |at| {
        f64::from(at.call.world.current_phase() == phase)
    })
}

fn actors(it: &mut Arguments) -> Option<Expr> {
    it.allowed = it.allowed.counting();
    Some(Expr::Actors(it.value(0)))
}

fn tag_reading(it: &mut Arguments, reading: fn(TagId) -> Reading) -> Option<Expr> {
    let purpose = if it.allowed.contains(Allowed::OBSERVING) {
        TagUse::Other
    } else {
        TagUse::Tested
    };
    let (who, tag) = (it.who(), it.tag(purpose));
    // Nobody has a tag that the rules do not know.
    who.map(|who| tag.map_or(Expr::Number(0.0), |tag| Expr::Read(who, reading(tag))))
}

/// Of an actor, or else of `effect`, `ability`, `event` or `context.X`.
fn has(it: &mut Arguments) -> Option<Expr> {
    match it.prefix()[..] {
        ["effect"] => {
            let is_own = it.scope().slips.tests_own_tags();
            it.require(Allowed::EFFECT_TAGS)?;
            let tag = it.tag(if is_own {
                TagUse::Other
            } else {
                TagUse::MatchesCause
            })?;
            if is_own {
                let span = it.span_of(0);
                it.scope().slips.note_own_tag_test(tag, span);
            }
            it.answer(Facts::SCOPE, move |at| describes(at, at.cause, tag))
        }
        ["ability"] if !it.is_actor("ability") => {
            it.require(Allowed::CONTEXT)?;
            let tag = it.tag(TagUse::MatchesAbilities)?;
            it.answer(Facts::SCOPE, move |at| {
                describes(at, at.call.context.ability().map(Cause::Ability), tag)
            })
        }
        ["event"] => {
            it.require(Allowed::EVENT_TAGS)?;
            let tag = it.tag(TagUse::MatchesCause)?;
            it.answer(Facts::SCOPE, move |at| describes(at, at.event_cause, tag))
        }
        ["context", _] if let (field, FieldKind::Tag, _) = it.field(1)? => {
            it.require(Allowed::CONTEXT)?;
            let tag = it.tag(TagUse::Other)?;
            it.answer(Facts::SCOPE, move |at| {
                let value = at.call.context.value(field);
                f64::from(matches!(value, Some(FieldValue::Tag(set)) if at.call.world.rules().tag_matches(set, tag)))
            })
        }
        ["effect" | "event" | "context", ..] => it.refuse_prefix(
            "has no tags",
            "`has` follows an actor, `effect`, `event` or a context field of type \"tag\"",
        ),
        _ => tag_reading(it, Reading::Has),
    }
}

/// Whether the `tags` of an effect or an ability match.
fn describes(at: &Situation, cause: Option<Cause>, tag: TagId) -> f64 {
    let rules = at.call.world.rules();
    let tags = match cause {
        Some(Cause::Effect(effect)) => rules.effect_tags(effect),
        Some(Cause::Ability(ability)) => rules.ability_tags(ability),
        None => &[],
    };
    f64::from(tags.iter().any(|&own| rules.tag_matches(own, tag)))
}
