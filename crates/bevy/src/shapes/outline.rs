//! The corners of Bevy's flat primitives, from which rings and extrusions are made too.

use super::{STEPS, circle, direction, size};
use bevy_math::Vec2;
use bevy_shape::*;
use raak::{Error, ErrorKind};
use raak_narrow::internal::error;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// A convex primitive. Two of one kind have corners that pair up, as in Bevy's mesh of a ring.
pub(super) trait Corners {
    fn corners(&self) -> Result<Vec<Vec2>, Error>;
}

macro_rules! corners {
    ($($name:ident: $type:ty => $body:expr;)*) => {$(
        impl Corners for $type {
            fn corners(&self) -> Result<Vec<Vec2>, Error> {
                let $name = self;
                Ok($body)
            }
        }
    )*};
}

corners! {
    disc: Circle => circle("radius", disc.radius)?;
    ellipse: Ellipse => {
        let half = half_size("half size", ellipse.half_size)?;
        circle("radius", 1.0)?.into_iter().map(|point| point * half).collect()
    };
    rectangle: Rectangle => {
        let half = half_size("half size", rectangle.half_size)?;
        vec![half, half.with_x(-half.x), -half, half.with_y(-half.y)]
    };
    rhombus: Rhombus => {
        let half = half_size("half diagonal", rhombus.half_diagonals)?;
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| way * half + 0.0).into()
    };
    capsule: Capsule2d => {
        let top = size("half length", capsule.half_length)? * Vec2::Y;
        let cap = arc_points(Arc2d::new(capsule.radius, FRAC_PI_2), STEPS / 2)?;
        cap.iter().map(|&point| top + point).chain(cap.iter().map(|&point| -top - point)).collect()
    };
    triangle: Triangle2d => triangle.vertices.into();
    polygon: ConvexPolygon => polygon.vertices().into();
    polygon: RegularPolygon => {
        let (radius, sides) = (size("circumradius", polygon.circumradius())?, polygon.sides);
        if sides > 1024 {
            let message = format_args!("polygon has {sides} sides; use up to 1024, or a Circle");
            return Err(error(ErrorKind::LimitExceeded, message));
        }
        (0..sides).map(|k| radius * direction(TAU * k as f32 / sides as f32).perp()).collect()
    };
    segment: CircularSegment => arc_points(segment.arc, STEPS)?;
}

/// Points on an arc, which lies evenly about +y.
pub(super) fn arc(arc: Arc2d) -> Result<Vec<Vec2>, Error> {
    arc_points(arc, (arc.half_angle.min(PI) / PI * f32::from(STEPS)).ceil().max(1.0) as u16)
}

/// Convex pieces of a sector.
pub(super) fn sector(sector: CircularSector) -> Result<Vec<Vec<Vec2>>, Error> {
    let points = arc_points(sector.arc, STEPS)?;
    let middle = points.len() / 2;
    let fans = if sector.arc.half_angle <= FRAC_PI_2 {
        vec![&points[..]]
    } else {
        vec![&points[..=middle], &points[middle..]]
    };
    Ok(fans.into_iter().map(|fan| [fan, &[Vec2::ZERO]].concat()).collect())
}

/// The corners of a ring's rim and of its hole. A ring that is too thick to have a hole has none.
pub(super) fn ring<P: Corners + Primitive2d>(ring: &Ring<P>) -> Result<(Vec<Vec2>, Option<Vec<Vec2>>), Error> {
    let (outer, inner) = (ring.outer_shape.corners()?, ring.inner_shape.corners()?);
    let has_area = |from: &Vec2| inner.windows(2).any(|edge| (edge[0] - from).perp_dot(edge[1] - from) != 0.0);
    Ok((outer, inner.first().is_some_and(has_area).then_some(inner)))
}

fn arc_points(arc: Arc2d, steps: u16) -> Result<Vec<Vec2>, Error> {
    let (radius, half) = (size("radius", arc.radius)?, size("half angle", arc.half_angle)?.min(PI));
    let angle = |k: u16| half * (2.0 * f32::from(k) / f32::from(steps) - 1.0);
    Ok((0..=steps).map(|k| radius * direction(angle(k)).perp()).collect())
}

fn half_size(name: &str, half: Vec2) -> Result<Vec2, Error> {
    Ok(Vec2::new(size(name, half.x)?, size(name, half.y)?))
}
