//! `[curves]`.

use super::Imports;
use crate::formula::{Curve, CurveShape};
use crate::lang::loader::Loader;
use crate::lang::scope::Scope;
use crate::load::shape::ruleset::CURVE;
use crate::source::report::Problem;
use crate::source::table::{Field, Section, Table};

pub(super) fn all(loader: &Loader, written: &Section, imports: Imports) -> Vec<Curve> {
    let imported = imports.curves.into_values().map(|(curve, _)| curve);
    let mut curves: Vec<_> = written
        .values()
        .filter_map(|field| curve(loader, *field))
        .chain(imported)
        .collect();
    curves.sort_by(|a, b| a.name.cmp(&b.name));
    curves
}

pub(super) fn interpolation(table: Table) -> CurveShape {
    let shapes = [
        ("linear", CurveShape::Linear),
        ("constant", CurveShape::Constant),
        ("cubic", CurveShape::Cubic),
    ];
    table.choice("interpolation", &shapes).unwrap_or_default()
}

fn curve(loader: &Loader, field: Field) -> Option<Curve> {
    let table = field.table(&CURVE)?;
    let (shape, list) = (interpolation(table), table.get("keys")?);
    if list.items().len() == 0 {
        return list.expected("at least one key, as in `[[1, 5], [10, 41]]`");
    }
    let mut keys = Scope::new(loader, "curves").each(Some(list), |scope, key| {
        let [x, y] = key
            .array("pairs, as in `[[1, 5], [10, 41]]`")?
            .map(|part| scope.constant(part));
        Some((x? + 0.0, y?, key.span()))
    });
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    for [first, second] in keys.array_windows().filter(|[a, b]| a.0 == b.0) {
        let message = format!("the curve `{}` has two keys at {}", field.key.text, first.0);
        loader.report.error(
            Problem::new(second.2, message)
                .related(first.2, "the other one")
                .hint("remove one"),
        );
    }
    let keys = keys.into_iter().map(|(x, y, _)| (x, y)).collect();
    Some(Curve {
        name: field.key.text.into(),
        keys,
        shape,
    })
}
