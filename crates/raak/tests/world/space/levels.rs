//! Levels for the model. Space has no tiles.

use super::*;

pub const FIRST_TILE_ZONE: u32 = 0;
pub const TILE_ZONES: [(bool, Option<[u32; 2]>); 0] = [];

/// Walls with room between them, about `size` apart, and the range of their thickness.
pub fn level(rng: &mut Rng, size: f32, _has_zones: bool) -> (Shape, [f32; 2]) {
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

pub fn tiles_of_zone(shape: &Shape, zone: Option<u32>) -> Option<Shape> {
    zone.is_none().then(|| shape.clone())
}

pub fn is_tile_map(_: &Shape) -> bool {
    false
}

/// Always refused.
pub fn edit_tiles(shape: &mut Shape, _: &mut Rng) -> Result<(), Error> {
    shape.scaled([f32::NAN; AXES]).map(drop)
}
