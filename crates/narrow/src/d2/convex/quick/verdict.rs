//! What the quick routines answer, and how they choose without a branch.

use crate::d2::RawManifold;
use core::ops::{Add, Mul};

/// What a quick test found.
pub(crate) enum Verdict {
    Apart,
    Touching(RawManifold),
    Unsure,
}

/// Why a quick cast gives no impact.
pub(crate) enum NoImpact {
    Miss,
    Unsure,
}

/// The order of a pair that a test takes in one order only: 1 as given, -1 swapped. It multiplies the normal.
pub(crate) type Order = f32;

/// A choice between two finite values, made by weights of 0 and 1. The compiler turns a plain `if` on floats into a
/// branch, which would go wrong half of the time.
#[derive(Clone, Copy)]
pub(crate) struct Choice([f32; 2]);

impl Choice {
    /// Takes the first value if `a >= b`.
    #[inline(always)]
    pub fn at_least(a: f32, b: f32) -> Self {
        let lean = 0.5f32.copysign(a - b);
        Self([0.5 + lean, 0.5 - lean])
    }

    #[inline(always)]
    pub fn of<T: Add<Output = T> + Mul<f32, Output = T>>(self, first: T, second: T) -> T {
        first * self.0[0] + second * self.0[1]
    }
}
