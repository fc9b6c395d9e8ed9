//! Works out what each group is to be told of the actors in its view.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use spellwire::{AbilityId, ActorId, Event, EventKind, Tick, World};

use super::Group;
use super::audience::{Audience, CastNews};
use super::frame::Rank;
use super::interest;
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
    /// The actors whose portraits outlast them, each with the beat on which it went.
    pub gone: VecDeque<(Beat, ActorId)>,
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
    pub fn start_over(&mut self, world: &World, timeline: Timeline, beat: Beat) {
        self.audiences.clear();
        self.events.clear();
        self.portraits
            .values_mut()
            .for_each(|portrait| portrait.shown.leave(timeline, beat, |_| true));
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
        self.admit_arrivals(world, beat);
        self.publish_states(world, config, timeline);
        self.publish_events(world, config, timeline);
        self.publish_departures(timeline, beat);
        for audience in self.audiences.values_mut() {
            if config.effects {
                audience.reveal_sources(world.rules(), &self.portraits);
            }
            audience.frame.seal();
        }
    }

    /// An actor that has come and gone since the last send still enters, if an event needs it.
    fn admit_arrivals(&mut self, world: &World, beat: Beat) {
        let named = LazyCell::new(|| named_in(&self.events));
        for &actor in &self.touched {
            let portrait = self.portraits.entry(actor).or_default();
            portrait.touched_at = Some(beat);
            portrait.is_gone = !world.contains(actor);
            for &group in &portrait.groups {
                if !portrait.shown.is_in(group) && (!portrait.is_gone || named.contains(&actor)) {
                    portrait.shown.enter(group, beat);
                    self.audiences.entry(group).or_default().admit(actor);
                }
            }
        }
    }

    fn publish_states(&mut self, world: &World, config: &ServerConfig, timeline: Timeline) {
        let (rules, effects) = (world.rules(), config.effects);
        let started = LazyCell::new(|| casts_started(&self.events, timeline));
        for &actor in &self.touched {
            let Some(portrait) = self.portraits.get_mut(&actor) else {
                continue;
            };
            field::gather(world, actor, Viewer::Observer { effects }, &mut self.fields);
            std::mem::swap(&mut portrait.fields, &mut self.fields);
            let game_state_changed = std::mem::take(&mut portrait.game_state_changed);
            for group in &portrait.groups {
                let Some(audience) = self.audiences.get_mut(group) else {
                    continue;
                };
                if audience.is_newcomer(actor) {
                    let earlier = world.casts(actor).filter(|cast| {
                        let tick = rules.tick_rate().tick_at(cast.started);
                        !started.contains(&(actor, cast.ability, tick))
                    });
                    audience.introduce(rules, actor, portrait, earlier);
                } else if !portrait.is_gone {
                    let mut change = |field| audience.change(rules, (actor, field), portrait);
                    field::compare(&self.fields, &portrait.fields, |field, _, _| change(field));
                    if game_state_changed {
                        change(Field::GameState);
                    }
                }
            }
        }
    }

    fn publish_departures(&mut self, timeline: Timeline, beat: Beat) {
        for actor in &self.touched {
            let Some(portrait) = self.portraits.get_mut(actor) else {
                continue;
            };
            if portrait.is_gone {
                portrait.groups.clear();
            }
            portrait.shown.leave(timeline, beat, |group| {
                let leaves = !portrait.groups.contains(&group);
                if leaves && let Some(audience) = self.audiences.get_mut(&group) {
                    audience.leave(*actor);
                }
                leaves
            });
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
            let at = (Rank::Event(position), actor);
            for group in portrait.shown.groups() {
                let Some(audience) = self.audiences.get_mut(&group) else {
                    continue;
                };
                match event.kind {
                    EventKind::Cue {
                        cue,
                        value,
                        ref context,
                    } => audience.cue(rules, config, at, cue, value, context),
                    EventKind::CastStarted { ability, time } => {
                        let (tick, over) = (timeline.tick(*beat), is_fleeting());
                        audience.cast(rules, at, ability, CastNews::Started { tick, time, over });
                    }
                    EventKind::CastStopped { ability } if !is_fleeting() => {
                        audience.cast(rules, at, ability, CastNews::Stopped);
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

/// The actors that a client has to know of to make sense of these events.
fn named_in(events: &[(Beat, Event)]) -> BTreeSet<ActorId> {
    let mut named = BTreeSet::new();
    for (_, event) in events {
        if let EventKind::Cue { context, .. } = &event.kind {
            named.extend(interest::named_in(context).chain(event.actor));
        } else if let EventKind::CastStarted { .. } = event.kind {
            named.extend(event.actor);
        } else if let EventKind::Applied { source, .. } = event.kind {
            named.extend(Some(source).filter(|&source| Some(source) != event.actor));
        }
    }
    named
}

fn casts_started(
    events: &[(Beat, Event)],
    timeline: Timeline,
) -> BTreeSet<(ActorId, AbilityId, Tick)> {
    let start = |(beat, event): &(Beat, Event)| {
        let EventKind::CastStarted { ability, .. } = event.kind else {
            return None;
        };
        Some((event.actor?, ability, timeline.tick(*beat)))
    };
    events.iter().filter_map(start).collect()
}
