//! From a level's bodies and objects to entities.

use super::file::{Files, LevelFile};
use super::{LevelFailed, LevelPart, LevelRoot, LevelSpawned, Loaded};
use crate::Collider;
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_math::{DVec2, Quat, Vec2};
use bevy_transform::components::Transform;
use raak::{BodyId, Pose, Record};
use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

/// The files that a root was last spawned from.
#[derive(Component, Default)]
pub(super) struct Source(Weak<Files>);

pub(super) fn spawn_levels(
    mut roots: Query<(Entity, Ref<LevelRoot>, &mut Source, Option<&Children>)>,
    parts: Query<Entity, (With<LevelPart>, Allow<bevy_ecs::entity_disabling::Disabled>)>,
    assets: Res<Assets<LevelFile>>,
    mut commands: Commands,
) {
    for (entity, root, mut source, children) in &mut roots {
        if root.is_changed() {
            source.0 = Weak::new();
        }
        let Some(LevelFile(files)) = assets.get(&root.file).filter(|it| source.0.as_ptr() != Arc::as_ptr(&it.0)) else {
            continue;
        };
        source.0 = Arc::downgrade(files);
        let mut world = raak::World::new();
        match files.load(&root.loader, &mut world, |_| ()) {
            Ok(level) => {
                let loaded = Arc::new(Loaded { level, world });
                let old = children.into_iter().flatten().filter(|&&child| parts.contains(child));
                old.for_each(|&part| commands.entity(part).despawn());
                spawn_parts(&mut commands, entity, &loaded);
                commands.trigger(LevelSpawned { entity, loaded });
            }
            Err(error) => {
                log::error!("{error}");
                commands.trigger(LevelFailed { entity, error });
            }
        }
    }
}

fn spawn_parts(commands: &mut Commands, root: Entity, loaded: &Arc<Loaded>) {
    let (level, world) = (&loaded.level, &loaded.world);
    let of_objects: BTreeSet<BodyId> = level.objects().filter_map(|object| object.body()).collect();
    let others = level.bodies().iter().filter(|body| !of_objects.contains(body)).map(|&body| (Some(body), None));
    for (body, object) in others.chain(level.objects().map(|object| (object.body(), Some(object)))) {
        let record = body.and_then(|body| world.record(body));
        let pose = record.map(|record| record.pose()).or(object.map(|object| object.pose())).unwrap_or_default();
        let part = LevelPart { loaded: loaded.clone(), body, object: object.cloned().map(Arc::new) };
        let name = object.map(|object| object.name()).filter(|name| !name.is_empty());
        // The part comes last, so that an observer of it finds the rest.
        let mut entity = commands.spawn((transform(pose), ChildOf(root)));
        record.into_iter().for_each(|record| _ = entity.insert(collider(record)));
        name.into_iter().for_each(|name| _ = entity.insert(Name::new(name.to_owned())));
        entity.insert(part);
    }
}

fn collider(record: Record) -> Collider {
    let mut collider = Collider::fixed(record.shape()).layers(record.layers());
    collider.set_sensor(record.is_sensor());
    record.to_body().get_one_way().map(Vec2::from).into_iter().fold(collider, Collider::one_way)
}

/// The half angle is found with no sine, to have the same bits everywhere.
fn transform(pose: Pose) -> Transform {
    let [cos, sin] = pose.cos_sin().map(f64::from);
    let half = if cos >= 0.0 { DVec2::new(1.0 + cos, sin) } else { DVec2::new(sin, 1.0 - cos) }.normalize().as_vec2();
    Transform::from_translation(Vec2::from(pose.position()).extend(0.0))
        .with_rotation(Quat::from_xyzw(0.0, 0.0, half.y, half.x))
}
