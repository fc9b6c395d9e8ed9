//! The checks that need the whole ruleset.

mod graph;
mod order;
mod slips;

use super::loader::Loader;
use super::trial::Drafts;
use crate::rules::Definitions;

/// Also fills in the two orders of attributes.
pub(super) fn whole(loader: &Loader, defs: &mut Definitions, drafts: &Drafts) {
    // A definition that failed may be the very one that grants the tag.
    if !loader.report.lacks_definitions() {
        slips::warn(loader, &defs.tags);
    }
    defs.live_order = order::live(loader, defs);
    let specs = defs
        .archetypes
        .iter()
        .map(|archetype| &archetype.spec)
        .chain(drafts.specs());
    defs.spawn_order = order::spawn(loader, defs, specs);
}
