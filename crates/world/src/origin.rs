//! Moving the origin of a large world.

use crate::{Space, World};
use raak_narrow::internal::{Vector, error};
use raak_narrow::{Error, ErrorKind, MAX_COORDINATE};

/// # Large worlds
impl<D: Space> World<D> {
    /// Makes `origin` the new (0, 0): subtracts it from every position, contact and last hit. No event fires.
    ///
    /// Positions are rounded, and the next step tests every pair at its new ones.
    pub fn shift_origin(&mut self, origin: impl Into<D::Array>) -> Result<(), Error> {
        let origin = check_origin::<D>(origin.into())?;
        let shifted = |pose: &D::Pose| D::with_position(pose, D::position(pose) - origin);
        let floor_poses = |slot| self.bodies.extra(slot)?.footing.map(|footing| footing.floor_pose);
        for slot in self.bodies.slots() {
            let poses = [self.bodies.pose(slot), self.bodies.previous(slot)].into_iter().chain(floor_poses(slot));
            let bends = self
                .bodies
                .bends(slot)
                .iter()
                .chain(self.bodies.runs(slot).as_flattened())
                .map(|&bend| D::Pose::from(bend.into()));
            poses.chain(bends).try_for_each(|pose| D::check_pose(&shifted(&pose)))?;
        }

        (0..D::Vector::AXES).for_each(|k| self.origin[k] += f64::from(origin[k]));
        self.bodies.shift_origin(origin);
        self.ledger.shift_origin(origin);
        self.last_hits.shift_origin(origin);
        self.workspace.ways.as_flattened_mut().iter_mut().for_each(|end| *end -= origin);
        Ok(())
    }
}

fn check_origin<D: Space>(given: D::Array) -> Result<D::Vector, Error> {
    let (origin, limit) = (D::Vector::from(given), 2.0 * MAX_COORDINATE);
    if origin.is_finite() && origin.abs().max_element() <= limit {
        return Ok(origin);
    }
    let kind = if origin.is_finite() { ErrorKind::LimitExceeded } else { ErrorKind::NotFinite };
    Err(error(kind, format_args!("the new origin is {given:?}; use finite coordinates within ±{limit:e}")))
}
