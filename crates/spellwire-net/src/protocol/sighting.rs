//! Where observers see an actor, in about seven bytes.

use spellwire::limits::WORLD_RADIUS;
use spellwire::{ActorId, Reading, Up, Vec3, View, World};
use spellwire_wire::{Archive, WireError};

use super::compass::{self, Compass};

/// Positions are rounded to this, as they are in target data.
const STEP: f64 = 1.0 / 128.0;
/// Jumps are counted modulo this.
pub(crate) const JUMP_CYCLE: u32 = 8;
/// A partial sighting has so many low bits of each of the ground's counts of steps: 64 m in all.
const PARTIAL_BITS: u32 = 13;
/// At up to this many metres a second, an actor goes less than half of that in a second.
const STEADY_SPEED: f64 = 24.0;
/// After so many steady sends, a client has surely heard that the actor is on its way.
const SETTLED: u8 = 12;

/// A facing is right to within a degree.
type Coarse = Compass<32>;

/// An actor's place and facing at the end of a beat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sighting {
    pub position: Vec3,
    pub facing: Vec3,
    pub jumps: u32,
    pub is_walking: bool,
    /// It has moved or turned since the send before, so another sighting will follow.
    pub is_moving: bool,
    /// Its position is not rounded, since it stands still and clients predict against it as a wall.
    pub is_exact: bool,
    /// Its position means something only beside another of the last second. See [`Self::near`].
    pub is_partial: bool,
    /// For how many sends it has moved at a moderate speed and without a jump. It is not sent.
    steady_for: u8,
}

impl Sighting {
    /// An actor as it is now, or was as it went. `earlier` is from the send before.
    pub fn of(world: &World, actor: ActorId, earlier: Option<Self>, send_rate: u32) -> Self {
        let position = world.locate(actor).filter(|it| it.is_finite());
        let position = position.or(earlier.map(|it| it.position));
        let position = position.unwrap_or_default();
        let facing = [0, 1, 2].map(|axis| world.read(actor, Reading::Facing(axis)));
        let facing = Some(Vec3::from(facing)).filter(|it| it.is_finite());
        let facing = facing.unwrap_or(Vec3::X);
        let is_moving = earlier.is_some_and(|it| (it.position, it.facing) != (position, facing));
        let jumps = world.jumps(actor) % JUMP_CYCLE;
        let steady = earlier.filter(|it| {
            let speed = it.position.distance(position) * f64::from(send_rate);
            is_moving && it.jumps == jumps && speed <= STEADY_SPEED
        });
        Self {
            position,
            facing,
            jumps,
            is_partial: false,
            steady_for: steady.map_or(0, |it| it.steady_for.saturating_add(1)),
            is_walking: world.read(actor, Reading::Walking) > 0.0,
            is_moving,
            is_exact: !is_moving && world.read(actor, Reading::Solid) > 0.0,
        }
    }

    /// The shortest form for one who has followed the actor. What is lost is sent again whole.
    pub fn shortened(self) -> Self {
        Self {
            is_partial: self.steady_for >= SETTLED,
            ..self
        }
    }

    /// Makes a partial sighting whole, as the one nearest to an earlier position.
    pub fn near(self, up: Up, earlier: Vec3) -> Self {
        let span = f64::from(1 << PARTIAL_BITS) * STEP;
        let [mut parts, known] = [self.position, earlier].map(|it| compass::split(up, it));
        for (part, known) in parts.iter_mut().zip(known).take(2) {
            *part += ((known - *part) / span).round() * span;
        }
        Self {
            position: compass::join(up, parts),
            is_partial: false,
            ..self
        }
    }

    /// Whether an observer could not guess this from the sightings around it.
    pub fn breaks_with(&self, earlier: &Self) -> bool {
        let manner = |it: &Self| (it.jumps, it.is_walking, it.is_moving, it.is_exact);
        manner(self) != manner(earlier)
    }

    pub fn wire<A: Archive>(&mut self, archive: &mut A, up: Up) -> Result<(), WireError> {
        archive.flag(&mut self.is_walking)?;
        archive.flag(&mut self.is_moving)?;
        self.is_exact &= !self.is_moving;
        self.is_partial &= self.is_moving;
        archive.flag(match self.is_moving {
            true => &mut self.is_partial,
            false => &mut self.is_exact,
        })?;
        archive.below(&mut self.jumps, JUMP_CYCLE)?;
        let mut parts =
            compass::split(up, self.position).map(|part| part.clamp(-WORLD_RADIUS, WORLD_RADIUS));
        if self.is_exact {
            parts.iter_mut().try_for_each(|it| archive.number(it))?;
        } else {
            rounded(archive, &mut parts, self.is_partial)?;
        }
        self.position = compass::join(up, parts);
        if !parts.iter().all(|it| it.abs() <= WORLD_RADIUS) {
            return Err(WireError::OutOfRange);
        }
        facing(archive, up, &mut self.facing)
    }
}

/// The ground's two counts of steps share a width. Most actors have no height.
fn rounded<A: Archive>(
    archive: &mut A,
    [a, b, height]: &mut [f64; 3],
    is_partial: bool,
) -> Result<(), WireError> {
    let counts = [*a, *b].map(|part| (part / STEP).round() as i64);
    let widest = counts.map(|it| it ^ (it >> 63)).into_iter().max();
    // The sign takes one bit more.
    let mut width = PARTIAL_BITS - 1;
    if !is_partial {
        width = i64::BITS - widest.unwrap_or(0).leading_zeros();
        archive.below(&mut width, 32)?;
    }
    for (count, part) in counts.into_iter().zip([a, b]) {
        let mut raised = (count + (1 << width)).cast_unsigned() % (2 << width);
        archive.bits(&mut raised, width + 1)?;
        *part = (raised.cast_signed() - (1 << width)) as f64 * STEP;
    }
    let mut above = Some(*height).filter(|&it| it != 0.0);
    archive.option(&mut above, |archive, it| archive.quantized(it, STEP))?;
    *height = above.unwrap_or(0.0);
    Ok(())
}

fn facing<A: Archive>(archive: &mut A, up: Up, facing: &mut Vec3) -> Result<(), WireError> {
    let mut point = Coarse::point(up, *facing).filter(|_| up.flatten(*facing) == *facing);
    archive.option(&mut point, |a, point| a.below(point, Coarse::POINTS))?;
    let way = if let Some(point) = point {
        Coarse::way(up, point)
    } else {
        let mut parts = (*facing).into();
        archive.vector(&mut parts, STEP)?;
        parts.into()
    };
    *facing = way.direction().ok_or(WireError::OutOfRange)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use spellwire_wire::{Reader, Writer};

    use super::*;

    #[test]
    fn a_sighting_is_right_to_half_a_step_anywhere_in_the_world() {
        let facings = [[0.6, 0.0, -0.8], [0.0, 1.0, 0.0], [-0.8, 0.6, 0.0]];
        for (up, facing) in [Up::Y, Up::Z]
            .into_iter()
            .flat_map(|up| facings.map(|it| (up, it)))
        {
            for x in [
                0.0,
                -STEP,
                1.0,
                -1.0,
                0.999,
                63.3,
                WORLD_RADIUS,
                -WORLD_RADIUS,
            ] {
                let sent = Sighting {
                    position: Vec3::new(x, -x / 3.0, 0.25),
                    facing: facing.into(),
                    ..Sighting::default()
                };
                let (mut bytes, mut read) = (Vec::new(), Sighting::default());
                { sent }.wire(&mut Writer::new(&mut bytes), up).unwrap();
                read.wire(&mut Reader::new(&bytes), up).unwrap();
                assert!(read.position.distance(sent.position) < STEP, "{read:?}");
                assert!(read.facing.distance(sent.facing) < 1f64.to_radians());

                let (mut partial, whole) = (sent, read.position);
                (partial.is_moving, partial.is_partial) = (true, true);
                bytes.clear();
                partial.wire(&mut Writer::new(&mut bytes), up).unwrap();
                read.wire(&mut Reader::new(&bytes), up).unwrap();
                let earlier = whole + Vec3::new(31.0, -31.0, -31.0);
                assert_eq!(read.near(up, earlier).position, whole);
            }
        }
    }
}
