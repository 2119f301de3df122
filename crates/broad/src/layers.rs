/// The 32 layers that something is a member of, and those that it collides with, as bit masks.
///
/// Two things meet when each is a member of a layer that the other collides with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers {
    member_of: u32,
    collides_with: u32,
}

impl Layers {
    /// Layers from two bit masks.
    pub const fn new(member_of: u32, collides_with: u32) -> Self {
        Self { member_of, collides_with }
    }

    /// The layers that it is on.
    pub const fn member_of(self) -> u32 {
        self.member_of
    }

    /// The layers that it collides with.
    pub const fn collides_with(self) -> u32 {
        self.collides_with
    }

    /// Whether neither leaves the other out.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        (self.member_of & other.collides_with != 0) & (other.member_of & self.collides_with != 0)
    }

    /// The layers of both together.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self::new(self.member_of | other.member_of, self.collides_with | other.collides_with)
    }
}

/// A member of bit 0 that collides with all.
impl Default for Layers {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

/// `[member_of, collides_with]`.
impl From<Layers> for [u32; 2] {
    fn from(layers: Layers) -> Self {
        [layers.member_of, layers.collides_with]
    }
}
