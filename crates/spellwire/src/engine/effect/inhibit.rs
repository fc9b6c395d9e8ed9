//! Inhibition: `active_if` and `strongest`.

use smallvec::SmallVec;

use crate::engine::Engine;
use crate::formula::{tolerance, truth};
use crate::rules::PeriodPolicy;
use crate::store::{Due, InstanceRef, TimerKind};
use crate::{ActorId, EventKind, FaultKind, Time};

/// The most passes over an actor's conditions before one that keeps changing is pinned.
const MOST_PASSES: usize = 256;

impl Engine<'_> {
    /// Tests conditions until no instance changes any more.
    pub fn rest_inhibition(&mut self, actor: ActorId) {
        let allowed = MOST_PASSES.min(self.store.actors[actor].notable.len() + 4);
        let mut passes = 0;
        while std::mem::take(&mut self.work.recheck_conditions) {
            let seen = self.work.flipped.len();
            self.test_conditions(actor);
            passes += 1;
            if passes >= allowed && self.work.flipped.len() > seen {
                self.pin_restless(actor, seen);
                // The others get time to come to rest, in case that was the cause.
                passes = allowed.saturating_sub(16);
            }
        }
        let body = &self.store.actors[actor];
        if !body.notable.is_empty() || !body.activations.is_empty() {
            self.make_due(actor, Due::CONDITIONS);
        }
    }

    fn test_conditions(&mut self, actor: ActorId) {
        let mut contenders = SmallVec::<[(u32, f64, InstanceRef); 8]>::new();
        for at in 0..self.store.actors[actor].notable.len() {
            let place = self.store.actors[actor].notable[at];
            let (def, plan) = self.effect(self.store.instances[place].effect);
            if !plan.conditional || plan.ranked {
                continue;
            }
            let eligible = self.test_eligibility(place);
            let strength = def
                .strongest
                .as_ref()
                .zip(plan.strength)
                .filter(|_| eligible)
                .map(|(strongest, slot)| {
                    let mut frame = self.instance_frame(place);
                    (
                        strongest.group,
                        self.follow(&strongest.value, frame.vars, slot, &mut frame),
                    )
                });
            match strength {
                Some((group, value)) if !value.is_nan() => contenders.push((group, value, place)),
                _ => self.flip(actor, place, eligible && strength.is_none()),
            }
        }
        // The sort is stable, so of equals the oldest comes first.
        contenders.sort_by_key(|&(group, ..)| group);
        for rivals in contenders.chunk_by(|a, b| a.0 == b.0) {
            let stronger = |best: &(u32, f64, InstanceRef), next: &(u32, f64, InstanceRef)| {
                !tolerance::at_most(next.1, best.1)
            };
            let winner = rivals
                .iter()
                .fold(
                    &rivals[0],
                    |best, next| if stronger(best, next) { next } else { best },
                )
                .2;
            self.flip(actor, winner, true);
            for &(.., place) in rivals.iter().filter(|it| it.2 != winner) {
                self.flip(actor, place, false);
            }
        }
    }

    /// Notes when a `strongest` group would have executed next, as its active instance stops.
    pub fn leave_beat(&mut self, place: InstanceRef) {
        let it = &self.store.instances[place];
        if let Some(strongest) = &self.effect(it.effect).0.strongest
            && it.next_execution != Time::NEVER
        {
            self.work.beats.push((strongest.group, it.next_execution));
        }
    }

    /// Gives an instance that takes over its group the beat of the one before it.
    fn take_beat(&mut self, place: InstanceRef) {
        let (def, _) = self.effect(self.store.instances[place].effect);
        let group = def.strongest.as_ref().map(|it| it.group);
        if def.period.is_some()
            && def.on_resume == PeriodPolicy::Keep
            && let Some(&(_, beat)) = self.work.beats.iter().find(|it| Some(it.0) == group)
        {
            let instance = &mut self.store.instances[place];
            instance.took_beat = true;
            if std::mem::replace(&mut instance.next_execution, beat) != beat {
                self.store.set_instance_timer(place, TimerKind::Execution);
            }
        }
    }

    /// Tests an instance's own `active_if`.
    pub fn test_eligibility(&mut self, place: InstanceRef) -> bool {
        let (def, plan) = self.effect(self.store.instances[place].effect);
        let mut frame = self.instance_frame(place);
        let is_pinned = plan
            .restless
            .is_some_and(|slot| truth(self.store.values[(frame.vars, slot)]));
        let last = self.store.instances[place].eligible;
        let eligible = !is_pinned
            && def
                .active_if
                .as_ref()
                .is_none_or(|it| self.value(it, &mut frame).map_or(last, truth));
        self.store.instances[place].eligible = eligible;
        eligible
    }

    pub fn flip(&mut self, actor: ActorId, place: InstanceRef, active: bool) {
        if self.store.instances[place].active != active {
            self.set_active(place, active);
            self.work.flipped.push(place);
            self.refresh_stale(actor);
        }
    }

    /// Inhibits for good the oldest instance that changed in the last pass and can change others.
    fn pin_restless(&mut self, actor: ActorId, from: usize) {
        let latest = &self.work.flipped[from..];
        let has_influence = |place: &&InstanceRef| {
            let (def, plan) = self.effect(self.store.instances[**place].effect);
            !plan.terms.is_empty()
                || def
                    .grants
                    .iter()
                    .flat_map(|&tag| self.defs.tags.lineage(tag))
                    .any(|tag| !self.plan.wiring.tags[tag.index()].is_empty())
        };
        let place = *latest.iter().find(has_influence).unwrap_or(&latest[0]);
        let instance = &self.store.instances[place];
        let (def, plan) = self.effect(instance.effect);
        if let Some(slot) = plan.restless {
            self.store.values[(instance.vars, slot)] = 1.0;
        }
        self.recheck_conditions();
        self.fault(
            actor,
            FaultKind::NeverRests,
            format!(
                "{:?} keeps switching itself on and off, so it stays inhibited",
                def.name
            ),
        );
    }

    /// Makes an instance's modifiers and tags count, or stop counting.
    #[inline]
    pub fn set_active(&mut self, place: InstanceRef, active: bool) {
        let instance = &mut self.store.instances[place];
        instance.active = active;
        let (holder, stacks, effect) = (instance.holder, instance.stacks, instance.effect);
        let (before, after) = if active { (0, stacks) } else { (stacks, 0) };
        self.recount_terms(place, before, after);
        self.touch_terms(place);
        self.count_tags(holder, &self.effect(effect).0.grants, active);
    }

    /// Acts on the outcome of inhibition, whatever states it passed through.
    #[inline(never)]
    pub fn announce_flips(&mut self) {
        let mut flipped = std::mem::take(&mut self.work.flipped);
        flipped.sort_unstable_by_key(|&place| self.store.instances[place].age);
        for &place in &flipped {
            let instance = &self.store.instances[place];
            if instance.announced == Some(true) && !instance.active {
                self.leave_beat(place);
            }
        }
        for place in flipped.drain(..) {
            let instance = &mut self.store.instances[place];
            let (active, holder) = (instance.active, instance.holder);
            let was = instance.announced.replace(active);
            if was.unwrap_or(false) != active {
                instance.resuming = active && was.is_some();
                if instance.resuming {
                    self.make_due(holder, Due::RESUME);
                }
                if active {
                    self.take_beat(place);
                }
                self.announce_activity(place, active);
            }
        }
        self.work.flipped = flipped;
        self.work.beats.clear();
    }

    /// Starts or stops an instance's looping cue, its grants of abilities and its aura.
    #[inline(always)]
    pub fn announce_activity(&mut self, place: InstanceRef, active: bool) {
        let instance = &self.store.instances[place];
        let holder = instance.holder;
        let key = instance.key;
        let age = instance.age;
        let (def, _) = self.effect(instance.effect);
        if let Some(cue) = def.cue {
            self.raise(holder, key, || {
                if active {
                    EventKind::CueAdded { cue }
                } else {
                    EventKind::CueRemoved { cue }
                }
            });
        }
        if def.grants_abilities() {
            self.recheck_grants();
        }
        if def.body.is_some() {
            self.refresh_body(holder);
        }
        if def.aura.is_some() && !active {
            self.release_aura((holder, age));
        }
    }
}
