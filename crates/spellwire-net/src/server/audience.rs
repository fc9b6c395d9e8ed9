//! One group: its members, the indices that stand for them, and its frame.

use std::collections::BTreeSet;

use spellwire::{AbilityId, ActorId, Context, Rules, TagId, Tick, World};
use spellwire_wire::{NetIndex, PackageMap, Wire, WireError, Writer};

use super::frame::{Frame, Key, News};
use super::portrait::{Portrait, Portraits};
use crate::field::Field;
use crate::protocol::{self, Cast, Cue, Member, RecordKind, Update};
use crate::{CastBroadcast, ContextCodec, ServerConfig};

#[derive(Debug, Default)]
pub(super) struct Audience {
    map: PackageMap<ActorId>,
    members: BTreeSet<ActorId>,
    /// Those who entered in this frame, whose records say all there is to say.
    newcomers: BTreeSet<ActorId>,
    pub frame: Frame,
}

impl Audience {
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn begin_frame(&mut self) {
        self.frame.clear();
        self.newcomers.clear();
    }

    pub fn enter(&mut self, world: &World, actor: ActorId, portrait: &Portrait) {
        let mut member = member(world, self.map.assign(actor), actor, portrait);
        self.members.insert(actor);
        self.newcomers.insert(actor);
        self.record(News::Roster, RecordKind::Enter, |w| {
            member.wire(w, world.rules())
        });
    }

    pub fn leave(&mut self, actor: ActorId) {
        self.members.remove(&actor);
        if let Some(mut index) = self.map.release(&actor) {
            self.record(News::Roster, RecordKind::Leave, |writer| index.wire(writer));
        }
    }

    pub fn cue(
        &mut self,
        rules: &Rules,
        config: &ServerConfig,
        actor: ActorId,
        cue: TagId,
        value: f64,
        context: &Context,
    ) {
        let Some(index) = self.map.index(&actor) else {
            return;
        };
        let contexts = ContextCodec::new(rules, &self.map)
            .with_instigator(config.instigators)
            .with_causer(config.causers);
        // A context whose positions are too far out for the wire must not take the cue with it.
        for context in [context.clone(), Context::new()] {
            let mut cue = Cue {
                index,
                cue,
                value: shortened(value),
                context,
            };
            let bytes = &mut self.frame.records.bytes;
            if protocol::write(bytes, RecordKind::Cue, |w| cue.wire(w, rules, contexts)).is_ok() {
                return self.frame.records.label(News::Cue(actor));
            }
        }
    }

    /// Tells of a cast's start if it has a tick, and else of its stop.
    pub fn cast(
        &mut self,
        rules: &Rules,
        actor: ActorId,
        ability: AbilityId,
        began: Option<Tick>,
        over: bool,
    ) {
        if !self.newcomers.contains(&actor)
            && let Some(index) = self.map.index(&actor)
        {
            let mut cast = Cast {
                over,
                broadcast: broadcast(rules, index, ability, began),
            };
            self.record(News::Cast(actor), RecordKind::Cast, |writer| {
                cast.wire(writer)
            });
        }
    }

    pub fn change(&mut self, rules: &Rules, key: Key, portrait: &Portrait) {
        let out = &mut self.frame.updates.bytes;
        if !self.newcomers.contains(&key.0) && write_update(&self.map, rules, key, portrait, out) {
            self.frame.updates.label(key);
        }
    }

    /// Appends the present value of a field, if its actor is still a member.
    pub fn repeat(
        &self,
        rules: &Rules,
        key: Key,
        portraits: &Portraits,
        out: &mut Vec<u8>,
    ) -> bool {
        let portrait = portraits.get(&key.0);
        portrait.is_some_and(|portrait| write_update(&self.map, rules, key, portrait, out))
    }

    /// Makes sure that the frame has its [`Frame::roster`].
    pub fn prepare_roster(
        &mut self,
        world: &World,
        portraits: &Portraits,
    ) -> Result<(), WireError> {
        if !self.frame.roster.is_empty() {
            return Ok(());
        }
        let member = |actor| {
            let index = self.map.index(actor)?;
            Some(member(world, index, *actor, portraits.get(actor)?))
        };
        let mut members = self.members.iter().filter_map(member).collect();
        protocol::write_long(&mut self.frame.roster, RecordKind::Roster, |writer| {
            Member::wire_all(writer, &mut members, world.rules())
        })
    }

    fn record(
        &mut self,
        news: News,
        kind: RecordKind,
        body: impl FnOnce(&mut Writer<'_>) -> Result<(), WireError>,
    ) {
        let written = protocol::write_long(&mut self.frame.records.bytes, kind, body);
        debug_assert_eq!(
            written,
            Ok(()),
            "all that a world holds fits a {kind:?} record"
        );
        self.frame.records.label(news);
    }
}

fn write_update(
    map: &PackageMap<ActorId>,
    rules: &Rules,
    (actor, field): Key,
    portrait: &Portrait,
    out: &mut Vec<u8>,
) -> bool {
    let Some(index) = map.index(&actor) else {
        return false;
    };
    let bytes = if field == Field::GameState {
        portrait.game_state.clone()
    } else {
        Vec::new()
    };
    let mut update = Update {
        index,
        field,
        value: portrait.value(field),
        bytes,
    };
    let start = out.len();
    update
        .wire(&mut Writer::new(out), rules)
        .inspect_err(|_| out.truncate(start))
        .is_ok()
}

fn member(world: &World, index: NetIndex, actor: ActorId, portrait: &Portrait) -> Member {
    let rules = world.rules();
    let casts = world.casts(actor).map(|cast| {
        let began = rules.tick_rate().tick_at(cast.started);
        broadcast(rules, index, cast.ability, Some(began))
    });

    Member {
        index,
        actor,
        fields: portrait.fields.clone(),
        game_state: portrait.game_state.clone(),
        casts: casts.collect(),
    }
}

fn broadcast(
    rules: &Rules,
    index: NetIndex,
    ability: AbilityId,
    began: Option<Tick>,
) -> CastBroadcast {
    let caster = index.0.cast_signed();
    let reference = ability.index() as i64 + 1;
    let Some(tick) = began else {
        return CastBroadcast::stop(caster, reference);
    };
    // The receiver reckons with the tick's wrap.
    CastBroadcast::start(caster, reference, tick.0 as u32)
        .with_consumable(rules.is_consumable(ability))
}

/// A cue's value as observers get it: to a hundredth, or, below 1, to seven digits.
fn shortened(value: f64) -> f64 {
    match value.abs() {
        ..1.0 => f64::from(value as f32),
        1.0..1e6 => (value * 100.0).round() / 100.0,
        _ => value,
    }
}
