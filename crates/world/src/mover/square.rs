//! The quick way through the commonest move: an upright box, ball or capsule among full tiles and upright boxes.
//!
//! Each of those keeps the body's position out of a box, so the move is a point's. It is exact as long as the body
//! meets only flat faces squarely. Anything else, from a corner to a moving floor, is left to the general stages.

use super::figure::Figure;
use super::neighbours::filter_for;
use super::plan::Plan;
use super::planes::is_along_axis;
use super::scene::blocks;
use super::slopes::Slopes;
use super::{MoveHit, Mover};
use crate::bodies::{Collider, Flags};
use crate::{Candidate, Space, World};
use raak_narrow::internal::{Aabb, Block, Vector};

const CAPACITY: usize = 12;
const MAX_HITS: usize = 8;

/// A tile or a box, as the positions that it keeps the body out of.
#[derive(Clone, Copy, Default)]
struct Bar<V> {
    bounds: Aabb<V>,
    slot: u32,
    part: u32,
}

/// A side of a bar that the body is at.
#[derive(Clone, Copy)]
struct Face {
    bar: usize,
    axis: usize,
    /// Of its normal: 1 or -1.
    sign: f32,
}

impl Face {
    #[inline]
    fn normal<V: Vector>(self) -> V {
        V::from_fn(|k| if k == self.axis { self.sign } else { 0.0 })
    }
}

pub(super) struct Square<'a, D: Space> {
    world: &'a World<D>,
    slot: u32,
    mover: &'a Mover<D>,
    slopes: Slopes<D::Vector>,
    figure: &'a Figure<'a, D>,
    block: Block<D::Vector>,
    skin: f32,
    bars: [Bar<D::Vector>; CAPACITY],
    count: usize,
}

impl<'a, D: Space> Square<'a, D> {
    /// Fills in a blank plan. After `None` it is of no use.
    #[inline]
    pub fn plan(
        world: &'a World<D>,
        slot: u32,
        delta: D::Vector,
        mover: &'a Mover<D>,
        figure: &'a Figure<'a, D>,
        plan: &mut Plan<D>,
    ) -> Option<()> {
        let (start, slopes) = (figure.start(), plan.moved.slopes);
        let (block, skin) = (D::as_block(figure.at(start))?, figure.skin(start));
        let is_square = (!slopes.has_up() || is_along_axis(slopes.up)) && !figure.is_thin(start);
        is_square.then_some(())?;
        let mut square = Self { world, slot, mover, slopes, figure, block, skin, bars: Default::default(), count: 0 };
        square.gather(start, start + delta)?;
        let end = square.slide(start, delta, plan)?;
        square.feel(end, plan)?;
        let may_snap = slopes.has_up() && plan.moved.floor.is_none() && slopes.rise(delta) <= 0.0;
        if may_snap && (plan.moved.hits.iter().any(|hit| hit.is_floor) || square.has_floor_near(start)) {
            let below = end - slopes.up * mover.snap_distance(&slopes, delta, end - start, skin);
            square.gather(end, below)?;
            square.bars().all(|bar| entry(&bar.bounds, end, below - end).is_none()).then_some(())?;
        }
        (plan.moved.position, plan.reach) = (end, 2.0 * skin);
        Some(())
    }

    fn bars(&self) -> impl Iterator<Item = &Bar<D::Vector>> {
        self.bars[..self.count].iter()
    }

    /// Lists all that is near a straight move.
    fn gather(&mut self, from: D::Vector, to: D::Vector) -> Option<()> {
        let region = self.figure.bounds(from).union(&self.figure.bounds(to)).grown(3.0 * self.skin);
        let (world, mut is_square) = (self.world, true);
        self.count = 0;
        world.for_each_near(region, &filter_for(world, self.slot), |collider| {
            is_square =
                is_square && (!world.could_meet(self.slot, self.candidate(collider)) || self.add(collider, &region));
        });
        (is_square && self.count <= CAPACITY).then_some(())
    }

    /// Returns whether the collider is plain enough, or out of the way.
    #[inline]
    fn add(&mut self, collider: &Collider<'_, D>, region: &Aabb<D::Vector>) -> bool {
        let (bodies, slot, block) = (&self.world.bodies, collider.slot, self.block);
        if self.bars().any(|bar| bar.slot == slot) && collider.zone.tag().is_none() {
            return true;
        }
        let centre = D::position(&collider.placed.pose);
        let is_plain = blocks(self.mover, collider)
            && collider.zone.tag().is_none()
            && self.figure.grain(centre) <= 4.0 * self.skin
            && bodies.extra(slot).is_none_or(|extra| extra.one_way.is_none());
        let mut is_empty = true;
        let mut push = |bounds, part| {
            if let Some(bar) = self.bars.get_mut(self.count) {
                *bar = Bar { bounds, slot, part };
            }
            (self.count, is_empty) = (self.count + 1, false);
        };
        let is_square = match D::as_block(collider.placed) {
            Some(other) if is_plain && other.radius == 0.0 => {
                if Aabb::around(centre, other.half).touches(region) {
                    push(block.kept_off(centre, other.half), 0);
                }
                true
            }
            _ => D::full_tiles(collider.placed, region, &block, push),
        };
        let is_listed = is_square && (is_plain || is_empty);
        self.count <= CAPACITY && (is_listed || (is_empty && !bodies.bounds(slot).touches(region)))
    }

    /// Returns where the body ends. Each hit takes one axis from its move, until it has got on and hits something else.
    fn slide(&self, mut position: D::Vector, mut wish: D::Vector, plan: &mut Plan<D>) -> Option<D::Vector> {
        let (mut goal, mut is_stopped) = (position + wish, [false; 3]);
        for _ in 0..MAX_HITS {
            let (motion, mut first, mut doubt) = (goal - position, None::<(f32, Face)>, f32::INFINITY);
            for (at, bar) in self.bars().enumerate() {
                (gaps(&bar.bounds, position).max_element() >= 0.0).then_some(())?;
                let Some((time, axis)) = entry(&bar.bounds, position, motion) else { continue };
                let face = Face { bar: at, axis, sign: if motion[axis] < 0.0 { 1.0 } else { -1.0 } };
                if !self.is_flat(face, position + motion * time) {
                    doubt = doubt.min(time);
                } else if first.is_none_or(|(then, known)| time < then || (time == then && self.is_before(face, known)))
                {
                    first = Some((time, face));
                }
            }
            (first.map_or(f32::INFINITY, |(time, _)| time) <= doubt).then_some(())?;
            let stop = first.map_or(goal, |(time, face)| {
                goal[face.axis] = self.side(face);
                D::Vector::from_fn(|k| if k == face.axis { goal[k] } else { position[k] + motion[k] * time })
            });
            let way = (stop - position).abs().max_element();
            if way > 0.0 {
                plan.corners.push(core::mem::replace(&mut position, stop));
            }
            let Some((time, face)) = first else { return Some(position) };
            wish = wish * (1.0 - time);
            if way > 2.0 * self.skin {
                goal = D::Vector::from_fn(|k| if is_stopped[k] { position[k] + wish[k] } else { goal[k] });
                is_stopped = [false; 3];
            }
            is_stopped[face.axis] = true;
            let hit = self.describe(face, position);
            (!self.has_detour(&hit)).then_some(())?;
            if !plan.moved.hits.iter().any(|known| known.target == hit.target && known.normal == hit.normal) {
                plan.moved.hits.push(hit);
            }
        }
        None
    }

    fn has_detour(&self, hit: &MoveHit<D>) -> bool {
        match self.slopes.is_ceiling(hit.normal) || !self.slopes.has_up() {
            true => self.mover.corner_nudge > 0.0,
            false => self.mover.step_height > 0.0 && !hit.is_floor,
        }
    }

    /// Finds what the body touches where it ends.
    fn feel(&self, position: D::Vector, plan: &mut Plan<D>) -> Option<()> {
        // For each axis, the nearest flat face on either side.
        let (mut nearest, mut doubts) = ([[None::<Face>; 2]; 3], 0u32);
        let gap = |face: Face| (position[face.axis] - self.side(face)) * face.sign;
        for (at, bar) in self.bars().enumerate() {
            let gaps = gaps(&bar.bounds, position);
            let axis = (1..D::Vector::AXES).fold(0, |widest, k| if gaps[k] > gaps[widest] { k } else { widest });
            (gaps[axis] >= 0.0).then_some(())?;
            if gaps[axis] >= 2.0 * self.skin {
                continue;
            }
            let is_above = position[axis] >= bar.bounds.max[axis];
            let face = Face { bar: at, axis, sign: if is_above { 1.0 } else { -1.0 } };
            if !self.is_flat(face, position) {
                doubts |= 1 << at;
                continue;
            }
            plan.touched.push(self.candidate(&self.world.bodies.own_collider(bar.slot)).key());
            let known = &mut nearest[axis][usize::from(is_above)];
            if known
                .is_none_or(|known| gap(face) < gap(known) || (gap(face) == gap(known) && self.is_before(face, known)))
            {
                *known = Some(face);
            }
        }
        let faces = || nearest.as_flattened().iter().flatten().copied();
        // A corner does not count if it is flush with a face or behind it.
        let is_hidden = |bar| faces().any(|face| gap(Face { bar, ..face }) >= gap(face));
        (0..self.count).all(|at| doubts & 1 << at == 0 || is_hidden(at)).then_some(())?;
        for face in faces() {
            let normal = face.normal();
            if self.slopes.is_floor(normal) {
                (!self.world.bodies.has(self.bars[face.bar].slot, Flags::MOVED)).then_some(())?;
                plan.moved.floor = Some(self.describe(face, position));
            } else if self.slopes.is_ceiling(normal) {
                plan.moved.is_under_ceiling = true;
            } else {
                plan.moved.wall.get_or_insert(normal);
            }
        }
        Some(())
    }

    fn has_floor_near(&self, position: D::Vector) -> bool {
        self.bars().any(|bar| {
            gaps(&bar.bounds, position).max_element() < 2.0 * self.skin && {
                let top = if self.slopes.up.max_element() > 0.0 { bar.bounds.max } else { bar.bounds.min };
                self.slopes.rise(position - top) >= 0.0
            }
        })
    }

    /// Whether a flat side of the body, and more than its skin, is in front of the face.
    #[inline]
    fn is_flat(&self, face: Face, position: D::Vector) -> bool {
        let (gaps, least) = (gaps(&self.bars[face.bar].bounds, position), self.block.radius.max(2.0 * self.skin));
        (0..D::Vector::AXES).all(|k| k == face.axis || -gaps[k] >= least)
    }

    /// Settles a tie, whatever order the grid gave the bars in.
    fn is_before(&self, a: Face, b: Face) -> bool {
        let key = |face: Face| (self.bars[face.bar].slot, self.bars[face.bar].part);
        key(a) < key(b)
    }

    /// The coordinate of a position that is flush with the face.
    #[inline]
    fn side(&self, face: Face) -> f32 {
        let bounds = &self.bars[face.bar].bounds;
        (if face.sign > 0.0 { bounds.max } else { bounds.min })[face.axis] + 0.0
    }

    #[inline]
    fn candidate(&self, collider: &Collider<'_, D>) -> Candidate {
        Candidate::new(&self.world.bodies, collider)
    }

    #[inline]
    fn describe(&self, face: Face, position: D::Vector) -> MoveHit<D> {
        let (bar, reach) = (&self.bars[face.bar], self.block.half + D::Vector::splat(self.block.radius));
        let normal = face.normal();
        let point = position.max(bar.bounds.min + reach).min(bar.bounds.max - reach);
        let target = self.candidate(&self.world.bodies.own_collider(bar.slot));
        MoveHit::new(target, bar.part, point, normal, self.slopes.is_floor(normal))
    }
}

/// How far a point is outside a box along each axis; negative where it is between the sides.
#[inline(always)]
fn gaps<V: Vector>(bounds: &Aabb<V>, point: V) -> V {
    (bounds.min - point).max(point - bounds.max)
}

/// When a point that is not inside a box goes into it, and along which axis.
#[inline(always)]
fn entry<V: Vector>(bounds: &Aabb<V>, from: V, motion: V) -> Option<(f32, usize)> {
    let (mut enter, mut leave) = ((f32::NEG_INFINITY, 0), 1.0);
    for k in 0..V::AXES {
        let (low, high) = (bounds.min[k] - from[k], bounds.max[k] - from[k]);
        if motion[k] == 0.0 {
            (low < 0.0 && high > 0.0).then_some(())?;
            continue;
        }
        let [near, far] = if motion[k] > 0.0 { [low, high] } else { [high, low] }.map(|side| side / motion[k]);
        if near > enter.0 {
            enter = (near, k);
        }
        leave = if far < leave { far } else { leave };
    }
    (enter.0 >= 0.0 && enter.0 < leave).then_some(enter)
}
