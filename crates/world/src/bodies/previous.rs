//! The poses at the last step. Until some body turns, positions are enough.

use super::Head;
use crate::Space;
use crate::runs::Runs;
use alloc::vec::Vec;

/// Only meaningful for a body that has [`Flags::MOVED`](super::Flags::MOVED).
#[derive(Debug, Default)]
pub(super) struct Previous<D: Space> {
    /// One of the two is empty.
    positions: Vec<D::Vector>,
    poses: Vec<D::Pose>,
}

crate::reusing_clone!(Previous<D: Space> { positions, poses });

impl<D: Space> Previous<D> {
    pub fn add_slot(&mut self) {
        match self.poses.is_empty() {
            true => self.positions.push(D::Vector::default()),
            false => self.poses.push(D::Pose::default()),
        }
    }

    pub fn pack(&self, runs: &Runs, packed: &mut Self) {
        runs.pack(&self.positions, &mut packed.positions);
        runs.pack(&self.poses, &mut packed.poses);
    }

    #[inline(always)]
    pub fn get(&self, slot: u32, present: &D::Pose) -> D::Pose {
        match self.positions.get(slot as usize) {
            Some(&position) => D::with_position(present, position),
            None => self.poses[slot as usize],
        }
    }

    /// `has_turned` is whether the body's new rotation differs from that of `pose`.
    #[inline(always)]
    pub fn set(&mut self, heads: &[Head<D>], slot: u32, pose: D::Pose, has_turned: bool) {
        if let Some(position) = self.positions.get_mut(slot as usize) {
            if !has_turned {
                *position = D::position(&pose);
                return;
            }
            self.keep_rotations(heads);
        }
        self.poses[slot as usize] = pose;
    }

    #[cold]
    fn keep_rotations(&mut self, heads: &[Head<D>]) {
        let positions = core::mem::take(&mut self.positions);
        self.poses.extend(heads.iter().zip(positions).map(|(head, position)| D::with_position(&head.pose, position)));
    }
}
