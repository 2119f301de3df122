use crate::point::{Point, greater, lesser, point};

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
    /// The longest side of the smallest box.
    pub smallest: f32,
}

impl<P: Point> Spread<P> {
    #[inline(always)]
    pub fn of(entries: &[Entry<P>]) -> Self {
        let (mut low, mut high): (P, P) = (point(|_| f32::INFINITY), point(|_| f32::NEG_INFINITY));
        let (mut size, mut smallest) = (P::default(), f32::INFINITY);
        for entry in entries {
            low = point(|k| lesser(low[k], entry.min[k]));
            high = point(|k| greater(high[k], entry.min[k]));
            size = point(|k| greater(size[k], entry.max[k] - entry.min[k]));
            smallest = lesser(smallest, entry.size());
        }
        // The subtraction may have rounded down.
        Self { low, high, size: point(|k| size[k] * (1.0 + 4.0 * f32::EPSILON)), smallest }
    }

    pub fn largest(&self) -> f32 {
        (0..P::AXES).fold(0.0, |most, k| greater(most, self.size[k]))
    }
}
