//! Many placements of a few large shapes.

use super::*;
use crate::meter::Meter;

const PROPS: usize = 300;

fn sources() -> [Shape; 4] {
    let rng = &mut Rng::with_seed(1);
    let points: Vec<_> = (0..400).map(|_| [(); 3].map(|()| rng.f32())).collect();
    let (rock, heights) = (Shape::hull(&points).unwrap(), points.iter().map(|point| point[1]).collect::<Vec<_>>());
    let heap = Shape::compound(&points[..50].iter().map(|&at| (rock.mirrored(), at)).collect::<Vec<_>>());
    let mesh = Shape::mesh(&points, &(0..398).map(|k| [k, k + 1, k + 2]).collect::<Vec<_>>());
    [rock, heap.unwrap(), mesh.unwrap(), Shape::height_field(&heights, 20, [1.0; 2]).unwrap()]
}

fn placed(source: &Shape, number: usize) -> Shape {
    let size = 1.0 + number as f32 / 64.0;
    let turned = source.offset(Pose::from_axis_angle([1.0, 0.0, 0.0], [1.0, 2.0, 3.0], size)).unwrap();
    turned.scaled([size, 1.5, -0.5]).unwrap().mirrored()
}

#[test]
fn a_placed_shape_takes_under_200_bytes() {
    let round = [Shape::sphere(1.0), Shape::capsule([0.0; 3], [1.0; 3], 0.5), Shape::cylinder(1.0, 2.0)];
    for source in sources().into_iter().chain(round.map(Result::unwrap)) {
        let meter = Meter::new(1, 1 << 30);
        let props = meter.run(|| (0..PROPS).map(|number| placed(&source, number)).collect::<Vec<_>>());
        assert!(meter.peak_bytes() < 200 * props.len(), "{} {source:?}", meter.peak_bytes());
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_loaded_world_shares_the_sources_of_its_shapes() {
    let loaded_bytes = |shape_of: &dyn Fn(usize) -> Shape| {
        let mut world = World::new();
        (0..PROPS).for_each(|number| _ = world.insert(Body::fixed(shape_of(number))).unwrap());
        let (saved, meter) = (postcard::to_allocvec(&world.snapshot()).unwrap(), Meter::new(1, 1 << 30));
        let snapshot: Snapshot = meter.run(|| postcard::from_bytes(&saved).unwrap());
        let mut loaded = World::new();
        loaded.restore(&snapshot);
        assert!(loaded.records().zip(world.records()).all(|(a, b)| a.to_body() == b.to_body()));
        meter.bytes()
    };
    let sources = sources();
    let plain = loaded_bytes(&|number| sources[number % 4].clone());
    assert!(loaded_bytes(&|number| placed(&sources[number % 4], number)) < plain + 200 * PROPS);

    // A compound has a tree of its own, so it is held against one of cuboids.
    let pair = |part: Shape| Shape::compound(&[(part, [0.0; 3]), (ball(1.0), [2.0; 3])]).unwrap();
    let of_cuboids = loaded_bytes(&|number| pair(block([1.0 + number as f32; 3])));
    let one_rock = loaded_bytes(&|_| sources[0].clone()) - loaded_bytes(&|_| ball(1.0));
    assert!(loaded_bytes(&|number| pair(placed(&sources[0], number))) < of_cuboids + one_rock + 200 * PROPS);
}
