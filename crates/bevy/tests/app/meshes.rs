//! Colliders from meshes.

use crate::*;
use bevy_asset::{AssetApp, AssetPlugin, Assets, Handle};
use bevy_mesh::{Indices, Mesh, Mesh3d, PrimitiveTopology};
use bevy_raak::d3::{Collider, Filter, MeshColliders, MeshShape, Shape};
use bevy_raak::raak::d3;

fn game() -> Game<D3> {
    let mut game = Game::new();
    game.app.add_plugins(AssetPlugin::default()).init_asset::<Mesh>();
    game
}

fn meshes(game: &mut Game<D3>) -> Mut<'_, Assets<Mesh>> {
    game.app.world_mut().resource_mut()
}

/// As the glTF loader spawns it: a named node, with a child for the mesh.
fn node(game: &mut Game<D3>, parent: Entity, name: &'static str, x: f32, mesh: &Handle<Mesh>) -> Entity {
    let node = game.spawn((Name::new(name), at(x, 0.0), ChildOf(parent)));
    game.spawn((Name::new("Cube.Material"), Mesh3d(mesh.clone()), ChildOf(node)))
}

fn top_at(game: &Game<D3>, x: f32) -> Option<(Entity, f32)> {
    let hit = game.collisions().cast_ray(Vec3::new(x, 8.0, 0.25), -16.0 * Vec3::Y, Filter::default())?;
    Some((hit.entity(), hit.point().y))
}

#[test]
fn triangles_keep_a_hole_and_a_hull_fills_it() {
    let ring = Mesh::from(Torus::new(1.0, 2.0));
    let hits =
        |shape: Shape| [0.0, 1.5].map(|x| d3::cast_ray([x, 4.0, 0.0], [0.0, -8.0, 0.0], &shape, Vec3::ZERO).is_some());
    assert_eq!(hits(MeshShape::Triangles.of(&ring).unwrap()), [false, true]);
    assert_eq!(hits(MeshShape::Triangles.of(&ring.clone().with_duplicated_vertices()).unwrap()), [false, true]);
    assert_eq!(hits(MeshShape::Hull.of(&ring).unwrap()), [true, true]);
}

#[test]
fn strips_are_triangles_and_lines_are_refused() {
    let corners: Vec<_> = (0..8u8).map(|k| [f32::from(k / 2), 0.0, f32::from(k % 2)]).collect();
    let mesh = |topology| {
        Mesh::new(topology, Default::default()).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners.clone())
    };
    let strips = mesh(PrimitiveTopology::TriangleStrip).with_inserted_indices(Indices::U16(vec![
        0,
        1,
        2,
        3,
        u16::MAX,
        4,
        5,
        6,
        7,
    ]));
    let shape = MeshShape::Triangles.of(&strips).unwrap();
    let hits =
        [0.2, 0.9, 1.5, 2.9].map(|x| d3::cast_ray([x, 1.0, 0.5], [0.0, -2.0, 0.0], &shape, Vec3::ZERO).is_some());
    assert_eq!(hits, [true, true, false, true]);
    assert!(MeshShape::Triangles.of(&mesh(PrimitiveTopology::LineList)).unwrap_err().to_string().contains("LineList"));
    let empty = Mesh::new(PrimitiveTopology::TriangleList, Default::default());
    assert!(MeshShape::Hull.of(&empty).unwrap_err().to_string().contains("positions"));
}

#[test]
fn a_scene_gets_its_colliders_by_name_once_its_meshes_have_loaded() {
    let mut game = game();
    let cube = meshes(&mut game).reserve_handle();
    let root = game.spawn((
        at(0.0, 1.0),
        MeshColliders::new(|mesh| match mesh.names().nth(1)? {
            "Leaves" => None,
            "Crate" => Some(Collider::new(mesh.shape(MeshShape::Hull))),
            _ => Some(Collider::fixed(mesh.shape(MeshShape::Triangles))),
        }),
    ));
    game.frame();
    let (scene, elsewhere) = (game.spawn(at(0.0, 0.0)), game.spawn(at(0.0, 0.0)));
    let [wall, twin, chest, _, own] = [("Wall", 0.0), ("Wall", 4.0), ("Crate", 8.0), ("Leaves", 12.0), ("Wall", 16.0)]
        .map(|(name, x)| node(&mut game, scene, name, x, &cube));
    node(&mut game, elsewhere, "Wall", 20.0, &cube);
    game.entity(own).insert(D3::collider(D3::boxy(1.0, 6.0)));
    game.frame();
    game.entity(scene).insert(ChildOf(root));
    game.frame();
    assert_eq!(game.collisions().world().len(), 1);

    meshes(&mut game).insert(&cube, Cuboid::new(2.0, 2.0, 2.0).into()).unwrap();
    game.frame();
    let tops = [Some((wall, 2.0)), Some((twin, 2.0)), Some((chest, 2.0)), None, Some((own, 4.0)), None];
    assert_eq!([0.0, 4.0, 8.0, 12.0, 16.0, 20.0].map(|x| top_at(&game, x)), tops);
    assert_eq!(
        [0.0, 8.0].map(|x| game.collisions().bodies_at(Vec3::new(x, 1.0, 0.0), Filter::default()).len()),
        [0, 1]
    );
    let [first, second] = [wall, twin].map(|entity| game.collider(entity).get_shape().unwrap().clone());
    assert!(<D3 as raak_narrow::internal::Geometry>::is_same(&first, &second));

    meshes(&mut game).insert(&cube, Cuboid::new(2.0, 4.0, 2.0).into()).unwrap();
    game.frame();
    assert_eq!([0.0, 8.0, 16.0].map(|x| top_at(&game, x).unwrap().1), [3.0, 3.0, 4.0]);
}
