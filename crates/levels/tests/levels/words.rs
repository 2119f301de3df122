//! The default role.

use crate::*;
use raak_levels::Role;

const BOX: &str = r#"width="16" height="16""#;

fn flag(name: &str, value: bool) -> String {
    format!(r#"<properties><property name="{name}" type="bool" value="{value}"/></properties>"#)
}

/// Of the last item.
fn role(content: &str) -> (Role, String) {
    let level = Loaded::new(&map(content)).level;
    level.items().last().map(|item| (item.role(), item.reason().to_string())).unwrap()
}

#[test]
fn words_are_whole_in_any_case_number_or_joining() {
    let solid = ["Collision", "COLLISIONS", "wall_2", "Walls2", "myWall", "2ndPlatform", "UIObstacles", "solid-ground"];
    let sensors = ["Triggers", "deathZone", "Ladders", "gold coin", "SENSOR", "WallSensor", "coin_collider"];
    let none =
        ["SpawnZone", "Background walls", "route", "Decorations", "NoCollision", "no_walls", "non-solid", "nocollide"];
    let silent = ["Ground", "Floor", "Water", "Wallpaper", "ozone", "coincidence", "no", "Nodes", "platformer", "壁"];
    let groups: [(&[&str], _); 4] =
        [(&solid, Some(Role::SOLID)), (&sensors, Some(Role::SENSOR)), (&none, Some(Role::NONE)), (&silent, None)];
    for (name, said) in groups.iter().flat_map(|(names, said)| names.iter().map(move |name| (name, said))) {
        let tiles = format!("{TILESET}{}", layer("3,0,0,0,0,0"));
        assert_eq!(role(&tiles.replace("Ground", name)).0, said.unwrap_or(Role::NONE), "{name}");
        for key in ["name", "class"] {
            let own = format!(r#"<objectgroup><object {key}="{name}" {BOX}/></objectgroup>"#);
            let inherited = format!(r#"<group {key}="{name}"><objectgroup><object {BOX}/></objectgroup></group>"#);
            assert_eq!([role(&own).0, role(&inherited).0], [said.unwrap_or(Role::SOLID); 2], "{name}");
        }
    }
}

#[test]
fn the_first_thing_that_the_map_says_counts() {
    let raak = r#"<properties><property name="raak" value="one_way"/></properties>"#;
    let object = |layer: &str, of_layer: &str, class: &str, own: &str| {
        role(&format!(
            r#"<objectgroup name="{layer}">{of_layer}<object type="{class}" {BOX}>{own}</object></objectgroup>"#
        ))
    };
    let (yes, no) = (flag("collidable", true), flag("collides", false));
    for ((role, reason), expected, words) in [
        (object("Coins", raak, "Spawn", &no), Role::ONE_WAY, "layer's property raak"),
        (object("Coins", &yes, "Wall", &no), Role::NONE, "its boolean property"),
        (object("Coins", &yes, "Spawn", ""), Role::SOLID, "layer's boolean property for \"collidable\""),
        (object("Background", "", "Ladder", ""), Role::SENSOR, "class, tag or name says \"ladder\""),
        (object("Coins", "", "Gem", ""), Role::SENSOR, "layer's name says \"coin\""),
        (object("Things", "", "Gem", ""), Role::SOLID, "it is a shape"),
        (object("Walls", &yes, "", &flag("isSensor", true)), Role::SENSOR, "\"sensor\""),
        (object("Walls", "", "", &flag("noCollision", true)), Role::NONE, "\"no collision\""),
        (object("Coins", "", "", &flag("wallJump", true)), Role::SENSOR, "\"coin\""),
        (object("Walls", "", "", &flag("platform", false)), Role::SOLID, "\"wall\""),
    ] {
        assert!(role == expected && reason.contains(words), "{words}: {role:?}, {reason}");
    }
}

#[test]
fn a_point_gets_a_body_only_with_a_role_and_text_never() {
    let file = map(r#"<objectgroup name="Walls"><object name="click"/><object name="start"><point/></object>
      <object name="coin" x="5" y="6"><point/></object><object name="wall" width="9" height="9"><text/></object></objectgroup>"#);
    let has_bodies = |loaded: &Loaded| loaded.level.objects().map(|item| item.body().is_some()).collect::<Vec<_>>();
    let loaded = Loaded::new(&file);
    assert_eq!((has_bodies(&loaded), loaded.bounds("coin")), (vec![false, false, true, false], [5.0, 6.0, 5.0, 6.0]));
    assert_eq!(has_bodies(&Loaded::with(&in_pixels().roles(|_| Role::SENSOR), &file, &[])), [true, true, true, false]);
}

#[test]
fn default_roles_that_give_no_body_are_an_error() {
    let file = map(&format!(r#"{TILESET}{}<imagelayer name="Sky"/>"#, layer("3,3,3,3,3,3")));
    assert_refused_with(
        &Loader::new(),
        file.as_bytes(),
        &[],
        ErrorKind::Invalid,
        &[r#""Ground", "Sky""#, "roles", "raak"],
    );
    assert!(Loaded::with(&Loader::new().roles(Item::role), &file, &[]).world.is_empty());
}

#[test]
fn a_layers_name_makes_walls_of_pictures_but_not_of_an_object_whose_tile_is_gone() {
    let object = |gid| role(&format!(r#"{TILESET}<objectgroup name="Walls"><object gid="{gid}"/></objectgroup>"#)).0;
    assert_eq!([4, 5].map(object), [Role::SOLID, Role::NONE]);
    assert_eq!(role(&format!("{TILESET}{}", layer("5,0,0,0,0,0").replace("Ground", "Walls"))).0, Role::SOLID);
}
