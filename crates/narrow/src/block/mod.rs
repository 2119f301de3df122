//! Shapes that lie square to the axes: balls, and boxes and capsules that are not turned.

mod contact;
mod lanes;

pub use contact::{BlockContact, BlockTest};
pub use lanes::Lanes;

use crate::bounds::Aabb;
use crate::scalar::round_up;
use crate::vector::Vector;

/// A box around the origin, grown by a radius: a box, a ball or a capsule along an axis.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Block<V> {
    pub half: V,
    pub radius: f32,
}

#[doc(hidden)]
impl<V: Vector> Block<V> {
    /// In one vector: each half size, or minus the radius where that is 0. `None` if it has a length but no width.
    #[inline(always)]
    pub fn packed(&self) -> Option<V> {
        let flat_axes = (0..V::AXES).filter(|&k| self.half[k] == 0.0).count();
        (self.radius > 0.0 || flat_axes % V::AXES == 0)
            .then(|| V::from_fn(|k| if self.half[k] > 0.0 { self.half[k] } else { -self.radius }))
    }

    #[inline(always)]
    pub fn unpacked(packed: V) -> Self {
        Self { half: packed.max(V::ZERO), radius: Lanes::greater((-packed).max_element(), 0.0) }
    }

    /// The positions at which its bounds overlap a box that spans `sides` on each axis.
    ///
    /// They are those strictly inside the result, to the bit: each side is the nearest float that is clear.
    #[inline(always)]
    pub fn kept_out_of(&self, sides: impl Fn(usize) -> [f64; 2]) -> Aabb<V> {
        let reach = |k: usize| f64::from(self.half[k]) + f64::from(self.radius);
        Aabb {
            min: V::from_fn(|k| -round_up(reach(k) - sides(k)[0])),
            max: V::from_fn(|k| round_up(sides(k)[1] + reach(k))),
        }
    }

    /// [`kept_out_of`](Self::kept_out_of) for a box around `centre`.
    #[inline(always)]
    pub fn kept_off(&self, centre: V, half: V) -> Aabb<V> {
        self.kept_out_of(|k| [-half[k], half[k]].map(|arm| f64::from(centre[k]) + f64::from(arm)))
    }
}
