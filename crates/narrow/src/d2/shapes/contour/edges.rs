//! Outlines and chains: rings of points, with a tree over their edges.

use super::merge::{OutlinePiece, convex_pieces};
use super::sweep::Corner;
use crate::bvh::Bvh;
use crate::d2::Aabb;
use crate::d2::affine::Affine;
use crate::d2::hull::hull_of;
use crate::d2::math::{box_around, left_to_right, length, orientation, reach_of};
use crate::digest::Digest;
use crate::{Error, check};
use alloc::boxed::Box;
use alloc::vec::Vec;
use glam::{DVec2, Vec2};

pub(crate) const MAX_OUTLINE_POINTS: usize = 1 << 17;
pub(crate) const MAX_CHAIN_POINTS: usize = 1 << 20;

/// The side of a chain that blocks, for one who walks along it with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hand {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topology {
    Outline,
    Chain { is_closed: bool, front: Option<Hand> },
}

impl Topology {
    /// That of the same points after a map. A mirror swaps the hands.
    pub fn under(self, map: &Affine) -> Self {
        let other = |hand| if hand == Hand::Left { Hand::Right } else { Hand::Left };
        match self {
            Self::Chain { is_closed, front } if map.mirrors() => Self::Chain { is_closed, front: front.map(other) },
            _ => self,
        }
    }
}

/// An edge with its outside on the right, and the corners before and after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub ends: [Vec2; 2],
    pub beyond: [Option<Vec2>; 2],
    pub part: u32,
}

pub(crate) struct Contour {
    pub topology: Topology,
    /// As given: the outline and its holes, or the chain.
    pub rings: Vec<Vec<Vec2>>,
    pub hull: Box<[Vec2]>,
    pub bounds: Aabb,
    pub reach: f32,
    pub fingerprint: u64,
    /// Twice the area over the perimeter, which is the width of a long strip. A chain has none.
    pub thickness: f32,
    /// In order of part.
    pub edges: Vec<Edge>,
    pub edge_tree: Bvh<Vec2>,
    /// Of an outline.
    pub pieces: Vec<OutlinePiece>,
    pub piece_tree: Bvh<Vec2>,
    /// The mean length of an edge.
    pub pitch: f64,
}

impl Contour {
    /// The points are in range, and not too many.
    pub fn new(topology: Topology, rings: Vec<Vec<Vec2>>) -> Result<Self, Error> {
        let corners = distinct_corners(topology, &rings)?;
        let pieces = if topology == Topology::Outline { convex_pieces(&corners)? } else { Vec::new() };
        let edges: Vec<_> =
            corners.iter().enumerate().flat_map(|(index, ring)| edges_of(topology, index > 0, ring)).collect();
        let tag = match topology {
            Topology::Outline => 4,
            Topology::Chain { is_closed, front } => {
                16 + u64::from(is_closed) + 2 * front.map_or(0, |hand| 1 + hand as u64)
            }
        };
        let perimeter: f64 = edges.iter().map(|edge| length(edge.run())).sum();
        let twice_area: f64 =
            edges.iter().map(|edge| (edge.ends[0] - rings[0][0]).as_dvec2().perp_dot(edge.run())).sum();
        let hull = hull_of(rings[0].iter().copied()).into_boxed_slice();
        Ok(Self {
            topology,
            thickness: if topology == Topology::Outline { (twice_area.abs() / perimeter) as f32 } else { 0.0 },
            bounds: box_around(hull.iter().copied()),
            reach: reach_of(&hull, 0.0),
            hull,
            fingerprint: rings.iter().fold(Digest::new(tag), |digest, ring| digest.vectors(ring)).0,
            edge_tree: Bvh::new(edges.iter().map(|edge| box_around(edge.ends))),
            piece_tree: Bvh::new(pieces.iter().map(|(corners, _)| box_around(corners.iter().copied()))),
            pitch: perimeter / edges.len() as f64,
            rings,
            edges,
            pieces,
        })
    }

    pub fn is_one_sided(&self) -> bool {
        matches!(self.topology, Topology::Chain { front: Some(_), .. })
    }
}

impl core::fmt::Debug for Contour {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Contour").field("topology", &self.topology).field("rings", &self.rings).finish()
    }
}

impl Edge {
    #[inline]
    pub fn run(&self) -> DVec2 {
        self.ends[1].as_dvec2() - self.ends[0].as_dvec2()
    }
}

/// The rings without repeated points.
fn distinct_corners(topology: Topology, rings: &[Vec<Vec2>]) -> Result<Vec<Vec<Corner>>, Error> {
    let (is_open, mut parts) = (matches!(topology, Topology::Chain { is_closed: false, .. }), 0..);
    let distinct = |(index, ring): (usize, &Vec<Vec2>)| {
        let is_kept =
            |&(k, _): &(usize, Corner)| (is_open && k + 1 == ring.len()) || ring[k] != ring[(k + 1) % ring.len()];
        let corners: Vec<_> =
            ring.iter().copied().zip(&mut parts).enumerate().filter(is_kept).map(|(_, corner)| corner).collect();
        match topology {
            Topology::Outline if index > 0 => check::count(
                &alloc::format!("hole {}", index - 1),
                "distinct points",
                corners.len(),
                3,
                MAX_OUTLINE_POINTS,
            ),
            Topology::Outline => check::count("outline", "distinct points", corners.len(), 3, MAX_OUTLINE_POINTS),
            Topology::Chain { .. } => check::count("chain", "distinct points", corners.len(), 2, MAX_CHAIN_POINTS),
        }?;
        Ok(corners)
    };
    rings.iter().enumerate().map(distinct).collect()
}

fn edges_of(topology: Topology, is_hole: bool, ring: &[Corner]) -> impl Iterator<Item = Edge> {
    let (count, point) = (ring.len(), |k: usize| ring[k % ring.len()].0);
    let (is_open, is_reversed) = match topology {
        Topology::Chain { is_closed, front } => (!is_closed, front == Some(Hand::Left)),
        Topology::Outline => {
            let first = (0..count).min_by(|&j, &k| left_to_right(point(j), point(k))).unwrap_or(0);
            (false, (orientation(point(first + count - 1), point(first), point(first + 1)) < 0.0) != is_hole)
        }
    };
    // A chain that ends where it began has no seam there.
    let is_loop = is_open && point(0) == point(count - 1);
    (0..count - usize::from(is_open)).map(move |k| {
        let before = if is_open && k == 0 { is_loop.then(|| point(count - 2)) } else { Some(point(k + count - 1)) };
        let after = if is_open && k + 2 == count { is_loop.then(|| point(1)) } else { Some(point(k + 2)) };
        let (mut ends, mut beyond) = ([point(k), point(k + 1)], [before, after]);
        if is_reversed {
            ends.reverse();
            beyond.reverse();
        }
        Edge { ends, beyond, part: ring[k].1 }
    })
}
