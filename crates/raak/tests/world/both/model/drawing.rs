//! The drawing of sweeps.

use super::*;

/// Without the lines of no length, which show nothing.
pub fn drawn_sweeps(world: &World) -> Vec<[Vector; 2]> {
    let mut lines = Vec::new();
    world.draw(Drawing::default().shapes(false).contacts(false).sweeps(true), |line| {
        assert_eq!(line.kind(), LineKind::Sweep);
        lines.extend((line.start() != line.end()).then(|| [line.start(), line.end()]));
    });
    lines
}

impl Model {
    /// The legs of the swept and the fast bodies' ways, each with whether it is sure to be one.
    pub fn sweeps(&self) -> Vec<([Vector; 2], bool)> {
        let mut lines = Vec::new();
        for body in self.bodies.values().filter(|body| body.is_swept || body.trail.has_runs()) {
            let ways = body.ways(true);
            let legs = ways.iter().filter(|way| body.is_swept || way.is_fast).flat_map(|way| &way.legs);
            lines.extend(legs.map(|leg| (leg.ends, ways.len() == 1)));
        }
        lines
    }

    pub fn check_drawing(&self, world: &World) {
        let (mut found, mut expected) = (drawn_sweeps(world), [self.sweeps(), self.drawn.clone()].concat());
        expected.sort_by_key(|&(_, is_sure)| !is_sure);
        for (line, is_sure) in expected.into_iter().filter(|([from, to], _)| from != to) {
            let drawn = found.iter().position(|drawn| *drawn == line).map(|at| found.swap_remove(at));
            assert!(drawn.is_some() || !is_sure, "the sweep {line:?} is not drawn");
        }
        assert!(found.is_empty(), "no sweep went along {found:?}");
    }
}
