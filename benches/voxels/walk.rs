//! Characters that wander over voxels, with raak's mover and with rapier's character controller.

use fastrand::Rng;
use parry3d::math::{Pose, Vector};
use parry3d::shape::SharedShape;
use raak::d3::{Body, Layers, Mover, Shape, World};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{
    BroadPhaseBvh, ColliderBuilder, ColliderSet, CollisionPipeline, IslandManager, NarrowPhase, QueryFilter,
    RigidBodySet,
};

const TICKS: usize = 180;
const TICK: f32 = 1.0 / 60.0;
const STEP_HEIGHT: f32 = 0.35;

/// The metres that all walk. `step` moves a character by a delta, and gives its new position and whether it is grounded.
fn play(starts: &[Vector], mut step: impl FnMut(usize, Vector, Vector) -> (Vector, bool)) -> f32 {
    let (mut states, mut walked) = (starts.iter().map(|&start| (start, 0.0)).collect::<Vec<_>>(), 0.0);
    for tick in 0..TICKS {
        for (index, (position, fall)) in states.iter_mut().enumerate() {
            let (sine, cosine) =
                (Rng::with_seed((100 * index + tick / 60) as u64).f32() * std::f32::consts::TAU).sin_cos();
            *fall += 20.0 * TICK;
            let (next, is_grounded) = step(index, *position, Vector::new(5.0 * cosine, -*fall, 5.0 * sine) * TICK);
            walked += (next - *position).with_y(0.0).length();
            (*position, *fall) = (next, if is_grounded { 0.0 } else { *fall });
        }
    }
    walked
}

/// raak's time includes its step.
pub fn compare(map: &Shape, voxels: SharedShape, starts: &[Vector]) {
    let (mut broad, mut narrow, mut bodies, mut colliders) =
        (BroadPhaseBvh::default(), NarrowPhase::new(), RigidBodySet::new(), ColliderSet::new());
    colliders.insert(ColliderBuilder::new(voxels));
    let islands = &mut IslandManager::new();
    CollisionPipeline::new().step(0.0, islands, &mut broad, &mut narrow, &mut bodies, &mut colliders, &(), &());
    let queries = broad.as_query_pipeline(narrow.query_dispatcher(), &bodies, &colliders, QueryFilter::new());
    let [max_height, min_width] = [STEP_HEIGHT, 0.1].map(CharacterLength::Absolute);
    let autostep = Some(CharacterAutostep { max_height, min_width, include_dynamic_bodies: false });
    let (controller, mover) =
        (KinematicCharacterController { autostep, ..Default::default() }, Mover::default().step_height(STEP_HEIGHT));

    let characters = [
        ("capsule", Shape::capsule([0.0, -0.55, 0.0], [0.0, 0.55, 0.0], 0.35), SharedShape::capsule_y(0.55, 0.35)),
        ("box", Shape::cuboid(0.7, 1.8, 0.7), SharedShape::cuboid(0.35, 0.9, 0.35)),
    ];
    for (name, shape, twin) in characters.map(|(name, shape, twin)| (name, shape.unwrap(), twin)) {
        let starts: Vec<_> =
            starts.iter().copied().filter(|&at| !raak::d3::overlaps(&shape, at, map, [0.0; 3])).collect();
        let own = || {
            let mut world = World::new();
            world.insert(Body::fixed(map.clone())).unwrap();
            let body = |&start: &Vector| Body::new(shape.clone()).at(start).layers(Layers::new(2, 1));
            let ids: Vec<_> = starts.iter().map(|start| world.insert(body(start)).unwrap()).collect();
            play(&starts, |index, _, delta| {
                if index == 0 {
                    world.step();
                }
                let moved = world.move_and_slide(ids[index], delta, &mover).unwrap();
                (moved.position().into(), moved.is_grounded())
            })
        };
        let peer = || {
            play(&starts, |_, position, delta| {
                let moved =
                    controller.move_shape(TICK, &queries, &*twin, &Pose::from_translation(position), delta, |_| {});
                (position + moved.translation, moved.grounded)
            })
        };
        let (own, peer) = super::row(&format!("{name} moves"), TICKS * starts.len(), own, peer);
        println!("    metres walked: {own:.0} and {peer:.0}");
    }
}
