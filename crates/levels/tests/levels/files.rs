use crate::*;
use std::fs;
use std::path::Path;

fn using(source: &str) -> String {
    map(&format!("\n<tileset firstgid=\"1\" source=\"{source}\"/>\n{}", layer("\n1,0,2,\n0,1,1\n")))
}

#[test]
fn a_map_on_disk_finds_its_tileset_and_needs_no_image() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("levels on disk é");
    fs::create_dir_all(root.join("maps")).unwrap();
    fs::write(root.join("stone.tsx"), TILESET.replace("</tileset>", r#"<image source="absent.png"/></tileset>"#))
        .unwrap();
    for source in ["../stone.tsx", r"..\stone.tsx", root.join("stone.tsx").to_str().unwrap()] {
        fs::write(root.join("maps/first.TMX"), using(source)).unwrap();
        let mut world = World::new();
        let level = in_pixels().load(&mut world, root.join("maps/first.TMX")).unwrap();
        assert_eq!(Loaded { world, level }.picture([0.0; 2], [3, 2], 15.0), ["#.#", ".##"], "{source}");
    }
    for path in [root.join("absent.tmx"), root.join("maps")] {
        let error = in_pixels().load(&mut World::new(), &path).unwrap_err();
        assert_eq!((error.kind(), Path::new(error.file())), (ErrorKind::Unreadable, &*path));
    }
}

#[test]
fn the_resolver_is_asked_once_for_each_file_by_a_plain_path() {
    let objects = r#"<objectgroup><object template="./kit//a.tx"/><object template="kit\a.tx"/></objectgroup></map>"#;
    let template = r#"<template><tileset firstgid="1" source="../../stone.tsx"/><object gid="1"/></template>"#;
    let (file, mut asked) = (using("../stone.tsx").replace("</map>", objects), Vec::new());
    let resolve = |path: &str| {
        asked.push(path.to_owned());
        Some(if path.ends_with(".tx") { template } else { TILESET })
    };
    let level = in_pixels().load_bytes(&mut World::new(), "assets/maps/a.tmx", file.as_bytes(), resolve).unwrap();
    assert_eq!(level.bodies().len(), 3);
    assert_eq!(asked, ["assets/stone.tsx", "assets/maps/kit/a.tx"]);
}

#[test]
fn an_error_in_another_file_names_that_file() {
    let (file, loader) = (using("stone.tsx"), in_pixels());
    assert_eq!(load(&loader, &mut World::new(), file.as_bytes(), &[]).unwrap_err().file(), "maps/stone.tsx");
    for (content, cause) in
        [("<tileset>\n<", "line 2"), ("<template/>", "where a tileset"), (r#"<tileset source="stone.tsx"/>"#, "itself")]
    {
        assert_refused_with(
            &loader,
            file.as_bytes(),
            &[("maps/stone.tsx", content)],
            ErrorKind::Invalid,
            &["maps/stone.tsx", cause],
        );
    }
}

#[test]
fn line_ends_byte_order_marks_and_encodings_change_nothing() {
    let objects = "<objectgroup><object name=\"café\"><properties><property name=\"sign\">a\nb</property></properties></object></objectgroup></map>";
    let xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- a -->\n{}\n",
        using("stone.tsx").replace("</map>", objects)
    );
    let json = json_map("\n\"layers\":[{\"type\":\"objectgroup\",\n\"objects\":[{\"name\":\"café\",\"width\":1}]}]\n");
    let tileset = format!("\u{feff}{}", TILESET.replace('\n', "\r\n"));
    for text in [xml, json] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let mut variants = vec![
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
            text.replace('\n', "\r").into_bytes(),
        ];
        variants.extend(
            text.contains("UTF-8").then(|| text.replace("UTF-8", "windows-1252").chars().map(|c| c as u8).collect()),
        );
        let plain = Loaded::with(&in_pixels(), &text, &[("maps/stone.tsx", TILESET)]);
        for bytes in variants {
            let loaded = Loaded::with(&in_pixels(), bytes, &[("maps/stone.tsx", &tileset)]);
            assert_eq!(loaded.object("café"), plain.object("café"));
            assert_eq!(loaded.world.state_hash(), plain.world.state_hash());
        }
    }
}

#[test]
fn files_that_are_no_level_say_what_they_are() {
    for (bytes, kind, cause) in [
        (&b" \n"[..], ErrorKind::Invalid, "empty"),
        (b"version https://git-lfs.github.com/spec/v1", ErrorKind::Invalid, "Git LFS"),
        (b"<map>\n<layer name=\"caf\xe9\"/></map>", ErrorKind::Invalid, "line 2 is not UTF-8"),
        (b"PK\x03\x04", ErrorKind::Unsupported, "archive"),
    ] {
        assert_refused_with(&in_pixels(), bytes, &[], kind, &[cause]);
    }
}
