//! A ruleset's walls, indexed by the squares of ground that they cross.

use std::collections::HashMap;

use super::geometry::meet_wall;
use super::{Up, Vec3, WallHit};

/// The side of a square, in metres.
const CELL: f64 = 16.0;
/// A wall or a way that takes more squares than this is tested without the index.
const MOST_CELLS: f64 = 256.0;

/// An upright wall, endlessly tall and round at its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// One end.
    pub from: Vec3,
    /// The other end.
    pub to: Vec3,
    /// How thick it is.
    pub width: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Walls {
    pub up: Up,
    all: Vec<Wall>,
    /// It is only looked into, never walked.
    cells: HashMap<[i32; 2], Vec<u32>, foldhash::fast::FixedState>,
    long: Vec<u32>,
}

impl Walls {
    pub fn new(up: Up, all: Vec<Wall>) -> Self {
        let mut walls = Self {
            up,
            ..Self::default()
        };
        for (number, wall) in (0..).zip(&all) {
            match cells_around(up, wall.from, wall.to, wall.width / 2.0) {
                Some(cells) => {
                    cells.for_each(|cell| walls.cells.entry(cell).or_default().push(number))
                }
                None => walls.long.push(number),
            }
        }
        Self { all, ..walls }
    }

    pub fn all(&self) -> &[Wall] {
        &self.all
    }

    /// Calls `see` with each hit of a sphere on its way, some of them twice.
    pub fn sweep(&self, from: Vec3, way: Vec3, radius: f64, mut see: impl FnMut(WallHit)) {
        let (up, start, flat) = (self.up, self.up.flatten(from), self.up.flatten(way));
        let mut test = |wall: &Wall| {
            let ends = [wall.from, wall.to].map(|end| up.flatten(end));
            let reach = radius + wall.width / 2.0;
            if !are_apart([start, start + flat], ends, reach) {
                meet_wall(start, flat, ends, reach, up)
                    .into_iter()
                    .for_each(&mut see);
            }
        };
        match cells_around(up, from, from + way, radius).filter(|_| self.all.len() > 8) {
            Some(cells) => {
                let near = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
                near.chain(&self.long)
                    .for_each(|&number| test(&self.all[number as usize]));
            }
            None => self.all.iter().for_each(test),
        }
    }
}

/// Whether the boxes around two segments are clearly further apart than `reach`.
#[inline]
fn are_apart(one: [Vec3; 2], other: [Vec3; 2], reach: f64) -> bool {
    let ([a, b], [c, d]) = (one.map(<[f64; 3]>::from), other.map(<[f64; 3]>::from));
    let gap = |at: usize| {
        let ahead = c[at].min(d[at]) - a[at].max(b[at]);
        ahead.max(a[at].min(b[at]) - c[at].max(d[at]))
    };
    (0..3).any(|axis| gap(axis) > reach + 0.001)
}

/// The squares of the box around a thick segment, unless they are too many.
fn cells_around(
    up: Up,
    from: Vec3,
    to: Vec3,
    margin: f64,
) -> Option<impl Iterator<Item = [i32; 2]>> {
    let (from, to) = (up.ground(from), up.ground(to));
    let cell = |at: f64| libm::floor(at / CELL);
    let span = |axis: usize| {
        (
            cell(from[axis].min(to[axis]) - margin),
            cell(from[axis].max(to[axis]) + margin),
        )
    };
    let ((left, right), (low, high)) = (span(0), span(1));
    let column = move |x| (low as i32..=high as i32).map(move |y| [x, y]);
    ((right - left + 1.0) * (high - low + 1.0) <= MOST_CELLS)
        .then(|| (left as i32..=right as i32).flat_map(column))
}
