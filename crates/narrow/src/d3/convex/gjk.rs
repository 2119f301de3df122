//! The gap between any two cores, after Gilbert, Johnson and Keerthi: the point of `b - a` nearest to the origin.

use super::gap::Wanted;
use super::simplex::{Simplex, Vertex};
use super::{Core, Gap, epa};
use crate::d3::frame::unit;
use glam::DVec3;

/// Shapes with corners need a handful of steps, and curves about twenty.
const MAX_STEPS: usize = 96;

/// `guess` points roughly from `a` to `b`.
pub(super) fn gap(a: &Core, b: &Core, guess: DVec3, wanted: Wanted) -> Option<Gap> {
    let found = search(a, b, guess, wanted)?;
    let curved = matches!(a, Core::Cylinder(_)) || matches!(b, Core::Cylinder(_));
    Some(if curved { settled(a, b, found, wanted.noise) } else { found })
}

fn search(a: &Core, b: &Core, guess: DVec3, wanted: Wanted) -> Option<Gap> {
    let mut normal = unit(guess).unwrap_or(DVec3::Y);
    let mut best = Gap { distance: f64::NEG_INFINITY, normal, on_a: DVec3::ZERO };
    let (mut simplex, mut at_most) = (Simplex::default(), f64::INFINITY);
    for _ in 0..MAX_STEPS {
        let vertex = Vertex::lowest(a, b, normal);
        let separation = vertex.point.dot(normal);
        if separation > wanted.limit {
            return None;
        }
        if at_most - separation <= wanted.noise {
            return Some(Gap { distance: separation, normal, ..best });
        }
        if separation > best.distance {
            (best.distance, best.normal) = (separation, normal);
        }
        simplex.push(vertex);
        let nearest = simplex.reduce();
        (best.on_a, at_most) = (nearest.on_a, nearest.point.length());
        if at_most <= wanted.noise {
            break;
        }
        normal = nearest.point / at_most;
    }
    Some(if best.distance >= -wanted.noise { best } else { epa::deepest(a, b, simplex, best, wanted.noise) })
}

/// Iteration only nears the normal of a flat face or a straight side. This takes the exact one where it is as good.
fn settled(a: &Core, b: &Core, mut found: Gap, noise: f64) -> Gap {
    let least = found.distance - noise;
    let offer = |found: &mut Gap, normal: DVec3| {
        if normal.dot(found.normal) > 0.9999 {
            let distance = Vertex::lowest(a, b, normal).point.dot(normal);
            if distance >= least {
                (found.distance, found.normal) = (distance, normal);
            }
        }
    };
    for core in [a, b] {
        if let Core::Cylinder(cylinder) = core
            && let Some(side) = cylinder.outward(found.normal)
        {
            offer(&mut found, side);
        }
    }
    a.face_normals(|normal| offer(&mut found, normal));
    b.face_normals(|normal| offer(&mut found, -normal));
    found
}
