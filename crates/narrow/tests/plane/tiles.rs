use crate::model::{assert_near, for_seeds};
use crate::outlines::{edges, traced_area};
use raak_narrow::ErrorKind;
use raak_narrow::d2::*;
use raak_narrow::internal::{Geometry, Placed, Select};

fn slope() -> TileKind {
    TileKind::new(Shape::polygon(&[[-1.0, -0.5], [1.0, -0.5], [1.0, 0.5]]).unwrap())
}

/// Rows from the top, of cells 2 by 1: `.` is empty, and a digit is a kind.
fn map_of(kinds: &[TileKind], rows: &[&str]) -> Shape {
    let tiles: Vec<_> = rows
        .iter()
        .rev()
        .flat_map(|row| row.chars())
        .map(|cell| cell.to_digit(10).map_or(Tile::EMPTY, Tile::new))
        .collect();
    Shape::tile_map([rows[0].len() as u32, rows.len() as u32], [2.0, 1.0], kinds, &tiles).unwrap()
}

#[test]
fn a_map_overlaps_and_stops_what_its_tiles_do() {
    let sticking_out = TileKind::new(Shape::rect(1.0, 3.0).unwrap().offset([0.5, 1.0]).unwrap());
    let kinds = [
        TileKind::full(),
        slope(),
        TileKind::full().one_way([0.0, 1.0]),
        TileKind::new(Shape::circle(0.5).unwrap()),
        sticking_out,
    ];
    for_seeds(3_000, |dice| {
        let (used, share) = (dice.rng.u32(1..=5), dice.rng.f32());
        let flips = [Tile::flip_x, Tile::flip_y, Tile::transpose];
        let tiles = [0; 48].map(|_| {
            if dice.rng.f32() < share {
                flips[dice.rng.usize(..3)](Tile::new(dice.rng.u32(..used)))
            } else {
                Tile::EMPTY
            }
        });
        let map =
            Shape::tile_map([6, 8], [2.0, 1.0], &kinds[..used as usize], &tiles).unwrap().offset([-6.0, -4.0]).unwrap();
        let (pieces, other) = (map.convex_pieces(), dice.model());
        let has_width = edges(&other.shape).len() > 1;
        for _ in 0..if has_width || !dice.lattice { 8 } else { 0 } {
            let (pose, delta) = (dice.pose(9), dice.point(14));
            let context = (&other.shape, pose, delta, tiles.map(|tile| tile.kind().map_or(9, |kind| kind)));
            let gap = |target| {
                contact(&other.shape, pose, target, [0.0; 2])
                    .map_or_else(|| distance(&other.shape, pose, target, [0.0; 2]), |overlap| -overlap.depth())
            };
            let (found, expected) = (gap(&map).min(99.0), pieces.iter().map(gap).fold(99.0, f32::min));
            assert_near(found.max(0.0), expected.max(0.0), &context);
            assert!(expected.abs() < 1e-5 || (found < 0.0) == (expected < 0.0), "{found} {expected} {context:?}");
            let time = |target| cast_shape(&other.shape, pose, delta, target, [0.0; 2]).map_or(2.0, |hit| hit.time());
            assert!(
                (time(&map) - pieces.iter().map(time).fold(2.0, f32::min)).abs() < 2e-4,
                "{} {context:?}",
                time(&map)
            );
        }
    });
}

#[test]
fn a_round_tile_holds_what_is_in_it_beside_a_block() {
    let map = map_of(&[TileKind::full(), TileKind::new(Shape::circle(1.5).unwrap())], &["10", "00"]);
    assert!(contains_point(&map, [0.0; 2], [1.9, 1.5]));
    for_seeds(4_000, |dice| {
        let (speck, at) = (Shape::circle(0.05 * dice.size(1)).unwrap(), [dice.size(4), dice.size(2) + 0.3]);
        let expected = map.convex_pieces().iter().any(|piece| overlaps(piece, [0.0; 2], &speck, at));
        assert!(!expected || overlaps(&map, [0.0; 2], &speck, at), "{speck:?} {at:?}");
    });
}

#[test]
fn flips_compose_in_the_order_given() {
    let corner = TileKind::new(Shape::rect(0.25, 0.125).unwrap().offset([0.75, 0.125]).unwrap());
    let middle = |tile| {
        let bounds =
            Shape::tile_map([1, 1], [2.0, 1.0], std::slice::from_ref(&corner), &[tile]).unwrap().convex_pieces()[0]
                .bounds([-1.0, -0.5]);
        [0, 1].map(|k| (bounds.min()[k] + bounds.max()[k]) / 2.0)
    };
    let tile = Tile::new(0);
    assert_eq!(
        [tile.flip_x(), tile.flip_y(), tile.transpose()].map(middle),
        [[-0.75, 0.125], [0.75, -0.125], [0.25, 0.375]]
    );
    assert_eq!([tile.transpose().flip_x(), tile.flip_x().transpose()].map(middle), [[-0.25, 0.375], [0.25, -0.375]]);
}

#[test]
fn a_hit_names_its_cell_and_the_games_value() {
    let map = map_of(&[TileKind::full().value(5), slope().value(9)], &["..1", "000"]);
    let cell = |x: f32| map.cell_of_part(cast_ray([x, 5.0], [0.0, -9.0], &map, [0.0; 2]).unwrap().part()).unwrap();
    assert_eq!([cell(3.0), cell(5.0)], [[1, 0], [2, 1]]);
    assert_eq!([[1, 0], [2, 1], [0, 1], [3, 0]].map(|cell| map.tile_value(cell)), [Some(5), Some(9), None, None]);
    assert_eq!((map.mirrored().cell_at([-5.0, 1.5]), map.cell_at([-0.1, 0.0])), (Some([2, 1]), None));
}

#[test]
fn a_region_is_a_solid_of_its_own() {
    let map =
        map_of(&[TileKind::full(), TileKind::full().sensor(), TileKind::full().layers([2, 3])], &["0110", "0000"]);
    assert_eq!(
        D2::regions(&map).iter().map(|region| (region.tag, region.sensor, region.layers)).collect::<Vec<_>>(),
        [(1, true, None), (2, false, Some([2, 3]))]
    );
    let sink = |select| {
        D2::cast_ray([3.0, 4.0].into(), [0.0, -4.0].into(), Placed { shape: &map, pose: Pose::IDENTITY, select }, 1.0)
            .map(|hit| hit.time)
    };
    assert_eq!(
        [Select::All, Select::Plain, Select::Region(1), Select::Region(2)].map(sink),
        [Some(0.5), Some(0.75), Some(0.5), None]
    );
}

#[test]
fn a_one_way_tile_hides_no_face_of_a_solid_one() {
    let (map, body) = (
        map_of(&[TileKind::full(), TileKind::full().one_way([0.0, 2.0])], &["1110", "1..."]),
        Shape::rect(0.5, 0.5).unwrap(),
    );
    let hits = |from: [f32; 2], delta: [f32; 2]| {
        let mut hits = Vec::new();
        D2::cast_parts(
            Placed::whole(&body, from.into()),
            delta.into(),
            Placed::whole(&map, Pose::IDENTITY),
            &mut |hit| {
                hits.extend((!hit.started_inside).then_some((
                    hit.parts[1],
                    hit.normal.to_array(),
                    hit.position.to_array(),
                )));
                1.0
            },
        );
        hits
    };
    assert_eq!(hits([3.0, 1.5], [5.5, 0.0]), [(7, [-1.0, 0.0], [5.75, 1.5])]);
    assert_eq!(hits([3.0, 2.0], [2.0, -0.25]), []);
    assert_eq!(hits([1.0, 1.5], [0.0, -1.0]), [(0, [0.0, 1.0], [1.0, 1.25])]);
    assert_eq!([6, 7].map(|part| D2::one_way(&map, part).map(|way| way.to_array())), [Some([0.0, 1.0]), None]);
}

#[test]
fn an_edit_shows_at_once_and_leaves_clones_alone() {
    for_seeds(20, |dice| {
        let (counts, kinds) = ([dice.rng.u32(9..70), dice.rng.u32(9..70)], [TileKind::full(), slope()]);
        let mut tiles = vec![Tile::new(0); (counts[0] * counts[1]) as usize];
        let build = |tiles: &[Tile]| Shape::tile_map(counts, [2.0, 1.0], &kinds, tiles).unwrap();
        let (mut map, full) = (build(&tiles), build(&tiles));
        let before = map.clone();
        for tile in [Tile::EMPTY, Tile::new(1).flip_y(), Tile::new(0)].repeat(9) {
            let [x, y] = counts.map(|count| dice.rng.u32(..count));
            map.set_tile([x, y], tile).unwrap();
            tiles[(y * counts[0] + x) as usize] = tile;
            assert_eq!(contains_point(&map, [0.0; 2], [2.0 * x as f32 + 1.5, y as f32 + 0.5]), tile != Tile::EMPTY);
        }
        assert!(map == build(&tiles) && before == full && map != full);
        assert_eq!(D2::fingerprint(&map), D2::fingerprint(&build(&tiles)));
        assert_ne!(D2::fingerprint(&map), D2::fingerprint(&full));
        map.set_tiles(&Shape::circle(999.0).unwrap(), [0.0; 2], Tile::new(0)).unwrap();
        assert!(map == full && D2::fingerprint(&map) == D2::fingerprint(&full));
    });
}

#[test]
fn a_mask_is_solid_where_the_sprite_is_opaque_until_it_is_blasted() {
    let alpha: Vec<u8> = (0..25).map(|k| if k == 7 || k == 24 { 200 } else { 100 }).collect();
    assert_eq!(
        [1, 2, 5].map(|square| traced_area(&Shape::pixel_mask([5, 5], &alpha, 128, square).unwrap())),
        [2.0, 8.0, 25.0]
    );
    let mut ground = Shape::pixel_mask([300, 300], &[255; 90_000], 1, 1).unwrap();
    let buried = contact(&ground, [0.0; 2], &Shape::circle(9.0).unwrap(), [150.0, 170.0]).unwrap();
    assert_eq!((buried.normal(), buried.depth(), edges(&ground).len()), ([0.0, 1.0], 139.0, 1200));
    let blasted = ground.set_tiles(&Shape::circle(20.0).unwrap(), [150.0; 2], Tile::EMPTY).unwrap();
    assert_eq!(traced_area(&ground), (90_000 - blasted) as f64);
    assert_eq!(cast_ray([150.0; 2], [40.0, 0.0], &ground, [0.0; 2]).map(|hit| hit.time()), Some(0.5));
}

#[test]
fn a_long_ray_through_a_huge_map_finds_its_one_tile() {
    let mut map = Shape::tile_map([16_384; 2], [1.0; 2], &[TileKind::full()], &[]).unwrap();
    assert_eq!(distance(&map, [0.0; 2], &Shape::point(), [5.0; 2]), f32::INFINITY);
    map.set_tile([16_000; 2], Tile::new(0)).unwrap();
    assert_eq!(cast_ray([0.0; 2], [32_000.0; 2], &map, [0.0; 2]).map(|hit| hit.time()), Some(0.5));
    assert_eq!(distance(&map, [0.0; 2], &Shape::point(), [0.0, 16_000.0]), 16_000.0);
}

#[test]
fn bad_maps_and_edits_are_refused() {
    let (full, mut map) = ([TileKind::full()], map_of(&[slope()], &["0."]));
    let results = [
        (Shape::tile_map([2, 2], [1.0; 2], &full, &[Tile::EMPTY; 3]).map(drop), ErrorKind::InvalidValue),
        (Shape::tile_map([1, 1], [1.0; 2], &full, &[Tile::new(u32::MAX)]).map(drop), ErrorKind::OutOfRange),
        (Shape::tile_map([65_536; 2], [1.0; 2], &full, &[]).map(drop), ErrorKind::LimitExceeded),
        (Shape::tile_map([9, 9], [0.0, 1.0], &full, &[]).map(drop), ErrorKind::InvalidValue),
        (Shape::tile_map([9, 9], [0.01; 2], &[slope()], &[]).map(drop), ErrorKind::LimitExceeded),
        (Shape::tile_map([9, 9], [1.0; 2], &[slope().one_way([0.0; 2])], &[]).map(drop), ErrorKind::InvalidValue),
        (Shape::tile_map([9, 9], [1.0; 2], &[TileKind::new(map.clone())], &[]).map(drop), ErrorKind::WrongShape),
        (Shape::pixel_mask([9, 9], &[0; 80], 1, 1).map(drop), ErrorKind::InvalidValue),
        (map.set_tile([2, 0], Tile::EMPTY), ErrorKind::OutOfRange),
        (map.set_tile([1, 0], Tile::new(1)), ErrorKind::OutOfRange),
        (Shape::point().set_tile([0, 0], Tile::EMPTY), ErrorKind::WrongShape),
    ];
    for (result, kind) in results {
        assert_eq!(result.unwrap_err().kind(), kind);
    }
}
