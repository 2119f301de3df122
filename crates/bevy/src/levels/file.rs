//! The asset. It holds bytes, because what they become depends on each [`LevelRoot`](super::LevelRoot)'s settings.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext};
use bevy_reflect::TypePath;
use raak::World;
use raak_levels::{Error, Level, Loader, Role};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::{fmt, io};

/// A Tiled map or an LDtk project, with the tilesets, templates and levels that it refers to.
#[derive(Asset, Clone, Debug, TypePath)]
pub struct LevelFile(pub(super) Arc<Files>);

pub(super) struct Files {
    name: String,
    bytes: Vec<u8>,
    /// By path. One that could not be read is `None`.
    others: BTreeMap<String, Option<Vec<u8>>>,
}

impl Files {
    /// `on_unknown` is given each path that has not been tried.
    pub fn load(&self, loader: &Loader, world: &mut World, mut on_unknown: impl FnMut(&str)) -> Result<Level, Error> {
        loader.load_bytes(world, &self.name, &self.bytes, |path| {
            if !self.others.contains_key(path) {
                on_unknown(path);
            }
            self.others.get(path)?.as_ref()
        })
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entry(&self.name).entries(self.others.keys()).finish()
    }
}

#[derive(TypePath)]
pub(super) struct LevelFileLoader;

impl AssetLoader for LevelFileLoader {
    type Asset = LevelFile;
    type Settings = ();
    type Error = io::Error;

    /// Only a load tells which files a level needs, and it cannot wait for one. So it is tried until it asks for no more.
    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> io::Result<LevelFile> {
        let name = context.path().path().to_string_lossy().into_owned();
        let mut files = Files { name, bytes: Vec::new(), others: BTreeMap::new() };
        reader.read_to_end(&mut files.bytes).await?;
        loop {
            let (loader, mut unknown) = (Loader::new().roles(|_| Role::NONE), BTreeSet::new());
            // Any fault shows again when the level is spawned, and is told then.
            _ = files.load(&loader, &mut World::new(), |path| _ = unknown.insert(path.to_owned()));
            if unknown.is_empty() {
                return Ok(LevelFile(Arc::new(files)));
            }
            for name in unknown {
                let path =
                    AssetPath::from_path_buf(name.as_str().into()).with_source(context.path().source().clone_owned());
                let read = match path.is_unapproved() {
                    true => Err("it is outside the folder of assets".into()),
                    false => context.read_asset_bytes(path).await.map_err(|error| error.to_string()),
                };
                read.as_ref().err().inspect(|error| log::warn!("{} refers to {name:?}: {error}", files.name));
                files.others.insert(name, read.ok());
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["tmx", "tmj", "world", "ldtk"]
    }
}
