//! Translating what is on the move. It goes on if its step still stands where it did.

use super::Translator;
use crate::Vec3;
use crate::save::{MisfitKind, SaveError};
use crate::state::{MotionState, ShotState, SweepState};
use crate::stored::error::require;

impl Translator<'_> {
    pub(super) fn motion(&mut self, saved: &MotionState) -> Result<MotionState, SaveError> {
        let displacement = saved
            .displacement
            .as_deref()
            .map(|it| self.sweep(it, "displacement"));
        let walks = self.rules.defs().space.speed.is_some();
        Ok(MotionState {
            displacement: displacement.transpose()?.flatten().map(Box::new),
            walk: if walks { saved.walk } else { Vec3::ZERO },
            chase: saved.chase.filter(|_| walks),
            ..*saved
        })
    }

    pub fn shot(&mut self, saved: &ShotState) -> Result<Option<ShotState>, SaveError> {
        self.actor = Some(saved.sweep.holder);
        require(
            saved.position.is_finite() && saved.radius.is_finite(),
            "a shot is not finite",
        )?;
        let sweep = self.sweep(&saved.sweep, "shot")?;
        sweep
            .iter()
            .try_for_each(|it| it.validate(self.rules))
            .map_err(SaveError::Damaged)?;
        Ok(sweep.map(|sweep| ShotState { sweep, ..*saved }))
    }

    fn sweep(&mut self, saved: &SweepState, name: &str) -> Result<Option<SweepState>, SaveError> {
        if !self.rules.defs().space.sweeps.contains_key(&saved.step) {
            return self.dropped(
                MisfitKind::Motion,
                name,
                "was stopped: its step has moved, changed its names or gone",
            );
        }
        Ok(Some(SweepState {
            effect: self.each(saved.effect.as_slice(), Self::flight)?.pop(),
            cause: self.cause(saved.cause),
            context: self.context(&saved.context)?,
            ..saved.clone()
        }))
    }
}
