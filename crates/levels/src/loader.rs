use crate::build::{Builder, Placement};
use crate::error::{Error, ErrorKind, invalid, unsupported};
use crate::files::{Fetch, Files, Parser};
use crate::{Item, Level, Role, ldtk, tiled};
use raak::World;
use std::fmt;
use std::path::Path;

/// Loads levels: where they go, and what in them collides.
///
/// By default a pixel is one unit, +y is up, and the editor's origin (a map's top left corner) is at the world's.
/// A load that fails leaves the world unchanged.
pub struct Loader<'a> {
    placement: Placement,
    only: Vec<String>,
    roles: Box<dyn Fn(&Item) -> Role + Send + Sync + 'a>,
}

impl<'a> Loader<'a> {
    /// A loader with the default settings.
    pub fn new() -> Self {
        let placement = Placement { scale: 1.0, offset: [0.0; 2], y_down: false };
        Self { placement, only: Vec::new(), roles: Box::new(Item::role) }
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

    /// Loads only the LDtk level or world with this identifier or iid, in its usual place. Several calls add up.
    #[must_use]
    pub fn only(mut self, name: impl Into<String>) -> Self {
        self.only.push(name.into());
        self
    }

    /// Chooses how each item collides. [`Item::role`] is the default, for the items that the game does not care about.
    ///
    /// By default, the property `raak` of the item or its layer decides: `solid`, `one_way`, `sensor` or `none`.
    /// Without one, Tiled's shapes, tiles that have collision shapes, and IntGrid values are solid. Other tiles and
    /// LDtk entities get no body; given another role, they fill their rectangle. Points and text never get one.
    #[must_use]
    pub fn roles(mut self, choose: impl Fn(&Item) -> Role + Send + Sync + 'a) -> Self {
        self.roles = Box::new(choose);
        self
    }

    /// Loads a Tiled map or an LDtk project, with the files that it refers to. The content tells the format.
    pub fn load(&self, world: &mut World, path: impl AsRef<Path>) -> Result<Level, Error> {
        let path = path.as_ref();
        let (folder, name) = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => (folder, name.to_string_lossy()),
            _ => (Path::new(""), path.to_string_lossy()),
        };
        let mut root = Some(path);
        self.run(world, folder, &name, &mut |other, parser| parser.parse_file(root.take().unwrap_or(other)))
    }

    /// Loads a level from memory, and touches no disk.
    ///
    /// `resolve` is asked once for each tileset, template or level file that `bytes` refers to. It gets the reference
    /// joined to `name`, with forward slashes: `../tiles.tsx` in `assets/maps/a.tmx` is `assets/tiles.tsx`.
    pub fn load_bytes<B: AsRef<[u8]>>(
        &self,
        world: &mut World,
        name: &str,
        bytes: &[u8],
        mut resolve: impl FnMut(&str) -> Option<B>,
    ) -> Result<Level, Error> {
        let mut root = Some(bytes);
        let mut fetch = |path: &Path, parser: &mut Parser| match root.take() {
            Some(bytes) => parser.parse(bytes),
            None => match resolve(&path.to_string_lossy()) {
                Some(bytes) => parser.parse(bytes.as_ref()),
                None => Err(Error::new(ErrorKind::Unreadable, "is not among the files that the resolver has")),
            },
        };
        self.run(world, Path::new(""), name, &mut fetch)
    }

    fn run<'f>(
        &self,
        world: &mut World,
        folder: &'f Path,
        name: &str,
        fetch: &'f mut Fetch<'f>,
    ) -> Result<Level, Error> {
        Files::new(folder, fetch).read(name, |files, root| {
            let mut builder = Builder::new(self.placement, &*self.roles)?;
            let has = |key| root.get(key).is_some();
            match root.label("type").0 {
                _ if has("jsonVersion") && has("defs") => ldtk::read(root, &self.only, files, &mut builder)?,
                "map" | "" if has("tilewidth") && !has("tilecount") => match self.only.first() {
                    None => tiled::read(root, files, &mut builder)?,
                    Some(name) => {
                        return Err(invalid(format_args!("a Tiled map has no level {name:?}; load it whole")));
                    }
                },
                "map" => return Err(invalid("the map has no tilewidth")),
                kind @ ("tileset" | "template" | "world") => {
                    return Err(unsupported(format_args!("is a Tiled {kind}; load a map")));
                }
                _ if has("layerInstances") => {
                    return Err(unsupported(
                        "is one level of an LDtk project; load the .ldtk file, and name the level",
                    ));
                }
                _ => return Err(unsupported("is neither a Tiled map nor an LDtk project")),
            }
            builder.finish(world)
        })
    }
}

impl Default for Loader<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("placement", &self.placement).field("only", &self.only).finish_non_exhaustive()
    }
}
