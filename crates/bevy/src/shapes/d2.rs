use super::{STEPS, circle, conversions, direction, size};
use bevy_math::Vec2;
use bevy_math::primitives::*;
use raak::{D2, Error, ErrorKind, Shape};
use raak_narrow::internal::error;
use std::f32::consts::{FRAC_PI_2, PI};

conversions! {
    D2 => Shape;
    shape: Shape => Ok(shape);
    shape: &Shape => Ok(shape.clone());
    result: Result<Shape, Error> => result;

    circle: Circle => Shape::circle(circle.radius);
    rectangle: Rectangle => Shape::rect(rectangle.size().x, rectangle.size().y);
    capsule: Capsule2d => {
        let half = size("half length", capsule.half_length)?;
        Shape::capsule([0.0, -half], [0.0, half], capsule.radius)
    };
    ellipse: Ellipse => {
        let size = 2.0 * ellipse.half_size;
        Shape::ellipse(size.x, size.y, (5e-4 * size.max_element()).max(f32::MIN_POSITIVE))
    };
    segment: Segment2d => Shape::segment(segment.vertices[0], segment.vertices[1]);
    line: Polyline2d => Shape::chain(&line.vertices);
    triangle: Triangle2d => Shape::hull(&triangle.vertices);
    rhombus: Rhombus => Shape::hull(&rhombus_corners(rhombus)?);
    polygon: RegularPolygon => Shape::hull(&regular_corners(polygon)?);
    polygon: ConvexPolygon => Shape::hull(polygon.vertices());
    polygon: Polygon => Shape::outline(&polygon.vertices);

    arc: Arc2d => Shape::chain(&arc_points(arc)?);
    segment: CircularSegment => Shape::hull(&arc_points(segment.arc)?);
    sector: CircularSector => {
        let points = [arc_points(sector.arc)?, vec![Vec2::ZERO]].concat();
        match sector.arc.half_angle {
            PI.. => Shape::circle(sector.arc.radius),
            angle if angle <= FRAC_PI_2 || sector.arc.radius == 0.0 => Shape::hull(&points),
            _ => Shape::outline(&points),
        }
    };
    annulus: Annulus => match annulus.inner_circle.radius {
        0.0 => annulus.outer_circle.into_shape(),
        inner => {
            let outer = circle("outer radius", annulus.outer_circle.radius)?;
            Shape::outline_with_holes(&outer, &[circle("inner radius", inner)?])
        }
    };
}

pub(super) fn rhombus_corners(rhombus: Rhombus) -> Result<[Vec2; 4], Error> {
    let half = rhombus.half_diagonals;
    let (x, y) = (size("half diagonal x", half.x)? * Vec2::X, size("half diagonal y", half.y)? * Vec2::Y);
    Ok([x, y, -x, -y])
}

pub(super) fn regular_corners(polygon: RegularPolygon) -> Result<Vec<Vec2>, Error> {
    size("circumradius", polygon.circumradius())?;
    if polygon.sides > 1024 {
        let message = format_args!("polygon has {} sides; use up to 1024, or a Circle", polygon.sides);
        return Err(error(ErrorKind::LimitExceeded, message));
    }
    Ok(polygon.vertices(0.0).into_iter().collect())
}

/// An arc lies evenly about +y.
fn arc_points(arc: Arc2d) -> Result<Vec<Vec2>, Error> {
    let (radius, half) = (size("radius", arc.radius)?, size("half angle", arc.half_angle)?.min(PI));
    let steps = (half / PI * f32::from(STEPS)).ceil().max(1.0);
    let angle = |k: u16| FRAC_PI_2 + half * (2.0 * f32::from(k) / steps - 1.0);
    Ok((0..=steps as u16).map(|k| radius * direction(angle(k))).collect())
}
