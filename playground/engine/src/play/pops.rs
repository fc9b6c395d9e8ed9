//! What flashes up over an actor.

use std::collections::BTreeMap;

use serde::Serialize;
use spellwire::{ActorId, Event, EventKind, Rules, Shot, View};
use tsify::Tsify;

use crate::scene::{self, Ground, Key, Look, Point};

/// The most in one frame.
const MAX_POPS: usize = 64;

#[derive(Serialize, Tsify)]
pub struct Pop {
    actor: Key,
    kind: PopKind,
    text: String,
    /// The ends of a beam.
    line: Option<[Point; 2]>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum PopKind {
    Damage,
    Healing,
    Use,
    Cue,
    Refusal,
    Correction,
    /// A shot that arrives at once.
    Beam,
}

#[derive(Default)]
pub struct Pops {
    fresh: Vec<Pop>,
    /// Each actor's life when its last number rose.
    life: BTreeMap<ActorId, f64>,
    /// The shots that arrive at once, between their launch and their stop.
    beams: Vec<(ActorId, Shot)>,
}

impl Pops {
    pub fn take(&mut self) -> Vec<Pop> {
        std::mem::take(&mut self.fresh)
    }

    pub fn note(&mut self, rules: &Rules, event: &Event, hero: ActorId) {
        let Some(actor) = event.actor else { return };
        let (kind, text) = match event.kind {
            EventKind::Cue { cue, .. } => (PopKind::Cue, rules.name(cue).into()),
            EventKind::Committed { ability } if actor == hero => {
                (PopKind::Use, Look::of(rules, ability).name)
            }
            EventKind::Corrected { ability } => {
                let name = Look::of(rules, ability).name;
                (PopKind::Correction, format!("{name} taken back"))
            }
            EventKind::Rejected { .. } | EventKind::Cancelled { .. } if actor == hero => {
                let Some(why) = event.why() else { return };
                (PopKind::Refusal, why.display(rules).to_string())
            }
            EventKind::ShotLaunched { ref shot }
                if shot.speed == 0.0 && self.beams.len() < MAX_POPS =>
            {
                return self.beams.push((actor, **shot));
            }
            EventKind::ShotStopped { shot, at } => {
                let is_it = |it: &mut (ActorId, Shot)| it.0 == actor && it.1.id == shot;
                let beam = |(_, shot): (ActorId, Shot)| Pop {
                    actor: actor.into(),
                    kind: PopKind::Beam,
                    text: rules.shot_name(shot.kind).into(),
                    line: Some([shot.from, at].map(|it| Ground::of(rules).flatten(it))),
                };
                return self
                    .fresh
                    .extend(self.beams.extract_if(.., is_it).map(beam));
            }
            _ => return,
        };
        self.add(actor, kind, text);
    }

    /// Numbers follow life itself, so that they rise whether or not the rules have cues.
    pub fn watch_life(&mut self, view: &impl View) {
        let before = std::mem::take(&mut self.life);
        view.for_each_actor(&mut |actor| {
            let Some(life) = scene::life(view, actor) else {
                return;
            };
            let shown = before.get(&actor).copied().unwrap_or(life);
            let change = (life - shown).round();
            self.life
                .insert(actor, if change == 0.0 { shown } else { life });
            if change < 0.0 {
                self.add(actor, PopKind::Damage, (-change).to_string());
            } else if change > 0.0 {
                self.add(actor, PopKind::Healing, format!("+{change}"));
            }
        });
    }

    fn add(&mut self, actor: ActorId, kind: PopKind, text: String) {
        if self.fresh.len() < MAX_POPS {
            let actor = actor.into();
            self.fresh.push(Pop {
                actor,
                kind,
                text,
                line: None,
            });
        }
    }
}
