//! The built-in index of where actors are.

use std::collections::BTreeSet;

use crate::{ActorId, Vec3};

/// The side of a cell, in metres: about the size of a typical area.
const CELL: f64 = 16.0;
/// A search over more columns of cells than this looks at every actor instead.
const MOST_COLUMNS: i64 = 256;

type Cell = [i32; 3];

#[derive(Default)]
pub(crate) struct Grid {
    actors: BTreeSet<(Cell, ActorId)>,
}

fn cell_of(position: Vec3, offset: f64) -> Cell {
    <[f64; 3]>::from(position).map(|axis| libm::floor((axis + offset) / CELL) as i32)
}

impl Grid {
    pub fn insert(&mut self, actor: ActorId, position: Vec3) {
        self.actors.insert((cell_of(position, 0.0), actor));
    }

    pub fn remove(&mut self, actor: ActorId, position: Vec3) {
        self.actors.remove(&(cell_of(position, 0.0), actor));
    }

    pub fn relocate(&mut self, actor: ActorId, from: Vec3, to: Vec3) {
        if cell_of(from, 0.0) != cell_of(to, 0.0) {
            self.remove(actor, from);
            self.insert(actor, to);
        }
    }

    /// Adds every actor within the radius, and some beyond it.
    pub fn near(&self, centre: Vec3, radius: f64, found: &mut Vec<ActorId>) {
        // The margin keeps an actor on the very edge from being lost to rounding.
        let reach = radius + 0.001;
        let (low, high) = (cell_of(centre, -reach), cell_of(centre, reach));
        let span = |axis: usize| i64::from(high[axis]) - i64::from(low[axis]) + 1;
        if span(0).saturating_mul(span(1)) > MOST_COLUMNS.min(self.actors.len() as i64) {
            return found.extend(self.actors.iter().map(|&(_, actor)| actor));
        }
        for x in low[0]..=high[0] {
            for y in low[1]..=high[1] {
                let column = ([x, y, low[2]], ActorId::FIRST)..=([x, y, high[2]], ActorId::NOBODY);
                found.extend(self.actors.range(column).map(|&(_, actor)| actor));
            }
        }
    }
}
