//! The choice of optional events.

use serde::{Deserialize, Serialize};

/// Which of the optional events a world raises. None, unless asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub(crate) changes: bool,
    pub(crate) modifiers: bool,
    pub(crate) reasons: bool,
    pub(crate) targets: bool,
}

impl Report {
    /// No optional events.
    pub const NONE: Self = Self {
        changes: false,
        modifiers: false,
        reasons: false,
        targets: false,
    };
    /// Every optional event.
    pub const ALL: Self = Self::NONE
        .with_changes()
        .with_modifiers()
        .with_reasons()
        .with_targets();

    /// Adds changes of attributes, tags and stacks.
    #[must_use]
    pub const fn with_changes(self) -> Self {
        Self {
            changes: true,
            ..self
        }
    }

    /// Adds each executed modifier, with its source.
    #[must_use]
    pub const fn with_modifiers(self) -> Self {
        Self {
            modifiers: true,
            ..self
        }
    }

    /// Adds, after each refusal, the condition that failed and its values.
    #[must_use]
    pub const fn with_reasons(self) -> Self {
        Self {
            reasons: true,
            ..self
        }
    }

    /// Adds target data as tasks take it.
    #[must_use]
    pub const fn with_targets(self) -> Self {
        Self {
            targets: true,
            ..self
        }
    }
}
