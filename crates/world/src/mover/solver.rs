//! A move in the making: where the body is, what it touches there, and the way that it has come.

use super::cast::Inside;
use super::figure::round;
use super::planes::{MAX_PLANES, NOISE};
use super::scene::{Scene, Touch, Touches};
use super::slopes::Cone;
use super::trail::Trail;
use super::{MoveHit, Moved, Response};
use crate::Space;
use glam::DVec3;

/// How an attempt to free a body ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    /// It overlaps nothing, or only by rounding in a gap as wide as itself.
    Clear,
    /// It is still inside something, by less than the skin or with further to go.
    Inside,
    Crushed,
}

pub(super) struct Solver<'s, 'a, D: Space> {
    pub scene: &'s mut Scene<'a, D>,
    pub at: DVec3,
    /// They hold for as long as the body stays within two skins of where they were felt.
    pub touches: Touches,
    felt_at: DVec3,
    pub trail: Trail,
    /// The result so far.
    pub moved: &'s mut Moved<D>,
    /// The share of the move that has been spent.
    pub time: f64,
    /// Whether the body has been on the ground in this move, or at the end of its last.
    pub has_walked: bool,
    /// How much further it may be eased out of things, and which way that has gone.
    pub budget: f64,
    pub way_out: DVec3,
    /// How much further it may be nudged past corners.
    pub nudge: f64,
    pub fit: Fit,
}

/// A state to go back to if a trial fails.
pub(super) struct Mark {
    pub at: DVec3,
    touches: Touches,
    felt_at: DVec3,
    legs: usize,
}

/// The touches that a cone was made of.
pub(super) type Places = [u8; MAX_PLANES];

impl<'s, 'a, D: Space> Solver<'s, 'a, D> {
    #[inline(always)]
    pub fn new(scene: &'s mut Scene<'a, D>, moved: &'s mut Moved<D>) -> Self {
        let usual = if scene.figure.size > 0.0 { 0.5 * scene.figure.size } else { scene.delta.length() };
        Self {
            budget: scene.mover.max_ease.map_or(usual, f64::from),
            nudge: scene.mover.corner_nudge.into(),
            scene,
            at: DVec3::ZERO,
            touches: Touches::new(),
            felt_at: DVec3::INFINITY,
            trail: Trail::default(),
            moved,
            time: 0.0,
            has_walked: false,
            way_out: DVec3::ZERO,
            fit: Fit::Clear,
        }
    }

    #[inline(always)]
    pub fn skin(&self) -> f64 {
        self.scene.figure.skin
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { at: self.at, touches: Touches::from_slice(&self.touches), felt_at: self.felt_at, legs: self.trail.len() }
    }

    /// What was hit since stays hit.
    pub fn go_back(&mut self, mark: &Mark) {
        (self.at, self.felt_at) = (mark.at, mark.felt_at);
        self.touches.clear();
        self.touches.extend_from_slice(&mark.touches);
        self.trail.truncate(mark.legs);
    }

    /// Takes the body along a straight leg, which spends the move up to `time`.
    #[inline]
    pub fn go(&mut self, to: DVec3, time: f64) {
        if to != self.at {
            self.trail.add(core::mem::replace(&mut self.at, to), [self.time, time]);
        }
        self.time = time;
    }

    /// Brings the touches up to date. Returns whether they had to be felt again.
    #[inline]
    pub fn feel(&mut self) -> bool {
        let has_left = (self.at - self.felt_at).abs().max_element() > 2.0 * self.skin();
        if has_left {
            self.scene.touches(self.at, &mut self.touches);
            self.felt_at = self.at;
        }
        has_left
    }

    /// Call when other things block than did before.
    pub fn forget_touches(&mut self) {
        self.felt_at = DVec3::INFINITY;
    }

    #[inline]
    pub fn rests_on(&self, touch: &Touch) -> bool {
        touch.plane.gap(self.at) <= self.scene.figure.resting_gap(touch.plane.normal)
    }

    /// The planes of some of the touches.
    #[inline]
    pub fn cone(&self, counts: impl Fn(&Touch) -> bool, cone: &mut Cone) -> Places {
        let (mut places, slopes) = ([0; MAX_PLANES], &self.scene.slopes);
        for (touch, place) in self.touches.iter().zip(0..=u8::MAX).filter(|(touch, _)| counts(touch)) {
            if cone.add(touch.plane.normal) {
                places[cone.planes.len() - 1] = place;
                cone.has_edge |= !slopes.is_floor(touch.plane.normal) && self.is_on_edge(touch);
            }
        }
        for (i, j) in (1..cone.planes.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let [a, b] = [i, j].map(|k| &self.touches[usize::from(places[k])]);
            if a.plane.normal.dot(b.plane.normal) < -0.9 {
                [cone.planes[i].normal, cone.planes[j].normal] = passage([a, b]);
            }
        }
        places
    }

    /// What stops a straight move, and after what share of it. The body does not move.
    #[inline]
    pub fn probe(&mut self, motion: DVec3) -> Option<(Touch, f64)> {
        let (mut first, slack) = (None, -16.0 * NOISE * motion.abs().max_element());
        // What the body touches but does not rest on, or does not slide on, stops it however short the move.
        for touch in &self.touches {
            if touch.plane.normal.dot(motion) < slack && (touch.response != Response::Slide || !self.rests_on(touch)) {
                let fraction = self.fraction_before(touch, motion);
                first =
                    if fraction <= first.map_or(1.0, |(_, first)| first) { Some((*touch, fraction)) } else { first };
            }
        }
        let limit = first.map_or(1.0, |(_, fraction)| fraction);
        let struck = (limit > 0.0).then(|| self.scene.cast(self.at, motion * limit, Inside::Blocks)).flatten();
        struck.map(|touch| (touch, self.fraction_before(&touch, motion).min(limit))).or(first)
    }

    /// A body that is near enough already stays where it is, to the bit.
    #[inline]
    pub fn fraction_before(&self, touch: &Touch, motion: DVec3) -> f64 {
        let (normal, clearance) = (touch.plane.normal, self.scene.figure.clearance(touch.plane.normal));
        if self.rests_on(touch) { 0.0 } else { (touch.plane.gap(self.at) - clearance) / -normal.dot(motion) }
    }

    /// Goes as far as [`probe`](Self::probe) found room. The whole motion would spend the share `cost` of the move.
    /// Returns whether the body has got anywhere.
    #[inline]
    pub fn arrive(&mut self, motion: DVec3, hit: Option<&(Touch, f64)>, cost: f64) -> bool {
        let fraction = hit.map_or(1.0, |hit| hit.1);
        self.go(self.at + motion * fraction, self.time + cost * fraction);
        let has_left = self.feel();
        if let Some(&(touch, _)) = hit.filter(|hit| hit.0.is_struck) {
            self.drop_seams(&touch);
            let is_same = |known: &&mut Touch| {
                known.target == touch.target && known.plane.normal.distance_squared(touch.plane.normal) < 1e-14
            };
            match self.touches.iter_mut().find(is_same) {
                Some(known) => *known = touch,
                None => self.touches.push(touch),
            }
        }
        has_left
    }

    /// A corner of the body that goes right into a seam may strike its side first, and the surface only then.
    fn drop_seams(&mut self, surface: &Touch) {
        let Self { scene, at, touches, moved, time, .. } = self;
        touches.retain(|&mut Touch { is_struck, obstacle: (index, gathering), plane, target, .. }| {
            let is_seam = is_struck
                && gathering == scene.gathering
                && index != surface.obstacle.0
                && plane.normal.dot(surface.plane.normal) < 0.99
                && scene.is_behind(index, surface, *at);
            if is_seam {
                moved.hits.retain(|hit| hit.time < *time as f32 || !hit.is_on(target, round(plane.normal)));
            }
            !is_seam
        });
    }

    /// Lists a hit. A face that the body slides on is listed once between bounces.
    #[inline]
    pub fn note(&mut self, touch: &Touch, is_floor: bool) {
        let normal: D::Vector = round(touch.plane.normal);
        let mut since_bounce = self.moved.hits.iter().rev().take_while(|hit| hit.response != Response::Bounce);
        if touch.response == Response::Bounce || !since_bounce.any(|hit| hit.is_on(touch.target, normal)) {
            self.moved.hits.push(MoveHit { is_floor, ..self.scene.describe(touch, self.time) });
        }
    }
}

/// The sides of a passage as wide as the body seem to close in on it: by rounding if they are faces, and by the body's
/// own curve or slant at a corner. They are taken as parallel, until a cast finds that one is really in the way.
fn passage(sides: [&Touch; 2]) -> [DVec3; 2] {
    let [a, b] = sides.map(|side| side.plane.normal);
    let across = match sides.map(|side| (side.is_face, side.is_struck)) {
        [(false, false), (true, _)] => -b,
        [(true, _), (false, false)] => a,
        [(false, false), (false, false)] => (a - b).normalize(),
        [(true, false), (true, false)] if (a + b).length_squared() < 1e-7 => (a - b).normalize(),
        _ => return [a, b],
    };
    [across, -across]
}
