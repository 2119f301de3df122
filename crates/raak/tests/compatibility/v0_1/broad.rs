//! The grid alone.

use raak::Layers;
use raak::broad::{Error, Grid, Item, Point};

implements! {
    Error: [Copy + PartialEq + std::error::Error];
    Grid<[f32; 2]>: [Clone + Default];
    Grid<[f32; 3]>: [Clone + Default];
    Item<[f32; 2]>: [Copy + PartialEq];
    Item<[f32; 3]>: [Copy + PartialEq];
}

fn pairs_and_refusals<P: Point>(corner: fn(f32) -> P) -> Result<(), Error> {
    let mut grid: Grid<P> = Grid::new();
    let item: Item<P> = Item::new(corner(0.0), corner(2.0));
    grid.set(0u32, item)?;
    grid.set(1, item.fixed())?;
    grid.set(2, item.fixed())?;
    grid.set(3, item.layers(Layers::new(1, 0)))?;
    grid.add(3u32, corner(8.0), corner(9.0))?;
    let pairs: &[[u32; 2]] = grid.pairs();
    assert_eq!(pairs, [[0, 1], [0, 2]]);
    assert!(grid.cell_size() > 0f32);
    let found: Vec<u32> = grid.query(corner(7.0), corner(8.5));
    assert_eq!(found, [3]);
    assert!(grid.remove(3u32) && !grid.remove(3));

    assert_eq!(grid.set(u32::MAX, item), Err(Error::Id(u32::MAX)));
    assert_eq!(grid.add(0, corner(2.0), corner(1.0)), Err(Error::Inverted(2f32, 1f32)));
    assert_eq!(grid.add(0, corner(0.0), corner(f32::INFINITY)), Err(Error::Coordinate(f32::INFINITY)));
    assert_eq!(Grid::<P>::with_cell_size(-1f32).err(), Some(Error::CellSize(-1f32)));
    Ok(())
}

#[test]
fn a_grid_pairs_boxes_in_both_dimensions() -> Result<(), Error> {
    pairs_and_refusals(|value| [value; 2])?;
    pairs_and_refusals(|value| [value; 3])
}
