#[path = "both.rs"]
mod both;

use bevy_math::primitives::*;
use bevy_math::{Isometry2d as Isometry, Vec2 as Vector};
use bevy_raak as api;
use bevy_raak::raak::{self, D2 as D};

fn xy(x: f32, y: f32) -> Vector {
    Vector::new(x, y)
}

fn ball(radius: f32) -> Circle {
    Circle::new(radius)
}

shapes!(Annulus, Arc2d, Capsule2d, Circle, CircularSector, CircularSegment, ConvexPolygon, Ellipse, Polygon);
shapes!(Polyline2d, Rectangle, RegularPolygon, Rhombus, Segment2d, Triangle2d);
