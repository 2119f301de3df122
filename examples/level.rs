//! Loads a Tiled map or world or an LDtk project, prints what is in it, and can draw it.
//!
//! `cargo run --release --example level -- FILE [--svg OUT] [--all] [--only NAME] [--depth N]`

use raak::{Body, Drawing, World};
use raak_levels::{Item, Level, Loader, Role};
use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const USAGE: &str = "usage: level FILE [--svg OUT] [--all] [--only NAME] [--depth N]
  FILE         a .tmx, .tmj, .json, .world or .ldtk file; without one, the playground's level
  --svg OUT    draws the level: grey is solid, green a sensor, blue has no body
  --all        makes every tile and object solid that would not collide
  --only NAME  loads only this LDtk level or world, or this map of a Tiled world
  --depth N    loads only the LDtk levels at this depth";

fn main() -> ExitCode {
    match run(std::env::args_os().skip(1)) {
        Ok(report) => {
            // A closed pipe means that the reader has seen enough.
            let _ = writeln!(std::io::stdout(), "{report}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut arguments: impl Iterator<Item = OsString>) -> Result<String, Box<dyn Error>> {
    let (mut file, mut svg, mut all, mut loader) = (None, None, false, Loader::new().y_down(true));
    while let Some(argument) = arguments.next() {
        match &*argument.to_string_lossy() {
            "-h" | "--help" => return Ok(USAGE.into()),
            "--all" => all = true,
            "--only" => loader = loader.only(arguments.next().ok_or("--only needs a name")?.to_string_lossy()),
            "--depth" => {
                let depth = arguments.next().and_then(|depth| depth.to_str()?.parse().ok());
                loader = loader.depth(depth.ok_or("--depth needs a whole number")?);
            }
            "--svg" => svg = Some(PathBuf::from(arguments.next().ok_or("--svg needs the name of a file to write")?)),
            word if word.starts_with('-') || file.is_some() => {
                return Err(format!("unexpected {word:?}\n{USAGE}").into());
            }
            _ => file = Some(PathBuf::from(argument)),
        }
    }
    let file = file.unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("playground/level.tmx"));

    let mut world = World::new();
    // With roles of our own, a level in which nothing collides is no error.
    let loader = loader.roles(move |item| match item.role() {
        Role::NONE if all => Role::SOLID,
        role => role,
    });
    let level = loader.load(&mut world, &file)?;

    if let Some(path) = svg {
        if path.canonicalize().ok() == Some(file.canonicalize()?) {
            return Err(format!("{} is the level itself; give --svg another name", path.display()).into());
        }
        let mut scene = world.clone();
        if level.tiles().all(|tile| tile.body().is_none()) {
            add_tiles(loader, &file, &mut scene)?;
        }
        let picture = draw(&level, scene)?;
        std::fs::write(&path, picture).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    level.unload(&mut world);
    assert!(world.is_empty());
    Ok(describe(&level)?)
}

/// A name in quotes, with control characters spelled out so that a file cannot steer the terminal.
fn quoted(name: &str) -> String {
    let shown = name.chars().map(|c| if c.is_control() { c.escape_debug().to_string() } else { c.into() });
    format!("\"{}\"", shown.collect::<String>())
}

fn describe(level: &Level) -> Result<String, std::fmt::Error> {
    // Items come layer by layer.
    let (mut text, mut items) = (String::new(), level.items().peekable());
    for layer in level.layers() {
        let here: Vec<_> = std::iter::from_fn(|| items.next_if(|item| std::ptr::eq(item.layer(), layer))).collect();
        let area =
            Some(layer.area().name()).filter(|name| !name.is_empty()).map(|name| format!(" of {}", quoted(name)));
        write!(text, "layer {}{}", quoted(layer.name()), area.unwrap_or_default())?;
        match cells(here.iter().copied()) {
            _ if here.is_empty() => writeln!(text, ": empty")?,
            [0, _] => writeln!(text)?,
            [cells, colliding] => writeln!(text, ": {cells} cells, {colliding} collide")?,
        }
        let mut counts = BTreeMap::new();
        for item in &here {
            let things = if item.cells() > 0 { "cells" } else { "objects" };
            *counts.entry((role(item), item.reason().to_string(), things)).or_insert(0) += item.cells().max(1);
        }
        for ((role, reason, things), count) in counts {
            writeln!(text, "  {role}, because {reason} ({things}: {count})")?;
        }
        for object in here.iter().filter(|item| item.cells() == 0) {
            let (name, class, position) = (quoted(object.name()), quoted(object.class()), object.position());
            writeln!(
                text,
                "  object {name} of class {class} at {position:?}, {}, {:?}",
                role(object),
                object.properties()
            )?;
        }
    }
    level.notes().iter().try_for_each(|note| writeln!(text, "note: {note}"))?;
    let ([cells, colliding], objects, bodies) = (cells(level.tiles()), level.objects().count(), level.bodies().len());
    let (areas, layers) = (level.areas().count(), level.layers().count());
    write!(
        text,
        "levels: {areas}, layers: {layers}, cells: {cells} ({colliding} collide), objects: {objects}, bodies: {bodies}"
    )?;
    if bodies == 0 {
        write!(text, "\nnothing collides; put a word such as Collision in a layer's name, or try --all")?;
    }
    Ok(text)
}

fn role(item: &Item) -> &'static str {
    match item.role() {
        _ if item.body().is_none() => "no body",
        Role::SENSOR => "sensor",
        Role::ONE_WAY => "one-way",
        _ => "solid",
    }
}

/// How many cells the tiles fill, and how many of those collide. The shapes of one tile follow one another, and share
/// its cells.
fn cells<'a>(tiles: impl Iterator<Item = &'a Item>) -> [usize; 2] {
    let tiles: Vec<_> = tiles.collect();
    let is_same_tile = |a: &&Item, b: &&Item| std::ptr::eq(a.layer(), b.layer()) && a.tile() == b.tile();
    tiles.chunk_by(is_same_tile).fold([0, 0], |[all, colliding], shapes| {
        let (count, collides) = (shapes[0].cells(), shapes.iter().any(|shape| shape.body().is_some()));
        [all + count, colliding + if collides { count } else { 0 }]
    })
}

/// Shows where the tiles are, in a level where none collides.
fn add_tiles(loader: Loader<'_>, file: &Path, scene: &mut World) -> Result<(), Box<dyn Error>> {
    let (mut tiles, only_tiles) = (World::new(), |item: &Item| if item.cells() > 0 { Role::SOLID } else { Role::NONE });
    if let Err(error) = loader.roles(only_tiles).load(&mut tiles, file) {
        eprintln!("the picture leaves the tiles out: {error}");
    }
    for record in tiles.records() {
        scene.insert(Body::new(record.shape().clone()).pose(record.pose()))?;
    }
    Ok(())
}

fn draw(level: &Level, mut world: World) -> Result<String, raak::Error> {
    let mut labels = BTreeMap::new();
    for object in level.items().filter(|item| item.cells() == 0) {
        let body = match (object.body(), object.shape()) {
            (Some(body), _) => body,
            (None, Some(shape)) => world.insert(Body::new(shape.clone()).pose(object.pose()))?,
            (None, None) => continue,
        };
        labels
            .extend([object.name(), object.class()].into_iter().find(|name| !name.is_empty()).map(|name| (body, name)));
    }
    Ok(world.to_svg_with(Drawing::default().y_down(true), |record| labels.get(&record.id())))
}
