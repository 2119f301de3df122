//! The hash behind a shape's fingerprint.

use crate::vector::Vector;

/// A running hash that is alike on every target.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Digest(pub u64);

#[doc(hidden)]
impl Digest {
    /// `tag` tells the kinds of shape apart.
    #[inline]
    pub fn new(tag: u64) -> Self {
        Self(0).word(tag)
    }

    #[inline]
    pub fn word(self, word: u64) -> Self {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (self.0.wrapping_add(ODD) ^ word).wrapping_mul(ODD);
        let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(ODD);
        Self(mixed ^ (mixed >> 29))
    }

    #[inline]
    pub fn number(self, number: f32) -> Self {
        self.word(number.to_bits().into())
    }

    #[inline]
    pub fn vector<V: Vector>(self, vector: V) -> Self {
        (0..V::AXES).fold(self, |digest, k| digest.number(vector[k]))
    }

    pub fn vectors<V: Vector>(self, vectors: &[V]) -> Self {
        vectors.iter().fold(self.word(vectors.len() as u64), |digest, &vector| digest.vector(vector))
    }
}
