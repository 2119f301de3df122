//! Placed shapes share their source's storage.

use super::*;
use crate::meter::Meter;

const COPIES: usize = 300;

/// Each takes tens of kilobytes, but for the polygon's eight.
fn sources() -> [Shape; 5] {
    let ring: Vec<_> = (0..1000).map(|k| turned([0.0; 2], k as f32 * 0.00628).to_world([50.0, 0.0])).collect();
    let beads: Vec<_> = ring.iter().map(|&at| (ball(0.1), at)).collect();
    let alpha: Vec<_> = (0..200 * 200).map(|k| (k % 3) as u8).collect();
    [
        Shape::chain(&ring),
        Shape::outline(&ring),
        Shape::polygon(&ring),
        Shape::compound(&beads),
        Shape::pixel_mask([200, 200], &alpha, 1, 1),
    ]
    .map(Result::unwrap)
}

fn placed(source: &Shape, k: usize) -> Shape {
    source.scaled([1.0 + k as f32 / 64.0, -0.7]).unwrap().offset([k as f32, 3.0]).unwrap().mirrored()
}

/// The bytes that the result holds.
fn weigh<T: Send>(build: impl FnOnce() -> T + Send) -> usize {
    let meter = Meter::new(1, 64 << 20);
    let before = meter.run(|| meter.bytes());
    let _result = meter.run(build);
    meter.bytes() - before
}

#[test]
fn a_placed_shape_takes_under_200_bytes() {
    for source in sources() {
        let bytes = weigh(|| (0..COPIES).map(|k| placed(&source, k)).collect::<Vec<_>>());
        assert!(bytes < 200 * COPIES, "{bytes}");
    }
}

#[test]
fn a_compound_shares_the_storage_of_its_large_parts() {
    for source in &sources()[..3] {
        let parts: Vec<_> = (0..COPIES).map(|k| (placed(source, k), turned([0.0, k as f32], k as f32))).collect();
        let bytes = weigh(|| Shape::compound(&parts).unwrap());
        assert!(bytes < 200 * COPIES, "{bytes}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn placed_shapes_still_share_after_saving_and_loading() {
    let world_of = |shapes: &mut dyn Iterator<Item = Shape>| {
        let mut world = World::new();
        shapes.for_each(|shape| _ = world.insert(Body::fixed(shape)).unwrap());
        world
    };
    let load = |bytes: &[u8]| postcard::from_bytes::<Snapshot>(bytes).unwrap();
    for (index, source) in sources().iter().enumerate() {
        let clones =
            postcard::to_allocvec(&world_of(&mut vec![source.clone(); COPIES].into_iter()).snapshot()).unwrap();
        let world = world_of(&mut (0..COPIES).map(|k| placed(source, k)));
        let bytes = postcard::to_allocvec(&world.snapshot()).unwrap();
        assert!(bytes.len() < clones.len() + 40 * COPIES, "{}", bytes.len());
        assert!(weigh(|| load(&bytes)) < weigh(|| load(&clones)) + 200 * COPIES);
        let mut loaded = World::new();
        loaded.restore(&load(&bytes));
        assert_eq!(loaded.state_hash(), world.state_hash());

        if index < 3 {
            let heap =
                Shape::compound(&(0..COPIES).map(|k| (placed(source, k), [0.0; 2])).collect::<Vec<_>>()).unwrap();
            let [alone, bytes] = [source, &heap].map(|shape| postcard::to_allocvec(shape).unwrap());
            let load = |bytes: &[u8]| postcard::from_bytes::<Shape>(bytes).unwrap();
            assert!(weigh(|| load(&bytes)) < weigh(|| load(&alone)) + 200 * COPIES && load(&bytes) == heap);
        }
    }
}
