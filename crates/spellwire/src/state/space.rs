//! Where an actor is going, whom it has summoned, and what is in flight.

use serde::{Deserialize, Serialize};

use super::{Cause, FlightState};
use crate::{ActorId, Context, PredictionKey, ShotId, Time, Vec3};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MotionState {
    /// Of length 1.
    pub facing: Vec3,
    /// The direction that it holds, or zero.
    pub walk: Vec3,
    /// Counts its teleports and instant displacements, across which nobody should interpolate.
    pub jumps: u32,
    pub displacement: Option<Box<SweepState>>,
    pub chase: Option<ChaseState>,
}

impl Default for MotionState {
    fn default() -> Self {
        Self {
            facing: Vec3::X,
            walk: Vec3::ZERO,
            jumps: 0,
            displacement: None,
            chase: None,
        }
    }
}

impl MotionState {
    pub(crate) fn is_still(&self) -> bool {
        self.walk == Vec3::ZERO && self.displacement.is_none() && self.chase.is_none()
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ChaseState {
    /// Whom it follows, if anyone.
    pub actor: Option<ActorId>,
    /// The place: from that actor, or else from the origin.
    pub offset: Vec3,
    pub within: f64,
}

/// What binds a summon to its summoner.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SummonState {
    pub owner: ActorId,
    pub expires: Time,
    /// It goes with its owner.
    pub bound: bool,
}

/// A shot or a displacement on its way, with a copy of the scope of the step that began it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SweepState {
    /// A digest of where that step is written, and of the names that it copies.
    pub step: u64,
    pub began: Time,
    pub velocity: Vec3,
    pub seconds_left: f64,
    pub hits_left: u32,
    /// Whom it has hit, sorted.
    pub hit: Vec<ActorId>,
    pub last_hit: Option<ActorId>,
    /// What lands on each.
    pub effect: Option<FlightState>,
    pub holder: ActorId,
    pub source: ActorId,
    pub level: f64,
    pub stacks: u32,
    pub amount: f64,
    pub index: f64,
    pub key: Option<PredictionKey>,
    pub cause: Option<Cause>,
    pub context: Context,
    pub lets: Vec<f64>,
    pub vars: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShotState {
    pub id: ShotId,
    pub position: Vec3,
    pub radius: f64,
    pub sweep: SweepState,
}
