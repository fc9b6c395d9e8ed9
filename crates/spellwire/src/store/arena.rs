//! One buffer for every number that actors, instances, activations and running lists keep.

use std::ops::{Index, IndexMut};

use crate::formula::Slot;

/// The start of a run of values in the [`Arena`]. Its owner knows the length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Block(u32);

impl Block {
    /// The part of the block that starts at a slot.
    #[inline]
    pub fn from(self, slot: Slot) -> Self {
        Self(self.0 + slot.0)
    }
}

#[derive(Default)]
pub(crate) struct Arena {
    values: Vec<f64>,
    /// Released blocks, by length.
    free: Vec<Vec<Block>>,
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

    fn allocate_some(&mut self, len: usize, fill: f64) -> Block {
        if let Some(block) = self.free.get_mut(len).and_then(Vec::pop) {
            self.slice_mut(block, len).fill(fill);
            return block;
        }
        let block = Block(self.values.len() as u32);
        self.values.resize(self.values.len() + len, fill);
        block
    }

    pub fn allocate_from(&mut self, values: &[f64]) -> Block {
        let block = self.allocate(values.len(), 0.0);
        self.slice_mut(block, values.len()).copy_from_slice(values);
        block
    }

    #[inline]
    pub fn release(&mut self, block: Block, len: usize) {
        if len > 0 {
            if self.free.len() <= len {
                self.free.resize_with(len + 1, Vec::new);
            }
            self.free[len].push(block);
        }
    }

    pub fn copy(&mut self, from: Block, to: Block, len: usize) {
        self.values
            .copy_within(from.0 as usize..from.0 as usize + len, to.0 as usize);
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
        &self.values[block.0 as usize + slot.index()]
    }
}

impl IndexMut<(Block, Slot)> for Arena {
    #[inline]
    fn index_mut(&mut self, (block, slot): (Block, Slot)) -> &mut f64 {
        &mut self.values[block.0 as usize + slot.index()]
    }
}
