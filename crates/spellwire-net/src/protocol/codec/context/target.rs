//! Target data on the wire.

use spellwire::{Target, Tick};
use spellwire_wire::{Archive, Reader, WireError, Writer};

use super::ContextCodec;

impl ContextCodec<'_> {
    /// The bytes of one piece of target data.
    ///
    /// # Errors
    ///
    /// As [`Self::wire_target`].
    pub fn write_target(&self, target: &Target) -> Result<Vec<u8>, WireError> {
        let mut bytes = Vec::new();
        self.wire_target(&mut Writer::new(&mut bytes), &mut target.clone())?;
        Ok(bytes)
    }

    /// The target data that `bytes` holds.
    ///
    /// # Errors
    ///
    /// If the bytes are cut short, malformed, or more than one piece of target data.
    pub fn read_target(&self, bytes: &[u8]) -> Result<Target, WireError> {
        let mut reader = Reader::new(bytes);
        let mut target = Target::none();
        self.wire_target(&mut reader, &mut target)?;
        reader.finish().map(|()| target)
    }

    /// The one routine for target data: a mask, then its actors, point, hit result and view tick.
    ///
    /// # Errors
    ///
    /// If the archive fails, a position is not finite, or the data names too many actors.
    pub fn wire_target<A: Archive>(
        &self,
        archive: &mut A,
        target: &mut Target,
    ) -> Result<(), WireError> {
        let mut actors = self.all_nameable(target.as_actors());
        let mut point = target.as_point();
        let mut hit = target.as_hit();
        let mut view_tick = target.view_tick().map(|tick| tick.0);
        archive.masked(|fields| {
            fields.unless_default(&mut actors, |a, all| self.list(a, all, Target::MAX_ACTORS))?;
            fields.option(&mut point, |a, point| self.vector(a, point))?;
            fields.option(&mut hit, |a, hit| self.hit(a, hit))?;
            fields.option(&mut view_tick, A::varint)
        })?;
        if A::READING {
            let mut read = Target::actors(actors.into_iter().flatten());
            if let Some(point) = point {
                read = read.with_point(point);
            }
            if let Some(hit) = hit {
                read = read.with_hit(hit);
            }
            if let Some(tick) = view_tick {
                read = read.with_view_tick(Tick(tick));
            }
            *target = read;
        }
        Ok(())
    }
}
