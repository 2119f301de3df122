//! GJK's simplex, and the point of a segment, triangle or tetrahedron that is nearest to the origin.

use crate::d3::shapes::primitive::Core;
use glam::{BVec3, DVec3};

/// A point of `b - a`, and the point of `a` that it came from.
#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub point: DVec3,
    pub on_a: DVec3,
}

impl Vertex {
    /// The one that is least along `normal`; that height is the separation of the cores.
    #[inline]
    pub fn lowest(a: &Core, b: &Core, normal: DVec3) -> Self {
        let on_a = a.support(normal);
        Self { point: b.support(-normal) - on_a, on_a }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Simplex {
    pub vertices: [Vertex; 4],
    pub count: usize,
}

/// A point of a simplex. It is built from cross products rather than from the weights, so that its direction is
/// right even when it is very short.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub point: DVec3,
    weights: [f64; 4],
}

impl Simplex {
    pub fn triangle([a, b, c]: [Vertex; 3]) -> Self {
        Self { vertices: [a, b, c, Vertex::default()], count: 3 }
    }

    /// From one point of `a` to up to three of `b`.
    #[inline]
    pub fn from_point(on_a: DVec3, on_b: impl Iterator<Item = DVec3>) -> Self {
        let mut simplex = Self::default();
        on_b.for_each(|corner| simplex.push(Vertex { point: corner - on_a, on_a }));
        simplex
    }

    pub fn nearest_of(corners: [DVec3; 3]) -> Nearest {
        Self::triangle(corners.map(|point| Vertex { point, on_a: DVec3::ZERO })).on_triangle([0, 1, 2])
    }

    #[inline]
    pub fn push(&mut self, vertex: Vertex) {
        self.vertices[self.count] = vertex;
        self.count += 1;
    }

    /// Keeps only the vertices that the nearest point needs. Gives that point, and its counterpart on `a`.
    pub fn reduce(&mut self) -> Vertex {
        let nearest = match self.count {
            1 => self.on_vertex(0),
            2 => self.on_edge(0, 1),
            3 => self.on_triangle([0, 1, 2]),
            _ => self.on_tetrahedron(),
        };
        let (mut kept, mut on_a) = (0, DVec3::ZERO);
        for i in 0..self.count {
            on_a += self.vertices[i].on_a * nearest.weights[i];
            self.vertices[kept] = self.vertices[i];
            kept += usize::from(nearest.weights[i] > 0.0);
        }
        self.count = kept;
        Vertex { point: nearest.point, on_a }
    }

    #[inline]
    fn on_vertex(&self, i: usize) -> Nearest {
        Nearest::new(self.vertices[i].point, [(i, 1.0)])
    }

    #[inline]
    fn on_edge(&self, i: usize, j: usize) -> Nearest {
        let (start, end) = (self.vertices[i].point, self.vertices[j].point);
        let along = end - start;
        let (past_start, before_end) = (-start.dot(along), end.dot(along));
        if past_start <= 0.0 || before_end <= 0.0 {
            return self.on_vertex(if past_start <= 0.0 { i } else { j });
        }
        let scale = 1.0 / along.length_squared();
        let to_end = past_start * scale;
        Nearest::new(along.cross(start.cross(along)) * scale, [(i, 1.0 - to_end), (j, to_end)])
    }

    fn on_triangle(&self, [i, j, k]: [usize; 3]) -> Nearest {
        let [a, b, c] = [i, j, k].map(|index| self.vertices[index].point);
        let normal = area_normal(a, b, c);
        let areas = [normal.dot(b.cross(c - b)), normal.dot(c.cross(a - c)), normal.dot(a.cross(b - a))];
        if areas.iter().all(|&area| area > 0.0) {
            let scale = 1.0 / (areas[0] + areas[1] + areas[2]);
            let weights = [(i, areas[0] * scale), (j, areas[1] * scale), (k, areas[2] * scale)];
            return Nearest::new(normal * (normal.dot(a) / normal.length_squared()), weights);
        }
        let facing = [[j, k], [k, i], [i, j]].into_iter().zip(areas).filter(|&(_, area)| area <= 0.0);
        Nearest::best(facing.map(|([from, to], _)| self.on_edge(from, to)), 2)
    }

    /// The last vertex was found beyond the face of the other three, so that face is not the nearest.
    fn on_tetrahedron(&self) -> Nearest {
        let [a, b, c, d] = self.vertices.map(|vertex| vertex.point);
        let normals = [area_normal(b, c, d), area_normal(c, a, d), area_normal(a, b, d)];
        let volume = normals[0].dot(d - a);
        let weights = normals.map(|normal| normal.dot(d) / volume);
        let inside = |weight: f64| weight > 0.0 && weight.is_finite();
        if weights.into_iter().all(inside) {
            let rest = 1.0 - weights[0] - weights[1] - weights[2];
            return Nearest { point: DVec3::ZERO, weights: [weights[0], weights[1], weights[2], rest] };
        }
        let facing = [[1, 2, 3], [2, 0, 3], [0, 1, 3]].into_iter().zip(weights).filter(|&(_, weight)| !inside(weight));
        Nearest::best(facing.map(|(face, _)| self.on_triangle(face)), 3)
    }
}

impl Nearest {
    #[inline]
    fn new<const N: usize>(point: DVec3, fractions: [(usize, f64); N]) -> Self {
        let mut weights = [0.0; 4];
        for (index, fraction) in fractions {
            weights[index] = fraction;
        }
        Self { point, weights }
    }

    /// Of the sides that face the origin. A point within a side is the answer, even if rounding hides its lead.
    #[inline]
    fn best(sides: impl Iterator<Item = Self>, corners_of_side: usize) -> Self {
        let mut best = Self::new(DVec3::INFINITY, [(0, 1.0)]);
        for side in sides {
            if side.weights.iter().filter(|&&weight| weight > 0.0).count() == corners_of_side {
                return side;
            }
            if side.point.length_squared() < best.point.length_squared() {
                best = side;
            }
        }
        best
    }
}

/// The normal, twice as long as the area. Its factors include the shortest side, which keeps it true for a needle.
#[inline]
pub(super) fn area_normal(a: DVec3, b: DVec3, c: DVec3) -> DVec3 {
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let is_shorter = ab.length_squared() < bc.length_squared();
    ca.cross(DVec3::select(BVec3::splat(is_shorter), ab, -bc))
}
