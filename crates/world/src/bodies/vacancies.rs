//! The slots to give out next, each with the generation of its last body.

use crate::BodyId;
use alloc::sync::Arc;
use alloc::vec::Vec;

const SEGMENT: usize = 1024;

/// A stack. Its deep part is frozen into segments that snapshots share, so that a past peak does not slow them.
#[derive(Debug, Default)]
pub(super) struct Vacancies {
    frozen: Vec<Arc<[BodyId]>>,
    top: Vec<BodyId>,
    /// Since the last call of `freeze`.
    taken: usize,
}

impl Clone for Vacancies {
    fn clone(&self) -> Self {
        Self { frozen: self.frozen.clone(), top: self.top.clone(), taken: 0 }
    }

    fn clone_from(&mut self, other: &Self) {
        let shared =
            self.frozen.iter().zip(&other.frozen).take_while(|(ours, theirs)| Arc::ptr_eq(ours, theirs)).count();
        self.frozen.truncate(shared);
        self.frozen.extend_from_slice(&other.frozen[shared..]);
        self.top.clone_from(&other.top);
    }
}

impl Vacancies {
    #[inline]
    pub fn push(&mut self, id: BodyId) {
        self.top.push(id);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<BodyId> {
        self.taken = self.taken.saturating_add(1);
        self.top.pop().or_else(|| {
            self.top.extend_from_slice(&self.frozen.pop()?);
            self.top.pop()
        })
    }

    /// Freezes them if they far outnumber the bodies, but for as many as were lately taken.
    pub fn freeze(&mut self, bodies: usize) {
        let idle = self.top.len().saturating_sub(core::mem::take(&mut self.taken));
        if idle > 2 * bodies.max(SEGMENT) {
            let whole = idle / SEGMENT * SEGMENT;
            self.frozen.extend(self.top[..whole].chunks(SEGMENT).map(Arc::from));
            self.top.drain(..whole);
        }
    }

    /// The last is given out next.
    pub fn iter(&self) -> impl Iterator<Item = BodyId> {
        self.frozen.iter().flat_map(|segment| &**segment).chain(&self.top).copied()
    }
}
