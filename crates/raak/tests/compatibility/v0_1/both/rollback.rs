//! Snapshots and saving.

use super::*;

#[test]
fn a_snapshot_brings_the_world_back() {
    let (mut world, [a, _]) = world_of([ball_at(0.0), ball_at(1.0)]);
    world.step();
    let (snapshot, hash): (Snapshot, u64) = (world.snapshot(), world.state_hash());
    let mut reused = Snapshot::default();
    let () = world.snapshot_into(&mut reused);
    for snapshot in [snapshot, reused] {
        world.remove(a);
        assert_ne!(world.state_hash(), hash);
        let () = world.restore(&snapshot);
        assert_eq!((world.state_hash(), snapshot.tick()), (hash, 1u64));
    }
}

#[cfg(feature = "serde")]
#[test]
fn serde_saves_and_loads() -> Result<(), Box<dyn std::error::Error>> {
    use serde_json::{from_value, to_value};

    let (world, [id]) = world_of([ball_at(3.0)]);
    let given: (Shape, Pose, Body, BodyId) = (ball(1.0)?, Pose::from(xy(1.0, 2.0)), ball_at(3.0), id);
    assert_eq!(from_value::<(Shape, Pose, Body, BodyId)>(to_value(&given)?)?, given);
    let mut loaded = World::new();
    loaded.restore(&from_value::<Snapshot>(to_value(world.snapshot())?)?);
    assert_eq!(loaded.state_hash(), world.state_hash());
    Ok(())
}
