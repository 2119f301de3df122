//! What a game describes a body with, and names it by.

mod id;
mod record;
mod zone;

pub use id::BodyId;
pub use record::Record;
pub(crate) use zone::{PlacedZone, ZoneKey};
pub use zone::{Zone, Zones};

use crate::Space;
use crate::bodies::Flags;
use crate::space::{check_direction, check_number};
use raak_broad::Layers;
use raak_narrow::Error;
pub(crate) use zone::Span;

/// A body that is not in a world: a shape, where it is, and how it collides.
#[derive(Clone, Debug, PartialEq)]
pub struct Body<D: Space> {
    pub(crate) shape: D::Shape,
    pub(crate) pose: D::Pose,
    pub(crate) layers: Layers,
    pub(crate) user_data: u64,
    pub(crate) flags: Flags,
    pub(crate) margin: f32,
    pub(crate) events_for: u32,
    pub(crate) group: u32,
    pub(crate) stopped_by: u32,
    pub(crate) one_way: Option<D::Vector>,
    pub(crate) zones: Zones<D>,
}

impl<D: Space> Body<D> {
    /// A body at the origin that collides with every other.
    #[inline]
    pub fn new(shape: D::Shape) -> Self {
        Self {
            shape,
            pose: D::Pose::default(),
            layers: Layers::default(),
            user_data: 0,
            flags: Flags::empty(),
            margin: 0.0,
            events_for: u32::MAX,
            group: 0,
            stopped_by: 0,
            one_way: None,
            zones: Zones::default(),
        }
    }

    /// A body that has no contacts with other fixed bodies, such as a wall. It may still be moved.
    #[inline]
    #[doc(alias = "static")]
    pub fn fixed(shape: D::Shape) -> Self {
        Self::new(shape).with(Flags::FIXED)
    }

    /// Sets the position, and keeps the rotation.
    #[inline]
    #[must_use]
    pub fn at(mut self, position: impl Into<D::Array>) -> Self {
        self.pose = D::with_position(&self.pose, position.into().into());
        self
    }

    /// Sets the position and the rotation.
    #[inline]
    #[must_use]
    pub fn pose(mut self, pose: impl Into<D::Pose>) -> Self {
        self.pose = pose.into();
        self
    }

    /// Sets what it is and what it collides with.
    #[inline]
    #[must_use]
    pub fn layers(mut self, layers: Layers) -> Self {
        self.layers = layers;
        self
    }

    /// Sets a number of the game's own, which every contact and hit gives back.
    #[inline]
    #[must_use]
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.user_data = user_data;
        self
    }

    /// Tests it along its whole way from the last step's pose, however it is moved or turned, and begins each contact
    /// with the first touch.
    #[must_use]
    #[doc(alias = "ccd", alias = "bullet")]
    pub fn swept(self) -> Self {
        self.with(Flags::SWEPT)
    }

    /// Like [`swept`](Self::swept), but nothing beyond the first solid thing on its way begins a contact.
    #[must_use]
    pub fn swept_to_first_solid(self) -> Self {
        Self { stopped_by: 0, ..self }.with(Flags::SWEPT | Flags::FIRST_SOLID)
    }

    /// A piercing shot: like [`swept`](Self::swept), but nothing beyond the first thing on these layers, a bit mask,
    /// begins a contact. That may be a sensor, or a zone with layers of its own, such as a shield.
    #[must_use]
    #[doc(alias = "piercing")]
    pub fn swept_to_first(mut self, layers: u32) -> Self {
        self.flags.set(Flags::FIRST_SOLID, layers != 0);
        Self { stopped_by: layers, ..self }.with(Flags::SWEPT)
    }

    /// Makes it a sensor: it has contacts like any body, but never blocks, and queries skip it unless asked.
    #[must_use]
    #[doc(alias = "trigger")]
    pub fn sensor(self) -> Self {
        self.with(Flags::SENSOR)
    }

    /// Leaves it out of contacts and queries until [`World::set_enabled`](crate::World::set_enabled).
    #[must_use]
    pub fn disabled(self) -> Self {
        self.with(Flags::DISABLED)
    }

    /// Reflects its shape and zones in its own y axis, as a sprite is when it turns round.
    #[must_use]
    pub fn mirrored(self) -> Self {
        self.with(Flags::MIRRORED)
    }

    /// Reports each body that it or its zones touch once, in [`World::strikes`](crate::World::strikes).
    #[must_use]
    pub fn hit_once(self) -> Self {
        self.with(Flags::HIT_ONCE)
    }

    /// A pair has a contact while its gap is below the sum of the two margins. A negative one forgives grazes.
    #[must_use]
    pub fn margin(mut self, margin: f32) -> Self {
        self.margin = margin;
        self
    }

    /// Gives it last hits and `began_of` only from these layers. `began` has a contact if either body wants it.
    #[must_use]
    pub fn events_for(mut self, layers: u32) -> Self {
        self.events_for = layers;
        self
    }

    /// Keeps it from colliding with the other bodies of a group, such as the limbs of one character. Group 0 is none.
    #[must_use]
    pub fn group(mut self, group: u32) -> Self {
        self.group = group;
        self
    }

    /// Makes it block a mover only from the side that `direction`, in its own frame, points to.
    #[must_use]
    pub fn one_way(mut self, direction: impl Into<D::Array>) -> Self {
        self.one_way = Some(direction.into().into());
        self
    }

    /// Gives it zones.
    #[must_use]
    pub fn zones(mut self, zones: &Zones<D>) -> Self {
        self.zones = zones.clone();
        self
    }

    /// The shape, as it was given.
    pub fn get_shape(&self) -> &D::Shape {
        &self.shape
    }

    /// The position and rotation.
    pub fn get_pose(&self) -> D::Pose {
        self.pose
    }

    /// What it is and what it collides with.
    pub fn get_layers(&self) -> Layers {
        self.layers
    }

    /// The game's own number.
    pub fn get_user_data(&self) -> u64 {
        self.user_data
    }

    /// The zones, as they were given.
    pub fn get_zones(&self) -> &Zones<D> {
        &self.zones
    }

    /// The side that it blocks from, if it is [one-way](Self::one_way).
    pub fn get_one_way(&self) -> Option<D::Array> {
        self.one_way.map(Into::into)
    }

    #[inline]
    fn with(mut self, flags: Flags) -> Self {
        self.flags |= flags;
        self
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        D::check_pose(&self.pose)?;
        if self.margin != 0.0 {
            check_number("margin", self.margin)?;
        }
        self.one_way.map_or(Ok(()), |direction| check_direction("one-way direction", direction).map(|_| ()))
    }
}
