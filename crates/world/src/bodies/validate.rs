use super::{Bodies, Census, Flags};
use crate::Space;

impl<D: Space> Bodies<D> {
    /// Panics unless the heads, the census, the sets, the journal and the vacancies agree with the slots.
    pub fn validate(&self) {
        let slots = || 0..self.heads.len() as u32;
        let count = |flags: Flags| slots().filter(|&slot| self.has(slot, flags)).count();
        let [alive, sweeps, fast, first_solid, holds] =
            [Flags::ALIVE, Flags::SWEEPS, Flags::FAST, Flags::FIRST_SOLID, Flags::HOLDS].map(count);
        assert_eq!(self.census, Census { alive, sweeps, fast, first_solid, holds });
        let sets = [(&self.sweepers, Flags::SWEEPS), (&self.holders, Flags::HOLDS)];
        for (set, flags) in sets.into_iter().chain([(&self.occupied, Flags::ALIVE | Flags::EDITED)]) {
            assert!(set.iter().eq(slots().filter(|&slot| self.has(slot, flags))), "the set of {flags:?}");
        }
        let lists = [&self.journal.listed, &self.journal.edited, &self.journal.rewritten];
        for (list, flag) in lists.into_iter().zip([Flags::LISTED, Flags::EDITED, Flags::REWRITTEN]) {
            assert!(list.len() == count(flag) && list.iter().all(|&slot| self.has(slot, flag)), "the list of {flag:?}");
        }
        for slot in slots() {
            let flags = self.flags(slot);
            assert!(flags.has(Flags::LISTED) || !flags.has(Flags::WAY), "slot {slot}: {flags:?}");
            assert!(flags.has(Flags::EDITED) || !flags.has(Flags::REPLACED), "slot {slot}: {flags:?}");
        }
        for slot in self.slots() {
            let exempt = self.extra(slot).map_or(&[][..], |extra| &extra.exempt);
            self.extra(slot).inspect(|extra| extra.skeleton.validate(&extra.zones));
            assert_eq!(*self.head(slot), self.derived_head(slot), "the head of slot {slot}");
            assert_eq!(self.has(slot, Flags::MARGIN), self.margin(slot) != 0.0, "the margin of slot {slot}");
            assert_eq!(self.has(slot, Flags::HOLDS), !self.holds(slot).is_empty(), "the holds of slot {slot}");
            assert!(exempt.iter().all(|&other| self.exempts(other, slot)), "the exemptions of slot {slot}");
            assert_eq!(self.has(slot, Flags::EXEMPTS), self.group(slot) != 0 || !exempt.is_empty(), "slot {slot}");
        }
        let known = self.generations().into_iter().filter(|&generation| generation < u32::MAX).count();
        let last = self.slots().filter(|&slot| self.id(slot).generation == u32::MAX).count();
        assert_eq!(known + last, alive + self.vacancies().count(), "a slot has a body or is vacant, once");
    }
}
