//! Levels for the model, and the tiles that they are made of.

use super::*;

/// The first kind of tile that is a zone of its map. It and the later ones are in `TILE_ZONES`.
pub const FIRST_TILE_ZONE: u32 = 4;

/// Whether each is a sensor, and its layers.
pub const TILE_ZONES: [(bool, Option<[u32; 2]>); 3] =
    [(true, None), (false, Some([2, u32::MAX])), (true, Some([3, 1]))];

const TILE_KINDS: u32 = FIRST_TILE_ZONE + TILE_ZONES.len() as u32;

fn any_tile(rng: &mut Rng, kinds: u32) -> Tile {
    match rng.u8(..5) {
        0 | 1 => Tile::EMPTY,
        2 => Tile::new(0),
        _ => Tile::new(rng.u32(..kinds)),
    }
}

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
    let full = TileKind::full;
    let mut kinds = vec![full(), TileKind::new(ball(0.4 * size)), TileKind::new(slope), full().one_way([0.0, 1.0])];
    for (is_sensor, layers) in TILE_ZONES.into_iter().filter(|_| has_zones) {
        kinds.push(layers.into_iter().fold(if is_sensor { full().sensor() } else { full() }, TileKind::layers));
    }
    let tiles: Vec<_> = (0..18).map(|_| any_tile(rng, kinds.len() as u32)).collect();
    let map = Shape::tile_map([6, 3], [size; 2], &kinds, &tiles).unwrap();
    (map.offset([-3.0 * size, -size]).unwrap(), [size; 2])
}

fn cells(shape: &Shape) -> impl Iterator<Item = [u32; 2]> + use<> {
    let [columns, rows] = shape.cell_counts().unwrap_or_default();
    (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y]))
}

/// A tile map with only the tiles of one zone, or of none. A kind stays a zone when its last tile goes.
pub fn tiles_of_zone(shape: &Shape, zone: Option<u32>) -> Option<Shape> {
    let mut part = shape.clone();
    zone.map_or(Ok(()), |kind| shape.clone().set_tile([0, 0], Tile::new(kind))).ok()?;
    for (cell, kind) in cells(shape).filter_map(|cell| Some((cell, shape.tile(cell)?.kind()?))) {
        if Some(kind).filter(|&kind| kind >= FIRST_TILE_ZONE) != zone {
            part.set_tile(cell, Tile::EMPTY).unwrap();
        }
    }
    Some(part)
}

pub fn is_tile_map(shape: &Shape) -> bool {
    shape.cell_counts().is_some()
}

/// Refuses some cells and kinds, and any shape but a tile map.
pub fn edit_tiles(shape: &mut Shape, rng: &mut Rng) -> Result<(), Error> {
    let (tile, size) = (any_tile(rng, TILE_KINDS), shape.bounds([0.0; 2]).size()[1]);
    match rng.bool() {
        true => shape.set_tile([rng.u32(..7), rng.u32(..3)], tile),
        false => shape.set_tiles(&ball(0.4 * size), [(rng.f32() - 0.5) * size, 0.0], tile).map(drop),
    }
}
