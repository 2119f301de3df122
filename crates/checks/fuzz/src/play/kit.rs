use super::*;

pub fn separate(world: &mut World, input: &mut Input<'_>) -> Result<(), Error> {
    let crowd = Crowd::new(input.below(4) as u32).blocked_by(input.below(4) as u32);
    let crowd = (0..input.below(3)).fold(crowd, |crowd, _| match input.flag() {
        true => crowd.weighing(input.below(4) as u32, input.number()),
        false => crowd.level(input.vector()),
    });
    traced("separate", crowd).separate(world)?;
    assert!(world.records().flat_map(|record| record.position()).all(|value| value.abs() <= MAX_COORDINATE));
    Ok(())
}

pub fn rewind(world: &World, history: &History, body: BodyId, input: &mut Input<'_>) {
    let Some(past) = history.rewound(world, traced("rewound", input.below(12) as f32 / 4.0)) else { return };
    let (filter, origin, delta) = traced("ray", (build::filter(body, input), input.vector(), input.vector()));
    let first = past.cast_ray(origin, delta, filter);
    assert_eq!(first.is_some(), past.cast_ray_any(origin, delta, filter));
    assert_eq!(first.map(|hit| hit.time()), past.cast_ray_all(origin, delta, filter).next().map(|hit| hit.time()));
    first.iter().for_each(|hit| assert_unit(hit.normal(), hit));
}
