use crate::build::{Builder, Placement, Roles};
use crate::document::{FileKind, Node};
use crate::error::{Error, invalid, unsupported};
use crate::files::{Disk, Files, Memory, Source};
use crate::ldtk::Choice;
use crate::note::Log;
use crate::{Item, Level, Role, ldtk, tiled};
use raak::World;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;

/// Loads levels: where they go, and what in them collides.
///
/// By default a pixel is one unit, +y is up, and the editor's origin (a map's top left corner) is at the world's.
/// A load that fails leaves the world unchanged.
pub struct Loader<'a> {
    placement: Placement,
    choice: Choice,
    roles: Option<Box<Roles<'a>>>,
}

impl<'a> Loader<'a> {
    /// A loader with the default settings.
    pub fn new() -> Self {
        let placement = Placement { scale: 1.0, offset: [0.0; 2], y_down: false };
        Self { placement, choice: Choice::default(), roles: None }
    }

    /// Sets the world units to a pixel, above 0: `1.0 / 16.0` makes a tile of 16 pixels a metre.
    #[must_use]
    pub fn scale(mut self, units_per_pixel: f32) -> Self {
        self.placement.scale = units_per_pixel;
        self
    }

    /// Sets where the editor's origin goes, in world space.
    #[must_use]
    pub fn offset(mut self, offset: impl Into<[f32; 2]>) -> Self {
        self.placement.offset = offset.into();
        self
    }

    /// Sets whether +y is down in the world, as it is in the editors.
    #[must_use]
    pub fn y_down(mut self, y_down: bool) -> Self {
        self.placement.y_down = y_down;
        self
    }

    /// Loads only the LDtk level or world with this identifier or iid, or the map of a Tiled world with this file
    /// name, in its usual place. Several calls add up.
    #[must_use]
    pub fn only(mut self, name: impl Into<String>) -> Self {
        self.choice.only.push(name.into());
        self
    }

    /// Loads only the LDtk levels at this world depth: one floor of a building.
    #[must_use]
    pub fn depth(mut self, depth: i32) -> Self {
        self.choice.depth = Some(depth);
        self
    }

    /// Chooses how each item collides. [`Item::role`] is the default, for the items that the game does not care about.
    ///
    /// The default is the first of these that says something: the property `raak` (`solid`, `one_way`, `sensor` or
    /// `none`); a boolean property such as `collides` or `sensor`; a word such as *wall*, *trigger* or *spawn* in the
    /// item's class, tag or name; one in its layer's name. Failing those, Tiled's shapes, tiles that have collision
    /// shapes, and IntGrid values are solid. Other tiles, LDtk entities and points get no body unless they are given a
    /// role, and text never does.
    ///
    /// Without this call, a level in which nothing collides is an error.
    #[must_use]
    pub fn roles(mut self, choose: impl Fn(&Item) -> Role + Send + Sync + 'a) -> Self {
        self.roles = Some(Box::new(choose));
        self
    }

    /// Loads a Tiled map or world or an LDtk project, with the files that it refers to. The content tells the format.
    ///
    /// A level may name any path, but nothing from a file of another kind reaches the result or the error.
    pub fn load(&self, world: &mut World, path: impl AsRef<Path>) -> Result<Level, Error> {
        let (mut disk, name) = Disk::around(path.as_ref());
        self.run(world, &name, &mut disk)
    }

    /// Loads a level from memory, and touches no disk.
    ///
    /// `resolve` is asked once for each tileset, template, map or level file that `bytes` refers to. It gets the reference
    /// joined to `name`, with forward slashes: `../tiles.tsx` in `assets/maps/a.tmx` is `assets/tiles.tsx`.
    pub fn load_bytes<B: AsRef<[u8]>>(
        &self,
        world: &mut World,
        name: &str,
        bytes: &[u8],
        resolve: impl FnMut(&str) -> Option<B>,
    ) -> Result<Level, Error> {
        self.run(world, name, &mut Memory::new(bytes, resolve))
    }

    fn run(&self, world: &mut World, name: &str, source: &mut dyn Source) -> Result<Level, Error> {
        let log = Log::new();
        let mut level = Files::new(source, &log).read(name, FileKind::First, |files, root| {
            let mut builder = Builder::new(self.placement, self.roles.as_deref(), &log)?;
            self.read(root, files, &mut builder)?;
            log.count_unlisted();
            let Placement { scale, offset: [x, y], y_down } = self.placement;
            ([scale, x, y].map(f32::to_bits), y_down, &self.choice).hash(&mut files.digest);
            builder.finish(world, files.digest.finish() as u32)
        })?;
        level.notes = log.take_notes();
        Ok(level)
    }

    fn read(&self, root: &Node, files: &mut Files<'_>, builder: &mut Builder<'_>) -> Result<(), Error> {
        let (has, Choice { only, depth }) = (|key| root.get(key).is_some(), &self.choice);
        match root.label("type").0 {
            _ if has("jsonVersion") && has("defs") => ldtk::read(root, &self.choice, files, builder),
            _ if depth.is_some_and(|depth| depth != 0) => {
                Err(invalid("only an LDtk project has depths; load it whole"))
            }
            "map" | "" if has("tilewidth") && !has("tilecount") => match only.first() {
                None => tiled::read_map(root, files, builder),
                Some(name) => Err(invalid(format_args!("a Tiled map has no level {name:?}; load it whole"))),
            },
            "map" => Err(invalid("the map has no tilewidth")),
            "world" | "" if has("maps") || has("patterns") => tiled::read_world(root, only, files, builder),
            "world" => Err(invalid("the world has no maps")),
            kind @ ("tileset" | "template") => Err(unsupported(format_args!("is a Tiled {kind}; load a map"))),
            _ if has("layerInstances") => {
                Err(unsupported("is one level of an LDtk project; load the .ldtk file, and name the level"))
            }
            _ => Err(FileKind::First.refusal()),
        }
    }
}

impl Default for Loader<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("placement", &self.placement)
            .field("choice", &self.choice)
            .finish_non_exhaustive()
    }
}
