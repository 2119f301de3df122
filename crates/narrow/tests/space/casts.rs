//! Rays, casts and sweeps of convex shapes, held against the gaps along their way.

use crate::model::{Body, Setting, for_all, wide};
use glam::{DVec3, Vec3};
use raak_narrow::d3::{self, D3, Hit, Pose, Shape};
use raak_narrow::internal::Geometry;

/// The signed distance once `a` has moved by `way`, measured around the origin where f32 is fine enough.
pub fn gap_after(a: &Body, way: DVec3, b: &Body) -> f64 {
    let position = wide(a.pose.position()) - wide(b.pose.position()) + way;
    let a = Body { pose: Pose::new(position.as_vec3(), a.pose.rotation()), ..a.clone() };
    let b = Body { pose: Pose::new([0.0; 3], b.pose.rotation()), ..b.clone() };
    -f64::from(a.contact(&b, f32::MAX).unwrap().depth())
}

/// The least of a convex function from 0 to `end`.
fn least(end: f64, function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, end);
    for _ in 0..45 {
        let (left, right) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
        if function(left) < function(right) { high = right } else { low = left }
    }
    function(low)
}

pub fn check_stop(setting: &Setting, hit: &Hit, a: &Body, delta: Vec3, b: &Body) {
    let stop = wide(a.pose.position()) + delta.as_dvec3() * f64::from(hit.time());
    assert!(stop.distance(wide(hit.position())) < 8.0 * setting.coarse(), "{hit:?} {a:?} {delta} {b:?}");
    assert!(!d3::overlaps(&a.shape, Pose::new(hit.position(), a.pose.rotation()), &b.shape, b.pose), "{hit:?}");
    assert!(wide(hit.normal()).dot(delta.as_dvec3()) <= setting.fine(), "{hit:?} {a:?} {delta} {b:?}");
}

fn check_cast(setting: &Setting, a: &Body, delta: Vec3, b: &Body) {
    let hit = d3::cast_shape(&a.shape, a.pose, delta, &b.shape, b.pose);
    let gap = |time: f64| gap_after(a, delta.as_dvec3() * time, b);
    let scene = || format!("{hit:?} {a:?} {delta} {b:?}");
    let Some(hit) = hit else { return assert!(least(1.0, gap) > -setting.coarse(), "{}", scene()) };
    if hit.started_inside() {
        return assert!(hit.time() == 0.0 && gap(0.0) < 0.0, "{}", scene());
    }
    let (time, normal) = (f64::from(hit.time()), wide(hit.normal()));
    let slack = if time == 0.0 { setting.coarse() } else { 2.0 * setting.fine() };
    assert!(gap(time).abs() < slack && least(time, gap) > -slack, "{} {}", gap(time), scene());
    let moved = a.model.at(&Pose::from(delta * hit.time()));
    assert!(b.model.separation(&moved, normal) > -setting.coarse(), "{}", scene());
    assert!(moved.gap_to(wide(hit.point())).max(b.model.gap_to(wide(hit.point()))) < setting.coarse(), "{}", scene());
    check_stop(setting, &hit, a, delta, b);
    for limit in [hit.time(), hit.time().next_down()] {
        assert_eq!(
            D3::cast_shape(a.placed(), delta, b.placed(), limit),
            D3::cast_shape(a.placed(), delta, b.placed(), 1.0).filter(|_| limit == hit.time())
        );
    }
}

#[test]
fn a_cast_stops_at_the_first_touch() {
    for_all(300, |setting, rng| {
        let (a, b) = (setting.body(rng, 3.0), setting.body(rng, 1.0));
        let toward = Vec3::from(b.pose.position()) - Vec3::from(a.pose.position());
        check_cast(setting, &a, toward + setting.vector(rng, 2.0), &b);
    });
}

#[test]
fn a_ray_stops_at_the_first_touch() {
    for_all(400, |setting, rng| {
        let (a, b) = (Body::point(setting.pose(rng, 3.0)), setting.body(rng, 1.0));
        let delta = Vec3::from(b.pose.position()) - Vec3::from(a.pose.position()) + setting.vector(rng, 1.0);
        check_cast(setting, &a, delta, &b);
        let hit = d3::cast_ray(a.pose.position(), delta, &b.shape, b.pose);
        let gap = |time: f64| gap_after(&a, delta.as_dvec3() * time, &b);
        if setting.lattice && gap(0.0) > 0.0 {
            assert_eq!(hit.is_some(), least(1.0, gap) < 1e-6, "a graze hits: {a:?} {delta} {b:?}");
        }
    });
}

#[test]
fn a_shape_that_stopped_can_slide_or_leave_but_not_press_on() {
    for_all(600, |setting, rng| {
        let (a, b) = (setting.body(rng, 4.0), setting.body(rng, 1.0));
        let delta = Vec3::from(b.pose.position()) - Vec3::from(a.pose.position());
        let cast = |from: Pose, delta: Vec3| d3::cast_shape(&a.shape, from, delta, &b.shape, b.pose);
        let Some(hit) = cast(a.pose, delta).filter(|hit| !hit.started_inside()) else { return };
        let (stop, normal) = (Pose::new(hit.position(), a.pose.rotation()), wide(hit.normal()));
        let along = setting.vector(rng, 2.0).as_dvec3().cross(normal).as_vec3();
        assert_eq!(cast(stop, along), None, "{hit:?} {a:?} {along} {b:?}");
        assert_eq!(cast(stop, normal.as_vec3()), None, "{hit:?} {a:?} {b:?}");
        let pressed = cast(stop, delta);
        if gap_after(&a, delta.as_dvec3(), &b) < -8.0 * setting.coarse() {
            assert!(pressed.is_some_and(|hit| !hit.started_inside()), "{pressed:?} {hit:?} {a:?} {b:?}");
        }
    });
}

#[test]
fn only_a_point_hits_what_it_grazes() {
    let unit = [Shape::sphere(1.0), Shape::cuboid(2.0, 2.0, 2.0), Shape::cylinder(1.0, 2.0)].map(Result::unwrap);
    for b in &unit {
        assert!(d3::cast_ray([-4.0, 1.0, 0.0], [8.0, 0.0, 0.0], b, [0.0; 3]).is_some());
        assert_eq!(d3::cast_ray([0.0, 1.0, 0.0], [8.0, 0.0, 0.0], b, [0.0; 3]), None);
        for (a, lane) in unit.iter().flat_map(|a| [(a, Vec3::Y), (a, Vec3::Z)]) {
            let cast = |aside: f32| d3::cast_shape(a, lane * aside - 4.0 * Vec3::X, [8.0, 0.0, 0.0], b, [0.0; 3]);
            assert!(cast(2.0).is_none() && cast(2f32.next_down()).is_none() && cast(1.9999).is_some());
        }
    }
}

#[test]
fn shapes_of_no_width_cannot_cross() {
    let [rod, rail] = [Vec3::X, Vec3::Z].map(|end| Shape::segment(-end, end).unwrap());
    let (plate, disc) = (Shape::cuboid(2.0, 0.0, 2.0).unwrap(), Shape::cylinder(1.0, 0.0).unwrap());
    for (a, b) in [(&rod, &rail), (&rod, &plate), (&plate, &disc), (&disc, &Shape::point())] {
        for side in [1.0, -1.0] {
            let hit = d3::cast_shape(a, [0.0, side, 0.0], [0.0, -4.0 * side, 0.0], b, [0.0; 3]).unwrap();
            assert_eq!((hit.time(), hit.normal()), (0.25, [0.0, side, 0.0]));
            assert!(hit.position()[1] * side > 0.0);
        }
    }
}

/// Checks a sweep against the gaps at many moments.
pub fn check_sweep(setting: &Setting, a: &Body, a_end: Pose, b: &Body, b_end: Pose) {
    let at = |body: &Body, end: &Pose, time| Body { pose: D3::interpolate(&body.pose, end, time), ..body.clone() };
    let gap = |time: f32| gap_after(&at(a, &a_end, time), DVec3::ZERO, &at(b, &b_end, time));
    let hit = d3::time_of_impact(&a.shape, a.pose, a_end, &b.shape, b.pose, b_end);
    let scene = || format!("{hit:?} {a:?} {a_end:?} {b:?} {b_end:?}");
    if hit.is_some_and(|hit| hit.started_inside()) {
        return assert!(gap(0.0) < 0.0, "{}", scene());
    }
    let (end, slack) = (hit.map_or(1.0, |hit| hit.time()), 4.0 * setting.coarse());
    assert!((0..=40).all(|step| gap(end * step as f32 / 40.0) > -slack), "{}", scene());
    if let Some(hit) = hit {
        assert!(gap(end).abs() < slack, "{} {}", gap(end), scene());
        let stop = Pose::new(hit.position(), at(a, &a_end, end).pose.rotation());
        assert!(!d3::overlaps(&a.shape, stop, &b.shape, at(b, &b_end, end).pose), "{}", scene());
    }
}

#[test]
fn a_sweep_stops_at_the_first_touch_while_both_turn() {
    for_all(300, |setting, rng| {
        let (a, b) = (setting.body(rng, 3.0), setting.body(rng, 2.0));
        check_sweep(setting, &a, setting.pose(rng, 2.0), &b, setting.pose(rng, 1.0));
    });
}

#[test]
fn a_swung_blade_hits_a_thin_post() {
    let blade = Shape::segment([0.0; 3], [2.0, 0.0, 0.0]).unwrap();
    let post = Shape::segment([1.0, -1.0, -1.0], [1.0, 1.0, -1.0]).unwrap();
    let swung = Pose::from_axis_angle([0.0; 3], [0.0, 1.0, 0.0], std::f32::consts::FRAC_PI_2);
    let hit = d3::time_of_impact(&blade, [0.0; 3], swung, &post, [0.0; 3], [0.0; 3]).unwrap();
    assert!((hit.time() - 0.5).abs() < 1e-5 && Vec3::from(hit.point()).distance(Vec3::new(1.0, 0.0, -1.0)) < 1e-5);
}

#[test]
fn a_turntable_does_not_hit_what_rests_on_it() {
    let (table, crate_) = (Shape::cylinder(50.0, 2.0).unwrap(), Shape::cuboid(1.0, 2.0, 1.0).unwrap());
    let (turned, rest) = (Pose::from_axis_angle([0.0; 3], [0.0, 1.0, 0.0], 3.0), [30.0, 2.0, 0.0]);
    assert_eq!(d3::time_of_impact(&crate_, rest, rest, &table, [0.0; 3], turned), None);
}
