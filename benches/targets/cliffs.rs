//! Loads whose cost could grow with the world, each beside a like one whose cost does not.

use crate::show;
use raak::{Body, BodyId, Filter, Layers, Pose, Shape, Snapshot, Tile, TileKind, World, Zone, Zones};
use raak_benches::timing::{Lane, race};
use std::hint::black_box;

const BODIES: usize = 50_000;

fn ball(radius: f32) -> Body {
    Body::new(Shape::circle(radius).expect("valid shape"))
}

/// A square of circles that are 1 wide, which has been stepped.
fn crowd(count: usize, spacing: f32, dress: impl Fn(Body) -> Body) -> (World, Vec<BodyId>) {
    let (mut world, side) = (World::new(), count.isqrt());
    let body = |i: usize| dress(ball(0.5).at([(i % side) as f32 * spacing, (i / side) as f32 * spacing]));
    let ids = (0..count).map(|i| world.insert(body(i)).expect("valid body")).collect();
    world.step();
    (world, ids)
}

/// Times a job that is told how often it has run.
fn lane<T>(mut job: impl FnMut(usize) -> T + 'static) -> Lane<'static> {
    let mut turn = 0;
    Box::new(move |timings| {
        turn += 1;
        timings.time(|| drop(black_box(job(turn))));
    })
}

/// Moves some bodies a little, to and fro, and steps.
fn nudge(world: &mut World, ids: &[BodyId], turn: usize) {
    ids.iter().for_each(|&id| world.translate(id, [[0.01, -0.01][turn % 2], 0.0]).expect("valid move"));
    world.step();
}

fn ticks(mut world: World, moved: Vec<BodyId>) -> Lane<'static> {
    lane(move |turn| nudge(&mut world, &moved, turn))
}

fn compare<const N: usize>(names: [&str; N], lanes: [Lane<'static>; N]) {
    let times = race(16, lanes);
    names.into_iter().zip(times).for_each(|(name, time)| show(name, time, times[0]));
}

pub fn all() {
    [nearest, zones, tile_edits, large_bodies, quiet_ticks, snapshots].into_iter().for_each(|case| case());
}

fn nearest() {
    let from = |point: [f32; 2], filter: Filter, is_written: bool| {
        let (mut world, ids) = crowd(BODIES, 1.6, |body| body);
        world.set_layers(ids[BODIES / 3], Layers::new(2, !0)).expect("live id");
        world.step();
        ids.iter().filter(|_| is_written).for_each(|&id| world.translate(id, [0.01, 0.0]).expect("valid move"));
        lane(move |_| {
            (0..100).map(|k| world.nearest([point[0], point[1] + k as f32], 2, filter).count()).sum::<usize>()
        })
    };
    let (any, inside) = (Filter::default(), [180.3, 100.3]);
    compare(
        ["100 nearest from inside a crowd", "from far outside", "of one body on a layer of its own", "after all moved"],
        [
            from(inside, any, false),
            from([-5000.0, 100.0], any, false),
            from(inside, any.layers(2), false),
            from(inside, any, true),
        ],
    );
}

fn zones() {
    let with = |layers: Option<Layers>| {
        let zone = |tag: u32| {
            Zone::new(tag, Shape::circle(0.1).expect("valid shape"))
                .pose(Pose::new([0.0; 2], tag as f32).to_world([0.4, 0.0]))
        };
        let zones = Zones::new(layers.into_iter().flat_map(|layers| (0..16).map(move |tag| zone(tag).layers(layers))));
        let zones = zones.expect("valid zones");
        let (world, ids) = crowd(20_000, 0.95, |body| body.layers(Layers::new(1, 1)).zones(&zones));
        ticks(world, ids)
    };
    compare(
        ["20,000 moving bodies that touch", "with 16 zones each that meet no layer", "with 16 that meet each other"],
        [with(None), with(Some(Layers::new(2, 4))), with(Some(Layers::new(2, 2)))],
    );
}

fn tile_edits() {
    let with_riders = |count: usize| {
        let mut tiles = vec![Tile::EMPTY; 8192 * 64];
        tiles[..8192].fill(Tile::new(0));
        let (mut world, map) = (World::new(), Shape::tile_map([8192, 64], [1.0; 2], &[TileKind::full()], &tiles));
        let map = world.insert(Body::fixed(map.expect("valid map"))).expect("valid body");
        (0..count).for_each(|i| _ = world.insert(ball(0.5).at([1.5 * i as f32 + 1.0, 1.45])).expect("valid body"));
        assert_eq!(world.step().contacts(), count);
        lane(move |turn| {
            let tile = [Tile::EMPTY, Tile::new(0)][turn % 2];
            world.edit_shape(map, |shape| shape.set_tile([4000, 40], tile)).expect("valid edit");
            world.step()
        })
    };
    compare(["a far tile edited, with 5 bodies on the map", "with 5,000"], [with_riders(5), with_riders(5000)]);
}

fn large_bodies() {
    let moving = |radius: f32| {
        let (mut world, _) = crowd(BODIES, 0.9, |body| body);
        let id = world.insert(ball(radius).at([100.0; 2]).layers(Layers::new(2, 2))).expect("valid body");
        ticks(world, vec![id])
    };
    compare(["a small body that meets no layer moves", "one that covers the crowd"], [moving(0.5), moving(200.0)]);
    let rod = |is_swept: bool| {
        let (mut world, _) = crowd(BODIES, 1.6, |body| body);
        let id = world.insert(Body::new(Shape::rect(100.0, 0.1).expect("valid shape"))).expect("valid body");
        world.set_swept(id, is_swept).expect("live id");
        lane(move |turn| {
            world
                .set_pose(id, Pose::new([180.0; 2], 0.6 + 0.01 * (turn % 40).abs_diff(20) as f32))
                .expect("valid pose");
            world.step()
        })
    };
    compare(["a rod, 100 long, turns in a crowd", "swept"], [rod(false), rod(true)]);
}

fn quiet_ticks() {
    let one_moving = |excess: Option<usize>, holds_iterator: bool, reads: bool| {
        let (mut world, ids) = crowd(BODIES, 0.9, |body| body);
        world.set_contact_budget(excess.map(|excess| world.contacts().len() - excess));
        lane(move |turn| {
            let held = holds_iterator.then(|| world.contacts());
            nudge(&mut world, &ids[500..501], turn);
            (held, reads.then(|| world.contacts_of(ids[500]).count()))
        })
    };
    compare(
        [
            "one body of a packed crowd moves",
            "with the budget just exceeded",
            "with an iterator held",
            "and reads its contacts",
        ],
        [
            one_moving(None, false, false),
            one_moving(Some(3), false, false),
            one_moving(None, true, false),
            one_moving(None, false, true),
        ],
    );
}

fn snapshots() {
    let after_peak = |peak: usize| {
        let ((mut world, ids), mut snapshot) = (crowd(peak, 1.6, |body| body), Snapshot::default());
        ids.iter().enumerate().filter(|(i, _)| i % (peak / 100) != 0).for_each(|(_, &id)| _ = world.remove(id));
        world.step();
        lane(move |_| world.snapshot_into(&mut snapshot))
    };
    compare(["a snapshot of 100 bodies", "of 100 that remain of 200,000"], [after_peak(100), after_peak(200_000)]);
}
