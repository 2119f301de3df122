//! The point nearest to a goal that lies in front of several planes.
//!
//! This is Seidel's incremental method. If the answer so far is behind a new plane, the next answer lies on that plane,
//! which leaves the same problem with one dimension less.

use glam::DVec3;
use raak_narrow::internal::Plane;

/// A set of places in a list of planes.
pub(super) type Pressed = u32;
pub(super) const MAX_PLANES: usize = Pressed::BITS as usize;

/// The share of a length that the arithmetic may get wrong, with room for normals that were found by iteration.
pub(super) const NOISE: f64 = 1e-9;

/// Also gives the planes that hold the point back. `None` if the planes leave no room.
#[inline]
pub(super) fn nearest(goal: DVec3, planes: &[Plane]) -> Option<(DVec3, Pressed)> {
    let slack = NOISE * planes.iter().fold(goal.abs().max_element(), |max, plane| max.max(plane.offset.abs()));
    let (mut point, mut pressed) = (goal, 0);
    for (i, first) in planes.iter().enumerate() {
        if first.gap(point) < -slack {
            let on_plane = goal - first.normal * first.gap(goal);
            (point, pressed) = (on_plane, 1 << i);
            for (j, second) in planes[..i].iter().enumerate() {
                if second.gap(point) < -slack {
                    let (on_line, stop) = on_crease(on_plane, [first, second], &planes[..j], slack)?;
                    (point, pressed) = (on_line, 1 << i | 1 << j | stop);
                }
            }
        }
    }
    Some((if point.abs().max_element() <= slack { DVec3::ZERO } else { point }, pressed))
}

/// The nearest point of the line in which two planes meet, to one on the first plane.
fn on_crease(start: DVec3, [first, second]: [&Plane; 2], others: &[Plane], slack: f64) -> Option<(DVec3, Pressed)> {
    let line = first.normal.cross(second.normal);
    let sine_squared = Some(line.length_squared()).filter(|&squared| squared > NOISE * NOISE)?;
    // This lies in the first plane, and each unit of it gains `sine_squared` on the second.
    let across = line.cross(first.normal);
    let base = start - across * (second.gap(start) / sine_squared);
    let (mut point, mut stop) = (base, 0);
    for (k, third) in others.iter().enumerate() {
        if third.gap(point) < -slack {
            let rate = Some(third.normal.dot(line)).filter(|rate| rate * rate > NOISE * NOISE * sine_squared)?;
            (point, stop) = (base - line * (third.gap(base) / rate), 1 << k);
            others[..k].iter().all(|earlier| earlier.gap(point) >= -slack).then_some(())?;
        }
    }
    Some((point, stop))
}

/// The part of a vector across a unit normal.
#[inline]
pub(super) fn without(vector: DVec3, normal: DVec3) -> DVec3 {
    vector - normal * vector.dot(normal)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Dykstra's alternating projections reach the same point, slowly.
    fn by_iteration(goal: DVec3, planes: &[Plane]) -> DVec3 {
        let (mut point, mut corrections) = (goal, [DVec3::ZERO; 6]);
        for (turn, plane) in planes.iter().enumerate().cycle().take(20_000) {
            let tried = point + corrections[turn];
            point = tried - plane.normal * plane.gap(tried).min(0.0);
            corrections[turn] = tried - point;
        }
        point
    }

    #[test]
    fn the_nearest_point_is_the_one_that_alternating_projections_find() {
        let (mut rng, mut solved) = (fastrand::Rng::with_seed(1), 0);
        for case in 0..300 {
            let mut vector = || DVec3::from_array([(); 3].map(|()| rng.i8(-2..=2).into()));
            let plane = |(normal, point): (DVec3, DVec3)| {
                normal.try_normalize().map(|normal| Plane { normal, offset: normal.dot(point) * f64::from(case % 2) })
            };
            let planes: alloc::vec::Vec<_> =
                (0..1 + case % 6).map(|_| (vector(), vector())).filter_map(plane).collect();
            let (goal, expected) = (vector() + 0.25, |goal| by_iteration(goal, &planes));
            match nearest(goal, &planes) {
                Some((point, _)) if point.length() < 10.0 => {
                    assert!(point.distance(expected(goal)) < 1e-3, "{planes:?} {goal} {point}");
                    solved += 1;
                }
                Some((point, _)) => assert!(planes.iter().all(|plane| plane.gap(point) > -1e-6)),
                None => assert!(planes.iter().any(|plane| plane.gap(expected(goal)) < -1e-3), "{planes:?}"),
            }
        }
        assert!(solved > 200, "{solved}");
    }
}
