use crate::events::{Began, Ended, Refused, Strike};
use crate::results::Contact;
use crate::space::Space;
use crate::sync::{forget_removed, place_spawned, sync};
use crate::world::CollisionWorld;
use bevy_app::{App, FixedFirst, Plugin, PostUpdate, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::{IntoScheduleConfigs, Local, SystemSet, World};
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;
use std::marker::PhantomData;

/// Keeps a world in line with the entities, and steps it. The 2D and 3D plugins can share an app.
///
/// By default it steps in `PostUpdate`, before transforms are propagated, so what observers do shows in that frame.
#[derive(Clone, Debug)]
pub struct RaakPlugin<D: Space> {
    schedule: InternedScheduleLabel,
    #[cfg(feature = "gizmos")]
    pub(crate) drawing: Option<raak::Drawing>,
    dimension: PhantomData<D>,
}

/// The plugin's systems, to order others against.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, SystemSet)]
#[non_exhaustive]
pub enum RaakSystems {
    /// Brings in every change, finds the contacts, writes the messages and runs the observers.
    Step,
}

impl<D: Space> RaakPlugin<D> {
    /// Steps in another schedule, such as `FixedPostUpdate` for a game that moves things in `FixedUpdate`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
            #[cfg(feature = "gizmos")]
            drawing: None,
            dimension: PhantomData,
        }
    }
}

impl<D: Space> Default for RaakPlugin<D> {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

impl<D: Space> Plugin for RaakPlugin<D> {
    fn build(&self, app: &mut App) {
        app.insert_resource(CollisionWorld::<D>::new())
            .add_message::<Began<D>>()
            .add_message::<Ended<D>>()
            .add_message::<Strike<D>>()
            .add_message::<Refused>()
            .add_observer(place_spawned::<D>)
            .add_observer(forget_removed::<D>)
            .add_systems(FixedFirst, sync::<D>)
            .add_systems(RunFixedMainLoop, sync::<D>.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
            .add_systems(self.schedule, step::<D>.in_set(RaakSystems::Step).before(TransformSystems::Propagate));
        #[cfg(feature = "gizmos")]
        self.add_gizmos(app);
    }
}

fn step<D: Space>(world: &mut World, mut began: Local<Vec<Contact<D>>>) {
    sync::<D>(world);
    let Some(mut collisions) = world.get_resource_mut::<CollisionWorld<D>>() else { return };
    collisions.step();
    let (ended, strikes) = (collisions.ended(), collisions.strikes());
    // Earliest first, so that a bullet is spent on the nearest thing in its way.
    began.extend(collisions.began());
    began.sort_by(|a, b| a.time().total_cmp(&b.time()));

    world.write_message_batch(ended.clone().map(Ended));
    world.write_message_batch(began.iter().copied().map(Began));
    world.write_message_batch(strikes.clone().map(Strike));
    // Each observer's commands are applied before the next event, which so finds a spent bullet gone.
    let mut deliver = |trigger: &dyn Fn(&mut World)| {
        trigger(world);
        world.flush();
    };
    for contact in ended.flat_map(|contact| [contact, contact.flipped()]) {
        deliver(&|world| world.trigger(Ended(contact)));
    }
    for contact in began.drain(..).flat_map(|contact| [contact, contact.flipped()]) {
        deliver(&|world| world.trigger(Began(contact)));
    }
    for contact in strikes {
        deliver(&|world| world.trigger(Strike(contact)));
    }
}
