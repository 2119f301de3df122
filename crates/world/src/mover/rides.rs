//! Where their floors will take the characters that have not followed them yet. A move writes one body, so it has to
//! foresee that for its neighbours.

use super::figure::{Figure, round, widen};
use super::slopes::Slopes;
use crate::bodies::{Collider, Footing, is_same_rotation};
use crate::{Filter, Space, World};
use glam::DVec3;
use raak_narrow::internal::{Placed, Vector};
use smallvec::SmallVec;

/// A stack of more characters than this does not ride as one.
const MAX_STACK: usize = 16;
/// One move follows no more riders than this to what holds them back.
const MAX_QUEUE: usize = 32;

/// What a body's floor has yet to do to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ride {
    pub carry: DVec3,
    /// The bottom of the stack that it is in.
    pub platform: u32,
}

pub(super) struct Rides<'a, D: Space> {
    world: &'a World<D>,
    slopes: Slopes,
    /// The part of each rider's carry that something will stop.
    lags: SmallVec<[(u32, DVec3); MAX_QUEUE]>,
}

impl<'a, D: Space> Rides<'a, D> {
    #[inline(always)]
    pub fn new(world: &'a World<D>, slopes: Slopes) -> Self {
        Self { world, slopes, lags: SmallVec::new() }
    }

    /// That of the body which is being moved, and will find out for itself what is in its way.
    #[inline]
    pub fn own(&mut self, slot: u32, footing: &Footing<D>) -> Option<Ride> {
        let ride = self.unhindered(slot, footing)?;
        Some(Ride { carry: ride.carry - self.lag(footing.floor.slot), ..ride })
    }

    /// How far a neighbour will be carried.
    #[inline]
    pub fn carry(&mut self, slot: u32) -> DVec3 {
        self.due(slot).map_or(DVec3::ZERO, |(ride, _)| ride.carry - self.lag(slot))
    }

    /// The unhindered ride and the floor of a body that is moved in every tick.
    #[inline]
    fn due(&self, slot: u32) -> Option<(Ride, u32)> {
        let footing = active_footing(self.world, slot)?;
        Some((self.unhindered(slot, footing)?, footing.floor.slot))
    }

    /// `None` if the floor is gone, or stays where it was.
    fn unhindered(&self, mut slot: u32, footing: &Footing<D>) -> Option<Ride> {
        let (bodies, mut carry, mut next) = (&self.world.bodies, DVec3::ZERO, Some(footing));
        for _ in 0..MAX_STACK {
            let Some((footing, floor)) = next.and_then(|footing| Some((footing, bodies.find(footing.floor)?))) else {
                break;
            };
            let (from, to) = (&footing.floor_pose, bodies.pose(floor));
            carry += widen(D::position(&to)) - widen(D::position(from));
            if !is_same_rotation::<D>(from, &to) {
                let (extent, up) = (bodies.own_extent(slot), round::<D::Vector>(self.slopes.up));
                let depth =
                    (0..D::Vector::AXES).map(|k| (-extent.min[k] * up[k]).max(-extent.max[k] * up[k])).sum::<f32>();
                let arm = D::position(&bodies.pose(slot)) - D::position(from) - up * depth;
                carry += widen(D::rotate(&to, D::unrotate(from, arm)) - arm);
            }
            (slot, next) = (floor, active_footing(self.world, floor));
        }
        (carry != DVec3::ZERO).then_some(Ride { carry, platform: slot })
    }

    /// Only the horizontal part can lag: what is stopped from rising is crushed.
    #[inline(never)]
    fn lag(&mut self, slot: u32) -> DVec3 {
        let (known, place) = (self.lags.iter().find(|known| known.0 == slot), self.lags.len());
        let Some((ride, floor)) = self.due(slot).filter(|_| known.is_none() && place < MAX_QUEUE) else {
            return known.map_or(DVec3::ZERO, |known| known.1);
        };
        self.lags.push((slot, DVec3::ZERO));
        let carry = ride.carry - self.lag(floor);
        let stopped = self.slopes.horizontal(carry) * (1.0 - self.room(slot, Ride { carry, ..ride }));
        self.lags[place].1 = ride.carry - carry + stopped;
        self.lags[place].1
    }

    /// The share of its horizontal way that a rider has room for.
    fn room(&mut self, slot: u32, Ride { carry, platform }: Ride) -> f64 {
        let (world, slopes, way) = (self.world, self.slopes, self.slopes.horizontal(carry));
        if way == DVec3::ZERO {
            return 1.0;
        }
        let (bodies, figure) = (&world.bodies, Figure::new(world.bodies.form(slot), None));
        // Lifted a little, it does not catch on ground that is level with its floor.
        let start = carry - way + slopes.up * 4.0 * figure.skin;
        let area = figure.in_world(figure.covering([start.min(DVec3::ZERO), start.max(DVec3::ZERO)]));
        let (layers, mut near) = (bodies.layers(slot), SmallVec::<[Collider<'a, D>; 16]>::new());
        let filter = Filter::default().layers(layers.collides_with()).solids_only();
        world.for_each_along(area, round(way), &filter, |it, _| {
            let is_wall = layers.meets(it.layers)
                && !bodies.are_exempt(slot, it.slot)
                && bodies.one_way(it.slot).is_none()
                && !is_in_stack(world, slot, it.slot);
            near.extend(is_wall.then_some(*it));
        });
        // Walls come first. A fellow rider counts only if the two would end in each other, since it has moved too.
        near.sort_unstable_by_key(|it| (is_on(world, it.slot, platform), it.slot, it.zone));
        near.iter().fold(1.0, |mut fraction: f64, it| {
            let (position, mut other) = (D::position(&it.placed.pose), it.placed);
            if self.due(it.slot).is_some() {
                let is_ahead = figure.local(position).dot(way) > 0.0;
                // The grid knows only where it is now, and offers one that is not on the way there by chance.
                if !is_ahead || D::cast_shape(figure.placed(DVec3::ZERO), round(way), other, 1.0).is_none() {
                    return fraction;
                }
                other = Placed { pose: D::with_position(&other.pose, position + round(self.carry(it.slot))), ..other };
            }
            let ends_in_it = || {
                let contact = D::contact(figure.placed(carry - way * (1.0 - fraction)), other, 0.0);
                contact.is_some_and(|contact| f64::from(contact.depth()) > 2.0 * figure.skin)
            };
            if !is_on(world, it.slot, platform) || ends_in_it() {
                D::cast_parts(figure.placed(start), round(way), other, &mut |hit| {
                    let normal = widen(hit.normal);
                    let is_head_on = normal.dot(way) < -0.1 * way.length() && !slopes.is_floor(normal);
                    if is_head_on && D::one_way(other.shape, hit.parts[1]).is_none() {
                        fraction = fraction.min(hit.time.into());
                    }
                    1.0
                });
            }
            fraction
        })
    }
}

/// Whether a body is the platform, or in a stack on it.
pub(super) fn is_on<D: Space>(world: &World<D>, slot: u32, platform: u32) -> bool {
    let below = |&slot: &u32| world.bodies.find(active_footing(world, slot)?.floor);
    core::iter::successors(Some(slot), below).take(MAX_STACK + 1).any(|slot| slot == platform)
}

/// Whether either of two bodies bears the other.
pub(super) fn is_in_stack<D: Space>(world: &World<D>, a: u32, b: u32) -> bool {
    is_on(world, a, b) || is_on(world, b, a)
}

/// That of a body which was moved in this tick or the last.
#[inline]
fn active_footing<D: Space>(world: &World<D>, slot: u32) -> Option<&Footing<D>> {
    let footing = world.bodies.extra(slot)?.footing.as_ref()?;
    (footing.tick + 1 >= world.tick && !footing.is_dropping).then_some(footing)
}
