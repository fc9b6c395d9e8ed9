//! The orders in which attributes are worked out, and the cycles that leave none.

use super::graph::Graph;
use crate::formula::{Expr, Formula};
use crate::load::loader::Loader;
use crate::load::report::Fault;
use crate::rules::{AttributeDef, Definitions, Lifetime};
use crate::{ActorSpec, AttributeId, Reading, TagId};

/// How many links of a cycle are shown with their lines, and how many are named.
const LINKS_SHOWN: usize = 6;
const LINKS_NAMED: usize = 24;

/// Why one thing needs another: a formula reads it, or the rules' structure says so.
type Reason<'a> = Option<&'a Formula>;

/// The live dependencies. The nodes are attributes' current values, then tags, then whether each
/// effect is active, then who wins each `strongest` group.
struct Live<'a> {
    defs: &'a Definitions,
    graph: Graph<Reason<'a>>,
    tags: usize,
    effects: usize,
    groups: usize,
}

impl<'a> Live<'a> {
    fn new(defs: &'a Definitions) -> Self {
        let tags = defs.attributes.len();
        let effects = tags + defs.tags.names().len();
        let groups = effects + defs.effects.len();
        let mut live = Self {
            defs,
            graph: Graph::new(groups + defs.effects.len()),
            tags,
            effects,
            groups,
        };
        for (node, def) in defs.attributes.iter().enumerate() {
            live.follow(
                node,
                [&def.derive, &def.min, &def.max].into_iter().flatten(),
            );
        }
        for child in 0..defs.tags.names().len() {
            if let Some(parent) = defs.tags.lineage(TagId::from_index(child)).nth(1) {
                live.graph.add(tags + parent.index(), tags + child, None);
            }
        }
        (0..defs.effects.len()).for_each(|effect| live.add_effect(effect));
        live
    }

    fn add_effect(&mut self, effect: usize) {
        let (def, active) = (&self.defs.effects[effect], self.effects + effect);
        if matches!(def.lifetime, Lifetime::Instant) {
            return;
        }
        self.follow(active, &def.active_if);
        if let Some(strongest) = &def.strongest {
            let group = self.groups + strongest.group as usize;
            self.graph.add(active, group, None);
            self.follow(group, def.active_if.iter().chain([&strongest.value]));
        }
        for tag in &def.grants {
            self.graph.add(self.tags + tag.index(), active, None);
        }
        for modifier in def.modifiers.iter().filter(|_| def.period.is_none()) {
            self.follow(
                modifier.attribute.index(),
                modifier.when.iter().chain([&modifier.value]),
            );
            self.graph.add(modifier.attribute.index(), active, None);
        }
    }

    fn follow(&mut self, node: usize, formulas: impl IntoIterator<Item = &'a Formula>) {
        for formula in formulas {
            for_each_reading(&formula.expr, |reading| {
                let needed = match reading {
                    Reading::Current(attribute) => attribute.index(),
                    Reading::Base(id) if self.defs.attributes[id.index()].derive.is_some() => {
                        id.index()
                    }
                    Reading::Has(tag) | Reading::Count(tag) => self.tags + tag.index(),
                    _ => return,
                };
                self.graph.add(node, needed, Some(formula));
            });
        }
    }

    fn name(&self, node: usize) -> Option<String> {
        if node < self.tags {
            Some(self.defs.attributes[node].name.clone())
        } else if node < self.effects {
            Some(format!("tag {}", self.defs.tags.names()[node - self.tags]))
        } else {
            Some(format!(
                "effect {}",
                self.defs.effects.get(node - self.effects)?.name
            ))
        }
    }
}

/// Every attribute, each after all that its current value can depend on.
pub(super) fn live(loader: &Loader, defs: &Definitions) -> Vec<AttributeId> {
    let live = Live::new(defs);
    let ranks = live.graph.ranks();
    // Effects that inhibit each other through tags alone come to rest at run time, or say so there.
    for cycle in live.graph.cycles(&ranks, |node, _| node < live.tags) {
        let hint = "break the cycle with `base(X)`, which reads a stored value before its modifiers, or with `snapshot(…)`";
        report_cycle(
            loader,
            &cycle,
            |node| live.name(node),
            "depends on itself",
            hint,
        );
    }
    sorted_by(defs, |attribute| ranks[attribute])
}

/// Every attribute, each after all that it reads as an actor is spawned.
pub(super) fn spawn<'a>(
    loader: &Loader,
    defs: &'a Definitions,
    specs: impl Iterator<Item = &'a ActorSpec>,
) -> Vec<AttributeId> {
    let count = defs.attributes.len();
    // Node `i` is attribute i's base, and node `count + i` its value within its bounds. An edge is
    // marked if it is from a `base`; a cycle of the others is a live one, and has been reported.
    let mut needs = Graph::new(2 * count);
    // What had better come first, although `base()` or `snapshot()` lets it come later.
    let mut wishes = Graph::new(count);
    let mut follow = |node: usize, expr: &Expr, reason: Option<(&'a Formula, bool)>| {
        for_each_reading(expr, |reading| {
            let needed = match reading {
                Reading::Base(attribute) => attribute.index(),
                Reading::Current(attribute) => count + attribute.index(),
                _ => return,
            };
            wishes.add(node % count, needed % count, ());
            if let Some((formula, is_base)) = reason {
                needs.add(node, needed, (Some(formula), is_base));
            }
        });
    };
    let own = defs
        .attributes
        .iter()
        .enumerate()
        .filter_map(|(index, def)| Some((index, def.base.as_ref()?)));
    let replaced = specs
        .flat_map(|spec| &spec.formulas)
        .map(|(id, base)| (id.index(), base));
    for (index, base) in own.chain(replaced) {
        follow(index, &base.expr, Some((base, true)));
    }
    for (
        index,
        AttributeDef {
            derive,
            min,
            max,
            captures,
            ..
        },
    ) in defs.attributes.iter().enumerate()
    {
        for (node, formula) in [(index, derive), (count + index, min), (count + index, max)] {
            formula
                .iter()
                .for_each(|formula| follow(node, &formula.expr, Some((formula, false))));
        }
        captures
            .iter()
            .for_each(|capture| follow(index, &capture.expr, None));
    }
    (0..count).for_each(|index| needs.add(count + index, index, (None, false)));
    let (ranks, wished) = (needs.ranks(), wishes.ranks());
    for cycle in needs.cycles(&ranks, |_, (_, is_base)| is_base) {
        let cycle: Vec<_> = cycle
            .into_iter()
            .map(|(node, (reason, _))| (node, reason))
            .collect();
        let name = |node: usize| Some(defs.attributes[node % count].name.clone());
        report_cycle(
            loader,
            &cycle,
            name,
            "has a starting value that depends on itself",
            "give one of them a number as its `base`",
        );
    }
    sorted_by(defs, |attribute| (wished[attribute], ranks[attribute]))
}

fn for_each_reading(expr: &Expr, mut see: impl FnMut(Reading)) {
    expr.visit(&mut |expr| {
        if let Expr::Read(_, reading) = expr {
            see(*reading);
        }
    });
}

fn sorted_by<Key: Ord>(defs: &Definitions, key: impl Fn(usize) -> Key) -> Vec<AttributeId> {
    let mut order: Vec<_> = (0..defs.attributes.len())
        .map(AttributeId::from_index)
        .collect();
    order.sort_by_key(|attribute| key(attribute.index()));
    order
}

fn report_cycle(
    loader: &Loader,
    cycle: &[(usize, Reason)],
    name: impl Fn(usize) -> Option<String>,
    what: &str,
    hint: &str,
) {
    let mut names: Vec<_> = cycle.iter().filter_map(|&(node, _)| name(node)).collect();
    names.dedup();
    names.pop_if(|last| Some(&*last) == name(cycle[0].0).as_ref());
    let first = name(cycle[0].0).unwrap_or_default();
    if names.len() > LINKS_NAMED {
        let rest = format!("{} more", names.split_off(LINKS_NAMED).len());
        names.push(rest);
    }
    names.push(first.clone());
    if names.len() == 1 {
        names.push(first.clone());
    }
    let mut spans = cycle
        .iter()
        .filter_map(|&(_, reason)| Some(loader.span_of(reason?)));
    let span = spans.next().expect("only a formula can close a cycle");
    let fault = Fault::new(
        span,
        format!("`{first}` {what}, in the cycle {}", names.join(" → ")),
    );
    let fault = spans.take(LINKS_SHOWN).fold(fault, |fault, span| {
        fault.related(span, "part of the cycle")
    });
    loader.report.error(fault.hint(hint));
}
