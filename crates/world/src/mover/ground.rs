//! The floor: being carried by it, staying on it, and telling it from walls and ceilings.

use super::MoveHit;
use super::scene::{Scene, Touches};
use super::trail::Trail;
use crate::Space;
use crate::bodies::{Footing, is_same_rotation};
use raak_narrow::internal::Placed;

impl<D: Space> Scene<'_, D> {
    /// Whether the body still stands where its last move left it; the game may have put it elsewhere.
    pub fn stands_on(&self, footing: &Footing<D>) -> bool {
        let (start, floor) = (self.figure.start(), self.bodies.form(footing.floor.slot).shape);
        let floor = Placed::whole(floor, footing.floor_pose);
        D::contact(self.figure.at(start), floor, 4.0 * self.figure.skin_towards(&floor, start)).is_some()
    }

    /// How far a floor has taken the point under the body's feet since it had the pose `from`.
    pub fn floor_motion(&self, floor: u32, from: &D::Pose, position: D::Vector) -> D::Vector {
        let to = &self.bodies.form(floor).pose;
        let shift = D::position(to) - D::position(from);
        if is_same_rotation::<D>(from, to) {
            return shift;
        }
        let arm = position - self.slopes.up * self.figure.feet(self.slopes.up) - D::position(from);
        shift + (D::rotate(to, D::unrotate(from, arm)) - arm)
    }

    /// Puts the body on a floor within `distance` below it, and returns whether there was one.
    pub fn snap(&mut self, trail: &mut Trail<D>, distance: f32) -> bool {
        let (from, fall) = (trail.position, self.slopes.up * -distance);
        let Some(below) = self.cast(from, fall) else { return false };
        let (end, _) = self.stop(from, fall, &below);
        let floor = if self.bears(&below.hit, end) {
            Some(MoveHit { is_floor: true, ..below.hit })
        } else {
            // At a seam it may meet the corner of one piece a hair before the face of the next.
            let mut touches = Touches::new();
            self.touches(end, &mut touches);
            touches.into_iter().find(|touch| touch.is_floor)
        };
        let Some(floor) = floor else { return false };
        trail.go(end);
        trail.note(floor);
        true
    }

    /// What the body stands on. Of several floors it takes one that has risen, then the nearest.
    pub fn floor_among(&self, touches: &Touches<D>) -> Option<MoveHit<D>> {
        let rise = |touch: &MoveHit<D>| self.slopes.rise(self.bodies.motion(touch.slot()));
        let floors = touches.iter().filter(|touch| touch.is_floor);
        floors.reduce(|best, next| if rise(next) > rise(best) { next } else { best }).copied().or_else(|| {
            let pairs = touches.iter().enumerate().flat_map(|(at, a)| touches[at + 1..].iter().map(move |b| (a, b)));
            let mut cradles =
                pairs.filter_map(|(a, b)| Some(MoveHit { normal: self.slopes.cradle(a.normal, b.normal)?, ..*a }));
            cradles.next()
        })
    }
}
