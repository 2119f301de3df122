//! Convex hulls, and the check that a ring of points is one.

use super::math::{double_area, left_to_right, length, most, nearest_on_segment, orientation};
use crate::check::Shown;
use crate::error::error;
use crate::{Error, ErrorKind};
use alloc::vec::Vec;
use glam::Vec2;

/// The corners of the hull, counter-clockwise from the leftmost. Collinear points give two, and equal points one.
pub(super) fn hull_of(points: &[Vec2]) -> Vec<Vec2> {
    let mut sorted = points.to_vec();
    sorted.sort_unstable_by(|&a, &b| left_to_right(a, b));
    sorted.dedup();
    if sorted.len() < 3 {
        return sorted;
    }
    let mut corners = half_hull(sorted.iter());
    corners.extend(half_hull(sorted.iter().rev()));
    corners
}

/// The corners that turn left on the way through sorted points, without the last.
fn half_hull<'a>(sorted: impl Iterator<Item = &'a Vec2>) -> Vec<Vec2> {
    let mut corners = Vec::new();
    for &point in sorted {
        while matches!(corners[..], [.., a, b] if orientation(a, b, point) <= 0.0) {
            corners.pop();
        }
        corners.push(point);
    }
    corners.pop();
    corners
}

/// Refuses a ring that does not go once round its hull, give or take the rounding of its points.
pub(super) fn check_follows(ring: &[Vec2], hull: &[Vec2]) -> Result<(), Error> {
    if hull.len() < 3 || ring == hull {
        return Ok(());
    }
    let size = hull.iter().fold(0.0, |size, corner| most(size, corner.abs().max_element()));
    let rounding = f64::from(4.0 * f32::EPSILON * size);
    let corner = |k: usize| hull[k % hull.len()].as_dvec2();
    let step = if double_area(ring) < 0.0 { ring.len() - 1 } else { 1 };
    let mut index = ring.iter().position(|&point| point == hull[0]).unwrap_or(0);
    let (mut edge, mut previous) = (0, corner(0));
    for _ in 0..ring.len() {
        index = (index + step) % ring.len();
        let point = ring[index].as_dvec2();
        while length(point - nearest_on_segment(corner(edge), corner(edge + 1), point)) > rounding {
            edge += 1;
            let passed = nearest_on_segment(previous, point, corner(edge));
            if edge > hull.len() || length(passed - corner(edge)) > 2.0 * rounding {
                let shown = Shown(ring[index]);
                return Err(error(
                    ErrorKind::NotConvex,
                    format_args!(
                        "polygon is not convex at point {index} {shown}; use Shape::outline for concave shapes"
                    ),
                ));
            }
        }
        previous = point;
    }
    Ok(())
}
