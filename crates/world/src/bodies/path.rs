//! The way that a body took from its previous pose to the present one.

use super::{Bodies, Flags, is_far};
use crate::Space;
use raak_narrow::internal::{Aabb, Vector};

/// Straight unless the mover bent it or placements broke it. The body travels at a steady speed, and turns at a steady rate.
#[derive(Clone, Copy)]
pub(crate) struct Path<'a, D: Space> {
    pub from: D::Pose,
    pub to: D::Pose,
    pub bends: &'a [D::Vector],
    /// If there are any, they are the whole path, with a jump from each to the next.
    pub runs: &'a [[D::Vector; 2]],
}

/// A place on a path, and when the body was there.
#[derive(Clone, Copy)]
pub(crate) struct Stop<V> {
    pub time: f32,
    pub position: V,
}

impl<D: Space> Path<'_, D> {
    pub fn is_straight(&self) -> bool {
        self.bends.is_empty() && self.runs.is_empty()
    }

    pub fn segments(&self) -> impl Iterator<Item = [D::Vector; 2]> {
        let corner = |at: usize| match at.checked_sub(1) {
            None => D::position(&self.from),
            Some(bend) => self.bends.get(bend).copied().unwrap_or(D::position(&self.to)),
        };
        let count = if self.runs.is_empty() { self.bends.len() + 1 } else { self.runs.len() };
        (0..count).map(move |at| self.runs.get(at).copied().unwrap_or_else(|| [corner(at), corner(at + 1)]))
    }

    /// The start and the end of each straight stretch.
    pub fn legs(&self) -> impl Iterator<Item = [Stop<D::Vector>; 2]> {
        let total = self.segments().fold(0.0, |sum, [from, to]| sum + (to - from).length());
        let (mut travelled, mut time) = (0.0, 0.0);
        self.segments().map(move |[from, to]| {
            travelled += (to - from).length();
            let start = core::mem::replace(&mut time, if travelled < total { travelled / total } else { 1.0 });
            [Stop { time: start, position: from }, Stop { time, position: to }]
        })
    }

    /// The pose at a time within a leg; exact at its ends.
    pub fn pose_on(&self, [from, to]: [Stop<D::Vector>; 2], time: f32) -> D::Pose {
        let position = match time < to.time {
            true => from.position + (to.position - from.position) * ((time - from.time) / (to.time - from.time)),
            false => to.position,
        };
        D::with_position(&D::interpolate(&self.from, &self.to, time), position)
    }

    /// The box around the positions between two times.
    pub fn span(&self, start: f32, end: f32) -> Aabb<D::Vector> {
        let on = |leg, time| {
            let position = D::position(&self.pose_on(leg, time));
            Aabb { min: position, max: position }
        };
        let pieces = self.legs().filter(|[from, to]| from.time <= end && start <= to.time);
        let boxes = pieces.map(|leg| on(leg, start.max(leg[0].time)).union(&on(leg, end.min(leg[1].time))));
        let span = boxes.reduce(|all, next| all.union(&next)).unwrap_or_default();
        // Positions along the way are rounded.
        span.grown(4.0 * f32::EPSILON * self.whole_span().max.max(-self.whole_span().min).max_element())
    }

    /// The box around all its positions.
    #[inline]
    pub fn whole_span(&self) -> Aabb<D::Vector> {
        let (from, to) = (D::position(&self.from), D::position(&self.to));
        let ends = Aabb { min: from.min(to), max: from.max(to) };
        let corners = self.bends.iter().chain(self.runs.as_flattened());
        corners.fold(ends, |all, &corner| all.union(&Aabb { min: corner, max: corner }))
    }
}

impl<D: Space> Bodies<D> {
    /// The body's way as a swept body meets it.
    #[inline(always)]
    pub fn path(&self, slot: u32) -> Path<'_, D> {
        let (flags, to) = (self.flags(slot), self.pose(slot));
        if flags & (Flags::RUNS | Flags::SWEEPS) == Flags::RUNS | Flags::FAST {
            let runs = self.runs(slot);
            let is_last_short = runs.len() > 1 && runs.last().is_some_and(|&last| !is_far(last, self.thickness(slot)));
            return Path { from: to, to, bends: &[], runs: &runs[..runs.len() - usize::from(is_last_short)] };
        }
        Path { from: self.previous(slot), to, bends: self.bends(slot), runs: &[] }
    }

    /// Its way as a fast body meets it. A placement or a turn may have been a jump, so neither counts.
    #[inline]
    pub fn travelled_path(&self, slot: u32) -> Path<'_, D> {
        let path = self.path(slot);
        match self.has(slot, Flags::PLACED) {
            true => Path { from: path.to, bends: &[], ..path },
            false => Path { from: D::with_position(&path.to, D::position(&path.from)), ..path },
        }
    }

    #[inline]
    pub fn bends(&self, slot: u32) -> &[D::Vector] {
        self.has(slot, Flags::BENT).then(|| self.extras.get(slot)).flatten().map_or(&[], |extra| &extra.bends)
    }

    /// A box, relative to the body's position, that holds it at every rotation along its path.
    #[inline]
    pub fn turning_extent(&self, slot: u32, path: &Path<'_, D>) -> Aabb<D::Vector> {
        let extent = self.extent(slot);
        if is_same_rotation::<D>(&path.from, &path.to) {
            return extent.grown(sweep_slack(&path.whole_span()));
        }
        let lever = self.lever(slot) * (1.0 + 1e-4);
        let any_rotation = extent.union(&Aabb::default().grown(lever + self.margin_reach(slot)));
        let this_turn = extent.grown(lever * (D::turn(&path.from, &path.to) + 1e-6));
        Aabb { min: any_rotation.min.max(this_turn.min), max: any_rotation.max.min(this_turn.max) }
            .grown(sweep_slack(&path.whole_span()))
    }
}

/// A sweep that turns, or that passes a point, counts a gap within the rounding of the positions as a touch, so boxes
/// must span that too.
#[inline(always)]
pub(crate) fn sweep_slack<V: Vector>(positions: &Aabb<V>) -> f32 {
    3.0 * f32::EPSILON * positions.max.max(-positions.min).max_element()
}

#[inline(always)]
pub(crate) fn is_same_rotation<D: Space>(a: &D::Pose, b: &D::Pose) -> bool {
    D::with_position(a, D::position(b)) == *b
}

/// Tells 0 from -0 as well, and is quicker.
#[inline(always)]
pub(crate) fn has_rotation_bits<D: Space>(a: &D::Pose, b: &D::Pose) -> bool {
    let (a, b) = (D::pose_bits(a), D::pose_bits(b));
    (D::Vector::AXES..a.len()).fold(0, |any, i| any | a[i] ^ b[i]) == 0
}
