//! A shape of many parts, placed for a test, and the searches for its convex pieces.

use super::compound::Leaf;
use super::packet::Packet;
use super::parts::{Item, Parts, Source};
use super::primitive::{Convex, Core, Cuboid, Triangle};
use super::probe::Probe;
use super::shape::Shape;
use super::solid::Solid;
use super::tiles::map::TileMap;
use super::tiles::tile::{Cell, Tile};
use crate::bvh::{Boxes, Costs, Path, WIDTH, lanes};
use crate::d3::Aabb;
use crate::d3::frame::Frame;
use crate::d3::math::{arg_max, round_up, span, unit};
use crate::geometry::Select;
use crate::tolerance::space::{FILTER_RANGE, FILTER_ROUNDING, ROUNDING};
use glam::{DVec3, UVec3, Vec3};

/// A compound, a mesh, a height field or a tile map, placed for a test.
#[derive(Clone, Copy)]
pub struct Assembly<'a> {
    pub parts: &'a Parts,
    pub frame: Frame,
    pub fit: Fit,
    pub select: Select,
}

/// What the axes of an assembly's frame are like.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    Unturned,
    /// Square, and all of this length. They may mirror.
    Even(f64),
    Stretched,
}

type Visit<'v, 'a> = &'v mut dyn FnMut(u32, &Convex<'a>) -> f64;

impl<'a> Assembly<'a> {
    /// Seen from its own position, along its own axes.
    #[inline(always)]
    pub fn unturned(parts: &'a Parts, select: Select) -> Self {
        Self { parts, frame: Frame::IDENTITY, fit: Fit::Unturned, select }
    }

    /// The frame whose `unrotate` takes a vector into the shape's own space, and whose `rotate` takes a normal out.
    #[inline(always)]
    fn dual(&self) -> Frame {
        match self.fit {
            Fit::Unturned => self.frame,
            Fit::Even(scale) => self.frame.scaled(DVec3::splat(1.0 / (scale * scale))),
            Fit::Stretched => self.frame.dual(),
        }
    }

    /// A point and a vector, in the shape's own space.
    #[inline(always)]
    pub fn own_line(&self, point: DVec3, vector: DVec3) -> (DVec3, DVec3) {
        if self.fit == Fit::Unturned {
            return (point - self.frame.origin, vector);
        }
        (self.dual().local(point), self.dual().unrotate(vector))
    }

    /// No less than the length, in the shape's own space, of any unit vector.
    #[inline(always)]
    pub fn shrink(&self) -> f64 {
        match self.fit {
            Fit::Unturned => 1.0,
            Fit::Even(scale) => 1.0 / scale,
            Fit::Stretched => self.frame.dual().max_stretch(),
        }
    }

    /// A normal of the shape's own space, in that of the test. Its length may change.
    #[inline(always)]
    pub fn outer_normal(&self, own: DVec3) -> DVec3 {
        if self.fit == Fit::Unturned { own } else { self.dual().rotate(own) }
    }

    #[inline]
    pub fn part(&self, number: u32) -> Option<Convex<'a>> {
        let corners = match &self.parts.source {
            Source::Mesh(mesh) => mesh.corners(number),
            Source::Field(field) => field.corners(number),
            _ => return self.inner_part(number),
        };
        Some(Convex::new(Core::Triangle(self.triangle(corners)?), 0.0))
    }

    #[inline(never)]
    fn inner_part(&self, number: u32) -> Option<Convex<'a>> {
        self.owner(number).and_then(|(solid, number)| solid.part(number))
    }

    /// The leaf or the tile that holds a piece, and the piece's number in that. `None` for a mesh or a field.
    pub fn owner(&self, number: u32) -> Option<(Solid<'a>, u32)> {
        match &self.parts.source {
            Source::Compound(compound) => {
                let leaf = compound.leaf_of(number);
                Some((self.leaf(&compound.leaves[leaf as usize]), number - compound.start_of(leaf)))
            }
            Source::Tiles(map) => {
                let at = map.cell_of(number / map.palette.pieces)?;
                Some((self.tile(map, at, map.cells.get(at)), number % map.palette.pieces))
            }
            _ => None,
        }
    }

    /// Gives the leaves or the tile that a game knows as one part, each with the number of its first piece.
    pub fn shapes_of(&self, part: u32, each: &mut dyn FnMut(&Solid<'a>, u32)) {
        match &self.parts.source {
            Source::Compound(compound) => {
                let first = compound.leaves.partition_point(|leaf| leaf.part < part);
                for (leaf, index) in
                    compound.leaves[first..].iter().take_while(|leaf| leaf.part == part).zip(first as u32..)
                {
                    each(&self.leaf(leaf), compound.start_of(index));
                }
            }
            Source::Tiles(map) => {
                if let Some(at) = map.cell_of(part) {
                    each(&self.tile(map, at, map.cells.get(at)), part * map.palette.pieces);
                }
            }
            _ => {}
        }
    }

    /// The unit vector to the only side from which the tile of a part blocks a mover.
    #[inline]
    pub fn side_of(&self, part: u32) -> Option<DVec3> {
        let Source::Tiles(map) = &self.parts.source else { return None };
        unit(self.outer_normal(map.side_of(part)?))
    }

    #[inline(never)]
    fn leaf(&self, Leaf { shape, pose, .. }: &'a Leaf) -> Solid<'a> {
        let pose = pose.frame(Vec3::ZERO);
        match self.fit {
            Fit::Unturned => Solid::new(shape, &Frame { origin: self.frame.origin + pose.origin, ..pose }),
            _ => self.inner(shape, &pose),
        }
    }

    #[inline(always)]
    pub fn tile(&self, map: &'a TileMap, at: UVec3, cell: Cell) -> Solid<'a> {
        let (origin, size) = (map.middle(at), map.palette.size.as_dvec3());
        let Some(shape) = map.palette.shape(cell) else {
            if self.fit != Fit::Unturned {
                return self.inner(&map.palette.block, &Frame { origin, ..Frame::IDENTITY });
            }
            let frame = Frame { origin: self.frame.origin + origin, ..Frame::IDENTITY };
            return Solid::One(Convex::new(Core::Cuboid(Cuboid { frame, half: size * 0.5 }), 0.0));
        };
        match Tile::unpacked(cell).frame(size) {
            (frame, true) => self.inner(shape, &Frame { origin, ..frame }),
            (frame, false) => Solid::stretched(shape, &self.frame.then(&Frame { origin, ..frame })),
        }
    }

    /// A shape in a frame that keeps lengths, and that is given in this one's.
    #[inline(never)]
    fn inner(&self, shape: &'a Shape, frame: &Frame) -> Solid<'a> {
        match self.fit {
            Fit::Unturned => Solid::mirrored(shape, &Frame { origin: self.frame.origin + frame.origin, ..*frame }, 1.0),
            Fit::Even(scale) => {
                Solid::mirrored(shape, &self.frame.scaled(DVec3::splat(1.0 / scale)).then_scaled(scale, frame), scale)
            }
            Fit::Stretched => Solid::stretched(shape, &self.frame.then(frame)),
        }
    }

    #[inline(always)]
    fn triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<Triangle> {
        // The normal is found first, where the corners are exact.
        let (a, b, c, frame) = (a.as_dvec3(), b.as_dvec3(), c.as_dvec3(), &self.frame);
        let normal = unit(self.outer_normal((b - a).cross(c - a)))?;
        let corners = match self.fit {
            Fit::Unturned => [frame.origin + a, frame.origin + b, frame.origin + c],
            _ if frame.determinant() < 0.0 => [frame.point(a), frame.point(c), frame.point(b)],
            _ => [frame.point(a), frame.point(b), frame.point(c)],
        };
        Some(Triangle { corners, normal, is_one_sided: self.parts.is_one_sided })
    }

    pub fn envelope(&self) -> Cuboid {
        let (min, max) = (self.parts.bounds().min.as_dvec3(), self.parts.bounds().max.as_dvec3());
        let (origin, half) = (self.frame.point((min + max) * 0.5), (max - min) * 0.5);
        match self.fit {
            Fit::Even(scale) => {
                let frame = Frame { origin, ..self.frame.scaled(DVec3::splat(1.0 / scale)) };
                Cuboid { frame: frame.right_handed(), half: half * scale }
            }
            _ => Cuboid { frame: Frame { origin, ..Frame::IDENTITY }, half: self.frame.spread(half) },
        }
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        let is_map = matches!(self.parts.source, Source::Tiles(_));
        let is_square = self.frame.axes.iter().all(|axis| axis.cmpne(DVec3::ZERO).bitmask().count_ones() == 1);
        if is_square && (self.parts.is_surface() || is_map) {
            let [a, b] = [self.parts.bounds().min, self.parts.bounds().max].map(|it| self.frame.point(it.into()));
            return [a.min(b), a.max(b)];
        }
        // The box of a map takes in its empty cells, so that edits do not change it. So does that of a field of holes.
        let tight =
            (!is_map).then(|| [-1.0, 1.0].map(|side| DVec3::AXES.map(|axis| side * self.height(axis * side)).into()));
        tight.filter(|[min, _]: &[DVec3; 2]| min.is_finite()).unwrap_or_else(|| {
            let (min, max) = (self.parts.bounds().min.as_dvec3(), self.parts.bounds().max.as_dvec3());
            let (centre, half) = (self.frame.point((min + max) * 0.5), self.frame.spread((max - min) * 0.5));
            [centre - half, centre + half]
        })
    }

    pub fn height(&self, direction: DVec3) -> f64 {
        let mut best = f64::NEG_INFINITY;
        self.highest(direction, f64::INFINITY, &mut |_, part| {
            best = arg_max([best, part.height(direction)]).1;
            // Only a box that is higher after rounding can change the result.
            (-best as f32).next_down().into()
        });
        best
    }

    /// Gives the pieces that reach above `-limit`, high ones first.
    fn highest(&self, direction: DVec3, limit: f64, each: Visit<'_, 'a>) {
        let (local, base) = (self.frame.unrotate(direction), self.frame.origin.dot(direction));
        // The highest box is the cheapest.
        let costs = |boxes: &Boxes<Vec3>, limit| {
            let along = |k: usize, lane: usize| f64::from(boxes.0[k][usize::from(local[k] > 0.0)][lane]) * local[k];
            let top = |lane| base + (along(0, lane) + along(1, lane) + along(2, lane));
            boxes.within([0, 1, 2, 3].map(|lane| -top(lane) as f32).into(), limit)
        };
        let inner = |inner: &Self, limit, each: Visit<'_, 'a>| inner.highest(direction, limit, each);
        self.search(limit, costs, |packet, limit| costs(&packet.boxes(), limit), &inner, each);
    }

    pub fn near(&self, other: &Convex, range: f64, each: Visit<'_, 'a>) {
        let (probe, _) = self.probe(other, DVec3::ZERO, 0.0);
        // Within so short a range there is nothing to gain from an order.
        if let Source::Tiles(map) = &self.parts.source
            && range * self.shrink() * map.palette.density.max_element() <= 0.5
        {
            let mut left = range;
            return map.scan(&probe.bounds, range * self.shrink(), self.select, &mut |at, cell| {
                let start = map.part(at) * map.palette.pieces;
                self.tile(map, at, cell).near(other, left, |number, piece| {
                    left = each(start + number, piece);
                    left
                });
                left >= 0.0
            });
        }
        let steps = match self.fit {
            Fit::Unturned => Vec3::ONE,
            Fit::Even(scale) => Vec3::splat(scale as f32),
            Fit::Stretched => self.frame.min_steps(),
        };
        let boxes = |boxes: &Boxes<Vec3>, range| boxes.distances(&probe.bounds, steps, range);
        let inner = |inner: &Self, range, each: Visit<'_, 'a>| inner.near(other, range, each);
        self.search(range, boxes, |packet, range| probe.distances(packet, steps, range), &inner, each);
    }

    pub fn along(&self, other: &Convex, delta: DVec3, range: f64, limit: f64, each: Visit<'_, 'a>) {
        let inner = |inner: &Self, limit, each: Visit<'_, 'a>| inner.along(other, delta, range, limit, each);
        let (probe, delta) = self.probe(other, delta, range);
        let path = &Path::new(probe.bounds.centre(), probe.bounds.size() * 0.5, delta);
        let boxes = |boxes: &Boxes<Vec3>, limit| path.entries(boxes, limit);
        self.search(limit, boxes, |packet, limit| probe.entries(packet, path, delta, limit), &inner, each);
    }

    /// `inner` makes the same search of a leaf or a tile that has parts itself.
    #[inline(always)]
    fn search(
        &self,
        limit: f64,
        boxes: impl Fn(&Boxes<Vec3>, f32) -> Costs + Copy,
        triangles: impl Fn(&Packet, f32) -> Costs,
        inner: &dyn Fn(&Self, f64, Visit<'_, 'a>),
        each: Visit<'_, 'a>,
    ) {
        let (mut wanted, mut limit) = (limit, round_up(limit));
        self.parts.search(self.select, limit, boxes, |item, _| {
            let before = limit;
            let mut visit = |number, part: &Convex<'a>| {
                let next = each(number, part);
                if next != wanted {
                    (wanted, limit) = (next, limit.min(round_up(next)));
                }
                limit
            };
            let mut enter = |solid: &Solid<'a>, start: u32| match solid {
                Solid::One(convex) => _ = visit(start, convex),
                Solid::Many(it) => inner(it, before.into(), &mut |number, piece| visit(start + number, piece).into()),
            };
            match (item, &self.parts.source) {
                (Item::Leaf(leaf), Source::Compound(it)) => {
                    enter(&self.leaf(&it.leaves[leaf as usize]), it.start_of(leaf))
                }
                (Item::Tile(at, cell), Source::Tiles(map)) => {
                    enter(&self.tile(map, at, cell), map.part(at) * map.palette.pieces);
                }
                (Item::Leaf(_) | Item::Tile(..), _) => unreachable!("each source gives its own kind of item"),
                (Item::Triangles(packet), _) => {
                    let (Costs { values, passed }, mut left) = (triangles(packet, before), before);
                    for lane in lanes(passed).map(|lane| lane % WIDTH) {
                        if values.as_ref()[lane] <= left
                            && let Some(triangle) = self.triangle(packet.triangle(lane))
                        {
                            left = visit(packet.numbers[lane], &Convex::new(Core::Triangle(triangle), 0.0));
                        }
                    }
                }
            }
            limit
        });
    }

    /// A shape that is grown by `range`, and its move, in this one's own space.
    #[inline(always)]
    fn probe(&self, other: &Convex, delta: DVec3, range: f64) -> (Probe, Vec3) {
        let (centre, arms, radius) = other.rounded_box();
        let (origin, shrink) = (self.frame.origin, self.shrink());
        let ([min, max], centre, arms, delta) = if self.fit == Fit::Unturned {
            let [min, max] = other.bounds();
            ([min - origin, max - origin], centre - origin, arms, delta)
        } else {
            let dual = self.dual();
            let top = |axis: DVec3| (other.core.support(axis) - origin).dot(axis) + other.radius * axis.length();
            let bounds = [-1.0, 1.0].map(|side| dual.axes.map(|axis| side * top(axis * side)).into());
            (bounds, dual.local(centre), arms.map(|arm| dual.unrotate(arm)), dual.unrotate(delta))
        };
        let (own, extent) = (span(min.abs().max(max.abs())), 3.0 * f64::from(self.parts.extent));
        if own + span(delta) > FILTER_RANGE {
            let bounds = Aabb::around(Vec3::ZERO, Vec3::splat(FILTER_RANGE as f32));
            return (Probe { bounds, centre: Vec3::ZERO, arms: [Vec3::ZERO; 3], radius: f32::INFINITY }, Vec3::ZERO);
        }
        // Rounding the move shifts it by a fraction of the way that it can travel before it is past.
        let way = span(delta).min(own + extent);
        let grown = (range + 4.0 * other.noise + 10.0 * ROUNDING * span(origin)) * shrink;
        let (radius, rounding) = (radius * shrink + grown, f64::from(FILTER_ROUNDING));
        let radius = (radius + rounding * (radius + 2.0 * own + way + extent)) as f32;
        let grown =
            (grown + 0.25 * rounding * (grown + own + way)).min(4.0 * FILTER_RANGE) + f64::from(f32::MIN_POSITIVE);
        let bounds = Aabb { min: (min - grown).as_vec3(), max: (max + grown).as_vec3() };
        let arms = [arms[0].as_vec3(), arms[1].as_vec3(), arms[2].as_vec3()];
        (Probe { bounds, centre: centre.as_vec3(), arms, radius }, delta.as_vec3())
    }
}
