use crate::body::ZoneKey;
use crate::store::{Bodies, Collider};
use crate::{BodyId, Space};
use raak_broad::Layers;

/// Which bodies a query may find. By default that is every enabled body but sensors, and no zones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    layers: Option<u32>,
    pub(super) excluded: Option<BodyId>,
    sensors: bool,
    zones: bool,
}

impl Filter {
    /// Finds only members of these layers, a bit mask.
    #[must_use]
    pub const fn layers(mut self, layers: u32) -> Self {
        self.layers = Some(layers);
        self
    }

    /// Leaves one body out, such as the one that shoots, in place of any named before. A `_with` query can skip more.
    #[must_use]
    pub const fn excluding(mut self, body: BodyId) -> Self {
        self.excluded = Some(body);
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

    #[inline]
    pub(super) fn admits_layers(&self, layers: Layers) -> bool {
        self.layers.is_none_or(|wanted| layers.member_of() & wanted != 0)
    }

    #[inline]
    pub(super) fn admits<D: Space>(&self, collider: &Collider<'_, D>) -> bool {
        self.admits_layers(collider.layers)
            && (self.sensors || !collider.is_sensor)
            && (self.zones || !collider.is_carried)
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
        let user_data = bodies.user_data.get(collider.slot as usize).copied().unwrap_or(0);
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
