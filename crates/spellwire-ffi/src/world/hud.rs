//! What an interface asks on every frame.

use std::ffi::c_char;

use spellwire::{AbilityId, ActorId, EffectSummary, Reading, TagId, View, Why, WorldError};

use crate::*;

/// One number about an actor.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwReading {
    /// An attribute's current value.
    Value = 0,
    /// An attribute's value before lasting modifiers.
    Base = 1,
    /// How many times it has a tag, those below it included.
    TagCount = 2,
    /// The stacks of an effect.
    Stacks = 3,
    /// The seconds until an effect expires.
    Remaining = 4,
    /// 1 if an ability is running, else 0.
    Active = 5,
    /// How many living summons of an archetype it has.
    Summons = 6,
}

pub(crate) fn read_number(
    view: &dyn View,
    ids: &Ids,
    actor: SwActor,
    reading: u32,
    id: SwId,
) -> Fallible<f64> {
    use SwReading::{Active, Base, Remaining, Stacks, Summons, TagCount, Value};
    let reading = match choice(
        reading,
        &[Value, Base, TagCount, Stacks, Remaining, Active, Summons],
        "SwReading",
    )? {
        Value => Reading::Current(ids.read(id)?),
        Base => Reading::Base(ids.read(id)?),
        TagCount => Reading::Count(ids.read(id)?),
        Stacks => Reading::Stacks(ids.read(id)?),
        Remaining => Reading::Remaining(ids.read(id)?),
        Active => Reading::Active(ids.read(id)?),
        Summons => Reading::Summons(ids.read(id)?),
    };
    let actor = read_actor(actor)?;
    Ok(Some(view.read(actor, reading))
        .filter(|it| !it.is_nan())
        .ok_or(WorldError::NoSuchActor(actor))?)
}

/// The state of an ability's cooldown. Times are in seconds.
#[repr(C)]
#[derive(Debug)]
pub struct SwCooldown {
    /// The time until the ability can be used, the global cooldown included.
    pub remaining: f64,
    /// How much of a button to darken: from 1 as that wait begins, to 0.
    pub sweep: f64,
    /// The time until the next charge is back; 0 if none is out.
    pub recharge: f64,
    /// The whole time that this charge takes.
    pub duration: f64,
    /// The charges in hand.
    pub charges: u32,
    /// The charges that it has when none is out.
    pub max_charges: u32,
}

/// Why an ability cannot be used now.
#[repr(C)]
#[derive(Debug)]
pub struct SwDenial {
    /// The ability, tag or attribute that the reason names, or 0.
    pub cause: SwId,
    /// None if it can be used.
    pub reason: SwReason,
}

/// A lasting effect on an actor. Times are in seconds, and infinite if it does not expire.
#[repr(C)]
#[derive(Debug, Default)]
pub struct SwActiveEffect {
    /// The effect.
    pub effect: SwId,
    /// Who applied it last.
    pub source: SwActor,
    /// The game's own id for what it came from, or 0.
    pub source_object: u64,
    /// Its level.
    pub level: f64,
    /// The time until it expires.
    pub remaining: f64,
    /// The duration that its latest application gave it.
    pub duration: f64,
    /// Its stacks.
    pub stacks: u32,
    /// Names the instance on its actor.
    pub instance: u32,
    /// Whether `active_if` or `strongest` holds it back.
    pub is_inhibited: SwBool,
}

/// A cast in progress.
#[repr(C)]
#[derive(Debug)]
pub struct SwCast {
    /// The ability.
    pub ability: SwId,
    /// How far it has come, from 0 to 1.
    pub progress: f64,
    /// The seconds until it is complete. A client knows them only of its own actor, and has NaN for others.
    pub remaining: f64,
}

/// An attribute's current value. On a client, one that it is not told reads 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_value(
    world: *mut SwWorld,
    actor: SwActor,
    attribute: SwId,
    out: *mut f64,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| match state.client() {
        Some(client) => answer(
            out,
            read_number(
                client,
                &state.ids,
                actor,
                SwReading::Value as u32,
                attribute,
            )?,
        ),
        None => answer(
            out,
            state
                .world()?
                .value(read_actor(actor)?, state.ids.read(attribute)?)?,
        ),
    })
}

/// Any `SwReading` of an actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_read(
    world: *mut SwWorld,
    actor: SwActor,
    reading: u32,
    id: SwId,
    out: *mut f64,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        // A view still remembers an actor that has gone.
        state.known(actor)?;
        answer(
            out,
            read_number(state.view()?, &state.ids, actor, reading, id)?,
        )
    })
}

/// The present value of an instance's parameter, such as what is left of a shield.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_param(
    world: *mut SwWorld,
    actor: SwActor,
    instance: u32,
    name: *const c_char,
    out: *mut f64,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        answer(
            out,
            state
                .world()?
                .param(read_instance(actor, instance)?, text(name, "name")?)?,
        )
    })
}

/// The state of a cooldown. A client knows only its own actor's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_cooldown(
    world: *mut SwWorld,
    actor: SwActor,
    ability: SwId,
    out: *mut SwCooldown,
    size: usize,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let it = state
            .world()?
            .cooldown(read_actor(actor)?, state.ids.read(ability)?)?;
        let cooldown = SwCooldown {
            remaining: it.remaining.seconds(),
            sweep: it.sweep(),
            recharge: it.recharge.seconds(),
            duration: it.duration.seconds(),
            charges: it.charges,
            max_charges: it.max_charges,
        };
        answer_struct(out, size, cooldown)
    })
}

/// What a press would meet now, for greying out a button. The target may be null. `words` may be null
/// too, or else gets a few words for a player, such as `Not enough Mana`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_why_not(
    world: *mut SwWorld,
    actor: SwActor,
    ability: SwId,
    target: *const SwTarget,
    out: *mut SwDenial,
    words: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let (actor, ability, target) = (
            read_actor(actor)?,
            state.ids.read(ability)?,
            SwTarget::read(target)?,
        );
        let denial = match state.client() {
            Some(client) => client.why_not(actor, ability, &target)?,
            None => state.world()?.why_not(actor, ability, &target)?,
        };
        let why: Option<Why> = denial.map(|it| it.why());
        let (cause, reason) = why
            .map(|why| (cause_of(why, &state.ids), (&why).into()))
            .unwrap_or_default();
        answer(out, SwDenial { cause, reason })?;
        match why {
            _ if words.is_null() => Ok(()),
            Some(why) => fill_text(words, why.display(&state.ids.rules)),
            None => fill_text(words, ""),
        }
    })
}

impl State {
    /// The client, if it only observes this actor.
    fn observer(&self, actor: ActorId) -> Option<&spellwire_net::Client> {
        self.client().filter(|client| client.actor() != Some(actor))
    }
}

/// Fills a buffer of `SwActiveEffect` with an actor's instances, oldest first.
///
/// Of another actor, a client has one entry for each effect and source, without an instance or a
/// level, and only if the server sends effects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_effects(
    world: *mut SwWorld,
    actor: SwActor,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let (actor, ids) = (state.known(actor)?, &state.ids);
        let summary = |it: EffectSummary| SwActiveEffect {
            effect: ids.write(it.effect),
            source: write_actor(it.source),
            remaining: it.remaining.seconds(),
            duration: it.duration.seconds(),
            stacks: it.stacks,
            ..SwActiveEffect::default()
        };
        let instance = |it: spellwire::ActiveEffect| SwActiveEffect {
            source_object: it.source_object.unwrap_or(0),
            level: it.level,
            instance: it.handle.number(),
            is_inhibited: it.inhibited.into(),
            ..summary(EffectSummary::new(
                it.effect,
                Some(it.source),
                it.stacks,
                it.remaining,
                it.duration,
            ))
        };
        match state.observer(actor) {
            Some(client) => fill(out, client.effect_summaries(actor).map(summary)),
            None => fill(out, state.world()?.effects(actor).map(instance)),
        }
    })
}

/// Fills a buffer of `SwCast` with an actor's casts in progress.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_casts(
    world: *mut SwWorld,
    actor: SwActor,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let (actor, ids) = (state.known(actor)?, &state.ids);
        if let (Some(client), Role::Client(guest)) = (state.observer(actor), &state.role) {
            let row = client.nameplate(actor).map(|row| {
                let position = usize::try_from(row.reference().saturating_sub(1)).ok();
                let ability = position
                    .map(AbilityId::from_index)
                    .filter(|&it| ids.rules.contains(it));
                SwCast {
                    ability: ids.write_optional(ability),
                    progress: row.progress(guest.now),
                    remaining: f64::NAN,
                }
            });
            return fill(out, row);
        }
        let world = state.world()?;
        let casts = world.casts(actor).map(|it| {
            let (remaining, whole) = (
                (it.ends - world.now()).seconds(),
                (it.ends - it.started).seconds(),
            );
            SwCast {
                ability: ids.write(it.ability),
                progress: 1.0 - (remaining / whole).min(1.0),
                remaining,
            }
        });
        fill(out, casts)
    })
}

/// Fills a buffer of `SwAmount` with an actor's abilities and their levels. A client knows only its own actor's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_abilities(
    world: *mut SwWorld,
    actor: SwActor,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let actor = state.known(actor)?;
        let abilities = state.world().into_iter().flat_map(|it| it.abilities(actor));
        fill(
            out,
            abilities.map(|(id, value)| SwAmount {
                id: state.ids.write(id),
                value,
            }),
        )
    })
}

/// Fills a buffer of `SwAmount` with an actor's tags, parents too, and their counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_tags(
    world: *mut SwWorld,
    actor: SwActor,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let actor = state.known(actor)?;
        let flatten = |(tag, count): (TagId, u32)| SwAmount {
            id: state.ids.write(tag),
            value: count.into(),
        };
        match state.client() {
            Some(client) => fill(out, client.tags(actor).map(flatten)),
            None => fill(out, state.world()?.tags(actor).map(flatten)),
        }
    })
}

/// Fills a buffer of `SwId` with the looping cues on an actor, each as often as it plays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_looping_cues(
    world: *mut SwWorld,
    actor: SwActor,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let (actor, flatten) = (state.known(actor)?, |cue: TagId| state.ids.write(cue));
        match state.client() {
            Some(client) => fill(out, client.looping_cues(actor).map(flatten)),
            None => fill(out, state.world()?.looping_cues(actor).map(flatten)),
        }
    })
}
