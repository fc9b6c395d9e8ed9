//! Short lists of what the game is showing, in which an item may stand more than once.

use smallvec::{Array, SmallVec};
use spellwire::AbilityId;

/// The ability of each of one actor's casts.
pub(super) type Casts = SmallVec<[AbilityId; 2]>;

/// Removes one `item` from the list, and says whether there was one.
pub(super) fn take<A: Array<Item: PartialEq>>(list: &mut SmallVec<A>, item: A::Item) -> bool {
    let place = list.iter().position(|listed| *listed == item);
    place.map(|place| list.remove(place)).is_some()
}
