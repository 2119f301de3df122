//! Manifolds and casts of the common pairs in closed form, with few branches. Where rounding could change the answer
//! they say so, and the exact test decides.

mod block;
mod cast;
mod facing;
mod lanes;
mod line;

pub(super) use cast::{NoStrike, clear_position, strike};
pub(super) use lanes::Lanes;

use super::shape::{Kind, Shape};
use super::{Pose, RawManifold};
use block::Block;
use lanes::Small;

/// What a quick test found.
pub(super) enum Verdict {
    Apart,
    Touching(RawManifold),
    Unsure,
}

/// The share of the shapes' size within which single precision cannot tell two lengths apart.
const DOUBT: f32 = 6.0 * f32::EPSILON;

/// The order of a pair that a test takes in one order only: 1 as given, -1 swapped. It multiplies the normal.
type Order = f32;

#[inline]
pub(super) fn contact(a: &Shape, pose_a: &Pose, b: &Shape, pose_b: &Pose, margin: f32) -> Verdict {
    let rect = Block::rect;
    match (&a.0, &b.0) {
        (&Kind::Ball { radius: first }, &Kind::Ball { radius: second }) => {
            let manifold = RawManifold::of_balls(pose_a.position, first, pose_b.position, second);
            if manifold.depth() > -margin { Verdict::Touching(manifold) } else { Verdict::Apart }
        }
        (&Kind::Rect { half: first }, &Kind::Rect { half: second }) => {
            block::against_block::<true>(&rect(first, pose_a), &rect(second, pose_b), margin, 1.0)
        }
        (Kind::Ball { .. }, _)
        | (Kind::Rect { .. }, Kind::Rod { .. } | Kind::Polygon(_))
        | (Kind::Rod { .. }, Kind::Polygon(_)) => ordered(b, pose_b, a, pose_a, margin, -1.0),
        _ => ordered(a, pose_a, b, pose_b, margin, 1.0),
    }
}

/// `a` is no simpler than `b`.
#[inline]
fn ordered(a: &Shape, pose_a: &Pose, b: &Shape, pose_b: &Pose, margin: f32, order: Order) -> Verdict {
    let block = |shape: &Shape, pose| match shape.0 {
        Kind::Rect { half } => Some(Block::rect(half, pose)),
        Kind::Rod { half, radius } => Some(Block::rod(half, radius, pose)),
        _ => None,
    };
    let verdict = || match (&a.0, &b.0) {
        (Kind::Polygon(a), &Kind::Ball { radius }) => {
            Some(Small::of(a, pose_a)?.against_ball(pose_b.position, radius, margin, order))
        }
        (Kind::Polygon(a), Kind::Polygon(b)) => {
            Some(Small::of(a, pose_a)?.against_small(&Small::of(b, pose_b)?, margin))
        }
        (Kind::Polygon(a), _) => Some(Small::of(a, pose_a)?.against_block(&block(b, pose_b)?, margin, order)),
        (_, &Kind::Ball { radius }) => Some(block(a, pose_a)?.against_ball(pose_b.position, radius, margin, order)),
        _ => Some(block::against_block::<false>(&block(a, pose_a)?, &block(b, pose_b)?, margin, order)),
    };
    verdict().unwrap_or(Verdict::Unsure)
}
