//! Loads [Tiled](https://www.mapeditor.org) maps and [LDtk](https://ldtk.io) projects into a [`raak::World`].
//!
//! ```
//! use raak::{Filter, World};
//! use raak_levels::{Loader, Role};
//!
//! let map = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
//!   <tileset firstgid="1" tilewidth="16" tileheight="16"/>
//!   <layer name="Ground" width="2" height="2"><data encoding="csv">0,0,1,1</data></layer>
//!   <objectgroup name="Places"><object name="spawn" x="8" y="8"><point/></object></objectgroup>
//! </map>"#;
//!
//! let mut world = World::new();
//! let loader = Loader::new().scale(1.0 / 16.0).roles(|item| match item.layer().name() {
//!     "Ground" => Role::SOLID,
//!     _ => item.role(),
//! });
//! // From a disk, this is `loader.load(&mut world, "first.tmx")`.
//! let level = loader.load_bytes(&mut world, "first.tmx", map.as_bytes(), |_| None::<&[u8]>)?;
//!
//! let spawn = level.object("spawn").unwrap().position();
//! assert_eq!(world.cast_ray(spawn, [0.0, -1.0], Filter::default()).unwrap().point(), [0.5, -1.0]);
//!
//! level.unload(&mut world);
//! assert!(world.is_empty());
//! # Ok::<(), raak_levels::Error>(())
//! ```
//!
//! A [`Loader`] says where the level goes, and gives each [`Item`] in it a [`Role`]. The [`Level`] that it returns has
//! the names, [`Properties`] and bodies.

mod build;
mod document;
mod error;
mod files;
mod item;
mod layer;
mod ldtk;
mod level;
mod limits;
mod loader;
mod note;
mod properties;
mod role;
mod tag;
mod tiled;

pub use error::{Error, ErrorKind};
pub use item::Item;
pub use layer::{Area, Layer};
pub use level::Level;
pub use loader::Loader;
pub use note::Note;
pub use properties::{Properties, Value};
pub use role::{Reason, Role};
