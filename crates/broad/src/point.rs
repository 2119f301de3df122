use core::fmt::Debug;
use core::ops::{Index, IndexMut};

mod sealed {
    pub trait Sealed {}
    impl Sealed for [f32; 2] {}
    impl Sealed for [f32; 3] {}
}

/// A corner of a box: `[f32; 2]` or `[f32; 3]`.
pub trait Point:
    sealed::Sealed + Copy + Debug + Default + PartialEq + Send + Sync + Index<usize, Output = f32> + IndexMut<usize>
{
    #[doc(hidden)]
    const AXES: usize;
}

impl Point for [f32; 2] {
    const AXES: usize = 2;
}

impl Point for [f32; 3] {
    const AXES: usize = 3;
}

#[inline(always)]
pub(crate) fn point<P: Point>(mut component: impl FnMut(usize) -> f32) -> P {
    let mut point = P::default();
    for k in 0..P::AXES {
        point[k] = component(k);
    }
    point
}

/// One instruction, where `f32::min` also has to look for NaN.
#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
