//! What only 2D has, and then what both have.

#[path = "both/mod.rs"]
mod both;

use super::{Outcome, all, assert_near};
use raak as api;
use raak::{Crossing, Error, ErrorKind, Layers, Pose, Shape, Tile, TileKind, contains_point, segment_crossing};
use std::f32::consts::FRAC_PI_2;
use std::hash::Hash;

type Array = [f32; 2];

fn xy(x: f32, y: f32) -> Array {
    [x, y]
}

fn tuple(x: f32, y: f32) -> (f32, f32) {
    (x, y)
}

fn ball(radius: f32) -> Result<Shape, Error> {
    Shape::circle(radius)
}

fn block(width: f32, height: f32) -> Result<Shape, Error> {
    Shape::rect(width, height)
}

/// A quarter turn from +x to +y.
fn turned(position: impl Into<Array>) -> Pose {
    Pose::new(position, FRAC_PI_2)
}

/// Converts as the vectors of any version of glam do.
#[derive(Clone, Copy)]
struct Vector(Array);

impl From<Vector> for Array {
    fn from(vector: Vector) -> Self {
        vector.0
    }
}

implements! {
    Crossing: [Copy + PartialEq];
    Tile: [Copy + Default + Eq + Hash];
    TileKind: [Clone + PartialEq];
}

const SQUARE: [Array; 4] = [[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]];
const HOLE: [Array; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

fn size(shape: Result<Shape, Error>) -> Array {
    shape.unwrap().bounds(Pose::IDENTITY).size()
}

#[test]
fn literals_need_no_types() -> Outcome {
    let mut world = raak::World::new();
    let id = world.insert(raak::Body::new(Shape::polygon(&[(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)])?).at((1.0, 2.0)))?;
    world.set_pose(id, (3.0, 4.0))?;
    world.teleport(id, [5.0, 6.0])?;
    assert_eq!(world.pose(id), Some(Pose::new((5.0, 6.0), 0.0)));
    assert!(raak::overlaps(&Shape::circle(1.0)?, [0.0, 0.0], &Shape::rect(1.0, 1.0)?, (1.0, 0.0)));
    Ok(())
}

#[test]
fn a_pose_has_an_angle() {
    let pose: Pose = Pose::from_cos_sin(Vector([1.0, 2.0]), [0.0, 1.0]);
    assert_eq!((pose, pose.cos_sin()), (turned((1.0, 2.0)), xy(0.0, 1.0)));
    assert_eq!(Pose::from_cos_sin([1.0, 2.0], Vector([0.0, 1.0])), pose);
    assert_near([pose.angle()], [FRAC_PI_2]);
}

fn lists_of<P: Copy + Into<Array>>(point: fn(Array) -> P) {
    let (array, list): ([P; 4], Vec<P>) = (SQUARE.map(point), SQUARE.map(point).to_vec());
    let hole: [P; 4] = HOLE.map(point);
    for shape in [
        Shape::polygon(&array),
        Shape::polygon(&list),
        Shape::polygon(&list[1..]),
        Shape::hull(&list),
        Shape::rounded_polygon(&hole, 1f32),
        Shape::outline(&array),
        Shape::outline(&list),
        Shape::outline_with_holes(&array, &[hole]),
        Shape::outline_with_holes(&list, &[&hole]),
        Shape::outline_with_holes(&list, &[&hole[..]]),
        Shape::outline_with_holes(&list, &[hole.to_vec()]),
        Shape::outline_with_holes(&list, &Vec::<Vec<P>>::new()),
        Shape::outline_with_holes(&array, &[] as &[&[P]]),
        Shape::chain(&list),
        Shape::closed_chain(&array).and_then(|chain| chain.one_sided()),
    ] {
        assert_eq!(size(shape), [4.0, 4.0]);
    }
}

#[test]
fn a_list_holds_any_kind_of_point() {
    lists_of(|point| point);
    lists_of(|[x, y]| (x, y));
    lists_of(Vector);
}

#[test]
fn outlines_and_ellipses() -> Outcome {
    let pieces: Vec<Shape> = Shape::outline_with_holes(&SQUARE, &[HOLE])?.convex_pieces();
    assert!(pieces.len() >= 4 && !pieces.iter().any(|piece| contains_point(piece, [0.0; 2], [0.0; 2])));
    assert_near(size(Shape::ellipse(4f32, 2f32, 0.001f32)), [4.0, 2.0]);

    let dented = [[0.0, 0.0], [4.0, 0.0], [1.0, 1.0], [0.0, 4.0]];
    assert_eq!(Shape::polygon(&dented).unwrap_err().kind(), ErrorKind::NotConvex);
    let crossed = [SQUARE[0], SQUARE[2], SQUARE[1], SQUARE[3]];
    assert_eq!(Shape::outline(&crossed).unwrap_err().kind(), ErrorKind::SelfCrossing);
    assert_eq!(Shape::point().one_sided().unwrap_err().kind(), ErrorKind::WrongShape);
    Ok(())
}

#[test]
fn segments_cross_or_share_a_stretch() {
    let crossing = segment_crossing([0.0, 0.0], (2.0, 0.0), Vector([1.0, -1.0]), [1.0, 1.0]);
    assert_eq!(crossing, Some(Crossing::Point(xy(1.0, 0.0))));
    let shared = segment_crossing(Vector([0.0, 0.0]), [2.0, 0.0], [1.0, 0.0], (3.0, 0.0));
    assert_eq!(shared, Some(Crossing::Stretch(xy(1.0, 0.0), xy(2.0, 0.0))));
}

#[test]
fn tile_maps_and_masks() -> Outcome {
    const FLIPPED: Tile = Tile::new(1u32).flip_x().flip_y().transpose();
    const KIND: Option<u32> = FLIPPED.kind();
    const FULL: TileKind = TileKind::full();
    let kinds = [
        FULL.value(7u64),
        TileKind::new(Shape::circle(0.5)?).one_way(Vector([0.0, 1.0])),
        FULL.sensor().layers(Layers::new(1, 2)).layers([1u32, 2]),
    ];
    let mut map = Shape::tile_map([2u32, 1], Vector([2.0, 2.0]), &kinds, &[Tile::new(0), Tile::EMPTY])?;
    assert_eq!((map.cell_counts(), map.cell_of_part(1u32)), (Some([2u32, 1]), Some([1u32, 0])));
    assert_eq!((map.cell_at((3.0, 1.0)), map.tile_value([0u32, 0])), (Some([1u32, 0]), Some(7u64)));
    let () = map.set_tile([1u32, 0], FLIPPED)?;
    assert_eq!((map.tile([1u32, 0]), KIND), (Some(FLIPPED), Some(1)));
    assert_eq!(map.set_tile([2, 0], FLIPPED).unwrap_err().kind(), ErrorKind::OutOfRange);

    let mut mask = Shape::pixel_mask([2u32, 1], &[255u8, 0], 128u8, 1u32)?;
    assert_eq!(mask.set_tiles(&Shape::circle(9.0)?, (0.0, 0.0), Tile::EMPTY)?, 1usize);
    Ok(())
}
