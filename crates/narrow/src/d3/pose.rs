//! A position and a rotation in space.

use super::frame::Frame;
use super::math::offset;
use crate::check;
use crate::error::{Error, ErrorKind, error};
use crate::tolerance::space::UNIT_QUATERNION;
use glam::{DVec3, Vec3};

const UPRIGHT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// Where a shape is: it turns about its own origin, which then goes to the position.
///
/// A position is a pose. A pose that is not finite, is past [`MAX_COORDINATE`](crate::MAX_COORDINATE) or has a zero
/// rotation can be built, but a world refuses it and a query on it finds nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub(super) position: Vec3,
    pub(super) rotation: [f32; 4],
}

impl Pose {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: UPRIGHT };

    /// From a quaternion in the order x, y, z, w. It is normalised, unless its length is 1 within rounding.
    #[inline]
    pub fn new(position: impl Into<[f32; 3]>, quaternion_xyzw: impl Into<[f32; 4]>) -> Self {
        let given = quaternion_xyzw.into();
        let rotation = if is_unit(given) { given } else { normalised(given) };
        Self { position: position.into().into(), rotation }
    }

    /// Turned about `axis`, of any length above zero; anticlockwise when the axis points at the viewer.
    pub fn from_axis_angle(position: impl Into<[f32; 3]>, axis: impl Into<[f32; 3]>, radians: f32) -> Self {
        let axis = Vec3::from(axis.into()).as_dvec3();
        Turn::about(axis / axis.length(), 0.5 * f64::from(radians)).at(position.into().into())
    }

    /// Where the shape's origin is.
    #[inline]
    pub fn position(&self) -> [f32; 3] {
        self.position.into()
    }

    /// The unit quaternion, in the order x, y, z, w.
    #[inline]
    pub fn rotation(&self) -> [f32; 4] {
        self.rotation
    }

    /// A point of the shape's frame, in world space.
    pub fn to_world(&self, local: impl Into<[f32; 3]>) -> [f32; 3] {
        self.frame(Vec3::ZERO).point(Vec3::from(local.into()).as_dvec3()).as_vec3().into()
    }

    /// A point of world space, in the shape's frame.
    pub fn to_local(&self, world: impl Into<[f32; 3]>) -> [f32; 3] {
        self.frame(Vec3::ZERO).local(Vec3::from(world.into()).as_dvec3()).as_vec3().into()
    }

    /// A valid pose, as seen from `viewpoint` along the world's axes.
    #[inline]
    pub(super) fn frame(&self, viewpoint: Vec3) -> Frame {
        let [x, y, z, w] = self.rotation.map(f64::from);
        let (xx, yy, zz, ww) = (x * x, y * y, z * z, w * w);
        // The quaternion is unit to f32's precision, so `1 / (1 + e) = 1 - e + e²` gives its inverse square to f64's.
        let excess = (xx + yy) + (zz + ww) - 1.0;
        let once = 1.0 - excess + excess * excess;
        let twice = once + once;
        // This form of the diagonal is exactly zero for quarter turns.
        let axes = [
            DVec3::new(((ww + xx) - (yy + zz)) * once, (x * y + w * z) * twice, (x * z - w * y) * twice),
            DVec3::new((x * y - w * z) * twice, ((ww + yy) - (xx + zz)) * once, (y * z + w * x) * twice),
            DVec3::new((x * z + w * y) * twice, (y * z - w * x) * twice, ((ww + zz) - (xx + yy)) * once),
        ];
        Frame { axes, origin: offset(viewpoint, self.position) }
    }

    #[inline]
    pub(super) fn is_unturned(&self) -> bool {
        let [x, y, z, _] = self.rotation;
        (x == 0.0) & (y == 0.0) & (z == 0.0)
    }

    #[inline]
    pub(super) fn is_valid(&self) -> bool {
        check::is_in_range(self.position) & is_unit(self.rotation)
    }

    #[inline]
    pub(super) fn check(&self) -> Result<(), Error> {
        if self.is_valid() { Ok(()) } else { Err(self.fault()) }
    }

    #[cold]
    fn fault(&self) -> Error {
        let [x, y, z, w] = self.rotation;
        check::point("position", self.position).err().unwrap_or_else(|| {
            let finite = self.rotation.iter().all(|part| part.is_finite());
            let kind = if finite { ErrorKind::InvalidValue } else { ErrorKind::NotFinite };
            error(kind, format_args!("rotation ({x}, {y}, {z}, {w}) is no quaternion; (0, 0, 0, 1) is unturned"))
        })
    }

    pub(super) fn compose(&self, local: &Self) -> Self {
        let position = self.to_world(local.position).into();
        match (self.rotation, local.rotation) {
            (UPRIGHT, rotation) | (rotation, UPRIGHT) => Self { position, rotation },
            _ => Turn::of(self).after(Turn::of(local)).at(position),
        }
    }

    pub(super) fn interpolate(&self, to: &Self, time: f32) -> Self {
        if time <= 0.0 || time >= 1.0 {
            return if time <= 0.0 { *self } else { *to };
        }
        let (start, time) = (self.position.as_dvec3(), f64::from(time));
        let position = (start + (to.position.as_dvec3() - start) * time).as_vec3();
        match self.spin_to(to) {
            Some((axis, angle)) => Turn::about(axis, 0.5 * angle * time).after(Turn::of(self)).at(position),
            None => Self { position, ..*self },
        }
    }

    /// The world axis and the angle of the shorter turn to `to`; `None` if there is no turn.
    pub(super) fn spin_to(&self, to: &Self) -> Option<(DVec3, f64)> {
        let change = Turn::between(self, to);
        let sine = change.axis.length();
        let toward = if change.cosine < 0.0 { -sine } else { sine };
        (sine > 0.0).then(|| (change.axis / toward, 2.0 * libm::atan2(sine, change.cosine.abs())))
    }

    #[inline]
    pub(super) fn chord_to(&self, to: &Self) -> f32 {
        if self.rotation == to.rotation { 0.0 } else { 2.0 * Turn::between(self, to).axis.as_vec3().length() }
    }

    /// The pose that puts a shape scaled by `signs`, each 1 or -1, where this one puts it before that scaling.
    pub(super) fn reflected(&self, signs: Vec3) -> Self {
        let [x, y, z, w] = self.rotation;
        let axis = Vec3::new(x, y, z) * signs * (signs.x * signs.y * signs.z);
        Self { position: self.position * signs + 0.0, rotation: [axis.x + 0.0, axis.y + 0.0, axis.z + 0.0, w] }
    }

    pub(super) fn bits(&self) -> [u32; 7] {
        let ([x, y, z], [i, j, k, w]) = (self.position(), self.rotation);
        [x, y, z, i, j, k, w].map(f32::to_bits)
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<P: Into<[f32; 3]>> From<P> for Pose {
    #[inline]
    fn from(position: P) -> Self {
        Self { position: position.into().into(), rotation: UPRIGHT }
    }
}

#[inline]
fn is_unit([x, y, z, w]: [f32; 4]) -> bool {
    ((x * x + y * y) + (z * z + w * w) - 1.0).abs() <= UNIT_QUATERNION
}

/// What has no direction is kept, for the error to name.
#[cold]
fn normalised(given: [f32; 4]) -> [f32; 4] {
    let wide = given.map(f64::from);
    let length = libm::sqrt(wide.iter().map(|part| part * part).sum());
    if length > 0.0 && length.is_finite() { wide.map(|part| (part / length) as f32) } else { given }
}

/// A quaternion: the sine of half the angle times the axis, and the cosine.
#[derive(Clone, Copy)]
struct Turn {
    axis: DVec3,
    cosine: f64,
}

impl Turn {
    #[inline]
    fn of(pose: &Pose) -> Self {
        let [x, y, z, cosine] = pose.rotation.map(f64::from);
        Self { axis: DVec3::new(x, y, z), cosine }
    }

    fn about(axis: DVec3, half_angle: f64) -> Self {
        let (sine, cosine) = libm::sincos(half_angle);
        Self { axis: axis * sine, cosine }
    }

    #[inline]
    fn between(from: &Pose, to: &Pose) -> Self {
        let from = Self::of(from);
        Self::of(to).after(Self { axis: -from.axis, ..from })
    }

    #[inline]
    fn after(self, first: Self) -> Self {
        Self {
            axis: (first.axis * self.cosine + self.axis * first.cosine) + self.axis.cross(first.axis),
            cosine: self.cosine * first.cosine - self.axis.dot(first.axis),
        }
    }

    fn at(self, position: Vec3) -> Pose {
        Pose::new(position, [self.axis.x, self.axis.y, self.axis.z, self.cosine].map(|part| part as f32))
    }
}
