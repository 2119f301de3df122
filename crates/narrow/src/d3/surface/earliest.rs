//! Chooses among the impacts on many parts, of which some are ghosts of seams.

use super::impact::Impact;
use glam::DVec3;

/// The earliest of the impacts on many parts.
#[derive(Default)]
pub struct Earliest {
    real: Option<Impact>,
    ghost: Option<Impact>,
}

impl Earliest {
    /// Whether the impact could become the answer. Ties, as a game would see them, go to the lower parts.
    pub fn wants(&self, impact: &Impact) -> bool {
        self.real.is_none_or(|real| impact.is_before(&real))
    }

    pub fn add(&mut self, impact: Impact, is_ghost: bool) {
        let best = if is_ghost { &mut self.ghost } else { &mut self.real };
        if best.is_none_or(|best| impact.is_before(&best)) {
            *best = Some(impact);
        }
    }

    /// The latest time still of interest.
    pub fn limit(&self, limit: f64) -> f64 {
        self.real.map_or(limit, |real| limit.min((real.time as f32).next_up().into()))
    }

    pub fn has_only_ghosts(&self) -> bool {
        self.real.is_none() && self.ghost.is_some()
    }

    /// A ghost counts only if it comes clearly first, as the foot of a ramp does: to pass it would be to tunnel.
    /// `speed` bounds how far a point moves in the whole time.
    pub fn first(&self, speed: f64, tolerance: f64) -> Option<Impact> {
        let leads = |ghost: &Impact| self.real.is_none_or(|real| (real.time - ghost.time) * speed > 2.0 * tolerance);
        self.ghost.filter(leads).or(self.real)
    }

    pub fn ghost_normal(&self) -> Option<DVec3> {
        self.ghost.map(|ghost| ghost.gap.normal)
    }
}

impl Impact {
    fn is_before(&self, other: &Self) -> bool {
        (self.time as f32, self.parts) < (other.time as f32, other.parts)
    }
}
