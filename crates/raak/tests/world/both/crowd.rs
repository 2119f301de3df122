//! Keeping a horde apart. The hordes walk in the plane z = 0, or spread about it.

use super::super::Crowd;
use super::*;
use crate::meter::Meter;

const ENEMY: u32 = 1;
const WALL: u32 = 2;
const BOSS: u32 = 4;

struct Horde {
    world: World,
    crowd: Crowd,
    ids: Vec<BodyId>,
}

fn length(vector: Vector) -> f32 {
    dot(vector, vector).sqrt()
}

/// Each is about 1 wide.
fn shapes() -> [Shape; 4] {
    let gem: Vec<Vector> =
        (0..2 * AXES).map(|n| from_fn(|k| if k == n / 2 { [0.6, -0.6][n % 2] } else { 0.0 })).collect();
    [
        ball(0.5),
        block([1.0; AXES]),
        Shape::capsule(xy(0.0, -0.2), xy(0.0, 0.2), 0.5).unwrap(),
        Shape::hull(&gem).unwrap(),
    ]
}

impl Horde {
    fn new(shape: &Shape, places: impl IntoIterator<Item = Vector>) -> Self {
        let mut world = World::new();
        let body = Body::new(shape.clone()).layers(Layers::new(ENEMY, u32::MAX));
        let ids = places.into_iter().map(|place| world.insert(body.clone().at(place)).unwrap()).collect();
        Self { world, crowd: Crowd::new(ENEMY | BOSS).blocked_by(WALL), ids }
    }

    fn scattered(shape: &Shape, count: usize, middle: Vector, half_side: f32) -> Self {
        let mut rng = Rng::with_seed(1);
        Self::new(shape, (0..count).map(|_| scatter(&mut rng, half_side)).map(|it| plus(middle, xy(it[0], it[1]))))
    }

    fn add_wall(&mut self, wall: Body) -> BodyId {
        self.world.insert(wall.layers(Layers::new(WALL, u32::MAX))).unwrap()
    }

    fn places(&self) -> Vec<Vector> {
        self.ids.iter().map(|&id| self.world.position(id).unwrap()).collect()
    }

    /// Returns how far they went on average. No way may touch a fixed wall that it did not start in.
    fn tick(&mut self, wish: impl Fn(Vector) -> Vector) -> f32 {
        let before = self.places();
        self.ids.iter().zip(&before).for_each(|(&id, &place)| self.world.translate(id, wish(place)).unwrap());
        self.crowd.separate(&mut self.world).unwrap();
        let ways: Vec<_> = self.places().into_iter().zip(&before).map(|(to, &from)| minus(to, from)).collect();
        for wall in self.world.records().filter(|body| body.is_fixed()) {
            for ((&id, &from), &way) in self.ids.iter().zip(&before).zip(&ways) {
                let own = self.world.record(id).unwrap();
                if !overlaps(own.shape(), from, wall.shape(), wall.pose()) {
                    let hit = cast_shape(own.shape(), from, way, wall.shape(), wall.pose());
                    let ends_in_it = overlaps(own.shape(), own.pose(), wall.shape(), wall.pose());
                    assert!(hit.is_none_or(|hit| hit.time() > 0.999) && !ends_in_it, "{from:?} by {way:?}: {hit:?}");
                }
            }
        }
        self.world.step();
        ways.into_iter().map(length).sum::<f32>() / self.ids.len() as f32
    }

    /// The mean and the greatest.
    fn depths(&self) -> [f32; 2] {
        let depths: Vec<_> = self.world.contacts().map(|contact| contact.depth()).collect();
        [depths.iter().sum::<f32>() / depths.len().max(1) as f32, depths.iter().copied().fold(0.0, f32::max)]
    }
}

fn towards(goal: Vector, speed: f32) -> impl Fn(Vector) -> Vector {
    move |place| minus(goal, place).map(|x| x * speed / length(minus(goal, place)).max(speed))
}

#[test]
fn a_horde_packs_around_a_player_and_comes_nearly_to_rest() {
    for (shape, speed) in shapes().iter().zip([0.1, 0.3, 0.2, 0.2]) {
        let mut horde = Horde::scattered(shape, 120, xy(0.0, 0.0), 11.0);
        let player = horde.add_wall(Body::new(ball(0.5)));
        (0..120).for_each(|_| _ = horde.tick(towards(xy(0.0, 0.0), speed)));
        let pace = (0..20).map(|_| horde.tick(towards(xy(0.0, 0.0), speed))).sum::<f32>() / 20.0;
        assert!(pace < 0.2 * speed && horde.depths()[0] < 0.05, "{shape:?}: {pace} {:?}", horde.depths());
        assert!(horde.places().into_iter().filter(|&place| length(place) < 8.0).count() > 108, "{shape:?}");
        assert_eq!(horde.world.contacts_of(player).count(), 0);
    }
}

#[test]
fn a_body_with_nothing_in_its_way_goes_where_the_game_put_it() {
    for shape in shapes() {
        let mut horde = Horde::new(&shape, [xy(-3.0, 1.7), xy(-3.0, 3.3), xy(-4.6, 3.3)]);
        horde.add_wall(Body::fixed(ball(0.95)));
        for stride in [0.3; 12].into_iter().chain([-3.5, 60.0]) {
            let expected: Vec<_> = horde.places().into_iter().map(|place| plus(place, xy(stride, 0.0))).collect();
            horde.tick(|_| xy(stride, 0.0));
            assert_eq!(horde.places(), expected, "{shape:?} {stride}");
        }
    }
}

#[test]
fn a_horde_flows_round_a_pillar_and_through_a_door() {
    let mut horde = Horde::scattered(&ball(0.5), 30, xy(-9.0, 0.0), 3.0);
    horde.add_wall(Body::fixed(ball(1.0)).at(xy(-3.5, 0.1)));
    for y in [-10.8, 10.8] {
        horde.add_wall(Body::fixed(slab(0.2, 20.0)).at(xy(0.0, y)));
    }
    for _ in 0..420 {
        horde.tick(|place| if place[0] < 0.2 { towards(xy(0.8, 0.0), 0.2)(place) } else { xy(0.2, 0.0) });
    }
    assert!(horde.places().iter().all(|place| place[0] > 1.0), "{:?}", horde.places());
}

#[test]
fn no_speed_or_pressure_takes_a_body_into_a_thin_wall() {
    for (shape, far) in shapes().iter().zip([0.0, 3000.0, -700.0, 0.0]) {
        let (middle, mut rng) = (xy(far, far), Rng::with_seed(3));
        let mut horde = Horde::scattered(shape, 40, middle, 1.5);
        for side in 0..5 {
            let angle = 0.4 * std::f32::consts::PI * side as f32 + 0.1;
            horde.add_wall(
                Body::fixed(slab(0.001, 20.0))
                    .pose(turned(plus(middle, xy(3.5 * angle.cos(), 3.5 * angle.sin())), angle)),
            );
        }
        let corner = own_shapes().pop().unwrap();
        horde.add_wall(Body::fixed(corner).at(plus(middle, xy(2.0, 0.0))));
        for _ in 0..25 {
            let wish = scatter(&mut rng, 1.0).map(|x| x * [0.2, 3.0, 40.0][rng.usize(..3)]);
            (0..3).for_each(|_| _ = horde.tick(|_| xy(wish[0], wish[1])));
        }
        assert!(horde.places().into_iter().map(|it| minus(it, middle)).all(|it| it[0].hypot(it[1]) < 4.4));
    }
}

#[test]
fn a_body_slides_along_a_wall_of_parts_at_full_speed_and_fits_a_gap_of_its_width() {
    for shape in &shapes()[..2] {
        let mut horde = Horde::new(shape, [xy(0.0, 0.0)]);
        for n in 0..20 {
            horde.add_wall(Body::fixed(slab(1.0, 1.0)).at(xy(n as f32, -1.0)));
            horde.add_wall(Body::fixed(slab(1.0, 1.0)).at(xy(n as f32 + 0.25, 1.0)));
        }
        (0..40).for_each(|_| _ = horde.tick(|_| xy(0.375, -0.25)));
        assert_eq!(horde.places(), [xy(15.0, 0.0)]);
    }
}

#[test]
fn a_blocker_that_moves_pushes_the_crowd_and_one_way_and_exempt_ones_let_it_pass() -> Outcome {
    let mut horde = Horde::new(&ball(0.5), [xy(1.0, 0.0), xy(2.0, 0.0)]);
    let plough = horde.add_wall(Body::new(slab(0.01, 9.0)));
    for _ in 0..20 {
        horde.world.translate(plough, xy(0.4, 0.0))?;
        horde.tick(|_| xy(0.0, 0.0));
        assert_eq!(horde.world.contacts_of(plough).count(), 0);
    }
    assert!(horde.places()[0][0] > 8.5);

    for (is_exempt, way, passes) in [(false, 1.0, true), (false, -1.0, false), (true, -1.0, true)] {
        let mut horde = Horde::new(&ball(0.5), [xy(-2.0 * way, 0.0)]);
        let gate = horde.add_wall(Body::new(slab(0.5, 9.0)).one_way(xy(1.0, 0.0)));
        horde.world.set_exempt(gate, horde.ids[0], is_exempt)?;
        (0..20).for_each(|_| _ = horde.tick(|_| xy(0.2 * way, 0.0)));
        assert_eq!(horde.places()[0][0] * way > 0.0, passes);
    }
    Ok(())
}

#[test]
fn bodies_on_one_spot_spread_out_in_memory_that_follows_their_number() {
    for shape in shapes() {
        let mut horde = Horde::new(&shape, [xy(5.0, 5.0); 30]);
        (0..60).for_each(|_| _ = horde.tick(|_| xy(0.0, 0.0)));
        assert!(horde.depths()[1] < 0.1, "{shape:?} {:?}", horde.depths());
    }
    Meter::new(1, 48 << 20).run(|| {
        let mut horde = Horde::new(&ball(0.5), [xy(0.0, 0.0); 5000]);
        horde.ids.iter().for_each(|&id| horde.world.set_layers(id, Layers::new(ENEMY, 0)).unwrap());
        (0..12).for_each(|_| _ = horde.tick(|_| xy(0.0, 0.0)));
        assert!(horde.places().into_iter().filter(|&place| length(place) > 4.0).count() > 3000);
    });
}

#[test]
fn the_heavier_gives_way_less_and_a_boss_wades_through() -> Outcome {
    let mut pair = Horde::new(&ball(0.5), [xy(-0.4, 0.0), xy(0.4, 0.0)]);
    let heavy = pair.ids[0];
    pair.crowd.separate_with(&mut pair.world, |body| if body.id() == heavy { 3.0 } else { 1.0 })?;
    assert_at(pair.places()[0], -0.445, 0.0);
    assert_at(pair.places()[1], 0.535, 0.0);

    for (factor, gets_through) in [(1.0, false), (20.0, true)] {
        let mut horde = Horde::scattered(&ball(0.5), 150, xy(0.0, 0.0), 6.0);
        horde.crowd = horde.crowd.weighing(BOSS, factor);
        horde.ids.push(horde.world.insert(ball_at(0.5, 14.0, 0.0).layers(Layers::new(BOSS, u32::MAX)))?);
        (0..200).for_each(|_| _ = horde.tick(towards(xy(0.0, 0.0), 0.15)));
        assert_eq!(length(horde.places()[150]) < 2.0, gets_through, "{:?}", horde.places()[150]);
    }
    Ok(())
}

#[test]
fn a_level_crowd_keeps_its_heights() {
    for shape in shapes() {
        let mut rng = Rng::with_seed(4);
        let mut horde = Horde::new(&shape, (0..12).map(|n| scatter(&mut rng, 0.2 * (n % 3) as f32)));
        horde.add_wall(Body::new(ball(1.0)).at(xy(3.0, 0.6)));
        horde.crowd = horde.crowd.level(xy(0.0, 2.0));
        let heights = |horde: &Horde| horde.places().iter().map(|place| place[1]).collect::<Vec<_>>();
        let before = heights(&horde);
        (0..150).for_each(|_| _ = horde.tick(|_| xy(0.0, 0.0)));
        assert!(heights(&horde) == before && horde.depths()[1] < 0.1, "{shape:?} {:?}", horde.depths());
    }
}

#[test]
fn the_result_depends_only_on_the_world_and_the_settings() {
    let play = |horde: &mut Horde, ticks| {
        (0..ticks).for_each(|_| _ = horde.tick(towards(xy(1.0, 0.0), 0.2)));
        horde.world.state_hash()
    };
    let mut horde = Horde::scattered(&ball(0.5), 203, xy(0.0, 0.0), 7.0);
    horde.add_wall(Body::fixed(slab(3.0, 0.1)).at(xy(0.0, 8.0)));
    play(&mut horde, 5);
    let (snapshot, expected) = (horde.world.snapshot(), play(&mut horde, 10));
    horde.world.restore(&snapshot);
    assert_eq!(play(&mut horde, 10), expected);

    let mut twin = Horde { world: World::new(), crowd: horde.crowd.clone(), ids: horde.ids.clone() };
    twin.world.restore(&snapshot);
    twin.world.validate_always(1000);
    assert_eq!(Meter::new(3, 1 << 28).run(|| play(&mut twin, 10)), expected);
}

#[test]
fn a_steady_separation_allocates_nothing() {
    let meter = Meter::new(1, 1 << 28);
    meter.run(|| {
        let mut horde = Horde::scattered(&ball(0.5), 100, xy(0.0, 0.0), 4.0);
        horde.add_wall(Body::new(ball(1.0)));
        (0..200).for_each(|_| _ = horde.tick(towards(xy(0.0, 0.0), 0.1)));
        let before = meter.allocations();
        (0..3).for_each(|_| horde.crowd.separate(&mut horde.world).unwrap());
        assert_eq!(meter.allocations(), before);
    });
}

#[test]
fn bad_input_is_refused_by_name_and_moves_nothing() {
    let mut horde = Horde::new(&ball(0.5), [xy(0.0, 0.0); 2]);
    let bent = Shape::compound(&[(ball(1.0), xy(0.0, 0.0)), (ball(1.0), xy(3.0, 0.0))]).unwrap();
    horde.world.insert(Body::new(bent).layers(Layers::new(BOSS, 0))).unwrap();
    let (hash, new) = (horde.world.state_hash(), Crowd::new);
    for (mut crowd, kind, words) in [
        (new(0), ErrorKind::InvalidValue, "has no layers"),
        (new(ENEMY).weighing(ENEMY, 0.0), ErrorKind::InvalidValue, "factor is 0"),
        (new(ENEMY).weighing(WALL, f32::NAN), ErrorKind::NotFinite, "factor is NaN"),
        (new(ENEMY).level(xy(0.0, 0.0)), ErrorKind::InvalidValue, "up is [0.0, 0.0"),
        (new(ENEMY | BOSS), ErrorKind::NotConvex, "BodyId(2v1) is not convex"),
    ] {
        let error = crowd.separate(&mut horde.world).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
        assert_eq!(horde.world.state_hash(), hash);
    }
}
