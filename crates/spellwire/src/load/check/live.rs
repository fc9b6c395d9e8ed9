//! The order in which current values are worked out.

use super::cycle::{Reason, for_each_reading, report_cycle, sorted_by};
use super::graph::Graph;

use crate::lang::loader::Loader;
use crate::rules::{Definitions, Lifetime};
use crate::vm::Formula;
use crate::{AttributeId, Reading, TagId};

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
                    Reading::Base(_)
                    | Reading::Stacks(_)
                    | Reading::Remaining(_)
                    | Reading::Active(_)
                    | Reading::Cooldown(_)
                    | Reading::Charges(_)
                    | Reading::Param(..)
                    | Reading::Summons(_)
                    | Reading::Walking
                    | Reading::Facing(_)
                    | Reading::Radius
                    | Reading::Hidden
                    | Reading::Untargetable
                    | Reading::Solid
                    | Reading::Team => return,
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
pub(super) fn order(loader: &Loader, defs: &Definitions) -> Vec<AttributeId> {
    let live = Live::new(defs);
    let ranks = live.graph.ranks();
    // Effects that inhibit each other through tags alone come to rest at run time, or say so there.
    for cycle in live.graph.cycles(&ranks, |node, _| node < live.tags) {
        let hint = "break the cycle with `snapshot(…)`, or with `base(X)` if X is stored";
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
