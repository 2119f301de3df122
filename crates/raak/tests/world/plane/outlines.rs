//! Outlines and chains as bodies.

use super::both::*;
use super::*;

#[test]
fn a_notch_is_open_and_the_back_of_an_outline_is_one_face() -> Outcome {
    let outline = Shape::outline(&[[-13.25, -7.51], [-13.25, 7.51], [0.77, 7.51], [-3.0, 0.41], [0.77, -7.51]])?;
    let (mut world, [outline, ball]) = world_of([Body::fixed(outline), ball_at(1.0, -14.0, 0.0)]);
    assert_step(&mut world, &[[outline, ball]], &[]);
    assert_eq!((only(world.contacts()).normal(), only(world.contacts()).depth()), ([-1.0, 0.0], 0.25));
    world.set_position(ball, [0.0, 0.41])?;
    assert_step(&mut world, &[], &[[outline, ball]]);
    let Some(NoContact::Apart(gap)) = world.why_not(outline, ball) else { panic!("they should be apart") };
    assert_near(gap, 1.649_637);
    Ok(())
}

#[test]
fn a_bullet_in_a_hole_hits_its_rim() -> Outcome {
    let square = |half: f32| [[-half, -half], [half, -half], [half, half], [-half, half]];
    for room in [Shape::outline_with_holes(&square(11.0), &[square(10.0)])?, Shape::closed_chain(&square(10.0))?] {
        let (mut world, [shot, room]) = world_of([ball_at(1.0, 0.0, 0.0).swept(), Body::fixed(room)]);
        assert_step(&mut world, &[], &[]);
        world.set_position(shot, [0.0, 100.0])?;
        assert_step(&mut world, &[[shot, room]], &[]);
        assert_near(only(world.began()).time(), 0.09);
        assert_eq!(only(world.began()).side(), Side::Bottom);
    }
    Ok(())
}

#[test]
fn crossing_segments_have_a_contact_and_collinear_ones_do_not() -> Outcome {
    let (flat, upright) = (Shape::segment([-1.0, 0.0], [1.0, 0.0])?, Shape::segment([0.0, -1.0], [0.0, 1.0])?);
    let (mut world, [a, _, c]) =
        world_of([Body::new(flat.clone()), Body::new(flat).at([1.5, 0.0]), Body::new(upright)]);
    assert_step(&mut world, &[[a, c]], &[]);
    Ok(())
}
