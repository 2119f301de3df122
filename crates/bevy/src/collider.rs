use crate::shapes::IntoShape;
use crate::space::Space;
use crate::sync::{self, Outbox};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::{Component, Entity};
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use raak::{Error, Layers};
use raak_world::Zones;
#[cfg(feature = "reflect")]
use {bevy_ecs::reflect::ReflectComponent, bevy_reflect::prelude::*};

/// The component that gives an entity a body, which its `Transform` and those of its ancestors place and scale.
///
/// It can be edited or replaced at any time, and contacts that it still has continue. Only a change in whether it is
/// fixed, one-way, hit-once or swept to the first solid ends them and begins them anew. Bad input is
/// [`Refused`](crate::Refused).
#[derive(Clone, Component, Debug, MapEntities)]
#[component(on_insert = sync::collider_inserted::<D>, on_discard = sync::collider_discarded::<D>, map_entities)]
#[require(Transform)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Clone, Debug, type_path = false))]
pub struct Collider<D: Space> {
    pub(crate) geometry: Geometry<D>,
    #[entities]
    pub(crate) settings: Settings,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    pub(crate) outbox: Outbox<D>,
}

/// A collider's shape and zones, before scaling.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(opaque, Clone, Debug, type_path = false))]
pub(crate) struct Geometry<D: Space> {
    pub shape: Result<D::Shape, Error>,
    pub zones: Zones<D>,
}

/// All else that a collider says, as plain values that an inspector can edit.
#[derive(Clone, Debug, Default, MapEntities, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Clone, Debug, PartialEq, no_auto_register))]
pub(crate) struct Settings {
    pub member_of: u32,
    pub collides_with: u32,
    pub margin: f32,
    pub events_for: u32,
    #[entities]
    pub exempt: Vec<Entity>,
    pub is_enabled: bool,
    pub is_sensor: bool,
    pub is_swept: bool,
    pub is_scaled: bool,
    pub is_fixed: bool,
    pub stops_at_solid: bool,
    pub stopped_by: u32,
    pub hits_once: bool,
    pub one_way: Option<Vec3>,
}

/// Makes an entity the owner of the colliders on and beneath it, and parts them from those above.
///
/// The colliders of one owner never touch or block each other. Without this component, a collider's owner is the
/// highest collider above it, with two exceptions: a fixed collider owns only fixed ones, and an entity that the mover
/// has moved is an owner from then on.
#[derive(Clone, Copy, Component, Debug, Default)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Clone, Debug, Default, no_auto_register))]
pub struct Owner;

/// # Building
impl<D: Space> Collider<D> {
    /// A collider that collides with every other. It takes a primitive of Bevy's, a `Shape` or a `Result` of one.
    pub fn new(shape: impl IntoShape<D>) -> Self {
        let geometry = Geometry { shape: shape.into_shape(), zones: Zones::default() };
        let settings = Settings { events_for: u32::MAX, is_enabled: true, is_scaled: true, ..Settings::default() };
        Self { geometry, settings, outbox: Outbox::default() }.layers(Layers::default())
    }

    /// A collider that has no contacts with other fixed ones, such as a wall. It may still be moved.
    pub fn fixed(shape: impl IntoShape<D>) -> Self {
        Self::new(shape).with(|it| it.is_fixed = true)
    }

    /// Sets what it is and what it collides with.
    #[must_use]
    pub fn layers(self, layers: Layers) -> Self {
        self.with(|it| [it.member_of, it.collides_with] = layers.into())
    }

    /// Tests it along its whole way from the last step's pose, so that it cannot pass through anything unseen.
    #[must_use]
    pub fn swept(self) -> Self {
        self.with(|it| it.is_swept = true)
    }

    /// Like [`swept`](Self::swept), but nothing beyond the first solid thing on its way begins a contact.
    #[must_use]
    pub fn swept_to_first_solid(self) -> Self {
        self.swept().with(|it| (it.stops_at_solid, it.stopped_by) = (true, 0))
    }

    /// A piercing shot: like [`swept`](Self::swept), but nothing beyond the first thing on these layers begins a contact.
    #[must_use]
    pub fn swept_to_first(self, layers: u32) -> Self {
        self.swept().with(|it| (it.stops_at_solid, it.stopped_by) = (false, layers))
    }

    /// Makes it a sensor: it has contacts like any other, but never blocks, and queries skip it unless asked.
    #[must_use]
    pub fn sensor(self) -> Self {
        self.with(|it| it.is_sensor = true)
    }

    /// Leaves it out of contacts and queries until [`set_enabled`](Self::set_enabled). So does disabling its entity.
    #[must_use]
    pub fn disabled(self) -> Self {
        self.with(|it| it.is_enabled = false)
    }

    /// Reports each entity that it or its zones touch once, as a [`Strike`](crate::Strike).
    #[must_use]
    pub fn hit_once(self) -> Self {
        self.with(|it| it.hits_once = true)
    }

    /// A pair has a contact while its gap is below the sum of the two margins. It is in world units, and not scaled.
    #[must_use]
    pub fn margin(self, margin: f32) -> Self {
        self.with(|it| it.margin = margin)
    }

    /// Gives it last hits only from these layers. A contact fires events if either of its colliders wants them.
    #[must_use]
    pub fn events_for(self, layers: u32) -> Self {
        self.with(|it| it.events_for = layers)
    }

    /// Makes it block a mover only from the side that `direction`, in its own frame, points to.
    #[must_use]
    pub fn one_way(self, direction: D::Vec) -> Self {
        self.with(|it| it.one_way = Some(D::extend(direction.into(), 0.0)))
    }

    /// Gives it zones, which scale with it.
    #[must_use]
    pub fn zones(mut self, zones: &Zones<D>) -> Self {
        self.geometry.zones = zones.clone();
        self
    }

    /// Keeps its size in world units, whatever scale it and its ancestors are drawn at. A negative one still mirrors it.
    #[must_use]
    pub fn unscaled(self) -> Self {
        self.with(|it| it.is_scaled = false)
    }

    /// Keeps it from colliding with one entity, such as its shooter, which need not have a collider yet.
    #[must_use]
    pub fn exempt(mut self, other: Entity) -> Self {
        self.set_exempt(other, true);
        self
    }

    fn with(mut self, edit: impl FnOnce(&mut Settings)) -> Self {
        edit(&mut self.settings);
        self
    }
}

/// # Reading and editing
///
/// What a setter changes reaches the next move or teleport, also in the same system.
impl<D: Space> Collider<D> {
    /// The shape before scaling; `None` if it could not be built.
    pub fn get_shape(&self) -> Option<&D::Shape> {
        self.geometry.shape.as_ref().ok()
    }

    /// The shape, to edit its tiles or heights, which shows from the next sync; `None` if it could not be built.
    pub fn get_shape_mut(&mut self) -> Option<&mut D::Shape> {
        self.geometry.shape.as_mut().ok()
    }

    /// What it is and what it collides with.
    pub fn get_layers(&self) -> Layers {
        Layers::new(self.settings.member_of, self.settings.collides_with)
    }

    /// Whether it is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.settings.is_sensor
    }

    /// Whether it is set to take part in contacts and queries.
    pub fn is_enabled(&self) -> bool {
        self.settings.is_enabled
    }

    /// Gives it another shape.
    pub fn set_shape(&mut self, shape: impl IntoShape<D>) {
        self.geometry.shape = shape.into_shape();
        self.post();
    }

    /// Swaps in another set of zones. A zone with the same tag continues its contacts.
    pub fn set_zones(&mut self, zones: &Zones<D>) {
        self.geometry.zones = zones.clone();
        self.post();
    }

    /// Changes what it is and what it collides with.
    pub fn set_layers(&mut self, layers: Layers) {
        self.set(|it| &mut it.member_of, layers.member_of());
        self.set(|it| &mut it.collides_with, layers.collides_with());
    }

    /// Changes its [margin](Self::margin).
    pub fn set_margin(&mut self, margin: f32) {
        self.set(|it| &mut it.margin, margin);
    }

    /// Changes the layers that it [wants events for](Self::events_for).
    pub fn set_events_for(&mut self, layers: u32) {
        self.set(|it| &mut it.events_for, layers);
    }

    /// Takes it out of contacts and queries, or brings it back as if it had just been spawned.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.set(|it| &mut it.is_enabled, is_enabled);
    }

    /// Makes it a [sensor](Self::sensor), or solid.
    pub fn set_sensor(&mut self, is_sensor: bool) {
        self.set(|it| &mut it.is_sensor, is_sensor);
    }

    /// Turns [sweeping](Self::swept) on or off.
    pub fn set_swept(&mut self, is_swept: bool) {
        self.set(|it| &mut it.is_swept, is_swept);
    }

    /// Adds or drops an [exemption](Self::exempt). A pair is exempt while either names the other.
    pub fn set_exempt(&mut self, other: Entity, is_exempt: bool) {
        self.settings.exempt.retain(|&entity| entity != other);
        self.settings.exempt.extend(is_exempt.then_some(other));
        self.post();
    }

    fn set<T: Copy + PartialEq>(&mut self, field: impl FnOnce(&mut Settings) -> &mut T, value: T) {
        if std::mem::replace(field(&mut self.settings), value) != value {
            self.post();
        }
    }

    fn post(&self) {
        self.outbox.post(self);
    }
}
