//! Every convex shape as corners and a radius, placed in double precision for the exact routines.

use crate::d2::affine::{Affine, Isometry};
use crate::d2::math::double_area;
use crate::scalar::{max, min, sqrt};
use glam::{DVec2, Vec2};

#[derive(Clone, Copy, Debug)]
enum Corners<'a> {
    Few([Vec2; 4], u8),
    Many(&'a [Vec2]),
}

/// All points within `radius` of a *core*: the image under `map` of a point, a segment or a counter-clockwise polygon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex<'a> {
    corners: Corners<'a>,
    pub radius: f64,
    pub map: Affine,
    /// Whether the map mirrors, so that the corners go round clockwise.
    pub is_reversed: bool,
}

/// One of the convex shapes whose union is a whole shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub shape: Convex<'a>,
    /// The only side from which it can be touched.
    pub front: Option<DVec2>,
    pub part: u32,
    /// Of a one-way tile, which hides nothing from the other tiles.
    pub is_soft: bool,
}

impl<'a> Convex<'a> {
    #[inline]
    pub fn new(corners: &'a [Vec2], radius: f32, map: Affine) -> Self {
        Self { corners: Corners::Many(corners), radius: radius.into(), map, is_reversed: map.mirrors() }
    }

    /// The first `count` of the corners, in a frame.
    #[inline]
    pub fn small(corners: [Vec2; 4], count: u8, radius: f32, frame: &Isometry) -> Self {
        let (corners, map) = (Corners::Few(corners, count), Affine::of(frame));
        Self { corners, radius: radius.into(), map, is_reversed: false }
    }

    #[inline]
    pub fn point(at: DVec2) -> Self {
        Self::new(&[Vec2::ZERO], 0.0, Affine::at(at))
    }

    /// The image of a unit segment, so its ends stay in double precision. The first is exact.
    #[inline]
    pub fn segment(from: DVec2, to: DVec2) -> Self {
        Self::new(&[Vec2::ZERO, Vec2::X], 0.0, Affine::of(&Isometry { origin: from, rotation: to - from }))
    }

    /// As [`segment`](Self::segment), with the second end exact.
    #[inline]
    pub fn segment_to(from: DVec2, to: DVec2) -> Self {
        Self::new(&[Vec2::NEG_X, Vec2::ZERO], 0.0, Affine::of(&Isometry { origin: to, rotation: to - from }))
    }

    /// Before the map.
    #[inline]
    pub fn corners(&self) -> &[Vec2] {
        match &self.corners {
            Corners::Few(corners, count) => &corners[..usize::from(*count)],
            Corners::Many(corners) => corners,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.corners().len()
    }

    #[inline]
    pub fn corner(&self, index: usize) -> DVec2 {
        self.map.point(self.corners()[index])
    }

    /// A corner, from the map's origin.
    #[inline]
    pub fn arm(&self, index: usize) -> DVec2 {
        self.map.vector(self.corners()[index].as_dvec2())
    }

    /// The corners before and after one, counter-clockwise.
    #[inline]
    pub fn beside(&self, index: usize) -> [usize; 2] {
        let last = self.len() - 1;
        let (lower, higher) = (if index == 0 { last } else { index - 1 }, if index == last { 0 } else { index + 1 });
        if self.is_reversed { [higher, lower] } else { [lower, higher] }
    }

    /// The ends of each edge, counter-clockwise. The first edge of a segment has its outside on the right.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let mut index = if self.is_reversed { self.len() - 1 } else { 0 };
        let mut corner = self.corner(index);
        (0..self.len()).map(move |_| {
            index = self.beside(index)[1];
            [core::mem::replace(&mut corner, self.corner(index)), corner]
        })
    }

    /// The same shape, if `parent` is the frame that it was given in.
    #[inline]
    pub fn within(&self, parent: &Isometry) -> Self {
        Self { map: Affine::of(parent).after(&self.map), ..*self }
    }

    /// The image of the core, with a new radius.
    #[inline]
    pub fn mapped(&self, map: &Affine, radius: f64) -> Self {
        Self { map: map.after(&self.map), radius, is_reversed: self.is_reversed != map.mirrors(), ..*self }
    }

    #[inline]
    pub fn moved(&self, by: DVec2) -> Self {
        Self { map: Affine { origin: self.map.origin + by, ..self.map }, ..*self }
    }

    /// The mean of the corners.
    pub fn middle(&self) -> DVec2 {
        let sum = self.corners().iter().fold(DVec2::ZERO, |sum, corner| sum + corner.as_dvec2());
        self.map.origin + self.map.vector(sum / self.len() as f64)
    }

    /// Whether it is a point or a segment.
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.radius == 0.0 && self.len() < 3
    }

    /// Whether it has an inside and straight edges, so that it can hide the edges of others.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.radius == 0.0 && self.len() > 2
    }

    /// Whether a point is in the core of a solid shape, or no more than about `grain` outside it.
    pub fn holds(&self, point: DVec2, grain: f64) -> bool {
        self.edges().all(|[from, to]| (to - from).perp_dot(point - from) >= -grain * (to - from).abs().element_sum())
    }

    /// The point of the surface that goes furthest along a unit vector.
    pub fn furthest_along(&self, direction: DVec2) -> DVec2 {
        let further = |far: DVec2, next: DVec2| if (next - far).dot(direction) > 0.0 { next } else { far };
        (1..self.len()).map(|k| self.corner(k)).fold(self.corner(0), further) + direction * self.radius
    }

    /// The least and greatest dot product of `direction` with the core, taken from the map's origin.
    #[inline(always)]
    pub fn shadow(&self, direction: DVec2) -> (f64, f64) {
        let local = DVec2::new(self.map.x.dot(direction), self.map.y.dot(direction));
        let along = self.corners().iter().map(|corner| corner.as_dvec2().dot(local));
        along.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), x| (min(low, x), max(high, x)))
    }

    /// How far the shape goes along a unit vector.
    #[inline]
    pub fn support(&self, direction: DVec2) -> f64 {
        self.shadow(direction).1 + self.map.origin.dot(direction) + self.radius
    }

    /// The distance from a point to the furthest corner.
    pub fn furthest_from(&self, point: DVec2) -> f64 {
        sqrt((0..self.len()).fold(0.0, |far, k| max(far, self.corner(k).distance_squared(point))))
    }

    /// Whether the shape is no wider than about `width`.
    pub fn is_thinner_than(&self, width: f64) -> bool {
        let area = 0.5 * double_area(self.corners()) * self.map.determinant().abs();
        self.radius <= width && area <= width * self.furthest_from(self.corner(0))
    }
}

impl<'a> Piece<'a> {
    #[inline]
    pub fn plain(shape: Convex<'a>, part: u32) -> Self {
        Self { shape, front: None, part, is_soft: false }
    }

    /// The same piece, if `parent` is the frame that it was given in.
    pub fn within(&self, parent: &Isometry) -> Self {
        Self { shape: self.shape.within(parent), front: self.front.map(|front| parent.rotation.rotate(front)), ..*self }
    }
}
