use crate::*;
use raak::{Body, Layers, Mover, Shape};
use raak_levels::Role;

fn asking(role: &str) -> String {
    format!(r#"<properties><property name="raak" value="{role}"/></properties>"#)
}

#[test]
fn the_game_chooses_roles_by_layer_and_value() {
    let file = map(&format!("{TILESET}{}{}", layer("1,3,4,0,0,0"), layer("0,0,0,1,1,1").replace("Ground", "Backdrop")));
    let loader = in_pixels().roles(|item| match (item.layer().name(), item.tile()) {
        ("Backdrop", _) => Role::NONE,
        (_, Some(3)) => Role::SOLID.layers(Layers::new(4, 1)).user_data(33),
        (_, Some(4)) => Role::SENSOR,
        _ => item.role(),
    });
    let loaded = Loaded::with(&loader, file, &[]);
    assert_eq!(loaded.picture([0.0; 2], [3, 2], 16.0), ["##.", "..."]);
    let hits = loaded.world.cast_ray_all([-8.0, 8.0], [64.0, 0.0], Filter::default().with_sensors());
    let tile_of = |hit: raak::BodyHit| loaded.level.item_at(&loaded.world, hit.body(), hit.part()).unwrap().tile();
    assert_eq!(
        hits.map(|hit| (tile_of(hit), hit.user_data())).collect::<Vec<_>>(),
        [(Some(1), 0), (Some(3), 33), (Some(4), 0)]
    );
    assert_eq!(
        loaded.world.cast_ray([-8.0, 8.0], [64.0, 0.0], Filter::default().layers(4)).unwrap().point(),
        [16.0, 8.0]
    );
}

#[test]
fn the_property_raak_is_the_default_role_and_the_nearest_one_counts() {
    let (none, sensor, one_way) = (asking("none"), asking("Sensor"), asking("one-way"));
    let loaded = Loaded::new(&map(&format!(
        r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
          <tile id="0"><objectgroup><object width="16" height="4">{one_way}</object></objectgroup></tile></tileset>
        <group>{sensor}{}<objectgroup><object name="pool" width="1" height="1"/>
          <object name="note" width="1" height="1">{none}</object></objectgroup></group>"#,
        layer("1,2,0,0,0,0")
    )));
    assert!(loaded.level.tiles().map(Item::role).eq([Role::ONE_WAY, Role::SENSOR]));
    assert!(loaded.level.objects().map(Item::role).eq([Role::SENSOR, Role::NONE]));
    assert!(loaded.world.record(loaded.object("pool").body().unwrap()).unwrap().is_sensor());
}

#[test]
fn a_role_that_cannot_be_honoured_is_refused() {
    let object = format!(r#"<object id="3" width="1" height="1">{}</object>"#, asking("soild"));
    assert_refused(&object_map(&object), ErrorKind::Invalid, &["object 3", "\"soild\"", "use solid"]);
}

#[test]
fn one_way_things_block_from_the_editors_top_whichever_way_y_points() {
    let upside_down = map(&format!("{TILESET}{}", layer(&format!("{},0,0,0,0,0", 1 | 1 << 30))));
    let files = [
        map(&format!("{TILESET}{}", layer("1,0,0,0,0,0"))),
        upside_down,
        object_map(r#"<object width="16" height="16"/>"#),
    ];
    for (file, down) in files.iter().flat_map(|file| [(file, 1.0), (file, -1.0)]) {
        let mut world = Loaded::with(&Loader::new().y_down(down > 0.0).roles(|_| Role::ONE_WAY), file, &[]).world;
        let body = world.insert(Body::new(Shape::rect(4.0, 4.0).unwrap()).at([8.0, 30.0 * down])).unwrap();
        let mover = Mover::default().up([0.0, -down]);
        assert_eq!(world.move_and_slide(body, [0.0, -50.0 * down], &mover).unwrap().position(), [8.0, -20.0 * down]);
        world.step();
        let moved = world.move_and_slide(body, [0.0, 50.0 * down], &mover).unwrap();
        assert!(moved.is_grounded() && (moved.position()[1] + 2.0 * down).abs() < 0.01, "{moved:?}");
    }
}

#[test]
fn going_from_one_kind_of_sensor_tile_to_another_begins_a_contact() {
    let tileset = r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
      <tile id="0" type="Water"/><tile id="1" type="Water"/><tile id="2" type="Spikes"/></tileset>"#;
    let entered = |cells: &str, role: Role| {
        let file = map(&format!("{tileset}{}", layer(cells)));
        let Loaded { mut world, level } = Loaded::with(&in_pixels().roles(move |_| role), file, &[]);
        let (swimmer, mut tiles) = (world.insert(Body::new(Shape::circle(2.0).unwrap())).unwrap(), Vec::new());
        for x in 0..48 {
            world.set_position(swimmer, [x as f32, 8.0]).unwrap();
            world.step();
            tiles.extend(
                world
                    .began_of(swimmer)
                    .map(|hit| level.item_at(&world, hit.b(), hit.part_b()).unwrap().tile().unwrap()),
            );
        }
        tiles
    };
    assert_eq!(entered("1,2,3,0,0,0", Role::SENSOR), [1, 3]);
    assert_eq!(entered("4,4,5,0,0,0", Role::SENSOR), [4, 5]);
    assert_eq!(entered("1,3,5,0,0,0", Role::SENSOR.user_data(7)), [1]);
}

#[test]
fn unloading_removes_only_that_level_and_ends_its_contacts() {
    let file = map(&format!(
        r#"{TILESET}{}<objectgroup><object name="coin" width="9" height="9"/></objectgroup>"#,
        layer("1,1,1,0,0,0")
    ));
    let Loaded { mut world, level } = Loaded::new(&file);
    let next = load(&in_pixels().offset([100.0, 0.0]), &mut world, file.as_bytes(), &[]).unwrap();
    world.remove(level.object("coin").unwrap().body().unwrap());
    // This takes the coin's slot.
    let player = world.insert(Body::new(Shape::circle(1.0).unwrap()).at([20.0, 0.0])).unwrap();
    world.step();
    level.unload(&mut world);
    level.unload(&mut world);
    world.step();
    assert_eq!((world.ended().count(), world.len()), (1, 3));
    assert!(world.contains(player) && next.bodies().iter().all(|&body| world.contains(body)));
    assert_eq!(level.item_at(&world, next.bodies()[0], 0), None);
}

#[test]
fn unloading_spares_bodies_that_got_its_ids_after_a_restore() {
    let (file, mut world) = (object_map(r#"<object width="9" height="9"/>"#), World::new());
    let before = world.snapshot();
    let level = load(&in_pixels(), &mut world, file.as_bytes(), &[]).unwrap();
    let (id, twin) = (level.bodies()[0], world.record(level.bodies()[0]).unwrap().to_body());
    let again = |offset, world: &mut World| {
        load(&in_pixels().offset([offset, 0.0]), world, file.as_bytes(), &[]).unwrap().bodies()[0]
    };
    let newcomers: [&dyn Fn(&mut World) -> raak::BodyId; 3] =
        [&|world| world.insert(twin.clone()).unwrap(), &|world| again(0.0, world), &|world| again(50.0, world)];
    for newcomer in newcomers {
        world.restore(&before);
        assert_eq!(newcomer(&mut world), id);
        level.unload(&mut world);
        assert_eq!((world.len(), level.item_at(&world, id, 0)), (1, None));
    }
}

#[test]
fn unloading_finds_bodies_that_were_changed_and_restored() {
    let file =
        map(&format!(r#"{TILESET}{}<objectgroup><object width="9" height="9"/></objectgroup>"#, layer("1,1,1,0,0,0")));
    let Loaded { mut world, level } = Loaded::new(&file);
    world.edit_shape(level.bodies()[0], |map| map.set_tile([0, 0], raak::Tile::EMPTY)).unwrap();
    world.set_shape(level.bodies()[1], Shape::point()).unwrap();
    world.shift_origin([100.0, 0.0]).unwrap();
    let (snapshot, mut other) = (world.snapshot(), World::new());
    level.unload(&mut world);
    for world in [&mut world, &mut other] {
        world.restore(&snapshot);
        world.shrink_to_fit();
        level.unload(world);
        assert!(world.is_empty());
    }
}

#[test]
fn unloading_works_on_a_peers_snapshot_and_on_a_saved_one() {
    let room = |width| Loaded::new(&object_map(&format!(r#"<object width="{width}" height="9"/>"#)));
    let Loaded { mut world, level } = room(9);
    for (peer, left) in [(room(9), 0), (room(5), 1)] {
        let saved = serde_json::to_string(&peer.world.snapshot()).unwrap();
        for snapshot in [peer.world.snapshot(), serde_json::from_str(&saved).unwrap()] {
            world.restore(&snapshot);
            level.unload(&mut world);
            assert_eq!(world.len(), left);
        }
    }
}
