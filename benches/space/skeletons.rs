//! 64 players of 16 animated capsules each: posing zones against moving rapier's colliders, each with its step.

use raak::d3::{Body, Pose, Shape, World, Zone, Zones};
use raak_benches::timing::race;
use rapier3d::prelude as rp;

fn bone(place: usize, tick: usize) -> rp::Pose {
    let position =
        rp::Vector::new(0.1 * (place % 3) as f32 - 0.1, 0.1 * place as f32 - 0.75, 0.001 * (tick % 99) as f32);
    rp::Pose::from_parts(position, rp::Rotation::from_rotation_x(0.05 * (tick + place) as f32))
}

pub fn compare() {
    let homes: Vec<_> = (0..64).map(|n| rp::Vector::new(7.0 * (n % 8) as f32, 0.0, 7.0 * (n / 8) as f32)).collect();
    let capsule = |half: f32, radius| Shape::capsule([0.0, -half, 0.0], [0.0, half, 0.0], radius).expect("valid shape");
    let zones = Zones::new((0..16).map(|tag| Zone::new(tag, capsule(0.1, 0.08)))).expect("valid zones");
    let (mut world, player) = (World::new(), Body::new(capsule(0.55, 0.35)).zones(&zones));
    let ids: Vec<_> = homes.iter().map(|home| world.insert(player.clone().at(*home)).expect("valid body")).collect();

    let mut colliders = rp::ColliderSet::new();
    let handles: Vec<_> = (0..1024).map(|_| colliders.insert(rp::ColliderBuilder::capsule_y(0.1, 0.08))).collect();
    let (mut pipeline, mut tick) = (rp::CollisionPipeline::new(), 0);
    let (mut islands, mut broad_phase, mut narrow_phase, mut bodies) = Default::default();
    let [ours, theirs] = race(
        50,
        [
            Box::new(|timings| {
                let bones: [_; 16] = std::array::from_fn(|place| bone(place, world.tick() as usize));
                timings.time(|| {
                    let poses =
                        (0..).zip(&bones).map(|(tag, it)| (tag, Pose::new(it.translation, it.rotation.to_array())));
                    ids.iter().for_each(|&id| world.set_zone_poses(id, poses.clone()).expect("valid poses"));
                    world.step()
                });
            }),
            Box::new(|timings| {
                tick += 1;
                let bones: [_; 16] = std::array::from_fn(|place| bone(place, tick));
                timings.time(|| {
                    for (n, &handle) in handles.iter().enumerate() {
                        colliders[handle].set_position(rp::Pose::from_translation(homes[n / 16]) * bones[n % 16]);
                    }
                    pipeline.step(
                        0.0,
                        &mut islands,
                        &mut broad_phase,
                        &mut narrow_phase,
                        &mut bodies,
                        &mut colliders,
                        &(),
                        &(),
                    );
                });
            }),
        ],
    );
    println!("\nskeletons\nraak {ours:.4} ms, rapier {theirs:.4} ms: {:.2} times the speed", theirs / ours);
}
