//! What is drawn of one moment, as a server or a client knows it.

mod ground;
mod profiles;
mod sight;

use std::time::Duration;

use serde::Serialize;
use spellwire::{ActorId, Definition, DisplayValue, Reading, Rules};
use tsify::Tsify;

pub use self::ground::{Ground, Point};
pub use self::profiles::{Profiles, is_down, life};
pub use self::sight::Sight;

#[derive(Clone, Serialize, Tsify)]
pub struct Scene {
    /// In seconds, as every time here is.
    pub time: f64,
    actors: Vec<Figure>,
    shots: Vec<Missile>,
}

#[derive(Clone, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Figure {
    id: Key,
    look: Look,
    team: i32,
    at: Point,
    facing: Point,
    radius: f64,
    is_summon: bool,
    is_faint: bool,
    /// Its life first.
    bars: Vec<Bar>,
    buffs: Vec<Buff>,
    cast: Option<Casting>,
}

/// An actor's id, as a number that JavaScript holds exactly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, serde::Deserialize, Tsify)]
pub struct Key(u64);

/// How a definition is shown, from its `display`.
#[derive(Clone, PartialEq, Serialize, Tsify)]
pub struct Look {
    pub name: String,
    pub color: Option<String>,
    /// The radius of the ground that it affects.
    zone: Option<f64>,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Bar {
    pub name: String,
    pub value: f64,
    pub max: f64,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Buff {
    look: Look,
    stacks: u32,
    /// The share of its duration that is left.
    left: f64,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Casting {
    name: String,
    progress: f64,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Missile {
    at: Point,
    toward: Point,
    radius: f64,
    look: Look,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Barrier {
    from: Point,
    to: Point,
    width: f64,
}

impl From<ActorId> for Key {
    fn from(actor: ActorId) -> Self {
        Self(u64::from(actor.generation().get()) << 21 | actor.index() as u64)
    }
}

impl Look {
    pub fn of(rules: &Rules, of: impl Into<Definition>) -> Self {
        let of = of.into();
        let display = rules.display(of);
        Self {
            name: display.get_str("name").unwrap_or(of.name(rules)).into(),
            color: display.get_str("color").map(Into::into),
            zone: match display.get("zone") {
                Some(&DisplayValue::Number(radius)) => Some(radius),
                _ => None,
            },
        }
    }

    pub fn named(name: impl Into<String>) -> Self {
        let name = name.into();
        Self {
            name,
            color: None,
            zone: None,
        }
    }
}

impl Scene {
    pub fn of(sight: &impl Sight, profiles: &Profiles, clock: Duration) -> Self {
        let (rules, mut actors) = (sight.rules(), Vec::new());
        sight.for_each_actor(&mut |actor| actors.extend(Figure::of(sight, profiles, actor, clock)));
        let ground = Ground::of(rules);
        let missile = |shot: spellwire::Shot| Missile {
            at: ground.flatten(shot.from),
            toward: ground.flatten(shot.to),
            radius: shot.radius,
            look: (shot.ability).map_or_else(
                || Look::named(rules.shot_name(shot.kind)),
                |ability| Look::of(rules, ability),
            ),
        };
        Self {
            time: sight.elapsed().unwrap_or_default().seconds(),
            actors,
            shots: sight.flying().map(missile).collect(),
        }
    }
}

impl Figure {
    fn of(
        sight: &impl Sight,
        profiles: &Profiles,
        actor: ActorId,
        clock: Duration,
    ) -> Option<Self> {
        let (rules, profile) = (sight.rules(), profiles.get(actor)?);
        let (ground, read) = (Ground::of(rules), |reading| sight.read(actor, reading));
        let pose = sight.drawn(actor)?;
        let is_shown = |it: &spellwire::EffectSummary| {
            !is_endless(it.duration) || rules.display(it.effect).get("zone").is_some()
        };
        let timed = sight.summaries(actor).filter(is_shown);
        Some(Self {
            id: actor.into(),
            look: profile.look.clone(),
            team: read(Reading::Team) as i32,
            at: ground.flatten(pose.position),
            facing: ground.flatten(pose.facing),
            radius: read(Reading::Radius),
            is_summon: profile.is_summon,
            is_faint: read(Reading::Hidden) > 0.0 || read(Reading::Untargetable) > 0.0,
            bars: profile.bars(sight, actor).collect(),
            buffs: (timed.map(|it| Buff {
                look: Look::of(rules, it.effect),
                stacks: it.stacks,
                left: share(it.remaining.seconds(), it.duration.seconds()),
            }))
            .collect(),
            cast: sight.casting(actor, clock),
        })
    }
}

pub fn walls(rules: &Rules) -> Vec<Barrier> {
    let ground = Ground::of(rules);
    let barrier = |wall: &spellwire::Wall| Barrier {
        from: ground.flatten(wall.from),
        to: ground.flatten(wall.to),
        width: wall.width,
    };
    rules.walls().iter().map(barrier).collect()
}

pub fn is_endless(time: spellwire::Time) -> bool {
    time == spellwire::Time::NEVER
}

fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 {
        (part / whole).clamp(0.0, 1.0)
    } else {
        1.0
    }
}
