//! What the editors open although it is untidy.

use crate::*;
use raak_levels::Role;

fn polygon(points: &[[i32; 2]]) -> String {
    let points: Vec<_> = points.iter().map(|[x, y]| format!("{x},{y}")).collect();
    format!(r#"<object id="7"><polygon points="{}"/></object>"#, points.join(" "))
}

fn notes(loaded: &Loaded) -> Vec<String> {
    loaded.level.notes().iter().map(ToString::to_string).collect()
}

/// By counting the edges to the right of the point.
fn is_odd(points: &[[i32; 2]], [x, y]: [f32; 2]) -> bool {
    let edges = (0..points.len()).map(|k| [k, (k + 1) % points.len()].map(|k| points[k].map(|value| value as f32)));
    edges.filter(|[a, b]| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])).count() % 2
        == 1
}

#[test]
fn any_polygon_is_filled_even_odd_as_an_object_and_on_a_tile() {
    let mut random = fastrand::Rng::with_seed(18);
    for _ in 0..400 {
        let points: Vec<_> = (0..random.usize(3..14)).map(|_| [0; 2].map(|_| 4 * random.i32(0..5))).collect();
        let tileset = TILESET.replace(r#"<object width="16" height="16"/>"#, &polygon(&points));
        for file in [object_map(&polygon(&points)), map(&format!("{tileset}{}", layer("1,0,0,0,0,0")))] {
            let loaded = Loaded::new(&file);
            for point in (0..256).map(|k| [(k % 16) as f32 + 0.137, (k / 16) as f32 + 0.619]) {
                assert_eq!(loaded.has(point), is_odd(&points, point), "{points:?} at {point:?}");
            }
        }
    }
}

#[test]
fn what_is_mended_or_skipped_is_listed_with_its_file_and_place() {
    let crossed = polygon(&[[0, 0], [16, 16], [16, 0], [0, 16]]);
    let tileset = TILESET.replace(r#"<object width="8" height="8"/>"#, r#"<object id="3"><point/></object>"#);
    let file = map(&format!(
        r#"<tileset firstgid="1" source="stone.tsx"/><tileset firstgid="20" source=":/automap-tiles.tsx"/>{}
        <layer name="Bare" width="3" height="2"/><objectgroup name="Things">{crossed}<object id="8"><polygon/></object>
        <object name="back" x="32" y="32" width="-32" height="-16"/></objectgroup>"#,
        layer("1,9,21,0,0,0")
    ));
    let loaded = Loaded::with(&in_pixels(), file, &[("maps/stone.tsx", &tileset)]);
    let starts = [
        r#"maps/stone.tsx: tileset "Stone": tile 1: object 3: a point"#,
        r#"tileset ":/automap-tiles.tsx" is built into Tiled"#,
        r#"layer "Ground": cell (1, 0): tile 9 is past"#,
        r#"layer "Bare": it has no data"#,
        r#"layer "Things": object 7: its polygon crosses"#,
        r#"layer "Things": object 8: it has no points"#,
        r#"layer "Things": object "back": its size is negative"#,
    ];
    assert_eq!(notes(&loaded).len(), starts.len());
    for (note, start) in notes(&loaded).iter().zip(starts) {
        assert!(note.starts_with(&format!("maps/first: {start}")), "{note}");
    }
    assert_eq!([0, 1].map(|k| loaded.level.notes()[k].file()), ["maps/stone.tsx", "maps/first"]);
    assert_eq!((loaded.bounds("back"), loaded.object("back").size()), ([0.0, 16.0, 32.0, 32.0], [32.0, 16.0]));
    assert_eq!(loaded.picture([0.0; 2], [3, 1], 16.0), ["#.."]);
    assert!(Loaded::new(&map(&format!("{TILESET}{}", layer("1,2,3,4,0,0")))).level.notes().is_empty());
}

#[test]
fn the_last_note_counts_those_that_are_not_listed() {
    let notes = notes(&Loaded::new(&object_map(&"<object><polygon/></object>".repeat(1500))));
    assert_eq!((notes.len(), &*notes[1000]), (1001, "maps/first: 500 more notes are not listed"));
}

#[test]
fn a_json_tileset_from_before_tiled_1_2_has_its_tiles_by_id() {
    let file = json_map(
        r#""tilesets":[{"firstgid":1,"source":"old.json"}],"layers":[
        {"type":"tilelayer","width":3,"height":1,"data":[1,2,11]},
        {"type":"objectgroup","objects":[{"name":"small","gid":1,"x":100,"y":8,"width":8,"height":8}]}]"#,
    );
    let old = r#"{"tilewidth":16,"tileheight":16,"tileproperties":{"10":{"collides":"true","data":3}},"tiles":{
      "0":{"image":"a.png","objectgroup":{"objects":[{"width":4,"height":8}]}},"10":{"image":"b.png","type":"Ice"}}}"#;
    let loaded = Loaded::with(&in_pixels(), file, &[("maps/old.json", old)]);
    assert_eq!(loaded.picture([0.0; 2], [12, 1], 4.0), ["#.......####"]);
    let ice = loaded.level.tiles().last().unwrap();
    assert_eq!((ice.class(), ice.properties().number("data")), ("Ice", Some(3.0)));
    assert_eq!(loaded.bounds("small"), [100.0, 0.0, 104.0, 8.0]);
}

#[test]
fn a_size_without_area_leaves_that_of_the_template() {
    let template = r#"<template><object name="crate" width="16" height="8"/></template>"#;
    for size in [r#"width="0" height="0""#, r#"width="5" height="0""#, r#"width="-5" height="3""#, ""] {
        let loaded = Loaded::with(
            &in_pixels(),
            object_map(&format!(r#"<object template="a.tx" {size}/>"#)),
            &[("maps/a.tx", template)],
        );
        assert_eq!(loaded.bounds("crate"), [0.0, 0.0, 16.0, 8.0], "{size}");
    }
}

#[test]
fn a_tile_object_of_negative_size_is_mirrored() {
    let loaded = Loaded::new(&object_map(r#"<object name="a" gid="2" x="100" y="16" width="-16" height="16"/>"#));
    assert_eq!(loaded.bounds("a"), [92.0, 0.0, 100.0, 8.0]);
}

#[test]
fn tiles_that_are_too_large_or_too_fine_for_a_tile_map_still_collide() {
    let saw: Vec<_> = (0..1200).map(|k| [k, 400 - k % 2]).chain([[1199, 0], [0, 0]]).collect();
    let tileset = format!(
        r#"<tileset firstgid="1"><tile id="0" type="House"><image width="320" height="320"/></tile>
        <tile id="1" type="Saw"><image width="1200" height="400"/><objectgroup>{}</objectgroup></tile>
        <tile id="2" type="Stone"><image width="16" height="16"/></tile></tileset>"#,
        polygon(&saw)
    );
    for role in [Role::SOLID, Role::ONE_WAY] {
        let file = map(&format!("{tileset}{}", layer("1,0,2,3,0,0")));
        let Loaded { world, level } = Loaded::with(&in_pixels().roles(move |_| role), file, &[]);
        let below = |x| {
            let hit = world.cast_ray([x, 100.0], [0.0, -1000.0], Filter::default()).unwrap();
            (level.item_at(&world, hit.body(), hit.part()).unwrap().class(), hit.point()[1].round())
        };
        assert_eq!([8.0, 24.0, 1000.0].map(below), [("Stone", 32.0), ("House", 16.0), ("Saw", 16.0)]);
        let one_way =
            world.records().filter(|record| record.to_body() == record.to_body().one_way([0.0, -1.0])).count();
        assert_eq!(one_way, usize::from(role == Role::ONE_WAY));
    }
}

#[test]
fn more_kinds_than_a_tile_map_holds_still_collide() {
    let cells: Vec<_> = (1..=8200).map(|gid: u32| gid.to_string()).collect();
    let loaded = Loaded::new(&map(&format!(
        r#"<tileset firstgid="1"/><layer name="Walls" width="8200" height="1"><data encoding="csv">{}</data></layer>"#,
        cells.join(",")
    )));
    assert_eq!(loaded.picture([8189.0 * 16.0, 0.0], [12, 1], 16.0), ["###########."]);
}
