//! The size of the table of abilities that each event triggers.

use crate::TagId;
use crate::lang::loader::{Loader, TagUse};
use crate::rules::Definitions;

/// An id in a list that may be half empty.
const ENTRY_BYTES: usize = 8;

/// An ability is listed under its `trigger`, and under every tag below that.
pub(super) fn afford(loader: &Loader, defs: &Definitions) {
    let mut family_sizes = vec![0; defs.tags.names().len()];
    for tag in (0..family_sizes.len()).map(TagId::from_index) {
        for ancestor in defs.tags.lineage(tag) {
            family_sizes[ancestor.index()] += 1;
        }
    }
    let uses = loader.tag_uses.borrow();
    for trigger in defs.abilities.iter().filter_map(|def| def.trigger) {
        let span = uses[&(TagUse::Awaited, trigger)];
        loader.afford(ENTRY_BYTES * family_sizes[trigger.index()], span);
    }
}
