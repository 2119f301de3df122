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
    shapes: Shapes,
    pub(super) one_way: OneWay,
    pub(super) excluded: Exclusions,
}

/// Which bodies are found by their own shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Shapes {
    #[default]
    All,
    WithoutZones,
    None,
}

/// What a query makes of one-way bodies, tiles and chains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum OneWay {
    #[default]
    Whole,
    Heeded,
    Skipped,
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
        (self.is_strict, self.sensors, self.zones, self.shapes) = (true, false, false, Shapes::All);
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

    /// Finds a body that carries zones by those alone, and any other by its shape. So a shot names the head and not the
    /// capsule around it, and a wall still stops it.
    #[must_use]
    pub const fn preferring_zones(mut self) -> Self {
        (self.zones, self.shapes) = (true, Shapes::WithoutZones);
        self
    }

    /// Finds the zones that bodies carry, and nothing else.
    #[must_use]
    pub const fn zones_only(mut self) -> Self {
        (self.zones, self.shapes) = (true, Shapes::None);
        self
    }

    /// Skips one-way bodies and tiles, and one-sided chains, meshes and height fields.
    #[must_use]
    pub const fn without_one_way(mut self) -> Self {
        self.one_way = OneWay::Skipped;
        self
    }

    /// Treats one-way bodies and tiles as the mover does: a cast hits one only if it comes onto the side that blocks, and
    /// nothing overlaps one.
    #[must_use]
    pub const fn heeding_one_way(mut self) -> Self {
        self.one_way = OneWay::Heeded;
        self
    }

    /// False if no carried zone passes.
    #[inline]
    pub(super) fn may_admit_zones(&self) -> bool {
        self.zones || (self.layers.is_some() && !self.is_strict)
    }

    /// Whether the shape of a body may pass.
    #[inline]
    pub(super) fn admits_shape(&self, has_zones: impl FnOnce() -> bool) -> bool {
        self.shapes == Shapes::All || (self.shapes == Shapes::WithoutZones && !has_zones())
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
        Self::of(bodies.id(collider.slot), bodies.user_data(collider.slot), collider)
    }

    #[inline]
    pub(super) fn of<D: Space>(body: BodyId, user_data: u64, collider: &Collider<'_, D>) -> Self {
        Self { body, zone: collider.zone, user_data, layers: collider.layers }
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

    /// What results are ordered by, and what settles their ties. In the past, another body may have had the slot.
    #[inline]
    pub(super) fn rank(&self) -> (BodyId, ZoneKey) {
        (self.body, self.zone)
    }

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
