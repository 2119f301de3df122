//! Compounds, meshes and height fields, held against their parts taken one by one.

use crate::casts::{check_stop, check_sweep, gap_after};
use crate::model::{Body, Model, Setting, for_all, wide};
use fastrand::Rng;
use glam::{DVec3, Vec3};
use raak_narrow::d3::{self, D3, Pose, Shape};
use raak_narrow::internal::Geometry;

/// A shape, and each of its parts as a convex body; `None` for a triangle of no area.
pub struct Assembly {
    pub whole: Body,
    pub parts: Vec<Option<Body>>,
}

fn triangle(corners: [Vec3; 3]) -> Option<(Shape, Model)> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    ((b - a).cross(c - a) != DVec3::ZERO).then(|| (Shape::hull(&corners).unwrap(), Model::of([a, b, c])))
}

pub fn assembly(setting: &Setting, rng: &mut Rng, spread: f32) -> Assembly {
    let local = Setting { centre: Vec3::ZERO, ..*setting };
    let (shape, parts): (_, Vec<_>) = match rng.u8(..4) {
        0 => {
            let (shape, model) = setting.shape(rng);
            (Ok(shape.clone()), vec![Some((shape, model))])
        }
        1 => {
            let parts: Vec<_> = (0..rng.usize(1..6)).map(|_| (setting.shape(rng), local.pose(rng, 2.0))).collect();
            let placed =
                parts.iter().map(|((shape, model), pose)| Some((shape.offset(*pose).unwrap(), model.at(pose))));
            (
                Shape::compound(&parts.iter().map(|((shape, _), pose)| (shape.clone(), *pose)).collect::<Vec<_>>()),
                placed.collect(),
            )
        }
        2 => {
            let mut vertices = vec![Vec3::ZERO, Vec3::X * setting.unit, Vec3::Z * setting.unit];
            vertices.extend((0..6).map(|_| setting.vector(rng, 2.0)));
            let triangles: Vec<_> = (0..10).map(|_| [(); 3].map(|()| rng.u32(..9))).chain([[0, 1, 2]]).collect();
            let parts = triangles.iter().map(|corners| triangle(corners.map(|index| vertices[index as usize])));
            (Shape::mesh(&vertices, &triangles), parts.collect())
        }
        _ => {
            let (columns, rows, step) = (rng.usize(2..8), rng.usize(2..7), setting.unit);
            let heights: Vec<_> = (0..columns * rows).map(|_| setting.vector(rng, 1.0).y).collect();
            let at = |x: usize, z: usize| Vec3::new(x as f32 * step, heights[z * columns + x], z as f32 * step);
            let cells = (0..rows - 1).flat_map(|z| (0..columns - 1).map(move |x| (x, z)));
            let halves =
                |(x, z)| [at(x + 1, z), at(x, z + 1)].map(|aside| triangle([at(x, z), at(x + 1, z + 1), aside]));
            (Shape::height_field(&heights, columns, [step; 2]), cells.flat_map(halves).collect())
        }
    };
    let pose = setting.pose(rng, spread);
    let parts = parts.into_iter().map(|part| part.map(|(shape, model)| Body { shape, pose, model: model.at(&pose) }));
    Assembly { whole: Body { shape: shape.unwrap(), pose, model: Model::of([]) }, parts: parts.collect() }
}

impl Assembly {
    fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Body, &'a Body)> {
        self.parts.iter().flatten().flat_map(|a| other.parts.iter().flatten().map(move |b| (a, b)))
    }

    fn part(&self, number: u32) -> &Body {
        self.parts[number as usize].as_ref().unwrap()
    }
}

#[test]
fn overlap_and_distance_are_those_of_the_nearest_parts() {
    for_all(150, |setting, rng| {
        let (first, second) = (assembly(setting, rng, 4.0), assembly(setting, rng, 2.0));
        let (a, b) = (&first.whole, &second.whole);
        let gap = |(a, b): (&Body, &Body)| -a.contact(b, f32::MAX).unwrap().depth();
        let least = first.pairs(&second).map(gap).fold(f32::MAX, f32::min);
        let closest = d3::closest_points(&a.shape, a.pose, &b.shape, b.pose).unwrap();
        assert!((closest.distance() - least.max(0.0)).abs() < setting.fine() as f32, "{least} {closest:?} {a:?} {b:?}");
        let is_overlap = d3::overlaps(&a.shape, a.pose, &b.shape, b.pose);
        assert_eq!(a.contact(b, 0.0).is_some(), is_overlap, "{least} {a:?} {b:?}");
        // A sheet through an inner edge only touches each part, but then no nudge frees it.
        let stays = |way: DVec3| first.pairs(&second).any(|(a, b)| gap_after(a, way * setting.coarse(), b) < 0.0);
        let nudges =
            (0..8).map(|bits| [1, 2, 4].map(|bit| f64::from(bit + 8) * if bits & bit == 0 { 1.0 } else { -1.0 }));
        let is_through = is_overlap && least == 0.0 && nudges.map(DVec3::from).all(stays);
        assert_eq!(is_overlap, least < 0.0 || is_through, "{least} {a:?} {b:?}");

        let Some(manifold) = a.contact(b, setting.unit) else {
            return assert!(least >= setting.unit, "{least} {a:?} {b:?}");
        };
        let (part_a, part_b) = (first.part(manifold.part_a()), second.part(manifold.part_b()));
        let depth = f64::from(manifold.depth());
        assert!(depth > 0.0 || (depth + f64::from(least)).abs() < setting.fine(), "{least} {manifold:?} {a:?} {b:?}");
        let normal = wide(manifold.normal());
        let left = gap_after(part_a, normal * -depth, part_b);
        // Such a sheet may only graze the part that is named, and then leaves by that part's plane.
        let ends_on_plane = (part_a.model.separation(&part_b.model, normal) + depth).abs() < 2.0 * setting.fine();
        let is_parted = left.abs() < 2.0 * setting.fine() || (is_through && ends_on_plane);
        assert!(is_parted, "moving by the depth parts them: {left} {manifold:?} {a:?} {b:?}");
    });
}

#[test]
fn a_cast_stops_at_the_first_part() {
    for_all(200, |setting, rng| {
        let (mut first, second) = (assembly(setting, rng, 6.0), assembly(setting, rng, 1.0));
        if rng.u8(..3) == 0 {
            let point = Body::point(first.whole.pose);
            first = Assembly { whole: point.clone(), parts: vec![Some(point)] };
        }
        let (a, b) = (&first.whole, &second.whole);
        let delta = Vec3::from(b.pose.position()) - Vec3::from(a.pose.position()) + setting.vector(rng, 2.0);
        let cast = |(a, b): (&Body, &Body)| d3::cast_shape(&a.shape, a.pose, delta, &b.shape, b.pose);
        // A loose point is a ray, and hits what it grazes. As a part it is not, so it stays in a compound of its own.
        let cast_part = |(part, other): (&Body, &Body)| {
            let is_point = DVec3::AXES.iter().all(|&axis| part.model.height(axis) + part.model.height(-axis) == 0.0);
            if D3::is_convex(&a.shape) || !is_point {
                return cast((part, other));
            }
            cast((&Body { shape: Shape::compound(&[(part.shape.clone(), [0.0; 3])]).unwrap(), ..part.clone() }, other))
        };
        let earliest = first.pairs(&second).filter_map(cast_part).map(|hit| hit.time()).fold(2.0, f32::min);
        let hit = cast((a, b));
        let scene = || format!("{earliest} {hit:?} {a:?} {delta} {b:?}");
        // A shape that starts in touch, or has no width, meets seams differently from loose parts.
        let is_apart = d3::distance(&a.shape, a.pose, &b.shape, b.pose) > 0.0;
        if !is_apart && setting.lattice {
            return;
        }
        let Some(hit) = hit else { return assert!(earliest > 1.0, "{}", scene()) };
        let late = f64::from((hit.time() - earliest) * -delta.dot(hit.normal().into()));
        assert!(late < 2.0 * setting.coarse(), "{}", scene());
        let raw = D3::cast_shape(a.placed(), delta, b.placed(), hit.time());
        assert_eq!(raw, D3::cast_shape(a.placed(), delta, b.placed(), 1.0));
        if !hit.started_inside() {
            let way = delta.as_dvec3() * f64::from(hit.time());
            let gap = crate::casts::gap_after(first.part(raw.unwrap().parts[0]), way, second.part(hit.part()));
            assert!(gap.abs() < setting.coarse(), "{gap} {}", scene());
            check_stop(setting, &hit, a, delta, b);
        }
    });
}

#[test]
fn a_point_in_a_compound_hits_what_it_enters_but_not_what_it_grazes() {
    let dots = Shape::compound(&[(Shape::point(), [0.0; 3]), (Shape::point(), [0.0, 5.0, 0.0])]).unwrap();
    let cube = Shape::cuboid(2.0, 2.0, 2.0).unwrap();
    let time =
        |shape: &Shape, y| d3::cast_shape(shape, [-3.0, y, 0.0], [4.0, 4.0, 0.0], &cube, [0.0; 3]).map(|it| it.time());
    assert_eq!([time(&Shape::point(), -1.0), time(&dots, -1.0), time(&dots, -1.5)], [Some(0.5), None, Some(0.5)]);
}

#[test]
fn a_sweep_stops_at_the_first_part() {
    for_all(25, |setting, rng| {
        let (a, b) = (assembly(setting, rng, 6.0).whole, assembly(setting, rng, 2.0).whole);
        check_sweep(setting, &a, setting.pose(rng, 2.0), &b, setting.pose(rng, 1.0));
    });
}

#[test]
fn bounds_and_reach_hold_every_part() {
    for_all(100, |setting, rng| {
        let Assembly { whole, parts } = assembly(setting, rng, 3.0);
        let height =
            |along: DVec3| parts.iter().flatten().map(|part| part.model.height(along)).fold(f64::MIN, f64::max);
        let (bounds, mut lines) = (whole.shape.bounds(whole.pose), Vec::new());
        for axis in DVec3::AXES {
            assert!((wide(bounds.max()).dot(axis) - height(axis)).abs() < setting.coarse());
            assert!((wide(bounds.min()).dot(axis) + height(-axis)).abs() < setting.coarse());
        }
        D3::trace(whole.placed(), &mut |from, to| lines.extend([from, to].map(|end| end.as_dvec3())));
        let reach = f64::from(D3::reach(&whole.shape)) + setting.coarse();
        assert!(!lines.is_empty() && lines.iter().all(|end| end.distance(wide(whole.pose.position())) <= reach));
    });
}

#[test]
fn a_scaled_shape_is_met_where_scaled_rays_meet_it() {
    for_all(300, |setting, rng| {
        let setting = Setting { centre: Vec3::ZERO, lattice: false, ..*setting };
        let Assembly { whole: Body { shape, pose, .. }, parts } = assembly(&setting, rng, 1.0);
        let shape = if rng.bool() { shape.offset(pose).unwrap() } else { shape };
        let sizes = if rng.bool() { Vec3::splat(2.5) } else { Vec3::new(0.5, 3.0, rng.choice([0.5, 2.0]).unwrap()) };
        let factors = sizes * Vec3::from([(); 3].map(|()| if rng.bool() { 1.0 } else { -1.0 }));
        // Ovals become hulls, and have a test of their own.
        let is_round = |part: &Body| part.model.radius > 0.0 || part.model.disc != DVec3::ZERO;
        if sizes.x != sizes.y && parts.iter().flatten().any(is_round) {
            return;
        }
        let scaled = shape.scaled(factors).unwrap();
        for (copy, factors) in [(scaled, factors), (shape.mirrored(), Vec3::new(-1.0, 1.0, 1.0))] {
            let origin = setting.vector(rng, 1.0).normalize() * 20.0 * setting.unit;
            let delta = (setting.vector(rng, 1.0) - origin) * 2.0;
            let before = d3::cast_ray(origin, delta, &shape, Pose::IDENTITY);
            let after = d3::cast_ray(origin * factors, delta * factors, &copy, Pose::IDENTITY);
            assert_eq!(before.map(|hit| hit.started_inside()), after.map(|hit| hit.started_inside()), "{shape:?}");
            assert!(before.zip(after).is_none_or(|(before, after)| (before.time() - after.time()).abs() < 1e-4));
        }
    });
}

#[test]
fn a_nested_compound_is_one_part() {
    let ball = Shape::sphere(1.0).unwrap();
    let pair = Shape::compound(&[(ball.clone(), [0.0; 3]), (ball.clone(), [3.0, 0.0, 0.0])]).unwrap();
    let row = Shape::compound(&[(pair, [0.0; 3]), (ball.clone(), [6.0, 0.0, 0.0])]).unwrap().offset(Vec3::X).unwrap();
    for (x, part) in [(1.0, 0), (4.0, 0), (7.0, 1)] {
        assert_eq!(d3::contact(&row, [0.0; 3], &ball, [x, 1.0, 0.0]).unwrap().part_a(), part);
        assert_eq!(d3::cast_ray([-x, 5.0, 0.0], [0.0, -9.0, 0.0], &row.mirrored(), [0.0; 3]).unwrap().part(), part);
    }
}

#[test]
fn turning_shapes_of_many_parts_first_touch_when_two_parts_do() {
    for_all(12, |setting, rng| {
        let (first, second) = (assembly(setting, rng, 8.0), assembly(setting, rng, 1.0));
        let (a, b, ends) = (&first.whole, &second.whole, [setting.pose(rng, 2.0), setting.pose(rng, 1.0)]);
        // Whole numbers graze, which loose parts judge differently.
        if setting.lattice || d3::overlaps(&a.shape, a.pose, &b.shape, b.pose) {
            return;
        }
        let time = |(a, b): (&Body, &Body)| {
            d3::time_of_impact(&a.shape, a.pose, ends[0], &b.shape, b.pose, ends[1]).map_or(2.0, |hit| hit.time())
        };
        let (found, expected) = (time((a, b)), first.pairs(&second).map(time).fold(2.0, f32::min));
        assert!(
            f64::from((found - expected).abs() * setting.unit) < 1e-4 * f64::from(setting.unit) + setting.coarse(),
            "{found} {expected}"
        );
    });
}

#[test]
fn neither_a_margin_nor_the_order_of_the_shapes_changes_an_overlap() {
    for_all(300, |setting, rng| {
        let (a, b) = (assembly(setting, rng, 2.0).whole, assembly(setting, rng, 1.0).whole);
        let Some(found) = a.contact(&b, 0.0).filter(|_| !(D3::is_convex(&a.shape) && D3::is_convex(&b.shape))) else {
            return;
        };
        let answer = |it: d3::Manifold| (wide(it.normal()), it.depth(), it.part_a(), it.part_b());
        for margin in [1e-6, 0.3] {
            assert_eq!(a.contact(&b, margin * setting.unit).map(answer), Some(answer(found)), "{a:?} {b:?}");
        }
        let swapped = b.contact(&a, 0.0).map(answer).map(|(normal, depth, b, a)| (-normal, depth, a, b));
        assert_eq!(swapped, Some(answer(found)), "{a:?} {b:?}");
    });
}

#[test]
fn a_margin_does_not_change_the_depth_of_a_rod_that_lies_in_a_wall() {
    let rng = &mut Rng::with_seed(1);
    let vertices = [[0.0; 3], [2.0, 0.0, 3.0], [-4.0, 0.0, 3.0], [0.0, 3.0, 0.0], [2.0, 3.0, 3.0], [0.0, -3.0, 0.0]];
    let mesh = Shape::mesh(&vertices, &[[0, 1, 2], [0, 1, 3], [1, 4, 3], [0, 5, 1]]).unwrap();
    for _ in 0..300 {
        let (shape, at) = (Shape::cuboid(0.0, 4.0, 0.0).unwrap(), Vec3::from(vertices[1]) * rng.f32());
        let [wall, rod] = [(mesh.clone(), Vec3::ZERO), (shape, at)].map(|(shape, at)| Body {
            shape,
            pose: at.into(),
            model: Model::of([]),
        });
        let depth = |margin| wall.contact(&rod, margin).map(|found| found.depth()).filter(|&depth| depth > 0.0);
        assert_eq!([depth(1e-6), depth(1e-3), depth(1.0)], [depth(0.0); 3], "{at}");
    }
}

#[test]
fn a_ray_meets_triangles_as_a_moving_point_does() {
    for_all(600, |setting, rng| {
        let b = assembly(setting, rng, 1.0).whole;
        let from = setting.centre + setting.vector(rng, 4.0);
        let to = setting.centre + setting.vector(rng, 2.0);
        // A sweep never takes the quick way.
        let plain = d3::time_of_impact(&Shape::point(), from, to, &b.shape, b.pose, b.pose);
        let hit = d3::cast_ray(from, to - from, &b.shape, b.pose);
        assert_eq!(hit.is_some(), plain.is_some(), "{from} {to} {b:?}");
        let Some((hit, plain)) = hit.zip(plain).filter(|_| !D3::is_convex(&b.shape)) else { return };
        assert!(
            hit.part() == plain.part() && wide(hit.normal()).distance(wide(plain.normal())) < 1e-4,
            "{hit:?} {plain:?}"
        );
        for (a, b) in [(hit.point(), plain.point()), (hit.position(), plain.position())] {
            assert!(wide(a).distance(wide(b)) < 4.0 * setting.coarse(), "{hit:?} {plain:?}");
        }
    });
}
