//! Up to four points of contact: the side of one shape, cut to the outline of the other's.

use super::patch::{Corners, facing};
use super::{Convex, Core, Gap};
use crate::d3::frame::{greatest, sign, span};
use glam::DVec3;
use smallvec::SmallVec;

/// The square of the sine below which two edges lie along each other.
const ALONGSIDE: f64 = 1e-3;
/// The cosine below which a face is too steep to measure depth against.
const STEEP: f64 = 0.1;

/// A point halfway between two surfaces.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub position: DVec3,
    /// Between the surfaces, along the normal.
    pub distance: f64,
}

type Candidates = SmallVec<[Spot; 32]>;

/// The first has the distance of `gap`. Any others are closer than `limit`, and span the contact.
#[inline]
pub fn spots(a: &Convex, b: &Convex, gap: &Gap, limit: f64) -> SmallVec<[Spot; 4]> {
    let witness = Spot { position: gap.on_a + gap.normal * (0.5 * gap.distance), distance: gap.distance };
    let mut chosen = SmallVec::new();
    chosen.push(witness);
    if !matches!(a.core, Core::Point(_)) && !matches!(b.core, Core::Point(_)) {
        spread(a, b, gap.normal, limit, &mut chosen);
    }
    chosen
}

fn spread(a: &Convex, b: &Convex, normal: DVec3, limit: f64, chosen: &mut SmallVec<[Spot; 4]>) {
    let (noise, least) = (a.noise + b.noise, chosen[0].distance);
    let as_deep = least + 1e3 * noise;
    let mut found = Candidates::new();
    facing_pairs(a, b, normal, |on_a, apart| {
        let distance = apart - a.radius - b.radius;
        if distance < limit || distance <= as_deep {
            let position = on_a + normal * (a.radius + 0.5 * distance);
            found.push(Spot { position, distance: if distance <= as_deep { least } else { distance } });
        }
    });
    if let Some(deepest) = found.iter().find(|spot| spot.distance == least) {
        chosen[0].position = deepest.position;
    }

    let first = chosen[0].position;
    let (furthest, squared) = greatest(found.iter().map(|spot| normal.cross(spot.position - first).length_squared()));
    let distinct = 1e6 * noise;
    if squared <= distinct * distinct {
        return;
    }
    chosen.push(found[furthest]);
    let sideways = normal.cross(found[furthest].position - first);
    for side in [sideways, -sideways] {
        let (widest, area) = greatest(found.iter().map(|spot| side.dot(spot.position - first)));
        if area > 1e-6 * squared {
            chosen.push(found[widest]);
        }
    }
}

/// Gives points of `a`'s core that face `b`'s, and how far that is along the normal.
fn facing_pairs(a: &Convex, b: &Convex, normal: DVec3, mut each: impl FnMut(DVec3, f64)) {
    let (mut side_a, mut side_b) = (Corners::new(), Corners::new());
    let faces = [facing(&a.core, normal, &mut side_a), facing(&b.core, -normal, &mut side_b)];
    let [square_a, square_b] = faces.map(|face| face.map_or(0.0, |face| face.dot(normal).abs()));
    let noise = a.noise + b.noise;
    match faces {
        [_, Some(face)] if square_b >= square_a && square_b > STEEP => {
            project(&mut side_a, &side_b, face, normal, noise, each);
        }
        [Some(face), _] if square_a > STEEP => {
            project(&mut side_b, &side_a, face, normal, noise, |on_b, back| each(on_b + normal * back, -back));
        }
        _ => {
            if let (&[a0, a1], &[b0, b1]) = (&side_a[..], &side_b[..]) {
                alongside([a0, a1], [b0, b1], normal, each);
            }
        }
    }
}

/// Cuts `side` to the outline of a face as seen along `normal`, and gives each corner's way to that face.
fn project(
    side: &mut Corners,
    outline: &[DVec3],
    face: DVec3,
    normal: DVec3,
    noise: f64,
    mut each: impl FnMut(DVec3, f64),
) {
    let slant = face.dot(normal);
    let mut spare = Corners::new();
    let (mut from, mut into) = (side, &mut spare);
    let mut start = outline[outline.len() - 1];
    for &end in outline {
        let inward = (normal * sign(slant)).cross(end - start);
        let slack = noise * span(inward);
        cut(from, |corner| inward.dot(corner - start) + slack, into);
        (from, into, start) = (into, from, end);
    }
    let per_height = 1.0 / slant;
    from.iter().for_each(|&corner| each(corner, (start - corner).dot(face) * per_height));
}

/// Keeps the part of a loop where `height` is not negative.
#[inline]
fn cut(corners: &[DVec3], height: impl Fn(DVec3) -> f64, kept: &mut Corners) {
    kept.clear();
    let Some(&last) = corners.last() else { return };
    let mut before = (last, height(last));
    for &corner in corners {
        let now = (corner, height(corner));
        if (before.1 < 0.0) != (now.1 < 0.0) && kept.len() < kept.inline_size() {
            kept.push(before.0 + (corner - before.0) * (before.1 / (before.1 - now.1)));
        }
        if now.1 >= 0.0 && kept.len() < kept.inline_size() {
            kept.push(corner);
        }
        before = now;
    }
}

/// The ends of the stretch over which two edges run side by side.
fn alongside(a: [DVec3; 2], b: [DVec3; 2], normal: DVec3, mut each: impl FnMut(DVec3, f64)) {
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    let (squared, shared) = (along_a.length_squared(), along_a.dot(along_b));
    if shared * shared <= (1.0 - ALONGSIDE) * squared * along_b.length_squared() {
        return;
    }
    for end in b {
        let on_a = a[0] + along_a * ((end - a[0]).dot(along_a) / squared).clamp(0.0, 1.0);
        let share = (on_a - b[0]).dot(along_a) / shared;
        if (-1e-9..=1.0 + 1e-9).contains(&share) {
            let toward = b[0] + along_b * share - on_a;
            // Edges that part sideways are further apart than their heights tell.
            let apart = toward.dot(normal);
            each(on_a, if apart > 0.0 { toward.length() } else { apart });
        }
    }
}
