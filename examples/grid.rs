//! The broad phase alone, for a game with exact tests of its own: boxes in, pairs out.

use raak::Layers;
use raak::broad::{Error, Grid, Item};

const SHIPS: u32 = 1;
const SHOTS: u32 = 2;

fn square([x, y]: [f32; 2], half: f32) -> Item<[f32; 2]> {
    Item::new([x - half, y - half], [x + half, y + half])
}

fn main() -> Result<(), Error> {
    // The ids are the game's own indices. Sizes may differ freely, and space has no edge.
    let [planet, ship, first_shot, second_shot] = [0, 1, 2, 3];
    let shot_at = |position| square(position, 0.1).layers(Layers::new(SHOTS, SHIPS));
    let mut grid = Grid::new();
    grid.set(planet, square([0.0, -5000.0], 5000.0).fixed())?;
    grid.set(ship, square([0.0, 0.5], 1.0))?;
    grid.set(first_shot, shot_at([9.0, 1.0]))?;
    grid.set(second_shot, shot_at([9.0, 1.0]))?;
    println!("on the ground: {:?}", grid.pairs());
    assert_eq!(grid.pairs(), [[planet, ship]], "shots do not meet shots");

    grid.set(ship, square([8.5, 1.5], 1.0))?;
    grid.remove(second_shot);
    println!("in the air:    {:?}", grid.pairs());
    assert_eq!(grid.pairs(), [[ship, first_shot]]);
    assert_eq!(grid.query([0.0, 2.0], [20.0, 20.0]), [ship]);
    Ok(())
}
