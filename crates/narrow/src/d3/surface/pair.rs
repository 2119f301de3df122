//! Two shapes in one space, and the searches for pairs of their parts.

use crate::d3::convex::{Gap, Spots, gap};
use crate::d3::math::round_normal;
use crate::d3::shapes::primitive::{Convex, Core};
use crate::d3::shapes::solid::Solid;
use crate::d3::{Placed, RawManifold};
use crate::dimension::RawPoint;
use crate::tolerance::space::FLUSH;
use glam::{DVec3, Vec3};

/// Two shapes, seen from the position of the second.
pub struct Pair<'a> {
    pub a: Solid<'a>,
    pub b: Solid<'a>,
    pub viewpoint: Vec3,
}

/// One part of a shape.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub whole: &'a Solid<'a>,
    pub number: u32,
    pub convex: &'a Convex<'a>,
}

/// The gap of two parts.
#[derive(Clone, Copy)]
pub struct Found {
    pub gap: Gap,
    pub parts: [u32; 2],
}

impl Found {
    /// Ties, as a game would see them, go to the lower parts.
    pub fn beats(&self, best: &Option<Self>) -> bool {
        best.is_none_or(|best| (self.gap.distance as f32, self.parts) < (best.gap.distance as f32, best.parts))
    }

    pub fn keep_if_best(self, best: &mut Option<Self>) {
        if self.beats(best) {
            *best = Some(self);
        }
    }
}

impl Piece<'_> {
    /// Whether neither is behind a one-sided triangle that is the other.
    #[inline]
    pub fn faces(&self, other: &Convex) -> bool {
        !other.is_open_to(self.convex) && !self.convex.is_open_to(other)
    }

    /// Whether a normal is on the true surface wherever it is: a triangle's own, or any of a shape of one part.
    #[inline]
    pub fn is_plain(&self, outward: DVec3) -> bool {
        match (self.whole, &self.convex.core) {
            (Solid::One(_), _) => true,
            (_, Core::Triangle(triangle)) => triangle.normal.cross(outward).length_squared() < FLUSH * FLUSH,
            _ => false,
        }
    }
}

impl<'a> Pair<'a> {
    #[inline(always)]
    pub fn new(a: &Placed<'a>, b: &Placed<'a>) -> Self {
        let viewpoint = b.pose.position;
        Self { a: Solid::of(a, viewpoint), b: Solid::of(b, viewpoint), viewpoint }
    }

    /// With `a` moved.
    #[inline]
    pub fn moved(&self, by: DVec3) -> Self {
        Self { a: self.a.moved(by), ..*self }
    }

    #[inline]
    pub fn to_world(&self, point: DVec3) -> Vec3 {
        (point + self.viewpoint.as_dvec3()).as_vec3() + 0.0
    }

    /// Hands over two parts that a search gave. They are large, so they are made in place and lent.
    #[inline(always)]
    pub fn with_parts<T>(&self, [first, second]: [u32; 2], take: impl FnOnce(Piece, Piece) -> T) -> Option<T> {
        let made = |whole: &Solid<'a>, number| if whole.has_parts() { whole.part(number) } else { None };
        let (made_a, made_b) = (made(&self.a, first), made(&self.b, second));
        let a = Piece { whole: &self.a, number: first, convex: self.a.as_convex().or(made_a.as_ref())? };
        let b = Piece { whole: &self.b, number: second, convex: self.b.as_convex().or(made_b.as_ref())? };
        Some(take(a, b))
    }

    /// Gives at least each two parts that are within `range`, and that range. `each` returns the new one.
    #[inline]
    pub fn neighbours(&self, range: f64, mut each: impl FnMut(Piece, Piece, f64) -> f64) {
        let mut left = range;
        let mut visit = |number, convex: &Convex<'a>| {
            let a = Piece { whole: &self.a, number, convex };
            self.b.near(convex, left, |number, convex| {
                if a.faces(convex) {
                    left = each(a, Piece { whole: &self.b, number, convex }, left);
                }
                left
            });
            left
        };
        match &self.a {
            Solid::One(convex) => _ = visit(0, convex),
            whole => whole.near(&self.b.envelope(), range, visit),
        }
    }

    /// Gives the gap of each two parts that are within `range`. `each` returns the new range.
    #[inline]
    pub fn gaps(&self, range: f64, mut each: impl FnMut(Piece, Piece, &Gap) -> f64) {
        self.neighbours(range, |a, b, range| gap(a.convex, b.convex, range).map_or(range, |gap| each(a, b, &gap)));
    }

    /// Gives at least each two parts that come within `range` by time `limit` as `a` moves, and that limit. `each`
    /// returns the new one.
    #[inline]
    pub fn meetings(&self, delta: DVec3, range: f64, limit: f64, mut each: impl FnMut(Piece, Piece, f64) -> f64) {
        let mut latest = limit;
        let mut visit = |number, convex: &Convex<'a>| {
            let a = Piece { whole: &self.a, number, convex };
            self.b.along(convex, delta, range, latest, |number, convex| {
                if a.faces(convex) {
                    latest = each(a, Piece { whole: &self.b, number, convex }, latest);
                }
                latest
            });
            latest
        };
        match &self.a {
            Solid::One(convex) => _ = visit(0, convex),
            whole => whole.along(&self.b.envelope(), -delta, range, limit, visit),
        }
    }

    /// The min gap of any two parts, seams or not, if that is at most `range`. Of equal gaps, one on a face wins, and
    /// then that of the lower parts.
    pub fn min_gap(&self, range: f64) -> Option<Found> {
        let mut best = None::<(Found, (f32, bool, [u32; 2]))>;
        self.neighbours(range, |a, b, range| {
            let parts = [a.number, b.number];
            let limit = best.map_or(range, |(_, (distance, is_edge, known))| {
                let bound = if is_edge || parts < known { distance.next_up() } else { distance.next_down() };
                range.min(0.5 * (f64::from(distance) + f64::from(bound)))
            });
            // The best normal so far rules out most of its neighbours.
            if best.is_some_and(|(best, _)| limit < 0.0 && Gap::separation(a.convex, b.convex, best.gap.normal) > limit)
            {
                return range;
            }
            let Some(gap) = gap(a.convex, b.convex, limit) else { return range };
            let rank = (gap.distance as f32, !(a.is_plain(gap.normal) && b.is_plain(gap.normal)), parts);
            if best.is_none_or(|(_, known)| rank < known) {
                best = Some((Found { gap, parts }, rank));
            }
            range.min(f64::from(rank.0.next_up()).max(0.0))
        });
        best.map(|(found, _)| found)
    }

    /// With the points that are within `range`.
    pub fn manifold_of(&self, &Found { gap, parts }: &Found, range: f64) -> Option<RawManifold> {
        self.with_parts(parts, |a, b| {
            let manifold = self.manifold(a.convex, b.convex, &gap, range);
            RawManifold { normal: round_normal(snapped(a, b, gap.normal)), parts, ..manifold }
        })
    }

    #[inline(always)]
    pub fn manifold(&self, a: &Convex, b: &Convex, gap: &Gap, range: f64) -> RawManifold {
        if a.is_ball() || b.is_ball() {
            let position = self.to_world(gap.on_a + gap.normal * (0.5 * gap.distance));
            return RawManifold::single(round_normal(gap.normal), position, 0.0 - gap.distance as f32);
        }
        let spots = Spots::new(a, b, gap, range);
        let mut points = [RawPoint::default(); 4];
        for (point, spot) in points.iter_mut().zip(spots.all()) {
            *point = RawPoint { position: self.to_world(spot.position), depth: 0.0 - spot.distance as f32 };
        }
        RawManifold { normal: round_normal(gap.normal), points, count: spots.all().len() as u32, parts: [0; 2] }
    }
}

/// A normal from `a` to `b`, made that of a part's face if it leans only because a seam is very near.
pub fn snapped(a: Piece, b: Piece, normal: DVec3) -> DVec3 {
    let face = |part: Piece, outward| part.whole.has_parts().then(|| part.convex.core.face_near(outward))?;
    face(b, -normal).map(|face| -face).or_else(|| face(a, normal)).unwrap_or(normal)
}
