//! Works out what each group is to be told of the actors in its view.

pub(super) mod actor;
pub(super) mod frame;
pub(super) mod group_view;
pub(super) mod interest;
pub(super) mod phases;
pub(super) mod presence;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use spellwire::internals::state::Note;
use spellwire::{AbilityId, ActorId, Audience, Event, EventKind, Tick, World};

use self::actor::{ReplicatedActor, ReplicatedActors};
use self::frame::Rank;
use self::group_view::{CastNews, GroupView};
use super::Group;
use crate::ServerConfig;
use crate::protocol::Beat;
use crate::protocol::codec;
use crate::protocol::field::{self, Field, Viewer};
use crate::protocol::timeline::Timeline;

#[derive(Debug, Default)]
pub(super) struct Replicator {
    pub actors: ReplicatedActors,
    pub views: BTreeMap<Group, GroupView>,
    /// The actors that may have changed since the last send.
    pub touched: Vec<ActorId>,
    /// The events since the last send that clients may be told of.
    pub events: Vec<(Beat, Event)>,
    /// The despawned actors that are still in `actors`, each with the beat on which it went.
    pub gone: VecDeque<(Beat, ActorId)>,
    fields: Vec<(Field, f64)>,
}

impl Replicator {
    pub fn new(world: &World) -> Self {
        Self {
            touched: world.actors().collect(),
            ..Self::default()
        }
    }

    /// Forgets all that was published under the old rules.
    pub fn start_over(&mut self, world: &World, timeline: Timeline, beat: Beat) {
        self.views.clear();
        self.events.clear();
        self.actors.values_mut().for_each(|replicated| {
            replicated.archetype = None;
            replicated.shown.leave(timeline, beat, |_| true)
        });
        self.touched
            .extend(self.actors.keys().copied().chain(world.actors()));
    }

    /// What is replicated of a living actor, which is looked at again on the next send.
    pub fn touch(&mut self, actor: ActorId) -> &mut ReplicatedActor {
        self.touched.push(actor);
        self.actors.entry(actor).or_default()
    }

    pub fn note_events(&mut self, events: &[Event], beat: Beat) {
        let travelling =
            (events.iter()).filter(|it| it.kind.event_type().audience() != Audience::Nobody);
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
        self.views.retain(|_, view| !view.is_empty());
        self.views.values_mut().for_each(GroupView::begin_frame);
        self.touched.sort_unstable();
        self.touched.dedup();
        self.admit_arrivals(world, beat);
        self.publish_states(world, config, timeline);
        self.publish_events(world, config, timeline);
        self.publish_departures(timeline, beat);
        for view in self.views.values_mut() {
            if config.effects {
                view.reveal_sources(world.rules(), &self.actors);
            }
            view.frame.seal();
        }
    }

    /// An actor that has come and gone since the last send still enters, if an event needs it.
    fn admit_arrivals(&mut self, world: &World, beat: Beat) {
        let named = LazyCell::new(|| named_in(&self.events));
        for &actor in &self.touched {
            let replicated = self.actors.entry(actor).or_default();
            replicated.touched_at = Some(beat);
            replicated.is_gone = !world.contains(actor);
            replicated.archetype = replicated
                .archetype
                .filter(|_| replicated.is_gone)
                .or(world.archetype(actor));
            for &group in &replicated.groups {
                if !replicated.shown.is_in(group) && (!replicated.is_gone || named.contains(&actor))
                {
                    replicated.shown.enter(group, beat);
                    self.views.entry(group).or_default().admit(actor);
                }
            }
        }
    }

    fn publish_states(&mut self, world: &World, config: &ServerConfig, timeline: Timeline) {
        let (rules, effects) = (world.rules(), config.effects);
        let started = LazyCell::new(|| casts_started(&self.events, timeline));
        for &actor in &self.touched {
            let Some(replicated) = self.actors.get_mut(&actor) else {
                continue;
            };
            field::gather(world, actor, Viewer::Observer { effects }, &mut self.fields);
            std::mem::swap(&mut replicated.fields, &mut self.fields);
            let game_state_changed = std::mem::take(&mut replicated.game_state_changed);
            for group in &replicated.groups {
                let Some(view) = self.views.get_mut(group) else {
                    continue;
                };
                if view.is_newcomer(actor) {
                    let earlier = world.casts(actor).filter(|cast| {
                        let tick = rules.tick_rate().tick_at(cast.started);
                        !started.contains(&(actor, cast.ability, tick))
                    });
                    view.introduce(rules, actor, replicated, earlier);
                } else if !replicated.is_gone {
                    let mut change = |field| view.change(rules, (actor, field), replicated);
                    field::compare(&self.fields, &replicated.fields, |field, _, _| {
                        change(field)
                    });
                    if game_state_changed {
                        change(Field::GameState);
                    }
                }
            }
        }
    }

    fn publish_departures(&mut self, timeline: Timeline, beat: Beat) {
        for actor in &self.touched {
            let Some(replicated) = self.actors.get_mut(actor) else {
                continue;
            };
            if replicated.is_gone {
                replicated.groups.clear();
            }
            replicated.shown.leave(timeline, beat, |group| {
                let leaves = !replicated.groups.contains(&group);
                if leaves && let Some(view) = self.views.get_mut(&group) {
                    view.leave(*actor);
                }
                leaves
            });
        }
    }

    fn publish_events(&mut self, world: &World, config: &ServerConfig, timeline: Timeline) {
        let rules = world.rules();
        let fleeting = self.fleeting_casts(world);
        for (position, (beat, event)) in self.events.iter().enumerate() {
            let Some(actor) = event.actor.filter(|_| is_shared(event)) else {
                continue;
            };
            let Some(replicated) = self.actors.get(&actor) else {
                continue;
            };
            let fleeting = || fleeting.get(&position).copied();
            let at = (Rank::Event(position), actor);
            for group in replicated.shown.groups() {
                let Some(view) = self.views.get_mut(&group) else {
                    continue;
                };
                // Casts keep the layout of the cast broadcast.
                if let EventKind::CastStarted { ability, time } = event.kind {
                    let news = CastNews::Started {
                        tick: timeline.tick(*beat),
                        time,
                        over: fleeting().is_some(),
                        finished: fleeting() == Some(true),
                    };
                    view.cast(rules, at, ability, news);
                } else if let EventKind::CastStopped { ability } = event.kind {
                    if fleeting().is_none() {
                        let finished = event.cast_finished() == Some(true);
                        view.cast(rules, at, ability, CastNews::Stopped { finished });
                    }
                } else {
                    view.event(rules, config, at, &event.kind);
                }
            }
        }
    }

    /// The positions of the starts and stops of casts that ended on the tick they began,
    /// other than held ones, each with whether it finished. Their stops are left out.
    fn fleeting_casts(&self, world: &World) -> BTreeMap<usize, bool> {
        let mut started = BTreeMap::new();
        let mut fleeting = BTreeMap::new();
        for (position, (beat, event)) in self.events.iter().enumerate() {
            match event.kind {
                EventKind::CastStarted { ability, .. }
                    if !world.rules().waits_for_release(ability) =>
                {
                    started.insert((beat, event.actor, ability), position);
                }
                EventKind::CastStopped { ability } => {
                    let start = started.remove(&(beat, event.actor, ability));
                    let finished = event.cast_finished() == Some(true);
                    let both = start.into_iter().flat_map(|start| [start, position]);
                    fleeting.extend(both.map(|position| (position, finished)));
                }
                _ => {}
            }
        }

        fleeting
    }
}

fn is_shared(event: &Event) -> bool {
    codec::event::is_for(Audience::Observers, event.kind.event_type())
}

/// The actors that a client has to know of to make sense of these events.
fn named_in(events: &[(Beat, Event)]) -> BTreeSet<ActorId> {
    let mut named = BTreeSet::new();
    for (_, event) in events {
        named.extend(event.actor.filter(|_| is_shared(event)));
        codec::event::for_each_actor(&event.kind, Note::of(event), |actor| {
            named.extend(Some(actor).filter(|&actor| Some(actor) != event.actor));
        });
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
