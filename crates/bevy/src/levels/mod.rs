//! Tiled maps and LDtk projects as assets that spawn entities.
//!
//! ```no_run
//! # use {bevy_app::prelude::*, bevy_asset::prelude::*, bevy_ecs::prelude::*};
//! use bevy_raak::levels::{LevelPart, LevelPlugin, LevelRoot, Loader};
//! use bevy_raak::{Began, RaakPlugin};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(LevelRoot::new(assets.load("cave.tmx")).loader(Loader::new().scale(1.0 / 16.0)));
//! }
//!
//! fn hurt(began: On<Began>, parts: Query<&LevelPart>) {
//!     if let Some(item) = parts.get(began.b()).ok().and_then(|part| part.item_at(began.part_b())) {
//!         println!("{} does {:?} damage", item.class(), item.properties().number("damage"));
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((AssetPlugin::default(), RaakPlugin::default(), LevelPlugin));
//! app.add_systems(Startup, spawn).add_observer(hurt);
//! ```

mod file;
mod spawn;

pub use file::LevelFile;
pub use raak_levels::{self, Item, Level, Loader, Role};

use crate::plugin::RaakSystems;
use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::{AssetApp, AssetTrackingSystems, Handle};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use raak::BodyId;
use std::sync::Arc;

/// Loads `.tmx`, `.tmj`, `.world` and `.ldtk` files, and spawns them. Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct LevelPlugin;

impl Plugin for LevelPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<LevelFile>().register_asset_loader(file::LevelFileLoader);
        app.add_systems(PreUpdate, spawn::spawn_levels.in_set(RaakSystems::Load).after(AssetTrackingSystems));
    }
}

/// Spawns a level as children of its entity, once the file has loaded. Each child has a [`LevelPart`].
///
/// When the file, one that it refers to or this component changes, those children are replaced.
#[derive(Clone, Component, Debug)]
#[require(Transform, spawn::Source)]
pub struct LevelRoot {
    file: Handle<LevelFile>,
    loader: Arc<Loader<'static>>,
}

impl LevelRoot {
    /// A level with the default settings.
    pub fn new(file: Handle<LevelFile>) -> Self {
        Self { file, loader: Arc::default() }
    }

    /// Sets the scale, what collides, and which LDtk levels to take.
    #[must_use]
    pub fn loader(self, loader: Loader<'static>) -> Self {
        Self { loader: Arc::new(loader), ..self }
    }
}

/// A level, and the world of its own that it was loaded into.
#[derive(Debug)]
struct Loaded {
    level: Level,
    world: raak::World,
}

/// A piece of a level: an object, with or without a collider, or the tiles that share one.
#[derive(Clone, Component, Debug)]
pub struct LevelPart {
    loaded: Arc<Loaded>,
    body: Option<BodyId>,
    object: Option<Arc<Item>>,
}

impl LevelPart {
    /// The object or entity of the editor that it is; `None` for tiles.
    pub fn object(&self) -> Option<&Item> {
        self.object.as_deref()
    }

    /// The object, or the kind of tile that the file has at a contact's or a hit's part.
    pub fn item_at(&self, part: u32) -> Option<&Item> {
        self.body.and_then(|body| self.level().item_at(&self.loaded.world, body, part)).or(self.object())
    }

    /// The whole level. Its positions are in the frame of the [`LevelRoot`], and its body ids mean nothing here.
    pub fn level(&self) -> &Level {
        &self.loaded.level
    }
}

/// Triggered for a [`LevelRoot`] each time that its children have been spawned.
#[derive(Clone, Debug, EntityEvent)]
pub struct LevelSpawned {
    entity: Entity,
    loaded: Arc<Loaded>,
}

impl LevelSpawned {
    /// The entity with the [`LevelRoot`].
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The level, as in [`LevelPart::level`].
    pub fn level(&self) -> &Level {
        &self.loaded.level
    }
}

/// Triggered for a [`LevelRoot`] whose file is not a valid level, and logged. The children that it had stay.
#[derive(Debug, EntityEvent)]
pub struct LevelFailed {
    entity: Entity,
    error: raak_levels::Error,
}

impl LevelFailed {
    /// The entity with the [`LevelRoot`].
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The file, the place in it and the cause.
    pub fn error(&self) -> &raak_levels::Error {
        &self.error
    }
}
