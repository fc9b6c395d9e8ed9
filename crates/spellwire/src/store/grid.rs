//! The built-in index of where actors are.

use std::collections::HashMap;

use smallvec::SmallVec;

use crate::{ActorId, Up, Vec3};

/// The side of a cell, in metres: about the size of a typical area.
const CELL: f64 = 8.0;

/// A column of space that stands on a square of the ground.
type Cell = [i32; 2];

#[derive(Default)]
pub(crate) struct Grid {
    up: Up,
    /// No cell is empty. Whoever walks them puts what it finds in order.
    cells: HashMap<Cell, SmallVec<[ActorId; 2]>, foldhash::fast::FixedState>,
    /// By an actor's index: its place in its cell.
    places: Vec<u32>,
}

impl Grid {
    pub fn new(up: Up) -> Self {
        Self {
            up,
            ..Self::default()
        }
    }

    fn cell_of(&self, position: Vec3, offset: f64) -> Cell {
        self.up
            .ground(position)
            .map(|axis| libm::floor((axis + offset) / CELL) as i32)
    }

    pub fn insert(&mut self, actor: ActorId, position: Vec3) {
        let cell = self.cells.entry(self.cell_of(position, 0.0)).or_default();
        if self.places.len() <= actor.index() {
            self.places.resize(actor.index() + 1, 0);
        }
        self.places[actor.index()] = cell.len() as u32;
        cell.push(actor);
    }

    pub fn remove(&mut self, actor: ActorId, position: Vec3) {
        let key = self.cell_of(position, 0.0);
        let (Some(cell), Some(&place)) = (self.cells.get_mut(&key), self.places.get(actor.index()))
        else {
            return;
        };
        cell.swap_remove(place as usize);
        match cell.get(place as usize) {
            Some(moved) => self.places[moved.index()] = place,
            None if cell.is_empty() => drop(self.cells.remove(&key)),
            None => {}
        }
    }

    pub fn relocate(&mut self, actor: ActorId, from: Vec3, to: Vec3) {
        if self.cell_of(from, 0.0) != self.cell_of(to, 0.0) {
            self.remove(actor, from);
            self.insert(actor, to);
        }
    }

    /// Calls `see` with every actor within the radius along the ground, and with some beyond it.
    pub fn for_each_near(&self, centre: Vec3, radius: f64, mut see: impl FnMut(ActorId)) {
        // The margin keeps an actor on the very edge from being lost to rounding.
        let reach = radius + 0.001;
        let (low, high) = (self.cell_of(centre, -reach), self.cell_of(centre, reach));
        let span = |axis: usize| low[axis]..=high[axis];
        let count = |axis: usize| f64::from(high[axis]) - f64::from(low[axis]) + 1.0;
        if count(0) * count(1) > self.cells.len() as f64 {
            let near = self
                .cells
                .iter()
                .filter(|(cell, _)| span(0).contains(&cell[0]) && span(1).contains(&cell[1]));
            near.flat_map(|(_, actors)| actors)
                .for_each(|&actor| see(actor));
        } else {
            let cells = span(0).flat_map(|x| span(1).map(move |y| [x, y]));
            cells
                .filter_map(|cell| self.cells.get(&cell))
                .flatten()
                .for_each(|&actor| see(actor));
        }
    }

    pub fn near(&self, centre: Vec3, radius: f64, found: &mut Vec<ActorId>) {
        self.for_each_near(centre, radius, |actor| found.push(actor));
    }
}
