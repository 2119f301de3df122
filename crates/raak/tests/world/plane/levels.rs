//! Levels for the model, and the tiles that they are made of.

pub use super::both::tile_maps::*;
use super::*;

/// Walls with room between them, about `size` apart, and the range of their thickness.
pub fn level(rng: &mut Rng, size: f32, has_zones: bool) -> (Shape, [f32; 2]) {
    if rng.u8(..3) == 0 {
        let comb = [[-3, 2], [-3, -1], [3, -1], [3, 2], [2, 2], [2, 0], [-2, 0], [-2, 2]];
        let comb = comb.map(|corner| corner.map(|x| x as f32 * size));
        return match rng.bool() {
            true => (Shape::outline(&comb).unwrap(), [0.0, 3.0 * size]),
            false => (Shape::chain(&comb).unwrap(), [0.0; 2]),
        };
    }
    let slope = Shape::polygon(&[[-0.5 * size, -0.5 * size], [0.5 * size, -0.5 * size], [0.5 * size; 2]]).unwrap();
    (any_map(rng, [6, 3], [-3.0, -1.0], size, slope, has_zones), [size; 2])
}

/// Refuses some cells and kinds, and any shape but a tile map.
pub fn edit_tiles(shape: &mut Shape, rng: &mut Rng) -> Result<(), Error> {
    let (tile, size) = (any_tile(rng, TILE_KINDS), shape.bounds([0.0; 2]).size()[1]);
    match rng.bool() {
        true => shape.set_tile([rng.u32(..7), rng.u32(..3)], tile),
        false => shape.set_tiles(&ball(0.4 * size), [(rng.f32() - 0.5) * size, 0.0], tile).map(drop),
    }
}
