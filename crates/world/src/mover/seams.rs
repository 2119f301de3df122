//! Where separate pieces make one surface, each has an end or a corner that is flush with its neighbour's face. The
//! body must neither catch on those nor report them.

use super::MoveHit;
use super::planes::{is_along_axis, without};
use super::scene::{Scene, Touches};
use crate::Space;
use crate::bodies::Collider;
use raak_narrow::internal::Vector;

impl<D: Space> Scene<'_, D> {
    /// How the body would come out of a collider (or one part of it) if it were pressed `push` into a face of it.
    ///
    /// `None` if it would come out by that face. Otherwise the face is a mere lip, and the touch has the normal of the
    /// face beyond it and the depth that the body has behind that.
    pub fn lip(
        &self,
        collider: &Collider<'_, D>,
        part: Option<u32>,
        position: D::Vector,
        push: D::Vector,
    ) -> Option<MoveHit<D>> {
        let (pressed, mut deepest) = (position + push, None::<MoveHit<D>>);
        D::manifolds(self.figure.at(pressed), collider.placed, 2.0 * self.figure.skin(position), &mut |manifold| {
            let touch = self.touch_of(collider, &manifold);
            if part.is_none_or(|part| part == touch.part)
                && deepest.is_none_or(|known| touch.order_by_depth(&known).is_lt())
            {
                deepest = Some(touch);
            }
        });
        let face = -push.direction()?;
        let beyond = deepest.filter(|touch| (-0.1..0.99).contains(&touch.normal.dot(face)))?;
        Some(MoveHit { depth: beyond.depth + (pressed - position).dot(beyond.normal), ..beyond })
    }

    /// Where the body is past a face that sticks into its way by no more than `allowance`, and the face beyond that.
    ///
    /// This is what makes separate boxes one smooth floor, and lets a body into a gap as wide as itself.
    pub fn sidestep(
        &mut self,
        position: D::Vector,
        hit: &MoveHit<D>,
        allowance: f32,
    ) -> Option<(D::Vector, MoveHit<D>)> {
        if self.figure.is_thin(position) {
            return None;
        }
        let skin = self.figure.skin(position);
        let mut face = self.lip(&self.collider(hit), None, position, hit.normal * -(allowance + 3.0 * skin))?;
        if face.depth > allowance && D::Vector::AXES > 2 && self.slopes.rise(hit.normal).abs() < 0.1 {
            // At the corner of a lip in a floor, the shortest way out may be round it when it is also low enough.
            face = MoveHit { normal: self.slopes.up, is_floor: true, depth: skin, ..face };
        }
        let would_creep = hit.is_floor && face.is_floor && self.slopes.level(self.delta) == D::Vector::ZERO;
        if face.depth > allowance || would_creep {
            return None;
        }
        let shift = face.depth.max(0.0) + self.figure.clearance(position, face.normal);
        let (aside, onward) = (self.reach(position, face.normal * shift), without(-hit.normal, face.normal));
        // At the tip of a ramp each face is a lip of the other, but only the way up the ramp is open.
        let ahead = self.cast(aside, onward * (4.0 * skin / onward.dot(onward))).map(|obstacle| obstacle.hit.normal);
        let is_past = ahead.is_none_or(|it| it.dot(hit.normal) < 0.99 && it.dot(onward) > -0.75 * onward.length());
        is_past.then_some((aside, MoveHit { normal: face.normal, is_floor: face.is_floor, ..*hit }))
    }

    /// Keeps the touches that the body would feel, and marks the floors among them.
    pub fn keep_true(&self, touches: &mut Touches<D>, position: D::Vector) {
        // Of two that hide each other, the nearer stays.
        for at in (0..touches.len()).rev() {
            let touch = touches[at];
            if touches.iter().any(|other| other.normal != touch.normal && self.is_hidden(&touch, other, position)) {
                touches.remove(at);
            } else {
                touches[at].is_floor = self.bears(&touch, position);
            }
        }
    }

    /// Whether the body would slip past what it touches, were it to slide along another face.
    fn is_hidden(&self, touch: &MoveHit<D>, face: &MoveHit<D>, position: D::Vector) -> bool {
        let (onward, cosine) = (without(-touch.normal, face.normal), touch.normal.dot(face.normal));
        let (skin, sine_squared) = (self.figure.skin(position), onward.dot(onward));
        if cosine < -0.1 || touch.depth > skin {
            return false;
        }
        if sine_squared < 1e-5 {
            let is_other = (touch.target, touch.part) != (face.target, face.part);
            let rank = |it: &MoveHit<D>| (is_along_axis(it.normal), it.is_floor);
            return is_other && rank(face) >= rank(touch);
        }
        let collider = self.collider(touch);
        let distance = 2.0 * self.figure.skin_towards(&collider.placed, position) + 2.0 * skin;
        let (body, mut is_felt) = (self.figure.at(position + face.normal * skin), false);
        D::cast_parts(body, onward * (distance / sine_squared), collider.placed, &mut |hit| {
            // The tip of a ramp is no wall.
            is_felt |= hit.normal.dot(touch.normal) > hit.normal.dot(face.normal).max(0.1)
                && (touch.is_floor || !self.slopes.is_floor(hit.normal));
            1.0
        });
        !is_felt
    }

    /// Gives a hit on the corner of a piece the normal of the face along an axis that it is flush with.
    pub fn straighten(&self, hit: &mut MoveHit<D>, faces: impl IntoIterator<Item = MoveHit<D>>, position: D::Vector) {
        let skin = self.figure.skin(position);
        // A round body that is a few skins from a corner sees it at no more than this angle to the face.
        let least_cosine = (1.0 - 8.0 * skin / self.figure.size).max(0.99);
        let is_flush = |face: &MoveHit<D>| {
            is_along_axis(face.normal)
                && face.normal.dot(hit.normal) > least_cosine
                && (face.point - hit.point).dot(face.normal).abs() <= skin
        };
        if !is_along_axis(hit.normal)
            && let Some(face) = faces.into_iter().find(is_flush)
        {
            hit.normal = face.normal;
        }
    }
}
