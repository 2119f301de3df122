//! Offset, scaled and mirrored shapes, against copies that are built from the mapped points.

use crate::model::{Body, Model, Setting, for_all, scatter, wide};
use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, Vec3};
use raak_narrow::d3::{self, Pose, Shape};

/// A shape, and how to build it anew under a map.
pub struct Recipe {
    pub shape: Shape,
    bake: Box<dyn Fn(DAffine3) -> Shape>,
}

fn mapped(points: &[Vec3], map: DAffine3) -> Vec<Vec3> {
    points.iter().map(|point| map.transform_point3(point.as_dvec3()).as_vec3()).collect()
}

fn affine(pose: &Pose) -> DAffine3 {
    let turn = DQuat::from_array(pose.rotation().map(f64::from)).normalize();
    DAffine3::from_rotation_translation(turn, wide(pose.position()))
}

impl Recipe {
    pub fn any(setting: &Setting, rng: &mut Rng) -> Self {
        let mut recipe = match rng.u8(..3) {
            0 => Self::solid(setting, rng, 2),
            kind => Self::surface(setting, rng, kind == 1),
        };
        recipe.place(setting, rng);
        recipe
    }

    fn solid(setting: &Setting, rng: &mut Rng, nesting: u32) -> Self {
        if nesting > 0 && rng.bool() {
            let part = |_| {
                let mut part = Self::solid(setting, rng, nesting - 1);
                part.place(setting, rng);
                (part, setting.pose(rng, 2.0))
            };
            let parts: Vec<_> = (0..3).map(part).collect();
            let shape = Shape::compound(&parts.iter().map(|(it, pose)| (it.shape.clone(), *pose)).collect::<Vec<_>>());
            let bake = move |map| {
                let baked = parts.iter().map(|(part, pose)| ((part.bake)(map * affine(pose)), Pose::IDENTITY));
                Shape::compound(&baked.collect::<Vec<_>>()).unwrap()
            };
            return Self { shape: shape.unwrap(), bake: Box::new(bake) };
        }
        let (shape, points): (_, Vec<_>) = if rng.bool() {
            let points: Vec<_> = (0..rng.usize(3..12)).map(|_| setting.vector(rng, 1.0)).collect();
            (Shape::hull(&points), points)
        } else {
            let size = setting.vector(rng, 2.0).abs() * Vec3::from([(); 3].map(|()| f32::from(rng.u8(..8) > 0)));
            let corner = |k: u8| size * Vec3::from([1, 2, 4].map(|bit| if k & bit == 0 { -0.5 } else { 0.5 }));
            (Shape::cuboid(size.x, size.y, size.z), (0..8).map(corner).collect())
        };
        Self { shape: shape.unwrap(), bake: Box::new(move |map| Shape::hull(&mapped(&points, map)).unwrap()) }
    }

    fn surface(setting: &Setting, rng: &mut Rng, is_field: bool) -> Self {
        let (columns, step) = (rng.u32(2..8), 0.5 * setting.unit);
        let vertex =
            |k| Vec3::new((k % columns) as f32 * step, setting.vector(rng, 0.5).y, (k / columns) as f32 * step);
        let vertices: Vec<_> = (0..columns * 6).map(vertex).collect();
        let cells = (0..columns * 5).filter(|k| k % columns + 1 < columns);
        let halves = |k| [[k, k + columns + 1, k + 1], [k, k + columns, k + columns + 1]];
        let triangles: Vec<_> = cells.flat_map(halves).collect();
        let shape = match is_field {
            true => Shape::height_field(&Vec::from_iter(vertices.iter().map(|it| it.y)), columns as usize, [step; 2]),
            false => Shape::mesh(&vertices, &triangles),
        };
        let bake = move |map| Shape::mesh(&mapped(&vertices, map), &triangles).unwrap();
        Self { shape: shape.unwrap(), bake: Box::new(bake) }
    }

    /// Offsets, scales and mirrors it a few times.
    fn place(&mut self, setting: &Setting, rng: &mut Rng) {
        for _ in 0..rng.u8(..4) {
            let (pose, signs) = (setting.pose(rng, 1.0), scatter(rng, 1.0).signum());
            let factors = signs * if rng.bool() { Vec3::splat(0.7 + rng.f32()) } else { scatter(rng, 0.4) + 1.0 };
            let (shape, step) = match rng.u8(..4) {
                0 => (self.shape.mirrored(), DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))),
                1 => (self.shape.offset(pose).unwrap(), affine(&pose)),
                _ => (self.shape.scaled(factors).unwrap(), DAffine3::from_scale(factors.as_dvec3())),
            };
            let bake = std::mem::replace(&mut self.bake, Box::new(|_| Shape::point()));
            *self = Self { shape, bake: Box::new(move |map| bake(map * step)) };
        }
    }
}

#[test]
fn a_placed_shape_answers_as_a_baked_copy_does() {
    for_all(120, |setting, rng| {
        let setting = Setting { centre: Vec3::ZERO, lattice: false, ..*setting };
        let (recipe, pose, other) = (Recipe::any(&setting, rng), setting.pose(rng, 1.0), setting.body(rng, 4.0));
        let shapes = [recipe.shape.clone(), (recipe.bake)(DAffine3::IDENTITY)];
        let [placed, baked] = shapes.map(|shape| Body { shape, pose, model: Model::of([]) });
        let scene = || format!("{placed:?} {other:?}");
        let is_near = |a: f32, b: f32| (a - b).abs() <= 3e-5 * setting.unit;

        let bounds = [&placed, &baked].map(|it| it.shape.bounds(pose)).map(|it| [it.min(), it.max()].concat());
        assert!(bounds[0].iter().zip(&bounds[1]).all(|(&a, &b)| is_near(a, b)), "{bounds:?} {}", scene());
        let [a, b] = [&placed, &baked].map(|it| d3::distance(&it.shape, pose, &other.shape, other.pose));
        assert!(is_near(a, b), "{a} {b} {}", scene());

        let aim = Vec3::from_slice(&bounds[1]).midpoint(Vec3::from_slice(&bounds[1][3..])) + setting.vector(rng, 0.5);
        let delta = (aim - Vec3::from(other.pose.position())) * 2.0;
        for mover in [Shape::point(), other.shape.clone()] {
            let [a, b] = [&placed, &baked].map(|it| d3::cast_shape(&mover, other.pose, delta, &it.shape, pose));
            assert_eq!(
                a.map(|hit| hit.started_inside()),
                b.map(|hit| hit.started_inside()),
                "{a:?} {b:?} {delta} {mover:?} {}",
                scene()
            );
            let Some((a, b)) = a.zip(b).filter(|(a, _)| !a.started_inside()) else { continue };
            assert!(is_near((a.time() - b.time()) * delta.dot(b.normal().into()), 0.0), "{a:?} {b:?} {}", scene());
            if mover == Shape::point() {
                assert!(a.part() == b.part() && wide(a.normal()).distance(wide(b.normal())) < 1e-2, "{a:?} {b:?}");
                continue;
            }
            // A little further on, each way out must be about as short, and its points must lie on both shapes.
            let sunk = Vec3::from(b.position()) - Vec3::from(b.normal()) * (2e-3 * setting.unit);
            let sunk = Body { pose: Pose::new(sunk, other.pose.rotation()), ..other.clone() };
            let [Some(a), Some(b)] = [&placed, &baked].map(|it| it.contact(&sunk, 0.1 * setting.unit)) else {
                panic!()
            };
            assert!((a.depth() - b.depth()).abs() < 1e-3 * setting.unit, "{a:?} {b:?} {}", scene());
            for point in a.points() {
                let off = |it: &Body| d3::distance(&it.shape, it.pose, &Shape::point(), point.position());
                assert!(off(&baked).max(off(&sunk)) <= point.depth().abs() + 1e-4 * setting.unit, "{a:?} {}", scene());
            }
        }
    });
}

#[test]
fn an_oval_is_met_within_a_hundredth_of_where_the_round_shape_is() {
    for_all(150, |setting, rng| {
        let setting = Setting { centre: Vec3::ZERO, lattice: false, ..*setting };
        let (body, factors) = (setting.body(rng, 1.0), (scatter(rng, 0.7) + 1.0) * scatter(rng, 1.0).signum());
        let whole = if rng.bool() { body.shape.offset(body.pose) } else { Shape::compound(&[(body.shape, body.pose)]) };
        let (oval, model) = (whole.unwrap().scaled(factors).unwrap(), body.model);
        let allowed = 0.01 * (model.radius + model.disc.length()) + 4.0 * setting.fine();
        let centre = (model.points.iter().sum::<DVec3>() / model.points.len() as f64).as_vec3() * factors;
        let from = centre + setting.vector(rng, 1.0).normalize() * 9.0 * setting.unit;
        let nearest = d3::closest_points(&oval, Pose::IDENTITY, &Shape::point(), from).unwrap().point_a();
        let hit = d3::cast_ray(from, centre - from, &oval, Pose::IDENTITY);
        assert!(hit.is_some() || !d3::contains_point(&oval, Pose::IDENTITY, centre), "{oval:?}");
        for point in hit.map(|hit| hit.point()).into_iter().chain([nearest]) {
            let gap = model.gap_to(wide(point) / factors.as_dvec3());
            assert!((-allowed..=8.0 * setting.fine()).contains(&gap), "{gap} {oval:?}");
        }
    });
}

#[test]
fn undoing_a_mirror_or_a_scale_gives_the_shape_back() {
    for_all(40, |setting, rng| {
        let shape = Recipe::any(&Setting { centre: Vec3::ZERO, ..*setting }, rng).shape;
        assert_eq!(shape.mirrored().mirrored(), shape);
        assert_eq!(shape.scaled([-4.0; 3]).unwrap().scaled([-0.25; 3]).unwrap(), shape);
    });
}
