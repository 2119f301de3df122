//! Which side of a body was hit.

use super::Marks;
use crate::Space;
use raak_narrow::internal::{Placed, RawManifold, Vector};

/// A side of a body, by the world's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// It faces -x.
    Left,
    /// It faces +x.
    Right,
    /// It faces up.
    Top,
    /// It faces down.
    Bottom,
    /// It faces +z, in 3D.
    Front,
    /// It faces -z, in 3D.
    Back,
}

impl Side {
    pub(crate) fn of<V: Vector>(marks: Marks, normal: V) -> Self {
        let axis = largest_axis(normal.abs());
        match marks.side().unwrap_or((axis, normal[axis] < 0.0)) {
            (0, false) => Self::Left,
            (0, true) => Self::Right,
            (1, false) => Self::Bottom,
            (1, true) => Self::Top,
            (_, false) => Self::Back,
            (_, true) => Self::Front,
        }
    }

    pub(crate) fn upside_down(self) -> Self {
        match self {
            Self::Top => Self::Bottom,
            Self::Bottom => Self::Top,
            other => other,
        }
    }
}

/// A tie goes to y.
#[inline]
fn largest_axis<V: Vector>(vector: V) -> usize {
    (0..V::AXES).fold(1, |best, k| if vector[k] > vector[best] { k } else { best })
}

/// Components this close are a tie.
const TIE: f32 = 1e-4;

/// Whether the normal leaves open which axis it is along.
#[inline]
pub(crate) fn is_diagonal<V: Vector>(normal: V) -> bool {
    (0..V::AXES).any(|k| (normal[k].abs() - normal[(k + 1) % V::AXES].abs()).abs() < TIE)
}

/// The side of `b` that a new contact hit, if it is on a corner and the motion of `a` against `b` overrules the normal.
#[inline]
pub(crate) fn side_by_motion<'a, D: Space>(
    placed: impl Fn() -> [Placed<'a, D>; 2],
    motion: D::Vector,
    manifold: &RawManifold<D>,
) -> Marks {
    let normal = manifold.normal;
    let by_normal = largest_axis(normal.abs());
    let closing = D::Vector::from_fn(|k| normal[k] * motion[k]);
    let by_motion = largest_axis(closing);
    let is_tie = normal[by_normal].abs() - normal[by_motion].abs() < TIE;
    let is_round = || placed().iter().all(|placed| D::as_ball(placed.shape).is_some());
    if by_motion != by_normal && closing[by_motion] > 0.0 {
        let is_corner = is_tie || (!is_round() && is_on_corner(placed(), motion, manifold));
        return Marks::of_side(by_motion, normal[by_motion] < 0.0).when(is_corner);
    }
    if manifold.count > 1 && normal[by_normal].abs() > 0.9999 {
        face_entered(placed(), motion, manifold)
    } else {
        Marks::empty()
    }
}

/// On a corner the normal swings as `a` slides, and on a slope it does not.
#[cold]
fn is_on_corner<D: Space>([a, b]: [Placed<'_, D>; 2], motion: D::Vector, manifold: &RawManifold<D>) -> bool {
    let Some(along) = (motion - manifold.normal * motion.dot(manifold.normal)).direction() else { return false };
    let nudge = 0.05 * D::reach(a.shape).min(D::reach(b.shape));
    let nudged = Placed { pose: D::with_position(&a.pose, D::position(&a.pose) + along * nudge), ..a };
    D::contact(nudged, b, 2.0 * nudge + manifold.depth().abs())
        .is_some_and(|after| (after.normal - manifold.normal).abs().max_element() > 1e-3)
}

/// Boxes that overlap only by their corners part along the shallower axis, which need not be the one they met on.
fn face_entered<D: Space>([a, b]: [Placed<'_, D>; 2], motion: D::Vector, manifold: &RawManifold<D>) -> Marks {
    let points = &manifold.points.as_ref()[..manifold.count as usize];
    let span = points.iter().fold(D::Vector::ZERO, |span, point| span.max((point.position - points[0].position).abs()));
    let by_normal = largest_axis(manifold.normal.abs());
    if (0..D::Vector::AXES).all(|k| k == by_normal || span[k] >= motion[k].abs()) {
        return Marks::empty();
    }
    let start = Placed { pose: D::with_position(&a.pose, D::position(&a.pose) - motion), ..a };
    match D::cast_shape(start, motion, b, 1.0).filter(|hit| !hit.started_inside) {
        Some(hit) => {
            let axis = largest_axis(hit.normal.abs());
            Marks::of_side(axis, hit.normal[axis] > 0.0)
        }
        None => Marks::empty(),
    }
}
