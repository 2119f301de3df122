//! From a chain of transforms to a pose and a change of shape.
//!
//! The chain is never multiplied into a matrix. The scale that comes back out of one wavers as the entity turns, which
//! would rebuild its shape in every frame, and a matrix can hold a shear that no pose and scale stand for. Rotations are
//! worked in `f64`, since glam's vector code for `Quat` rounds differently on each platform.

use crate::space::Space;
use bevy_math::{DQuat, DVec3, Quat, Vec3};
use bevy_transform::components::Transform;
use raak::{Error, ErrorKind};
use raak_narrow::internal::error;
use raak_world::Zones;
use smallvec::SmallVec;

/// Deeper hierarchies are taken for loops.
pub(crate) const MAX_DEPTH: usize = 4096;

/// An entity's transform and those above it, the parent's first.
#[derive(Clone, Copy)]
pub(crate) struct Chain<'a, Ancestors> {
    pub own: &'a Transform,
    pub ancestors: Ancestors,
}

/// What a chain does to a shape before a pose places it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fit {
    /// A scale and then a rotation, for each rotation that is beneath an uneven scale.
    shears: Vec<(Vec3, Quat)>,
    scale: Vec3,
}

impl<'a, Ancestors: Iterator<Item = &'a Transform> + Clone> Chain<'a, Ancestors> {
    /// Unless `is_scaled`, only the signs of the scales reach the fit.
    pub fn resolve<D: Space>(self, is_scaled: bool) -> Result<(D::Pose, Fit), Error> {
        let sized = |scale: Vec3| if is_scaled { scale } else { scale.signum() };
        let own = checked::<D>("its", self.own, is_scaled)?;
        let (mut position, mut rotation) = (own.translation.as_dvec3(), own.rotation.as_dquat());
        let (mut scale, mut shears) = (sized(own.scale), Vec::new());
        for (ancestor, depth) in self.ancestors.zip(1..) {
            if depth >= MAX_DEPTH {
                let message = format_args!("it has {MAX_DEPTH} ancestors or more; look for a loop of ChildOf");
                return Err(error(ErrorKind::LimitExceeded, message));
            }
            let outer = checked::<D>("an ancestor's", ancestor, is_scaled)?;
            let (factors, signs) = (evened(sized(outer.scale)), outer.scale.signum().as_dvec3());
            if factors.abs() == Vec3::splat(factors.x.abs()) {
                // An even scale passes through a rotation, and each reflection in it reverses the turn.
                rotation = DQuat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w));
            } else if rotation.xyz() != DVec3::ZERO {
                shears.push((evened(scale), rotation.as_quat()));
                (scale, rotation) = (Vec3::ONE, DQuat::IDENTITY);
            }
            position = outward(position, outer);
            if outer.rotation != Quat::IDENTITY {
                rotation = (outer.rotation.as_dquat() * rotation).normalize();
            }
            scale *= factors;
        }
        Ok((D::pose_at(position.as_vec3(), rotation.as_quat()), Fit { shears, scale: evened(scale) }))
    }

    /// The position that [`resolve`](Self::resolve) gives, with no checks.
    #[inline]
    pub fn position<D: Space>(self) -> D::Array {
        let own = D::extend(D::truncate(self.own.translation), 0.0).as_dvec3();
        D::truncate(self.ancestors.map(D::reduce).fold(own, outward).as_vec3())
    }

    /// The entity's translation that puts it at a point of world space. No ancestor is flat.
    pub fn translation_for<D: Space>(self, position: D::Array) -> Vec3 {
        let inward = |point: DVec3, outer: Transform| {
            outer.rotation.as_dquat().conjugate() * (point - outer.translation.as_dvec3()) / outer.scale.as_dvec3()
        };
        let ancestors: SmallVec<[_; 8]> = self.ancestors.collect();
        let local = ancestors.into_iter().rev().map(D::reduce).fold(D::extend(position, 0.0).as_dvec3(), inward);
        D::extend(D::truncate(local.as_vec3()), self.own.translation.z)
    }
}

/// Whether a transform has a scale of 0.
pub(crate) fn is_flat<D: Space>(transform: &Transform) -> bool {
    D::reduce(transform).scale.cmpeq(Vec3::ZERO).any()
}

fn outward(point: DVec3, outer: Transform) -> DVec3 {
    let scaled = outer.scale.as_dvec3() * point;
    // An invalid rotation is NaN here, which glam's debug checks would panic at.
    let is_turned = outer.rotation != Quat::IDENTITY && outer.rotation.is_finite();
    outer.translation.as_dvec3() + if is_turned { outer.rotation.as_dquat() * scaled } else { scaled }
}

impl Fit {
    /// Whether it leaves shapes as they are.
    pub fn is_none(&self) -> bool {
        self.shears.is_empty() && self.scale == Vec3::ONE
    }

    pub fn shape<D: Space>(&self, shape: &D::Shape) -> Result<D::Shape, Error> {
        let shear = |shape, &(scale, rotation): &(Vec3, Quat)| D::turned(&D::scaled(&shape, scale)?, rotation);
        let sheared = self.shears.iter().try_fold(shape.clone(), shear)?;
        if self.scale == Vec3::ONE { Ok(sheared) } else { D::scaled(&sheared, self.scale) }
    }

    pub fn zones<D: Space>(&self, zones: &Zones<D>) -> Result<Zones<D>, Error> {
        if self.is_none() {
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
        let shear = |way, &(scale, rotation): &(Vec3, Quat)| {
            (rotation.as_dquat() * stretch(way, shrunk(scale)).as_dvec3()).as_vec3()
        };
        let sheared = self.shears.iter().fold(D::extend(direction, 0.0), shear);
        D::truncate(shrunk(stretch(sheared, shrunk(self.scale))))
    }
}

fn checked<D: Space>(whose: &str, transform: &Transform, is_scaled: bool) -> Result<Transform, Error> {
    let reduced = D::reduce(transform);
    let Transform { translation, rotation, scale } = *transform;
    let (kind, message) = if !reduced.translation.is_finite() {
        (ErrorKind::NotFinite, format!("translation is {translation}; it must be finite"))
    } else if !reduced.scale.is_finite() {
        (ErrorKind::NotFinite, format!("scale is {scale}; it must be finite"))
    } else if is_scaled && reduced.scale.abs().min_element() == 0.0 {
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
