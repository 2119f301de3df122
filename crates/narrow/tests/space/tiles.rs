//! Tile maps, held against a list of cells and against the compound of the same shapes.

use crate::casts::check_stop;
use crate::model::{Body, Model, Setting, for_all};
use fastrand::Rng;
use glam::{Mat3, Quat, UVec3, Vec3};
use raak_narrow::ErrorKind;
use raak_narrow::d3::{self, D3, Pose, Shape, Tile, TileKind};
use raak_narrow::internal::{Geometry, Placed, Select};

const ORIGIN: [f32; 3] = [0.0; 3];
const STONE: Tile = Tile::new(0);

fn cells([nx, ny, nz]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..nx * ny * nz).map(move |k| [k % nx, k / nx % ny, k / nx / ny])
}

pub fn map_of(counts: [u32; 3], kinds: &[TileKind], tile: impl FnMut([u32; 3]) -> Tile) -> Shape {
    Shape::tile_map(counts, [1.0; 3], kinds, &cells(counts).map(tile).collect::<Vec<_>>()).unwrap()
}

/// A tile after some flips and turns, and the map of space that those make.
fn turned(rng: &mut Rng, kind: u32) -> (Tile, Mat3) {
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    (0..rng.u8(..4)).fold((Tile::new(kind), Mat3::IDENTITY), |(tile, so_far), _| {
        let (tile, [x, y, z]) = [
            (tile.flip_x(), [-x, y, z]),
            (tile.flip_y(), [x, -y, z]),
            (tile.flip_z(), [x, y, -z]),
            (tile.transpose(), [y, x, z]),
            (tile.turn_x(), [x, z, -y]),
            (tile.turn_y(), [-z, y, x]),
            (tile.turn_z(), [y, -x, z]),
        ][rng.usize(..7)];
        (tile, Mat3::from_cols(x, y, z) * so_far)
    })
}

/// A map, and the compound that has a hull for each piece of each tile.
struct Twins {
    map: Body,
    compound: Shape,
    /// For each part of the compound, that of the map.
    parts: Vec<u32>,
    middle: Vec3,
}

fn twins(setting: &Setting, rng: &mut Rng) -> Twins {
    let corners = |min: Vec3, max: Vec3| -> Vec<_> {
        cells([2; 3]).map(|at| min + (max - min) * UVec3::from(at).as_vec3()).collect()
    };
    let (low, high) = (Vec3::splat(-0.5), Vec3::splat(0.5));
    let slab = corners(low, high.with_y(0.0));
    let ramp = corners(low, high).into_iter().filter(|it| it.y <= it.x).collect();
    let post = corners(Vec3::new(-0.25, -0.5, 0.0), Vec3::new(0.25, 1.0, 0.25));
    let stairs = vec![slab.clone(), corners(Vec3::new(0.0, 0.0, -0.5), high)];
    let forms = [vec![corners(low, high)], vec![slab], vec![ramp], stairs, vec![post]];
    let forms = &forms[..[1, 1, 4, 5][rng.usize(..4)]];

    let size = setting.unit * if rng.bool() { Vec3::ONE } else { Vec3::new(1.0, 0.5, 2.0) };
    let shape = |form: &[Vec<Vec3>], turn: Mat3| {
        let hull = |points: &Vec<Vec3>| Shape::hull(&points.iter().map(|&it| turn * it * size).collect::<Vec<_>>());
        Shape::compound(&form.iter().map(|points| (hull(points).unwrap(), ORIGIN)).collect::<Vec<_>>()).unwrap()
    };
    let shaped = forms[1..].iter().map(|form| TileKind::new(shape(form, Mat3::IDENTITY)));
    let kinds: Vec<_> = [TileKind::full()].into_iter().chain(shaped).collect();
    let mut counts = [(); 3].map(|()| rng.u32(1..4));
    counts[rng.usize(..3)] = rng.u32(1..20);
    let (mut tiles, mut leaves, mut parts, share) = (Vec::new(), Vec::new(), Vec::new(), rng.f32());
    for (at, part) in cells(counts).zip(0..) {
        let kind = rng.usize(..forms.len());
        let (tile, turn) = turned(rng, kind as u32);
        let is_full = part == 0 || rng.f32() < share;
        tiles.push(if is_full { tile } else { Tile::EMPTY });
        leaves.extend(is_full.then(|| (shape(&forms[kind], turn), (UVec3::from(at).as_vec3() + 0.5) * size)));
        parts.extend(is_full.then_some(part));
    }
    let scale = [Vec3::ONE, Vec3::ONE, Vec3::new(-2.0, 2.0, 2.0), Vec3::new(0.5, 1.0, -2.0)][rng.usize(..4)];
    let [shape, compound] = [Shape::tile_map(counts, size, &kinds, &tiles), Shape::compound(&leaves)]
        .map(|shape| shape.and_then(|shape| shape.scaled(scale)).unwrap());
    let pose = if rng.bool() { setting.pose(rng, 1.0) } else { setting.centre.into() };
    let somewhere = UVec3::from(counts.map(|count| rng.u32(..=count))).as_vec3() * size * scale;
    let middle = Quat::from_array(pose.rotation()) * somewhere + Vec3::from(pose.position());
    // Far from the origin, rounding decides whether a ray from a corner of the grid clips it or only grazes it.
    let aside = if setting.centre == Vec3::ZERO { Vec3::ZERO } else { setting.vector(rng, 0.5) };
    let middle = if setting.lattice { middle.round() } else { middle + aside };
    Twins { map: Body { shape, pose, model: Model::of([]) }, compound, parts, middle }
}

#[test]
fn a_map_is_as_near_as_the_compound_of_its_tiles() {
    for_all(40, |setting, rng| {
        let Twins { map, compound, middle, .. } = twins(setting, rng);
        for _ in 0..10 {
            let a = Setting { centre: middle, ..*setting }.body(rng, 3.0);
            let [own, due] = [&map.shape, &compound].map(|shape| d3::distance(&a.shape, a.pose, shape, map.pose));
            assert!(f64::from(own - due).abs() < 4.0 * setting.fine(), "{own} {due} {a:?} {map:?}");
            let [own, due] = [&map.shape, &compound].map(|shape| d3::contact(&a.shape, a.pose, shape, map.pose));
            assert_eq!(own.is_some(), d3::overlaps(&a.shape, a.pose, &map.shape, map.pose), "{a:?} {map:?}");
            if own.is_some() != due.is_some() {
                assert!(f64::from(own.or(due).unwrap().depth()) < setting.fine(), "{own:?} {due:?} {a:?} {map:?}");
            }
        }
    });
}

#[test]
fn a_cast_stops_where_it_does_on_the_compound_of_the_tiles() {
    for_all(40, |setting, rng| {
        let Twins { map, compound, parts, middle } = twins(setting, rng);
        let around = Setting { centre: middle, ..*setting };
        for round in 0..40 {
            let a = if round < 8 { around.body(rng, 6.0) } else { Body::point(around.pose(rng, 6.0)) };
            let delta = (middle - Vec3::from(a.pose.position()) + setting.vector(rng, 2.0)) * 2.0;
            let [own, due] = [&map.shape, &compound].map(|it| d3::cast_shape(&a.shape, a.pose, delta, it, map.pose));
            let scene = || format!("{own:?} {due:?} {a:?} {delta} {map:?}");
            assert_eq!(own.map(|hit| hit.started_inside()), due.map(|hit| hit.started_inside()), "{}", scene());
            let Some((own, due)) = own.zip(due).filter(|(own, _)| !own.started_inside()) else { continue };
            let late = f64::from((own.time() - due.time()) * delta.dot(own.normal().into()));
            assert!(late.abs() < 2.0 * setting.coarse(), "{}", scene());
            check_stop(setting, &own, &a, delta, &map);
            let cast = |limit| D3::cast_shape(a.placed(), delta, map.placed(), limit);
            assert_eq!(cast(own.time()), cast(1.0), "{}", scene());
            if round >= 8 && !setting.lattice && setting.centre == Vec3::ZERO && a.pose.position() != middle.to_array()
            {
                assert!(Vec3::from(own.normal()).distance(due.normal().into()) < 1e-5, "{}", scene());
                assert!(own.part() == parts[due.part() as usize] || own.time() == due.time(), "{}", scene());
            }
        }
    });
}

#[test]
fn edits_give_the_map_that_is_built_from_the_same_tiles_and_leave_clones_alone() {
    let kinds: Vec<_> = (0..40).map(|value| TileKind::full().value(100 + value)).collect();
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let counts = [rng.u32(1..20), rng.u32(1..11), rng.u32(1..11)];
        let mut map = Shape::tile_map(counts, [1.0; 3], &kinds, &[]).unwrap();
        let mut tiles = vec![Tile::EMPTY; cells(counts).count()];
        for _ in 0..6 {
            let (before, old, (style, most)) = (map.clone(), tiles.clone(), (rng.u8(..4), rng.u32(1..40)));
            for (at, known) in cells(counts).zip(&mut tiles) {
                let kind = rng.u32(..most);
                *known = [Tile::EMPTY, STONE, turned(rng, kind).0, *known]
                    [usize::from(if rng.u32(..most) == 7 { 2 } else { style })];
                map.set_tile(at, *known).unwrap();
            }
            let built = Shape::tile_map(counts, [1.0; 3], &kinds, &tiles).unwrap();
            assert_eq!((&map, D3::fingerprint(&map)), (&built, D3::fingerprint(&built)));
            assert_eq!(
                (map == before, D3::fingerprint(&map) == D3::fingerprint(&before)),
                (tiles == old, tiles == old)
            );
            for (at, part) in cells(counts).zip(0..) {
                assert_eq!([map.tile(at), before.tile(at)], [Some(tiles[part]), Some(old[part])]);
                assert_eq!(map.tile_value(at), tiles[part].kind().map(|kind| 100 + u64::from(kind)));
                assert_eq!(map.cell_of_part(part as u32), Some(at));
            }
            #[cfg(feature = "serde")]
            assert_eq!(postcard::from_bytes::<Shape>(&postcard::to_allocvec(&map).unwrap()).unwrap(), map);
        }
    }
}

#[test]
fn a_floor_of_tiles_has_no_ghost_edges() {
    let floor = map_of([20, 2, 20], &[TileKind::full()], |_| STONE);
    let rng = &mut Rng::with_seed(1);
    for shape in [Shape::cuboid(1.0, 1.0, 1.0), Shape::sphere(0.5), Shape::cylinder(0.5, 1.0)].map(Result::unwrap) {
        for _ in 0..100 {
            let [x, z] = [(); 2].map(|()| rng.u32(4..36) as f32 * 0.5 + [0.0, 0.01, -0.01][rng.usize(..3)]);
            let sunk = d3::contact(&floor, ORIGIN, &shape, [x, 2.375, z]).unwrap();
            assert_eq!(sunk.normal(), [0.0, 1.0, 0.0], "{shape:?} {x} {z}");
            assert!((sunk.depth() - 0.125).abs() < 1e-6);
            assert_eq!(d3::cast_shape(&shape, [x, 2.5, z], [10.0 - x, 0.0, 10.0 - z], &floor, ORIGIN), None);
        }
    }
    assert!(
        d3::contains_point(&floor, ORIGIN, [8.0, 1.0, 8.0]) && !d3::contains_point(&floor, ORIGIN, [8.0, 2.0, 8.0])
    );
}

#[test]
fn a_hit_names_its_cell_and_its_face_in_the_maps_own_axes() {
    let map = map_of([3, 3, 4], &[TileKind::full()], |at| if at == [1, 2, 1] { STONE } else { Tile::EMPTY });
    let map = map.scaled([-2.0, 1.0, 3.0]).and_then(|map| map.offset([5.0, 0.0, 0.0])).unwrap();
    let pose = Pose::from_axis_angle([1.0, 2.0, 3.0], [1.0, 2.0, 0.5], 1.0);
    let to_world = |place: Vec3| Vec3::from(pose.to_world(place * Vec3::new(-2.0, 1.0, 3.0) + Vec3::X * 5.0));
    for way in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let middle = Vec3::new(1.5, 2.5, 1.5);
        let from = to_world(middle + 5.0 * way);
        let hit = d3::cast_ray(from, to_world(middle) - from, &map, pose).unwrap().tile(&map, pose).unwrap();
        assert_eq!((hit.cell(), hit.face()), ([1, 2, 1], way.to_array().map(|step| step as i32)));
        assert_eq!(hit.neighbour(), (way != Vec3::Y).then(|| (middle + way).as_uvec3().into()));
    }
    assert_eq!([[2.0, 2.5, 4.0], [5.5, 2.5, 4.0]].map(|point| map.cell_at(point)), [Some([1, 2, 1]), None]);
}

#[test]
fn only_the_selected_tiles_are_there() {
    let kinds = [TileKind::full(), TileKind::full().sensor(), TileKind::full().one_way([0.0, 2.0, 0.0])];
    let pool = map_of([1, 3, 1], &kinds, |[_, y, _]| [STONE, Tile::new(1), Tile::new(2).turn_z()][y as usize]);
    for x in [0.5, 1.0] {
        let hit = |select| {
            D3::cast_ray(
                Vec3::new(x, -1.0, 0.5),
                Vec3::Y * 8.0,
                Placed { shape: &pool, pose: Pose::IDENTITY, select },
                1.0,
            )
        };
        assert_eq!([Select::Plain, Select::Region(1)].map(|it| hit(it).unwrap().time), [0.125, 0.25]);
    }
    assert_eq!(D3::regions(&pool).iter().map(|it| (it.tag, it.sensor)).collect::<Vec<_>>(), [(1, true)]);
    assert_eq!([0, 2].map(|part| D3::one_way(&pool, part)), [None, Some(-Vec3::X)]);
}

#[test]
fn a_brush_sets_the_cells_whose_middles_it_holds() {
    let mut map = map_of([12; 3], &[TileKind::full()], |_| STONE).offset([-6.0; 3]).unwrap();
    let is_inside = |at: [u32; 3]| (UVec3::from(at).as_vec3() - 5.5).distance(Vec3::new(4.0, 0.3, -1.0)) < 3.3;
    let changed = map.set_tiles(&Shape::sphere(3.3).unwrap(), [4.0, 0.3, -1.0], Tile::EMPTY).unwrap();
    assert_eq!(changed, cells([12; 3]).filter(|&at| is_inside(at)).count());
    assert!(cells([12; 3]).all(|at| (map.tile(at) == Some(Tile::EMPTY)) == is_inside(at)));
}

#[test]
fn the_largest_map_is_crossed_by_a_ray_and_keeps_its_box_when_edited() {
    let mut map = Shape::tile_map([65_536, 64, 64], [0.5; 3], &[TileKind::full()], &[]).unwrap();
    let (ball, pose) = (Shape::sphere(1.0).unwrap(), Pose::from_axis_angle(ORIGIN, [1.0, 1.0, 0.0], 1.0));
    let bounds = map.bounds(pose);
    assert_eq!(d3::closest_points(&ball, ORIGIN, &map, ORIGIN), None);
    map.set_tile([65_535, 63, 63], STONE).unwrap();
    for y in [31.75, 31.5] {
        let hit = d3::cast_ray([-0.5, y, 31.75], [65_536.0, 0.0, 0.0], &map, ORIGIN).unwrap();
        assert_eq!((hit.time(), hit.part()), (0.5, (1 << 28) - 1));
    }
    assert_eq!(d3::distance(&ball, [0.0, 31.75, 31.75], &map, ORIGIN), 32_766.5);
    assert_eq!(map.bounds(pose), bounds);
}

#[test]
fn bad_maps_and_edits_are_refused_by_name() {
    use ErrorKind::*;
    fn refused<T: std::fmt::Debug>(result: Result<T, raak_narrow::Error>, kind: ErrorKind, words: &str) {
        let error = result.unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    }
    let (full, ball) = ([TileKind::full()], Shape::sphere(0.1).unwrap());
    let of_kind = |kind| Shape::tile_map([1024, 256, 1024], [1.0; 3], &[kind], &[]);
    let mut map = of_kind(TileKind::full()).unwrap();
    refused(Shape::tile_map([1, 0, 1], [1.0; 3], &full, &[]), InvalidValue, "0 cells along y");
    refused(Shape::tile_map([u32::MAX; 3], [1.0; 3], &full, &[]), LimitExceeded, "cells along x");
    refused(Shape::tile_map([65_536; 3], [1.0; 3], &full, &[]), LimitExceeded, "268435456");
    refused(Shape::tile_map([2; 3], [1.0, 1.0, f32::NAN], &full, &[]), NotFinite, "tile size z");
    refused(Shape::tile_map([2; 3], [1e9; 3], &full, &[]), LimitExceeded, "last corner");
    refused(Shape::tile_map([2; 3], [1.0; 3], &full, &[STONE]), InvalidValue, "1 tiles; use 8");
    refused(Shape::tile_map([1; 3], [1.0; 3], &full, &[Tile::new(u32::MAX)]), OutOfRange, "kind 4294967295");
    refused(Shape::tile_map([1; 3], [1.0; 3], &vec![TileKind::full(); 8192], &[]), LimitExceeded, "8192 kinds");
    refused(of_kind(TileKind::new(map.clone())), WrongShape, "shape of a tile");
    refused(of_kind(TileKind::new(Shape::sphere(17.0).unwrap())), LimitExceeded, "sticks out");
    refused(of_kind(TileKind::full().one_way(ORIGIN)), InvalidValue, "one-way");
    refused(
        of_kind(TileKind::new(Shape::compound(&vec![(ball.clone(), ORIGIN); 17]).unwrap())),
        LimitExceeded,
        "most 16",
    );
    refused(Shape::compound(&[(map.clone(), ORIGIN)]), WrongShape, "part 0 is a tile map");
    refused(map.set_tile([0, 256, 0], STONE), OutOfRange, "[0, 256, 0]");
    refused(map.set_tile([0; 3], Tile::new(1)), OutOfRange, "kind 1");
    refused(ball.clone().set_tile([0; 3], STONE), WrongShape, "Shape::tile_map");
    assert_eq!(map, of_kind(TileKind::full()).unwrap());
}

#[cfg(feature = "serde")]
#[test]
fn a_saved_map_loads_alike_and_broken_cells_are_refused() {
    for_all(5, |setting, rng| {
        let map = twins(setting, rng).map.shape;
        let loaded: Shape = serde_json::from_str(&serde_json::to_string(&map).unwrap()).unwrap();
        assert_eq!((&loaded, D3::fingerprint(&loaded)), (&map, D3::fingerprint(&map)));
    });
    let text = |cells: &str| {
        let kind = r#"{"shape":null,"one_way":null,"value":0,"sensor":false,"layers":null}"#;
        let map = format!(r#""counts":[10,1,1],"tile_size":[1.0,1.0,1.0],"kinds":[{kind}],"cells":[{cells}]"#);
        format!(r#"{{"form":{{"tile_map":{{{map}}}}},"offset":null}}"#)
    };
    let map = map_of([10, 1, 1], &[TileKind::full()], |[x, ..]| if x < 9 { STONE } else { Tile::EMPTY });
    assert_eq!(serde_json::to_string(&map).unwrap(), text("1,512,1,1,512,1,0"));
    for cells in ["", "1,512", "512,0", "1024", "513", "2", "1,512,1,3,512"] {
        assert!(serde_json::from_str::<Shape>(&text(cells)).is_err(), "{cells}");
    }
}

#[test]
fn a_ray_from_the_surface_hits_if_it_goes_in_even_along_a_seam() {
    let map = map_of([4; 3], &[TileKind::full()], |_| STONE);
    let is_within = |point: Vec3| point.cmpgt(Vec3::ZERO).all() && point.cmplt(Vec3::splat(4.0)).all();
    for from in cells([5; 3]).map(|at| UVec3::from(at).as_vec3()).filter(|&from| !is_within(from)) {
        for delta in cells([3; 3]).map(|way| (UVec3::from(way).as_vec3() - 1.0) * Vec3::new(0.5, 2.0, 1.0)) {
            let hit = d3::cast_ray(from, delta, &map, ORIGIN).map(|hit| (hit.time(), hit.started_inside()));
            assert_eq!(hit, is_within(from + delta * 0.25).then_some((0.0, false)), "{from} {delta}");
        }
    }
    let chequer = map_of([2; 3], &[TileKind::full()], |[x, y, _]| if x == y { STONE } else { Tile::EMPTY });
    let time = |delta: [f32; 3]| d3::cast_ray([1.0; 3], delta, &chequer, ORIGIN).map(|hit| hit.time());
    assert_eq!([time([-1.0, -2.0, 0.0]), time([1.0, -2.0, 0.0])], [Some(0.0), None]);
}

#[test]
fn a_ray_from_within_rounding_of_a_hollow_corner_stops_clear() {
    // Two empty cells meet only at the middle of the map.
    let map = map_of([2; 3], &[TileKind::full()], |[x, y, z]| if x == y && z == 1 { Tile::EMPTY } else { STONE });
    let (mut rng, mut stops) = (Rng::with_seed(0), 0);
    for _ in 0..500 {
        let pose = Pose::from_axis_angle([(); 3].map(|()| 4.0 * rng.f32()), Vec3::Y, 6.0 * rng.f32());
        let (corner, delta) = (pose.to_world([1.0; 3]), [(); 3].map(|()| rng.f32() - 0.5));
        let hit = d3::cast_shape(&Shape::point(), corner, delta, &map, pose).filter(|hit| !hit.started_inside());
        if let Some(hit) = hit {
            assert!(!d3::overlaps(&Shape::point(), hit.position(), &map, pose), "{hit:?} {pose:?} {delta:?}");
            stops += 1;
        }
    }
    assert!(stops > 100, "{stops}");
}
