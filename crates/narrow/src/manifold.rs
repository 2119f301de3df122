use crate::Dimension;
use crate::dimension::RawPoint;
use crate::tolerance::MIN_LENGTH;
use crate::vector::Vector;

/// How two shapes `a` and `b` touch, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Manifold<D: Dimension>(pub(crate) RawManifold<D>);

impl<D: Dimension> Manifold<D> {
    /// The unit vector from `a` to `b`. Moving `b` by `normal * depth` is the shortest move that parts convex shapes.
    #[inline]
    pub fn normal(&self) -> D::Array {
        self.0.normal.into()
    }

    /// How far the shapes overlap; negative for a gap that a margin spans.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.0.depth()
    }

    /// One or two points (3D: up to four), the deepest first.
    #[inline]
    pub fn points(&self) -> Points<D> {
        Points { points: self.0.points, next: 0, count: self.0.count }
    }

    /// Which part, tile, edge or triangle of `a` touches; 0 for a convex shape.
    #[inline]
    pub fn part_a(&self) -> u32 {
        self.0.parts[0]
    }

    /// Which part, tile, edge or triangle of `b` touches; 0 for a convex shape.
    #[inline]
    pub fn part_b(&self) -> u32 {
        self.0.parts[1]
    }
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactPoint<D: Dimension>(RawPoint<D::Vector>);

impl<D: Dimension> ContactPoint<D> {
    /// The place halfway between the two surfaces, in world space.
    #[inline]
    pub fn position(&self) -> D::Array {
        self.0.position.into()
    }

    /// How far the surfaces overlap here, along the normal.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.0.depth
    }
}

/// The points of a [`Manifold`], the deepest first.
#[derive(Clone, Debug)]
pub struct Points<D: Dimension> {
    points: D::Points,
    next: u32,
    count: u32,
}

impl<D: Dimension> Iterator for Points<D> {
    type Item = ContactPoint<D>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let point = *self.points.as_ref().get(self.next as usize).filter(|_| self.next < self.count)?;
        self.next += 1;
        Some(ContactPoint(point))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = (self.count - self.next) as usize;
        (left, Some(left))
    }
}

impl<D: Dimension> ExactSizeIterator for Points<D> {}

/// The fields behind a [`Manifold`]. The first point is the deepest, and unused points are zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct RawManifold<D: Dimension> {
    pub normal: D::Vector,
    pub points: D::Points,
    pub count: u32,
    pub parts: [u32; 2],
}

#[doc(hidden)]
impl<D: Dimension> RawManifold<D> {
    /// As a game gets it.
    #[inline]
    pub fn wrapped(self) -> Manifold<D> {
        Manifold(self)
    }

    #[inline]
    pub fn single(normal: D::Vector, position: D::Vector, depth: f32) -> Self {
        let mut points = D::Points::default();
        points.as_mut()[0] = RawPoint { position, depth };
        Self { normal, points, count: 1, parts: [0; 2] }
    }

    /// Two circles or spheres, whatever their gap. It is what the test of two blocks comes to for them.
    #[inline]
    pub fn of_balls(a: D::Vector, radius_a: f32, b: D::Vector, radius_b: f32) -> Self {
        let offset = b - a;
        let distance = offset.length();
        let normal =
            if distance > MIN_LENGTH { offset / distance } else { offset.direction().unwrap_or(D::Vector::unit(1)) };
        let depth = (radius_a + radius_b) - distance;
        Self::single(normal, a + normal * (radius_a - 0.5 * depth), depth)
    }

    #[inline]
    pub fn deepest(&self) -> RawPoint<D::Vector> {
        self.points.as_ref()[0]
    }

    #[inline]
    pub fn depth(&self) -> f32 {
        self.deepest().depth
    }

    pub fn shift_origin(&mut self, origin: D::Vector) {
        self.points.as_mut()[..self.count as usize].iter_mut().for_each(|point| point.position -= origin);
    }

    /// The same contact with `a` and `b` swapped.
    #[inline]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, parts: [self.parts[1], self.parts[0]], ..self }
    }
}
