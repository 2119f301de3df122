use super::outline::{self, Corners};
use super::{circle, conversions, size};
use bevy_math::{DQuat, DVec3, Vec2, Vec3};
use bevy_shape::*;
use raak::d3::{D3, Pose, Shape};
use raak::{Error, ErrorKind};
use raak_narrow::internal::error;
use std::f32::consts::FRAC_1_SQRT_2;

conversions! {
    D3 => Shape;
    shape: Shape => Ok(shape);
    shape: &Shape => Ok(shape.clone());
    result: Result<Shape, Error> => result;

    sphere: Sphere => Shape::sphere(sphere.radius);
    cuboid: Cuboid => Shape::cuboid(cuboid.size().x, cuboid.size().y, cuboid.size().z);
    cylinder: Cylinder => Shape::cylinder(cylinder.radius, 2.0 * cylinder.half_height);
    capsule: Capsule3d => {
        let top = size("half length", capsule.half_length)? * Vec3::Y;
        Shape::capsule(-top, top, capsule.radius)
    };
    segment: Segment3d => Shape::segment(segment.vertices[0], segment.vertices[1]);
    line: Polyline3d => tube(&line.vertices, 0.0);
    triangle: Triangle3d => Shape::hull(&triangle.vertices);
    tetrahedron: Tetrahedron => Shape::hull(&tetrahedron.vertices);
    plane: Plane3d => {
        let flat = Shape::cuboid(2.0 * plane.half_size.x, 0.0, 2.0 * plane.half_size.y)?;
        // A half turn leaves it as it is, and would take the platform's sine.
        let normal = if plane.normal.y < 2.0 * f32::EPSILON - 1.0 { DVec3::Y } else { plane.normal.as_dvec3().normalize() };
        flat.offset(Pose::new(Vec3::ZERO, DQuat::from_rotation_arc(DVec3::Y, normal).as_quat()))
    };

    cone: Cone => frustum(cone.radius, 0.0, cone.height);
    cone: ConicalFrustum => frustum(cone.radius_bottom, cone.radius_top, cone.height);
    torus: Torus => {
        let ring = level(circle("major radius", torus.major_radius)?, 0.0);
        tube(&[&ring[..], &ring[..1]].concat(), torus.minor_radius)
    };

    disc: Extrusion<Circle> => {
        let along_z = Pose::new(Vec3::ZERO, [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2]);
        Shape::cylinder(disc.base_shape.radius, 2.0 * disc.half_depth)?.offset(along_z)
    };
    slab: Extrusion<Rectangle> => {
        Shape::cuboid(slab.base_shape.size().x, slab.base_shape.size().y, 2.0 * slab.half_depth)
    };
    solid: Extrusion<CircularSector> => prisms(outline::sector(solid.base_shape)?, solid.half_depth);
    solid: Extrusion<Annulus> => {
        let base_shape = Ring::new(solid.base_shape.outer_circle, solid.base_shape.inner_circle);
        pipe(Extrusion { base_shape, half_depth: solid.half_depth })
    };
    solid: Extrusion<Ring<Circle>> => pipe(solid);
    solid: Extrusion<Ring<Rectangle>> => pipe(solid);
}

macro_rules! extrusions {
    ($($base:ty),*) => {
        conversions! {
            D3 => Shape;
            $(solid: Extrusion<$base> => prism(&solid.base_shape.corners()?, solid.half_depth);)*
            $(solid: Extrusion<Ring<$base>> => pipe(solid);)*
        }
    };
}

extrusions!(Ellipse, Rhombus, Capsule2d, Triangle2d, RegularPolygon, ConvexPolygon, CircularSegment);

/// Lays points of the plane at a height.
fn level(points: Vec<Vec2>, y: f32) -> Vec<Vec3> {
    points.into_iter().map(|point| Vec3::new(point.x, y, point.y)).collect()
}

fn frustum(bottom: f32, top: f32, height: f32) -> Result<Shape, Error> {
    let half = 0.5 * size("height", height)?;
    Shape::hull(&[level(circle("bottom radius", bottom)?, -half), level(circle("top radius", top)?, half)].concat())
}

fn prism(base: &[Vec2], half_depth: f32) -> Result<Shape, Error> {
    let half = size("half depth", half_depth)?;
    Shape::hull(&base.iter().flat_map(|corner| [corner.extend(-half), corner.extend(half)]).collect::<Vec<_>>())
}

fn prisms(bases: Vec<Vec<Vec2>>, half_depth: f32) -> Result<Shape, Error> {
    let parts = bases.iter().map(|base| Ok((prism(base, half_depth)?, Pose::IDENTITY)));
    match &parts.collect::<Result<Vec<_>, Error>>()?[..] {
        [(only, _)] => Ok(only.clone()),
        parts => Shape::compound(parts),
    }
}

/// A prism between each edge of a ring's rim and that of its hole.
fn pipe<P: Corners + Primitive2d>(solid: Extrusion<Ring<P>>) -> Result<Shape, Error> {
    let (rim, hole) = outline::ring(&solid.base_shape)?;
    let Some(hole) = hole else { return prism(&rim, solid.half_depth) };
    if hole.len() != rim.len() {
        let message = format_args!("the ring has {} corners outside and {} inside; use as many", rim.len(), hole.len());
        return Err(error(ErrorKind::InvalidValue, message));
    }
    let edges = (0..rim.len()).map(|k| (k, (k + 1) % rim.len()));
    prisms(edges.map(|(a, b)| vec![rim[a], rim[b], hole[b], hole[a]]).collect(), solid.half_depth)
}

/// A capsule from each point to the next.
fn tube(points: &[Vec3], radius: f32) -> Result<Shape, Error> {
    let capsule = |ends: &[Vec3]| Ok((Shape::capsule(ends[0], ends[1], radius)?, Pose::IDENTITY));
    Shape::compound(&points.windows(2).map(capsule).collect::<Result<Vec<_>, Error>>()?)
}
