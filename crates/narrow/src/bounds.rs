use crate::Dimension;
use crate::vector::Vector;

/// An axis-aligned box around a shape, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<D: Dimension>(pub(crate) Aabb<D::Vector>);

impl<D: Dimension> Bounds<D> {
    /// The corner with the least coordinates.
    pub fn min(&self) -> D::Array {
        self.0.min.into()
    }

    /// The corner with the greatest coordinates.
    pub fn max(&self) -> D::Array {
        self.0.max.into()
    }

    /// Its length along each axis.
    pub fn size(&self) -> D::Array {
        self.0.size().into()
    }

    /// Whether the boxes share a point; a shared edge counts.
    pub fn touches(&self, other: &Self) -> bool {
        self.0.touches(&other.0)
    }
}

/// A closed axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Aabb<V> {
    pub min: V,
    pub max: V,
}

#[doc(hidden)]
impl<V: Vector> Aabb<V> {
    /// As a game gets it.
    #[inline]
    pub fn wrapped<D: Dimension<Vector = V>>(self) -> Bounds<D> {
        Bounds(self)
    }

    #[inline]
    pub fn around(centre: V, half: V) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(&self, by: f32) -> Self {
        Self { min: self.min - V::splat(by), max: self.max + V::splat(by) }
    }

    #[inline]
    pub fn moved(&self, by: V) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn size(&self) -> V {
        self.max - self.min
    }

    #[inline]
    pub fn centre(&self) -> V {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        (0..V::AXES).fold(true, |all, k| all & (self.min[k] <= other.max[k]) & (other.min[k] <= self.max[k]))
    }
}
