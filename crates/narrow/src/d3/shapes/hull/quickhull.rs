//! Quickhull: wraps points in triangles, furthest point first. Every decision is exact, so no input can tear the
//! surface.

use crate::d3::math::arg_max;
use alloc::vec;
use alloc::vec::Vec;
use glam::DVec3;

/// Exact in sign, and six times the volume: above zero if `point` is on the side that sees the corners anticlockwise.
fn height([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c, point] = [a, b, c, point].map(|DVec3 { x, y, z }| robust::Coord3D { x, y, z });
    -robust::orient3d(a, b, c, point)
}

/// Exact in sign, and twice the area of the triangle as seen from the positive end of an axis.
pub fn shadow(corners: [DVec3; 3], axis: usize) -> f64 {
    let [a, b, c] = corners.map(|corner| robust::Coord { x: corner[(axis + 1) % 3], y: corner[(axis + 2) % 3] });
    robust::orient2d(a, b, c)
}

/// One to four points that span as many dimensions as all do. If there are two, they are the ends.
pub fn spanning(points: &[DVec3]) -> Vec<u32> {
    let furthest = |measure: &dyn Fn(DVec3) -> f64| arg_max(points.iter().map(|&point| measure(point)));
    let (a, _) = furthest(&|point| point.distance_squared(points[0]));
    let (b, length) = furthest(&|point| point.distance_squared(points[a]));
    let (c, area) = furthest(&|point| (0..3).map(|axis| shadow([points[a], points[b], point], axis).abs()).sum());
    let (d, volume) = furthest(&|point| height([points[a], points[b], points[c]], point).abs());
    let found = [(a, 1.0), (b, length), (c, area), (d, volume)];
    found.into_iter().take_while(|&(_, measure)| measure > 0.0).map(|(index, _)| index as u32).collect()
}

/// A triangle of the hull, anticlockwise from outside.
#[derive(Clone, Copy)]
pub struct Facet {
    pub corners: [u32; 3],
    /// The facet across the side that starts at each corner.
    pub beside: [u32; 3],
}

impl Facet {
    /// The ends of each side, and the facet across it.
    pub fn sides(&self) -> [([u32; 2], u32); 3] {
        [0, 1, 2].map(|k| ([self.corners[k], self.corners[(k + 1) % 3]], self.beside[k]))
    }
}

/// The hull so far. A facet keeps its number when it is replaced.
struct Quickhull<'a> {
    points: &'a [DVec3],
    facets: Vec<Facet>,
    is_replaced: Vec<bool>,
    /// For each facet, the points that are beyond it and listed by no other.
    beyond: Vec<Vec<u32>>,
}

impl Quickhull<'_> {
    fn rise(&self, facet: usize, point: u32) -> f64 {
        height(self.facets[facet].corners.map(|index| self.points[index as usize]), self.points[point as usize])
    }

    /// Lists each point with the first facet from `first` on that it is beyond.
    fn share_out(&mut self, first: usize, loose: impl Iterator<Item = u32>) {
        self.is_replaced.resize(self.facets.len(), false);
        self.beyond.resize(self.facets.len(), vec![]);
        for point in loose {
            // A facet's own corner would take the slow, exact way to a height of 0.
            let is_beyond =
                |&facet: &usize| !self.facets[facet].corners.contains(&point) && self.rise(facet, point) > 0.0;
            if let Some(facet) = (first..self.facets.len()).find(is_beyond) {
                self.beyond[facet].push(point);
            }
        }
    }

    /// Replaces the facets that see `apex`, which are joined to `seed`. Gives them, and the sides around them.
    fn carve(&mut self, seed: usize, apex: u32, seen: &mut Vec<usize>, horizon: &mut Vec<([u32; 2], u32)>) {
        self.is_replaced[seed] = true;
        seen.push(seed);
        let mut next = 0;
        while let Some(&facet) = seen.get(next) {
            for (ends, other) in self.facets[facet].sides() {
                if self.is_replaced[other as usize] {
                    continue;
                }
                if self.rise(other as usize, apex) > 0.0 {
                    self.is_replaced[other as usize] = true;
                    seen.push(other as usize);
                } else {
                    horizon.push((ends, other));
                }
            }
            next += 1;
        }
        seen.sort_unstable();
        horizon.sort_unstable();
    }

    /// Closes the hole within a sorted horizon with a fan of facets.
    fn close(&mut self, horizon: &[([u32; 2], u32)], apex: u32) {
        let first = self.facets.len() as u32;
        self.facets
            .extend(horizon.iter().map(|&([from, to], outer)| Facet { corners: [from, to, apex], beside: [outer; 3] }));
        for (own, &([_, to], outer)) in (first..).zip(horizon) {
            let next = first + horizon.partition_point(|&([from, _], _)| from < to) as u32;
            self.facets[own as usize].beside[1] = next;
            self.facets[next as usize].beside[2] = own;
            let outer = &mut self.facets[outer as usize];
            (0..3).filter(|&k| outer.corners[k] == to).for_each(|k| outer.beside[k] = own);
        }
    }

    /// The facets that are left, numbered anew.
    fn finish(self) -> Vec<Facet> {
        let (mut kept, mut numbers) = (vec![], vec![]);
        for (facet, is_replaced) in self.facets.into_iter().zip(self.is_replaced) {
            numbers.push(kept.len() as u32);
            kept.extend((!is_replaced).then_some(facet));
        }
        kept.iter_mut().for_each(|facet| facet.beside = facet.beside.map(|old| numbers[old as usize]));
        kept
    }
}

/// The hull, from four points that span a volume; `None` once there are far more corners than `max_corners`.
pub fn facets(points: &[DVec3], [a, b, c, d]: [u32; 4], max_corners: usize) -> Option<Vec<Facet>> {
    let is_inverted = height([a, b, c].map(|index| points[index as usize]), points[d as usize]) > 0.0;
    let (a, b) = if is_inverted { (b, a) } else { (a, b) };
    let start = [([a, b, c], [1, 2, 3]), ([b, a, d], [0, 3, 2]), ([c, b, d], [0, 1, 3]), ([a, c, d], [0, 2, 1])];
    let facets = start.map(|(corners, beside)| Facet { corners, beside }).into();
    let mut hull = Quickhull { points, facets, is_replaced: vec![], beyond: vec![] };
    hull.share_out(0, 0..points.len() as u32);

    let (mut seen, mut horizon, mut loose) = (vec![], vec![], vec![]);
    let (mut open, mut count) = (0, 4);
    // Only new facets gain points, so one pass meets them all.
    while let Some(beyond) = hull.beyond.get(open) {
        if !beyond.is_empty() {
            if count / 3 > max_corners {
                return None;
            }
            let (apex, first) =
                (beyond[arg_max(beyond.iter().map(|&point| hull.rise(open, point))).0], hull.facets.len());
            hull.carve(open, apex, &mut seen, &mut horizon);
            hull.close(&horizon, apex);
            count = count + horizon.len() - seen.len();
            horizon.clear();
            seen.drain(..).for_each(|facet| loose.extend(core::mem::take(&mut hull.beyond[facet])));
            hull.share_out(first, loose.drain(..));
        }
        open += 1;
    }
    Some(hull.finish())
}
