use crate::*;
use ErrorKind::{Invalid, LimitExceeded};
use base64::Engine;
use std::io::Write;

fn sized(width: u64, height: u64, data: &str) -> String {
    map(&format!(r#"{TILESET}<layer name="Vast" width="{width}" height="{height}">{data}</layer>"#))
}

#[test]
fn a_size_past_the_limits_is_refused_before_any_cell_is_read() {
    let data = r#"<data encoding="base64" compression="zlib">never read</data>"#;
    assert_refused(&sized(65_537, 1, data), LimitExceeded, &["layer \"Vast\"", "65537", "65536"]);
    assert_refused(&sized(4_000_000_000, 4_000_000_000, data), LimitExceeded, &["layer \"Vast\""]);
    assert_refused(&sized(8192, 8193, data), LimitExceeded, &["layer \"Vast\"", "67108864 cells"]);
}

#[test]
fn the_longest_layer_loads() {
    let loaded = Loaded::new(&sized(65_536, 1, &format!(r#"<data encoding="csv">{}1</data>"#, "0,".repeat(65_535))));
    assert_eq!(loaded.picture([65_534.0 * 16.0, 0.0], [3, 1], 16.0), [".#."]);
}

#[test]
fn chunks_too_far_apart_are_refused() {
    let chunk = |at| format!(r#"<chunk x="{at}" y="{at}" width="1" height="1">1</chunk>"#);
    let data = format!(r#"<data encoding="csv">{}{}</data>"#, chunk(i32::MIN), chunk(i32::MAX));
    assert_refused(&sized(1, 1, &data), LimitExceeded, &["layer \"Vast\"", "4294967296"]);
}

#[test]
fn data_is_never_unpacked_past_the_layers_size() {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&vec![0; 1 << 22]).unwrap();
    // Whoever unpacks it all finds that its end is missing.
    let packed = packer.finish().unwrap();
    let text = base64::engine::general_purpose::STANDARD.encode(&packed[..packed.len() - 20]);
    let data = format!(r#"<data encoding="base64" compression="zlib">{text}</data>"#);
    assert_refused(&sized(2, 2, &data), Invalid, &["layer \"Vast\"", "more than the 4 cells"]);
}

#[test]
fn nesting_is_limited_in_both_formats() {
    let xml = |depth| map(&format!("{}<imagelayer/>{}", "<group>".repeat(depth), "</group>".repeat(depth)));
    let json = |depth| {
        let groups = r#"{"type":"group","layers":["#.repeat(depth);
        json_map(&format!(r#""layers":[{groups}{{"type":"imagelayer"}}{}]"#, "]}".repeat(depth)))
    };
    for file in [xml(25), json(25)] {
        assert_eq!(Loaded::new(&file).level.layers().count(), 1);
    }
    for file in [xml(100_000), json(100_000)] {
        assert_refused(&file, LimitExceeded, &["over 64 deep"]);
    }
}

#[test]
fn an_endless_chain_of_files_is_refused() {
    let file = map(r#"<tileset firstgid="1" source="a/t.tsx"/>"#);
    let deeper = |_: &str| Some(r#"<tileset source="a/t.tsx"/>"#);
    let error = in_pixels().load_bytes(&mut World::new(), "first", file.as_bytes(), deeper).unwrap_err();
    assert_eq!(error.kind(), LimitExceeded);
}

#[test]
fn a_template_cannot_multiply_its_points_without_bound() {
    let template = format!(r#"<template><object><polyline points="{}"/></object></template>"#, "0,0 ".repeat(100_000));
    let file = object_map(&r#"<object template="long.tx"/>"#.repeat(1000));
    assert_refused_with(
        &in_pixels(),
        file.as_bytes(),
        &[("maps/long.tx", &template)],
        LimitExceeded,
        &["2097152 points"],
    );
}

#[test]
fn entities_that_a_document_declares_are_not_expanded() {
    let file = format!(r#"<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>{}"#, map(&layer("&b;")));
    assert_refused(&file, Invalid, &["entity"]);
}

#[test]
fn layers_and_points_are_counted_before_they_are_kept() {
    // Whoever reads on finds that these are cut short, or are no points.
    let layers = 1 + (1 << 18);
    assert_refused(&format!("<map>{}", "<group/>".repeat(layers)), LimitExceeded, &["262144 layers"]);
    assert_refused(&format!(r#"{{"layers":[{}"#, "{},".repeat(layers)), LimitExceeded, &["262144 layers"]);
    let line = format!(r#"<object><polyline points="{}"/></object>"#, "x ".repeat(1 + (1 << 21)));
    assert_refused(&object_map(&line), LimitExceeded, &["2097152 points"]);
}

#[test]
fn a_polygon_with_too_many_crossings_is_refused_unless_it_does_not_collide() {
    // Each stroke crosses nearly all the others.
    let points: String = (0..400).map(|k| format!("{k},0 {},1000 ", 400 - k)).collect();
    let file = object_map(&format!(r#"<object name="scribble"><polygon points="{points}"/></object>"#));
    assert_refused(&file, LimitExceeded, &["\"scribble\"", "32768 places"]);
    let loaded = Loaded::with(&in_pixels().roles(|_| raak_levels::Role::NONE), file, &[]);
    assert_eq!((loaded.object("scribble").points().len(), loaded.object("scribble").shape()), (800, None));
}
