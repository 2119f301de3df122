//! raak's results, with entities for ids and Bevy's vectors for arrays. A body's user data is its entity.

use crate::space::Space;
use bevy_ecs::entity::Entity;
use raak::{Layers, Response, Side};

/// Declares methods that convert what the wrapped result's methods of the same names return.
macro_rules! forward {
    ($($(#[$doc:meta])* $name:ident -> $result:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> $result {
            self.0.$name().into()
        }
    )*};
}

/// Declares a result that names one entity.
macro_rules! finding {
    ($(#[$doc:meta])* $name:ident { $($methods:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name<D: Space>(pub(crate) raak_world::$name<D>);

        impl<D: Space> $name<D> {
            /// The entity with the collider.
            pub fn entity(&self) -> Entity {
                Entity::from_bits(self.0.user_data())
            }

            forward! {
                /// The tag of its zone, or `None` for its own shape.
                zone -> Option<u32>;
                $($methods)*
            }
        }
    };
}

/// Two entities that touch, as a step saw them. Everything is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<D: Space>(pub(crate) raak_world::Contact<D>);

impl<D: Space> Contact<D> {
    /// The first entity, which may have been despawned. For an observer it is the one observed.
    pub fn a(&self) -> Entity {
        Entity::from_bits(self.0.user_data_a())
    }

    /// The second entity, which may have been despawned.
    pub fn b(&self) -> Entity {
        Entity::from_bits(self.0.user_data_b())
    }

    forward! {
        /// The tag of the zone of `a` that touches, or `None` for its own shape.
        zone_a -> Option<u32>;
        /// The tag of the zone of `b` that touches, or `None` for its own shape.
        zone_b -> Option<u32>;
        /// Which part, tile, edge or triangle of `a` is deepest in; 0 for a convex shape.
        part_a -> u32;
        /// Which part, tile, edge or triangle of `b` is deepest in; 0 for a convex shape.
        part_b -> u32;
        /// The unit vector from `a` to `b`. Moving `b` by `normal * depth` parts them.
        normal -> D::Vec;
        /// How far they overlap: 0 for a sweep's first touch, and negative for a gap that a margin or a skin spans.
        depth -> f32;
        /// The position of the deepest point.
        point -> D::Vec;
        /// The share of the tick at which a sweep first touched; 1 for other new contacts, and 0 for continuing ones.
        time -> f32;
        /// Whether neither side is a sensor or a zone.
        is_solid -> bool;
        /// The side of `b` that `a` hit. On a corner, the motion decides.
        side -> Side;
    }

    /// One or two points (3D: up to four), the deepest first.
    pub fn points(&self) -> impl ExactSizeIterator<Item = ContactPoint<D>> + use<D> {
        self.0.points().map(ContactPoint)
    }

    /// The same contact with `a` and `b` swapped.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self(self.0.flipped())
    }
}

/// One point of a [`Contact`] or a [`Manifold`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactPoint<D: Space>(raak_narrow::ContactPoint<D>);

impl<D: Space> ContactPoint<D> {
    forward! {
        /// The place halfway between the two surfaces, in world space.
        position -> D::Vec;
        /// How far the surfaces overlap here, along the normal.
        depth -> f32;
    }
}

/// How two shapes `a` and `b` touch, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Manifold<D: Space>(raak_narrow::Manifold<D>);

impl<D: Space> Manifold<D> {
    forward! {
        /// The unit vector from `a` to `b`. Moving `b` by `normal * depth` parts them.
        normal -> D::Vec;
        /// How far they overlap.
        depth -> f32;
        /// Which part, tile, edge or triangle of `a` touches; 0 for a convex shape.
        part_a -> u32;
        /// Which part, tile, edge or triangle of `b` touches; 0 for a convex shape.
        part_b -> u32;
    }

    /// One or two points (3D: up to four), the deepest first.
    pub fn points(&self) -> impl ExactSizeIterator<Item = ContactPoint<D>> + use<D> {
        self.0.points().map(ContactPoint)
    }
}

/// An iterator over contacts of the last step, which does not borrow the world.
#[derive(Clone, Debug)]
pub struct Contacts<D: Space>(pub(crate) raak_world::Contacts<D>);

impl<D: Space> Contacts<D> {
    /// Keeps the contacts between a member of the layers `a` and one of `b`, each turned so that its `a` is the first.
    pub fn between(self, a: u32, b: u32) -> impl Iterator<Item = Contact<D>> + Clone + use<D> {
        self.0.between(a, b).map(Contact)
    }
}

impl<D: Space> Iterator for Contacts<D> {
    type Item = Contact<D>;

    fn next(&mut self) -> Option<Contact<D>> {
        self.0.next().map(Contact)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<D: Space> ExactSizeIterator for Contacts<D> {}

/// The contact of an entity that began most recently. It is kept after the two part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastHit<D: Space>(pub(crate) raak_world::LastHit<D>, pub(crate) Entity);

impl<D: Space> LastHit<D> {
    /// The other entity, which may have been despawned.
    pub fn other(&self) -> Entity {
        self.1
    }

    forward! {
        /// The step in which the contact began, as [`tick`](crate::generic::CollisionWorld::tick) counts them.
        tick -> u64;
        /// The share of that tick at which it began; 1 unless it was swept.
        time -> f32;
        /// Where it began, in world space.
        point -> D::Vec;
        /// The unit vector from this entity to the other when it began.
        normal -> D::Vec;
        /// The tag of this entity's zone that was hit, or `None` for its own shape.
        zone -> Option<u32>;
        /// The tag of the other's zone, or `None` for its own shape.
        other_zone -> Option<u32>;
        /// Whether the last step still found the contact.
        is_touching -> bool;
    }
}

finding! {
    /// The first touch of a ray or a moving shape with a collider, in world space.
    BodyHit {
        /// The share of `delta` travelled before the hit; 0 if it started inside.
        time -> f32;
        /// Where the two touch.
        point -> D::Vec;
        /// The unit vector out of what was hit.
        normal -> D::Vec;
        /// Where the moved shape stops. Unless it started inside, it does not overlap there.
        position -> D::Vec;
        /// Whether the two overlapped at the start.
        started_inside -> bool;
        /// Which part, tile, edge or triangle was hit; 0 for a convex shape.
        part -> u32;
    }
}

finding! {
    /// A collider near a point.
    Nearby {
        /// How far its shape is from the point; 0 if the point is inside.
        distance -> f32;
        /// The nearest point of its shape, in world space.
        point -> D::Vec;
    }
}

finding! {
    /// A collider that a shape overlaps.
    Overlap {}
}

impl<D: Space> Overlap<D> {
    /// How they touch, with the shape as `a` and the collider as `b`.
    pub fn manifold(&self) -> Manifold<D> {
        Manifold(self.0.manifold())
    }
}

finding! {
    /// Something that a moving character hit or touches, in world space.
    MoveHit {
        /// The layers of the collider or zone.
        layers -> Layers;
        /// Which part, tile, edge or triangle was hit; 0 for a convex shape.
        part -> u32;
        /// Where the two touched.
        point -> D::Vec;
        /// The unit vector out of what was hit.
        normal -> D::Vec;
        /// The share of the move that was spent before the hit.
        time -> f32;
        /// How far the surface has moved at the point since the last step.
        surface_motion -> D::Vec;
        /// What the character did about it.
        response -> Response;
    }
}

/// Where a character's move ended and what it met, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Moved<D: Space>(pub(crate) raak_world::Moved<D>);

impl<D: Space> Moved<D> {
    forward! {
        /// Where it ended.
        position -> D::Vec;
        /// Whether it ended on a floor, or at rest between steep slopes.
        is_grounded -> bool;
        /// How far the floor under its feet has moved in this tick; zero if it is not grounded.
        floor_motion -> D::Vec;
        /// How far that floor has turned in this tick, in radians: about z in the plane, and about up in space.
        floor_turn -> f32;
        /// Whether it ended touching something that is neither floor nor ceiling.
        is_at_wall -> bool;
        /// Whether it ended touching a ceiling.
        is_under_ceiling -> bool;
        /// Whether something overlaps it by more than the skin, and something else bars the way out.
        is_crushed -> bool;
        /// Whether the rest of the move was given up after too many hits.
        is_cut_short -> bool;
    }

    /// What pushed it, blocked it or was passed through, in order.
    pub fn hits(&self) -> impl ExactSizeIterator<Item = MoveHit<D>> {
        self.0.hits().iter().copied().map(MoveHit)
    }

    /// What it ended on.
    pub fn floor(&self) -> Option<MoveHit<D>> {
        self.0.floor().map(MoveHit)
    }

    /// The unit vector out of the nearest wall that it ended touching.
    pub fn wall_normal(&self) -> Option<D::Vec> {
        self.0.wall_normal().map(Into::into)
    }

    /// The velocity for the next tick: what is left of `velocity` after each hit's [`Response`].
    pub fn slide(&self, velocity: D::Vec) -> D::Vec {
        self.0.slide(velocity).into()
    }

    /// `velocity` reflected by each hit that blocked. A `restitution` of 1 keeps all the speed, and 0 none.
    pub fn bounce(&self, velocity: D::Vec, restitution: f32) -> D::Vec {
        self.0.bounce(velocity, restitution).into()
    }
}
