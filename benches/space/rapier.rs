//! rapier3d's `CollisionPipeline`, with parentless colliders and no prediction distance.

use crate::parry::{Form, to_pose};
use crate::scene::Scene;
use crate::{Engine, Tally};
use rapier3d::prelude::*;
use std::sync::mpsc::channel;

pub fn build(scene: &Scene) -> Engine {
    let mut colliders = ColliderSet::with_capacity(scene.shapes.len());
    let collider = |(shape, pose)| {
        ColliderBuilder::new(SharedShape(Form::new(shape).as_dyn().clone_dyn().into()))
            .position(to_pose(pose))
            // Parentless colliders count as fixed, and by default fixed pairs are ignored.
            .active_collision_types(ActiveCollisionTypes::all())
            .active_events(ActiveEvents::COLLISION_EVENTS)
    };
    let handles: Vec<_> = scene.shapes.iter().zip(&scene.poses).map(|body| colliders.insert(collider(body))).collect();
    let (mut pipeline, mut islands, mut bodies) = (CollisionPipeline::new(), IslandManager::new(), RigidBodySet::new());
    let (mut broad_phase, mut narrow_phase) = (BroadPhaseBvh::new(), NarrowPhase::new());
    let (sender, events) = channel();
    let collector = ChannelEventCollector::new(sender, channel().0, channel().0);
    Box::new(move |scene| {
        for (handle, pose) in handles.iter().zip(&scene.poses) {
            colliders[*handle].set_position(to_pose(pose));
        }
        pipeline.step(
            0.0,
            &mut islands,
            &mut broad_phase,
            &mut narrow_phase,
            &mut bodies,
            &mut colliders,
            &(),
            &collector,
        );
        let mut tally = Tally { events: events.try_iter().count(), ..Tally::default() };
        for pair in narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            let pose = colliders[pair.collider1].position();
            for manifold in pair.manifolds() {
                let points = manifold.points.iter().map(|point| ((pose * point.local_p1).into(), -point.dist));
                tally.add(manifold.data.normal.into(), points);
            }
        }
        tally
    })
}
