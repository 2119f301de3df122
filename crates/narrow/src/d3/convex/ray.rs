//! Where a line runs within a convex shape, in closed form.

use crate::d3::math::{span, sqrt, unit};
use crate::d3::shapes::primitive::{Convex, Core, Cylinder, Polyhedron, Triangle};
use crate::tolerance::space::{PARALLEL, ROUNDING, SAME, TINY};
use glam::DVec3;

/// The times between which a line is within a shape that is grown by the noise. So a graze counts, and a line cannot
/// pass between two triangles that share an edge or a corner.
#[derive(Clone, Copy, Debug)]
pub struct Chord {
    pub enter: f64,
    pub leave: f64,
    /// Out of the shape where the line enters, of any length.
    outward: DVec3,
}

#[derive(Clone, Copy)]
struct Line {
    origin: DVec3,
    delta: DVec3,
    noise: f64,
}

impl Convex<'_> {
    /// `None` if the whole line through `origin` along `delta` misses.
    #[inline]
    pub fn chord(&self, origin: DVec3, delta: DVec3) -> Option<Chord> {
        let size_noise = if let Core::Cylinder(it) = &self.core { it.rounding() } else { self.noise };
        let line = Line { origin, delta, noise: size_noise + span(origin) * ROUNDING + TINY };
        match &self.core {
            Core::Point(centre) => line.seen_from(*centre).in_ball(self.radius),
            Core::Segment(ends) => line.in_capsule(ends, self.radius),
            Core::Triangle(triangle) => line.in_triangle(triangle),
            Core::Cylinder(cylinder) => line.in_cylinder(cylinder),
            Core::Cuboid(cuboid) => {
                let line = line.seen_from(cuboid.frame.origin);
                (0..3).try_fold(Chord::WHOLE, |chord, k| line.in_slab(chord, cuboid.frame.axes[k], cuboid.half[k]))
            }
            Core::Hull(Polyhedron { hull, frame, scale }) => {
                let line = Line { origin: frame.local(origin), delta: frame.unrotate(delta), ..line };
                let mut faces = hull.faces().iter();
                let chord =
                    faces.try_fold(Chord::WHOLE, |chord, face| line.below(chord, face.normal, face.offset * scale))?;
                Some(Chord { outward: frame.rotate(chord.outward), ..chord })
            }
            // A linear map keeps the times of a line.
            Core::Stretched(it) => {
                let dual = it.frame.dual();
                let noise = line.noise * dual.max_stretch();
                let line = Line { origin: dual.local(origin), delta: dual.unrotate(delta), noise };
                let mut faces = it.hull.faces().iter();
                let chord =
                    faces.try_fold(Chord::WHOLE, |chord, face| line.below(chord, face.normal, it.offset(face)))?;
                Some(Chord { outward: dual.rotate(chord.outward), ..chord })
            }
        }
    }
}

impl Triangle {
    /// If a line passes the triangle by, but no more than `width` beyond any side: when it crosses the triangle's
    /// plane, and the side that it is furthest beyond, as a vector.
    #[inline]
    pub fn near_miss(&self, origin: DVec3, delta: DVec3, width: f64) -> Option<(f64, DVec3)> {
        let [a, b, c] = self.corners;
        let time = Some((a - origin).dot(self.normal) / delta.dot(self.normal)).filter(|time| time.is_finite())?;
        let (point, mut furthest) = (origin + delta * time, (0.0, None));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let beyond = (to - from).cross(self.normal).dot(point - from);
            let squared = if beyond > 0.0 { beyond * beyond / from.distance_squared(to) } else { 0.0 };
            if squared > width * width {
                return None;
            }
            furthest = if squared > furthest.0 { (squared, Some(to - from)) } else { furthest };
        }
        furthest.1.map(|side| (time, side))
    }
}

impl Cylinder {
    /// The noise of a closed form, which is less than that of iteration.
    fn rounding(&self) -> f64 {
        (span(self.centre) + self.half + self.radius) * ROUNDING
    }
}

impl Chord {
    const WHOLE: Self = Self { enter: f64::NEG_INFINITY, leave: f64::INFINITY, outward: DVec3::Y };

    pub fn normal(&self) -> DVec3 {
        unit(self.outward).unwrap_or(DVec3::Y)
    }

    fn joined(self, other: Self) -> Self {
        Self { leave: self.leave.max(other.leave), ..if other.enter < self.enter { other } else { self } }
    }
}

impl Line {
    fn seen_from(self, centre: DVec3) -> Self {
        Self { origin: self.origin - centre, ..self }
    }

    fn is_parallel(&self, speed: f64) -> bool {
        speed.abs() <= 0.1 * PARALLEL * span(self.delta)
    }

    /// The part of the chord where `normal · point <= offset`.
    #[inline]
    fn below(&self, mut chord: Chord, normal: DVec3, offset: f64) -> Option<Chord> {
        let (height, speed) = (normal.dot(self.origin) - offset - self.noise, normal.dot(self.delta));
        if self.is_parallel(speed) {
            return (height <= 0.0).then_some(chord);
        }
        let time = -height / speed;
        if speed > 0.0 {
            chord.leave = if time < chord.leave { time } else { chord.leave };
        } else if time > chord.enter {
            (chord.enter, chord.outward) = (time, normal);
        }
        (chord.enter <= chord.leave).then_some(chord)
    }

    #[inline]
    fn in_slab(&self, chord: Chord, axis: DVec3, half: f64) -> Option<Chord> {
        self.below(self.below(chord, axis, half)?, -axis, half)
    }

    /// Measures from the nearest approach, where the usual quadratic would cancel for a far origin.
    fn in_ball(&self, radius: f64) -> Option<Chord> {
        let (squared_speed, grown) = (self.delta.length_squared(), radius + self.noise);
        let middle = if squared_speed > 0.0 { -self.origin.dot(self.delta) / squared_speed } else { 0.0 };
        let nearest = self.origin + self.delta * middle;
        let squared_miss = nearest.length_squared();
        if squared_miss > grown * grown || squared_speed == 0.0 {
            return (squared_miss <= grown * grown).then_some(Chord::WHOLE);
        }
        let half_time = |radius: f64| sqrt((radius * radius - squared_miss).max(0.0) / squared_speed);
        let (half, true_half) = (half_time(grown), half_time(radius));
        let outward = if SAME * radius > self.noise { nearest - self.delta * true_half } else { -self.delta };
        // A graze enters where it touches; only a line that starts within the noise counts as in already.
        let enter = if middle <= half { middle - half } else { middle - true_half };
        Some(Chord { enter, leave: middle + half, outward })
    }

    fn in_cylinder(&self, &Cylinder { centre, axis, radius, half }: &Cylinder) -> Option<Chord> {
        let line = self.seen_from(centre);
        let [origin, delta] = [line.origin, line.delta].map(|vector| axis.cross(vector).cross(axis));
        let delta = if self.is_parallel(span(delta)) { DVec3::ZERO } else { delta };
        line.in_slab(Line { origin, delta, ..line }.in_ball(radius)?, axis, half)
    }

    fn in_capsule(&self, &[start, end]: &[DVec3; 2], radius: f64) -> Option<Chord> {
        let side = unit(end - start).and_then(|axis| {
            // The ends are inside the spheres, and must not win a graze from them.
            let half = 0.5 * start.distance(end) - if radius > 0.0 { 4.0 * self.noise } else { 0.0 };
            self.in_cylinder(&Cylinder { centre: (start + end) * 0.5, axis, radius, half })
        });
        if radius == 0.0 && start != end {
            return side;
        }
        let ends = [start, end].map(|end| self.seen_from(end).in_ball(radius));
        ends.into_iter().chain([side]).flatten().reduce(Chord::joined)
    }

    fn in_triangle(&self, &Triangle { corners: [a, b, c], normal, .. }: &Triangle) -> Option<Chord> {
        let face = self.seen_from(a).in_slab(Chord::WHOLE, normal, 0.0)?;
        let chord = [(a, b), (b, c), (c, a)].into_iter().try_fold(face, |chord, (from, to)| {
            let outward = (to - from).cross(normal);
            self.seen_from(from).below(chord, outward * (1.0 / span(outward)), 0.0)
        })?;
        // Only a line in the triangle's plane enters by an edge.
        Some(if face.enter.is_finite() { Chord { outward: face.outward, ..chord } } else { chord })
    }
}
