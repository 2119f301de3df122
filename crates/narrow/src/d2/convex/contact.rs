//! The manifold of two convex shapes.
//!
//! | Pair | Routine |
//! |---|---|
//! | two blocks: circles, and rectangles and capsules that are not turned | `block`, as in the step |
//! | circles, rectangles and capsules | SAT, in `quick::rect` |
//! | those and polygons of up to eight corners | SAT, in `quick::polygon` |
//! | all others, and any of those where rounding could decide | the Minkowski difference, in `gap` |

use super::gap::Touch;
use super::quick::polygon::Small;
use super::quick::rect::{RoundRect, against_rect};
use super::quick::verdict::{Order, Verdict};
use crate::block::BlockTest;
use crate::d2::affine::Isometry;
use crate::d2::shapes::shape::{Kind, Shape};
use crate::d2::{Manifold, Placed, RawManifold};

/// Whether single precision decides if these overlap. For other pairs, all doubt goes to the exact test.
#[inline(always)]
pub(crate) fn is_rounded(a: &Shape, b: &Shape) -> bool {
    matches!((&a.0, &b.0), (Kind::Ball { .. } | Kind::Rect { .. }, Kind::Ball { .. } | Kind::Rect { .. }))
}

/// The manifold, if its depth is above `-margin`.
#[inline(always)]
pub(crate) fn contact(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Manifold> {
    let (&Kind::Ball { radius: first }, &Kind::Ball { radius: second }) = (&a.shape.0, &b.shape.0) else {
        return if may_be_block(a) & may_be_block(b) { of_blocks(a, b, margin) } else { by_kinds(a, b, margin) };
    };
    let manifold = RawManifold::of_balls(a.pose.position, first, b.pose.position, second);
    (manifold.depth() > -margin).then_some(crate::Manifold(manifold))
}

#[inline(always)]
fn may_be_block(shape: &Placed<'_>) -> bool {
    shape.pose.is_square() | matches!(shape.shape.0, Kind::Ball { .. })
}

#[inline(never)]
fn of_blocks(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Manifold> {
    BlockTest::contact(a, b, margin).map_or_else(|| by_kinds(a, b, margin), |found| found.map(crate::Manifold))
}

fn by_kinds(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Manifold> {
    match (&a.shape.0, &b.shape.0) {
        (Kind::Rect { .. } | Kind::Rod { .. }, Kind::Ball { .. }) => decide(rect_and_ball, a, b, margin, 1.0),
        (Kind::Ball { .. }, Kind::Rect { .. } | Kind::Rod { .. }) => decide(rect_and_ball, b, a, margin, -1.0),
        (Kind::Rect { .. }, Kind::Rect { .. }) => decide(rects::<true>, a, b, margin, 1.0),
        (Kind::Rod { .. }, Kind::Rect { .. } | Kind::Rod { .. }) => decide(rects::<false>, a, b, margin, 1.0),
        (Kind::Rect { .. }, Kind::Rod { .. }) => decide(rects::<false>, b, a, margin, -1.0),
        (Kind::Polygon(_), Kind::Ball { .. }) => decide(polygon_and_ball, a, b, margin, 1.0),
        (Kind::Ball { .. }, Kind::Polygon(_)) => decide(polygon_and_ball, b, a, margin, -1.0),
        (Kind::Polygon(_), Kind::Rect { .. } | Kind::Rod { .. }) => decide(polygon_and_rect, a, b, margin, 1.0),
        (Kind::Rect { .. } | Kind::Rod { .. }, Kind::Polygon(_)) => decide(polygon_and_rect, b, a, margin, -1.0),
        (Kind::Polygon(_), Kind::Polygon(_)) => decide(polygons, a, b, margin, 1.0),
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
    let (a, b) = (a.shape.convex(&Isometry::of(&a.pose))?, b.shape.convex(&Isometry::of(&b.pose))?);
    Touch::between(&a, &b, margin).map(|touch| crate::Manifold(touch.manifold(margin, &Isometry::IDENTITY)))
}

#[inline(always)]
fn rect_and_ball(a: &Placed<'_>, b: &Placed<'_>, margin: f32, order: Order) -> Option<Verdict> {
    Some(RoundRect::of(a)?.against_ball(b.pose.position, b.shape.as_ball()?, margin, order))
}

#[inline(always)]
fn rects<const EXACT: bool>(a: &Placed<'_>, b: &Placed<'_>, margin: f32, order: Order) -> Option<Verdict> {
    let (a, b) =
        if EXACT { (RoundRect::of_rect(a)?, RoundRect::of_rect(b)?) } else { (RoundRect::of(a)?, RoundRect::of(b)?) };
    Some(against_rect::<EXACT>(&a, &b, margin, order))
}

#[inline(always)]
fn polygon_and_ball(a: &Placed<'_>, b: &Placed<'_>, margin: f32, order: Order) -> Option<Verdict> {
    Some(Small::of(a)?.against_ball(b.pose.position, b.shape.as_ball()?, margin, order))
}

#[inline(always)]
fn polygon_and_rect(a: &Placed<'_>, b: &Placed<'_>, margin: f32, order: Order) -> Option<Verdict> {
    Some(Small::of(a)?.against_rect(&RoundRect::of(b)?, margin, order))
}

#[inline(always)]
fn polygons(a: &Placed<'_>, b: &Placed<'_>, margin: f32, order: Order) -> Option<Verdict> {
    Some(Small::of(a)?.against_small(&Small::of(b)?, margin, order))
}
