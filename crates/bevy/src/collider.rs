use crate::shapes::IntoShape;
use crate::space::Space;
use bevy_ecs::prelude::{Component, Entity};
use bevy_transform::components::Transform;
use raak::{Error, Layers};
use raak_world::Zones;

/// The component that gives an entity a body, which its `Transform` and those of its ancestors place and scale.
///
/// It can be edited or replaced at any time, and contacts that it still has continue. Only a change in whether it is
/// fixed, one-way, hit-once or swept to the first solid ends them and begins them anew. Bad input is
/// [`Refused`](crate::Refused).
#[derive(Clone, Component, Debug)]
#[require(Transform)]
pub struct Collider<D: Space> {
    pub(crate) shape: Result<D::Shape, Error>,
    pub(crate) zones: Zones<D>,
    pub(crate) layers: Layers,
    pub(crate) margin: f32,
    pub(crate) events_for: u32,
    pub(crate) exempt: Vec<Entity>,
    pub(crate) is_sensor: bool,
    pub(crate) is_swept: bool,
    pub(crate) is_enabled: bool,
    pub(crate) nature: Nature<D>,
}

/// The settings that a body keeps for life.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Nature<D: Space> {
    pub is_fixed: bool,
    pub stops_at_solid: bool,
    pub hits_once: bool,
    pub one_way: Option<D::Array>,
}

/// # Building
impl<D: Space> Collider<D> {
    /// A collider that collides with every other. It takes a primitive of Bevy's, a `Shape` or a `Result` of one.
    pub fn new(shape: impl IntoShape<D>) -> Self {
        Self {
            shape: shape.into_shape(),
            zones: Zones::default(),
            layers: Layers::default(),
            margin: 0.0,
            events_for: u32::MAX,
            exempt: Vec::new(),
            is_sensor: false,
            is_swept: false,
            is_enabled: true,
            nature: Nature::default(),
        }
    }

    /// A collider that has no contacts with other fixed ones, such as a wall. It may still be moved.
    pub fn fixed(shape: impl IntoShape<D>) -> Self {
        Self { nature: Nature { is_fixed: true, ..Nature::default() }, ..Self::new(shape) }
    }

    /// Sets what it is and what it collides with.
    #[must_use]
    pub fn layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Tests it along its whole way from the last step's pose, so that it cannot pass through anything unseen.
    #[must_use]
    pub fn swept(self) -> Self {
        Self { is_swept: true, ..self }
    }

    /// Like [`swept`](Self::swept), but nothing beyond the first solid thing on its way begins a contact.
    #[must_use]
    pub fn swept_to_first_solid(self) -> Self {
        Self { is_swept: true, nature: Nature { stops_at_solid: true, ..self.nature }, ..self }
    }

    /// Makes it a sensor: it has contacts like any other, but never blocks, and queries skip it unless asked.
    #[must_use]
    pub fn sensor(self) -> Self {
        Self { is_sensor: true, ..self }
    }

    /// Leaves it out of contacts and queries until [`set_enabled`](Self::set_enabled). So does Bevy's `Disabled`.
    #[must_use]
    pub fn disabled(self) -> Self {
        Self { is_enabled: false, ..self }
    }

    /// Reports each entity that it or its zones touch once, as a [`Strike`](crate::Strike).
    #[must_use]
    pub fn hit_once(self) -> Self {
        Self { nature: Nature { hits_once: true, ..self.nature }, ..self }
    }

    /// A pair has a contact while its gap is below the sum of the two margins. It is in world units, and not scaled.
    #[must_use]
    pub fn margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Gives it last hits only from these layers. A contact fires events if either of its colliders wants them.
    #[must_use]
    pub fn events_for(self, layers: u32) -> Self {
        Self { events_for: layers, ..self }
    }

    /// Makes it block a mover only from the side that `direction`, in its own frame, points to.
    #[must_use]
    pub fn one_way(self, direction: D::Vec) -> Self {
        Self { nature: Nature { one_way: Some(direction.into()), ..self.nature }, ..self }
    }

    /// Gives it zones, which scale with it.
    #[must_use]
    pub fn zones(self, zones: &Zones<D>) -> Self {
        Self { zones: zones.clone(), ..self }
    }

    /// Keeps it from colliding with one entity, such as its shooter, which need not have a collider yet.
    #[must_use]
    pub fn exempt(mut self, other: Entity) -> Self {
        self.set_exempt(other, true);
        self
    }
}

/// # Reading and editing
impl<D: Space> Collider<D> {
    /// The shape before scaling; `None` if it could not be built.
    pub fn get_shape(&self) -> Option<&D::Shape> {
        self.shape.as_ref().ok()
    }

    /// The shape, to edit its tiles; `None` if it could not be built.
    pub fn get_shape_mut(&mut self) -> Option<&mut D::Shape> {
        self.shape.as_mut().ok()
    }

    /// What it is and what it collides with.
    pub fn get_layers(&self) -> Layers {
        self.layers
    }

    /// Whether it is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.is_sensor
    }

    /// Whether it is set to take part in contacts and queries.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Gives it another shape.
    pub fn set_shape(&mut self, shape: impl IntoShape<D>) {
        self.shape = shape.into_shape();
    }

    /// Swaps in another set of zones. A zone with the same tag continues its contacts.
    pub fn set_zones(&mut self, zones: &Zones<D>) {
        self.zones = zones.clone();
    }

    /// Changes what it is and what it collides with.
    pub fn set_layers(&mut self, layers: Layers) {
        self.layers = layers;
    }

    /// Changes its [margin](Self::margin).
    pub fn set_margin(&mut self, margin: f32) {
        self.margin = margin;
    }

    /// Changes the layers that it [wants events for](Self::events_for).
    pub fn set_events_for(&mut self, layers: u32) {
        self.events_for = layers;
    }

    /// Takes it out of contacts and queries, or brings it back without a sweep from where it was.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.is_enabled = is_enabled;
    }

    /// Makes it a [sensor](Self::sensor), or solid.
    pub fn set_sensor(&mut self, is_sensor: bool) {
        self.is_sensor = is_sensor;
    }

    /// Turns [sweeping](Self::swept) on or off.
    pub fn set_swept(&mut self, is_swept: bool) {
        self.is_swept = is_swept;
    }

    /// Adds or drops an [exemption](Self::exempt). A pair is exempt while either names the other.
    pub fn set_exempt(&mut self, other: Entity, is_exempt: bool) {
        self.exempt.retain(|&entity| entity != other);
        self.exempt.extend(is_exempt.then_some(other));
    }
}
