//! The bodies, as columns in slot order, and the journal of what was written to them since the last step.
//!
//! What few bodies use is in side tables. Every call that changes a body lists it in the journal.

mod collider;
mod edit;
mod extras;
mod flags;
mod head;
mod holds;
mod journal;
mod marks;
mod overlay;
mod path;
mod previous;
mod rollback;
mod skeleton;
mod trail;
mod vacancies;
mod validate;

pub(crate) use collider::Collider;
pub(crate) use extras::Extra;
pub(crate) use flags::Flags;
pub(crate) use head::Head;
pub(crate) use holds::{Footing, Hold};
pub(crate) use overlay::Overlay;
pub(crate) use path::{Path, has_rotation_bits, is_same_rotation, sweep_slack};
pub(crate) use trail::{Move, is_far};

use crate::bit_set::BitSet;
use crate::{Body, BodyId, Space, Zones};
use alloc::vec::Vec;
use extras::{Column, Extras};
use flags::News;
use raak_broad::Layers;
use raak_broad::internal::{prefetch, prefetch_bytes};
use raak_narrow::internal::{Placed, error};
use raak_narrow::{Error, ErrorKind};

/// The most bodies that a world holds at once.
pub const MAX_BODIES: usize = 1 << 24;

/// A shape that is cheap to copy over itself.
#[derive(Debug)]
struct SharedShape<D: Space>(D::Shape);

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

/// How many bodies have each of these flags.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Census {
    pub alive: usize,
    pub sweeps: usize,
    pub fast: usize,
    pub first_solid: usize,
    pub holds: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Bodies<D: Space> {
    heads: Vec<Head<D>>,
    shapes: Vec<SharedShape<D>>,
    news: Vec<News>,
    previous: previous::Previous<D>,
    layers: Vec<Layers>,
    user_data: Vec<u64>,
    margins: Column<f32>,
    /// No margin is below minus this.
    max_forgiven: f32,
    /// The layers from which a body wants no events.
    muted: Column<u32>,
    /// Which level a body came with, or 0.
    marks: Column<u32>,
    /// How many marks were given out. A restore leaves it alone.
    pub marks_made: u32,
    groups: Column<u32>,
    /// The layers that stop a body with [`Flags::FIRST_SOLID`], or 0 if all that is solid does.
    stopped_by: Column<u32>,
    extras: Extras<D>,
    vacancies: vacancies::Vacancies,
    /// The number of slots ever given out. The columns may be longer, or end before some vacant ones.
    used: usize,
    census: Census,
    /// The slots that are alive or edited. Nothing is known of the others but their place among the vacancies.
    occupied: BitSet,
    sweepers: BitSet,
    holders: BitSet,
    journal: journal::Journal<D>,
}

crate::reusing_clone!(Bodies<D: Space> {
    heads, shapes, news, previous, layers, user_data, margins, max_forgiven, muted, marks, marks_made, groups, stopped_by,
    extras, vacancies, used, census, occupied, sweepers, holders, journal
});

impl<D: Space> Bodies<D> {
    #[inline]
    pub fn find(&self, id: BodyId) -> Option<u32> {
        let head = self.heads.get(id.index())?;
        (head.generation == id.generation && head.flags.has(Flags::ALIVE)).then_some(id.slot)
    }

    #[inline]
    pub fn slot_of(&self, id: BodyId) -> Result<u32, Error> {
        self.find(id).ok_or_else(|| stale(id))
    }

    #[inline]
    pub fn id(&self, slot: u32) -> BodyId {
        BodyId { slot, generation: self.heads[slot as usize].generation }
    }

    /// One for each slot that the columns have.
    #[inline(always)]
    pub fn heads(&self) -> &[Head<D>] {
        &self.heads
    }

    #[inline(always)]
    pub fn head(&self, slot: u32) -> &Head<D> {
        &self.heads[slot as usize]
    }

    #[inline]
    pub fn flags(&self, slot: u32) -> Flags {
        self.head(slot).flags | self.news[slot as usize].flags()
    }

    /// Reads only the columns that hold the flags asked for.
    #[inline(always)]
    pub fn has(&self, slot: u32, any_of: Flags) -> bool {
        (!Flags::NEWS.contains(any_of) && self.head(slot).flags.has(any_of))
            || (any_of.has(Flags::NEWS) && self.news[slot as usize].flags().has(any_of))
    }

    /// The body's whole shape at its present pose.
    #[inline]
    pub fn form(&self, slot: u32) -> Placed<'_, D> {
        Placed::whole(&self.shapes[slot as usize].0, self.pose(slot))
    }

    /// Starts to load what a query reads of a body.
    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        prefetch(&self.heads, slot as usize);
        prefetch(&self.shapes, slot as usize);
        prefetch(&self.layers, slot as usize);
        prefetch(&self.user_data, slot as usize);
    }

    #[inline(always)]
    pub fn prefetch_shape(&self, slot: u32) {
        prefetch(&self.shapes, slot as usize);
    }

    /// Starts to load what a body's shape keeps elsewhere, up to some bytes of it. Any slot will do.
    #[inline(always)]
    pub fn prefetch_shape_data(&self, slot: u32, max_len: usize) {
        let data = self.shapes.get(slot as usize).and_then(|shape| D::shared_data(&shape.0));
        data.inspect(|&(start, len)| prefetch_bytes(start, len.min(max_len)));
    }

    /// The shape before any mirroring.
    #[inline]
    pub fn given_shape(&self, slot: u32) -> &D::Shape {
        let other = || self.extra(slot)?.reflection.as_ref();
        self.has(slot, Flags::MIRRORED).then(other).flatten().unwrap_or(self.form(slot).shape)
    }

    #[inline]
    pub fn pose(&self, slot: u32) -> D::Pose {
        self.head(slot).pose
    }

    #[inline(always)]
    pub fn previous(&self, slot: u32) -> D::Pose {
        if self.has(slot, Flags::MOVED) { self.previous.get(slot, &self.pose(slot)) } else { self.pose(slot) }
    }

    /// How far its position has moved since the last step.
    #[inline(always)]
    pub fn motion(&self, slot: u32) -> D::Vector {
        D::position(&self.pose(slot)) - D::position(&self.previous(slot))
    }

    /// How far the point of it that is now at `point` has moved since the last step.
    #[inline]
    pub fn motion_at(&self, slot: u32, point: D::Vector) -> D::Vector {
        let (from, to) = (self.previous(slot), self.pose(slot));
        if !self.has(slot, Flags::MOVED) || is_same_rotation::<D>(&from, &to) {
            return self.motion(slot);
        }
        let arm = point - D::position(&to);
        self.motion(slot) + (arm - D::rotate(&from, D::unrotate(&to, arm)))
    }

    #[inline(always)]
    pub fn layers(&self, slot: u32) -> Layers {
        self.layers[slot as usize]
    }

    /// Cannot panic, so that it costs nothing in a result that does not show it.
    #[inline(always)]
    pub fn user_data(&self, slot: u32) -> u64 {
        self.user_data.get(slot as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub fn margin(&self, slot: u32) -> f32 {
        self.margins.get(slot)
    }

    pub fn max_forgiven(&self) -> f32 {
        self.max_forgiven
    }

    #[inline]
    fn put_margin(&mut self, slot: u32, margin: f32) {
        self.margins.set(slot, margin);
        self.max_forgiven = self.max_forgiven.max(-margin);
    }

    #[inline]
    pub fn events_for(&self, slot: u32) -> u32 {
        !self.muted.get(slot)
    }

    /// False if every body wants every event.
    #[inline]
    pub fn may_be_muted(&self) -> bool {
        !self.muted.is_unused()
    }

    #[inline]
    pub fn extra(&self, slot: u32) -> Option<&Extra<D>> {
        self.extras.get(slot)
    }

    /// The caller lists the body, if its contacts depend on what is changed.
    #[inline]
    pub fn extra_mut(&mut self, slot: u32) -> &mut Extra<D> {
        self.extras.get_or_add(slot)
    }

    #[inline]
    pub fn zones(&self, slot: u32) -> &Zones<D> {
        self.extra(slot).map_or(const { &Zones::NONE }, |extra| &extra.zones)
    }

    #[inline]
    pub fn group(&self, slot: u32) -> u32 {
        self.groups.get(slot)
    }

    /// Whether the pair is exempt, or in one group.
    pub fn are_exempt(&self, a: u32, b: u32) -> bool {
        self.has(a, Flags::EXEMPTS) && (self.exempts(a, b) || (self.group(a) != 0 && self.group(a) == self.group(b)))
    }

    pub fn exempts(&self, a: u32, b: u32) -> bool {
        self.extra(a).is_some_and(|extra| extra.exempt.binary_search(&b).is_ok())
    }

    #[inline]
    pub fn stopped_by(&self, slot: u32) -> u32 {
        self.stopped_by.get(slot)
    }

    /// The side from which a one-way body blocks, in its frame and of any length.
    #[inline]
    pub fn one_way(&self, slot: u32) -> Option<D::Vector> {
        Some(self.as_facing(slot, self.extra(slot)?.one_way?))
    }

    /// With its zones where it has posed them.
    #[inline]
    pub fn body(&self, slot: u32) -> Body<D> {
        let mut body = self.unposed_body(slot);
        if !self.zone_poses(slot).is_empty() {
            body.zones = body.zones.at(self.zone_poses(slot));
        }
        body
    }

    #[inline]
    pub fn unposed_body(&self, slot: u32) -> Body<D> {
        Body {
            shape: self.given_shape(slot).clone(),
            pose: self.pose(slot),
            layers: self.layers(slot),
            user_data: self.user_data(slot),
            flags: self.head(slot).flags & Flags::GIVEN,
            margin: self.margin(slot),
            events_for: self.events_for(slot),
            group: self.group(slot),
            stopped_by: self.stopped_by(slot),
            one_way: self.extra(slot).and_then(|extra| extra.one_way),
            zones: self.zones(slot).clone(),
        }
    }

    #[inline(always)]
    pub fn census(&self) -> &Census {
        &self.census
    }

    pub fn occupied(&self) -> &BitSet {
        &self.occupied
    }

    /// The slots that have a body.
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.occupied.iter().filter(|&slot| self.has(slot, Flags::ALIVE))
    }

    /// The bodies with [`Flags::SWEEPS`].
    pub fn sweepers(&self) -> impl Iterator<Item = u32> {
        self.sweepers.iter()
    }

    /// The first body with [`Flags::HOLDS`] from a slot on. Where there are none, it reads nothing.
    pub fn next_holder(&self, from: u32) -> Option<u32> {
        (self.census.holds > 0).then(|| self.holders.first_from(from))?
    }

    pub fn holders(&self) -> impl Iterator<Item = u32> {
        core::iter::successors(self.next_holder(0), |slot| self.next_holder(slot + 1))
    }

    /// The last id of each vacant slot, unless its generations are spent. The last is given out next.
    pub fn vacancies(&self) -> impl Iterator<Item = BodyId> {
        self.vacancies.iter()
    }

    /// Of each slot ever given out.
    pub fn generations(&self) -> Vec<u32> {
        let mut generations = alloc::vec![u32::MAX; self.used];
        let ids = self.slots().map(|slot| self.id(slot)).chain(self.vacancies());
        ids.for_each(|id| generations[id.index()] = id.generation);
        generations
    }
}

#[cold]
fn stale(id: BodyId) -> Error {
    error(ErrorKind::StaleId, format_args!("{id:?} names no body: it was removed, or belongs to another world"))
}
