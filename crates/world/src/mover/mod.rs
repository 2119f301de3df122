//! The character mover: one solver, in double precision, over the convex parts near the body. A move is planned against
//! the world as it is, and only then written.
//!
//! The floor carries the body; what has run into it pushes it; it is taken out of what it overlaps; it slides; it is put
//! back on the ground; and what it then touches says whether it is on a floor, at a wall or under a ceiling.

mod cast;
mod commit;
mod depenetrate;
mod detours;
mod escape;
mod figure;
mod ground;
mod hit;
mod moved;
mod plan;
mod planes;
mod platforms;
mod rides;
mod scene;
mod settings;
mod slide;
mod slopes;
mod snap;
mod solver;
mod spare;
mod touches;
mod trail;

pub use hit::{MoveHit, Response};
pub use moved::Moved;
pub(crate) use scene::Choose;
pub use settings::Mover;
pub(crate) use spare::Spare;

use crate::bodies::Flags;
use crate::compiled::Request;
use crate::space::check_vector;
use crate::{BodyId, Space, World};
use glam::DVec3;
use plan::Plan;
use raak_narrow::internal::{Placed, error};
use raak_narrow::{Error, ErrorKind, Placement};
use scene::Scene;
use solver::Solver;

/// # Moving characters
///
/// Each call refuses a stale id, a body that is not convex, and a bad delta or setting.
impl<D: Space> World<D> {
    /// Moves a body by `delta`, sliding along what blocks it. What it hits has a contact in the next step.
    pub fn move_and_slide(
        &mut self,
        id: BodyId,
        delta: impl Into<D::Array>,
        mover: &Mover<D>,
    ) -> Result<Moved<D>, Error> {
        D::make_move(self, Request { id, delta: delta.into(), mover }, None)
    }

    /// [`move_and_slide`](Self::move_and_slide) with a closure that chooses what to do about each thing that blocks.
    ///
    /// It is asked once a move about each part of each body, also about some that the body only touches or looks at.
    pub fn move_and_slide_with(
        &mut self,
        id: BodyId,
        delta: impl Into<D::Array>,
        mover: &Mover<D>,
        mut choose: impl FnMut(MoveHit<D>) -> Response,
    ) -> Result<Moved<D>, Error> {
        D::make_move(self, Request { id, delta: delta.into(), mover }, Some(&mut choose))
    }

    /// What [`move_and_slide`](Self::move_and_slide) would return. Nothing moves.
    pub fn preview_move(&self, id: BodyId, delta: impl Into<D::Array>, mover: &Mover<D>) -> Result<Moved<D>, Error> {
        D::preview(self, Request { id, delta: delta.into(), mover }, None)
    }

    /// What [`move_and_slide_with`](Self::move_and_slide_with) would return. Nothing moves.
    pub fn preview_move_with(
        &self,
        id: BodyId,
        delta: impl Into<D::Array>,
        mover: &Mover<D>,
        mut choose: impl FnMut(MoveHit<D>) -> Response,
    ) -> Result<Moved<D>, Error> {
        D::preview(self, Request { id, delta: delta.into(), mover }, Some(&mut choose))
    }

    /// Whether a body could have another shape and pose without being in what blocks a mover, as when it stands up under a
    /// roof. One-way things, and an overlap within the skin, do not count. Nothing changes.
    pub fn would_fit(
        &self,
        id: BodyId,
        shape: &D::Shape,
        pose: impl Placement<D>,
        mover: &Mover<D>,
    ) -> Result<bool, Error> {
        let slot = self.bodies.slot_of(id)?;
        let mirrored = self.bodies.has(slot, Flags::MIRRORED).then(|| D::mirror_shape(shape));
        let form = Placed::whole(mirrored.as_ref().unwrap_or(shape), pose.resolve(&self.bodies.pose(slot)));
        check_convex::<D>(id, shape)?;
        D::check_pose(&form.pose)?;
        let mut scene = Scene::new(self, (slot, form), DVec3::ZERO, (mover, mover.check()?), None);
        let is_free = scene.is_free(DVec3::ZERO);
        scene.end();
        Ok(is_free)
    }

    pub(crate) fn make_move(
        &mut self,
        request: Request<'_, D>,
        choose: Option<Choose<'_, D>>,
    ) -> Result<Moved<D>, Error> {
        self.bodies.read_layers();
        let (mut moved, mut plan) = (Moved::new(request.mover.check()?), Plan::default());
        self.plan_move(&request, choose, &mut moved, &mut plan)?;
        self.commit(request.id.slot, &moved, &plan)?;
        Ok(moved)
    }

    pub(crate) fn preview(&self, request: Request<'_, D>, choose: Option<Choose<'_, D>>) -> Result<Moved<D>, Error> {
        let mut moved = Moved::new(request.mover.check()?);
        self.plan_move(&request, choose, &mut moved, &mut Plan::default())?;
        Ok(moved)
    }

    /// Fills in a blank result and plan, which are too large to hand back cheaply.
    #[inline(never)]
    fn plan_move(
        &self,
        &Request { id, delta, mover }: &Request<'_, D>,
        choose: Option<Choose<'_, D>>,
        moved: &mut Moved<D>,
        plan: &mut Plan<D>,
    ) -> Result<(), Error> {
        let (slot, delta) = (self.bodies.slot_of(id)?, D::Vector::from(delta));
        check_vector("delta", delta)?;
        let form = self.bodies.form(slot);
        check_convex::<D>(id, form.shape)?;
        let choose = choose.map(|choose| choose as Choose<'_, D>);
        let mut scene = Scene::new(self, (slot, form), figure::widen(delta), (mover, moved.slopes), choose);
        (moved.delta, moved.tick_length) = (delta, mover.tick_length);
        Solver::new(&mut scene, moved).run(plan);
        scene.end();
        D::check_pose(&D::with_position(&form.pose, moved.position))
    }
}

fn check_convex<D: Space>(id: BodyId, shape: &D::Shape) -> Result<(), Error> {
    if D::is_convex(shape) {
        return Ok(());
    }
    let message = format_args!("the shape of {id:?} is not convex; move a box, a ball, a capsule or a hull");
    Err(error(ErrorKind::NotConvex, message))
}
