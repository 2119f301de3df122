use crate::Dimension;

/// The nearest points of two shapes `a` and `b`, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closest<D: Dimension>(pub(crate) RawClosest<D::Vector>);

impl<D: Dimension> Closest<D> {
    /// The gap between the shapes; 0 when they touch or overlap.
    pub fn distance(&self) -> f32 {
        self.0.distance
    }

    /// The point of `a` nearest to `b`. When the shapes overlap, both points are one contact point.
    pub fn point_a(&self) -> D::Array {
        self.0.points[0].into()
    }

    /// The point of `b` nearest to `a`.
    pub fn point_b(&self) -> D::Array {
        self.0.points[1].into()
    }

    /// Which part, tile, edge or triangle of `a` is nearest; 0 for a convex shape.
    pub fn part_a(&self) -> u32 {
        self.0.parts[0]
    }

    /// Which part, tile, edge or triangle of `b` is nearest; 0 for a convex shape.
    pub fn part_b(&self) -> u32 {
        self.0.parts[1]
    }
}

/// The fields behind a [`Closest`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct RawClosest<V> {
    pub distance: f32,
    pub points: [V; 2],
    pub parts: [u32; 2],
}

impl<V: Copy> RawClosest<V> {
    /// The same points with `a` and `b` swapped.
    pub(crate) fn flipped(self) -> Self {
        Self { points: [self.points[1], self.points[0]], parts: [self.parts[1], self.parts[0]], ..self }
    }
}
