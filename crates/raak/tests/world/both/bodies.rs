//! Ids, records and writes.

use super::*;

#[test]
fn a_record_has_the_index_both_poses_and_the_bounds() -> Outcome {
    let (mut world, [first, second]) = world_of([ball_at(1.0, 0.0, 0.0), ball_at(2.0, 10.0, 0.0).user_data(7)]);
    world.set_position(second, xy(11.0, 0.0))?;
    world.step();
    world.set_position(second, xy(12.0, 0.0))?;
    world.set_position(second, xy(13.0, 1.0))?;

    let record = world.record(second).unwrap();
    assert_eq!((record.id(), record.index(), record.user_data()), (second, 1, 7));
    assert_eq!((record.position(), record.previous_pose().position()), (xy(13.0, 1.0), xy(11.0, 0.0)));
    assert_eq!(record.bounds().min(), xy(13.0, 1.0).map(|x| x - 2.0));
    assert_eq!(record.bounds().max(), xy(13.0, 1.0).map(|x| x + 2.0));
    assert_eq!(record.bounds().size(), xy(0.0, 0.0).map(|_| 4.0));
    assert!(world.records().map(|record| record.id()).eq([first, second]));
    Ok(())
}

#[test]
fn an_index_never_changes_and_ids_order_by_slot_then_generation() -> Outcome {
    let (mut world, [old, last]) = world_of([ball_at(1.0, 0.0, 0.0), ball_at(1.0, 5.0, 0.0)]);
    world.remove(old);
    let new = world.insert(ball_at(1.0, 0.0, 0.0))?;
    assert_eq!([old, new, last].map(BodyId::index), [0, 0, 1]);
    assert!(old < new && new < last);
    assert!([old, new, last].map(BodyId::to_bits).is_sorted());
    assert_eq!(BodyId::from_bits(new.to_bits()), new);
    Ok(())
}

#[test]
fn a_removed_body_comes_back_whole_and_only_once() -> Outcome {
    let zones = Zones::new([Zone::new(3, ball(0.5))])?;
    let body = ball_at(1.0, 2.0, 3.0).swept().sensor().mirrored().margin(0.5).user_data(9).events_for(6).zones(&zones);
    let (mut world, [id]) = world_of([body.clone()]);
    assert_eq!(world.remove(id), Some(body));
    assert_eq!(world.remove(id), None);
    assert_eq!((world.position(id), world.pose(id), world.user_data(id)), (None, None, None));
    assert!(!world.contains(id) && world.is_empty());
    Ok(())
}

#[test]
fn moving_keeps_the_rotation() -> Outcome {
    let (mut world, [id]) = world_of([Body::new(slab(4.0, 1.0)).pose(turned(xy(0.0, 0.0), 1.0)).at(xy(1.0, 0.0))]);
    assert_eq!(world.pose(id), Some(turned(xy(1.0, 0.0), 1.0)));
    world.set_position(id, xy(2.0, 3.0))?;
    assert_eq!(world.pose(id), Some(turned(xy(2.0, 3.0), 1.0)));
    world.translate(id, xy(4.0, -1.0))?;
    assert_eq!(world.pose(id), Some(turned(xy(6.0, 2.0), 1.0)));
    Ok(())
}

#[test]
fn edits_of_an_enabled_body_keep_its_previous_pose() -> Outcome {
    let (mut world, [id]) = world_of([ball_at(1.0, 1.0, 0.0).swept()]);
    let previous = |world: &World| world.record(id).unwrap().previous_pose().position()[0];
    world.set_position(id, xy(2.0, 0.0))?;
    world.set_enabled(id, true)?;
    world.set_shape(id, ball(2.0))?;
    world.set_mirrored(id, true)?;
    world.set_swept(id, false)?;
    assert_eq!(previous(&world), 1.0);
    world.step();
    assert_eq!(previous(&world), 2.0);
    world.teleport(id, xy(3.0, 0.0))?;
    world.set_position(id, xy(4.0, 0.0))?;
    assert_eq!(previous(&world), 3.0);
    Ok(())
}

#[test]
fn a_bulk_write_sets_every_pose_or_none() -> Outcome {
    let (mut world, [a, b]) = world_of([ball_at(1.0, 0.0, 0.0), ball_at(1.0, 5.0, 0.0)]);
    assert!(world.set_poses([(a, xy(1.0, 0.0)), (b, xy(f32::NAN, 0.0))]).is_err());
    assert_eq!(world.position(a), Some(xy(0.0, 0.0)));
    world.set_poses([(a, xy(1.0, 0.0)), (b, xy(2.0, 0.0))])?;
    assert_step(&mut world, &[[a, b]], &[]);
    Ok(())
}

#[test]
fn a_bad_number_is_refused_by_name_and_changes_nothing() {
    let (mut world, [id, _]) = world_of([ball_at(1.0, 0.0, 0.0), ball_at(1.0, 1.0, 0.0)]);
    world.step();
    let before = world.state_hash();
    let writes: [fn(&mut World, BodyId, f32) -> Outcome; 12] = [
        |world, id, x| world.translate(id, xy(x, 0.0)),
        |world, _, x| world.insert(ball_at(1.0, x, 0.0)).map(drop),
        |world, _, x| world.insert(ball_at(1.0, 0.0, 0.0).margin(x)).map(drop),
        |world, _, x| world.insert(ball_at(1.0, 0.0, 0.0).one_way(xy(x, 1.0))).map(drop),
        |world, id, x| world.set_position(id, xy(0.0, x)),
        |world, id, x| world.set_pose(id, turned(xy(x, 0.0), 1.0)),
        |world, id, x| world.teleport(id, xy(x, 0.0)),
        |world, id, x| world.set_margin(id, x),
        |world, _, x| world.set_cell_size(Some(x)),
        |world, _, x| world.shift_origin(xy(x, 0.0)),
        |_, _, x| Zones::new([Zone::new(0, ball(1.0)).pose(xy(x, 0.0))]).map(drop),
        |_, _, x| Zones::new([Zone::new(0, ball(1.0)).only_moving(xy(x, 0.0))]).map(drop),
    ];
    let values = [
        (f32::NAN, ErrorKind::NotFinite, "NaN"),
        (f32::NEG_INFINITY, ErrorKind::NotFinite, "-inf"),
        (5e18, ErrorKind::LimitExceeded, "5e18"),
    ];
    for (index, write) in writes.iter().enumerate() {
        for (value, kind, name) in values {
            let error = write(&mut world, id, value).unwrap_err();
            assert!(error.kind() == kind && error.to_string().contains(name), "write {index}: {error}");
        }
    }
    assert_eq!(world.set_pose(id, turned(xy(0.0, 0.0), f32::NAN)).unwrap_err().kind(), ErrorKind::NotFinite);
    assert_eq!(world.set_cell_size(Some(0.0)).unwrap_err().kind(), ErrorKind::InvalidValue);
    assert_eq!(world.set_exempt(id, id, true).unwrap_err().kind(), ErrorKind::InvalidValue);
    assert_eq!(Zones::new([Zone::new(u32::MAX, ball(1.0))]).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(world.state_hash(), before);
    assert_eq!(world.step().changed(), 0);
}

#[test]
fn a_stale_or_made_up_id_is_refused_and_finds_nothing() -> Outcome {
    let (mut world, [old, other]) = world_of([ball_at(1.0, 0.0, 0.0), ball_at(1.0, 1.0, 0.0)]);
    world.remove(old);
    world.insert(ball_at(1.0, 0.0, 0.0))?;
    world.step();
    let (before, there) = (world.state_hash(), xy(1.0, 0.0));
    for id in [old, BodyId::from_bits(0), BodyId::from_bits(2 << 32), BodyId::from_bits(u64::MAX)] {
        let refusals = [
            world.set_position(id, there),
            world.set_poses([(other, xy(9.0, 9.0)), (id, there)]),
            world.teleport(id, there),
            world.translate(id, there),
            world.set_shape(id, ball(1.0)),
            world.edit_shape(id, |_| Ok(())),
            world.set_layers(id, Layers::default()),
            world.set_margin(id, 1.0),
            world.set_user_data(id, 1),
            world.set_events_for(id, 1),
            world.set_enabled(id, false),
            world.set_sensor(id, true),
            world.set_swept(id, true),
            world.set_zones(id, &Zones::default()),
            world.set_mirrored(id, true),
            world.set_exempt(other, id, true),
            world.reset_strikes(id),
        ];
        for error in refusals.map(Result::unwrap_err) {
            assert!(error.kind() == ErrorKind::StaleId && error.to_string().contains(&format!("{id:?}")), "{error}");
        }
        assert_eq!((world.contacts_of(id).count(), world.began_of(id).count()), (0, 0));
        assert_eq!((world.last_hit(id), world.contact_between(id, other)), (None, None));
        assert!(world.cast_body(id, there, Filter::default()).is_none());
        assert!(!world.would_overlap(id, there, Filter::default()));
    }
    assert_eq!(world.state_hash(), before);
    Ok(())
}

#[test]
fn the_report_counts_the_step() -> Outcome {
    let (mut world, [_, _, far]) = world_of([0.0, 1.0, 50.0].map(|x| ball_at(1.0, x, 0.0)));
    let report = world.step();
    assert_eq!((report.bodies(), report.changed(), report.candidates(), report.contacts()), (3, 3, 1, 1));
    assert!(report.cell_size() >= 2.0 && !report.overflowed(), "{report:?}");
    world.set_position(far, xy(60.0, 0.0))?;
    let report = world.step();
    assert_eq!((report.changed(), report.contacts()), (1, 1));
    world.set_cell_size(Some(32.0))?;
    assert_eq!(world.step().cell_size(), 32.0);
    assert_eq!((world.began().count(), world.ended().count()), (0, 0));
    Ok(())
}

#[test]
fn a_game_can_keep_and_share_what_it_is_given() {
    fn is_plain<T: Copy + Send + Sync + 'static>() {}
    fn is_shared<T: Clone + Default + Send + Sync + std::panic::UnwindSafe + 'static>() {}
    fn is_sendable<T: Clone + Send + Sync + 'static>() {}
    let _ = [is_plain::<Contact>, is_plain::<Filter>, is_plain::<BodyHit>, is_plain::<LastHit>, is_plain::<Mover>];
    let _ = [is_shared::<World>, is_shared::<Snapshot>, is_shared::<Zones>];
    let _ = [is_sendable::<Contacts>, is_sendable::<Shape>];

    let (mut world, [a, b]) = world_of([ball_at(1.0, 0.0, 0.0), ball_at(1.0, 1.0, 0.0)]);
    world.step();
    let kept = world.began();
    world.clear();
    world.step();
    assert_eq!(std::thread::spawn(move || pairs(kept)).join().unwrap(), [[a, b]]);
}
