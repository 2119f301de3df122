//! The shapes of space as bodies.

use super::both::*;
use super::*;

fn square() -> Result<Shape, Error> {
    Shape::mesh(&[[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 0.0, 10.0], [0.0, 0.0, 10.0]], &[[0, 2, 1], [0, 3, 2]])
}

#[test]
fn cubes_meet_face_to_face_at_four_points() {
    let (mut world, _) = world_of([0.0, 1.9].map(|z| Body::new(block([2.0; 3])).at([0.0, 0.0, z])));
    world.step();
    let contact = only(world.contacts());
    assert_near(contact.depth(), 0.1);
    assert_eq!((contact.normal(), contact.points().count()), ([0.0, 0.0, 1.0], 4));
    assert_eq!((contact.side(), contact.flipped().side()), (Side::Back, Side::Front));
}

#[test]
fn crossing_from_one_triangle_to_the_next_fires_nothing_and_every_normal_is_vertical() -> Outcome {
    for shape in [ball(0.5), block([1.0; 3]), Shape::cylinder(0.4, 1.0)?] {
        let (mut world, [floor, walker]) = world_of([Body::fixed(square()?), Body::new(shape).at([1.0, 0.49, 5.0])]);
        assert_step(&mut world, &[[floor, walker]], &[]);
        for tick in 0..=160 {
            world.set_position(walker, [1.0 + tick as f32 / 20.0, 0.49, 5.0])?;
            assert_step(&mut world, &[], &[]);
            assert_at(only(world.contacts()).normal(), 0.0, 1.0);
        }
    }
    Ok(())
}

#[test]
fn rays_down_cell_borders_and_diagonals_hit_once() -> Outcome {
    for ground in [square()?, Shape::height_field(&[0.0; 9], 3, [5.0, 5.0])?] {
        let corner = ground.bounds([0.0; 3]).min();
        let (world, _) = world_of([Body::fixed(ground).at(corner.map(|x| -x))]);
        for [x, z] in [[5.0, 2.63113], [9.50162, 5.0], [5.0, 5.0], [3.3, 3.3]] {
            assert_near(only(world.cast_ray_all([x, 10.0, z], [0.0, -20.0, 0.0], Filter::default())).time(), 0.5);
        }
    }
    Ok(())
}

#[test]
fn a_swept_cylinder_does_not_fall_through_a_mesh() -> Outcome {
    let hero = Body::new(Shape::cylinder(0.4, 2.0)?).at([5.0, 50.0, 5.0]).swept();
    let (mut world, [hero, floor]) = world_of([hero, Body::fixed(square()?)]);
    world.set_position(hero, [5.0, -50.0, 5.0])?;
    assert_step(&mut world, &[[hero, floor]], &[]);
    assert_near(only(world.began()).time(), 0.49);
    assert_eq!(only(world.began()).side(), Side::Top);
    Ok(())
}

#[test]
fn a_sweep_is_not_blind_to_the_other_walls_of_a_mesh() -> Outcome {
    let quad = |[x0, y0]: [f32; 2], [x1, y1]: [f32; 2]| [[x0, y0, -3.0], [x1, y1, -3.0], [x1, y1, 5.0], [x0, y0, 5.0]];
    let [first, second, third] = [4.0, 9.0, 14.0].map(|x| quad([x, 0.0], [x, 4.0]));
    let corners = [quad([0.0, 0.0], [20.0, 0.0]), first, second, third];
    let triangles: Vec<_> = [0, 4, 8, 12].into_iter().flat_map(|k| [[k, k + 1, k + 2], [k, k + 2, k + 3]]).collect();
    walls::check(&Shape::mesh(corners.as_flattened(), &triangles)?)
}
