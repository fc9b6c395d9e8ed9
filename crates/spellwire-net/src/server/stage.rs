//! Works out what each group is to be told of the actors in its view.

use std::collections::BTreeMap;

use spellwire::{ActorId, Event, EventKind, World};

use super::Group;
use super::audience::Audience;
use super::portrait::{Portrait, Portraits};
use crate::ServerConfig;
use crate::codec::Subject;
use crate::field::{self, Field, Viewer};
use crate::protocol::Beat;
use crate::timeline::Timeline;

#[derive(Debug, Default)]
pub(super) struct Stage {
    pub portraits: Portraits,
    pub audiences: BTreeMap<Group, Audience>,
    /// The actors that may have changed since the last send.
    pub touched: Vec<ActorId>,
    /// The events since the last send that clients may be told of.
    pub events: Vec<(Beat, Event)>,
    fields: Vec<(Field, f64)>,
}

impl Stage {
    pub fn new(world: &World) -> Self {
        Self {
            touched: world.actors().collect(),
            ..Self::default()
        }
    }

    /// Forgets all that was published under the old rules.
    pub fn start_over(&mut self, world: &World) {
        self.audiences.clear();
        self.events.clear();
        self.portraits
            .values_mut()
            .for_each(|portrait| portrait.shown.clear());
        self.touched
            .extend(self.portraits.keys().copied().chain(world.actors()));
    }

    /// The portrait of a living actor, which is looked at again on the next send.
    pub fn touch(&mut self, actor: ActorId) -> &mut Portrait {
        self.touched.push(actor);
        self.portraits.entry(actor).or_default()
    }

    pub fn note_events(&mut self, events: &[Event], beat: Beat) {
        let travels =
            |kind| matches!(kind, &EventKind::Phase { .. }) || Subject::of(kind).is_some();
        let travelling = events.iter().filter(|event| travels(&event.kind));
        self.events
            .extend(travelling.map(|event| (beat, event.clone())));
    }

    /// Fills every group's frame. Arrivals come first and departures last, so that each event
    /// finds its actors known, and no index changes hands within a frame.
    pub fn publish(
        &mut self,
        world: &World,
        config: &ServerConfig,
        timeline: Timeline,
        beat: Beat,
    ) {
        self.audiences.retain(|_, audience| !audience.is_empty());
        self.audiences.values_mut().for_each(Audience::begin_frame);
        self.touched.sort_unstable();
        self.touched.dedup();
        for index in 0..self.touched.len() {
            self.publish_state(world, config, self.touched[index], beat);
        }
        self.publish_events(world, config, timeline);
        self.publish_departures();
        for audience in self.audiences.values_mut() {
            audience.frame.seal();
        }
    }

    fn publish_departures(&mut self) {
        for actor in &self.touched {
            let Some(portrait) = self.portraits.get_mut(actor) else {
                continue;
            };
            portrait.shown.retain(|group| {
                let stays = portrait.groups.contains(group);
                if !stays && let Some(audience) = self.audiences.get_mut(group) {
                    audience.leave(*actor);
                }
                stays
            });
        }
    }

    fn publish_state(&mut self, world: &World, config: &ServerConfig, actor: ActorId, beat: Beat) {
        let portrait = self.portraits.entry(actor).or_default();
        portrait.touched_at = Some(beat);
        if !world.contains(actor) {
            portrait.groups.clear();
            return;
        }
        let effects = config.effects;
        field::gather(world, actor, Viewer::Observer { effects }, &mut self.fields);
        std::mem::swap(&mut portrait.fields, &mut self.fields);
        let game_state_changed = std::mem::take(&mut portrait.game_state_changed);
        for &group in &portrait.groups {
            let audience = self.audiences.entry(group).or_default();
            if !portrait.shown.contains(&group) {
                portrait.shown.push(group);
                audience.enter(world, actor, portrait);
                continue;
            }
            let mut change = |field| audience.change(world.rules(), (actor, field), portrait);
            field::compare(&self.fields, &portrait.fields, |field, _, _| change(field));
            if game_state_changed {
                change(Field::GameState);
            }
        }
    }

    fn publish_events(&mut self, world: &World, config: &ServerConfig, timeline: Timeline) {
        let rules = world.rules();
        let fleeting = self.fleeting_casts(world);
        for (position, (beat, event)) in self.events.iter().enumerate() {
            let Some(actor) = event.actor else { continue };
            let Some(portrait) = self.portraits.get(&actor) else {
                continue;
            };
            let is_fleeting = || fleeting.binary_search(&position).is_ok();
            for group in &portrait.shown {
                let Some(audience) = self.audiences.get_mut(group) else {
                    continue;
                };
                match event.kind {
                    EventKind::Cue {
                        cue,
                        value,
                        ref context,
                    } => audience.cue(rules, config, actor, cue, value, context),
                    EventKind::CastStarted { ability, .. } => {
                        let began = Some(timeline.tick(*beat));
                        audience.cast(rules, actor, ability, began, is_fleeting());
                    }
                    EventKind::CastStopped { ability } if !is_fleeting() => {
                        audience.cast(rules, actor, ability, None, false);
                    }
                    _ => break,
                }
            }
        }
    }

    /// The sorted positions of the starts and stops of casts that ended on the tick they began,
    /// other than held ones. Their stops are left out.
    fn fleeting_casts(&self, world: &World) -> Vec<usize> {
        let mut started = BTreeMap::new();
        let mut fleeting = Vec::new();
        for (position, (beat, event)) in self.events.iter().enumerate() {
            match event.kind {
                EventKind::CastStarted { ability, .. }
                    if !world.rules().waits_for_release(ability) =>
                {
                    started.insert((beat, event.actor, ability), position);
                }
                EventKind::CastStopped { ability } => {
                    let start = started.remove(&(beat, event.actor, ability));
                    fleeting.extend(start.into_iter().flat_map(|start| [start, position]));
                }
                _ => {}
            }
        }
        fleeting.sort_unstable();
        fleeting
    }
}
