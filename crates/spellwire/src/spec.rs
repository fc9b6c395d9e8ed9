//! Descriptions of an actor to spawn and of an effect to apply.

mod actor;
mod effect;

pub use actor::ActorSpec;
pub use effect::EffectSpec;
pub(crate) use effect::MadeUnder;

use std::borrow::Cow;

use crate::EffectId;

/// What [`World::apply`](crate::World::apply) takes: an [`EffectId`], an [`EffectSpec`] or a
/// reference to one.
pub trait Applicable: sealed::AsSpec {}

impl<T: sealed::AsSpec> Applicable for T {}

mod sealed {
    use super::{Cow, EffectId, EffectSpec};

    pub trait AsSpec {
        fn as_spec(&self) -> Cow<'_, EffectSpec>;
    }

    impl AsSpec for EffectId {
        #[inline]
        fn as_spec(&self) -> Cow<'_, EffectSpec> {
            Cow::Owned((*self).into())
        }
    }

    impl AsSpec for EffectSpec {
        #[inline]
        fn as_spec(&self) -> Cow<'_, EffectSpec> {
            Cow::Borrowed(self)
        }
    }

    impl AsSpec for &EffectSpec {
        #[inline]
        fn as_spec(&self) -> Cow<'_, EffectSpec> {
            Cow::Borrowed(self)
        }
    }
}
