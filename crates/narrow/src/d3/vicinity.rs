//! The parts near a body in space.

use super::convex::gap;
use super::frame::Frame;
use super::shapes::primitive::{Convex, Core, Cuboid};
use super::shapes::solid::Solid;
use super::{D3, Placed};
use crate::geometry::Geometry;
use crate::vicinity::{Plane, Separation, Vicinity, recycled};
use alloc::vec::Vec;
use glam::{DVec3, Vec3};

/// See [`Vicinity`].
#[derive(Debug)]
pub struct Parts<'a> {
    viewpoint: Vec3,
    body: Convex<'a>,
    bounds: [DVec3; 2],
    parts: Vec<Convex<'a>>,
}

impl Default for Parts<'_> {
    #[inline(always)]
    fn default() -> Self {
        Self { viewpoint: Vec3::ZERO, body: Convex::point(DVec3::ZERO), bounds: [DVec3::ZERO; 2], parts: Vec::new() }
    }
}

impl<'a> Vicinity<'a, D3> for Parts<'a> {
    #[inline]
    fn recycled<'b>(self) -> <D3 as Geometry>::Vicinity<'b> {
        Parts { parts: recycled(self.parts), ..Parts::default() }
    }

    #[inline]
    fn set_body(&mut self, body: Placed<'a>) {
        self.viewpoint = body.pose.position;
        self.body = *Solid::at(body.shape, &body.pose, self.viewpoint).as_convex().expect("the body is convex");
        self.bounds = self.body.bounds();
    }

    #[inline]
    fn clear(&mut self) {
        self.parts.clear();
    }

    #[inline]
    fn gather(
        &mut self,
        shape: Placed<'a>,
        shift: DVec3,
        region: [DVec3; 2],
        mut each: impl FnMut(u32, Option<DVec3>) -> bool,
    ) -> bool {
        let ([min, max], mut frame) = (region, shape.pose.frame(self.viewpoint));
        frame.origin += shift;
        let region = Cuboid { frame: Frame { origin: (min + max) * 0.5, ..Frame::IDENTITY }, half: (max - min) * 0.5 };
        let mut goes_on = true;
        let mut solid = Solid::new(shape.shape, &frame);
        solid.select(shape.select);
        solid.near(&Convex::new(Core::Cuboid(region), 0.0), 0.0, |number, part| {
            if goes_on {
                self.parts.push(*part);
                let number = shape.shape.part_of(number);
                let of_tile = if let Solid::Many(whole) = &solid { whole.side_of(number) } else { None };
                goes_on = each(number, of_tile.or(part.front()));
            }
            if goes_on { 0.0 } else { -1.0 }
        });
        false
    }

    #[inline]
    fn body_height(&self, direction: DVec3) -> f64 {
        self.body.height(direction)
    }

    #[inline]
    fn is_round(&self) -> bool {
        self.body.radius > 0.0 || matches!(self.body.core, Core::Cylinder(_))
    }

    #[inline]
    fn plane(&self, part: usize, normal: DVec3) -> Plane {
        Plane { normal, offset: self.parts[part].height(normal) + self.body.height(-normal) }
    }

    #[inline]
    fn rough_plane(&self, part: usize, at: DVec3) -> Plane {
        let (part, centre) = (&self.parts[part], at + self.body.core.centre());
        let [min, max] = part.bounds();
        let (mut best, mut widest) = (Plane::default(), f64::NEG_INFINITY);
        for k in 0..3 {
            let (above, below) = (max[k] - self.bounds[0][k], self.bounds[1][k] - min[k]);
            for (side, offset) in [(1.0, above), (-1.0, below)] {
                if side * at[k] - offset > widest {
                    (best, widest) = (Plane { normal: DVec3::AXES[k] * side + 0.0, offset }, side * at[k] - offset);
                }
            }
        }
        if matches!(part.core, Core::Cuboid(Cuboid { frame, .. }) if frame.axes == DVec3::AXES) {
            return best;
        }
        part.core.faces(|normal, height| {
            if normal.dot(centre) - height >= best.gap(at) {
                let face = Plane { normal, offset: height + part.radius + self.body.height(-normal) };
                best = if face.gap(at) >= best.gap(at) { face } else { best };
            }
        });
        best
    }

    fn separation(&self, number: usize, at: DVec3) -> Separation {
        let (body, part) = (self.body.moved(at), &self.parts[number]);
        let found = gap(&body, part, f64::INFINITY).expect("there is no limit");
        let (mut normal, mut is_face) = (DVec3::ZERO - found.normal, false);
        part.core.faces(|face, _| {
            if !is_face && face.distance_squared(normal) < 1e-14 {
                (normal, is_face) = (face, true);
            }
        });
        // Where flat faces meet, the point may lie beside their overlap.
        let ([min, max], [low, high]) = (self.bounds, part.bounds());
        let point = found.on_b().max(at + min).min(at + max).max(low).min(high);
        Separation { plane: self.plane(number, normal), point, is_face }
    }

    #[inline]
    fn point_on_face(&self, part: usize, normal: DVec3, at: DVec3, margin: f64) -> Option<DVec3> {
        let part = &self.parts[part];
        let is_inside = |point: DVec3| match &part.core {
            Core::Triangle(it) => (it.normal == normal || it.normal == -normal) && it.covers(point, margin),
            Core::Cuboid(Cuboid { frame, half }) => {
                let (is_along, room) =
                    (|k: usize| frame.axes[k] == normal || frame.axes[k] == -normal, *half - frame.local(point).abs());
                (0..3).any(is_along) && (0..3).all(|k| is_along(k) || room[k] > margin)
            }
            _ => false,
        };
        // The middle of a flat base, or else any point that goes as far.
        let (corner, centre) = (self.body.core.support(-normal), self.body.core.centre());
        let middle = centre + normal * normal.dot(corner - centre);
        let is_base = normal.abs().element_sum() == 1.0 && self.is_upright();
        let point = is_base.then_some(at + middle).into_iter().chain([at + corner]).find(|&point| is_inside(point))?;
        Some(point + normal * (part.height(normal) - normal.dot(point)))
    }

    fn faces_near(&self, part: usize, point: DVec3, range: f64, mut each: impl FnMut(DVec3)) {
        let (part, mut is_near) = (&self.parts[part], None);
        part.core.faces(|normal, height| {
            if (normal.dot(point) - height).abs() <= range
                && *is_near.get_or_insert_with(|| gap(&Convex::point(point), part, range).is_some())
            {
                each(normal);
            }
        });
    }
}

impl Parts<'_> {
    /// Whether the middle of each side of the body's box belongs to the body.
    fn is_upright(&self) -> bool {
        match &self.body.core {
            Core::Cuboid(cuboid) => cuboid.frame.axes == DVec3::AXES,
            Core::Cylinder(cylinder) => cylinder.axis == DVec3::Y,
            _ => false,
        }
    }
}
