bitflags::bitflags! {
    /// A slot's switches.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u32 {
        // What the game gave.
        const FIXED = 1;
        const SENSOR = 1 << 1;
        const SWEPT = 1 << 2;
        const FIRST_SOLID = 1 << 3;
        const DISABLED = 1 << 4;
        const MIRRORED = 1 << 5;
        const HIT_ONCE = 1 << 6;
        const GIVEN = (1 << 7) - 1;

        // What follows from it.
        /// It is no block, or it has zones or a margin, so its head holds only a ball around it.
        const GENERAL = 1 << 7;
        const ALIVE = 1 << 8;
        const MARGIN = 1 << 9;
        /// It has zones, or its shape has regions.
        const ZONED = 1 << 10;
        const EXEMPTS = 1 << 11;
        /// The mover made a contact of its that is still held.
        const HOLDS = 1 << 12;
        /// Its shape is long and thin, so that one box may fit it badly.
        const SLENDER = 1 << 13;
        /// A mover has stood on it.
        const RIDDEN = 1 << 14;
        /// It was translated far enough in this tick to skip something.
        const FAST = 1 << 15;
        /// Three bits: the class of its shape, which is 0 only for a ball with no zone or margin.
        const CLASS = 7 << 16;

        // What has happened since the last step.
        /// Its previous pose is stored.
        const MOVED = 1 << 19;
        /// The mover bent its path.
        const BENT = 1 << 20;
        /// It was put at another position, which may have been a jump.
        const PLACED = 1 << 21;
        /// It was both placed and translated, and has a list of its runs.
        const RUNS = 1 << 22;
        /// It was teleported or enabled, so its way need not start where its contacts were.
        const JUMPED = 1 << 23;
        /// It was enabled, and its next write says where its way starts.
        const PARKED = 1 << 24;
        /// It is in the journal's list of that name.
        const LISTED = 1 << 26;
        const EDITED = 1 << 27;
        const REWRITTEN = 1 << 28;
        /// The body that the last step saw in the slot is gone.
        const REPLACED = 1 << 29;

        /// Those that are kept apart from the head.
        const NEWS = 0x3FF << 19;
        const JOURNAL = Self::LISTED.bits() | Self::EDITED.bits() | Self::REWRITTEN.bits();
        /// All that describes its way through this tick.
        const WAY = 0x3F << 19 | Self::FAST.bits();
        /// What is cleared when a body goes.
        const OF_BODY = (1 << 25) - 1;
        /// It is tested along its way in this tick.
        const SWEEPS = Self::SWEPT.bits() | Self::FAST.bits();
        /// It may have a contact with a body that it does not end near.
        const REACHES = Self::SWEEPS.bits() | Self::HOLDS.bits();
        /// Its pairs need more than one test of two shapes.
        const SPECIAL = Self::REACHES.bits()
            | Self::HIT_ONCE.bits()
            | Self::MARGIN.bits()
            | Self::ZONED.bits()
            | Self::EXEMPTS.bits();
    }
}

impl Flags {
    #[inline(always)]
    pub fn has(self, any_of: Self) -> bool {
        self.intersects(any_of)
    }

    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    #[inline(always)]
    pub fn class(self) -> usize {
        ((self & Self::CLASS).bits() >> Self::CLASS.bits().trailing_zeros()) as usize
    }

    #[inline(always)]
    pub fn of_class(class: u8) -> Self {
        Self::from_bits_retain(u32::from(class) << Self::CLASS.bits().trailing_zeros())
    }

    /// Whether its position and radius tell all of its geometry.
    #[inline(always)]
    pub fn is_ball(self) -> bool {
        !self.has(Self::CLASS)
    }

    /// Whether it takes part in contacts and queries.
    #[inline(always)]
    pub fn is_active(self) -> bool {
        self & (Self::ALIVE | Self::DISABLED) == Self::ALIVE
    }
}

/// [`Flags::NEWS`] in two bytes, so that those of all bodies are quick to read and to clear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct News(u16);

impl News {
    #[inline(always)]
    pub fn of(flags: Flags) -> Self {
        Self(((flags & Flags::NEWS).bits() >> 19) as u16)
    }

    #[inline(always)]
    pub fn flags(self) -> Flags {
        Flags::from_bits_retain(u32::from(self.0) << 19)
    }

    #[inline(always)]
    pub fn add(&mut self, flags: Flags) {
        self.0 |= Self::of(flags).0;
    }

    #[inline(always)]
    pub fn remove(&mut self, flags: Flags) {
        self.0 &= !Self::of(flags).0;
    }
}
