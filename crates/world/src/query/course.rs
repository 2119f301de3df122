//! A quick bound on when a cast can reach a body, from the body's record alone.

use crate::Space;
use crate::bodies::Head;
use raak_narrow::internal::{Aabb, Vector};

/// The circle around a moving box, and the line that its centre follows.
pub(super) struct Course<V> {
    start: V,
    direction: V,
    per_length: f32,
    radius: f32,
}

/// The share of the coordinates by which circles are widened, so that rounding never hides a graze.
const SLACK: f32 = 4e-6;

impl<V: Vector> Course<V> {
    /// `None` if the move is too short or too long to square.
    #[inline]
    pub fn new(start: &Aabb<V>, delta: V) -> Option<Self> {
        let length = delta.length();
        (1e-15..1e15).contains(&length).then(|| Self {
            start: start.centre(),
            direction: delta * (1.0 / length),
            per_length: 1.0 / length,
            radius: 0.5 * start.size().length() + SLACK * start.min.abs().max_element() + 1e-15,
        })
    }

    /// No later than the circle touches the one around the body; infinity if it never does.
    #[inline(always)]
    pub fn earliest<D: Space<Vector = V>>(&self, head: &Head<D>) -> f32 {
        let offset = head.position() - self.start;
        let reach = (head.reach() + self.radius) * 1.001 + SLACK * offset.abs().max_element();
        let along = offset.dot(self.direction);
        let aside = offset - self.direction * along;
        let room = reach * reach - aside.dot(aside);
        let half_chord = raak_narrow::internal::sqrt(room.abs());
        let misses = (room < 0.0) | (along + half_chord < 0.0);
        core::hint::select_unpredictable(misses, f32::INFINITY, (along - half_chord) * self.per_length)
    }
}

/// By how much to widen the box around a whole move.
pub(super) fn slack<V: Vector>(start: &Aabb<V>, delta: V) -> f32 {
    SLACK * start.min.abs().max(start.max.abs()).max(delta.abs()).max_element()
}
