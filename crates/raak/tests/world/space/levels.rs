//! Levels for the model.

pub use super::both::tile_maps::*;
use super::*;

/// Walls with room between them, about `size` apart, and the range of their thickness.
pub fn level(rng: &mut Rng, size: f32, has_zones: bool) -> (Shape, [f32; 2]) {
    if rng.bool() {
        let slope =
            [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]].map(|[x, y]| [-0.5, 0.5].map(|z| [x, y, z].map(|it| it * size)));
        let slope = Shape::hull(slope.as_flattened()).unwrap();
        return (any_map(rng, [4, 2, 2], [-2.0, -1.0, -1.0], size, slope, has_zones), [0.0, size]);
    }
    let shape = if rng.bool() {
        let trough = [[-2.0, 2.0], [-2.0, 0.0], [2.0, 0.0], [2.0, 2.0]];
        let corners = trough.map(|[x, y]| [-3.0, 3.0].map(|z| [x * size, y * size, z * size]));
        let triangles = [0, 2, 4].map(|at| [[at, at + 1, at + 2], [at + 1, at + 3, at + 2]]);
        Shape::mesh(corners.as_flattened(), triangles.as_flattened())
    } else {
        let heights = [(); 9].map(|()| f32::from(rng.u8(..3)) * size);
        Shape::height_field(&heights, 3, [2.0 * size; 2])
            .and_then(|field| field.offset([-2.0 * size, -size, -2.0 * size]))
    };
    (shape.unwrap(), [0.0; 2])
}

/// Refuses some cells and kinds, and any shape but a tile map or a height field.
pub fn edit_tiles(shape: &mut Shape, rng: &mut Rng) -> Result<(), Error> {
    let (tile, size) = (any_tile(rng, TILE_KINDS), shape.bounds([0.0; 3]).size()[2]);
    match (is_tile_map(shape), rng.bool()) {
        (true, true) => shape.set_tile([rng.u32(..5), rng.u32(..2), rng.u32(..2)], tile),
        (true, false) => shape.set_tiles(&ball(0.4 * size), [(rng.f32() - 0.5) * size, 0.0, 0.0], tile).map(drop),
        (false, true) => shape.set_height([rng.u32(..4), rng.u32(..3)], 0.25 * size * f32::from(rng.u8(..3))),
        (false, false) => shape.set_hole([rng.u32(..3), rng.u32(..2)], rng.bool()),
    }
}
