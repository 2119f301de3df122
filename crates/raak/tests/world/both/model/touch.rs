//! Two pieces at two poses: their gap, and whether a reported geometry is true of them.

use super::*;

#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub pieces: Two<'a>,
    pub poses: [Pose; 2],
}

impl<'a> Placed<'a> {
    pub fn at_the_end(pieces: Two<'a>) -> Self {
        Self { pieces, poses: [pieces[0].body.pose, pieces[1].body.pose] }
    }

    pub fn overlap(&self) -> Option<Manifold> {
        contact(&self.pieces[0].shape, self.poses[0], &self.pieces[1].shape, self.poses[1])
    }

    /// Negative by the depth if they overlap.
    pub fn gap(&self) -> f32 {
        let apart = || distance(&self.pieces[0].shape, self.poses[0], &self.pieces[1].shape, self.poses[1]);
        self.overlap().map_or_else(apart, |manifold| -manifold.depth())
    }

    pub fn size(&self) -> f32 {
        self.pieces[0].radius + self.pieces[1].radius
    }

    pub fn is_convex(&self) -> bool {
        self.pieces[0].form.is_convex && self.pieces[1].form.is_convex
    }

    pub fn has_no_order(&self) -> bool {
        bands::have_no_order(self.pieces.map(|piece| &piece.shape), self.poses)
    }

    /// Whether both pieces come this near to a point.
    pub fn are_within(&self, point: Vector, limit: f32) -> bool {
        (0..2).all(|side| self.distance_to(side, point) <= limit)
    }

    fn distance_to(&self, side: usize, point: Vector) -> f32 {
        distance(&self.pieces[side].shape, self.poses[side], &Shape::point(), point)
    }

    /// Whether one side's surface follows the plane of a touch, as far around it as the other reaches and slides.
    pub fn is_flat_at(&self, side: usize, touch: &Geometry, slide: f32, doubt: f32) -> bool {
        (0..AXES).flat_map(|k| [(k, -1.0), (k, 1.0)]).all(|(k, sign)| {
            let aside: Vector =
                from_fn(|axis| if axis == k { sign * (self.pieces[1 - side].radius + slide) } else { 0.0 });
            let along = minus(aside, times(touch.normal, dot(aside, touch.normal)));
            self.distance_to(side, plus(touch.point(), along)) <= 2.0 * doubt
        })
    }

    /// Whether moving `b` along the normal widens the gap by as much. Of other shapes another part may come nearer.
    pub fn parts_along(&self, normal: Vector, doubt: f32) -> bool {
        let by = (0.1 * self.size()).max(8.0 * doubt);
        let moved = moved_to(self.poses[1], plus(self.poses[1].position(), times(normal, by)));
        let parts = || Self { poses: [self.poses[0], moved], ..*self }.gap() - self.gap() >= 0.99 * by - 2.0 * doubt;
        (length(normal) - 1.0).abs() < 1e-4 && (!self.is_convex() || parts())
    }

    /// Whether this is their contact under a margin, for which no two-shape function gives the manifold.
    pub fn bears_out(&self, found: &Geometry, margin: f32) -> bool {
        let doubt = bands::rounding(self.poses[0].position(), self.size() + margin.abs());
        let is_true = |&(point, depth): &(Vector, f32)| {
            depth > -margin.max(0.0) - doubt
                && depth <= found.depth() + doubt
                && self.are_within(point, 0.5 * depth.abs() + doubt)
        };
        if self.has_no_order() {
            return found.points.iter().all(is_true);
        }
        // Edges that are nearly parallel touch in two points, of which the second may be a little to one side.
        let is_plain = || self.is_convex() && self.overlap().is_some_and(|it| Geometry::of(it) == *found);
        let has_true_points = found.points[1..].iter().all(is_true) || is_plain();
        if (found.depth() + self.gap()).abs() > bands::SHARE * (self.size() + margin.abs()) || !has_true_points {
            return false;
        }
        let [a, b] = self.pieces.map(|piece| &piece.shape);
        if found.depth() > doubt {
            // Where two corners meet the order decides, and a mover that only touches puts itself first.
            let flipped = contact(b, self.poses[1], a, self.poses[0]).filter(|manifold| manifold.depth() <= margin);
            let flipped = flipped.map(|manifold| times(manifold.normal(), -1.0));
            let mut normals = self.overlap().map(|manifold| manifold.normal()).into_iter().chain(flipped);
            let is_same = normals.any(|normal| length(minus(normal, found.normal)) < 1e-3);
            return is_same
                && (is_true(&found.points[0])
                    || self.overlap().is_some_and(|it| Geometry::of(it).point() == found.point()));
        }
        // Where several points are nearest, any will do.
        let half = times(found.normal, 0.5 * found.depth());
        let ends = [plus(found.point(), half), minus(found.point(), half)];
        let spans_the_gap = (0..2).all(|side| self.distance_to(side, ends[side]) <= 2.0 * doubt);
        let closest = closest_points(a, self.poses[0], b, self.poses[1]).filter(|_| self.is_convex());
        let is_along = |closest: Closest| {
            let across = minus(closest.point_b(), closest.point_a());
            length(minus(across, times(found.normal, closest.distance()))) <= 2.0 * doubt + 1e-3 * closest.distance()
        };
        spans_the_gap && closest.is_none_or(is_along) && self.parts_along(found.normal, doubt)
    }
}
