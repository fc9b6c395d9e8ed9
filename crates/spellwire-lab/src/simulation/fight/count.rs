//! Turning what happens in a fight into its tally.

use spellwire::{AbilityId, ActorId, AttributeId, Context, Event, EventKind, Reading, View, World};

use super::{Fight, Host};

impl Fight<'_> {
    /// Counts the events that wait, and says whether there were any.
    #[inline(always)]
    pub fn count(&mut self, host: &mut impl Host) -> bool {
        let mut any = false;
        host.drain(|events| {
            any = !events.is_empty();
            if any {
                self.count_events(events);
            }
        });
        any
    }

    pub fn count_events(&mut self, events: &[Event]) {
        events.iter().for_each(|event| self.count_event(event));
        if let Some(chronicle) = &mut self.chronicle {
            events
                .iter()
                .for_each(|event| chronicle.hear(event.clone()));
        }
    }

    /// Counts an event of a player's client, if it takes a prediction back.
    pub fn count_correction(&mut self, slot: usize, event: Event) {
        if let EventKind::Corrected { .. } = event.kind {
            self.tally.actors[slot].corrections += 1;
            if let Some(chronicle) = &mut self.chronicle {
                chronicle.hear(event);
            }
        }
    }

    /// Notes the actors' resources, which have been as they are since the last call.
    #[inline]
    pub fn sample(&mut self, world: &World) {
        if world.tick() >= self.next_sample {
            self.take_sample(world);
        }
    }

    fn take_sample(&mut self, world: &World) {
        self.levels.clear();
        for (&id, resources) in self.ids.iter().zip(&self.lineup.resources) {
            for &resource in resources {
                self.levels.push(world.read(id, Reading::Current(resource)));
            }
        }
        self.next_sample = self
            .tally
            .curves
            .add(self.next_sample, world.tick(), &self.levels);
    }

    /// Brings the uptimes, and the log, up to the world's time.
    #[inline(always)]
    pub(super) fn count_effects(&mut self, world: &World) {
        if !self.stirred.is_empty() {
            self.count_uptimes(world);
        }
        if !self.unclaimed.is_empty() {
            self.count_damage_of_summons(world);
        }
        if let Some(chronicle) = &mut self.chronicle {
            chronicle.write_events(world);
        }
    }

    /// It counts as that of the fighter at the head of the line of summoners.
    fn count_damage_of_summons(&mut self, world: &World) {
        for (summon, amount, context) in std::mem::take(&mut self.unclaimed) {
            let mut line = std::iter::successors(Some(summon), |&it| world.summoner(it));
            if let Some(slot) = line.find_map(|actor| self.slot(actor)) {
                self.count_damage_dealt(slot, amount, &context);
            }
        }
    }

    fn count_uptimes(&mut self, world: &World) {
        while let Some((slot, effect)) = self.stirred.pop() {
            let is_held = world.contains(self.ids[slot])
                && world.read(self.ids[slot], Reading::Stacks(effect)) > 0.0;
            self.fighters[slot].note_effect(
                effect,
                is_held,
                world.now(),
                &mut self.tally.actors[slot],
            );
        }
    }

    /// Notes that a fighter now lacks something else than it did.
    pub(super) fn count_lack(&mut self, slot: usize, lack: Option<AttributeId>, world: &World) {
        self.fighters[slot].note_lack(lack, world.now(), &mut self.tally.actors[slot]);
        if let Some(chronicle) = &mut self.chronicle {
            chronicle.lack(world, self.ids[slot], lack);
        }
    }

    #[inline(always)]
    fn count_event(&mut self, event: &Event) {
        match (&event.kind, event.actor) {
            (&EventKind::Activated { ability }, Some(actor)) => self.count_use(actor, ability),
            (
                EventKind::Modified {
                    attribute,
                    change,
                    context,
                },
                Some(actor),
            ) if *attribute == self.lineup.script.damage && *change < 0.0 => {
                self.count_damage(actor, -change, context);
            }
            (
                &(EventKind::Applied { effect, .. }
                | EventKind::Expired { effect }
                | EventKind::Removed { effect }),
                Some(actor),
            ) if self.lineup.rules.is_lasting(effect) => {
                self.stirred
                    .extend(self.slot(actor).map(|slot| (slot, effect)));
            }
            (EventKind::Error(fault), _) => {
                self.tally.errors += 1;
                self.tally
                    .first_error
                    .get_or_insert_with(|| fault.to_string());
            }
            _ => {}
        }
    }

    fn count_use(&mut self, actor: ActorId, ability: AbilityId) {
        let Some(slot) = self.slot(actor) else {
            return;
        };
        self.fighters[slot].note_use(ability);
        self.tally.actors[slot].ability(Some(ability)).uses += 1;
    }

    fn count_damage(&mut self, victim: ActorId, amount: f64, context: &Context) {
        let Some(victim_slot) = self.slot(victim) else {
            return;
        };
        self.tally.actors[victim_slot].damage_taken += amount;
        let Some(source) = context.instigator() else {
            return;
        };
        // Paying with one's own life is not dealing damage.
        if source == victim
            && context
                .ability()
                .is_some_and(|it| self.lineup.costs_life(it))
        {
            return;
        }
        match self.slot(source) {
            Some(slot) => self.count_damage_dealt(slot, amount, context),
            None => self.unclaimed.push((source, amount, context.clone())),
        }
    }

    #[inline]
    fn count_damage_dealt(&mut self, slot: usize, amount: f64, context: &Context) {
        let lineup = self.lineup;
        self.fighters[slot].damage += amount;
        // A reaction, such as thorns, may carry the ability of whoever provoked it.
        let ability = context
            .ability()
            .filter(|&ability| self.fighters[slot].has_used(ability));
        let tally = self.tally.actors[slot].ability(ability);
        tally.hits += 1;
        tally.damage += amount;
        if tally.flagged.len() < lineup.flags.len() {
            tally.flagged.resize(lineup.flags.len(), 0);
        }
        for (count, &flag) in tally.flagged.iter_mut().zip(&lineup.flags) {
            *count += u64::from(context.flag(&lineup.rules, flag));
        }
    }

    /// A summon has none.
    pub fn slot(&self, actor: ActorId) -> Option<usize> {
        let slot = *self.order.get(actor.index())?;
        (self.ids[slot] == actor).then_some(slot)
    }
}
