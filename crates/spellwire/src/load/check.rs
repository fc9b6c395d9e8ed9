//! The checks that need the whole ruleset.

mod cycle;
mod graph;
mod live;
mod slips;
mod spawn;
mod triggers;
pub(super) mod unused;

use crate::ActorSpec;
use crate::lang::loader::Loader;
use crate::rules::Definitions;

/// Also fills in the two orders of attributes, for `actors` too.
pub(super) fn whole(loader: &Loader, defs: &mut Definitions, actors: Vec<&mut ActorSpec>) {
    // A definition that failed may be the very one that grants the tag.
    if !loader.report.lacks_definitions() {
        slips::warn(loader, &defs.tags);
    }
    triggers::afford(loader, defs);
    defs.live_order = live::order(loader, defs);
    spawn::order(loader, defs, actors);
}
