use crate::bodies::{Collider, Flags};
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
    /// The pair is exempt, or in one group.
    Exempt,
    /// One's layers leave the other out.
    Layers,
    /// All that overlaps is a zone that [counts only](crate::Zone::only_moving) while its body moves another way.
    Direction,
    /// They would have to come this much closer, margins included. It is 0 for shapes that only share an edge.
    Apart(f32),
    /// They overlap now, but the last step did not report it: they have changed since, it ran out of budget, or a sweep
    /// stopped at an earlier solid thing.
    NotStepped,
}

/// # A missing contact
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
            self.why_not_by_geometry(a.slot, b.slot)
        })
    }

    fn why_not_by_geometry(&self, a: u32, b: u32) -> NoContact {
        let bodies = &self.bodies;
        let margin = bodies.margin(a) + bodies.margin(b);
        let mut min_gap: Option<f32> = None;
        bodies.for_each_collider(a, |first| {
            bodies.for_each_collider(b, |second| {
                if first.layers.meets(second.layers) {
                    min_gap = Some(gap(first, second).min(min_gap.unwrap_or(f32::INFINITY)));
                }
            });
        });
        let mut counts = false;
        bodies.for_each_meeting([a, b], None, |first, second| counts |= gap(first, second) < margin);
        match min_gap {
            None => NoContact::Layers,
            Some(gap) if gap >= margin => NoContact::Apart(gap - margin),
            Some(_) if counts => NoContact::NotStepped,
            Some(_) => NoContact::Direction,
        }
    }
}

/// Negative if they overlap.
fn gap<D: Space>(a: &Collider<'_, D>, b: &Collider<'_, D>) -> f32 {
    match D::contact(a.placed, b.placed, 0.0) {
        Some(manifold) => -manifold.depth(),
        None => D::closest(a.placed, b.placed, f32::INFINITY).map_or(f32::INFINITY, |near| near.distance),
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
            Self::Direction => f.write_str("the zone that overlaps counts only while its body moves another way"),
            Self::Apart(gap) => write!(f, "they are {gap} apart"),
            Self::NotStepped => f.write_str("they overlap now, but did not in the last step"),
        }
    }
}
