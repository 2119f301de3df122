//! Adding and removing bodies, and changing all but their poses.

use super::{Bodies, Flags, Head, MAX_BODIES, News, SharedShape};
use crate::{Body, BodyId, Space};
use raak_broad::Layers;
use raak_narrow::internal::error;
use raak_narrow::{Error, ErrorKind};

impl<D: Space> Bodies<D> {
    /// The body is valid.
    #[inline]
    pub fn insert(&mut self, body: Body<D>) -> Result<BodyId, Error> {
        let last = match self.vacancies.pop() {
            Some(last) => last,
            None if self.used == MAX_BODIES => {
                return Err(error(ErrorKind::LimitExceeded, format_args!("the world is full at {MAX_BODIES} bodies")));
            }
            None => {
                self.used += 1;
                BodyId { slot: self.used as u32 - 1, generation: 0 }
            }
        };
        let id = BodyId { generation: last.generation + 1, ..last };
        self.fill(id, body);
        Ok(id)
    }

    /// Puts a valid body in a slot that is vacant, and not among the vacancies.
    #[inline]
    pub fn fill(&mut self, BodyId { slot, generation }: BodyId, body: Body<D>) {
        let at = slot as usize;
        self.admit(at + 1);
        self.edit(slot);
        (self.heads[at].pose, self.heads[at].generation) = (body.pose, generation);
        (self.user_data[at], self.layers[at]) = (body.user_data, body.layers);
        let derived = Flags::ALIVE | Flags::MARGIN.when(body.margin != 0.0) | Flags::EXEMPTS.when(body.group != 0);
        self.set_flags(slot, body.flags | derived, true);
        self.groups.set(slot, body.group);
        self.stopped_by.set(slot, body.stopped_by);
        self.muted.set(slot, !body.events_for);
        self.put_margin(slot, body.margin + 0.0);
        if body.one_way.is_some() || !body.zones.is_empty() {
            let extra = self.extra_mut(slot);
            (extra.one_way, extra.zones) = (body.one_way, body.zones);
        }
        self.put_shape(slot, body.shape);
    }

    /// A slot whose generations are spent is never given out again.
    #[inline]
    pub fn remove(&mut self, slot: u32) -> Body<D> {
        let (id, body) = (self.id(slot), self.body(slot));
        self.edit(slot);
        while let Some(other) = self.extras.get_mut(slot).and_then(|extra| extra.exempt.pop()) {
            self.set_own_exemption(other, slot, false);
        }
        self.shapes[slot as usize].0 = D::ball(0.0);
        self.set_flags(slot, Flags::OF_BODY, false);
        self.heads[slot as usize].flags |= Flags::REPLACED;
        self.margins.set(slot, 0.0);
        self.muted.set(slot, 0);
        self.marks.set(slot, 0);
        self.groups.set(slot, 0);
        self.stopped_by.set(slot, 0);
        self.extras.remove(slot);
        if id.generation < u32::MAX {
            self.vacancies.push(id);
        }
        body
    }

    /// Lengthens the columns with vacant slots.
    #[inline]
    pub fn admit(&mut self, count: usize) {
        while self.heads.len() < count {
            self.heads.push(Head::default());
            self.shapes.push(SharedShape(D::ball(0.0)));
            self.news.push(News::default());
            self.previous.add_slot();
            self.layers.push(Layers::default());
            self.user_data.push(0);
            [&mut self.occupied, &mut self.sweepers, &mut self.holders].into_iter().for_each(|set| set.admit(count));
        }
    }

    /// Sets or clears flags, and keeps the census. The caller lists the body, if its contacts depend on them.
    #[inline]
    pub fn set_flags(&mut self, slot: u32, which: Flags, on: bool) {
        let old = self.flags(slot);
        let new = if on { old | which } else { old.difference(which) };
        (self.heads[slot as usize].flags, self.news[slot as usize]) = (new.difference(Flags::NEWS), News::of(new));
        self.recount(slot, old, new);
    }

    #[inline(always)]
    pub(super) fn recount(&mut self, slot: u32, old: Flags, new: Flags) {
        let recount = |count: &mut usize, flags: Flags| {
            *count = *count + usize::from(new.has(flags)) - usize::from(old.has(flags));
        };
        recount(&mut self.census.alive, Flags::ALIVE);
        if (old ^ new).has(Flags::REACHES | Flags::FIRST_SOLID) {
            recount(&mut self.census.sweeps, Flags::SWEEPS);
            recount(&mut self.census.fast, Flags::FAST);
            recount(&mut self.census.first_solid, Flags::FIRST_SOLID);
            recount(&mut self.census.holds, Flags::HOLDS);
            self.holders.set(slot, new.has(Flags::HOLDS));
            self.sweepers.set(slot, new.has(Flags::SWEEPS));
        }
    }

    /// Sets or clears a flag that the game gives. Returns whether that changed it.
    pub fn switch(&mut self, slot: u32, flag: Flags, on: bool) -> bool {
        let differs = self.has(slot, flag) != on;
        if differs {
            self.edit(slot);
            self.set_flags(slot, flag, on);
        }
        differs
    }

    pub fn set_enabled(&mut self, slot: u32, is_enabled: bool) {
        if self.switch(slot, Flags::DISABLED, !is_enabled) {
            let parked = Flags::PARKED.when(!self.has(slot, Flags::JUMPED));
            self.set_flags(slot, Flags::WAY, false);
            self.set_flags(slot, Flags::JUMPED | parked, is_enabled);
            self.journal.has_jumps |= is_enabled;
        }
    }

    pub fn set_mirrored(&mut self, slot: u32, is_mirrored: bool) {
        if self.switch(slot, Flags::MIRRORED, is_mirrored) {
            let shape = &mut self.shapes[slot as usize].0;
            let reflection = self.extras.get_or_add(slot).reflection.get_or_insert_with(|| D::mirror_shape(shape));
            core::mem::swap(shape, reflection);
            self.derive_head(slot);
        }
    }

    pub fn set_layers(&mut self, slot: u32, layers: Layers) {
        self.edit(slot);
        self.layers[slot as usize] = layers;
    }

    pub fn set_user_data(&mut self, slot: u32, user_data: u64) {
        self.note_edit(slot);
        self.user_data[slot as usize] = user_data;
    }

    pub fn set_events_for(&mut self, slot: u32, layers: u32) {
        self.muted.set(slot, !layers);
    }

    pub fn set_margin(&mut self, slot: u32, margin: f32) {
        self.edit(slot);
        self.put_margin(slot, margin);
        self.set_flags(slot, Flags::MARGIN, margin != 0.0);
        self.derive_head(slot);
    }

    /// Takes out the shape as it was given. The caller puts another.
    pub fn take_shape(&mut self, slot: u32) -> D::Shape {
        let shape = core::mem::replace(&mut self.shapes[slot as usize].0, D::ball(0.0));
        let reflection = self.extras.get_mut(slot).and_then(|extra| extra.reflection.take());
        reflection.filter(|_| self.has(slot, Flags::MIRRORED)).unwrap_or(shape)
    }

    /// The caller lists the body, or all those whose contacts with it may change.
    #[inline]
    pub fn put_shape(&mut self, slot: u32, mut shape: D::Shape) {
        if self.has(slot, Flags::MIRRORED) {
            let mirrored = D::mirror_shape(&shape);
            self.extra_mut(slot).reflection = Some(core::mem::replace(&mut shape, mirrored));
        } else if let Some(extra) = self.extras.get_mut(slot) {
            extra.reflection = None;
        }
        self.shapes[slot as usize].0 = shape;
        self.derive_head(slot);
    }

    pub fn set_exempt(&mut self, a: u32, b: u32, is_exempt: bool) {
        self.change(a);
        self.set_own_exemption(a, b, is_exempt);
        self.set_own_exemption(b, a, is_exempt);
    }

    fn set_own_exemption(&mut self, slot: u32, other: u32, is_exempt: bool) {
        let exempt = &mut self.extra_mut(slot).exempt;
        match (exempt.binary_search(&other), is_exempt) {
            (Err(at), true) => exempt.insert(at, other),
            (Ok(at), false) => _ = exempt.remove(at),
            _ => {}
        }
        self.derive_exempts(slot);
    }

    pub fn set_group(&mut self, slot: u32, group: u32) {
        if self.group(slot) != group {
            self.change(slot);
            self.groups.set(slot, group);
            self.derive_exempts(slot);
        }
    }

    pub fn derive_exempts(&mut self, slot: u32) {
        let has_any = self.group(slot) != 0 || self.extra(slot).is_some_and(|extra| !extra.exempt.is_empty());
        self.set_flags(slot, Flags::EXEMPTS, has_any);
    }
}
