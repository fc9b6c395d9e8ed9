//! One actor's part of a timeline.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;
use spellwire::{ActorId, AttributeId, Event, EventKind, Reading, Time, View, World};
use tsify::Tsify;

use crate::scene::{Key, Look, Profiles};

/// The most spans, the most marks and the most points of a curve. The oldest make room.
const MAX_ENTRIES: usize = 10_000;

#[derive(Clone, Serialize, Tsify)]
pub struct Lane {
    id: Key,
    name: String,
    team: i32,
    spans: VecDeque<Span>,
    marks: VecDeque<Mark>,
    curves: Vec<Curve>,
    /// When each span that has not ended began.
    #[serde(skip)]
    open: BTreeMap<(SpanKind, String), f64>,
    #[serde(skip)]
    seen_at: f64,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Span {
    kind: SpanKind,
    name: String,
    from: f64,
    to: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum SpanKind {
    Ability,
    Cast,
    Cooldown,
    Effect,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Mark {
    kind: MarkKind,
    /// The ability, effect or cue.
    name: String,
    at: f64,
    text: String,
}

#[derive(Clone, Copy, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum MarkKind {
    Use,
    Refusal,
    Execution,
    Cue,
    Correction,
    Error,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Curve {
    name: String,
    /// Each time at which it changed, with the value from then on.
    points: VecDeque<(f64, f64)>,
    #[serde(skip)]
    is_bar: bool,
}

impl Lane {
    pub fn new(world: &World, actor: ActorId, profiles: &Profiles) -> Self {
        let bars = profiles
            .get(actor)
            .into_iter()
            .flat_map(|it| it.attributes());
        let curve = |attribute| Curve::new(world.rules().name(attribute), true);
        Self {
            id: actor.into(),
            name: profiles.name(actor).into(),
            team: world.read(actor, Reading::Team) as i32,
            spans: VecDeque::new(),
            marks: VecDeque::new(),
            curves: bars.map(curve).collect(),
            open: BTreeMap::new(),
            seen_at: 0.0,
        }
    }

    pub fn observe(&mut self, world: &World, actor: ActorId) {
        let now = world.now().seconds();
        let current = under_way(world, actor);
        for ((kind, name), from) in self.open.extract_if(.., |it, _| !current.contains(it)) {
            push(
                &mut self.spans,
                Span {
                    kind,
                    name,
                    from,
                    to: now,
                },
            );
        }
        for span in current {
            self.open.entry(span).or_insert(now);
        }
        if world.contains(actor) {
            self.seen_at = now;
            self.follow_attributes(world, actor);
        }
    }

    /// Curves go by name, since a reload changes the ids.
    fn follow_attributes(&mut self, world: &World, actor: ActorId) {
        let rules = world.rules();
        for attribute in rules.all::<AttributeId>().filter(|&it| !rules.is_meta(it)) {
            let name = rules.name(attribute);
            let known = self.curves.iter().position(|it| it.name == name);
            let place = known.unwrap_or_else(|| {
                self.curves.push(Curve::new(name, false));
                self.curves.len() - 1
            });
            let points = &mut self.curves[place].points;
            let value = world.read(actor, Reading::Current(attribute));
            if points.back().is_none_or(|&(_, last)| last != value) {
                push(points, (self.seen_at, value));
            }
        }
    }

    pub fn note(&mut self, world: &World, event: &Event, profiles: &Profiles) {
        let rules = world.rules();
        let (kind, name) = match event.kind {
            EventKind::Activated { ability } => (MarkKind::Use, Look::of(rules, ability).name),
            EventKind::Rejected { ability, .. } | EventKind::Cancelled { ability } => {
                (MarkKind::Refusal, Look::of(rules, ability).name)
            }
            EventKind::Corrected { ability } => {
                (MarkKind::Correction, Look::of(rules, ability).name)
            }
            EventKind::Executed { effect } => (MarkKind::Execution, Look::of(rules, effect).name),
            EventKind::Cue { cue, .. } => (MarkKind::Cue, rules.name(cue).into()),
            EventKind::Error(_) => (MarkKind::Error, "Errors".into()),
            _ => return,
        };
        let text = event
            .display_with(rules, |it| profiles.name(it))
            .to_string();
        let at = world.now().seconds();
        push(
            &mut self.marks,
            Mark {
                kind,
                name,
                at,
                text,
            },
        );
    }

    /// Whether anything is left.
    pub fn forget_before(&mut self, start: f64) -> bool {
        while self.spans.pop_front_if(|it| it.to < start).is_some() {}
        while self.marks.pop_front_if(|it| it.at < start).is_some() {}
        for Curve { points, .. } in &mut self.curves {
            while points.get(1).is_some_and(|&(at, _)| at < start) {
                points.pop_front();
            }
        }
        self.seen_at >= start
    }

    /// With the open spans ended, and only the curves that tell something.
    pub fn finished(&self) -> Self {
        let (mut lane, to) = (self.clone(), self.seen_at);
        let open = std::mem::take(&mut lane.open).into_iter();
        (lane.spans).extend(open.map(|((kind, name), from)| Span {
            kind,
            name,
            from,
            to,
        }));
        lane.curves.retain(|it| it.is_bar || it.points.len() > 1);
        lane
    }
}

impl Curve {
    fn new(name: &str, is_bar: bool) -> Self {
        Self {
            name: name.into(),
            points: VecDeque::new(),
            is_bar,
        }
    }
}

fn under_way(world: &World, actor: ActorId) -> Vec<(SpanKind, String)> {
    let rules = world.rules();
    let is_cooling = |&ability: &_| {
        let cooldown = world.cooldown(actor, ability);
        cooldown.is_ok_and(|it| it.recharge > Time::ZERO)
    };
    let cooling = world.abilities(actor).map(|(it, _)| it).filter(is_cooling);
    let abilities = (world.running(actor).map(|it| (SpanKind::Ability, it)))
        .chain(world.casts(actor).map(|it| (SpanKind::Cast, it.ability)))
        .chain(cooling.map(|it| (SpanKind::Cooldown, it)));
    let effects = world.effects(actor).filter(|it| !it.inhibited);
    (abilities.map(|(kind, it)| (kind, Look::of(rules, it).name)))
        .chain(effects.map(|it| (SpanKind::Effect, Look::of(rules, it.effect).name)))
        .collect()
}

fn push<T>(entries: &mut VecDeque<T>, entry: T) {
    if entries.len() == MAX_ENTRIES {
        entries.pop_front();
    }
    entries.push_back(entry);
}
