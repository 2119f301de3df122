//! Shapes and poses, and tests between two shapes.

use super::*;

#[test]
fn a_pose_turns_and_then_moves() {
    let pose: Pose = turned(vector(1.0, 2.0));
    assert_eq!(pose.position(), xy(1.0, 2.0));
    assert_near(pose.to_world(tuple(1.0, 0.0)), xy(1.0, 3.0));
    assert_near(pose.to_local(vector(1.0, 3.0)), xy(1.0, 0.0));
    assert_eq!([Pose::default(), tuple(0.0, 0.0).into()], [Pose::IDENTITY; 2]);
}

#[test]
fn shapes_are_built_and_changed() -> Outcome {
    const POINT: Shape = Shape::point();
    let line = Shape::segment(vector(1.0, 0.0), tuple(3.0, 1.0))?;
    let bounds: Bounds = line.bounds(vector(0.0, 1.0));
    assert_eq!([bounds.min(), bounds.max(), bounds.size()], [xy(1.0, 1.0), xy(3.0, 2.0), xy(2.0, 1.0)]);
    assert!(bounds.touches(&POINT.bounds(xy(1.0, 1.0))));

    let left = |shape: Shape| shape.bounds(Pose::IDENTITY).min()[0];
    assert_eq!(left(Shape::capsule(tuple(1.0, 0.0), vector(3.0, 0.0), 2f32)?), -1.0);
    assert_eq!(left(line.offset(vector(5.0, 0.0))?), 6.0);
    assert_eq!(left(line.scaled(Vector(Array::default().map(|_| 2.0)))?), 2.0);
    assert_eq!(left(line.mirrored()), -3.0);
    assert_eq!(left(Shape::compound(&[(line.clone(), xy(1.0, 0.0)), (POINT, xy(9.0, 0.0))])?), 2.0);
    assert_near([left(Shape::compound(&[(line, turned(xy(0.0, 0.0)))])?)], [-1.0]);
    Ok(())
}

#[test]
fn an_error_has_a_kind_and_names_the_value() {
    let kind = |radius| ball(radius).unwrap_err().kind();
    assert_eq!([kind(f32::NAN), kind(-1.0)], [ErrorKind::NotFinite, ErrorKind::InvalidValue]);
    assert_eq!(kind(2f32 * MAX_COORDINATE), ErrorKind::LimitExceeded);
    let boxed: Box<dyn std::error::Error + Send + Sync> = ball(-7.0).unwrap_err().into();
    assert!(boxed.to_string().contains("-7"));
}

#[test]
fn two_shapes_overlap_or_are_apart() -> Outcome {
    let (round, here, near, far) = (&ball(1.0)?, tuple(0.0, 0.0), vector(1.5, 0.0), Pose::from(xy(5.0, 0.0)));
    assert!(overlaps(round, here, round, near) && contains_point(round, near, vector(1.0, 0.0)));

    let manifold: Manifold = contact(round, here, round, near).unwrap();
    assert_eq!((manifold.normal(), manifold.depth()), (xy(1.0, 0.0), 0.5f32));
    assert_eq!([manifold.part_a(), manifold.part_b()], [0u32; 2]);
    let points: Points = manifold.points();
    let [point]: [ContactPoint; 1] = all(points);
    assert_eq!((point.position(), point.depth()), (xy(0.75, 0.0), 0.5f32));

    let closest: Closest = closest_points(round, here, round, far).unwrap();
    assert_near([distance(round, here, round, far), closest.distance()], [3.0; 2]);
    assert_near(closest.point_a(), xy(1.0, 0.0));
    assert_near(closest.point_b(), xy(4.0, 0.0));
    assert_eq!([closest.part_a(), closest.part_b()], [0u32; 2]);
    Ok(())
}

#[test]
fn rays_and_moving_shapes_hit() -> Outcome {
    let (round, here, there) = (&ball(1.0)?, vector(0.0, 0.0), tuple(6.0, 0.0));
    let hits: [(Option<Hit>, f32); 3] = [
        (cast_ray(here, vector(10.0, 0.0), round, there), 5.0),
        (cast_shape(round, here, tuple(8.0, 0.0), round, there), 4.0),
        (time_of_impact(round, here, xy(8.0, 0.0), round, there, Pose::from(there)), 4.0),
    ];
    for (hit, stop) in hits.map(|(hit, stop)| (hit.unwrap(), stop)) {
        assert_near([hit.time()], [0.5]);
        assert_near(hit.point(), xy(5.0, 0.0));
        assert_near(hit.normal(), xy(-1.0, 0.0));
        assert_near(hit.position(), xy(stop, 0.0));
        assert_eq!((hit.started_inside(), hit.part()), (false, 0u32));
    }
    Ok(())
}
