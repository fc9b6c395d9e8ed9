//! Events as flat records.

mod batch;
mod kind;

use spellwire::{Context, Detail, Emitted, Event, EventKind, Vec3};

pub(crate) use self::batch::{Batch, Entry, Kept, Notice};
pub use self::kind::SwEventType;
use crate::*;

/// Something that happened. A field that its type does not use is 0.
#[repr(C)]
#[derive(Debug, Default)]
pub struct SwEvent {
    /// What happened.
    pub kind: SwEventType,
    /// Why it was refused, cancelled or disconnected.
    pub reason: SwReason,
    /// Names the event when you ask for its text or its details, until the next step.
    pub serial: u64,
    /// The effect's target, or the ability's owner.
    pub actor: SwActor,
    /// The effect, ability, cue, attribute, phase or archetype that it is about.
    pub subject: SwId,
    /// Who applied the effect; or the instigator of a cue or a modifier.
    pub source: SwActor,
    /// What the reason names; or the effect, else the ability, behind a cue or a modifier.
    pub cause: SwId,
    /// An amount, a new value, a count or seconds.
    pub value: f64,
    /// What an attribute was before.
    pub previous: f64,
    /// The key of the actor's own command, if the event follows from one.
    pub key: u32,
    /// The effect's instance on the actor.
    pub instance: u32,
}

impl SwEvent {
    #[inline(always)]
    fn new(entry: Entry<'_>, serial: u64, ids: &Ids) -> Self {
        let flat = Self {
            serial,
            ..Self::default()
        };
        match entry {
            Entry::World(event) => flat.describing(event, ids),
            Entry::Connection(it) => Self {
                kind: it.kind,
                reason: it.reason,
                actor: write_actor(it.actor),
                ..flat
            },
        }
    }

    #[inline(always)]
    fn describing(mut self, event: &Event, ids: &Ids) -> Self {
        self.kind = event.kind.event_type().into();
        self.actor = write_actor(event.actor);
        self.key = event.key.map_or(0, |key| key.get());
        self.source = write_actor(event.source());
        self.instance = event.handle().map_or(0, |handle| handle.number());
        self.value = f64::from(event.cast_finished() == Some(true));
        event.kind.for_each_detail(
            #[inline(always)]
            |name, detail| self.take(name, detail, ids),
        );
        if let Some(why) = event.why() {
            (self.reason, self.cause) = ((&why).into(), cause_of(why, ids));
        }
        self
    }

    /// Inlined into each kind's arm, where the name and the type are constants.
    #[inline(always)]
    fn take(&mut self, name: &str, detail: Detail<'_>, ids: &Ids) {
        match detail {
            Detail::Effect(&id) => self.subject = ids.write(id),
            Detail::Ability(&id) => self.subject = ids.write(id),
            Detail::Tag(&id) => self.subject = ids.write(id),
            Detail::Attribute(&id) => self.subject = ids.write(id),
            Detail::Phase(&id) => self.subject = ids.write(id),
            Detail::Archetype(&id) => self.subject = ids.write(id),
            Detail::Shot(shot) => {
                (self.subject, self.cause) =
                    (ids.write(shot.kind), ids.write_optional(shot.ability))
            }
            Detail::Emitted(it) => self.subject = ids.write(it.effect.effect()),
            Detail::Actor(&actor) => self.source = write_actor(actor),
            Detail::Refusal(reason) => self.reason = reason.into(),
            Detail::Rejection(reason) => self.reason = reason.into(),
            Detail::Number(&number) if name == "previous" => self.previous = number,
            Detail::Number(&number) => self.value = number,
            Detail::Count(&count) => self.value = count.into(),
            Detail::Time(time) => self.value = time.seconds(),
            Detail::Context(context) => {
                self.source = write_actor(context.instigator());
                self.cause = context
                    .effect()
                    .map_or(ids.write_optional(context.ability()), |it| ids.write(it));
            }
            _ => {}
        }
    }
}

/// The rarer parts of an event. A part that it does not have is 0.
#[repr(C)]
#[derive(Debug, Default)]
pub struct SwEventDetails {
    /// The player, on a server's own events.
    pub player: u64,
    /// The connection, on a server's own events.
    pub connection: u64,
    /// The task that timed out.
    pub task: u64,
    /// The context's ability.
    pub ability: SwId,
    /// The context's causer.
    pub causer: SwActor,
    /// The context's source object.
    pub source_object: u64,
    /// Whether `origin` is set.
    pub has_origin: SwBool,
    /// Whether `point` is set.
    pub has_point: SwBool,
    /// Whether `hit` is set.
    pub has_hit: SwBool,
    /// Tells a shot from the actor's others.
    pub shot: u32,
    /// The context's origin, or where a shot starts.
    pub origin: SwVec3,
    /// The point aimed at, where a shot's range ends, or where it stopped.
    pub point: SwVec3,
    /// The hit result of the context or the target data.
    pub hit: SwHit,
    /// The speed of a shot, or of what was emitted.
    pub speed: f64,
    /// The radius of a shot.
    pub radius: f64,
}

impl SwEventDetails {
    fn take(&mut self, detail: Detail<'_>, ids: &Ids) {
        match detail {
            Detail::Task(task) => self.task = task.0,
            Detail::ShotId(shot) => self.shot = shot.0,
            Detail::Position(&at) => self.place(None, Some(at), None),
            Detail::Target(target) => self.place(None, target.as_point(), target.as_hit()),
            Detail::Shot(shot) => {
                (self.shot, self.speed, self.radius) = (shot.id.0, shot.speed, shot.radius);
                self.ability = ids.write_optional(shot.ability);
                self.place(Some(shot.from), Some(shot.to), None);
            }
            Detail::Emitted(it) => {
                self.take(Detail::Context(it.effect.context()), ids);
                self.speed = it.speed.unwrap_or(0.0);
                self.place(None, it.point, None);
            }
            Detail::Context(it) => {
                (self.ability, self.causer) =
                    (ids.write_optional(it.ability()), write_actor(it.causer()));
                self.source_object = it.source_object().unwrap_or(0);
                self.place(it.origin(), it.point(), it.hit());
            }
            _ => {}
        }
    }

    fn place(&mut self, origin: Option<Vec3>, point: Option<Vec3>, hit: Option<spellwire::Hit>) {
        if let Some(origin) = origin {
            (self.has_origin, self.origin) = (1, origin.into());
        }
        if let Some(point) = point {
            (self.has_point, self.point) = (1, point.into());
        }
        if let Some(hit) = hit {
            (self.has_hit, self.hit) = (1, hit.into());
        }
    }
}

impl<'a> Entry<'a> {
    fn find<T>(self, pick: impl Fn(Detail<'a>) -> Option<T>) -> Option<T> {
        let mut found = None;
        if let Self::World(event) = self {
            event
                .kind
                .for_each_detail(|_, detail| found = found.take().or_else(|| pick(detail)));
        }
        found
    }

    fn context(self) -> Option<&'a Context> {
        self.find(|detail| match detail {
            Detail::Context(context) => Some(context),
            Detail::Emitted(it) => Some(it.effect.context()),
            _ => None,
        })
    }

    fn emitted(self) -> Option<&'a Emitted> {
        match self {
            Self::World(Event {
                kind: EventKind::Emitted(emitted),
                ..
            }) => Some(emitted),
            Self::World(_) | Self::Connection(_) => None,
        }
    }
}

unsafe fn ask(
    world: *mut SwWorld,
    serial: u64,
    error: *mut SwError,
    body: impl FnOnce(Entry<'_>, &Ids) -> Fallible,
) -> SwStatus {
    enter(world, error, |state| {
        state
            .batch
            .get(serial)
            .and_then(|(entry, ids)| body(entry, ids))
    })
}

/// Fills a buffer of `SwEvent` with the events of the latest step of the world, its server or its
/// client, oldest first. They stay until the next step, so a buffer that is too short loses none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_events(
    world: *mut SwWorld,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| state.batch.flatten_into(out))
}

/// An event as one line of text, for a log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_event_text(
    world: *mut SwWorld,
    serial: u64,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    ask(world, serial, error, |entry, ids| match entry {
        Entry::World(event) => fill_text(out, event.display(&ids.rules)),
        Entry::Connection(it) => {
            let mut line = format!("{:?}", it.kind);
            line.extend((it.connection != 0).then(|| format!(" connection {}", it.connection)));
            line.extend(it.actor.map(|actor| format!(" {actor}")));
            if it.reason != SwReason::None {
                line += &format!(": {}", String::from_utf8_lossy(&it.bytes));
            }
            fill_text(out, line)
        }
    })
}

/// An event's reason in a few words for a player, such as `Not enough Mana` or a condition's
/// `message`. It is empty unless an ability or a connection was refused or ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_event_reason(
    world: *mut SwWorld,
    serial: u64,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    ask(world, serial, error, |entry, ids| match entry {
        Entry::World(event) if let Some(why) = event.why() => {
            fill_text(out, why.display(&ids.rules))
        }
        Entry::Connection(it) if it.reason != SwReason::None => {
            fill_text(out, String::from_utf8_lossy(&it.bytes))
        }
        Entry::World(_) | Entry::Connection(_) => fill_text(out, ""),
    })
}

/// The rarer parts of an event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_event_details(
    world: *mut SwWorld,
    serial: u64,
    out: *mut SwEventDetails,
    size: usize,
    error: *mut SwError,
) -> SwStatus {
    ask(world, serial, error, |entry, ids| {
        let mut details = SwEventDetails::default();
        match entry {
            Entry::World(event) => event
                .kind
                .for_each_detail(|_, detail| details.take(detail, ids)),
            Entry::Connection(it) => {
                (details.player, details.connection) = (it.player, it.connection)
            }
        }
        answer_struct(out, size, details)
    })
}

/// A field of an event's context, such as a flag for a critical hit. Its `field` is 0 if it is not set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_event_field(
    world: *mut SwWorld,
    serial: u64,
    field: SwId,
    out: *mut SwField,
    error: *mut SwError,
) -> SwStatus {
    ask(world, serial, error, |entry, ids| {
        answer(out, SwField::of(entry.context(), ids, field)?)
    })
}

/// Fills a buffer of `SwActor` with those that an event aims at, or with its context's further actors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_event_actors(
    world: *mut SwWorld,
    serial: u64,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    ask(world, serial, error, |entry, _| {
        let actors = entry.find(|detail| match detail {
            Detail::Target(target) => Some(target.as_actors()),
            Detail::Emitted(it) => Some(it.target.as_slice()),
            Detail::Context(context) => Some(context.actors()),
            _ => None,
        });
        fill(
            out,
            actors.unwrap_or_default().iter().copied().map(write_actor),
        )
    })
}

/// The bytes of a message, or the name that an `emit` step gives what it hands over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_event_bytes(
    world: *mut SwWorld,
    serial: u64,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    ask(world, serial, error, |entry, _| match entry {
        Entry::Connection(it) if it.kind == SwEventType::Message => fill_bytes(out, &it.bytes),
        Entry::Connection(_) | Entry::World(_) => {
            fill_bytes(out, entry.emitted().map_or(&[], |it| it.kind.as_bytes()))
        }
    })
}

/// What an `SW_EVENT_TYPE_EMITTED` event hands over, as a new handle to keep until it lands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_event_payload(
    world: *mut SwWorld,
    serial: u64,
    out: *mut *mut SwPayload,
    error: *mut SwError,
) -> SwStatus {
    ask(world, serial, error, |entry, _| {
        create(out, || match entry.emitted() {
            Some(it) => Ok(SwPayload(it.effect.clone())),
            None => Err(SwStatus::Invalid.because("only an `emitted` event has a payload")),
        })
    })
}
