use super::CollisionWorld;
use crate::space::Space;
use bevy_ecs::entity::Entity;
use raak::Error;

/// # Posing zones
impl<D: Space> CollisionWorld<D> {
    /// Puts one of an entity's zones at another pose. See [`set_zone_poses`](Self::set_zone_poses).
    pub fn set_zone_pose(&mut self, entity: Entity, tag: u32, pose: impl Into<D::Isometry>) -> Result<(), Error> {
        self.set_zone_poses(entity, [(tag, pose)])
    }

    /// Poses an entity's zones by their tags, in its own frame before its scale, or none if any is refused.
    ///
    /// The poses last until the collider gets other zones or another size, or is switched on again.
    pub fn set_zone_poses<P: Into<D::Isometry>>(
        &mut self,
        entity: Entity,
        poses: impl IntoIterator<Item = (u32, P)>,
    ) -> Result<(), Error> {
        self.read_inbox();
        self.write_changes();
        let body = self.body_or_fault(entity)?;
        let link = self.tree.find(entity).and_then(|id| self.tree.link_mut(id).as_mut());
        let Some(fitted) = link.map(|link| link.pose_zones(&mut self.world, body, poses)) else { return Ok(()) };
        self.has_news = true;
        fitted
    }
}
