//! The Minkowski difference: the polygon of all `p - q`, with `p` in one core and `q` in another.
//!
//! The cores overlap when it holds the origin, and the origin's distance from its boundary is their gap or depth. Its
//! edges are those of both cores in order of direction, so one merge visits them all.

use super::convex::Convex;
use glam::{DVec2, Vec2};

/// An edge of the difference: an edge of one core against a corner of the other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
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
    rotation: DVec2,
    index: usize,
    ahead: usize,
    here: DVec2,
    next: DVec2,
    left: usize,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn new(corners: &'a [Vec2], rotation: DVec2) -> Self {
        let (mut lowest, mut next) = (0, rotation.rotate(corners[0].as_dvec2()));
        for (index, corner) in corners.iter().enumerate().skip(1) {
            let point = rotation.rotate(corner.as_dvec2());
            if (point.y < next.y) | ((point.y == next.y) & (point.x < next.x)) {
                (lowest, next) = (index, point);
            }
        }
        let edges = if corners.len() > 1 { corners.len() } else { 0 };
        let mut walk = Self { corners, rotation, index: lowest, ahead: lowest, here: next, next, left: edges + 1 };
        walk.step();
        walk
    }

    #[inline(always)]
    fn step(&mut self) {
        (self.index, self.here) = (self.ahead, self.next);
        self.ahead = if self.ahead + 1 == self.corners.len() { 0 } else { self.ahead + 1 };
        self.next = self.rotation.rotate(self.corners[self.ahead].as_dvec2());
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
pub(super) fn for_each_edge(a: &Convex<'_>, b: &Convex<'_>, mut visit: impl FnMut(Edge)) {
    let offset = a.frame.origin - b.frame.origin;
    if let [only] = a.corners() {
        // A point has no edges to merge in.
        let (point, count) = (a.frame.rotation.rotate(only.as_dvec2()), b.corners().len());
        let corner = |k: usize| offset + (point - b.frame.rotation.rotate(b.corners()[k].as_dvec2()));
        let mut from = corner(count - 1);
        for k in 0..count {
            let to = corner(k);
            if to != from {
                visit(Edge { from, to, corners: [0, if k == 0 { count - 1 } else { k - 1 }], owner: 1 });
            }
            from = to;
        }
        return;
    }
    let (mut first, mut second) = (Walk::new(a.corners(), a.frame.rotation), Walk::new(b.corners(), -b.frame.rotation));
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
            visit(Edge { from, to, corners, owner });
        }
        from = to;
    }
}
