//! Moving the origin of a large world.

use crate::contact::Frame;
use crate::store::Flags;
use crate::{Space, World};
use alloc::sync::Arc;
use raak_narrow::internal::{RawManifold, Vector, error};
use raak_narrow::{Error, ErrorKind, MAX_COORDINATE};

/// # Large worlds
impl<D: Space> World<D> {
    /// Makes `origin` the new (0, 0): subtracts it from every position, contact and last hit. No event fires.
    ///
    /// Positions are rounded, and the next step tests every pair at its new ones.
    pub fn shift_origin(&mut self, origin: impl Into<D::Array>) -> Result<(), Error> {
        let origin = check_origin::<D>(origin.into())?;
        let shifted = |pose: &D::Pose| D::with_position(pose, D::position(pose) - origin);
        let floor_poses = |slot| self.bodies.extras.get(slot)?.footing.map(|footing| footing.floor_pose);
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

        self.relist_all();
        for slot in 0..self.bodies.used {
            if self.bodies.has(slot as u32, Flags::ALIVE) {
                self.bodies.set_flags(slot as u32, Flags::CHANGED, true);
                self.bodies.set_previous(slot as u32, shifted(&self.bodies.previous(slot as u32)));
                self.bodies.cores[slot].pose = shifted(&self.bodies.cores[slot].pose);
            }
        }
        for extra in self.bodies.extras.iter_mut() {
            extra.bends.iter_mut().chain(extra.runs.as_flattened_mut()).for_each(|bend| *bend -= origin);
            extra.holds.iter_mut().filter_map(|hold| hold.touch.as_mut()).for_each(|touch| shift(touch, origin));
            extra.footing.iter_mut().for_each(|footing| footing.floor_pose = shifted(&footing.floor_pose));
        }
        self.last_hits.shift_origin(origin);
        self.workspace.ways_mut().as_flattened_mut().iter_mut().for_each(|end| *end -= origin);
        shift_contacts(Arc::make_mut(&mut self.frame), origin);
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

fn shift_contacts<D: Space>(frame: &mut Frame<D>, origin: D::Vector) {
    for list in frame.pages.iter_mut().chain([&mut frame.events.ended]) {
        list.contacts.iter_mut().for_each(|stored| stored.point.position -= origin);
        list.details.iter_mut().for_each(|detail| shift(&mut detail.manifold, origin));
    }
    frame.strikes.iter_mut().for_each(|contact| shift(&mut contact.manifold, origin));
}

fn shift<D: Space>(manifold: &mut RawManifold<D>, origin: D::Vector) {
    let count = manifold.count as usize;
    manifold.points.as_mut()[..count].iter_mut().for_each(|point| point.position -= origin);
}
