use core::fmt;

/// Names a body in a world. Once the body is removed, the id never names another.
///
/// Ids order by slot, then generation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyId {
    pub(crate) slot: u32,
    /// From 1, so that zeroed bits name nothing.
    pub(crate) generation: u32,
}

impl BodyId {
    /// The body's index in the world's array. It never changes, but a later body may get it.
    #[inline]
    pub fn index(self) -> usize {
        self.slot as usize
    }

    /// The id as a number. Numbers order as ids do.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.slot) << 32 | u64::from(self.generation)
    }

    /// The inverse of [`to_bits`](Self::to_bits). A number that no id gave makes an id that names nothing.
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: (bits >> 32) as u32, generation: bits as u32 }
    }
}

impl fmt::Debug for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BodyId({}v{})", self.slot, self.generation)
    }
}
