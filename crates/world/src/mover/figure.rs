//! The moving body, and the lengths that its move is judged by.

use super::planes::is_along_axis;
use crate::Space;
use raak_narrow::internal::{Aabb, Placed, Vector};

pub(super) struct Figure<'a, D: Space> {
    form: Placed<'a, D>,
    extent: Aabb<D::Vector>,
    /// Across its narrowest side.
    pub width: f32,
    /// Its width, unless it has next to none.
    pub size: f32,
    /// No less than any coordinate of its outline, relative to its position.
    reach: f32,
    /// The skin where rounding is no concern.
    least_skin: f32,
    /// The share of a coordinate that may be rounding.
    precision: f32,
}

impl<'a, D: Space> Figure<'a, D> {
    pub fn new(form: Placed<'a, D>, skin: Option<f32>, delta: D::Vector) -> Self {
        let extent = D::extent(form.shape, &form.pose);
        let sides = D::extent(form.shape, &D::Pose::default()).size();
        let width = D::spine(form.shape).map_or(-(-sides).max_element(), |spine| 2.0 * spine.radius);
        let size = width.max(sides.max_element() / 16.0);
        let least_skin = skin.map_or(size / 8192.0, |skin| skin.min(size / 16.0));
        let reach = extent.max.max(-extent.min).max_element();
        // A shape of no width has nothing but its clearance to keep it out of seams, so that must outlast the move.
        let (reach, steps) = if width > 0.0 { (reach, 4.0) } else { (reach + delta.abs().max_element(), 16.0) };
        Self { form, extent, width, size, reach, least_skin, precision: steps * f32::EPSILON }
    }

    pub fn start(&self) -> D::Vector {
        D::position(&self.form.pose)
    }

    pub fn at(&self, position: D::Vector) -> Placed<'a, D> {
        Placed::whole(self.form.shape, D::with_position(&self.form.pose, position))
    }

    pub fn bounds(&self, position: D::Vector) -> Aabb<D::Vector> {
        self.extent.moved(position)
    }

    /// The box around a straight move, with room for rounding.
    pub fn swept(&self, from: D::Vector, motion: D::Vector) -> Aabb<D::Vector> {
        let to = from + motion;
        self.bounds(from).grown(self.skin(from)).union(&self.bounds(to).grown(self.skin(to)))
    }

    /// A few steps between neighbouring floats: a gap or a depth below this is rounding.
    pub fn grain(&self, position: D::Vector) -> f32 {
        self.precision * (position.abs().max_element() + self.reach) + 1e-18
    }

    pub fn skin(&self, position: D::Vector) -> f32 {
        self.least_skin.max(self.grain(position))
    }

    /// The skin towards one shape. A wide floor whose middle is far away is only known as finely as that middle.
    pub fn skin_towards(&self, other: &Placed<'_, D>, position: D::Vector) -> f32 {
        self.skin(position).max(self.grain(D::position(&other.pose)))
    }

    /// Whether it is too thin to be pressed a few skins into something and still come out on the same side.
    pub fn is_thin(&self, position: D::Vector) -> bool {
        self.width < 12.0 * self.skin(position)
    }

    /// The gap that it keeps from a surface. Sliding along an axis is exact, so there it needs none.
    pub fn clearance(&self, position: D::Vector, normal: D::Vector) -> f32 {
        if is_along_axis(normal) && !self.is_thin(position) { 0.0 } else { 0.5 * self.skin(position) }
    }

    /// How far below its position its lowest point is.
    pub fn feet(&self, up: D::Vector) -> f32 {
        if is_along_axis(up) {
            return (-self.extent.min.dot(up)).max(-self.extent.max.dot(up));
        }
        let (point, far) = (D::ball(0.0), 256.0 * self.reach);
        let below = Placed::whole(&point, D::with_position(&D::Pose::default(), up * -far));
        D::contact(self.at(D::Vector::ZERO), below, f32::INFINITY).map_or(0.0, |gap| far + gap.depth())
    }
}
