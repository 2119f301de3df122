//! EPA, the expanding polytope algorithm, for the depth of overlapping cores: a polytope grows inside the Minkowski
//! difference `b - a` until its nearest face lies on the surface.

use super::gap::{Gap, Wanted};
use super::simplex::{Simplex, Vertex, area_normal};
use crate::d3::math::{arg_max, perpendicular, unit};
use crate::d3::shapes::primitive::Core;
use crate::tolerance::space::TINY;
use glam::DVec3;
use smallvec::SmallVec;

const MAX_VERTICES: usize = 128;
const MAX_FACES: usize = 2 * MAX_VERTICES;

/// `simplex` holds the origin, and `best` is the greatest separation so far. Also says whether the gap's point is true.
#[inline(never)]
pub(super) fn deepest(a: &Core, b: &Core, mut simplex: Simplex, mut best: Gap, wanted: Wanted) -> (Gap, bool) {
    let noise = wanted.noise;
    let is_settled = |best: &Gap| best.distance >= -noise || best.distance > wanted.limit;
    let measure = |best: &mut Gap, normal: DVec3| {
        let vertex = Vertex::lowest(a, b, normal);
        let separation = vertex.point.dot(normal);
        if separation > best.distance {
            (best.distance, best.normal) = (separation, normal);
        }
        (vertex, separation)
    };
    while simplex.count < 4 {
        simplex.push(measure(&mut best, across(&simplex)).0);
        // Otherwise the new vertex lies clear of the others, and the simplex has gained a dimension.
        if is_settled(&best) {
            return (best, true);
        }
    }

    let mut polytope = Polytope { vertices: SmallVec::new(), faces: SmallVec::new() };
    polytope.start(simplex.vertices);
    let mut nearest;
    loop {
        nearest = polytope.faces[arg_max(polytope.faces.iter().map(|face| face.separation)).0];
        let (vertex, separation) = measure(&mut best, nearest.inward);
        if is_settled(&best) {
            return (best, true);
        }
        if nearest.separation - separation <= noise {
            (best.distance, best.normal) = (separation, nearest.inward);
            break;
        }
        if !polytope.grow(vertex, 0.5 * noise) {
            break;
        }
    }
    let way = best.normal * best.distance;
    let corners = nearest.corners.map(|index| polytope.vertices[usize::from(index)]);
    let found = Simplex::triangle(corners.map(|corner| Vertex { point: corner.point - way, ..corner })).reduce();
    // A flat side is made of several faces, and the point may be in another.
    (Gap { on_a: found.on_a, ..best }, found.point.length() <= 4.0 * noise)
}

/// A unit vector at right angles to a point, a segment or a triangle.
fn across(simplex: &Simplex) -> DVec3 {
    let [a, b, c, _] = simplex.vertices.map(|vertex| vertex.point);
    match simplex.count {
        1 => DVec3::Y,
        2 => perpendicular(b - a),
        _ => unit(area_normal(a, b, c)).unwrap_or_else(|| perpendicular(b - a)),
    }
}

/// Both lists stay within their inline room.
struct Polytope {
    vertices: SmallVec<[Vertex; MAX_VERTICES]>,
    faces: SmallVec<[Face; MAX_FACES]>,
}

#[derive(Clone, Copy)]
struct Face {
    corners: [u8; 3],
    inward: DVec3,
    /// Minus the distance from the origin.
    separation: f64,
}

impl Polytope {
    fn start(&mut self, mut vertices: [Vertex; 4]) {
        let [a, b, c, d] = vertices.map(|vertex| vertex.point);
        if area_normal(a, b, c).dot(d - a) < 0.0 {
            vertices.swap(0, 1);
        }
        self.vertices.extend_from_slice(&vertices);
        for corners in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
            self.add_face(corners);
        }
    }

    #[inline]
    fn add_face(&mut self, corners: [u8; 3]) {
        let point = |k: usize| self.vertices[usize::from(corners[k])].point;
        let (corner, normal) = (point(0), area_normal(point(0), point(1), point(2)));
        let length = normal.length();
        let inward = if length > TINY { normal * (1.0 / length) } else { DVec3::Y };
        let separation = if length > TINY { inward.dot(corner) } else { f64::NEG_INFINITY };
        self.faces.push(Face { corners, inward, separation });
    }

    /// Replaces the faces that see the vertex with a fan around it. False if there is no room.
    fn grow(&mut self, vertex: Vertex, tolerance: f64) -> bool {
        // Neither loop over the faces or the sides branches on what it finds, which no processor could predict.
        let (mut seen, mut count) = ([0u8; MAX_FACES], 0);
        for (index, face) in self.faces.iter().enumerate() {
            seen[count % MAX_FACES] = index as u8;
            count += usize::from(face.separation - face.inward.dot(vertex.point) > tolerance);
        }
        let mut sides = SmallVec::<[[u8; 2]; 3 * MAX_FACES]>::new();
        for &index in seen[..count].iter().rev() {
            let [a, b, c] = self.faces.swap_remove(index.into()).corners;
            [[a, b], [b, c], [c, a]].into_iter().for_each(|side| sides.push(side));
        }
        // A side is on the rim unless the face across it is seen too.
        let (mut rim, mut count) = ([[0; 2]; MAX_VERTICES + 1], 0);
        for &[from, to] in &sides {
            rim[count] = [from, to];
            let is_shared = sides.iter().fold(false, |is_shared, &other| is_shared | (other == [to, from]));
            count = (count + usize::from(!is_shared)).min(MAX_VERTICES);
        }
        let rim = &rim[..count];
        let apex = self.vertices.len() as u8;
        self.vertices.push(vertex);
        let room = MAX_FACES - self.faces.len();
        rim.iter().take(room).for_each(|&[from, to]| self.add_face([from, to, apex]));
        (1..=room).contains(&rim.len()) && self.vertices.len() < MAX_VERTICES
    }
}
