//! The character mover. A move is planned against the world as it is, and only then written.
//!
//! The floor carries the body; it is eased out of what it overlaps; it slides; it is put back on the ground; and what
//! it then touches says whether it is on a floor, at a wall or under a ceiling.

mod commit;
mod detour;
mod ease;
mod escape;
mod figure;
mod ground;
mod hit;
mod moved;
mod neighbours;
mod one_way;
mod plan;
mod planes;
mod scene;
mod seams;
mod settings;
mod slide;
mod slopes;
mod square;
mod trail;

pub use hit::{MoveHit, Response};
pub use moved::Moved;
pub use settings::Mover;

use crate::bodies::Footing;
use crate::compiled::Request;
use crate::space::check_vector;
use crate::{BodyId, Space, World};
use figure::Figure;
use plan::Plan;
use raak_narrow::internal::error;
use raak_narrow::{Error, ErrorKind};
pub(crate) use scene::Choose;
use scene::Scene;
use square::Square;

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

    pub(crate) fn make_move(
        &mut self,
        id: BodyId,
        delta: D::Array,
        mover: &Mover<D>,
        choose: Option<Choose<'_, D>>,
    ) -> Result<Moved<D>, Error> {
        self.bodies.read_layers();
        let mut plan = Plan::blank(mover.check()?);
        self.plan_move(id, delta, mover, choose, &mut plan)?;
        self.commit(id.slot, &plan)?;
        Ok(plan.moved)
    }

    pub(crate) fn preview(
        &self,
        id: BodyId,
        delta: D::Array,
        mover: &Mover<D>,
        choose: Option<Choose<'_, D>>,
    ) -> Result<Moved<D>, Error> {
        let mut plan = Plan::blank(mover.check()?);
        self.plan_move(id, delta, mover, choose, &mut plan)?;
        Ok(plan.moved)
    }

    /// Fills in a blank plan, which is too large to hand back cheaply.
    fn plan_move(
        &self,
        id: BodyId,
        delta: D::Array,
        mover: &Mover<D>,
        choose: Option<Choose<'_, D>>,
        plan: &mut Plan<D>,
    ) -> Result<(), Error> {
        let (slot, delta) = (self.bodies.slot_of(id)?, D::Vector::from(delta));
        check_vector("delta", delta)?;
        let (slopes, form) = (plan.moved.slopes, self.bodies.form(slot));
        if !D::is_convex(form.shape) {
            let message = format_args!("the shape of {id:?} is not convex; move a box, a ball, a capsule or a hull");
            return Err(error(ErrorKind::NotConvex, message));
        }
        let has_moved = |it: &Footing<D>| self.pose(it.floor).is_some_and(|pose| pose != it.floor_pose);
        let footing = self.bodies.extra(slot).and_then(|extra| extra.footing).filter(has_moved);
        let footing = footing.filter(|footing| slopes.has_up() && self.can_bear(slot, footing.floor));
        let figure = Figure::new(form, mover.skin, delta);
        if choose.is_some() || footing.is_some() || Square::plan(self, slot, delta, mover, &figure, plan).is_none() {
            let choose = choose.map(|choose| choose as Choose<'_, D>);
            *plan = Plan::new(&mut Scene::new(self, slot, delta, mover, slopes, figure, choose), footing);
        }
        D::check_pose(&D::with_position(&form.pose, plan.moved.position))
    }

    /// Whether a floor that the body stood on is still there for it.
    fn can_bear(&self, slot: u32, floor: BodyId) -> bool {
        self.bodies.find(floor).is_some_and(|floor| {
            let mut is_solid = false;
            self.bodies.for_each_collider(floor, |collider| {
                is_solid |= collider.is_solid() && self.could_meet(slot, crate::Candidate::new(&self.bodies, collider));
            });
            is_solid && self.bodies.flags(floor).is_active()
        })
    }
}
