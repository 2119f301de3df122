//! What both dimensions have. The parent says what `api` and a vector are.

mod bodies;
mod contacts;
mod drawing;
mod mover;
mod queries;
mod rollback;
mod shapes;

use super::api::{self, *};
use super::{Array, Outcome, Vector, all, assert_near, ball, block, tuple, turned, xy};
use std::fmt::Display;
use std::hash::Hash;
use std::iter::FusedIterator;

implements! {
    Body: [Clone + PartialEq];
    BodyHit: [Copy + PartialEq];
    BodyId: [Copy + Ord + Hash];
    Bounds: [Copy + PartialEq];
    Candidate: [Copy + Eq];
    Closest: [Copy + PartialEq];
    Contact: [Copy + PartialEq];
    ContactPoint: [Copy + PartialEq];
    Contacts: [Clone + ExactSizeIterator<Item = Contact> + FusedIterator];
    Drawing: [Copy + Default + Eq];
    Error: [Clone + Eq + std::error::Error];
    ErrorKind: [Copy + Eq + Hash];
    Filter: [Copy + Default + Eq];
    Hit: [Copy + PartialEq];
    LastHit: [Copy + PartialEq];
    Layers: [Copy + Default + Eq + Hash + Into<[u32; 2]>];
    Line: [Copy + PartialEq];
    LineKind: [Copy + Eq + Hash];
    Manifold: [Copy + PartialEq];
    MoveHit: [Copy + PartialEq];
    Moved: [Clone + PartialEq];
    Mover: [Copy + Default + PartialEq];
    Nearby: [Copy + PartialEq];
    NoContact: [Copy + PartialEq + Display];
    Overlap: [Copy + PartialEq];
    Points: [Clone + ExactSizeIterator<Item = ContactPoint>];
    Pose: [Copy + Default + PartialEq + From<Array> + From<Vector>];
    Record<'static>: [Copy];
    Report: [Copy + Default + PartialEq];
    Response: [Copy + Default + Eq + Hash];
    Shape: [Clone + PartialEq];
    Side: [Copy + Eq + Hash];
    Snapshot: [Clone + Default];
    World: [Clone + Default];
    Zone: [Clone + PartialEq];
    Zones: [Clone + Default + PartialEq];
}

/// Another crate's vector.
fn vector(x: f32, y: f32) -> Vector {
    Vector(xy(x, y))
}

/// A ball of radius 1 on the x axis.
fn ball_at(x: f32) -> Body {
    Body::new(ball(1.0).unwrap()).at(xy(x, 0.0))
}

fn world_of<const N: usize>(bodies: [Body; N]) -> (World, [BodyId; N]) {
    let mut world = World::new();
    let ids = bodies.map(|body| world.insert(body).unwrap());
    (world, ids)
}
