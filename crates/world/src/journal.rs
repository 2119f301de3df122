//! What has been written since the last step, so that a step and a query need look at nothing else.

use crate::Space;
use crate::fence::Fences;
use crate::lazy::Lazy;
use crate::query::Overlay;
use crate::store::{Bodies, Flags, Move, News, has_position_bits, has_rotation_bits, is_far};
use alloc::vec::Vec;
use raak_narrow::internal::{Aabb, Vector};
use raak_narrow::{Error, MAX_COORDINATE};

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal<D: Space> {
    /// The slots whose boxes in the grid are out of date.
    pub listed: Vec<u32>,
    /// Whether any of those has not changed, so that its pairs need no new test.
    pub lists_unchanged: bool,
    /// The slots that had more than a new pose.
    pub edited: Vec<u32>,
    /// Listed slots that were written again since the overlay last read the list.
    pub rewritten: Vec<u32>,
    /// The bounds that the first listed bodies had at the last step: they lead to the contacts that may have ended.
    pub old_bounds: Vec<Aabb<D::Vector>>,
    /// With more listed than this, it is quicker to look through all contacts.
    pub old_bounds_limit: usize,
    pub fences: Fences<D>,
    /// How many of the listed are [`Flags::STRAY`], and how many would be with any fence.
    pub strays: usize,
    pub forced_strays: usize,
    /// Whether the grid must be built again, fences or not.
    pub needs_full_search: bool,
    /// Counts the times that the lists were emptied.
    pub epoch: u64,
    /// Holds every layer that the first `layers_read` of the listed bodies are members of.
    pub listed_layers: u32,
    pub layers_read: usize,
    pub overlay: Lazy<Overlay<D>>,
}

impl<D: Space> Journal<D> {
    /// Call before changing anything that a body's contacts depend on.
    pub fn change(&mut self, bodies: &mut Bodies<D>, slot: u32) {
        self.note_old_bounds(bodies, slot);
        self.list(bodies, slot, Flags::CHANGED);
        self.force_stray(bodies, slot);
    }

    #[inline]
    fn note_old_bounds(&mut self, bodies: &Bodies<D>, slot: u32) {
        if !bodies.has(slot, Flags::LISTED) && self.listed.len() < self.old_bounds_limit {
            self.old_bounds.push(bodies.bounds(slot));
        }
    }

    #[inline]
    fn force_stray(&mut self, bodies: &mut Bodies<D>, slot: u32) {
        self.forced_strays += usize::from(self.stray(bodies, slot));
    }

    /// Returns whether the body was not one yet.
    #[inline]
    fn stray(&mut self, bodies: &mut Bodies<D>, slot: u32) -> bool {
        let is_new = !bodies.has(slot, Flags::STRAY);
        bodies.news[slot as usize].add(Flags::STRAY);
        self.strays += usize::from(is_new);
        is_new
    }

    /// Call before changing more than a body's pose.
    #[inline]
    pub fn edit(&mut self, bodies: &mut Bodies<D>, slot: u32) {
        if self.layers_read > 0 && bodies.has(slot, Flags::LISTED) {
            self.listed_layers = u32::MAX;
        }
        self.change(bodies, slot);
        self.note_edit(bodies, slot);
    }

    /// Lets a search for layers that no listed body is on do without the overlay, until another body is listed.
    #[inline]
    pub fn read_layers(&mut self, bodies: &Bodies<D>) {
        for &slot in &self.listed[core::mem::replace(&mut self.layers_read, self.listed.len())..] {
            self.listed_layers |= bodies.role(slot).map_or(0, |role| role.layers.member_of());
        }
    }

    /// Has the next step read the body's layers and user data again.
    #[inline]
    pub fn note_edit(&mut self, bodies: &mut Bodies<D>, slot: u32) {
        if !bodies.has(slot, Flags::EDITED) {
            bodies.news[slot as usize].add(Flags::EDITED);
            self.edited.push(slot);
        }
    }

    /// Has the grid take a body's boxes again, without a new test of its pairs.
    #[inline]
    pub fn relist(&mut self, bodies: &mut Bodies<D>, slot: u32) {
        self.list(bodies, slot, Flags::NONE);
        self.listed_layers = u32::MAX;
        self.old_bounds.clear();
        self.force_stray(bodies, slot);
        (self.lists_unchanged, self.needs_full_search, self.old_bounds_limit) = (true, true, 0);
    }

    #[inline]
    fn list(&mut self, bodies: &mut Bodies<D>, slot: u32, also: Flags) {
        if self.overlay.is_ready() {
            self.overlay.outdate();
            self.rewritten.drain(..).for_each(|slot| bodies.news[slot as usize].remove(Flags::REWRITTEN));
        }
        let news = &mut bodies.news[slot as usize];
        if !news.flags().has(Flags::LISTED) {
            self.listed.push(slot);
        } else if !news.flags().has(Flags::REWRITTEN) {
            self.rewritten.push(slot);
            news.add(Flags::REWRITTEN);
        }
        news.add(Flags::LISTED | also);
    }

    /// Moves a body, unless the pose is invalid. Writing the pose that it has costs no more than the comparison.
    ///
    /// Always inlined, since a pose that a game has just put together is slow to pass through memory.
    #[inline(always)]
    pub fn write_pose(&mut self, bodies: &mut Bodies<D>, slot: u32, pose: D::Pose, kind: Move) -> Result<(), Error> {
        let previous = bodies.pose(slot);
        let has_turned = !has_rotation_bits::<D>(&previous, &pose);
        let is_same = if has_turned { previous == pose } else { has_position_bits::<D>(&previous, &pose) };
        // A walk that ends where it began has still gone somewhere.
        if is_same && !(kind == Move::Walk && bodies.has(slot, Flags::BENT)) {
            bodies.news[slot as usize].remove(Flags::PARKED);
            return Ok(());
        }
        match has_turned {
            false => self.move_body::<false>(bodies, slot, pose, kind),
            true => self.move_body::<true>(bodies, slot, pose, kind),
        }
    }

    #[inline(always)]
    fn move_body<const TURNS: bool>(
        &mut self,
        bodies: &mut Bodies<D>,
        slot: u32,
        pose: D::Pose,
        kind: Move,
    ) -> Result<(), Error> {
        // The rare branches get a pose of their own, so that this one can stay in registers.
        let copy = |pose: &D::Pose| D::with_position(pose, D::position(pose));
        let limit = D::Vector::splat(MAX_COORDINATE);
        if TURNS || !D::position(&pose).is_between(-limit, limit) {
            D::check_pose(&copy(&pose))?;
        }
        // Who strays is a coin toss at the end of a round, so nothing here branches on it.
        let is_fenced_in = self.fences.allows(slot, D::position(&pose), TURNS);
        let previous = bodies.pose(slot);
        let ends = [D::position(&previous), D::position(&pose)];
        if bodies.news[slot as usize] != News::default()
            || bodies.has(slot, Flags::DISABLED)
            || self.listed.len() < self.old_bounds_limit
            || self.overlay.is_ready()
            || (kind == Move::Translation && is_far(ends, bodies.thickness(slot)))
        {
            self.write_pose_with_care(bodies, slot, copy(&pose), kind, is_fenced_in);
            return Ok(());
        }
        let placed = Flags::PLACED.when(kind == Move::Placement && ends[0] != ends[1]);
        bodies.news[slot as usize] =
            News::of(Flags::LISTED | Flags::CHANGED | Flags::MOVED | placed | Flags::STRAY.when(!is_fenced_in));
        self.strays += usize::from(!is_fenced_in);
        bodies.cores[slot as usize].pose = if TURNS { pose } else { D::with_position(&previous, ends[1]) };
        bodies.previous.set(&bodies.cores, slot, previous, TURNS);
        self.listed.push(slot);
        Ok(())
    }

    #[inline(never)]
    fn write_pose_with_care(
        &mut self,
        bodies: &mut Bodies<D>,
        slot: u32,
        pose: D::Pose,
        kind: Move,
        is_fenced_in: bool,
    ) {
        if bodies.has(slot, Flags::DISABLED | Flags::PARKED.when(kind != Move::Walk)) {
            return self.teleport(bodies, slot, pose);
        }
        let previous = bodies.previous(slot);
        self.note_old_bounds(bodies, slot);
        bodies.news[slot as usize].remove(Flags::PARKED);
        bodies.note_move(slot, kind, D::position(&pose));
        self.needs_full_search |= bodies.has(slot, Flags::FAST);
        self.list(bodies, slot, Flags::CHANGED | Flags::MOVED);
        bodies.cores[slot as usize].pose = pose;
        bodies.set_previous(slot, previous);
        if !is_fenced_in {
            self.stray(bodies, slot);
        }
    }

    /// Puts a body at a valid pose, and starts its way there.
    pub fn teleport(&mut self, bodies: &mut Bodies<D>, slot: u32, pose: D::Pose) {
        self.change(bodies, slot);
        bodies.cores[slot as usize].pose = pose;
        bodies.drop_way(slot);
        bodies.set_flags(slot, Flags::JUMPED, true);
    }

    pub fn has_all_changed(&self, bodies: &Bodies<D>) -> bool {
        self.listed.len() == bodies.cores.len() && !self.lists_unchanged
    }

    pub fn collect_strays(&self, bodies: &Bodies<D>, strays: &mut Vec<u32>) {
        const BLOCK: usize = 16;
        strays.clear();
        if self.strays == 0 {
            return;
        }
        let is_stray = |slot: &u32| bodies.has(*slot, Flags::STRAY);
        if self.listed.len() < bodies.news.len() / BLOCK {
            return strays.extend(self.listed.iter().copied().filter(is_stray));
        }
        let (blocks, rest) = bodies.news.as_chunks::<BLOCK>();
        for (block, first) in blocks.iter().zip((0..).step_by(BLOCK)) {
            strays.extend(News::places_with(block, Flags::STRAY).map(|place| first + place));
        }
        strays.extend(((bodies.news.len() - rest.len()) as u32..bodies.news.len() as u32).filter(is_stray));
    }

    /// Makes the present poses the previous ones, and starts afresh.
    pub fn close(&mut self, bodies: &mut Bodies<D>, contacts: usize) {
        if bodies.census.swept > 0 {
            bodies.slow_down(&self.listed);
        }
        if self.listed.len() > bodies.news.len() / 32 {
            bodies.news.fill(News::default());
        } else {
            self.listed.iter().chain(&self.edited).for_each(|&slot| bodies.news[slot as usize] = News::default());
        }
        self.listed.clear();
        self.edited.clear();
        self.rewritten.clear();
        self.old_bounds.clear();
        self.overlay.outdate();
        (self.lists_unchanged, self.needs_full_search, self.old_bounds_limit) = (false, false, contacts / 256);
        (self.strays, self.forced_strays) = (0, 0);
        raak_broad::internal::make_room(&mut self.old_bounds, self.old_bounds_limit);
        (self.listed_layers, self.layers_read) = (0, 0);
        self.epoch += 1;
    }
}
