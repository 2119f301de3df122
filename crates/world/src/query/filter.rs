use super::Exclusions;
use crate::bodies::{Bodies, Collider};
use crate::body::ZoneKey;
use crate::{BodyId, Space};
use raak_broad::Layers;

/// Which bodies a query may find. By default that is every enabled body but sensors, and no zones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    layers: Option<u32>,
    left_out: u32,
    sensors: bool,
    zones: bool,
    /// Whether sensors and zones stay out even if their layer is named.
    is_strict: bool,
    pub(super) excluded: Exclusions,
}

impl Filter {
    /// Finds what is on these layers, a bit mask, and nothing else. That takes in sensors, and the zones and kinds of
    /// tile that have layers of their own.
    #[must_use]
    pub const fn layers(mut self, layers: u32) -> Self {
        self.layers = Some(layers);
        self
    }

    /// Skips whatever is on any of these layers, a bit mask. Calls add up.
    #[must_use]
    pub const fn without_layers(mut self, layers: u32) -> Self {
        self.left_out |= layers;
        self
    }

    /// Skips sensors and zones, also on the [`layers`](Self::layers) that are named.
    #[must_use]
    pub const fn solids_only(mut self) -> Self {
        (self.is_strict, self.sensors, self.zones) = (true, false, false);
        self
    }

    /// Leaves a body out, such as the one that shoots. Calls add up.
    ///
    /// Each distinct list of more than 32 is kept for the life of the process, so give a long list that keeps changing
    /// to the closure of a `_with` query.
    #[inline]
    #[must_use]
    pub fn excluding(mut self, body: BodyId) -> Self {
        self.excluded = self.excluded.with(body.to_bits());
        self
    }

    /// Also finds sensors, and tiles that are sensors.
    #[must_use]
    pub const fn with_sensors(mut self) -> Self {
        self.sensors = true;
        self
    }

    /// Also finds the zones that bodies carry, whichever way the bodies move.
    #[must_use]
    pub const fn with_zones(mut self) -> Self {
        self.zones = true;
        self
    }

    /// The layers that it names.
    #[inline]
    pub(super) fn named_layers(&self) -> Option<u32> {
        self.layers
    }

    /// Whether some of a group whose layers together are these may pass.
    #[inline]
    pub(super) fn admits_layers(&self, layers: Layers) -> bool {
        self.layers.is_none_or(|wanted| layers.member_of() & wanted != 0)
    }

    #[inline]
    pub(super) fn admits<D: Space>(&self, collider: &Collider<'_, D>) -> bool {
        let is_named = self.layers.is_some() && !self.is_strict;
        let is_asked_for = (self.sensors || !collider.is_sensor) && (self.zones || !collider.is_carried);
        self.admits_layers(collider.layers)
            && collider.layers.member_of() & self.left_out == 0
            && (is_asked_for || (is_named && (collider.answers_to_layers || (self.zones && collider.is_carried))))
    }
}

/// A body, or a zone of one, that a query asks its closure about. It may be asked about twice, and in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    body: BodyId,
    zone: ZoneKey,
    user_data: u64,
    layers: Layers,
}

impl Candidate {
    #[inline]
    pub(crate) fn new<D: Space>(bodies: &Bodies<D>, collider: &Collider<'_, D>) -> Self {
        let user_data = bodies.user_data(collider.slot);
        Self { body: bodies.id(collider.slot), zone: collider.zone, user_data, layers: collider.layers }
    }

    /// The body.
    #[inline]
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// The zone's tag, or `None` for the body's own shape.
    #[inline]
    pub fn zone(&self) -> Option<u32> {
        self.zone.tag()
    }

    /// The body's user data.
    #[inline]
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// The layers of the body or zone.
    #[inline]
    pub fn layers(&self) -> Layers {
        self.layers
    }

    /// What results are ordered by, and what settles their ties.
    #[inline]
    pub(crate) fn key(&self) -> (u32, ZoneKey) {
        (self.body.slot, self.zone)
    }
}

/// Implements the methods that say what a result found, for a type with a `target: Candidate`.
macro_rules! names_its_target {
    ($result:ident) => {
        impl<D: Space> $result<D> {
            /// The body.
            #[inline]
            pub fn body(&self) -> $crate::BodyId {
                self.target.body()
            }

            /// The tag of its zone, or `None` for its own shape.
            #[inline]
            pub fn zone(&self) -> Option<u32> {
                self.target.zone()
            }

            /// Its user data.
            #[inline]
            pub fn user_data(&self) -> u64 {
                self.target.user_data()
            }
        }
    };
}
pub(crate) use names_its_target;
