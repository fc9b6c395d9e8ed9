//! Callbacks for a world's events, for games that prefer them to a `match`.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::delegate::lock;
use crate::{
    AbilityId, ActorId, AttributeId, Binding, Delegate, EffectId, Event, EventKind, Latch, PhaseId,
    PredictionKey, TagId, Target,
};

/// Names an activation: its actor, its ability and its prediction key.
type Activation = (ActorId, AbilityId, Option<PredictionKey>);

/// Turns events into calls. Feed it a world's or a client's events with
/// [`Observers::dispatch`].
///
/// Observers run after the step, never inside it, so whatever they make the game do is safe. A
/// clone is the same set of observers.
#[derive(Clone, Debug)]
pub struct Observers {
    events: Delegate<Event>,
    phase: Latch<PhaseId>,
    /// The latest target data that steps have taken, oldest first.
    taken: Arc<Mutex<VecDeque<(Activation, Target)>>>,
}

impl Observers {
    /// How many pieces of target data are kept for observers that bind late.
    pub const KEPT_TARGETS: usize = 4096;

    /// No observers, of a match that is in this phase.
    pub fn new(phase: PhaseId) -> Self {
        let observers = Self {
            events: Delegate::new(),
            phase: Latch::new(),
            taken: Arc::default(),
        };
        observers.phase.set(phase);
        observers
    }

    /// Calls the observers of an event.
    pub fn dispatch(&self, event: &Event) {
        match (&event.kind, event.actor) {
            (EventKind::Phase { phase }, _) => self.phase.set(*phase),
            (EventKind::Targeted { ability, target }, Some(actor)) => {
                let mut taken = lock(&self.taken);
                if taken.len() == Self::KEPT_TARGETS {
                    taken.pop_front();
                }
                taken.push_back(((actor, *ability, event.key), (**target).clone()));
            }
            // Without a key, only its start tells one activation from the next.
            (EventKind::Activated { ability }, Some(actor)) if event.key.is_none() => {
                lock(&self.taken).retain(|(known, _)| *known != (actor, *ability, None));
            }
            _ => {}
        }
        if self.events.is_bound() {
            self.events.broadcast(event.clone());
        }
    }

    /// Observes every event.
    pub fn on_event(&self, observer: impl FnMut(&Event) + Send + 'static) -> Binding {
        self.events.bind(observer)
    }

    /// Observes each phase as it is entered.
    pub fn on_phase_change(&self, mut observer: impl FnMut(PhaseId) + Send + 'static) -> Binding {
        self.phase.bind(move |&phase| observer(phase))
    }

    /// Observes the entering of one phase. If it is the current one, the observer is called now.
    pub fn on_phase(&self, phase: PhaseId, mut observer: impl FnMut() + Send + 'static) -> Binding {
        self.phase.bind_or_fire(move |&entered| {
            if entered == phase {
                observer();
            }
        })
    }

    /// Observes the target data that one activation's `target` steps take. For data that they
    /// have taken already, the observer is called now. Needs [`Report::with_targets`](crate::Report::with_targets).
    pub fn on_target_data(
        &self,
        actor: ActorId,
        ability: AbilityId,
        key: Option<PredictionKey>,
        mut observer: impl FnMut(&Target) + Send + 'static,
    ) -> Binding {
        let wanted = (actor, ability, key);
        let earlier: Vec<_> = lock(&self.taken)
            .iter()
            .filter(|(known, _)| *known == wanted)
            .cloned()
            .collect();
        earlier.iter().for_each(|(_, target)| observer(target));
        self.on_actor(actor, move |event| {
            if let EventKind::Targeted { ability, target } = &event.kind
                && (actor, *ability, event.key) == wanted
            {
                observer(target);
            }
        })
    }

    /// Observes an attribute's current value: the previous one, then the new. Needs
    /// [`Report::with_changes`](crate::Report::with_changes), as do [`Observers::on_tag`] and
    /// [`Observers::on_stacks`].
    pub fn on_attribute(
        &self,
        actor: ActorId,
        wanted: AttributeId,
        mut observer: impl FnMut(f64, f64) + Send + 'static,
    ) -> Binding {
        self.on_actor(actor, move |event| {
            if let EventKind::AttributeChanged {
                attribute,
                previous,
                value,
            } = event.kind
                && attribute == wanted
            {
                observer(previous, value);
            }
        })
    }

    /// Observes a tag's count.
    pub fn on_tag(
        &self,
        actor: ActorId,
        wanted: TagId,
        mut observer: impl FnMut(u32) + Send + 'static,
    ) -> Binding {
        self.on_actor(actor, move |event| {
            if let EventKind::TagChanged { tag, count } = event.kind
                && tag == wanted
            {
                observer(count);
            }
        })
    }

    /// Observes the stacks of an effect's instances.
    pub fn on_stacks(
        &self,
        actor: ActorId,
        wanted: EffectId,
        mut observer: impl FnMut(u32) + Send + 'static,
    ) -> Binding {
        self.on_actor(actor, move |event| {
            if let EventKind::StacksChanged { effect, stacks } = event.kind
                && effect == wanted
            {
                observer(stacks);
            }
        })
    }

    fn on_actor(
        &self,
        actor: ActorId,
        mut observer: impl FnMut(&Event) + Send + 'static,
    ) -> Binding {
        self.on_event(move |event| {
            if event.actor == Some(actor) {
                observer(event);
            }
        })
    }

    /// Removes an observer, and says whether it was bound. This is safe inside an observer.
    pub fn unbind(&self, binding: Binding) -> bool {
        self.events.unbind(binding) || self.phase.unbind(binding)
    }
}
