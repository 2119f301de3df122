use super::{CollisionWorld, Travel};
use crate::results::{MoveHit, Moved};
use crate::space::Space;
use bevy_ecs::entity::Entity;
use bevy_transform::components::Transform;
use raak::{BodyId, Error, Response};
use raak_world::{Mover, World};

/// # Moving characters
///
/// Deltas are in world space. A move refuses an entity without a body, a shape that is not convex, and a bad delta or
/// setting, and then leaves the transform as it is.
impl<D: Space> CollisionWorld<D> {
    /// Moves an entity by `delta`, sliding along what blocks it, and writes where it ends into its `transform`.
    ///
    /// The move starts from `transform` as it is now, and later moves and queries see it at once.
    pub fn move_and_slide(
        &mut self,
        entity: Entity,
        transform: &mut Transform,
        delta: D::Vec,
        mover: &Mover<D>,
    ) -> Result<Moved<D>, Error> {
        self.make_move(entity, transform, |world, body| world.move_and_slide(body, delta, mover))
    }

    /// [`move_and_slide`](Self::move_and_slide) with a closure that chooses what to do about each thing that blocks.
    pub fn move_and_slide_with(
        &mut self,
        entity: Entity,
        transform: &mut Transform,
        delta: D::Vec,
        mover: &Mover<D>,
        mut choose: impl FnMut(MoveHit<D>) -> Response,
    ) -> Result<Moved<D>, Error> {
        let choose = |hit| choose(MoveHit(hit));
        self.make_move(entity, transform, |world, body| world.move_and_slide_with(body, delta, mover, choose))
    }

    /// What a move from where the body is would return. Nothing moves.
    pub fn preview_move(&self, entity: Entity, delta: D::Vec, mover: &Mover<D>) -> Result<Moved<D>, Error> {
        self.world.preview_move(self.body_or_fault(entity)?, delta, mover).map(Moved)
    }

    /// [`preview_move`](Self::preview_move) with a closure that chooses what to do about each thing that blocks.
    pub fn preview_move_with(
        &self,
        entity: Entity,
        delta: D::Vec,
        mover: &Mover<D>,
        mut choose: impl FnMut(MoveHit<D>) -> Response,
    ) -> Result<Moved<D>, Error> {
        self.world.preview_move_with(self.body_or_fault(entity)?, delta, mover, |hit| choose(MoveHit(hit))).map(Moved)
    }

    /// Tells that an entity jumped to the `transform` that it now has: it leaves no sweep, and carries no rider.
    ///
    /// Its descendants jump with it in the next sync, so it need have no collider itself.
    pub fn teleport(&mut self, entity: Entity, transform: &Transform) {
        self.teleported.push(entity);
        if let Some(link) = self.links.get_mut(&entity) {
            link.chain.own = *transform;
            self.write(entity, Travel::Jump);
        }
    }

    fn make_move(
        &mut self,
        entity: Entity,
        transform: &mut Transform,
        make: impl FnOnce(&mut World<D>, BodyId) -> Result<raak_world::Moved<D>, Error>,
    ) -> Result<Moved<D>, Error> {
        if let Some(link) = self.links.get_mut(&entity).filter(|link| link.chain.own != *transform) {
            link.chain.own = *transform;
            self.write(entity, Travel::Sweep);
        }
        let body = self.body_or_fault(entity)?;
        let moved = make(&mut self.world, body)?;
        if let Some(link) = self.links.get_mut(&entity) {
            transform.translation = link.chain.translation_for::<D>(moved.position());
            link.chain.own = *transform;
        }
        Ok(Moved(moved))
    }
}
