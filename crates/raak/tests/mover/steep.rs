//! Steep faces and steps in space, at several headings.

use crate::stage::{assert_near, for_all};
use raak::d3::{Body, BodyId, Moved, Mover, Pose, Shape, World};

type Point = [f32; 3];

/// Tests give and read metres, before the level is turned. The hero is 0.7 by 1.8.
struct Stage {
    world: World,
    hero: BodyId,
    turn: Pose,
}

fn in_every_way(test: impl Fn(&mut Stage)) {
    for_all(
        [0.0, 0.4, 2.5].into_iter().flat_map(|heading| (0..3).map(move |form| (heading, form))),
        |(heading, form)| {
            let shapes = [
                Shape::cuboid(0.7, 1.8, 0.7),
                Shape::capsule([0.0, -0.55, 0.0], [0.0, 0.55, 0.0], 0.35),
                Shape::cylinder(0.35, 1.8),
            ];
            let mut world = World::new();
            let hero = world.insert(Body::new(shapes[form].clone().unwrap())).unwrap();
            test(&mut Stage { world, hero, turn: Pose::from_axis_angle([0.0; 3], [0.0, 1.0, 0.0], heading) });
        },
    );
}

const FLOOR: [Point; 3] = [[-90.0, 0.0, -90.0], [0.0, 0.0, 90.0], [90.0, 0.0, -90.0]];

impl Stage {
    /// Replaces the level, and puts the hero's feet somewhere.
    fn set(&mut self, shapes: impl IntoIterator<Item = Shape>, [x, y, z]: Point) {
        let old: Vec<_> = self.world.records().map(|record| record.id()).filter(|&id| id != self.hero).collect();
        old.into_iter().for_each(|id| _ = self.world.remove(id));
        shapes.into_iter().for_each(|shape| _ = self.world.insert(Body::fixed(shape).pose(self.turn)).unwrap());
        self.world.teleport(self.hero, self.turn.to_world([x, y + 0.9, z])).unwrap();
    }

    fn feet(&self) -> Point {
        let [x, y, z] = self.turn.to_local(self.world.position(self.hero).unwrap());
        [x, y - 0.9, z]
    }

    /// Also gives the upward speed that is left.
    fn tick(&mut self, delta: Point, mover: &Mover) -> (Moved, f32) {
        let delta = self.turn.to_world(delta);
        let moved = self.world.move_and_slide(self.hero, delta, mover).unwrap();
        self.world.step();
        let rise = moved.slide(delta)[1];
        (moved, rise)
    }
}

fn mesh(triangles: &[[Point; 3]]) -> Shape {
    let indices: Vec<_> = (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    Shape::mesh(triangles.as_flattened(), &indices).unwrap()
}

fn block(min: Point, max: Point, bend: impl Fn(Point) -> Point) -> Shape {
    let corner = |n: usize| bend([0, 1, 2].map(|k| if n >> k & 1 == 0 { min[k] } else { max[k] }));
    Shape::hull(&(0..8).map(corner).collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_pit_of_any_number_of_steep_sides_is_ground() {
    in_every_way(|stage| {
        for sides in 3..9 {
            let rim = |k: u32| (std::f32::consts::TAU * k as f32 / sides as f32).sin_cos();
            let faces =
                (0..sides).map(|k| [(0.0, 0.0), rim(k), rim(k + 1)].map(|(x, z)| [3.0 * x, 5.0 * x.hypot(z), 3.0 * z]));
            stage.set([mesh(&faces.collect::<Vec<_>>())], [0.3, 3.0, 0.1]);
            let moves: Vec<_> = (0..90).map(|_| stage.tick([0.0, -0.1, 0.0], &Mover::default()).0).collect();
            assert!(moves[80..].iter().all(|it| it.is_grounded() && it.position() == moves[80].position()), "{sides}");
        }
    });
}

#[test]
fn neither_a_steep_face_nor_a_crease_of_two_adds_to_a_run_or_a_jump() {
    in_every_way(|stage| {
        for degrees in [49.0f32, 60.0, 80.0] {
            let top = [20.0, 20.0 * degrees.to_radians().tan(), 20.0];
            let level = mesh(&[FLOOR, [[-20.0, 0.0, 0.0], top, [0.0; 3]], [[0.0; 3], top, [0.0, 0.0, -20.0]]]);
            for (stick, jump) in [([0.1, 0.1], 0.0), ([0.1, 0.1], 0.12), ([0.0, 0.15], 0.12), ([0.6, 0.2], 0.12)] {
                stage.set([level.clone()], [-0.9, 0.0, -0.6]);
                let (mut rise, mut free, mut peak) = (jump, jump, 0.0);
                for _ in 0..360 {
                    free -= 0.006;
                    peak += f32::max(free, 0.0);
                    rise = stage.tick([stick[0], rise - 0.006, stick[1]], &Mover::default()).1;
                    assert!(stage.feet()[1] <= peak + 1e-3 && rise <= free.max(0.0) + 1e-6, "{degrees} {stick:?}");
                }
                assert!(stage.tick([stick[0], -0.006, stick[1]], &Mover::default()).0.is_grounded());
            }
        }
    });
}

#[test]
fn stairs_are_climbed_at_any_speed_along_a_wall_that_is_upright_or_leans() {
    in_every_way(|stage| {
        for (lean, tilt, speed) in
            [(0.0, 0.0, 0.1), (0.0, 0.2, 0.004), (-0.2, 0.0, 0.1), (0.1, -0.1, 0.02), (0.0, 0.0, 0.9)]
        {
            let tread = |n: f32| {
                block([0.8 * n, -1.0, -5.0], [20.0, 0.2 + 0.2 * n, 5.0], |[x, y, z]| [x, y + tilt * (z + 0.4), z])
            };
            let wall = block([-10.0, 0.0, 0.0], [20.0, 6.0, 1.0], |[x, y, z]| [x, y, z + lean * y]);
            stage.set([mesh(&[FLOOR]), wall, tread(0.0), tread(1.0)], [-0.55, 0.0, -0.9]);
            let mover = Mover::default().step_height(0.32);
            (0..9).for_each(|_| _ = stage.tick([0.0, -0.01, 0.1], &mover));
            for _ in 0..(2.7 / speed) as usize {
                assert!(
                    stage.tick([speed, -0.01, 0.1 * speed], &mover).0.is_grounded(),
                    "{lean} {tilt} {speed} {:?}",
                    stage.feet()
                );
            }
            assert!(stage.feet()[0] > 1.7, "{lean} {tilt} {speed} {:?}", stage.feet());
            assert_near([stage.feet()[1]], [0.4], 0.12);
        }
    });
}

#[test]
fn a_turntable_tells_its_turn_about_up() {
    in_every_way(|stage| {
        let table = stage.world.insert(Body::new(Shape::cylinder(5.0, 1.0).unwrap()).at([0.0, -1.4, 0.0])).unwrap();
        stage.tick([0.0, -0.1, 0.0], &Mover::default());
        stage.world.set_pose(table, Pose::from_axis_angle([0.0, -1.4, 0.0], [0.0, 1.0, 0.0], -0.3)).unwrap();
        assert_near([stage.tick([0.0, -0.1, 0.0], &Mover::default()).0.floor_turn()], [-0.3], 1e-6);
    });
}
