//! Eight members at once.

use super::member::Member;
use core::marker::PhantomData;
use core::ops::{Add, Mul, Sub};
use fearless_simd::{f32x8, prelude::*};
use raak_broad::internal::{LANES, transposed};
use raak_narrow::internal::Vector;

/// Eight vectors, as they are stored.
pub(super) type Stored = [[f32; LANES]; 3];

/// Eight vectors, by axis.
#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd, V>(pub [f32x8<S>; 3], PhantomData<V>);

impl<S: Simd, V: Vector> Vectors<S, V> {
    #[inline(always)]
    pub fn by_axis(axis: impl Fn(usize) -> f32x8<S>) -> Self {
        let (x, y) = (axis(0), axis(1));
        Self([x, y, if V::AXES > 2 { axis(2) } else { y }], PhantomData)
    }

    #[inline(always)]
    pub fn by_lane(simd: S, vector: impl Fn(usize) -> V) -> Self {
        let vectors: [V; LANES] = core::array::from_fn(vector);
        Self::by_axis(
            #[inline(always)]
            |k| f32x8::from_fn(simd, |lane| vectors[lane][k]),
        )
    }

    #[inline(always)]
    pub fn load(simd: S, stored: &Stored) -> Self {
        Self::by_axis(
            #[inline(always)]
            |k| f32x8::from_slice(simd, &stored[k]),
        )
    }

    #[inline(always)]
    pub fn stored(self) -> Stored {
        [self.0[0].to_array(), self.0[1].to_array(), self.0[2].to_array()]
    }

    #[inline(always)]
    pub fn lanes(self) -> [V; LANES] {
        let stored = self.stored();
        core::array::from_fn(|lane| V::from_fn(|k| stored[k][lane]))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        let planar = self.0[0] * other.0[0] + self.0[1] * other.0[1];
        if V::AXES > 2 { planar + self.0[2] * other.0[2] } else { planar }
    }
}

impl<S: Simd, V: Vector> Add for Vectors<S, V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::by_axis(
            #[inline(always)]
            |k| self.0[k] + other.0[k],
        )
    }
}

impl<S: Simd, V: Vector> Sub for Vectors<S, V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::by_axis(
            #[inline(always)]
            |k| self.0[k] - other.0[k],
        )
    }
}

impl<S: Simd, V: Vector> Mul<f32x8<S>> for Vectors<S, V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self::by_axis(
            #[inline(always)]
            |k| self.0[k] * factor,
        )
    }
}

/// The fields of eight [`Member`]s.
pub(super) struct Eight<S: Simd, V> {
    pub start: Vectors<S, V>,
    pub wish: Vectors<S, V>,
    pub half: Vectors<S, V>,
    pub radius: f32x8<S>,
    pub weight: f32x8<S>,
}

impl<S: Simd, V: Vector> Eight<S, V> {
    #[inline(always)]
    pub fn of(simd: S, members: [&Member<V>; LANES]) -> Self {
        let (axes, mut words) = (V::AXES, [f32x8::splat(simd, 0.0); 11]);
        words[..4].copy_from_slice(&Self::quad::<0>(simd, members));
        words[4..8].copy_from_slice(&Self::quad::<4>(simd, members));
        if axes > 2 {
            words[7..].copy_from_slice(&Self::quad::<7>(simd, members));
        }
        let field = |place: usize| {
            Vectors([words[place * axes], words[place * axes + 1], words[(place + 1) * axes - 1]], PhantomData)
        };
        Self { start: field(0), wish: field(1), half: field(2), radius: words[3 * axes], weight: words[3 * axes + 1] }
    }

    /// Four neighbouring numbers of each, which are one load.
    #[inline(always)]
    fn quad<const FIRST: usize>(simd: S, members: [&Member<V>; LANES]) -> [f32x8<S>; 4] {
        let [a, b, c, d] = transposed(
            simd,
            #[inline(always)]
            |lane| {
                let member = members[lane];
                [word(member, FIRST), word(member, FIRST + 1), word(member, FIRST + 2), word(member, FIRST + 3)]
            },
        );
        [a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()]
    }

    /// As in [`Detail`](super::member::Detail).
    #[inline(always)]
    pub fn width(&self) -> f32x8<S> {
        let ([x, y, z], radius) = (self.half.0, self.radius.max(0.0));
        ((x.min(y).min(z) + radius) * 2.0).max((x.max(y).max(z) + radius) * 0.125).max(1e-9)
    }
}

#[inline(always)]
fn word<V: Vector>(member: &Member<V>, at: usize) -> u32 {
    f32::to_bits(match at / V::AXES {
        0 => member.start[at % V::AXES],
        1 => member.wish[at % V::AXES],
        2 => member.half[at % V::AXES],
        _ if at == 3 * V::AXES => member.radius,
        _ => member.weight,
    })
}
