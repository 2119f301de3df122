//! Copying the occupied slots out, and back.

use super::{Bodies, Flags};
use crate::Space;
use crate::runs::Runs;

impl<D: Space> Bodies<D> {
    /// Gives `packed` the slots of `runs` as its first, and a vacant one after them. It is good only for `unpack`.
    pub fn pack(&self, runs: &Runs, packed: &mut Self) {
        runs.pack(&self.heads, &mut packed.heads);
        runs.pack(&self.shapes, &mut packed.shapes);
        runs.pack(&self.news, &mut packed.news);
        runs.pack(&self.layers, &mut packed.layers);
        runs.pack(&self.user_data, &mut packed.user_data);
        self.previous.pack(runs, &mut packed.previous);
        self.margins.pack(runs, &mut packed.margins);
        self.muted.pack(runs, &mut packed.muted);
        self.marks.pack(runs, &mut packed.marks);
        self.groups.pack(runs, &mut packed.groups);
        self.stopped_by.pack(runs, &mut packed.stopped_by);
        self.extras.pack(runs, &mut packed.extras);
        packed.admit(packed.heads.len() + 1);
        packed.vacancies.clone_from(&self.vacancies);
        (packed.used, packed.census) = (self.used, self.census);
    }

    /// Becomes what was packed. Only the slots that differ are listed, so a level of fixed bodies costs a comparison.
    /// `on_vacated` is given each slot outside the runs that was occupied.
    pub fn unpack(&mut self, runs: &Runs, packed: &Self, mut on_vacated: impl FnMut(u32)) {
        self.admit(runs.end());
        let mut from = 0;
        while let Some(slot) = runs.first_outside(&self.occupied, from) {
            self.copy_slot(slot, packed, packed.heads.len() as u32 - 1);
            on_vacated(slot);
            from = slot + 1;
        }
        runs.slots().zip(0..).for_each(|(slot, at)| self.copy_slot(slot, packed, at));
        self.vacancies.clone_from(&packed.vacancies);
        self.used = packed.used;
        self.journal.last_jumps.clear();
    }

    #[inline(always)]
    fn copy_slot(&mut self, slot: u32, theirs: &Self, at: u32) {
        let (own, old, new) = (slot as usize, self.flags(slot), theirs.flags(at));
        let shape = &theirs.shapes[at as usize];
        let is_edited = new.has(Flags::EDITED)
            || (old ^ new).has(Flags::GIVEN | Flags::ALIVE)
            || self.layers(slot) != theirs.layers(at)
            || !D::is_same(&self.shapes[own].0, &shape.0)
            || ((old | new).has(Flags::MARGIN | Flags::ZONED)
                && (self.margin(slot) != theirs.margin(at)
                    || !self.zones(slot).is_same(theirs.zones(at))
                    || self.zone_poses(slot) != theirs.zone_poses(at)));
        if is_edited {
            self.note_edit(slot);
            self.shapes[own].clone_from(shape);
            self.layers[own] = theirs.layers(at);
            self.put_margin(slot, theirs.margin(at));
        }
        if is_edited || (old | new).has(Flags::LISTED) || self.pose(slot) != theirs.pose(at) {
            self.change(slot);
            self.news[own].remove(Flags::NEWS.difference(Flags::JOURNAL));
            self.news[own].add(new.difference(Flags::JOURNAL));
            self.journal.has_jumps |= new.has(Flags::JUMPED);
        }
        self.heads[own] = *theirs.head(at);
        self.recount(slot, old, new);
        if new.has(Flags::MOVED) {
            self.set_previous(slot, theirs.previous(at));
        }
        self.user_data[own] = theirs.user_data(at);
        self.muted.set(slot, theirs.muted.get(at));
        self.marks.set(slot, theirs.marks.get(at));
        self.groups.set(slot, theirs.group(at));
        self.stopped_by.set(slot, theirs.stopped_by(at));
        match theirs.extra(at) {
            Some(extra) => self.extra_mut(slot).clone_from(extra),
            None => self.extras.remove(slot),
        }
    }

    /// For loading: says how many slots were ever given out, and which of them come next.
    #[cfg(feature = "serde")]
    pub fn set_vacancies(&mut self, used: usize, vacancies: impl Iterator<Item = crate::BodyId>) {
        self.used = used;
        vacancies.for_each(|id| self.vacancies.push(id));
    }
}
