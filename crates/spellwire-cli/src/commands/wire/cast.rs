//! A cast broadcast as JSON.

use serde::{Deserialize, Serialize};
use spellwire_net::CastBroadcast;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct CastJson {
    started: bool,
    caster: i32,
    reference: i64,
    tick: u32,
    consumable: bool,
}

impl From<CastJson> for CastBroadcast {
    fn from(json: CastJson) -> Self {
        if json.started {
            Self::start(json.caster, json.reference, json.tick).with_consumable(json.consumable)
        } else {
            Self::stop(json.caster, json.reference)
        }
    }
}

impl From<CastBroadcast> for CastJson {
    fn from(cast: CastBroadcast) -> Self {
        Self {
            started: cast.started,
            caster: cast.caster,
            reference: cast.reference,
            tick: cast.tick,
            consumable: cast.consumable,
        }
    }
}
