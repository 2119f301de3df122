//! A grid of tiles, and its place in a shape's frame.

use super::bits::Bits;
use super::cells::{Cell, Cells};
use super::palette::Palette;
use super::variant::Variant;
use crate::d2::Aabb;
use crate::d2::affine::Affine;
use crate::d2::math::{box_around, reach_of};
use crate::digest::Digest;
use crate::{Error, check};
use alloc::sync::Arc;
use glam::{DVec2, UVec2, Vec2};

/// What all placements of a map share. Its cells start at the origin, and are as large as the palette says.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid {
    pub palette: Arc<Palette>,
    pub cells: Cells,
    pub bits: Bits,
}

/// A grid, scaled and then moved. The fields after `scale` are derived.
#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    pub grid: Arc<Grid>,
    /// The outer corner of the first cell.
    pub origin: Vec2,
    /// Negative where the map is mirrored.
    pub scale: Vec2,
    /// From one cell to the next.
    pub step: Vec2,
    /// The scale as the rounded step has it.
    pub stretch: DVec2,
    /// Cells to a unit of length.
    pub density: DVec2,
    /// How far any tile sticks out of its cell.
    pub overhang: DVec2,
    /// Around all cells, full or not, and whatever could stick out of them.
    pub bounds: Aabb,
    pub reach: f32,
    /// The fingerprint that the map had when a world began to watch it, and the range of cells edited since.
    watched: Option<u64>,
    edited: Option<[UVec2; 2]>,
}

impl Grid {
    pub fn new(palette: Palette, cells: Cells) -> Arc<Self> {
        Arc::new(Self { bits: Bits::new(&cells, &palette.variants), palette: Arc::new(palette), cells })
    }
}

impl Tiles {
    pub fn new(grid: Arc<Grid>, origin: Vec2, scale: Vec2) -> Result<Self, Error> {
        let (origin, step) = (check::point("the map's first corner", origin)?, grid.palette.size * scale);
        check::positive("tile width", step.x.abs())?;
        check::positive("tile height", step.y.abs())?;
        let far = origin.as_dvec2() + step.as_dvec2() * UVec2::from(grid.cells.counts).as_dvec2();
        let cells = box_around([origin, check::point("the map's last corner", far.as_vec2())?]);
        let (overhang, density) = (grid.palette.overhang * scale.abs().as_dvec2(), step.as_dvec2().recip());
        let bounds = Aabb { min: cells.min - overhang.as_vec2(), max: cells.max + overhang.as_vec2() };
        let stretch = step.as_dvec2() / grid.palette.size.as_dvec2();
        let reach = reach_of(&[bounds.min.abs().max(bounds.max.abs())], 0.0);
        Ok(Self { grid, origin, scale, step, stretch, density, overhang, bounds, reach, watched: None, edited: None })
    }

    /// The grid as it was built. One that was loaded may be too wide to start at the origin.
    pub fn source(&self) -> Result<Self, Error> {
        Self::new(self.grid.clone(), Vec2::ZERO, Vec2::ONE)
    }

    pub fn mapped(&self, scale: DVec2, shift: DVec2) -> Result<Self, Error> {
        if scale.abs() != DVec2::ONE {
            // A scale is saved as a placement of the source.
            self.source()?;
        }
        let origin = self.origin.as_dvec2() * scale + shift;
        Self::new(self.grid.clone(), origin.as_vec2(), (self.scale.as_dvec2() * scale).as_vec2())
    }

    /// The cell is inside the map.
    pub fn set(&mut self, at: UVec2, cell: Cell) {
        self.edited = Some(self.edited.map_or([at; 2], |[low, high]| [low.min(at), high.max(at)]));
        let grid = Arc::make_mut(&mut self.grid);
        grid.cells.set(at.x, at.y, cell);
        grid.bits.set(at, cell, &grid.palette.variants);
    }

    pub fn fingerprint(&self) -> u64 {
        let Grid { palette, cells, .. } = &*self.grid;
        let [columns, rows] = cells.counts.map(u64::from);
        Digest(palette.fingerprint).vector(self.origin).vector(self.scale).word(columns << 32 | rows).word(cells.hash).0
    }

    /// The side from which a kind of tile blocks, in the shape's frame.
    #[inline]
    pub fn one_way(&self, variant: &Variant) -> Option<DVec2> {
        variant.one_way.map(|way| Affine::scaling(self.scale.as_dvec2()).normal(way))
    }

    /// Starts to note where it is edited, so that a world need test only the bodies there.
    pub fn watch_edits(&mut self) -> u64 {
        (self.watched, self.edited) = (Some(self.fingerprint()), None);
        self.fingerprint()
    }

    /// A tile also decides which edges of its neighbours are inner ones.
    pub fn edited_since(&self, watch: u64) -> Option<Aabb> {
        let [low, high] = (self.watched? == watch).then(|| self.edited.unwrap_or_default())?;
        let corners = [low.as_dvec2() - 2.0, high.as_dvec2() + 3.0];
        let cells = box_around(corners.map(|cell| (self.origin.as_dvec2() + cell * self.step.as_dvec2()).as_vec2()));
        Some(cells.grown(2.0 * self.overhang.max_element() as f32))
    }
}
