//! From records to the boxes that the grid holds.

use super::sweeps::Sweeps;
use crate::Space;
use crate::space::{ROUNDING, entry};
use crate::store::{Bodies, Flags};
use alloc::vec::Vec;
use raak_broad::internal::Entry;
use raak_narrow::internal::{Aabb, Vector};

/// Stages each listed body's boxes, grown by `padding`.
pub(super) fn stage<D: Space>(
    bodies: &Bodies<D>,
    listed: &[u32],
    padding: f32,
    sweeps: &mut Sweeps<D>,
    staged: &mut Vec<Entry<D::Array>>,
) {
    let has_trails = bodies.census.swept > 0;
    let telling = Flags::ALIVE | Flags::DISABLED | Flags::ZONED | Flags::MARGIN | Flags::SLENDER;
    let is_plain = |slot: &u32| bodies.cores[*slot as usize].flags & telling == Flags::ALIVE;
    let mut typical = None;
    for run in listed.chunks(32) {
        if !has_trails && run.iter().all(is_plain) {
            let bounds = |slot: u32| bodies.own_extent(slot).grown(padding).moved(D::position(&bodies.pose(slot)));
            staged.extend(run.iter().map(|&slot| entry::<D>(bounds(slot), slot)));
            continue;
        }
        for &slot in run.iter().filter(|&&slot| bodies.cores[slot as usize].flags.is_active()) {
            let position = D::position(&bodies.pose(slot));
            let mut add =
                |extent: Aabb<D::Vector>| staged.push(entry::<D>(extent.grown(padding).moved(position), slot));
            if let Some(trail) =
                (has_trails && bodies.has(slot, Flags::MOVED)).then(|| sweeps.trail(bodies, slot)).flatten()
            {
                staged.push(entry::<D>(trail, slot));
            } else if bodies.has(slot, Flags::SLENDER) && !bodies.has(slot, Flags::ZONED) {
                slices(bodies, slot, 4.0 * *typical.get_or_insert_with(|| typical_size(bodies)), add);
            } else {
                add(bodies.extent(slot));
            }
        }
    }
}

/// Covers a long slanted body with a row of boxes, so that it costs by its length and not by its area.
fn slices<D: Space>(bodies: &Bodies<D>, slot: u32, piece: f32, mut each: impl FnMut(Aabb<D::Vector>)) {
    const MOST: f32 = 256.0;
    let (form, whole) = (bodies.form(slot), bodies.extent(slot));
    let Some(spine) = D::spine(form.shape) else { return each(whole) };
    let [from, to] = spine.ends.map(|end| D::rotate(&form.pose, end));
    let run = (to - from).abs();
    let across = (0..D::Vector::AXES).map(|k| run[k]).sum::<f32>() - run.max_element();
    let count = (across / (piece + 4.0 * spine.radius)).min(MOST) as u32;
    if count < 2 || across == 0.0 {
        return each(whole);
    }
    let thickness = spine.radius + bodies.margin_reach(slot) + 2.0 * ROUNDING * D::reach(form.shape);
    for i in 0..count {
        let [a, b] = [i, i + 1].map(|i| from + (to - from) * (i as f32 / count as f32));
        each(Aabb { min: a.min(b), max: a.max(b) }.grown(thickness));
    }
}

/// The width of a smallish body, from a sample.
pub(super) fn typical_size<D: Space>(bodies: &Bodies<D>) -> f32 {
    const SAMPLES: usize = 16;
    let mut reaches: [f32; SAMPLES] = core::array::from_fn(|i| {
        let fraction = u64::from((i as u32).wrapping_mul(0x9E37_79B9));
        let slot = ((fraction * bodies.used as u64) >> 32) as u32;
        if bodies.has(slot, Flags::ALIVE) { bodies.cores[slot as usize].reach } else { f32::INFINITY }
    });
    reaches.sort_unstable_by(f32::total_cmp);
    let alive = reaches.partition_point(|reach| reach.is_finite());
    if alive == 0 { 0.0 } else { 2.0 * reaches[alive / 4] }
}
