//! Tells a shape's true surface from the seams between its parts.
//!
//! A normal at a point of one part is a ghost if another part holds that point and rises above it along the normal.
//! As that asks only where the parts are, it needs no shared indices, and it covers parts that overlap or meet in a T.

use super::pair::Piece;
use crate::d3::convex::{Gap, Spots, gap, gap_on_exit};
use crate::d3::math::{sign, span, unit};
use crate::d3::shapes::primitive::{Convex, Core};
use crate::d3::shapes::solid::Solid;
use crate::tolerance::space::{FLUSH, SAME, WELD};
use glam::DVec3;

impl Piece<'_> {
    /// How close another part must come to a point of this one to share it.
    pub fn weld(&self, point: DVec3) -> f64 {
        let Solid::Many(whole) = self.whole else { return 0.0 };
        let [min, max] = self.convex.bounds();
        WELD * ((point - whole.frame.origin).abs() + (max - min)).max_element()
    }

    /// Whether `outward` is no normal of the whole shape at this point of the part.
    pub fn is_buried(&self, point: DVec3, outward: DVec3) -> bool {
        if self.is_plain(outward) {
            return false;
        }
        let (probe, weld) = (Convex::point(point), self.weld(point));
        let mut buried = false;
        self.whole.near(&probe, weld, |number, other| {
            let peak = other.core.support(outward) + outward * other.radius - point;
            let rises = number != self.number && peak.dot(outward) > weld + FLUSH * span(peak);
            buried |= rises && gap(&probe, other, weld).is_some();
            if buried { -1.0 } else { weld }
        });
        buried
    }

    /// When a line that misses this triangle goes through a crack beside it, and the triangle's normal. Rounding opens
    /// such cracks where triangles meet in a T.
    pub fn crack(&self, origin: DVec3, delta: DVec3) -> Option<(f64, DVec3)> {
        let Core::Triangle(triangle) = &self.convex.core else { return None };
        let weld = self.weld(triangle.corners[0]);
        let (time, side) = triangle.near_miss(origin, delta, weld)?;
        let (point, aside) = (origin + delta * time, unit(side.cross(delta))? * sign(triangle.normal.dot(delta)));
        let (probe, mut is_caught) = (Convex::point(point), false);
        self.whole.near(&probe, 2.0 * weld, |_, other| {
            is_caught |= other.chord(origin, delta).is_some() && gap(&probe, other, 2.0 * weld).is_some();
            if is_caught { -1.0 } else { 2.0 * weld }
        });
        // Past a corner on the rim, the mesh goes on across the side, but not where the line is.
        let is_closed = |miss: Gap| miss.distance < SAME * weld || self.is_buried(point, miss.normal);
        let is_crack =
            !is_caught && self.is_buried(point, aside) && gap(self.convex, &probe, weld).is_some_and(is_closed);
        is_crack.then_some((time, triangle.normal))
    }

    /// Whether another triangle stands between `eye` and this point of a triangle.
    fn is_behind(&self, point: DVec3, eye: DVec3) -> bool {
        let mut behind = false;
        if let Core::Triangle(_) = self.convex.core {
            let before = 1.0 - self.weld(point) / span(point - eye) - FLUSH;
            self.whole.along(&Convex::point(eye), point - eye, 0.0, 1.0, |number, other| {
                let crosses = || other.chord(eye, point - eye).is_some_and(|it| it.enter > 0.0 && it.leave < before);
                behind |= number != self.number && crosses();
                if behind { -1.0 } else { 1.0 }
            });
        }
        behind
    }
}

/// Whether a normal from `a` to `b` is sure to be no ghost, wherever they touch.
#[inline]
pub fn is_plain(a: Piece, b: Piece, normal: DVec3) -> bool {
    a.is_plain(normal) && b.is_plain(-normal)
}

/// Whether the gap's normal exists only because of a seam in one of the shapes.
pub fn is_ghost(a: Piece, b: Piece, gap: &Gap) -> bool {
    if is_plain(a, b, gap.normal) {
        return false;
    }
    let as_deep = gap.distance + a.weld(gap.on_a) + b.weld(gap.on_a);
    let deepest = Spots::new(a.convex, b.convex, gap, as_deep);
    let is_hidden = |middle: DVec3| {
        let half = gap.normal * (0.5 * gap.distance);
        a.is_buried(middle - half, gap.normal) || b.is_buried(middle + half, -gap.normal)
    };
    // A floor between two walls is buried at every corner of the contact, but not in its middle.
    is_hidden(deepest.mean().position)
        && (deepest.all().len() == 1 || deepest.all().iter().all(|spot| is_hidden(spot.position)))
}

/// Whether one shape reaches the other's triangle only through another triangle, as when it has sunk into the top of
/// a cliff and meets the cliff's face from within.
pub fn is_from_within(a: Piece, b: Piece, gap: &Gap) -> bool {
    gap.distance < 0.0 && {
        let mean = Spots::new(a.convex, b.convex, gap, 0.0).mean();
        let (centre, half) = (mean.position, gap.normal * (0.5 * mean.distance));
        a.is_behind(centre - half, b.convex.core.centre()) || b.is_behind(centre + half, a.convex.core.centre())
    }
}

/// For parts whose shortest way apart is a ghost: the way out through the nearest face that is on the surface.
pub fn way_out(a: Piece, b: Piece) -> Option<Gap> {
    let mut best: Option<Gap> = None;
    let mut offer = |normal: DVec3, distance: f64| {
        if best.is_none_or(|best| distance > best.distance) {
            best = Some(Gap::along(a.convex, b.convex, normal)).filter(|along| !is_ghost(a, b, along)).or(best);
        }
    };
    if b.whole.has_parts() {
        b.convex.core.faces(|normal, height| offer(-normal, -height - a.convex.height(-normal)));
    }
    if a.whole.has_parts() {
        a.convex.core.faces(|normal, height| offer(normal, -height - b.convex.height(-normal)));
    }
    best.map(|plane| gap_on_exit(a.convex, b.convex, plane.normal))
}

/// The last contact that was found to be on the true surface. All triangles of a fan meet a shape in their shared
/// corner, and to judge that for each of them would look at all the others every time.
#[derive(Default)]
pub struct LastExposed(Option<(Gap, f64)>);

impl LastExposed {
    /// Whether a gap, which the parts have once `a` has made its `way`, repeats that one or is exposed as `judge` says.
    pub fn admits(&mut self, a: Piece, way: DVec3, b: Piece, gap: &Gap, judge: impl FnOnce() -> bool) -> bool {
        if is_plain(a, b, gap.normal) {
            return judge();
        }
        let (noise, travel) = ((a.convex.noise + b.convex.noise) / SAME, span(way));
        let repeats = self.0.is_some_and(|(last, last_travel)| {
            span(last.on_a - gap.on_a) + (last.distance - gap.distance).abs() + (last_travel - travel).abs() <= noise
                && span(last.normal - gap.normal) <= SAME * FLUSH
                && Spots::new(&a.convex.moved(way), b.convex, gap, gap.distance).all().len() == 1
        });
        let is_exposed = repeats || judge();
        self.0 = is_exposed.then_some((*gap, travel)).or(self.0);
        is_exposed
    }
}
