//! What the game describes to a world: actors, effects, contexts and target data.

use std::ffi::c_char;

use spellwire::{
    ActorId, ActorSpec, ArchetypeId, Context, EffectSpec, FieldKind, FieldValue, Hit, Operation,
    Target, Team, Tick,
};

use crate::*;

/// What a modifier does.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwOperation {
    /// Adds before any scaling.
    Add = 0,
    /// Scales by a fraction that sums with others.
    Increase = 1,
    /// Divides.
    Divide = 2,
    /// Scales by a factor that compounds with others.
    Multiply = 3,
    /// Adds after all scaling.
    AddFinal = 4,
    /// Replaces the result.
    Override = 5,
}

pub(crate) fn read_operation(number: u32) -> Fallible<Operation> {
    use Operation::{Add, AddFinal, Divide, Increase, Multiply, Override};
    choice(
        number,
        &[Add, Increase, Divide, Multiply, AddFinal, Override],
        "SwOperation",
    )
}

pub(crate) unsafe fn read_actors(
    first: *const SwActor,
    count: usize,
    what: &str,
) -> Fallible<Vec<ActorId>> {
    array(first, count, what)?
        .iter()
        .copied()
        .map(read_actor)
        .collect()
}

/// An id with a number: an attribute and its value, an ability and its level, a tag and its count.
#[repr(C)]
#[derive(Debug)]
pub struct SwAmount {
    /// What is meant.
    pub id: SwId,
    /// The number.
    pub value: f64,
}

/// An actor to spawn. Start from `sw_actor_spec`. What is left null is as the archetype has it.
#[repr(C)]
#[derive(Debug)]
pub struct SwActorSpec {
    /// The size of this struct.
    pub size: usize,
    /// Its archetype, or 0.
    pub archetype: SwId,
    /// Its team.
    pub team: *const i32,
    /// Where it stands.
    pub position: *const SwVec3,
    /// The way that it faces.
    pub facing: *const SwVec3,
    /// It is a sphere this large.
    pub radius: *const f64,
    /// What it has besides: attributes with their bases, abilities and effects with their levels, and tags.
    pub extras: *const SwAmount,
    /// How many extras there are.
    pub extra_count: usize,
}

impl SwActorSpec {
    pub(crate) unsafe fn read(spec: *const Self, ids: &Ids) -> Fallible<ActorSpec> {
        let it = required_struct(spec, "spec")?;
        let mut spec = ids
            .read_optional::<ArchetypeId>(it.archetype)?
            .map(ActorSpec::from)
            .unwrap_or_default();
        spec = it
            .team
            .as_ref()
            .copied()
            .map(Team)
            .into_iter()
            .fold(spec, ActorSpec::with_team);
        spec = it
            .position
            .as_ref()
            .copied()
            .into_iter()
            .fold(spec, ActorSpec::with_position);
        spec = it
            .facing
            .as_ref()
            .copied()
            .into_iter()
            .fold(spec, ActorSpec::with_facing);
        spec = it
            .radius
            .as_ref()
            .copied()
            .into_iter()
            .fold(spec, ActorSpec::with_radius);
        for &SwAmount { id, value } in array(it.extras, it.extra_count, "spec.extras")? {
            spec = match ids.kind(id)? {
                SwKind::Attribute => spec.with_attribute(ids.read(id)?, value),
                SwKind::Ability => spec.with_ability(ids.read(id)?, value),
                SwKind::Effect => spec.with_effect(ids.read(id)?, value),
                SwKind::Tag => spec.with_tag(ids.read(id)?),
                SwKind::Archetype | SwKind::Phase | SwKind::Field | SwKind::Shot => {
                    return Err(ids.refuse(id, "an attribute, an ability, an effect or a tag"));
                }
            };
        }
        Ok(spec)
    }
}

/// Where a trace struck.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SwHit {
    /// The actor struck, or 0.
    pub actor: SwActor,
    /// The point of impact.
    pub point: SwVec3,
    /// The surface's normal there.
    pub normal: SwVec3,
}

impl SwHit {
    unsafe fn read(hit: *const Self) -> Fallible<Option<Hit>> {
        let Some(hit) = hit.as_ref() else {
            return Ok(None);
        };
        Ok(Some(Hit::new(
            read_optional_actor(hit.actor)?,
            hit.point,
            hit.normal,
        )))
    }
}

impl From<Hit> for SwHit {
    fn from(hit: Hit) -> Self {
        Self {
            actor: write_actor(hit.actor),
            point: hit.point.into(),
            normal: hit.normal.into(),
        }
    }
}

/// Target data: actors, a point, a hit result, or nothing. Start from `sw_target`.
#[repr(C)]
#[derive(Debug)]
pub struct SwTarget {
    /// The size of this struct.
    pub size: usize,
    /// An actor, or 0.
    pub actor: SwActor,
    /// Further actors.
    pub actors: *const SwActor,
    /// How many further actors there are.
    pub actor_count: usize,
    /// A point, or null.
    pub point: *const SwVec3,
    /// A hit result, or null. It also stands for its actor and its point, if no others are given.
    pub hit: *const SwHit,
    /// The tick that the player was looking at, for lag compensation. A client fills in a 0.
    pub view_tick: u64,
    /// For `SW_ACTION_AIM`, the key of the only activation that the data may reach; or 0.
    pub key: u32,
}

impl SwTarget {
    pub(crate) unsafe fn read(target: *const Self) -> Fallible<Target> {
        let Some(it) = optional_struct(target, "target")? else {
            return Ok(Target::none());
        };
        if it.actor_count > Target::MAX_ACTORS {
            let cause = format_args!("target data names at most {} actors", Target::MAX_ACTORS);
            return Err(SwStatus::Limit.because(cause));
        }
        let (hit, further) = (
            SwHit::read(it.hit)?,
            read_actors(it.actors, it.actor_count, "target.actors")?,
        );
        let first = read_optional_actor(it.actor)?
            .or(hit.and_then(|hit| hit.actor).filter(|_| further.is_empty()));
        let point = it
            .point
            .as_ref()
            .map(|&point| point.into())
            .or(hit.map(|hit| hit.point));
        let mut target = Target::actors(first.into_iter().chain(further));
        target = point.into_iter().fold(target, Target::with_point);
        target = hit.into_iter().fold(target, Target::with_hit);
        Ok(if it.view_tick == 0 {
            target
        } else {
            target.with_view_tick(Tick(it.view_tick))
        })
    }
}

/// A `[context]` field with its value. The rules say which of the three values it has.
#[repr(C)]
#[derive(Debug, Default)]
pub struct SwField {
    /// The field.
    pub field: SwId,
    /// A number; or, for a flag, 1 if it is set.
    pub number: f64,
    /// A vector.
    pub vector: SwVec3,
    /// A tag.
    pub tag: SwId,
}

impl SwField {
    pub(crate) fn of(context: Option<&Context>, ids: &Ids, field: SwId) -> Fallible<Self> {
        let (id, set) = (
            ids.read(field)?,
            Self {
                field,
                ..Self::default()
            },
        );
        Ok(match context.and_then(|it| it.get(&ids.rules, id)) {
            Some(FieldValue::Flag) => Self { number: 1.0, ..set },
            Some(FieldValue::Number(number)) => Self { number, ..set },
            Some(FieldValue::Vector(vector)) => Self {
                vector: vector.into(),
                ..set
            },
            Some(FieldValue::Tag(tag)) => Self {
                tag: ids.write(tag),
                ..set
            },
            _ => Self::default(),
        })
    }

    fn set_in(&self, context: &mut Context, ids: &Ids) -> Fallible {
        let field = ids.read(self.field)?;
        let value = match ids.rules.field_kind(field) {
            Some(FieldKind::Flag) if self.number == 0.0 => return Ok(()),
            Some(FieldKind::Flag) => FieldValue::Flag,
            Some(FieldKind::Vector) => FieldValue::Vector(self.vector.into()),
            Some(FieldKind::Tag) => FieldValue::Tag(ids.read(self.tag)?),
            _ => FieldValue::Number(self.number),
        };
        Ok(context.set(&ids.rules, field, value)?)
    }
}

/// Who and what is behind an effect or a cue. Start from `sw_context`; every part is optional.
#[repr(C)]
#[derive(Debug)]
pub struct SwContext {
    /// The size of this struct.
    pub size: usize,
    /// The actor that is responsible.
    pub instigator: SwActor,
    /// The actor that did it physically: a turret, a trap.
    pub causer: SwActor,
    /// The ability that it goes back to.
    pub ability: SwId,
    /// The game's own id for the thing that it came from, such as an item; or 0.
    pub source_object: u64,
    /// Where it came from.
    pub origin: *const SwVec3,
    /// Where a trace struck.
    pub hit: *const SwHit,
    /// Further actors that took part.
    pub actors: *const SwActor,
    /// How many there are.
    pub actor_count: usize,
    /// The ruleset's own fields.
    pub fields: *const SwField,
    /// How many there are.
    pub field_count: usize,
}

impl SwContext {
    pub(crate) unsafe fn read(context: *const Self, ids: &Ids) -> Fallible<Context> {
        let Some(it) = optional_struct(context, "context")? else {
            return Ok(Context::new());
        };
        let mut context = Context::new()
            .with_instigator(read_optional_actor(it.instigator)?)
            .with_causer(read_optional_actor(it.causer)?)
            .with_ability(ids.read_optional(it.ability)?)
            .with_source_object(Some(it.source_object).filter(|&id| id != 0))
            .with_origin(it.origin.as_ref().map(|&origin| origin.into()))
            .with_hit(SwHit::read(it.hit)?)
            .with_actors(read_actors(it.actors, it.actor_count, "context.actors")?);
        for field in array(it.fields, it.field_count, "context.fields")? {
            field.set_in(&mut context, ids)?;
        }
        Ok(context)
    }
}

/// A parameter of an effect.
#[repr(C)]
#[derive(Debug)]
pub struct SwParam {
    /// Its name.
    pub name: *const c_char,
    /// Its value.
    pub value: f64,
}

/// An effect to apply. Start from `sw_effect_spec`.
#[repr(C)]
#[derive(Debug)]
pub struct SwEffectSpec {
    /// The size of this struct.
    pub size: usize,
    /// The effect.
    pub effect: SwId,
    /// Its source; or 0 for the actor that it is applied to.
    pub source: SwActor,
    /// Its level.
    pub level: f64,
    /// How many stacks it adds.
    pub stacks: u32,
    /// Its parameters.
    pub params: *const SwParam,
    /// How many there are.
    pub param_count: usize,
    /// Its context, or null.
    pub context: *const SwContext,
}

impl SwEffectSpec {
    pub(crate) unsafe fn read(spec: *const Self, ids: &Ids) -> Fallible<EffectSpec> {
        let it = required_struct(spec, "spec")?;
        let mut spec = EffectSpec::new(ids.read(it.effect)?)
            .with_level(it.level)
            .with_stacks(it.stacks)
            .with_context(SwContext::read(it.context, ids)?);
        for param in array(it.params, it.param_count, "spec.params")? {
            spec = spec.with_param(text(param.name, "param.name")?, param.value);
        }
        Ok(read_optional_actor(it.source)?
            .into_iter()
            .fold(spec, EffectSpec::with_source))
    }
}
