//! A shot, as a game draws it.

use crate::state::ShotState;
use crate::{AbilityId, Rules, ShotId, ShotKind, Vec3};

/// A shot's straight flight. Something may stop it short.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// With the actor that fired it, this names it in [`ShotStopped`](crate::EventKind::ShotStopped).
    pub id: ShotId,
    /// What its step calls it.
    pub kind: ShotKind,
    /// The ability that it goes back to.
    pub ability: Option<AbilityId>,
    /// Where it starts.
    pub from: Vec3,
    /// Where its range ends.
    pub to: Vec3,
    /// In metres a second; 0 if it arrives at once.
    pub speed: f64,
    /// It is a sphere this large.
    pub radius: f64,
}

impl Shot {
    pub(super) const BLANK: Self = Self {
        id: ShotId(0),
        kind: ShotKind(0),
        ability: None,
        from: Vec3::ZERO,
        to: Vec3::ZERO,
        speed: 0.0,
        radius: 0.0,
    };

    pub(crate) fn of(
        ShotState {
            id,
            position,
            radius,
            sweep,
        }: &ShotState,
        rules: &Rules,
    ) -> Self {
        let step = rules.defs().space.sweeps.get(&sweep.step);
        Self {
            id: *id,
            kind: step.and_then(|it| it.kind).unwrap_or(ShotKind(0)),
            ability: sweep.context.ability(),
            from: *position,
            to: *position + sweep.velocity * sweep.seconds_left,
            speed: sweep.velocity.length(),
            radius: *radius,
        }
    }
}
