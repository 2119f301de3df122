//! Four boxes side by side, and the tests that a search makes of them.
//!
//! The tests rely on `a.min(b)` and `a.max(b)` giving `b` where either is NaN, as glam's do on every target.

use crate::bounds::Aabb;
use crate::tolerance::space::BOX_ROUNDING;
use crate::vector::Vector;
use core::fmt::Debug;
use glam::{BVec4A, Vec2, Vec3, Vec4, Vec4Swizzles};

/// How many boxes are tested at once.
pub const WIDTH: usize = 4;
/// Wider than any shape, and still finite.
const VAST: f32 = 1e30;

/// A vector whose boxes can be stored side by side.
pub trait Axes: Vector {
    /// For each axis, the min and the max of four boxes.
    type Sides: Copy + Debug + Default + AsRef<[[Vec4; 2]]> + AsMut<[[Vec4; 2]]>;
}

impl Axes for Vec2 {
    type Sides = [[Vec4; 2]; 2];
}

impl Axes for Vec3 {
    type Sides = [[Vec4; 2]; 3];
}

/// Up to four boxes. An unused lane runs from infinity to minus infinity.
#[derive(Clone, Copy, Debug)]
pub struct Boxes<V: Axes>(pub V::Sides);

/// A cost for each of four things.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub values: Vec4,
    /// A bit for each lane that passed the test.
    pub passed: u32,
}

impl Costs {
    #[inline(always)]
    pub fn new(values: Vec4, passed: BVec4A) -> Self {
        Self { values, passed: passed.bitmask() }
    }
}

/// The numbers of the bits that are set.
#[inline(always)]
pub fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// The lanes of several vectors that have their bit in `passed`, and their costs, from the least up.
#[inline(always)]
pub fn cheapest_first<const N: usize>(costs: [Vec4; N], mut passed: u32) -> impl Iterator<Item = (usize, f32)> {
    let costs = costs.map(|costs| costs.to_array());
    core::iter::from_fn(move || {
        let all = lanes(passed).map(|lane| (lane, costs.as_flattened()[lane]));
        all.reduce(|best, next| if next.1 < best.1 { next } else { best }).inspect(|(lane, _)| passed &= !(1 << lane))
    })
}

impl<V: Axes> Boxes<V> {
    pub fn new(boxes: impl IntoIterator<Item = Aabb<V>>) -> Self {
        let mut all = V::Sides::default();
        all.as_mut().fill([Vec4::INFINITY, Vec4::NEG_INFINITY]);
        for (lane, bounds) in boxes.into_iter().enumerate() {
            for (k, [min, max]) in all.as_mut().iter_mut().enumerate() {
                (min[lane], max[lane]) = (bounds.min[k], bounds.max[k]);
            }
        }
        Self(all)
    }

    /// The lanes that hold a box and cost at most `limit`.
    #[inline(always)]
    pub fn within(&self, costs: Vec4, limit: f32) -> Costs {
        let [min, max] = self.0.as_ref()[0];
        Costs::new(costs, min.cmple(max) & costs.cmple(Vec4::splat(limit)))
    }

    /// Those that share a point with `region`, at no cost.
    #[inline(always)]
    pub fn touching(&self, region: &Aabb<V>) -> Costs {
        let overlaps = self.0.as_ref().iter().enumerate().map(|(k, [min, max])| {
            min.cmple(Vec4::splat(if region.max[k] < VAST { region.max[k] } else { VAST }))
                & max.cmpge(Vec4::splat(region.min[k]))
        });
        Costs::new(Vec4::ZERO, overlaps.fold(BVec4A::TRUE, |all, one| all & one))
    }

    /// No more than the distance of each from `region`, where a step along each axis is as long as `steps` says.
    #[inline(always)]
    pub fn distances(&self, region: &Aabb<V>, steps: V, limit: f32) -> Costs {
        if limit == 0.0 {
            return self.touching(region);
        }
        let mut squared = Vec4::ZERO;
        for (k, &[min, max]) in self.0.as_ref().iter().enumerate() {
            let gap = ((min - region.max[k]).max(region.min[k] - max) * steps[k]).max(Vec4::ZERO);
            squared += gap * gap;
        }
        self.within(squared.min(Vec4::MAX).sqrt() * (1.0 - BOX_ROUNDING), limit)
    }
}

/// A moving box, prepared for the slab test against many others.
///
/// On each axis it is within a box from when its front reaches the near side until its back passes the far one. It
/// meets the box if the latest of those entries is no later than the earliest exit.
#[derive(Clone, Copy, Debug)]
pub struct Path<V: Axes> {
    /// Where its front and its back start.
    ends: V::Sides,
    /// The time for a unit of length, rounded down for entries and up for exits.
    paces: V::Sides,
    is_backward: [bool; 3],
}

impl<V: Axes> Path<V> {
    /// `origin` and `delta` are finite.
    #[inline(always)]
    pub fn new(origin: V, half: V, delta: V) -> Self {
        Self::of_lanes(widened(origin), widened(half).min(Vec4::splat(VAST)), widened(delta))
    }

    /// With an axis in each lane. All are finite.
    #[inline(always)]
    pub fn of_lanes(origin: Vec4, half: Vec4, delta: Vec4) -> Self {
        let (pace, half) = (delta.recip(), half + (half + origin.abs()) * f32::EPSILON + f32::MIN_POSITIVE);
        let (lead, signs) = (half.copysign(pace), pace.is_negative_bitmask());
        let by_axis = |pair: [Vec4; 2]| {
            let mut sides = V::Sides::default();
            let all = |it: Vec4| [it.xxxx(), it.yyyy(), it.zzzz()];
            let (first, second) = (all(pair[0]), all(pair[1]));
            (0..V::AXES).for_each(|k| sides.as_mut()[k] = [first[k], second[k]]);
            sides
        };
        Self {
            ends: by_axis([origin + lead, origin - lead]),
            paces: by_axis([pace * (1.0 - BOX_ROUNDING), pace * (1.0 + BOX_ROUNDING)]),
            is_backward: [1, 2, 4].map(|bit| signs & bit != 0),
        }
    }

    /// For each box, no later than the first shared point from time 0 on, and no earlier than the last up to `limit`.
    #[inline(always)]
    pub fn times(&self, boxes: &Boxes<V>, limit: f32) -> [Vec4; 2] {
        let (mut enter, mut leave) = (Vec4::ZERO, Vec4::splat(limit).min(Vec4::splat(VAST)));
        for (k, sides) in boxes.0.as_ref().iter().enumerate() {
            let ([front, back], [early, late]) = (self.ends.as_ref()[k], self.paces.as_ref()[k]);
            let (near, far) = (sides[usize::from(self.is_backward[k])], sides[usize::from(!self.is_backward[k])]);
            // Resting on a border gives zero times infinity, and that NaN passes as "no bound".
            enter = ((near - front) * early).max(enter);
            leave = ((far - back) * late).min(leave);
        }
        [enter, leave]
    }

    /// The boxes that it meets by time `limit`, and no later than when.
    #[inline(always)]
    pub fn entries(&self, boxes: &Boxes<V>, limit: f32) -> Costs {
        let [enter, leave] = self.times(boxes, limit);
        Costs::new(enter, enter.cmple(leave))
    }
}

/// With zeros in the lanes that it lacks.
#[inline(always)]
pub(super) fn widened<V: Vector>(vector: V) -> Vec4 {
    Vec4::from_array(core::array::from_fn(|k| if k < V::AXES { vector[k] } else { 0.0 }))
}
