//! Bevy's primitives as shapes, held against Bevy's own boxes, areas and volumes.

use crate::*;
use bevy_raak::raak::{self, d3};
use bevy_shape::{Bounded2d, Bounded3d, ConvexPolygon, Polygon, Ring, ToRing};
use fastrand::Rng;

const SAMPLES: usize = 4000;

/// Four standard deviations of the share of the samples that is inside.
const NOISE: f32 = 0.032;

#[track_caller]
fn check_flat(primitive: impl IntoShape<D2> + Bounded2d, area: f32) {
    let turns = [0.0, 1.0, 2.5, 4.0].map(|angle| (angle, primitive.aabb_2d(Rot2::radians(angle))));
    let shape = primitive.into_shape().unwrap();
    for (angle, expected) in turns {
        let found = shape.bounds(raak::Pose::new(Vec2::ZERO, angle));
        let [min, max] = [found.min(), found.max()].map(Vec2::from);
        assert!(min.abs_diff_eq(expected.min, 3e-3) && max.abs_diff_eq(expected.max, 3e-3), "{found:?}, {expected:?}");
    }
    let (rng, min, size) = (&mut Rng::with_seed(1), turns[0].1.min, turns[0].1.max - turns[0].1.min);
    let points = (0..SAMPLES).map(|_| min + size * Vec2::new(rng.f32(), rng.f32()));
    let share = points.filter(|&point| raak::contains_point(&shape, Vec2::ZERO, point)).count() as f32 / SAMPLES as f32;
    assert!((share - area / size.element_product()).abs() < NOISE, "{share} of {size} is not {area}");
}

#[track_caller]
fn check_solid(primitive: impl IntoShape<D3> + Bounded3d, volume: f32) {
    let turn = Quat::from_scaled_axis(Vec3::new(0.4, -1.1, 2.0));
    let turns = [Quat::IDENTITY, turn].map(|turn| (turn, primitive.aabb_3d(turn)));
    let shape = primitive.into_shape().unwrap();
    for (turn, expected) in turns {
        let found = shape.bounds(d3::Pose::new(Vec3::ZERO, turn));
        let [min, max] = [found.min(), found.max()].map(Vec3A::from);
        assert!(min.abs_diff_eq(expected.min, 3e-3) && max.abs_diff_eq(expected.max, 3e-3), "{found:?}, {expected:?}");
    }
    let (rng, min, size) = (&mut Rng::with_seed(1), turns[0].1.min, turns[0].1.max - turns[0].1.min);
    let points = (0..SAMPLES).map(|_| min + size * Vec3A::new(rng.f32(), rng.f32(), rng.f32()));
    let share = points.filter(|&point| d3::contains_point(&shape, Vec3::ZERO, point)).count() as f32 / SAMPLES as f32;
    assert!((share - volume / size.element_product()).abs() < NOISE, "{share} of {size} is not {volume}");
}

macro_rules! check {
    ($check:ident by $measure:ident: $($primitive:expr),* $(,)?) => {
        $($check($primitive, $primitive.$measure());)*
    };
}

const CORNERS: [Vec2; 3] = [Vec2::new(-1.0, 0.0), Vec2::new(2.0, 0.0), Vec2::new(0.0, 1.0)];

#[test]
fn primitives_of_the_plane_convert() {
    check!(check_flat by area:
        Circle::new(2.0),
        Rectangle::new(3.0, 1.0),
        Capsule2d::new(0.5, 2.0),
        Ellipse::new(2.0, 1.0),
        Triangle2d { vertices: CORNERS },
        Rhombus::new(3.0, 1.0),
        RegularPolygon::new(2.0, 5),
        Annulus::new(1.0, 2.0),
        CircularSector::new(2.0, 0.7),
        CircularSector::new(2.0, 2.5),
        CircularSegment::new(2.0, 1.2),
        Circle::new(2.0).to_ring(0.5),
        Rectangle::new(3.0, 2.0).to_ring(0.25),
        Rectangle::new(3.0, 2.0).to_ring(1.0),
        Capsule2d::new(1.0, 2.0).to_ring(0.25),
        Rhombus::new(4.0, 3.0).to_ring(0.25),
        RegularPolygon::new(2.0, 5).to_ring(0.25),
        Triangle2d { vertices: CORNERS }.to_ring(0.1),
        CircularSegment::new(2.0, 1.2).to_ring(0.2),
        Ring::new(Ellipse::new(2.0, 1.0), Ellipse::new(1.5, 0.5)),
    );
    check_flat(ConvexPolygon::new(CORNERS).unwrap(), 1.5);
    check_flat(Polygon::new([CORNERS[0], Vec2::new(0.0, 0.5), CORNERS[1], CORNERS[2]]), 0.75);
    check_flat(Polyline2d::new(CORNERS), 0.0);
    check_flat(Segment2d::new(CORNERS[1], CORNERS[2]), 0.0);
    check_flat(Arc2d::new(2.0, 2.0), 0.0);
}

#[test]
fn primitives_of_space_convert() {
    check!(check_solid by volume:
        Sphere::new(2.0),
        Cuboid::new(1.0, 2.0, 3.0),
        Cylinder::new(1.0, 3.0),
        Capsule3d::new(0.5, 2.0),
        Cone::new(1.0, 3.0),
        ConicalFrustum { radius_top: 0.5, radius_bottom: 1.5, height: 2.0 },
        Torus::new(1.0, 2.0),
        Extrusion::new(Circle::new(1.0), 3.0),
        Extrusion::new(Rectangle::new(1.0, 2.0), 3.0),
        Extrusion::new(Triangle2d { vertices: CORNERS }, 3.0),
        Extrusion::new(RegularPolygon::new(2.0, 5), 3.0),
        Extrusion::new(Capsule2d::new(0.5, 2.0), 3.0),
        Extrusion::new(Circle::new(2.0).to_ring(0.5), 3.0),
        Extrusion::new(Rectangle::new(3.0, 2.0).to_ring(0.25), 3.0),
    );
    let corners = [Vec3::NEG_ONE, Vec3::X, Vec3::Y, Vec3::Z];
    check_solid(Triangle3d::new(corners[0], corners[1], corners[2]), 0.0);
    check_solid(Segment3d::new(corners[0], corners[1]), 0.0);
    check_solid(Polyline3d::new(corners), 0.0);
}

#[test]
fn primitives_that_bevy_has_no_box_for_convert() {
    let reach = |shape: Result<d3::Shape, _>| Vec3::from(shape.unwrap().bounds(Vec3::ZERO).max());
    assert_eq!(reach(Tetrahedron::default().into_shape()), Vec3::splat(0.5));
    assert_eq!(reach(Plane3d::new(Vec3::Y, Vec2::new(2.0, 3.0)).into_shape()), Vec3::new(2.0, 0.0, 3.0));
    assert!(reach(Plane3d::new(Vec3::Z, Vec2::new(2.0, 3.0)).into_shape()).abs_diff_eq(Vec3::new(2.0, 3.0, 0.0), 1e-5));
    assert_eq!(reach(Plane3d::new(-Vec3::Y, Vec2::new(2.0, 3.0)).into_shape()), Vec3::new(2.0, 0.0, 3.0));
    assert_eq!(reach(Extrusion::new(Rhombus::new(2.0, 4.0), 6.0).into_shape()), Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(reach(Extrusion::new(ConvexPolygon::new(CORNERS).unwrap(), 6.0).into_shape()), Vec3::new(2.0, 1.0, 3.0));
}

#[test]
fn an_extrusion_has_the_cross_section_of_its_base() {
    #[track_caller]
    fn check<P: Copy + IntoShape<D2> + bevy_shape::Primitive2d>(base: P)
    where
        Extrusion<P>: IntoShape<D3>,
    {
        let (flat, solid) = (base.into_shape().unwrap(), Extrusion::new(base, 2.0).into_shape().unwrap());
        let rng = &mut Rng::with_seed(1);
        let differing = (0..SAMPLES).map(|_| 4.0 * Vec2::new(rng.f32(), rng.f32()) - 2.0).filter(|&point| {
            raak::contains_point(&flat, Vec2::ZERO, point) != d3::contains_point(&solid, Vec3::ZERO, point.extend(0.9))
        });
        // The two cut a curve into edges at other places, within a thousandth of its radius.
        assert!(differing.count() < SAMPLES / 500);
    }
    check(Ellipse::new(2.0, 1.0));
    check(Annulus::new(1.0, 2.0));
    check(CircularSector::new(2.0, 0.7));
    check(CircularSector::new(2.0, 2.5));
    check(CircularSegment::new(2.0, 1.2));
    check(CircularSegment::new(2.0, 1.2).to_ring(0.2));
    check(Capsule2d::new(1.0, 2.0).to_ring(0.25));
}

/// The platform's sine leaves about 1e-7 where raak's gives 0.
#[test]
fn corners_at_quarter_turns_are_exact() {
    let corners = [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X];
    assert_eq!(RegularPolygon::new(1.0, 4).into_shape(), raak::Shape::hull(&corners));
    assert_eq!(Arc2d::new(1.0, std::f32::consts::FRAC_PI_2).into_shape().unwrap().bounds(Vec2::ZERO).min()[1], 0.0);
}

#[test]
fn a_bad_size_is_refused() {
    for bad in [-1.0, f32::NAN, f32::INFINITY, 1e20] {
        let flat = [
            Capsule2d::new(1.0, bad).into_shape(),
            Ellipse::new(bad, 1.0).into_shape(),
            Rhombus::new(1.0, bad).into_shape(),
            Annulus::new(bad, 2.0).into_shape(),
            Arc2d::new(1.0, bad).into_shape(),
            CircularSector::new(bad, 2.0).into_shape(),
            RegularPolygon { circumcircle: Circle::new(bad), sides: 5 }.into_shape(),
        ];
        let solid = [
            Capsule3d::new(1.0, bad).into_shape(),
            Cone::new(bad, 1.0).into_shape(),
            Torus { minor_radius: 1.0, major_radius: bad }.into_shape(),
            Extrusion::new(Triangle2d::default(), bad).into_shape(),
        ];
        assert!(flat.iter().all(Result::is_err) && solid.iter().all(Result::is_err), "{bad}: {flat:?} {solid:?}");
    }
    assert!(RegularPolygon::new(1.0, u32::MAX).into_shape().unwrap_err().to_string().contains("sides"));
}
