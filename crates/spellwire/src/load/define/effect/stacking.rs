//! An effect's `stacking`.

use super::PERIOD_POLICIES;
use crate::lang::scope::{Allowed, Scope};
use crate::rules::{DurationPolicy, Expiry, Overflow, Stacking};
use crate::source::table::Table;

pub(super) fn stacking(scope: &mut Scope, table: Table) -> Stacking {
    let durations = [
        ("refresh", DurationPolicy::Refresh),
        ("keep", DurationPolicy::Keep),
        ("extend", DurationPolicy::Extend),
    ];
    let expiries = [
        ("clear", Expiry::Clear),
        ("remove_one", Expiry::RemoveOne),
        ("refresh", Expiry::Refresh),
    ];
    let overflows = [
        ("refresh", Overflow::Refresh),
        ("deny", Overflow::Deny),
        ("clear", Overflow::Clear),
    ];
    let mut bounded =
        |key, wanted, test| Some(scope.bounded(table.get(key)?, Allowed::EFFECT, wanted, test));
    Stacking {
        by_source: table
            .choice("by", &[("target", false), ("source", true)])
            .unwrap_or(false),
        limit: bounded("limit", "at least 1; leave it out for no limit", |limit| {
            limit >= 1.0
        }),
        duration: table.choice("duration", &durations).unwrap_or_default(),
        carry: bounded("carry", "a fraction of 0 or more", |carry| carry >= 0.0),
        period: table.choice("period", &PERIOD_POLICIES).unwrap_or_default(),
        expiry: table.choice("expiry", &expiries).unwrap_or_default(),
        overflow: table.choice("overflow", &overflows).unwrap_or_default(),
        scale: table.bool("scale").unwrap_or(true),
    }
}
