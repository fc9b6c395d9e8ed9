//! Directions along the ground as whole numbers.

use spellwire::{Up, Vec3};

/// Numbers the places around the rim of a square, `STEPS` of them from the middle of a side to a
/// corner. That needs no trigonometry, so it is exact for axes and diagonals on every platform.
pub(crate) struct Compass<const STEPS: u32>;

impl<const STEPS: u32> Compass<STEPS> {
    pub const POINTS: u32 = 8 * STEPS;

    /// The point nearest to a finite direction. There is none if it is zero, or straight up or down.
    pub fn point(up: Up, direction: Vec3) -> Option<u32> {
        let [a, b, _] = split(up, direction);
        let (side, along) = match (a.abs() >= b.abs(), a, b) {
            (true, 0.0, _) => return None,
            (true, 0.0.., _) => (0, b / a),
            (false, _, 0.0..) => (1, -a / b),
            (true, ..) => (2, b / a),
            (false, ..) => (3, -a / b),
        };
        let along = ((along + 1.0) * f64::from(STEPS)).round() as u32;
        Some((2 * side * STEPS + along) % Self::POINTS)
    }

    /// The way to a point. Its length is from 1 to the root of 2.
    pub fn way(up: Up, point: u32) -> Vec3 {
        let along = (f64::from(point % (2 * STEPS)) - f64::from(STEPS)) / f64::from(STEPS);
        let [a, b] = match point / (2 * STEPS) {
            0 => [1.0, along],
            1 => [-along, 1.0],
            2 => [-1.0, -along],
            _ => [along, -1.0],
        };
        join(up, [a, b, 0.0])
    }
}

/// The two coordinates of the ground, and then the height.
pub(crate) fn split(up: Up, Vec3 { x, y, z }: Vec3) -> [f64; 3] {
    match up {
        Up::Y => [x, z, y],
        Up::Z => [x, y, z],
    }
}

pub(crate) fn join(up: Up, parts: [f64; 3]) -> Vec3 {
    split(up, parts.into()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_is_the_nearest_to_its_own_way() {
        type Coarse = Compass<32>;
        for up in [Up::Y, Up::Z] {
            for point in 0..Coarse::POINTS {
                let way = Coarse::way(up, point);
                assert_eq!(up.flatten(way), way);
                assert_eq!(Coarse::point(up, way * 1e-3), Some(point));
            }
        }
        assert_eq!(Coarse::point(Up::Y, Vec3::new(-0.0, 5.0, 0.0)), None);
    }
}
