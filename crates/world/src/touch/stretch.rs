//! Two colliders' ways through a tick, cut into stretches in which both go straight.

use super::Touch;
use crate::Space;
use crate::bodies::{Path, is_same_rotation};
use crate::contacts::{Marks, side_by_motion};
use raak_narrow::internal::{Halt, Placed, RawHit, RawManifold, Vector};

pub(super) struct Ways<'a, 'b, D: Space> {
    pub placed: [Placed<'a, D>; 2],
    /// Those of the bodies.
    pub paths: [Path<'b, D>; 2],
    /// The poses of posed zones in their bodies' frames.
    pub bones: [Option<D::Pose>; 2],
}

/// A posed zone follows its arc by chords of this angle, which leave it by about a ten thousandth of its radius.
const MAX_CHORD: f32 = 0.03;

#[derive(Clone, Copy)]
pub(super) struct Stretch<'a, D: Space> {
    pub from: [Placed<'a, D>; 2],
    pub to: [D::Pose; 2],
    /// The shares of the tick at which it starts and ends.
    pub times: [f32; 2],
}

impl<'a, D: Space> Ways<'a, '_, D> {
    pub fn is_straight(&self) -> bool {
        self.paths.iter().all(Path::is_straight) && self.slices() == 1
    }

    #[inline(always)]
    fn slices(&self) -> u32 {
        let turn = |i: usize| self.bones[i].map_or(0.0, |_| D::turn(&self.paths[i].from, &self.paths[i].to));
        (core::f32::consts::FRAC_PI_2 / MAX_CHORD * turn(0).max(turn(1))) as u32 + 1
    }

    /// From the bodies' poses to the colliders'.
    #[inline(always)]
    fn of_bones(&self, mut stretch: Stretch<'a, D>) -> Stretch<'a, D> {
        for (i, local) in self.bones.iter().enumerate().filter_map(|(i, bone)| Some((i, bone.as_ref()?))) {
            (stretch.from[i].pose, stretch.to[i]) =
                (D::compose(&stretch.from[i].pose, local), D::compose(&stretch.to[i], local));
        }
        stretch
    }

    /// Of the bodies, for straight ways.
    #[inline(always)]
    fn whole(&self) -> Stretch<'a, D> {
        let Self { placed: [a, b], paths: [way_a, way_b], .. } = self;
        let from = [Placed { pose: way_a.from, ..*a }, Placed { pose: way_b.from, ..*b }];
        Stretch { from, to: [way_a.to, way_b.to], times: [0.0, 1.0] }
    }

    #[inline(always)]
    pub fn only_stretch(&self) -> Option<Stretch<'a, D>> {
        self.is_straight().then(|| self.of_bones(self.whole()))
    }

    #[inline]
    pub fn stretches(&self) -> impl Iterator<Item = Stretch<'a, D>> {
        let count = self.slices();
        self.legs().flat_map(move |leg| (0..count).map(move |slice| self.of_bones(leg.slice(slice, count))))
    }

    /// The stretches in which both bodies go straight.
    #[inline]
    fn legs(&self) -> impl Iterator<Item = Stretch<'a, D>> {
        let (paths, mut start) = (&self.paths, 0.0);
        let stretch = |from: [D::Pose; 2], to, times| Stretch {
            from: [0, 1].map(|i| Placed { pose: from[i], ..self.placed[i] }),
            to,
            times,
        };
        let mut whole = paths.iter().all(Path::is_straight).then(|| self.whole());
        let mut legs = whole.is_none().then(|| paths.each_ref().map(|path| path.legs().peekable()));
        core::iter::from_fn(move || {
            let Some([first, second]) = &mut legs else { return whole.take() };
            let now = [*first.peek()?, *second.peek()?];
            let end = now[0][1].time.min(now[1][1].time);
            _ = if now[0][1].time <= end { first.next() } else { second.next() };
            let times = [core::mem::replace(&mut start, end), end];
            let [from, to] = times.map(|time| [0, 1].map(|i| paths[i].pose_on(now[i], time)));
            Some(stretch(from, to, times))
        })
    }

    /// The time of impact, and whether the two started inside each other.
    #[inline(always)]
    pub fn time_of_impact(&self) -> Option<(Touch<D>, bool)> {
        match self.only_stretch() {
            Some(only) => only.time_of_impact(),
            None => self.stretches().find_map(|it| it.time_of_impact()),
        }
    }

    /// Whether the gap at the start is no more than `range`, give or take the rounding of the positions.
    pub fn start_within(&self, range: f32) -> bool {
        self.only_stretch().or_else(|| self.stretches().next()).is_some_and(|first| {
            let [a, b] = first.from;
            let scale = D::position(&a.pose).abs().max(D::position(&b.pose).abs()).max_element();
            let size = D::reach(a.shape).min(D::reach(b.shape));
            D::contact(a, b, range + 4.0 * f32::EPSILON * (scale + size)).is_some()
        })
    }
}

impl<'a, D: Space> Stretch<'a, D> {
    /// How far the first collider moves against the second.
    #[inline]
    pub fn motion(&self) -> D::Vector {
        let [a, b] = [0, 1].map(|i| D::position(&self.to[i]) - D::position(&self.from[i].pose));
        a - b
    }

    #[inline]
    pub fn turns(&self) -> bool {
        (0..2).any(|i| !is_same_rotation::<D>(&self.from[i].pose, &self.to[i]))
    }

    /// The two after a share of the stretch.
    pub fn at(&self, fraction: f32) -> [Placed<'a, D>; 2] {
        [0, 1].map(|i| Placed { pose: D::interpolate(&self.from[i].pose, &self.to[i], fraction), ..self.from[i] })
    }

    pub fn time_at(&self, fraction: f32) -> f32 {
        let [start, end] = self.times;
        (start + (end - start) * fraction).min(end)
    }

    /// One of some equal parts of it.
    #[inline]
    fn slice(&self, place: u32, count: u32) -> Self {
        let [start, end] = [place, place + 1].map(|place| place as f32 / count as f32);
        let times = [self.time_at(start), if end < 1.0 { self.time_at(end) } else { self.times[1] }];
        if count == 1 { *self } else { Self { from: self.at(start), to: self.at(end).map(|it| it.pose), times } }
    }

    /// What is left after a share of it.
    pub fn after(&self, fraction: f32) -> Self {
        Self { from: self.at(fraction), to: self.to, times: [self.time_at(fraction), self.times[1]] }
    }

    /// The time of impact, and whether the two started inside each other.
    #[inline]
    pub fn time_of_impact(&self) -> Option<(Touch<D>, bool)> {
        if self.motion() == D::Vector::ZERO && !self.turns() {
            return None;
        }
        if self.turns() && self.is_out_of_reach() {
            return None;
        }
        let RawHit { time, point, normal, parts, started_inside, .. } =
            D::sweep(self.from[0], &self.to[0], self.from[1], &self.to[1], Halt::Touching)?;
        Some((self.touch(time, RawManifold { parts, ..RawManifold::single(-normal, point, 0.0) }), started_inside))
    }

    /// Whether two convex shapes are further apart halfway than they move in half the stretch. That is far quicker to
    /// tell than a time of impact with turning.
    fn is_out_of_reach(&self) -> bool {
        let Self { from: [a, b], to, .. } = self;
        let swing = |own: &Placed<'_, D>, to: &D::Pose, other: &Placed<'_, D>| {
            // Only the part of a long shape that the other can reach counts.
            let apart = (D::position(&other.pose) - D::position(&own.pose)).length() + self.motion().length();
            let lever = if D::as_ball(own.shape).is_some() {
                0.0
            } else {
                D::reach(own.shape).min(apart + D::reach(other.shape))
            };
            // An arc of up to half a turn is at most this much longer than its chord.
            core::f32::consts::FRAC_PI_2 * D::turn(&own.pose, to) * lever
        };
        let travel = self.motion().length() + swing(a, &to[0], b) + swing(b, &to[1], a);
        let scale = [a.pose, b.pose, to[0], to[1]]
            .iter()
            .fold(0.0, |max: f32, it| max.max(D::position(it).abs().max_element()));
        let rounding = 32.0 * f32::EPSILON * (scale + D::reach(a.shape) + D::reach(b.shape));
        let halfway = || self.at(0.5);
        D::is_convex(a.shape) && D::is_convex(b.shape) && {
            let [a, b] = halfway();
            D::contact(a, b, 0.51 * travel + rounding).is_none()
        }
    }

    /// A touch after a share of the stretch.
    #[inline]
    pub fn touch(&self, fraction: f32, manifold: RawManifold<D>) -> Touch<D> {
        let side = side_by_motion(|| self.at(fraction), self.motion(), &manifold);
        Touch::new(Marks::PASSING | side, manifold, self.time_at(fraction))
    }
}
