use crate::bodies::{Bodies, Flags};
use crate::{Body, BodyId, Space};
use core::fmt;
use raak_broad::Layers;
use raak_narrow::Bounds;

/// A view of one body in a world: where it is, where it was, and how it is set up.
#[derive(Clone, Copy)]
pub struct Record<'a, D: Space> {
    pub(crate) bodies: &'a Bodies<D>,
    pub(crate) slot: u32,
}

impl<'a, D: Space> Record<'a, D> {
    /// The body's id.
    pub fn id(&self) -> BodyId {
        self.bodies.id(self.slot)
    }

    /// Its index in the world's array, which never changes.
    pub fn index(&self) -> usize {
        self.slot as usize
    }

    /// Its present position.
    pub fn position(&self) -> D::Array {
        D::position(&self.pose()).into()
    }

    /// Its present position and rotation.
    pub fn pose(&self) -> D::Pose {
        self.bodies.pose(self.slot)
    }

    /// Its pose at the last step, or where it has since been inserted or teleported. Sweeps start there.
    pub fn previous_pose(&self) -> D::Pose {
        self.bodies.previous(self.slot)
    }

    /// The tight box around its shape at the present pose, without margin or zones.
    pub fn bounds(&self) -> Bounds<D> {
        let pose = self.pose();
        D::extent(self.shape(), &pose).moved(D::position(&pose)).wrapped()
    }

    /// Its shape, mirrored if the body is.
    pub fn shape(&self) -> &'a D::Shape {
        self.bodies.form(self.slot).shape
    }

    /// What it is and what it collides with.
    pub fn layers(&self) -> Layers {
        self.bodies.layers(self.index() as u32)
    }

    /// The game's own number.
    pub fn user_data(&self) -> u64 {
        self.bodies.user_data(self.slot)
    }

    /// Its margin.
    pub fn margin(&self) -> f32 {
        self.bodies.margin(self.slot)
    }

    /// Whether it was made with [`Body::fixed`].
    pub fn is_fixed(&self) -> bool {
        self.bodies.has(self.slot, Flags::FIXED)
    }

    /// Whether it is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.bodies.has(self.slot, Flags::SENSOR)
    }

    /// Whether it is tested along its whole way.
    pub fn is_swept(&self) -> bool {
        self.bodies.has(self.slot, Flags::SWEPT)
    }

    /// Whether it takes part in contacts and queries.
    pub fn is_enabled(&self) -> bool {
        !self.bodies.has(self.slot, Flags::DISABLED)
    }

    /// Whether its shape and zones are reflected.
    pub fn is_mirrored(&self) -> bool {
        self.bodies.has(self.slot, Flags::MIRRORED)
    }

    /// A copy that can be inserted into any world.
    pub fn to_body(&self) -> Body<D> {
        self.bodies.body(self.slot)
    }
}

impl<D: Space> fmt::Debug for Record<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Record").field("id", &self.id()).field("body", &self.to_body()).finish()
    }
}
