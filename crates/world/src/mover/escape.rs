//! A way out of several things at once. In a floor of boxes, the shortest way out of each box leads into the next.

use super::scene::{Scene, Touches};
use crate::Space;
use crate::bodies::Flags;
use raak_narrow::internal::Vector;

impl<D: Space> Scene<'_, D> {
    /// Where the body is after as much of the shortest straight way out as `budget` allows.
    pub fn escape(&mut self, position: D::Vector, touches: &Touches<D>, budget: &mut f32) -> Option<D::Vector> {
        let skin = self.figure.skin(position);
        let touches: &Touches<D> = &touches.iter().filter(|touch| touch.depth > skin).copied().collect();
        // What moves is a press, and crushes.
        let stays = |slot| self.bodies.has(slot, Flags::FIXED) && !self.bodies.has(slot, Flags::MOVED);
        if !touches.iter().all(|touch| stays(touch.slot())) {
            return None;
        }
        let is_left_behind = |slot, is_inside| is_inside && touches.iter().any(|touch| touch.slot() == slot);
        let axes = (0..D::Vector::AXES).rev().flat_map(|k| [D::Vector::unit(k), D::Vector::ZERO - D::Vector::unit(k)]);
        let mut best = None::<(D::Vector, f32)>;
        for way in self.slopes.up.direction().into_iter().chain(axes) {
            if let Some(distance) = self.distance_out(position, way, touches)
                && best.is_none_or(|(_, least)| distance < least - skin)
                && self.cast_past(position, way * (distance - skin), &is_left_behind).is_none()
            {
                best = Some((way, distance));
            }
        }
        let (way, distance) = best?;
        let distance = distance.min(*budget);
        (*budget, self.way_out) = (*budget - distance, Some(way));
        Some(position + way * distance)
    }

    /// How far the body must go to be out of all that it is in; `None` if that is far, or through a wall.
    fn distance_out(&self, position: D::Vector, way: D::Vector, touches: &Touches<D>) -> Option<f32> {
        let bounds = self.figure.bounds(position);
        let (middle, far) = ((bounds.min + bounds.max) * 0.5, way * (2.25 * bounds.size().max_element()));
        let (mut distance, mut is_buried, mut enters) = (0f32, false, false);
        for touch in touches {
            let other = self.collider(touch).placed;
            let back = D::cast_shape(self.figure.at(position + far), -far, other, 1.0)?;
            if back.started_inside {
                return None;
            }
            distance = distance.max((back.position - position).dot(way));
            if let Some(ray) = D::cast_ray(middle, far, other, 1.0) {
                (is_buried, enters) = (is_buried || ray.time == 0.0, true);
            }
        }
        (is_buried || (!enters && touches.len() > 1)).then_some(distance)
    }
}
