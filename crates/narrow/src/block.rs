//! Shapes that lie square to the axes, among which a move is a point's move among boxes.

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
