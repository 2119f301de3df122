use super::*;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Unwinds without the panic hook, which the fuzzer would take for a finding.
fn give_up<T>() -> T {
    resume_unwind(Box::new(()))
}

/// A game catches a panic in its closure, and the world is as it was.
pub fn give_up_in_a_closure(world: &mut World, body: BodyId, input: &mut Input<'_>) {
    let (call, at, delta) = traced("give up in", (input.below(6), input.vector::<AXES>(), input.vector::<AXES>()));
    let (filter, mover) = (Filter::default().with_sensors(), Mover::default());
    let state = |world: &World| world.record(body).map(|record| (record.pose(), record.shape().clone()));
    let before = state(world);
    let outcome = catch_unwind(AssertUnwindSafe(|| match call {
        0 => _ = world.edit_shape::<()>(body, |_| give_up()),
        1 => _ = world.move_and_slide_with(body, delta, &mover, |_| give_up()),
        2 => _ = world.cast_ray_with(at, delta, filter, |_| give_up()),
        3 => _ = world.cast_body_with(body, delta, filter, |_| give_up()),
        4 => _ = world.bodies_in_with(at, delta, filter, |_| give_up()),
        _ => _ = world.nearest_with(at, 3, filter, |_| give_up()),
    }));
    assert!(outcome.is_ok() || state(world) == before, "a panic changed the body");
}
