//! Which names and steps have a meaning where.

use crate::lang::loader::Loader;
use crate::source::span::Word;

bitflags::bitflags! {
    /// What a formula or a step may use at the place where it stands.
    #[derive(Clone, Copy, PartialEq)]
    pub(crate) struct Allowed: u32 {
        const HOLDER = 1;
        const SOURCE = 1 << 1;
        const TARGET = 1 << 2;
        const OTHER = 1 << 3;
        const LEVEL = 1 << 4;
        /// `stacks`, `param.X` and `remove = true`.
        const INSTANCE = 1 << 5;
        const CONTEXT = 1 << 6;
        const EFFECT_TAGS = 1 << 7;
        const EVENT_TAGS = 1 << 8;
        const AMOUNT = 1 << 9;
        const PREVIOUS = 1 << 10;
        const WAITED = 1 << 11;
        const TARGETS = 1 << 12;
        const INDEX = 1 << 13;
        const DISTANCE = 1 << 14;
        const ACTORS = 1 << 15;
        const PHASE = 1 << 16;
        const LETS = 1 << 17;
        const DICE = 1 << 18;
        /// `target.` is a target of the running steps, and not the holder.
        const AIMED = 1 << 19;
        /// `snapshot(f)` is taken earlier and kept. Elsewhere it is just `f`.
        const SNAPSHOTS = 1 << 20;
        /// An ability's own steps, such as `commit`.
        const TASKS = 1 << 21;
        const WAITS = 1 << 22;
        /// In a `"local"` ability.
        const CUES_ONLY = 1 << 23;
        /// A test of the rules, whose tags are not a sign of what the rules expect.
        const OBSERVING = 1 << 24;
        const COUNTING = 1 << 25;
        /// In an `on_stop`.
        const STOPPED = 1 << 30;
    }
}

impl Allowed {
    const WORLD: Self = Self::PHASE.union(Self::DICE);
    /// Whatever runs for a holder on behalf of a source.
    const CAUSED: Self = Self::BASE
        .union(Self::SOURCE)
        .union(Self::TARGET)
        .union(Self::LEVEL)
        .union(Self::CONTEXT)
        .union(Self::DISTANCE);
    const AIMING: Self = Self::AIMED.union(Self::TARGETS);

    pub const BASE: Self = Self::WORLD.union(Self::HOLDER);
    pub const ATTRIBUTE: Self = Self::BASE.union(Self::SNAPSHOTS).live();
    pub const ON_CHANGE: Self = Self::CAUSED.union(Self::PREVIOUS);
    pub const RESOLVE: Self = Self::CAUSED.union(Self::AMOUNT).union(Self::EFFECT_TAGS);
    pub const DEFAULT: Self = Self::CAUSED.union(Self::EFFECT_TAGS);
    pub const EFFECT: Self = Self::DEFAULT.union(Self::INSTANCE).union(Self::SNAPSHOTS);
    pub const HANDLER: Self = Self::EFFECT
        .union(Self::OTHER)
        .union(Self::AMOUNT)
        .union(Self::EVENT_TAGS);
    pub const ABILITY: Self = Self::RESOLVE
        .union(Self::AIMING)
        .union(Self::EVENT_TAGS)
        .union(Self::WAITED)
        .union(Self::LETS)
        .union(Self::TASKS);
    pub const PHASE_RULE: Self = Self::WORLD.union(Self::ACTORS);
    pub const UNTIL: Self = Self::PHASE_RULE.union(Self::SNAPSHOTS).live();
    pub const ON_ENTER: Self = Self::CAUSED.union(Self::ACTORS);
    pub const PRIORITY: Self = Self::CAUSED.union(Self::AIMING).difference(Self::CONTEXT);
    pub const QUERY: Self = Self::PRIORITY.union(Self::CHECK);
    pub const CHECK: Self = Self::PHASE_RULE.union(Self::OBSERVING);
    pub const ACTION: Self = Self::CHECK
        .union(Self::HOLDER)
        .union(Self::SOURCE)
        .union(Self::TARGET)
        .union(Self::LEVEL);

    /// For a formula that follows its inputs, and so cannot roll.
    pub const fn live(self) -> Self {
        self.difference(Self::DICE)
    }

    /// Inside `actors`. One count may hold another, but no more: each multiplies the work.
    pub fn counting(self) -> Self {
        let inside = self | Self::HOLDER | Self::COUNTING;
        if self.contains(Self::COUNTING) {
            inside - Self::ACTORS
        } else {
            inside
        }
    }

    /// Inside `snapshot`. An effect takes it on arrival, before any of its steps run.
    pub fn frozen(self) -> Self {
        if self.contains(Self::INSTANCE) {
            Self::EFFECT
        } else if self.contains(Self::COUNTING) {
            // It keeps one number, not one for each actor.
            (self | Self::DICE) - Self::HOLDER
        } else {
            self | Self::DICE
        }
    }
}

/// Where each thing does have a meaning.
#[rustfmt::skip]
const HOMES: [(Allowed, &str); 20] = [
    (Allowed::STOPPED, "it says whether a wall stopped a shot or a displacement, in its `on_stop`"),
    (Allowed::HOLDER, "there is no actor here; in `[phases]` count with `actors(…)`, and in a check name one, as in `goblin.Health`"),
    (Allowed::SOURCE, "only effects, abilities and steps have a source"),
    (Allowed::TARGET, "only effects, abilities and steps have a target"),
    (Allowed::OTHER, "it is the other party in an `on_event` handler; a triggered ability has that party as its `target`"),
    (Allowed::LEVEL, "it is the level of an effect or ability; an actor's is the attribute `Level`"),
    (Allowed::INSTANCE, "it belongs to an instance of an effect, so only that effect's formulas and steps can use it"),
    (Allowed::CONTEXT, "only effects, abilities and steps have a context"),
    (Allowed::EFFECT_TAGS, "it tests the running effect's tags, in an effect or a `resolve`"),
    (Allowed::EVENT_TAGS, "it tests the cause of an event, in an `on_event` handler or an ability"),
    (Allowed::AMOUNT, "it is the value in a `resolve`, an `on_event` handler or an ability that gets an event"),
    (Allowed::PREVIOUS, "it is the old value in an attribute's `on_change`"),
    (Allowed::WAITED, "it is the length of an ability's last wait"),
    (Allowed::TARGETS, "it counts the targets of an ability or a list of steps"),
    (Allowed::INDEX, "it counts the passes inside a `repeat` or an `each`"),
    (Allowed::DISTANCE, "it is measured from the source of an effect or ability to its target"),
    (Allowed::ACTORS, "actors can be counted only in `[phases]`, and at most two counts deep"),
    (Allowed::PHASE, "the phase is not known yet"),
    (Allowed::LETS, "a snapshot is taken before any step has run"),
    (Allowed::DICE, "a live formula is evaluated again and again; roll once with `snapshot(…)`"),
];

impl Loader<'_> {
    /// Reports `word` unless what it `needs` is `allowed`.
    pub(crate) fn require(&self, allowed: Allowed, needs: Allowed, word: Word) -> Option<()> {
        if allowed.contains(needs) {
            return Some(());
        }
        let (_, home) = HOMES.iter().find(|(thing, _)| *thing == needs)?;
        let (message, hint) = if allowed.is_empty() {
            (
                "has no meaning in a constant",
                "this value is fixed as the rules load",
            )
        } else if needs == Allowed::DICE {
            ("cannot be used in a live formula", *home)
        } else {
            ("has no meaning here", *home)
        };
        self.error(word.span, format!("`{}` {message}", word.text), hint);
        None
    }
}
