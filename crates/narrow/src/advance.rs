//! Conservative advancement: the time of impact of two convex shapes that move and turn, in any dimension.
//!
//! Along one axis, the gap is the least of a few corners' heights. Were those linear in time, the gap would stay above
//! its chord. They bend by a known amount at most, so the chord less a parabola is a floor under the gap, and it is safe
//! to advance to where that floor sinks too low. Sliding costs few steps, because only turning bends the heights.

/// Two convex shapes on their way, from time 0 to 1.
pub(crate) trait Course {
    /// A direction, which may turn with one of the shapes.
    type Axis;

    /// The gap, or minus the depth, and the axis that shows it.
    fn gap(&self, time: f64) -> (f64, Self::Axis);
    /// The gap along an axis, which is never more than the true one.
    fn gap_along(&self, axis: &Self::Axis, time: f64) -> f64;
    /// No less than the second derivative of any corner's height along the axis.
    fn bend(&self, axis: &Self::Axis) -> f64;
}

/// Far more than the few thousand steps that half a turn in constant touch takes.
const MAX_STEPS: u32 = 1 << 15;

/// When the shapes meet, if they go on to sink in by more than `tolerance`. Times after `limit` may be left out.
pub(crate) fn time_of_impact(course: &impl Course, tolerance: f64, limit: f64) -> Option<f64> {
    let (mut gap, mut axis) = course.gap(0.0);
    // Shapes that start sunk in touch only if they sink further.
    let start = if gap < 0.0 { gap } else { 0.0 };
    let (mut time, mut span, mut clear) = (0.0, 1.0, (0.0, gap - start));
    for _ in 0..MAX_STEPS {
        span = if time + span < 1.0 { span } else { 1.0 - time };
        let fall = gap - course.gap_along(&axis, time + span);
        let fraction = safe_fraction(gap - start + 2.0 * tolerance, fall, 0.5 * course.bend(&axis) * span * span);
        if fraction >= 1.0 && time + span >= 1.0 && gap - fall >= start - tolerance {
            return None;
        }
        time += span * fraction;
        span *= if fraction > 0.125 { 2.0 * fraction } else { 0.25 };
        (gap, axis) = course.gap(time);
        if gap < start - tolerance {
            return Some(crossing(|time| course.gap(time).0 - start, clear, (time, gap - start), tolerance));
        }
        if gap >= start {
            clear = (time, gap - start);
        }
        if time >= 1.0 || clear.0 > limit {
            return None;
        }
    }
    // A hit too many is the lesser harm.
    Some(time)
}

/// The first `x` at which `room - fall * x - sag * x * (1 - x)` reaches 0, or 1 if there is none before that.
///
/// That is the lesser root of `sag * x² - (fall + sag) * x + room`, written with the square root below the line, where
/// nothing cancels and a `sag` of 0 does no harm.
fn safe_fraction(room: f64, fall: f64, sag: f64) -> f64 {
    let slope = fall + sag;
    let discriminant = slope * slope - 4.0 * sag * room;
    if slope <= 0.0 || discriminant < 0.0 {
        return 1.0;
    }
    let fraction = 2.0 * room / (slope + libm::sqrt(discriminant));
    if fraction < 1.0 { fraction } else { 1.0 }
}

/// Where `height` passes 0 between two samples of time and height, by false position.
fn crossing(height: impl Fn(f64) -> f64, mut above: (f64, f64), mut below: (f64, f64), tolerance: f64) -> f64 {
    for _ in 0..40 {
        let time = above.0 + (below.0 - above.0) * (above.1 / (above.1 - below.1));
        let found = height(time);
        if found.abs() <= tolerance / 16.0 {
            return time;
        }
        // Halving the end that stays keeps it from sticking.
        (above, below) = if found > 0.0 {
            ((time, found), (below.0, 0.5 * below.1))
        } else {
            ((above.0, 0.5 * above.1), (time, found))
        };
    }
    above.0
}
