//! Small maps, with places worked out by arithmetic from each format's documentation.

mod errors;
mod files;
mod grids;
mod ldtk;
mod limits;
mod mending;
mod objects;
mod parts;
mod roles;
mod svg;
mod tiles;
mod words;
mod worlds;

use raak::{Filter, World};
use raak_levels::{Error, ErrorKind, Item, Level, Loader};
use std::path::{Path, PathBuf};

/// Tile 1 is a full block, 2 its top left quarter, and 3 and 4 have no shape.
const TILESET: &str = r#"<tileset firstgid="1" name="Stone" tilewidth="16" tileheight="16" tilecount="4">
  <tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>
  <tile id="1"><objectgroup><object width="8" height="8"/></objectgroup></tile>
</tileset>"#;

fn map(content: &str) -> String {
    format!(r#"<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">{content}</map>"#)
}

fn json_map(fields: &str) -> String {
    format!(
        r#"{{"type":"map","orientation":"orthogonal","width":3,"height":2,"tilewidth":16,"tileheight":16,{fields}}}"#
    )
}

fn layer(cells: &str) -> String {
    format!(r#"<layer name="Ground" width="3" height="2"><data encoding="csv">{cells}</data></layer>"#)
}

fn object_map(objects: &str) -> String {
    map(&format!(r#"{TILESET}<objectgroup name="Things">{objects}</objectgroup>"#))
}

/// A loader whose world is the editor's pixels, and for which a level need not collide.
fn in_pixels() -> Loader<'static> {
    Loader::new().y_down(true).roles(Item::role)
}

/// An empty folder.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

struct Loaded {
    world: World,
    level: Level,
}

impl Loaded {
    fn new(text: &str) -> Self {
        Self::with(&in_pixels(), text, &[])
    }

    fn with(loader: &Loader<'_>, text: impl AsRef<[u8]>, others: &[(&str, &str)]) -> Self {
        let mut world = World::new();
        let level = load(loader, &mut world, text.as_ref(), others).unwrap();
        Self { world, level }
    }

    fn from_disk(path: &Path) -> Result<Self, Error> {
        let mut world = World::new();
        in_pixels().load(&mut world, path).map(|level| Self { world, level })
    }

    fn has(&self, point: [f32; 2]) -> bool {
        self.world.bodies_at(point, Filter::default()).len() > 0
    }

    /// `#` for each square of this size whose middle is solid, in rows from `corner`.
    fn picture(&self, corner: [f32; 2], counts: [usize; 2], size: f32) -> Vec<String> {
        let mark = |x, y| self.has([corner[0] + (x as f32 + 0.5) * size, corner[1] + (y as f32 + 0.5) * size]);
        (0..counts[1]).map(|y| (0..counts[0]).map(|x| if mark(x, y) { '#' } else { '.' }).collect()).collect()
    }

    fn object(&self, name: &str) -> &Item {
        self.level.object(name).unwrap()
    }

    /// The least x and y, then the greatest, of an object's body.
    fn bounds(&self, name: &str) -> [f32; 4] {
        let bounds = self.world.record(self.object(name).body().unwrap()).unwrap().bounds();
        [bounds.min()[0], bounds.min()[1], bounds.max()[0], bounds.max()[1]]
    }
}

fn load(loader: &Loader<'_>, world: &mut World, bytes: &[u8], others: &[(&str, &str)]) -> Result<Level, Error> {
    loader.load_bytes(world, "maps/first", bytes, |path| others.iter().find(|file| file.0 == path).map(|file| file.1))
}

/// Also holds that the refusal leaves a world as it was, down to the next id.
#[track_caller]
fn assert_refused_with(loader: &Loader<'_>, text: &[u8], others: &[(&str, &str)], kind: ErrorKind, words: &[&str]) {
    let mut world = Loaded::new(&object_map(r#"<object width="1" height="1"/>"#)).world;
    let mut before = world.clone();
    let error = load(loader, &mut world, text, others).unwrap_err();
    let message = error.to_string();
    assert_eq!(error.kind(), kind, "{message}");
    assert!(message.starts_with("maps/first: "), "{message}");
    words.iter().for_each(|word| assert!(message.contains(word), "{word:?} is not in: {message}"));
    assert_eq!(world.state_hash(), before.state_hash());
    let next = raak::Body::new(raak::Shape::point());
    assert_eq!(world.insert(next.clone()), before.insert(next));
}

#[track_caller]
fn assert_refused(text: &str, kind: ErrorKind, words: &[&str]) {
    assert_refused_with(&in_pixels(), text.as_bytes(), &[], kind, words);
}
