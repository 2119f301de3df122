//! The moving body, and the lengths that its move is judged by.
//!
//! A move is worked out in double precision from where the body started, with z = 0 in the plane. So the only rounding
//! that matters is that of the position at which it ends.

use crate::Space;
use crate::space::ROUNDING;
use glam::{DVec3, Vec3Swizzles};
use raak_narrow::internal::{Aabb, Placed, Vector};

#[inline(always)]
pub(super) fn widen<V: Vector>(vector: V) -> DVec3 {
    DVec3::from_array(core::array::from_fn(|k| if k < V::AXES { vector[k].into() } else { 0.0 }))
}

#[inline(always)]
pub(super) fn round<V: Vector>(vector: DVec3) -> V {
    V::from_fn(|k| vector[k] as f32 + 0.0)
}

#[inline(always)]
pub(super) fn is_along_axis(normal: DVec3) -> bool {
    u8::from(normal.x != 0.0) + u8::from(normal.y != 0.0) + u8::from(normal.z != 0.0) == 1
}

pub(super) struct Figure<'a, D: Space> {
    pub form: Placed<'a, D>,
    /// Where it started, in world space.
    origin: DVec3,
    /// The box around it, from its position.
    pub extent: [DVec3; 2],
    /// Across its narrowest side.
    width: f64,
    /// Its width, unless it has next to none.
    pub size: f64,
    /// The skin where rounding is no concern.
    min_skin: f64,
    /// A few steps between neighbouring floats: a gap or a depth below this is rounding.
    pub grain: f64,
    /// An obstacle counts only where the body would go deeper into it than this. That is how it slips over seams.
    pub skin: f64,
    /// How far a body that is too thin for that is padded on every side.
    pub padding: f64,
}

impl<'a, D: Space> Figure<'a, D> {
    #[inline]
    pub fn new(form: Placed<'a, D>, skin: Option<f32>) -> Self {
        let (extent, origin) = (D::extent(form.shape, &form.pose), D::position(&form.pose));
        let is_unturned = form.pose == D::with_position(&D::Pose::default(), origin);
        let sides = if is_unturned { extent } else { D::extent(form.shape, &D::Pose::default()) }.size();
        let width = D::spine(form.shape).map_or(-(-sides).max_element(), |spine| 2.0 * spine.radius);
        let size = width.max(sides.max_element() / 16.0);
        let min_skin = skin.map_or(size / 8192.0, |skin| skin.min(size / 16.0)).into();
        let (origin, extent, width, size) =
            (widen(origin), [extent.min, extent.max].map(widen), width.into(), size.into());
        let mut figure = Self { form, origin, extent, width, size, min_skin, grain: 0.0, skin: 0.0, padding: 0.0 };
        figure.gauge(figure.grain_at(DVec3::ZERO));
        figure
    }

    #[inline]
    pub fn grain_at(&self, at: DVec3) -> f64 {
        let reach = self.extent[1].max(-self.extent[0]).max_element();
        4.0 * f64::from(f32::EPSILON) * ((self.origin + at).abs().max_element() + reach) + 1e-18
    }

    /// Sets the lengths that follow from the rounding.
    #[inline]
    pub fn gauge(&mut self, grain: f64) {
        (self.grain, self.skin) = (grain, self.min_skin.max(grain));
        self.padding = if self.width < 12.0 * self.skin { 4.0 * self.skin } else { 0.0 };
    }

    /// The gap within which the body touches a shape. A wide floor whose middle is far away is only known as finely
    /// as that middle.
    pub fn range_towards(&self, other: &D::Pose) -> f32 {
        (2.0 * self.skin.max(self.grain_at(self.local(D::position(other)))) + self.padding) as f32
    }

    /// The gap that it keeps from a surface. Sliding along an axis is exact, so there it needs none.
    #[inline]
    pub fn clearance(&self, normal: DVec3) -> f64 {
        if is_along_axis(normal) { 0.0 } else { 0.5 * self.skin }
    }

    /// Up to this gap the body rests against a surface, and goes no nearer.
    #[inline]
    pub fn resting_gap(&self, normal: DVec3) -> f64 {
        if is_along_axis(normal) { 0.25 * self.grain } else { self.skin }
    }

    #[inline]
    pub fn local(&self, position: D::Vector) -> DVec3 {
        widen(position) - self.origin
    }

    #[inline]
    pub fn position(&self, at: DVec3) -> D::Vector {
        round(self.origin + at)
    }

    pub fn placed(&self, at: DVec3) -> Placed<'a, D> {
        Placed::whole(self.form.shape, D::with_position(&self.form.pose, self.position(at)))
    }

    /// The nearest place that a position in single precision can hold.
    #[inline]
    pub fn rounded(&self, at: DVec3) -> DVec3 {
        self.local(self.position(at))
    }

    /// The place that a position can hold, and that is no nearer to `from` along any axis.
    pub fn rounded_away(&self, at: DVec3, from: DVec3) -> DVec3 {
        let (nearest, exact) = (self.position(at), self.origin + at);
        self.local(D::Vector::from_fn(|k| {
            let shortfall = exact[k] - f64::from(nearest[k]);
            match () {
                () if shortfall.abs() <= 1e-6 * self.grain => nearest[k],
                () if shortfall > 0.0 && at[k] > from[k] => nearest[k].next_up(),
                () if shortfall < 0.0 && at[k] < from[k] => nearest[k].next_down(),
                () => nearest[k],
            }
        }))
    }

    /// The box that holds the body, and all that it touches, at any place within a box.
    #[inline]
    pub fn covering(&self, [min, max]: [DVec3; 2]) -> [DVec3; 2] {
        let room = 3.0 * self.skin + self.padding;
        [min + self.extent[0] - room, max + self.extent[1] + room]
    }

    #[inline]
    pub fn in_world(&self, [min, max]: [DVec3; 2]) -> Aabb<D::Vector> {
        Aabb { min: self.position(min), max: self.position(max) }
    }
}

/// Whether the capsule around a long shape comes into a box, by the separating axis test. The grid offers such a body
/// for sure only then, and elsewhere in its bounds by chance.
pub(super) fn spine_touches<D: Space>(Placed { shape, pose, .. }: Placed<'_, D>, area: &Aabb<D::Vector>) -> bool {
    let Some(spine) = D::spine(shape) else { return true };
    let ([from, to], [min, max]) =
        (spine.ends.map(|end| widen(D::rotate(&pose, end))), [area.min, area.max].map(widen));
    let half = 0.5 * (max - min) + f64::from(spine.radius + ROUNDING * D::reach(shape));
    let (middle, arm) = (widen(D::position(&pose)) + 0.5 * (from + to - min - max), 0.5 * (to - from));
    let across = half.yzx() * arm.abs().zxy() + half.zxy() * arm.abs().yzx();
    middle.abs().cmple(half + arm.abs()).all() && middle.cross(arm).abs().cmple(across).all()
}
