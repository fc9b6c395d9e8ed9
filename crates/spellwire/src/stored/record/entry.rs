//! What the frames of a recording hold.

use serde::{Deserialize, Serialize};

use super::Input;
use super::check::Check;
use crate::extension::Order;
use crate::save::Snapshot;
use crate::stored::content::Stored;
use crate::stored::v1;
use crate::{ActorId, Extensions, LoadError, Report, Rules, Sources, Vec3, WallHit};

pub(super) const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The first frame.
#[derive(Serialize, Deserialize)]
pub(crate) struct Start {
    /// The version of Spellwire that recorded it.
    pub release: String,
    pub rules: RulesText,
    pub world: Snapshot,
    pub report: Report,
    pub has_space: bool,
    /// It has a space that holds no positions.
    #[serde(default)]
    pub has_walls: bool,
}

/// Every later frame is a run of these.
#[derive(Serialize, Deserialize)]
pub(crate) enum Entry {
    /// Followed by the answers that the game gave while it ran.
    Input(Input),
    Answer(Answer),
    /// The end of a tick.
    Check(Check),
    /// The last check, and the world's state hash.
    End(Check, u64),
}

impl Stored for Start {
    type V1 = v1::Start;
}

impl Stored for Entry {
    type V1 = v1::Entry;
}

macro_rules! answers {
    ($($(#[$doc:meta])* $variant:ident($type:ty),)*) => {
        /// What the game said when the engine asked.
        #[derive(Serialize, Deserialize)]
        pub(crate) enum Answer {
            $($(#[$doc])* $variant($type),)*
        }

        $(impl Reply for $type {
            fn into_answer(self) -> Answer {
                Answer::$variant(self)
            }

            fn from_answer(answer: Answer) -> Option<Self> {
                match answer {
                    Answer::$variant(reply) => Some(reply),
                    _ => None,
                }
            }
        })*
    };
}

/// What an [`Answer`] can hold.
pub(crate) trait Reply: Clone + Default {
    fn into_answer(self) -> Answer;
    fn from_answer(answer: Answer) -> Option<Self>;
}

answers! {
    /// From a formula function.
    Number(f64),
    /// From a target check.
    Verdict(bool),
    /// From a step.
    Orders(Vec<Order>),
    Position(Option<Vec3>),
    Actors(Vec<ActorId>),
    Wall(Option<WallHit>),
}

/// A ruleset's files, and the names of the extensions that it was loaded with.
#[derive(Serialize, Deserialize)]
pub(crate) struct RulesText {
    sources: Sources,
    functions: Vec<(String, usize)>,
    steps: Vec<String>,
    target_checks: Vec<String>,
}

impl RulesText {
    pub fn of(rules: &Rules) -> Self {
        let Extensions {
            functions,
            steps,
            target_checks,
        } = &rules.defs().extensions;
        Self {
            sources: rules.relative_sources(),
            functions: functions.iter().map(|it| (it.0.clone(), it.1)).collect(),
            steps: steps.iter().map(|it| it.0.clone()).collect(),
            target_checks: target_checks.iter().map(|it| it.0.clone()).collect(),
        }
    }

    /// The extensions only stand in for the game's: in a replay, the recording answers.
    pub fn compile(self) -> Result<Rules, LoadError> {
        let mut extensions = Extensions::new();
        for (name, arity) in self.functions {
            extensions = extensions.with_function(&name, arity, |_, _| f64::NAN);
        }
        for name in self.steps {
            extensions = extensions.with_step(&name, |_, _| {});
        }
        for name in self.target_checks {
            extensions = extensions.with_target_check(&name, |_, _| false);
        }
        Rules::builder()
            .sources(self.sources)
            .extensions(extensions)
            .build()
    }
}
