//! Where the cells of a grid are drawn.
//!
//! A tile map's cells are upright boxes, so every other grid is laid over a *lattice* of such boxes. A cell's tile goes
//! in the box at its top left corner, and sticks out of it. The tile map then welds it to its neighbours like any other.

use super::built::{Skew, narrow};
use raak::Shape;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// Of the box around a cell, in whole pixels.
    pub cell_size: [f64; 2],
    pub orientation: Orientation,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Orientation {
    Orthogonal,
    /// The map has this many rows, which puts its left corner at x = 0.
    Isometric {
        rows: f64,
    },
    /// Hexagons whose two sides along `axis` have this length, or else diamonds. Every other line of cells along
    /// that axis is pushed half a cell across it.
    Staggered {
        axis: usize,
        side: Option<i32>,
        pushes_even: bool,
    },
    /// Pixels along x for each row, and along y for each column.
    Oblique {
        skew: [i32; 2],
    },
}

/// A box of the lattice, and how many pixels past its corner the box around a cell begins.
pub(super) type Site = ([i64; 2], [i64; 2]);

impl Layout {
    pub fn orthogonal(cell_size: [f64; 2]) -> Self {
        Self { cell_size, orientation: Orientation::Orthogonal }
    }

    /// The size of the lattice's boxes. Tiled rounds a staggered grid to whole pixels.
    pub fn pitch(&self) -> [f64; 2] {
        match self.orientation {
            Orientation::Orthogonal | Orientation::Oblique { .. } => self.cell_size,
            Orientation::Isometric { .. } => self.cell_size.map(|side| 0.5 * side),
            Orientation::Staggered { .. } => [0, 1].map(|k| self.slant(k) + self.straight(k)),
        }
    }

    /// How far a staggered cell's slanted sides run along an axis.
    fn slant(&self, k: usize) -> f64 {
        (0.5 * (self.cell_size[k] - self.straight(k))).trunc()
    }

    fn straight(&self, k: usize) -> f64 {
        match self.orientation {
            Orientation::Staggered { axis, side: Some(side), .. } if axis == k => side.into(),
            _ => 0.0,
        }
    }

    /// The box around a cell, whose bottom left corner is that of its tile.
    pub(super) fn cell_box(&self) -> [f64; 2] {
        match self.orientation {
            Orientation::Staggered { .. } => [0, 1].map(|k| self.pitch()[k] + self.slant(k)),
            _ => self.cell_size,
        }
    }

    /// The corner of the lattice's box (0, 0).
    pub(super) fn lattice_origin(&self) -> [f64; 2] {
        match self.orientation {
            Orientation::Isometric { .. } => [self.project([0.0; 2])[0] - 0.5 * self.cell_size[0], 0.0],
            _ => [0.0; 2],
        }
    }

    pub(super) fn site(&self, [x, y]: [i64; 2]) -> Site {
        match self.orientation {
            Orientation::Orthogonal => ([x, y], [0; 2]),
            Orientation::Isometric { .. } => ([x - y, x + y], [0; 2]),
            Orientation::Staggered { axis, pushes_even, .. } => {
                let mut site = [x, y];
                site[1 - axis] = 2 * site[1 - axis] + ((site[axis] & 1) ^ i64::from(pushes_even));
                (site, [0; 2])
            }
            Orientation::Oblique { skew } => {
                let (push, size) =
                    ([(y + 1) * i64::from(skew[0]), x * i64::from(skew[1])], self.cell_size.map(|side| side as i64));
                ([0, 1].map(|k| [x, y][k] + push[k].div_euclid(size[k])), [0, 1].map(|k| push[k].rem_euclid(size[k])))
            }
        }
    }

    /// Whether sites have pixels left over, and two cells may share one.
    pub(super) fn is_off_lattice(&self) -> bool {
        matches!(self.orientation, Orientation::Oblique { .. })
    }

    /// The first box and the counts of the part of the lattice that a block of cells is in.
    pub(super) fn lattice_around(&self, first: [i64; 2], counts: [u32; 2]) -> ([i64; 2], [u64; 2]) {
        let ends = |k: usize| [0, 1, counts[k]].map(|at| first[k] + i64::from(at.min(counts[k].saturating_sub(1))));
        let sites = ends(0).map(|x| ends(1).map(|y| self.site([x, y]).0));
        let along = |k: usize| sites.as_flattened().iter().map(move |site| site[k]);
        let low = [0, 1].map(|k| along(k).min().unwrap_or(0));
        (low, [0, 1].map(|k| along(k).max().unwrap_or(0).abs_diff(low[k]) + 1))
    }

    /// A cell's outline around the middle of its box; `None` if it is that box.
    pub(super) fn cell_shape(&self) -> Option<Result<Shape, raak::Error>> {
        let [x, y] = self.cell_box().map(|side| 0.5 * side);
        let corners = match self.orientation {
            Orientation::Orthogonal => return None,
            Orientation::Isometric { .. } => vec![[-x, 0.0], [0.0, -y], [x, 0.0], [0.0, y]],
            Orientation::Staggered { .. } => {
                let quarter = [[x, y - self.slant(1)], [x - self.slant(0), y]];
                quarter.into_iter().flat_map(|[x, y]| [[x, y], [-x, y], [-x, -y], [x, -y]]).collect()
            }
            Orientation::Oblique { skew } => {
                let [along_x, along_y] = skew.map(f64::from);
                vec![[-x, y], [x, y + along_y], [x - along_x, along_y - y], [-x - along_x, -y]]
            }
        };
        Some(Shape::hull(&corners.into_iter().map(narrow).collect::<Vec<_>>()))
    }

    /// The top left corner and the size of the box around a map.
    pub fn bounds(&self, counts: [f64; 2]) -> [[f64; 2]; 2] {
        let [width, height] = [0, 1].map(|k| counts[k] * self.cell_size[k]);
        match self.orientation {
            Orientation::Orthogonal => [[0.0; 2], [width, height]],
            Orientation::Isometric { .. } => [[0.0; 2], self.pitch().map(|pitch| (counts[0] + counts[1]) * pitch)],
            Orientation::Staggered { axis, .. } => {
                let across = 2.0 * counts[1 - axis] + f64::from(counts[axis] > 1.0);
                let side =
                    |k| if k == axis { counts[k] * self.pitch()[k] + self.slant(k) } else { across * self.pitch()[k] };
                [[0.0; 2], [0, 1].map(side)]
            }
            Orientation::Oblique { skew } => {
                let push = [0, 1].map(|k| counts[1 - k] * f64::from(skew[k]));
                [push.map(|push| push.min(0.0)), [width + push[0].abs(), height + push[1].abs()]]
            }
        }
    }

    /// Isometric objects are measured in cell heights along both axes.
    pub fn skew(&self) -> Skew {
        let [width, height] = self.cell_size;
        match self.orientation {
            Orientation::Orthogonal | Orientation::Staggered { .. } => Skew::NONE,
            Orientation::Isometric { .. } => Skew([[0.5 * width / height, 0.5], [-0.5 * width / height, 0.5]]),
            Orientation::Oblique { skew } => {
                Skew([[1.0, f64::from(skew[1]) / width], [f64::from(skew[0]) / height, 1.0]])
            }
        }
    }

    /// Where an object's position is drawn.
    pub fn project(&self, position: [f64; 2]) -> [f64; 2] {
        let [x, y] = self.skew().apply(position);
        match self.orientation {
            Orientation::Isometric { rows } => [x + (0.5 * rows * self.cell_size[0]).floor(), y],
            _ => [x, y],
        }
    }
}
