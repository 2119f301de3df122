//! Collision detection for Bevy games that move their own entities, by [`raak`].
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_shape::prelude::*, bevy_transform::prelude::*};
//! use bevy_raak::{Began, Collider, RaakPlugin};
//!
//! let mut app = App::new();
//! app.add_plugins(RaakPlugin::default());
//! let coin = app.world_mut().spawn((Collider::fixed(Circle::new(8.0)), Transform::from_xyz(10.0, 0.0, 0.0))).id();
//! app.world_mut().spawn(Collider::new(Rectangle::new(16.0, 32.0))).observe(
//!     |began: On<Began>, mut commands: Commands| commands.entity(began.b()).try_despawn(),
//! );
//! app.update();
//! assert!(app.world().get_entity(coin).is_err());
//! ```
//!
//! | To | Use |
//! |---|---|
//! | set it up | [`RaakPlugin`], [`RaakSystems`], [`sync`] |
//! | give an entity a body | [`Collider`], [`IntoShape`], [`Owner`] |
//! | hear what touched | [`Began`], [`Ended`], [`Strike`] |
//! | cast rays and shapes, or search an area | [`Collisions`], [`Filter`] |
//! | move a character | [`CollisionsMut`], [`Mover`] |
//! | keep a horde apart; judge a shot against the past | [`Crowd`], [`History`] |
//! | hear of bad input | [`Refused`] |
//! | do the same in 3D | [`d3`] |
//!
//! # Features
//!
//! | Feature | Default | Effect |
//! |---|---|---|
//! | `parallel` | on | Spreads large scenes over rayon's pool. |
//! | `gizmos` | off | Draws shapes and contacts with Bevy's gizmos. |
//! | `levels` | off | Spawns Tiled and LDtk files, with the module `levels`. |
//! | `mesh` | off | Makes colliders of meshes and glTF scenes, with `d3::MeshShape` and `d3::MeshColliders`. |
//! | `reflect` | off | Lets inspectors edit colliders, and scenes hold them. |

mod collider;
mod events;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "levels")]
pub mod levels;
#[cfg(feature = "mesh")]
mod mesh;
mod params;
mod placement;
mod plugin;
#[cfg(feature = "reflect")]
mod reflect;
mod results;
mod shapes;
mod space;
mod step;
mod sync;
mod world;

pub use raak;

/// The types behind the 2D and 3D names, for code that serves both.
pub mod generic {
    pub use crate::collider::Collider;
    pub use crate::events::{Began, Ended, Strike};
    pub use crate::params::{Collisions, CollisionsMut};
    pub use crate::plugin::RaakPlugin;
    pub use crate::results::{
        BodyHit, Contact, ContactPoint, Contacts, LastHit, Manifold, MoveHit, Moved, Nearby, Overlap,
    };
    pub use crate::space::{Placement, Space};
    pub use crate::sync::sync;
    pub use crate::world::{CollisionWorld, Rewound};
}

/// Names the types for one dimension.
macro_rules! dimension_types {
    ($dimension:ty) => {
        /// A contact that the step before did not have: a message, and an event for observers of either entity.
        /// Its calls are on [`generic::Began`](crate::generic::Began).
        pub type Began = crate::generic::Began<$dimension>;
        /// The first touch of a ray or a moving shape with a collider.
        /// Its calls are on [`generic::BodyHit`](crate::generic::BodyHit).
        pub type BodyHit = crate::generic::BodyHit<$dimension>;
        /// The component that gives an entity a body.
        /// Its calls are on [`generic::Collider`](crate::generic::Collider).
        pub type Collider = crate::generic::Collider<$dimension>;
        /// The resource behind [`Collisions`] and [`CollisionsMut`].
        /// Its calls are on [`generic::CollisionWorld`](crate::generic::CollisionWorld).
        pub type CollisionWorld = crate::generic::CollisionWorld<$dimension>;
        /// The system parameter for contacts and queries.
        /// Its calls are on [`generic::Collisions`](crate::generic::Collisions) and [`generic::CollisionWorld`](crate::generic::CollisionWorld).
        pub type Collisions<'w> = crate::generic::Collisions<'w, $dimension>;
        /// The system parameter that can also move characters.
        /// Its calls are on [`generic::CollisionsMut`](crate::generic::CollisionsMut) and [`generic::CollisionWorld`](crate::generic::CollisionWorld).
        pub type CollisionsMut<'w> = crate::generic::CollisionsMut<'w, $dimension>;
        /// Two entities that touch, as a step saw them.
        /// Its calls are on [`generic::Contact`](crate::generic::Contact).
        pub type Contact = crate::generic::Contact<$dimension>;
        /// One point of a [`Contact`] or a [`Manifold`].
        /// Its calls are on [`generic::ContactPoint`](crate::generic::ContactPoint).
        pub type ContactPoint = crate::generic::ContactPoint<$dimension>;
        /// An iterator over contacts or events.
        /// Its calls are on [`generic::Contacts`](crate::generic::Contacts).
        pub type Contacts = crate::generic::Contacts<$dimension>;
        /// A contact that is gone: a message, and an event for observers of either entity.
        /// Its calls are on [`generic::Ended`](crate::generic::Ended).
        pub type Ended = crate::generic::Ended<$dimension>;
        /// The contact of an entity that began most recently.
        /// Its calls are on [`generic::LastHit`](crate::generic::LastHit).
        pub type LastHit = crate::generic::LastHit<$dimension>;
        /// How a shape and a collider touch.
        /// Its calls are on [`generic::Manifold`](crate::generic::Manifold).
        pub type Manifold = crate::generic::Manifold<$dimension>;
        /// Something that a moving character hit or touches.
        /// Its calls are on [`generic::MoveHit`](crate::generic::MoveHit).
        pub type MoveHit = crate::generic::MoveHit<$dimension>;
        /// Where a character's move ended, and what it met.
        /// Its calls are on [`generic::Moved`](crate::generic::Moved).
        pub type Moved = crate::generic::Moved<$dimension>;
        /// A collider near a point.
        /// Its calls are on [`generic::Nearby`](crate::generic::Nearby).
        pub type Nearby = crate::generic::Nearby<$dimension>;
        /// A collider that a shape overlaps.
        /// Its calls are on [`generic::Overlap`](crate::generic::Overlap).
        pub type Overlap = crate::generic::Overlap<$dimension>;
        /// Keeps a world of this dimension in line with the entities, and steps it.
        /// Its calls are on [`generic::RaakPlugin`](crate::generic::RaakPlugin).
        pub type RaakPlugin = crate::generic::RaakPlugin<$dimension>;
        /// The colliders as they were some ticks ago.
        /// Its calls are on [`generic::Rewound`](crate::generic::Rewound).
        pub type Rewound<'a> = crate::generic::Rewound<'a, $dimension>;
        /// The first contact of a hit-once collider or zone with a target: a message, and an event for the attacker.
        /// Its calls are on [`generic::Strike`](crate::generic::Strike).
        pub type Strike = crate::generic::Strike<$dimension>;

        pub use crate::collider::Owner;
        pub use crate::events::Refused;
        pub use crate::plugin::RaakSystems;
        pub use crate::shapes::IntoShape;
        pub use crate::world::Filter;
        pub use raak::{Drawing, Layers, Response, Side};

        /// The system that brings changed transforms and colliders into the world.
        ///
        /// The plugin runs it before `Update`, each fixed tick and each step. Add it between two systems of your own
        /// when the queries of the second must see the transforms that the first wrote.
        pub fn sync(world: &mut bevy_ecs::world::World) {
            crate::generic::sync::<$dimension>(world);
        }
    };
}

pub use raak::{Crowd, History, Mover, Shape, Tile, TileKind, Zone, Zones};
dimension_types!(raak::D2);

/// The same names in three dimensions.
pub mod d3 {
    #[cfg(feature = "mesh")]
    pub use crate::mesh::{MeshColliders, MeshShape, SceneMesh};
    pub use raak::d3::{Crowd, History, HitTile, HitTriangle, Mover, Shape, Tile, TileKind, Zone, Zones};
    dimension_types!(raak::d3::D3);
}

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod manual {}
