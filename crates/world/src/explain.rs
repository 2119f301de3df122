use crate::store::Flags;
use crate::{BodyId, Space, World};
use core::fmt;

/// Why two bodies have no contact. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum NoContact {
    /// This id names no body.
    Stale(BodyId),
    /// Both ids name one body.
    SameBody,
    /// This body is disabled.
    Disabled(BodyId),
    /// Both are fixed.
    BothFixed,
    /// The pair is exempt.
    Exempt,
    /// One's layers leave the other out, or the only zones that meet need the body to move another way.
    Layers,
    /// They would have to come this much closer, margins included. It is 0 for shapes that only share an edge.
    Apart(f32),
    /// They overlap now, but the last step did not report it: they have changed since, or it ran out of budget.
    NotStepped,
}

impl<D: Space> World<D> {
    /// Tells why two bodies have no contact, as they are now; `None` if the last step gave them one.
    pub fn why_not(&self, a: BodyId, b: BodyId) -> Option<NoContact> {
        if self.contact_between(a, b).is_some() {
            return None;
        }
        let bodies = &self.bodies;
        Some(if let Some(id) = [a, b].into_iter().find(|&id| !self.contains(id)) {
            NoContact::Stale(id)
        } else if a == b {
            NoContact::SameBody
        } else if let Some(id) = [a, b].into_iter().find(|id| bodies.has(id.slot, Flags::DISABLED)) {
            NoContact::Disabled(id)
        } else if bodies.has(a.slot, Flags::FIXED) && bodies.has(b.slot, Flags::FIXED) {
            NoContact::BothFixed
        } else if bodies.are_exempt(a.slot, b.slot) {
            NoContact::Exempt
        } else {
            match self.least_gap(a.slot, b.slot) {
                None => NoContact::Layers,
                Some(gap) if gap >= 0.0 => NoContact::Apart(gap),
                Some(_) => NoContact::NotStepped,
            }
        })
    }

    /// Over the pairs of colliders that meet, and less the margins.
    fn least_gap(&self, a: u32, b: u32) -> Option<f32> {
        let margin = self.bodies.margins.get(a) + self.bodies.margins.get(b);
        let mut least: Option<f32> = None;
        self.bodies.for_each_meeting(a, b, |first, second| {
            let gap = match D::contact(first.placed, second.placed, 0.0) {
                Some(manifold) => -manifold.depth(),
                None => {
                    D::closest(first.placed, second.placed, f32::INFINITY).map_or(f32::INFINITY, |near| near.distance)
                }
            };
            least = Some(least.map_or(gap, |least| least.min(gap)));
        });
        least.map(|gap| gap - margin)
    }
}

impl fmt::Display for NoContact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stale(id) => write!(f, "{id:?} names no body"),
            Self::SameBody => f.write_str("both ids name the same body"),
            Self::Disabled(id) => write!(f, "{id:?} is disabled"),
            Self::BothFixed => f.write_str("both bodies are fixed"),
            Self::Exempt => f.write_str("the pair is exempt"),
            Self::Layers => f.write_str("their layers leave each other out"),
            Self::Apart(gap) => write!(f, "they are {gap} apart"),
            Self::NotStepped => f.write_str("they overlap now, but did not in the last step"),
        }
    }
}
