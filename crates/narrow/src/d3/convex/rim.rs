//! A cylinder against a slanted edge, where iteration in space would crawl along the curve.
//!
//! Seen along the edge, the edge is a point, and the cylinder is a rectangle with half an ellipse on each end.

use super::cylinder;
use super::gap::Gap;
use crate::d3::math::{sign, sqrt, unit};
use crate::d3::shapes::primitive::Cylinder;
use crate::tolerance::space::{CONVERGENCE, ROUNDING, TINY};
use glam::{DVec2, DVec3};

/// From a segment to a cylinder that it is not parallel to; `None` where rounding leaves the case in doubt.
pub(super) fn from_segment(&[start, end]: &[DVec3; 2], b: &Cylinder, noise: f64) -> Option<Gap> {
    let outline = Outline::along(start, end, b)?;
    let (side, cap) = (outline.side_gap(), b.axis * sign(b.axis.dot(outline.rising) * outline.rising.dot(outline.arm)));
    let line = outline.rim_gap(cap).filter(|rim| rim.distance > side.distance).unwrap_or(side);
    if line.distance >= -noise && (line.on_a - start).dot(line.on_a - end) <= 0.0 {
        return Some(line);
    }
    let ends = [(cylinder::from_point(start, b), end), (cylinder::from_point(end, b), start)];
    let is_nearest = |(gap, far): &&(Gap, DVec3)| gap.distance >= -noise && gap.normal.dot(*far - gap.on_a) <= noise;
    if let Some((gap, _)) = ends.iter().find(is_nearest) {
        return Some(*gap);
    }
    // They overlap. The way out is square to the segment, or else takes one end out through a cap or the side.
    let mut best = line;
    for (near, far) in [(start, end), (end, start)] {
        let side = b.outward(b.centre - near).map(|normal| (normal, b.radius));
        for (normal, half) in [(b.axis, b.half), (-b.axis, b.half)].into_iter().chain(side) {
            let distance = (b.centre - near).dot(normal) - half;
            if distance > best.distance && normal.dot(far - near) <= 0.0 {
                best = Gap { distance, normal, on_a: near };
            }
        }
    }
    (best.distance < -noise && (best.on_a - start).dot(best.on_a - end) <= 0.0).then_some(best)
}

/// A cylinder, seen along an endless line. Its gaps are from the line to the cylinder.
pub(super) struct Outline<'a> {
    cylinder: &'a Cylinder,
    /// From the cylinder's centre to a point of the line.
    arm: DVec3,
    along: DVec3,
    /// Square to the line and the axis, towards the line.
    across: DVec3,
    rising: DVec3,
}

impl<'a> Outline<'a> {
    /// `None` if the line is parallel to the axis.
    #[inline]
    pub fn along(start: DVec3, end: DVec3, cylinder: &'a Cylinder) -> Option<Self> {
        let (along, arm) = (unit(end - start)?, start - cylinder.centre);
        // The second and third products clear what rounding leaves along a nearly parallel line.
        let across = unit(along.cross(cylinder.axis).cross(along).cross(along))?;
        let across = across * sign(across.dot(arm));
        Some(Self { cylinder, arm, along, across, rising: across.cross(along) })
    }

    fn side_gap(&self) -> Gap {
        let Cylinder { axis, radius, .. } = self.cylinder;
        let ahead = self.rising.dot(self.arm) / axis.dot(self.rising) * axis.dot(self.along);
        self.gap(self.across, self.across.dot(self.arm) - radius, ahead)
    }

    /// The best way apart that leads over the rim of the cap along `up`, if there is one that its neighbours do not beat.
    #[inline]
    pub fn rim_gap(&self, up: DVec3) -> Option<Gap> {
        let (&Cylinder { radius, half, .. }, rising) = (self.cylinder, self.rising * sign(self.rising.dot(up)));
        let (sine, cosine) = (up.dot(rising), up.dot(self.along));
        let seen = DVec2::new(self.across.dot(self.arm), rising.dot(self.arm) - half * sine);
        let ellipse = DVec2::new(radius, radius * cosine.abs());
        let normal = ellipse_normal(ellipse, seen)?;
        // The ellipse's furthest point along the normal is `ellipse² normal / extent`, and the rim's own lies behind it.
        let extent = (normal * ellipse).length();
        let on_rim = if extent > 0.0 { radius * normal.y * ellipse.y / extent } else { 0.0 };
        let ahead = half * cosine - on_rim * sine * sign(cosine);
        Some(self.gap(self.across * normal.x + rising * normal.y, normal.dot(seen) - extent, ahead))
    }

    /// `ahead` is how far from the centre, along the line, the two are nearest.
    #[inline]
    fn gap(&self, outward: DVec3, distance: f64, ahead: f64) -> Gap {
        let on_a = self.cylinder.centre + self.arm + self.along * (ahead - self.arm.dot(self.along));
        Gap { distance, normal: -outward, on_a }
    }
}

/// The unit normal of an ellipse where its upper half is nearest to `point`, unless that is only at the tip. `half.x` is
/// the longer axis, and `point.x` is not negative.
///
/// The normal is `point / (half² + t)` for a `t` at which `half` times that has length 1. The inverse of that length
/// is concave and nearly straight in `t`, so Newton's method climbs to it in a few steps. It starts beside the pole at
/// `t = -half.y²`, on the side that makes the normal point up. For a point below the long axis, it may pass the top of
/// the curve without reaching 1, and then there is no such place.
fn ellipse_normal(half: DVec2, point: DVec2) -> Option<DVec2> {
    let (side, spread) = (sign(point.y), DVec2::new((half.x - half.y) * (half.x + half.y), 0.0));
    let point = point.with_y(side * point.y.abs().max(ROUNDING * ROUNDING * half.x));
    let scaled = half * point;
    let mut shift = if side > 0.0 { (scaled - spread).max_element() } else { scaled.y };
    if shift.abs() <= TINY {
        return (scaled.x <= spread.x).then_some(DVec2::Y);
    }
    for _ in 0..64 {
        let inverse = (spread + shift).recip();
        let squares = (scaled * inverse) * (scaled * inverse);
        let slope = squares.dot(inverse);
        if spread.x + shift <= 0.0 || slope * side <= 0.0 {
            return None;
        }
        let step = (sqrt(squares.element_sum()) - 1.0) * squares.element_sum() / slope;
        shift += step;
        if step * side <= 100.0 * CONVERGENCE * shift.abs() {
            break;
        }
    }
    let normal = point / (spread + shift);
    Some(normal / normal.length())
}
