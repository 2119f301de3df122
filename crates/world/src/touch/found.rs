use crate::Space;
use crate::contacts::Marks;
use raak_narrow::internal::RawManifold;

/// A contact that a test found.
pub(crate) struct Touch<D: Space> {
    pub marks: Marks,
    pub manifold: RawManifold<D>,
    pub time: f32,
    /// Whether it begins the contact of a body that sweeps.
    pub(super) is_new: bool,
}

impl<D: Space> Touch<D> {
    pub(super) fn new(marks: Marks, manifold: RawManifold<D>, time: f32) -> Self {
        Self { marks, manifold, time, is_new: false }
    }

    pub(super) fn is_passing(&self) -> bool {
        self.marks.has(Marks::PASSING)
    }
}
