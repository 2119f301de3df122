use core::fmt::Debug;
use core::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};
use glam::{Vec2, Vec3, Vec4};

/// The arithmetic that code written for both dimensions needs. Every operation rounds alike on every target.
pub trait Vector:
    Copy
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + Index<usize, Output = f32>
    + IndexMut<usize>
{
    /// The number of axes.
    const AXES: usize;
    /// The origin.
    const ZERO: Self;

    /// Builds a vector axis by axis.
    fn from_fn(component: impl FnMut(usize) -> f32) -> Self;

    /// The dot product.
    fn dot(self, other: Self) -> f32;

    /// The same value on every axis.
    #[inline]
    fn splat(value: f32) -> Self {
        Self::from_fn(|_| value)
    }

    /// The unit vector along an axis.
    #[inline]
    fn unit(axis: usize) -> Self {
        Self::from_fn(|k| if k == axis { 1.0 } else { 0.0 })
    }

    /// The lesser value on each axis. Unlike `f32::min`, it settles 0.0 against -0.0 alike everywhere.
    #[inline]
    fn min(self, other: Self) -> Self {
        Self::from_fn(|k| if self[k] < other[k] { self[k] } else { other[k] })
    }

    /// The greater value on each axis.
    #[inline]
    fn max(self, other: Self) -> Self {
        Self::from_fn(|k| if self[k] > other[k] { self[k] } else { other[k] })
    }

    /// The magnitude on each axis.
    #[inline]
    fn abs(self) -> Self {
        Self::from_fn(|k| self[k].abs())
    }

    /// The greatest component.
    #[inline]
    fn max_element(self) -> f32 {
        (1..Self::AXES).fold(self[0], |max, k| if self[k] > max { self[k] } else { max })
    }

    /// The Euclidean length.
    #[inline]
    fn length(self) -> f32 {
        sqrt(self.dot(self))
    }

    /// The unit vector that points the same way, or `None` for zero and non-finite vectors.
    #[inline]
    fn direction(self) -> Option<Self> {
        // Dividing by the largest component first keeps the square from overflowing or vanishing.
        let scaled = self / self.abs().max_element();
        scaled.is_finite().then(|| scaled / scaled.length())
    }

    /// Whether it lies in the closed box from `min` to `max`. NaN does not.
    #[inline(always)]
    fn is_between(self, min: Self, max: Self) -> bool {
        (0..Self::AXES).fold(true, |all, k| all & (min[k] <= self[k]) & (self[k] <= max[k]))
    }

    /// Whether no component is NaN or infinite.
    #[inline]
    fn is_finite(self) -> bool {
        (0..Self::AXES).all(|k| self[k].is_finite())
    }
}

impl Vector for Vec2 {
    const AXES: usize = 2;
    const ZERO: Self = Vec2::ZERO;

    #[inline]
    fn from_fn(mut component: impl FnMut(usize) -> f32) -> Self {
        Vec2::new(component(0), component(1))
    }

    #[inline]
    fn dot(self, other: Self) -> f32 {
        Vec2::dot(self, other)
    }

    /// One vector comparison, where the compiler would make four branches.
    #[inline(always)]
    fn is_between(self, min: Self, max: Self) -> bool {
        Vec4::from((min, self)).cmple(Vec4::from((self, max))).all()
    }
}

impl Vector for Vec3 {
    const AXES: usize = 3;
    const ZERO: Self = Vec3::ZERO;

    #[inline]
    fn from_fn(mut component: impl FnMut(usize) -> f32) -> Self {
        Vec3::new(component(0), component(1), component(2))
    }

    #[inline]
    fn dot(self, other: Self) -> f32 {
        Vec3::dot(self, other)
    }
}

/// The correctly rounded square root, with or without std.
#[inline]
pub fn sqrt(x: f32) -> f32 {
    #[cfg(feature = "std")]
    return x.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrtf(x);
}
