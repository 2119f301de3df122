//! raak's results, with entities for ids and Bevy's vectors for arrays. A body's user data is its entity.

mod contact;
mod moved;

pub use contact::{Contact, Contacts};
pub(crate) use contact::{Events, Kind, Parties, Party};
pub use moved::Moved;

use crate::space::Space;
use bevy_ecs::entity::Entity;
use raak::{Layers, Response};

/// Declares methods that convert what the wrapped result's methods of the same names return.
macro_rules! forward {
    ($($(#[$doc:meta])* $name:ident -> $result:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> $result {
            self.0.$name().into()
        }
    )*};
}
use forward;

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

/// The contact of an entity that began most recently. It is kept after the two part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastHit<D: Space>(pub(crate) raak_world::LastHit<D>, pub(crate) Party);

impl<D: Space> LastHit<D> {
    /// The other entity, which may have been despawned.
    pub fn other(&self) -> Entity {
        self.1.entity
    }

    /// The [owner](crate::Owner) that the other had.
    pub fn other_owner(&self) -> Entity {
        self.1.owner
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
        /// Whether it is a one-way collider or tile, or a one-sided chain.
        is_one_way -> bool;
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
