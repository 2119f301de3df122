use super::d2::{regular_corners, rhombus_corners};
use super::{circle, conversions, size};
use bevy_math::primitives::*;
use bevy_math::{Quat, Vec2, Vec3};
use raak::Error;
use raak::d3::{D3, Pose, Shape};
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
        flat.offset(Pose::new(Vec3::ZERO, Quat::from_rotation_arc(Vec3::Y, *plane.normal)))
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
    solid: Extrusion<Triangle2d> => prism(&solid.base_shape.vertices, solid.half_depth);
    solid: Extrusion<Rhombus> => prism(&rhombus_corners(solid.base_shape)?, solid.half_depth);
    solid: Extrusion<RegularPolygon> => prism(&regular_corners(solid.base_shape)?, solid.half_depth);
    solid: Extrusion<ConvexPolygon> => prism(solid.base_shape.vertices(), solid.half_depth);
}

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

/// A capsule from each point to the next.
fn tube(points: &[Vec3], radius: f32) -> Result<Shape, Error> {
    let capsule = |ends: &[Vec3]| Ok((Shape::capsule(ends[0], ends[1], radius)?, Pose::IDENTITY));
    Shape::compound(&points.windows(2).map(capsule).collect::<Result<Vec<_>, Error>>()?)
}
