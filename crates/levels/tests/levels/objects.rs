use crate::*;
use raak_levels::{Role, Value};

const FORMS: &str = r#"
  <object id="1" name="rect" x="10" y="20" width="30" height="8"/>
  <object id="2" name="turned" x="100" y="0" width="30" height="8" rotation="90"/>
  <object id="3" name="ellipse" x="200" y="0" width="40" height="20"><ellipse/></object>
  <object id="4" name="capsule" x="300" y="0" width="10" height="40"><capsule/></object>
  <object id="5" name="polygon" x="400" y="0"><polygon points="0,0 20,0 20,20 10,5 0,20"/></object>
  <object id="6" name="polyline" x="500" y="0" rotation="-90"><polyline points="0,0 10,0 10,10"/></object>
  <object id="7" name="point" x="600" y="7"><point/></object>
  <object id="8" name="text" x="700" y="0" width="10" height="10"><text>Hello</text></object>
  <object id="9" name="tile" gid="2147483650" x="800" y="64" width="32" height="64"/>"#;

const JSON_FORMS: &str = r#""tilesets":[{"firstgid":1,"source":"stone.tsx"}],"layers":[{"type":"objectgroup","name":"Things","objects":[
  {"id":1,"name":"rect","x":10,"y":20,"width":30,"height":8},
  {"id":2,"name":"turned","x":100,"y":0,"width":30,"height":8,"rotation":90},
  {"id":3,"name":"ellipse","x":200,"y":0,"width":40,"height":20,"ellipse":true},
  {"id":4,"name":"capsule","x":300,"y":0,"width":10,"height":40,"capsule":true},
  {"id":5,"name":"polygon","x":400,"y":0,"polygon":[{"x":0,"y":0},{"x":20,"y":0},{"x":20,"y":20},{"x":10,"y":5},{"x":0,"y":20}]},
  {"id":6,"name":"polyline","x":500,"y":0,"rotation":-90,"polyline":[{"x":0,"y":0},{"x":10,"y":0},{"x":10,"y":10}]},
  {"id":7,"name":"point","x":600,"y":7,"point":true},
  {"id":8,"name":"text","x":700,"y":0,"width":10,"height":10,"text":{"text":"Hello"}},
  {"id":9,"name":"tile","gid":2147483650,"x":800,"y":64,"width":32,"height":64}]}]"#;

const BOUNDS: [(&str, [f32; 4]); 7] = [
    ("rect", [10.0, 20.0, 40.0, 28.0]),
    ("turned", [92.0, 0.0, 100.0, 30.0]),
    ("ellipse", [200.0, 0.0, 240.0, 20.0]),
    ("capsule", [300.0, 0.0, 310.0, 40.0]),
    ("polygon", [400.0, 0.0, 420.0, 20.0]),
    ("polyline", [500.0, -10.0, 510.0, 0.0]),
    ("tile", [816.0, 0.0, 832.0, 32.0]),
];

#[test]
fn each_form_of_object_is_where_the_editor_draws_it() {
    let loaded = Loaded::new(&object_map(FORMS));
    BOUNDS.iter().for_each(|(name, bounds)| assert_eq!(loaded.bounds(name), *bounds, "{name}"));
    // Either side of the ellipse's curve, the capsule's cap and the polygon's notch.
    assert_eq!([[234.0, 17.0], [301.6, 1.6], [410.0, 4.0]].map(|point| loaded.has(point)), [true; 3]);
    assert_eq!([[234.3, 17.2], [301.4, 1.4], [410.0, 6.0]].map(|point| loaded.has(point)), [false; 3]);
    assert_eq!(loaded.object("polyline").points(), [[500.0, 0.0], [500.0, -10.0], [510.0, -10.0]]);
    assert_eq!(loaded.object("point").position(), [600.0, 7.0]);
    assert_eq!([loaded.object("point").body(), loaded.object("text").body()], [None; 2]);
    assert_eq!((loaded.object("tile").anchor(), loaded.object("tile").tile()), ([800.0, 64.0], Some(2)));
}

#[test]
fn json_gives_the_same_objects_as_xml() {
    let json = Loaded::with(&in_pixels(), json_map(JSON_FORMS), &[("maps/stone.tsx", TILESET)]);
    let xml = Loaded::new(&object_map(FORMS));
    assert!(json.level.objects().eq(xml.level.objects()));
    assert_eq!(json.world.state_hash(), xml.world.state_hash());
}

#[test]
fn scale_offset_and_y_up_move_everything_alike() {
    let loaded = Loaded::with(&Loader::new().scale(0.25).offset([3.0, 50.0]), object_map(FORMS), &[]);
    let place = |x: f32, y: f32| [3.0 + 0.25 * x, 50.0 - 0.25 * y];
    for (name, [left, top, right, bottom]) in BOUNDS {
        assert_eq!(loaded.bounds(name)[..], [place(left, bottom), place(right, top)].concat(), "{name}");
    }
    assert!(loaded.has(place(410.0, 4.0)) && !loaded.has(place(410.0, 6.0)));
    assert_eq!((loaded.object("point").position(), loaded.object("rect").size()), (place(600.0, 7.0), [7.5, 2.0]));
    let area = loaded.level.areas().next().unwrap();
    assert_eq!([area.min(), area.max()], [place(0.0, 32.0), place(48.0, 0.0)]);
}

#[test]
fn a_tile_object_turns_about_the_point_that_its_tileset_aligns_it_by() {
    for (alignment, bounds) in [
        ("unspecified", [100.0, 100.0, 110.0, 120.0]),
        ("topleft", [90.0, 100.0, 100.0, 120.0]),
        ("center", [95.0, 90.0, 105.0, 110.0]),
        ("bottomright", [100.0, 80.0, 110.0, 100.0]),
    ] {
        let file = object_map(r#"<object name="crate" gid="1" x="100" y="100" width="20" height="10" rotation="90"/>"#);
        let file = file.replace("<tileset ", &format!(r#"<tileset objectalignment="{alignment}" "#));
        assert_eq!(Loaded::new(&file).bounds("crate"), bounds, "{alignment}");
    }
}

#[test]
fn a_tile_object_without_a_shape_collides_only_when_asked() {
    let file = object_map(r#"<object name="bush" gid="3" x="4" y="20"/>"#);
    assert!(Loaded::new(&file).world.is_empty());
    assert_eq!(Loaded::with(&in_pixels().roles(|_| Role::SOLID), file, &[]).bounds("bush"), [4.0, 4.0, 20.0, 20.0]);
}

#[test]
fn shapes_of_no_area_load() {
    let loaded = Loaded::new(&object_map(
        r#"<object name="click" x="3" y="4"/><object name="line" width="5"/>
        <object name="flat" height="6"><ellipse/></object>
        <object name="pair"><polygon points="0,0 2,1"/></object>
        <object name="dot" x="9"><polyline points="0,0"/></object>
        <object name="twice"><polyline points="0,0 0,0 4,0"/></object>"#,
    ));
    assert_eq!((loaded.object("click").position(), loaded.object("click").body()), ([3.0, 4.0], None));
    let bounds = ["line", "flat", "pair", "dot", "twice"].map(|name| loaded.bounds(name));
    assert_eq!(bounds, [[0., 0., 5., 0.], [0., 0., 0., 6.], [0., 0., 2., 1.], [9., 0., 9., 0.], [0., 0., 4., 0.]]);
}

#[test]
fn an_object_overrides_its_template_which_numbers_tiles_its_own_way() {
    let xml = r#"<template><tileset firstgid="5" source="../stone.tsx"/>
      <object name="coin" type="Pickup" gid="6" width="32" height="32">
      <properties><property name="worth" type="int" value="1"/><property name="sound" value="ding"/></properties>
      </object></template>"#;
    let json = r#"{"type":"template","object":{"name":"ramp","polygon":[{"x":0,"y":0},{"x":8,"y":0},{"x":8,"y":-4}]}}"#;
    let file = map(r#"<tileset firstgid="1" source="stone.tsx"/><objectgroup>
      <object template="kit/coin.tx" x="0" y="32"/><object template="kit/ramp.tj" x="50" y="0"/>
      <object template="kit/coin.tx" name="big" x="100" y="64" width="64" height="64">
      <properties><property name="worth" type="int" value="5"/></properties></object></objectgroup>"#);
    let others = [("maps/kit/coin.tx", xml), ("maps/kit/ramp.tj", json), ("maps/stone.tsx", TILESET)];
    let loaded = Loaded::with(&in_pixels(), file, &others);
    let bounds = ["coin", "ramp", "big"].map(|name| loaded.bounds(name));
    assert_eq!(bounds, [[0.0, 0.0, 16.0, 16.0], [50.0, -4.0, 58.0, 0.0], [100.0, 0.0, 132.0, 32.0]]);
    let big = loaded.object("big");
    assert_eq!((big.class(), big.tile()), ("Pickup", Some(2)));
    assert_eq!((big.properties().number("worth"), big.properties().text("sound")), (Some(5.0), Some("ding")));
    assert_eq!(loaded.object("coin").properties().number("worth"), Some(1.0));
}

#[test]
fn properties_keep_their_types_and_their_text() {
    let xml = object_map(
        r##"<object id="4" name="door" class="Door"><properties>
      <property name="locked" type="bool" value="true"/><property name="speed" type="float" value="-1.5"/>
      <property name="code" value="007"/><property name="tint" type="color" value="#ff102030"/>
      <property name="to" type="object" value="4"/><property name="sign">a &lt; b&#233;
next</property>
      <property name="key" type="class" propertytype="Key"><properties><property name="teeth" type="int" value="3"/></properties></property>
      <property name="stops" type="list"><item type="int" value="2"/><item value="x"/></property>
      </properties></object>"##,
    );
    let json = json_map(
        r##""layers":[{"type":"objectgroup","objects":[{"id":4,"name":"door","type":"Door","properties":[
      {"name":"locked","type":"bool","value":true},{"name":"speed","type":"float","value":-1.5},
      {"name":"code","type":"string","value":"007"},{"name":"tint","type":"color","value":"#ff102030"},
      {"name":"to","type":"object","value":4},{"name":"sign","type":"string","value":"a < bé\nnext"},
      {"name":"key","type":"class","value":{"teeth":3}},
      {"name":"stops","type":"list","value":[{"type":"int","value":2},{"type":"string","value":"x"}]}]}]}]"##,
    );
    for loaded in [Loaded::new(&xml), Loaded::new(&json)] {
        let (door, all) = (loaded.object("door"), loaded.object("door").properties());
        assert_eq!((door.class(), all.flag("locked"), all.number("speed")), ("Door", true, Some(-1.5)));
        assert_eq!(["code", "tint", "sign"].map(|name| all.text(name).unwrap()), ["007", "#ff102030", "a < bé\nnext"]);
        assert_eq!(loaded.level.object_by_id(all.text("to").unwrap()), Some(door));
        assert!(matches!(all.get("key"), Some(Value::Class(key)) if key.number("teeth") == Some(3.0)));
        assert_eq!(all.get("stops"), Some(&Value::List(vec![Value::Number(2.0), Value::Text("x".into())])));
        assert_eq!(all.iter().count(), 8);
    }
}

#[test]
fn maps_layers_tilesets_and_tiles_give_their_properties() {
    let set =
        |name: &str, value: &str| format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#);
    let (music, sound, grip, depth) =
        (set("music", "cave"), set("sound", "thud"), set("grip", "low"), set("depth", "far"));
    let loaded = Loaded::new(&map(&format!(
        r#"{music}<tileset firstgid="1" tilewidth="16" tileheight="16">{sound}<tile id="0">{grip}</tile></tileset>
        <group>{depth}{}</group><objectgroup><object name="floe" gid="1"/></objectgroup>"#,
        layer("1,0,0,0,0,0")
    )));
    let tile = loaded.level.tiles().next().unwrap();
    assert_eq!(["sound", "grip"].map(|name| tile.properties().text(name)), [Some("thud"), Some("low")]);
    assert_eq!(loaded.object("floe").properties(), tile.properties());
    assert_eq!(tile.layer().properties().text("depth"), Some("far"));
    assert_eq!(tile.layer().area().properties().text("music"), Some("cave"));
}

#[test]
fn an_empty_attribute_is_no_attribute() {
    let loaded = Loaded::new(&object_map(r#"<object name="a" gid="" x="" y="2" width="3" height="4" rotation=""/>"#));
    assert_eq!(loaded.bounds("a"), [0.0, 2.0, 3.0, 6.0]);
}

/// The check of the packages loads a map with the feature really on.
#[test]
fn numbers_are_read_as_arbitrary_precision_hands_them_over() {
    let x = r#"{"$serde_json::private::Number":"-2.5e1"}"#;
    let file = json_map(&format!(r#""layers":[{{"type":"objectgroup","objects":[{{"name":"a","x":{x},"y":0.5}}]}}]"#));
    assert_eq!(Loaded::new(&file).object("a").position(), [-25.0, 0.5]);
}
