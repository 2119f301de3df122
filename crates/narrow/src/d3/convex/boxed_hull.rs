//! A cuboid against a small hull, by the separating axis test (SAT), in the cuboid's frame.

use super::gap::{Gap, Wanted};
use super::{gjk, segment};
use crate::d3::frame::Frame;
use crate::d3::math::{arg_max, span, sqrt};
use crate::d3::shapes::hull::{Crease, MAX_CREASED_FACES};
use crate::d3::shapes::primitive::{Core, Cuboid, Polyhedron};
use crate::tolerance::space::PARALLEL;
use glam::DVec3;

/// The best axis gives the signed distance, unless that is above zero. `creases` are all those of the hull.
pub(super) fn separating_axis(a: &Cuboid, b: &Polyhedron, creases: &[Crease], wanted: Wanted) -> Option<Gap> {
    let b @ Polyhedron { hull, frame: seen, .. } = &Polyhedron { frame: a.frame.view(&b.frame), ..*b };
    let [min, max] = b.bounds();
    let sides = [(min - a.half).to_array(), (-max - a.half).to_array()];
    let (side, apart_a) = arg_max(sides.as_flattened().iter().copied());
    if apart_a > wanted.limit {
        return None;
    }

    // Bit `i` of `rims[k]` ends up set if the faces at crease `i` face opposite ways along axis `k`.
    let (mut normals, mut rims) = ([DVec3::ZERO; MAX_CREASED_FACES], [0u64; 3]);
    let (face, apart_b) = arg_max(hull.faces().iter().zip(&mut normals).map(|(face, normal)| {
        *normal = seen.rotate(face.normal);
        for (rim, part) in rims.iter_mut().zip(normal.to_array()) {
            *rim ^= face.creases * u64::from(part < 0.0);
        }
        -face.offset * b.scale - normal.dot(seen.origin) - normal.abs().dot(a.half)
    }));
    if apart_b > wanted.limit {
        return None;
    }

    // Only a crease on the hull's outline, as seen along an edge of the cuboid, can touch that edge.
    let corner = |number: u8| b.corner(hull.corners()[usize::from(number)]);
    let b_wins = apart_b > apart_a - wanted.noise;
    let (mut distance, mut edges) = (if b_wins { apart_b } else { apart_a } + wanted.noise, None);
    for (axis, mut rim) in rims.into_iter().enumerate() {
        while rim != 0 {
            let crease = &creases[rim.trailing_zeros() as usize];
            rim &= rim - 1;
            let (left, right) = (normals[usize::from(crease.faces[0])], normals[usize::from(crease.faces[1])]);
            // The blend of the two normals that has no part along the axis is square to both edges.
            let outward = left * right[axis].abs() + right * left[axis].abs();
            let separation = -outward.dot(corner(crease.ends[0])) - outward.abs().dot(a.half);
            let squared = outward.length_squared();
            if separation * separation.abs() > distance * distance.abs() * squared && squared > PARALLEL * PARALLEL {
                let scale = 1.0 / sqrt(squared);
                (distance, edges) = (separation * scale, Some((crease, axis, outward * -scale)));
            }
        }
        if distance > wanted.limit + wanted.noise {
            return None;
        }
    }

    Some(a.placed(if let Some((crease, axis, normal)) = edges {
        let [on_a, _] = segment::nearest_pair(&a.edge(axis, normal), &crease.ends.map(corner));
        Gap { distance, normal, on_a }
    } else if b_wins {
        Gap { distance: apart_b, normal: -normals[face], on_a: a.corner(-normals[face]) }
    } else {
        let normal = if side < 3 { DVec3::AXES[side] } else { -DVec3::AXES[side - 3] };
        let on_a = b.support(-normal) - normal * apart_a;
        let mut gap = Gap { distance: apart_a, normal, on_a };
        if apart_a <= 0.0 && span(a.excess(on_a)) > wanted.noise {
            // An edge or a face of the hull lies flat on the cuboid, and this corner of it overhangs.
            let upright = Core::Cuboid(Cuboid { frame: Frame::IDENTITY, ..*a });
            gap.on_a = gjk::parting_point(&upright, &Core::Hull(*b), &gap, wanted.noise);
        }
        gap
    }))
}
