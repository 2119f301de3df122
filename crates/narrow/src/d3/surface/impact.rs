//! What counts as a hit between two convex parts on a straight move.

use super::pair::Piece;
use super::{inside, seam};
use crate::d3::convex::{Gap, gap, passing_side, time_of_impact};
use crate::d3::math::{sign, span, unit};
use crate::d3::shapes::primitive::{Convex, Core, Triangle};
use glam::DVec3;

/// A straight move of `a` past `b`, and how finely it can be judged.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub delta: DVec3,
    /// Shapes this near or this deep only touch.
    pub tolerance: f64,
    /// An approach of no more than this over the whole move is sliding.
    pub slack: f64,
    /// Whether a graze is a hit.
    pub is_ray: bool,
}

/// A first touch, in the space of the test.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub time: f64,
    pub gap: Gap,
    pub parts: [u32; 2],
}

/// How a move ends early.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    Inside,
    At(Impact),
}

impl Motion {
    /// How the move ends for these parts alone, if it does by time `limit`.
    #[inline]
    pub fn stop(&self, a: Piece, b: Piece, limit: f64) -> Option<Stop> {
        if self.delta == DVec3::ZERO {
            return gap(a.convex, b.convex, 0.0).filter(|gap| self.is_inside(gap)).map(|_| Stop::Inside);
        }
        match (a.convex.as_point(), b.convex.as_point()) {
            (Some(origin), _) if self.is_ray => self.stop_ray(origin, a, b, limit),
            (_, Some(origin)) if self.is_ray => {
                Some(match (Self { delta: -self.delta, ..*self }).stop_ray(origin, b, a, limit)? {
                    Stop::Inside => Stop::Inside,
                    Stop::At(Impact { time, gap, .. }) => at(time, Gap { on_a: origin, ..gap.flipped() }, a, b),
                })
            }
            _ => self.stop_shape(a, b, limit),
        }
    }

    fn stop_shape(&self, a: Piece, b: Piece, limit: f64) -> Option<Stop> {
        if let Some(gap) = self.face_to_face(a, b) {
            if !self.presses(gap.normal) {
                return None;
            } else if gap.distance <= 0.0 && self.passing_side(a.convex, b.convex).is_none() {
                return Some(at(0.0, gap, a, b));
            }
        }
        let touch = time_of_impact(a.convex, self.delta, b.convex, limit)?;
        let passing = self.passing_side(a.convex, b.convex);
        if passing.is_some_and(|side| !self.fits_a_seam(a, b, side)) {
            return None;
        }
        if touch.time == 0.0 && self.is_inside(&touch.gap) {
            return Some(Stop::Inside);
        }
        if passing.is_none() && !self.presses(touch.gap.normal) {
            return None;
        }
        let gap = self.squared(a.convex, touch.time, b.convex, touch.gap);
        let impact = Impact { time: touch.time, gap, parts: [a.number, b.number] };
        let goes_in = passing.is_none_or(|side| self.presses(gap.normal) && self.is_on_seam(a, b, &impact, side));
        goes_in.then_some(Stop::At(impact))
    }

    /// The gap of two triangles that start on each other. They cannot tell which is on which side, so the smaller mesh
    /// does. If that is flat, it is in front of the larger.
    fn face_to_face(&self, a: Piece, b: Piece) -> Option<Gap> {
        let (Core::Triangle(first), Core::Triangle(second)) = (&a.convex.core, &b.convex.core) else { return None };
        let lies_on = |own: &Triangle, other: &Triangle| {
            own.corners
                .iter()
                .all(|&corner| (corner - other.corners[0]).dot(other.normal).abs() <= 2.0 * self.tolerance)
        };
        let gap =
            (lies_on(first, second) || lies_on(second, first)).then(|| gap(a.convex, b.convex, self.tolerance))??;
        let (small, large, order) =
            if inside::size(a.whole) <= inside::size(b.whole) { (a, second, 1.0) } else { (b, first, -1.0) };
        let face = match inside::outward(small, self.tolerance) {
            Some(outward) => large.normal * sign(large.normal.dot(outward)),
            None if gap.distance > 0.0 => return None,
            None => -large.normal,
        };
        let is_clear = gap.distance > 0.0 && gap.normal.dot(face) * order > 0.0;
        Some(Gap { distance: if is_clear { gap.distance } else { 0.0 }, normal: face * order, ..gap })
    }

    /// Where edges meet, many normals fit. This takes a face of `b` if one does, the one that bends the move least.
    fn squared(&self, a: &Convex, time: f64, b: &Convex, gap: Gap) -> Gap {
        if a.radius > 0.0 || (self.presses(gap.normal) && b.core.face_near(-gap.normal).is_some()) {
            return gap;
        }
        let (a, mut best) = (a.moved(self.delta * time), None::<DVec3>);
        b.core.faces(|outward, height| {
            let fits =
                || gap.on_b().dot(outward) - height >= -self.tolerance && a.height(-outward) + height <= self.tolerance;
            if self.presses(-outward) && best.is_none_or(|best| (outward + best).dot(self.delta) > 0.0) && fits() {
                best = Some(-outward);
            }
        });
        Gap { normal: best.unwrap_or(gap.normal), ..gap }
    }

    #[inline]
    fn stop_ray(&self, origin: DVec3, a: Piece, b: Piece, limit: f64) -> Option<Stop> {
        let Some(chord) = b.convex.chord(origin, self.delta) else {
            let (time, face) = b.crack(origin, self.delta).filter(|&(time, _)| time > 0.0 && time <= limit)?;
            let normal = face * sign(face.dot(self.delta));
            return Some(at(time, Gap { distance: 0.0, normal, on_a: origin + self.delta * time }, a, b));
        };
        let chord = Some(chord).filter(|chord| chord.leave >= 0.0 && chord.enter <= limit)?;
        let (time, normal) = (if chord.enter > 0.0 { chord.enter } else { 0.0 }, -chord.normal());
        let entry = Gap { distance: 0.0, normal, on_a: origin + self.delta * time };
        let clearance = normal.dot(self.delta) * chord.enter;
        let start =
            if time > 0.0 && clearance > self.tolerance { None } else { gap(a.convex, b.convex, self.tolerance) };
        let Some(start) = start else { return Some(at(time, entry, a, b)) };
        if let Core::Triangle(triangle) = b.convex.core {
            // Grazing its edge counts even from a touch, to keep a mesh watertight. On it, the front is outside.
            let normal =
                if time > 0.0 { triangle.normal * sign(triangle.normal.dot(self.delta)) } else { -triangle.normal };
            return self.presses(normal).then(|| at(time, Gap { normal, ..entry }, a, b));
        }
        if self.is_inside(&start) {
            return Some(Stop::Inside);
        }
        let gap = if time == 0.0 && self.presses(start.normal) {
            start
        } else if clearance >= -self.tolerance && self.presses(normal) && !self.presses(-start.normal) {
            entry
        } else {
            return None;
        };
        let impact = Impact { time, gap, parts: [a.number, b.number] };
        let Some(side) = self.passing_side(a.convex, b.convex) else { return Some(Stop::At(impact)) };
        // One that leaves this part at once goes along no seam of it.
        (time > 0.0 || chord.leave * span(self.delta) > b.weld(origin)).then_some(())?;
        // On an edge, that face may be a buried one while another is not.
        let mut found = self.is_on_seam(a, b, &impact, side).then_some(impact);
        b.convex.core.faces(|outward, height| {
            let is_on_face = (outward.dot(gap.on_b()) - height).abs() <= self.tolerance + b.convex.noise;
            if found.is_none() && is_on_face && self.presses(-outward) {
                let other = Impact { gap: Gap { normal: -outward, ..gap }, ..impact };
                found = self.is_on_seam(a, b, &other, side).then_some(other);
            }
        });
        // Where parts meet only in an edge, every face is buried, so it looks whether the ray is soon within the solid.
        let goes_in = |_: &Impact| {
            let step = 2.0 * b.weld(origin) + self.tolerance;
            let soon = f64::min(time + 64.0 * step / span(self.delta), 0.5 * (time + chord.leave));
            b.whole.has_parts() && inside::is_surrounded(b, origin + self.delta * soon, 4.0 * step)
        };
        found.or_else(|| Some(impact).filter(goes_in)).map(Stop::At)
    }

    fn is_inside(&self, gap: &Gap) -> bool {
        gap.distance < -self.tolerance
    }

    /// Whether the move goes into a surface that lies along `normal` from `a`.
    fn presses(&self, normal: DVec3) -> bool {
        normal.dot(self.delta) > self.slack
    }

    fn passing_side(&self, a: &Convex, b: &Convex) -> Option<DVec3> {
        passing_side(a, unit(self.delta)?, b, self.tolerance)
    }

    /// Whether a shape is so thin that it could graze the parts on both sides of a seam.
    fn fits_a_seam(&self, a: Piece, b: Piece, side: DVec3) -> bool {
        let fits = |thin: Piece, other: Piece| {
            other.whole.has_parts() && thin.convex.width(side) <= 4.0 * self.tolerance + thin.convex.noise
        };
        fits(a, b) || fits(b, a)
    }

    /// Whether a graze of one part is a true hit of the whole shape, because another part goes on where this one ends.
    fn is_on_seam(&self, a: Piece, b: Piece, impact: &Impact, side: DVec3) -> bool {
        self.is_closed(a, b, impact, side) && !self.is_ghost(a, b, impact)
    }

    fn is_closed(&self, a: Piece, b: Piece, impact: &Impact, side: DVec3) -> bool {
        (b.is_buried(impact.gap.on_b(), -side) && !self.runs_along_a_face(b, impact.gap.on_b()))
            || a.is_buried(impact.gap.on_a - self.delta * impact.time, side)
    }

    /// Whether a ray lies in a face of a solid part that is on the surface at this point. At a corner it passes the
    /// part on many sides, and that one may be the only open one.
    fn runs_along_a_face(&self, b: Piece, point: DVec3) -> bool {
        let mut is_open = false;
        if self.is_ray && !matches!(b.convex.core, Core::Triangle(_)) {
            b.convex.core.faces(|outward, height| {
                let lies_in =
                    !self.presses(-outward) && outward.dot(point) - height >= -(self.tolerance + b.convex.noise);
                is_open |= lies_in && !b.is_buried(point, outward);
            });
        }
        is_open
    }

    pub fn is_ghost(&self, a: Piece, b: Piece, impact: &Impact) -> bool {
        let by = self.delta * impact.time;
        !seam::is_plain(a, b, impact.gap.normal)
            && seam::is_ghost(Piece { whole: &a.whole.moved(by), convex: &a.convex.moved(by), ..a }, b, &impact.gap)
    }

    /// Whether a ray that met a ghost only runs along the surface, from one part to the next.
    pub fn skims(&self, a: Piece, b: Piece, impact: &Impact) -> bool {
        self.is_ray && self.passing_side(a.convex, b.convex).is_some_and(|side| !self.is_closed(a, b, impact, side))
    }
}

fn at(time: f64, gap: Gap, a: Piece, b: Piece) -> Stop {
    Stop::At(Impact { time, gap, parts: [a.number, b.number] })
}
