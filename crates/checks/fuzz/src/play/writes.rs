use super::*;

pub fn write(world: &mut World, ids: &[BodyId], input: &mut Input<'_>, is_sound: bool) -> Result<(), Error> {
    let body = id(ids, input);
    match input.below(40) {
        0..3 => world.set_position(body, traced("set_position", input.vector())),
        3..5 => world.set_pose(body, traced("set_pose", pose(input))),
        5 => world.teleport(body, traced("teleport", pose(input))),
        6 => world.set_shape(body, traced("set_shape", build::shape(input)?)),
        7 => world.edit_shape(body, |shape| edit(shape, input).inspect(|()| _ = traced("edit_shape", &shape))),
        8 => world.set_layers(body, traced("set_layers", build::layers(input))),
        9 => world.set_margin(body, traced("set_margin", input.number())),
        10 => world.set_enabled(body, traced("set_enabled", input.flag())),
        11 => world.set_sensor(body, traced("set_sensor", input.flag())),
        12 => world.set_swept(body, traced("set_swept", input.flag())),
        13 => world.set_mirrored(body, traced("set_mirrored", input.flag())),
        14 => world.set_zones(body, &traced("set_zones", build::zones(input)?)),
        15 => world.set_exempt(body, id(ids, input), traced("set_exempt", input.flag())),
        16 => world.reset_strikes(traced("reset_strikes", body)),
        17 => world.set_user_data(body, traced("set_user_data", input.byte().into())),
        18 => world.shift_origin(traced("shift_origin", input.vector())),
        19 => world.set_cell_size(traced("set_cell_size", input.flag().then(|| input.number()))),
        20..23 => {
            match input.below(8) {
                0 => world.set_contact_budget(traced("set_contact_budget", input.flag().then(|| input.below(4)))),
                1 => traced("clear", world).clear(),
                _ => _ = world.remove(traced("remove", body)),
            }
            Ok(())
        }
        23..27 => world.translate(body, traced("translate", input.vector())),
        27 => world.teleport(body, traced("teleport", input.vector::<AXES>())),
        28 => world.set_poses(traced("set_poses", [(body, pose(input)), (id(ids, input), pose(input))])),
        29 => world.set_poses(traced("set_poses", [(body, input.vector::<AXES>()), (id(ids, input), input.vector())])),
        30 | 31 => world.set_zone_pose(body, traced("set_zone_pose", input.below(4) as u32), traced("to", pose(input))),
        32 => world.set_group(body, traced("set_group", input.below(3) as u32)),
        33 | 34 => super::kit::separate(world, input),
        _ => slide(world, body, input, is_sound),
    }
}

fn slide(world: &mut World, body: BodyId, input: &mut Input<'_>, is_sound: bool) -> Result<(), Error> {
    let responses = [Response::Slide, Response::Stop, Response::Bounce, Response::Pass];
    let response = responses.get(input.below(8)).copied();
    let (delta, mover, _) = traced("move_and_slide", (input.vector(), build::mover(input), response));
    let preview = |world: &World| match response {
        Some(response) => world.preview_move_with(body, delta, &mover, |_| response).ok(),
        None => world.preview_move(body, delta, &mover).ok(),
    };
    let previews = [Some(preview(world)), is_sound.then(|| preview(&reloaded(world)))];
    let moved = match response {
        Some(response) => world.move_and_slide_with(body, delta, &mover, |_| response),
        None => world.move_and_slide(body, delta, &mover),
    };
    previews.iter().flatten().for_each(|preview| assert_eq!(preview.as_ref(), moved.as_ref().ok()));
    let moved = moved?;
    assert_eq!(world.position(body), Some(moved.position()));
    assert!(moved.position().iter().all(|value| value.abs() <= MAX_COORDINATE), "{moved:?}");
    moved.hits().iter().for_each(|hit| assert_unit(hit.normal(), hit));
    Ok(())
}
