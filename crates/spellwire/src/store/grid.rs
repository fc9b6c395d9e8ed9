//! The built-in index of where actors are. It has cells of several sizes, so that a search looks
//! into few cells, however wide or narrow it is.

use std::collections::HashMap;

use smallvec::SmallVec;

use crate::{ActorId, Up, Vec3};

/// The side of a cell on each level, in metres. The one cell of the last holds everyone.
const SIDES: [f64; 7] = [1.0, 4.0, 16.0, 64.0, 256.0, 1024.0, f64::INFINITY];
const TOP: usize = SIDES.len() - 1;
/// Up to this many actors are simply all looked at.
const FEW: usize = 16;

/// A column of space that stands on a square of the ground: its level, and its place on that.
type Cell = (usize, [i32; 2]);

#[derive(Default)]
pub(crate) struct Grid {
    up: Up,
    /// No cell is empty. Whoever walks them puts what it finds in order.
    cells: HashMap<Cell, SmallVec<[ActorId; 2]>, foldhash::fast::FixedState>,
    /// By an actor's index: its place in its cell of each level.
    places: Vec<[u32; SIDES.len()]>,
}

impl Grid {
    pub fn new(up: Up) -> Self {
        Self {
            up,
            ..Self::default()
        }
    }

    fn cell_of(&self, level: usize, position: Vec3, offset: f64) -> Cell {
        (
            level,
            self.up
                .ground(position)
                .map(|axis| libm::floor((axis + offset) / SIDES[level]) as i32),
        )
    }

    pub fn insert(&mut self, actor: ActorId, position: Vec3) {
        if self.places.len() <= actor.index() {
            self.places.resize(actor.index() + 1, Default::default());
        }
        (0..=TOP).for_each(|level| self.enter(actor, self.cell_of(level, position, 0.0)));
    }

    pub fn remove(&mut self, actor: ActorId, position: Vec3) {
        (0..=TOP).for_each(|level| self.leave(actor, self.cell_of(level, position, 0.0)));
    }

    pub fn relocate(&mut self, actor: ActorId, from: Vec3, to: Vec3) {
        for level in 0..TOP {
            let (old, new) = (self.cell_of(level, from, 0.0), self.cell_of(level, to, 0.0));
            if old == new {
                break;
            }
            self.leave(actor, old);
            self.enter(actor, new);
        }
    }

    fn enter(&mut self, actor: ActorId, key: Cell) {
        let cell = self.cells.entry(key).or_default();
        self.places[actor.index()][key.0] = cell.len() as u32;
        cell.push(actor);
    }

    fn leave(&mut self, actor: ActorId, key: Cell) {
        let (Some(cell), Some(places)) = (self.cells.get_mut(&key), self.places.get(actor.index()))
        else {
            return;
        };
        let place = places[key.0];
        cell.swap_remove(place as usize);
        match cell.get(place as usize) {
            Some(moved) => self.places[moved.index()][key.0] = place,
            None if cell.is_empty() => drop(self.cells.remove(&key)),
            None => {}
        }
    }

    /// Every actor within the radius along the ground, and some beyond it, cell by cell.
    pub fn near(&self, centre: Vec3, radius: f64) -> impl Iterator<Item = &[ActorId]> {
        // The margin keeps an actor on the very edge from being lost to rounding.
        let reach = radius + 0.001;
        let level = SIDES
            .iter()
            .position(|&side| reach <= 2.0 * side)
            .filter(|_| self.places.len() > FEW)
            .unwrap_or(TOP);
        let ((_, low), (_, high)) = (
            self.cell_of(level, centre, -reach),
            self.cell_of(level, centre, reach),
        );
        let squares = (low[0]..=high[0]).flat_map(move |x| (low[1]..=high[1]).map(move |y| [x, y]));
        squares.filter_map(move |square| self.cells.get(&(level, square)).map(SmallVec::as_slice))
    }
}
