//! The shortest move that takes one shape out of all parts of another.
//!
//! Two convex parts are apart once a plane lies between them, and for a move `x` of `b` such a plane reads `n · x ≥ d`.
//! So a way out is a choice of one plane for each pair of parts, and the shortest `x` that clears those planes. This is
//! a best-first branch and bound over the choices: take the shortest move so far, find the deepest overlap that it
//! leaves, and branch on a few planes that would part those two. The first move that leaves none is the answer.
//!
//! Seams need no care here. A way out through a seam leads into the neighbour, and loses to the one through the face.

use super::pair::{Found, Pair, Piece};
use crate::d3::convex::{Gap, gap, gap_until_touch, time_of_impact};
use crate::d3::math::span;
use crate::tolerance::space::{FLUSH, NEARLY_ALIGNED, WELD};
use glam::DVec3;
use smallvec::SmallVec;

/// How many moves are tried before the overlap counts as deep or wedged.
const MAX_TRIES: usize = 24;
const MAX_BRANCHES: usize = 96;
const MAX_PLANES: usize = 8;
/// A way out that is this many times as long as the deepest overlap leaves by the far side of something.
const MAX_DETOUR: f64 = 8.0;
/// A move stays this fraction of its length clear of parts that it heads for, so that going a little too far is safe.
const BERTH: f64 = 1.0 / 16.0;

pub struct Exit {
    pub found: Found,
    /// Whether it blends the normals of several faces.
    pub is_corner: bool,
}

/// Two parts are apart after any move `x` of `b` with `normal · x ≥ depth`.
#[derive(Clone, Copy)]
struct Plane {
    normal: DVec3,
    depth: f64,
    parts: [u32; 2],
}

/// The shortest move that clears one plane and all those of the parent.
#[derive(Clone, Copy)]
struct Branch {
    plane: Plane,
    parent: Option<u8>,
    normal: DVec3,
    length: f64,
    is_tried: bool,
}

struct Search<'a> {
    pair: &'a Pair<'a>,
    branches: SmallVec<[Branch; MAX_BRANCHES]>,
    /// How unevenly parts may lie that were meant to be flush. Each move is tried this much too long.
    rounding: f64,
    limit: f64,
}

/// `deepest` is the deepest overlap of two parts, so no way out is shorter than theirs.
pub fn shortest(pair: &Pair, deepest: &Found) -> Option<Exit> {
    let rounding = WELD * (span(deepest.gap.on_a) - deepest.gap.distance);
    let limit = MAX_DETOUR * (rounding - deepest.gap.distance);
    let mut search = Search { pair, branches: SmallVec::new(), rounding, limit };
    let own = search.own_way(deepest)?;
    let Some(left) = search.overlap_after(own.gap.normal, -own.gap.distance) else {
        return Some(Exit { found: own, is_corner: false });
    };
    let plane = Plane { normal: own.gap.normal, depth: -own.gap.distance, parts: own.parts };
    search.branches.push(Branch { plane, parent: None, normal: plane.normal, length: plane.depth, is_tried: true });
    search.branch(None, &own);
    search.branch(Some(0), &left);
    for _ in 0..MAX_TRIES {
        let open = search.branches.iter_mut().zip(0..).filter(|(branch, _)| !branch.is_tried);
        let (branch, index) = open.min_by(|a, b| a.0.length.total_cmp(&b.0.length))?;
        branch.is_tried = true;
        let Branch { normal, length, .. } = *branch;
        match search.overlap_after(normal, length) {
            Some(left) => search.branch(Some(index), &left),
            None => return search.exit(index),
        }
    }
    None
}

impl Search<'_> {
    /// Beside a seam, a round shape's normal leans by the square root of the rounding. A face that is as near takes its place.
    fn own_way(&self, &Found { gap, parts }: &Found) -> Option<Found> {
        let mut best = gap;
        let is_close = |normal: DVec3| normal != gap.normal && normal.dot(gap.normal) > NEARLY_ALIGNED;
        let mut offer = |normal, depth: f64| {
            if -depth >= gap.distance - self.rounding {
                best = Gap { distance: gap.distance.min(-depth), normal, ..gap };
            }
        };
        self.pair.with_parts(parts, |a, b| faces(a, b, is_close, &mut offer))?;
        Some(Found { gap: best, parts })
    }

    fn overlap_after(&self, normal: DVec3, length: f64) -> Option<Found> {
        self.pair.moved(normal * -(length + self.rounding)).min_gap(0.0).filter(|left| left.gap.distance < 0.0)
    }

    /// Those of a branch and its ancestors.
    fn planes(&self, last: Option<u8>) -> impl Iterator<Item = &Plane> {
        let branch = |index: u8| &self.branches[usize::from(index)];
        core::iter::successors(last.map(branch), move |it| it.parent.map(branch)).map(|it| &it.plane)
    }

    /// Adds the ways to part what the parent's move leaves overlapping: by their own normal there, by one of their
    /// nearest faces, or by going on.
    fn branch(&mut self, parent: Option<u8>, left: &Found) {
        let so_far = parent.map(|index| self.branches[usize::from(index)]);
        // Each normal and its depth. The nearest faces come first, in order.
        let mut options = [(DVec3::ZERO, f64::INFINITY); 5];
        self.pair.with_parts(left.parts, |a, b| {
            let insert = |normal, depth| {
                let mut face = (normal, depth);
                options[..3]
                    .iter_mut()
                    .for_each(|known| _ = (face.1 < known.1).then(|| core::mem::swap(known, &mut face)));
            };
            faces(a, b, |_| true, insert);
            if let Some(so_far) = so_far {
                let along = |normal| (normal, -Gap::separation(a.convex, b.convex, normal));
                (options[3], options[4]) = (along(left.gap.normal), along(so_far.normal));
            }
        });
        let mut planes = SmallVec::<[Plane; MAX_PLANES]>::new();
        planes.extend(self.planes(parent).copied());
        let berth = BERTH * so_far.map_or(0.0, |it| it.length) + 2.0 * self.rounding;
        for (normal, depth) in options {
            let is_ahead = so_far.is_some_and(|it| normal.dot(it.normal) < -FLUSH);
            let depth = if depth < 0.0 && is_ahead { (depth + berth).min(0.0) } else { depth };
            let plane = Plane { normal, depth, parts: left.parts };
            if depth > self.limit || planes.len() == MAX_PLANES || self.branches.len() == MAX_BRANCHES {
                continue;
            }
            let Some((normal, length)) = shortest_move(&plane, &planes, self.rounding) else { continue };
            let repeats = |it: &Branch| span(it.normal * it.length - normal * length) <= 0.25 * self.rounding;
            if length <= self.limit && !self.branches.iter().any(repeats) {
                self.branches.push(Branch { plane, parent, normal, length, is_tried: false });
            }
        }
    }

    /// The last parts to part on a move that ends free.
    fn exit(&self, index: u8) -> Option<Exit> {
        let Branch { normal, length, plane, .. } = self.branches[usize::from(index)];
        let at = |left: f64, parts| {
            let gap = self.pair.with_parts(parts, |a, b| gap_until_touch(a.convex, b.convex, normal, left))?;
            Some(Exit { found: Found { gap, parts }, is_corner: normal != plane.normal })
        };
        for plane in self.planes(Some(index)).filter(|plane| plane.depth > 0.0) {
            let touch = |a: Piece, b: Piece| gap(&a.convex.moved(normal * -length), b.convex, 0.25 * self.rounding);
            if self.pair.with_parts(plane.parts, touch)?.is_some() {
                return at(length, plane.parts);
            }
        }
        // The planes reach further than their parts do, so return until two parts touch.
        let (start, mut first) = (length + self.rounding, None::<(f64, [u32; 2])>);
        self.pair.moved(normal * -start).meetings(normal * start, 0.0, 1.0, |a, b, latest| {
            let (touch, parts) = (time_of_impact(a.convex, normal * start, b.convex, latest), [a.number, b.number]);
            if let Some(touch) = touch.filter(|it| it.time < 1.0 && it.gap.normal.dot(normal) > FLUSH)
                && first.is_none_or(|known| (touch.time, parts) < known)
            {
                first = Some((touch.time, parts));
            }
            first.map_or(latest, |(time, _)| time)
        });
        first.and_then(|(time, parts)| at(start * (1.0 - time), parts))
    }
}

/// Gives the plane of each face of a part of a larger shape, if its normal from `a` to `b` is wanted.
#[inline]
fn faces(a: Piece, b: Piece, is_wanted: impl Fn(DVec3) -> bool, mut each: impl FnMut(DVec3, f64)) {
    for (own, other, order) in [(a, b, 1.0), (b, a, -1.0)] {
        if own.whole.has_parts() {
            own.convex.core.faces(|normal, height| {
                if is_wanted(normal * order) {
                    each(normal * order, height + other.convex.height(-normal));
                }
            });
        }
    }
}

/// The direction and length of the shortest move that ends on the `new` plane and clears the others, within `slack`.
///
/// It lies on one, two or three planes. On three it is `(d₁ n₂×n₃ + d₂ n₃×n₁ + d₃ n₁×n₂) / (n₁ · n₂×n₃)`, by Cramer's
/// rule. On two, the third is the one through the origin that is square to both.
fn shortest_move(new: &Plane, others: &[Plane], slack: f64) -> Option<(DVec3, f64)> {
    let clears = |way: DVec3| others.iter().all(|plane| plane.normal.dot(way) >= plane.depth - 0.25 * slack);
    if new.depth > 0.0 && clears(new.normal * new.depth) {
        return Some((new.normal, new.depth));
    }
    let mut best = DVec3::INFINITY;
    for (k, second) in others.iter().enumerate() {
        let crease = new.normal.cross(second.normal);
        for (normal, depth) in others[..k].iter().map(|third| (third.normal, third.depth)).chain([(crease, 0.0)]) {
            let sum =
                second.normal.cross(normal) * new.depth + normal.cross(new.normal) * second.depth + crease * depth;
            let way = sum / crease.dot(normal);
            best = if way.length_squared() < best.length_squared() && clears(way) { way } else { best };
        }
    }
    let length = best.length();
    (length > 0.0 && length.is_finite()).then(|| (best / length, length))
}
