//! The attributes to work out again on the actor that is being changed.

/// A set of ranks that gives the lowest first.
#[derive(Default)]
pub(crate) struct Stale {
    bits: Vec<u64>,
    len: usize,
    /// No earlier word has a bit set.
    first: usize,
}

impl Stale {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn insert(&mut self, rank: u32) {
        let (word, bit) = (rank as usize / 64, 1 << (rank % 64));
        if self.bits.len() <= word {
            self.bits.resize(word + 1, 0);
        }
        self.first = if self.len == 0 {
            word
        } else {
            self.first.min(word)
        };
        self.len += usize::from(self.bits[word] & bit == 0);
        self.bits[word] |= bit;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        self.len = self.len.checked_sub(1)?;
        while self.bits[self.first] == 0 {
            self.first += 1;
        }
        let word = &mut self.bits[self.first];
        let rank = self.first as u32 * 64 + word.trailing_zeros();
        *word &= *word - 1;
        Some(rank)
    }

    pub fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}
