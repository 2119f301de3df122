//! Closures that panic, in a game that catches it and plays on.

use super::*;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

struct GaveUp;

/// Panics without a message.
pub fn give_up<T>() -> T {
    resume_unwind(Box::new(GaveUp))
}

/// `None` if the call gave up. Any other panic goes on.
pub fn caught<T>(call: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|panic| panic.downcast::<GaveUp>().map_err(resume_unwind)).ok()
}

impl Model {
    /// Gives up in one `_with` call, which must then have changed nothing.
    pub fn panic_in_a_closure(&self, world: &mut World, regime: &Regime, rng: &mut Rng) {
        let Some(id) = self.any_body(rng) else { return };
        let (hash, filter, shape) = (world.state_hash(), Filter::default().with_sensors(), ball(2.0 * regime.unit));
        let (at, delta, mover) = (self.bodies[&id].pose.position(), regime.offset(rng, 4.0), Mover::default());
        let patience = std::cell::Cell::new(rng.u8(..3));
        let wait = || patience.set(patience.get().checked_sub(1).unwrap_or_else(give_up));
        let accept = |_: Candidate| (wait(), true).1;
        caught(|| match rng.u8(..13) {
            0 => _ = world.cast_ray_with(at, delta, filter, accept),
            1 => _ = world.cast_ray_any_with(at, delta, filter, accept),
            2 => _ = world.cast_ray_all_with(at, delta, filter, accept),
            3 => _ = world.cast_shape_with(&shape, at, delta, filter, accept),
            4 => _ = world.cast_body_with(id, delta, filter, accept),
            5 => _ = world.bodies_at_with(at, filter, accept),
            6 => _ = world.bodies_in_with(minus(at, delta), plus(at, delta), filter, accept),
            7 => _ = world.overlapping_with(&shape, at, filter, accept),
            8 => _ = world.would_overlap_with(id, plus(at, delta), filter, accept),
            9 => _ = world.nearest_with(at, 4, filter, accept),
            10 => world.draw(Drawing::default().sweeps(true), |_| wait()),
            // A move that never asks would be made.
            _ if caught(|| world.preview_move_with(id, delta, &mover, |_| give_up())).is_some() => {}
            _ => _ = world.move_and_slide_with(id, delta, &mover, |_| give_up()),
        });
        assert_eq!(world.state_hash(), hash, "after a panic");
    }
}
