use super::CollisionWorld;
use super::link::Changes;
use super::riders::Passed;
use super::tree::NodeId;
use crate::placement::is_flat;
use crate::results::{MoveHit, Moved};
use crate::shapes::IntoShape;
use crate::space::{Placement, Space};
use bevy_ecs::entity::Entity;
use bevy_transform::components::Transform;
use raak::{BodyId, Error, ErrorKind, Response};
use raak_narrow::internal::error;
use raak_world::{Mover, World};

/// # Moving characters
///
/// Deltas are in world space. A move refuses an entity without a body, a shape that is not convex, and a bad delta or
/// setting, and then leaves the transform as it is. An entity with a scale of 0 stays where it is, and meets nothing.
impl<D: Space> CollisionWorld<D> {
    /// Moves an entity by `delta`, sliding along what blocks it, and writes where it ends into its `transform`.
    ///
    /// The move starts from `transform` as it is now, and later moves and queries see it at once. If its floor, or a
    /// fixed collider beside it, turns out to have moved in this tick, the plugin carries or pushes it before the step.
    pub fn move_and_slide(
        &mut self,
        entity: Entity,
        transform: &mut Transform,
        delta: D::Vec,
        mover: &Mover<D>,
    ) -> Result<Moved<D>, Error> {
        self.make_move(entity, transform, mover, |world, body, _| world.move_and_slide(body, delta, mover))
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
        self.make_move(entity, transform, mover, |world, body, passed| {
            world.move_and_slide_with(body, delta, mover, |hit| {
                let response = choose(MoveHit(hit));
                passed.extend((response == Response::Pass).then_some((hit.body(), hit.part())));
                response
            })
        })
    }

    /// What a move from where the body is would return. Nothing moves.
    pub fn preview_move(&self, entity: Entity, delta: D::Vec, mover: &Mover<D>) -> Result<Moved<D>, Error> {
        self.preview(entity, |body| self.world.preview_move(body, delta, mover))
    }

    /// [`preview_move`](Self::preview_move) with a closure that chooses what to do about each thing that blocks.
    pub fn preview_move_with(
        &self,
        entity: Entity,
        delta: D::Vec,
        mover: &Mover<D>,
        mut choose: impl FnMut(MoveHit<D>) -> Response,
    ) -> Result<Moved<D>, Error> {
        self.preview(entity, |body| self.world.preview_move_with(body, delta, mover, |hit| choose(MoveHit(hit))))
    }

    /// Whether an entity could have another shape without being in what blocks a mover, as when it stands up under a roof.
    /// The shape is scaled as the entity's own is, and the pose or position is in world space.
    pub fn would_fit(
        &self,
        entity: Entity,
        shape: impl IntoShape<D>,
        pose: impl Placement<D>,
        mover: &Mover<D>,
    ) -> Result<bool, Error> {
        let (body, shape) = (self.body_or_fault(entity)?, shape.into_shape()?);
        let fitted = self.link(entity).and_then(|link| link.fit()).map(|fit| fit.shape::<D>(&shape)).transpose()?;
        let pose = pose.resolve(&self.world.pose(body).unwrap_or_default());
        self.world.would_fit(body, &fitted.unwrap_or(shape), pose, mover)
    }

    /// Tells that an entity jumped to the `transform` that it now has: it leaves no sweep, and carries no rider.
    ///
    /// Its descendants jump with it, so it need have no collider itself.
    pub fn teleport(&mut self, entity: Entity, transform: &Transform) {
        self.read_inbox();
        if let Some(id) = self.tree.find(entity) {
            self.tree[id].transform = *transform;
            self.tree.note_move(id, Changes::JUMPED);
            self.tree.link_mut(id).iter_mut().for_each(|link| link.teleported = Some(self.world.tick()));
        }
        self.write_changes();
    }

    fn preview(
        &self,
        entity: Entity,
        make: impl FnOnce(BodyId) -> Result<raak_world::Moved<D>, Error>,
    ) -> Result<Moved<D>, Error> {
        match self.tree.find(entity).and_then(|id| self.without_size(id)) {
            Some(still) => Ok(still),
            None => make(self.body_or_fault(entity)?).map(Moved::new),
        }
    }

    fn make_move(
        &mut self,
        entity: Entity,
        transform: &mut Transform,
        mover: &Mover<D>,
        make: impl FnOnce(&mut World<D>, BodyId, &mut Passed) -> Result<raak_world::Moved<D>, Error>,
    ) -> Result<Moved<D>, Error> {
        self.read_inbox();
        let id = self.tree.find(entity);
        if let Some(id) = id {
            self.read_transform(id, transform);
            self.make_character(id);
        }
        self.write_changes();
        if let Some(still) = id.and_then(|id| self.without_size(id)) {
            return Ok(still);
        }
        let body = self.body_or_fault(entity)?;
        let Some(id) = id.filter(|&id| self.tree.link(id).is_some_and(|link| link.stranded.is_none())) else {
            let message =
                format_args!("entity {entity} cannot be moved; give it and each of its ancestors a Transform");
            return Err(error(ErrorKind::InvalidValue, message));
        };

        let mut passed = Passed::new();
        let mut moved = Moved::new(make(&mut self.world, body, &mut passed)?);
        transform.translation = self.follow_body(id, moved.position);
        self.note_ride(id, mover, passed, &mut moved);
        Ok(moved)
    }

    /// Brings a node and all beneath it to where the mover has put its body. Returns its translation.
    pub(super) fn follow_body(&mut self, id: NodeId, position: D::Array) -> bevy_math::Vec3 {
        let translation = self.tree.chain(id).translation_for::<D>(position);
        if std::mem::replace(&mut self.tree[id].transform.translation, translation) != translation {
            self.tree.note_beneath(id, Changes::MOVED | Changes::CARRIED);
            self.write_changes();
        }
        self.has_news = true;
        translation
    }

    /// The move of a collider that a scale of 0 leaves no size, or no way to move beneath its parent.
    fn without_size(&self, id: NodeId) -> Option<Moved<D>> {
        let (chain, has_body) = (self.tree.chain(id), self.tree.link(id)?.body().is_some());
        let is_still = (!has_body && is_flat::<D>(chain.own)) || chain.ancestors.clone().any(is_flat::<D>);
        is_still.then(|| Moved::still(chain.position::<D>()))
    }
}
