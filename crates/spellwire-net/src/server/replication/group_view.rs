//! One room of a group: its members, the indices that stand for them, and its frame.

use std::collections::BTreeSet;

use spellwire::internals::state::DetailMut;
use spellwire::{AbilityId, ActiveCast, ActorId, Context, EventKind, Rules, Tick, Time, World};
use spellwire_wire::{NetIndex, PackageMap, Wire, WireError, Writer};

use super::actor::{ReplicatedActor, ReplicatedActors};
use super::cadence::Cadence;
use super::frame::{FieldKey, Frame, News, Rank};
use crate::protocol::codec;
use crate::protocol::field::{self, Field};
use crate::protocol::{self, Cast, Member, RecordKind, SharedEvent, ShotStop, Update};
use crate::{CastBroadcast, ContextCodec, ServerConfig};

/// What became of a cast.
#[derive(Clone, Copy)]
pub(in crate::server) enum CastNews {
    /// It is `over` if it ended on the tick that it began.
    Started {
        tick: Tick,
        time: Time,
        over: bool,
        finished: bool,
    },
    Stopped {
        finished: bool,
    },
}

#[derive(Debug, Default)]
pub(in crate::server) struct GroupView {
    map: PackageMap<ActorId>,
    members: BTreeSet<ActorId>,
    /// Those who entered in this frame, whose records have all their fields.
    newcomers: BTreeSet<ActorId>,
    cadence: Cadence,
    pub frame: Frame,
}

impl GroupView {
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn begin_frame(&mut self, send_rate: u32) {
        self.cadence.begin_send(send_rate);
        self.frame.clear();
        self.newcomers.clear();
    }

    /// Gives an actor its index. All of a frame's newcomers get theirs before any is introduced,
    /// since one's fields may name another.
    pub fn admit(&mut self, actor: ActorId) {
        self.map.assign(actor);
        self.members.insert(actor);
        self.newcomers.insert(actor);
    }

    pub fn contains(&self, actor: ActorId) -> bool {
        self.members.contains(&actor)
    }

    pub fn is_newcomer(&self, actor: ActorId) -> bool {
        self.newcomers.contains(&actor)
    }

    /// Tells all about a newcomer, with those of its `casts` that no record of this frame starts.
    pub fn introduce(
        &mut self,
        rules: &Rules,
        actor: ActorId,
        replicated: &ReplicatedActor,
        casts: impl Iterator<Item = ActiveCast>,
    ) {
        if let Some(mut member) = self.member(rules, actor, replicated, casts) {
            self.record((Rank::Arrival, News::Roster), RecordKind::Enter, |w| {
                member.wire(w, rules)
            });
        }
    }

    /// Sends the fields that were held back until the actor that they name came into view.
    pub fn reveal_sources(&mut self, rules: &Rules, actors: &ReplicatedActors) {
        if self.newcomers.is_empty() {
            return;
        }
        for &actor in self.members.difference(&self.newcomers) {
            let Some(replicated) = actors.get(&actor) else {
                continue;
            };
            for &(field, _) in &replicated.fields {
                let updates = &mut self.frame.updates;
                if field
                    .source()
                    .is_some_and(|it| self.newcomers.contains(&it))
                    && write_update(
                        &self.map,
                        rules,
                        (actor, field),
                        replicated,
                        &mut updates.bytes,
                    )
                {
                    updates.label((actor, field));
                }
            }
        }
    }

    /// Tells where a member is, if that is `urgent`, or it is moving and has its turn.
    pub fn sight(
        &mut self,
        rules: &Rules,
        actor: ActorId,
        replicated: &ReplicatedActor,
        urgent: bool,
    ) {
        let Some((seen, index)) = replicated.sighting.zip(self.map.index(&actor)) else {
            return;
        };
        let has_turn = seen.is_moving && self.cadence.take_turn(index);
        if !has_turn && !urgent {
            return;
        }
        let mut update = Update {
            index,
            field: Field::Sighting,
            sighting: seen.shortened(),
            ..Update::default()
        };
        if append(&mut update, rules, &mut self.frame.updates.bytes) {
            self.frame.updates.label((actor, Field::Sighting));
        }
    }

    pub fn stop_shot(&mut self, rules: &Rules, rank: Rank, mut stop: ShotStop) {
        let bytes = &mut self.frame.records.bytes;
        if protocol::write(bytes, RecordKind::ShotStop, |w| stop.wire(w, rules)).is_ok() {
            self.frame.records.label((rank, News::Event(stop.shooter)));
        }
    }

    /// `how` is the record that says so: `Leave` or `Vanish`.
    pub fn leave(&mut self, actor: ActorId, how: RecordKind) {
        self.members.remove(&actor);
        if let Some(mut index) = self.map.release(&actor) {
            let label = (Rank::Departure, News::Roster);
            self.record(label, how, |writer| index.wire(writer));
        }
    }

    /// Tells observers of an event, with its numbers shortened.
    pub fn event(
        &mut self,
        rules: &Rules,
        config: &ServerConfig,
        (rank, actor): (Rank, ActorId),
        kind: &EventKind,
        age: u32,
    ) {
        let Some(index) = self.map.index(&actor) else {
            return;
        };
        let contexts = ContextCodec::new(rules, &self.map)
            .with_instigator(config.instigators)
            .with_causer(config.causers);
        let is_cue = matches!(kind, EventKind::Cue { .. });
        let news = if is_cue {
            News::Cue(actor)
        } else {
            News::Event(actor)
        };
        // A context whose positions are too far out for the wire must not take the event with it.
        for keeps_context in [true, false] {
            let mut kind = kind.clone();
            codec::event::edit(&mut kind, |detail| {
                if let DetailMut::Number(number) = detail {
                    *number = shortened(*number);
                } else if let DetailMut::Context(context) = detail
                    && !keeps_context
                {
                    *context = Context::new();
                }
            });
            let (mut event, bytes) = (
                SharedEvent { index, kind, age },
                &mut self.frame.records.bytes,
            );
            if protocol::write(bytes, RecordKind::Event, |w| event.wire(w, rules, contexts)).is_ok()
            {
                return self.frame.records.label((rank, news));
            }
        }
    }

    pub fn cast(
        &mut self,
        rules: &Rules,
        (rank, actor): (Rank, ActorId),
        ability: AbilityId,
        news: CastNews,
    ) {
        if let Some(index) = self.map.index(&actor) {
            let mut cast = cast(rules, index, ability, news);
            self.record((rank, News::Event(actor)), RecordKind::Cast, |w| {
                cast.wire(w)
            });
        }
    }

    pub fn change(&mut self, rules: &Rules, key: FieldKey, replicated: &ReplicatedActor) {
        if write_update(
            &self.map,
            rules,
            key,
            replicated,
            &mut self.frame.updates.bytes,
        ) {
            self.frame.updates.label(key);
        }
    }

    /// Appends the present value of a field, if its actor is still a member.
    pub fn repeat(
        &self,
        rules: &Rules,
        key: FieldKey,
        actors: &ReplicatedActors,
        out: &mut Vec<u8>,
    ) -> bool {
        let replicated = actors.get(&key.0);
        replicated.is_some_and(|replicated| write_update(&self.map, rules, key, replicated, out))
    }

    /// Makes sure that the frame has its [`Frame::roster`].
    pub fn prepare_roster(
        &mut self,
        world: &World,
        actors: &ReplicatedActors,
    ) -> Result<(), WireError> {
        if !self.frame.roster.is_empty() {
            return Ok(());
        }
        let member = |&actor| {
            self.member(
                world.rules(),
                actor,
                actors.get(&actor)?,
                world.casts(actor),
            )
        };
        let mut members = self.members.iter().filter_map(member).collect();
        protocol::write_long(&mut self.frame.roster, RecordKind::Roster, |writer| {
            Member::wire_all(writer, &mut members, world.rules())
        })
    }

    fn member(
        &self,
        rules: &Rules,
        actor: ActorId,
        replicated: &ReplicatedActor,
        casts: impl Iterator<Item = ActiveCast>,
    ) -> Option<Member> {
        let index = self.map.index(&actor)?;
        let casts = casts.map(|running| {
            let news = CastNews::Started {
                tick: rules.tick_rate().tick_at(running.started),
                time: running.ends - running.started,
                over: false,
                finished: false,
            };
            cast(rules, index, running.ability, news)
        });
        let fields = replicated.fields.iter().copied();
        Some(Member {
            index,
            actor,
            archetype: replicated.archetype,
            fields: fields
                .filter(|&(field, _)| is_public(&self.map, field))
                .collect(),
            game_state: replicated.game_state.clone(),
            casts: casts.collect(),
            sighting: replicated.sighting.unwrap_or_default(),
        })
    }

    fn record(
        &mut self,
        label: (Rank, News),
        kind: RecordKind,
        body: impl FnOnce(&mut Writer<'_>) -> Result<(), WireError>,
    ) {
        let written = protocol::write_long(&mut self.frame.records.bytes, kind, body);
        debug_assert_eq!(
            written,
            Ok(()),
            "all that a world holds fits a {kind:?} record"
        );
        self.frame.records.label(label);
    }
}

/// Whether a field names no actor from outside the group.
fn is_public(map: &PackageMap<ActorId>, field: Field) -> bool {
    field
        .source()
        .is_none_or(|source| map.index(&source).is_some())
}

fn write_update(
    map: &PackageMap<ActorId>,
    rules: &Rules,
    (actor, field): FieldKey,
    replicated: &ReplicatedActor,
    out: &mut Vec<u8>,
) -> bool {
    let Some(index) = map.index(&actor).filter(|_| is_public(map, field)) else {
        return false;
    };
    let bytes = if field == Field::GameState {
        replicated.game_state.clone()
    } else {
        Vec::new()
    };
    let mut update = Update {
        index,
        field,
        value: field::value_in(&replicated.fields, field),
        bytes,
        sighting: replicated.sighting.unwrap_or_default(),
    };
    append(&mut update, rules, out)
}

fn append(update: &mut Update, rules: &Rules, out: &mut Vec<u8>) -> bool {
    let start = out.len();
    update
        .wire(&mut Writer::new(out), rules)
        .inspect_err(|_| out.truncate(start))
        .is_ok()
}

fn cast(rules: &Rules, index: NetIndex, ability: AbilityId, news: CastNews) -> Cast {
    let caster = index.0.cast_signed();
    let reference = ability.index() as i64 + 1;
    match news {
        CastNews::Started {
            tick,
            time,
            over,
            finished,
        } => Cast {
            over,
            finished,
            // The receiver reckons with the tick's wrap.
            broadcast: CastBroadcast::start(caster, reference, tick.0 as u32)
                .with_consumable(rules.is_consumable(ability)),
            time,
        },
        CastNews::Stopped { finished } => Cast {
            finished,
            broadcast: CastBroadcast::stop(caster, reference),
            ..Cast::default()
        },
    }
}

/// An event's number as observers get it: to a hundredth, or, below 1, to seven digits.
fn shortened(value: f64) -> f64 {
    match value.abs() {
        ..1.0 => f64::from(value as f32),
        1.0..1e6 => (value * 100.0).round() / 100.0,
        _ => value,
    }
}
