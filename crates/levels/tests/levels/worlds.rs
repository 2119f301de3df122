//! Tiled's `.world` files.

use crate::*;
use std::fs;

fn room() -> String {
    map(&format!("{TILESET}{}", layer("1,0,0,0,0,0")))
}

#[test]
fn a_world_places_its_maps_and_asks_for_each_once() {
    let world = r#"{"type":"world","maps":[{"fileName":"in/a.tmx","x":-48,"y":0},{"fileName":"b.tmx","x":16,"y":16},
      {"fileName":"in/a.tmx","x":32,"y":0}],"properties":[{"name":"music","value":"cave"}]}"#;
    let load = |loader: Loader<'_>| {
        let (mut into, mut asked) = (World::new(), Vec::new());
        let resolve = |path: &str| {
            asked.push(path.to_owned());
            Some(room())
        };
        let level = loader.load_bytes(&mut into, "maps/all.world", world.as_bytes(), resolve).unwrap();
        (Loaded { world: into, level }, asked)
    };
    let (all, asked) = load(in_pixels());
    assert_eq!(all.picture([-48.0, 0.0], [6, 2], 16.0), ["#....#", "....#."]);
    assert_eq!(asked, ["maps/in/a.tmx", "maps/b.tmx"]);
    let (one, asked) = load(in_pixels().only("b"));
    let area = one.level.areas().next().unwrap();
    assert_eq!(
        (area.name(), area.min(), area.properties().text("music"), asked.len()),
        ("b.tmx", [16.0; 2], Some("cave"), 1)
    );
    assert_refused_with(&in_pixels().only("c"), world.as_bytes(), &[], ErrorKind::Invalid, &["\"c\"", "\"b.tmx\""]);
}

#[test]
fn a_pattern_finds_maps_in_the_worlds_folder() {
    let folder = scratch("patterns");
    let world = r#"{"patterns":[{"regexp":"m_(-?\\d+)_(\\d+)","multiplierX":32,"multiplierY":16,"offsetX":16}]}"#;
    for (name, text) in
        [("m_-1_0.tmx", &*room()), ("m_1_1.tmx", &room()), ("m_0_0.png", "picture"), ("all.world", world)]
    {
        fs::write(folder.join(name), text).unwrap();
    }
    let loaded = Loaded::from_disk(&folder.join("all.world")).unwrap();
    assert_eq!(loaded.picture([-16.0, 0.0], [5, 2], 16.0), ["#....", "....#"]);
    assert_eq!(loaded.level.notes().len(), 1);
    assert_refused(world, ErrorKind::Unsupported, &["patterns", "disk"]);
}
