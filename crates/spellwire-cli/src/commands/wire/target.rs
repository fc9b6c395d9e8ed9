//! Target data as JSON. An actor is its package-map index.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use spellwire::{ActorId, Hit, Target, Tick};

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct TargetJson {
    /// Short for `actors` with one entry.
    #[serde(skip_serializing)]
    actor: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    actors: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    point: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hit: Option<HitJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    view_tick: Option<u64>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct HitJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    actor: Option<u32>,
    point: [f64; 3],
    normal: [f64; 3],
}

pub fn actor(index: u32) -> ActorId {
    ActorId::new(index, NonZeroU32::MIN)
}

pub fn index(actor: ActorId) -> u32 {
    actor.index() as u32
}

impl From<TargetJson> for Target {
    fn from(json: TargetJson) -> Self {
        let mut target = Self::actors(json.actor.into_iter().chain(json.actors).map(actor));
        if let Some(point) = json.point {
            target = target.with_point(point);
        }
        if let Some(hit) = json.hit {
            target = target.with_hit(hit.into());
        }
        if let Some(tick) = json.view_tick {
            target = target.with_view_tick(Tick(tick));
        }
        target
    }
}

impl From<&Target> for TargetJson {
    fn from(target: &Target) -> Self {
        Self {
            actor: None,
            actors: target.as_actors().iter().copied().map(index).collect(),
            point: target.as_point().map(Into::into),
            hit: target.as_hit().map(Into::into),
            view_tick: target.view_tick().map(|tick| tick.0),
        }
    }
}

impl From<HitJson> for Hit {
    fn from(json: HitJson) -> Self {
        Self::new(json.actor.map(actor), json.point, json.normal)
    }
}

impl From<Hit> for HitJson {
    fn from(hit: Hit) -> Self {
        Self {
            actor: hit.actor.map(index),
            point: hit.point.into(),
            normal: hit.normal.into(),
        }
    }
}
