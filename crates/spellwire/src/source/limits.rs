//! How large a ruleset may be. Past any of these, loading fails with an error that names it.

use crate::Time;

pub(crate) const MAX_FILE_BYTES: usize = 8 << 20;
/// All files together, imports included.
pub(crate) const MAX_RULESET_BYTES: usize = 16 << 20;
/// In a larger file only the first TOML error is reported, since the parser keeps all in memory.
pub(crate) const MAX_RECOVERED_BYTES: usize = 512 << 10;
pub(crate) const MAX_FILES: usize = 10_000;
/// Scenarios whose `rules` names another scenario.
pub(crate) const MAX_RULES_CHAIN: usize = 8;

/// Tables and lists inside one another. The TOML parser's own limit is the same.
pub(crate) const MAX_TABLE_DEPTH: usize = 80;
/// Counted as opening brackets and dots outside strings.
pub(crate) const MAX_FILE_TABLES: usize = 500_000;
pub(crate) const MAX_RULESET_TABLES: usize = 1_000_000;
/// TOML's keys, values, signs, comments, line ends and runs of spaces.
pub(crate) const MAX_FILE_TOKENS: usize = 3_000_000;
pub(crate) const MAX_RULESET_TOKENS: usize = 6_000_000;
pub(crate) const MAX_NAME_BYTES: usize = 255;
/// Of each kind: attributes, effects, abilities, archetypes, curves, tags and a scenario's actors.
pub(crate) const MAX_DEFINITIONS: usize = 65_535;
pub(crate) const MAX_PHASES: usize = 255;
/// A context keeps its flags in one word.
pub(crate) const MAX_FLAGS: usize = 64;
pub(crate) const MAX_FIELDS: usize = 128;
/// The parameters of one effect, or the `let` names of one list or ability.
pub(crate) const MAX_VARIABLES: usize = 255;

/// Brackets, calls, signs and powers inside one another.
pub(crate) const MAX_FORMULA_DEPTH: usize = 64;
/// Operations of which each takes the result of the last. Evaluation recurses this deep.
pub(crate) const MAX_FORMULA_HEIGHT: usize = 256;
pub(crate) const MAX_FORMULA_TOKENS: usize = 10_000;
/// Included files, routines or named formulas inside one another; also lists of steps.
pub(crate) const MAX_REUSE_DEPTH: usize = 64;
/// The steps, names, numbers and operations that one use of a routine or named formula becomes.
pub(crate) const MAX_EXPANSION: usize = 100_000;
/// The values that all definitions together copy through `extends`. A text counts once more for
/// each 64 bytes.
pub(crate) const MAX_INHERITED: usize = 2_000_000;
/// By the loader's estimate, with `[all_abilities]` counted once for each ability.
pub(crate) const MAX_COMPILED_BYTES: usize = 384 << 20;

pub(crate) const MAX_SCENARIO_TIME: Time = Time::from_micros(24 * 3600 * 1_000_000);
/// Actions and checks, with each repetition counted.
pub(crate) const MAX_SCENARIO_ENTRIES: u64 = 1_000_000;

/// Of each severity. Further errors are counted but not shown.
pub(crate) const MAX_DIAGNOSTICS: usize = 500;
/// Comparisons of letters in search of the names that were meant. Later errors get no such hint.
pub(crate) const MAX_SUGGESTION_WORK: usize = 250_000_000;
/// Past this many errors, lists are no longer read.
pub(crate) const MAX_ERRORS_COUNTED: usize = 10_000;
