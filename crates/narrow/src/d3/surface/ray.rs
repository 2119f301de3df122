//! The usual ray on a mesh or a height field: one that starts clear of it and goes squarely through a triangle.
//!
//! Such a ray meets no seam, so it needs none of the care that [`cast`](super::cast) takes. One that comes near an edge,
//! or starts on the surface, is left to that, which keeps the surface watertight.

use crate::bvh::{Path, WIDTH, lanes};
use crate::d3::math::{sign, span};
use crate::d3::shapes::packet::Skewer;
use crate::d3::shapes::parts::Item;
use crate::d3::shapes::solid::Assembly;
use crate::tolerance::space::{FILTER_FLOOR, FILTER_RANGE, FILTER_ROUNDING};
use glam::{DVec3, Vec3};

pub enum Shot {
    Miss,
    /// The normal faces the ray.
    Hit {
        time: f64,
        normal: DVec3,
        part: u32,
    },
    Unsure,
}

/// The first hit by time `limit`. A ray that starts within `tolerance` of a triangle starts on it.
#[inline(always)]
pub fn shoot(whole: &Assembly, origin: DVec3, delta: DVec3, tolerance: f64, limit: f32) -> Shot {
    let clearance = 2.0 * tolerance * whole.shrink();
    let (origin, delta) = whole.own_line(origin, delta);
    if span(origin) + span(delta) > FILTER_RANGE || span(delta) < FILTER_FLOOR.into() {
        return Shot::Unsure;
    }
    let (from, along, extent) = (origin.as_vec3(), delta.as_vec3(), whole.parts.extent());
    let half = Vec3::splat(FILTER_ROUNDING * (from.abs().max_element() + extent));
    let (path, skewer) = (&Path::new(from, half, along), Skewer::new(from, along, extent));

    // The time as a game sees it and the part, which settles a tie; then the exact time and the normal.
    let mut best = ((f32::INFINITY, 0), 0.0, DVec3::ZERO);
    let (mut limit, mut doubt) = (limit, f32::INFINITY);
    whole.parts.search(
        limit,
        |boxes, limit| path.entries(boxes, limit),
        #[inline(always)]
        |item, entry| {
            let Item::Triangles(packet) = item else { return limit };
            let pierced = skewer.pierce(packet);
            let mut is_unsure = pierced.unsure != 0;
            for lane in lanes(pierced.through).map(|lane| lane % WIDTH) {
                let [a, b, c] = packet.triangle(lane);
                let (a, b, c) = (a.as_dvec3(), b.as_dvec3(), c.as_dvec3());
                let normal = (b - a).cross(c - a);
                let (height, speed) = ((a - origin).dot(normal), delta.dot(normal));
                let time = height / speed;
                let rank = (time as f32, packet.numbers[lane]);
                is_unsure |= height * height <= clearance * clearance * normal.length_squared();
                if time > 0.0 && rank.0 <= limit && rank < best.0 {
                    (best, limit) = ((rank, time, normal * -sign(speed)), rank.0);
                }
            }
            // The time of the box, unlike the order of the search, is the same under any limit.
            doubt = if is_unsure && entry < doubt { entry } else { doubt };
            limit
        },
    );
    let ((_, part), time, normal) = best;
    if doubt <= limit {
        return Shot::Unsure;
    }
    whole.outer_normal(normal).map_or(Shot::Miss, |normal| Shot::Hit { time, normal, part })
}
