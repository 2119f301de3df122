//! The image of a convex shape under a map. One that makes a circle oval turns its curves into edges.

use super::convex::Convex;
use crate::d2::affine::Affine;
use crate::d2::hull::{Ring, hull_of};
use crate::d2::math::cos_sin;
use crate::tolerance::plane::QUARTER_CORNERS;
use glam::{DVec2, Vec2};

impl Convex<'_> {
    /// Shows the image, which shares this shape's corners unless it has stretched curves.
    #[inline]
    pub fn with_image<R>(&self, map: &Affine, show: impl FnOnce(Convex<'_>) -> R) -> R {
        match if self.radius == 0.0 { Some(0.0) } else { map.even_scale() } {
            Some(scale) => show(self.mapped(map, self.radius * scale)),
            None => {
                let corners = self.stretched(&Affine { origin: DVec2::ZERO, ..*map });
                show(Convex::new(&corners, 0.0, Affine::at(map.origin)))
            }
        }
    }

    /// The corners and the radius of the image, in single precision.
    pub fn baked(&self, map: &Affine) -> (Ring, f32) {
        self.with_image(map, |image| {
            (hull_of((0..image.len()).map(|k| image.corner(k).as_vec2() + Vec2::ZERO)), image.radius as f32)
        })
    }

    /// The image of the Minkowski sum of the core and a polygon in the circle. Going round that polygon, each of its
    /// corners is added to those of the core that go furthest along some normal between its two edges.
    #[inline(never)]
    fn stretched(&self, map: &Affine) -> Ring {
        let quarter: [DVec2; QUARTER_CORNERS] = core::array::from_fn(|k| on_quarter(k, QUARTER_CORNERS));
        let way = |k: usize| (0..k / QUARTER_CORNERS).fold(quarter[k % QUARTER_CORNERS], |way, _| way.perp());
        let is_further =
            |index: usize, other: usize, normal: DVec2| (self.arm(index) - self.arm(other)).dot(normal) > 0.0;
        let (count, mut points) = (4 * QUARTER_CORNERS, Ring::new());
        let first = way(count - 1) + way(0);
        let mut index = (1..self.len()).fold(0, |far, k| if is_further(k, far, first) { k } else { far });
        for k in 0..count {
            let (arm, normal) = (way(k) * self.radius, way(k) + way(k + 1));
            loop {
                points.push(map.vector(self.corner(index) + arm).as_vec2() + Vec2::ZERO);
                let next = self.beside(index)[1];
                if !is_further(next, index, normal) {
                    break;
                }
                index = next;
            }
        }
        hull_of(points)
    }
}

/// Point `k` of those that cut the first quarter of the unit circle into `steps` equal arcs.
pub(crate) fn on_quarter(k: usize, steps: usize) -> DVec2 {
    cos_sin(core::f64::consts::FRAC_PI_2 * k as f64 / steps as f64)
}
