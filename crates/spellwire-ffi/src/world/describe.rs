//! Tooltips and other answers that are worked out on request.

use std::ffi::c_char;

use spellwire::{AbilityDescription, Describe, DisplayTable, EffectDescription, Subjects};

use crate::*;

/// What to describe, and for whom. Start from `sw_describe`.
#[repr(C)]
#[derive(Debug)]
pub struct SwDescribe {
    /// The size of this struct.
    pub size: usize,
    /// The actor whose numbers are used. On a client, its own.
    pub actor: SwActor,
    /// An ability, an effect, an attribute or an archetype; or 0 for `instance`.
    pub subject: SwId,
    /// An instance on the actor.
    pub instance: u32,
    /// The actor that an ability's `target.` reads, or 0.
    pub target: SwActor,
    /// The level; or null for the one at which the actor has it.
    pub level: *const f64,
    /// A text to fill in, such as a translation; or null for the definition's own.
    pub text: *const c_char,
}

/// The numbers of a tooltip. Times are in seconds. One that does not apply, or cannot be told, is NaN.
#[repr(C)]
#[derive(Debug)]
pub struct SwDescription {
    /// The level that it is described at.
    pub level: f64,
    /// The time that one charge of an ability takes to come back.
    pub cooldown: f64,
    /// How many uses an ability stores.
    pub charges: f64,
    /// The time of an ability's first cast.
    pub cast: f64,
    /// The range of an ability's first `target` step.
    pub range: f64,
    /// An effect's duration.
    pub duration: f64,
    /// The time between an effect's executions.
    pub period: f64,
}

enum Described {
    Ability(AbilityDescription),
    Effect(EffectDescription),
    Other(DisplayTable),
}

impl Described {
    unsafe fn new(state: &State, request: *const SwDescribe) -> Fallible<Self> {
        let (it, world, ids) = (
            required_struct(request, "request")?,
            state.world()?,
            &state.ids,
        );
        let (actor, id) = (read_actor(it.actor)?, it.subject);
        let mut how = Describe::new().with_view(state.view()?);
        how = it
            .level
            .as_ref()
            .copied()
            .into_iter()
            .fold(how, Describe::with_level);
        how = read_optional_actor(it.target)?
            .into_iter()
            .fold(how, Describe::with_target);
        how = optional_text(it.text, "request.text")?
            .into_iter()
            .fold(how, Describe::with_text);
        if id == 0 {
            return Ok(Self::Effect(
                world.describe_instance(read_instance(it.actor, it.instance)?, how)?,
            ));
        }
        Ok(match ids.kind(id)? {
            SwKind::Ability => Self::Ability(world.describe_ability(actor, ids.read(id)?, how)?),
            SwKind::Effect => Self::Effect(world.describe_effect(actor, ids.read(id)?, how)?),
            SwKind::Attribute => {
                Self::Other(world.describe_attribute(actor, ids.read(id)?, how)?)
            }
            SwKind::Archetype => {
                Self::Other(world.describe_archetype(actor, ids.read(id)?, how)?)
            }
            SwKind::Tag | SwKind::Phase | SwKind::Field | SwKind::Shot => {
                return Err(ids.refuse(id, "an ability, an effect, an attribute or an archetype"));
            }
        })
    }

    fn text(&self) -> &str {
        let (Self::Ability(AbilityDescription { display, .. })
        | Self::Effect(EffectDescription { display, .. })
        | Self::Other(display)) = self;
        display.text().unwrap_or("")
    }

    fn numbers(&self) -> SwDescription {
        let numbers = match self {
            Self::Ability(it) => [
                Some(it.level),
                it.cooldown,
                it.charges,
                it.cast,
                it.range,
                None,
                None,
            ],
            Self::Effect(it) => [
                Some(it.level),
                None,
                None,
                None,
                None,
                it.duration,
                it.period,
            ],
            Self::Other(_) => [None; 7],
        };
        let [level, cooldown, charges, cast, range, duration, period] =
            numbers.map(|it| it.unwrap_or(f64::NAN));
        SwDescription {
            level,
            cooldown,
            charges,
            cast,
            range,
            duration,
            period,
        }
    }
}

/// A tooltip: the `display` text with its formulas filled in, and the numbers. Either may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_describe(
    world: *mut SwWorld,
    request: *const SwDescribe,
    words: *mut SwBuffer,
    out: *mut SwDescription,
    size: usize,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let described = Described::new(state, request)?;
        if !out.is_null() {
            answer_struct(out, size, described.numbers())?;
        }
        if words.is_null() {
            Ok(())
        } else {
            fill_text(words, described.text())
        }
    })
}

/// Fills a buffer of `SwAmount` with the attributes that an ability costs. An amount that cannot be told is NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_describe_cost(
    world: *mut SwWorld,
    request: *const SwDescribe,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let cost = match Described::new(state, request)? {
            Described::Ability(it) => it.cost,
            Described::Effect(_) | Described::Other(_) => Vec::new(),
        };
        fill(
            out,
            cost.into_iter().map(|(id, value)| SwAmount {
                id: state.ids.write(id),
                value: value.unwrap_or(f64::NAN),
            }),
        )
    })
}

/// How an attribute's value came about, as a few lines of text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_explain(
    world: *mut SwWorld,
    actor: SwActor,
    attribute: SwId,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        fill_text(
            out,
            state
                .world()?
                .explain(read_actor(actor)?, state.ids.read(attribute)?)?,
        )
    })
}

/// Compiles a formula and gives its value for an actor. `target.` reads the target, which may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_evaluate(
    world: *mut SwWorld,
    formula: *const c_char,
    actor: SwActor,
    target: SwActor,
    out: *mut f64,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let query = state.ids.rules.query(text(formula, "formula")?, &[])?;
        let mut subjects = Subjects::of(state.known(actor)?);
        if target != 0 {
            subjects = subjects.with_target(state.known(target)?);
        }
        answer(out, query.evaluate(state.view()?, subjects))
    })
}
