//! The plane, as code that is written for both dimensions sees it.

use super::affine::Isometry;
use super::math::unrotate;
use super::pose::Pose;
use super::shapes::form::Form;
use super::shapes::shape::{Kind, Shape};
use super::{Aabb, Manifold, Placed, RawClosest, RawHit, RawManifold, cast, dispatch, sweep, trace};
use crate::Error;
use crate::block::Block;
use crate::dimension::RawPoint;
use crate::dimension::{Dimension, sealed};
use crate::geometry::{Geometry, OneWayParts, Region, Select, Spine};
use crate::hit::Halt;
use crate::vector::sqrt;
use alloc::sync::Arc;
use glam::{Vec2, Vec2Swizzles};

/// The plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct D2;

impl sealed::Sealed for D2 {}

impl Dimension for D2 {
    type Array = [f32; 2];
    type Pose = Pose;
    type Shape = Shape;
    type Vector = Vec2;
    type Points = [RawPoint<Vec2>; 2];
}

impl Geometry for D2 {
    type Vicinity<'a> = super::vicinity::Parts;

    #[inline]
    fn position(pose: &Pose) -> Vec2 {
        pose.position
    }

    #[inline]
    fn with_position(pose: &Pose, position: Vec2) -> Pose {
        Pose { position, ..*pose }
    }

    #[inline]
    fn rotate(pose: &Pose, local: Vec2) -> Vec2 {
        pose.rotation.rotate(local)
    }

    #[inline]
    fn unrotate(pose: &Pose, world: Vec2) -> Vec2 {
        unrotate(pose.rotation, world)
    }

    #[inline]
    fn compose(frame: &Pose, local: &Pose) -> Pose {
        Pose::from_cos_sin(
            frame.position + frame.rotation.rotate(local.position),
            frame.rotation.rotate(local.rotation),
        )
    }

    #[inline]
    fn mirror_pose(&Pose { position, rotation }: &Pose) -> Pose {
        Pose { position: position.with_x(0.0 - position.x), rotation: rotation.with_y(0.0 - rotation.y) }
    }

    #[inline]
    fn interpolate(from: &Pose, to: &Pose, time: f32) -> Pose {
        from.interpolate(to, time)
    }

    #[inline]
    fn turn(from: &Pose, to: &Pose) -> f32 {
        sqrt(from.rotation.distance_squared(to.rotation))
    }

    #[inline]
    fn check_pose(pose: &Pose) -> Result<(), Error> {
        pose.check()
    }

    #[inline]
    fn pose_bits(pose: &Pose) -> [u32; 7] {
        [pose.position.x, pose.position.y, pose.rotation.x, pose.rotation.y, 0.0, 0.0, 0.0].map(f32::to_bits)
    }

    #[inline]
    fn ball(radius: f32) -> Shape {
        Shape(Kind::Ball { radius })
    }

    #[inline]
    fn block(half: Vec2) -> Shape {
        Shape::block(half)
    }

    #[inline]
    fn as_ball(shape: &Shape) -> Option<f32> {
        shape.as_ball()
    }

    #[inline]
    fn is_square(pose: &Pose) -> bool {
        pose.is_square()
    }

    #[inline]
    fn as_block(shape: Placed<'_>) -> Option<Block<Vec2>> {
        let turn = shape.pose.rotation.abs();
        let turned = |half: Vec2| turn * half.x + turn.yx() * half.y;
        match shape.shape.0 {
            Kind::Ball { radius } => Some(Block { half: Vec2::ZERO, radius }),
            _ if turn != Vec2::X && turn != Vec2::Y => None,
            Kind::Rect { half } => Some(Block { half: turned(half), radius: 0.0 }),
            Kind::Rod { half, radius } if half.x == 0.0 || half.y == 0.0 => {
                Some(Block { half: turned(half.abs()), radius })
            }
            _ => None,
        }
    }

    #[inline]
    fn of_block(Block { half, radius }: Block<Vec2>) -> Shape {
        match (half == Vec2::ZERO, radius > 0.0) {
            (true, _) => Self::ball(radius),
            (_, true) => Shape(Kind::Rod { half, radius }),
            _ => Shape::block(half),
        }
    }

    #[inline]
    fn class(shape: &Shape) -> u8 {
        match shape.source().0.0 {
            Kind::Ball { .. } => 0,
            Kind::Rect { .. } => 1,
            Kind::Rod { .. } => 2,
            Kind::Polygon(_) => 3,
            Kind::Compound(_) => 4,
            Kind::Contour(_) => 5,
            _ => 6,
        }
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
        shape.extent(pose.rotation)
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
    fn spine(shape: &Shape) -> Option<Spine<Vec2>> {
        shape.spine()
    }

    #[inline]
    fn regions(shape: &Shape) -> &[Region] {
        if let Kind::Tiles(tiles) = &shape.0 { &tiles.grid.palette.regions } else { &[] }
    }

    #[inline]
    fn one_way(shape: &Shape, part: u32) -> Option<Vec2> {
        match Form::of(shape, Select::All) {
            Form::Contour(view) => view.front_of(part),
            Form::Tiles(view) => view.front_of(part),
            _ => None,
        }
    }

    fn one_way_parts(shape: &Shape) -> OneWayParts {
        match Form::of(shape, Select::All) {
            Form::Contour(view) if view.contour.is_one_sided() => OneWayParts::All,
            Form::Tiles(view) if view.tiles.grid.palette.has_one_way => OneWayParts::Some,
            _ => OneWayParts::None,
        }
    }

    fn watch_edits(shape: &mut Shape) -> Option<u64> {
        let Kind::Tiles(tiles) = &mut shape.0 else { return None };
        Some(Arc::make_mut(tiles).watch_edits())
    }

    fn edited_since(shape: &Shape, watch: u64) -> Option<Aabb> {
        if let Kind::Tiles(tiles) = &shape.0 { tiles.edited_since(watch) } else { None }
    }

    #[inline]
    fn shared_data(shape: &Shape) -> Option<(*const u8, usize)> {
        let Kind::Polygon(data) = &shape.0 else { return None };
        Some((Arc::as_ptr(data).cast(), size_of_val(&**data)))
    }

    #[inline]
    fn is_same(a: &Shape, b: &Shape) -> bool {
        a.is_same(b)
    }

    #[inline]
    fn fingerprint(shape: &Shape) -> u64 {
        shape.fingerprint()
    }

    fn trace(shape: Placed<'_>, line: &mut dyn FnMut(Vec2, Vec2)) {
        trace::trace(&Form::of(shape.shape, shape.select), &Isometry::of(&shape.pose), line);
    }

    #[inline]
    fn contact(a: Placed<'_>, b: Placed<'_>, margin: f32) -> Option<RawManifold> {
        dispatch::contact(&a, &b, margin).map(|found| found.0)
    }

    #[inline(always)]
    fn overlap(a: Placed<'_>, b: Placed<'_>) -> Option<Manifold> {
        dispatch::contact(&a, &b, 0.0)
    }

    #[inline]
    fn overlaps(a: Placed<'_>, b: Placed<'_>) -> bool {
        dispatch::overlaps(&a, &b)
    }

    fn manifolds(a: Placed<'_>, b: Placed<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
        dispatch::manifolds(&a, &b, margin, each);
    }

    fn closest(a: Placed<'_>, b: Placed<'_>, limit: f32) -> Option<RawClosest> {
        dispatch::closest(&a, &b, limit)
    }

    #[inline]
    fn cast_ray(origin: Vec2, delta: Vec2, target: Placed<'_>, limit: f32) -> Option<RawHit> {
        cast::ray(origin, delta, &target, limit)
    }

    #[inline]
    fn cast_shape(a: Placed<'_>, delta: Vec2, b: Placed<'_>, limit: f32) -> Option<RawHit> {
        cast::cast(&a, delta, &b, limit)
    }

    fn cast_parts(a: Placed<'_>, delta: Vec2, b: Placed<'_>, each: &mut dyn FnMut(RawHit) -> f32) {
        cast::cast_parts(&a, delta, &b, each);
    }

    #[inline]
    fn sweep(a: Placed<'_>, a_end: &Pose, b: Placed<'_>, b_end: &Pose, halt: Halt) -> Option<RawHit> {
        sweep::sweep(&a, a_end, &b, b_end, halt)
    }
}
