//! An effect's parameters.

use std::collections::BTreeMap;

use crate::lang::names::EffectFacts;
use crate::lang::scope::{Allowed, Scope};
use crate::rules::Param;
use crate::source::suggest::nearest;
use crate::source::table::{Field, Table};

/// Keeps the search for a slip from growing with the square of the parameters.
const DEFAULTS_COMPARED: usize = 16;

pub(super) fn params(scope: &mut Scope, table: Table, facts: &EffectFacts) -> Vec<Param> {
    let defaults: BTreeMap<_, _> = table
        .entries("params")
        .map(|field| (field.key.text, field))
        .collect();
    let param = |(name, used): (&str, &Option<_>)| {
        if let Some(span) = *used
            && let Some(meant) = nearest_slip(name, &defaults)
        {
            let message = format!("the parameter `{name}` has no default");
            scope
                .loader
                .warn(span, message, format!("did you mean `{meant}`?"));
        }
        let default = defaults
            .get(name)
            .map(|field| scope.inside(".params", |scope| scope.quantity(*field, Allowed::DEFAULT)));
        Param {
            name: name.into(),
            default,
        }
    };
    facts.params.iter().map(param).collect()
}

fn nearest_slip<'a>(name: &str, defaults: &BTreeMap<&'a str, Field>) -> Option<&'a str> {
    let alike = defaults
        .keys()
        .filter(|known| name.len() > 3 && known.len().abs_diff(name.len()) <= 1);
    nearest(name, alike.copied().take(DEFAULTS_COMPARED))
}
