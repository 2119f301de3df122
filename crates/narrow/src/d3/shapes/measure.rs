//! What a world asks about one shape.

use super::hull::Hull;
use super::parts::{Parts, Source};
use super::shape::{Form, Kind, Measures, Shape, Stretch};
use super::solid::Solid;
use crate::d3::math::{arg_max, outer_box, round_up};
use crate::d3::{Aabb, Pose};
use crate::digest::Digest;
use crate::geometry::Spine;
use crate::tolerance::EPSILON;
use crate::tolerance::space::{ROUND_UP, UNDERFLOW};
use glam::{DVec3, Vec3};

impl Shape {
    /// The tight box around the turned shape, relative to the pose's position.
    #[inline]
    pub(in crate::d3) fn extent(&self, pose: &Pose) -> Aabb {
        let frame = || pose.frame(pose.position);
        let half = match &self.0 {
            Kind::Sphere { radius } => Vec3::splat(*radius),
            Kind::Cuboid { half } => frame().spread(half.as_dvec3()).as_vec3(),
            Kind::Upright { radius, half } => (frame().axes[1].abs() * f64::from(*half) + f64::from(*radius)).as_vec3(),
            _ => return self.any_extent(pose),
        };
        Aabb { min: -half, max: half }
    }

    fn any_extent(&self, pose: &Pose) -> Aabb {
        if let Some(Form::Hull(hull)) = self.form()
            && let Some(extent) = hull.quick_extent(&pose.frame(Vec3::ZERO))
        {
            return extent;
        }
        let [min, max] = Solid::at(self, pose, pose.position).bounds().map(|corner| corner.as_vec3() + 0.0);
        Aabb { min, max }
    }

    #[inline]
    pub(in crate::d3) fn reach(&self) -> f32 {
        // The sum keeps a length whose square vanishes from counting as nothing.
        let length = |arm: Vec3| arm.length() * ROUND_UP + UNDERFLOW;
        match self.0 {
            Kind::Sphere { radius } => radius,
            Kind::Cuboid { half } => length(half),
            Kind::Upright { radius, half } => (radius + half) * ROUND_UP,
            Kind::Cylinder { radius, half } => length(Vec3::new(radius, half, 0.0)),
            Kind::Shared(ref shared) => shared.measures.reach,
            Kind::Instance(ref instance) => instance.measures.reach,
        }
    }

    #[inline]
    pub(in crate::d3) fn thickness(&self) -> f32 {
        match self.0 {
            Kind::Sphere { radius } | Kind::Upright { radius, .. } => 2.0 * radius,
            Kind::Cuboid { half } => 2.0 * half.min_element(),
            Kind::Cylinder { radius, half } => 2.0 * radius.min(half),
            Kind::Shared(ref shared) => shared.measures.thickness,
            Kind::Instance(ref instance) => instance.measures.thickness,
        }
    }

    /// A box around a shape that is no instance, in its own frame and in constant time.
    pub(super) fn own_bounds(&self) -> Aabb {
        match self.form() {
            Some(Form::Hull(hull)) => outer_box(hull.own_bounds()),
            Some(Form::Parts(parts)) => parts.bounds(),
            _ => outer_box(Solid::at(self, &Pose::IDENTITY, Vec3::ZERO).bounds()),
        }
    }

    /// Those of an instance of this shape, in constant time.
    pub(super) fn measures_at(&self, stretch: &Stretch, pose: &Pose) -> Measures {
        let mut digest = placed(Digest::new(6), self, pose);
        let (mut reach, mut thickness, mut spine) = (f64::from(self.reach()), self.thickness(), self.spine());
        if *stretch != Stretch::NONE {
            let (frame, bounds) = (stretch.frame(), self.own_bounds());
            let (centre, half) = (bounds.centre().as_dvec3(), bounds.size().as_dvec3() * 0.5);
            let furthest = frame.spread((-bounds.min).max(bounds.max).into());
            digest = digest.vectors(&stretch.0);
            reach = (reach * frame.max_stretch()).min(furthest.length()) * f64::from(ROUND_UP);
            thickness = (f64::from(thickness) / frame.dual().max_stretch()) as f32;
            // Its own spine may still be slender, or its box may have become so.
            let rod = |ends: [DVec3; 2], radius: f64| {
                slender(ends.map(|end| frame.rotate(end).as_vec3()), round_up(radius + EPSILON * reach))
            };
            let arms = DVec3::from(frame.axes.map(DVec3::length)) * half;
            let arm = DVec3::AXES[arms.max_position()] * half;
            let own = spine.and_then(|it| rod(it.ends.map(DVec3::from), f64::from(it.radius) * frame.max_stretch()));
            let of_box = || rod([centre - arm, centre + arm], arms.element_sum() - arms.max_element());
            spine = own.or_else(of_box).filter(|_| self.is_convex());
        }
        let reach = round_up(pose.position.as_dvec3().length() + reach);
        let spine = spine.map(|Spine { ends, radius }| Spine {
            ends: ends.map(|end| pose.to_world(end).into()),
            radius: radius + EPSILON as f32 * reach,
        });
        Measures { reach, thickness, fingerprint: digest.0, spine }
    }

    #[inline]
    pub(in crate::d3) fn class(&self) -> u8 {
        match &self.0 {
            Kind::Sphere { .. } => 0,
            Kind::Cuboid { .. } => 1,
            Kind::Upright { .. } => 2,
            Kind::Cylinder { .. } => 3,
            Kind::Shared(shared) => shared.form.class(),
            // Class 0 promises a sphere around the origin.
            Kind::Instance(instance) => instance.source.class().max(1),
        }
    }

    #[inline]
    pub(in crate::d3) fn is_convex(&self) -> bool {
        self.class() < MANY_PARTS
    }

    #[inline]
    pub(in crate::d3) fn fingerprint(&self) -> u64 {
        match self.0 {
            Kind::Sphere { radius } => Digest::new(0).number(radius).0,
            Kind::Cuboid { half } => Digest::new(1).vector(half).0,
            Kind::Upright { radius, half } => Digest::new(2).number(radius).number(half).0,
            Kind::Cylinder { radius, half } => Digest::new(3).number(radius).number(half).0,
            Kind::Shared(ref shared) => shared.measures.fingerprint,
            Kind::Instance(ref instance) => instance.measures.fingerprint,
        }
    }

    #[inline]
    pub(in crate::d3) fn spine(&self) -> Option<Spine<Vec3>> {
        let centred = |end: Vec3, radius| slender([-end, end], radius);
        match self.0 {
            Kind::Sphere { .. } => None,
            Kind::Cuboid { half } => {
                let end = Vec3::select(half.cmpeq(Vec3::splat(half.max_element())), half, Vec3::ZERO);
                let is_rod = half.element_sum() < 1.1 * half.max_element();
                is_rod.then(|| centred(end, round_up((half - end).as_dvec3().length())))?
            }
            Kind::Upright { radius, half } | Kind::Cylinder { radius, half } => centred(Vec3::Y * half, radius),
            Kind::Shared(ref shared) => shared.measures.spine,
            Kind::Instance(ref instance) => instance.measures.spine,
        }
    }
}

const MANY_PARTS: u8 = 5;

impl Form {
    pub(super) fn measures(&self) -> Measures {
        Measures {
            reach: self.reach(),
            thickness: self.thickness(),
            fingerprint: self.fingerprint(),
            spine: self.spine(),
        }
    }

    fn thickness(&self) -> f32 {
        match self {
            Self::Capsule { radius, .. } => 2.0 * radius,
            // The ball around its centre that fits inside.
            Self::Hull(hull) => (2.0 * hull.clearance()).max(0.0) as f32,
            Self::Parts(parts) => match &parts.source {
                Source::Compound(it) => it.leaves.iter().map(|leaf| leaf.shape.thickness()).fold(f32::MAX, f32::min),
                Source::Mesh(_) | Source::Field(_) => 0.0,
                Source::Tiles(map) => map.palette.thickness,
            },
        }
    }

    fn class(&self) -> u8 {
        match self {
            Self::Capsule { .. } => 2,
            Self::Hull(_) => 4,
            Self::Parts(_) => MANY_PARTS,
        }
    }

    fn reach(&self) -> f32 {
        round_up(match self {
            Self::Capsule { ends, radius } => arg_max(ends.map(|end| end.as_dvec3().length())).1 + f64::from(*radius),
            Self::Hull(hull) => hull.reach(),
            Self::Parts(parts) => reach_of(parts),
        })
    }

    fn fingerprint(&self) -> u64 {
        let digest = match self {
            Self::Capsule { ends, radius } => Digest::new(4).vectors(ends).number(*radius),
            Self::Hull(hull) => Digest::new(5).vectors(&hull.points),
            Self::Parts(parts) => match &parts.source {
                Source::Compound(compound) => compound
                    .leaves
                    .iter()
                    .fold(Digest::new(7), |all, leaf| placed(all.word(leaf.part.into()), &leaf.shape, &leaf.pose)),
                Source::Mesh(mesh) => words(Digest::new(8).vectors(&mesh.vertices), mesh.triangles.as_flattened()),
                Source::Field(field) => Digest(field.fingerprint()),
                Source::Tiles(map) => Digest(map.fingerprint()),
            },
        };
        if matches!(self, Self::Parts(Parts { is_one_sided: true, .. })) { digest.word(1).0 } else { digest.0 }
    }

    fn spine(&self) -> Option<Spine<Vec3>> {
        match self {
            Self::Capsule { ends, radius } => slender(*ends, *radius),
            Self::Hull(hull) => hull_spine(hull),
            Self::Parts(_) => None,
        }
    }
}

fn words(digest: Digest, words: &[u32]) -> Digest {
    words.iter().fold(digest, |all, &word| all.word(word.into()))
}

fn placed(digest: Digest, shape: &Shape, pose: &Pose) -> Digest {
    words(digest.word(shape.fingerprint()), &pose.bits())
}

fn reach_of(parts: &Parts) -> f64 {
    let length = |point: Vec3| point.as_dvec3().length();
    match &parts.source {
        Source::Compound(compound) => {
            arg_max(compound.leaves.iter().map(|it| length(it.pose.position) + f64::from(it.shape.reach()))).1
        }
        Source::Mesh(mesh) => arg_max(mesh.vertices.iter().copied().map(length)).1,
        Source::Field(_) | Source::Tiles(_) => length((-parts.bounds().min).max(parts.bounds().max)),
    }
}

/// The axis must be 30 radii long, which makes the capsule 16 times as long as it is wide.
#[inline]
fn slender(ends: [Vec3; 2], radius: f32) -> Option<Spine<Vec3>> {
    (ends[0].distance_squared(ends[1]) > 900.0 * radius * radius).then_some(Spine { ends, radius })
}

fn hull_spine(hull: &Hull) -> Option<Spine<Vec3>> {
    let corners = hull.corners();
    let furthest = |from: DVec3| corners[arg_max(corners.iter().map(|corner| corner.distance_squared(from))).0];
    let start = furthest(corners[0]);
    let along = furthest(start) - start;
    let off_line = |&corner: &DVec3| {
        corner.distance(start + along * ((corner - start).dot(along) / along.length_squared()).clamp(0.0, 1.0))
    };
    slender([start.as_vec3(), furthest(start).as_vec3()], round_up(arg_max(corners.iter().map(off_line)).1))
}
