//! A cylinder walks up a ramp, down three steps and up them again, all on one triangle mesh. Lengths are in metres.

use raak::d3::{Body, Error, Mover, Shape, World};

/// The ground seen from the side, as x and y: a floor, a ramp, a landing, steps of 0.25 and a wall.
const PROFILE: [[f32; 2]; 12] = [
    [0.0, 0.0],
    [2.0, 0.0],
    [5.0, 1.5],
    [7.0, 1.5],
    [7.0, 1.25],
    [8.0, 1.25],
    [8.0, 1.0],
    [9.0, 1.0],
    [9.0, 0.75],
    [12.0, 0.75],
    [12.0, 4.0],
    [13.0, 4.0],
];
const HEIGHT: f32 = 1.8;

/// The profile drawn out from z = -2 to 2, with two triangles for each stretch.
fn ground() -> Result<Shape, Error> {
    let vertices: Vec<_> = PROFILE.iter().flat_map(|&[x, y]| [[x, y, -2.0], [x, y, 2.0]]).collect();
    let firsts = (0..vertices.len() as u32 - 2).step_by(2);
    let triangles: Vec<_> = firsts.flat_map(|n| [[n, n + 1, n + 2], [n + 2, n + 1, n + 3]]).collect();
    Shape::mesh(&vertices, &triangles)
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    world.insert(Body::fixed(ground()?))?;
    let hero = world.insert(Body::new(Shape::cylinder(0.3, HEIGHT)?).at([1.0, 0.5 * HEIGHT, 0.0]))?;
    let mover = Mover::default().step_height(0.3);

    // Each leg is a speed along x, a number of ticks, and where the hero's feet should end.
    for (speed, ticks, goal) in [(0.05, 250, [11.7, 0.75]), (-0.05, 110, [6.2, 1.5])] {
        let mut feet = [0.0; 2];
        for tick in 1..=ticks {
            let moved = world.move_and_slide(hero, [speed, -0.02, 0.003], &mover)?;
            world.step();
            assert!(moved.is_grounded(), "the hero never leaves the ground");

            let [x, y, _] = moved.position();
            feet = [x, y - 0.5 * HEIGHT];
            if tick % 25 == 0 {
                println!("feet at {feet:.2?}{}", if moved.is_at_wall() { ", against the wall" } else { "" });
            }
        }
        assert!((feet[0] - goal[0]).hypot(feet[1] - goal[1]) < 0.01, "ended at {feet:?}, not {goal:?}");
    }
    Ok(())
}
