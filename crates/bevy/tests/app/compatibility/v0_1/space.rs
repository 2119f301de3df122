#[path = "both.rs"]
mod both;

use bevy_math::primitives::*;
use bevy_math::{Isometry3d as Isometry, Vec3 as Vector};
use bevy_raak::d3 as api;
use bevy_raak::raak::d3::{self as raak, D3 as D};

fn xy(x: f32, y: f32) -> Vector {
    Vector::new(x, y, 0.0)
}

fn ball(radius: f32) -> Sphere {
    Sphere::new(radius)
}

shapes!(Capsule3d, Cone, ConicalFrustum, Cuboid, Cylinder, Plane3d, Polyline3d, Segment3d, Sphere, Tetrahedron);
shapes!(Torus, Triangle3d, Extrusion<Circle>, Extrusion<ConvexPolygon>, Extrusion<Rectangle>);
shapes!(Extrusion<RegularPolygon>, Extrusion<Rhombus>, Extrusion<Triangle2d>);
