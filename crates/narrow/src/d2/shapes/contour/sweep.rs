//! One sweep from left to right that refuses crossings, and tells how the inside changes at each corner.
//!
//! The edges under the sweep are kept in order of height. Two edges are neighbours there before they can cross, so only
//! neighbours are tested. Every test is exact. The inside lies between edges 0 and 1, 2 and 3, and so on.

use crate::check::Shown;
use crate::d2::crossing::{Crossing, crossing};
use crate::d2::math::{left_to_right, orientation};
use crate::error::error;
use crate::{Error, ErrorKind};
use alloc::vec::Vec;
use glam::Vec2;

/// A point of a ring, and the part that starts there.
pub(crate) type Corner = (Vec2, u32);

/// A corner, as the sweep meets it.
pub(crate) struct Event {
    pub corner: u32,
    /// The number of edges below it.
    pub below: usize,
    /// How many of its two edges end here.
    pub ending: usize,
}

/// The corners of all rings in one list. Edge `k` runs from corner `k` to the next in its ring.
pub(crate) struct Rings {
    pub corners: Vec<Corner>,
    /// Before and after each corner.
    beside: Vec<[u32; 2]>,
    ring: Vec<u32>,
}

impl Rings {
    pub fn new(rings: &[Vec<Corner>]) -> Self {
        let mut all = Self { corners: rings.concat(), beside: Vec::new(), ring: Vec::new() };
        for (ring, count) in (0..).zip(rings.iter().map(|ring| ring.len() as u32)) {
            let first = all.beside.len() as u32;
            all.beside.extend((0..count).map(|k| [first + (k + count - 1) % count, first + (k + 1) % count]));
            all.ring.resize(all.beside.len(), ring);
        }
        all
    }

    pub fn point(&self, corner: u32) -> Vec2 {
        self.corners[corner as usize].0
    }

    /// The ends of an edge, the left one first.
    fn ends(&self, edge: u32) -> [Vec2; 2] {
        let (from, to) = (self.point(edge), self.point(self.beside[edge as usize][1]));
        if left_to_right(from, to).is_lt() { [from, to] } else { [to, from] }
    }

    fn height(&self, edge: u32, point: Vec2) -> f64 {
        let [left, right] = self.ends(edge);
        orientation(left, right, point)
    }

    pub fn sweep(&self, mut each: impl FnMut(Event)) -> Result<(), Error> {
        let mut order: Vec<u32> = (0..self.corners.len() as u32).collect();
        order.sort_unstable_by(|&a, &b| left_to_right(self.point(a), self.point(b)).then(a.cmp(&b)));
        if let Some(pair) = order.windows(2).find(|pair| self.point(pair[0]) == self.point(pair[1])) {
            return Err(self.crossed(pair[0], pair[1], self.point(pair[0])));
        }
        let (mut active, mut is_seen) = (Vec::new(), alloc::vec![false; self.corners.len()]);
        let mut outside = None;
        for corner in order {
            let (event, ring) = (self.pass(corner, &mut active)?, self.ring[corner as usize] as usize);
            if !core::mem::replace(&mut is_seen[ring], true) && ring > 0 && (event.below % 2 == 0 || !is_seen[0]) {
                outside = outside.or(Some((ring - 1, Shown(self.point(corner)))));
            }
            each(event);
        }
        // A hole that starts outside may yet cross in, which is the better thing to report.
        outside.map_or(Ok(()), |(hole, at)| {
            let message = format_args!(
                "hole {hole} is outside the solid at {at}; keep holes inside the outline and out of each other"
            );
            Err(error(ErrorKind::InvalidValue, message))
        })
    }

    /// Moves the sweep past one corner.
    fn pass(&self, corner: u32, active: &mut Vec<u32>) -> Result<Event, Error> {
        let (point, own) = (self.point(corner), [self.beside[corner as usize][0], corner]);
        let below = active.partition_point(|&edge| self.height(edge, point) > 0.0);
        let ending = active[below..].iter().take_while(|&&edge| self.height(edge, point) == 0.0).count();
        if let Some(&other) = active[below..below + ending].iter().find(|edge| !own.contains(edge)) {
            return Err(self.crossed(corner, other, point));
        }
        let mut starting: Vec<u32> = own.into_iter().filter(|&edge| self.ends(edge)[0] == point).collect();
        if let [first, second] = starting[..] {
            match self.height(first, self.ends(second)[1]) {
                0.0 => return Err(self.crossed(first, second, point)),
                ..0.0 => starting.reverse(),
                _ => {}
            }
        }
        active.splice(below..below + ending, starting.iter().copied());
        for upper in [below, below + starting.len()] {
            if let (Some(&a), Some(&b)) = (active.get(upper.wrapping_sub(1)), active.get(upper)) {
                self.check_apart(a, b)?;
            }
        }
        Ok(Event { corner, below, ending })
    }

    fn check_apart(&self, a: u32, b: u32) -> Result<(), Error> {
        match crossing(self.ends(a), self.ends(b)) {
            Some(Crossing::Point(_)) if self.beside[a as usize].contains(&b) => Ok(()),
            Some(Crossing::Point(at) | Crossing::Stretch(at, _)) => Err(self.crossed(a, b, at.into())),
            None => Ok(()),
        }
    }

    fn crossed(&self, a: u32, b: u32, at: Vec2) -> Error {
        let ([a, b], at) = ([a.min(b), a.max(b)].map(|edge| self.corners[edge as usize].1), Shown(at));
        let message = format_args!(
            "outline crosses or touches itself at {at}, on edges {a} and {b}; move the points apart, or use Shape::closed_chain"
        );
        error(ErrorKind::SelfCrossing, message)
    }
}
