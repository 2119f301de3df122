use super::*;

pub fn ask(world: &World, body: BodyId, input: &mut Input<'_>) {
    let filter = traced("filter", build::filter(body, input));
    let (at, delta) = traced("query at, along", (pose(input), input.vector()));
    let (point, shape) = (at.position(), traced("query with", build::shape(input).unwrap_or(Shape::point())));

    let first = world.cast_ray(point, delta, filter);
    assert_eq!(first.is_some(), world.cast_ray_any(point, delta, filter));
    assert_eq!(first.map(|hit| hit.time()), world.cast_ray_all(point, delta, filter).next().map(|hit| hit.time()));
    let cast = world.cast_shape(&shape, at, delta, filter);
    let all = world.cast_shape_all(&shape, at, delta, filter).next();
    assert_eq!(cast.map(|hit| hit.time()), all.map(|hit| hit.time()));
    for hit in [first, cast, world.cast_body(body, delta, filter)].iter().flatten() {
        assert_unit(hit.normal(), hit);
        assert!((0.0..=1.0).contains(&hit.time()) && hit.point().iter().all(|value| value.is_finite()), "{hit:?}");
    }
    world.overlapping(&shape, at, filter).for_each(|overlap| assert_unit(overlap.manifold().normal(), &overlap));
    assert!(world.bodies_at(point, filter).chain(world.bodies_in(point, delta, filter)).all(|id| world.contains(id)));
    assert!(world.nearest(point, 3, filter).map(|nearby| nearby.distance()).is_sorted());
    world.would_overlap(body, at, filter);
    world.would_overlap(body, point, filter);
    _ = world.would_fit(body, &shape, at, &Mover::default());
    world.records().for_each(|other| _ = world.why_not(body, other.id()));
    world.draw(Drawing::default().bounds(true).cells(true).sweeps(true), |line| {
        assert!(line.start().iter().chain(&line.end()).all(|value| value.is_finite()), "{line:?}");
    });
}

/// One body's lists are parts of the world's.
pub fn read(world: &World, body: BodyId, is_sound: bool) {
    let (own, began) = (keys(world.contacts_of(body)), keys(world.began_of(traced("read", body))));
    let share = |all: Contacts| keys(all.flat_map(|it| [it, it.flipped()]).filter(|it| it.a() == body));
    assert!(!is_sound || (own == share(world.contacts()) && began.is_subset(&share(world.began()))));
    _ = world.last_hit(body).map(|hit| world.contact_between(body, hit.other()));
}
