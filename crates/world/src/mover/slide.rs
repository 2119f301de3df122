//! Collide and slide: solve the move against all the planes that the body rests on, and cast to confirm.

use super::Response;
use super::moved::reflected;
use super::planes::{NOISE, Pressed};
use super::scene::Touch;
use super::slopes::Cone;
use super::solver::{Places, Solver};
use crate::Space;
use glam::DVec3;

const MAX_HITS: usize = 256;
/// A body that has hit this many things without getting anywhere is in a corner.
const MAX_STALLS: usize = 12;

/// Why a slide ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Spent,
    /// The game chose to stop or to bounce, so the body is not to be kept on the ground.
    Chosen,
    CutShort,
}

/// The furthest that the body has got along its wish, and along the horizontal part of that. In a corner it could go on
/// for ever without gaining on either: up a step and down again, or by a few skins at a time between curved sides.
struct Progress {
    ways: [DVec3; 2],
    furthest: [f64; 2],
}

impl Progress {
    #[inline]
    fn new(ways: [DVec3; 2], at: DVec3) -> Self {
        Self { ways, furthest: ways.map(|way| way.dot(at)) }
    }

    #[inline]
    fn gains(&mut self, at: DVec3, skin: f64) -> bool {
        let mut gains = false;
        for (way, furthest) in self.ways.iter().zip(&mut self.furthest) {
            if way.dot(at) > *furthest + 8.0 * skin * way.abs().max_element() {
                (*furthest, gains) = (way.dot(at), true);
            }
        }
        gains
    }
}

impl<D: Space> Solver<'_, '_, D> {
    /// The body's own move.
    pub fn slide(&mut self, mut wish: DVec3) -> Ending {
        let (mut ending, mut stalls, mut last) = (Ending::Spent, 0, None::<Touch>);
        let mut progress = Progress::new([wish, self.scene.slopes.horizontal(wish)], self.at);
        for _ in 0..MAX_HITS {
            let mut cone = Cone::default();
            let (motion, pressed, places) = self.allow(wish, ending == Ending::Spent, &mut cone);
            if stalls < MAX_STALLS / 2
                && let Some(spent) = self.get_past(wish, pressed, &places)
            {
                // A jump keeps its rise through a nudge onto a ledge.
                let rise = self.scene.slopes.up * self.scene.slopes.rise(wish).max(0.0);
                (wish, last) = (wish.lerp(rise, spent), None);
                stalls = if progress.gains(self.at, self.skin()) { 0 } else { stalls + 1 };
                continue;
            }
            self.note_pressed(wish, motion, (pressed, &places[..cone.planes.len()]), last);
            if motion == DVec3::ZERO || stalls == MAX_STALLS {
                return ending;
            }
            let hit = self.probe(motion);
            let has_left = self.arrive(motion, hit.as_ref(), 1.0 - self.time);
            let Some((touch, fraction)) = hit else { return ending };
            let gains = if ending == Ending::Spent { progress.gains(self.at, self.skin()) } else { has_left };
            stalls = if gains { 0 } else { stalls + 1 };
            (wish, last) = (wish * (1.0 - fraction), Some(touch).filter(|touch| touch.is_struck));
            match touch.response {
                Response::Slide => {}
                Response::Bounce if stalls < MAX_STALLS => {
                    self.note(&touch, self.scene.slopes.is_floor(touch.plane.normal));
                    wish = reflected(motion * (1.0 - fraction), touch.plane.normal, 1.0);
                    (ending, last) = (Ending::Chosen, None);
                }
                _ => {
                    self.note(&touch, self.scene.slopes.is_floor(touch.plane.normal));
                    return Ending::Chosen;
                }
            }
        }
        Ending::CutShort
    }

    #[inline]
    fn allow(&self, wish: DVec3, may_follow: bool, cone: &mut Cone) -> (DVec3, Pressed, Places) {
        let slopes = &self.scene.slopes;
        let is_floor = |touch: &Touch| slopes.is_floor(touch.plane.normal);
        // A dash that followed the tangent at the edge of a ledge would dive.
        let is_dash_off_edge = !self.touches.iter().any(|touch| touch.is_face && is_floor(touch))
            && slopes.horizontal(wish).length_squared() > self.stride() * self.stride();
        let follows = may_follow && !is_dash_off_edge && self.scene.mover.follows_floor(slopes.rise(wish));
        // A floor that the body is all but on leads it too.
        let hovers = follows && !self.touches.iter().any(|touch| is_floor(touch) && self.rests_on(touch));
        let counts =
            |touch: &Touch| touch.response == Response::Slide && (self.rests_on(touch) || (hovers && is_floor(touch)));
        let places = self.cone(counts, cone);
        let (motion, pressed) = slopes.allow(wish, cone, follows);
        (motion, pressed, places)
    }

    /// Lists what was struck last, and what holds the body back.
    #[inline]
    fn note_pressed(&mut self, wish: DVec3, motion: DVec3, (pressed, places): (Pressed, &[u8]), last: Option<Touch>) {
        let slack = 16.0 * NOISE * wish.abs().max_element();
        last.inspect(|touch| self.note_slide(touch));
        for (at, &place) in places.iter().enumerate() {
            let touch = self.touches[usize::from(place)];
            if pressed >> at & 1 == 1
                || (wish.dot(touch.plane.normal) < -slack && motion.dot(touch.plane.normal) <= slack)
            {
                self.note_slide(&touch);
            }
        }
    }

    #[inline]
    fn note_slide(&mut self, touch: &Touch) {
        let is_floor = self.bears(touch);
        self.has_walked |= is_floor;
        self.note(touch, is_floor);
    }
}
