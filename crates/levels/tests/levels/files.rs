use crate::*;
use std::fs;

fn using(source: &str) -> String {
    map(&format!("\n<tileset firstgid=\"1\" source=\"{source}\"/>\n{}", layer("\n1,0,2,\n0,1,1\n")))
}

#[test]
fn a_map_on_disk_finds_its_tileset_and_needs_no_image() {
    let root = scratch("levels on disk é");
    fs::create_dir_all(root.join("maps")).unwrap();
    fs::write(root.join("stone.tsx"), TILESET.replace("</tileset>", r#"<image source="absent.png"/></tileset>"#))
        .unwrap();
    for source in ["../stone.tsx", r"..\stone.tsx", root.join("stone.tsx").to_str().unwrap()] {
        fs::write(root.join("maps/first.TMX"), using(source)).unwrap();
        assert_eq!(
            Loaded::from_disk(&root.join("maps/first.TMX")).unwrap().picture([0.0; 2], [3, 2], 15.0),
            ["#.#", ".##"],
            "{source}"
        );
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

#[test]
fn utf_16_needs_no_mark_and_a_declaration_names_the_encoding() {
    let xml = |declared: &str| {
        format!(r#"<?xml version="1.0" encoding='{declared}'?>{}"#, object_map(r#"<object name="€é"/>"#))
    };
    let json = json_map(r#""layers":[{"type":"objectgroup","objects":[{"name":"€é"}]}]"#);
    let mut files = vec![xml("utf-16").into_bytes(), xml("unheard-of").into_bytes()];
    files.push(xml("ISO-8859-1").chars().map(|c| if c == '€' { 0x80 } else { c as u8 }).collect());
    for (text, unit) in [(xml("UTF-8"), u16::to_le_bytes as fn(u16) -> [u8; 2]), (json, u16::to_be_bytes)] {
        files.push(text.encode_utf16().flat_map(unit).collect());
    }
    files.iter().for_each(|bytes| assert!(Loaded::with(&in_pixels(), bytes, &[]).level.object("€é").is_some()));
}

#[test]
fn a_path_in_the_wrong_letter_case_loads_if_one_file_matches() {
    let folder = scratch("letter case");
    fs::create_dir(folder.join("Sets")).unwrap();
    fs::write(folder.join("Sets/Stöne.tsx"), TILESET).unwrap();
    fs::write(folder.join("first.tmx"), using(r"sets\STÖNE.tsx")).unwrap();
    let is_case_blind = folder.join("sets").exists();
    let loaded = Loaded::from_disk(&folder.join("first.tmx")).unwrap();
    assert_eq!((loaded.world.len(), loaded.level.notes().len()), (1, usize::from(!is_case_blind)));
    fs::write(folder.join("Sets/stöne.tsx"), TILESET).unwrap();
    let error = Loaded::from_disk(&folder.join("first.tmx")).err();
    assert_eq!(error.is_some_and(|error| error.to_string().contains("letter case")), !is_case_blind);
}

#[test]
fn every_file_of_another_kind_gets_the_same_error() {
    let level = r#"{"jsonVersion":"1.5.3","defs":{},"levels":[{"pxWid":1,"externalRelPath":"other"}]}"#;
    let namers =
        [&using("other"), &object_map(r#"<object template="other"/>"#), level, r#"{"maps":[{"fileName":"other"}]}"#];
    let others = [
        "",
        "password=hunter2",
        "<hunter2/>",
        "<config><hunter2></config>",
        "</hunter2>",
        r#"{"type":"hunter2"}"#,
        r#"{"name":"hunter2","source":"hunter2","identifier":"hunter2","object":{"name":"hunter2"}}"#,
        "{\n\n\"hunter2\":}",
    ];
    for file in namers {
        let errors = others
            .map(|other| load(&in_pixels(), &mut World::new(), file.as_bytes(), &[("maps/other", other)]).unwrap_err());
        assert!(errors.iter().all(|error| *error == errors[0]), "{errors:#?}");
        assert_eq!(errors[0].file(), "maps/other");
    }
}
