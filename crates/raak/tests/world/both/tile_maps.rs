//! The tile maps of the model's levels.

use super::*;

/// The first kind of tile that is a zone of its map. It and the later ones are in `TILE_ZONES`.
pub const FIRST_TILE_ZONE: u32 = 4;

/// Whether each is a sensor, and its layers.
pub const TILE_ZONES: [(bool, Option<[u32; 2]>); 3] =
    [(true, None), (false, Some([2, u32::MAX])), (true, Some([3, 1]))];

pub const TILE_KINDS: u32 = FIRST_TILE_ZONE + TILE_ZONES.len() as u32;

pub fn any_tile(rng: &mut Rng, kinds: u32) -> Tile {
    match rng.u8(..5) {
        0 | 1 => Tile::EMPTY,
        2 => Tile::new(0),
        _ => Tile::new(rng.u32(..kinds)),
    }
}

/// A map of random tiles, about `size` on a side, whose first cell is at `corner` times that.
pub fn any_map(
    rng: &mut Rng,
    counts: [u32; AXES],
    corner: [f32; AXES],
    size: f32,
    slope: Shape,
    has_zones: bool,
) -> Shape {
    let (full, up) = (TileKind::full, std::array::from_fn::<_, AXES, _>(|k| f32::from(k == 1)));
    let mut kinds = vec![full(), TileKind::new(ball(0.4 * size)), TileKind::new(slope), full().one_way(up)];
    for (is_sensor, layers) in TILE_ZONES.into_iter().filter(|_| has_zones) {
        kinds.push(layers.into_iter().fold(if is_sensor { full().sensor() } else { full() }, TileKind::layers));
    }
    let tiles: Vec<_> = (0..counts.iter().product()).map(|_: u32| any_tile(rng, kinds.len() as u32)).collect();
    Shape::tile_map(counts, [size; AXES], &kinds, &tiles).and_then(|map| map.offset(corner.map(|x| x * size))).unwrap()
}

fn cells(shape: &Shape) -> impl Iterator<Item = [u32; AXES]> {
    (0..).map_while(|part| shape.cell_of_part(part))
}

/// A tile map with only the tiles of one zone, or of none. A kind stays a zone when its last tile goes.
pub fn tiles_of_zone(shape: &Shape, zone: Option<u32>) -> Option<Shape> {
    let mut part = shape.clone();
    zone.map_or(Ok(()), |kind| shape.clone().set_tile([0; AXES], Tile::new(kind))).ok()?;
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
