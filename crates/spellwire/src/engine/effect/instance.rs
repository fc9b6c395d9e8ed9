//! Adding an instance, finding one, and freeing one.

use crate::engine::effect::Accepted;
use crate::engine::{Engine, Outgoing};
use crate::id::Hint;
use crate::state::Age;
use crate::store::{
    AuraField, Extra, Instance, InstanceRef, Store, Timer, TimerKind, Weight, add_count,
};
use crate::{ActorId, Context, EffectHandle, Time};

impl Store {
    #[inline]
    pub fn handle_of(&self, place: InstanceRef) -> EffectHandle {
        let instance = &self.instances[place];
        EffectHandle {
            actor: instance.holder,
            age: instance.age,
            place: Hint(place.raw()),
        }
    }

    /// The instance that a handle names, if it is still there.
    pub fn find_instance(&self, handle: EffectHandle) -> Option<InstanceRef> {
        let is_it = |&place: &InstanceRef| {
            self.instances
                .get(place)
                .is_some_and(|it| !it.gone && it.holder == handle.actor && it.age == handle.age)
        };
        let hinted = InstanceRef::from_raw(handle.place.0).filter(is_it);
        hinted.or_else(|| self.instances_of(handle.actor).find(is_it))
    }

    /// The instance whose execution or expiry a timer stands for, if that is still meant.
    #[inline(always)]
    pub fn instance_due(&self, timer: Timer) -> Option<InstanceRef> {
        let is_expiry = timer.kind() == TimerKind::Expiry;
        let place =
            InstanceRef::from_raw(timer.subject).filter(|_| timer.kind().is_of_instance())?;
        let it = &self.instances[place];
        let due = if is_expiry {
            it.expires
        } else {
            it.next_execution
        };
        let is_it = !it.gone && it.holder.index == timer.actor && it.age == { timer.age };
        (is_it && due == timer.due()).then_some(place)
    }

    #[inline(always)]
    pub fn set_instance_timer(&mut self, place: InstanceRef, kind: TimerKind) {
        let instance = &self.instances[place];
        let due = if kind == TimerKind::Expiry {
            instance.expires
        } else {
            instance.next_execution
        };
        self.timers
            .set(due, kind, instance.holder.index, instance.age, place.raw());
    }
}

impl Engine<'_> {
    /// Gives an instance its context, holder, duration and period, in an [`Extra`] only if they
    /// do not follow from the rest.
    pub fn set_extra(
        &mut self,
        place: InstanceRef,
        context: &Context,
        held_by: Option<(ActorId, Age)>,
        times: (Time, Time),
    ) {
        self.free_extra(place);
        self.give_extra(place, context, held_by, times);
    }

    #[inline(always)]
    fn give_extra(
        &mut self,
        place: InstanceRef,
        context: &Context,
        held_by: Option<(ActorId, Age)>,
        times: (Time, Time),
    ) {
        let instance = &mut self.store.instances[place];
        let follows = held_by.is_none()
            && self.plan.effects[instance.effect.index()].fixed_times() == Some(times)
            && *context == Context::new().with_instigator(instance.source);
        if !follows {
            self.store.memory.add(Weight::of_extra(context));
            let context = context.clone();
            instance.extra = Some(self.store.extras.insert_with(|| Extra {
                context,
                held_by,
                times,
            }));
        }
    }

    #[inline(always)]
    fn free_extra(&mut self, place: InstanceRef) {
        if let Some(extra) = self.store.instances[place].extra.take() {
            let old = std::mem::take(&mut self.store.extras[extra]);
            self.store.memory.remove(Weight::of_extra(&old.context));
            self.store.extras.release(extra);
        }
    }

    /// The caller must settle.
    pub fn add_instance(&mut self, on: ActorId, made: &Outgoing, terms: Accepted) -> InstanceRef {
        let (def, plan) = self.effect(made.effect);
        let age = self.store.take_age(on);
        let now = self.store.now;
        let place = self
            .store
            .add_instance(on, Weight::of_instance(plan), || Instance {
                stacks: terms.stacks,
                level: made.level,
                expires: now + terms.duration,
                next_execution: now + terms.period,
                key: made.key,
                vars: made.vars,
                held: made.held_by.is_some(),
                ..Instance::blank(on, made.source, made.effect, age)
            });
        self.give_extra(
            place,
            &made.context,
            made.held_by,
            (terms.duration, terms.period),
        );
        self.link(place);
        self.announce_applied(on, made, age);
        if plan.conditional {
            let instance = &mut self.store.instances[place];
            instance.eligible = false;
            instance.announced = None;
            self.work.flipped.push(place);
            self.work.unsettled = true;
            if def.strongest.is_none() {
                let eligible = self.test_eligibility(place);
                self.flip(on, place, eligible);
            }
        } else {
            self.set_active(place, true);
            self.announce_activity(place, true);
        }
        self.stacks_changed(place, true);
        place
    }

    /// Enters the newest instance in its holder's indexes, and sets its timers.
    #[inline(always)]
    pub fn link(&mut self, place: InstanceRef) {
        let instance = &self.store.instances[place];
        let holder = instance.holder;
        let effect = instance.effect;
        let age = instance.age;
        let source = instance.source;
        let held = instance.held;
        let (def, plan) = self.effect(effect);

        let actor = &mut self.store.actors[holder];
        let mut leads = false;
        if plan.indexed {
            let at = actor.indexed.partition_point(|entry| entry.0 <= effect);
            leads = plan.led_by_oldest && (at == 0 || actor.indexed[at - 1].0 != effect);
            actor.indexed.insert(at, (effect, age, place));
            if plan.counted {
                add_count(&mut actor.stacks, effect, instance.stacks.cast_signed());
            }
        }
        if plan.notable || held || leads {
            actor.notable.push(place);
            self.subscribe(holder, plan.reach, [source]);
        }
        if def.aura.is_some() {
            let at = self
                .store
                .auras
                .partition_point(|aura| aura.owner < (holder, age));
            self.store.auras.insert(
                at,
                AuraField {
                    owner: (holder, age),
                    instance: place,
                    members: Vec::new(),
                },
            );
        }
        self.store.set_instance_timer(place, TimerKind::Execution);
        self.store.set_instance_timer(place, TimerKind::Expiry);
    }

    #[inline(always)]
    pub fn free_instance(&mut self, place: InstanceRef) {
        let instance = &self.store.instances[place];
        let (_, plan) = self.effect(instance.effect);
        self.store.values.release(instance.vars, plan.vars);
        self.store.memory.remove(Weight::of_instance(plan));
        self.free_extra(place);
        self.store.instances.release(place);
    }
}
