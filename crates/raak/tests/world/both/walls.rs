//! A sweep among the walls of one body. Each dimension runs these on its own kinds of level.

use super::*;

/// The level has a floor at y = 0 from x = 0 to 20, and walls 4 high with faces at x = 4, 9 and 14, up to 1 thick.
pub fn check(level: &Shape) -> Outcome {
    check_above_the_floor(level)?;
    check_in_the_floor(level)
}

/// The way out of the floor hides the wall from what is sunk in it, and a line is never in the wall for long.
fn check_in_the_floor(level: &Shape) -> Outcome {
    let [low, high] = [xy(0.0, -0.4), xy(0.0, 0.4)];
    let shapes = [ball(0.25), block([0.5; AXES]), Shape::capsule(low, high, 0.1)?, Shape::segment(low, high)?];
    for shape in shapes {
        let body = Body::new(shape.clone()).at(xy(1.3, 0.02)).swept();
        let (mut world, both @ [body, _]) = world_of([body, Body::fixed(level.clone())]);
        assert_step(&mut world, &[both], &[]);
        world.translate(body, xy(6.1, 0.0))?;
        assert_step(&mut world, &[both], &[both]);
        let contact = only(world.began());
        assert!((contact.point()[0] - 4.0).abs() < 1e-3, "{shape:?} {contact:?}");
    }
    Ok(())
}

fn check_above_the_floor(level: &Shape) -> Outcome {
    let turning = Shape::compound(&[(ball(0.2), xy(-0.05, 0.0)), (ball(0.2), xy(0.05, 0.0))])?;
    for is_swept in [true, false] {
        let dress = |shape: &Shape, x, y| {
            let body = Body::new(shape.clone()).at(xy(x, y));
            world_of([if is_swept { body.swept() } else { body }, Body::fixed(level.clone())])
        };
        for shape in [ball(0.25), block([0.5; AXES]), turning.clone()] {
            // Right through a wall in each tick, and then from touching one to beyond the next.
            for stops in [[7.0, 12.0, 17.0], [4.1, 12.0, 17.0]] {
                let (mut world, both @ [body, _]) = dress(&shape, 1.0, 2.0);
                for (turn, (x, face)) in stops.into_iter().zip([4.0, 9.0, 14.0]).enumerate() {
                    world.translate(body, minus(xy(x, 2.0), world.position(body).unwrap()))?;
                    assert_step(&mut world, &[both], &[both][..turn.min(1)]);
                    let contact = only(world.began());
                    assert!(x < 5.0 || (contact.point()[0] - face).abs() < 1e-3, "{contact:?}");
                }
            }
        }

        let (mut world, both @ [body, _]) = dress(&ball(0.25), 0.5, 0.24);
        assert_step(&mut world, &[both], &[]);
        for delta in [0.1, 2.0, 1.2, -2.8] {
            world.translate(body, xy(delta, 0.0))?;
            assert_step(&mut world, &[], &[]);
        }
        world.translate(body, xy(6.0, 0.0))?;
        assert_step(&mut world, &[both], &[both]);
        let contact = only(world.began());
        assert_near(if is_swept { contact.time() } else { contact.depth() }, if is_swept { 2.75 / 6.0 } else { 0.01 });
    }

    let (mut world, both @ [body, _]) = world_of([ball_at(0.25, 1.0, 0.5).swept(), Body::fixed(level.clone())]);
    for (tick, speed) in [0.0, 0.3, 1.5, 2.0, 0.5, -2.0].into_iter().enumerate() {
        world.move_and_slide(body, xy(speed, -0.5), &Mover::default())?;
        assert_step(&mut world, &[both][..usize::from(tick == 0)], &[]);
    }
    Ok(())
}

#[test]
fn a_sweep_is_not_blind_to_the_other_walls_of_a_compound() -> Outcome {
    let floor = (0..20).map(|x| (slab(1.0, 1.0), xy(x as f32 + 0.5, -0.5)));
    let walls = [4.5, 9.5, 14.5].map(|x| (slab(1.0, 4.0), xy(x, 2.0)));
    // The sides of the floor's parts are walls for what is sunk in it.
    check_above_the_floor(&Shape::compound(&floor.chain(walls).collect::<Vec<_>>())?)
}
