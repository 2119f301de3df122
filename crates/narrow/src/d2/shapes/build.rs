//! The ellipses, outlines, chains and compounds that a game builds.

use super::compound::Compound;
use super::contour::edges::{Contour, Hand, MAX_CHAIN_POINTS, MAX_OUTLINE_POINTS, Topology};
use super::shape::{Kind, MAX_CORNERS, Shape};
use super::stretch::on_quarter;
use crate::d2::affine::{Affine, Isometry};
use crate::d2::hull::checked_points;
use crate::d2::pose::Pose;
use crate::error::error;
use crate::scalar::max;
use crate::{Error, ErrorKind, check};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::f64::consts::FRAC_PI_2;
use glam::{DVec2, Vec2};

impl Shape {
    /// A polygon inside the ellipse of this full width and height around the origin, nowhere more than `tolerance`
    /// from it. Equal sizes give a true circle.
    pub fn ellipse(width: f32, height: f32, tolerance: f32) -> Result<Self, Error> {
        let half = Vec2::new(check::size("width", width)?, check::size("height", height)?).as_dvec2() * 0.5;
        let tolerance = f64::from(check::positive("tolerance", tolerance)?);
        if half.x == half.y {
            return Self::circle(half.x as f32);
        }
        // A chord over an angle lies `1 - cos` of half that angle inside the unit circle.
        let sag = |steps: usize| max(half.x, half.y) * (1.0 - libm::cos(0.5 * FRAC_PI_2 / steps as f64));
        let max_steps = MAX_CORNERS / 4;
        let Some(steps) = (1..=max_steps).find(|&steps| sag(steps) <= tolerance) else {
            let (given, finest) = (tolerance as f32, (sag(max_steps) as f32).next_up());
            let message =
                format_args!("tolerance is {given:e}, which takes over {MAX_CORNERS} corners; use {finest:e} or more");
            return Err(error(ErrorKind::LimitExceeded, message));
        };
        let quarter = (0..steps).map(|k| on_quarter(k, steps)).chain([DVec2::Y]);
        let circle = quarter.flat_map(|way| [way, -way, way.with_x(-way.x), way.with_y(-way.y)]);
        Self::hull(&circle.map(|way| (way * half).as_vec2()).collect::<Vec<_>>())
    }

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
        Ok(Self::of_contour(Contour::new(Topology::Outline, rings.map(checked_points).collect::<Result<_, _>>()?)?))
    }

    /// Segments from each point to the next, with no inside. Part `k` is the one from point `k`.
    pub fn chain<P: Copy + Into<[f32; 2]>>(points: &[P]) -> Result<Self, Error> {
        Self::any_chain(points, false, None)
    }

    /// A [`chain`](Self::chain) that also joins the last point to the first.
    pub fn closed_chain<P: Copy + Into<[f32; 2]>>(points: &[P]) -> Result<Self, Error> {
        Self::any_chain(points, true, None)
    }

    /// This chain, not there for a shape whose middle is behind an edge. An edge that runs along +x faces +y.
    pub fn one_sided(&self) -> Result<Self, Error> {
        let (source, map) = self.source();
        if let Kind::Contour(contour) = &source.0
            && let Topology::Chain { is_closed, front } = contour.topology
        {
            let hand = if map.mirrors() { Hand::Right } else { Hand::Left };
            return Self::any_chain(&contour.rings[0], is_closed, front.or(Some(hand)))?.mapped(&map);
        }
        Err(self.wrong("be one-sided", "Shape::chain or Shape::closed_chain"))
    }

    /// Several shapes as one, each at a pose in the new shape's frame. Part `k` is the shape at index `k`.
    ///
    /// Any shape but a tile map or a mask can be a part. Parts may touch and overlap, and a convex shape meets only the
    /// boundary of the whole.
    pub fn compound<P: Copy + Into<Pose>>(parts: &[(Shape, P)]) -> Result<Self, Error> {
        Compound::build(parts.iter().zip(0..).flat_map(|((shape, pose), part)| {
            let (pose, (source, own)): (Pose, _) = ((*pose).into(), shape.source());
            let map = Affine::of(&Isometry::of(&pose)).after(&own);
            source.leaves().map(move |leaf| {
                pose.check()?;
                let is_refused = matches!(leaf.0, Kind::Tiles(_));
                Ok((if is_refused { leaf.clone() } else { leaf.mapped(&map)? }, part))
            })
        }))
    }

    pub(crate) fn any_chain<P: Copy + Into<[f32; 2]>>(
        points: &[P],
        is_closed: bool,
        front: Option<Hand>,
    ) -> Result<Self, Error> {
        check::count("chain", "points", points.len(), 2, MAX_CHAIN_POINTS)?;
        Contour::new(Topology::Chain { is_closed, front }, alloc::vec![checked_points(points)?]).map(Self::of_contour)
    }

    fn of_contour(contour: Contour) -> Self {
        Self(Kind::Contour(Arc::new(contour)))
    }
}
