//! The gap from any core to a triangle.

use super::gap::{Gap, Wanted};
use super::simplex::{Simplex, Vertex};
use super::{cylinder, gjk, rim, segment};
use crate::d3::math::{arg_max, sign, span, sqrt, unit};
use crate::d3::shapes::primitive::{Core, Cuboid, Triangle};
use crate::tolerance::space::{PARALLEL, SHARP};
use glam::DVec3;

pub(super) fn from_point(point: DVec3, triangle: &Triangle, noise: f64) -> Gap {
    let toward = Simplex::nearest_of(triangle.corners.map(|corner| corner - point)).point;
    let distance = toward.length();
    let normal = unit(toward).filter(|_| distance > noise).unwrap_or(-triangle.normal);
    Gap { distance, normal, on_a: point }
}

/// The separation along the triangle's normal, on the side of the core's centre.
#[inline]
pub(super) fn from_face(a: &Core, triangle: &Triangle) -> Gap {
    let normal = triangle.normal * sign((triangle.corners[0] - a.centre()).dot(triangle.normal));
    let on_a = a.support(normal);
    Gap { distance: (triangle.corners[0] - on_a).dot(normal), normal, on_a }
}

/// Tries the face first: it is the usual answer, and it wins a tie with an edge.
pub(super) fn from_core(a: &Core, triangle: &Triangle, wanted: Wanted) -> Option<Gap> {
    let (face, centre) = (from_face(a, triangle), a.centre());
    if wanted.rules_out(face.distance, face.normal) {
        return None;
    }
    let is_apart = face.distance >= -wanted.noise;
    if if is_apart { triangle.covers(face.on_a, 0.0) } else { is_well_within(&face, centre, triangle) } {
        return Some(face);
    }
    let b = Core::Triangle(*triangle);
    let iterate = |guess: DVec3| gjk::gap(a, &b, guess, wanted);
    let found = match a {
        Core::Cuboid(cuboid) if cuboid.half.min_element() > 0.0 => {
            let best = separating_axis(cuboid, triangle, face, wanted)?;
            // Between shapes that are apart, SAT gives only a bound, and GJK goes on from its axis.
            if best.distance <= 0.0 { best } else { iterate(best.normal)? }
        }
        _ => {
            let (edges, aside) = nearest_edges(face.on_a, triangle);
            if unit(aside).is_some_and(|it| wanted.rules_out((edges[0][0] - a.support(it)).dot(it), it)) {
                return None;
            }
            from_edges(a, &b, edges, wanted.noise).or_else(|| iterate(b.centre() - centre))?
        }
    };
    let ties = face.distance >= found.distance - 2.0 * wanted.noise;
    Some(if ties { Gap { on_a: found.on_a, ..face } } else { found })
}

/// Whether no way out of an overlap is shorter than the one through the face, of length `d`.
///
/// The core holds the line from its deepest point, `d` behind the face, to a point `d` in front of it. If both lie over
/// the triangle and `d` from its edges, no move shorter than `d` takes that line off the triangle.
#[inline]
fn is_well_within(face: &Gap, centre: DVec3, triangle: &Triangle) -> bool {
    let (depth, height) = (-face.distance, (triangle.corners[0] - centre).dot(face.normal));
    let front = || face.on_a + (centre - face.on_a) * (2.0 * depth / (depth + height));
    height >= depth && triangle.covers(face.on_a, depth) && triangle.covers(front(), depth)
}

/// The separating axis test (SAT), in the cuboid's frame: the best of the triangle's `face`, the cuboid's three, and
/// the nine products of their edges. It gives the signed distance, unless that is above zero.
fn separating_axis(a: &Cuboid, triangle: &Triangle, face: Gap, wanted: Wanted) -> Option<Gap> {
    let corners = triangle.corners.map(|corner| a.frame.local(corner));
    let [p, q, r] = corners;
    let (above, below) = (p.min(q).min(r) - a.half, -p.max(q).max(r) - a.half);
    let (side, apart) = arg_max([above.x, above.y, above.z, below.x, below.y, below.z]);
    let outward = DVec3::AXES[side % 3] * if side < 3 { 1.0 } else { -1.0 };
    if wanted.rules_out(apart, a.frame.rotate(outward)) {
        return None;
    }

    let box_wins = apart > face.distance + wanted.noise;
    let (mut distance, mut edges) = (if box_wins { apart } else { face.distance }, None);
    for [from, to, opposite] in [[p, q, r], [q, r, p], [r, p, q]] {
        // The product of the edge with axis `k` is `(-edge[v], edge[u])` on the two that follow. Its dot product with
        // a point is part `k` of `edge × point`, so all three axes are worked at once.
        let (edge, half) = (to - from, a.half);
        let (size, turned) = (edge.abs(), |it: DVec3| DVec3::new(it.y, it.z, it.x));
        let arms = turned(half * turned(size) + turned(half) * size);
        // An edge can touch only with the rest of the triangle behind it.
        let sides = edge.cross(opposite - from).map(sign);
        let (separations, squares) = (edge.cross(from) * sides - arms, turned(size * size + turned(size * size)));
        // Taken off before the division, the noise keeps nearly parallel edges from winning by rounding.
        let (sure, min_square) = (separations - wanted.noise * span(edge), PARALLEL * PARALLEL * edge.length_squared());
        for k in 0..3 {
            if sure[k] * sure[k].abs() > distance * distance.abs() * squares[k] && squares[k] > min_square {
                let scale = 1.0 / sqrt(squares[k]);
                (distance, edges) = (separations[k] * scale, Some((k, [from, to], sides[k] * scale)));
            }
        }
    }

    let found = if let Some((k, ends, scale)) = edges {
        let normal = DVec3::AXES[k].cross(ends[1] - ends[0]) * scale;
        a.placed(Gap { distance, normal, on_a: segment::nearest_pair(&a.edge(k, normal), &ends)[0] })
    } else if box_wins {
        let lowest = corners[arg_max(corners.map(|corner| -corner.dot(outward))).0];
        a.placed(Gap { distance, normal: outward, on_a: lowest - outward * distance })
    } else {
        face
    };
    (!wanted.rules_out(found.distance, found.normal)).then_some(found)
}

/// The edges, led by the one that a point is furthest beyond, and the vector from that one into the triangle.
#[inline]
fn nearest_edges(point: DVec3, Triangle { corners, normal, .. }: &Triangle) -> ([[DVec3; 2]; 3], DVec3) {
    let inward = |from: DVec3, to: DVec3| normal.cross(to - from);
    let beyond = |from: DVec3, to: DVec3| {
        let area = inward(from, to).dot(from - point);
        area * area.abs() / from.distance_squared(to)
    };
    let [p, q, r] = *corners;
    let (k, _) = arg_max([beyond(p, q), beyond(q, r), beyond(r, p)]);
    let (p, q, r) = (corners[k % 3], corners[(k + 1) % 3], corners[(k + 2) % 3]);
    ([[p, q], [q, r], [r, p]], inward(p, q))
}

/// The gap from a segment or a cylinder to the nearest edge, if a plane proves that it is the gap to the whole triangle.
fn from_edges(a: &Core, triangle: &Core, edges: [[DVec3; 2]; 3], noise: f64) -> Option<Gap> {
    for edge in edges {
        let gap = match a {
            Core::Segment(ends) => {
                Some(segment::from_segment(ends, &edge, noise)).filter(|it| it.distance > SHARP * noise)
            }
            Core::Cylinder(cylinder) => cylinder::from_parallel_segment(&edge, cylinder)
                .or_else(|| rim::from_segment(&edge, cylinder, noise))
                .filter(|gap| gap.distance >= -noise)
                .map(Gap::flipped),
            _ => None,
        }?;
        if Vertex::lowest(a, triangle, gap.normal).point.dot(gap.normal) >= gap.distance - noise {
            return Some(gap);
        }
    }
    None
}
