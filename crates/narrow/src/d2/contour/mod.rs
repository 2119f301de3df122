//! Outlines and chains: rings of points, with a tree over their edges.

mod facets;
mod merge;
mod sweep;
mod triangles;

use super::envelope::Envelope;
use super::hull::hull_of;
use super::math::{box_around, left_to_right, length, orientation, outward};
use super::shape::{Kind, Shape, checked_points};
use crate::bvh::Bvh;
use crate::digest::Digest;
use crate::{Error, check};
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::{DVec2, Vec2};

pub(super) const MAX_OUTLINE_POINTS: usize = 1 << 17;
pub(super) const MAX_CHAIN_POINTS: usize = 1 << 20;

/// The side of a chain that blocks, for one who walks along it with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hand {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Outline,
    Chain { is_closed: bool, front: Option<Hand> },
}

/// An edge with its outside on the right, and the corners before and after it.
#[derive(Clone, Copy, Debug)]
struct Link {
    ends: [Vec2; 2],
    beyond: [Option<Vec2>; 2],
    part: u32,
}

pub(super) struct Contour {
    pub form: Form,
    /// As given: the outline and its holes, or the chain.
    pub rings: Vec<Vec<Vec2>>,
    pub envelope: Envelope,
    pub fingerprint: u64,
    /// Twice the area over the perimeter, which is the width of a long strip. A chain has none.
    pub thickness: f32,
    /// In order of part.
    links: Vec<Link>,
    link_tree: Bvh<Vec2>,
    /// Of an outline.
    pieces: Vec<merge::Shard>,
    piece_tree: Bvh<Vec2>,
    pitch: f64,
}

impl Shape {
    /// Any simple polygon, in either winding. Part `k` is the edge from point `k`.
    ///
    /// An outline that crosses or touches itself is refused with the place where it does.
    pub fn outline<P: Copy + Into<[f32; 2]>>(points: &[P]) -> Result<Self, Error> {
        Self::outline_with_holes(points, &[] as &[&[P]])
    }

    /// An [`outline`](Self::outline) with holes, which lie inside it and do not touch. Their edges are numbered on
    /// from the outline's.
    pub fn outline_with_holes<P: Copy + Into<[f32; 2]>>(
        points: &[P],
        holes: &[impl AsRef<[P]>],
    ) -> Result<Self, Error> {
        let rings = core::iter::once(points).chain(holes.iter().map(AsRef::as_ref));
        check::count(
            "outline",
            "points",
            rings.clone().fold(0, |sum, ring| ring.len().saturating_add(sum)),
            3,
            MAX_OUTLINE_POINTS,
        )?;
        Contour::build(Form::Outline, rings.map(checked_points).collect::<Result<_, _>>()?)
    }

    /// Segments from each point to the next, with no inside. Part `k` is the one from point `k`.
    pub fn chain<P: Copy + Into<[f32; 2]>>(points: &[P]) -> Result<Self, Error> {
        Contour::chain(points, false, None)
    }

    /// A [`chain`](Self::chain) that also joins the last point to the first.
    pub fn closed_chain<P: Copy + Into<[f32; 2]>>(points: &[P]) -> Result<Self, Error> {
        Contour::chain(points, true, None)
    }

    /// This chain, not there for a shape whose middle is behind an edge. An edge that runs along +x faces +y.
    pub fn one_sided(&self) -> Result<Self, Error> {
        if let Kind::Contour(contour) = &self.0
            && let Form::Chain { is_closed, front } = contour.form
        {
            return Contour::chain(&contour.rings[0], is_closed, front.or(Some(Hand::Left)));
        }
        Err(self.wrong("be one-sided", "Shape::chain or Shape::closed_chain"))
    }
}

impl Contour {
    pub fn chain<P: Copy + Into<[f32; 2]>>(points: &[P], is_closed: bool, front: Option<Hand>) -> Result<Shape, Error> {
        check::count("chain", "points", points.len(), 2, MAX_CHAIN_POINTS)?;
        Self::build(Form::Chain { is_closed, front }, alloc::vec![checked_points(points)?])
    }

    /// The points are in range, and not too many.
    pub fn build(form: Form, rings: Vec<Vec<Vec2>>) -> Result<Shape, Error> {
        let corners = distinct_corners(form, &rings)?;
        let pieces = if form == Form::Outline { merge::convex_pieces(&corners)? } else { Vec::new() };
        let links: Vec<_> =
            corners.iter().enumerate().flat_map(|(index, ring)| links_of(form, index > 0, ring)).collect();
        let tag = match form {
            Form::Outline => 4,
            Form::Chain { is_closed, front } => 16 + u64::from(is_closed) + 2 * front.map_or(0, |hand| 1 + hand as u64),
        };
        let perimeter: f64 = links.iter().map(|link| length(link.run())).sum();
        let twice_area: f64 =
            links.iter().map(|link| (link.ends[0] - rings[0][0]).as_dvec2().perp_dot(link.run())).sum();
        Ok(Shape(Kind::Contour(Arc::new(Self {
            form,
            thickness: if form == Form::Outline { (twice_area.abs() / perimeter) as f32 } else { 0.0 },
            envelope: Envelope::new(alloc::vec![(hull_of(&rings[0]), 0.0)]),
            fingerprint: rings.iter().fold(Digest::new(tag), |digest, ring| digest.vectors(ring)).0,
            link_tree: Bvh::new(links.iter().map(|link| box_around(link.ends))),
            piece_tree: Bvh::new(pieces.iter().map(|(corners, _)| box_around(corners.iter().copied()))),
            pitch: perimeter / links.len() as f64,
            rings,
            links,
            pieces,
        }))))
    }

    pub fn is_one_sided(&self) -> bool {
        matches!(self.form, Form::Chain { front: Some(_), .. })
    }

    pub fn front_of(&self, part: u32) -> Option<Vec2> {
        let index = self.links.binary_search_by_key(&part, |link| link.part).ok().filter(|_| self.is_one_sided())?;
        Some(outward(self.links[index].run()).as_vec2() + Vec2::ZERO)
    }
}

impl core::fmt::Debug for Contour {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Contour").field("form", &self.form).field("rings", &self.rings).finish()
    }
}

impl PartialEq for Contour {
    fn eq(&self, other: &Self) -> bool {
        self.form == other.form && self.rings == other.rings
    }
}

impl Link {
    fn run(&self) -> DVec2 {
        self.ends[1].as_dvec2() - self.ends[0].as_dvec2()
    }
}

/// A point of a ring, and the part that starts there.
type Corner = (Vec2, u32);

/// The rings without repeated points.
fn distinct_corners(form: Form, rings: &[Vec<Vec2>]) -> Result<Vec<Vec<Corner>>, Error> {
    let (is_open, mut parts) = (matches!(form, Form::Chain { is_closed: false, .. }), 0..);
    let distinct = |(index, ring): (usize, &Vec<Vec2>)| {
        let is_kept =
            |&(k, _): &(usize, Corner)| (is_open && k + 1 == ring.len()) || ring[k] != ring[(k + 1) % ring.len()];
        let corners: Vec<_> =
            ring.iter().copied().zip(&mut parts).enumerate().filter(is_kept).map(|(_, corner)| corner).collect();
        match form {
            Form::Outline if index > 0 => check::count(
                &alloc::format!("hole {}", index - 1),
                "distinct points",
                corners.len(),
                3,
                MAX_OUTLINE_POINTS,
            ),
            Form::Outline => check::count("outline", "distinct points", corners.len(), 3, MAX_OUTLINE_POINTS),
            Form::Chain { .. } => check::count("chain", "distinct points", corners.len(), 2, MAX_CHAIN_POINTS),
        }?;
        Ok(corners)
    };
    rings.iter().enumerate().map(distinct).collect()
}

fn links_of(form: Form, is_hole: bool, ring: &[Corner]) -> impl Iterator<Item = Link> {
    let (count, point) = (ring.len(), |k: usize| ring[k % ring.len()].0);
    let (is_open, is_reversed) = match form {
        Form::Chain { is_closed, front } => (!is_closed, front == Some(Hand::Left)),
        Form::Outline => {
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
        Link { ends, beyond, part: ring[k].1 }
    })
}
