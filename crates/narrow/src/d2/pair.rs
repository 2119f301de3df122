//! Contacts and nearest points of any two shapes.

use super::convex::{Convex, Frame};
use super::gap::Gap;
use super::quick::{self, Verdict};
use super::{Placed, RawClosest, RawManifold};

#[inline]
pub(super) fn contact(a: Placed<'_>, b: Placed<'_>, margin: f32) -> Option<RawManifold> {
    match quick::contact(a.shape, &a.pose, b.shape, &b.pose, margin) {
        Verdict::Apart => None,
        Verdict::Touching(manifold) => Some(manifold),
        Verdict::Unsure => exact_contact(&a, &b, margin),
    }
}

#[inline(never)]
fn exact_contact(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<RawManifold> {
    let (a, b) = (Convex::of(a.shape, Frame::of(&a.pose))?, Convex::of(b.shape, Frame::of(&b.pose))?);
    let gap = Gap::between(&a, &b);
    gap.is_within(margin).then(|| gap.manifold(&a, &b, margin, &Frame::IDENTITY))
}

pub(super) fn closest(a: Placed<'_>, b: Placed<'_>, limit: f32) -> Option<RawClosest> {
    let (a, b) = (Convex::of(a.shape, Frame::of(&a.pose))?, Convex::of(b.shape, Frame::of(&b.pose))?);
    Some(Gap::between(&a, &b).closest(&Frame::IDENTITY)).filter(|closest| closest.distance <= limit)
}
