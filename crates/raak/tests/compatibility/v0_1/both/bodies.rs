//! Describing, reading and editing bodies.

use super::*;

const LAYERS: Layers = Layers::new(2u32, 6u32);

#[test]
fn layers_are_constants() {
    const MASKS: [u32; 2] = [LAYERS.member_of(), LAYERS.collides_with()];
    const BOTH: Layers = LAYERS.union(Layers::new(1, 1));
    const MEETS: [bool; 2] = [LAYERS.meets(BOTH), LAYERS.meets(Layers::new(1, 2))];
    assert_eq!((MASKS, BOTH, MEETS), (<[u32; 2]>::from(LAYERS), Layers::new(3, 7), [true, false]));
    assert_eq!(Layers::default(), Layers::new(1, u32::MAX));
}

#[test]
fn a_body_goes_in_and_comes_out() -> Outcome {
    let pose = turned(xy(1.0, 2.0));
    let body: Body = Body::fixed(ball(1.0)?).pose(turned(xy(0.0, 0.0))).at(vector(1.0, 2.0));
    let body = body.layers(LAYERS).user_data(7u64).margin(0.5f32).events_for(4u32).one_way(vector(0.0, 1.0));
    let body = body.swept().swept_to_first_solid().sensor().disabled().mirrored().hit_once().zones(&Zones::default());
    assert_eq!((body.get_shape(), body.get_pose()), (&ball(1.0)?, pose));
    assert_eq!((body.get_layers(), body.get_user_data()), (LAYERS, 7u64));

    let mut world: World = World::new();
    let id: BodyId = world.insert(body.clone())?;
    let bits: u64 = id.to_bits();
    assert_eq!((BodyId::from_bits(bits), id.index()), (id, 0usize));
    assert!(world.contains(id) && !world.is_empty() && world.len() == 1usize && world.len() < api::MAX_BODIES);
    assert_eq!((world.position(id), world.pose(id), world.user_data(id)), (Some(xy(1.0, 2.0)), Some(pose), Some(7u64)));

    let record: Record<'_> = world.record(id).unwrap();
    assert_eq!((record.id(), record.index(), record.position()), (id, 0usize, xy(1.0, 2.0)));
    assert_eq!([record.pose(), record.previous_pose()], [pose; 2]);
    assert_near(record.bounds().max(), record.shape().bounds(pose).max());
    assert_eq!((record.layers(), record.user_data(), record.margin()), (LAYERS, 7u64, 0.5f32));
    assert!(record.is_fixed() && record.is_sensor() && record.is_swept() && record.is_mirrored());
    assert!(!record.is_enabled() && record.to_body() == body);
    assert!(world.records().map(|record: Record<'_>| record.id()).eq([id]));

    assert_eq!([world.remove(id), world.remove(id)], [Some(body), None]);
    assert_eq!(world.set_position(id, xy(0.0, 0.0)).unwrap_err().kind(), ErrorKind::StaleId);
    world.insert(ball_at(0.0))?;
    let () = world.clear();
    assert!(world.is_empty());
    Ok(())
}

#[test]
fn a_body_is_moved() {
    let (mut world, [id]) = world_of([ball_at(0.0)]);
    let mut check = |write: &dyn Fn(&mut World) -> Outcome, x| {
        assert_eq!((write(&mut world), world.position(id)), (Ok(()), Some(xy(x, 0.0))));
    };
    check(&|world| world.set_position(id, vector(1.0, 0.0)), 1.0);
    check(&|world| world.translate(id, tuple(1.0, 0.0)), 2.0);
    check(&|world| world.set_pose(id, turned(xy(3.0, 0.0))), 3.0);
    check(&|world| world.set_pose(id, vector(4.0, 0.0)), 4.0);
    check(&|world| world.set_poses([(id, vector(5.0, 0.0))]), 5.0);
    check(&|world| world.set_poses([id].iter().map(|&id| (id, turned(xy(6.0, 0.0))))), 6.0);
    check(&|world| world.teleport(id, tuple(7.0, 0.0)), 7.0);
    check(&|world| world.shift_origin(vector(7.0, 0.0)), 0.0);
}

#[test]
fn a_body_is_edited() -> Outcome {
    let (mut world, [id]) = world_of([ball_at(0.0)]);
    let () = world.set_shape(id, ball(2.0)?)?;
    let old: Shape = world.edit_shape(id, |shape: &mut Shape| Ok(std::mem::replace(shape, ball(3.0)?)))?;
    assert_eq!(old, ball(2.0)?);

    let zones = Zones::new([Zone::new(1u32, old)])?;
    let () = world.set_layers(id, LAYERS)?;
    let () = world.set_margin(id, 0.5f32)?;
    let () = world.set_user_data(id, 7u64)?;
    let () = world.set_events_for(id, 4u32)?;
    let () = world.set_enabled(id, false)?;
    let () = world.set_sensor(id, true)?;
    let () = world.set_swept(id, true)?;
    let () = world.set_zones(id, &zones)?;
    let () = world.set_mirrored(id, true)?;
    let wanted = Body::new(ball(3.0)?).layers(LAYERS).margin(0.5).user_data(7).events_for(4);
    assert_eq!(world.remove(id), Some(wanted.disabled().sensor().swept().zones(&zones).mirrored()));
    Ok(())
}
