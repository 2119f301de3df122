use crate::*;
use raak_levels::{Role, Value};

const DEFINITIONS: &str = r#""jsonVersion":"1.5.3","defaultGridSize":16,"defs":{
  "layers":[{"uid":1,"intGridValuesGroups":[{"uid":9,"identifier":"climbable"}],"intGridValues":[
    {"value":3,"identifier":"ladder","groupUid":9},{"value":1,"identifier":"dirt","groupUid":0},{"value":2,"identifier":null}]}],
  "entities":[{"uid":5,"renderMode":"Rectangle"},{"uid":6,"renderMode":"Ellipse"}]}"#;

const LAYERS: &str = r#"[
  {"__identifier":"Things","__type":"Entities","__gridSize":8,"__pxTotalOffsetX":1,"__pxTotalOffsetY":2,"entityInstances":[
    {"__identifier":"Player","iid":"p","defUid":5,"px":[8,16],"__pivot":[0.5,1],"width":6,"height":12,"__tags":["hero"],
     "fieldInstances":[{"__identifier":"life","__value":3},{"__identifier":"pet","__value":null},
       {"__identifier":"route","__value":[{"cx":1,"cy":0}]},{"__identifier":"goal","__value":{"entityIid":"o"}}]},
    {"__identifier":"Orb","iid":"o","defUid":6,"px":[99,98],"__pivot":[0,0],"width":10,"height":10,
     "fieldInstances":[{"__identifier":"Raak","__value":"Solid"}]}]},
  {"__identifier":"Walls","__type":"IntGrid","layerDefUid":1,"__gridSize":16,"__cWid":3,"__cHei":2,
   "__pxTotalOffsetX":0,"__pxTotalOffsetY":0,"intGridCsv":[0,0,3,1,2,1],"autoLayerTiles":[{"px":[0,0]}]},
  {"__identifier":"Paint","__type":"Tiles","__gridSize":16,"intGridCsv":[],"gridTiles":[{"px":[0,0]}]}]"#;

const WALLS: [&str; 2] = ["...", "###"];

fn level(name: &str, [x, y]: [i32; 2]) -> String {
    format!(
        r#"{{"identifier":"{name}","iid":"{name}-iid","worldX":{x},"worldY":{y},"pxWid":48,"pxHei":32,"layerInstances":{LAYERS}}}"#
    )
}

fn project(layout: &str, levels: &[String]) -> String {
    format!(r#"{{{DEFINITIONS},"worldLayout":"{layout}","worlds":[],"levels":[{}]}}"#, levels.join(","))
}

fn one_level() -> String {
    project("Free", &[level("Cave", [0, 0])])
}

#[test]
fn int_grid_values_have_names_and_the_game_says_which_are_solid() {
    let loaded = Loaded::new(&one_level());
    assert_eq!(loaded.picture([0.0; 2], [3, 2], 16.0), WALLS);
    let tiles: Vec<_> =
        loaded.level.tiles().map(|tile| (tile.tile().unwrap(), tile.name(), tile.class(), tile.cells())).collect();
    assert_eq!(tiles, [(1, "dirt", "", 2), (2, "", "", 1), (3, "ladder", "climbable", 1)]);

    assert_eq!(loaded.world.bodies_at([40.0, 8.0], Filter::default().with_sensors()).len(), 1);

    let loader = in_pixels().roles(|item| if item.name() == "ladder" { Role::SOLID } else { item.role() });
    let loaded = Loaded::with(&loader, one_level(), &[]);
    assert_eq!(loaded.picture([0.0; 2], [3, 2], 16.0), ["..#", "###"]);
}

#[test]
fn entities_sit_on_their_pivots_and_give_their_fields() {
    let loaded = Loaded::with(&Loader::new(), project("Free", &[level("Cave", [1000, -500])]), &[]);
    let (player, fields) = (loaded.object("Player"), loaded.object("Player").properties());
    assert_eq!([player.anchor(), player.position(), player.size()], [[1009.0, 482.0], [1009.0, 488.0], [6.0, 12.0]]);
    assert_eq!((player.body(), fields.number("life"), fields.get("pet")), (None, Some(3.0), None));
    assert_eq!(fields.get("route"), Some(&Value::List(vec![Value::Point([1013.0, 494.0])])));
    assert_eq!(fields.get("__tags"), Some(&Value::List(vec![Value::Text("hero".into())])));
    assert_eq!(loaded.level.object_by_id(fields.text("goal").unwrap()).unwrap().name(), "Orb");
    assert_eq!(loaded.bounds("Orb"), [1100.0, 390.0, 1110.0, 400.0]);
    assert!(loaded.has([1105.0, 391.0]) && !loaded.has([1101.0, 391.0]));
}

#[test]
fn every_world_layout_places_its_levels() {
    for (layout, given, corners) in [
        ("Free", [[5, -70], [-300, 9]], [[5.0, -70.0], [-300.0, 9.0]]),
        ("GridVania", [[0, -256], [256, 0]], [[0.0, -256.0], [256.0, 0.0]]),
        ("LinearHorizontal", [[-1, -1]; 2], [[0.0, 0.0], [48.0, 0.0]]),
        ("LinearVertical", [[-1, -1]; 2], [[0.0, 0.0], [0.0, 32.0]]),
    ] {
        let file = project(layout, &[level("A", given[0]), level("B", given[1])]);
        let loaded = Loaded::new(&file);
        assert!(loaded.level.areas().map(|area| area.min()).eq(corners), "{layout}");
        corners.iter().for_each(|&corner| assert_eq!(loaded.picture(corner, [3, 2], 16.0), WALLS, "{layout}"));
        let alone = Loaded::with(&in_pixels().only("B"), &file, &[]);
        assert!(alone.level.areas().map(|area| (area.name(), area.min())).eq([("B", corners[1])]), "{layout}");
    }
}

#[test]
fn each_of_several_worlds_has_its_own_layout() {
    let world =
        |name, layout, level| format!(r#"{{"identifier":"{name}","worldLayout":"{layout}","levels":[{level}]}}"#);
    let worlds =
        [world("Land", "Free", level("A", [64, 0])), world("Sea", "LinearVertical", level("B", [-1, -1]))].join(",");
    let file = format!(r#"{{{DEFINITIONS},"worldLayout":null,"levels":[],"worlds":[{worlds}]}}"#);
    let areas = |loader| {
        let level = Loaded::with(&loader, &file, &[]).level;
        level.areas().map(|area| format!("{} {} {:?}", area.world(), area.name(), area.min())).collect::<Vec<_>>()
    };
    assert_eq!(areas(in_pixels()), ["Land A [64.0, 0.0]", "Sea B [0.0, 0.0]"]);
    assert_eq!(areas(in_pixels().only("Sea")), ["Sea B [0.0, 0.0]"]);
    assert_eq!(areas(in_pixels().only("A-iid")), ["Land A [64.0, 0.0]"]);
    assert_refused_with(&in_pixels().only("C"), file.as_bytes(), &[], ErrorKind::Invalid, &["\"C\"", "\"A\", \"B\""]);
}

#[test]
fn external_levels_are_read_only_when_wanted_and_never_skipped() {
    let stub = |name, x| level(name, [x, 0]).replace(LAYERS, &format!(r#"null,"externalRelPath":"game/{name}.ldtkl""#));
    let (file, first) = (project("Free", &[stub("A", 64), stub("B", 200)]), level("A", [64, 0]));
    let others = [("maps/game/A.ldtkl", &*first)];
    assert_eq!(Loaded::with(&in_pixels().only("A"), &file, &others).picture([64.0, 0.0], [3, 2], 16.0), WALLS);
    assert_refused_with(
        &in_pixels(),
        file.as_bytes(),
        &others,
        ErrorKind::Unreadable,
        &["level \"B\"", "maps/game/B.ldtkl"],
    );
    assert_refused(&first, ErrorKind::Unsupported, &["load the .ldtk file"]);
}

#[test]
fn faults_name_the_level_and_the_layer() {
    for (good, bad, kind, words) in [
        ("[0,0,3,1,2,1]", "[0,0,3]", ErrorKind::Invalid, ["layer \"Walls\"", "3 cells"]),
        ("[0,0,3,1,2,1]", "[0,0,3,1,-2,1]", ErrorKind::Invalid, ["layer \"Walls\"", "-2"]),
        (r#""intGridCsv":[0"#, r#""other":[0"#, ErrorKind::Invalid, ["layer \"Walls\"", "intGridCsv"]),
        (r#""__gridSize":16,"__cWid""#, r#""__gridSize":0,"__cWid""#, ErrorKind::Invalid, ["layer \"Walls\"", "is 0"]),
        (r#""width":6"#, r#""width":-6"#, ErrorKind::Invalid, ["entity \"Player\"", "width is -6"]),
        (r#""Tiles""#, r#""Voxels""#, ErrorKind::Unsupported, ["layer \"Paint\"", "\"Voxels\""]),
    ] {
        assert_refused(&one_level().replace(good, bad), kind, &["level \"Cave\"", words[0], words[1]]);
    }
    assert_refused(&project("Spiral", &[]), ErrorKind::Unsupported, &["\"Spiral\""]);
}

/// A level of 3 by 2 cells with one layer of tiles from a set in which 0 is solid, and 1 a ladder with data.
fn painted(layer: &str, tile_size: u32) -> String {
    format!(
        r#"{{"jsonVersion":"1.5.3","defs":{{"layers":[{{"uid":4,"autoSourceLayerDefUid":1}}],"tilesets":[{{"uid":2,
        "tileGridSize":{tile_size},"customData":[{{"tileId":1,"data":"creaks"}}],"enumTags":[{{"enumValueId":"Wood",
        "tileIds":[1]}},{{"enumValueId":"Solid","tileIds":[0]}},{{"enumValueId":"Ladder","tileIds":[1]}}]}}]}},
        "levels":[{{"identifier":"A","pxWid":48,"pxHei":32,"layerInstances":[
        {{"__gridSize":16,"__cWid":3,"__cHei":2,"__tilesetDefUid":2,{layer}}}]}}]}}"#
    )
}

fn tiles(all: &[[i32; 3]]) -> String {
    all.iter().map(|[x, y, id]| format!(r#"{{"px":[{x},{y}],"f":0,"t":{id}}}"#)).collect::<Vec<_>>().join(",")
}

#[test]
fn tiles_have_their_tags_and_data_and_may_be_stacked_or_off_the_grid() {
    let list = tiles(&[[0, 0, 0], [0, 0, 7], [16, 0, 1], [0, 16, 0], [8, 16, 0], [-8, 16, 0], [36, 0, 0], [32, 0, 0]]);
    for (kind, key) in [("Tiles", "gridTiles"), ("AutoLayer", "autoLayerTiles")] {
        let loaded = Loaded::new(&painted(&format!(r#""__identifier":"Art","__type":"{kind}","{key}":[{list}]"#), 16));
        let picture = loaded.picture([-8.0, 8.0], [16, 3], 4.0);
        assert_eq!([&picture[0], &picture[2]], ["..####....#####.", "########........"]);
        let ladder = loaded.level.tiles().find(|tile| tile.tile() == Some(1)).unwrap();
        assert!(ladder.classes().eq(["Wood", "Ladder"]));
        assert_eq!((ladder.role(), ladder.properties().text("__data")), (Role::SENSOR, Some("creaks")));
        assert_eq!(loaded.level.tiles().map(Item::cells).sum::<usize>(), 8);
    }
    let large =
        painted(&format!(r#""__identifier":"Art","__type":"Tiles","gridTiles":[{}]"#, tiles(&[[16, 0, 0]])), 32);
    assert_eq!(Loaded::new(&large).picture([0.0; 2], [4, 3], 16.0), [".##.", ".##.", "...."]);
}

#[test]
fn tiles_that_dress_an_int_grid_do_not_collide_by_their_layers_name() {
    let list = tiles(&[[0, 0, 7], [16, 0, 0]]);
    for (layer, picture, items) in [
        (format!(r#""__type":"Tiles","gridTiles":[{list}]"#), "##.", 2),
        (format!(r#""__type":"AutoLayer","layerDefUid":4,"autoLayerTiles":[{list}]"#), ".#.", 2),
        (format!(r#""__type":"IntGrid","intGridCsv":[0,0,0,0,0,0],"autoLayerTiles":[{list}]"#), ".#.", 1),
    ] {
        let loaded = Loaded::new(&painted(&format!(r#""__identifier":"Wall_tops",{layer}"#), 16));
        assert_eq!((&*loaded.picture([0.0; 2], [3, 1], 16.0)[0], loaded.level.tiles().count()), (picture, items));
    }
}

#[test]
fn a_null_in_an_array_keeps_its_index() {
    let loaded = Loaded::new(&one_level().replace(r#""__value":3"#, r#""__value":[null,2,null]"#));
    let slots = vec![Value::Null, Value::Number(2.0), Value::Null];
    assert_eq!(loaded.object("Player").properties().get("life"), Some(&Value::List(slots)));
}

#[test]
fn levels_on_top_of_each_other_are_refused_until_the_game_parts_them() {
    let upstairs = level("Attic", [40, 0]).replace(r#""pxWid""#, r#""worldDepth":1,"pxWid""#);
    let file = project("Free", &[level("Hall", [0, 0]), upstairs]);
    for loader in [Loader::new(), Loader::new().roles(Item::role)] {
        assert_refused_with(&loader, file.as_bytes(), &[], ErrorKind::Invalid, &["\"Hall\"", "\"Attic\"", "`only`"]);
    }
    let depth = |item: &Item| item.layer().area().depth();
    for (loader, areas) in [
        (Loader::new().only("Hall"), 1),
        (Loader::new().depth(1), 1),
        (Loader::new().roles(|item| if depth(item) == 0 { item.role() } else { Role::NONE }), 2),
        (Loader::new().roles(|item| item.role().layers(raak::Layers::new(1 << depth(item), !0))), 2),
    ] {
        assert_eq!(Loaded::with(&loader, &file, &[]).level.areas().count(), areas);
    }
    assert_refused_with(&Loader::new().depth(2), file.as_bytes(), &[], ErrorKind::Invalid, &["depth 2"]);
    // On one floor, a level may lap over its neighbour, but not cover it.
    assert_eq!(Loaded::new(&file.replace(r#""worldDepth":1,"#, "")).level.areas().count(), 2);
    assert_refused(&project("Free", &[level("A", [0, 0]), level("B", [8, 0])]), ErrorKind::Invalid, &["on top"]);
}

#[test]
fn a_project_from_before_0_8_loads_and_an_older_one_names_its_version() {
    let level = r#"{"identifier":"A","pxWid":48,"pxHei":32,"layerInstances":[
      {"__identifier":"Grid","__type":"IntGrid","layerDefUid":1,"__gridSize":16,"__cWid":3,"__cHei":2,
       "intGrid":[{"coordId":3,"v":0},{"coordId":2,"v":1}]},
      {"__identifier":"Things","__type":"Entities","__gridSize":16,"pxOffsetX":1,"entityInstances":[
       {"__identifier":"Hero","defUid":5,"px":[8,16]}]}]}"#;
    let file = format!(
        r#"{{"jsonVersion":"0.4.0","levels":[{level},{level}],"defs":{{
        "layers":[{{"uid":1,"intGridValues":[{{"identifier":"dirt"}},{{"identifier":"ladder"}}]}}],
        "entities":[{{"uid":5,"width":6,"height":12,"pivotX":0.5,"pivotY":1}}]}}}}"#
    );
    let loaded = Loaded::new(&file);
    assert_eq!(loaded.picture([0.0; 2], [6, 2], 16.0), ["......", "#..#.."]);
    assert_eq!([loaded.object("Hero").position(), loaded.object("Hero").size()], [[9.0, 10.0], [6.0, 12.0]]);
    let earliest = Loaded::new(&file.replace(r#""px":[8,16]"#, r#""x":8,"y":16"#));
    assert_eq!(earliest.object("Hero").position(), [9.0, 10.0]);
    assert_eq!(Loaded::new(&one_level().replace("[0,0,3,", "[-1,0,3,")).picture([0.0; 2], [3, 2], 16.0), WALLS);
    assert_refused(&file.replace("0.4.0", "0.3.2"), ErrorKind::Unsupported, &["0.3.2"]);
}
