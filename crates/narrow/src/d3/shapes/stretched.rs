//! A hull under a linear map, worked out corner by corner and face by face as a test asks for them.

use super::hull::{Face, Hull};
use crate::d3::frame::Frame;
use crate::d3::math::{sign, span};
use glam::DVec3;

#[derive(Clone, Copy, Debug)]
pub struct Stretched<'a> {
    pub hull: &'a Hull,
    /// Its axes have any lengths and angles.
    pub frame: Frame,
    /// How much further each half is pulled from the plane y = 0 before the map. One capsule then serves all lengths.
    pub waist: f64,
}

impl Stretched<'_> {
    /// Where a corner of the hull goes.
    #[inline]
    pub fn corner(&self, local: DVec3) -> DVec3 {
        self.frame.point(local.with_y(local.y + self.waist * sign(local.y)))
    }

    /// `(M c) · d = c · (Mᵀ d)`, so the same corner is furthest along `Mᵀ d` before the map.
    #[inline]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        self.corner(self.hull.support(self.frame.unrotate(direction)))
    }

    /// The min and the max corner, in one pass where six supports would take six.
    pub fn bounds(&self) -> [DVec3; 2] {
        let widen = |[min, max]: [DVec3; 2], corner| [min.min(corner), max.max(corner)];
        // A map that only scales the axes takes the hull's box to its box.
        if (0..3).all(|k| self.frame.axes[k] == DVec3::AXES[k] * self.frame.axes[k][k]) {
            let [first, second] = self.own_bounds().map(|corner| self.frame.point(corner));
            return widen([first; 2], second);
        }
        self.hull.corners().iter().map(|&local| self.corner(local)).fold([DVec3::INFINITY, DVec3::NEG_INFINITY], widen)
    }

    /// No less than the distance from the frame's origin to any corner.
    pub fn reach(&self) -> f64 {
        self.frame.spread(DVec3::splat(self.hull.reach())).element_sum() + span(self.frame.axes[1]) * self.waist.abs()
    }

    /// The min and the max corner before the map.
    pub fn own_bounds(&self) -> [DVec3; 2] {
        let [min, max] = self.hull.own_bounds();
        [min - DVec3::Y * self.waist, max + DVec3::Y * self.waist]
    }

    /// About the distance from the centre to the nearest face, and no more.
    pub fn clearance(&self) -> f64 {
        self.hull.clearance() / self.frame.dual().max_stretch()
    }

    /// A face's offset before the map.
    #[inline]
    pub fn offset(&self, face: &Face) -> f64 {
        face.offset + self.waist * face.normal.y.abs()
    }

    /// The outward normal of each face, and the face's height along it.
    ///
    /// `n · c = h` becomes `(M⁻ᵀ n) · (p - origin) = h`, which is then divided by the length of that normal.
    #[inline]
    pub fn planes(&self) -> impl Iterator<Item = (DVec3, f64)> {
        let dual = self.frame.dual();
        self.hull.faces().iter().map(move |face| {
            let outward = dual.rotate(face.normal);
            let scale = 1.0 / outward.length();
            (outward * scale, (self.offset(face) + outward.dot(self.frame.origin)) * scale)
        })
    }
}
