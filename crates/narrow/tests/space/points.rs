//! Where the points of a contact with a shape of many parts lie.

use crate::model::{Setting, for_all};
use fastrand::Rng;
use raak_narrow::d3::{self, Manifold, Pose, Shape, Tile, TileKind};

/// Walls a few units across, of each kind that has parts.
fn level(setting: &Setting, rng: &mut Rng) -> Shape {
    let unit = setting.unit;
    let shape = match rng.u8(..3) {
        0 => {
            let tiles = [(); 16].map(|()| if rng.u8(..3) == 0 { Tile::EMPTY } else { Tile::new(0) });
            Shape::tile_map([4, 2, 2], [unit; 3], &[TileKind::full()], &tiles)
        }
        1 => Shape::height_field(&[(); 16].map(|()| setting.vector(rng, 1.0).x + unit), 4, [unit; 2]),
        _ => Shape::compound(&[(); 4].map(|()| (setting.shape(rng).0, setting.vector(rng, 1.0) + unit))),
    };
    shape.and_then(|shape| shape.offset([-unit; 3])).unwrap()
}

#[track_caller]
fn assert_halfway(found: Manifold, shapes: [(&Shape, Pose); 2], rounding: f64) {
    for (point, (shape, pose)) in found.points().flat_map(|point| shapes.map(|it| (point, it))) {
        let beyond = d3::distance(shape, pose, &Shape::point(), point.position()) - 0.5 * point.depth();
        assert!(f64::from(beyond) <= rounding, "{found:?} is {beyond} too far from one of {shapes:?}");
    }
}

#[test]
fn a_point_lies_halfway_between_the_surfaces_however_deep_they_overlap() {
    for_all(2_000, |setting, rng| {
        let a = if rng.u8(..4) == 0 { level(setting, rng) } else { setting.shape(rng).0 };
        let (b, pose_a, pose_b) = (level(setting, rng), setting.pose(rng, 2.0), setting.pose(rng, 1.0));
        if let Some(found) = d3::contact(&a, pose_a, &b, pose_b) {
            assert_halfway(found, [(&a, pose_a), (&b, pose_b)], setting.coarse());
        }
    });
}

#[test]
fn a_sheet_in_a_seam_is_met_where_it_goes_in() {
    let map = Shape::tile_map([2, 1, 1], [2.0; 3], &[TileKind::full()], &[Tile::new(0); 2]).unwrap();
    let sheet = Shape::cuboid(0.0, 4.0, 8.0).unwrap();
    for x in [2f32.next_down(), 2.0, 2f32.next_up()] {
        for pose in [-2.0, 4.0].map(|z| Pose::from([x, -1.5, z])) {
            let found = d3::contact(&sheet, pose, &map, Pose::IDENTITY).unwrap();
            assert_halfway(found, [(&sheet, pose), (&map, Pose::IDENTITY)], 1e-6);
        }
    }
}
