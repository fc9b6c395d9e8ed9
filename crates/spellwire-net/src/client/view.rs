//! What a client knows, for its game to read.

use smallvec::SmallVec;
use spellwire::{ActorId, PhaseId, Reading, Rules, TagId, Time, Vec3, View, World};

use super::Client;
use crate::protocol::codec::NOBODY;
use crate::protocol::field::Field;
use crate::{Nameplate, TaskInfo};

/// A list that is long enough to need no allocation in most games.
pub(super) type Few<T> = SmallVec<[T; 64]>;

impl Client {
    /// The client's own actor.
    pub fn actor(&self) -> Option<ActorId> {
        self.prediction
            .as_ref()
            .map(|prediction| prediction.simulation.actor)
    }

    /// The predicting world, which holds the client's own actor alone. Ask it for that actor's
    /// effects, cooldowns and casts.
    pub fn world(&self) -> Option<&World> {
        self.prediction
            .as_ref()
            .map(|prediction| &prediction.simulation.world)
    }

    /// The actors in view, in the order of their ids.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = ActorId> + Clone + use<'_> {
        self.replicas.actors.iter().copied()
    }

    /// Whether the client knows of an actor: its own, or one in view.
    pub fn contains(&self, actor: ActorId) -> bool {
        self.actor() == Some(actor) || self.replicas.actors.contains(&actor)
    }

    /// An actor's tags, each with its count, children included.
    pub fn tags(&self, actor: ActorId) -> impl Iterator<Item = (TagId, u32)> + use<> {
        let own = self
            .world_of(actor)
            .into_iter()
            .flat_map(|it| it.tags(actor));
        let told = self.fields(actor).filter_map(|(field, count)| {
            let Field::Tag(tag) = field else { return None };
            Some((tag, count as u32))
        });
        own.chain(told).collect::<Few<_>>().into_iter()
    }

    /// The looping cues on an actor, each as often as it plays.
    pub fn looping_cues(&self, actor: ActorId) -> impl Iterator<Item = TagId> + use<> {
        let own = self
            .world_of(actor)
            .into_iter()
            .flat_map(|it| it.looping_cues(actor));
        let told = self.fields(actor).filter_map(|(field, count)| {
            let Field::Cue(cue) = field else { return None };
            Some(std::iter::repeat_n(cue, count as usize))
        });
        let mut cues: Few<_> = own.chain(told.flatten()).collect();
        cues.sort_unstable();
        cues.into_iter()
    }

    /// The row to show over another actor that casts.
    pub fn nameplate(&self, actor: ActorId) -> Option<&Nameplate> {
        self.replicas
            .nameplates
            .get(self.replicas.map.index(&actor)?.0.cast_signed(), self.now)
    }

    /// The game time at which the current phase's `duration` runs out, if it has one.
    pub fn phase_ends(&self) -> Option<Time> {
        self.phase_ends
    }

    /// The tasks that hold phases, for a loading screen: the server's first
    /// [`MAX_TASKS_SHOWN`](crate::limits::MAX_TASKS_SHOWN).
    pub fn tasks(&self) -> &[TaskInfo] {
        &self.tasks
    }

    pub(super) fn world_of(&self, actor: ActorId) -> Option<&World> {
        self.world().filter(|_| self.actor() == Some(actor))
    }

    /// The seconds from the predicted tick to a game time in seconds.
    fn time_until(&self, expiry: f64) -> f64 {
        (expiry - self.rules.tick_rate().time_of(self.tick()).seconds()).max(0.0)
    }

    /// What the client was told of an actor. Of its own there is nothing here.
    fn fields(&self, actor: ActorId) -> impl Iterator<Item = (Field, f64)> {
        self.replicas
            .get(actor)
            .into_iter()
            .flat_map(|it| it.fields())
    }
}

/// Of another actor, `base` reads as the current value, `active` says whether it casts, cooldowns
/// read 0, and so do effects unless the server [sends](crate::ServerConfig::with_effects) them.
/// What one source applied reads 0 while that source is out of view.
/// One that has hidden reads as it was last seen.
///
/// With `[movement]`, the client's own actor is located as predicted, and others on the
/// [view tick](Client::view_tick). Without, all are located by the [`Space`](spellwire::Space) that
/// the game [gives](Client::set_space).
impl View for Client {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn read(&self, actor: ActorId, reading: Reading) -> f64 {
        if let Some(world) = self.world_of(actor) {
            return world.read(actor, reading);
        }
        let Some(replica) = self.replicas.last_known(actor) else {
            return f64::NAN;
        };
        match reading {
            Reading::Current(id) | Reading::Base(id) => replica.value(Field::Attribute(id)),
            Reading::Has(tag) => f64::from(replica.value(Field::Tag(tag)) > 0.0),
            Reading::Count(tag) => replica.value(Field::Tag(tag)),
            Reading::Stacks(effect) => replica.value(Field::Stacks(effect)),
            Reading::Remaining(effect) => self.time_until(replica.value(Field::Expiry(effect))),
            Reading::Active(ability) => f64::from(replica.casts.contains(&ability)),
            Reading::Team => replica.value(Field::Team),
            _ => self.read_space(actor, replica, reading),
        }
    }

    fn read_from(&self, actor: ActorId, reading: Reading, source: ActorId) -> f64 {
        if let Some(world) = self.world_of(actor) {
            return world.read_from(actor, reading, source);
        }
        let value = |field| self.replicas.value_from(actor, field);
        let value = if let Reading::Stacks(effect) = reading {
            value(Field::StacksFrom(effect, source))
        } else if let Reading::Remaining(effect) = reading {
            value(Field::ExpiryFrom(effect, source)).map(|expiry| self.time_until(expiry))
        } else {
            None
        };
        value.unwrap_or_else(|| self.read(actor, reading))
    }

    fn elapsed(&self) -> Option<Time> {
        self.world()?.elapsed()
    }

    fn current_phase(&self) -> PhaseId {
        self.phase
    }

    fn locate(&self, actor: ActorId) -> Option<Vec3> {
        if !self.rules.has_movement() {
            let position = self.space.as_ref()?.position(actor);
            position.filter(|it| it.is_finite())
        } else if let Some(world) = self.world_of(actor) {
            world.locate(actor)
        } else {
            self.sighted(actor).map(|pose| pose.position)
        }
    }

    fn summoner(&self, actor: ActorId) -> Option<ActorId> {
        match self.world_of(actor) {
            Some(world) => world.summoner(actor).filter(|&it| it != NOBODY),
            None => self.replicas.last_known(actor)?.summoner(),
        }
    }

    fn is_in_sight(&self, from: Vec3, to: Vec3, ignored: &[ActorId]) -> bool {
        !self.meets_wall(from, to, 0.0, ignored)
    }

    fn for_each_actor(&self, see: &mut dyn FnMut(ActorId)) {
        let hidden = self
            .actor()
            .filter(|own| !self.replicas.actors.contains(own));
        self.actors().chain(hidden).for_each(see);
    }
}
