//! The order in which an actor's starting values are worked out.

use super::cycle::{Reason, for_each_reading, report_cycle, sorted_by};
use super::graph::Graph;
use crate::formula::Expr;
use crate::lang::loader::{Loader, footprint};
use crate::rules::Definitions;
use crate::vm::Formula;
use crate::{ActorSpec, AttributeId, Reading};

/// What one more order of attributes counts as against the limit on compiled rules. It is the
/// time to find it that they stand for.
const BYTES_PER_ATTRIBUTE: usize = 256;
const BYTES_PER_NODE: usize = 32;

/// One order nearly always suits every archetype and actor. If it cannot, because one has `A`
/// start from `B` and another `B` from `A`, then each that has formulas gets its own.
pub(super) fn order(loader: &Loader, defs: &mut Definitions, mut actors: Vec<&mut ActorSpec>) {
    let archetypes = defs.archetypes.iter().map(|archetype| &archetype.spec);
    let specs = archetypes.chain(actors.iter().map(|spec| &**spec));
    let replaced = specs
        .flat_map(|spec| &spec.formulas)
        .map(|(id, base)| (id.index(), base));
    let shared = Needs::new(defs, bases(defs, &[]).chain(replaced));
    if shared.cycles().is_empty() {
        defs.spawn_order = shared.order();
        return;
    }
    let plain = Needs::new(defs, bases(defs, &[])).checked(loader);
    for spec in &mut actors {
        spec.order = own_order(loader, defs, spec);
    }
    let orders: Vec<_> = defs
        .archetypes
        .iter()
        .map(|archetype| own_order(loader, defs, &archetype.spec))
        .collect();
    for (archetype, order) in defs.archetypes.iter_mut().zip(orders) {
        archetype.spec.order = order;
    }
    defs.spawn_order = plain;
}

fn own_order(loader: &Loader, defs: &Definitions, spec: &ActorSpec) -> Option<Vec<AttributeId>> {
    let (_, first) = spec
        .formulas
        .iter()
        .find(|(_, base)| base.constant().is_none())?;
    let archetype = spec.archetype.map(|id| &defs.archetypes[id.index()].spec);
    let layers: Vec<_> = archetype.into_iter().chain([spec]).collect();
    let span = loader.span_of(first);
    if !loader.afford(BYTES_PER_ATTRIBUTE * defs.attributes.len(), span) {
        return None;
    }
    let needs = Needs::new(defs, bases(defs, &layers));
    let is_affordable = loader.afford(BYTES_PER_NODE * needs.nodes_read, span);
    is_affordable.then(|| needs.checked(loader))
}

/// The `base` formulas that are left once each of `layers` has replaced some.
fn bases<'a>(
    defs: &'a Definitions,
    layers: &[&'a ActorSpec],
) -> impl Iterator<Item = (usize, &'a Formula)> + use<'a> {
    let mut bases: Vec<_> = defs
        .attributes
        .iter()
        .map(|def| def.base.as_ref())
        .collect();
    for spec in layers {
        spec.attributes
            .iter()
            .for_each(|(id, _)| bases[id.index()] = None);
        spec.formulas
            .iter()
            .for_each(|(id, base)| bases[id.index()] = Some(base));
    }
    bases
        .into_iter()
        .enumerate()
        .filter_map(|(index, base)| Some((index, base?)))
}

struct Needs<'a> {
    defs: &'a Definitions,
    /// Node `i` is attribute i's base, and node `count + i` its value within its bounds. An edge
    /// says whether it is from a `base`; a cycle without one is live, and has been reported.
    strict: Graph<(Reason<'a>, bool)>,
    /// What had better come first, even if `base()` or `snapshot()` lets it come later.
    wishes: Graph<()>,
    nodes_read: usize,
}

impl<'a> Needs<'a> {
    fn new(defs: &'a Definitions, bases: impl Iterator<Item = (usize, &'a Formula)>) -> Self {
        let count = defs.attributes.len();
        let mut needs = Self {
            defs,
            strict: Graph::new(2 * count),
            wishes: Graph::new(count),
            nodes_read: 0,
        };
        for (index, base) in bases {
            needs.follow(index, &base.expr, Some((base, true)));
        }
        for (index, def) in defs.attributes.iter().enumerate() {
            needs.strict.add(count + index, index, (None, false));
            for (node, formula) in [
                (index, &def.derive),
                (count + index, &def.min),
                (count + index, &def.max),
            ] {
                if let Some(formula) = formula {
                    needs.follow(node, &formula.expr, Some((formula, false)));
                }
            }
            def.captures
                .iter()
                .for_each(|capture| needs.follow(index, &capture.expr, None));
        }
        needs
    }

    fn follow(&mut self, node: usize, expr: &Expr, strictly: Option<(&'a Formula, bool)>) {
        let count = self.defs.attributes.len();
        self.nodes_read += footprint::count_nodes(expr);
        for_each_reading(expr, |reading| {
            let (Reading::Base(attribute) | Reading::Current(attribute)) = reading else {
                return;
            };
            let is_current = reading == Reading::Current(attribute);
            let needed = attribute.index() + if is_current { count } else { 0 };
            self.wishes.add(node % count, needed % count, ());
            if let Some((formula, is_base)) = strictly {
                self.strict.add(node, needed, (Some(formula), is_base));
            }
        });
    }

    fn cycles(&self) -> Vec<Vec<(usize, Reason<'a>)>> {
        let cycles = self
            .strict
            .cycles(&self.strict.ranks(), |_, (_, is_base)| is_base);
        let unmarked = |cycle: Vec<_>| {
            cycle
                .into_iter()
                .map(|(node, (reason, _))| (node, reason))
                .collect()
        };
        cycles.into_iter().map(unmarked).collect()
    }

    fn order(&self) -> Vec<AttributeId> {
        let (wished, needed) = (self.wishes.ranks(), self.strict.ranks());
        sorted_by(self.defs, |attribute| {
            (wished[attribute], needed[attribute])
        })
    }

    /// The order, with its cycles reported.
    fn checked(&self, loader: &Loader) -> Vec<AttributeId> {
        let attributes = &self.defs.attributes;
        let name = |node: usize| Some(attributes[node % attributes.len()].name.clone());
        for cycle in self.cycles() {
            let what = "has a starting value that depends on itself";
            report_cycle(
                loader,
                &cycle,
                name,
                what,
                "give one of them a number as its `base`",
            );
        }
        self.order()
    }
}
