//! Four triangles side by side, and the tests in f32 that spare most triangles the exact ones.

use crate::bvh::{Boxes, WIDTH};
use crate::tolerance::space::{FILTER_FLOOR, PIERCE_ROUNDING};
use glam::{Vec3, Vec3A, Vec4};

/// Four vectors, by axis.
pub type Vectors = [Vec4; 3];

/// Up to four triangles. The corners of an unused lane are NaN.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Packet {
    pub corners: [Vectors; 3],
    pub numbers: [u32; WIDTH],
}

impl Packet {
    /// Takes each triangle's number and corners.
    pub fn new(triangles: impl IntoIterator<Item = (u32, [Vec3; 3])>) -> Self {
        let mut packet = Self { corners: [[Vec4::NAN; 3]; 3], numbers: [0; WIDTH] };
        for (lane, (number, corners)) in triangles.into_iter().enumerate() {
            packet.numbers[lane] = number;
            for (own, corner) in packet.corners.iter_mut().zip(corners) {
                (0..3).for_each(|k| own[k][lane] = corner[k]);
            }
        }
        packet
    }

    /// A bit for each lane that holds a triangle.
    #[inline(always)]
    pub fn used(&self) -> u32 {
        self.corners[0][0].cmpeq(self.corners[0][0]).bitmask()
    }

    #[inline(always)]
    pub fn triangle(&self, lane: usize) -> [Vec3; 3] {
        let corner = |[x, y, z]: &Vectors| Vec3::new(x.as_ref()[lane], y.as_ref()[lane], z.as_ref()[lane]);
        [corner(&self.corners[0]), corner(&self.corners[1]), corner(&self.corners[2])]
    }

    /// Those of unused lanes mean nothing.
    #[inline(always)]
    pub fn boxes(&self) -> Boxes<Vec3> {
        let [a, b, c] = &self.corners;
        let sides = |k: usize| [a[k].min(b[k]).min(c[k]), a[k].max(b[k]).max(c[k])];
        Boxes([sides(0), sides(1), sides(2)])
    }
}

/// An endless line, prepared for Woop's test against many triangles.
///
/// A shear along the line's main axis takes the line to the origin of a plane. It goes through a triangle if that origin
/// lies on the same side of all three edges, and the side of the edge from `p` to `q` is the sign of `p × q`.
pub struct Skewer {
    /// The main axis comes last.
    axes: [usize; 3],
    origin: Vectors,
    shear: [Vec4; 2],
    /// No less than what rounding, or a crack between triangles, can add to a coordinate in that plane.
    doubt: Vec4,
}

/// A bit for each triangle that a line surely goes through, and one for each that is too close to call.
pub struct Pierced {
    pub through: u32,
    pub unsure: u32,
}

impl Skewer {
    /// `delta` is not zero. `size` bounds the coordinates of `origin`, plus three times those of any corner.
    #[inline(always)]
    pub fn new(origin: Vec3A, delta: Vec3A, size: f32) -> Self {
        let main = delta.abs().cmpeq(Vec3A::splat(delta.abs().max_element())).bitmask().trailing_zeros() as usize;
        let [x, y, z] = match main {
            0 => [1, 2, 0],
            1 => [2, 0, 1],
            _ => [0, 1, 2],
        };
        let (from, along) = (origin.to_array(), (delta / delta[z]).to_array());
        Self {
            axes: [x, y, z],
            origin: [Vec4::splat(from[x]), Vec4::splat(from[y]), Vec4::splat(from[z])],
            shear: [Vec4::splat(along[x]), Vec4::splat(along[y])],
            doubt: Vec4::splat(PIERCE_ROUNDING * size),
        }
    }

    #[inline(always)]
    pub fn pierce(&self, packet: &Packet) -> Pierced {
        let sheared = |corner: &Vectors| {
            let along = |k: usize| corner[self.axes[k].min(2)] - self.origin[k];
            [along(0) - self.shear[0] * along(2), along(1) - self.shear[1] * along(2)]
        };
        let (a, b, c) = (sheared(&packet.corners[0]), sheared(&packet.corners[1]), sheared(&packet.corners[2]));
        let side = |p: [Vec4; 2], q: [Vec4; 2]| p[0] * q[1] - p[1] * q[0];
        let (u, v, w) = (side(a, b), side(b, c), side(c, a));
        let (min, max) = (u.min(v).min(w), u.max(v).max(w));
        // Each of the four factors of a side is at most `size`, and is off by at most `doubt`.
        let size = |p: [Vec4; 2]| p[0].abs().max(p[1].abs());
        let band = (size(a).max(size(b)).max(size(c)) + self.doubt) * (self.doubt * 4.0) + FILTER_FLOOR;
        // Every comparison with the NaN of an unused lane fails.
        let through = (min.cmpgt(band) | max.cmplt(-band)).bitmask();
        Pierced { through, unsure: (min.cmpge(-band) | max.cmple(band)).bitmask() & !through }
    }
}
