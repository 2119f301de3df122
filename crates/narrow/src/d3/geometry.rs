//! Space, as code for both dimensions sees it.

use super::math::round_normal;
use super::shapes::shape::Kind;
use super::shapes::solid::Solid;
use super::shapes::trace;
use super::{Aabb, D3, Placed, Pose, RawClosest, RawHit, RawManifold, Shape, dispatch};
use crate::Error;
use crate::block::Block;
use crate::dimension::RawPoint;
use crate::dimension::{Dimension, sealed};
use crate::geometry::{Geometry, OneWayParts, Region, Spine};
use crate::hit::Halt;
use alloc::sync::Arc;
use glam::Vec3;

impl sealed::Sealed for D3 {}

impl Dimension for D3 {
    type Array = [f32; 3];
    type Pose = Pose;
    type Shape = Shape;
    type Vector = Vec3;
    type Points = [RawPoint<Vec3>; 4];
}

impl Geometry for D3 {
    type Vicinity<'a> = super::vicinity::Parts<'a>;

    #[inline]
    fn position(pose: &Pose) -> Vec3 {
        pose.position
    }

    #[inline]
    fn with_position(pose: &Pose, position: Vec3) -> Pose {
        Pose { position, ..*pose }
    }

    #[inline]
    fn rotate(pose: &Pose, local: Vec3) -> Vec3 {
        pose.frame(Vec3::ZERO).rotate(local.as_dvec3()).as_vec3()
    }

    #[inline]
    fn unrotate(pose: &Pose, world: Vec3) -> Vec3 {
        pose.frame(Vec3::ZERO).unrotate(world.as_dvec3()).as_vec3()
    }

    fn compose(frame: &Pose, local: &Pose) -> Pose {
        frame.compose(local)
    }

    #[inline]
    fn mirror_pose(pose: &Pose) -> Pose {
        pose.reflected(Vec3::new(-1.0, 1.0, 1.0))
    }

    #[inline]
    fn interpolate(from: &Pose, to: &Pose, time: f32) -> Pose {
        from.interpolate(to, time)
    }

    #[inline]
    fn turn(from: &Pose, to: &Pose) -> f32 {
        from.chord_to(to)
    }

    #[inline]
    fn check_pose(pose: &Pose) -> Result<(), Error> {
        pose.check()
    }

    #[inline]
    fn pose_bits(pose: &Pose) -> [u32; 7] {
        pose.bits()
    }

    #[inline]
    fn ball(radius: f32) -> Shape {
        Shape(Kind::Sphere { radius })
    }

    #[inline]
    fn block(half: Vec3) -> Shape {
        Shape::block(half)
    }

    #[inline]
    fn as_ball(shape: &Shape) -> Option<f32> {
        if let Kind::Sphere { radius } = shape.0 { Some(radius) } else { None }
    }

    #[inline]
    fn is_square(pose: &Pose) -> bool {
        let [x, _, z, _] = pose.rotation();
        (x == 0.0) & (z == 0.0)
    }

    #[inline]
    fn as_block(shape: Placed<'_>) -> Option<Block<Vec3>> {
        match shape.shape.0 {
            Kind::Sphere { radius } => Some(Block { half: Vec3::ZERO, radius }),
            _ if !Self::is_square(&shape.pose) => None,
            Kind::Cuboid { half } if shape.pose.rotation()[1] == 0.0 => Some(Block { half, radius: 0.0 }),
            Kind::Upright { radius, half } => Some(Block { half: Vec3::new(0.0, half.abs(), 0.0), radius }),
            _ => None,
        }
    }

    #[inline]
    fn of_block(Block { half, radius }: Block<Vec3>) -> Shape {
        match (half == Vec3::ZERO, radius > 0.0) {
            (true, _) => Self::ball(radius),
            (_, true) => Shape(Kind::Upright { radius, half: half.y }),
            _ => Shape::block(half),
        }
    }

    #[inline]
    fn class(shape: &Shape) -> u8 {
        shape.class()
    }

    #[inline]
    fn is_convex(shape: &Shape) -> bool {
        shape.is_convex()
    }

    fn offset_shape(shape: &Shape, pose: &Pose) -> Result<Shape, Error> {
        shape.offset(*pose)
    }

    fn mirror_shape(shape: &Shape) -> Shape {
        shape.mirrored()
    }

    #[inline]
    fn extent(shape: &Shape, pose: &Pose) -> Aabb {
        shape.extent(pose)
    }

    #[inline]
    fn reach(shape: &Shape) -> f32 {
        shape.reach()
    }

    #[inline]
    fn thickness(shape: &Shape) -> f32 {
        shape.thickness()
    }

    #[inline]
    fn spine(shape: &Shape) -> Option<Spine<Vec3>> {
        shape.spine()
    }

    #[inline]
    fn regions(shape: &Shape) -> &[Region] {
        shape.tile_map_source().map_or(&[], |map| &map.palette.regions)
    }

    fn one_way(shape: &Shape, part: u32) -> Option<Vec3> {
        let parts = shape.assembled()?;
        let Solid::Many(whole) = Solid::at(shape, &Pose::IDENTITY, Vec3::ZERO) else { return None };
        let side = if parts.is_one_sided && part < shape.piece_count() {
            whole.part(part)?.front()
        } else {
            whole.side_of(part)
        };
        side.map(round_normal)
    }

    fn one_way_parts(shape: &Shape) -> OneWayParts {
        match shape.tile_map_source() {
            Some(map) if map.palette.has_one_way => OneWayParts::Some,
            _ if shape.assembled().is_some_and(|parts| parts.is_one_sided) => OneWayParts::All,
            _ => OneWayParts::None,
        }
    }

    fn watch_edits(shape: &mut Shape) -> Option<u64> {
        shape.watch_edits()
    }

    fn edited_since(shape: &Shape, watch: u64) -> Option<Aabb> {
        shape.edited_since(watch)
    }

    #[inline]
    fn shared_data(shape: &Shape) -> Option<(*const u8, usize)> {
        match &shape.0 {
            Kind::Shared(data) => Some((Arc::as_ptr(data).cast(), size_of_val(&**data))),
            Kind::Instance(data) => Some((Arc::as_ptr(data).cast(), size_of_val(&**data))),
            _ => None,
        }
    }

    #[inline]
    fn is_same(a: &Shape, b: &Shape) -> bool {
        match (&a.0, &b.0) {
            (Kind::Shared(a), Kind::Shared(b)) => Arc::ptr_eq(a, b),
            (Kind::Instance(a), Kind::Instance(b)) => {
                (a.stretch, a.pose) == (b.stretch, b.pose) && Self::is_same(&a.source, &b.source)
            }
            (a, b) => a == b,
        }
    }

    #[inline]
    fn fingerprint(shape: &Shape) -> u64 {
        shape.fingerprint()
    }

    fn trace(shape: Placed<'_>, line: &mut dyn FnMut(Vec3, Vec3)) {
        trace::solid(&Solid::of(&shape, Vec3::ZERO), &mut |from, to| line(from.as_vec3(), to.as_vec3()));
    }

    #[inline]
    fn contact(a: Placed<'_>, b: Placed<'_>, margin: f32) -> Option<RawManifold> {
        let mut found = dispatch::contact(a, b, margin);
        if let Some(found) = &mut found {
            found.parts = named(found.parts, &a, &b);
        }
        found
    }

    #[inline]
    fn overlaps(a: Placed<'_>, b: Placed<'_>) -> bool {
        dispatch::overlaps(a, b)
    }

    fn manifolds(a: Placed<'_>, b: Placed<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
        dispatch::manifolds(a, b, margin, &mut |found| {
            each(RawManifold { parts: named(found.parts, &a, &b), ..found })
        });
    }

    fn closest(a: Placed<'_>, b: Placed<'_>, limit: f32) -> Option<RawClosest> {
        dispatch::closest(a, b, limit).map(|found| RawClosest { parts: named(found.parts, &a, &b), ..found })
    }

    #[inline(always)]
    fn cast_ray(origin: Vec3, delta: Vec3, target: Placed<'_>, limit: f32) -> Option<RawHit> {
        let hit = dispatch::cast_ray(origin, delta, &target, limit)?;
        Some(RawHit { parts: [0, target.shape.part_of(hit.parts[1])], ..hit })
    }

    fn cast_shape(a: Placed<'_>, delta: Vec3, b: Placed<'_>, limit: f32) -> Option<RawHit> {
        dispatch::cast(&a, delta, &b, limit).map(|hit| named_hit(hit, &a, &b))
    }

    fn cast_parts(a: Placed<'_>, delta: Vec3, b: Placed<'_>, each: &mut dyn FnMut(RawHit) -> f32) {
        dispatch::cast_parts(&a, delta, &b, &mut |hit| each(named_hit(hit, &a, &b)));
    }

    fn sweep(a: Placed<'_>, a_end: &Pose, b: Placed<'_>, b_end: &Pose, halt: Halt) -> Option<RawHit> {
        dispatch::sweep(&a, a_end, &b, b_end, halt).map(|hit| named_hit(hit, &a, &b))
    }
}

/// Tests number the convex pieces of a shape; a game numbers what it gave.
#[inline]
fn named([first, second]: [u32; 2], a: &Placed<'_>, b: &Placed<'_>) -> [u32; 2] {
    [a.shape.part_of(first), b.shape.part_of(second)]
}

fn named_hit(hit: RawHit, a: &Placed<'_>, b: &Placed<'_>) -> RawHit {
    RawHit { parts: named(hit.parts, a, b), ..hit }
}
