//! A convex hull with volume or area: its corners, and the planes and outlines of its faces.

mod faces;
mod quickhull;

use crate::d3::Aabb;
use crate::d3::frame::Frame;
use crate::d3::math::arg_max;
use crate::row::{Row, WIDTH};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use glam::{DVec3, Vec3};

/// A larger face keeps this many of its corners for finding points of contact.
pub const MAX_FACE_CORNERS: usize = 8;
/// A hull with more faces lists no creases.
pub const MAX_CREASED_FACES: usize = 32;

#[derive(Clone)]
pub struct Hull {
    /// The x, y and z of up to sixteen corners, for the box that a world asks for on every tick.
    rows: Option<Box<[[Row; 3]; 2]>>,
    corners: Box<[DVec3]>,
    faces: Box<[Face]>,
    /// Numbers of corners, face after face.
    outlines: Box<[u32]>,
    creases: Box<[Crease]>,
    centre: DVec3,
    reach: f64,
    clearance: f64,
    bounds: Aabb,
    /// What the game gave.
    pub points: Box<[Vec3]>,
}

/// The hull lies where `normal · point <= offset`. A flat hull has such a plane along each edge, too.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub normal: DVec3,
    pub offset: f64,
    /// A bit for each of the hull's creases that borders this face.
    pub creases: u64,
    outline: [u32; 2],
}

/// An edge between two faces, by the numbers of its corners and of those.
#[derive(Clone, Copy, Debug)]
pub struct Crease {
    pub ends: [u8; 2],
    pub faces: [u8; 2],
}

impl PartialEq for Hull {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points
    }
}

impl fmt::Debug for Hull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.corners.iter().map(|corner| corner.as_vec3().to_array())).finish()
    }
}

/// What the hull of some points turns out to be.
pub enum Built {
    /// A segment, or a point if the ends are equal.
    Line([Vec3; 2]),
    Hull(Hull),
    TooManyCorners,
}

impl Hull {
    /// There is at least one point, and all are finite.
    pub fn around(points: Vec<Vec3>, max_corners: usize) -> Built {
        let wide: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
        let surface = match quickhull::spanning(&wide)[..] {
            [a, b, c, d] => quickhull::facets(&wide, [a, b, c, d], max_corners).map(|all| faces::of_solid(&wide, &all)),
            [a, b, c] => Some(faces::of_flat(&wide, [a, b, c])),
            ref ends => return Built::Line([points[ends[0] as usize], points[ends[ends.len() - 1] as usize]]),
        };
        let Some(surface) = surface.filter(|surface| surface.corners.len() <= max_corners) else {
            return Built::TooManyCorners;
        };
        let corners = surface.corners;
        let centre = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let row = |first: usize, axis: usize| Row::from_fn(|k| corners[(first + k) % corners.len()][axis] as f32);
        let rows = || Box::new([0, WIDTH].map(|first| [0, 1, 2].map(|axis| row(first, axis))));
        Built::Hull(Self {
            rows: (corners.len() <= 2 * WIDTH).then(rows),
            centre,
            bounds: points
                .iter()
                .fold(Aabb::around(points[0], Vec3::ZERO), |all, &it| all.union(&Aabb { min: it, max: it })),
            clearance: -arg_max(surface.faces.iter().map(|face| face.normal.dot(centre) - face.offset)).1,
            reach: arg_max(corners.iter().map(|corner| corner.length())).1,
            corners: corners.into(),
            faces: surface.faces.into(),
            outlines: surface.outlines.into(),
            creases: surface.creases.into(),
            points: points.into(),
        })
    }

    /// Reads from each cache line of a small hull. A test would meet them one after another, and wait for each.
    #[inline]
    pub fn load(&self) {
        if self.rows.is_some() {
            let corners = self.corners.iter().step_by(2).map(|corner| corner.x.to_bits());
            let faces = self.faces.iter().map(|face| face.creases);
            let outlines = self.outlines.iter().step_by(16).map(|&corner| u64::from(corner));
            let creases = self.creases.iter().step_by(16).map(|crease| u64::from(crease.ends[0]));
            core::hint::black_box(corners.chain(faces).chain(outlines).chain(creases).fold(0, |all, bits| all ^ bits));
        }
    }

    pub fn corners(&self) -> &[DVec3] {
        &self.corners
    }

    pub fn faces(&self) -> &[Face] {
        &self.faces
    }

    /// All of them, if the hull is small, and stout enough that a blend of two faces' normals loses no digits.
    #[inline]
    pub fn creases(&self) -> Option<&[Crease]> {
        (!self.creases.is_empty() && self.clearance > 0.03 * self.reach).then_some(&self.creases)
    }

    /// Anticlockwise around the face's normal.
    pub fn outline(&self, face: &Face) -> impl Iterator<Item = DVec3> {
        let numbers = self.numbers(face);
        let stride = numbers.len().max(MAX_FACE_CORNERS);
        (0..numbers.len().min(MAX_FACE_CORNERS))
            .map(move |i| self.corners[numbers[i * stride / MAX_FACE_CORNERS] as usize])
    }

    fn numbers(&self, face: &Face) -> &[u32] {
        &self.outlines[face.outline[0] as usize..face.outline[1] as usize]
    }

    /// Gives each edge, some more than once.
    pub fn edges(&self, mut each: impl FnMut(DVec3, DVec3)) {
        for face in &self.faces {
            let corners = self.numbers(face).iter().map(|&number| self.corners[number as usize]);
            let sides = corners.clone().zip(corners.cycle().skip(1));
            sides.filter(|(from, to)| from.to_array() < to.to_array()).for_each(|(from, to)| each(from, to));
        }
    }

    pub fn centre(&self) -> DVec3 {
        self.centre
    }

    /// From the centre to the nearest face.
    pub fn clearance(&self) -> f64 {
        self.clearance
    }

    /// The min and the max corner in its own frame.
    #[inline]
    pub fn own_bounds(&self) -> [DVec3; 2] {
        [self.bounds.min.into(), self.bounds.max.into()]
    }

    pub fn reach(&self) -> f64 {
        self.reach
    }

    #[inline]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        self.corners[arg_max(self.corners.iter().map(|corner| corner.dot(direction))).0]
    }

    /// The box around a hull of few corners, turned as the frame is.
    #[inline]
    pub fn quick_extent(&self, frame: &Frame) -> Option<Aabb> {
        let ([first, second], [x, y, z]) = (self.rows.as_deref()?, frame.axes.map(|axis| axis.as_vec3()));
        let range = |k: usize| {
            let along = |rows: &[Row; 3]| rows[0] * x[k] + rows[1] * y[k] + rows[2] * z[k];
            (along(first).min(along(second)).min_element(), along(first).max(along(second)).max_element())
        };
        let (x, y, z) = (range(0), range(1), range(2));
        Some(Aabb { min: Vec3::new(x.0, y.0, z.0) + 0.0, max: Vec3::new(x.1, y.1, z.1) + 0.0 })
    }

    #[inline]
    pub fn bounds(&self, frame: &Frame) -> [DVec3; 2] {
        let turned = self.corners.iter().map(|&corner| frame.rotate(corner));
        let widen = |[min, max]: [DVec3; 2], corner| [min.min(corner), max.max(corner)];
        turned.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], widen).map(|corner| corner + frame.origin)
    }
}
