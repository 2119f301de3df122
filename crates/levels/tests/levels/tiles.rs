use crate::*;
use raak::{Body, Mover, Shape};
use raak_levels::Role;

const CSV: &str = "1,0,2,\n0,2147483649,1";
/// The same cells, packed by Python's zlib and gzip, and by the zstd command.
const PACKED: [(&str, &str); 4] = [
    ("", "AQAAAAAAAAACAAAAAAAAAAEAAIABAAAA"),
    ("zlib", "eJxjZIAAJijNyMDQAMQMAALcAIY="),
    ("gzip", "H4sIAAAAAAACA2NkgAAmKM3IwNAAxAwADV20YBgAAAA="),
    ("zstd", "KLUv/QRYpQAAYAEAAgABAACAAQAAAAIAYOABYAGBVkY8"),
];
const PICTURE: [&str; 4] = ["##..#.", "##....", "..####", "..####"];
const JSON_TILESET: &str = r#""tilesets":[{"firstgid":1,"tilewidth":16,"tileheight":16,"tilecount":4,"tiles":[
  {"id":0,"objectgroup":{"objects":[{"x":0,"y":0,"width":16,"height":16}]}},
  {"id":1,"objectgroup":{"objects":[{"x":0,"y":0,"width":8,"height":8}]}}]}]"#;

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const TRANSPOSE: u32 = 1 << 29;

fn xml_with(data: &str) -> String {
    map(&format!(r#"{TILESET}<layer name="Ground" width="3" height="2">{data}</layer>"#))
}

fn json_with(data: &str) -> String {
    json_map(&format!(
        r#"{JSON_TILESET},"layers":[{{"type":"tilelayer","name":"Ground","width":3,"height":2,{data}}}]"#
    ))
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let mut files = vec![
        xml_with(&format!("<data encoding=\"csv\">\n{CSV}\n</data>")),
        xml_with(
            r#"<data><tile gid="1"/><tile/><tile gid="2"/><tile gid="0"/><tile gid="2147483649"/><tile gid="1"/></data>"#,
        ),
        json_with(&format!(r#""data":[{CSV}]"#)),
    ];
    for (compression, text) in PACKED {
        files.push(xml_with(&format!("<data encoding=\"base64\" compression=\"{compression}\">\n  {text}\n </data>")));
        files.push(json_with(&format!(r#""encoding":"base64","compression":"{compression}","data":"{text}""#)));
    }
    for file in files {
        let loaded = Loaded::new(&file);
        assert_eq!(loaded.picture([0.0; 2], [6, 4], 8.0), PICTURE, "{file}");
        let tiles: Vec<_> = loaded.level.tiles().map(|tile| (tile.tile(), tile.cells())).collect();
        assert_eq!((tiles, loaded.world.len()), (vec![(Some(1), 3), (Some(2), 1)], 1));
    }
}

#[test]
fn damaged_data_is_refused_in_every_compression() {
    for (compression, text) in PACKED {
        let data = format!(r#"<data encoding="base64" compression="{compression}">{}</data>"#, &text[..16]);
        assert_refused(&xml_with(&data), ErrorKind::Invalid, &["layer \"Ground\"", "data"]);
    }
}

#[test]
fn chunks_of_an_infinite_map_keep_their_places() {
    let (compression, packed) = PACKED[1];
    let xml = xml_with(&format!(
        r#"<data encoding="base64" compression="{compression}">
          <chunk x="-3" y="-2" width="3" height="2">{packed}</chunk>
          <chunk x="300" y="4" width="3" height="2">{packed}</chunk></data>"#
    ));
    let chunk = |x, y| format!(r#"{{"x":{x},"y":{y},"width":3,"height":2,"data":[{CSV}]}}"#);
    let json = json_with(&format!(r#""startx":-3,"starty":-2,"chunks":[{},{}]"#, chunk(300, 4), chunk(-3, -2)));
    for loaded in [Loaded::new(&xml), Loaded::new(&json)] {
        assert_eq!(loaded.picture([-48.0, -32.0], [6, 4], 8.0), PICTURE);
        assert_eq!(loaded.picture([4800.0, 64.0], [6, 4], 8.0), PICTURE);
        assert_eq!(loaded.level.tiles().map(Item::cells).sum::<usize>(), 8);
    }
}

#[test]
fn an_empty_layer_of_an_infinite_map_loads() {
    let loaded = Loaded::new(&xml_with(r#"<data encoding="csv"/>"#).replace("<map ", r#"<map infinite="1" "#));
    assert_eq!((loaded.level.layers().count(), loaded.world.len()), (1, 0));
}

#[test]
fn offsets_of_groups_and_layers_add_up() {
    let ground = layer(CSV).replace("<layer ", r#"<layer offsetx="0.5" offsety="-3" "#);
    let loaded = Loaded::new(&map(&format!(
        r#"{TILESET}<group name="Outer" offsetx="100" visible="0"><group name="Inner" offsetx="10" offsety="20">{ground}
          <objectgroup offsety="1"><object name="box" x="200" width="2" height="2"/></objectgroup></group></group>"#
    )));
    assert_eq!(loaded.picture([110.5, 17.0], [6, 4], 8.0), PICTURE);
    assert_eq!(loaded.level.tiles().next().unwrap().position(), [110.5, 17.0]);
    assert_eq!(loaded.bounds("box"), [310.0, 21.0, 312.0, 23.0]);
    let ground = loaded.level.layers().next().unwrap();
    assert_eq!((ground.group().unwrap().name(), ground.is_visible()), ("Inner", false));
}

/// A tile of 24 by 8 whose shape has no symmetry, in cells of 16: pictures start at a cell's bottom left corner.
#[test]
fn flips_act_on_collision_shapes_diagonal_first() {
    let tileset = r#"<tileset firstgid="1" tilewidth="24" tileheight="8"><tileoffset x="2" y="-1"/>
      <tile id="0"><objectgroup><object x="1" y="1" width="6" height="2"/></objectgroup></tile></tileset>"#;
    for flags in (0..8).map(|bits| bits << 29) {
        let (mut size, mut corners) = ([24.0, 8.0], [[1.0, 1.0], [7.0, 3.0f32]]);
        if flags & TRANSPOSE != 0 {
            size.reverse();
            corners.iter_mut().for_each(|corner| corner.reverse());
        }
        for (k, _) in [FLIP_X, FLIP_Y].into_iter().enumerate().filter(|(_, flip)| flags & flip != 0) {
            [corners[0][k], corners[1][k]] = [size[k] - corners[1][k], size[k] - corners[0][k]];
        }
        let [min, max] = corners.map(|[x, y]| [16.0 + x + 2.0, 32.0 - size[1] + y - 1.0]);
        let file = map(&format!("{tileset}{}", layer(&format!("0,0,0,0,{},0", flags | 1))));
        for sign in [1.0, -1.0] {
            let loaded = Loaded::with(&Loader::new().y_down(sign > 0.0), &file, &[]);
            for [x, y] in (0..48 * 32).map(|k| [k % 48, k / 48].map(|k| k as f32 + 0.5)) {
                let is_inside = (min[0]..max[0]).contains(&x) && (min[1]..max[1]).contains(&y);
                assert_eq!(loaded.has([x, y * sign]), is_inside, "flags {flags:x} at ({x}, {y})");
            }
        }
    }
}

#[test]
fn a_tile_may_have_several_shapes_of_any_form() {
    let tileset = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0"><objectgroup>
      <object width="8" height="8"><ellipse/></object>
      <object x="16" y="0" width="8" height="2" rotation="90"/>
      <object x="0" y="16"><polygon points="0,0 8,0 8,-2 2,-2 2,-6 0,-6"/></object>
      <object x="10" y="12"><polyline points="0,0 6,0"/></object>
      <object x="11" y="4"><point/></object></objectgroup></tile></tileset>"#;
    let loaded = Loaded::new(&map(&format!("{tileset}{}", layer("1,0,0,0,0,0"))));
    let picture = [".##....#", "####...#", "####...#", ".##....#", "........", "#.......", "#.......", "####...."];
    assert_eq!(loaded.picture([0.0; 2], [8, 8], 2.0), picture);
    assert_eq!(loaded.world.cast_ray([11.0, 0.0], [0.0, 16.0], Filter::default()).unwrap().point(), [11.0, 12.0]);
}

#[test]
fn tiles_of_a_collection_have_their_own_sizes_or_fill_the_grid() {
    let picture = |attributes: &str| {
        let tileset = format!(
            r#"<tileset firstgid="1" tilewidth="99" tileheight="99" tilecount="1" {attributes}>
              <tile id="7" width="32" height="16"><image source="absent.png" width="64" height="64"/></tile></tileset>"#
        );
        let file = map(&format!("{tileset}{}", layer("8,0,0,0,0,0")));
        Loaded::with(&in_pixels().roles(|_| Role::SOLID), file, &[]).picture([0.0; 2], [9, 4], 4.0)
    };
    assert_eq!(picture(""), ["########."; 4]);
    assert_eq!(picture(r#"tilerendersize="grid""#), ["####....."; 4]);
    let fitted = picture(r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#);
    assert_eq!(fitted, [".........", "####.....", "####.....", "........."]);
}

#[test]
fn a_global_id_belongs_to_the_last_tileset_that_starts_at_or_before_it() {
    let second = r#"<tileset firstgid="10" tilewidth="16" tileheight="16"><tile id="1" type="Ice"/></tileset>"#;
    // The flag of hexagonal maps and flips on an empty cell mean nothing.
    let cells = format!("2,11,{},{FLIP_X},0,0", 11 | 1 << 28);
    let loaded = Loaded::new(&map(&format!("{TILESET}{second}{}", layer(&cells))));
    let tiles: Vec<_> = loaded.level.tiles().map(|tile| (tile.tile(), tile.class(), tile.cells())).collect();
    assert_eq!(tiles, [(Some(2), "", 1), (Some(11), "Ice", 2)]);
}

/// Tiled writes these counts when it saves a map without finding the image.
#[test]
fn a_tile_count_that_was_saved_without_the_image_is_not_trusted() {
    let file = |counts: &str, size: &str, gid: u32| {
        let tileset = format!(
            r#"<tileset firstgid="1" tilewidth="16" tileheight="16" {counts}><image source="a.png" {size}/></tileset>"#
        );
        map(&format!("{tileset}{}", layer(&format!("{gid},0,0,0,0,0"))))
    };
    let (counts, size) = (r#"tilecount="1" columns="3" margin="1" spacing="2""#, r#"width="54" height="36""#);
    for file in [file(counts, size, 6), file(r#"tilecount="0""#, "", 6), file(r#"tilecount="1" columns="0""#, "", 6)] {
        let level = Loaded::new(&file).level;
        assert_eq!((level.tiles().next().unwrap().tile(), level.notes().len()), (Some(6), 0));
    }
    assert_eq!(Loaded::new(&file(counts, size, 7)).level.notes().len(), 1);
}

#[test]
fn a_floor_of_different_and_flipped_tiles_has_no_seams() {
    let file = map(&format!("{TILESET}{}", layer(&format!("0,0,0,1,3,{}", 1 | TRANSPOSE | FLIP_Y))));
    let Loaded { mut world, .. } = Loaded::with(&Loader::new().scale(0.1).roles(|_| Role::SOLID), file, &[]);
    let (walker, mut began) = (world.insert(Body::new(Shape::rect(0.5, 1.0).unwrap()).at([0.4, -1.09])).unwrap(), 0);
    for _ in 0..40 {
        let moved = world.move_and_slide(walker, [0.1, -0.1], &Mover::default()).unwrap();
        assert!(moved.hits().iter().all(|hit| hit.normal() == [0.0, 1.0]));
        world.step();
        began += world.began().count();
    }
    assert_eq!(began, 1);
    assert!((world.position(walker).unwrap()[0] - 4.4).abs() < 1e-4);
}
