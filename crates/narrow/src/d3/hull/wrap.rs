//! Wraps points in triangles, furthest point first. Every decision is exact, so no input can tear the surface.

use crate::d3::math::greatest;
use alloc::vec;
use alloc::vec::Vec;
use glam::DVec3;

/// Exact in sign, and six times the volume: above zero if `point` is on the side that sees the corners anticlockwise.
fn height([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c, point] = [a, b, c, point].map(|DVec3 { x, y, z }| robust::Coord3D { x, y, z });
    -robust::orient3d(a, b, c, point)
}

/// Exact in sign, and twice the area of the triangle as seen from the positive end of an axis.
pub(super) fn shadow(corners: [DVec3; 3], axis: usize) -> f64 {
    let [a, b, c] = corners.map(|corner| robust::Coord { x: corner[(axis + 1) % 3], y: corner[(axis + 2) % 3] });
    robust::orient2d(a, b, c)
}

/// One to four points that span as many dimensions as all do. If there are two, they are the ends.
pub(super) fn spanning(points: &[DVec3]) -> Vec<u32> {
    let furthest = |measure: &dyn Fn(DVec3) -> f64| greatest(points.iter().map(|&point| measure(point)));
    let (a, _) = furthest(&|point| point.distance_squared(points[0]));
    let (b, length) = furthest(&|point| point.distance_squared(points[a]));
    let (c, area) = furthest(&|point| (0..3).map(|axis| shadow([points[a], points[b], point], axis).abs()).sum());
    let (d, volume) = furthest(&|point| height([points[a], points[b], points[c]], point).abs());
    let found = [(a, 1.0), (b, length), (c, area), (d, volume)];
    found.into_iter().take_while(|&(_, measure)| measure > 0.0).map(|(index, _)| index as u32).collect()
}

struct Facet {
    corners: [u32; 3],
    /// Points that are beyond this facet and listed by no other.
    beyond: Vec<u32>,
}

/// Triangles that run anticlockwise from outside; `None` once there are far more corners than `max_corners`.
pub(super) fn triangles(points: &[DVec3], [a, b, c, d]: [u32; 4], max_corners: usize) -> Option<Vec<[u32; 3]>> {
    let rise = |corners: [u32; 3], point: u32| height(corners.map(|i| points[i as usize]), points[point as usize]);
    let share_out = |fresh: &mut [Facet], loose: Vec<u32>| {
        for point in loose {
            if let Some(facet) = fresh.iter_mut().find(|facet| rise(facet.corners, point) > 0.0) {
                facet.beyond.push(point);
            }
        }
    };
    let (a, b) = if rise([a, b, c], d) > 0.0 { (b, a) } else { (a, b) };
    let facet = |corners| Facet { corners, beyond: vec![] };
    let mut facets = Vec::from([[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(facet));
    share_out(&mut facets, (0..points.len() as u32).collect());

    while let Some(open) = facets.iter().find(|facet| !facet.beyond.is_empty()) {
        if facets.len() / 3 > max_corners {
            return None;
        }
        let apex = open.beyond[greatest(open.beyond.iter().map(|&point| rise(open.corners, point))).0];
        let (mut edges, mut loose) = (vec![], vec![]);
        for Facet { corners: [a, b, c], beyond } in facets.extract_if(.., |facet| rise(facet.corners, apex) > 0.0) {
            edges.extend([[a, b], [b, c], [c, a]]);
            loose.extend(beyond);
        }
        edges.sort_unstable();
        let rim = edges.iter().filter(|&&[from, to]| edges.binary_search(&[to, from]).is_err());
        let kept = facets.len();
        facets.extend(rim.map(|&[from, to]| facet([from, to, apex])));
        share_out(&mut facets[kept..], loose);
    }
    Some(facets.into_iter().map(|facet| facet.corners).collect())
}
