use alloc::vec::Vec;

/// A set of small numbers that is read in ascending order.
#[derive(Debug, Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
}

crate::reusing_clone!(BitSet { words });

impl BitSet {
    /// Makes room for numbers below `count`.
    #[inline]
    pub fn admit(&mut self, count: usize) {
        if self.words.len() * 64 < count {
            self.words.resize(count.div_ceil(64), 0);
        }
    }

    /// Makes it all the numbers below `count`.
    pub fn fill(&mut self, count: usize) {
        self.words.clear();
        raak_broad::internal::make_room(&mut self.words, count / 64 + 1);
        self.words.resize(count / 64, u64::MAX);
        self.words.push((1 << (count % 64)) - 1);
    }

    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.words.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    #[inline]
    pub fn set(&mut self, number: u32, is_member: bool) {
        let word = &mut self.words[number as usize / 64];
        *word = *word & !(1 << (number % 64)) | u64::from(is_member) << (number % 64);
    }

    /// The least member that is `from` or more.
    #[inline]
    pub fn first_from(&self, from: u32) -> Option<u32> {
        self.first_unlike(0, from)
    }

    /// The least number from `from` on that is no member.
    pub fn first_gap(&self, from: u32) -> u32 {
        self.first_unlike(u64::MAX, from).unwrap_or(self.words.len() as u32 * 64)
    }

    #[inline(always)]
    fn first_unlike(&self, blank: u64, from: u32) -> Option<u32> {
        let (word, later) = self.words.get(from as usize / 64..)?.split_first()?;
        let word = (word ^ blank) >> (from % 64);
        if word != 0 {
            return Some(from + word.trailing_zeros());
        }
        let skipped = later.iter().position(|&word| word != blank)?;
        Some((from / 64 + 1 + skipped as u32) * 64 + (later[skipped] ^ blank).trailing_zeros())
    }

    /// The greatest member below `end`.
    pub fn last_below(&self, end: u32) -> Option<u32> {
        let whole = self.words.len().min(end as usize / 64);
        let partial = self.words.get(whole).map_or(0, |word| word & ((1 << (end % 64)) - 1));
        let at = if partial != 0 { whole } else { self.words[..whole].iter().rposition(|&word| word != 0)? };
        Some(at as u32 * 64 + if partial != 0 { partial } else { self.words[at] }.ilog2())
    }

    pub fn iter_from(&self, from: u32) -> impl Iterator<Item = u32> {
        core::iter::successors(self.first_from(from), |last| self.first_from(last + 1))
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.iter_from(0)
    }
}
