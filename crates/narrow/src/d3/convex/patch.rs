//! The face, edge or corner that a core turns towards another.

use super::{Core, Cuboid, Cylinder};
use crate::d3::frame::{greatest, perpendicular, sign};
use crate::d3::hull::MAX_FACE_CORNERS;
use core::f64::consts::FRAC_1_SQRT_2;
use glam::DVec3;
use smallvec::SmallVec;

/// Room for one face cut by another.
pub(super) type Corners = SmallVec<[DVec3; 2 * MAX_FACE_CORNERS]>;

/// Fills `corners` with the side that faces `direction`. For a face, gives the normal that they run anticlockwise around.
pub(super) fn facing(core: &Core, direction: DVec3, corners: &mut Corners) -> Option<DVec3> {
    let normal = match core {
        Core::Point(point) => {
            corners.push(*point);
            None
        }
        Core::Segment(ends) => {
            corners.extend_from_slice(ends);
            None
        }
        Core::Triangle(triangle) => {
            corners.extend_from_slice(&triangle.corners);
            Some(triangle.normal)
        }
        Core::Cuboid(cuboid) => Some(of_cuboid(cuboid, direction, corners)),
        Core::Cylinder(cylinder) => Some(of_cylinder(cylinder, direction, corners)),
        Core::Hull(hull, frame) => {
            let local = frame.unrotate(direction);
            let face = &hull.faces()[greatest(hull.faces().iter().map(|face| face.normal.dot(local))).0];
            hull.outline(face).for_each(|corner| corners.push(frame.point(corner)));
            Some(frame.rotate(face.normal))
        }
    };
    normal.filter(|_| corners.len() > 2)
}

fn of_cuboid(Cuboid { frame, half }: &Cuboid, direction: DVec3, corners: &mut Corners) -> DVec3 {
    let local = frame.unrotate(direction);
    let (k, _) = greatest(local.abs().to_array());
    let centre = frame.origin + frame.axes[k] * (half[k] * sign(local[k]));
    let [u, v] = [(k + 1) % 3, (k + 2) % 3].map(|axis| frame.axes[axis] * half[axis]);
    corners.extend_from_slice(&[centre + u + v, centre - u - v]);
    if u != DVec3::ZERO && v != DVec3::ZERO {
        corners.insert(1, centre - u + v);
        corners.push(centre + u - v);
    }
    frame.axes[k]
}

/// A line on the side, or an octagon in a cap with one corner at the rim's furthest point.
fn of_cylinder(cylinder: &Cylinder, direction: DVec3, corners: &mut Corners) -> DVec3 {
    let rise = cylinder.axis.dot(direction);
    let cap = cylinder.axis * (cylinder.half * sign(rise));
    let u = cylinder.outward(direction).unwrap_or_else(|| perpendicular(cylinder.axis)) * cylinder.radius;
    if rise.abs() < FRAC_1_SQRT_2 || cylinder.radius == 0.0 {
        corners.extend_from_slice(&[cylinder.centre + u + cap, cylinder.centre + u - cap]);
    } else {
        let v = cylinder.axis.cross(u);
        let spokes = [u, (u + v) * FRAC_1_SQRT_2, v, (v - u) * FRAC_1_SQRT_2];
        corners.extend(spokes.into_iter().chain(spokes.map(|spoke| -spoke)).map(|spoke| cylinder.centre + cap + spoke));
    }
    cylinder.axis
}
