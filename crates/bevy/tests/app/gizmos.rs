//! The lines that reach Bevy's gizmos.

use crate::*;
use bevy_asset::{AssetPlugin, Assets};
use bevy_gizmos::{GizmoAsset, GizmoPlugin};
use bevy_raak::Drawing;

in_both!(a_box_is_drawn_where_it_is_in_this_frame, an_app_without_gizmos_draws_nothing);

fn a_box_is_drawn_where_it_is_in_this_frame<D: Dimension>() {
    let mut game = Game::<D>::with(RaakPlugin::default().gizmos(Drawing::default()));
    game.app.add_plugins((AssetPlugin::default(), GizmoPlugin));
    let block = game.spawn(wall::<D>(2.0, 4.0));
    game.frame();
    game.transform(block).translation.x = 10.0;
    game.frame();
    let (_, gizmo) = game.app.world().resource::<Assets<GizmoAsset>>().iter().next().unwrap();
    let (ends, half) = (&gizmo.buffer().list_positions, D::wide(D::narrow(Vec3::new(1.0, 2.0, 1.0))));
    assert_eq!(ends.len(), if D::IS_FLAT { 2 * 4 } else { 2 * 12 });
    assert!(ends.iter().all(|&end| (end - 10.0 * Vec3::X).abs() == half), "{ends:?}");
}

fn an_app_without_gizmos_draws_nothing<D: Dimension>() {
    let mut game = Game::<D>::with(RaakPlugin::default().gizmos(Drawing::default()));
    let [a, b] = [0.0, 1.0].map(|x| game.spawn((ball::<D>(1.0), at(x, 0.0))));
    assert_eq!(game.frame(), Frame::began(a, b));
}
