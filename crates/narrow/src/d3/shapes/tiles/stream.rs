//! The cells of a map as a list of numbers, for saving. Saved games rely on it for good.
//!
//! The octree is listed from its root, without the cubes that are past the edge of the map. A cube whose cells are alike
//! is that cell. Any other is [`MIXED`], and then its children or, for a brick, pairs of a length and a cell. So the
//! time and the memory that loading takes follow the length of the list.

use super::brick::{self, Brick};
use super::cells::{Cells, Cube, Node, places};
use super::palette::Palette;
use super::tile::{Cell, Tile};
use crate::error::{Error, ErrorKind, error};
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::UVec3;

/// No cell has this number.
const MIXED: u32 = 1;

pub fn write(cells: &Cells) -> Vec<u32> {
    let mut list = Vec::new();
    write_node(&cells.root, Cube::whole(cells.counts), &mut list);
    list
}

fn write_node(node: &Node, cube: Cube, list: &mut Vec<u32>) {
    match node {
        _ if !cube.is_in_map() => {}
        Node::Uniform(cell) => list.push(*cell),
        Node::Branch(branch) => {
            list.push(MIXED);
            branch.children.iter().enumerate().for_each(|(index, child)| write_node(child, cube.child(index), list));
        }
        Node::Brick(brick) => {
            let cells: Vec<_> = places(cube.range()).map(|at| brick.get(at)).collect();
            list.push(MIXED);
            list.extend(cells.chunk_by(|a, b| a == b).flat_map(|run| [run.len() as u32, run[0]]));
        }
    }
}

pub fn read(counts: UVec3, list: &[u32], palette: &Palette) -> Result<Cells, Error> {
    let mut reader = Reader { rest: list, palette };
    let root = reader.node(Cube::whole(counts))?;
    if reader.rest.is_empty() { Ok(Cells { counts, root }) } else { Err(broken("go on past its last one")) }
}

fn broken(fault: &str) -> Error {
    error(ErrorKind::InvalidValue, format_args!("the tile map's cells {fault}; use them as they were saved"))
}

struct Reader<'a> {
    rest: &'a [u32],
    palette: &'a Palette,
}

impl Reader<'_> {
    fn number(&mut self) -> Result<u32, Error> {
        self.rest.split_off_first().copied().ok_or_else(|| broken("end too soon"))
    }

    fn cell(&self, number: u32) -> Result<Cell, Error> {
        let tile = Tile::unpacked(number);
        if tile.is_valid() { self.palette.pack(tile) } else { Err(broken("hold a number that is no tile")) }
    }

    fn node(&mut self, cube: Cube) -> Result<Node, Error> {
        match if cube.is_in_map() { self.number()? } else { 0 } {
            MIXED if cube.side == brick::SIDE => self.brick(cube),
            MIXED => {
                let mut children = [const { Node::Uniform(0) }; 8];
                for (index, child) in children.iter_mut().enumerate() {
                    *child = self.node(cube.child(index))?;
                }
                Ok(Node::of_children(cube, children))
            }
            number => self.cell(number).map(Node::Uniform),
        }
    }

    fn brick(&mut self, cube: Cube) -> Result<Node, Error> {
        let (mut brick, mut left, mut cell) = (Brick::default(), 0, 0);
        for at in places(cube.range()) {
            while left == 0 {
                (left, cell) = (self.number()?, self.number().and_then(|number| self.cell(number))?);
            }
            brick.set(at, cell);
            left -= 1;
        }
        if left > 0 {
            return Err(broken("hold a run that is too long"));
        }
        Ok(brick.uniform(cube.range()[1]).map_or_else(|| Node::Brick(Arc::new(brick)), Node::Uniform))
    }
}
