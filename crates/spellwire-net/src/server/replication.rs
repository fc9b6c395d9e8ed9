//! Works out what each group is to be told of the actors in its view.

pub(super) mod actor;
mod cadence;
pub(super) mod frame;
pub(super) mod group_view;
pub(super) mod interest;
mod launches;
pub(super) mod phases;
pub(super) mod presence;
pub(super) mod room;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use spellwire::internals::state::Note;
use spellwire::{AbilityId, ActorId, Audience, Event, EventKind, Tick, View, World};

use self::actor::{ReplicatedActor, ReplicatedActors};
use self::frame::Rank;
use self::group_view::{CastNews, GroupView};
use self::launches::Launches;
use self::room::{Room, TeamRooms};
use crate::ServerConfig;
use crate::protocol::codec;
use crate::protocol::field::{self, Field, Viewer};
use crate::protocol::sighting::Sighting;
use crate::protocol::timeline::Timeline;
use crate::protocol::{Beat, RecordKind, ShotStop};
use spellwire::internals::{Replication, can_hide};

#[derive(Debug, Default)]
pub(super) struct Replicator {
    pub actors: ReplicatedActors,
    pub views: BTreeMap<Room, GroupView>,
    team_rooms: TeamRooms,
    has_stealth: bool,
    /// The actors that had moved by the last send. The next says if they have stopped.
    moving: Vec<ActorId>,
    launches: Launches,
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
            has_stealth: can_hide(world.rules()),
            ..Self::default()
        }
    }

    /// Forgets all that was published under the old rules.
    pub fn start_over(&mut self, world: &World, timeline: Timeline, beat: Beat) {
        self.views.clear();
        self.events.clear();
        self.launches = Launches::default();
        self.has_stealth |= can_hide(world.rules());
        self.actors.values_mut().for_each(|replicated| {
            replicated.archetype = None;
            replicated.sighting = None;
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

    pub fn note_events(&mut self, world: &World, events: &[Event], beat: Beat) {
        for event in events {
            if let (Some(summon), EventKind::Spawned { .. }) = (event.actor, &event.kind) {
                self.show_with(summon, world.summoner(summon));
            }
            if event.kind.event_type().audience() != Audience::Nobody {
                self.events.push((beat, event.clone()));
            }
        }
    }

    /// A summon starts in the groups of its summoner, unless the game has placed it already.
    fn show_with(&mut self, summon: ActorId, summoner: Option<ActorId>) {
        let Some(summoner) = summoner.and_then(|it| self.actors.get(&it)) else {
            return;
        };
        let (home, mut groups) = (summoner.home, summoner.groups.clone());
        if summoner.is_gone {
            groups.push(home);
        }
        self.touched.push(summon);
        self.actors
            .entry(summon)
            .or_insert_with(|| ReplicatedActor {
                home,
                groups,
                ..ReplicatedActor::default()
            });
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
        let send_rate = config.send_rate.min(timeline.rate.get());
        for view in self.views.values_mut() {
            view.begin_frame(send_rate);
        }
        self.touch_the_moved(world);
        self.touched.sort_unstable();
        self.touched.dedup();
        self.admit_arrivals(world, beat);
        self.publish_states(world, config, timeline);
        self.publish_events(world, config, timeline, beat);
        self.publish_departures(timeline, beat);
        let has_summons = |&actor: &ActorId| world.summons(actor).next().is_some();
        let has_sources = config.effects || self.touched.iter().any(has_summons);
        for view in self.views.values_mut() {
            if has_sources {
                view.reveal_sources(world.rules(), &self.actors);
            }
            view.frame.seal();
        }
    }

    /// The world notes no change when an actor stops, nor when the game's own space moves one.
    fn touch_the_moved(&mut self, world: &World) {
        let moving = self.moving.drain(..);
        self.touched.extend(moving.filter(|&it| world.contains(it)));
        if world.is_moved_by_game() && world.rules().has_movement() {
            let moved = self.actors.iter().filter(|&(&actor, it)| {
                !it.is_gone && it.sighting.map(|it| it.position) != world.locate(actor)
            });
            self.touched.extend(moved.map(|(&actor, _)| actor));
        }
    }

    /// An actor that has come and gone since the last send still enters, if an event needs it.
    fn admit_arrivals(&mut self, world: &World, beat: Beat) {
        let named = LazyCell::new(|| named_in(&self.events));
        for &actor in &self.touched {
            let replicated = self.actors.entry(actor).or_default();
            replicated.is_gone = !world.contains(actor);
            replicated.archetype = replicated
                .archetype
                .filter(|_| replicated.is_gone)
                .or(world.archetype(actor));
            // One that has gone has lost the effect that hid it.
            let hid_among = replicated.hides_among.filter(|_| replicated.is_gone);
            replicated.hides_among = hid_among.or_else(|| room::hides_among(world, actor));
            for room in room::rooms(&replicated.groups, replicated.hides_among, &self.team_rooms) {
                if !replicated.shown.is_in(room) && (!replicated.is_gone || named.contains(&actor))
                {
                    replicated.shown.enter(room, beat);
                    self.views.entry(room).or_default().admit(actor);
                }
            }
        }
    }

    fn publish_states(&mut self, world: &World, config: &ServerConfig, timeline: Timeline) {
        let (rules, effects) = (world.rules(), config.effects);
        let send_rate = config.send_rate.min(timeline.rate.get());
        let started = LazyCell::new(|| casts_started(&self.events, timeline));
        for &actor in &self.touched {
            let Some(replicated) = self.actors.get_mut(&actor) else {
                continue;
            };
            field::gather(world, actor, Viewer::Observer { effects }, &mut self.fields);
            std::mem::swap(&mut replicated.fields, &mut self.fields);
            let game_state_changed = std::mem::take(&mut replicated.game_state_changed);
            let earlier = replicated.sighting;
            let seen =
                (rules.has_movement()).then(|| Sighting::of(world, actor, earlier, send_rate));
            let is_urgent = seen
                .zip(earlier)
                .is_some_and(|(seen, it)| seen.breaks_with(&it));
            replicated.sighting = seen;
            self.moving
                .extend(seen.filter(|it| it.is_moving).map(|_| actor));
            for room in replicated.rooms(&self.team_rooms) {
                let Some(view) = self.views.get_mut(&room) else {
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
                    view.sight(rules, actor, replicated, is_urgent);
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
            let (groups, team) = (&replicated.groups, replicated.hides_among);
            replicated.shown.leave(timeline, beat, |room| {
                let leaves = room::rooms(groups, team, &self.team_rooms).all(|it| it != room);
                if leaves && let Some(view) = self.views.get_mut(&room) {
                    let has_hidden = groups.contains(&room.group);
                    view.leave(
                        *actor,
                        if has_hidden {
                            RecordKind::Vanish
                        } else {
                            RecordKind::Leave
                        },
                    );
                }
                leaves
            });
        }
    }

    fn publish_events(
        &mut self,
        world: &World,
        config: &ServerConfig,
        timeline: Timeline,
        now: Beat,
    ) {
        let rules = world.rules();
        let fleeting = self.fleeting_casts(world);
        for (position, (beat, event)) in self.events.iter().enumerate() {
            let Some(actor) = event.actor.filter(|_| is_shared(event)) else {
                continue;
            };
            if let EventKind::ShotStopped { shot, at } = event.kind {
                for room in self.launches.stop(actor, shot, &self.team_rooms) {
                    if let Some(view) = self.views.get_mut(&room) {
                        let stop = ShotStop {
                            shooter: actor,
                            shot,
                            at,
                        };
                        view.stop_shot(rules, Rank::Event(position), stop);
                    }
                }
                continue;
            }
            let Some(replicated) = self.actors.get(&actor) else {
                continue;
            };
            if let EventKind::ShotLaunched { shot } = &event.kind {
                self.launches.add(actor, shot.id, replicated.shown.rooms());
            }
            let age = (now - beat).try_into().unwrap_or(u32::MAX);
            let fleeting = || fleeting.get(&position).copied();
            let at = (Rank::Event(position), actor);
            for room in replicated.shown.rooms() {
                let Some(view) = self.views.get_mut(&room) else {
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
                    view.event(rules, config, at, &event.kind, age);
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
