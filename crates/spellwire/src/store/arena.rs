//! One buffer for every number that actors, instances, activations and running lists keep.

use std::ops::{Index, IndexMut};

use super::Row;
use crate::formula::{LANES, Slot};

/// The start of a run of values in the [`Arena`]. Its owner knows the length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Block(u32);

impl Block {
    /// Beyond every value.
    pub const NOWHERE: Self = Self(1 << 31);

    #[inline]
    pub fn start(self) -> u32 {
        self.0
    }

    #[inline]
    fn index_of(self, slot: Slot) -> usize {
        self.0 as usize + slot.index()
    }
}

#[derive(Default)]
pub(crate) struct Arena {
    values: Vec<f64>,
    /// Released blocks, by length.
    free: Vec<Vec<Block>>,
    free_rows: Vec<Row>,
}

impl Arena {
    #[inline]
    pub fn allocate(&mut self, len: usize, fill: f64) -> Block {
        if len == 0 {
            Block(0)
        } else {
            self.allocate_some(len, fill)
        }
    }

    #[inline]
    fn allocate_some(&mut self, len: usize, fill: f64) -> Block {
        let block = self.reserve(len);
        self.slice_mut(block, len).fill(fill);
        block
    }

    /// A block with whatever values it last had.
    #[inline]
    fn reserve(&mut self, len: usize) -> Block {
        let released = self.free.get_mut(len).and_then(Vec::pop);
        released.unwrap_or_else(|| self.grow(len))
    }

    #[cold]
    fn grow(&mut self, len: usize) -> Block {
        let block = Block(self.values.len() as u32);
        self.values.resize(self.values.len() + len, 0.0);
        if self.free.len() <= len {
            self.free.resize_with(len + 1, Vec::new);
        }
        block
    }

    #[inline]
    pub fn allocate_from(&mut self, values: &[f64]) -> Block {
        if values.is_empty() {
            return Block(0);
        }
        let block = self.reserve(values.len());
        self.slice_mut(block, values.len()).copy_from_slice(values);
        block
    }

    #[inline]
    pub fn release(&mut self, block: Block, len: usize) {
        if len > 0 {
            self.free[len].push(block);
        }
    }

    #[inline]
    pub fn copy(&mut self, from: Block, to: Block, len: usize) {
        if len > 0 {
            self.values
                .copy_within(from.0 as usize..from.0 as usize + len, to.0 as usize);
        }
    }

    /// A row of NaNs. All of an arena's rows have the same length.
    pub fn allocate_row(&mut self, len: usize) -> Row {
        let row = self.free_rows.pop().unwrap_or_else(|| self.grow_rows(len));
        self.row_mut(row, len).for_each(|value| *value = f64::NAN);
        row
    }

    /// Adds a group of rows, on the start of a cache line for as long as the buffer keeps its
    /// alignment. Gives the first, and frees the others.
    fn grow_rows(&mut self, len: usize) -> Row {
        self.values.reserve((len + 1) * LANES);
        let end = self.values.as_ptr_range().end;
        let first = self.values.len() + end.align_offset(size_of::<[f64; LANES]>()) % LANES;
        self.values.resize(first + len * LANES, 0.0);
        let lane = |lane| Row(Block((first + lane) as u32));
        self.free_rows.extend((1..LANES).rev().map(lane));
        lane(0)
    }

    pub fn release_row(&mut self, row: Row) {
        self.free_rows.push(row);
    }

    #[inline]
    pub fn row(&self, Row(start): Row, len: usize) -> impl Iterator<Item = f64> {
        let values = &self.values[start.0 as usize..];
        (0..len).map(|slot| values[slot * LANES])
    }

    #[inline]
    pub fn row_mut(&mut self, Row(start): Row, len: usize) -> impl Iterator<Item = &mut f64> {
        self.values[start.0 as usize..]
            .iter_mut()
            .step_by(LANES)
            .take(len)
    }

    #[inline]
    pub fn all_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    #[inline]
    pub fn slice(&self, block: Block, len: usize) -> &[f64] {
        &self.values[block.0 as usize..][..len]
    }

    #[inline]
    pub fn slice_mut(&mut self, block: Block, len: usize) -> &mut [f64] {
        &mut self.values[block.0 as usize..][..len]
    }
}

impl Index<(Block, Slot)> for Arena {
    type Output = f64;

    #[inline]
    fn index(&self, (block, slot): (Block, Slot)) -> &f64 {
        &self.values[block.index_of(slot)]
    }
}

impl IndexMut<(Block, Slot)> for Arena {
    #[inline]
    fn index_mut(&mut self, (block, slot): (Block, Slot)) -> &mut f64 {
        &mut self.values[block.index_of(slot)]
    }
}

impl Index<(Row, Slot)> for Arena {
    type Output = f64;

    #[inline]
    fn index(&self, (Row(block), slot): (Row, Slot)) -> &f64 {
        &self[(block, slot.in_row())]
    }
}

impl IndexMut<(Row, Slot)> for Arena {
    #[inline]
    fn index_mut(&mut self, (Row(block), slot): (Row, Slot)) -> &mut f64 {
        &mut self[(block, slot.in_row())]
    }
}
