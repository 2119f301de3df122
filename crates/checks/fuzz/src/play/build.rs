use super::*;

pub fn shape(input: &mut Input<'_>) -> Result<Shape, Error> {
    let shape = simple_shape(input)?;
    match input.below(16) {
        1 => shape.scaled(input.vector()),
        2 => shape.offset(pose(input)),
        3 => Ok(shape.mirrored()),
        4 => Shape::compound(&[(shape, pose(input)), (simple_shape(input)?, pose(input))]),
        _ => Ok(shape),
    }
}

pub fn layers(input: &mut Input<'_>) -> Layers {
    Layers::new(input.below(4) as u32, !input.below(4) as u32)
}

pub fn zones(input: &mut Input<'_>) -> Result<Zones, Error> {
    let mut zones = Vec::new();
    for _ in 0..input.below(3) {
        let zone = Zone::new(input.below(4) as u32, shape(input)?).pose(pose(input));
        zones.push(match input.below(4) {
            0 => zone,
            1 => zone.layers(layers(input)),
            2 => zone.only_moving(input.vector()),
            _ => zone.hit_once(),
        });
    }
    Zones::new(zones)
}

pub fn body(input: &mut Input<'_>) -> Result<Body, Error> {
    let mut body = if input.flag() { Body::fixed(shape(input)?) } else { Body::new(shape(input)?) }.pose(pose(input));
    for _ in 0..input.below(4) {
        body = match input.below(12) {
            0 => body.swept(),
            1 => body.swept_to_first_solid(),
            2 => body.sensor(),
            3 => body.disabled(),
            4 => body.mirrored(),
            5 => body.hit_once(),
            6 => body.margin(input.number()),
            7 => body.one_way(input.vector()),
            8 => body.layers(layers(input)),
            9 => body.swept_to_first(input.below(4) as u32),
            10 => body.group(input.below(3) as u32),
            _ => body.zones(&zones(input)?),
        };
    }
    Ok(body)
}

pub fn mover(input: &mut Input<'_>) -> Mover {
    (0..input.below(4)).fold(Mover::default(), |mover, _| match input.below(14) {
        0 => Mover::top_down(),
        1 => mover.up(input.vector()),
        2 => mover.max_slope(input.number()),
        3 => mover.skin(input.number()),
        4 => mover.snap_to_floor(input.number()),
        5 => mover.step_height(input.number()),
        6 => mover.corner_nudge(input.number()),
        7 => mover.max_ease(input.number()),
        8 => mover.blocked_by(input.below(4) as u32),
        9 => mover.ignoring_layers(input.below(4) as u32),
        10 => mover.slippery(true),
        11 => mover.ledge_nudge(input.number()),
        12 => mover.tick_length(input.number()),
        _ => mover.drop_through(true),
    })
}

pub fn filter(body: BodyId, input: &mut Input<'_>) -> Filter {
    (0..input.below(8)).fold(Filter::default(), |filter, _| match input.below(11) {
        0 => filter.layers(input.below(4) as u32),
        1 => filter.without_layers(input.below(4) as u32),
        2 => filter.solids_only(),
        3 => filter.with_sensors(),
        4 => filter.with_zones(),
        5 => filter.preferring_zones(),
        6 => filter.zones_only(),
        7 => filter.heeding_one_way(),
        8 => filter.without_one_way(),
        _ => filter.excluding(BodyId::from_bits(body.to_bits() ^ input.below(4) as u64)),
    })
}
