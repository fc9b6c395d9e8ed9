//! Warnings of an effect's keys that can do nothing.

use crate::lang::loader::Loader;
use crate::source::table::Table;

const LASTING_KEYS: &[&str] = &[
    "grants",
    "abilities",
    "active_if",
    "on_resume",
    "strongest",
    "immune_to",
    "on_expire",
    "on_remove",
    "on_end",
    "on_limit",
    "on_overflow",
    "on_event",
    "aura",
    "stacking",
    "execute_on_apply",
];
const PERIODIC_KEYS: &[&str] = &["execute_on_apply", "on_resume", "on_execute"];
const STACK_LIMIT_KEYS: &[&str] = &["on_limit", "on_overflow"];

pub(super) fn warn_of_idle_keys(loader: &Loader, table: Table) {
    // A misspelt `duration` would make all of these fire.
    if table.has_unknown_keys() {
        return;
    }
    let warn = |keys: &[&str], lack: &str, hint: &str| {
        for key in keys.iter().filter_map(|key| Some(table.get(key)?.key)) {
            loader.warn(
                key.span,
                format!("`{}` is of no use on {lack}", key.text),
                hint,
            );
        }
    };
    if !table.has("duration") {
        return warn(
            LASTING_KEYS,
            "an instant effect",
            "give the effect a `duration`, or remove this key",
        );
    }
    if !table.has("period") {
        warn(
            PERIODIC_KEYS,
            "an effect without a `period`",
            "add a `period`, or remove this key",
        );
    }
    if table
        .get("stacking")
        .and_then(|stacking| stacking.node.entry("limit"))
        .is_none()
    {
        warn(
            STACK_LIMIT_KEYS,
            "an effect without a stack limit",
            "add `stacking = { limit = … }`",
        );
    }
}
