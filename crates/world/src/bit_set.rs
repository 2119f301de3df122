use alloc::vec::Vec;

/// A set of small numbers that is read in ascending order.
#[derive(Debug, Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
}

crate::reusing_clone!(BitSet { words });

impl BitSet {
    /// Makes room for numbers below `count`.
    pub fn admit(&mut self, count: usize) {
        if self.words.len() * 64 < count {
            self.words.resize(count.div_ceil(64), 0);
        }
    }

    #[inline]
    pub fn insert(&mut self, number: usize) {
        self.words[number / 64] |= 1 << (number % 64);
    }

    pub fn set(&mut self, number: usize, is_member: bool) {
        self.words[number / 64] &= !(1 << (number % 64));
        self.words[number / 64] |= u64::from(is_member) << (number % 64);
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// Takes the members of a set that has no more room than this one.
    pub fn assign(&mut self, other: &Self) {
        self.clear();
        self.insert_all(other);
    }

    pub fn insert_all(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// The least member that is `from` or more.
    #[inline]
    pub fn first_from(&self, from: usize) -> Option<usize> {
        let mut at = from / 64;
        let mut word = self.words.get(at)? & (u64::MAX << (from % 64));
        while word == 0 {
            at += 1;
            word = *self.words.get(at)?;
        }
        Some(at * 64 + word.trailing_zeros() as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        core::iter::successors(self.first_from(0), |last| self.first_from(last + 1))
    }
}
