use crate::point::{Point, greater, point};
use fearless_simd::{f32x4, prelude::*};

/// One box of an id, which may have several. Coordinates are finite and within 1e12.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Entry<P> {
    pub min: P,
    pub max: P,
    pub id: u32,
}

impl<P: Point> Entry<P> {
    /// The longest side.
    #[inline(always)]
    pub(crate) fn size(&self) -> f32 {
        (1..P::AXES).fold(self.max[0] - self.min[0], |most, k| greater(self.max[k] - self.min[k], most))
    }

    #[inline]
    pub fn touches(&self, min: &P, max: &P) -> bool {
        (0..P::AXES).fold(true, |all, k| all & (self.min[k] <= max[k]) & (min[k] <= self.max[k]))
    }
}

/// Where a set of boxes lies and how large they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread<P> {
    /// The least and the greatest of the lower corners.
    pub low: P,
    pub high: P,
    /// The longest side along each axis.
    pub size: P,
}

impl<P: Point> Spread<P> {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, entries: &[Entry<P>]) -> Self {
        let (mut low, mut high) = (f32x4::splat(simd, f32::INFINITY), f32x4::splat(simd, f32::NEG_INFINITY));
        let mut size = f32x4::splat(simd, 0.0);
        for Entry { min, max, .. } in entries {
            let (min, max) = if P::AXES == 2 {
                let both = f32x4::load_array(simd, [min[0], min[1], max[0], max[1]]);
                (both, both.rotate_elements_left::<2>())
            } else {
                (
                    f32x4::load_array(simd, [min[0], min[1], min[2], max[0]]),
                    f32x4::load_array(simd, [max[0], max[1], max[2], 0.0]),
                )
            };
            (low, high, size) = (low.min(min), high.max(min), size.max(max - min));
        }
        // The subtraction may have rounded down.
        Self { low: point(|k| low[k]), high: point(|k| high[k]), size: point(|k| size[k] * (1.0 + 4.0 * f32::EPSILON)) }
    }

    pub fn largest(&self) -> f32 {
        (0..P::AXES).fold(0.0, |most, k| greater(most, self.size[k]))
    }
}
