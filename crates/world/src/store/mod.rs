//! The bodies, as parallel arrays in slot order. What few bodies use is in side tables.

mod collider;
mod extras;
mod flags;
mod holds;
mod path;
mod previous;
mod trail;

pub(crate) use collider::Collider;
pub(crate) use extras::{Column, Extras};
pub(crate) use flags::{Flags, News};
pub(crate) use holds::{Footing, Hold};
pub(crate) use path::{Path, has_position_bits, has_rotation_bits, is_same_rotation, turning_slack};
pub(crate) use trail::{Move, is_far};

use crate::bit_set::BitSet;
use crate::{Body, BodyId, Space, Zones};
use alloc::vec::Vec;
use raak_broad::Layers;
use raak_narrow::internal::{Placed, error};
use raak_narrow::{Error, ErrorKind};

/// The most bodies that a world holds at once.
pub const MAX_BODIES: usize = 1 << 24;

/// All that a tick reads of a ball, and of any pair that turns out to be apart: half a cache line in 2D.
///
/// The flags, the reach and the position come first, so that one vector load takes them.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct Core<D: Space> {
    /// Without those that last only until the next step.
    pub flags: Flags,
    /// No less than the distance to its furthest point, with zones and margin. A plain ball's is its radius.
    pub reach: f32,
    pub pose: D::Pose,
    /// Of the body in the slot, or of the last one that was.
    pub generation: u32,
    pub member_of: u32,
}

/// A shape that is cheap to copy over itself.
#[derive(Debug)]
pub(crate) struct SharedShape<D: Space>(pub D::Shape);

impl<D: Space> Clone for SharedShape<D> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// Spares the atomic counting of a shape that both share already.
    #[inline]
    fn clone_from(&mut self, other: &Self) {
        if !D::is_same(&self.0, &other.0) {
            self.0 = other.0.clone();
        }
    }
}

/// Counts that let a step skip the features that no body uses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub alive: usize,
    pub zoned: usize,
    /// The bodies with [`Flags::SWEEPS`].
    pub swept: usize,
    pub first_solid: usize,
    pub holders: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Bodies<D: Space> {
    pub cores: Vec<Core<D>>,
    pub shapes: Vec<SharedShape<D>>,
    /// The flags that last until the next step, apart, so that they are quick to scan and to clear.
    pub news: Vec<News>,
    pub previous: previous::Previous<D>,
    pub collides_with: Vec<u32>,
    pub user_data: Vec<u64>,
    pub margins: Column<f32>,
    /// The layers from which a body wants no events.
    pub muted: Column<u32>,
    pub extras: Extras<D>,
    /// Vacated slots. The last is given out next.
    pub free: Vec<u32>,
    /// The number of slots ever given out. A restore can leave the arrays longer.
    pub used: usize,
    pub census: Census,
    /// Whether any body has been more than a plain ball, whose contacts are one point each.
    pub may_have_details: bool,
    pub swept: BitSet,
    pub holders: BitSet,
}

crate::reusing_clone!(Bodies<D: Space> {
    cores, shapes, news, previous, collides_with, user_data, margins, muted, extras, free, used, census, may_have_details,
    swept, holders
});

impl<D: Space> Bodies<D> {
    #[inline]
    pub fn find(&self, id: BodyId) -> Option<u32> {
        let core = self.cores.get(id.index())?;
        (core.generation == id.generation && core.flags.has(Flags::ALIVE)).then_some(id.slot)
    }

    #[inline]
    pub fn slot_of(&self, id: BodyId) -> Result<u32, Error> {
        self.find(id).ok_or_else(|| stale(id))
    }

    #[inline]
    pub fn id(&self, slot: u32) -> BodyId {
        BodyId { slot, generation: self.cores[slot as usize].generation }
    }

    #[inline]
    pub fn flags(&self, slot: u32) -> Flags {
        self.cores[slot as usize].flags | self.news[slot as usize].flags()
    }

    /// Reads only the arrays that hold the flags asked for.
    #[inline(always)]
    pub fn has(&self, slot: u32, any_of: Flags) -> bool {
        (any_of.has(Flags::LASTING) && self.cores[slot as usize].flags.has(any_of))
            || (any_of.has(Flags::SINCE_STEP) && self.news[slot as usize].flags().has(any_of))
    }

    /// The body's whole shape at its present pose.
    #[inline]
    pub fn form(&self, slot: u32) -> Placed<'_, D> {
        Placed::whole(&self.shapes[slot as usize].0, self.pose(slot))
    }

    #[inline]
    pub fn pose(&self, slot: u32) -> D::Pose {
        self.cores[slot as usize].pose
    }

    #[inline(always)]
    pub fn layers(&self, slot: u32) -> Layers {
        Layers::new(self.cores[slot as usize].member_of, self.collides_with[slot as usize])
    }

    #[inline]
    pub fn set_layers(&mut self, slot: u32, layers: Layers) {
        self.cores[slot as usize].member_of = layers.member_of();
        self.collides_with[slot as usize] = layers.collides_with();
    }

    #[inline(always)]
    pub fn previous(&self, slot: u32) -> D::Pose {
        if self.has(slot, Flags::MOVED) { self.previous.get(slot, &self.pose(slot)) } else { self.pose(slot) }
    }

    /// Call once the body has its present rotation.
    pub fn set_previous(&mut self, slot: u32, pose: D::Pose) {
        self.previous.set(&self.cores, slot, pose, !has_rotation_bits::<D>(&pose, &self.pose(slot)));
    }

    /// How far its position has moved since the last step.
    #[inline(always)]
    pub fn motion(&self, slot: u32) -> D::Vector {
        D::position(&self.pose(slot)) - D::position(&self.previous(slot))
    }

    /// Whether they outgrow the nearer caches, so that it pays to load ahead.
    #[inline]
    pub fn is_large(&self) -> bool {
        self.cores.len() > 1 << 14
    }

    /// The bodies with [`Flags::HOLDS`]. Where there are none, it reads nothing.
    pub fn holders(&self) -> impl Iterator<Item = u32> {
        (self.census.holders > 0).then(|| self.holders.iter()).into_iter().flatten().map(|slot| slot as u32)
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        (0..self.used as u32).filter(|&slot| self.has(slot, Flags::ALIVE))
    }

    /// Sets or clears flags, and keeps the census.
    #[inline]
    pub fn set_flags(&mut self, slot: u32, which: Flags, on: bool) {
        let old = self.flags(slot);
        let new = if on { old | which } else { old.without(which) };
        (self.cores[slot as usize].flags, self.news[slot as usize]) = (new & Flags::LASTING, News::of(new));
        let recount = |count: &mut usize, flags: Flags| {
            *count = *count + usize::from(new.has(flags)) - usize::from(old.has(flags));
        };
        recount(&mut self.census.alive, Flags::ALIVE);
        if (old | new).has(Flags::SPECIAL | Flags::FIRST_SOLID) {
            self.may_have_details = true;
            recount(&mut self.census.zoned, Flags::ZONED);
            recount(&mut self.census.swept, Flags::SWEEPS);
            recount(&mut self.census.first_solid, Flags::FIRST_SOLID);
            recount(&mut self.census.holders, Flags::HOLDS);
            self.holders.set(slot as usize, new.has(Flags::HOLDS));
            self.swept.set(slot as usize, new.has(Flags::SWEEPS));
        }
    }

    /// Lengthens the arrays with vacant slots.
    #[inline]
    pub fn admit(&mut self, count: usize) {
        while self.cores.len() < count {
            self.cores.push(Core::default());
            self.shapes.push(SharedShape(D::ball(0.0)));
            self.news.push(News::default());
            self.previous.add_slot();
            self.collides_with.push(0);
            self.user_data.push(0);
        }
        self.swept.admit(count);
        self.holders.admit(count);
    }

    /// Gives back most of the room that the arrays took by doubling.
    pub fn trim(&mut self) {
        let room = self.cores.len() + self.cores.len() / 32;
        self.cores.shrink_to(room);
        self.shapes.shrink_to(room);
        self.previous.shrink_to(room);
        self.collides_with.shrink_to(room);
        self.user_data.shrink_to(room);
    }

    /// Takes everything but the cores, shapes, news, previous poses and layers from bodies with no more slots than these.
    pub fn copy_side_tables(&mut self, other: &Self) {
        self.user_data[..other.user_data.len()].copy_from_slice(&other.user_data);
        self.margins.clone_from(&other.margins);
        self.muted.clone_from(&other.muted);
        self.extras.clone_from(&other.extras);
        self.free.clone_from(&other.free);
        self.swept.assign(&other.swept);
        self.holders.assign(&other.holders);
        (self.used, self.census) = (other.used, other.census);
        self.may_have_details |= other.may_have_details;
    }

    /// Takes a vacant slot for a new body.
    #[inline]
    pub fn claim(&mut self) -> Result<u32, Error> {
        let slot = match self.free.pop() {
            Some(slot) => slot,
            None if self.used == MAX_BODIES => {
                return Err(error(ErrorKind::LimitExceeded, format_args!("the world is full at {MAX_BODIES} bodies")));
            }
            None => {
                self.used += 1;
                self.admit(self.used);
                self.used as u32 - 1
            }
        };
        self.cores[slot as usize].generation += 1;
        Ok(slot)
    }

    /// Puts a valid body in a vacant slot.
    #[inline]
    pub fn fill(&mut self, slot: u32, body: Body<D>) {
        let at = slot as usize;
        self.cores[at].pose = body.pose;
        self.user_data[at] = body.user_data;
        self.set_layers(slot, body.layers);
        self.set_flags(slot, body.flags | Flags::ALIVE, true);
        self.muted.set(slot, !body.events_for);
        if body.margin != 0.0 {
            self.set_margin(slot, body.margin);
        }
        if body.one_way.is_some() || !body.zones.is_empty() {
            let extra = self.extras.get_or_add(slot);
            (extra.one_way, extra.zones) = (body.one_way, body.zones);
        }
        self.set_shape(slot, body.shape);
    }

    /// Empties a slot. One whose generations are spent is never given out again.
    #[inline]
    pub fn vacate(&mut self, slot: u32) -> Body<D> {
        let body = self.body(slot);
        self.shapes[slot as usize].0 = D::ball(0.0);
        self.set_flags(slot, Flags::OF_BODY, false);
        self.margins.set(slot, 0.0);
        self.muted.set(slot, 0);
        self.extras.remove(slot);
        if self.cores[slot as usize].generation < u32::MAX {
            self.free.push(slot);
        }
        body
    }

    #[inline]
    pub fn body(&self, slot: u32) -> Body<D> {
        let extra = self.extras.get(slot);
        Body {
            shape: self.given_shape(slot).clone(),
            pose: self.pose(slot),
            layers: self.layers(slot),
            user_data: self.user_data[slot as usize],
            flags: self.flags(slot) & Flags::GIVEN,
            margin: self.margins.get(slot),
            events_for: !self.muted.get(slot),
            one_way: extra.and_then(|extra| extra.one_way),
            zones: extra.map_or_else(Zones::default, |extra| extra.zones.clone()),
        }
    }

    /// The shape before any mirroring.
    #[inline]
    pub fn given_shape(&self, slot: u32) -> &D::Shape {
        let other = || self.extras.get(slot)?.reflection.as_ref();
        self.has(slot, Flags::MIRRORED).then(other).flatten().unwrap_or(self.form(slot).shape)
    }

    #[inline]
    pub fn set_shape(&mut self, slot: u32, mut shape: D::Shape) {
        if self.has(slot, Flags::MIRRORED) {
            let mirrored = D::mirror_shape(&shape);
            self.extras.get_or_add(slot).reflection = Some(core::mem::replace(&mut shape, mirrored));
        } else if let Some(extra) = self.extras.get_mut(slot) {
            extra.reflection = None;
        }
        self.shapes[slot as usize].0 = shape;
        self.classify(slot);
    }

    /// Takes out the shape as it was given. The caller sets another.
    pub fn take_shape(&mut self, slot: u32) -> D::Shape {
        let shape = core::mem::replace(&mut self.shapes[slot as usize].0, D::ball(0.0));
        let reflection = self.extras.get_mut(slot).and_then(|extra| extra.reflection.take());
        reflection.filter(|_| self.has(slot, Flags::MIRRORED)).unwrap_or(shape)
    }

    /// Whether the body wants events from a member of these layers.
    #[inline]
    pub fn wants_events(&self, slot: u32, member_of: u32) -> bool {
        !self.muted.get(slot) & member_of != 0
    }

    pub fn turn_round(&mut self, slot: u32) {
        let shape = &mut self.shapes[slot as usize].0;
        let reflection = self.extras.get_or_add(slot).reflection.get_or_insert_with(|| D::mirror_shape(shape));
        core::mem::swap(shape, reflection);
        self.set_flags(slot, Flags::MIRRORED, !self.has(slot, Flags::MIRRORED));
        self.classify(slot);
    }

    pub fn set_margin(&mut self, slot: u32, margin: f32) {
        self.margins.set(slot, margin);
        self.set_flags(slot, Flags::MARGIN, margin != 0.0);
        self.classify(slot);
    }

    /// Sets what follows from the shape, the zones and the margin.
    #[inline]
    pub fn classify(&mut self, slot: u32) {
        let (core, shape) = (&mut self.cores[slot as usize], &self.shapes[slot as usize].0);
        core.reach = D::as_ball(shape).unwrap_or_else(|| D::reach(shape));
        core.flags = core.flags.with_class(D::class(shape));
        self.may_have_details |= !core.flags.is_ball();
        let has_zones = self.extras.get(slot).is_some_and(|extra| !extra.zones.is_empty());
        let (is_zoned, is_slender) = (has_zones || !D::regions(shape).is_empty(), D::spine(shape).is_some());
        if is_zoned || is_slender || self.has(slot, Flags::ZONED | Flags::SLENDER) {
            self.set_flags(slot, Flags::ZONED, is_zoned);
            self.set_flags(slot, Flags::SLENDER, is_slender);
        }
        if self.has(slot, Flags::ZONED | Flags::MARGIN) {
            let mut reach = 0.0;
            self.for_each_collider(slot, |collider| reach = D::reach(collider.placed.shape).max(reach));
            reach += self.margin_reach(slot);
            let core = &mut self.cores[slot as usize];
            (core.reach, core.flags) = (reach, core.flags.with_class(core.flags.class().max(1)));
        }
    }

    pub fn are_exempt(&self, a: u32, b: u32) -> bool {
        self.has(a, Flags::EXEMPTS) && self.extras.get(a).is_some_and(|extra| extra.exempt.binary_search(&b).is_ok())
    }

    /// One side of an exemption; the caller sets both.
    pub fn set_exempt(&mut self, slot: u32, other: u32, is_exempt: bool) {
        let exempt = &mut self.extras.get_or_add(slot).exempt;
        match (exempt.binary_search(&other), is_exempt) {
            (Err(at), true) => exempt.insert(at, other),
            (Ok(at), false) => _ = exempt.remove(at),
            _ => {}
        }
        let has_any = !exempt.is_empty();
        self.set_flags(slot, Flags::EXEMPTS, has_any);
    }
}

#[cold]
fn stale(id: BodyId) -> Error {
    error(ErrorKind::StaleId, format_args!("{id:?} names no body: it was removed, or belongs to another world"))
}
