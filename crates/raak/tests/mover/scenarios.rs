//! Situations in which other movers failed, with the numbers of the reports. Each runs at several scales, near and
//! far from the origin, with y up and y down, and with a box, a circle and a capsule.

use crate::stage::{FORMS, Form, Point, assert_near, for_all};
use raak::{Body, BodyId, Moved, Mover, Shape, Tile, TileKind, World};

struct Scene {
    world: World,
    form: Form,
    /// What a length is multiplied by on each axis.
    scale: Point,
    origin: Point,
    mover: Mover,
}

/// `units` are the scales that turn the scene into metres and into pixels.
fn in_every_way(units: [f32; 2], test: impl Fn(&mut Scene)) {
    let places = [(1.0, [0.0, 0.0]), (-1.0, [0.0, 0.0]), (-1.0, [300.7, -811.3])];
    let cases = units.into_iter().flat_map(|unit| places.map(|place| FORMS.map(|form| (unit, place, form)))).flatten();
    for_all(cases, |(unit, (up, origin), form)| {
        let (scale, origin) = ([unit, unit * up], origin.map(|x: f32| x * unit));
        test(&mut Scene { world: World::new(), form, scale, origin, mover: Mover::default().up([0.0, up]) });
    });
}

const FROM_PIXELS: [f32; 2] = [1.0 / 16.0, 1.0];
const FROM_METRES: [f32; 2] = [1.0, 50.0];

impl Scene {
    fn scaled(&self, vector: Point) -> Point {
        [0, 1].map(|k| vector[k] * self.scale[k])
    }

    fn add(&mut self, body: Body, at: Point) -> BodyId {
        let at = self.scaled(at);
        self.world.insert(body.at([0, 1].map(|k| self.origin[k] + at[k]))).unwrap()
    }

    fn rect(&self, width: f32, height: f32) -> Shape {
        Shape::rect(width * self.scale[0], height * self.scale[0]).unwrap()
    }

    fn segment(&self, a: Point, b: Point) -> Body {
        Body::fixed(Shape::segment(self.scaled(a), self.scaled(b)).unwrap())
    }

    /// A circle is as wide as asked, and has its lowest point where the others do.
    fn add_hero(&mut self, [width, height]: Point, [x, y]: Point) -> BodyId {
        let (radius, arm) = (0.5 * width * self.scale[0], 0.5 * (height - width) * self.scale[0]);
        let (shape, y) = match self.form {
            Form::Box => (self.rect(width, height), y),
            Form::Circle => (Shape::circle(radius).unwrap(), y - 0.5 * (height - width)),
            Form::Capsule => (Shape::capsule([0.0, -arm], [0.0, arm], radius).unwrap(), y),
        };
        self.add(Body::new(shape), [x, y])
    }

    fn position(&self, id: BodyId) -> Point {
        let position = self.world.position(id).unwrap();
        [0, 1].map(|k| (position[k] - self.origin[k]) / self.scale[k])
    }

    /// Returns the move, and how far it went.
    fn tick(&mut self, id: BodyId, delta: Point) -> (Moved, Point) {
        let before = self.position(id);
        let moved = self.world.move_and_slide(id, self.scaled(delta), &self.mover).unwrap();
        self.world.step();
        (moved, [0, 1].map(|k| self.position(id)[k] - before[k]))
    }
}

#[test]
fn a_hundred_tiles_cost_no_speed_and_give_only_vertical_normals() {
    for is_map in [false, true] {
        in_every_way(FROM_PIXELS, |scene| {
            if is_map {
                let size = [16.0 * scene.scale[0]; 2];
                let map = Shape::tile_map([100, 1], size, &[TileKind::full()], &[Tile::new(0); 100]).unwrap();
                scene.add(Body::fixed(map), [0.0, if scene.scale[1] > 0.0 { -16.0 } else { 0.0 }]);
            } else {
                (0..100)
                    .for_each(|n| _ = scene.add(Body::fixed(scene.rect(16.0, 16.0)), [8.0 + 16.0 * n as f32, -8.0]));
            }
            let (hero, up) = (scene.add_hero([12.0, 24.0], [8.0, 12.0]), scene.scale[1].signum());
            for _ in 0..1000 {
                let (moved, _) = scene.tick(hero, [1.37, -0.5]);
                assert!(moved.is_grounded() && scene.world.contacts().count() > 0);
                moved.hits().iter().for_each(|hit| assert_near(hit.normal(), [0.0, up], 1e-6));
                scene.world.contacts_of(hero).for_each(|contact| assert_near(contact.normal(), [0.0, -up], 1e-6));
            }
            assert_near([scene.position(hero)[0]], [1378.0], 0.1);
        });
    }
}

#[test]
fn a_body_flush_with_a_wall_of_blocks_falls_the_whole_way() {
    in_every_way(FROM_PIXELS, |scene| {
        (0..40).for_each(|n| _ = scene.add(Body::fixed(scene.rect(16.0, 16.0)), [8.0, -16.0 * n as f32]));
        for fall in [3.0, 16.0] {
            let hero = scene.add_hero([16.0, 16.0], [-8.0, 0.0]);
            for _ in 0..(600.0 / fall) as usize {
                let (moved, gain) = scene.tick(hero, [2.0, -fall]);
                assert_near(gain, [0.0, -fall], 2e-3);
                assert!(!moved.is_grounded());
            }
            scene.world.remove(hero);
        }
    });
}

#[test]
fn a_body_pushed_into_a_wedge_rests_and_never_moves_again() {
    in_every_way(FROM_PIXELS, |scene| {
        [50.0, -50.0].into_iter().for_each(|y| _ = scene.add(scene.segment([0.0, 0.0], [100.0, y]), [0.0; 2]));
        let hero = scene.add_hero([16.0, 16.0], [60.0, 5.0]);
        (0..60).for_each(|_| _ = scene.tick(hero, [-1.33, 0.0]));
        assert_near(scene.position(hero), [if scene.form == Form::Box { 24.0 } else { 17.8885 }, 0.0], 0.01);
        (0..200).for_each(|_| assert_eq!(scene.tick(hero, [-1.33, 0.0]).1, [0.0; 2]));
    });
}

#[test]
fn a_wall_takes_no_speed_along_it() {
    in_every_way(FROM_METRES, |scene| {
        scene.add(Body::fixed(scene.rect(1.0, 200.0)), [5.5, 0.0]);
        for mover in [scene.mover, Mover::default(), Mover::top_down()] {
            scene.mover = mover;
            let hero = scene.add_hero([1.0, 1.0], [4.0, 0.0]);
            (0..1000).for_each(|_| assert_near([scene.tick(hero, [0.1, 0.05]).1[1]], [0.05], 2e-4));
            assert_near([scene.position(hero)[0]], [4.5], 1e-3);
            scene.world.remove(hero);
        }
    });
}

#[test]
fn a_flat_floor_takes_no_speed_and_always_grounds() {
    in_every_way(FROM_METRES, |scene| {
        scene.add(Body::fixed(scene.rect(10_020.0, 1.0)), [5000.0, -0.5]);
        let hero = scene.add_hero([1.0, 1.0], [0.0, 0.5]);
        for _ in 0..10_000 {
            let (moved, gain) = scene.tick(hero, [0.05, -0.1]);
            assert_near([gain[0]], [0.05], 2e-4);
            assert!(moved.is_grounded() && scene.world.ended().count() == 0);
        }
    });
}

#[test]
fn far_from_the_origin_a_walk_loses_only_the_rounding_of_its_position() {
    in_every_way(FROM_METRES, |scene| {
        for far in [1e4, -1e5] {
            scene.world.clear();
            (0..40).for_each(|n| _ = scene.add(Body::fixed(scene.rect(1.0, 1.0)), [far + n as f32, far - 0.5]));
            let hero = scene.add_hero([1.0, 2.0], [far + 1.0, far + 1.5]);
            (0..10).for_each(|_| _ = scene.tick(hero, [0.0, -0.1]));
            for _ in 0..300 {
                let before = scene.world.position(hero).unwrap();
                let (moved, gain) = scene.tick(hero, [0.11, -0.1]);
                assert_eq!(moved.position()[0], before[0] + 0.11 * scene.scale[0], "{far} {moved:?}");
                assert!(moved.is_grounded() && gain[1].abs() < 5e-7 * far.abs(), "{far} {gain:?} {moved:?}");
            }
        }
    });
}

#[test]
fn a_body_sunk_into_a_floor_of_boxes_rises_against_its_gravity() {
    in_every_way(FROM_PIXELS, |scene| {
        for [x, y] in (0..30).map(|n| [n % 10, n / 10].map(|k| 8.0 + 16.0 * k as f32)) {
            scene.add(Body::fixed(scene.rect(16.0, 16.0)), [x, -y]);
        }
        for (size, x, depth) in [[16.0, 16.0], [12.0, 24.0], [8.0, 8.0]].into_iter().flat_map(|size| {
            [72.0, 75.0, 79.0, 80.0]
                .into_iter()
                .flat_map(move |x| [0.5, 4.0, 7.0, 11.0, 16.0].map(|depth| (size, x, depth)))
        }) {
            let hero = scene.add_hero(size, [x, 0.5 * size[1] - depth]);
            let rest = scene.position(hero)[1] + depth;
            for _ in 0..20 {
                let (_, [x, y]) = scene.tick(hero, [0.0, -0.5]);
                assert!(x.hypot(y) <= 0.5 * size[0] + 0.51, "{size:?} {depth} went {x}, {y}");
            }
            let end = scene.position(hero);
            assert!((end[1] - rest).abs() < 0.01 && (end[0] - x).abs() < 8.0, "{size:?} {x} {depth} ends at {end:?}");
            scene.world.remove(hero);
        }
    });
}

#[test]
fn a_fall_onto_the_end_of_a_one_way_platform_always_lands() {
    in_every_way(FROM_PIXELS, |scene| {
        let up = scene.scaled([0.0, 1.0]);
        scene.add(Body::fixed(scene.rect(64.0, 4.0)).one_way(up), [32.0, -2.0]);
        for fall in (1..=200).step_by(7).map(|tenths| 0.1 * tenths as f32).chain([20.0]) {
            let hero = scene.add_hero([16.0, 32.0], [if scene.form == Form::Box { 71.9 } else { 63.9 }, 37.0]);
            let start = scene.position(hero);
            assert!(
                (0..(25.0 / fall) as usize + 2)
                    .map(|_| scene.tick(hero, [0.0, -fall]).0.is_grounded())
                    .fold(false, |_, it| it)
            );
            assert_near(scene.position(hero), [start[0], start[1] - 21.0], 0.01);
            scene.world.remove(hero);
        }
    });
}

#[test]
fn crossing_the_joint_of_two_one_way_slopes_never_sinks() {
    in_every_way(FROM_PIXELS, |scene| {
        for (a, b) in [([0.0, 0.0], [16.0, 16.0]), ([16.0, 16.0], [32.0, 32.0])] {
            scene.add(scene.segment(a, b).one_way(scene.scaled([0.0, 1.0])), [0.0; 2]);
        }
        let hero = scene.add_hero([8.0, 16.0], [12.0, 40.0]);
        scene.tick(hero, [0.0, -50.0]);
        let height = |scene: &Scene| scene.position(hero)[1] - scene.position(hero)[0];
        let (rest, mut rng) = (height(scene), fastrand::Rng::with_seed(1));
        for way in [1.0, -1.0].into_iter().cycle().take(1000) {
            let delta = [way * (1.0 + 3.0 * rng.f32()), -0.1 - 2.0 * rng.f32()];
            while (scene.position(hero)[0] - 13.0) * way < 2.0 {
                let (moved, gain) = scene.tick(hero, delta);
                assert!(moved.is_grounded() && gain[0] * way > 0.5, "{delta:?} {gain:?} {moved:?}");
                assert_near([height(scene)], [rest], 0.01);
            }
        }
    });
}

#[test]
fn gravity_alone_never_moves_a_body_sideways_on_a_slope() {
    in_every_way(FROM_METRES, |scene| {
        for degrees in (5..=40).step_by(5) {
            scene.world.clear();
            let rise = 20.0 * (degrees as f32).to_radians().tan();
            let wedge = [[-20.0, -rise], [20.0, -rise], [20.0, rise]].map(|point| scene.scaled(point));
            scene.add(Body::fixed(Shape::polygon(&wedge).unwrap()), [0.0; 2]);
            let hero = scene.add_hero([1.0, 2.0], [0.3, 3.0]);
            for tick in 0..600 {
                let (moved, gain) = scene.tick(hero, [0.0, -0.2]);
                assert!(gain[0] == 0.0 && (tick < 20 || (gain[1] == 0.0 && moved.is_grounded())), "{degrees} {gain:?}");
            }
        }
    });
}
