use super::Aabb;
use super::math::{box_around, most, reach_of, turned_box};
use alloc::vec::Vec;
use glam::Vec2;

/// What bounds a shape of several parts: the hull of the corners for each radius.
#[derive(Debug)]
pub(super) struct Envelope {
    hulls: Vec<(Vec<Vec2>, f32)>,
    /// When not turned.
    pub bounds: Aabb,
    pub reach: f32,
}

impl Envelope {
    pub fn new(hulls: Vec<(Vec<Vec2>, f32)>) -> Self {
        let reach = hulls.iter().fold(0.0, |reach, (corners, radius)| most(reach, reach_of(corners, *radius)));
        Self { bounds: box_around_hulls(&hulls, Vec2::X), hulls, reach }
    }

    pub fn extent(&self, rotation: Vec2) -> Aabb {
        if rotation == Vec2::X { self.bounds } else { box_around_hulls(&self.hulls, rotation) }
    }
}

fn box_around_hulls(hulls: &[(Vec<Vec2>, f32)], rotation: Vec2) -> Aabb {
    hulls.iter().fold(box_around([]), |all, (corners, radius)| all.union(&turned_box(corners, rotation).grown(*radius)))
}
