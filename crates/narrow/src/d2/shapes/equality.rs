//! When two shapes are equal.

use super::shape::{Kind, Shape};
use crate::d2::affine::{Affine, Isometry};
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::Vec2;

/// Shapes are equal if they were given the same points. An offset, scaled or mirrored shape counts by where its points
/// end up, in single precision.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        if self.is_same(other) {
            return true;
        }
        let ((first, own), (second, others)) = (self.source(), other.source());
        match (&first.0, &second.0) {
            (Kind::Contour(first), Kind::Contour(second)) => {
                let are_alike = |(a, b): (&Vec<Vec2>, &Vec<Vec2>)| {
                    a.iter()
                        .map(|&point| own.rounded_point(point))
                        .eq(b.iter().map(|&point| others.rounded_point(point)))
                };
                first.topology.under(&own) == second.topology.under(&others)
                    && first.rings.len() == second.rings.len()
                    && first.rings.iter().zip(&second.rings).all(are_alike)
            }
            (Kind::Compound(first), Kind::Compound(second)) => {
                let placed = |(leaf, part): &(Shape, u32), map| (leaf.mapped(map).map_err(drop), *part);
                let leaves = first.leaves.iter().map(|leaf| placed(leaf, &own));
                leaves.eq(second.leaves.iter().map(|leaf| placed(leaf, &others)))
            }
            (Kind::Polygon(_), Kind::Polygon(_)) => {
                let baked = |shape: &Self| shape.convex(&Isometry::IDENTITY).map(|it| it.baked(&Affine::IDENTITY));
                baked(self) == baked(other)
            }
            (Kind::Tiles(first), Kind::Tiles(second)) => {
                (first.origin, first.scale) == (second.origin, second.scale) && first.grid == second.grid
            }
            _ => false,
        }
    }
}

impl Shape {
    /// Whether they are equal without a look at their data: small and alike, or sharing storage and placed alike.
    #[inline]
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Kind::Ball { radius }, Kind::Ball { radius: others }) => radius == others,
            (Kind::Rect { half }, Kind::Rect { half: others }) => half == others,
            (Kind::Rod { half: a, radius: r }, Kind::Rod { half: b, radius: s }) => (a, r) == (b, s),
            (Kind::Polygon(a), Kind::Polygon(b)) => Arc::ptr_eq(a, b),
            (Kind::Compound(a), Kind::Compound(b)) => Arc::ptr_eq(a, b),
            (Kind::Contour(a), Kind::Contour(b)) => Arc::ptr_eq(a, b),
            (Kind::Tiles(a), Kind::Tiles(b)) => {
                Arc::ptr_eq(&a.grid, &b.grid) && (a.origin, a.scale) == (b.origin, b.scale)
            }
            (Kind::Instance(a), Kind::Instance(b)) => {
                Arc::ptr_eq(a, b) || (a.map == b.map && a.source.is_same(&b.source))
            }
            _ => false,
        }
    }
}
