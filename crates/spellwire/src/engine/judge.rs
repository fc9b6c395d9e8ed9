//! Admission and target checks are each written once, over a [`Judge`]: the engine as it runs
//! them, or a view that foresees them without changing anything.

use super::run::InFrame;
use crate::formula::{Reading, truth};
use crate::query::Asking;
use crate::store::StoreView;
use crate::vm::Formula;
use crate::{AbilityId, ActorId, Subjects, Target, Tick, Vec3, View};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    Value(f64),
    /// There is no such number, or it is not finite.
    Invalid,
    /// Only the server can tell, or only as it runs. A test of this passes.
    Unknown,
}

impl Answer {
    /// Whether it is known to fail a test.
    pub fn fails(self, test: impl FnOnce(f64) -> bool) -> bool {
        match self {
            Self::Value(value) => !test(value),
            Self::Invalid => true,
            Self::Unknown => false,
        }
    }

    /// Its truth as a condition, if that is known.
    pub fn truth(self) -> Option<bool> {
        (self != Self::Unknown).then(|| !self.fails(truth))
    }
}

/// What a range is measured to.
#[derive(Clone, Copy)]
pub(crate) enum Aim {
    Point(Vec3),
    /// With the tick that the player was looking at.
    Actor(ActorId, Option<Tick>),
}

pub(crate) trait Judge {
    /// The world that has the holder.
    fn world(&self) -> StoreView<'_>;
    fn holder(&self) -> ActorId;
    /// With `target`, that is whom `target.` reads.
    fn value(&mut self, formula: &Formula, target: Option<ActorId>) -> Answer;
    /// Invalid if the actor has gone.
    fn team(&self, actor: ActorId) -> Answer;
    /// One of the readings of an actor's body, which is 0 where it is not known.
    fn body(&self, actor: ActorId, reading: Reading) -> f64;
    /// From the holder.
    fn distance(&mut self, to: Aim) -> Answer;
    fn passes_game_check(&mut self, check: usize, data: &Target) -> bool;
}

impl Judge for InFrame<'_, '_> {
    #[inline]
    fn world(&self) -> StoreView<'_> {
        self.engine.view()
    }

    #[inline]
    fn holder(&self) -> ActorId {
        self.frame.holder
    }

    #[inline]
    fn value(&mut self, formula: &Formula, target: Option<ActorId>) -> Answer {
        let outer = std::mem::replace(&mut self.frame.target, target);
        let value = self.engine.value(formula, self.frame);
        self.frame.target = outer;
        match (value, std::mem::take(&mut self.frame.lacking)) {
            (_, true) => Answer::Unknown,
            (value, false) => value.map_or(Answer::Invalid, Answer::Value),
        }
    }

    fn team(&self, actor: ActorId) -> Answer {
        let store = &*self.engine.store;
        if store.actors.is_present(actor) || actor == self.frame.holder {
            Answer::Value(store.actors[actor].team.0.into())
        } else if store.predicting {
            Answer::Unknown
        } else {
            Answer::Invalid
        }
    }

    #[inline(always)]
    fn body(&self, actor: ActorId, reading: Reading) -> f64 {
        self.engine.view().read_valid(actor, reading, None).max(0.0)
    }

    #[inline(always)]
    fn distance(&mut self, to: Aim) -> Answer {
        if self.engine.store.predicting {
            return Answer::Unknown;
        }
        let from = self.engine.position(self.frame.holder);
        let to = match to {
            Aim::Point(point) => Some(point),
            Aim::Actor(actor, seen_at) => self.engine.position_as_seen(actor, seen_at),
        };
        from.zip(to).map_or(Answer::Invalid, |(from, to)| {
            Answer::Value(from.distance(to))
        })
    }

    fn passes_game_check(&mut self, check: usize, data: &Target) -> bool {
        self.engine.store.predicting || self.engine.call_target_check(check, data, self.frame)
    }
}

/// Judges without running anything. Formulas read `view`, which on a client knows more of other
/// actors than its world does.
pub(crate) struct Foresight<'a, V: ?Sized> {
    pub world: StoreView<'a>,
    pub view: &'a V,
    pub holder: ActorId,
    pub ability: AbilityId,
    /// Without one, the level at which the holder has the ability.
    pub level: Option<f64>,
    pub target: Option<ActorId>,
}

impl<'a, V: View + ?Sized> Foresight<'a, V> {
    /// With `target`, that is whom `target.` reads.
    pub fn asking(&self, target: Option<ActorId>) -> Asking<'a, V> {
        let granted = || self.world.store.actors[self.holder].level_of(self.ability);
        let subjects = Subjects::of(self.holder)
            .with_level(self.level.or_else(granted).unwrap_or(1.0))
            .with_ability(self.ability);
        let target = target.or(self.target);
        let subjects = target.map_or(subjects, |target| subjects.with_target(target));
        Asking::foreseeing(self.world, self.view, subjects)
    }

    #[inline(never)]
    fn foresee(&self, formula: &Formula, target: Option<ActorId>) -> Option<f64> {
        self.asking(target).run(&formula.program)
    }
}

impl<V: View + ?Sized> Judge for Foresight<'_, V> {
    #[inline]
    fn world(&self) -> StoreView<'_> {
        self.world
    }

    #[inline]
    fn holder(&self) -> ActorId {
        self.holder
    }

    #[inline]
    fn value(&mut self, formula: &Formula, target: Option<ActorId>) -> Answer {
        match formula.constant().or_else(|| self.foresee(formula, target)) {
            Some(value) if value.is_finite() => Answer::Value(value),
            Some(_) => Answer::Invalid,
            None => Answer::Unknown,
        }
    }

    #[inline]
    fn team(&self, actor: ActorId) -> Answer {
        match self.view.read(actor, Reading::Team) {
            _ if !self.world.store.predicting && !self.world.store.actors.contains(actor) => {
                Answer::Invalid
            }
            team if team.is_nan() => Answer::Unknown,
            team => Answer::Value(team),
        }
    }

    #[inline(always)]
    fn body(&self, actor: ActorId, reading: Reading) -> f64 {
        self.view.read(actor, reading).max(0.0)
    }

    /// A view without positions passes every range.
    #[inline(always)]
    fn distance(&mut self, to: Aim) -> Answer {
        let to = match to {
            Aim::Point(point) => Some(point),
            Aim::Actor(actor, _) => self.view.locate(actor),
        };
        self.view
            .locate(self.holder)
            .zip(to)
            .map_or(Answer::Unknown, |(from, to)| {
                Answer::Value(from.distance(to))
            })
    }

    fn passes_game_check(&mut self, _: usize, _: &Target) -> bool {
        true
    }
}
