//! The Minkowski difference: the polygon of all `p - q`, with `p` in one core and `q` in another.
//!
//! The cores overlap when it holds the origin, and the origin's distance from its boundary is their gap or depth. Its
//! edges are those of both cores in order of direction, so one merge visits them all.

use crate::d2::affine::Affine;
use crate::d2::shapes::convex::Convex;
use glam::{DVec2, Vec2};

/// An edge of the difference: an edge of one core against a corner of the other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DifferenceEdge {
    pub from: DVec2,
    pub to: DVec2,
    /// The corners of the two cores whose difference is `from`.
    pub corners: [usize; 2],
    /// Which core has the edge, which starts at its corner.
    pub owner: usize,
}

/// Goes once round a core from its lowest corner.
struct Walk<'a> {
    corners: &'a [Vec2],
    map: Affine,
    /// From one corner to the next, modulo their number.
    stride: usize,
    index: usize,
    ahead: usize,
    here: DVec2,
    next: DVec2,
    left: usize,
}

impl<'a> Walk<'a> {
    /// The core times a sign, from its map's origin.
    #[inline(always)]
    fn new(shape: &'a Convex<'_>, sign: f64) -> Self {
        let (corners, map) = (shape.corners(), Affine { x: shape.map.x * sign, y: shape.map.y * sign, ..shape.map });
        let stride = if shape.is_reversed { corners.len() - 1 } else { 1 };
        let (mut lowest, mut next) = (0, map.vector(corners[0].as_dvec2()));
        for (index, corner) in corners.iter().enumerate().skip(1) {
            let point = map.vector(corner.as_dvec2());
            if (point.y < next.y) | ((point.y == next.y) & (point.x < next.x)) {
                (lowest, next) = (index, point);
            }
        }
        let edges = if corners.len() > 1 { corners.len() } else { 0 };
        let mut walk = Self { corners, map, stride, index: lowest, ahead: lowest, here: next, next, left: edges + 1 };
        walk.step();
        walk
    }

    #[inline(always)]
    fn step(&mut self) {
        (self.index, self.here) = (self.ahead, self.next);
        let ahead = self.ahead + self.stride;
        self.ahead = if ahead >= self.corners.len() { ahead - self.corners.len() } else { ahead };
        self.next = self.map.vector(self.corners[self.ahead].as_dvec2());
        self.left -= 1;
    }

    /// Whether the next edge comes no later than the other's, by its angle from +x.
    #[inline(always)]
    fn leads(&self, other: &Self) -> bool {
        if self.left == 0 || other.left == 0 {
            return other.left == 0;
        }
        let is_late = |edge: DVec2| (edge.y < 0.0) | ((edge.y == 0.0) & (edge.x < 0.0));
        let (own, others) = (self.next - self.here, other.next - other.here);
        if is_late(own) == is_late(others) { own.perp_dot(others) >= 0.0 } else { is_late(others) }
    }
}

/// Visits the edges of `a - b` counter-clockwise. Two points have none.
#[inline(always)]
pub(crate) fn for_each_edge(a: &Convex<'_>, b: &Convex<'_>, mut visit: impl FnMut(DifferenceEdge)) {
    let offset = a.map.origin - b.map.origin;
    if a.len() == 1 {
        // A point has no edges to merge in.
        let (point, mut index) = (a.arm(0), b.len() - 1);
        let mut from = offset + (point - b.arm(index));
        for _ in 0..b.len() {
            let next = b.beside(index)[1];
            let to = offset + (point - b.arm(next));
            if to != from {
                visit(DifferenceEdge { from, to, corners: [0, index], owner: 1 });
            }
            (from, index) = (to, next);
        }
        return;
    }
    let (mut first, mut second) = (Walk::new(a, 1.0), Walk::new(b, -1.0));
    let mut from = offset + (first.here + second.here);
    while first.left + second.left > 0 {
        let corners = [first.index, second.index];
        let owner = usize::from(!first.leads(&second));
        if owner == 0 {
            first.step()
        } else {
            second.step()
        }
        let to = offset + (first.here + second.here);
        if to != from {
            visit(DifferenceEdge { from, to, corners, owner });
        }
        from = to;
    }
}
