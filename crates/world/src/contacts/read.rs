//! Reading the last step's results.

use super::iter::Source;
use super::{Contact, Contacts, Key, LastHit};
use crate::{BodyId, Space, World};
use alloc::vec::Vec;
use raak_narrow::Manifold;
use smallvec::SmallVec;

/// # Contacts and events
///
/// These describe the last [`step`](Self::step), whatever has been written since.
impl<D: Space> World<D> {
    /// Every contact, ascending by `a`, its zone, `b` and its zone, with `a` the lower id.
    #[inline]
    pub fn contacts(&self) -> Contacts<D> {
        Contacts::all(&self.ledger.sheet)
    }

    /// The contacts that the step before did not have.
    #[inline]
    pub fn began(&self) -> Contacts<D> {
        let sheet = &self.ledger.sheet;
        Contacts::new(sheet, Source::Began, sheet.new.len() - sheet.silent)
    }

    /// The contacts of the step before that are gone, with their last geometry. Each one that began ends once.
    #[inline]
    pub fn ended(&self) -> Contacts<D> {
        Contacts::new(&self.ledger.sheet, Source::Ended, self.ledger.sheet.ended.len())
    }

    /// The first contact of each hit-once body or zone with each target, with the attacker as `a`.
    ///
    /// They ascend by attacker, then time. A target is struck again only after [`reset_strikes`](Self::reset_strikes).
    pub fn strikes(&self) -> Contacts<D> {
        Contacts::new(&self.ledger.sheet, Source::Strikes, self.ledger.sheet.strikes.len())
    }

    /// One body's contacts, each with that body as `a`.
    pub fn contacts_of(&self, id: BodyId) -> Contacts<D> {
        Contacts::of_body(&self.ledger.sheet, id)
    }

    /// The new contacts that a body [wants events for](crate::Body::events_for), earliest first, each with that body as `a`.
    pub fn began_of(&self, id: BodyId) -> impl ExactSizeIterator<Item = Contact<D>> + use<D> {
        let mut began: SmallVec<[Contact<D>; 8]> = self.contacts_of(id).filter(Contact::is_event_for_a).collect();
        began.sort_unstable_by(|p, q| p.time.total_cmp(&q.time).then(p.key().cmp(&q.key())));
        began.into_iter()
    }

    /// The contact between two bodies, with `a` first. If zones give them several, it is the one with the lowest key.
    pub fn contact_between(&self, a: BodyId, b: BodyId) -> Option<Contact<D>> {
        let sheet = self.ledger.sheet();
        let contact = (sheet.saw(a) && sheet.saw(b)).then(|| sheet.between([a.min(b).slot, a.max(b).slot]))??;
        Some(if a < b { contact } else { contact.flipped() })
    }

    /// The manifold of every pair of parts or tiles behind a contact, at the bodies' present poses, by ascending part.
    pub fn manifolds(&self, contact: &Contact<D>) -> impl ExactSizeIterator<Item = Manifold<D>> + use<D> {
        let mut manifolds = Vec::new();
        if let (Some(a), Some(b)) = (self.bodies.find(contact.a()), self.bodies.find(contact.b())) {
            let held = self.bodies.hold_between([a, b], contact.zones).map_or(f32::NEG_INFINITY, |hold| hold.range);
            let margin = (self.bodies.margin(a) + self.bodies.margin(b)).max(held);
            self.bodies.for_each_collider(a, |first| {
                self.bodies.for_each_collider(b, |second| {
                    if [first.zone, second.zone] == contact.zones {
                        D::manifolds(first.placed, second.placed, margin, &mut |raw| manifolds.push(raw.wrapped()));
                    }
                });
            });
        }
        manifolds.sort_by_key(|manifold| [manifold.part_a(), manifold.part_b()]);
        manifolds.into_iter()
    }

    /// The contact of a body that began most recently: by tick, then time, then lowest key.
    pub fn last_hit(&self, id: BodyId) -> Option<LastHit<D>> {
        let record = self.last_hits.get(self.bodies.find(id)?)?;
        let key = Key::new([id.slot, record.other.slot], record.zones);
        Some(LastHit {
            record,
            is_touching: self.ledger.sheet.saw(record.other) && self.ledger.sheet.find(key).is_some(),
        })
    }
}
