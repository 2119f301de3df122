//! Eight numbers that are worked on at once. Every operation rounds alike on every target.

use core::ops::{Add, Index, Mul, Sub};
use glam::Vec4;

pub(crate) const WIDTH: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row([Vec4; 2]);

// glam's own `min` and `max` settle 0.0 against -0.0 differently on each target.
#[inline(always)]
fn min(a: Vec4, b: Vec4) -> Vec4 {
    Vec4::select(a.cmplt(b), a, b)
}

#[inline(always)]
fn max(a: Vec4, b: Vec4) -> Vec4 {
    Vec4::select(a.cmpgt(b), a, b)
}

impl Row {
    pub fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        Self([0, 4].map(|first| Vec4::from_array(core::array::from_fn(|k| value(first + k)))))
    }

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([Vec4::splat(value); 2])
    }

    #[inline(always)]
    fn zip(self, other: Self, join: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        Self([join(self.0[0], other.0[0]), join(self.0[1], other.0[1])])
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self([self.0[0].abs(), self.0[1].abs()])
    }

    /// The lesser value in each lane.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, min)
    }

    /// The greater value in each lane.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, max)
    }

    #[inline(always)]
    fn fold(self, pick: impl Fn(Vec4, Vec4) -> Vec4) -> f32 {
        use glam::Vec4Swizzles;
        let four = pick(self.0[0], self.0[1]);
        let two = pick(four, four.zwxy());
        pick(two, two.yxwz()).x
    }

    #[inline(always)]
    pub fn min_element(self) -> f32 {
        self.fold(min)
    }

    #[inline(always)]
    pub fn max_element(self) -> f32 {
        self.fold(max)
    }

    /// A bit for each lane that is above zero.
    #[inline(always)]
    pub fn positive(self) -> u32 {
        self.0[0].cmpgt(Vec4::ZERO).bitmask() | self.0[1].cmpgt(Vec4::ZERO).bitmask() << 4
    }

    /// The first lane that holds `value`.
    #[inline(always)]
    pub fn lane_of(self, value: f32) -> usize {
        let value = Vec4::splat(value);
        (self.0[0].cmpeq(value).bitmask() | self.0[1].cmpeq(value).bitmask() << 4).trailing_zeros() as usize % WIDTH
    }
}

impl Index<usize> for Row {
    type Output = f32;

    /// Lanes past the last go round again.
    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.0[lane / 4 % 2].as_ref()[lane % 4]
    }
}

macro_rules! operators {
    ($($name:ident $method:ident,)*) => {$(
        impl $name for Row {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, Vec4::$method)
            }
        }

        impl $name<f32> for Row {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}

operators! { Add add, Sub sub, Mul mul, }
