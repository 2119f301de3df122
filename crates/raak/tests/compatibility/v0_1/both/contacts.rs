//! The step, and what it reports.

use super::*;

#[test]
fn a_contact_begins_and_ends() -> Outcome {
    let enemy = ball_at(1.5).layers(Layers::new(2, 1)).user_data(8);
    let (mut world, [a, b]) = world_of([ball_at(0.0).user_data(7), enemy]);
    let () = world.set_cell_size(Some(4f32))?;
    let () = world.set_contact_budget(Some(9usize));
    let report: Report = world.step();
    assert_eq!([report.bodies(), report.changed(), report.contacts()], [2usize, 2, 1]);
    assert!(report.candidates() >= 1usize && report.cell_size() > 0f32 && !report.overflowed());

    let contacts: Contacts = world.contacts();
    let [contact]: [Contact; 1] = all(contacts);
    assert_eq!([contact.a(), contact.b()], [a, b]);
    assert_eq!([contact.user_data_a(), contact.user_data_b()], [7u64, 8]);
    assert_eq!([contact.zone_a(), contact.zone_b()], [None::<u32>; 2]);
    assert_eq!([contact.part_a(), contact.part_b()], [0u32; 2]);
    assert_eq!([contact.normal(), contact.point()], [xy(1.0, 0.0), xy(0.75, 0.0)]);
    assert_eq!((contact.depth(), contact.time(), contact.is_solid()), (0.5f32, 1f32, true));
    assert_eq!([contact.side(), contact.flipped().side()], [Side::Left, Side::Right]);
    let points: Points = contact.points();
    let [manifold]: [Manifold; 1] = all(world.manifolds(&contact));
    assert!(points.eq(manifold.points()));

    assert_eq!([all(world.began()), all(world.began_of(a)), all(world.contacts_of(a))], [[contact]; 3]);
    assert_eq!(world.contact_between(b, a), Some(contact.flipped()));
    assert!(world.began().between(2u32, 1u32).clone().eq([contact.flipped()]));

    for contact in world.began() {
        world.remove(contact.b());
    }
    let hit: LastHit = world.last_hit(a).unwrap();
    assert_eq!((hit.other(), hit.tick(), world.tick(), hit.is_touching()), (b, 1u64, 1u64, true));
    assert_eq!((hit.time(), hit.point(), hit.normal()), (1f32, contact.point(), contact.normal()));
    assert_eq!([hit.zone(), hit.other_zone()], [None::<u32>; 2]);
    world.step();
    let [ended] = all(world.ended());
    assert_eq!((ended.b(), ended.user_data_b()), (b, 8));
    Ok(())
}

#[test]
fn a_zone_strikes_once_until_it_is_reset() -> Outcome {
    let boot: Zone = Zone::new(3u32, ball(1.0)?).pose(vector(0.0, -4.0)).layers(Layers::default()).hit_once();
    let zones: Zones = Zones::new(vec![boot])?;
    let (mut world, [hero, _]) = world_of([ball_at(0.0).zones(&zones), ball_at(0.0).at(xy(0.0, -5.5))]);
    world.step();
    let strikes: Contacts = world.strikes();
    let [strike] = all(strikes);
    assert_eq!((strike.zone_a(), strike.side(), strike.side_y_down()), (Some(3), Side::Top, Side::Bottom));
    world.step();
    assert_eq!(world.strikes().len(), 0);
    let () = world.reset_strikes(hero)?;
    world.step();
    assert_eq!(world.strikes().len(), 1);
    Ok(())
}

#[test]
fn a_missing_contact_has_a_reason() -> Outcome {
    let why_not = |first: Body, second: Body| -> Option<NoContact> {
        let (world, [a, b]) = world_of([first, second]);
        world.why_not(a, b)
    };
    let wall = Body::fixed(ball(1.0)?);
    assert_eq!(why_not(wall.clone(), wall), Some(NoContact::BothFixed));
    assert_eq!(why_not(ball_at(0.0), ball_at(0.0).layers(Layers::new(1, 0))), Some(NoContact::Layers));
    assert_eq!(why_not(ball_at(0.0), ball_at(4.0)), Some(NoContact::Apart(2f32)));
    assert_eq!(why_not(ball_at(0.0), ball_at(1.0)), Some(NoContact::NotStepped));
    let lance = Zones::new([Zone::new(0, ball(4.0)?).only_moving(vector(1.0, 0.0))])?;
    assert_eq!(why_not(ball_at(0.0).zones(&lance), ball_at(4.0)), Some(NoContact::Direction));

    let (mut world, [a, b, off]) = world_of([ball_at(0.0), ball_at(1.0), ball_at(1.0).disabled()]);
    let () = world.set_exempt(a, b, true)?;
    assert_eq!(world.why_not(a, a), Some(NoContact::SameBody));
    assert_eq!(world.why_not(a, b), Some(NoContact::Exempt));
    assert_eq!(world.why_not(a, off), Some(NoContact::Disabled(off)));
    world.remove(b);
    assert_eq!(world.why_not(a, b), Some(NoContact::Stale(b)));
    Ok(())
}
