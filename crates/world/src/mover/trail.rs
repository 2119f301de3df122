//! The way that the body has taken so far, and what it met on it.

use super::moved::Hits;
use super::planes::is_same_way;
use super::scene::Scene;
use super::{MoveHit, Response};
use crate::Space;
use smallvec::SmallVec;

pub(super) struct Trail<D: Space> {
    /// Where the body is.
    pub position: D::Vector,
    /// Where each straight leg began.
    pub corners: SmallVec<[D::Vector; 16]>,
    pub hits: Hits<D>,
    /// When each hit was: the number of legs before it, and a share of the next.
    times: SmallVec<[f32; 8]>,
}

impl<D: Space> Trail<D> {
    pub fn new(position: D::Vector) -> Self {
        Self { position, corners: SmallVec::new(), hits: SmallVec::new(), times: SmallVec::new() }
    }

    pub fn go(&mut self, to: D::Vector) {
        if to != self.position {
            self.corners.push(core::mem::replace(&mut self.position, to));
        }
    }

    /// Takes back all but the first legs. What was hit on the others stays hit.
    pub fn retreat(&mut self, legs: usize) {
        self.position = self.corners.get(legs).copied().unwrap_or(self.position);
        self.corners.truncate(legs);
    }

    pub fn note(&mut self, hit: MoveHit<D>) {
        if !self.hits.iter().any(|known| known.target == hit.target && is_same_way(known.normal, hit.normal)) {
            self.hits.push(hit);
            self.times.push(self.corners.len() as f32);
        }
    }

    /// What blocked the body where it now is.
    pub fn last_hits(&self) -> impl Iterator<Item = &MoveHit<D>> + Clone {
        let is_last =
            |&(hit, &time): &(&MoveHit<D>, &f32)| hit.response != Response::Pass && time >= self.corners.len() as f32;
        self.hits.iter().zip(&self.times).filter(is_last).map(|(hit, _)| hit)
    }

    /// Adds the first touch of each thing that the body went through, in its place among the hits.
    pub fn note_passes(&mut self, scene: &Scene<'_, D>) {
        let has_chosen = scene.has_passed_any();
        for leg in 0..self.corners.len().max(1) {
            let [from, to] = [leg, leg + 1].map(|at| self.corners.get(at).copied().unwrap_or(self.position));
            let (figure, motion) = (&scene.figure, to - from);
            let start = figure.bounds(from).grown(figure.skin(from));
            scene.neighbours.along(start, motion, figure.swept(from, motion), &mut |collider| {
                let blocks = scene.blocks(collider);
                if !blocks || has_chosen {
                    D::cast_parts(figure.at(from), motion, collider.placed, &mut |raw| {
                        if !blocks || scene.is_passed(collider, raw.parts[1]) {
                            let hit = MoveHit { response: Response::Pass, ..scene.hit_on(collider, &raw) };
                            self.note_pass(hit, leg as f32 + raw.time);
                        }
                        1.0
                    });
                }
                1.0
            });
        }
    }

    fn note_pass(&mut self, hit: MoveHit<D>, time: f32) {
        let comes_before = |known: &MoveHit<D>, then: f32| {
            then < time || (then == time && (known.response != Response::Pass || known.order(&hit).is_le()))
        };
        if let Some(at) =
            self.hits.iter().position(|known| known.target == hit.target && known.response == Response::Pass)
        {
            if comes_before(&self.hits[at], self.times[at]) {
                return;
            }
            self.hits.remove(at);
            self.times.remove(at);
        }
        let at = self.hits.iter().zip(&self.times).take_while(|&(known, &then)| comes_before(known, then)).count();
        self.hits.insert(at, hit);
        self.times.insert(at, time);
    }
}
