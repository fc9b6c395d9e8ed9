//! Where spheres touch spheres, lines, cones and walls.

use super::{Up, Vec3, WallHit};
use crate::formula::tolerance::{at_most, highest};

/// The point of a segment that is nearest to a position.
fn nearest_on(from: Vec3, to: Vec3, position: Vec3) -> Vec3 {
    let way = to - from;
    let along = (position - from).dot(way) / way.dot(way);
    if along > 0.0 {
        from + way * along.min(1.0)
    } else {
        from
    }
}

/// The shape of an area, from its centre. A direction has length 1.
#[derive(Clone, Copy)]
pub(crate) enum Figure {
    Sphere,
    Line { direction: Vec3, width: f64 },
    Cone { direction: Vec3, angle: f64 },
}

impl Figure {
    /// How far from its centre a figure of this size reaches.
    pub fn reach(self, size: f64) -> f64 {
        match self {
            Self::Sphere | Self::Cone { .. } => size,
            Self::Line { width, .. } => size + width.max(0.0) / 2.0,
        }
    }

    /// Whether it touches a sphere that lies at `offset` from its centre.
    #[inline]
    pub fn touches(self, size: f64, offset: Vec3, radius: f64) -> bool {
        size >= 0.0
            && match self {
                Self::Line { direction, width } => at_most(
                    offset.distance(nearest_on(Vec3::ZERO, direction * size, offset)),
                    width / 2.0 + radius,
                ),
                Self::Cone { direction, angle }
                    if !at_most(direction.angle_to(offset), angle / 2.0) =>
                {
                    // Outside the opening, it can still touch the cone's side.
                    let side = Up::Z.turn(Vec3::X, angle / 2.0) * size;
                    let centre = Up::Z.turn(Vec3::X, direction.angle_to(offset)) * offset.length();
                    at_most(
                        centre.distance(nearest_on(Vec3::ZERO, side, centre)),
                        radius,
                    )
                }
                Self::Sphere | Self::Cone { .. } => at_most(offset.length(), size + radius),
            }
    }
}

/// How much of `way` a point goes before it is within `reach` of the origin.
fn entry(start: Vec3, way: Vec3, reach: f64) -> Option<f64> {
    let (closing, square) = (-start.dot(way), way.dot(way));
    // By way of the closest approach, which stays precise for a small sphere far away.
    let closest = closing / square;
    let miss = start + way * closest;
    let fraction = closest - ((reach * reach - miss.dot(miss)) / square).sqrt();
    (closing > 0.0 && fraction <= 1.0).then_some(fraction.max(0.0))
}

/// As [`entry`], but 0 if it starts there, and the edge counts.
pub(crate) fn first_touch(start: Vec3, way: Vec3, reach: f64) -> Option<f64> {
    if at_most(start.length(), reach) {
        Some(0.0)
    } else {
        entry(start, way, highest(reach))
    }
}

/// Where a point that moves along the ground first comes within `reach` of a segment on it. If it
/// starts that near, only motion further in is stopped.
pub(crate) fn meet_wall(
    start: Vec3,
    way: Vec3,
    [from, to]: [Vec3; 2],
    reach: f64,
    up: Up,
) -> Option<WallHit> {
    // Sliding along it leaves dust that points either way.
    let goes_in = |normal: Vec3| normal.dot(way) < -1e-12 * way.length();
    let is_beside = |along: Vec3, position: Vec3| {
        (0.0..=from.distance(to)).contains(&(position - from).dot(along))
    };
    if let Some(along) = (to - from).direction() {
        // The normal is the wall's own, since the way to a point that almost touches it is imprecise.
        let offset = (start - from).dot(up.across(along));
        let normal = up.across(along) * offset.signum();
        let fraction = ((reach - offset.abs()) / normal.dot(way)).max(0.0);
        if goes_in(normal)
            && offset != 0.0
            && fraction <= 1.0
            && is_beside(along, start + way * fraction)
        {
            return Some(WallHit { fraction, normal });
        } else if offset.abs() <= reach && is_beside(along, start) {
            return None;
        }
    }
    let at_end = |end: Vec3| {
        let fraction = entry(start - end, way, reach)?;
        let normal = (start - end + way * fraction).direction()?;
        goes_in(normal).then_some(WallHit { fraction, normal })
    };
    [from, to]
        .into_iter()
        .filter_map(at_end)
        .min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}
