use crate::vector::Vector;
use core::fmt::Debug;

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// The plane or space. Only `D2` and `D3` implement it.
pub trait Dimension: sealed::Sealed + Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// A point or a direction: `[f32; 2]` or `[f32; 3]`.
    type Array: Copy
        + Debug
        + Default
        + PartialEq
        + Send
        + Sync
        + AsRef<[f32]>
        + AsMut<[f32]>
        + Placement<Self>
        + 'static;
    /// A position and a rotation.
    type Pose: Copy + Debug + Default + PartialEq + Send + Sync + From<Self::Array> + Placement<Self> + 'static;
    /// Any shape of this dimension.
    type Shape: Clone + Debug + PartialEq + Send + Sync + 'static;

    #[doc(hidden)]
    type Vector: Vector + From<Self::Array> + Into<Self::Array>;
    #[doc(hidden)]
    type Points: Copy
        + Debug
        + Default
        + PartialEq
        + Send
        + Sync
        + AsRef<[RawPoint<Self::Vector>]>
        + AsMut<[RawPoint<Self::Vector>]>;
}

/// Where to put a body that exists: a pose, or a bare position, which keeps the body's rotation.
pub trait Placement<D: Dimension> {
    /// The pose that this gives a body that has the `present` one.
    fn resolve(self, present: &D::Pose) -> D::Pose;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct RawPoint<V> {
    pub position: V,
    pub depth: f32,
}
