//! What the body touches or overlaps at one place.
//!
//! Where parts make one surface, each has sides and corners that are flush with its neighbour's face. One rule hides
//! them all, within a shape or between bodies: a part that lies wholly behind the plane of another touch is not felt.

use super::rides::is_on;
use super::scene::{Scene, Source, Touch, Touches};
use crate::Space;
use crate::bodies::Flags;
use crate::body::ZoneKey;
use crate::contacts::{Key, Marks};
use glam::DVec3;
use raak_narrow::internal::{Placed, Separation, Vicinity};

impl<D: Space> Scene<'_, D> {
    /// What blocks within twice the skin. It may leave out a face that the body meets only at its very border, which a
    /// cast then finds.
    pub fn touches(&mut self, at: DVec3, touches: &mut Touches) {
        self.focus(at);
        touches.clear();
        let (skin, mut is_done) = (self.figure.skin, true);
        // Whole faces come first, since they are quick to tell and hide most of the rest.
        for is_thorough in [false, true] {
            for index in 0..self.obstacles.len() {
                let plane = self.obstacles[index].plane;
                if plane.gap(at) > 2.0 * skin || self.obstacles[index].is_ignored || self.is_felt(index, at, touches) {
                    continue;
                }
                let found = match is_thorough {
                    true => self.press(index, at),
                    false => (plane.gap(at) >= -skin)
                        .then(|| self.parts.point_on_face(index, plane.normal, at, 2.0 * skin))
                        .flatten()
                        .map(|point| Separation { plane, point, is_face: true }),
                };
                is_done &= found.is_some();
                let touch = found.and_then(|found| self.touch_unless_inside(index, found, at));
                touches.extend(touch);
            }
            if is_done {
                break;
            }
        }
        self.hide(at, touches, |touch| !touch.is_face || touch.plane.gap(at) < -skin);
    }

    /// Whether the obstacle is among the touches, or lies behind one of its own collider.
    #[inline]
    fn is_felt(&self, index: usize, at: DVec3, touches: &Touches) -> bool {
        let source = self.obstacles[index].source;
        touches.iter().any(|touch| {
            let own = touch.obstacle.0;
            own == index || (self.obstacles[own].source == source && self.is_behind(index, touch, at))
        })
    }

    /// Whether the body could slide along a touch without going deeper than its skin into an obstacle.
    #[inline]
    pub fn is_behind(&self, index: usize, touch: &Touch, at: DVec3) -> bool {
        self.plane(index, touch.plane.normal).gap(at) >= touch.plane.gap(at).min(0.0) - self.figure.skin
    }

    /// Drops the doubtful touches that another hides. Of two that hide each other, the nearer stays.
    #[inline]
    fn hide(&self, at: DVec3, touches: &mut Touches, is_doubtful: impl Fn(&Touch) -> bool) {
        if touches.len() < 2 {
            return;
        }
        touches.sort_unstable_by(|a, b| a.plane.gap(at).total_cmp(&b.plane.gap(at)).then(a.obstacle.cmp(&b.obstacle)));
        for place in (0..touches.len()).rev() {
            let touch = &touches[place];
            let hides =
                |other: &Touch| other.plane.normal != touch.plane.normal && self.is_behind(touch.obstacle.0, other, at);
            if is_doubtful(touch) && touches.iter().any(hides) {
                touches.remove(place);
            }
        }
    }

    /// The face that holds when the body is pressed two skins into it. At a mere corner or lip, the way out is another.
    fn press(&mut self, index: usize, at: DVec3) -> Option<Separation> {
        let (skin, mut plane) = (self.figure.skin, self.obstacles[index].plane);
        if plane.gap(at) < -skin {
            let found = self.separation(index, at);
            plane = found.plane;
            if plane.gap(at) < -skin {
                return Some(found);
            }
        }
        for _ in 0..3 {
            (plane.gap(at) <= 2.0 * skin).then_some(())?;
            let found = self.separation(index, at - plane.normal * (plane.gap(at) + 2.0 * skin));
            if found.plane.normal.distance_squared(plane.normal) < 1e-6 {
                return Some(found).filter(|found| found.plane.gap(at) <= 2.0 * skin);
            }
            plane = found.plane;
        }
        None
    }

    /// A one-way part holds only a body that is on it, and not on its way up through it.
    #[inline]
    fn touch_unless_inside(&mut self, index: usize, found: Separation, at: DVec3) -> Option<Touch> {
        let is_leaving = self.slopes.rise(self.delta) > 0.0 && self.delta.dot(found.plane.normal) > 0.0;
        let is_open = (is_leaving || found.plane.gap(at) < -2.0 * self.figure.skin) && self.is_one_way(index);
        if is_open { None } else { self.touch(index, found) }
    }

    #[inline]
    pub fn is_one_way(&self, index: usize) -> bool {
        self.obstacles[index].side.is_some()
    }

    /// The obstacle's separation, if the body is deeper in it than `depth`.
    #[inline]
    pub fn overlap(&mut self, index: usize, at: DVec3, depth: f64) -> Option<Separation> {
        let depth = depth + 1e-6 * self.figure.grain;
        (self.obstacles[index].plane.gap(at) < -depth && !self.obstacles[index].is_ignored).then_some(())?;
        Some(self.separation(index, at)).filter(|found| found.plane.gap(at) < -depth)
    }

    /// Whether the body is no deeper than its skin in anything that blocks from every side.
    pub fn is_free(&mut self, at: DVec3) -> bool {
        self.focus(at);
        let is_in_part = (0..self.obstacles.len())
            .any(|index| !self.is_one_way(index) && self.overlap(index, at, self.figure.skin).is_some());
        !is_in_part && !self.is_in_outline(at)
    }

    /// What blocks and is overlapped by more than `depth` and at most `max_depth`, the deepest first.
    #[inline]
    pub fn overlaps(&mut self, at: DVec3, [depth, max_depth]: [f64; 2], overlaps: &mut Touches) {
        self.focus(at);
        overlaps.clear();
        for index in 0..self.obstacles.len() {
            if let Some(found) = self.overlap(index, at, depth).filter(|found| found.plane.gap(at) >= -max_depth)
                && !self.is_left_to_other(index, found.plane.normal)
            {
                let touch = match self.has_risen(index, found.plane.gap(at)) {
                    true => self.touch(index, found),
                    false => self.touch_unless_inside(index, found, at),
                };
                overlaps.extend(touch);
            }
        }
        self.hide(at, overlaps, |_| true);
    }

    /// Whether the other body's move will end an overlap: it was shoved, stands on the body, or is only foreseen there
    /// and will be stopped.
    fn is_left_to_other(&self, index: usize, normal: DVec3) -> bool {
        let Source { collider, carry, .. } = &self.sources[self.obstacles[index].source];
        let is_lifting = self.slopes.rise(*carry) > 0.0 && self.slopes.rise(normal) > 0.0;
        let is_shoved = || self.has_shoved || is_on(self.world, collider.slot, self.slot);
        (carry.dot(normal) > 0.0 && !is_lifting) || (self.yields(collider.slot) && is_shoved())
    }

    /// Whether a platform has come up into the body's feet: it tilts under its rider, or reached it in the last step,
    /// as when the game moves it after the body.
    fn has_risen(&self, index: usize, gap: f64) -> bool {
        let (bodies, frame, other) = (&self.world.bodies, self.world.ledger.sheet(), self.collider_of(index));
        let slots = [self.slot, other.slot];
        let has_just_met = || {
            let contact = || frame.find(Key::new(slots, [ZoneKey::NONE, other.zone]));
            slots.iter().all(|&slot| frame.saw(bodies.id(slot))) && contact().is_some_and(|marks| marks.has(Marks::NEW))
        };
        (self.carrier == Some(other.slot) && gap > -self.figure.size / 8.0)
            || (self.slopes.rise(self.delta) <= 0.0 && !bodies.has(other.slot, Flags::FIXED) && has_just_met())
    }

    /// Whether the middle of the body is in the solid of an outline, where it may touch no edge.
    #[inline]
    pub fn is_in_outline(&self, at: DVec3) -> bool {
        self.sources.iter().any(|source| {
            source.is_outline
                && self.holds_middle(source.collider.placed, at, 0.0)
                && self.is_wholly_solid(&source.collider)
        })
    }

    /// Whether the middle of the body is in any solid, seams included.
    pub fn is_in_solid(&self, at: DVec3) -> bool {
        let mut solids = self.sources.iter().filter(|source| self.is_wholly_solid(&source.collider));
        solids.any(|source| self.holds_middle(source.collider.placed, at, self.figure.skin))
    }

    fn holds_middle(&self, shape: Placed<'_, D>, at: DVec3, radius: f64) -> bool {
        let middle = self.figure.position(at + 0.5 * (self.figure.extent[0] + self.figure.extent[1]));
        D::overlaps(Placed::whole(&D::ball(radius as f32), D::with_position(&D::Pose::default(), middle)), shape)
    }
}
