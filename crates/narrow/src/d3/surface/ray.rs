//! The usual ray on a mesh or a height field: one that starts clear of it and goes squarely through a triangle.
//!
//! Such a ray meets no seam, so it needs none of the care that [`cast`](super::cast) takes. One that comes near an edge,
//! or starts on the surface, is left to that, which keeps the surface watertight.

use crate::bvh::{Path, WIDTH, lanes};
use crate::d3::math::offset;
use crate::d3::shapes::assembly::Assembly;
use crate::d3::shapes::packet::Skewer;
use crate::d3::shapes::parts::Item;
use crate::scalar::min;
use crate::tolerance::space::{FILTER_FLOOR, FILTER_RANGE, FILTER_ROUNDING};
use crate::touch;
use glam::{DVec3, Vec3, Vec4};

pub enum Shot {
    Miss,
    /// The normal faces the ray, and has any length.
    Hit {
        time: f64,
        normal: DVec3,
        part: u32,
    },
    Unsure,
}

/// The first hit by time `limit`. `whole` is seen from its `position`.
#[inline(always)]
pub fn shoot(whole: &Assembly, position: Vec3, origin: Vec3, delta: Vec3, limit: f32) -> Shot {
    // A ray that starts nearer than this may count as starting on the surface.
    let clearance = 2.0 * f64::from(touch::tolerance(origin, position, 0.0)) * whole.shrink();
    let (origin, delta) = whole.own_line(offset(position, origin), delta.into());
    let (from, along, extent) = (origin.as_vec3a(), delta.as_vec3a(), whole.parts.extent);
    let (far, length) = (from.abs().max_element(), along.abs().max_element());
    if far + length > FILTER_RANGE as f32 || length < FILTER_FLOOR {
        return Shot::Unsure;
    }
    let path =
        &Path::<Vec3>::of_lanes(from.extend(0.0), Vec4::splat(FILTER_ROUNDING * (far + extent)), along.extend(0.0));
    let skewer = Skewer::new(from, along, far + 3.0 * extent);

    // The time as a game sees it and the part, which settles a tie; then the exact time and the normal.
    let mut best = ((f32::INFINITY, 0), 0.0, DVec3::ZERO);
    let (mut limit, mut doubt) = (min(limit, 1.0), f32::INFINITY);
    whole.parts.search(
        whole.select,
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
                if time > 0.0 && (speed < 0.0 || !whole.parts.is_one_sided) && rank.0 <= limit && rank < best.0 {
                    (best, limit) = ((rank, time, normal * -1f64.copysign(speed)), rank.0);
                }
            }
            // The time of the box, unlike the order of the search, is the same under any limit.
            doubt = if is_unsure && entry < doubt { entry } else { doubt };
            limit
        },
    );
    let ((_, part), time, normal) = best;
    if doubt <= limit {
        Shot::Unsure
    } else if time > 0.0 {
        Shot::Hit { time, normal: whole.outer_normal(normal), part }
    } else {
        Shot::Miss
    }
}
