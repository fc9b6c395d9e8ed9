//! Curves: tables of values by level.

use super::tolerance::highest;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum CurveShape {
    Constant,
    #[default]
    Linear,
    Cubic,
}

#[derive(Clone, Debug)]
pub(crate) struct Curve {
    pub name: String,
    /// At least one, all finite, in strictly rising order of x.
    pub keys: Vec<(f64, f64)>,
    pub shape: CurveShape,
}

impl Curve {
    #[inline(never)]
    pub fn at(&self, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        let reached = highest(x);
        let is_reached = |&(key, _): &(f64, f64)| key <= reached;
        let next = match self.keys.len() {
            0..=8 => self.keys.iter().take_while(|key| is_reached(key)).count(),
            _ => self.keys.partition_point(is_reached),
        };
        let Some(last) = next.checked_sub(1) else {
            return self.keys[0].1;
        };
        let (x0, y0) = self.keys[last];
        let Some(&(x1, y1)) = self.keys.get(next) else {
            return y0;
        };
        let width = x1 - x0;
        match self.shape {
            CurveShape::Constant => y0,
            CurveShape::Linear => y0 + (y1 - y0) * ((x - x0) / width),
            CurveShape::Cubic => {
                let (m0, m1) = (self.slope(last) * width, self.slope(next) * width);
                let (t, rise) = ((x - x0) / width, y1 - y0);
                y0 + t * (m0 + t * (3.0 * rise - 2.0 * m0 - m1 + t * (m0 + m1 - 2.0 * rise)))
            }
        }
    }

    #[inline(never)]
    fn slope(&self, key: usize) -> f64 {
        if key == 0 || key + 1 == self.keys.len() {
            return 0.0;
        }
        let ((x0, y0), (x1, y1)) = (self.keys[key - 1], self.keys[key + 1]);
        (y1 - y0) / (x1 - x0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shape_passes_through_its_keys_and_is_flat_outside_them() {
        let keys = vec![(0.0, 0.0), (2.0, 4.0), (4.0, 16.0)];
        // The cubic's slope at the middle key is 4, so halfway there it is 2 - 2 * 4 / 8.
        for (shape, halfway) in [
            (CurveShape::Constant, 0.0),
            (CurveShape::Linear, 2.0),
            (CurveShape::Cubic, 1.0),
        ] {
            let curve = Curve {
                name: String::new(),
                keys: keys.clone(),
                shape,
            };
            assert_eq!(
                [-1.0, 1.0, 2.0, 9.0].map(|x| curve.at(x)),
                [0.0, halfway, 4.0, 16.0]
            );
        }
    }
}
