bitflags::bitflags! {
    /// A contact's switches. A list keeps the low byte above the lower slot, and the high byte above the higher.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Marks: u16 {
        /// It was not there in the step before.
        const NEW = 1;
        /// It is new, and that body wanted no event for it.
        const A_DEAF = 1 << 1;
        const B_DEAF = 1 << 2;
        const NOT_SOLID = 1 << 3;
        /// It is a touch on the way, so the next step must test it again even if nothing moves.
        const PASSING = 1 << 4;
        /// The mover holds it, so the bodies' boxes need not touch.
        const HELD = 1 << 5;
        const A_STRIKES = 1 << 6;
        const B_STRIKES = 1 << 7;
        /// The side that the motion chose, if that is not the normal's: one more than the axis, and then the sign.
        const SIDE = 7 << 8;
        /// Neither body wanted events for it when it began.
        const SILENT = 1 << 11;
        const ZONED = 1 << 12;
        /// Within a step only: it ends any contact that has its key, and begins another.
        const RENEWED = 1 << 13;
        /// Within a list only: it has a detail.
        const DETAILED = 1 << 14;

        /// Those that last for a contact's first tick.
        const BEGINNING = Self::NEW.bits() | Self::A_DEAF.bits() | Self::B_DEAF.bits();
        /// It takes more than its slots to tell whether, and how, such a contact continues.
        const DELICATE = Self::SIDE.bits() | Self::SILENT.bits() | Self::ZONED.bits();
    }
}

impl Marks {
    #[inline(always)]
    pub fn has(self, any_of: Self) -> bool {
        self.intersects(any_of)
    }

    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    /// As they are stored above the two slots.
    #[inline(always)]
    pub const fn words(self) -> [u32; 2] {
        [(self.bits() as u32) << 24, (self.bits() as u32 >> 8) << 24]
    }

    #[inline(always)]
    pub fn of_words([low, high]: [u32; 2]) -> Self {
        Self::from_bits_retain((low >> 24 | high >> 24 << 8) as u16)
    }

    /// The face of `b` that points along an axis, the positive way or not.
    pub fn of_side(axis: usize, is_positive: bool) -> Self {
        Self::from_bits_retain((axis as u16 + 1) << 8 | u16::from(is_positive) << 10)
    }

    pub fn side(self) -> Option<(usize, bool)> {
        Some(((self.bits() >> 8 & 3).checked_sub(1)? as usize, self.bits() >> 10 & 1 == 1))
    }

    #[inline]
    pub fn flipped(self) -> Self {
        self.difference(Self::SIDE | Self::A_STRIKES | Self::B_STRIKES | Self::A_DEAF | Self::B_DEAF)
            | Self::A_DEAF.when(self.has(Self::B_DEAF))
            | Self::B_DEAF.when(self.has(Self::A_DEAF))
            | Self::A_STRIKES.when(self.has(Self::B_STRIKES))
            | Self::B_STRIKES.when(self.has(Self::A_STRIKES))
            | self.side().map_or(Self::empty(), |(axis, is_positive)| Self::of_side(axis, !is_positive))
    }
}
