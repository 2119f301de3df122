//! The usual ray on a tile map: one that starts clear of it, and goes from cell to cell until it meets a full one.
//!
//! It is Amanatides and Woo's walk, but each step leaves a whole box of cells that is known to be empty. A ray that comes
//! near an edge of the grid, starts on a tile or meets one with a shape of its own is left to [`cast`](super::cast).

use super::ray::Shot;
use crate::d3::math::offset;
use crate::d3::shapes::assembly::Assembly;
use crate::d3::shapes::tiles::cells::Node;
use crate::d3::shapes::tiles::map::TileMap;
use crate::scalar::{max, min};
use crate::tolerance::space::{ROUNDING, SKEW, WELD};
use crate::touch;
use core::array::from_fn;
use glam::{DVec3, UVec3, Vec3};

/// The sine below which a ray that starts on a plane of the grid counts as running along it.
const SHALLOW: f64 = 1e-3;
/// A sum with this has the nearest integer in its low bits, which is much quicker than a cast.
const SHIFT: f64 = (3u64 << 51) as f64;

/// How far each coordinate is from a whole number.
#[inline(always)]
fn off_grid(place: DVec3) -> DVec3 {
    (place - ((place + SHIFT) - SHIFT)).abs()
}

/// Below zero it wraps round. On a plane of the grid it is either cell.
#[inline(always)]
fn cell_of(place: DVec3) -> UVec3 {
    UVec3::from_array(from_fn(|k| (place[k] - 0.5 + SHIFT).to_bits() as u32))
}

/// The first hit by time `limit`. `whole` is seen from its `position`.
#[inline(always)]
pub fn march(whole: &Assembly, map: &TileMap, position: Vec3, origin: Vec3, delta: Vec3, limit: f32) -> Shot {
    let (palette, counts, (from, along)) =
        (&*map.palette, map.cells.counts, whole.own_line(offset(position, origin), delta.into()));
    // From here on, lengths are in cells.
    let (from, along, end) = (from * palette.density, along * palette.density + 0.0, counts.as_dvec3());
    let noise = 10.0 * ROUNDING * (from.abs() + end).element_sum();
    let density = palette.density * whole.shrink();
    let rounding = |point: Vec3| density * f64::from(touch::tolerance(point, position, 0.0));
    let (clearance, is_wanted) = (2.0 * rounding(origin) + 4.0 * noise, |cell| palette.counts(cell, whole.select));
    if palette.sticks_out() || !clearance.cmplt(DVec3::splat(0.25)).all() {
        return Shot::Unsure;
    }
    let is_on_grid = off_grid(from).cmple(clearance);
    if is_on_grid.any() {
        let is_clear = |range| map.cells.scan(range, &is_wanted, &mut |_, _| false);
        let runs_along = is_on_grid & along.abs().cmple(DVec3::splat(SHALLOW * along.abs().element_sum()));
        if runs_along.any() || !map.range([from - clearance, from + clearance]).is_none_or(is_clear) {
            return Shot::Unsure;
        }
    }

    let (pace, is_forward) = (along.recip(), along.cmpge(DVec3::ZERO));
    let (nudge, latest) = (DVec3::splat(noise).copysign(along), f64::from(min(limit, 1.0)) * (1.0 + SKEW));
    let (mut time, mut place, mut at) = (0.0, from, cell_of(from + nudge));
    let is_outside = !((from + nudge).cmpgt(DVec3::ZERO) & (from + nudge).cmplt(end)).all();
    if is_outside {
        let entries = (DVec3::select(is_forward, DVec3::ZERO, end) - from) * pace;
        time = max(max(entries.x, entries.y), entries.z);
        place = from + along * time;
        if !(time > 0.0 && time <= latest && (place.cmpge(-2.0 * nudge.abs()) & place.cmple(end + 2.0 * noise)).all()) {
            return Shot::Miss;
        }
        at = cell_of(place + nudge);
    }
    let is_near_edge = |place: DVec3, margin: DVec3| {
        let planes = off_grid(place).cmple(margin).bitmask();
        planes & planes.wrapping_sub(1) != 0
    };
    if is_outside && (is_near_edge(place, DVec3::splat(4.0 * noise)) || at.cmpge(counts).any()) {
        return Shot::Unsure;
    }

    let (mut node, mut cube) = map.cells.leaf(at);
    let cell = loop {
        // The box around the cell that holds nothing wanted, as the bits in which its cells differ.
        let void = match node {
            Node::Brick(brick) => brick.void_around(at).ok_or(UVec3::ZERO),
            Node::Uniform(0) => Ok(UVec3::splat(cube.side - 1)),
            _ => Err(UVec3::splat(cube.side - 1)),
        };
        let spread = match void {
            Ok(spread) => spread,
            Err(alike) => match node.get(at) {
                cell if is_wanted(cell) => break cell,
                _ => alike,
            },
        };
        let planes = UVec3::select(is_forward, ((at | spread) + 1).min(counts), at & !spread);
        let exits = (planes.as_dvec3() - from) * pace;
        time = min(min(exits.x, exits.y), exits.z);
        if time > latest {
            return Shot::Miss;
        }
        place = from + along * time;
        at = cell_of(place + nudge);
        if is_near_edge(place, DVec3::splat(4.0 * noise)) {
            return Shot::Unsure;
        } else if at.cmpge(counts).any() {
            return Shot::Miss;
        } else if ((at.x ^ cube.first.x) | (at.y ^ cube.first.y) | (at.z ^ cube.first.z)) >= cube.side {
            (node, cube) = map.cells.leaf(at);
        }
    };

    // The place where the ray stops is moved back by its rounding, and must stay out of the tiles beside this one.
    let margin = 4.0 * rounding(origin + delta * time as f32) + clearance + 2.0 * WELD * (place + 1.0);
    if time == 0.0 || palette.shape(cell).is_some() || is_near_edge(place, margin) {
        return Shot::Unsure;
    }
    let axis = off_grid(place).min_position();
    let time = (f64::from(at[axis] + u32::from(along[axis] < 0.0)) - from[axis]) / along[axis];
    let normal = whole.outer_normal(DVec3::AXES[axis] * -1f64.copysign(along[axis]));
    if time as f32 <= min(limit, 1.0) {
        Shot::Hit { time, normal, part: map.part(at) * palette.pieces }
    } else {
        Shot::Miss
    }
}
