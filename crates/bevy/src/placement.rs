//! From a chain of transforms to a pose and a change of shape.
//!
//! The chain is never multiplied into a matrix. The scale that comes back out of one wavers as the entity turns, which
//! would rebuild its shape in every frame, and a matrix can hold a shear that no pose and scale stand for.

use crate::space::Space;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use raak::{Error, ErrorKind};
use raak_narrow::internal::error;
use raak_world::Zones;

/// An entity's transform and those above it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Chain {
    pub own: Transform,
    /// The parent's first.
    pub ancestors: Vec<Transform>,
}

/// What a chain does to a shape before a pose places it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fit {
    /// A scale and then a rotation, for each rotation that is beneath an uneven scale.
    shears: Vec<(Vec3, Quat)>,
    scale: Vec3,
}

impl Chain {
    /// Deeper chains are taken for loops.
    pub const MAX_DEPTH: usize = 4096;

    pub fn resolve<D: Space>(&self) -> Result<(D::Pose, Fit), Error> {
        if self.ancestors.len() > Self::MAX_DEPTH {
            let message = format_args!("it has over {} ancestors; look for a loop of ChildOf", Self::MAX_DEPTH);
            return Err(error(ErrorKind::LimitExceeded, message));
        }
        let Transform { translation: mut position, mut rotation, mut scale } = checked::<D>("its", &self.own)?;
        let mut shears = Vec::new();
        for ancestor in &self.ancestors {
            let outer = checked::<D>("an ancestor's", ancestor)?;
            let (factors, signs) = (evened(outer.scale), outer.scale.signum());
            if factors.abs() == Vec3::splat(factors.x.abs()) {
                // An even scale passes through a rotation, and each reflection in it reverses the turn.
                rotation = Quat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w));
            } else if rotation.xyz() != Vec3::ZERO {
                shears.push((evened(scale), rotation));
                (scale, rotation) = (Vec3::ONE, Quat::IDENTITY);
            }
            position = outer.translation + outer.rotation * (outer.scale * position);
            rotation = (outer.rotation * rotation).normalize();
            scale *= factors;
        }
        Ok((D::pose_at(position, rotation), Fit { shears, scale: evened(scale) }))
    }

    /// The entity's translation that puts it at a point of world space. The chain has been resolved.
    pub fn translation_for<D: Space>(&self, position: D::Array) -> Vec3 {
        let inward =
            |point: Vec3, outer: Transform| outer.rotation.conjugate() * (point - outer.translation) / outer.scale;
        let local = self.ancestors.iter().rev().map(D::reduce).fold(D::extend(position, 0.0), inward);
        D::extend(D::truncate(local), self.own.translation.z)
    }
}

impl Fit {
    pub fn shape<D: Space>(&self, shape: &D::Shape) -> Result<D::Shape, Error> {
        let shear = |shape, &(scale, rotation): &(Vec3, Quat)| D::turned(&D::scaled(&shape, scale)?, rotation);
        let sheared = self.shears.iter().try_fold(shape.clone(), shear)?;
        if self.scale == Vec3::ONE { Ok(sheared) } else { D::scaled(&sheared, self.scale) }
    }

    pub fn zones<D: Space>(&self, zones: &Zones<D>) -> Result<Zones<D>, Error> {
        if self.shears.is_empty() && self.scale == Vec3::ONE {
            return Ok(zones.clone());
        }
        zones.mapped(|shape| self.shape::<D>(shape), |heading| self.direction::<D>(heading, |way, scale| way * scale))
    }

    /// The direction that a face looks in. A scale that leaves the direction alone leaves its bits alone.
    pub fn normal<D: Space>(&self, normal: D::Array) -> D::Array {
        self.direction::<D>(normal, |way, scale| way / scale)
    }

    fn direction<D: Space>(&self, direction: D::Array, stretch: impl Fn(Vec3, Vec3) -> Vec3) -> D::Array {
        let shrunk = |vector: Vec3| if vector == Vec3::ZERO { vector } else { vector / vector.abs().max_element() };
        let shear = |way, &(scale, rotation): &(Vec3, Quat)| rotation * stretch(way, shrunk(scale));
        let sheared = self.shears.iter().fold(D::extend(direction, 0.0), shear);
        D::truncate(shrunk(stretch(sheared, shrunk(self.scale))))
    }
}

fn checked<D: Space>(whose: &str, transform: &Transform) -> Result<Transform, Error> {
    let reduced = D::reduce(transform);
    let Transform { translation, rotation, scale } = *transform;
    let (kind, message) = if !reduced.translation.is_finite() {
        (ErrorKind::NotFinite, format!("translation is {translation}; it must be finite"))
    } else if !reduced.scale.is_finite() {
        (ErrorKind::NotFinite, format!("scale is {scale}; it must be finite"))
    } else if reduced.scale.abs().min_element() == 0.0 {
        (ErrorKind::InvalidValue, format!("scale is {scale}; use factors other than 0"))
    } else if !rotation.is_finite() {
        (ErrorKind::NotFinite, format!("rotation is {rotation}; it must be finite"))
    } else if !reduced.rotation.is_finite() {
        (ErrorKind::InvalidValue, format!("rotation is {rotation}; use a quaternion of length 1"))
    } else {
        return Ok(reduced);
    };
    Err(error(kind, format_args!("{whose} {message}")))
}

/// Makes factors equal that differ only by rounding, as those of imported scenes do, so that round shapes stay round.
fn evened(scale: Vec3) -> Vec3 {
    let size = scale.x.abs();
    scale.map(|factor| if (factor.abs() - size).abs() <= 1e-5 * size { size.copysign(factor) } else { factor })
}
