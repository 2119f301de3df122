//! All that 0.1.0 made public. Never edit this file. Typed literals and bindings pin the signatures.

use raak::{BodyId, Layers, Pose, Shape, World};
use raak_levels::{Area, Error, ErrorKind, Item, Layer, Level, Loader, Properties, Role, Value};
use std::hash::Hash;

/// Compiles only if each type implements its traits, and can go to another thread.
macro_rules! implements {
    ($($type:ty: [$($bounds:tt)*];)*) => {$(
        const _: () = {
            const fn check<T: std::fmt::Debug + Send + Sync + Unpin + 'static + $($bounds)*>() {}
            check::<$type>()
        };
    )*};
}

implements! {
    Area: [Clone + Default + PartialEq];
    Error: [Clone + Eq + std::error::Error];
    ErrorKind: [Copy + Eq + Hash];
    Item: [Clone + PartialEq];
    Layer: [Clone + Default + PartialEq];
    Level: [Clone + Default];
    Loader<'static>: [Default];
    Properties: [Clone + Default + PartialEq];
    Role: [Copy + Eq];
    Value: [Clone + PartialEq];
}

const MAP: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
  <tileset firstgid="1" source="stone.tsx"/>
  <layer name="Ground" width="2" height="1"><data encoding="csv">1,1</data></layer>
  <group name="All"><objectgroup name="Things" class="props">
    <object id="4" name="gate" type="door" x="8" y="4" width="4" height="2"><properties>
      <property name="label" value="East"/>
      <property name="lock" type="class"/>
      <property name="next" type="object" value="4"/>
      <property name="open" type="bool" value="true"/>
      <property name="weight" type="float" value="2.5"/>
    </properties></object>
  </objectgroup></group>
</map>"#;

const TILESET: &str = r#"<tileset name="Stone" tilewidth="16" tileheight="16" tilecount="1"/>"#;

const PROJECT: &str = r#"{"jsonVersion":"1.5.3","defaultGridSize":16,"worldLayout":"Free","worlds":[],
  "defs":{"layers":[],"entities":[]},
  "levels":[{"identifier":"Cave","iid":"c","worldX":0,"worldY":0,"pxWid":32,"pxHei":16,"layerInstances":[
    {"__identifier":"Things","__type":"Entities","__gridSize":16,"entityInstances":[
      {"__identifier":"Guard","iid":"g","defUid":1,"px":[0,0],"__pivot":[0,0],"width":4,"height":4,
       "fieldInstances":[{"__identifier":"route","__value":[{"cx":1,"cy":0}]}]}]}]}]}"#;

fn load(loader: &Loader<'_>, world: &mut World, text: &str) -> Result<Level, Error> {
    loader.load_bytes(world, "first", text.as_bytes(), |path: &str| (path == "stone.tsx").then_some(TILESET))
}

#[test]
fn a_map_is_loaded_read_and_unloaded() -> Result<(), Error> {
    const GATE: Role = Role::SENSOR.layers(Layers::new(2, 1)).user_data(7u64);
    let (mut world, floor) = (World::new(), String::from("Ground"));
    let loader = Loader::new().scale(0.5f32).offset((100.0, 0.0)).y_down(true);
    let loader = loader.roles(|item: &Item| if item.layer().name() == floor { Role::ONE_WAY } else { GATE });
    let level: Level = load(&loader, &mut world, MAP)?;

    let gate: &Item = level.object("gate").unwrap();
    let body: BodyId = gate.body().unwrap();
    assert_eq!([gate.name(), gate.class(), gate.id()], ["gate", "door", "4"]);
    assert_eq!((gate.role(), world.user_data(body)), (GATE, Some(7)));
    assert_eq!([gate.position(), gate.anchor(), gate.size()], [[105f32, 2.5], [104.0, 2.0], [2.0, 1.0]]);
    assert_eq!(gate.pose(), Pose::from([105.0, 2.5]));
    assert_eq!(gate.shape().map(|shape: &Shape| shape.bounds(Pose::IDENTITY).size()), Some([2.0, 1.0]));
    assert_eq!(gate.points(), &[] as &[[f32; 2]]);
    assert_eq!([level.object_by_id("4"), level.item_at(&world, body, 0u32)], [Some(gate); 2]);
    assert!(level.objects().eq([gate]));
    assert!(level.tiles().map(|tile: &Item| (tile.tile(), tile.cells())).eq([(Some(1u32), 2usize)]));

    let properties: &Properties = gate.properties();
    assert!(properties.flag("open"));
    assert_eq!((properties.number("weight"), properties.text("label")), (Some(2.5f32), Some("East")));
    assert!(properties.iter().eq([
        ("label", &Value::Text(String::from("East"))),
        ("lock", &Value::Class(Properties::default())),
        ("next", &Value::Object(String::from("4"))),
        ("open", &Value::Bool(true)),
        ("weight", &Value::Number(2.5f64)),
    ]));

    let (layer, area): (&Layer, &Area) = (gate.layer(), gate.layer().area());
    assert_eq!((layer.class(), layer.is_visible(), layer.group().map(Layer::name)), ("props", true, Some("All")));
    assert!(level.layers().map(Layer::name).eq(["Ground", "Things"]) && level.areas().eq([area]));
    assert_eq!((area.name(), area.world(), area.depth()), ("", "", 0i32));
    assert_eq!([area.min(), area.max()], [[100f32, 0.0], [116.0, 8.0]]);
    assert_eq!([layer.properties(), area.properties()], [&Properties::default(); 2]);

    let bodies: &[BodyId] = level.bodies();
    assert_eq!((bodies.len(), world.len()), (2, 2));
    let () = level.unload(&mut world);
    assert!(world.is_empty());
    Ok(())
}

#[test]
fn one_level_of_a_project_is_loaded() -> Result<(), Error> {
    for (role, bodies) in [(Role::NONE, 0), (Role::SOLID, 1)] {
        let loader = Loader::new().only("Cave").only(String::from("c")).roles(|_| role);
        let level = load(&loader, &mut World::new(), PROJECT)?;
        let route = level.object("Guard").unwrap().properties().get("route");
        assert_eq!((route, level.bodies().len()), (Some(&Value::List(vec![Value::Point([24f32, -8.0])])), bodies));
    }
    Ok(())
}

#[test]
fn an_error_has_a_kind_and_a_file() {
    let missing: Error = Loader::new().load(&mut World::new(), "missing.tmx").unwrap_err();
    assert_eq!((missing.kind(), missing.file()), (ErrorKind::Unreadable, "missing.tmx"));
    let kind = |text: &str| load(&Loader::new(), &mut World::new(), text).unwrap_err().kind();
    assert_eq!(kind(&MAP[..100]), ErrorKind::Invalid);
    assert_eq!(kind(&MAP.replace("orthogonal", "spherical")), ErrorKind::Unsupported);
    assert_eq!(kind(&format!("<map>{}", "<group>".repeat(100_000))), ErrorKind::LimitExceeded);
}
