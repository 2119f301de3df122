//! Shapes made from others by moving, turning, scaling and mirroring.

use super::compound::Compound;
use super::contour::{Contour, Form, Hand};
use super::convex::{Convex, Frame};
use super::hull::hull_of;
use super::math::{length, most};
use super::pose::cos_sin;
use super::shape::{Kind, MAX_CORNERS, checked_points};
use super::{Pose, Shape};
use crate::check::{self, Shown};
use crate::error::error;
use crate::{Error, ErrorKind};
use alloc::vec::Vec;
use core::f64::consts::FRAC_PI_2;
use glam::{DVec2, Vec2};

/// Corners on a quarter of a stretched circle, which keeps the polygon within a thousandth of the radius.
const QUARTER_STEPS: u32 = 18;

/// An affine map, by where it takes the axes and the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Warp {
    pub x: DVec2,
    pub y: DVec2,
    pub shift: DVec2,
}

impl Warp {
    pub fn of(frame: &Frame) -> Self {
        Self { x: frame.rotation, y: frame.rotation.perp(), shift: frame.origin }
    }

    pub fn scaling(by: DVec2) -> Self {
        Self { x: by.with_y(0.0), y: by.with_x(0.0), shift: DVec2::ZERO }
    }

    pub fn point(&self, point: Vec2) -> Vec2 {
        (self.x * f64::from(point.x) + self.y * f64::from(point.y) + self.shift).as_vec2() + Vec2::ZERO
    }

    fn mirrors(&self) -> bool {
        self.x.perp_dot(self.y) < 0.0
    }

    /// The unit normal of the image of a line.
    pub fn normal(&self, normal: DVec2) -> DVec2 {
        let turned = self.x.perp() * normal.y - self.y.perp() * normal.x;
        turned / if self.mirrors() { -length(turned) } else { length(turned) } + DVec2::ZERO
    }

    /// The corners and radius of a convex shape's image. Stretched curves become edges.
    pub fn convex(&self, shape: &Convex<'_>) -> (Vec<Vec2>, f32) {
        let (stretch, corners) = (length(self.x), (0..shape.corners().len()).map(|k| shape.corner(k)));
        let image = |point: DVec2| (self.x * point.x + self.y * point.y + self.shift).as_vec2() + Vec2::ZERO;
        if shape.radius == 0.0 || stretch == length(self.y) {
            let is_rigid = (stretch - 1.0).abs() <= f64::from(2.0 * f32::EPSILON);
            let radius = if is_rigid { shape.radius } else { shape.radius * stretch };
            return (hull_of(&corners.map(image).collect::<Vec<_>>()), radius as f32);
        }
        let circle = unit_circle(QUARTER_STEPS);
        let points = corners.flat_map(|corner| circle.iter().map(move |&way| image(corner + way * shape.radius)));
        (hull_of(&points.collect::<Vec<_>>()), 0.0)
    }
}

/// Points round the circle, `steps` to a quarter, which are symmetric about both axes.
fn unit_circle(steps: u32) -> Vec<DVec2> {
    let quarter = (0..steps).map(|k| cos_sin(FRAC_PI_2 * f64::from(k) / f64::from(steps))).chain([DVec2::Y]);
    quarter.flat_map(|way| [way, -way, way.with_x(-way.x), way.with_y(-way.y)]).collect()
}

impl Shape {
    /// A polygon inside the ellipse of this full width and height around the origin, nowhere more than `tolerance`
    /// from it. Equal sizes give a true circle.
    pub fn ellipse(width: f32, height: f32, tolerance: f32) -> Result<Self, Error> {
        let half = Vec2::new(check::size("width", width)?, check::size("height", height)?).as_dvec2() * 0.5;
        let tolerance = f64::from(check::positive("tolerance", tolerance)?);
        if half.x == half.y {
            return Self::circle(half.x as f32);
        }
        let sag = |steps: u32| most(half.x, half.y) * (1.0 - libm::cos(0.5 * FRAC_PI_2 / f64::from(steps)));
        let most_steps = MAX_CORNERS as u32 / 4;
        let Some(steps) = (1..=most_steps).find(|&steps| sag(steps) <= tolerance) else {
            let (given, least) = (tolerance as f32, (sag(most_steps) as f32).next_up());
            let message =
                format_args!("tolerance is {given:e}, which takes over {MAX_CORNERS} corners; use {least:e} or more");
            return Err(error(ErrorKind::LimitExceeded, message));
        };
        Self::hull(&unit_circle(steps).into_iter().map(|way| (way * half).as_vec2()).collect::<Vec<_>>())
    }

    /// This shape, moved to `pose` within its own frame. A position is a pose. A tile map or a mask can be moved, but
    /// is turned by its body's pose instead.
    pub fn offset(&self, pose: impl Into<Pose>) -> Result<Self, Error> {
        let pose = pose.into();
        pose.check()?;
        self.warped(&Warp::of(&Frame::of(&pose)))
    }

    /// This shape, scaled about its origin along x and y. A negative factor mirrors it, and parts keep their numbers.
    ///
    /// Factors of unequal size turn curves into edges, within a thousandth of their radius.
    pub fn scaled(&self, factors: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let factors = check::point("scale", Vec2::from(factors.into()))?;
        if factors.x == 0.0 || factors.y == 0.0 {
            return Err(error(
                ErrorKind::InvalidValue,
                format_args!("scale is {}; use factors other than 0", Shown(factors)),
            ));
        }
        self.warped(&Warp::scaling(factors.as_dvec2()))
    }

    /// This shape with x negated, as a sprite that turns round. Parts keep their numbers.
    pub fn mirrored(&self) -> Self {
        self.warped(&Warp::scaling(DVec2::new(-1.0, 1.0))).expect("mirroring rounds nothing, so the shape stays valid")
    }

    pub(super) fn warped(&self, warp: &Warp) -> Result<Self, Error> {
        if *warp == Warp::scaling(DVec2::ONE) {
            return Ok(self.clone());
        }
        let keeps_axes = warp.shift == DVec2::ZERO && warp.x.x * warp.x.y == 0.0;
        match (&self.0, Convex::of(self, Frame::IDENTITY)) {
            (Kind::Rect { half }, _) if keeps_axes => Ok(Self::block(check::point("corner", warp.point(*half).abs())?)),
            (Kind::Tiles(tiles), _) if warp.x.y == 0.0 => tiles.warped(DVec2::new(warp.x.x, warp.y.y), warp.shift),
            (Kind::Contour(contour), _) => {
                let ring =
                    |ring: &Vec<Vec2>| checked_points(&ring.iter().map(|&point| warp.point(point)).collect::<Vec<_>>());
                let mut form = contour.form;
                if let (Form::Chain { front: Some(hand), .. }, true) = (&mut form, warp.mirrors()) {
                    *hand = if *hand == Hand::Left { Hand::Right } else { Hand::Left };
                }
                Contour::build(form, contour.rings.iter().map(ring).collect::<Result<_, _>>()?)
            }
            (Kind::Compound(compound), _) => {
                let leaves = compound.leaves.iter().map(|(leaf, part)| Ok((leaf.warped(warp)?, *part)));
                Compound::build(leaves.collect::<Result<_, Error>>()?)
            }
            (_, Some(convex)) => {
                let (corners, radius) = warp.convex(&convex);
                check::count("polygon", "corners", corners.len(), 1, MAX_CORNERS)?;
                Ok(Self::of_corners(checked_points(&corners)?, check::size("radius", radius)?))
            }
            (_, None) => Err(self.wrong("be turned within its frame", "the body's pose")),
        }
    }
}
