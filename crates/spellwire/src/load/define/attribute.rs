//! `[attributes]`.

use super::Imports;
use crate::formula::{Expr, Slots};
use crate::lang::loader::Loader;
use crate::lang::names::LEVEL;
use crate::lang::scope::{Allowed, Scope};
use crate::load::shape::ruleset::ATTRIBUTE;
use crate::rules::AttributeDef;
use crate::source::span::Word;
use crate::source::table::{Field, Section, Table};
use crate::vm::Formula;
use crate::{Reading, Replicate};

pub(super) fn all(
    loader: &Loader,
    written: &Section,
    imports: &Imports,
    slots: &mut Slots,
) -> Vec<AttributeDef> {
    let define = |name: &str| {
        let mut def = written
            .get(name)
            .and_then(|field| attribute(loader, *field, slots))
            .unwrap_or_default();
        let number = |base: f64| {
            Formula::new(
                Expr::Number(base),
                base.to_string(),
                format!("attributes.{name}"),
            )
        };
        if let Some(&(base, span)) = imports.attributes.get(name) {
            loader.check_not_reserved(Word { text: name, span }, "an attribute");
            def.base = Some(number(base));
        }
        if name == LEVEL && def.derive.is_none() && !def.meta {
            def.base.get_or_insert_with(|| number(1.0));
        }
        AttributeDef {
            name: name.into(),
            ..def
        }
    };
    let defs: Vec<_> = loader.names.attributes.names().map(define).collect();
    for def in &defs {
        if let Some(&field) = written.get(def.name.as_str()) {
            warn_of_given_away(loader, field, def, &defs);
        }
    }
    defs
}

/// Warns if an attribute that is sent follows one that stays on the server. Writing out the
/// default, `replicate = "all"`, says that this is meant. An owner's attribute is no such secret:
/// a public `MaxHealth` commonly follows a `Vigor` that others have no use for.
fn warn_of_given_away(loader: &Loader, field: Field, def: &AttributeDef, all: &[AttributeDef]) {
    let audience = match def.replicate {
        Replicate::All if field.node.entry("replicate").is_none() => "every player",
        Replicate::Owner => "its owner",
        Replicate::All | Replicate::None => return,
    };
    let formulas = [&def.base, &def.derive, &def.min, &def.max]
        .into_iter()
        .flatten();
    let snapshots = def.captures.iter().map(|capture| &capture.expr);
    for expr in formulas.map(|formula| &formula.expr).chain(snapshots) {
        expr.visit(&mut |expr| {
            if let Expr::Read(_, Reading::Current(id) | Reading::Base(id)) = expr
                && let read = &all[id.index()]
                && read.replicate == Replicate::None
                && !read.meta
            {
                let (name, secret) = (&def.name, &read.name);
                let message = format!("`{name}` is sent to {audience}, and gives away the hidden `{secret}`");
                let hint = "give it `replicate = \"none\"` too, or write `replicate = \"all\"` if all may know";
                loader.warn(field.key.span, message, hint);
            }
        });
    }
}

fn attribute(loader: &Loader, field: Field, slots: &mut Slots) -> Option<AttributeDef> {
    loader.check_not_reserved(field.key, "an attribute");
    if !field.node.is_table() {
        let base = Scope::new(loader, "attributes").formula(field, Allowed::BASE);
        return Some(AttributeDef {
            base: Some(base),
            ..AttributeDef::default()
        });
    }
    let table = field.table(&ATTRIBUTE)?;
    let meta = table.bool("meta").unwrap_or(false);
    check_keys(loader, table, meta);
    let audiences = [
        ("all", Replicate::All),
        ("owner", Replicate::Owner),
        ("none", Replicate::None),
    ];
    let replicate = table.choice("replicate", &audiences).unwrap_or_default();
    let mut scope = Scope::new(loader, format!("attributes.{}", field.key.text));
    scope.slots = *slots;
    let def = AttributeDef {
        name: String::new(),
        base: scope.optional(table, "base", Allowed::BASE),
        derive: scope.optional(table, "derive", Allowed::ATTRIBUTE),
        min: scope.optional(table, "min", Allowed::ATTRIBUTE),
        max: scope.optional(table, "max", Allowed::ATTRIBUTE),
        keep_ratio: table
            .choice("on_max_change", &[("clamp", false), ("keep_ratio", true)])
            .unwrap_or(false),
        on_change: scope.steps(table.get("on_change"), Allowed::ON_CHANGE),
        replicate: if meta { Replicate::None } else { replicate },
        precision: table
            .get("precision")
            .and_then(|field| precision(&mut scope, field)),
        meta,
        resolve: scope.steps(table.get("resolve"), Allowed::RESOLVE),
        captures: scope.captures,
    };
    *slots = scope.slots;
    Some(def)
}

fn precision(scope: &mut Scope, field: Field) -> Option<f64> {
    Some(scope.constant(field)?)
        .filter(|&step| step > 0.0)
        .or_else(|| field.expected("a step above 0"))
}

/// Reports keys that do not go together.
fn check_keys(loader: &Loader, table: Table, meta: bool) {
    let name = table.field.key.text;
    let given =
        |keys: &'static [&str]| keys.iter().filter_map(move |key| Some(table.get(key)?.key));
    if meta {
        let hint = "a meta attribute keeps no value and is never sent; it only runs `resolve`";
        for key in given(&["derive", "on_change"]) {
            loader.error(
                key.span,
                format!("the meta attribute `{name}` cannot have `{}`", key.text),
                hint,
            );
        }
        for key in given(&["base", "precision"]) {
            loader.warn(
                key.span,
                format!("`{}` does nothing on the meta attribute `{name}`", key.text),
                hint,
            );
        }
    } else if let Some(key) = given(&["resolve"]).next() {
        loader.error(
            key.span,
            format!("`{name}` has `resolve`, but is not a meta attribute"),
            "add `meta = true`",
        );
    }
    if table.has("derive")
        && let Some(key) = given(&["base"]).next()
    {
        loader.error(
            key.span,
            format!("`{name}` has both `base` and `derive`"),
            "`derive` takes the place of a base; remove one",
        );
    }
    if (!table.has("max") || table.has("derive"))
        && let Some(key) = given(&["on_max_change"]).next()
    {
        loader.warn(
            key.span,
            "`on_max_change` does nothing here",
            "it needs a `max` and a stored base",
        );
    }
}
