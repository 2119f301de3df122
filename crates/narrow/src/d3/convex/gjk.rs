//! GJK, after Gilbert, Johnson and Keerthi, for the gap between any two cores: the point of the Minkowski difference
//! `b - a` that is nearest to the origin. EPA takes over if they overlap.

use super::gap::{Gap, Wanted};
use super::simplex::{Simplex, Vertex};
use super::{epa, sunk_cylinder};
use crate::d3::math::unit;
use crate::d3::shapes::primitive::{Convex, Core};
use crate::tolerance::space::{NEARLY_ALIGNED, TINY};
use glam::DVec3;

/// Shapes with corners need a handful of steps, and curves about twenty.
const MAX_STEPS: usize = 96;

/// `guess` points roughly from `a` to `b`.
pub(super) fn gap(a: &Core, b: &Core, guess: DVec3, wanted: Wanted) -> Option<Gap> {
    gap_from(a, b, Simplex::default(), guess, wanted)
}

/// Starts from points of `b - a` that are thought to be near the answer.
#[inline]
pub(super) fn gap_from(a: &Core, b: &Core, mut simplex: Simplex, guess: DVec3, wanted: Wanted) -> Option<Gap> {
    let mut found = search(a, b, guess, wanted, &mut simplex)?;
    if found.distance < -wanted.noise {
        // A whole tetrahedron around the origin proves an overlap.
        let closed = match a {
            Core::Cylinder(cylinder) if simplex.count == 4 => sunk_cylinder::deepest(cylinder, b, wanted.noise),
            _ => None,
        };
        let (deepest, has_point) = closed.unwrap_or_else(|| epa::deepest(a, b, simplex, found, wanted));
        if wanted.rules_out(deepest.distance, deepest.normal) {
            return None;
        }
        found = if has_point { deepest } else { Gap { on_a: parting_point(a, b, &deepest, wanted.noise), ..deepest } };
        if closed.is_some() {
            return Some(found);
        }
    }
    let curved = matches!(a, Core::Cylinder(_)) || matches!(b, Core::Cylinder(_));
    Some(if curved { settled(a, b, found, wanted.noise) } else { found })
}

/// The point of `a` that is the last to leave `b` as that moves out of an overlap.
pub(super) fn parting_point(a: &Core, b: &Core, overlap: &Gap, noise: f64) -> DVec3 {
    let parted = b.moved(overlap.normal * (100.0 * noise - overlap.distance));
    let found = search(
        a,
        &parted,
        overlap.normal,
        Wanted { limit: f64::INFINITY, way: DVec3::ZERO, noise },
        &mut Simplex::default(),
    );
    found.map_or(a.centre(), |gap| gap.on_a)
}

/// A point of both of two shapes that touch or overlap. That of their gap may lie beside a flat touch.
pub fn shared_point(a: &Convex, b: &Convex) -> DVec3 {
    let wanted = Wanted { limit: f64::INFINITY, way: DVec3::ZERO, noise: a.noise + b.noise + TINY };
    let found = search(&a.core, &b.core, b.core.centre() - a.core.centre(), wanted, &mut Simplex::default());
    found.map_or(a.core.centre(), |gap| gap.on_a + gap.normal * gap.distance.clamp(0.0, a.radius))
}

/// Leaves a simplex around the origin if the cores overlap.
fn search(a: &Core, b: &Core, guess: DVec3, wanted: Wanted, simplex: &mut Simplex) -> Option<Gap> {
    let mut normal = unit(guess).unwrap_or(DVec3::Y);
    let mut best = Gap { distance: f64::NEG_INFINITY, normal, on_a: DVec3::ZERO };
    let mut at_most = f64::INFINITY;
    for _ in 0..MAX_STEPS {
        if simplex.count > 0 {
            let nearest = simplex.reduce();
            (best.on_a, at_most) = (nearest.on_a, nearest.point.length());
            if at_most <= wanted.noise {
                return Some(best);
            }
            normal = nearest.point / at_most;
        }
        let vertex = Vertex::lowest(a, b, normal);
        let separation = vertex.point.dot(normal);
        if wanted.rules_out(separation, normal) {
            return None;
        }
        if at_most - separation <= wanted.noise {
            return Some(Gap { distance: separation, normal, ..best });
        }
        if separation > best.distance {
            (best.distance, best.normal) = (separation, normal);
        }
        simplex.push(vertex);
    }
    best.on_a = simplex.reduce().on_a;
    Some(best)
}

/// Iteration only nears the normal of a flat face or a straight side. This takes the exact one where it is as good.
fn settled(a: &Core, b: &Core, mut found: Gap, noise: f64) -> Gap {
    let min = found.distance - noise;
    let offer = |found: &mut Gap, normal: DVec3, separation: &dyn Fn() -> f64| {
        if normal.dot(found.normal) > NEARLY_ALIGNED {
            let distance = separation();
            if distance >= min {
                (found.distance, found.normal) = (distance, normal);
            }
        }
    };
    for core in [a, b] {
        if let Core::Cylinder(cylinder) = core
            && let Some(side) = cylinder.outward(found.normal)
        {
            offer(&mut found, side, &|| Vertex::lowest(a, b, side).point.dot(side));
        }
    }
    // A face knows its own height. To search a hull's corners for each of its faces would be quadratic.
    a.faces(|normal, height| offer(&mut found, normal, &|| b.support(-normal).dot(normal) - height));
    b.faces(|normal, height| offer(&mut found, -normal, &|| a.support(-normal).dot(normal) - height));
    if found.distance > min + 4.0 * noise && found.distance < 0.0 {
        // The search had run out of room, as it does around a cylinder's axis, so its point was off too.
        found.on_a = parting_point(a, b, &found, noise);
    }
    found
}
