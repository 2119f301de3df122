//! Moving a character.

use super::*;

/// What a game keeps between ticks.
#[derive(Clone, Copy)]
struct Player {
    id: BodyId,
    mover: Mover,
}

/// A box of size 2, 1 above a floor whose top is at 0, and 4 from a wall on its right.
fn stage() -> Result<(World, Player, BodyId), Error> {
    let (world, [id, floor, _]) = world_of([
        Body::new(block(2.0, 2.0)?).at(xy(0.0, 2.0)),
        Body::fixed(block(100.0, 2.0)?).at(xy(0.0, -1.0)).user_data(7),
        Body::fixed(block(10.0, 100.0)?).at(xy(10.0, 0.0)),
    ]);
    Ok((world, Player { id, mover: Mover::default() }, floor))
}

#[test]
fn a_character_lands_and_slides_to_a_wall() -> Outcome {
    let (mut world, player, floor) = stage()?;
    let preview: Moved = world.preview_move(player.id, tuple(9.0, -9.0), &player.mover)?;
    let moved: Moved = world.move_and_slide(player.id, vector(9.0, -9.0), &player.mover)?;
    assert_eq!(moved, preview);
    assert_near(moved.position(), xy(4.0, 1.0));
    assert!(moved.is_grounded() && moved.is_at_wall());
    assert!(!moved.is_under_ceiling() && !moved.is_crushed() && !moved.is_cut_short());
    assert_near(moved.floor_motion(), xy(0.0, 0.0));
    assert_near(moved.wall_normal().unwrap(), xy(-1.0, 0.0));
    assert_near(moved.slide(vector(3.0, -2.0)), xy(0.0, 0.0));
    assert_near(moved.bounce(tuple(3.0, -2.0), 1f32), xy(-3.0, 2.0));

    let (hits, under): (&[MoveHit], Option<MoveHit>) = (moved.hits(), moved.floor());
    for hit in [hits[0], under.unwrap()] {
        assert_eq!((hit.body(), hit.zone(), hit.user_data()), (floor, None::<u32>, 7u64));
        assert_eq!((hit.layers(), hit.part(), hit.response()), (Layers::default(), 0u32, Response::Slide));
        assert_near([hit.point()[1]], [0.0]);
        assert_near(hit.normal(), xy(0.0, 1.0));
    }
    Ok(())
}

#[test]
fn a_closure_chooses_the_response() -> Outcome {
    for (response, x, y) in [
        (Response::Slide, 2.0, 1.0),
        (Response::Stop, 1.0, 1.0),
        (Response::Bounce, 2.0, 2.0),
        (Response::Pass, 2.0, 0.0),
    ] {
        let (mut world, Player { id, mover }, _) = stage()?;
        let preview: Moved = world.preview_move_with(id, vector(2.0, -2.0), &mover, |_: MoveHit| response)?;
        let mut asked = Vec::<MoveHit>::new();
        let moved: Moved = world.move_and_slide_with(id, vector(2.0, -2.0), &mover, |hit| {
            asked.push(hit);
            response
        })?;
        assert_near(moved.position(), xy(x, y));
        assert!(moved == preview && !asked.is_empty());
    }
    Ok(())
}

#[test]
fn a_mover_has_settings() -> Outcome {
    let (world, Player { id, mover }, _) = stage()?;
    let tuned: Mover = mover.max_slope(0.5f32).blocked_by(1u32).skin(0.001f32).snap_to_floor(0.1f32);
    let tuned = tuned.step_height(0.2f32).corner_nudge(0.1f32).max_ease(0.5f32).drop_through(true);
    let fall = |mover: Mover| world.preview_move(id, xy(0.0, -9.0), &mover);
    assert!(fall(tuned)?.is_grounded());
    assert!(fall(tuned.up(vector(0.0, -1.0)))?.is_under_ceiling());
    assert!(fall(Mover::top_down())?.is_at_wall());
    Ok(())
}
