//! Two chains that cross right at a joint, where each segment only touches the other chain.

use super::Surface;
use crate::d2::convex::Frame;
use crate::d2::gap::Gap;
use crate::d2::math::{length, nearest_on_segment};
use crate::d2::search::{GO_ON, Search};
use glam::DVec2;
use smallvec::SmallVec;

/// If `b` goes from one side of `a` to the other at `joint`: a way apart in `b`'s frame, and the part of `b` there.
/// `joint` is in `a`'s frame, which is `seen` from `b`'s.
pub(in crate::d2) fn crossing(a: &dyn Surface, joint: DVec2, seen: &Frame, b: &dyn Surface) -> Option<(Gap, u32)> {
    let point = seen.place(joint);
    let others = Some(spokes(b, point)).filter(|others| others.len() > 1)?;
    let [(first, _), (second, _)] = spokes(a, joint)[..] else { return None };
    let (first, second) = (seen.rotation.rotate(first), seen.rotation.rotate(second));
    let is_between = |from: DVec2, to: DVec2, spoke: DVec2| {
        let (is_after, is_before) = (from.perp_dot(spoke) > 0.0, spoke.perp_dot(to) > 0.0);
        if from.perp_dot(to) >= 0.0 { is_after && is_before } else { is_after || is_before }
    };
    let within = |from, to| others.iter().copied().find(|&(spoke, _)| is_between(from, to, spoke));
    let (left, right) = (within(first, second)?, within(second, first)?);
    let (spoke, part) = if left.0.length_squared() <= right.0.length_squared() { left } else { right };
    Some((Gap { distance: -length(spoke), normal: -spoke / length(spoke), point, face: None }, part))
}

/// The ways from a point to the ends of the facets that hold it, with their parts.
fn spokes(surface: &dyn Surface, point: DVec2) -> SmallVec<[(DVec2, u32); 4]> {
    let (grain, mut found) = (surface.grain(), SmallVec::new());
    surface.facets(&Search::new(point, DVec2::splat(grain)), &mut |facet| {
        let ends = [0, 1].map(|k| facet.shape.corner(k) - point);
        if length(nearest_on_segment(ends[0], ends[1], DVec2::ZERO)) <= grain {
            found.extend(ends.into_iter().filter(|&end| length(end) > grain).map(|end| (end, facet.part)));
        }
        GO_ON
    });
    found
}
