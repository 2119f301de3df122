//! The bodies of a crowd, as one tick's separation sees them.

use super::blockers::{Blockers, at_start};
use alloc::vec::Vec;
use raak_narrow::internal::{Aabb, Block, Vector, error};
use raak_narrow::{Error, ErrorKind};
use raak_world::{BodyHit, BodyId, Record, Space, World};

/// A move of more than this many widths is a leap, which passes the others.
const MAX_STRIDE: f32 = 4.0;

/// What a member's neighbours read of it, within one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct Member<V> {
    pub start: V,
    /// The move that it wants.
    pub wish: V,
    /// Half the sides of a box, and a radius around that. For a shape that is no such block they are its box, and -1.
    pub half: V,
    pub radius: f32,
    pub weight: f32,
}

/// The rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detail<V> {
    pub id: BodyId,
    /// The move that the game wrote.
    pub asked: V,
    /// The box around it, from its position.
    pub extent: Aabb<V>,
    pub width: f32,
    /// The moves that it may make.
    pub region: Aabb<V>,
}

#[derive(Default)]
pub(super) struct Members<D: Space> {
    /// Ascending by id.
    pub all: Vec<Member<D::Vector>>,
    pub details: Vec<Detail<D::Vector>>,
    /// Where blockers end the leaps.
    pub stopped_leaps: Vec<(BodyId, D::Vector)>,
    ids: Vec<BodyId>,
}

impl<V: Vector> Member<V> {
    /// The box around the positions on its wish, from its start.
    #[inline]
    pub fn course(&self) -> Aabb<V> {
        Aabb { min: self.wish.min(V::ZERO), max: self.wish.max(V::ZERO) }
    }

    /// How far to the side of that it may end.
    #[inline]
    pub fn padding(&self, width: f32) -> f32 {
        0.5 * width + 0.25 * self.wish.abs().max_element()
    }
}

impl<V: Vector> Detail<V> {
    /// The move, cut short if it leaves the region.
    #[inline(always)]
    pub fn within_region(&self, made: V) -> V {
        if made.is_between(self.region.min, self.region.max) {
            return made;
        }
        let side = |k: usize| if made[k] > 0.0 { self.region.max[k] } else { -self.region.min[k] };
        made / V::from_fn(|k| made[k].abs() / side(k)).max_element()
    }

    /// A vector of its own within the unit ball, across `up`, by which bodies on one spot part.
    pub fn drift(&self, up: V) -> V {
        // SplitMix64.
        let mut state = self.id.to_bits();
        let mut random = || {
            state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 40) as f32 / (1 << 23) as f32 - 1.0
        };
        loop {
            let vector = V::from_fn(|_| random());
            if vector.dot(vector) <= 1.0 {
                return across(vector, up);
            }
        }
    }
}

/// The part of a vector across `up`, which is a unit vector or zero.
#[inline(always)]
pub(super) fn across<V: Vector>(vector: V, up: V) -> V {
    vector - up * vector.dot(up)
}

impl<D: Space> Members<D> {
    pub fn gather(
        &mut self,
        world: &World<D>,
        blockers: Blockers,
        mut factor: impl FnMut(Record<'_, D>) -> Result<f32, Error>,
    ) -> Result<(), Error> {
        self.all.clear();
        self.details.clear();
        self.stopped_leaps.clear();
        world.list_on(blockers.crowd, None, usize::MAX, &mut self.ids);
        for body in self.ids.iter().filter_map(|&id| world.record(id)).filter(|body| blockers.is_member(body)) {
            let (id, form) = (body.id(), at_start(&body));
            let ball = D::as_ball(form.shape).map(|radius| Block { half: D::Vector::ZERO, radius });
            let (block, extent) = match ball.or_else(|| D::as_block(form)) {
                Some(block) => (block, Aabb::around(D::Vector::ZERO, block.half + D::Vector::splat(block.radius))),
                None if D::is_convex(form.shape) => {
                    let extent = D::extent(form.shape, &form.pose);
                    (Block { half: extent.size() * 0.5, radius: -1.0 }, extent)
                }
                None => return Err(not_convex(id)),
            };
            let (start, size) = (D::position(&form.pose), extent.size());
            let width = (-(-size).max_element()).max(size.max_element() / 16.0).max(1e-9);
            let weight = (0..D::Vector::AXES).fold(factor(body)?, |all, k| all * size[k].max(width)).clamp(1e-30, 1e30);
            let asked = D::position(&body.pose()) - start;
            let (mut wish, length) = (asked, asked.abs().max_element());
            if length > MAX_STRIDE * width {
                match blockers.first_hit(world, &body, asked) {
                    Some(hit) if hit.started_inside() => wish = asked * (MAX_STRIDE * width / length),
                    hit => {
                        // One that is at the wall already stays where it is, to the bit.
                        let end = |hit: BodyHit<D>| {
                            if hit.time() * length > width / 1024.0 { hit.position().into() } else { start }
                        };
                        self.stopped_leaps.extend(hit.map(|hit| (id, end(hit))));
                        continue;
                    }
                }
            }
            let member = Member { start, wish, half: block.half, radius: block.radius, weight };
            self.details.push(Detail {
                id,
                asked,
                extent,
                width,
                region: member.course().grown(member.padding(width)),
            });
            self.all.push(member);
        }
        Ok(())
    }
}

#[cold]
fn not_convex(id: BodyId) -> Error {
    let message =
        format_args!("the shape of {id:?} is not convex; give a body in a crowd a box, a ball, a capsule or a hull");
    error(ErrorKind::NotConvex, message)
}
