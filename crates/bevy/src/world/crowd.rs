use super::CollisionWorld;
use crate::space::Space;
use bevy_ecs::change_detection::Mut;
use bevy_ecs::entity::Entity;
use bevy_transform::components::Transform;
use raak::Error;
use raak::generic::Crowd;

/// # Crowds
impl<D: Space> CollisionWorld<D> {
    /// Keeps a crowd apart and out of its blockers, and writes where each entity ends into its transform.
    ///
    /// Give it every entity of the crowd, as from `Query<(Entity, &mut Transform)>::iter_mut`, once the transforms say
    /// where they want to be. Blockers are where the last [`sync`](crate::sync) or move left them.
    pub fn separate<'a>(
        &mut self,
        crowd: &mut Crowd<D>,
        entities: impl IntoIterator<Item = (Entity, Mut<'a, Transform>)>,
    ) -> Result<(), Error> {
        self.read_inbox();
        let known: Vec<_> =
            entities.into_iter().filter_map(|(entity, it)| Some((self.tree.find(entity)?, it))).collect();
        for (id, transform) in &known {
            if !self.shift(*id, transform) {
                self.read_transform(*id, transform);
            }
        }
        self.write_changes();
        crowd.separate(&mut self.world)?;
        for (id, mut transform) in known {
            let link = self.tree.link(id).filter(|link| link.stranded.is_none());
            let position = link.and_then(|link| self.world.position(link.body()?));
            if let Some(position) = position.filter(|&position| position != self.tree.chain(id).position::<D>()) {
                transform.translation = self.follow_body(id, position);
            }
        }
        Ok(())
    }
}
