//! The other actors, as the client last heard of them.

mod nameplate;
mod nameplates;

use std::collections::{BTreeSet, VecDeque};

use foldhash::HashMap;
pub use nameplate::{CastInfo, Nameplate};
pub use nameplates::Nameplates;
use spellwire::{ActorId, ArchetypeId, Body, Rules};
use spellwire_wire::{NetIndex, PackageMap, WireError};

use super::ClientEvent;
use super::ongoing::Casts;
use super::outbox::Outbox;
use super::space::track::Track;
use crate::limits::MAX_HIDDEN_REMEMBERED;
use crate::protocol::field::{self, Field};
use crate::protocol::{Beat, Member, Update};
use crate::{CastBroadcast, ClientConfig};

#[derive(Debug)]
pub(super) struct Replica {
    actor: ActorId,
    pub archetype: Option<ArchetypeId>,
    /// Sorted, each with the beat of its value, so that an old packet overwrites nothing.
    fields: Vec<(Field, f64, Beat)>,
    /// Until this beat, all is known from the record that brought the actor.
    entered_at: Beat,
    pub game_state: (Beat, Vec<u8>),
    pub casts: Casts,
    pub track: Track,
}

impl Replica {
    pub fn value(&self, field: Field) -> f64 {
        self.place(field).map_or(0.0, |place| self.fields[place].1)
    }

    pub fn body(&self) -> Body {
        field::body(self.value(Field::Radius), self.value(Field::Body))
    }

    pub fn summoner(&self) -> Option<ActorId> {
        // It sorts last.
        let (Field::Summoner(summoner), ..) = *self.fields.last()? else {
            return None;
        };
        Some(summoner)
    }

    /// The fields that are not 0.
    pub fn fields(&self) -> impl Iterator<Item = (Field, f64)> {
        self.fields
            .iter()
            .map(|&(field, value, _)| (field, value))
            .filter(|&(_, value)| value != 0.0)
    }

    fn place(&self, field: Field) -> Result<usize, usize> {
        self.fields
            .binary_search_by_key(&field, |&(field, ..)| field)
    }

    /// Ends what the game still shows on the actor.
    fn close(&mut self, outbox: &mut Outbox) {
        let actor = self.actor;
        outbox.end_cues(actor, self.fields());
        self.casts
            .drain(..)
            .for_each(|ability| outbox.show_cast_stopped(actor, ability, false));
        self.fields.clear();
    }
}

#[derive(Debug)]
pub(super) struct Replicas {
    pub map: PackageMap<ActorId>,
    pub actors: BTreeSet<ActorId>,
    /// By index, because that is how every update and cast names them.
    replicas: HashMap<NetIndex, Replica>,
    /// While a roster is read, those that stay in view and have not got their new index yet.
    staying: HashMap<ActorId, Replica>,
    /// Those that have hidden, as they were last seen, in the order of their hiding.
    hidden: VecDeque<Replica>,
    pub nameplates: Nameplates,
    /// The client's own actor, whose replica stays empty.
    own: Option<ActorId>,
    /// Packets up to this beat use indices or rules that are no more.
    pub void_until: Beat,
    pub has_roster: bool,
}

impl Replicas {
    pub fn new(rules: &Rules, config: &ClientConfig) -> Self {
        let mut nameplates = Nameplates::new(rules.tick_rate());
        nameplates.set_interpolation_delay(config.interpolation_delay);
        Self {
            map: PackageMap::new(),
            actors: BTreeSet::new(),
            replicas: HashMap::default(),
            staying: HashMap::default(),
            hidden: VecDeque::new(),
            nameplates,
            own: None,
            void_until: Beat::MIN,
            has_roster: false,
        }
    }

    pub fn get(&self, actor: ActorId) -> Option<&Replica> {
        self.replicas.get(&self.map.index(&actor)?)
    }

    /// An actor that is in view, or else has hidden.
    pub fn last_known(&self, actor: ActorId) -> Option<&Replica> {
        let hidden = || self.hidden.iter().rfind(|it| it.actor == actor);
        self.get(actor).or_else(hidden)
    }

    /// The actors in view, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, &Replica)> {
        (self.actors.iter()).filter_map(|&actor| Some((actor, self.get(actor)?)))
    }

    /// The track of another actor, if news from `beat` can be about that one.
    pub fn track_mut(&mut self, index: NetIndex, beat: Beat) -> Option<&mut Track> {
        let (_, replica) = self.other(index)?;
        (beat > replica.entered_at).then_some(&mut replica.track)
    }

    /// A field of `actor` that names its source. It counts only while that source has been in
    /// view ever since, because its changes are sent only then.
    pub fn value_from(&self, actor: ActorId, field: Field) -> Option<f64> {
        let replica = self.get(actor)?;
        let source = field.source().and_then(|source| self.get(source));
        let entry = replica.place(field).ok().map(|place| replica.fields[place]);
        let known = entry
            .zip(source)
            .filter(|((.., at), source)| *at >= source.entered_at);
        Some(known.map_or(0.0, |((_, value, _), _)| value))
    }

    pub fn set_own(&mut self, own: Option<ActorId>, outbox: &mut Outbox) {
        self.own = own;
        let index = own.and_then(|own| self.map.index(&own));
        if let Some(replica) = index.and_then(|index| self.replicas.get_mut(&index)) {
            replica.close(outbox);
            replica.track = Track::default();
        }
    }

    pub fn clear(&mut self, outbox: &mut Outbox) {
        self.hidden.clear();
        self.keep_only(&[], outbox);
    }

    /// Drops every actor but these, and every index, ahead of a new roster.
    pub fn keep_only(&mut self, sorted: &[ActorId], outbox: &mut Outbox) {
        let gone = self
            .actors
            .iter()
            .filter(|actor| sorted.binary_search(actor).is_err());
        let gone: Vec<_> = gone.filter_map(|actor| self.map.index(actor)).collect();
        gone.into_iter().for_each(|index| self.leave(index, outbox));
        let staying = self
            .replicas
            .drain()
            .map(|(_, replica)| (replica.actor, replica));
        self.staying = staying.collect();
        self.map = PackageMap::new();
        self.nameplates.clear();
    }

    /// Takes all that is known of an actor but its casts, and returns the casts that it had.
    pub fn enter(
        &mut self,
        member: &mut Member,
        beat: Beat,
        outbox: &mut Outbox,
    ) -> Result<Casts, WireError> {
        let (index, actor) = (member.index, member.actor);
        if self.map.index(&actor).is_some() || self.map.key(index).is_some() {
            return Err(WireError::Invalid("an actor or an index enters twice"));
        }
        self.map.bind(index, actor);
        self.nameplates.add_caster(index.0.cast_signed());
        if self.actors.insert(actor) {
            outbox.push(ClientEvent::ActorEntered(actor));
        }
        if self.own == Some(actor) {
            member.fields.clear();
            member.casts.clear();
        }
        member.fields.sort_by_key(|&(field, _)| field);
        self.hidden.retain(|it| it.actor != actor);
        let mut known = self.staying.remove(&actor);
        let old: Vec<_> = known.iter().flat_map(Replica::fields).collect();
        outbox.show_changes(actor, &old, &member.fields);
        let fields = member.fields.iter();
        let replica = Replica {
            actor,
            archetype: member.archetype,
            fields: fields.map(|&(field, value)| (field, value, beat)).collect(),
            entered_at: beat,
            game_state: (beat, std::mem::take(&mut member.game_state)),
            casts: Casts::new(),
            track: known
                .as_mut()
                .map(|it| std::mem::take(&mut it.track))
                .unwrap_or_default(),
        };
        self.replicas.insert(index, replica);
        Ok(known.map(|known| known.casts).unwrap_or_default())
    }

    pub fn leave(&mut self, index: NetIndex, outbox: &mut Outbox) {
        if let Some(mut replica) = self.replicas.remove(&index) {
            self.map.release(&replica.actor);
            self.actors.remove(&replica.actor);
            self.nameplates.remove_caster(index.0.cast_signed());
            replica.close(outbox);
            outbox.push(ClientEvent::ActorLeft(replica.actor));
        }
    }

    /// As [`Self::leave`], but what is known of the actor stays known.
    pub fn vanish(&mut self, index: NetIndex, outbox: &mut Outbox) {
        if let Some((_, replica)) = self.other(index) {
            let mut last = Replica {
                fields: replica.fields.clone(),
                game_state: std::mem::take(&mut replica.game_state),
                casts: Casts::new(),
                track: std::mem::take(&mut replica.track),
                ..*replica
            };
            last.track.freeze();
            if self.hidden.len() == MAX_HIDDEN_REMEMBERED {
                self.hidden.pop_front();
            }
            self.hidden.push_back(last);
        }
        self.leave(index, outbox);
    }

    pub fn update(&mut self, update: &mut Update, beat: Beat, outbox: &mut Outbox) {
        if update.field.source().is_some()
            && let Some(replica) = self.replicas.get_mut(&update.index)
            && replica.place(update.field).is_err()
        {
            let is_in_view = |source| self.actors.contains(&source);
            replica
                .fields
                .retain(|(field, ..)| field.source().is_none_or(is_in_view));
        }
        let Some((actor, replica)) = self.other(update.index) else {
            return;
        };
        if beat <= replica.entered_at {
            return;
        }
        if update.field == Field::GameState {
            if beat > replica.game_state.0 {
                replica.game_state.0 = beat;
                std::mem::swap(&mut replica.game_state.1, &mut update.bytes);
            }
            return;
        }
        let place = replica.place(update.field).unwrap_or_else(|place| {
            replica.fields.insert(place, (update.field, 0.0, Beat::MIN));
            place
        });
        let (field, previous, known_at) = replica.fields[place];
        if beat > known_at {
            replica.fields[place] = (field, update.value, beat);
            outbox.show_change(actor, field, previous, update.value);
        }
    }

    pub fn caster(&mut self, broadcast: CastBroadcast) -> Option<(ActorId, &mut Replica)> {
        self.other(NetIndex(broadcast.caster.cast_unsigned()))
    }

    fn other(&mut self, index: NetIndex) -> Option<(ActorId, &mut Replica)> {
        let replica = self.replicas.get_mut(&index)?;
        (Some(replica.actor) != self.own).then_some((replica.actor, replica))
    }
}
