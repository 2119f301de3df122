//! Up to four points of contact: the side of one shape, cut to the outline of the other's.

use super::gap::Gap;
use super::patch::{Patch, ROOM};
use crate::d3::math::{arg_max, sign, span};
use crate::d3::shapes::primitive::{Convex, Core};
use crate::tolerance::space::{ALONGSIDE, FLUSH, SAME, SHARP, SKEW, STEEP};
use glam::DVec3;

/// A point halfway between two surfaces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    pub position: DVec3,
    /// Between the surfaces, along the normal.
    pub distance: f64,
}

/// One to four.
pub struct Spots {
    spots: [Spot; 4],
    count: usize,
}

impl Spots {
    /// The first has the distance of `gap`. Any others are as near or nearer than `limit`, and span the contact.
    #[inline]
    pub fn new(a: &Convex, b: &Convex, gap: &Gap, limit: f64) -> Self {
        let mut chosen = Self { spots: [Spot::of(gap); 4], count: 1 };
        if !a.is_ball() && !b.is_ball() {
            chosen.spread(a, b, gap.normal, limit);
        }
        chosen
    }

    #[inline]
    pub fn all(&self) -> &[Spot] {
        &self.spots[..self.count]
    }

    pub fn mean(&self) -> Spot {
        let (all, fraction) = (self.all().iter(), 1.0 / self.count as f64);
        let position = all.clone().map(|spot| spot.position).sum::<DVec3>() * fraction;
        Spot { position, distance: all.map(|spot| spot.distance).sum::<f64>() * fraction }
    }

    fn spread(&mut self, a: &Convex, b: &Convex, normal: DVec3, limit: f64) {
        let (noise, min) = (a.noise + b.noise, self.spots[0].distance);
        let (as_deep, distinct) = (min + noise / SAME, SHARP * noise);
        // Parts that graze on a way out still face each other beyond its end, which is no overlap.
        let too_deep = if min < 0.0 { min * (1.0 + FLUSH) - distinct } else { f64::NEG_INFINITY };
        let (mut found, mut count) = ([Spot::default(); ROOM], 0);
        facing_pairs(a, b, normal, |on_a, apart| {
            let distance = apart - a.radius - b.radius;
            let position = on_a + normal * (a.radius + 0.5 * distance);
            found[count] = Spot { position, distance: if distance <= as_deep { min } else { distance } };
            count += usize::from(((distance < limit) | (distance <= as_deep)) & (distance >= too_deep));
        });
        let found = &found[..count];
        let (deepest, depth) = arg_max(found.iter().map(|spot| -spot.distance));
        if depth == -min {
            self.spots[0] = found[deepest];
        }

        let arms = || found.iter().map(|spot| spot.position - self.spots[0].position);
        let (furthest, squared) = arg_max(arms().map(|arm| normal.cross(arm).length_squared()));
        if squared <= distinct * distinct {
            return;
        }
        let sideways = normal.cross(found[furthest].position - self.spots[0].position);
        let widest = [arg_max(arms().map(|arm| sideways.dot(arm))), arg_max(arms().map(|arm| -sideways.dot(arm)))];
        (self.spots[1], self.count) = (found[furthest], 2);
        for (index, area) in widest {
            self.spots[self.count] = found[index];
            self.count += usize::from(area > SKEW * squared);
        }
    }
}

impl Spot {
    #[inline]
    fn of(gap: &Gap) -> Self {
        Self { position: gap.on_a + gap.normal * (0.5 * gap.distance), distance: gap.distance }
    }
}

/// Gives points of `a`'s core that face `b`'s, and how far that is along the normal.
#[inline]
fn facing_pairs(a: &Convex, b: &Convex, normal: DVec3, mut each: impl FnMut(DVec3, f64)) {
    if let (Core::Segment(a), Core::Segment(b)) = (&a.core, &b.core) {
        return alongside(*a, *b, normal, each);
    }
    let (mut side_a, mut side_b) = (Patch::default(), Patch::default());
    let faces = [side_a.take_side(&a.core, normal), side_b.take_side(&b.core, -normal)];
    let [face_a, face_b] = [faces[0].unwrap_or_default(), faces[1].unwrap_or_default()];
    let is_onto_a = face_a.dot(normal).abs() > face_b.dot(normal).abs();
    let (side, outline, face) = if is_onto_a { (&mut side_b, &side_a, face_a) } else { (&mut side_a, &side_b, face_b) };
    if face.dot(normal).abs() > STEEP {
        // From the other side, the point of `a` is at the far end of the way.
        let (turn, along) = if is_onto_a { (-1.0, normal) } else { (1.0, DVec3::ZERO) };
        let noise = a.noise + b.noise;
        project(side, outline.corners(), face, normal, noise, |corner, way| each(corner + along * way, way * turn));
    } else if let (&[a0, a1], &[b0, b1]) = (side_a.corners(), side_b.corners()) {
        alongside([a0, a1], [b0, b1], normal, each);
    }
}

/// Cuts `side` to the outline of a face as seen along `normal`, and gives each corner's way to that face.
#[inline]
fn project(
    side: &mut Patch,
    outline: &[DVec3],
    face: DVec3,
    normal: DVec3,
    noise: f64,
    mut each: impl FnMut(DVec3, f64),
) {
    let slant = face.dot(normal);
    let (up, mut start) = (normal * sign(slant), outline[outline.len() - 1]);
    let (mut from, mut into) = (side, &mut Patch::default());
    for &end in outline {
        let inward = up.cross(end - start);
        let slack = noise * span(inward);
        let height = |corner: DVec3| inward.dot(corner - start) + slack;
        if from.corners().iter().fold(false, |is_cut, &corner| is_cut | (height(corner) < 0.0)) {
            into.cut_from(from.corners(), height);
            (from, into) = (into, from);
        }
        start = end;
    }
    let per_height = 1.0 / slant;
    from.corners().iter().for_each(|&corner| each(corner, (start - corner).dot(face) * per_height));
}

/// The ends of the stretch over which two edges run side by side.
fn alongside(a: [DVec3; 2], b: [DVec3; 2], normal: DVec3, mut each: impl FnMut(DVec3, f64)) {
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    let (squared, shared) = (along_a.length_squared(), along_a.dot(along_b));
    if shared * shared <= (1.0 - ALONGSIDE) * squared * along_b.length_squared() {
        return;
    }
    let drift = along_a.cross(along_b).length_squared() / squared;
    for end in b {
        let on_a = a[0] + along_a * ((end - a[0]).dot(along_a) / squared).clamp(0.0, 1.0);
        let fraction = (on_a - b[0]).dot(along_a) / shared;
        if (-SAME * SKEW..=1.0 + SAME * SKEW).contains(&fraction) {
            let toward = b[0] + along_b * fraction - on_a;
            // Edges that part sideways are further apart than their heights tell.
            let apart = toward.dot(normal);
            // Along a normal that is not their own, as out of a hollow corner, they may pass beside each other.
            if toward.cross(normal).length_squared() <= 4.0 * drift + FLUSH * FLUSH * (squared + apart * apart) {
                each(on_a, if apart > 0.0 { toward.length() } else { apart });
            }
        }
    }
}
