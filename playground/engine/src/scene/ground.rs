//! Between the world's three axes and the view from above.

use spellwire::{Rules, Up, Vec3};

/// Metres to the right and up the screen.
#[tsify::declare]
pub type Point = [f64; 2];

#[derive(Clone, Copy)]
pub struct Ground(Up);

impl Ground {
    pub fn of(rules: &Rules) -> Self {
        Self(rules.up())
    }

    pub fn flatten(self, Vec3 { x, y, z }: Vec3) -> Point {
        let point = match self.0 {
            Up::Y => [x, -z],
            Up::Z => [x, y],
        };
        point.map(to_millimetres)
    }

    /// Rounded, so that a kept scenario is short and still has what was played.
    pub fn lift_to_array(self, point: Point) -> [f64; 3] {
        let [right, up] = point.map(to_millimetres);
        match self.0 {
            Up::Y => [right, 0.0, 0.0 - up],
            Up::Z => [right, up, 0.0],
        }
    }

    pub fn lift(self, point: Point) -> Vec3 {
        self.lift_to_array(point).into()
    }
}

fn to_millimetres(metres: f64) -> f64 {
    (metres * 1000.0).round() / 1000.0
}
