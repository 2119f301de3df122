//! Which side of a body was hit.

use super::*;

/// The contact of a shape that moves between two places with a target at the origin, with the shape as `a`.
///
/// Neither the order of the ids nor sweeping may change the side.
#[track_caller]
fn hit(shape: &Shape, target: &Shape, [from, to]: [[f32; 2]; 2]) -> Contact {
    let contacts = [(0, false), (0, true), (1, false), (1, true)].map(|(place, is_swept)| {
        let mut bodies = [Body::new(shape.clone()).at(xy(from[0], from[1])), Body::fixed(target.clone())];
        bodies.rotate_left(place);
        let (mut world, ids) = world_of(bodies);
        world.set_swept(ids[place], is_swept).unwrap();
        world.set_position(ids[place], xy(to[0], to[1])).unwrap();
        world.step();
        only(world.contacts_of(ids[place]))
    });
    assert_eq!(contacts.map(|contact| contact.side()), [contacts[0].side(); 4]);
    contacts[0]
}

#[test]
fn a_contact_tells_the_side_that_was_hit_for_y_up_and_y_down() {
    let sides = [
        ([-1.0, 0.0], [Side::Left, Side::Left, Side::Right]),
        ([1.0, 0.0], [Side::Right, Side::Right, Side::Left]),
        ([0.0, 1.0], [Side::Top, Side::Bottom, Side::Bottom]),
        ([0.0, -1.0], [Side::Bottom, Side::Top, Side::Top]),
    ];
    for shape in [ball(1.0), slab(2.0, 2.0)] {
        for (way, expected) in sides {
            let contact = hit(&shape, &slab(4.0, 4.0), [5.0, 2.5].map(|far| way.map(|x| x * far)));
            assert_eq!([contact.side(), contact.side_y_down(), contact.flipped().side()], expected);
        }
    }
}

#[test]
fn on_a_corner_the_motion_decides() {
    for (shape, at) in [(ball(1.0), 2.5), (slab(2.0, 2.0), 2.75)] {
        for (x, sideways) in [(-1.0, Side::Left), (1.0, Side::Right)] {
            for (y, upright) in [(-1.0, Side::Bottom), (1.0, Side::Top)] {
                let side = |from| hit(&shape, &slab(4.0, 4.0), [from, [at * x, at * y]]).side();
                assert_eq!((side([4.0 * x, at * y]), side([at * x, 4.0 * y])), (sideways, upright));
            }
        }
    }
}

#[test]
fn a_box_that_lands_on_the_very_edge_has_hit_the_top() {
    assert_eq!(hit(&slab(2.0, 2.0), &slab(4.0, 4.0), [[2.9, 3.2], [2.9, 2.5]]).side(), Side::Top);
    assert_eq!(hit(&slab(2.0, 2.0), &slab(4.0, 4.0), [[3.2, 2.9], [2.5, 2.9]]).side(), Side::Right);
}

#[test]
fn a_glancing_hit_on_a_face_is_on_that_face() {
    for shape in [ball(1.0), slab(2.0, 2.0)] {
        assert_eq!(hit(&shape, &slab(40.0, 4.0), [[-9.0, 3.1], [9.0, 2.9]]).side(), Side::Top);
    }
}

#[test]
fn a_side_does_not_flicker_while_the_bodies_rest() -> Outcome {
    let (mut world, [id, _]) = world_of([Body::new(slab(2.0, 2.0)).at(xy(4.0, 2.75)), Body::fixed(slab(4.0, 4.0))]);
    world.set_position(id, xy(2.75, 2.75))?;
    for _ in 0..3 {
        world.step();
        assert_eq!(only(world.contacts()).side(), Side::Right);
        world.set_layers(id, Layers::default())?;
    }
    Ok(())
}
