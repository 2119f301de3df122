//! From bodies to the boxes that the grid holds.

use super::Workspace;
use super::sweeps::{Sweeps, Way};
use crate::Space;
use crate::bodies::{Bodies, Flags, Head, Path, sweep_slack};
use crate::space::{ROUNDING, corners, proxy};
use raak_broad::Grid;
use raak_broad::internal::{Stage, is_large, make_room};
use raak_narrow::internal::{Aabb, Vector};

/// Gives the grid the listed bodies' roles and boxes. Returns whether all that it took last time were among them.
pub(super) fn update_grid<D: Space>(
    bodies: &Bodies<D>,
    grid: &mut Grid<D::Array>,
    workspace: &mut Workspace<D>,
) -> bool {
    let (Workspace { sweeps, ways, slots: [others, _], .. }, listed, heads) =
        (workspace, bodies.listed(), bodies.heads());
    grid.admit(heads.len());
    for &slot in bodies.edited().iter().filter(|&&slot| bodies.has(slot, Flags::LISTED)) {
        grid.set_role(slot, bodies.role(slot));
    }
    sweeps.begin_step(bodies);
    others.clear();
    make_room(others, listed.len());
    make_room(ways, bodies.census().sweeps);
    grid.update(listed, |stage| {
        let mut or_later = |slot: u32, bounds: Option<Aabb<D::Vector>>| {
            if bounds.is_none() {
                others.push(slot);
            }
            bounds.map(corners::<D>)
        };
        if bodies.census().sweeps == 0 {
            stage.extend(
                listed,
                #[inline(always)]
                |slot| {
                    let head = &heads[slot as usize];
                    or_later(slot, plain_extent(bodies, slot, head).map(|extent| extent.moved(head.position())))
                },
            );
        } else {
            stage.extend(
                listed,
                #[inline(always)]
                |slot| {
                    let extent = plain_extent(bodies, slot, &heads[slot as usize]);
                    or_later(slot, extent.and_then(|extent| sweeps.straight_box(bodies, slot, extent, ways)))
                },
            );
        }
        let mut slice_length = None;
        for &slot in others.iter().filter(|&&slot| heads[slot as usize].flags.is_active()) {
            if bodies.has(slot, Flags::SWEEPS) && bodies.has(slot, Flags::MOVED) {
                ways.extend(bodies.path(slot).legs().map(|leg| leg.map(|stop| stop.position)));
            }
            add_any(bodies, slot, sweeps, &mut slice_length, stage);
        }
    })
}

/// That of an enabled body that is one box around its own shape.
#[inline(always)]
fn plain_extent<D: Space>(bodies: &Bodies<D>, slot: u32, head: &Head<D>) -> Option<Aabb<D::Vector>> {
    let telling = Flags::ALIVE | Flags::DISABLED | Flags::GENERAL;
    if head.flags & telling == Flags::ALIVE {
        return Some(head.extent());
    }
    let is_plain =
        head.flags & (telling | Flags::ZONED | Flags::MARGIN | Flags::SLENDER) == Flags::ALIVE | Flags::GENERAL;
    if is_large(bodies.heads()) {
        // Games mostly write in the order of the slots.
        bodies.prefetch_shape_data(slot + 16, 160);
    }
    is_plain.then(|| bodies.own_extent(slot))
}

fn add_any<D: Space>(
    bodies: &Bodies<D>,
    slot: u32,
    sweeps: &mut Sweeps<D>,
    slice_length: &mut Option<f32>,
    stage: &mut Stage<D::Array>,
) {
    let (way, pose) = (sweeps.way(bodies, slot), bodies.pose(slot));
    let still = Path { from: pose, to: pose, bends: &[], runs: &[] };
    let path = if way == Way::Short { bodies.path(slot) } else { still };
    let span = path.whole_span();
    let mut push = |extent: Aabb<D::Vector>| {
        stage.push(proxy::<D>(Aabb { min: span.min + extent.min, max: span.max + extent.max }, slot))
    };
    let is_sliced = bodies.head(slot).flags & (Flags::SLENDER | Flags::ZONED) == Flags::SLENDER
        && slices(bodies, slot, &path, *slice_length.get_or_insert_with(|| 4.0 * typical_size(bodies)), &mut push);
    if !is_sliced {
        push(bodies.turning_extent(slot, &path));
    }
}

/// Covers a long slanted body with a row of boxes, so that it costs by its length and not by its area. Each holds its
/// part of the body at every rotation along the path. Returns false if one box does as well.
fn slices<D: Space>(
    bodies: &Bodies<D>,
    slot: u32,
    path: &Path<'_, D>,
    length: f32,
    mut each: impl FnMut(Aabb<D::Vector>),
) -> bool {
    const MAX_SLICES: f32 = 256.0;
    let form = bodies.form(slot);
    let Some(spine) = D::spine(form.shape) else { return false };
    let ([from, to], chord, reach) =
        (spine.ends.map(|end| D::rotate(&form.pose, end)), D::turn(&path.from, &path.to), D::reach(form.shape));
    let run = (to - from).abs();
    let across = (0..D::Vector::AXES).map(|k| run[k]).sum::<f32>() - run.max_element();
    let count = (across / (length + 4.0 * spine.radius + 2.0 * chord * reach)).min(MAX_SLICES) as u32;
    let slack = sweep_slack(&path.whole_span()) + 1e-6 * reach;
    let thickness = spine.radius + bodies.margin_reach(slot) + 2.0 * ROUNDING * reach + slack;
    for i in (0..count).filter(|_| count > 1 && across > 0.0) {
        let [a, b] = [i, i + 1].map(|i| from + (to - from) * (i as f32 / count as f32));
        let swing = chord * (a.length().max(b.length()) + spine.radius) * (1.0 + 1e-4);
        each(Aabb { min: a.min(b), max: a.max(b) }.grown(thickness + swing));
    }
    count > 1 && across > 0.0
}

/// The width of a smallish body, from a sample.
fn typical_size<D: Space>(bodies: &Bodies<D>) -> f32 {
    let mut reaches: [f32; 16] = core::array::from_fn(|sample| {
        // Spaced by the golden ratio, so that no period in the order of the bodies biases it.
        let from = (u64::from((sample as u32).wrapping_mul(0x9E37_79B9)) * bodies.heads().len() as u64) >> 32;
        bodies.occupied().first_from(from as u32).map_or(f32::INFINITY, |slot| bodies.head(slot).reach())
    });
    reaches.sort_unstable_by(f32::total_cmp);
    2.0 * reaches[reaches.partition_point(|reach| reach.is_finite()) / 4]
}
