//! Tile maps and masks as bodies.

use super::both::*;
use super::*;
use crate::meter::Meter;

const SPIKES: u32 = 1;
const WATER: u32 = 2;
const HAZARDS: u32 = 2;

/// One row of tiles, 16 on a side, with their tops at y = 0.
fn floor(row: &str) -> Body {
    let kinds =
        [TileKind::full().value(70), TileKind::full().layers(Layers::new(HAZARDS, 1)), TileKind::full().sensor()];
    let tiles: Vec<_> = row.chars().map(|c| "#^~".find(c).map_or(Tile::EMPTY, |kind| Tile::new(kind as u32))).collect();
    Body::fixed(Shape::tile_map([tiles.len() as u32, 1], [16.0, 16.0], &kinds, &tiles).unwrap()).at([0.0, -16.0])
}

fn depth_at(world: &World, x: f32) -> Option<f32> {
    world.cast_ray([x, 8.0], [0.0, -64.0], Filter::default()).map(|hit| hit.point()[1])
}

#[test]
fn crossing_from_one_floor_tile_to_the_next_fires_nothing() -> Outcome {
    for shape in [block([12.0, 24.0]), ball(12.0), Shape::capsule([0.0, -6.0], [0.0, 6.0], 6.0)?] {
        for is_swept in [false, true] {
            let (mut world, [walker, map]) =
                world_of([Body::new(shape.clone()).at([8.0, 11.5]), floor(&"#".repeat(100))]);
            world.set_swept(walker, is_swept)?;
            assert_step(&mut world, &[[walker, map]], &[]);
            for tick in 1..=1000 {
                world.set_position(walker, [8.0 + 1.37 * tick as f32, 11.5])?;
                assert_step(&mut world, &[], &[]);
                let contact = only(world.contacts());
                assert_eq!((contact.normal(), contact.depth(), contact.side()), ([0.0, -1.0], 0.5, Side::Top));
            }
        }
    }
    Ok(())
}

#[test]
fn walking_onto_spikes_or_into_water_begins_a_contact_with_that_kind() -> Outcome {
    let (mut world, [walker, _]) = world_of([Body::new(block([8.0, 8.0])), floor("##^^~~")]);
    let mut events = Vec::new();
    for x in 8..110 {
        world.set_position(walker, [x as f32, 3.0])?;
        world.step();
        events.extend(world.began().map(|contact| (x, "began", contact.zone_b(), contact.is_solid())));
        events.extend(world.ended().map(|contact| (x, "ended", contact.zone_b(), contact.is_solid())));
        assert_eq!(world.began().between(1, HAZARDS).count(), usize::from(x == 29));
    }
    let expected = [
        (8, "began", None, true),
        (29, "began", Some(SPIKES), true),
        (36, "ended", None, true),
        (61, "began", Some(WATER), false),
        (68, "ended", Some(SPIKES), true),
        (100, "ended", Some(WATER), false),
    ];
    assert_eq!(events, expected);
    Ok(())
}

#[test]
fn queries_and_sweeps_name_the_tile_and_respect_its_kind() -> Outcome {
    let (mut world, [map, shot]) = world_of([floor(" ~^#"), ball_at(1.0, 4.0, -8.0).swept_to_first_solid()]);
    let first = |filter: Filter| world.cast_ray([8.0, -8.0], [64.0, 0.0], filter).map(|hit| (hit.zone(), hit.part()));
    assert_eq!(first(Filter::default().with_sensors()), Some((Some(WATER), 1)));
    assert_eq!(first(Filter::default()), Some((Some(SPIKES), 2)));
    assert_eq!(first(Filter::default().layers(1)), Some((None, 3)));
    let shape = world.record(map).unwrap().shape();
    assert_eq!(shape.cell_of_part(3).and_then(|cell| shape.tile_value(cell)), Some(70));

    world.set_position(shot, [104.0, -8.0])?;
    world.step();
    assert!(world.began_of(shot).map(|hit| (hit.zone_b(), hit.part_b())).eq([(Some(WATER), 1), (Some(SPIKES), 2)]));
    Ok(())
}

#[test]
fn setting_a_tile_shows_at_once_and_reaches_bodies_at_rest() -> Outcome {
    let (mut world, [crate_, map]) = world_of([Body::new(block([8.0, 8.0])).at([24.0, 3.0]), floor("###")]);
    (0..40).for_each(|_| _ = world.step());
    world.edit_shape(map, |shape| shape.set_tile([1, 0], Tile::EMPTY))?;
    assert_eq!(world.bodies_at([24.0, -8.0], Filter::default()).count(), 0);
    assert_step(&mut world, &[], &[[crate_, map]]);
    world.edit_shape(map, |shape| shape.set_tile([1, 0], Tile::new(SPIKES)))?;
    assert_eq!(only(world.bodies_at([24.0, -8.0], Filter::default())), map);
    assert_step(&mut world, &[[crate_, map]], &[]);

    let before = world.state_hash();
    let error = world.edit_shape(map, |shape| shape.set_tile([3, 0], Tile::EMPTY)).unwrap_err();
    assert_eq!((error.kind(), world.state_hash()), (ErrorKind::OutOfRange, before));
    Ok(())
}

#[test]
fn a_mirrored_map_is_edited_as_it_was_given() -> Outcome {
    let (mut world, [map]) = world_of([floor("###").mirrored()]);
    world.edit_shape(map, |shape| shape.set_tile([2, 0], Tile::EMPTY))?;
    assert_eq!([-40.0, -24.0, 24.0].map(|x| depth_at(&world, x)), [None, Some(0.0), None]);
    world.set_mirrored(map, false)?;
    assert_eq!([-24.0, 24.0, 40.0].map(|x| depth_at(&world, x)), [None, Some(0.0), None]);
    Ok(())
}

#[test]
fn a_blast_digs_a_mask_and_a_restore_fills_it_in() -> Outcome {
    let ground = Body::fixed(Shape::pixel_mask([64, 32], &[255; 64 * 32], 128, 1)?).at([0.0, -32.0]);
    let (mut world, [ground, worm]) = world_of([ground, ball_at(2.0, 32.0, 1.0)]);
    world.step();
    let (snapshot, hash) = (world.snapshot(), world.state_hash());
    world.edit_shape(ground, |shape| shape.set_tiles(&ball(10.0), [32.0, 32.0], Tile::EMPTY))?;
    assert_ne!(world.state_hash(), hash);
    assert_eq!(depth_at(&world, 34.5), Some(-10.0));
    assert_step(&mut world, &[], &[[ground, worm]]);

    world.restore(&snapshot);
    assert_eq!((depth_at(&world, 34.5), world.state_hash()), (Some(0.0), hash));
    world.set_position(worm, [33.0, 1.0])?;
    assert_step(&mut world, &[], &[]);
    Ok(())
}

#[test]
fn a_huge_map_takes_at_most_four_bytes_a_tile_and_neither_edits_nor_snapshots_copy_it() {
    const SIDE: u32 = 4096;
    let tiles: Vec<_> = (0..SIDE * SIDE).map(|index| Tile::new(index % 7 % 2)).collect();
    let meter = Meter::new(1, 4 * tiles.len());
    meter.run(|| {
        let kinds = [TileKind::full(), TileKind::new(ball(0.4))];
        let map = Shape::tile_map([SIDE; 2], [1.0, 1.0], &kinds, &tiles).unwrap();
        let (mut world, [map, _]) = world_of([Body::fixed(map), ball_at(1.0, 2000.0, 2000.0)]);
        assert_eq!(world.step().contacts(), 1);
        let dig = |world: &mut World, x| world.edit_shape(map, |shape| shape.set_tile([x, x], Tile::EMPTY)).unwrap();
        let before = meter.allocations();
        (0..SIDE).step_by(2).for_each(|x| dig(&mut world, x));
        assert!(meter.allocations() - before < 8);

        let before = meter.peak_bytes();
        let snapshots = [1, 1001, 2001, 3001].map(|x| (world.snapshot(), dig(&mut world, x)));
        world.restore(&snapshots[0].0);
        assert!(meter.peak_bytes() - before < before / 16, "{before} {}", meter.peak_bytes());
    });
}

#[test]
fn a_sweep_is_not_blind_to_the_other_walls_of_a_map_an_outline_or_a_chain() -> Outcome {
    let is_solid = |cell: u32| cell < 20 || [4, 9, 14].contains(&(cell % 20));
    let tiles: Vec<_> = (0..100).map(|cell| if is_solid(cell) { Tile::new(0) } else { Tile::EMPTY }).collect();
    walls::check(&Shape::tile_map([20, 5], [1.0, 1.0], &[TileKind::full()], &tiles)?.offset([0.0, -1.0])?)?;

    let teeth = [4.0, 9.0, 14.0].map(|x| [[x, 0.0], [x, 4.0], [x + 1.0, 4.0], [x + 1.0, 0.0]]);
    walls::check(&Shape::outline(
        &[&[[0.0, -1.0], [0.0, 0.0]], teeth.as_flattened(), &[[20.0, 0.0], [20.0, -1.0]]].concat(),
    )?)?;
    let spikes = [4.0, 9.0, 14.0].map(|x| [[x, 0.0], [x, 4.0], [x + 0.01, 0.0]]);
    walls::check(&Shape::chain(&[&[[0.0, 0.0]], spikes.as_flattened(), &[[20.0, 0.0]]].concat())?)
}

#[test]
fn a_margin_does_not_change_the_depth_in_a_map() -> Result<(), Error> {
    let tile = |sign: u8| b"#o".iter().position(|&it| it == sign).map_or(Tile::EMPTY, |kind| Tile::new(kind as u32));
    let tiles = [*b".#o.#.", *b"####..", *b"...##."].map(|row| row.map(tile));
    let map = Shape::tile_map([6, 3], [1.0; 2], &[TileKind::full(), TileKind::new(ball(0.4))], tiles.as_flattened())?;
    for shape in [ball(0.3), Shape::capsule([-0.1, 0.3], [0.2, -0.3], 0.2)?] {
        let mut world = World::new();
        world.insert(Body::fixed(map.clone()))?;
        let body = world.insert(Body::new(shape.clone()).margin(0.7))?;
        for at in (0..1800).map(|k| [0.013 + 0.1 * (k % 60) as f32, 0.037 + 0.1 * (k / 60) as f32]) {
            let Some(plain) = contact(&map, [0.0; 2], &shape, at) else { continue };
            world.set_position(body, at)?;
            world.step();
            let depth = world.contacts().next().unwrap().depth();
            assert!((depth - plain.depth()).abs() < 1e-5, "{depth} is not that of {plain:?} at {at:?}");
        }
    }
    Ok(())
}

#[test]
fn an_edit_of_a_tile_tests_only_the_bodies_near_it() -> Outcome {
    let mut tiles = vec![Tile::EMPTY; 200 * 20];
    tiles[..200].fill(Tile::new(0));
    let (mut world, [map]) =
        world_of([Body::fixed(Shape::tile_map([200, 20], [1.0; 2], &[TileKind::full()], &tiles)?)]);
    let riders: Vec<_> = (0..100).map(|i| world.insert(ball_at(0.4, 2.0 * i as f32 + 0.5, 1.3)).unwrap()).collect();
    assert_eq!(world.step().contacts(), 100);

    world.edit_shape(map, |shape| shape.set_tile([100, 15], Tile::new(0)))?;
    let report = world.step();
    assert_eq!((report.changed(), report.contacts()), (0, 100));
    world.edit_shape(map, |shape| shape.set_tile([100, 0], Tile::EMPTY))?;
    assert!(world.clone().step().changed() <= 4);
    assert_step(&mut world, &[], &[[map, riders[50]]]);
    Ok(())
}

#[test]
fn an_edit_of_a_tile_changes_the_way_out_for_a_body_that_is_buried_far_from_it() -> Outcome {
    let solid = Shape::tile_map([41, 41], [1.0; 2], &[TileKind::full()], &[Tile::new(0); 41 * 41])?;
    let (mut world, [map, buried]) = world_of([Body::fixed(solid), ball_at(0.25, 20.5, 20.5)]);
    world.step();
    world.edit_shape(map, |shape| shape.set_tiles(&Shape::rect(41.0, 24.0)?, [20.5, 41.0], Tile::EMPTY))?;
    world.step();
    let contact = world.contact_between(map, buried).unwrap();
    assert_eq!((contact.normal(), contact.depth()), ([0.0, 1.0], 8.75));
    Ok(())
}

#[test]
fn an_edit_of_a_tile_can_bury_a_body_deeper_than_its_margin_forgives() -> Outcome {
    let mut tiles = vec![Tile::EMPTY; 60 * 60];
    tiles[..60 * 30].fill(Tile::new(0));
    let map = Shape::tile_map([60, 60], [1.0; 2], &[TileKind::full()], &tiles)?;
    let (mut world, [map, point]) = world_of([Body::fixed(map), ball_at(0.0, 30.5, 22.5).margin(-8.0)]);
    assert_step(&mut world, &[], &[]);
    world.edit_shape(map, |shape| shape.set_tiles(&Shape::rect(60.0, 3.0)?, [30.0, 31.5], Tile::new(0)))?;
    assert_step(&mut world, &[[map, point]], &[]);
    Ok(())
}

#[test]
fn a_filter_can_skip_one_way_tiles_and_chains_or_heed_their_sides() -> Outcome {
    let kinds = [TileKind::full(), TileKind::full().one_way([0.0, 1.0])];
    let rows = [Tile::new(0), Tile::EMPTY, Tile::new(1), Tile::EMPTY, Tile::new(0)].map(|tile| [tile; 4]);
    let (world, _) = world_of([Body::fixed(Shape::tile_map([4, 5], [16.0; 2], &kinds, rows.as_flattened())?)]);
    let (all, heeding, without) =
        (Filter::default(), Filter::default().heeding_one_way(), Filter::default().without_one_way());
    for (filter, heights) in [(all, [32.0, 48.0]), (heeding, [64.0, 48.0]), (without, [64.0, 16.0])] {
        for ((y, way), height) in [(24.0, 90.0), (56.0, -90.0)].into_iter().zip(heights) {
            let casts =
                [block([6.0; 2]), ball(3.0)].map(|shape| world.cast_shape(&shape, [32.0, y], [0.0, way], filter));
            for hit in casts.into_iter().chain([world.cast_ray([32.0, y], [0.0, way], filter)]).map(Option::unwrap) {
                assert_eq!((hit.point()[1], hit.is_one_way()), (height, (32.0..=48.0).contains(&height)));
            }
        }
        assert_eq!(world.overlapping(&block([6.0; 2]), [32.0, 40.0], filter).len(), usize::from(filter == all));
        assert_eq!(world.cast_shape(&ball(3.0), [8.0, 50.0], [40.0, 0.0], filter).is_some(), filter == all);
    }

    let (world, _) = world_of([Body::fixed(Shape::chain(&[[-9.0, 0.0], [9.0, 0.0]])?.one_sided()?)]);
    let hits = [all, heeding, without]
        .map(|filter| world.cast_ray([0.0, 4.0], [0.0, -8.0], filter).map(|hit| hit.is_one_way()));
    assert_eq!(hits, [Some(true), Some(true), None]);
    Ok(())
}
