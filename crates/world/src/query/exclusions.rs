//! A set of any size that is `Copy`, as a [`Filter`](super::Filter) must be.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use spin::mutex::SpinMutex;

const INLINE: usize = 32;

/// The bodies that a filter leaves out, by the bits of their ids.
///
/// A `Copy` value can own no memory, so each full block is interned: kept once for the life of the process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exclusions {
    len: usize,
    keys: [u64; INLINE],
    earlier: Option<&'static Exclusions>,
}

impl Exclusions {
    /// The set with one more.
    #[inline]
    #[must_use]
    pub fn with(mut self, key: u64) -> Self {
        if self.len == INLINE {
            self = Self { earlier: Some(self.interned()), ..Self::default() };
        }
        self.keys[self.len] = key;
        self.len += 1;
        self
    }

    /// Whether it holds the key.
    #[inline]
    pub fn contains(&self, key: u64) -> bool {
        let mut blocks = core::iter::successors(Some(self), |block| block.earlier);
        blocks.any(|block| block.keys[..block.len].contains(&key))
    }

    #[cold]
    fn interned(self) -> &'static Self {
        static BLOCKS: SpinMutex<BTreeSet<&'static Exclusions>> = SpinMutex::new(BTreeSet::new());
        let mut blocks = BLOCKS.lock();
        blocks.get(&self).copied().unwrap_or_else(|| {
            let block = Box::leak(Box::new(self));
            blocks.insert(block);
            block
        })
    }
}
