use super::outline::{self, Corners};
use super::{IntoShape, conversions, size};
use bevy_math::Vec2;
use bevy_shape::*;
use raak::{D2, Error, Shape};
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
    rhombus: Rhombus => Shape::hull(&rhombus.corners()?);
    polygon: RegularPolygon => Shape::hull(&polygon.corners()?);
    polygon: ConvexPolygon => Shape::hull(polygon.vertices());
    polygon: Polygon => Shape::outline(&polygon.vertices);

    arc: Arc2d => Shape::chain(&outline::arc(arc)?);
    segment: CircularSegment => Shape::hull(&outline::arc(segment.arc)?);
    sector: CircularSector => {
        let points = [outline::arc(sector.arc)?, vec![Vec2::ZERO]].concat();
        match sector.arc.half_angle {
            PI.. => Shape::circle(sector.arc.radius),
            angle if angle <= FRAC_PI_2 || sector.arc.radius == 0.0 => Shape::hull(&points),
            _ => Shape::outline(&points),
        }
    };
    annulus: Annulus => Ring::new(annulus.outer_circle, annulus.inner_circle).into_shape();
    ring: Ring<Circle> => pierced(ring);
    ring: Ring<Ellipse> => pierced(ring);
    ring: Ring<Rectangle> => pierced(ring);
    ring: Ring<Rhombus> => pierced(ring);
    ring: Ring<Capsule2d> => pierced(ring);
    ring: Ring<Triangle2d> => pierced(ring);
    ring: Ring<RegularPolygon> => pierced(ring);
    ring: Ring<ConvexPolygon> => pierced(ring);
    ring: Ring<CircularSegment> => pierced(ring);
}

fn pierced<P: Corners + Primitive2d + IntoShape<D2>>(ring: Ring<P>) -> Result<Shape, Error> {
    match outline::ring(&ring)? {
        (rim, Some(hole)) => Shape::outline_with_holes(&rim, &[hole]),
        (_, None) => ring.outer_shape.into_shape(),
    }
}
