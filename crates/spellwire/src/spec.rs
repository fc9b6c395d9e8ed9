//! Descriptions of an actor to spawn and of an effect to apply.

mod actor;
mod effect;

pub use actor::ActorSpec;
pub use effect::EffectSpec;
pub(crate) use effect::MadeUnder;

use crate::{ActorId, EffectId};

/// What can be applied: an [`EffectId`], an [`EffectSpec`], or a reference to one that is kept.
pub trait Applicable: sealed::Lend {}

impl<T: sealed::Lend> Applicable for T {}

/// One stack of an effect, with no parameters and no context.
#[derive(Clone, Copy, Debug)]
pub struct Bare {
    pub(crate) effect: EffectId,
    pub(crate) source: Option<ActorId>,
    pub(crate) level: f64,
}

pub(crate) mod sealed {
    use std::borrow::Borrow;

    use super::{Bare, EffectId, EffectSpec};

    pub trait Lend {
        /// What it says, if that is no more than this.
        fn bare(&self) -> Option<Bare>;
        fn lend<R>(self, to: impl FnOnce(&EffectSpec) -> R) -> R;
    }

    impl Lend for EffectId {
        #[inline]
        fn bare(&self) -> Option<Bare> {
            Some(Bare {
                effect: *self,
                source: None,
                level: 1.0,
            })
        }

        fn lend<R>(self, to: impl FnOnce(&EffectSpec) -> R) -> R {
            to(&self.into())
        }
    }

    pub trait Spec: Borrow<EffectSpec> {}

    impl Spec for EffectSpec {}
    impl Spec for &EffectSpec {}

    impl<T: Spec> Lend for T {
        #[inline]
        fn bare(&self) -> Option<Bare> {
            let spec: &EffectSpec = self.borrow();
            let is_bare = spec.made.is_none()
                && spec.stacks == 1
                && spec.level.is_finite()
                && spec.params.is_empty()
                && spec.context.is_empty();
            is_bare.then_some(Bare {
                effect: spec.effect,
                source: spec.source,
                level: spec.level,
            })
        }

        #[inline]
        fn lend<R>(self, to: impl FnOnce(&EffectSpec) -> R) -> R {
            to(self.borrow())
        }
    }
}
