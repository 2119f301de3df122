use core::ops::{BitAnd, BitOr};

/// A slot's switches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(pub u32);

impl Flags {
    pub const NONE: Self = Self(0);

    // What the game gave.
    pub const FIXED: Self = Self(1);
    pub const SENSOR: Self = Self(1 << 1);
    pub const SWEPT: Self = Self(1 << 2);
    pub const FIRST_SOLID: Self = Self(1 << 3);
    pub const DISABLED: Self = Self(1 << 4);
    pub const MIRRORED: Self = Self(1 << 5);
    pub const HIT_ONCE: Self = Self(1 << 6);
    pub const GIVEN: Self = Self((1 << 7) - 1);

    // What follows from it.
    pub const ALIVE: Self = Self(1 << 8);
    pub const MARGIN: Self = Self(1 << 9);
    /// It has zones, or its shape has regions.
    pub const ZONED: Self = Self(1 << 10);
    pub const EXEMPTS: Self = Self(1 << 11);
    /// The mover made a contact of its that is still held.
    pub const HOLDS: Self = Self(1 << 12);
    /// Its shape is long and thin, so that one box may fit it badly.
    pub const SLENDER: Self = Self(1 << 13);

    /// A mover has stood on it.
    pub const RIDDEN: Self = Self(1 << 14);
    /// It was translated far enough in this tick to skip something. The step clears it.
    pub const FAST: Self = Self(1 << 15);
    /// Three bits: the class of its shape, which is 0 only for a ball with no zone or margin.
    pub const CLASS: Self = Self(7 << 16);

    // What has happened since the last step.
    /// Its previous pose is stored.
    pub const MOVED: Self = Self(1 << 19);
    /// The mover bent its path.
    pub const BENT: Self = Self(1 << 20);
    /// It was put at another position, which may have been a jump.
    pub const PLACED: Self = Self(1 << 21);
    /// It was both placed and translated, and has a list of its runs.
    pub const RUNS: Self = Self(1 << 22);
    /// It was teleported or enabled, so its way need not start where its contacts were.
    pub const JUMPED: Self = Self(1 << 23);
    /// It was enabled, and its next write says where its way starts.
    pub const PARKED: Self = Self(1 << 24);
    /// All that describes its way through this tick.
    pub const WAY: Self = Self(0x3F << 19 | Self::FAST.0);
    /// What is cleared when a body goes.
    pub const OF_BODY: Self = Self(((1 << 25) - 1) & !Self::CLASS.0);
    /// Its pairs must be tested again.
    pub const CHANGED: Self = Self(1 << 25);
    /// The body that the last step saw in the slot is gone.
    pub const REPLACED: Self = Self(1 << 26);
    /// It is in the journal's list of that name.
    pub const LISTED: Self = Self(1 << 27);
    pub const EDITED: Self = Self(1 << 28);
    pub const REWRITTEN: Self = Self(1 << 29);
    /// It may have left its fence.
    pub const STRAY: Self = Self(1 << 30);
    /// Those that only track caches, and so cannot affect a result.
    pub const JOURNAL: Self = Self(Self::LISTED.0 | Self::EDITED.0 | Self::REWRITTEN.0 | Self::STRAY.0);
    pub const SINCE_STEP: Self = Self(u32::MAX << 19);
    pub const LASTING: Self = Self(!Self::SINCE_STEP.0);

    /// It is tested along its way in this tick.
    pub const SWEEPS: Self = Self(Self::SWEPT.0 | Self::FAST.0);
    /// Its pairs need more than one test of two shapes.
    pub const SPECIAL: Self = Self(
        Self::SENSOR.0
            | Self::SWEEPS.0
            | Self::HIT_ONCE.0
            | Self::MARGIN.0
            | Self::ZONED.0
            | Self::EXEMPTS.0
            | Self::HOLDS.0,
    );

    #[inline(always)]
    pub fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub fn class(self) -> u8 {
        ((self & Self::CLASS).0 >> Self::CLASS.0.trailing_zeros()) as u8
    }

    #[inline(always)]
    pub fn with_class(self, class: u8) -> Self {
        self.without(Self::CLASS) | Self(u32::from(class) << Self::CLASS.0.trailing_zeros())
    }

    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        Self(self.0 * u32::from(condition))
    }

    /// Whether its position and reach tell all of its geometry.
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

/// The flags that last until the next step, in two bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct News(u16);

impl News {
    #[inline(always)]
    pub fn of(flags: Flags) -> Self {
        Self((flags.0 >> 19) as u16)
    }

    #[inline(always)]
    pub fn flags(self) -> Flags {
        Flags(u32::from(self.0) << 19)
    }

    /// Where in a block the flag is set.
    #[inline(always)]
    pub fn places_with(block: &[Self; 16], flag: Flags) -> impl Iterator<Item = u32> {
        let bits = (0..16).fold(0, |bits, place| bits | u64::from(block[place].flags().has(flag)) << place);
        raak_broad::internal::set_bits(bits).map(|place| place as u32)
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

impl BitOr for News {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
