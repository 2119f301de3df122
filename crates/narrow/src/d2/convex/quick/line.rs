//! Where an endless line goes into a disc, a rounded rectangle or a small rounded polygon, in that shape's frame.

use super::verdict::NoImpact;
use crate::d2::convex::motion::Motion;
use crate::d2::shapes::lanes::Lanes;
use crate::scalar::{max, sqrt};
use crate::tolerance::MIN_LENGTH;
use crate::tolerance::plane::CAST_DOUBT;
use glam::DVec2;

/// When the line goes in, and the outward normal there.
pub(crate) type Entry = Result<(f64, DVec2), NoImpact>;

#[derive(Clone, Copy)]
pub(crate) struct Line {
    origin: DVec2,
    delta: DVec2,
    speed: f64,
    /// How far the line is left of the shape's origin, times the speed.
    aside: f64,
    /// A line that passes this near to the shape's rim may only graze it.
    tolerance: f64,
}

impl Line {
    #[inline(always)]
    pub fn new(origin: DVec2, delta: DVec2, motion: &Motion) -> Self {
        Self {
            origin,
            delta,
            speed: motion.speed,
            aside: delta.perp_dot(origin),
            tolerance: motion.tolerance + f64::from(MIN_LENGTH),
        }
    }

    /// Whether the line passes clearly through a shape that is `width` wide on either side, times the speed.
    #[inline(always)]
    fn crosses(&self, width: f64) -> Result<(), NoImpact> {
        let (inside, doubt) = (width - self.aside.abs(), self.tolerance * self.speed + CAST_DOUBT * width);
        match inside {
            _ if inside > doubt => Ok(()),
            _ if inside < -doubt => Err(NoImpact::Miss),
            _ => Err(NoImpact::Unsure),
        }
    }

    #[inline(always)]
    pub fn into_disc(self, radius: f64) -> Entry {
        self.crosses(radius * self.speed)?;
        self.into_arc(DVec2::ZERO, radius)
    }

    /// The line passes `aside / speed` from the centre, and enters `sqrt(room) / speed` before it comes nearest. Those two
    /// steps, over the radius, are the normal.
    #[inline(always)]
    fn into_arc(self, centre: DVec2, radius: f64) -> Entry {
        let (origin, square) = (self.origin - centre, self.delta.length_squared());
        let aside = self.delta.perp_dot(origin);
        let room = radius * radius * square - aside * aside;
        if room <= 0.0 {
            return Err(NoImpact::Unsure);
        }
        let normal = (self.delta.perp() * aside - self.delta * sqrt(room)) * (1.0 / (square * radius));
        Ok(((-self.delta.dot(origin) - sqrt(room)) / square, normal))
    }

    /// The slab test: the line is in the box once it has passed both near sides.
    #[inline(always)]
    pub fn into_block(self, half: DVec2, radius: f64) -> Entry {
        self.crosses(self.delta.perp().abs().dot(half) + radius * self.speed)?;
        let facing = DVec2::ONE.copysign(-self.delta);
        let times = ((half + radius) * facing - self.origin) / self.delta;
        let axis = usize::from(times.y > times.x);
        let time = times.to_array()[axis];
        if radius > 0.0 {
            // A line that enters beside a corner and does hit can only hit that corner's arc.
            let point = self.origin + self.delta * time;
            if point.abs().to_array()[1 - axis] >= half.to_array()[1 - axis] {
                return self.into_arc(half.copysign(point), radius);
            }
        }
        if times.x == times.y {
            return Err(NoImpact::Unsure);
        }
        Ok((time, facing * DVec2::AXES[axis]))
    }

    /// The line goes in by the face or the arc that runs from its left to its right.
    #[inline(always)]
    pub fn into_polygon(self, lanes: &Lanes, reach: f64, radius: f64) -> Entry {
        let doubt = (self.tolerance + 2.0 * CAST_DOUBT * (reach + radius)) * self.speed;
        let left = self.delta.perp().as_vec2();
        let [low, high] = lanes.shadow(left).map(f64::from);
        let inside = radius * self.speed - max(low - self.aside, self.aside - high);
        if inside <= doubt {
            return Err(if inside < -doubt { NoImpact::Miss } else { NoImpact::Unsure });
        }
        let [starts, ends] =
            lanes.faces_beyond(left, radius as f32, self.aside as f32, doubt as f32).ok_or(NoImpact::Unsure)?;
        if starts & !ends != 0 {
            let face = (starts & !ends).trailing_zeros() as usize;
            let ([from, to], length) = (lanes.ends(face), f64::from(lanes.length(face)));
            let (from, to) = (from.as_dvec2(), to.as_dvec2());
            let time = ((from - self.origin).perp_dot(to - from) + radius * length) / self.delta.perp_dot(to - from);
            return Ok((time, lanes.normal(face).as_dvec2()));
        }
        let corner = match (starts | ends, lanes.following(ends) & !starts) {
            // The line passes all faces on one side, and cuts only the outermost arc.
            (0, _) => lanes.lowest(-left),
            (_, 0) => lanes.lowest(left),
            (_, arcs) => arcs.trailing_zeros() as usize,
        };
        self.into_arc(lanes.corner(corner).as_dvec2(), radius)
    }
}
