//! Casts that reach further than any shape can be.

use crate::hit::RawHit;
use crate::vector::Vector;

/// A power of two that is further than from one end of the largest world to the other.
const FURTHEST: f32 = (1u64 << 33) as f32;

/// A cast's delta, cut down to a length that the tests can square.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Travel<V> {
    pub delta: V,
    /// The fraction of the given delta that is left.
    fraction: f32,
}

#[doc(hidden)]
impl<V: Vector> Travel<V> {
    /// `None` for NaN. Beside an infinite component, a finite one counts for nothing.
    #[inline]
    pub fn new(delta: V) -> Option<Self> {
        let furthest = V::splat(FURTHEST);
        if delta.is_between(-furthest, furthest) { Some(Self { delta, fraction: 1.0 }) } else { Self::cut_down(delta) }
    }

    #[cold]
    fn cut_down(delta: V) -> Option<Self> {
        if (0..V::AXES).any(|k| delta[k].is_nan()) {
            return None;
        }
        // A power of two keeps the direction to the bit.
        let fraction = FURTHEST / f32::from_bits(delta.abs().max_element().to_bits() & f32::INFINITY.to_bits());
        let along = |k: usize| if delta[k].is_finite() { delta[k] * fraction } else { FURTHEST.copysign(delta[k]) };
        Some(Self { delta: V::from_fn(along), fraction })
    }

    /// A hit of [`delta`](Self::delta), with its time as a fraction of the given one.
    #[inline]
    pub fn as_given(&self, hit: RawHit<V>) -> RawHit<V> {
        RawHit { time: hit.time * self.fraction, ..hit }
    }
}
