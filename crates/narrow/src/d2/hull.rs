//! Convex hulls, and the check that a ring of points is one.

use super::Aabb;
use super::affine::Affine;
use super::math::{box_around, double_area, left_to_right, length, nearest_on_segment, orientation};
use crate::check::Shown;
use crate::error::error;
use crate::scalar::{max, sqrt};
use crate::tolerance::plane::IN_LINE;
use crate::{Error, ErrorKind, check};
use alloc::vec::Vec;
use glam::{DVec2, Vec2};
use smallvec::SmallVec;

/// Points that stay off the heap if they are no more than those of a stretched capsule or rounded box.
pub(crate) type Ring = SmallVec<[Vec2; 96]>;

/// The corners of the hull, counter-clockwise from the leftmost. Collinear points give two, and equal points one.
///
/// Andrew's monotone chain: of the sorted points, keep those that turn left, once forwards and once back.
pub(crate) fn hull_of(points: impl IntoIterator<Item = Vec2>) -> Ring {
    let mut sorted: Ring = points.into_iter().collect();
    sorted.sort_unstable_by(|&a, &b| left_to_right(a, b));
    sorted.dedup();
    if sorted.len() < 3 {
        return sorted;
    }
    let mut corners = Ring::new();
    for _ in 0..2 {
        let start = corners.len();
        for &point in &sorted {
            while matches!(corners[start..], [.., a, b] if orientation(a, b, point) <= 0.0) {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        sorted.reverse();
    }
    corners
}

/// The tight box around the image of a hull and all within `radius` of it. The image of a circle spans, along each axis,
/// its radius times the length of that row of the map.
pub(crate) fn hull_bounds(corners: &[Vec2], radius: f32, map: &Affine) -> Aabb {
    let core = box_around(corners.iter().map(|&corner| map.point(corner).as_vec2()));
    let rows = || (map.x * map.x + map.y * map.y).map(sqrt);
    let scale = if radius == 0.0 { DVec2::ZERO } else { map.even_scale().map_or_else(rows, DVec2::splat) };
    let half = (scale * f64::from(radius)).as_vec2();
    Aabb { min: core.min - half, max: core.max + half }
}

/// Refuses a ring that does not go once round its hull, give or take the rounding of its points.
pub(crate) fn check_follows(ring: &[Vec2], hull: &[Vec2]) -> Result<(), Error> {
    if hull.len() < 3 || ring == hull {
        return Ok(());
    }
    let size = hull.iter().fold(0.0, |size, corner| max(size, corner.abs().max_element()));
    let rounding = f64::from(IN_LINE * size);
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

/// Refuses a point that is not finite or is past the limit.
pub(crate) fn checked_points<P: Copy + Into<[f32; 2]>>(points: &[P]) -> Result<Vec<Vec2>, Error> {
    let checked = |(index, &point): (usize, &P)| check::point(format_args!("point {index}"), Vec2::from(point.into()));
    points.iter().enumerate().map(checked).collect()
}
