//! Where the points of a contact with a concave shape lie.

use crate::concave::{outline, solid_or_heap};
use crate::model::{Dice, for_seeds};
use raak_narrow::d2::*;

fn level(dice: &mut Dice) -> Shape {
    if dice.rng.u8(..4) == 0 { Shape::chain(&outline(dice).1[0]).unwrap() } else { solid_or_heap(dice) }
}

#[test]
fn a_point_lies_halfway_between_the_surfaces_however_deep_they_overlap() {
    for_seeds(4_000, |dice| {
        let a = if dice.rng.u8(..4) == 0 { level(dice) } else { dice.model().shape };
        let (b, pose_a, pose_b) = (level(dice), dice.pose(6), dice.pose(1));
        let Some(found) = contact(&a, pose_a, &b, pose_b) else { return };
        for point in found.points() {
            let to = |shape, pose: Pose| distance(shape, pose, &Shape::point(), point.position());
            let beyond = to(&a, pose_a).max(to(&b, pose_b)) - 0.5 * point.depth();
            assert!(beyond <= 3e-5, "{found:?} is {beyond} too far: {a:?} {pose_a:?} {b:?} {pose_b:?}");
        }
    });
}
