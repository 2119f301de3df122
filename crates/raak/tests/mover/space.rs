//! The same mover in three dimensions.

use crate::stage::{assert_near, for_all};
use raak::d3::{Body, BodyId, Moved, Mover, Shape, World};

type Point = [f32; 3];

#[derive(Clone, Copy, Debug)]
enum Ground {
    Cubes,
    Mesh,
    Field,
}

/// Tests give and read metres. The hero is 0.6 wide and, unless it is a sphere, 1.8 high.
struct Stage {
    world: World,
    hero: BodyId,
    ground: Ground,
    unit: f32,
    origin: Point,
    half_height: f32,
}

const ANY_GROUND: &[Ground] = &[Ground::Cubes, Ground::Mesh, Ground::Field];
const SURFACES: &[Ground] = &[Ground::Mesh, Ground::Field];

fn on(grounds: &[Ground], test: impl Fn(&mut Stage)) {
    let places = [(1.0, [0.0; 3]), (32.0, [0.0; 3]), (1.0, [-310.3, 120.7, 205.1])];
    let forms = ["box", "sphere", "capsule", "cylinder"];
    let cases = places.into_iter().flat_map(|place| {
        forms.into_iter().flat_map(move |form| grounds.iter().map(move |&ground| (place, form, ground)))
    });
    for_all(cases, |((unit, origin), form, ground)| {
        let (shape, half_height) = match form {
            "box" => (Shape::cuboid(0.6 * unit, 1.8 * unit, 0.6 * unit), 0.9),
            "sphere" => (Shape::sphere(0.3 * unit), 0.3),
            "capsule" => (Shape::capsule([0.0, -0.6 * unit, 0.0], [0.0, 0.6 * unit, 0.0], 0.3 * unit), 0.9),
            _ => (Shape::cylinder(0.3 * unit, 1.8 * unit), 0.9),
        };
        let mut world = World::new();
        let hero = world.insert(Body::new(shape.unwrap())).unwrap();
        test(&mut Stage { world, hero, ground, unit, origin, half_height });
    });
}

impl Stage {
    fn place(&self, point: Point) -> Point {
        [0, 1, 2].map(|k| self.origin[k] + point[k] * self.unit)
    }

    /// Twice the documented skin.
    fn slack(&self) -> f32 {
        2.0 * (4.0 * f32::EPSILON * (self.origin[0].abs() + 32.0)).max(0.6 / 8192.0)
    }

    fn add_block(&mut self, min: Point, max: Point) -> BodyId {
        let [x, y, z] = [0, 1, 2].map(|k| (max[k] - min[k]) * self.unit);
        let centre = self.place([0, 1, 2].map(|k| 0.5 * (min[k] + max[k])));
        self.world.insert(Body::fixed(Shape::cuboid(x, y, z).unwrap()).at(centre)).unwrap()
    }

    /// 16 by 16 unit quads.
    fn lay(&mut self, height: impl Fn(f32, f32) -> f32) {
        let corners = (0..17 * 17).map(|n| [(n % 17) as f32, (n / 17) as f32]);
        let vertices: Vec<Point> = corners.map(|[x, z]| [x, height(x, z), z].map(|c| c * self.unit)).collect();
        let cells = (0..16 * 16).map(|n| n / 16 * 17 + n % 16);
        let shape = match self.ground {
            Ground::Cubes => {
                return cells.map(|n| [(n % 17) as f32, (n / 17) as f32]).for_each(|[x, z]| {
                    self.add_block([x, height(x, z) - 1.0, z], [x + 1.0, height(x, z), z + 1.0]);
                });
            }
            Ground::Mesh => {
                let triangles: Vec<_> = cells.flat_map(|n| [[n, n + 17, n + 1], [n + 1, n + 17, n + 18]]).collect();
                Shape::mesh(&vertices, &triangles)
            }
            Ground::Field => {
                Shape::height_field(&vertices.iter().map(|v| v[1]).collect::<Vec<_>>(), 17, [self.unit; 2])
            }
        };
        self.world.insert(Body::fixed(shape.unwrap()).at(self.origin)).unwrap();
    }

    fn put(&mut self, [x, y, z]: Point) {
        self.world.teleport(self.hero, self.place([x, y + self.half_height, z])).unwrap();
    }

    fn feet(&self) -> Point {
        let position = self.world.position(self.hero).unwrap();
        let [x, y, z] = [0, 1, 2].map(|k| (position[k] - self.origin[k]) / self.unit);
        [x, y - self.half_height, z]
    }

    fn tick(&mut self, delta: Point, mover: &Mover) -> Moved {
        let moved = self.world.move_and_slide(self.hero, delta.map(|x| x * self.unit), mover).unwrap();
        self.world.step();
        moved
    }

    #[track_caller]
    fn walk_level(&mut self, delta: Point) {
        let (before, moved) = (self.feet(), self.tick(delta, &Mover::default()));
        assert_near(self.feet(), [before[0] + delta[0], 0.0, before[2] + delta[2]], self.slack());
        assert!(moved.is_grounded() && !moved.is_at_wall(), "{before:?} {moved:?}");
        moved.hits().iter().for_each(|hit| assert_near(hit.normal(), [0.0, 1.0, 0.0], 1e-4));
        assert_ne!(self.world.contacts().count(), 0);
        self.world.contacts_of(self.hero).for_each(|contact| assert_near(contact.normal(), [0.0, -1.0, 0.0], 1e-4));
    }
}

#[test]
fn a_floor_of_quads_keeps_the_height_constant_and_no_normal_is_sideways() {
    on(ANY_GROUND, |stage| {
        stage.lay(|_, _| 0.0);
        for (start, delta) in [([1.0, 1.0], [0.1, 0.07]), ([15.0, 15.0], [-0.1, -0.1]), ([1.0, 5.3], [0.1, 0.0])] {
            stage.put([start[0], 0.0, start[1]]);
            (0..130).for_each(|_| stage.walk_level([delta[0], -0.01, delta[1]]));
        }
    });
}

#[test]
fn pacing_on_a_wide_box_is_always_grounded_and_never_flickers() {
    on(&[Ground::Cubes], |stage| {
        stage.add_block([-15.0, -1.0, -15.0], [15.0, 0.0, 15.0]);
        stage.put([-12.0, 0.0, 0.4]);
        for tick in 0..640 {
            stage.walk_level([if tick / 80 % 2 == 0 { 0.3 } else { -0.3 }, -0.16, 0.0]);
            assert_eq!(stage.world.began().count(), usize::from(tick == 0));
        }
    });
}

#[test]
fn a_walker_slides_along_a_wall_of_cubes_and_rests_in_the_corner() {
    on(ANY_GROUND, |stage| {
        stage.lay(|_, _| 0.0);
        for [y, z] in (0..16).map(|n| [(n % 2) as f32, (n / 2) as f32]) {
            stage.add_block([5.0, y, z], [6.0, y + 1.0, z + 1.0]);
        }
        stage.add_block([0.0, 0.0, 7.0], [5.0, 3.0, 8.0]);
        stage.put([4.0, 0.0, 1.0]);
        for tick in 0..150 {
            let (before, moved) = (stage.feet(), stage.tick([0.1, -0.1, 0.05], &Mover::default()));
            assert_near(stage.feet(), [(before[0] + 0.1).min(4.7), 0.0, (before[2] + 0.05).min(6.7)], stage.slack());
            assert!(
                moved.is_grounded() && (tick < 120 || (stage.feet() == before && stage.world.began().count() == 0))
            );
        }
    });
}

#[test]
fn nothing_creeps_on_a_slope() {
    on(SURFACES, |stage| {
        stage.lay(|x, z| 0.5 * x - 0.4 * z);
        for [x, z] in [[8.0, 8.0], [4.5, 4.5], [3.3, 7.1], [9.7, 2.3]] {
            stage.put([x, 0.5 * x - 0.4 * z + 1.0, z]);
            let start = stage.feet();
            for tick in 0..30 {
                let (before, moved) = (stage.feet(), stage.tick([0.0, -0.2, 0.0], &Mover::default()));
                assert_eq!([stage.feet()[0], stage.feet()[2]], [start[0], start[2]]);
                assert!(tick < 6 || (moved.is_grounded() && stage.feet() == before));
            }
        }
    });
}

#[test]
fn a_walker_stays_on_rolling_ground_and_keeps_its_heading() {
    on(SURFACES, |stage| {
        stage.lay(|x, z| 0.5 * (0.9 * x).sin() + 0.4 * (1.1 * z).cos());
        for (start, [x, z]) in [([1.0, 1.5], [0.1, 0.07]), ([15.0, 8.0], [-0.11, 0.0])] {
            stage.put([start[0], 3.0, start[1]]);
            stage.tick([0.0, -9.0, 0.0], &Mover::default());
            for _ in 0..120 {
                let (before, moved) = (stage.feet(), stage.tick([x, -0.02, z], &Mover::default()));
                let gain = [0, 2].map(|k| stage.feet()[k] - before[k]);
                let share = gain[0] / x;
                assert!(moved.is_grounded() && share > 0.75, "{before:?} {share} {moved:?}");
                assert_near(gain, [x * share, z * share], 4.0 * stage.slack());
            }
        }
    });
}

#[test]
fn a_walker_takes_low_steps_at_an_angle_and_not_high_ones() {
    on(ANY_GROUND, |stage| {
        stage.lay(|_, _| 0.0);
        for (x, top) in [(3.0, 0.25), (4.0, 0.5), (5.0, 0.75), (7.0, 1.1)] {
            stage.add_block([x, 0.0, 0.0], [9.0, top, 16.0]);
        }
        stage.put([1.0, 0.0, 1.0]);
        for _ in 0..120 {
            let moved = stage.tick([0.07, -0.05, 0.04], &Mover::default().step_height(0.3 * stage.unit));
            assert!(moved.is_grounded(), "{:?}", stage.feet());
        }
        assert_near([stage.feet()[0], stage.feet()[1]], [6.7, 0.75], stage.slack());
    });
}

#[test]
fn a_slow_walker_takes_a_step_while_it_leans_on_an_overhanging_wall() {
    on(&[Ground::Cubes], |stage| {
        stage.add_block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]);
        stage.add_block([0.0, 0.0, -9.0], [9.0, 0.25, 9.0]);
        let corners = [[-9.0, 0.0, 1.0], [9.0, 0.0, 1.0], [9.0, 5.0, 0.0], [-9.0, 5.0, 0.0]];
        let wall = Shape::mesh(&corners.map(|it| it.map(|x| x * stage.unit)), &[[0, 1, 2], [0, 2, 3]]);
        stage.world.insert(Body::fixed(wall.unwrap()).at(stage.origin)).unwrap();
        stage.put([-0.5, 0.0, 0.2]);
        let mover = Mover::default().step_height(0.3 * stage.unit);
        assert!((0..120).all(|_| stage.tick([0.01, -0.005, 0.01], &mover).is_grounded()));
        assert!(stage.feet()[0] > 0.3, "{:?}", stage.feet());
    });
}

#[test]
fn a_slow_walker_goes_down_a_step_while_it_leans_on_a_receding_wall() {
    on(&[Ground::Cubes], |stage| {
        stage.add_block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]);
        stage.add_block([-9.0, 0.0, -9.0], [0.0, 0.25, 9.0]);
        let corners = [[-9.0, 0.0, 0.5], [9.0, 0.0, 0.5], [9.0, 5.0, 1.0], [-9.0, 5.0, 1.0]];
        let wall = Shape::mesh(&corners.map(|it| it.map(|x| x * stage.unit)), &[[0, 1, 2], [0, 2, 3]]);
        stage.world.insert(Body::fixed(wall.unwrap()).at(stage.origin)).unwrap();
        stage.put([-0.2, 0.25, 0.1]);
        let mover = Mover::default().step_height(0.3 * stage.unit);
        assert!((0..120).all(|_| stage.tick([0.01, -0.005, 0.01], &mover).is_grounded()));
        assert!(stage.feet()[0] > 0.6, "{:?}", stage.feet());
    });
}

#[test]
fn a_platform_carries_and_a_press_crushes() {
    on(&[Ground::Cubes], |stage| {
        let lift = stage.add_block([-2.0, -1.0, -2.0], [2.0, 0.0, 2.0]);
        let roof = 2.0 * stage.half_height + 1.05;
        stage.add_block([-9.0, roof, -9.0], [9.0, roof + 0.1, 9.0]);
        stage.put([0.0; 3]);
        for tick in 0..13 {
            let way = [0.2, 0.1, -0.1].map(|x| x * tick as f32);
            stage.world.set_position(lift, stage.place([way[0], way[1] - 0.5, way[2]])).unwrap();
            assert_eq!(stage.tick([0.0, -0.1, 0.0], &Mover::default()).is_crushed(), tick > 10);
            assert_near([stage.feet()[1]], [way[1].min(1.05)], stage.slack());
            if tick <= 10 {
                assert_near(stage.feet(), way, stage.slack());
            }
        }
    });
}

#[test]
fn a_body_as_wide_as_a_corridor_walks_down_it() {
    on(ANY_GROUND, |stage| {
        stage.lay(|_, _| 0.0);
        for x in [3.0, 4.0, 5.0] {
            stage.add_block([x, 0.0, 1.0], [x + 1.0, 3.0, 2.1]);
            stage.add_block([x, 0.0, 2.7], [x + 1.0, 3.0, 4.0]);
        }
        stage.put([1.0, 0.0, 2.4]);
        for _ in 0..70 {
            let (before, moved) = (stage.feet(), stage.tick([0.1, -0.1, 0.0], &Mover::default()));
            assert_near(stage.feet(), [before[0] + 0.1, 0.0, 2.4], stage.slack());
            assert!(moved.is_grounded() && !moved.is_crushed());
        }
    });
}
