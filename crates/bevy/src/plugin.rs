use crate::events::{Began, Ended, Refused, Strike};
use crate::space::Space;
use crate::step::{Clock, Pace, Stepped, leave_fixed_loop, step, step_if_due};
use bevy_app::{AnimationSystems, App, Plugin};
use bevy_app::{FixedFirst, FixedPostUpdate, PostUpdate, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::{IntoScheduleConfigs, SystemSet, World};
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleConfigs, ScheduleLabel};
use bevy_ecs::system::ScheduleSystem;
use bevy_transform::TransformSystems;
use std::marker::PhantomData;

/// Keeps a world in line with the entities, and steps it. The 2D and 3D plugins can share an app.
///
/// By default it steps wherever the game moves things: in `FixedPostUpdate` after each fixed tick that does, and in
/// `PostUpdate` after each frame that does. That is before transforms are propagated, so what observers do shows in the
/// same frame.
#[derive(Clone, Debug, Default)]
pub struct RaakPlugin<D: Space> {
    schedule: Option<InternedScheduleLabel>,
    #[cfg(feature = "gizmos")]
    pub(crate) drawing: Option<raak::Drawing>,
    dimension: PhantomData<D>,
}

/// The plugin's systems, to order others against. Within a set, 2D comes before 3D.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, SystemSet)]
#[non_exhaustive]
pub enum RaakSystems {
    /// Brings in every change, finds the contacts, writes the messages and runs the observers.
    Step,
    /// Spawns levels in `PreUpdate`, and gives meshes their colliders in `PostUpdate`, before the step.
    Load,
    /// Runs [`sync`](crate::sync), in `FixedFirst` and in `RunFixedMainLoop` after the fixed ticks.
    Sync,
    /// Draws the gizmos, in `PostUpdate` after the step.
    Draw,
}

/// The systems of the dimension with this many axes.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, SystemSet)]
struct Axes(usize);

impl<D: Space> RaakPlugin<D> {
    /// Steps each time that one schedule runs, and nowhere else.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: Some(schedule.intern()), ..Self::default() }
    }
}

impl<D: Space> Plugin for RaakPlugin<D> {
    fn build(&self, app: &mut App) {
        app.init_resource::<Clock<D>>()
            .add_message::<Began<D>>()
            .add_message::<Ended<D>>()
            .add_message::<Strike<D>>()
            .add_message::<Stepped<D>>()
            .add_message::<Refused>();
        crate::sync::build::<D>(app.world_mut());

        let after_fixed_loop = (D::sync_system(), leave_fixed_loop::<D>).chain().in_set(RaakSystems::Sync);
        add::<D>(app, FixedFirst, D::sync_system().in_set(RaakSystems::Sync));
        add::<D>(app, RunFixedMainLoop, after_fixed_loop.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
        let stepping = |step: ScheduleConfigs<ScheduleSystem>| {
            step.in_set(RaakSystems::Step).after(AnimationSystems).before(TransformSystems::Propagate)
        };
        let at_pace = |pace| stepping((move |world: &mut World| step_if_due::<D>(world, pace)).into_configs());
        match self.schedule {
            Some(schedule) => add::<D>(app, schedule, stepping(step::<D>.into_configs())),
            None => {
                add::<D>(app, FixedPostUpdate, at_pace(Pace::FixedTicks));
                add::<D>(app, PostUpdate, at_pace(Pace::Frames));
            }
        }
        #[cfg(feature = "gizmos")]
        self.add_gizmos(app);
        D::build(app);
    }
}

fn add<D: Space>(app: &mut App, schedule: impl ScheduleLabel, systems: ScheduleConfigs<ScheduleSystem>) {
    // A system that borrows the whole world conflicts with each of those that Bevy's plugins put in these schedules.
    let shared = [FixedFirst.intern(), FixedPostUpdate.intern(), RunFixedMainLoop.intern(), PostUpdate.intern()];
    let (schedule, systems) = (schedule.intern(), systems.in_set(Axes(D::AXES)));
    app.add_systems(schedule, if shared.contains(&schedule) { systems.ambiguous_with_all() } else { systems });
    app.configure_sets(schedule, Axes(2).before(Axes(3)));
}
