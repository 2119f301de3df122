use crate::Dimension;

/// The first touch of a ray or a moving shape, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<D: Dimension>(pub(crate) RawHit<D::Vector>);

impl<D: Dimension> Hit<D> {
    /// The share of the motion made before the hit, from 0 to 1; 0 if it started inside.
    #[inline]
    pub fn time(&self) -> f32 {
        self.0.time
    }

    /// Where the two touch.
    #[inline]
    pub fn point(&self) -> D::Array {
        self.0.point.into()
    }

    /// The unit vector out of what was hit. After a start inside, it is the shortest way out.
    #[inline]
    pub fn normal(&self) -> D::Array {
        self.0.normal.into()
    }

    /// Where the moved shape stops. Unless it started inside, it does not overlap there.
    #[inline]
    pub fn position(&self) -> D::Array {
        self.0.position.into()
    }

    /// Whether the two overlapped at the start, by more than the rounding of their positions.
    #[inline]
    pub fn started_inside(&self) -> bool {
        self.0.started_inside
    }

    /// Which part, tile, edge or triangle was hit; 0 for a convex shape.
    #[inline]
    pub fn part(&self) -> u32 {
        self.0.parts[1]
    }
}

/// Where a sweep leaves its hit's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Halt {
    /// At the touch, where rounding may leave the shapes overlapping.
    Touching,
    /// Clear of the other shape, which takes more tests.
    Clear,
}

/// The fields behind a [`Hit`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct RawHit<V> {
    pub time: f32,
    pub point: V,
    pub normal: V,
    pub position: V,
    pub started_inside: bool,
    /// Of the moved shape, then of the one that was hit.
    pub parts: [u32; 2],
}
