//! What a hit in space has met on a body: which triangle, or which face of which cell.

use crate::{BodyHit, World};
use raak_narrow::d3::{D3, HitTile, HitTriangle, Shape};
use raak_narrow::internal::{Geometry, Placed};

impl World<D3> {
    /// The triangle that a cast has just hit, and the place on it. `None` if it was no triangle, or the body is gone.
    pub fn hit_triangle(&self, hit: &BodyHit<D3>) -> Option<HitTriangle> {
        let Placed { shape, pose, .. } = self.struck_by(hit)?;
        shape.hit_triangle(pose, hit.part(), hit.point(), hit.normal())
    }

    /// The cell and the face that a cast has just hit. `None` if it was no tile map, or the body is gone.
    pub fn hit_tile(&self, hit: &BodyHit<D3>) -> Option<HitTile> {
        let Placed { shape, pose, .. } = self.struck_by(hit)?;
        shape.hit_tile(pose, hit.part(), hit.normal())
    }

    /// The shape of the body or the zone. Zones may share a tag, and then it is the one nearest to the hit.
    fn struck_by(&self, hit: &BodyHit<D3>) -> Option<Placed<'_, D3>> {
        let (slot, point, mut best) = (self.bodies.slot_of(hit.body()).ok()?, Shape::point(), None);
        let distance = |placed| {
            let closest = D3::closest(Placed::whole(&point, hit.point().into()), placed, f32::INFINITY);
            closest.map_or(f32::INFINITY, |closest| closest.distance)
        };
        self.bodies.for_each_collider(slot, |collider| {
            if collider.zone.tag() == hit.zone() && best.is_none_or(|best| distance(collider.placed) < distance(best)) {
                best = Some(collider.placed);
            }
        });
        best
    }
}
