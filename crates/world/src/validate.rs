//! The check of all derived state against its source, which the project's own tests and fuzzers turn on.

use crate::bodies::Flags;
use crate::contacts::Identity;
use crate::{Space, World};
use raak_broad::internal::Tuning;
use raak_narrow::internal::{Aabb, Vector};

#[doc(hidden)]
impl<D: Space> World<D> {
    /// Validates the world after each step and restore, at a cost that follows all of it. Every threshold for threads,
    /// tiers and batches is divided by `divisor`, so that a small world reaches the paths of a large one.
    pub fn validate_always(&mut self, divisor: usize) {
        self.validator = Some(Self::validate);
        self.grid.set_tuning(Tuning { divisor, ..self.grid.tuning() });
    }

    #[inline]
    pub(crate) fn check_if_asked(&self) {
        self.validator.into_iter().for_each(|validate| validate(self));
    }

    fn validate(&self) {
        let Self { bodies, grid, ledger, .. } = self;
        bodies.validate();
        grid.validate();
        ledger.validate();
        self.workspace.validate(bodies);
        let mut covered = alloc::vec![None::<Aabb<D::Vector>>; bodies.heads().len()];
        for (proxy, _) in grid.boxes() {
            let (own, all) = (Aabb { min: proxy.min.into(), max: proxy.max.into() }, &mut covered[proxy.id as usize]);
            *all = Some(all.map_or(own, |all| all.union(&own)));
        }
        for (covered, slot) in
            covered.into_iter().zip(0..).filter(|&(_, slot)| !bodies.has(slot, Flags::LISTED | Flags::EDITED))
        {
            assert_eq!(ledger.sheet().identity(slot), Identity::of(bodies, slot), "the identity in slot {slot}");
            let [own, known] =
                [bodies.role(slot), grid.role(slot)].map(|role| role.map(|role| (role.layers, role.meets(role))));
            assert!(own == known && own.is_some() == covered.is_some(), "the role of slot {slot}");
            if let Some(covered) = covered {
                let bounds = D::extent(bodies.form(slot).shape, &bodies.pose(slot)).moved(bodies.head(slot).position());
                assert!(
                    [bounds.min, bounds.max].iter().all(|it| it.is_between(covered.min, covered.max)),
                    "the box of slot {slot}"
                );
            }
        }
    }
}
