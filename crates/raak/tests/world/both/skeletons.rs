//! Zones that are posed in place, against sets that were built with those poses.

use super::*;

fn zone(tag: u32) -> Zone {
    Zone::new(
        2 * tag,
        [ball(0.4), block(from_fn(|k| 0.3 + 0.4 * k as f32)).offset(xy(0.3, 0.0)).unwrap()][tag as usize % 2].clone(),
    )
}

#[test]
fn posed_zones_are_met_like_those_of_a_set_with_the_same_poses() -> Outcome {
    let (rest, mut rng, mut met) = (Zones::new((0..4).map(zone))?, Rng::with_seed(1), 0);
    for _ in 0..300 {
        let mut pose = |most| {
            let place = scatter(&mut rng, most);
            randomly_turned(&mut rng, place, 3.0)
        };
        let (bones, [from, to]) = ([(); 4].map(|()| pose(2.0)), [pose(1.0), pose(1.0)]);
        let others = [(); 5].map(|()| Body::new(ball(0.5)).pose(pose(3.0)));
        let (body, is_mirrored) = (Body::new(ball(0.1)).pose(from).zones(&rest), rng.bool());
        let (body, start, delta) =
            (if rng.bool() { body.swept() } else { body }, scatter(&mut rng, 2.0), scatter(&mut rng, 5.0));
        let [posed, built] = [true, false].map(|is_posed| {
            let (mut world, [id]) = world_of([body.clone()]);
            world.validate_always(1);
            world.set_mirrored(id, is_mirrored).unwrap();
            match is_posed {
                true => world.set_zone_poses(id, [2, 0, 1, 3].map(|k| (2 * k, bones[k as usize]))).unwrap(),
                false => {
                    world.set_zones(id, &Zones::new((0..4).map(|k| zone(k).pose(bones[k as usize]))).unwrap()).unwrap()
                }
            }
            others.iter().for_each(|other| _ = world.insert(other.clone()));
            world.set_pose(id, to).unwrap();
            let shots = world
                .cast_ray_all(start, delta, Filter::default().zones_only())
                .map(|hit| (id, hit.zone(), hit.time()));
            world.step();
            let contacts = world.contacts_of(id).map(|it| (it.b(), it.zone_a(), it.time() + it.depth()));
            (shots.chain(contacts).collect::<Vec<_>>(), world.remove(id))
        });
        assert_eq!((posed.0.len(), &posed.1), (built.0.len(), &built.1), "{posed:?} {built:?}");
        for (ours, theirs) in posed.0.iter().zip(&built.0) {
            assert!(
                (ours.0, ours.1) == (theirs.0, theirs.1) && (ours.2 - theirs.2).abs() < 2e-3,
                "{ours:?} {theirs:?}"
            );
            met += 1;
        }
    }
    assert!(met > 200, "{met}");
    Ok(())
}

#[test]
fn a_pose_lasts_through_a_restore_and_until_the_set_is_given_again() -> Outcome {
    let rest = Zones::new((0..2).map(zone))?;
    let (mut world, [id, twin, _]) =
        world_of([ball_at(0.1, 0.0, 0.0).zones(&rest), ball_at(0.1, 0.0, 9.0).zones(&rest), wall_at(5.0)]);
    let at_rest = world.snapshot();
    world.set_zone_pose(id, 2, xy(5.0, 0.0))?;
    world.step();
    assert_eq!((only(world.began()).zone_a(), world.contacts_of(twin).count()), (Some(2), 0));
    let (snapshot, hash) = (world.snapshot(), world.state_hash());
    #[cfg(feature = "serde")]
    let snapshot = postcard::from_bytes(&postcard::to_allocvec(&snapshot).unwrap()).unwrap();
    world.restore(&at_rest);
    assert_eq!(world.step().contacts(), 0);
    world.restore(&snapshot);
    assert_eq!((world.state_hash(), world.step().contacts()), (hash, 1));
    world.set_zones(id, &rest)?;
    assert_eq!(world.step().contacts(), 0);
    Ok(())
}

#[test]
fn a_bad_tag_or_pose_is_refused_by_name_and_poses_nothing() -> Outcome {
    let (mut world, [id]) = world_of([ball_at(0.1, 0.0, 0.0).zones(&Zones::new([0, 1, 1].map(zone))?)]);
    let hash = world.state_hash();
    for (tag, x, words) in
        [(1, 0.0, "no zone with the tag 1"), (2, 0.0, "several zones with the tag 2"), (0, f32::NAN, "NaN")]
    {
        let error = world.set_zone_poses(id, [(0, xy(1.0, 0.0)), (tag, xy(x, 0.0))]).unwrap_err();
        assert!(error.to_string().contains(words) && world.state_hash() == hash, "{error}");
    }
    Ok(())
}

#[test]
fn a_shot_can_name_the_head_and_not_the_capsule_around_it() -> Outcome {
    let head = Zones::new([Zone::new(7, ball(0.25))])?;
    let (world, [wall, foe]) = world_of([wall_at(9.0), ball_at(1.0, 3.0, 0.0).zones(&head)]);
    let shot = |y, filter| {
        world.cast_ray_all(xy(0.0, y), xy(20.0, 0.0), filter).map(|hit| (hit.body(), hit.zone())).collect::<Vec<_>>()
    };
    assert_eq!(shot(0.0, Filter::default().preferring_zones()), [(foe, Some(7)), (wall, None)]);
    assert_eq!(shot(0.5, Filter::default().preferring_zones()), [(wall, None)]);
    assert_eq!(shot(0.0, Filter::default().zones_only()), [(foe, Some(7))]);
    Ok(())
}
