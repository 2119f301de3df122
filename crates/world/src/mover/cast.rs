//! The first obstacle on a straight way, by conservative advancement.
//!
//! The body's signed distance from a convex part is a convex function of its position, and each plane of the part is a
//! bound below it. So the body can go on until it is behind the plane that is known, and needs the exact test only there.

use super::planes::NOISE;
use super::scene::{Scene, Touch};
use crate::Space;
use glam::DVec3;
use raak_narrow::internal::{Separation, Vicinity};

/// What a cast makes of an obstacle that the body starts in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inside {
    /// It blocks a move that goes deeper.
    Blocks,
    Passes,
}

/// A stretch of a straight move.
#[derive(Clone, Copy)]
struct Stretch {
    from: DVec3,
    motion: DVec3,
    /// Shares of the motion.
    start: f64,
    end: f64,
}

impl<D: Space> Scene<'_, D> {
    /// The first thing that the body would go deeper into than its skin.
    #[inline]
    pub fn cast(&mut self, from: DVec3, motion: DVec3, inside: Inside) -> Option<Touch> {
        // A far way starts with a short stretch, since to find that a long one is crowded may cost by its area.
        let (length, first) = (motion.abs().max_element(), 64.0 * self.figure.size);
        let (mut start, mut stride) = (0.0, if length > first && first > 0.0 { first / length } else { 1.0 });
        while start < 1.0 {
            let end = f64::min(start + stride, 1.0);
            let room = (0.25 * self.figure.size).min(length * stride);
            if !self.cover([from + motion * start, from + motion * end], room) {
                stride *= 0.25;
            } else if let Some(touch) = self.first_hit(Stretch { from, motion, start, end }, inside) {
                return Some(touch);
            } else {
                (start, stride) = (end, 2.0 * stride);
            }
        }
        None
    }

    #[inline]
    fn first_hit(&mut self, mut stretch: Stretch, inside: Inside) -> Option<Touch> {
        let mut first = None;
        for index in 0..self.obstacles.len() {
            let (plane, Stretch { from, motion, start, end }) = (self.obstacles[index].plane, stretch);
            let rate = plane.normal.dot(motion);
            if plane.gap(from) + rate * if rate < 0.0 { end } else { start } < -self.figure.skin
                && !self.obstacles[index].is_ignored
                && let Some((time, found)) = self.advance_to(index, stretch, inside)
                && (time < end || first.is_none())
                && let Some(touch) = self.impact(index, found, from + motion * time, motion)
            {
                (first, stretch.end) = (Some(touch), time);
            }
        }
        first
    }

    /// When the body is a skin deep in one obstacle, and the face that it has come in by.
    fn advance_to(&mut self, index: usize, stretch: Stretch, inside: Inside) -> Option<(f64, Separation)> {
        /// Flat faces take one step or two, and a graze of a curve about ten.
        const MAX_STEPS: usize = 48;
        let (Stretch { from, motion, start, end }, skin, mut time) = (stretch, self.figure.skin, stretch.start);
        for step in 1..=MAX_STEPS {
            let plane = self.obstacles[index].plane;
            let (gap, rate) = (plane.gap(from + motion * time), plane.normal.dot(motion));
            if gap >= -skin {
                (gap + rate * (end - time) < -skin).then_some(())?;
                // Aiming past the mark ends the search in a few steps, where aiming at it would only near it.
                time = end.min(time + (gap + 1.5 * skin) / -rate);
            }
            let found = self.separation(index, from + motion * time);
            if found.plane.gap(from + motion * time) < -skin || step == MAX_STEPS {
                let goes_deeper = found.plane.normal.dot(motion) < -16.0 * NOISE * motion.abs().max_element();
                let is_passed = time == start && (inside == Inside::Passes || self.is_one_way(index));
                return (goes_deeper && !is_passed).then_some((time, found));
            }
        }
        None
    }

    fn impact(&mut self, index: usize, mut found: Separation, at: DVec3, motion: DVec3) -> Option<Touch> {
        let skin = self.figure.skin;
        if !found.is_face {
            // So near its border, the face is what the body has met, and the border a seam.
            let mut best = -4.0 * skin;
            self.parts.faces_near(index, found.point, 4.0 * skin + self.figure.padding, |normal| {
                let plane = self.plane(index, normal);
                if plane.gap(at) > best && normal.dot(motion) < -1e-6 * motion.abs().max_element() {
                    (best, found) = (plane.gap(at), Separation { plane, is_face: true, ..found });
                }
            });
        }
        if !found.is_face && self.is_one_way(index) {
            // A body that is half way through a platform must not catch on the corner of its next part.
            let mut others = (0..self.obstacles.len()).filter(|&other| other != index);
            if others.any(|other| self.is_one_way(other) && self.overlap(other, at, 4.0 * skin).is_some()) {
                return None;
            }
        }
        self.touch(index, found).map(|touch| Touch { is_struck: true, ..touch })
    }
}
