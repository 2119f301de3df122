//! How far a member may go towards each of its neighbours.

use super::blockers::at_start;
use super::lanes::{Eight, Stored, Vectors};
use super::member::{Detail, Member, across};
use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};
use raak_broad::internal::LANES;
use raak_narrow::internal::Vector;
use raak_world::{Space, World};

/// The depth, in widths, at which members rest in each other.
pub(super) const SLOP: f32 = 0.02;
/// The depth to which one that has the right of way presses on another. Without it, arches would jam every door.
const SQUEEZE: f32 = 0.1;
/// Of two that meet, the lower id has the right of way unless it goes this many times as squarely at the other.
const BIAS: f32 = 3.0;
/// The gap of members that cannot meet.
const FAR: f32 = 1e18;

/// One neighbour of each of eight members, at their starts.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Links {
    pub others: [u32; LANES],
    /// Towards the other.
    pub normal: Stored,
    /// How far they may close in on each other.
    pub room: [f32; LANES],
    /// The share of a push that the member takes.
    pub share: [f32; LANES],
}

pub(super) struct Scene<'a, D: Space> {
    pub world: &'a World<D>,
    pub members: &'a [Member<D::Vector>],
    pub details: &'a [Detail<D::Vector>],
    /// A unit vector, or zero.
    pub up: D::Vector,
}

impl<D: Space> Scene<'_, D> {
    /// `own` are the members with these `numbers`. One that is linked to itself has no such neighbour. It also
    /// returns how far each one's own move may go along the normal, which is never below 0.
    #[inline(always)]
    pub fn link<S: Simd>(
        &self,
        simd: S,
        own: &Eight<S, D::Vector>,
        numbers: [u32; LANES],
        others: [u32; LANES],
    ) -> (Links, [f32; LANES]) {
        let other = Eight::of(simd, core::array::from_fn(|lane| &self.members[others[lane] as usize]));
        let (ours, theirs) = (u32x8::from_slice(simd, &numbers), u32x8::from_slice(simd, &others));
        let (mut normal, gap, is_unsure) = self.block_gaps(simd, own, &other);
        let mut gap = ours.simd_eq(theirs).select(f32x8::splat(simd, FAR), gap);
        let unsure = (is_unsure & !ours.simd_eq(theirs)).to_bitmask();
        if unsure != 0 {
            let (mut normals, mut gaps) = (normal.lanes(), gap.to_array());
            for lane in (0..LANES).filter(|lane| unsure >> lane & 1 == 1) {
                (normals[lane], gaps[lane]) = self.any_gap(numbers[lane] as usize, others[lane] as usize);
            }
            (normal, gap) = (Vectors::by_lane(simd, |lane| normals[lane]), f32x8::from_slice(simd, &gaps));
        }

        let (width, share, zero) =
            (own.width().min(other.width()), other.weight / (own.weight + other.weight), f32x8::splat(simd, 0.0));
        let (room, ahead, away) = (gap + width * SLOP, own.wish.dot(normal).max(0.0), other.wish.dot(normal));
        let (free, nearing) = (room.max(0.0), (-away).max(1e-30));
        // One that is pressed against the other already cannot count on its going away.
        let following = free + away * (free / (width * SLOP)).min(1.0);
        // Of two that meet, the one that goes less squarely at the other is in front.
        let has_right_of_way = ahead.simd_lt(nearing * ours.simd_lt(theirs).select(zero + BIAS, zero + BIAS.recip()));
        let meeting = (free * (ahead / (ahead + nearing))).max(has_right_of_way.select(room + width * SQUEEZE, zero));
        // From about twice the other's weight it begins to wade through, and from nine times it is not slowed.
        let wading = ahead * (share * -5.0 + 1.5).max(0.0).min(1.0);
        let limit = wading + away.simd_ge(0.0).select(following, meeting);
        (Links { others, normal: normal.stored(), room: room.to_array(), share: share.to_array() }, limit.to_array())
    }

    /// The unit vector from one block to another, the gap along it, and whether a general routine must tell instead.
    ///
    /// The Minkowski difference of their cores is a box. In the level plane, the radius around that is cut by the height.
    #[inline(always)]
    fn block_gaps<S: Simd>(
        &self,
        simd: S,
        a: &Eight<S, D::Vector>,
        b: &Eight<S, D::Vector>,
    ) -> (Vectors<S, D::Vector>, f32x8<S>, mask32x8<S>) {
        let (offset, cores, mut reach) = (b.start - a.start, a.half + b.half, a.radius + b.radius);
        let mut apart = Vectors::<S, D::Vector>::by_axis(
            #[inline(always)]
            |k| offset.0[k] - offset.0[k].max(-cores.0[k]).min(cores.0[k]),
        );
        if self.up != D::Vector::ZERO {
            let up = Vectors::by_lane(simd, |_| self.up);
            let (height, far) = (apart.dot(up), f32x8::splat(simd, -FAR));
            apart = apart - up * height;
            reach = height.abs().simd_le(reach).select((reach * reach - height * height).max(0.0).sqrt(), far);
        }
        let distance = apart.dot(apart).sqrt();
        let is_unsure = a.radius.min(b.radius).simd_lt(0.0) | distance.simd_le(1e-15);
        (apart * (f32x8::splat(simd, 1.0) / distance.max(1e-15)), distance - reach, is_unsure)
    }

    #[inline(never)]
    fn any_gap(&self, first: usize, second: usize) -> (D::Vector, f32) {
        if first > second {
            let (normal, gap) = self.any_gap(second, first);
            return (-normal, gap);
        }
        let ([a, b], details) =
            ([first, second].map(|it| &self.members[it]), [first, second].map(|it| &self.details[it]));
        let [one, other] = details.map(|it| at_start(&self.world.record(it.id).expect("a member is in the world")));
        let range = a.wish.length() + b.wish.length() + 0.25 * (details[0].width + details[1].width);
        let Some(contact) = D::contact(one, other, range) else { return (D::Vector::ZERO, FAR) };
        let (horizontal, offset) = (across(contact.normal, self.up), across(b.start - a.start, self.up));
        match horizontal.length() {
            length if length > 0.3 && offset != D::Vector::ZERO => (horizontal / length, -contact.depth() / length),
            // One is above the other, or they are on one spot.
            _ if contact.depth() <= 0.0 => (D::Vector::ZERO, FAR),
            _ => {
                let drift = || (details[1].drift(self.up) - details[0].drift(self.up)).direction();
                (offset.direction().or_else(drift).unwrap_or_default(), -contact.depth())
            }
        }
    }
}
