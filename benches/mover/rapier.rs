//! rapier's `KinematicCharacterController` with its defaults.

use crate::Engine;
use crate::level::{Form, Ground, HALF_HEIGHT, HALF_WIDTH, Level};
use rapier2d::control::KinematicCharacterController;
use rapier2d::prelude::*;

#[derive(Default)]
struct Sets {
    pipeline: CollisionPipeline,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
}

impl Sets {
    fn step(&mut self) {
        let Self { pipeline, islands, broad_phase, narrow_phase, bodies, colliders } = self;
        pipeline.step(0.0, islands, broad_phase, narrow_phase, bodies, colliders, &(), &());
    }
}

pub struct Rapier {
    sets: Sets,
    controller: KinematicCharacterController,
    shape: SharedShape,
    positions: Vec<Vector>,
    handles: Vec<ColliderHandle>,
}

fn character_groups() -> InteractionGroups {
    InteractionGroups::new(Group::GROUP_2, Group::GROUP_1, InteractionTestMode::And)
}

impl Rapier {
    /// rapier at its cheapest: the characters are bare shapes, so there is no step to make and no contact to read.
    pub fn bare(level: &Level, ground: Ground, form: Form) -> Self {
        let mut sets = Sets::default();
        match ground {
            Ground::Map => {
                let cells: Vec<_> = level.cells().map(|[x, y]| IVector::new(x as _, y as _)).collect();
                sets.colliders.insert(ColliderBuilder::voxels(Vector::ONE, &cells));
            }
            Ground::Boxes => {
                for centre in level.cells().map(|[x, y]| Vector::new(x as f32 + 0.5, y as f32 + 0.5)) {
                    sets.colliders.insert(ColliderBuilder::cuboid(0.5, 0.5).translation(centre));
                }
            }
        }
        sets.step();
        let shape = match form {
            Form::Box => SharedShape::cuboid(HALF_WIDTH, HALF_HEIGHT),
            Form::Capsule => SharedShape::capsule_y(HALF_HEIGHT - HALF_WIDTH, HALF_WIDTH),
        };
        let positions = level.starts.iter().map(|&start| start.into()).collect();
        Self { sets, controller: Default::default(), shape, positions, handles: Vec::new() }
    }

    /// The characters are colliders, as they are bodies in raak, and each tick ends with a collision step.
    pub fn with_colliders(level: &Level, ground: Ground, form: Form) -> Self {
        let mut rapier = Self::bare(level, ground, form);
        for &position in &rapier.positions {
            let collider = ColliderBuilder::new(rapier.shape.clone())
                .translation(position)
                .collision_groups(character_groups())
                .active_collision_types(ActiveCollisionTypes::all());
            rapier.handles.push(rapier.sets.colliders.insert(collider));
        }
        rapier
    }
}

impl Engine for Rapier {
    fn walk(&mut self, character: usize, delta: [f32; 2]) -> ([f32; 2], bool) {
        let Sets { broad_phase, narrow_phase, bodies, colliders, .. } = &mut self.sets;
        let handle = self.handles.get(character);
        let filter = if handle.is_some() { QueryFilter::new().groups(character_groups()) } else { QueryFilter::new() };
        let queries = broad_phase.as_query_pipeline(narrow_phase.query_dispatcher(), bodies, colliders, filter);
        let position = &mut self.positions[character];
        let pose = Pose::from_translation(*position);
        let moved = self.controller.move_shape(1.0 / 60.0, &queries, &*self.shape, &pose, delta.into(), |_| {});
        *position += moved.translation;
        if let Some(&handle) = handle {
            colliders[handle].set_translation(*position);
        }
        ((*position).into(), moved.grounded)
    }

    fn step(&mut self) {
        if !self.handles.is_empty() {
            self.sets.step();
        }
    }
}
