//! Voxels and terrain as colliders.

use crate::*;
use bevy_raak::d3::{Filter, Shape, Tile, TileKind};

fn drop_at(game: &Game<D3>, x: f32, z: f32) -> Option<bevy_raak::d3::BodyHit> {
    game.collisions().cast_ray(Vec3::new(x, 10.0, z), Vec3::NEG_Y * 20.0, Filter::default())
}

#[test]
fn digging_a_scaled_chunk_ends_the_contact_of_what_lay_on_it() {
    let mut game = Game::<D3>::new();
    let chunk = Shape::tile_map([2; 3], [1.0; 3], &[TileKind::full()], &[Tile::new(0); 8]);
    let chunk = game.spawn((Collider::<D3>::fixed(chunk), at(10.0, 0.0).with_scale(Vec3::new(-2.0, 1.0, 3.0))));
    let stone = game.spawn((ball::<D3>(0.25), Transform::from_xyz(7.5, 2.2, 4.0)));
    assert_eq!(game.frame().began, [pair(chunk, stone)]);

    let tile = game.collisions().hit_tile(&drop_at(&game, 6.5, 5.0).unwrap()).unwrap();
    assert_eq!((tile.cell(), tile.face()), ([1; 3], [0, 1, 0]));
    game.collider(chunk).get_shape_mut().unwrap().set_tile(tile.cell(), Tile::EMPTY).unwrap();
    assert_eq!(game.frame().ended, [pair(chunk, stone)]);
    assert_eq!(drop_at(&game, 6.5, 5.0).map(|hit| hit.point().y), Some(1.0));
}

#[test]
fn edits_of_a_scaled_field_show_after_a_frame() {
    let mut game = Game::<D3>::new();
    let field = Shape::height_field(&[0.0; 6], 3, [1.0; 2]).and_then(|field| field.one_sided());
    let land = game.spawn((Collider::<D3>::fixed(field), Transform::from_scale(Vec3::splat(4.0))));
    game.frame();
    game.collider(land).get_shape_mut().unwrap().set_hole([1, 0], true).unwrap();
    game.collider(land).get_shape_mut().unwrap().set_height([0, 0], 1.0).unwrap();
    game.frame();

    assert_eq!(drop_at(&game, 6.0, 1.0), None);
    let triangle = game.collisions().hit_triangle(&drop_at(&game, 2.0, 1.0).unwrap()).unwrap();
    assert_eq!((triangle.corners()[0], triangle.barycentric()), ([0.0, 4.0, 0.0], [0.5, 0.25, 0.25]));
}
