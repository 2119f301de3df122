//! raak's debug drawing, as gizmos.

use crate::plugin::{RaakPlugin, RaakSystems};
use crate::space::Space;
use crate::world::CollisionWorld;
use bevy_app::{App, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::{IntoScheduleConfigs, Res, resource_exists};
use bevy_gizmos::config::{GizmoConfigGroup, GizmoConfigStore};
use bevy_gizmos::gizmos::{GizmoBuffer, Gizmos};
use raak::Drawing;

impl<D: Space> RaakPlugin<D> {
    /// Draws the world in every frame, in the default group of gizmos. An app without gizmos draws nothing.
    #[must_use]
    pub fn gizmos(mut self, drawing: Drawing) -> Self {
        self.drawing = Some(drawing);
        self
    }

    pub(crate) fn add_gizmos(&self, app: &mut App) {
        if let Some(drawing) = self.drawing {
            let draw = move |collisions: Res<CollisionWorld<D>>, mut gizmos: Gizmos| {
                collisions.draw_gizmos(&mut gizmos, drawing);
            };
            let draw = draw.in_set(RaakSystems::Draw).after(RaakSystems::Step);
            app.add_systems(PostUpdate, draw.run_if(resource_exists::<GizmoConfigStore>));
        }
    }
}

impl<D: Space> CollisionWorld<D> {
    /// Draws the world into any group of gizmos. A 2D world lies at z = 0.
    pub fn draw_gizmos<Group: GizmoConfigGroup, Clear: Send + Sync + 'static>(
        &self,
        gizmos: &mut GizmoBuffer<Group, Clear>,
        drawing: Drawing,
    ) {
        self.world().draw(drawing, |line| {
            let [red, green, blue] = line.kind().rgb();
            gizmos.line(D::extend(line.start(), 0.0), D::extend(line.end(), 0.0), Color::srgb_u8(red, green, blue));
        });
    }
}
