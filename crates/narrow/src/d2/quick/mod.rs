//! Manifolds and casts of the common pairs in closed form, with few branches. Where rounding could change the answer
//! they say so, and the exact test decides.

mod block;
mod cast;
mod facing;
mod lanes;
mod line;

pub(super) use cast::{NoStrike, clear_position, strike};
pub(super) use lanes::Lanes;

use super::shape::Kind::{Ball, Polygon, Rect, Rod};
use super::{D2, Manifold, Placed, RawManifold, Shape, pair};
use crate::block::BlockTest;
use crate::dimension::Geometry;
use block::Block;
use core::ops::{Add, Mul};
use lanes::Small;

/// What a quick test found.
enum Verdict {
    Apart,
    Touching(RawManifold),
    Unsure,
}

/// The share of the shapes' size within which single precision cannot tell two lengths apart.
const DOUBT: f32 = 6.0 * f32::EPSILON;

/// The order of a pair that a test takes in one order only: 1 as given, -1 swapped. It multiplies the normal.
type Order = f32;

/// A choice between two finite values, made by weights of 0 and 1. The compiler turns a plain `if` on floats into a
/// branch, which would go wrong half of the time.
#[derive(Clone, Copy)]
struct Choice([f32; 2]);

impl Choice {
    /// Takes the first value if `a >= b`.
    #[inline(always)]
    fn at_least(a: f32, b: f32) -> Self {
        let lean = 0.5f32.copysign(a - b);
        Self([0.5 + lean, 0.5 - lean])
    }

    #[inline(always)]
    fn of<T: Add<Output = T> + Mul<f32, Output = T>>(self, first: T, second: T) -> T {
        first * self.0[0] + second * self.0[1]
    }
}

/// Whether single precision decides if these overlap. For other pairs, all doubt goes to the exact test.
#[inline(always)]
fn is_rounded(a: &Shape, b: &Shape) -> bool {
    matches!((&a.0, &b.0), (Ball { .. } | Rect { .. }, Ball { .. } | Rect { .. }))
}

/// The deepest manifold of any two shapes, if its depth is above `-margin`.
#[inline(always)]
pub(super) fn contact(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Manifold> {
    let (&Ball { radius: first }, &Ball { radius: second }) = (&a.shape.0, &b.shape.0) else {
        return if may_be_block(a) & may_be_block(b) { of_blocks(a, b, margin) } else { by_kinds(a, b, margin) };
    };
    let manifold = RawManifold::of_balls(a.pose.position, first, b.pose.position, second);
    (manifold.depth() > -margin).then_some(crate::Manifold(manifold))
}

#[inline(always)]
fn may_be_block(shape: &Placed<'_>) -> bool {
    D2::is_square(&shape.pose) | matches!(shape.shape.0, Ball { .. })
}

#[inline(never)]
fn of_blocks(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Manifold> {
    BlockTest::contact(a, b, margin).map_or_else(|| by_kinds(a, b, margin), |found| found.map(crate::Manifold))
}

fn by_kinds(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Manifold> {
    match (&a.shape.0, &b.shape.0) {
        (Rect { .. } | Rod { .. }, Ball { .. }) => decide(block_and_ball, a, b, margin, 1.0),
        (Ball { .. }, Rect { .. } | Rod { .. }) => decide(block_and_ball, b, a, margin, -1.0),
        (Rect { .. }, Rect { .. }) => decide(blocks::<true>, a, b, margin, 1.0),
        (Rod { .. }, Rect { .. } | Rod { .. }) => decide(blocks::<false>, a, b, margin, 1.0),
        (Rect { .. }, Rod { .. }) => decide(blocks::<false>, b, a, margin, -1.0),
        (Polygon(_), Ball { .. }) => decide(polygon_and_ball, a, b, margin, 1.0),
        (Ball { .. }, Polygon(_)) => decide(polygon_and_ball, b, a, margin, -1.0),
        (Polygon(_), Rect { .. } | Rod { .. }) => decide(polygon_and_block, a, b, margin, 1.0),
        (Rect { .. } | Rod { .. }, Polygon(_)) => decide(polygon_and_block, b, a, margin, -1.0),
        (Polygon(_), Polygon(_)) => decide(polygons, a, b, margin, 1.0),
        _ => exactly(a, b, margin),
    }
}

/// Each test becomes a small function of its own, which writes its manifold straight to the caller.
#[inline(never)]
fn decide(
    test: impl Fn(&Placed<'_>, &Placed<'_>, f32, Order) -> Option<Verdict>,
    first: &Placed<'_>,
    second: &Placed<'_>,
    margin: f32,
    order: Order,
) -> Option<Manifold> {
    match test(first, second, margin, order) {
        Some(Verdict::Apart) => None,
        Some(Verdict::Touching(manifold)) => Some(crate::Manifold(manifold)),
        _ if order > 0.0 => exactly(first, second, margin),
        _ => exactly(second, first, margin),
    }
}

#[inline(never)]
fn exactly(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Manifold> {
    pair::deepest(a, b, margin).map(crate::Manifold)
}

#[inline(always)]
fn block_and_ball(a: &Placed<'_>, b: &Placed<'_>, margin: f32, order: Order) -> Option<Verdict> {
    Some(Block::of(a)?.against_ball(b.pose.position, D2::as_ball(b.shape)?, margin, order))
}

#[inline(always)]
fn blocks<const EXACT: bool>(a: &Placed<'_>, b: &Placed<'_>, margin: f32, order: Order) -> Option<Verdict> {
    let (a, b) = if EXACT { (Block::of_rect(a)?, Block::of_rect(b)?) } else { (Block::of(a)?, Block::of(b)?) };
    Some(block::against_block::<EXACT>(&a, &b, margin, order))
}

#[inline(always)]
fn polygon_and_ball(a: &Placed<'_>, b: &Placed<'_>, margin: f32, order: Order) -> Option<Verdict> {
    Some(Small::of(a)?.against_ball(b.pose.position, D2::as_ball(b.shape)?, margin, order))
}

#[inline(always)]
fn polygon_and_block(a: &Placed<'_>, b: &Placed<'_>, margin: f32, order: Order) -> Option<Verdict> {
    Some(Small::of(a)?.against_block(&Block::of(b)?, margin, order))
}

#[inline(always)]
fn polygons(a: &Placed<'_>, b: &Placed<'_>, margin: f32, order: Order) -> Option<Verdict> {
    Some(Small::of(a)?.against_small(&Small::of(b)?, margin, order))
}
