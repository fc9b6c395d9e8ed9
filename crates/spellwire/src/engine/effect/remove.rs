//! Instances going: by expiry, by removal, and with their actor.

use smallvec::SmallVec;

use crate::engine::Engine;
use crate::event::Note;
use crate::formula::Channel;
use crate::lang::steps::effects::Effects;
use crate::rules::Expiry;
use crate::store::{Instance, InstanceRef, TimerKind, add_count};
use crate::{ActorId, EffectId, EventKind, Operation, TagId, Time};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Expired,
    Removed,
}

type Chosen = SmallVec<[InstanceRef; 16]>;

impl Engine<'_> {
    #[inline]
    pub fn remove_instance(&mut self, place: InstanceRef, ending: Ending) {
        let instance = &self.store.instances[place];
        if instance.gone {
            return;
        }
        let holder = instance.holder;
        let key = instance.key;
        let effect = instance.effect;
        let was_active = instance.active;
        let note = Note::Effect {
            source: instance.source,
            age: instance.age,
        };
        let (def, _) = self.effect(effect);
        self.unlink(place);
        self.raise_noted(holder, key, note, || match ending {
            Ending::Expired => EventKind::Expired { effect },
            Ending::Removed => EventKind::Removed { effect },
        });
        if was_active {
            self.leave_beat(place);
            self.set_active(place, false);
            self.announce_activity(place, false);
        }
        if def.aura.is_some() {
            let owner = (holder, self.store.instances[place].age);
            if let Ok(at) = self
                .store
                .auras
                .binary_search_by_key(&owner, |aura| aura.owner)
            {
                self.store.auras.remove(at);
            }
        }
        self.stacks_changed(place, true);
        let hooks = [
            if ending == Ending::Expired {
                &def.on_expire
            } else {
                &def.on_remove
            },
            &def.on_end,
        ];
        self.settle(holder);
        if hooks.iter().any(|hook| !hook.script.is_empty()) {
            self.nested(holder, &def.name, |engine| {
                hooks
                    .into_iter()
                    .for_each(|hook| engine.run_hook(hook, place))
            });
        }
    }

    /// Takes an instance out of its holder's lists.
    #[inline(always)]
    pub fn unlink(&mut self, place: InstanceRef) {
        self.store.detach(place);
        let instance = &self.store.instances[place];
        let (_, plan) = self.effect(instance.effect);
        if plan.notable || plan.indexed || instance.held {
            self.unlist(place);
        }
        self.work.retired_instances.push(place);
    }

    #[inline(never)]
    fn unlist(&mut self, place: InstanceRef) {
        let Instance {
            holder,
            effect,
            age,
            stacks,
            ..
        } = self.store.instances[place];
        let (plan, actor) = (
            &self.plan.effects[effect.index()],
            &mut self.store.actors[holder],
        );
        let find = |notable: &[InstanceRef], age| {
            notable.binary_search_by_key(&age, |&it| self.store.instances[it].age)
        };
        if let Ok(at) = find(&actor.notable, age) {
            actor.notable.remove(at);
        }
        let Ok(at) = actor
            .indexed
            .binary_search_by_key(&(effect, age), |it| (it.0, it.1))
        else {
            return;
        };
        actor.indexed.remove(at);
        if plan.counted {
            add_count(&mut actor.stacks, effect, -stacks.cast_signed());
        }
        let led = plan.led_by_oldest && (at == 0 || actor.indexed[at - 1].0 != effect);
        if let Some(&(_, age, next)) = actor.indexed.get(at).filter(|next| led && next.0 == effect)
            && let Err(at) = find(&actor.notable, age)
        {
            actor.notable.insert(at, next);
        }
    }

    /// Takes some of an instance's stacks, and the instance with the last.
    pub fn remove_stacks(&mut self, place: InstanceRef, count: u32) {
        let instance = &self.store.instances[place];
        let holder = instance.holder;
        if count >= instance.stacks {
            self.remove_instance(place, Ending::Removed);
        } else if count > 0 && !instance.gone {
            self.set_stacks(place, instance.stacks - count);
            self.settle(holder);
        }
    }

    /// Takes stacks from each instance of an effect, and says how many instances there were.
    pub fn remove_effect(
        &mut self,
        on: ActorId,
        effect: EffectId,
        count: u32,
        from: Option<ActorId>,
    ) -> usize {
        let instances = self.view().instances(on, effect);
        let chosen: Chosen = instances
            .filter(|(_, it)| from.is_none_or(|from| it.source == from))
            .map(|(place, _)| place)
            .collect();
        chosen
            .iter()
            .for_each(|&place| self.remove_stacks(place, count));
        chosen.len()
    }

    /// Whether an effect's `tags` or `grants` match one of some tags.
    pub fn effect_matches(&self, effect: EffectId, tags: &[TagId]) -> bool {
        let (def, _) = self.effect(effect);
        self.defs.tags.any_under_any(&def.tags, tags)
            || self.defs.tags.any_under_any(&def.grants, tags)
    }

    /// Removes the oldest instances that match, and says how many.
    pub fn dispel(
        &mut self,
        on: ActorId,
        tags: &[TagId],
        limit: u32,
        spare: Option<InstanceRef>,
    ) -> usize {
        let matches = |&place: &InstanceRef| {
            Some(place) != spare && self.effect_matches(self.store.instances[place].effect, tags)
        };
        let chosen: Chosen = self
            .store
            .instances_of(on)
            .filter(matches)
            .take(limit as usize)
            .collect();
        chosen
            .iter()
            .for_each(|&place| self.remove_instance(place, Ending::Removed));
        chosen.len()
    }

    /// Changes the time left of the instances that match, oldest first. At zero, one expires.
    pub fn modify_durations(
        &mut self,
        on: ActorId,
        effects: Effects,
        from: Option<ActorId>,
        operation: Operation,
        value: f64,
    ) {
        let mut chosen: Chosen = match effects {
            Effects::Named(effect) => self
                .view()
                .instances(on, effect)
                .map(|(place, _)| place)
                .collect(),
            Effects::Tagged(tag) => self
                .store
                .instances_of(on)
                .filter(|&place| self.effect_matches(self.store.instances[place].effect, &[tag]))
                .collect(),
        };
        chosen.retain(|place| from.is_none_or(|from| self.store.instances[*place].source == from));
        for place in chosen {
            let (instance, now) = (&mut self.store.instances[place], self.store.now);
            if instance.gone || instance.expires == Time::NEVER {
                continue;
            }
            instance.expires = now
                + Time::from_seconds(Channel::single(
                    (instance.expires - now).seconds(),
                    operation,
                    value,
                    1,
                ));
            if instance.expires == now {
                self.expire(place);
            } else {
                self.store.set_instance_timer(place, TimerKind::Expiry);
                self.stacks_changed(place, false);
                self.settle(on);
            }
        }
    }

    /// An instance's duration has run out.
    pub fn expire(&mut self, place: InstanceRef) {
        let instance = &self.store.instances[place];
        let (holder, stacking) = (instance.holder, &self.effect(instance.effect).0.stacking);
        let left = match stacking
            .as_ref()
            .map_or(Expiry::Clear, |stacking| stacking.expiry)
        {
            Expiry::Clear => 0,
            Expiry::RemoveOne => instance.stacks - 1,
            Expiry::Refresh => instance.stacks,
        };
        if left == 0 {
            return self.remove_instance(place, Ending::Expired);
        }
        self.store.instances[place].expires =
            self.store.now + self.store.times_of(self.plan, instance).0;
        self.store.set_instance_timer(place, TimerKind::Expiry);
        self.set_stacks(place, left);
        self.settle(holder);
    }
}
