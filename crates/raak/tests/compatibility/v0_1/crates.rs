//! The names in `raak::generic` and in the crates behind `raak`, which are those of the same types.

use raak::generic::{self, Dimension, Space};
use raak::{D2, d3::D3};
use std::convert::identity;

macro_rules! same_types {
    ($first:path, $second:path: $($name:ident $(<$($parameter:tt),*>)?),*) => {{
        use {$first as first, $second as second};
        $(let _: fn(first::$name$(<$($parameter),*>)?) -> second::$name$(<$($parameter),*>)? = identity;)*
    }};
}

/// Also holds that each is the other with a dimension filled in.
macro_rules! generic_types {
    ($source:ident: $($name:ident),*) => {$(
        let _: fn($source::$name<D2>) -> generic::$name<D2> = identity;
        let _: fn(generic::$name<D2>) -> raak::$name = identity;
        let _: fn(generic::$name<D3>) -> raak::d3::$name = identity;
    )*};
}

const _: () = {
    generic_types!(raak_narrow: Bounds, Closest, ContactPoint, Hit, Manifold, Points);
    generic_types!(raak_world: Body, BodyHit, Contact, Contacts, LastHit, Line, MoveHit, Moved, Mover, Nearby);
    generic_types!(raak_world: Overlap, Snapshot, World, Zone, Zones);
    let _: fn(raak_world::Record<'static, D2>) -> generic::Record<'static, D2> = identity;

    same_types!(raak_broad, raak: Layers);
    same_types!(raak_broad, raak::broad: Error, Grid<[f32; 2]>, Item<[f32; 2]>);
    same_types!(raak_narrow, raak: Error, ErrorKind);
    same_types!(raak_world, raak: BodyId, Candidate, Drawing, Filter, LineKind, NoContact, Report, Response, Side);
    same_types!(raak_narrow::d2, raak: Bounds, Closest, ContactPoint, Hit, Manifold, Points);
    same_types!(raak_narrow::d2, raak: Crossing, D2, Pose, Shape, Tile, TileKind);
    same_types!(raak_narrow::d3, raak::d3: Bounds, Closest, ContactPoint, Hit, Manifold, Points, D3, Pose, Shape);

    // A limit may rise.
    assert!(raak_narrow::MAX_COORDINATE >= 1e9f32 && raak_world::MAX_BODIES >= 1usize << 24);
};

implements! {
    D2: [Copy + Default + Eq + raak_world::Space + raak_narrow::Dimension<Array = [f32; 2]>];
    D3: [Copy + Default + Eq + raak_world::Space + raak_narrow::Dimension<Array = [f32; 3]>];
    D2: [Dimension<Pose = raak::Pose, Shape = raak::Shape>];
    D3: [Dimension<Pose = raak::d3::Pose, Shape = raak::d3::Shape>];
    [f32; 2]: [raak_broad::Point];
}

fn depth_of_twins<D: Space>(shape: D::Shape) -> Result<f32, raak::Error> {
    let mut position = D::Array::default();
    position.as_mut()[0] = 1.5;
    let mut world = generic::World::<D>::new();
    world.insert(generic::Body::new(shape.clone()).pose(D::Pose::default()))?;
    world.insert(generic::Body::new(shape).pose(D::Pose::from(position)))?;
    world.step();
    Ok(world.contacts().map(|contact| contact.depth() * contact.normal().as_ref()[0]).sum())
}

#[test]
fn one_function_serves_both_dimensions() -> super::Outcome {
    assert_eq!(depth_of_twins::<D2>(raak::Shape::circle(1.0)?)?, 0.5);
    assert_eq!(depth_of_twins::<D3>(raak::d3::Shape::sphere(1.0)?)?, 0.5);
    Ok(())
}

#[test]
fn the_narrow_phase_has_every_test_by_itself() {
    macro_rules! with_tests_of {
        ($dimension:ident, $origin:expr $(, $own:ident)?) => {{
            use raak_narrow::$dimension::*;
            let (point, at) = (&Shape::point(), $origin);
            assert!(!overlaps(point, at, point, at) && !contains_point(point, at, at));
            assert!(contact(point, at, point, at).is_none() && closest_points(point, at, point, at).is_some());
            assert_eq!(distance(point, at, point, at), 0.0);
            let away = at.map(|_| 1.0);
            assert_eq!([cast_ray(away, away, point, at), cast_shape(point, away, away, point, at)], [None; 2]);
            assert_eq!(time_of_impact(point, away, away, point, at, at), None);
            $(assert_eq!($own(at, at, away, away), None);)?
        }};
    }
    with_tests_of!(d2, [0f32; 2], segment_crossing);
    with_tests_of!(d3, [0f32; 3]);
}
