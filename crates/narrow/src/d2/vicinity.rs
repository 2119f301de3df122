//! The parts near a body in the plane: small polygons with their edges' normals, which SAT goes through quickly.

use super::affine::Isometry;
use super::shapes::contour::edges::Topology;
use super::shapes::convex::Convex;
use super::shapes::form::Form;
use super::shapes::search::{GO_ON, Search};
use super::{D2, Placed};
use crate::geometry::Geometry;
use crate::scalar::sqrt;
use crate::vicinity::{Plane, Separation, Vicinity};
use alloc::vec::Vec;
use core::ops::Range;
use glam::{DVec2, DVec3};

/// A corner of a core, and the outward normal of the edge that starts there. A lone point has a zero one.
#[derive(Clone, Copy, Debug)]
struct Corner {
    point: DVec2,
    normal: DVec2,
}

/// A counter-clockwise core and a radius.
#[derive(Clone, Copy)]
struct Polygon<'a> {
    corners: &'a [Corner],
    radius: f64,
}

/// See [`Vicinity`].
#[derive(Debug, Default)]
pub struct Parts {
    viewpoint: DVec2,
    /// The body's come first.
    corners: Vec<Corner>,
    body: (usize, f64),
    parts: Vec<(Range<usize>, f64)>,
}

impl Parts {
    #[inline]
    fn push(&mut self, convex: &Convex<'_>) -> Range<usize> {
        let start = self.corners.len();
        for [point, next] in convex.edges() {
            let run = next - point;
            let length = if run.x == 0.0 || run.y == 0.0 { run.x.abs() + run.y.abs() } else { sqrt(run.dot(run)) };
            self.corners.push(Corner { point, normal: if length > 0.0 { -run.perp() / length } else { run } });
        }
        start..self.corners.len()
    }

    #[inline(always)]
    fn body(&self) -> Polygon<'_> {
        Polygon { corners: &self.corners[..self.body.0], radius: self.body.1 }
    }

    #[inline(always)]
    fn part(&self, part: usize) -> Polygon<'_> {
        let (corners, radius) = &self.parts[part];
        Polygon { corners: &self.corners[corners.clone()], radius: *radius }
    }

    /// SAT: of the normals of both cores' edges, the one along which the cores are furthest apart; that distance; and
    /// whether it is the part's.
    #[inline]
    fn separating_axis(&self, part: Polygon<'_>, at: DVec2) -> (DVec2, f64, bool) {
        let (body, mut best) = (self.body(), (DVec2::Y, f64::NEG_INFINITY, false));
        for &Corner { point, normal } in part.edges() {
            let apart = normal.dot(at - point) - body.height(-normal);
            best = if apart > best.1 { (normal, apart, true) } else { best };
        }
        let tie = 1e-13 * at.abs().element_sum();
        for &Corner { point, normal } in body.edges() {
            let apart = -normal.dot(at + point) - part.height(-normal);
            best = if apart > best.1 + tie { (-normal, apart, false) } else { best };
        }
        best
    }
}

impl Polygon<'_> {
    #[inline(always)]
    fn edges(&self) -> impl Iterator<Item = &Corner> {
        self.corners.iter().filter(|corner| corner.normal != DVec2::ZERO)
    }

    /// Of the core.
    #[inline(always)]
    fn height(&self, direction: DVec2) -> f64 {
        let heights = self.corners.iter().map(|corner| corner.point.dot(direction));
        heights.fold(f64::NEG_INFINITY, |max, height| if height > max { height } else { max })
    }

    /// The stretch along `across` of the corners that go furthest along a direction, and how far that is.
    #[inline]
    fn top(&self, direction: DVec2, across: DVec2) -> ([f64; 2], f64) {
        let (height, mut stretch) = (self.height(direction), [f64::INFINITY, f64::NEG_INFINITY]);
        for &Corner { point, .. } in self.corners {
            if point.dot(direction) >= height - 1e-12 * point.abs().element_sum() {
                stretch = [stretch[0].min(point.dot(across)), stretch[1].max(point.dot(across))];
            }
        }
        (stretch, height)
    }
}

impl<'a> Vicinity<'a, D2> for Parts {
    #[inline]
    fn recycled<'b>(mut self) -> <D2 as Geometry>::Vicinity<'b> {
        self.corners.clear();
        self.parts.clear();
        self
    }

    #[inline]
    fn set_body(&mut self, body: Placed<'a>) {
        let Isometry { origin, rotation } = Isometry::of(&body.pose);
        let convex = body.shape.convex(&Isometry { origin: DVec2::ZERO, rotation }).expect("the body is convex");
        (self.viewpoint, self.body) = (origin, (self.push(&convex).end, convex.radius));
    }

    #[inline]
    fn clear(&mut self) {
        self.corners.truncate(self.body.0);
        self.parts.clear();
    }

    #[inline]
    fn gather(
        &mut self,
        shape: Placed<'a>,
        shift: DVec3,
        region: [DVec3; 2],
        mut each: impl FnMut(u32, Option<DVec3>) -> bool,
    ) -> bool {
        let mut frame = Isometry::of(&shape.pose);
        frame.origin = (frame.origin - self.viewpoint) + shift.truncate();
        let [min, max] = region.map(DVec3::truncate);
        let search = Search::new((min + max) * 0.5, (max - min) * 0.5).within(&frame.localise(&Isometry::IDENTITY));
        let mut goes_on = true;
        let mut add = |convex: &Convex<'_>, number: u32, front: Option<DVec2>| {
            if goes_on {
                let corners = self.push(&convex.within(&frame));
                self.parts.push((corners, convex.radius));
                goes_on = each(number, front.map(|front| frame.rotation.rotate(front).extend(0.0)));
            }
            if goes_on { GO_ON } else { -1.0 }
        };
        match Form::of(shape.shape, shape.select) {
            Form::Contour(view) => {
                view.edges(&search, |edge, _| {
                    let front = view.contour.is_one_sided().then(|| view.normal(edge));
                    add(&Convex::new(&edge.ends, 0.0, view.map), edge.part, front)
                });
                view.contour.topology == Topology::Outline
            }
            Form::Tiles(view) => {
                view.pieces(&search, &mut |piece| {
                    let one_way = piece.is_soft.then(|| view.front_of(piece.part)).flatten();
                    add(&piece.shape, piece.part, one_way.map(DVec2::from).or(piece.front))
                });
                false
            }
            form => {
                form.pieces(&search, &mut |piece| add(&piece.shape, piece.part, piece.front));
                false
            }
        }
    }

    #[inline]
    fn body_height(&self, direction: DVec3) -> f64 {
        self.body().height(direction.truncate()) + self.body.1
    }

    #[inline]
    fn is_round(&self) -> bool {
        self.body.1 > 0.0
    }

    #[inline]
    fn plane(&self, part: usize, normal: DVec3) -> Plane {
        let part = self.part(part);
        Plane { normal, offset: (part.height(normal.truncate()) + part.radius) + self.body_height(-normal) }
    }

    #[inline]
    fn rough_plane(&self, part: usize, at: DVec3) -> Plane {
        self.plane(part, self.separating_axis(self.part(part), at.truncate()).0.extend(0.0))
    }

    #[inline]
    fn separation(&self, number: usize, at: DVec3) -> Separation {
        let (body, part, at) = (self.body(), self.part(number), at.truncate());
        let (mut normal, apart, mut is_face) = self.separating_axis(part, at);
        let across = normal.perp();
        let (([low, high], height), (own, _)) = (part.top(normal, across), body.top(-normal, across));
        let [from, to] = own.map(|end| end + at.dot(across));
        let mut point = normal * height + across * (0.5 * (from.clamp(low, high) + to.clamp(low, high)));
        // Unless the cores overlap or face each other, two corners are nearest.
        let is_flat = body.corners.len() + part.corners.len() < 5;
        if apart == f64::NEG_INFINITY || ((apart > 0.0 || is_flat) && (to < low || high < from)) {
            let mut nearest = f64::INFINITY;
            for (own, other) in body.corners.iter().flat_map(|own| part.corners.iter().map(move |other| (own, other))) {
                let way = at + own.point - other.point;
                if way.dot(way) < nearest {
                    (nearest, point) = (way.dot(way), other.point);
                    normal = if nearest > 0.0 { way / sqrt(nearest) } else { normal };
                }
            }
            is_face = false;
        }
        let (point, normal) = ((point + normal * part.radius).extend(0.0), normal.extend(0.0));
        Separation { plane: self.plane(number, normal), point, is_face }
    }

    #[inline]
    fn point_on_face(&self, part: usize, normal: DVec3, at: DVec3, margin: f64) -> Option<DVec3> {
        let (part, normal) = (self.part(part), normal.truncate());
        let (edge, across) = (part.corners.iter().position(|corner| corner.normal == normal)?, normal.perp());
        let [start, end] =
            [edge, if edge + 1 == part.corners.len() { 0 } else { edge + 1 }].map(|k| part.corners[k].point);
        let [from, to] = self.body().top(-normal, across).0.map(|own| own + at.truncate().dot(across));
        let (low, high) = (start.dot(across), end.dot(across));
        let middle = 0.5 * (from.max(low) + to.min(high));
        (to > low + margin && from < high - margin)
            .then(|| (start + across * (middle - low) + normal * part.radius).extend(0.0))
    }

    fn faces_near(&self, part: usize, point: DVec3, range: f64, mut each: impl FnMut(DVec3)) {
        let (part, point) = (self.part(part), point.truncate());
        for (corner, next) in part.corners.iter().zip(part.corners.iter().cycle().skip(1)) {
            let (normal, across) = (corner.normal, corner.normal.perp());
            let is_beside = across.dot(point - corner.point) >= -range && across.dot(point - next.point) <= range;
            if normal != DVec2::ZERO && is_beside && (normal.dot(point - corner.point) - part.radius).abs() <= range {
                each(normal.extend(0.0));
            }
        }
    }
}
