//! Where a map has been edited, so that a world need test only the bodies there.

use super::Tiles;
use crate::d2::Aabb;
use crate::d2::math::box_around;
use glam::UVec2;

#[derive(Clone, Debug, Default)]
pub(super) struct Edits {
    /// The fingerprint that the map had before them.
    since: Option<u64>,
    cells: Option<[UVec2; 2]>,
}

/// How a map came to be is no part of it.
impl PartialEq for Edits {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Edits {
    pub fn note(&mut self, cell: UVec2) {
        self.cells = Some(self.cells.map_or([cell; 2], |[min, max]| [min.min(cell), max.max(cell)]));
    }
}

impl Tiles {
    pub fn watch_edits(&mut self) -> u64 {
        self.edits = Edits { since: Some(self.fingerprint()), cells: None };
        self.fingerprint()
    }

    /// A tile also decides which edges of its neighbours are inner ones.
    pub fn edited_since(&self, watch: u64) -> Option<Aabb> {
        let [min, max] = (self.edits.since? == watch).then(|| self.edits.cells.unwrap_or_default())?;
        let corners = [min.as_dvec2() - 2.0, max.as_dvec2() + 3.0];
        let cells =
            box_around(corners.map(|cell| (self.origin.as_dvec2() + cell * self.palette.step.as_dvec2()).as_vec2()));
        Some(cells.grown(2.0 * self.palette.overhang.max_element() as f32))
    }
}
