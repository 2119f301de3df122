//! A way out of several things at once. In a floor of boxes, the shortest way out of each box leads into the next.

use super::cast::Inside;
use super::scene::{Ignoring, Touches};
use super::solver::Solver;
use crate::Space;
use crate::bodies::Flags;
use glam::DVec3;
use raak_narrow::MAX_COORDINATE;
use raak_narrow::internal::Vector;
use smallvec::SmallVec;

/// A body that is only partly in a solid looks no further than this many times its length.
const MAX_LENGTHS: f64 = 2.25;

impl<D: Space> Solver<'_, '_, D> {
    /// The nearest free place straight up, along an axis or out of a face that the body is in. Only a buried body
    /// goes through what it does not overlap already, and through what is fixed only if it is buried in such.
    pub fn escape(&mut self, overlaps: &Touches, is_buried: bool) -> Option<DVec3> {
        let (figure, skin) = (&self.scene.figure, self.skin());
        let limit = if is_buried {
            MAX_COORDINATE.into()
        } else {
            MAX_LENGTHS * (figure.extent[1] - figure.extent[0]).max_element() + 16.0 * skin
        };
        let bodies = &self.scene.world.bodies;
        let is_in_level = overlaps.iter().all(|touch| bodies.has(touch.target.0, Flags::FIXED));
        let axes = DVec3::AXES[..D::Vector::AXES].iter().rev().flat_map(|&axis| [axis, DVec3::ZERO - axis]);
        let faces = overlaps.iter().take(4).map(|touch| touch.plane.normal);
        let mut ways = SmallVec::<[DVec3; 11]>::new();
        for way in self.scene.slopes.up.try_normalize().into_iter().chain(axes).chain(faces) {
            ways.extend((!ways.contains(&way)).then_some(way));
        }
        // All ways are marched together, so that the cost follows the shortest.
        let (mut near, first_stride) = (0.0, 0.25 * figure.size + 16.0 * skin);
        while near < limit && !ways.is_empty() {
            let (far, mut best) = (limit.min(near + first_stride.max(near / 8.0)), None::<(DVec3, f64)>);
            ways.retain(|&mut way| {
                if !self.scene.is_free(self.at + way * far) {
                    return true;
                }
                let distance = self.border(way, [near, far]);
                if best.is_none_or(|(_, shortest)| distance < shortest - 2.0 * skin)
                    && ((is_buried && is_in_level) || self.is_open(way * distance, is_buried))
                {
                    best = Some((way, distance));
                }
                false
            });
            if let Some((way, distance)) = best {
                return Some(self.at + way * distance);
            }
            near = far;
        }
        None
    }

    fn is_open(&mut self, motion: DVec3, is_buried: bool) -> bool {
        self.scene.ignore(if is_buried { Ignoring::Unfixed } else { Ignoring::Nothing });
        let hit = self.scene.cast(self.at, motion, Inside::Passes);
        self.scene.ignore(Ignoring::Nothing);
        hit.is_none()
    }

    /// Where the body comes free, by bisection.
    fn border(&mut self, way: DVec3, [mut near, mut far]: [f64; 2]) -> f64 {
        while far - near > 0.5 * self.skin() + 1e-12 * far {
            let middle = near.midpoint(far);
            *(if self.scene.is_free(self.at + way * middle) { &mut far } else { &mut near }) = middle;
        }
        far
    }
}
