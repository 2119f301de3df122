//! A grid of tiles, and the searches for them.

use super::cells::{Cells, Cube, Node, Range};
use super::palette::Palette;
use super::tile::{Cell, Tile};
use crate::bvh::{Boxes, Costs, cheapest_first, lanes};
use crate::d3::Aabb;
use crate::d3::math::outer_box;
use crate::digest::Digest;
use crate::geometry::Select;
use alloc::sync::Arc;
use glam::{DVec3, UVec3, Vec3, Vec4, Vec4Swizzles};

/// Its cells start at the origin, and are as large as the palette says.
#[derive(Clone)]
pub struct TileMap {
    pub palette: Arc<Palette>,
    pub cells: Cells,
}

impl PartialEq for TileMap {
    fn eq(&self, other: &Self) -> bool {
        let (own, theirs) = (&*self.palette, &*other.palette);
        self.cells == other.cells && own.size == theirs.size && own.kinds == theirs.kinds
    }
}

impl TileMap {
    pub fn fingerprint(&self) -> u64 {
        let sides = self.cells.counts.to_array().into_iter().map(u64::from);
        sides.fold(Digest(self.palette.fingerprint), Digest::word).word(self.cells.root.hash()).0
    }

    /// Around the cells of a range, and `more` cells on each side.
    pub fn box_of(&self, [low, high]: Range, more: f64) -> Aabb {
        let corners = [low.as_dvec3() - more, high.as_dvec3() + (1.0 + more)];
        outer_box(corners.map(|corner| corner * self.palette.size.as_dvec3()))
    }

    /// Around all cells, full or not, and whatever could stick out of them.
    pub fn bounds(&self) -> Aabb {
        let more = if self.palette.sticks_out() { self.palette.overhang } else { 0.0 };
        self.box_of([UVec3::ZERO, self.cells.counts - 1], more.into())
    }

    #[inline]
    pub fn middle(&self, at: UVec3) -> DVec3 {
        (at.as_dvec3() + 0.5) * self.palette.size.as_dvec3()
    }

    #[inline]
    pub fn part(&self, at: UVec3) -> u32 {
        (at.z * self.cells.counts.y + at.y) * self.cells.counts.x + at.x
    }

    #[inline]
    pub fn cell_of(&self, part: u32) -> Option<UVec3> {
        let UVec3 { x, y, z } = self.cells.counts;
        (part / x / y < z).then(|| UVec3::new(part % x, part / x % y, part / x / y))
    }

    /// The cells from one place to another, which are measured in cells.
    #[inline]
    pub fn range(&self, [from, to]: [DVec3; 2]) -> Option<Range> {
        let end = self.cells.counts - 1;
        let is_in_map = to.cmpge(DVec3::ZERO).all() && from.cmple(self.cells.counts.as_dvec3()).all();
        is_in_map.then(|| [from.as_uvec3().min(end), to.as_uvec3().min(end)])
    }

    /// The side from which a one-way tile blocks, in the map's frame and of any length.
    pub fn side_of(&self, part: u32) -> Option<DVec3> {
        let cell = self.cells.get(self.palette.has_one_way.then(|| self.cell_of(part))??);
        let side = Vec3::from(self.palette.kind(cell)?.one_way?).as_dvec3();
        Some(Tile::unpacked(cell).frame(self.palette.size.into()).0.dual().rotate(side))
    }

    /// Gives at least the tiles that come within `range` of a box, until `each` returns false.
    #[inline]
    pub fn scan(&self, bounds: &Aabb, range: f64, select: Select, each: &mut dyn FnMut(UVec3, Cell) -> bool) {
        let Palette { density, overhang, .. } = *self.palette;
        let corner =
            |corner: Vec3, side: f64| (corner.as_dvec3() + side * range) * density + side * f64::from(overhang);
        if let Some(range) = self.range([corner(bounds.min, -1.0), corner(bounds.max, 1.0)]) {
            self.cells.scan(range, &|cell| self.palette.counts(cell, select), each);
        }
    }

    /// As [`Bvh::best_first`](crate::bvh::Bvh::best_first), but gives tiles.
    pub fn best_first(
        &self,
        select: Select,
        limit: f32,
        costs: &dyn Fn(&Boxes<Vec3>, f32) -> Costs,
        each: &mut dyn FnMut(UVec3, Cell, f32) -> f32,
    ) {
        let mut search = Search { map: self, select, limit, costs, each };
        if search.may_hold(&self.cells.root, Cube::whole(self.cells.counts)) {
            search.descend(&self.cells.root, Cube::whole(self.cells.counts));
        }
    }

    /// Around the tiles of each child of a cube.
    #[inline]
    fn boxes(&self, cube: Cube) -> [Boxes<Vec3>; 2] {
        let ([low, high], Palette { size, overhang, .. }) = (cube.range(), &*self.palette);
        let [x, y, z] = [0, 1, 2].map(|k| {
            let (middle, end) = ((low[k] + cube.side / 2) as f32, (high[k] + 1) as f32);
            let cells = Vec4::new(low[k] as f32, middle, middle.min(end), end);
            let (outward, rounding) = (Vec4::new(-1.0, -1.0, 1.0, 1.0), (cells + *overhang) * (2.0 * f32::EPSILON));
            (cells + outward * (rounding + *overhang)) * size[k] + outward * f32::MIN_POSITIVE
        });
        [[z.xxxx(), z.zzzz()], [z.yyyy(), z.wwww()]].map(|z| Boxes([[x.xyxy(), x.zwzw()], [y.xxyy(), y.zzww()], z]))
    }
}

struct Search<'a> {
    map: &'a TileMap,
    select: Select,
    limit: f32,
    costs: &'a dyn Fn(&Boxes<Vec3>, f32) -> Costs,
    each: &'a mut dyn FnMut(UVec3, Cell, f32) -> f32,
}

impl Search<'_> {
    #[inline]
    fn may_hold(&self, node: &Node, cube: Cube) -> bool {
        match node {
            &Node::Uniform(cell) => self.map.palette.counts(cell, self.select),
            Node::Brick(brick) => brick.has_any(cube.range()),
            Node::Branch(_) => true,
        }
    }

    /// The cube is the node's, or a part of it.
    fn descend(&mut self, node: &Node, cube: Cube) {
        let costs = self.map.boxes(cube).map(|boxes| (self.costs)(&boxes, self.limit));
        let child = |index: usize| if let Node::Branch(branch) = node { &branch.children[index] } else { node };
        let passed = lanes((costs[0].passed | costs[1].passed << 4) & cube.children_in(cube.range()));
        let held = passed.filter(|&index| self.may_hold(child(index), cube.child(index))).map(|index| 1 << index).sum();
        for (index, cost) in cheapest_first(costs.map(|costs| costs.values), held) {
            if cost > self.limit {
                return;
            } else if cube.side > 2 {
                self.descend(child(index), cube.child(index));
                continue;
            }
            let at = cube.child(index).first;
            let cell = node.get(at);
            if self.map.palette.counts(cell, self.select) {
                self.limit = self.limit.min((self.each)(at, cell, cost));
            }
        }
    }
}
