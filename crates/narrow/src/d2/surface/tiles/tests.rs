//! The closed form against the facets, which the public calls cannot tell apart.

use super::square;
use crate::d2::shapes::shape::Kind;
use crate::d2::{Placed, Pose, RawManifold, Shape, Tile, TileKind, dispatch};
use crate::geometry::Select;
use alloc::vec::Vec;
use fastrand::Rng;
use glam::{IVec2, Vec2};

/// Random numbers: quarters on a lattice, or any floats.
struct Dice {
    rng: Rng,
    lattice: bool,
}

impl Dice {
    fn size(&mut self, max: f32) -> f32 {
        let size = self.rng.f32() * max;
        if self.lattice { (size * 4.0 + 0.5) as i32 as f32 / 4.0 } else { size }
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn pose(&mut self, position: Vec2) -> Pose {
        let rotation = self.pick(&[Vec2::X, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::new(0.6, 0.8)]);
        Pose { position, rotation }
    }

    /// Rectangles of tiles, laid partly before the map is built and partly by edits, across the borders of chunks.
    fn map(&mut self) -> Shape {
        let slope = TileKind::new(Shape::polygon(&[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]]).unwrap());
        let kinds = [TileKind::full(), TileKind::full().value(1), TileKind::full().sensor(), slope];
        let (used, mut tiles) = (self.rng.u32(1..=4), [Tile::EMPTY; 40 * 40]);
        let mut edits = Vec::new();
        for _ in 0..self.rng.u32(20..200) {
            let tile = if self.rng.u8(..5) == 0 { Tile::EMPTY } else { Tile::new(self.rng.u32(..used)) };
            let ([x, y], size) = ([0; 2].map(|_| self.rng.u32(..40)), [self.rng.u32(1..9), self.rng.u32(1..4)]);
            edits.extend((x..40.min(x + size[0])).flat_map(|x| (y..40.min(y + size[1])).map(move |y| ([x, y], tile))));
        }
        let (early, late) = edits.split_at(edits.len() / 2);
        early.iter().for_each(|&([x, y], tile)| tiles[(y * 40 + x) as usize] = tile);
        let mut map = Shape::tile_map([40; 2], self.pick(&[[1.0; 2], [1.5, 1.0]]), &kinds, &tiles).unwrap();
        late.iter().for_each(|&(cell, tile)| map.set_tile(cell, tile).unwrap());
        map.scaled(self.pick(&[[1.0; 2], [-1.0, 1.0], [0.5, -1.0]])).unwrap()
    }

    fn shape(&mut self) -> Shape {
        let ([x, y], radius) = ([self.size(1.2), self.size(1.2)], self.size(1.0));
        match self.rng.u8(..4) {
            0 => Shape::circle(radius),
            1 => Shape::rect(2.0 * x, 2.0 * y),
            2 => Shape::capsule([0.0, -y], [0.0, y], radius),
            _ => Shape::rounded_polygon(&[[0.0, 0.0], [x, 0.0], [x, y], [0.0, y]], self.pick(&[0.0, 0.25])),
        }
        .unwrap()
    }
}

#[test]
fn the_closed_form_gives_the_manifold_of_the_facets() {
    let (mut touches, mut answered) = (0, 0);
    for seed in 0..200 {
        let dice = &mut Dice { rng: Rng::with_seed(seed), lattice: seed % 2 == 0 };
        let (map, position) = (dice.map(), Vec2::new(dice.size(9.0), dice.size(9.0)));
        let Kind::Tiles(tiles) = &map.0 else { unreachable!() };
        let select = dice.pick(&[Select::All, Select::Plain, Select::Region(2)]);
        let map = Placed { shape: &map, pose: dice.pose(position), select };
        for _ in 0..500 {
            let local = (Vec2::new(dice.size(44.0), dice.size(44.0)) - 2.0) * tiles.step;
            let (shape, margin) = (dice.shape(), dice.pick(&[0.0, 0.0, 0.375, -0.125]));
            let shape = Placed::whole(&shape, dice.pose(position + map.pose.rotation.rotate(local)));
            let expected = dispatch::deepest(&shape, &map, margin);
            touches += usize::from(expected.is_some());
            let Some(found) = square::deepest(&shape, &map, margin) else { continue };
            let context = (seed, found, expected, shape.shape, shape.pose, margin, map.pose, local, tiles.step);
            assert_eq!(square::deepest(&map, &shape, margin), Some(found.map(RawManifold::flipped)));
            assert_eq!(found.is_some(), expected.is_some(), "{context:?}");
            let (Some(found), Some(expected)) = (found, expected) else { continue };
            let ends = |it: &RawManifold| [0, it.count as usize - 1].map(|k| it.points[k].position);
            let ([a, b], [c, d]) = (ends(&found), ends(&expected));
            let apart = (a.distance(c) + b.distance(d)).min(a.distance(d) + b.distance(c));
            assert!((found.depth() - expected.depth()).abs() < 1e-6, "{context:?}");
            assert!(found.normal.distance(expected.normal) < 1e-6, "{context:?}");
            assert!(found.parts == expected.parts && apart < 3e-5, "{context:?}");
            answered += 1;
        }
    }
    assert!(answered > touches / 10, "{answered} of {touches}");
}

#[test]
fn every_square_of_bits_shows_its_cells_after_edits() {
    let mut rng = Rng::with_seed(1);
    let kinds = [TileKind::full(), TileKind::full().sensor()];
    for counts in [[1, 1], [8, 7], [239, 9], [240, 16], [247, 3], [248, 5], [2, 249], [256, 64], [510, 260]] {
        let tile = |rng: &mut Rng| [Tile::EMPTY, Tile::new(0), Tile::new(1)][rng.usize(..3)];
        let tiles: Vec<_> = (0..counts[0] * counts[1])
            .map(|k| if k % counts[0] / 32 == 1 { Tile::new(0) } else { tile(&mut rng) })
            .collect();
        let mut map = Shape::tile_map(counts, [1.0; 2], &kinds, &tiles).unwrap();
        let before = map.clone();
        for _ in 0..tiles.len() / 8 + 1 {
            map.set_tile(counts.map(|count| rng.u32(..count)), tile(&mut rng)).unwrap();
        }
        for map in [&map, &before] {
            let Kind::Tiles(tiles) = &map.0 else { unreachable!() };
            for (x, y) in (-8..=counts[1] as i32).flat_map(|y| (-8..=counts[0] as i32).map(move |x| (x, y))) {
                let mut expected = [0; 3];
                for k in 0..64 {
                    expected[usize::from(tiles.grid.cells.get((x + k % 8) as u32, (y + k / 8) as u32) >> 3)] |= 1 << k;
                }
                let found = tiles.grid.bits.square(IVec2::new(x, y));
                assert_eq!(found, expected[1..], "{counts:?} {x} {y}");
            }
        }
    }
}
