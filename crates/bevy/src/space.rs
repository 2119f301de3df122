//! All that differs between 2D and 3D.

use bevy_ecs::schedule::{IntoScheduleConfigs, ScheduleConfigs};
use bevy_ecs::system::ScheduleSystem;
use bevy_math::{Isometry2d, Isometry3d, Quat, Vec2, Vec3, Vec3A, Vec4};
use bevy_transform::components::Transform;
use raak::d3::{self, D3};
use raak::generic::Dimension;
use raak::{D2, Error, Pose, Shape};
use std::fmt::Debug;

/// A dimension, [`D2`] or [`D3`], with Bevy's types for it.
pub trait Space: raak_world::Space {
    /// `Vec2` or `Vec3`.
    type Vec: Copy + Debug + PartialEq + Send + Sync + From<Self::Array> + Into<Self::Array> + Placement<Self>;
    /// `Isometry2d` or `Isometry3d`.
    type Isometry: Placement<Self>;

    #[doc(hidden)]
    const AXES: usize;

    /// The dimension's own `sync`, which games order their systems against.
    #[doc(hidden)]
    fn sync_system() -> ScheduleConfigs<ScheduleSystem>;
    /// Adds what needs the dimension's concrete types.
    #[doc(hidden)]
    fn build(_app: &mut bevy_app::App);
    /// The part of a transform that counts in this dimension, with a rotation that is of unit length or NaN.
    #[doc(hidden)]
    fn reduce(transform: &Transform) -> Transform;
    /// Takes the parts of a reduced transform.
    #[doc(hidden)]
    fn pose_at(position: Vec3, rotation: Quat) -> Self::Pose;
    #[doc(hidden)]
    fn pose_of(isometry: Self::Isometry) -> Self::Pose;
    #[doc(hidden)]
    fn scaled(shape: &Self::Shape, factors: Vec3) -> Result<Self::Shape, Error>;
    #[doc(hidden)]
    fn turned(shape: &Self::Shape, rotation: Quat) -> Result<Self::Shape, Error>;
    /// `z` is used in 2D only.
    #[doc(hidden)]
    fn extend(vector: Self::Array, z: f32) -> Vec3;
    #[doc(hidden)]
    fn truncate(vector: Vec3) -> Self::Array;
}

impl Space for D2 {
    type Vec = Vec2;
    type Isometry = Isometry2d;

    const AXES: usize = 2;

    fn sync_system() -> ScheduleConfigs<ScheduleSystem> {
        crate::sync.into_configs()
    }

    fn build(_app: &mut bevy_app::App) {
        #[cfg(feature = "reflect")]
        crate::reflect::register::<Self>(_app);
    }

    #[inline]
    fn reduce(transform: &Transform) -> Transform {
        let ([x, y, z, w], scale) = (transform.rotation.to_array(), transform.scale);
        // A sprite that is turned to show its back is mirrored.
        let shows_back = x * x + y * y > z * z + w * w;
        let (z, w, sign) = if shows_back { (-x, y, -1.0) } else { (z, w, 1.0) };
        Transform {
            translation: transform.translation.with_z(0.0),
            rotation: unit(Vec4::new(0.0, 0.0, z, w)),
            scale: Vec3::new(sign * scale.x, scale.y, scale.x.abs()),
        }
    }

    #[inline]
    fn pose_at(position: Vec3, rotation: Quat) -> Pose {
        let (z, w) = (rotation.z, rotation.w);
        let cos_sin = Vec2::new(w * w - z * z, 2.0 * w * z) / (w * w + z * z);
        // Quarter turns come out exact, as they do in raak, so that turned tiles still only share an edge.
        let is_quarter = cos_sin.abs().min_element() < 4.0 * f32::EPSILON;
        Pose::from_cos_sin(position.truncate(), if is_quarter { cos_sin.round() + 0.0 } else { cos_sin })
    }

    fn pose_of(isometry: Isometry2d) -> Pose {
        Pose::from_cos_sin(isometry.translation, [isometry.rotation.cos, isometry.rotation.sin])
    }

    fn scaled(shape: &Shape, factors: Vec3) -> Result<Shape, Error> {
        shape.scaled(factors.truncate())
    }

    fn turned(shape: &Shape, rotation: Quat) -> Result<Shape, Error> {
        shape.offset(Self::pose_at(Vec3::ZERO, rotation))
    }

    fn extend([x, y]: [f32; 2], z: f32) -> Vec3 {
        Vec3::new(x, y, z)
    }

    fn truncate(vector: Vec3) -> [f32; 2] {
        [vector.x, vector.y]
    }
}

impl Space for D3 {
    type Vec = Vec3;
    type Isometry = Isometry3d;

    const AXES: usize = 3;

    fn sync_system() -> ScheduleConfigs<ScheduleSystem> {
        crate::d3::sync.into_configs()
    }

    fn build(_app: &mut bevy_app::App) {
        #[cfg(feature = "reflect")]
        crate::reflect::register::<Self>(_app);
        #[cfg(feature = "mesh")]
        crate::mesh::build(_app);
    }

    #[inline]
    fn reduce(transform: &Transform) -> Transform {
        transform.with_rotation(unit(transform.rotation.into()))
    }

    #[inline]
    fn pose_at(position: Vec3, rotation: Quat) -> d3::Pose {
        d3::Pose::new(position, rotation)
    }

    fn pose_of(isometry: Isometry3d) -> d3::Pose {
        d3::Pose::new(isometry.translation, isometry.rotation)
    }

    fn scaled(shape: &d3::Shape, factors: Vec3) -> Result<d3::Shape, Error> {
        shape.scaled(factors)
    }

    fn turned(shape: &d3::Shape, rotation: Quat) -> Result<d3::Shape, Error> {
        shape.offset(Self::pose_at(Vec3::ZERO, rotation))
    }

    fn extend(vector: [f32; 3], _: f32) -> Vec3 {
        vector.into()
    }

    fn truncate(vector: Vec3) -> [f32; 3] {
        vector.into()
    }
}

/// Where to put an entity: an isometry, or a bare position, which keeps its rotation.
pub trait Placement<D: Space> {
    #[doc(hidden)]
    fn resolve(self, present: &D::Pose) -> D::Pose;
}

macro_rules! placements {
    ($dimension:ty: $isometry:ty, $($position:ty),+) => {
        impl Placement<$dimension> for $isometry {
            fn resolve(self, _: &<$dimension as Dimension>::Pose) -> <$dimension as Dimension>::Pose {
                <$dimension>::pose_of(self)
            }
        }

        $(impl Placement<$dimension> for $position {
            fn resolve(self, present: &<$dimension as Dimension>::Pose) -> <$dimension as Dimension>::Pose {
                raak::Placement::<$dimension>::resolve(self, present)
            }
        })+
    };
}

placements!(D2: Isometry2d, Vec2);
placements!(D3: Isometry3d, Vec3, Vec3A);

/// Keeps the bits of a rotation that is of unit length within rounding. Gives NaN for one with no direction.
#[inline]
fn unit(rotation: Vec4) -> Quat {
    let wide = rotation.as_dvec4();
    let is_unit = (wide.length_squared() - 1.0).abs() <= f64::from(4.0 * f32::EPSILON);
    Quat::from_vec4(if is_unit { rotation } else { wide.try_normalize().map_or(Vec4::NAN, |unit| unit.as_vec4()) })
}
