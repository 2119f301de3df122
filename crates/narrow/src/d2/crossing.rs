use super::math::{box_around, left_to_right, orientation};
use crate::scalar::clamp;
use glam::Vec2;

/// What two segments fraction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Crossing {
    /// They cross or touch at one point.
    Point([f32; 2]),
    /// They lie on one line and fraction the stretch between these points, given in the first segment's direction.
    Stretch([f32; 2], [f32; 2]),
}

/// Where the segment from `a0` to `a1` meets the one from `b0` to `b1`, ends included. Whether they meet is exact.
pub fn segment_crossing(
    a0: impl Into<[f32; 2]>,
    a1: impl Into<[f32; 2]>,
    b0: impl Into<[f32; 2]>,
    b1: impl Into<[f32; 2]>,
) -> Option<Crossing> {
    let (a, b) = ([a0.into(), a1.into()].map(Vec2::from), [b0.into(), b1.into()].map(Vec2::from));
    a.iter().chain(&b).all(|end| end.is_finite()).then(|| crossing(a, b))?
}

pub(crate) fn crossing(a: [Vec2; 2], b: [Vec2; 2]) -> Option<Crossing> {
    let (sides_a, sides_b) = (a.map(|end| orientation(b[0], b[1], end)), b.map(|end| orientation(a[0], a[1], end)));
    let is_aside = |[first, second]: [f64; 2]| (first > 0.0 && second > 0.0) || (first < 0.0 && second < 0.0);
    if is_aside(sides_a) || is_aside(sides_b) {
        return None;
    }
    if sides_a == [0.0; 2] && sides_b == [0.0; 2] {
        return shared_stretch(a, b);
    }
    let touching_end = sides_a.iter().chain(&sides_b).zip(a.iter().chain(&b)).find(|(side, _)| **side == 0.0);
    let point = touching_end.map(|(_, &end)| end).unwrap_or_else(|| {
        let fraction = sides_a[0] / (sides_a[0] - sides_a[1]);
        let point = (a[0].as_dvec2() + (a[1].as_dvec2() - a[0].as_dvec2()) * fraction).as_vec2();
        // Keeps the point exactly on a level or upright `b`.
        let within = box_around(b);
        Vec2::new(clamp(point.x, within.min.x, within.max.x), clamp(point.y, within.min.y, within.max.y))
    });
    Some(Crossing::Point(point.into()))
}

fn shared_stretch(a: [Vec2; 2], b: [Vec2; 2]) -> Option<Crossing> {
    let is_before = |p, q| left_to_right(p, q).is_lt();
    let sorted = |[p, q]: [Vec2; 2]| if is_before(q, p) { [q, p] } else { [p, q] };
    let (first, second) = (sorted(a), sorted(b));
    let start = if is_before(first[0], second[0]) { second[0] } else { first[0] };
    let end = if is_before(first[1], second[1]) { first[1] } else { second[1] };
    if !is_before(start, end) {
        return (start == end).then_some(Crossing::Point(start.into()));
    }
    let [start, end] = if first == a { [start, end] } else { [end, start] };
    Some(Crossing::Stretch(start.into(), end.into()))
}
