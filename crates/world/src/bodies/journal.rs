//! What has been written since the last step, so that a step and a query need look at nothing else.

use super::overlay::Overlay;
use super::{Bodies, Flags, Move, News, has_rotation_bits, is_far};
use crate::Space;
use crate::lazy::Lazy;
use alloc::vec::Vec;
use raak_narrow::internal::Vector;
use raak_narrow::{Error, MAX_COORDINATE};

#[derive(Clone, Debug, Default)]
pub(super) struct Journal<D: Space> {
    /// The slots whose boxes and contacts are out of date.
    pub listed: Vec<u32>,
    /// The slots that had more than a new pose.
    pub edited: Vec<u32>,
    /// Listed slots that were written again since the overlay last read the list.
    pub rewritten: Vec<u32>,
    /// Whether a listed body may have [`Flags::JUMPED`], and those that had before the last step, ascending.
    pub has_jumps: bool,
    pub last_jumps: Vec<u32>,
    /// Counts the times that the lists were emptied.
    pub epoch: u64,
    /// Holds every layer that the first `layers_read` of the listed bodies are members of.
    listed_layers: u32,
    layers_read: usize,
    pub overlay: Lazy<Overlay<D>>,
}

impl<D: Space> Bodies<D> {
    #[inline(always)]
    pub fn listed(&self) -> &[u32] {
        &self.journal.listed
    }

    pub fn edited(&self) -> &[u32] {
        &self.journal.edited
    }

    /// Call for a change of more than a body's pose.
    #[inline]
    pub fn edit(&mut self, slot: u32) {
        self.change(slot);
        self.note_edit(slot);
    }

    /// Has the next step read the body's layers and user data again.
    #[inline]
    pub fn note_edit(&mut self, slot: u32) {
        if self.journal.layers_read > 0 {
            self.journal.listed_layers = u32::MAX;
        }
        if !self.has(slot, Flags::EDITED) {
            self.news[slot as usize].add(Flags::EDITED);
            self.occupied.set(slot, true);
            self.journal.edited.push(slot);
        }
    }

    /// Has the next step test a body's pairs again.
    #[inline]
    pub fn change(&mut self, slot: u32) {
        let Self { journal, news, .. } = self;
        if journal.overlay.is_ready() {
            journal.overlay.outdate();
            journal.rewritten.drain(..).for_each(|slot| news[slot as usize].remove(Flags::REWRITTEN));
        }
        let news = &mut news[slot as usize];
        if !news.flags().has(Flags::LISTED) {
            journal.listed.push(slot);
        } else if !news.flags().has(Flags::REWRITTEN) {
            journal.rewritten.push(slot);
            news.add(Flags::REWRITTEN);
        }
        news.add(Flags::LISTED);
    }

    /// Has the next step take every body afresh, which changes no result.
    pub fn invalidate(&mut self) {
        let mut next = self.occupied.first_from(0);
        while let Some(slot) = next {
            self.edit(slot);
            next = self.occupied.first_from(slot + 1);
        }
    }

    /// Lets a search for layers that no listed body is on do without the overlay, until another body is listed.
    #[inline]
    pub fn read_layers(&mut self) {
        for at in core::mem::replace(&mut self.journal.layers_read, self.journal.listed.len())..self.listed().len() {
            self.journal.listed_layers |= self.role(self.listed()[at]).map_or(0, |role| role.layers.member_of());
        }
    }

    /// Holds every layer that a listed body is a member of.
    #[inline]
    pub fn listed_layers(&self) -> u32 {
        if self.journal.layers_read == self.listed().len() { self.journal.listed_layers } else { u32::MAX }
    }

    /// Moves a body, unless the pose is invalid. Writing the pose that it has costs no more than the comparison.
    ///
    /// Always inlined, since a pose that a game has just put together is slow to pass through memory.
    #[inline(always)]
    pub fn write_pose(&mut self, slot: u32, pose: D::Pose, kind: Move) -> Result<(), Error> {
        let previous = self.pose(slot);
        let has_turned = !has_rotation_bits::<D>(&previous, &pose);
        let is_same = if has_turned { previous == pose } else { D::position(&previous) == D::position(&pose) };
        // A walk that ends where it began has still gone somewhere.
        if is_same && !(kind == Move::Walk && self.has(slot, Flags::BENT)) {
            self.news[slot as usize].remove(Flags::PARKED);
            return Ok(());
        }
        match has_turned {
            false => self.move_body::<false>(slot, pose, kind),
            true => self.move_body::<true>(slot, pose, kind),
        }
    }

    #[inline(always)]
    fn move_body<const TURNS: bool>(&mut self, slot: u32, pose: D::Pose, kind: Move) -> Result<(), Error> {
        // The rare branches get a pose of their own, so that this one can stay in registers.
        let copy = |pose: &D::Pose| D::with_position(pose, D::position(pose));
        let limit = D::Vector::splat(MAX_COORDINATE);
        if TURNS || !D::position(&pose).is_between(-limit, limit) {
            D::check_pose(&copy(&pose))?;
        }
        let previous = self.pose(slot);
        let ends = [D::position(&previous), D::position(&pose)];
        if self.news[slot as usize] != News::default()
            || self.has(slot, Flags::DISABLED)
            || self.journal.overlay.is_ready()
            || (kind == Move::Translation && is_far(ends, self.thickness(slot)))
        {
            self.write_pose_with_care(slot, copy(&pose), kind);
            return Ok(());
        }
        let placed = Flags::PLACED.when(kind == Move::Placement && (!TURNS || ends[0] != ends[1]));
        self.news[slot as usize] = News::of(Flags::LISTED | Flags::MOVED | placed);
        self.heads[slot as usize].pose = if TURNS { pose } else { D::with_position(&previous, ends[1]) };
        self.previous.set(&self.heads, slot, previous, TURNS);
        self.journal.listed.push(slot);
        if TURNS {
            self.note_turn(slot);
        }
        Ok(())
    }

    #[inline(never)]
    fn write_pose_with_care(&mut self, slot: u32, pose: D::Pose, kind: Move) {
        if self.has(slot, Flags::DISABLED | Flags::PARKED.when(kind != Move::Walk)) {
            return self.teleport(slot, pose);
        }
        let previous = self.previous(slot);
        self.news[slot as usize].remove(Flags::PARKED);
        self.note_move(slot, kind, D::position(&pose));
        self.change(slot);
        self.put_pose(slot, pose);
        self.set_previous(slot, previous);
    }

    /// Puts a body at a valid pose, and starts its way there.
    pub fn teleport(&mut self, slot: u32, pose: D::Pose) {
        self.change(slot);
        self.put_pose(slot, pose);
        self.drop_way(slot);
        self.set_flags(slot, Flags::JUMPED, true);
        self.journal.has_jumps = true;
    }

    /// Whether it was teleported since the step before the last, as far as this world has seen. No result of the
    /// world's own may depend on it, since a snapshot does not keep it.
    pub fn has_just_jumped(&self, slot: u32) -> bool {
        self.has(slot, Flags::JUMPED) || self.journal.last_jumps.binary_search(&slot).is_ok()
    }

    /// Makes a body's way in this tick a straight one to another place. It stays a placement if it was one.
    #[inline]
    pub fn redirect(&mut self, slot: u32, position: D::Vector) -> Result<(), Error> {
        let kind = if self.has(slot, Flags::PLACED) { Move::Placement } else { Move::Translation };
        if self.has(slot, Flags::RUNS | Flags::BENT) {
            self.set_flags(slot, Flags::RUNS | Flags::BENT | Flags::FAST, false);
        }
        self.write_pose(slot, D::with_position(&self.pose(slot), position), kind)
    }

    fn put_pose(&mut self, slot: u32, pose: D::Pose) {
        if !has_rotation_bits::<D>(&core::mem::replace(&mut self.heads[slot as usize].pose, pose), &pose) {
            self.note_turn(slot);
        }
    }

    /// Call once the body has its present rotation.
    pub fn set_previous(&mut self, slot: u32, pose: D::Pose) {
        self.news[slot as usize].add(Flags::MOVED);
        self.previous.set(&self.heads, slot, pose, !has_rotation_bits::<D>(&pose, &self.pose(slot)));
    }

    /// Subtracts `origin` from every position.
    pub fn shift_origin(&mut self, origin: D::Vector) {
        let shifted = |pose: &D::Pose| D::with_position(pose, D::position(pose) - origin);
        let mut next = self.occupied.first_from(0);
        while let Some(slot) = next {
            self.change(slot);
            if self.has(slot, Flags::MOVED) {
                self.set_previous(slot, shifted(&self.previous(slot)));
            }
            self.heads[slot as usize].pose = shifted(&self.pose(slot));
            if let Some(extra) = self.extras.get_mut(slot) {
                extra.bends.iter_mut().chain(extra.runs.as_flattened_mut()).for_each(|bend| *bend -= origin);
                extra.holds.iter_mut().flat_map(|hold| &mut hold.touch).for_each(|touch| touch.shift_origin(origin));
                extra.footing.iter_mut().for_each(|footing| footing.floor_pose = shifted(&footing.floor_pose));
            }
            next = self.occupied.first_from(slot + 1);
        }
    }

    /// Makes the present poses the previous ones, and starts a new journal.
    pub fn end_tick(&mut self) {
        for at in 0..self.listed().len() {
            if self.census.fast == 0 {
                break;
            }
            if self.has(self.listed()[at], Flags::FAST) {
                self.set_flags(self.listed()[at], Flags::FAST, false);
            }
        }
        let Self { journal, news, heads, occupied, .. } = self;
        journal.last_jumps.clear();
        if core::mem::take(&mut journal.has_jumps) {
            let jumps = journal.listed.iter().filter(|&&slot| news[slot as usize].flags().has(Flags::JUMPED));
            journal.last_jumps.extend(jumps);
            journal.last_jumps.sort_unstable();
        }
        if journal.listed.len() > news.len() / 32 {
            news.fill(News::default());
        } else {
            journal.listed.iter().for_each(|&slot| news[slot as usize] = News::default());
        }
        for slot in journal.edited.drain(..) {
            news[slot as usize] = News::default();
            heads[slot as usize].flags.remove(Flags::REPLACED);
            occupied.set(slot, heads[slot as usize].flags.has(Flags::ALIVE));
        }
        journal.listed.clear();
        journal.rewritten.clear();
        journal.overlay.outdate();
        (journal.listed_layers, journal.layers_read, journal.epoch) = (0, 0, journal.epoch + 1);
        self.vacancies.freeze(self.census.alive);
    }
}
