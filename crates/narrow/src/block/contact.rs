//! The contact of two blocks, without a branch, for one pair or for several at once.
//!
//! Each block is a box, its *core*, grown by a radius. So is their Minkowski difference: the half sizes add up, and so
//! do the radii. The contact is that of a point, the offset of the centres, with this one rounded box.

use super::Lanes;
use crate::dimension::Dimension;
use crate::dimension::RawPoint;
use crate::geometry::{Geometry, Placed};
use crate::manifold::RawManifold;
use crate::tolerance::{DOUBT, MIN_LENGTH};
use crate::vector::Vector;
use core::hint::select_unpredictable;

/// A manifold of two blocks, or any of one point, in three vectors.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct BlockContact<V> {
    pub normal: V,
    pub point: V,
    /// The depth, and then how far the faces share from the point on, along each axis that is square to the normal.
    pub sizes: V,
}

#[doc(hidden)]
impl<V: Vector> BlockContact<V> {
    #[inline(always)]
    pub fn manifold<D: Dimension<Vector = V>>(&self) -> RawManifold<D> {
        let Self { normal, point, sizes } = *self;
        let mut manifold = RawManifold::<D>::single(normal, point, sizes[0]);
        let (points, corner) = (manifold.points.as_mut(), |arm: V| RawPoint { position: point + arm, depth: sizes[0] });
        if V::AXES == 2 {
            let along = V::from_fn(|k| normal[1 - k].abs() * sizes[1]);
            points[1] = select_unpredictable(sizes[1] > 0.0, corner(along), RawPoint::default());
            manifold.count += u32::from(sizes[1] > 0.0);
        } else if sizes[1] + sizes[2] > 0.0 {
            let axes = [usize::from(normal[0] != 0.0), 2 - usize::from(normal[2] != 0.0)];
            let arms = [V::unit(axes[0]) * sizes[1], V::unit(axes[1]) * sizes[2]];
            (points[1], manifold.count) = (corner(arms[0].max(arms[1])), 2);
            if axes[0] != axes[1] && sizes[1] > 0.0 && sizes[2] > 0.0 {
                (points[2], points[3], manifold.count) = (corner(arms[0]), corner(arms[1]), 4);
            }
        }
        manifold
    }
}

/// How deep two blocks are in each other, whatever their gap, and how far to trust that.
#[derive(Debug)]
#[doc(hidden)]
pub struct BlockTest<T: Lanes> {
    pub depth: T,
    /// The most by which the depth may be wrong.
    pub doubt: T,
    /// Whether rounding may decide if they overlap, or which way. Then a general routine must.
    pub is_unsure: T::Mask,
    positions: [[T; 3]; 2],
    cores: [[T; 3]; 2],
    radii: [T; 2],
    /// The normal without its signs.
    lean: [T; 3],
}

#[doc(hidden)]
impl<T: Lanes> BlockTest<T> {
    /// Takes the positions of `a` and `b`, and their [packed](super::Block::packed) sizes, by axis.
    #[inline(always)]
    pub fn new<V: Vector>(positions @ [pa, pb]: [[T; 3]; 2], packed: [[T; 3]; 2]) -> Self {
        let (zero, one, min_length) = (pa[0].splat(0.0), pa[0].splat(1.0), pa[0].splat(MIN_LENGTH));
        let (mut cores, mut radii) = ([[zero; 3]; 2], [zero; 2]);
        for side in 0..2 {
            for k in 0..V::AXES {
                cores[side][k] = packed[side][k].greater(zero);
                radii[side] = (zero - packed[side][k]).greater(radii[side]);
            }
        }
        let ([ca, cb], radius, mut gaps, mut square) = (cores, radii[0] + radii[1], [zero; 3], zero);
        for k in 0..V::AXES {
            gaps[k] = (pb[k] - pa[k]).abs() - (ca[k] + cb[k]);
            square = square + gaps[k].greater(zero) * gaps[k].greater(zero);
        }
        // Cores that overlap part by the nearest side. A tie goes to y, and then to x.
        let (mut height, mut lean) = (gaps[1], [zero, one, zero]);
        for k in [0, 2].into_iter().take(V::AXES - 1) {
            let is_nearer = height.below(gaps[k]);
            height = gaps[k].greater(height);
            for axis in 0..V::AXES {
                lean[axis] = T::select(is_nearer, if axis == k { one } else { zero }, lean[axis]);
            }
        }
        let (is_outside, distance, mut size) = (zero.below(height), square.sqrt(), radius);
        for k in 0..V::AXES {
            lean[k] = T::select(is_outside, gaps[k].greater(zero) / distance.greater(min_length), lean[k]);
            size = size + lean[k] * (ca[k] + cb[k]);
        }
        let (depth, doubt) = (radius - T::select(is_outside, distance, height), size * zero.splat(DOUBT) + min_length);
        let is_unsure = depth.abs().at_most(doubt) | (is_outside & distance.at_most(min_length));
        Self { depth, doubt, is_unsure, positions, cores, radii, lean }
    }

    /// The three fields of a [`BlockContact`], by axis.
    #[inline(always)]
    pub fn fields<V: Vector>(&self) -> [[T; 3]; 3] {
        let Self { depth, positions: [pa, pb], cores: [ca, cb], radii, lean, .. } = *self;
        let (zero, mut excess) = (depth.splat(0.0), ca[0] - cb[0]);
        for k in 1..V::AXES {
            excess = excess + (ca[k] - cb[k]);
        }
        // The point is measured from the smaller core, which rounds it less.
        let is_from_a = excess.at_most(zero);
        let lift = T::select(is_from_a, radii[0], radii[1]) - depth.splat(0.5) * depth;
        let (mut normal, mut point, mut spans) = ([zero; 3], [zero; 3], [zero; 3]);
        for k in 0..V::AXES {
            let (offset, is_across) = (pb[k] - pa[k], lean[k].at_most(zero));
            let arm = (T::select(is_from_a, ca[k], cb[k]) + lean[k] * lift) * zero.splat(1.0).copysign(offset);
            let (start, end) = ((pa[k] - ca[k]).greater(pb[k] - cb[k]), (pa[k] + ca[k]).lesser(pb[k] + cb[k]));
            normal[k] = T::select(is_across, zero, lean[k].copysign(offset));
            // Adding 0 settles the sign of a zero.
            point[k] = T::select(is_across, start, T::select(is_from_a, pa[k] + arm, pb[k] - arm)) + zero;
            spans[k] = T::select(is_across, (end - start).greater(zero), zero);
        }
        let mut sizes = [depth; 3];
        for (place, k) in [(1, 0), (2, 2)].into_iter().take(V::AXES - 1) {
            sizes[place] = T::select(lean[k].at_most(zero), spans[k], spans[1]);
        }
        [normal, point, sizes]
    }
}

impl BlockTest<f32> {
    /// The manifold, if its depth is above `-margin`. `None` unless both are blocks and the answer is sure.
    #[inline(always)]
    pub(crate) fn contact<D: Geometry>(
        a: &Placed<'_, D>,
        b: &Placed<'_, D>,
        margin: f32,
    ) -> Option<Option<RawManifold<D>>> {
        let by_axis = |vector: D::Vector| [vector[0], vector[1], vector[D::Vector::AXES - 1]];
        let packed = [by_axis(D::as_block(*a)?.packed()?), by_axis(D::as_block(*b)?.packed()?)];
        let test = Self::new::<D::Vector>([by_axis(D::position(&a.pose)), by_axis(D::position(&b.pose))], packed);
        (!test.is_unsure).then(|| {
            (test.depth > -margin).then(|| {
                let [normal, point, sizes] = test.fields::<D::Vector>().map(|values| D::Vector::from_fn(|k| values[k]));
                BlockContact { normal, point, sizes }.manifold()
            })
        })
    }
}
