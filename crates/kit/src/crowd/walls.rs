//! What blocks a crowd, as planes around each member.

use super::blockers::{Blockers, at_start};
use super::member::{Detail, Member, across};
use alloc::vec::Vec;
use glam::DVec3;
use raak_narrow::internal::{Plane, Vector, Vicinity};
use raak_world::{BodyId, Space, World};

/// Keeps a member out of one convex part, or of several that lie behind one plane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall<V> {
    /// Out of the part.
    normal: V,
    /// The move that gains 1 along the normal.
    way_out: V,
    /// How far along the normal a move should end, and how far it must if it goes anywhere.
    wanted: f32,
    limit: f32,
}

/// The nearest move that keeps out of some walls, by alternating projections. Where those are slow, it is cut short.
#[inline]
pub(super) fn keep_out<V: Vector>(mut made: V, walls: &[Wall<V>]) -> V {
    for _ in 0..if walls.len() > 1 { 8 } else { 1 } {
        let before = made;
        walls.iter().for_each(|wall| made += wall.way_out * (wall.wanted - wall.normal.dot(made)).max(0.0));
        if made == before {
            return made;
        }
    }
    let breaches =
        walls.iter().map(|wall| (wall.limit.min(0.0), wall.normal.dot(made))).filter(|(limit, way)| way < limit);
    let made = made * breaches.fold(1.0, |fraction: f32, (limit, way)| fraction.min(limit / way));
    if walls.iter().any(|wall| wall.limit > 0.0 && wall.normal.dot(made) < wall.limit) { V::ZERO } else { made }
}

/// Shortens the part of a move along `up` that goes into a floor or a ceiling.
pub(super) fn keep_off_floors<V: Vector>(wish: V, up: V, walls: &[Wall<V>]) -> V {
    walls.iter().fold(wish, |wish, wall| {
        let (rise, excess) = (up * wish.dot(up), wall.wanted - wall.normal.dot(wish));
        let inward = -wall.normal.dot(rise);
        if excess > 0.0 && inward > 0.0 { wish - rise * (excess / inward).min(1.0) } else { wish }
    })
}

/// A part near a member.
struct Part {
    plane: Plane,
    /// How far its body has moved in this tick.
    motion: DVec3,
    /// The only side from which it blocks, if it is one-way.
    side: Option<DVec3>,
    place: usize,
}

/// The buffers for finding one member's walls.
#[derive(Default)]
pub(super) struct Survey<D: Space> {
    vicinity: D::Vicinity<'static>,
    parts: Vec<Part>,
    kept: Vec<Plane>,
}

impl<D: Space> Survey<D> {
    /// Adds the walls of the blockers `near` to a list.
    pub fn add_walls(
        &mut self,
        (world, blockers): (&World<D>, Blockers),
        (member, detail): (&Member<D::Vector>, &Detail<D::Vector>),
        near: impl Iterator<Item = BodyId>,
        up: D::Vector,
        walls: &mut Vec<Wall<D::Vector>>,
    ) {
        let Some(body) = world.record(detail.id) else { return };
        let (form, mut vicinity) = (at_start(&body), core::mem::take(&mut self.vicinity).recycled());
        // The gap that it keeps is more than the rounding of its position.
        let skin = (detail.width / 2048.0).max(4.0 * f32::EPSILON * (member.start.abs().max_element() + detail.width));
        let (extent, course) = (detail.extent, detail.region.grown(2.0 * skin));
        let (region, skin) = ([extent.min + course.min, extent.max + course.max].map(widen), f64::from(skin));
        vicinity.set_body(form);
        self.parts.clear();
        for other in near.filter_map(|id| world.record(id)) {
            let motion = widen(D::position(&other.pose())) - widen(D::position(&other.previous_pose()));
            world.for_each_target(other.id(), &blockers.filter(), |target| {
                let of_body = target.one_way.map(|side| widen(D::rotate(&target.placed.pose, side)));
                if blockers.blocks(&body, &other, target.candidate) {
                    vicinity.gather(target.placed, DVec3::ZERO, region, |_, side| {
                        self.parts.push(Part {
                            plane: Plane::default(),
                            motion,
                            side: side.or(of_body),
                            place: self.parts.len(),
                        });
                        true
                    });
                }
            });
        }

        // A part that moves is judged in its own frame, where the member starts as far ahead as the part has gone.
        self.parts.iter_mut().for_each(|part| part.plane = vicinity.separation(part.place, part.motion).plane);
        self.parts.sort_unstable_by(|a, b| b.plane.offset.total_cmp(&a.plane.offset).then(a.place.cmp(&b.place)));
        self.kept.clear();
        for &Part { plane, motion, side, place } in &self.parts {
            // The side of the next tile along a wall is behind the plane of this one, and must not catch the member.
            let hides = |kept: &Plane| vicinity.plane(place, kept.normal).offset <= kept.offset + skin / 4.0;
            if !self.kept.iter().any(hides) {
                let plane =
                    plane_along(plane, [motion, widen(member.wish)], skin, |at| vicinity.separation(place, at).plane);
                let is_open = |side: DVec3| side.normalize().dot(plane.normal) < 0.4 || plane.gap(motion) < -2.0 * skin;
                if !side.is_some_and(is_open) {
                    self.kept.extend((plane.offset <= skin).then_some(plane));
                    walls.push(Wall::new(plane, skin, up));
                }
            }
        }
        self.vicinity = vicinity.recycled();
    }
}

/// A part's plane with the start of a way in front of it, and as much of the way as can be. It is found by conservative
/// advancement from `plane`, the nearest to the start, and by bisection once that has passed the part.
fn plane_along(mut plane: Plane, [from, to]: [DVec3; 2], skin: f64, nearest: impl Fn(DVec3) -> Plane) -> Plane {
    let (mut near, mut far) = (0.0f64, None::<f64>);
    for _ in 0..8 {
        let (start, end) = (plane.gap(from) - skin, plane.gap(to) - skin);
        let fraction = far.map_or(start / (start - end), |far| near.midpoint(far));
        if start <= 0.0 || end >= 0.0 || fraction < near + 1e-3 {
            break;
        }
        match nearest(from.lerp(to, fraction)) {
            next if next.gap(from) >= skin => (plane, near) = (next, fraction),
            _ => far = Some(fraction),
        }
    }
    plane
}

impl<V: Vector> Wall<V> {
    fn new(plane: Plane, skin: f64, up: V) -> Self {
        let (normal, gap) = (V::from_fn(|k| plane.normal[k] as f32), -plane.offset);
        // Sliding along an axis is exact, so there a member fits a gap as wide as itself.
        let is_along_axis = plane.normal.abs().element_sum() == 1.0 && plane.normal.abs().max_element() == 1.0;
        let clearance = if is_along_axis && gap >= 0.0 { gap.min(skin) } else { skin };
        // From a mere touch, rounding would take it in unless it gains some room. One that is in goes no deeper.
        let limit = if gap >= -skin { 0.5 * clearance - gap } else { 0.0 };
        let horizontal = across(normal, up);
        let way_out = if horizontal.dot(horizontal) > 0.01 { horizontal / horizontal.dot(horizontal) } else { normal };
        Self { normal, way_out, wanted: (clearance - gap) as f32, limit: limit as f32 }
    }
}

fn widen<V: Vector>(vector: V) -> DVec3 {
    DVec3::from_array(core::array::from_fn(|k| if k < V::AXES { vector[k].into() } else { 0.0 }))
}
