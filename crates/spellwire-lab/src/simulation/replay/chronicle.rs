//! Writes a fight's log, with the reasons for what happened.

use std::collections::BTreeMap;
use std::fmt::Display;

use spellwire::{
    AbilityId, ActorId, AttributeId, Event, EventKind, Priority, Reading, Target, Time, View,
    World, WorldError,
};

use super::Replay;
use super::timeline::{Span, SpanKind, Timeline};
use crate::simulation::FightResult;
use crate::simulation::lineup::Lineup;

pub(in crate::simulation) struct Chronicle {
    /// By slot, with control characters escaped.
    names: Vec<String>,
    slots: BTreeMap<ActorId, usize>,
    summons: BTreeMap<ActorId, String>,
    /// The events that wait for a look at the world, which knows their time.
    heard: Vec<Event>,
    log: Vec<String>,
    timeline: Timeline,
}

impl Chronicle {
    pub fn new(lineup: &Lineup) -> Self {
        Self {
            names: lineup
                .actors()
                .iter()
                .map(|actor| actor.name.escape_debug().to_string())
                .collect(),
            slots: BTreeMap::new(),
            summons: BTreeMap::new(),
            heard: Vec::new(),
            log: Vec::new(),
            timeline: Timeline::default(),
        }
    }

    /// Learns the actors' ids, and writes what each starts with.
    pub fn introduce(&mut self, world: &World, ids: &[ActorId]) {
        self.slots = ids.iter().copied().zip(0..).collect();
        for &id in ids {
            let values = world
                .rules()
                .all()
                .map(|it| (it, world.read(id, Reading::Current(it))));
            let describe = |(it, value): (AttributeId, f64)| {
                format!("{} {value}", world.rules().name(it).escape_debug())
            };
            let values: Vec<_> = values
                .filter(|&(_, value)| value != 0.0)
                .map(describe)
                .collect();
            self.write(
                world.now(),
                format!("{}: starts with {}", self.name(id), values.join(", ")),
            );
        }
    }

    pub fn hear(&mut self, event: Event) {
        self.heard.push(event);
    }

    pub fn write_events(&mut self, world: &World) {
        let mut changed = Vec::new();
        for event in std::mem::take(&mut self.heard) {
            if let (Some(summon), EventKind::Spawned { archetype }) = (event.actor, &event.kind) {
                let summoner = world.summoner(summon).map_or("?", |it| self.name(it));
                let name = format!(
                    "{summoner}'s {}",
                    world.rules().name(*archetype).escape_debug()
                );
                self.summons.insert(summon, name);
            }
            let line = event
                .display_with(world.rules(), |actor| self.name(actor))
                .to_string();
            self.write(world.now(), line);
            match (event.actor, &event.kind) {
                (Some(actor), &EventKind::AttributeChanged { attribute, .. }) => {
                    changed.push((actor, attribute))
                }
                (Some(actor), kind) => self.draw(world, actor, kind),
                (None, _) => {}
            }
        }
        changed.sort_unstable();
        changed.dedup();
        for (actor, attribute) in changed {
            if let Some(it) = world
                .explain(actor, attribute)
                .ok()
                .filter(|it| !it.modifiers.is_empty())
            {
                let text = format!(
                    "{}: {}",
                    self.name(actor),
                    it.display_with(|actor| self.name(actor))
                );
                self.write(world.now(), text);
            }
        }
    }

    /// Says why each entry ahead of the chosen one was passed over.
    pub fn explain_choice(
        &mut self,
        world: &World,
        actor: ActorId,
        list: &[Priority],
        chosen: AbilityId,
        nearest: Option<ActorId>,
    ) -> Result<(), WorldError> {
        for entry in list.iter().take_while(|entry| entry.ability() != chosen) {
            let why = match (
                world.why_not(actor, entry.ability(), &Target::actors(nearest))?,
                entry.when(),
            ) {
                (Some(denial), _) => denial.to_string(),
                (None, Some(when)) => format!("it wants {:?} and a target", when.text()),
                (None, None) => "it has no target".to_owned(),
            };
            let ability = world.rules().name(entry.ability()).escape_debug();
            self.write(
                world.now(),
                format!("{}: passes over {ability}: {why}", self.name(actor)),
            );
        }
        Ok(())
    }

    pub fn lack(&mut self, world: &World, actor: ActorId, lack: Option<AttributeId>) {
        let (slot, now) = (self.slots[&actor], world.now());
        self.timeline.close(now, |span| {
            (span.actor, span.kind) == (slot, SpanKind::Starved)
        });
        if let Some(resource) = lack.map(|lack| world.rules().name(lack)) {
            self.timeline
                .set(slot, SpanKind::Starved, resource, true, now);
            self.write(
                now,
                format!(
                    "{}: is starved of {}",
                    self.name(actor),
                    resource.escape_debug()
                ),
            );
        }
    }

    pub fn defeat(&mut self, now: Time, actor: ActorId) {
        self.timeline
            .close(now, |span| span.actor == self.slots[&actor]);
        self.write(now, format!("{}: is defeated", self.name(actor)));
    }

    pub fn end(&mut self, now: Time, result: &FightResult) {
        self.timeline.close(now, |_| true);
        match result.winner {
            Some(team) => self.write(now, format_args!("team {} wins", team.0)),
            None if result.timed_out => self.write(now, "the time is up"),
            None => self.write(now, "nobody is left"),
        }
    }

    pub fn finish(mut self) -> (Vec<String>, Vec<Span>) {
        if self.log.len() >= Replay::MAX_LINES {
            self.log.push(format!(
                "the log is cut at its limit of {} lines",
                Replay::MAX_LINES
            ));
        }
        (self.log, self.timeline.spans)
    }

    fn draw(&mut self, world: &World, actor: ActorId, event: &EventKind) {
        let rules = world.rules();
        let (kind, name, is_on) = match *event {
            EventKind::Activated { ability } => (SpanKind::Ability, rules.name(ability), true),
            EventKind::Ended { ability } | EventKind::Cancelled { ability } => {
                (SpanKind::Ability, rules.name(ability), false)
            }
            EventKind::Applied { effect, .. } if rules.is_lasting(effect) => {
                (SpanKind::Effect, rules.name(effect), true)
            }
            EventKind::Expired { effect } | EventKind::Removed { effect } => (
                SpanKind::Effect,
                rules.name(effect),
                world.effects(actor).any(|held| held.effect == effect),
            ),
            _ => return,
        };
        if let Some(&slot) = self.slots.get(&actor) {
            self.timeline.set(slot, kind, name, is_on, world.now());
        }
    }

    fn name(&self, actor: ActorId) -> &str {
        let of_fighter = self.slots.get(&actor).map(|&slot| &self.names[slot]);
        let name = of_fighter.or_else(|| self.summons.get(&actor));
        name.map_or("?", String::as_str)
    }

    fn write(&mut self, now: Time, text: impl Display) {
        let (text, room) = (text.to_string(), Replay::MAX_LINES - self.log.len());
        self.log.extend(
            text.lines()
                .take(room)
                .map(|line| format!("{:>9.3}s  {line}", now.seconds())),
        );
    }
}
