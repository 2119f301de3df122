//! A body as it once was, for `raak-kit`'s history.

use super::{Candidate, Filter, Target};
use crate::bodies::{Collider, Flags};
use crate::{BodyId, Record, Space, Zones};
use alloc::vec::Vec;
use raak_broad::Layers;
use raak_narrow::internal::{Placed, Vector};

/// All that a query reads of a body. It shares the shapes.
#[derive(Clone, Debug)]
pub struct Likeness<D: Space> {
    /// The body's.
    pub id: BodyId,
    /// The body's.
    pub pose: D::Pose,
    /// The radius of a ball around its position that holds it and its zones.
    pub reach: f32,
    /// The body's.
    pub user_data: u64,
    shape: D::Shape,
    layers: Layers,
    flags: Flags,
    one_way: Option<D::Vector>,
    zones: Zones<D>,
    zone_poses: Vec<D::Pose>,
}

impl<D: Space> Default for Likeness<D> {
    fn default() -> Self {
        let (pose, reach, layers, user_data, flags, one_way, zones, zone_poses) = Default::default();
        let (id, shape) = (BodyId::from_bits(0), D::ball(0.0));
        Self { id, pose, reach, shape, layers, user_data, flags, one_way, zones, zone_poses }
    }
}

impl<D: Space> Likeness<D> {
    /// Becomes that of a body, in the same memory.
    #[inline]
    pub fn copy(&mut self, Record { bodies, slot }: Record<'_, D>) {
        let (head, shape, extra) = (bodies.head(slot), bodies.form(slot).shape, bodies.extra(slot));
        (self.id, self.pose, self.flags, self.reach) = (bodies.id(slot), head.pose, head.flags, head.reach());
        (self.layers, self.user_data) = (bodies.layers(slot), bodies.user_data(slot));
        self.one_way = extra.and_then(|extra| Some(bodies.as_facing(slot, extra.one_way?)));
        if !D::is_same(&self.shape, shape) {
            self.shape = shape.clone();
        }
        let zones = extra.map_or(const { &Zones::NONE }, |extra| &extra.zones);
        if !self.zones.is_same(zones) {
            self.zones = zones.clone();
        }
        self.zone_poses.clear();
        if let Some(extra) = extra.filter(|extra| !extra.skeleton.poses.is_empty()) {
            self.zone_poses.extend_from_slice(&extra.skeleton.poses);
        }
    }

    /// Gives what passes the filter, with the body at `pose`. Zones that it has posed are a share of the way to their
    /// poses in another likeness. It leaves out a zone if `may_meet` refuses a ball around it.
    #[inline]
    pub fn for_each_target(
        &self,
        pose: D::Pose,
        (other, fraction): (&Self, f32),
        filter: &Filter,
        may_meet: impl Fn(D::Vector, f32) -> bool,
        mut each: impl FnMut(&Target<'_, D>),
    ) {
        if filter.excluded.contains(self.id.to_bits()) {
            return;
        }
        let own = Collider::of_body(self.id.slot, Placed::whole(&self.shape, pose), self.layers, self.flags);
        let mut offer = |collider: Collider<'_, D>| {
            if filter.admits(&collider) {
                each(&Target::new(Candidate::of(self.id, self.user_data, &collider), &collider, self.one_way));
            }
        };
        if filter.admits_shape(|| !self.zones.is_empty()) {
            core::iter::once(own).chain(own.regions()).for_each(&mut offer);
        }
        let (is_mirrored, other) =
            (self.flags.has(Flags::MIRRORED), if other.zones.is_same(&self.zones) { other } else { self });
        let axes: [D::Vector; 3] = core::array::from_fn(|k| {
            let sign = if k == 0 && is_mirrored { -1.0 } else { 1.0 };
            if k < D::Vector::AXES && filter.may_admit_zones() {
                D::rotate(&pose, D::Vector::unit(k) * sign)
            } else {
                D::Vector::ZERO
            }
        });
        for (place, zone) in self.zones.placed().iter().enumerate().take_while(|_| filter.may_admit_zones()) {
            let [from, to] = [self, other].map(|it| it.zone_poses.get(place).unwrap_or(&zone.given.pose));
            let centre = D::position(from) + (D::position(to) - D::position(from)) * fraction;
            let centre = (0..D::Vector::AXES).fold(D::position(&pose), |sum, k| sum + axes[k] * centre[k]);
            if may_meet(centre, zone.own_reach) {
                let bone = (!self.zone_poses.is_empty() || (fraction > 0.0 && from != to)).then(|| {
                    let local = D::interpolate(from, to, fraction);
                    (place as u32, if is_mirrored { D::mirror_pose(&local) } else { local })
                });
                offer(own.carrying(zone, is_mirrored, bone));
            }
        }
    }
}
