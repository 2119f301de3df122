//! The way that the body has taken, and what it passed through on it.

use super::figure::round;
use super::scene::Scene;
use super::{MoveHit, Response};
use crate::{Candidate, Filter, Space};
use glam::DVec3;
use raak_narrow::internal::Vector;
use smallvec::SmallVec;

#[derive(Default)]
pub(super) struct Trail {
    /// Where each straight leg starts, and the share of the move that is spent at its start and its end.
    legs: SmallVec<[(DVec3, [f64; 2]); 12]>,
}

impl Trail {
    #[inline]
    pub fn len(&self) -> usize {
        self.legs.len()
    }

    #[inline]
    pub fn add(&mut self, start: DVec3, times: [f64; 2]) {
        self.legs.push((start, times));
    }

    pub fn truncate(&mut self, len: usize) {
        self.legs.truncate(len);
    }

    pub fn last_start(&self) -> Option<DVec3> {
        self.legs.last().map(|leg| leg.0)
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.legs.iter().map(|leg| leg.0)
    }

    /// Adds the first touch of each thing that the body went through, in its place among the hits.
    pub fn note_passes<D: Space>(&self, scene: &Scene<'_, D>, end: DVec3, hits: &mut super::moved::Hits<D>) {
        let (figure, bodies, mut passes) = (&scene.figure, &scene.world.bodies, SmallVec::<[MoveHit<D>; 8]>::new());
        let filter = Filter::default().layers(bodies.layers(scene.slot).collides_with()).solids_only().with_sensors();
        for leg in 0..self.len().max(1) {
            let (from, [start, finish]) = self.legs.get(leg).copied().unwrap_or((end, [0.0; 2]));
            let motion: D::Vector = round(self.legs.get(leg + 1).map_or(end, |next| next.0) - from);
            scene.world.for_each_along(figure.in_world(figure.covering([from; 2])), motion, &filter, |collider, _| {
                let (target, blocks) = ((collider.slot, collider.zone), scene.mover.is_blocked_by(collider));
                if scene.meets(collider) && (!blocks || scene.has_passed_part_of(target)) {
                    D::cast_parts(figure.placed(from), motion, collider.placed, &mut |raw| {
                        if !blocks || scene.is_passed(target, raw.parts[1]) {
                            passes.push(MoveHit {
                                target: Candidate::new(bodies, collider),
                                part: raw.parts[1],
                                point: raw.point,
                                normal: raw.normal,
                                time: (start + (finish - start) * f64::from(raw.time)) as f32,
                                surface_motion: bodies.motion_at(collider.slot, raw.point),
                                response: Response::Pass,
                                is_floor: false,
                            });
                        }
                        1.0
                    });
                }
            });
            passes.sort_unstable_by(|a, b| a.target.key().cmp(&b.target.key()).then(order(a, b)));
            passes.dedup_by_key(|pass| pass.target.key());
        }
        passes.sort_unstable_by(order);
        for pass in passes {
            hits.insert(hits.partition_point(|hit| hit.time <= pass.time), pass);
        }
    }
}

/// By time. Ties are settled without regard to the order in which the hits were found.
fn order<D: Space>(a: &MoveHit<D>, b: &MoveHit<D>) -> core::cmp::Ordering {
    let bits = |hit: &MoveHit<D>| {
        [hit.normal, hit.point].into_iter().flat_map(|v| (0..D::Vector::AXES).map(move |k| v[k].to_bits()))
    };
    a.time
        .total_cmp(&b.time)
        .then((a.target.key(), a.part).cmp(&(b.target.key(), b.part)))
        .then_with(|| bits(a).cmp(bits(b)))
}
