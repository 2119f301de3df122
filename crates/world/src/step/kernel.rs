//! The test of two blocks, for eight candidates at once. For other bodies it tests the balls around them.

use crate::Space;
use crate::bodies::{Flags, Head};
use crate::contacts::{Columns, List, Marks};
use core::ops::{Add, Div, Mul, Sub};
use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};
use raak_broad::internal::{LANES, Pairs, is_large, load, places, prefetch, store, transposed};
use raak_narrow::internal::{BlockContact, BlockTest, Lanes, Vector};

/// Adds the contacts of blocks to `found`, and a stand-in for each other pair that may touch. Returns how many of
/// those there are, and writes their places to `pending`.
#[inline(always)]
pub(super) fn test<S: Simd, D: Space>(
    simd: S,
    heads: &[Head<D>],
    pairs: Pairs<'_>,
    found: &mut List<D>,
    pending: &mut [u32],
) -> usize {
    let (mut len, mut pending_len, mut all_flags) = (found.len(), 0, u32x8::splat(simd, 0));
    let Columns { lows, highs, rows } = found.room(pairs.len);
    for at in (0..pairs.len).step_by(LANES) {
        if let Some(soon) = pairs.highs.get(at + 3 * LANES..at + 4 * LANES).filter(|_| is_large(heads)) {
            soon.iter().for_each(|&slot| prefetch(heads, slot as usize));
        }
        let (a, b) = (
            Gathered::of(simd, heads, &pairs.lows[at..at + LANES]),
            Gathered::of(simd, heads, &pairs.highs[at..at + LANES]),
        );
        let test = BlockTest::new::<D::Vector>([a.position, b.position], [a.size, b.size]);
        let flags = a.flags | b.flags;
        let is_near = (test.depth.0 + test.doubt.0).simd_ge(0.0) | test.is_unsure | having(flags, Flags::REACHES);
        let is_kept = is_near & places(simd, at).simd_lt(pairs.len as u32);

        let zero = u32x8::splat(simd, 0);
        let low =
            load(simd, pairs.lows, at) | having(flags, Flags::SENSOR).select(zero + Marks::NOT_SOLID.words()[0], zero);
        let high =
            load(simd, pairs.highs, at) | having(flags, Flags::REPLACED).select(zero + Marks::RENEWED.words()[1], zero);
        store(low.compress(is_kept), lows, len);
        store(high.compress(is_kept), highs, len);
        let (values, mut fields) = (test.fields::<D::Vector>(), [[[0.0; LANES]; 3]; 3]);
        for field in 0..3 {
            for k in 0..D::Vector::AXES {
                fields[field][k] = values[field][k].0.compress(is_kept).to_array();
            }
        }
        for (lane, row) in rows[len..len + LANES].iter_mut().enumerate() {
            let [normal, point, sizes] = [0, 1, 2].map(|field| D::Vector::from_fn(|k| fields[field][k][lane]));
            *row = BlockContact { normal, point, sizes };
        }

        let is_pending = (having(flags, Flags::GENERAL | Flags::SPECIAL) | test.is_unsure) & is_kept;
        if is_pending.any_true() {
            let is_pending = is_pending.select(zero + 1, zero).compress(is_kept).simd_gt(0);
            let is_pending = is_pending & places(simd, 0).simd_lt(is_kept.to_bitmask().count_ones());
            store(places(simd, len).compress(is_pending), pending, pending_len);
            pending_len += is_pending.to_bitmask().count_ones() as usize;
        }
        all_flags |= flags;
        len += is_kept.to_bitmask().count_ones() as usize;
    }
    let [has_sensors, has_replaced] =
        [having(all_flags, Flags::SENSOR).any_true(), having(all_flags, Flags::REPLACED).any_true()];
    found.set_len(len, Marks::NOT_SOLID.when(has_sensors) | Marks::RENEWED.when(has_replaced));
    pending_len
}

#[inline(always)]
fn having<S: Simd>(flags: u32x8<S>, any_of: Flags) -> mask32x8<S> {
    !(flags & any_of.bits()).simd_eq(0)
}

/// The heads of eight bodies.
struct Gathered<S: Simd> {
    size: [Eight<S>; 3],
    position: [Eight<S>; 3],
    flags: u32x8<S>,
}

impl<S: Simd> Gathered<S> {
    #[inline(always)]
    fn of<D: Space>(simd: S, heads: &[Head<D>], slots: &[u32]) -> Self {
        let heads: [&Head<D>; LANES] = core::array::from_fn(|lane| &heads[slots[lane] as usize]);
        let axes = D::Vector::AXES;
        let quad = |lane: usize, first: usize| {
            let word = |k: usize| if k < axes { heads[lane].size[k] } else { heads[lane].position()[k - axes] };
            [word(first), word(first + 1), word(first + 2), word(first + 3)].map(f32::to_bits)
        };
        let flags = u32x8::from_fn(simd, |lane| heads[lane].flags.bits());
        let [a, b, c, d] = transposed(simd, |lane| quad(lane, 0));
        let [a, b, c, d] = [Eight(a.bitcast()), Eight(b.bitcast()), Eight(c.bitcast()), Eight(d.bitcast())];
        if axes == 2 {
            return Self { size: [a, b, b], position: [c, d, d], flags };
        }
        let [_, _, e, f] = transposed(simd, |lane| quad(lane, 2));
        Self { size: [a, b, c], position: [d, Eight(e.bitcast()), Eight(f.bitcast())], flags }
    }
}

#[derive(Clone, Copy)]
struct Eight<S: Simd>(f32x8<S>);

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl<S: Simd> $operator for Eight<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self($operator::$method(self.0, other.0))
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> Lanes for Eight<S> {
    type Mask = mask32x8<S>;

    #[inline(always)]
    fn splat(self, value: f32) -> Self {
        Self(f32x8::splat(self.0.simd, value))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        Self(self.0.copysign(sign.0))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> Self::Mask {
        self.0.simd_le(other.0)
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}
