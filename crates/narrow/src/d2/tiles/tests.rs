//! The quick paths against the facets, which the public calls cannot tell apart.

use super::{Tile, TileKind, View, quick_deepest};
use crate::d2::convex::{Convex, Frame};
use crate::d2::gap::Gap;
use crate::d2::search::{GO_ON, Search};
use crate::d2::shape::Kind;
use crate::d2::surface::Surface;
use crate::d2::{Placed, Pose, RawManifold, Shape, surface};
use crate::dimension::Select;
use alloc::vec::Vec;
use fastrand::Rng;
use glam::{IVec2, UVec2, Vec2};

const COUNTS: UVec2 = UVec2::splat(40);
const ROUNDING: f32 = 3e-5;

/// Random numbers: quarters on a lattice, or any floats.
struct Dice {
    rng: Rng,
    lattice: bool,
}

impl Dice {
    fn size(&mut self, most: f32) -> f32 {
        let size = self.rng.f32() * most;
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
        let mut map = Shape::tile_map(COUNTS.into(), self.pick(&[[1.0; 2], [1.5, 1.0]]), &kinds, &tiles).unwrap();
        late.iter().for_each(|&(cell, tile)| map.set_tile(cell, tile).unwrap());
        if self.rng.bool() { map.mirrored() } else { map }
    }

    fn shape(&mut self) -> Shape {
        let ([x, y], radius) = ([self.size(1.2), self.size(1.2)], self.size(1.0));
        match self.rng.u8(..4) {
            0 => Shape::circle(radius),
            1 => Shape::rect(2.0 * x, 2.0 * y),
            2 => Shape::capsule([0.0, -y], [0.0, y], radius),
            _ => Shape::hull(&[[x, y], [-x, radius], [0.0, -y]]),
        }
        .unwrap()
    }
}

/// A case that the quick path answered.
#[derive(Debug)]
struct Case<'a> {
    shape: Placed<'a>,
    map: Placed<'a>,
    margin: f32,
    lattice: bool,
    quick: Vec<RawManifold>,
    exact: Vec<RawManifold>,
}

impl Case<'_> {
    fn view(&self) -> View<'_> {
        let Kind::Tiles(tiles) = &self.map.shape.0 else { unreachable!() };
        View::new(tiles, self.map.select)
    }
}

fn for_cases(mut check: impl FnMut(&Case<'_>)) {
    let (mut tried, mut answered) = (0, 0);
    for seed in 0..200 {
        let dice = &mut Dice { rng: Rng::with_seed(seed), lattice: seed % 2 == 0 };
        let (map, position) = (dice.map(), Vec2::new(dice.size(9.0), dice.size(9.0)));
        let Kind::Tiles(tiles) = &map.0 else { unreachable!() };
        let map = Placed {
            shape: &map,
            pose: dice.pose(position),
            select: dice.pick(&[Select::All, Select::Plain, Select::Region(2)]),
        };
        let (view, frame) = (View::new(tiles, map.select), Frame::of(&map.pose));
        for _ in 0..500 {
            let local = (Vec2::new(dice.size(44.0), dice.size(44.0)) - 2.0) * tiles.palette.step;
            let (shape, margin) = (dice.shape(), dice.pick(&[0.0, 0.0, 0.375, -0.125]));
            let shape = Placed::whole(&shape, dice.pose(position + map.pose.rotation.rotate(local)));
            let (mut quick, mut exact) = (Vec::new(), Vec::new());
            tried += 1;
            if view.quick_contacts(&shape, &frame, margin, &mut |manifold| quick.push(manifold)) {
                let convex = Convex::of(shape.shape, Frame::of(&shape.pose)).unwrap().seen_from(&frame);
                surface::contacts(&convex, &view, &frame, margin, &mut |manifold| exact.push(manifold));
                answered += usize::from(!quick.is_empty());
                check(&Case { shape, map, margin, lattice: dice.lattice, quick, exact });
            }
        }
    }
    assert!(answered > tried / 10, "{answered} of {tried}");
}

fn deepest(manifolds: &[RawManifold]) -> Option<f32> {
    manifolds.iter().map(RawManifold::depth).reduce(f32::max)
}

#[test]
fn a_core_outside_the_solid_has_the_manifolds_of_the_facets() {
    let mut compared = 0;
    for_cases(|case| {
        let radius = Convex::of(case.shape.shape, Frame::IDENTITY).unwrap().radius as f32;
        if deepest(&case.exact).is_none_or(|depth| depth > radius - 1e-3) {
            return;
        }
        // On a seam, either tile may be named.
        let is_among = |all: &[RawManifold], one: &RawManifold| {
            all.iter().any(|other| {
                (case.lattice || other.parts == one.parts)
                    && other.normal.distance(one.normal) < 1e-3
                    && (other.depth() - one.depth()).abs() < ROUNDING
            })
        };
        assert!(case.exact.iter().all(|exact| is_among(&case.quick, exact)), "{case:?}");
        // A slanted shape also gives the next tile of a face its share.
        if quick_deepest(&case.shape, &case.map, case.margin).is_some() {
            assert!(case.quick.iter().all(|quick| is_among(&case.exact, quick)), "{case:?}");
        }
        compared += 1;
    });
    assert!(compared > 2_000, "{compared}");
}

#[test]
fn a_depth_is_never_less_than_that_in_any_tile_or_by_the_facets() {
    let (mut overlaps, mut deeper) = (0, 0);
    for_cases(|case| {
        let (found, mut by_tiles) = (deepest(&case.quick), f32::NEG_INFINITY);
        let around = Search::seen_from(&Frame::of(&case.map.pose), &case.shape).grown(1.0);
        let shape =
            Convex::of(case.shape.shape, Frame::of(&case.shape.pose)).unwrap().seen_from(&Frame::of(&case.map.pose));
        case.view().pieces(&around, &mut |piece| {
            by_tiles = by_tiles.max(-Gap::between(&shape, &piece.shape).distance as f32);
            GO_ON
        });
        let least = by_tiles.max(deepest(&case.exact).unwrap_or(f32::NEG_INFINITY));
        assert!(found.unwrap_or(-case.margin) > least - ROUNDING, "{least} {case:?}");
        // A point on an inner edge is in the map, but has no depth in either tile.
        assert!(found.is_none_or(|depth| depth > -case.margin && (depth < 0.0 || by_tiles > -ROUNDING)), "{case:?}");
        assert!(found.is_none_or(|depth| depth > 0.0 || (depth - by_tiles).abs() < ROUNDING), "{case:?}");
        overlaps += usize::from(found.is_some());
        deeper += usize::from(found.is_some_and(|depth| depth > least + ROUNDING));
    });
    // For a few shapes that are sunk deep, the facets settle for a move that frees only some of the shape.
    assert!(deeper * 50 < overlaps, "{deeper} of {overlaps}");
}

#[test]
fn each_point_is_on_an_open_side_of_its_tile_and_on_the_shape() {
    for_cases(|case| {
        let (view, frame) = (case.view(), Frame::of(&case.map.pose));
        let shape = Convex::of(case.shape.shape, Frame::of(&case.shape.pose)).unwrap();
        let is_square = quick_deepest(&case.shape, &case.map, case.margin).is_some();
        for manifold in &case.quick {
            let at = UVec2::new(manifold.parts[1] % COUNTS.x, manifold.parts[1] / COUNTS.x).as_ivec2();
            let out = -frame.unrotate(manifold.normal.as_dvec2()) * view.step();
            let way = IVec2::from(out.to_array().map(|x| i32::from(x > 1e-6) - i32::from(x < -1e-6)));
            assert!(view.get(at).is_some_and(|tile| tile.is_block) && view.get(at + way).is_none(), "{case:?}");
            for (index, point) in manifold.points[..manifold.count as usize].iter().enumerate() {
                let [on_shape, on_tile] = [0.5, -0.5].map(|side| point.position + manifold.normal * point.depth * side);
                let local = frame.unrotate(on_tile.as_dvec2() - frame.origin);
                let gap = Gap::between(&Convex::new(&[on_shape], 0.0, Frame::IDENTITY), &shape).distance;
                let beyond_tile = |at| ((local - view.middle(at)).abs() - 0.5 * view.step().abs()).max_element().abs();
                let mut beyond = beyond_tile(at);
                // Against a corner, a slanted shape's second point may be on another tile of the slab.
                if index == 1 && !is_square && way.x != 0 && way.y != 0 {
                    view.visit(&Search::new(local, view.step().abs()), false, &mut |other, _| {
                        beyond = beyond.min(beyond_tile(other));
                        GO_ON
                    });
                }
                // Away from its tip, a slanted capsule's points lie inside it.
                let gap = if is_square { gap.abs() } else { gap };
                assert!(beyond.max(gap) < 4.0 * f64::from(ROUNDING), "{beyond} {gap} {case:?}");
            }
        }
    });
}

#[test]
fn the_deepest_manifold_spans_those_of_its_face() {
    for_cases(|case| {
        let Some(found) = quick_deepest(&case.shape, &case.map, case.margin) else { return };
        assert_eq!(quick_deepest(&case.map, &case.shape, case.margin), Some(found.map(RawManifold::flipped)));
        assert_eq!(found.map(|found| found.depth()), deepest(&case.quick), "{case:?}");
        let Some(found) = found else { return };
        let deep = || case.quick.iter().filter(|other| other.depth() == found.depth());
        assert_eq!(deep().map(|other| other.parts).min(), Some(found.parts), "{case:?}");
        let span = |all: &mut dyn Iterator<Item = &RawManifold>| {
            let places =
                all.flat_map(|one| &one.points[..one.count as usize]).map(|p| found.normal.perp_dot(p.position));
            places.fold([f32::MAX, f32::MIN], |[low, high], place| [low.min(place), high.max(place)])
        };
        let expected = span(&mut deep().filter(|other| other.normal == found.normal));
        assert_eq!(span(&mut [&found].into_iter()), expected, "{case:?}");
    });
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
                    expected[usize::from(tiles.cells.get((x + k % 8) as u32, (y + k / 8) as u32) >> 3)] |= 1 << k;
                }
                let found = tiles.bits.square(IVec2::new(x, y));
                assert_eq!(found, expected[1..], "{counts:?} {x} {y}");
            }
        }
    }
}
