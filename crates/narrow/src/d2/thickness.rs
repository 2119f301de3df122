//! How thin a shape is, and so how far it can move without skipping something.

use super::math::length;
use super::shape::{Kind, Shape};
use glam::Vec2;

impl Shape {
    #[inline]
    pub(super) fn thickness(&self) -> f32 {
        match &self.0 {
            Kind::Ball { radius } | Kind::Rod { radius, .. } => 2.0 * radius,
            Kind::Rect { half } => 2.0 * half.min_element(),
            Kind::Polygon(polygon) => polygon.thickness,
            Kind::Compound(compound) => compound.thickness,
            Kind::Contour(contour) => contour.thickness,
            Kind::Tiles(tiles) => tiles.palette.step.abs().min_element(),
        }
    }
}

/// The least width of a convex ring, by rotating calipers: the corner furthest from an edge only ever moves on.
pub(super) fn min_width(corners: &[Vec2]) -> f32 {
    if corners.len() < 3 {
        return 0.0;
    }
    let corner = |at: usize| corners[at % corners.len()].as_dvec2();
    let (mut furthest, mut width) = (1, f64::INFINITY);
    for at in 0..corners.len() {
        let edge = corner(at + 1) - corner(at);
        let height = |other: usize| edge.perp_dot(corner(other) - corner(at));
        furthest = furthest.max(at + 2);
        while height(furthest + 1) > height(furthest) {
            furthest += 1;
        }
        width = width.min(height(furthest) / length(edge));
    }
    width.max(0.0) as f32
}
