use crate::Space;
use crate::space::check_direction;
use alloc::sync::Arc;
use alloc::vec::Vec;
use raak_broad::Layers;
use raak_narrow::internal::Aabb;
use raak_narrow::internal::{Vector, error};
use raak_narrow::{Error, ErrorKind, MAX_COORDINATE};

/// A zone's place in a contact's key: its tag plus one, or 0 for a body's own shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ZoneKey(pub u32);

impl ZoneKey {
    pub const NONE: Self = Self(0);

    pub fn of(tag: u32) -> Self {
        Self(tag.saturating_add(1))
    }

    #[inline]
    pub fn tag(self) -> Option<u32> {
        self.0.checked_sub(1)
    }
}

/// A tagged shape that a body carries, such as its head or its blade. It has contacts of its own, and never blocks.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone<D: Space> {
    pub(crate) tag: u32,
    pub(crate) shape: D::Shape,
    pub(crate) pose: D::Pose,
    pub(crate) layers: Option<Layers>,
    pub(crate) heading: Option<D::Vector>,
    pub(crate) hits_once: bool,
}

impl<D: Space> Zone<D> {
    /// A zone at the body's origin, with the body's layers. Contacts name it by `tag`, which is below `u32::MAX`.
    pub fn new(tag: u32, shape: D::Shape) -> Self {
        Self { tag, shape, pose: D::Pose::default(), layers: None, heading: None, hits_once: false }
    }

    /// Places it in the body's frame. A position is a pose.
    #[must_use]
    pub fn pose(mut self, pose: impl Into<D::Pose>) -> Self {
        self.pose = pose.into();
        self
    }

    /// Gives it layers of its own.
    #[must_use]
    pub fn layers(mut self, layers: Layers) -> Self {
        self.layers = Some(layers);
        self
    }

    /// Gives it contacts only in ticks in which the body moves along `direction`, in the body's frame.
    #[must_use]
    pub fn only_moving(mut self, direction: impl Into<D::Array>) -> Self {
        self.heading = Some(direction.into().into());
        self
    }

    /// Reports each body that it touches once, in [`World::strikes`](crate::World::strikes).
    #[must_use]
    pub fn hit_once(mut self) -> Self {
        self.hits_once = true;
        self
    }
}

/// A set of zones, such as one animation frame's. Build it once: it is cheap to clone and to swap in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Zones<D: Space>(Option<Arc<ZoneSet<D>>>);

/// How far some zones go, in their body's frame before any mirroring.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span<V> {
    pub bounds: Aabb<V>,
    pub reach: f32,
}

/// Some zones, and what holds for them together.
#[derive(Debug, PartialEq)]
pub(crate) struct ZoneSet<D: Space> {
    placed: Vec<PlacedZone<D>>,
    /// Of those that have their own, and whether any has not.
    layers: Layers,
    inherits_layers: bool,
    span: Span<D::Vector>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct PlacedZone<D: Space> {
    pub given: Zone<D>,
    /// In the body's frame, so that a sweep follows its arc when the body turns: as given, then mirrored.
    pub shapes: [D::Shape; 2],
    /// The given shape mirrored, and its reach, for a body that poses it.
    pub reflection: D::Shape,
    pub own_reach: f32,
}

impl<D: Space> Zones<D> {
    pub(crate) const NONE: Self = Self(None);

    /// A set of zones. Those that share a tag count as one.
    pub fn new(zones: impl IntoIterator<Item = Zone<D>>) -> Result<Self, Error> {
        let mut placed = zones.into_iter().map(PlacedZone::new).collect::<Result<Vec<_>, _>>()?;
        placed.sort_by_key(|zone| zone.given.tag);
        let (shapes, own_layers) =
            (placed.iter().map(|zone| &zone.shapes[0]), placed.iter().map(|zone| zone.given.layers));
        let bounds =
            shapes.clone().map(|shape| D::extent(shape, &D::Pose::default())).reduce(|all, next| all.union(&next));
        let (reach, inherits_layers) =
            (shapes.map(D::reach).fold(0.0, f32::max), own_layers.clone().any(|it| it.is_none()));
        let layers = own_layers.flatten().fold(Layers::new(0, 0), Layers::union);
        Ok(Self(
            bounds.map(|bounds| Arc::new(ZoneSet { placed, layers, inherits_layers, span: Span { bounds, reach } })),
        ))
    }

    /// The set with each shape and direction, in the body's frame, mapped. `bevy_raak` scales zones with it.
    #[doc(hidden)]
    pub fn mapped(
        &self,
        shape: impl Fn(&D::Shape) -> Result<D::Shape, Error>,
        direction: impl Fn(D::Array) -> D::Array,
    ) -> Result<Self, Error> {
        let map = |PlacedZone { given, shapes, .. }: &PlacedZone<D>| {
            let heading = given.heading.map(|heading| direction(heading.into()).into());
            Ok(Zone { shape: shape(&shapes[0])?, pose: D::Pose::default(), heading, ..given.clone() })
        };
        Self::new(self.placed().iter().map(map).collect::<Result<Vec<_>, Error>>()?)
    }

    /// The set with some zones at other poses, for `bevy_raak` to scale.
    #[doc(hidden)]
    pub fn posed(&self, poses: impl IntoIterator<Item = (u32, D::Pose)>) -> Result<Self, Error> {
        let mut zones: Vec<_> = self.placed().iter().map(|zone| zone.given.clone()).collect();
        for (guess, (tag, pose)) in poses.into_iter().enumerate() {
            zones[self.place_of(tag, guess)?].pose = pose;
        }
        Self::new(zones)
    }

    /// In ascending order of tag.
    pub(crate) fn placed(&self) -> &[PlacedZone<D>] {
        self.0.as_ref().map_or(&[], |set| &set.placed)
    }

    /// All their layers together, on a body that has these.
    #[inline]
    pub(crate) fn layers(&self, of_body: Layers) -> Layers {
        let of = |set: &ZoneSet<D>| if set.inherits_layers { set.layers.union(of_body) } else { set.layers };
        self.0.as_deref().map_or(Layers::new(0, 0), of)
    }

    #[inline]
    pub(crate) fn span(&self) -> Option<Span<D::Vector>> {
        self.0.as_ref().map(|set| set.span)
    }

    /// The place of the one zone with a tag. `guess` is tried first.
    #[inline]
    pub(crate) fn place_of(&self, tag: u32, guess: usize) -> Result<usize, Error> {
        let (placed, has_tag) =
            (self.placed(), |at: usize| self.placed().get(at).is_some_and(|it| it.given.tag == tag));
        let is_first = has_tag(guess) && !has_tag(guess.wrapping_sub(1));
        let at = if is_first { guess } else { placed.partition_point(|zone| zone.given.tag < tag) };
        if has_tag(at) && !has_tag(at + 1) { Ok(at) } else { Err(not_one_zone(tag, has_tag(at))) }
    }

    /// The set with each zone at another pose, which [`PlacedZone::check_pose`] has passed.
    pub(crate) fn at(&self, poses: &[D::Pose]) -> Self {
        let zones = self.placed().iter().zip(poses).map(|(zone, &pose)| zone.given.clone().pose(pose));
        Self::new(zones).expect("the poses were checked")
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl<D: Space> PlacedZone<D> {
    fn new(given: Zone<D>) -> Result<Self, Error> {
        if given.tag == u32::MAX {
            return Err(error(ErrorKind::LimitExceeded, format_args!("zone tag {0} must be below {0}", u32::MAX)));
        }
        D::check_pose(&given.pose)?;
        given.heading.map(|heading| check_direction("a zone's direction", heading)).transpose()?;
        let shape = D::offset_shape(&given.shape, &given.pose)?;
        let (reflection, own_reach) = (D::mirror_shape(&given.shape), D::reach(&given.shape));
        Ok(Self { given, shapes: [shape.clone(), D::mirror_shape(&shape)], reflection, own_reach })
    }

    /// Refuses what a set would refuse.
    #[inline]
    pub fn check_pose(&self, pose: &D::Pose) -> Result<(), Error> {
        D::check_pose(pose)?;
        let is_far = D::position(pose).abs().max_element() + self.own_reach > 0.5 * MAX_COORDINATE;
        if is_far || !D::is_convex(&self.given.shape) {
            D::offset_shape(&self.given.shape, pose).map(drop)
        } else {
            Ok(())
        }
    }
}

#[cold]
fn not_one_zone(tag: u32, has_several: bool) -> Error {
    let cause = if has_several { "several zones with the tag" } else { "no zone with the tag" };
    error(ErrorKind::InvalidValue, format_args!("the body has {cause} {tag}; to pose a zone, give it a tag of its own"))
}
