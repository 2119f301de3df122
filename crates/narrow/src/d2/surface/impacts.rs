//! A convex shape on a straight move against a surface.

use super::facet::{Facet, Side, Surface};
use crate::d2::convex::gap::Gap;
use crate::d2::convex::motion::{Impact, Motion};
use crate::d2::convex::passage::{Corridor, Passage};
use crate::d2::math::length;
use crate::d2::shapes::convex::Convex;
use crate::d2::shapes::search::{GO_ON, Search};
use crate::scalar::max;
use crate::tolerance::plane::{FINE_GRAINS, PARALLEL};
use crate::touch;
use glam::{DVec2, Vec2};

/// Gives the first touch of each facet that the shape does not start deep in. `each` returns the new limit.
pub(crate) fn impacts(
    shape: &Convex<'_>,
    surface: &dyn Surface,
    motion: &Motion,
    mut limit: f64,
    each: &mut dyn FnMut(Impact, &Facet<'_>) -> f64,
) {
    // At the origin no position is rounded, but the test's own arithmetic still is.
    let motion =
        &Motion { tolerance: max(tolerance(shape, surface, motion), FINE_GRAINS * surface.grain()), ..*motion };
    let search = Search::around(shape).grown(motion.tolerance + surface.grain()).along(motion.delta, limit);
    surface.facets(&search, &mut |facet| {
        // A one-way tile carries a block's boundary on too, unless the shape may be passing through that tile.
        let facet = &Facet { is_soft: facet.is_soft || !motion.passes_through, ..*facet };
        if let Some(impact) = (Approach { shape, surface, facet, motion }).impact().filter(|impact| impact.is_by(limit))
        {
            limit = each(Impact { parts: [0, facet.part], ..impact }, facet);
        }
        limit
    });
}

/// The rounding of the world's positions matters only to a ray that starts in touch. Any other is judged as finely as
/// if the surface were at the origin, or it would hit the faces of corners that it only passes near.
fn tolerance(shape: &Convex<'_>, surface: &dyn Surface, motion: &Motion) -> f64 {
    let fine = f64::from(touch::tolerance(shape.corner(0).as_vec2(), Vec2::ZERO, 0.0));
    if !motion.is_ray || motion.tolerance <= 2.0 * fine {
        return motion.tolerance;
    }
    let (near, mut is_touching) = (motion.tolerance + surface.grain(), false);
    surface.facets(&Search::around(shape).grown(near), &mut |facet| {
        is_touching = is_touching || Gap::between(shape, &facet.shape).distance <= near;
        GO_ON
    });
    if is_touching { motion.tolerance } else { fine }
}

struct Approach<'a> {
    shape: &'a Convex<'a>,
    surface: &'a dyn Surface,
    facet: &'a Facet<'a>,
    motion: &'a Motion,
}

impl Approach<'_> {
    fn impact(&self) -> Option<Impact> {
        let Self { shape, surface, facet, motion } = *self;
        if matches!(facet.side, Side::Solid(normal) if normal.dot(motion.delta) >= 0.0) {
            return None;
        }
        let corridor = Corridor::new(shape, &facet.shape, motion);
        if corridor.is_free_by(motion.tolerance * motion.speed) {
            return None;
        }
        let passage = if corridor.is_free() { None } else { Passage::new(shape, &facet.shape, motion) };
        let (impact, is_touching) = match passage {
            Some(Passage { impact, .. }) if motion.starts_clear_of(&impact) => (impact, false),
            _ => self.near_start(passage, &corridor)?,
        };
        let there = shape.moved(motion.delta * impact.time);
        if facet.ignores(&there, motion.tolerance) {
            return None;
        }
        let normal = facet.true_normal(surface, impact.point, impact.normal).or_else(|| {
            // At a seam, a shape that has reached the face is stopped by that.
            facet
                .face(-motion.delta)
                .filter(|&face| motion.presses(face) && self.height(&there, face).abs() <= motion.tolerance)
        })?;
        let is_hit = (motion.is_ray && !is_touching) || (motion.presses(normal) && !self.grazes(&corridor));
        is_hit.then_some(Impact { normal, ..impact })
    }

    /// The impact, and whether the shape starts in touch, when it starts near the facet's line or passes its end.
    fn near_start(&self, passage: Option<Passage>, corridor: &Corridor) -> Option<(Impact, bool)> {
        let Self { shape, facet, motion, .. } = *self;
        if matches!(facet.side, Side::Both(_) | Side::Round) && passage.is_some_and(|passage| passage.is_past) {
            return None;
        }
        let impact_at = |time, gap: &Gap| Impact { time, normal: -gap.normal, point: gap.point_on_b(), parts: [0; 2] };
        let gap = Gap::between(shape, &facet.shape);
        let is_touching = gap.distance <= motion.tolerance;
        match passage {
            _ if gap.distance < -motion.tolerance => None,
            Some(Passage { impact, .. }) if impact.time > 0.0 => Some((impact, is_touching)),
            _ if is_touching => Some((impact_at(0.0, &gap), true)),
            Some(_) => None,
            // A point that rounding has sunk into a floor must still be stopped by the wall at its end.
            None => {
                let face = facet.face(-motion.delta).filter(|&face| motion.presses(face) && !self.grazes(corridor))?;
                let time = self.height(shape, face) / -face.dot(motion.delta);
                let gap = Gap::between(&shape.moved(motion.delta * time), &facet.shape);
                (time > 0.0 && gap.distance <= motion.tolerance)
                    .then(|| (Impact { normal: face, ..impact_at(time, &gap) }, false))
            }
        }
    }

    fn height(&self, shape: &Convex<'_>, face: DVec2) -> f64 {
        -shape.support(-face) - face.dot(self.facet.shape.corner(0))
    }

    /// Whether the facet only brushes the corridor, and the boundary turns away there.
    fn grazes(&self, corridor: &Corridor) -> bool {
        let Self { surface, facet, motion, .. } = *self;
        let (left, slant) = (motion.delta.perp() / motion.speed, max(PARALLEL, motion.slack / motion.speed));
        let turns_away = |inward: DVec2| {
            let end = facet.shape.furthest_along(inward);
            facet.is_corner(surface, end, inward, slant, None)
                || (facet.is_corner(surface, end, inward, slant, Some(motion.delta / motion.speed))
                    && !self.is_funnelled(end, slant))
        };
        let brushes = corridor.grazes(motion);
        (brushes[0] && turns_away(left)) || (brushes[1] && turns_away(-left))
    }

    /// Whether the shape comes to an end of the facet over its open face. Another solid that meets the facet only in
    /// that point then closes the way, though nothing lies ahead.
    fn is_funnelled(&self, end: DVec2, slant: f64) -> bool {
        let Self { shape, surface, facet, motion } = *self;
        let Some(face) = facet.face(-motion.delta) else { return true };
        let back = facet.shape.middle() - end;
        let back = back / length(back);
        back.dot(shape.middle() - end) >= -motion.tolerance && facet.is_corner(surface, end, face, slant, Some(back))
    }
}
