//! Shapes that lie square to the axes: balls, and boxes and capsules that are not turned.

mod contact;
mod lanes;

pub use contact::{BlockContact, BlockTest};
pub use lanes::Lanes;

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
}
