//! Collision detection for games that move their own bodies.
//!
//! ```
//! use raak::{Body, Shape, World};
//!
//! let mut world = World::new();
//! let wall = world.insert(Body::fixed(Shape::rect(0.1, 10.0)?).at([5.0, 0.0]))?;
//! let bullet = world.insert(Body::new(Shape::circle(0.1)?).swept())?;
//!
//! world.set_position(bullet, [20.0, 0.0])?;
//! world.step();
//! for contact in world.began() {
//!     world.remove(contact.b());
//! }
//! assert_eq!(world.last_hit(wall).map(|hit| hit.other()), Some(bullet));
//! # Ok::<(), raak::Error>(())
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | describe a body | [`Shape`], [`Pose`], [`Body`], [`Layers`], [`Zone`] |
//! | find what touched in a tick | [`World`], [`Contact`], [`LastHit`] |
//! | cast rays and shapes, or search an area | [`World`], [`Filter`], [`BodyHit`] |
//! | move a character | [`Mover`], [`Moved`] |
//! | test two shapes without a world | [`overlaps`], [`contact`], [`distance`], [`cast_ray`], [`cast_shape`] |
//! | do the same in 3D | [`d3`] |
//!
//! Vectors go in as anything that converts into an array (arrays, tuples, any crate's `Vec2`), and come out as arrays.
//! There are no units: metres and pixels, y up and y down all work.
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
        pub type Body = raak_world::Body<$dimension>;
        /// The first touch of a ray or a moving shape with a body.
        pub type BodyHit = raak_world::BodyHit<$dimension>;
        /// Two bodies that touch, as a step saw them.
        pub type Contact = raak_world::Contact<$dimension>;
        /// An iterator over contacts of the last step, which does not borrow the world.
        pub type Contacts = raak_world::Contacts<$dimension>;
        /// The contact of a body that began most recently.
        pub type LastHit = raak_world::LastHit<$dimension>;
        /// One line of a debug drawing.
        pub type Line = raak_world::Line<$dimension>;
        /// Something that a moving character hit or touches.
        pub type MoveHit = raak_world::MoveHit<$dimension>;
        /// Where a character's move ended, and what it met.
        pub type Moved = raak_world::Moved<$dimension>;
        /// How a character moves: which way is up, what blocks it, and what it walks on.
        pub type Mover = raak_world::Mover<$dimension>;
        /// A body near a point.
        pub type Nearby = raak_world::Nearby<$dimension>;
        /// A body that a shape overlaps.
        pub type Overlap = raak_world::Overlap<$dimension>;
        /// A view of one body in a world.
        pub type Record<'a> = raak_world::Record<'a, $dimension>;
        /// Everything in a world that can affect a later result.
        pub type Snapshot = raak_world::Snapshot<$dimension>;
        /// Bodies, and what touched in the last step.
        pub type World = raak_world::World<$dimension>;
        /// A tagged shape that a body carries, such as its head or its blade.
        pub type Zone = raak_world::Zone<$dimension>;
        /// A set of zones, such as one animation frame's.
        pub type Zones = raak_world::Zones<$dimension>;

        pub use raak_broad::Layers;
        pub use raak_narrow::{Error, ErrorKind, MAX_COORDINATE};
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

/// The coarse check alone: boxes in, overlapping pairs out.
pub mod broad {
    pub use raak_broad::{Error, Grid, Item, Point};
}
