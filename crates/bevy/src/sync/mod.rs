//! Tells the world which entities to read.
//!
//! What a command does comes as a notice, at once. What a system writes through a `Query` is found by the next sync.

mod entities;
mod mail;

pub(crate) use entities::{Entities, Reading};
pub(crate) use mail::{Inbox, Outbox};

use crate::collider::{Collider, Owner};
use crate::events::Refused;
use crate::space::Space;
use crate::world::{CollisionWorld, Standing};
use bevy_app::AppExit;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::components::Transform;
use entities::Queries;
use raak::ErrorKind;
use raak_narrow::internal::error;

/// What has happened to an entity.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Notice {
    /// A transform or a parent was inserted, or the parent removed.
    Placed,
    /// A disabling component was removed.
    Enabled,
    Other,
}

type Access<D> = SystemState<(Option<ResMut<'static, CollisionWorld<D>>>, Queries<'static, 'static, D>)>;

/// The part of the plugin's state that a rollback leaves alone.
#[derive(Resource)]
struct Reader<D: Space> {
    /// It is taken out while it is in use.
    access: Option<Box<Access<D>>>,
    last_sync: Tick,
    /// The notices to read. They wait while the world's resource is lent out.
    notices: Vec<(Entity, Notice)>,
    /// How many of the disabling components are observed.
    disabling: usize,
}

pub(crate) fn build<D: Space>(world: &mut World) {
    // Queries that are made without the default filters find disabled entities of every kind.
    let access = world.resource_scope(|world, _: Mut<DefaultQueryFilters>| Box::new(SystemState::new(world)));
    let last_sync = world.increment_change_tick();
    world.insert_resource(CollisionWorld::<D>::new());
    world.insert_resource(Reader::<D> { access: Some(access), last_sync, notices: Vec::new(), disabling: 0 });

    world.add_observer(|on: On<Insert<(Transform, ChildOf)>>, world: DeferredWorld| {
        notify_if_followed::<D>(world, on.entity, Notice::Placed);
    });
    world.add_observer(|on: On<Remove<ChildOf>>, world: DeferredWorld| {
        notify_if_followed::<D>(world, on.entity, Notice::Placed);
    });
    world.add_observer(|on: On<Remove<(Transform, Owner)>>, world: DeferredWorld| {
        notify_if_followed::<D>(world, on.entity, Notice::Other);
    });
    world.add_observer(|on: On<Add<Owner>>, world: DeferredWorld| {
        notify_if_followed::<D>(world, on.entity, Notice::Other);
    });
    world.add_observer(|_: On<Insert<CollisionWorld<D>>>, mut commands: Commands| {
        commands.queue(|world: &mut World| read::<D>(world, false));
    });
    observe_disabling::<D>(world);
}

/// The system that brings changed transforms and colliders into the world of one dimension.
pub fn sync<D: Space>(world: &mut World) {
    if !world.contains_resource::<Reader<D>>() {
        return log::warn!("colliders were not synced; add the RaakPlugin of their dimension");
    }
    observe_disabling::<D>(world);
    read::<D>(world, true);
}

/// A game may register a disabling component after it has added the plugin.
fn observe_disabling<D: Space>(world: &mut World) {
    let known = world.resource::<Reader<D>>().disabling;
    for id in world.resource::<DefaultQueryFilters>().disabling_ids().skip(known).collect::<Vec<_>>() {
        let off = |on: On<Add<()>>, world: DeferredWorld| notify_if_followed::<D>(world, on.entity, Notice::Other);
        let on = |on: On<Remove<()>>, world: DeferredWorld| notify_if_followed::<D>(world, on.entity, Notice::Enabled);
        world.spawn(Observer::new(off).with_component(id));
        world.spawn(Observer::new(on).with_component(id));
        world.resource_mut::<Reader<D>>().disabling += 1;
        if let Some(mut collisions) = world.get_resource_mut::<CollisionWorld<D>>() {
            collisions.standing = Standing::Unchecked;
        }
    }
}

/// Reads the notices, and for a sync everything else as well.
fn read<D: Space>(world: &mut World, is_sync: bool) {
    let mut reader = world.resource_mut::<Reader<D>>();
    let Some(mut access) = reader.access.take() else { return };
    let (mut notices, mut last_sync) = (std::mem::take(&mut reader.notices), reader.last_sync);
    let (mut carried, mut refusals) = (Vec::new(), Vec::new());
    if let Ok((Some(mut collisions), queries)) = access.get_mut(world) {
        let entities = Entities { queries, last_sync };
        if collisions.standing == Standing::Restoring {
            notices.clear();
        }
        notices.drain(..).for_each(|(entity, notice)| collisions.read_notice(&entities, entity, notice));
        if is_sync {
            collisions.read_changes(&entities);
            collisions.carry_riders(&mut carried);
            last_sync = entities.now();
        }
        refusals = std::mem::take(&mut collisions.refusals);
    }
    let mut reader = world.resource_mut::<Reader<D>>();
    (reader.access, reader.notices, reader.last_sync) = (Some(access), notices, last_sync);

    for (entity, translation) in carried {
        world.get_mut::<Transform>(entity).into_iter().for_each(|mut transform| transform.translation = translation);
    }
    refusals.into_iter().for_each(|refused| refuse(world.into(), refused));
}

pub(crate) fn refuse(mut world: DeferredWorld, refused: Refused) {
    log::warn!("{refused}");
    world.get_resource_mut::<Messages<Refused>>().into_iter().for_each(|mut all| _ = all.write(refused.clone()));
}

pub(crate) fn collider_inserted<D: Space>(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if world.contains_resource::<Reader<D>>() {
        notify::<D>(world, entity, Notice::Other);
    } else if world.contains_resource::<Messages<AppExit>>() {
        // That is an app's world. A scene's needs no plugin.
        let plugin = if D::AXES == 2 { "bevy_raak::RaakPlugin" } else { "bevy_raak::d3::RaakPlugin" };
        let error = error(ErrorKind::WrongShape, format_args!("its collider is {}D; add {plugin}", D::AXES));
        refuse(world, Refused { entity, error });
    }
}

pub(crate) fn collider_discarded<D: Space>(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.get::<Collider<D>>(entity).into_iter().for_each(|collider| collider.outbox.close());
    if world.contains_resource::<Reader<D>>() {
        notify::<D>(world, entity, Notice::Other);
    }
}

fn notify_if_followed<D: Space>(world: DeferredWorld, entity: Entity, notice: Notice) {
    if world.get_resource::<CollisionWorld<D>>().is_none_or(|collisions| collisions.follows(entity)) {
        notify::<D>(world, entity, notice);
    }
}

/// The entity is read once the change is complete: Bevy tells of a removal before it happens.
fn notify<D: Space>(mut world: DeferredWorld, entity: Entity, notice: Notice) {
    let notices = &mut world.resource_mut::<Reader<D>>().into_inner().notices;
    notices.push((entity, notice));
    if notices.len() == 1 {
        world.commands().queue(|world: &mut World| read::<D>(world, false));
    }
}
