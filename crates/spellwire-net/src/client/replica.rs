//! The other actors, as the client last heard of them.

use std::collections::BTreeMap;

use spellwire::{AbilityId, ActorId, Rules};
use spellwire_wire::{NetIndex, PackageMap};

use super::ClientEvent;
use super::outbox::Outbox;
use crate::field::Field;
use crate::protocol::{Beat, Member, Update};
use crate::{CastBroadcast, ClientConfig, Nameplates};

#[derive(Debug, Default)]
pub(super) struct Replica {
    /// Sorted, each with the beat of its value, so that an old packet overwrites nothing.
    fields: Vec<(Field, f64, Beat)>,
    /// Until this beat, all is known from the record that brought the actor.
    entered_at: Beat,
    pub game_state: (Beat, Vec<u8>),
    pub casts: Vec<AbilityId>,
}

impl Replica {
    pub fn value(&self, field: Field) -> f64 {
        self.place(field).map_or(0.0, |place| self.fields[place].1)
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
    fn close(&mut self, actor: ActorId, outbox: &mut Outbox) {
        outbox.end_cues(actor, self.fields());
        self.casts
            .drain(..)
            .for_each(|ability| outbox.show_cast_stopped(actor, ability));
        self.fields.clear();
    }
}

#[derive(Debug)]
pub(super) struct Replicas {
    pub map: PackageMap<ActorId>,
    pub actors: BTreeMap<ActorId, Replica>,
    pub nameplates: Nameplates,
    /// The client's own actor, whose replica stays empty.
    own: Option<ActorId>,
    /// Packets up to this beat use indices or rules that are no more.
    pub void_until: Beat,
    pub has_roster: bool,
}

impl Replicas {
    pub fn new(rules: &Rules, config: &ClientConfig) -> Self {
        let mut nameplates = Nameplates::new(rules.tick_rate().get());
        nameplates.set_interpolation_delay(config.interpolation_delay);
        let (map, actors) = Default::default();
        Self {
            map,
            actors,
            nameplates,
            own: None,
            void_until: Beat::MIN,
            has_roster: false,
        }
    }

    pub fn set_own(&mut self, own: Option<ActorId>, outbox: &mut Outbox) {
        self.own = own;
        if let Some((actor, replica)) = own.and_then(|own| Some((own, self.actors.get_mut(&own)?)))
        {
            replica.close(actor, outbox);
        }
    }

    pub fn clear(&mut self, outbox: &mut Outbox) {
        self.keep_only(&[], outbox);
    }

    /// Drops every actor but these, and every index, ahead of a new roster.
    pub fn keep_only(&mut self, sorted: &[ActorId], outbox: &mut Outbox) {
        let gone = self
            .actors
            .keys()
            .filter(|actor| sorted.binary_search(actor).is_err());
        gone.copied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|actor| self.leave(actor, outbox));
        self.map = PackageMap::new();
        self.nameplates.clear();
    }

    /// Takes all that is known of an actor but its casts, and returns the casts that it had.
    pub fn enter(
        &mut self,
        member: &mut Member,
        beat: Beat,
        outbox: &mut Outbox,
    ) -> Vec<AbilityId> {
        let actor = member.actor;
        self.map.bind(member.index, actor);
        self.nameplates.add_caster(member.index.0.cast_signed());
        let replica = self.actors.entry(actor).or_insert_with(|| {
            outbox.push(ClientEvent::ActorEntered(actor));
            Replica::default()
        });
        if self.own == Some(actor) {
            return Vec::new();
        }
        member.fields.sort_by_key(|&(field, _)| field);
        outbox.show_changes(actor, &replica.fields().collect::<Vec<_>>(), &member.fields);
        replica.fields = member
            .fields
            .iter()
            .map(|&(field, value)| (field, value, beat))
            .collect();
        replica.entered_at = beat;
        replica.game_state = (beat, std::mem::take(&mut member.game_state));
        std::mem::take(&mut replica.casts)
    }

    pub fn leave(&mut self, actor: ActorId, outbox: &mut Outbox) {
        if let Some(index) = self.map.release(&actor) {
            self.nameplates.remove_caster(index.0.cast_signed());
        }
        if let Some(mut replica) = self.actors.remove(&actor) {
            replica.close(actor, outbox);
            outbox.push(ClientEvent::ActorLeft(actor));
        }
    }

    pub fn update(&mut self, update: &mut Update, beat: Beat, outbox: &mut Outbox) {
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
        let actor = *self
            .map
            .key(index)
            .filter(|&&actor| Some(actor) != self.own)?;
        Some((actor, self.actors.get_mut(&actor)?))
    }
}
