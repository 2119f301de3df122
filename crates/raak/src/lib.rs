//! Collision detection for 2D and 3D games that move their own bodies. There are no forces and no solver.
//!
//! # A tick
//!
//! Put [`Body`]s in a [`World`]. In each tick, move them, call `step`, and read what touched.
//!
//! ```
//! use raak::{Body, Layers, Shape, World};
//!
//! const WALL: u32 = 1;
//! const BULLET: u32 = 2;
//!
//! let mut world = World::new();
//! world.insert(Body::fixed(Shape::rect(2.0, 10.0)?).at([7.0, 0.0]).layers(Layers::new(WALL, BULLET)))?;
//! let bullet = world.insert(Body::new(Shape::circle(1.0)?).layers(Layers::new(BULLET, WALL)))?;
//!
//! world.translate(bullet, [20.0, 0.0])?; // right through the wall
//! world.step();
//! for contact in world.began().between(BULLET, WALL) {
//!     assert_eq!((contact.time(), contact.normal()), (0.25, [1.0, 0.0]));
//!     world.remove(contact.a()); // contacts do not borrow the world
//! }
//! assert!(!world.contains(bullet));
//! # Ok::<(), raak::Error>(())
//! ```
//!
//! Every contact is in `began()` once and in `ended()` once, also if a body is removed. Any two bodies collide unless
//! both are fixed or the [`Layers`] of either leave the other out.
//!
//! # Characters and queries
//!
//! Only `move_and_slide` is blocked by other bodies. It and the queries see every write at once, with no step between.
//!
//! ```
//! use raak::{Body, Filter, Mover, Shape, World};
//!
//! let mut world = World::new();
//! let floor = world.insert(Body::fixed(Shape::rect(100.0, 1.0)?))?;
//! let player = world.insert(Body::new(Shape::rect(1.0, 2.0)?).at([0.0, 3.0]))?;
//!
//! let moved = world.move_and_slide(player, [2.0, -5.0], &Mover::default())?;
//! assert!(moved.is_grounded());
//! let below = world.cast_ray(moved.position(), [0.0, -9.0], Filter::default().excluding(player));
//! assert_eq!(below.map(|hit| hit.body()), Some(floor));
//! # Ok::<(), raak::Error>(())
//! ```
//!
//! # Conventions
//!
//! - Vectors go in as anything that converts into an array (arrays, tuples, any crate's `Vec2`), and come out as arrays.
//!   A position will do wherever a [`Pose`] is asked for.
//! - There are no units. Metres and pixels both work, and only a [`Mover`] and a [`Side`] care which way is up.
//! - Shapes overlap when their depth is above zero, so a shared edge is no contact.
//! - Results are in world space. A contact's normal points from `a` to `b`, and a hit's out of what was hit.
//! - A time is a fraction of a cast's delta, or of the tick, from 0 to 1.
//! - A bad write returns an [`Error`] that names the value, and changes nothing.
//! - The same calls give the same bits, on any platform and any number of threads.
//!
//! # Where to look
//!
//! Most types here are the 2D names of those in [`generic`], which serve both dimensions.
//!
//! | To | Use |
//! |---|---|
//! | describe a body | [`Shape`], [`Pose`], [`Body`], [`Layers`], [`Zone`] |
//! | find what touched in a tick | [`World`], [`Contact`], [`LastHit`] |
//! | cast rays and shapes, or search an area | [`World`], [`Filter`], [`BodyHit`] |
//! | move a character | [`Mover`], [`Moved`] |
//! | keep a horde apart | [`Crowd`] |
//! | judge a shot against the past | [`History`] |
//! | roll back, save, or find a desync | [`Snapshot`] |
//! | see what the world holds | [`Drawing`], [`Record`], [`NoContact`] |
//! | test two shapes without a world | [`overlaps`], [`contact`], [`distance`], [`cast_ray`], [`cast_shape`] |
//! | find overlapping boxes, with no shapes | [`broad`] |
//! | do the same in 3D | [`d3`] |
//! | load Tiled and LDtk files; use Bevy | the crates `raak-levels` and `bevy_raak` |
//!
//! # Features
//!
//! | Feature | Default | Effect |
//! |---|---|---|
//! | `std` | on | Picks vector instructions at run time. Without it, raak needs only `alloc`. |
//! | `parallel` | on | Spreads large scenes over the caller's rayon pool. |
//! | `serde` | off | Saves and loads shapes, bodies, ids and snapshots. |
//!
//! No feature changes a result.
#![no_std]

/// Names the world's types for one dimension.
macro_rules! world_types {
    ($dimension:ty) => {
        /// A body that is not in a world: a shape, where it is, and how it collides.
        /// Its calls are on [`generic::Body`](crate::generic::Body).
        pub type Body = raak_world::Body<$dimension>;
        /// The first touch of a ray or a moving shape with a body.
        /// Its calls are on [`generic::BodyHit`](crate::generic::BodyHit).
        pub type BodyHit = raak_world::BodyHit<$dimension>;
        /// Two bodies that touch, as a step saw them.
        /// Its calls are on [`generic::Contact`](crate::generic::Contact).
        pub type Contact = raak_world::Contact<$dimension>;
        /// An iterator over contacts of the last step, which does not borrow the world.
        /// Its calls are on [`generic::Contacts`](crate::generic::Contacts).
        pub type Contacts = raak_world::Contacts<$dimension>;
        /// Keeps a horde apart.
        /// Its calls are on [`generic::Crowd`](crate::generic::Crowd).
        pub type Crowd = raak_kit::Crowd<$dimension>;
        /// Where some bodies were in the last few ticks.
        /// Its calls are on [`generic::History`](crate::generic::History).
        pub type History = raak_kit::History<$dimension>;
        /// The contact of a body that began most recently.
        /// Its calls are on [`generic::LastHit`](crate::generic::LastHit).
        pub type LastHit = raak_world::LastHit<$dimension>;
        /// One line of a debug drawing.
        /// Its calls are on [`generic::Line`](crate::generic::Line).
        pub type Line = raak_world::Line<$dimension>;
        /// Something that a moving character hit or touches.
        /// Its calls are on [`generic::MoveHit`](crate::generic::MoveHit).
        pub type MoveHit = raak_world::MoveHit<$dimension>;
        /// Where a character's move ended, and what it met.
        /// Its calls are on [`generic::Moved`](crate::generic::Moved).
        pub type Moved = raak_world::Moved<$dimension>;
        /// How a character moves: which way is up, what blocks it, and what it walks on.
        /// Its calls are on [`generic::Mover`](crate::generic::Mover).
        pub type Mover = raak_world::Mover<$dimension>;
        /// A body near a point.
        /// Its calls are on [`generic::Nearby`](crate::generic::Nearby).
        pub type Nearby = raak_world::Nearby<$dimension>;
        /// A body that a shape overlaps.
        /// Its calls are on [`generic::Overlap`](crate::generic::Overlap).
        pub type Overlap = raak_world::Overlap<$dimension>;
        /// A view of one body in a world.
        /// Its calls are on [`generic::Record`](crate::generic::Record).
        pub type Record<'a> = raak_world::Record<'a, $dimension>;
        /// A world as it was some ticks ago.
        /// Its calls are on [`generic::Rewound`](crate::generic::Rewound).
        pub type Rewound<'a> = raak_kit::Rewound<'a, $dimension>;
        /// Everything in a world that can affect a later result.
        /// Its calls are on [`generic::Snapshot`](crate::generic::Snapshot).
        pub type Snapshot = raak_world::Snapshot<$dimension>;
        /// Bodies, and what touched in the last step.
        /// Its calls are on [`generic::World`](crate::generic::World).
        pub type World = raak_world::World<$dimension>;
        /// A tagged shape that a body carries, such as its head or its blade.
        /// Its calls are on [`generic::Zone`](crate::generic::Zone).
        pub type Zone = raak_world::Zone<$dimension>;
        /// A set of zones, such as one animation frame's.
        /// Its calls are on [`generic::Zones`](crate::generic::Zones).
        pub type Zones = raak_world::Zones<$dimension>;

        pub use raak_broad::Layers;
        pub use raak_narrow::{Error, ErrorKind, MAX_COORDINATE, Placement};
        pub use raak_world::{
            BodyId, Candidate, Drawing, Filter, LineKind, MAX_BODIES, NoContact, Report, Response, Side,
        };
    };
}

pub use raak_narrow::d2::*;
world_types!(D2);

/// The same names in three dimensions, over `[f32; 3]`.
pub mod d3 {
    pub use raak_narrow::d3::*;
    world_types!(D3);
}

/// The types behind the 2D and 3D names, for code that serves both.
pub mod generic {
    pub use raak_kit::{Crowd, History, Rewound};
    pub use raak_narrow::{Bounds, Closest, ContactPoint, Dimension, Hit, Manifold, Points, TileKind};
    pub use raak_world::{
        Body, BodyHit, Contact, Contacts, LastHit, Line, MoveHit, Moved, Mover, Nearby, Overlap, Record, Snapshot,
        Space, World, Zone, Zones,
    };
}

/// The coarse check alone: boxes in, overlapping pairs out.
pub mod broad {
    pub use raak_broad::{Error, Grid, Item, Point};
}

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod readme {}
