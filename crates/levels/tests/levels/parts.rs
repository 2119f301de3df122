//! Tiles whose collision shapes have names, classes or properties.

use crate::*;
use raak_levels::Role;

/// From the top: a sensor, a one-way ledge, a solid with a class, and a plain solid.
const STACK: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0" type="Tree"><objectgroup>
  <object name="reach" width="16" height="4"><properties><property name="sensor" type="bool" value="true"/></properties></object>
  <object name="branch" y="4" width="16" height="4"><properties><property name="raak" value="one_way"/></properties></object>
  <object type="Thorns" y="8" width="16" height="4"/><object y="12" width="16" height="4"/></objectgroup></tile>
  <tile id="1" type="Trap"><objectgroup><properties><property name="damage" type="int" value="2"/></properties>
  <object name="tips" type="Spikes" width="16" height="16"/></objectgroup></tile></tileset>"#;

fn oak() -> String {
    map(&format!(r#"{STACK}<objectgroup><object name="oak" gid="1" y="16"/></objectgroup>"#))
}

/// The role of what a ray meets in each quarter of the tile.
fn roles_down(loaded: &Loaded) -> [Option<Role>; 4] {
    [2.0, 6.0, 10.0, 14.0].map(|y| {
        let hit = loaded.world.cast_ray([-4.0, y], [8.0, 0.0], Filter::default().with_sensors())?;
        let role = loaded.level.item_at(&loaded.world, hit.body(), hit.part()).unwrap().role();
        assert_eq!(loaded.world.record(hit.body()).unwrap().is_sensor(), role == Role::SENSOR);
        Some(role)
    })
}

#[test]
fn each_shape_has_its_own_role_in_a_cell_and_on_an_object() {
    let [sensor, one_way, solid] = [Role::SENSOR, Role::ONE_WAY, Role::SOLID].map(Some);
    for file in [map(&format!("{STACK}{}", layer("1,0,0,0,0,0"))), oak()] {
        let loaded = Loaded::new(&file);
        assert_eq!((roles_down(&loaded), loaded.world.len()), ([sensor, one_way, solid, solid], 3));
        let loader = in_pixels().roles(|item| match (item.name(), item.class()) {
            ("branch", _) => Role::NONE,
            (_, "Thorns") => Role::SENSOR,
            _ => item.role(),
        });
        assert_eq!(roles_down(&Loaded::with(&loader, &file, &[])), [sensor, None, sensor, solid]);
    }
}

#[test]
fn a_tile_object_stays_one_object_and_takes_its_shapes_with_it() {
    let loaded = Loaded::new(&oak());
    assert_eq!((loaded.level.objects().count(), loaded.level.items().count()), (1, 4));
    assert_eq!(loaded.bounds("oak"), [0.0, 8.0, 16.0, 16.0]);
    let without =
        in_pixels().roles(|item| if item.name() == "oak" && item.class() == "Tree" { Role::NONE } else { item.role() });
    let loaded = Loaded::with(&without, oak(), &[]);
    assert!(loaded.world.is_empty());
    assert_eq!(loaded.object("oak").shape().unwrap().bounds([0.0; 2]).min(), [-8.0, -8.0]);
}

#[test]
fn a_tile_with_one_shape_is_one_item_with_what_both_say() {
    let level = Loaded::new(&map(&format!("{STACK}{}", layer("2,2,0,0,0,0")))).level;
    let [tile] = level.tiles().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((tile.name(), tile.cells(), tile.properties().number("damage")), ("tips", 2, Some(2.0)));
    assert!(tile.classes().eq(["Spikes", "Trap"]));
}
