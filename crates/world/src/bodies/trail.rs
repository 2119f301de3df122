//! Which part of a tick's writes was travelled, and which may have been a jump.

use super::{Bodies, Flags};
use crate::Space;
use raak_narrow::internal::Vector;

/// A game that never steps must not pile up runs for ever. Past this many, the earliest goes.
const MAX_RUNS: usize = 256;

/// What a write of a pose means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Move {
    /// The body may have jumped there.
    Placement,
    /// It went there in a straight line.
    Translation,
    /// The mover took it there.
    Walk,
}

/// Whether a shape could skip something on such a move.
#[inline(always)]
pub(crate) fn is_far<V: Vector>([from, to]: [V; 2], thickness: f32) -> bool {
    4.0 * (to - from).dot(to - from) > thickness * thickness
}

impl<D: Space> Bodies<D> {
    #[inline(always)]
    pub fn thickness(&self, slot: u32) -> f32 {
        let head = self.head(slot);
        if head.flags.is_ball() { -2.0 * head.size[0] } else { D::thickness(&self.shapes[slot as usize].0) }
    }

    /// Call before the body gets the position `to`.
    pub fn note_move(&mut self, slot: u32, kind: Move, to: D::Vector) {
        let [start, from] = [self.previous(slot), self.pose(slot)].map(|pose| D::position(&pose));
        let (flags, thickness) = (self.flags(slot), self.thickness(slot));
        match kind {
            Move::Walk => {}
            Move::Placement if from == to => {}
            Move::Placement if !flags.has(Flags::FAST | Flags::RUNS) => self.set_flags(slot, Flags::PLACED, true),
            Move::Placement => self.edit_runs(slot, [start, from], |runs| {
                runs.pop_if(|last| !is_far(*last, thickness));
                runs.drain(..runs.len().saturating_sub(MAX_RUNS));
                runs.push([to; 2]);
            }),
            Move::Translation if flags.has(Flags::PLACED) => {
                self.edit_runs(slot, [from; 2], |runs| runs.last_mut().into_iter().for_each(|last| last[1] = to));
            }
            Move::Translation => self.set_flags(slot, Flags::FAST, is_far([start, to], thickness)),
        }
    }

    fn edit_runs(&mut self, slot: u32, first: [D::Vector; 2], edit: impl FnOnce(&mut alloc::vec::Vec<[D::Vector; 2]>)) {
        let (has_runs, thickness) = (self.has(slot, Flags::RUNS), self.thickness(slot));
        let runs = &mut self.extras.get_or_add(slot).runs;
        if !has_runs {
            runs.clear();
            runs.push(first);
        }
        edit(runs);
        let is_fast = runs.iter().any(|&run| is_far(run, thickness));
        self.set_flags(slot, Flags::PLACED | Flags::RUNS, true);
        self.set_flags(slot, Flags::FAST, is_fast);
    }

    /// All its runs in this tick, if it was placed as well.
    pub fn runs(&self, slot: u32) -> &[[D::Vector; 2]] {
        self.has(slot, Flags::RUNS).then(|| self.extras.get(slot)).flatten().map_or(&[], |extra| &extra.runs)
    }

    /// Starts the body's way afresh where it is.
    pub fn drop_way(&mut self, slot: u32) {
        self.set_flags(slot, Flags::WAY, false);
        self.forget_footing(self.id(slot));
    }
}
