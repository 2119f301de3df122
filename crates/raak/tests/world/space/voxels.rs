//! Voxels and edited terrain as bodies.

use super::both::*;
use super::*;
use crate::meter::Meter;

const STONE: Tile = Tile::new(0);

/// Its tops are at y = 2.
fn chunk(kinds: &[TileKind]) -> Shape {
    let tiles: Vec<_> = (0..8 * 6 * 8).map(|index| if index / 8 % 6 < 2 { STONE } else { Tile::EMPTY }).collect();
    Shape::tile_map([8, 6, 8], [1.0; 3], kinds, &tiles).unwrap()
}

fn characters() -> [Shape; 3] {
    let capsule = Shape::capsule([0.0, -0.55, 0.0], [0.0, 0.55, 0.0], 0.35);
    [block([0.7, 1.8, 0.7]), capsule.unwrap(), Shape::cylinder(0.35, 1.8).unwrap()]
}

#[test]
fn nothing_catches_on_the_floors_and_walls_of_neighbouring_chunks() -> Outcome {
    let mut walled = chunk(&[TileKind::full()]);
    walled.set_tiles(&block([8.0, 6.0, 1.0]), [4.0, 3.0, 7.5], STONE)?;
    for shape in characters() {
        let (mut world, [walker]) = world_of([Body::new(shape.clone()).at([1.0, 2.9, 6.6])]);
        (0..4).try_for_each(|k| world.insert(Body::fixed(walled.clone()).at([8.0 * k as f32, 0.0, 0.0])).map(drop))?;
        for tick in 1..=200 {
            let moved = world.move_and_slide(walker, [0.125, -0.1, 0.1], &Mover::default().step_height(0.0))?;
            let [x, y, z] = moved.position();
            assert!(moved.is_grounded() && (x - 1.0 - 0.125 * tick as f32).abs() < 1e-3, "{shape:?} {tick} {x}");
            assert!((y - 2.9).abs() < 1e-3 && (z - 6.65).abs() < 1e-3, "{shape:?} {tick} {y} {z}");
            assert_eq!(
                world.cast_shape(&shape, moved.position(), [5.0, 0.0, 0.0], Filter::default().excluding(walker)),
                None
            );
            world.step();
            assert!(world.contacts().all(|contact| contact.normal()[0] == 0.0), "{shape:?} {tick}");
        }
    }
    Ok(())
}

#[test]
fn a_character_climbs_turned_stairs_and_wades_into_water() -> Outcome {
    let stairs = [(block([1.0, 0.5, 1.0]), [0.0, -0.25, 0.0]), (block([1.0, 0.5, 0.5]), [0.0, 0.25, 0.25])];
    let mut map = chunk(&[TileKind::full(), TileKind::new(Shape::compound(&stairs)?), TileKind::full().sensor()]);
    for (cell, tile) in
        [([3, 2, 4], Tile::new(1).turn_y()), ([4, 2, 4], STONE), ([5, 2, 4], STONE), ([5, 3, 4], Tile::new(2))]
    {
        map.set_tile(cell, tile)?;
    }
    for shape in characters() {
        let (mut world, [walker, _]) = world_of([Body::new(shape).at([1.5, 2.9, 4.5]), Body::fixed(map.clone())]);
        let (mut zones, mut heights) = (Vec::new(), Vec::new());
        while world.position(walker).is_some_and(|[x, ..]| x < 5.5) && heights.len() < 200 {
            heights.push(
                world.move_and_slide(walker, [0.05, -0.05, 0.0], &Mover::default().step_height(0.55))?.position()[1],
            );
            world.step();
            zones.extend(
                world
                    .began()
                    .filter(|contact| !contact.is_solid())
                    .map(|contact| (contact.zone_b(), map.cell_of_part(contact.part_b()))),
            );
        }
        assert_eq!(zones, [(Some(2), Some([5, 3, 4]))]);
        assert!((heights[heights.len() - 1] - 3.9).abs() < 1e-3, "{heights:?}");
    }
    Ok(())
}

#[test]
fn a_character_jumps_through_a_one_way_tile_or_a_one_sided_mesh_and_lands_on_it() -> Outcome {
    let tile = Shape::tile_map([1; 3], [4.0, 0.25, 4.0], &[TileKind::full().one_way([0.0, 1.0, 0.0])], &[STONE])?;
    let sheet = Shape::mesh(&[[0.0, 0.25, 0.0], [0.0, 0.25, 8.0], [8.0, 0.25, 0.0]], &[[0, 1, 2]])?.one_sided()?;
    for (ledge, shape) in [tile, sheet].iter().flat_map(|ledge| characters().map(|shape| (ledge, shape))) {
        let (mut world, [hero, _]) = world_of([Body::new(shape).at([2.0, -2.0, 2.0]), Body::fixed(ledge.clone())]);
        let mut height_after = |rise: f32| {
            let moves = (0..25).map(|_| world.move_and_slide(hero, [0.0, rise, 0.0], &Mover::default()).unwrap());
            moves.last().map_or(f32::NAN, |moved| moved.position()[1])
        };
        assert!((height_after(0.2) - 3.0).abs() < 1e-3 && (height_after(-0.2) - 1.15).abs() < 1e-3, "{ledge:?}");
    }
    Ok(())
}

#[test]
fn an_edit_tests_only_the_bodies_near_it_and_a_restore_undoes_it() -> Outcome {
    type Dig = fn(&mut Shape) -> Result<(), Error>;
    let mut heights = [1.0; 201 * 2];
    heights[200] = -9.0;
    let field = Shape::height_field(&heights, 201, [1.0; 2])?;
    let grounds: [(Shape, Dig); 3] = [
        (Shape::tile_map([200, 1, 1], [1.0; 3], &[TileKind::full()], &[STONE; 200])?, |it| {
            it.set_tile([100, 0, 0], Tile::EMPTY)
        }),
        (field.clone(), |field| field.set_hole([100, 0], true)),
        (field, |field| field.set_heights([100, 0], &[0.0; 4], 2)),
    ];
    for (ground, dig) in grounds {
        let (mut world, [map]) = world_of([Body::fixed(ground.offset([-50.0, 0.0, 0.0])?)]);
        let rider = |k: i32| Body::new(ball(0.4)).at([2.0 * k as f32 - 49.5, 1.3, 0.5]);
        let riders = (0..100).map(|k| world.insert(rider(k))).collect::<Result<Vec<_>, _>>()?;
        assert_eq!(world.step().contacts(), 100);
        let (saved, hash) = (world.snapshot(), world.state_hash());
        world.edit_shape(map, dig)?;
        assert!(world.clone().step().changed() <= 6);
        assert_step(&mut world, &[], &[[map, riders[50]]]);
        world.restore(&saved);
        assert_eq!((world.state_hash(), world.step().contacts()), (hash, 100));
    }
    Ok(())
}

#[test]
fn solid_space_takes_no_memory_and_an_edit_after_a_snapshot_copies_little() {
    let (tiles, meter) = (vec![STONE; 250 * 50 * 250], Meter::new(1, 1 << 30));
    let mut rock = meter.run(|| Shape::tile_map([250, 50, 250], [1.0; 3], &[TileKind::full()], &tiles).unwrap());
    assert!(meter.peak_bytes() < 1000, "{}", meter.peak_bytes());

    (0..20_000).for_each(|k| rock.set_tile([k * 7 % 250, k % 49, k / 80], Tile::EMPTY).unwrap());
    let land = Shape::height_field(&vec![0.0; 500 * 500], 500, [1.0; 2]).unwrap();
    let (mut world, [rock, land]) = world_of([Body::fixed(rock), Body::fixed(land)]);
    let (_saved, meter) = (world.snapshot(), Meter::new(1, 1 << 30));
    meter.run(|| {
        world.edit_shape(rock, |rock| rock.set_tile([99, 49, 99], Tile::EMPTY)).unwrap();
        world.edit_shape(land, |land| land.set_height([99, 99], 5.0)).unwrap();
    });
    assert!(meter.peak_bytes() < 8000, "{}", meter.peak_bytes());
}

#[test]
fn a_height_that_is_raised_out_of_the_box_of_a_turned_field_meets_what_is_there() -> Outcome {
    let field = Shape::height_field(&[9.0, 0.0, 0.0, 9.0, 0.0, 0.0], 3, [10.0; 2])?;
    let pose = turned([0.0; 3], 0.8);
    let peak = pose.to_world([20.0, 9.0, 0.0]);
    let (mut world, [land, rock]) = world_of([Body::fixed(field).pose(pose), Body::new(ball(0.5)).at(peak)]);
    assert_step(&mut world, &[], &[]);
    world.edit_shape(land, |land| land.set_height([2, 0], 9.0))?;
    assert_step(&mut world, &[[land, rock]], &[]);
    Ok(())
}

#[test]
fn a_hit_in_a_world_names_its_cell_or_its_triangle_on_a_mirrored_body_and_its_zones() -> Outcome {
    let sheet = Shape::mesh(&[[0.0; 3], [0.0, 0.0, 4.0], [4.0, 0.0, 0.0]], &[[0, 1, 2]])?;
    let zones = Zones::new([10.0, 20.0].map(|x| Zone::new(1, sheet.clone()).pose([x, 0.0, 0.0])))?;
    let (world, _) = world_of([Body::fixed(chunk(&[TileKind::full()])).zones(&zones).mirrored()]);
    let shot = |from, delta| world.cast_ray(from, delta, Filter::default().with_zones()).unwrap();

    let hit = shot([-9.0, 1.5, 3.5], [5.0, 0.0, 0.0]);
    assert_eq!(world.hit_tile(&hit).map(|tile| (tile.cell(), tile.face())), Some(([7, 1, 3], [1, 0, 0])));
    assert_eq!(world.hit_triangle(&hit), None);
    let triangle = world.hit_triangle(&shot([-21.0, -1.0, 2.0], [0.0, 5.0, 0.0])).unwrap();
    assert_eq!(triangle.corners(), [[-20.0, 0.0, 0.0], [-20.0, 0.0, 4.0], [-24.0, 0.0, 0.0]]);
    assert_eq!((triangle.barycentric(), triangle.is_back_face()), ([0.25, 0.5, 0.25], true));
    Ok(())
}

#[test]
fn a_filter_can_skip_one_way_voxels_and_one_sided_meshes_or_heed_their_sides() -> Outcome {
    let kinds = [TileKind::full(), TileKind::full().one_way([0.0, 1.0, 0.0])];
    let floors = [STONE, Tile::EMPTY, Tile::new(1), Tile::EMPTY, STONE].map(|tile| [tile; 4]);
    let tiles = floors.as_flattened().repeat(4);
    let (world, _) = world_of([Body::fixed(Shape::tile_map([4, 5, 4], [16.0; 3], &kinds, &tiles)?)]);
    let (all, heeding, without) =
        (Filter::default(), Filter::default().heeding_one_way(), Filter::default().without_one_way());
    for (filter, heights) in [(all, [32.0, 48.0]), (heeding, [64.0, 48.0]), (without, [64.0, 16.0])] {
        for ((y, way), height) in [(24.0, 90.0), (56.0, -90.0)].into_iter().zip(heights) {
            let (start, delta) = ([32.0, y, 32.0], [0.0, way, 0.0]);
            let casts = [block([6.0; 3]), ball(3.0)].map(|shape| world.cast_shape(&shape, start, delta, filter));
            for hit in casts.into_iter().chain([world.cast_ray(start, delta, filter)]).map(Option::unwrap) {
                assert_near(hit.point()[1], height);
                assert_eq!(hit.is_one_way(), (32.0..=48.0).contains(&height));
            }
        }
        assert_eq!(world.overlapping(&block([6.0; 3]), [32.0, 40.0, 32.0], filter).len(), usize::from(filter == all));
    }

    let (world, _) = world_of([Body::fixed(Shape::height_field(&[0.0; 4], 2, [9.0; 2])?.one_sided()?)]);
    let hits = [all, heeding, without]
        .map(|filter| world.cast_ray([2.0, 4.0, 3.0], [0.0, -8.0, 0.0], filter).map(|hit| hit.is_one_way()));
    assert_eq!(hits, [Some(true), Some(true), None]);
    Ok(())
}
