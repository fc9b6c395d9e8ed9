//! The direction that a player holds. Each change is numbered, stamped, and sent until it has run.

use std::collections::VecDeque;

use spellwire::{Up, Vec3};
use spellwire_wire::{Archive, WireError};

use super::compass::Compass;
use super::{Beat, UpHeader};

/// The most changes in a packet: the newest. Older ones would come too late to matter.
pub(crate) const WALKS_PER_PACKET: usize = 16;

/// Every number up to 10 divides its steps, so a direction such as (3, 4) is exact.
type Fine = Compass<5040>;

/// A direction along the ground, or none. It has no length, so it cannot carry a speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Heading(Option<u32>);

impl Heading {
    pub fn nearest(up: Up, direction: Vec3) -> Self {
        Self(Fine::point(up, direction))
    }

    pub fn way(self, up: Up) -> Vec3 {
        self.0.map_or(Vec3::ZERO, |point| Fine::way(up, point))
    }

    pub fn is_stop(self) -> bool {
        self.0.is_none()
    }
}

/// A change of direction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Walk {
    /// Counted from 1 in each possession.
    pub number: u64,
    pub beat: Beat,
    /// How many commands were made before it. A dash goes the way that the player faced by then.
    pub commands_before: u32,
    pub heading: Heading,
}

/// Oldest first.
pub(crate) type Walks = VecDeque<Walk>;

impl Walk {
    /// A run of changes whose numbers follow one another.
    pub fn wire_all<A: Archive>(
        archive: &mut A,
        walks: &mut Vec<Self>,
        header: &UpHeader,
    ) -> Result<(), WireError> {
        let mut number = walks.first().map_or(0, |first| first.number);
        archive.list(walks, WALKS_PER_PACKET, |a, walk| walk.wire(a, header))?;
        if !walks.is_empty() {
            archive.varint(&mut number)?;
        }
        for (place, walk) in (0..).zip(walks) {
            walk.number = number.checked_add(place).ok_or(WireError::OutOfRange)?;
        }
        Ok(())
    }

    fn wire<A: Archive>(&mut self, archive: &mut A, header: &UpHeader) -> Result<(), WireError> {
        super::up::age(archive, &mut self.beat, header.beat)?;
        let mut commands = self.commands_before.saturating_sub(header.commands_before);
        archive.small(&mut commands)?;
        self.commands_before = header.commands_before.saturating_add(commands);
        archive.option(&mut self.heading.0, |a, point| a.below(point, Fine::POINTS))
    }
}
