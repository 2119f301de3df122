//! The lists of a move, kept for the next, so that a steady tick allocates nothing.

use super::scene::{Choice, Obstacle, Source};
use crate::Space;
use alloc::vec::Vec;
use raak_narrow::internal::{Vicinity, recycled};
use spin::mutex::SpinMutex;

#[derive(Default)]
pub(super) struct Lists<'a, D: Space> {
    pub parts: D::Vicinity<'a>,
    pub sources: Vec<Source<'a, D>>,
    pub obstacles: Vec<Obstacle>,
    pub choices: Vec<Choice>,
    pub slots: Vec<u32>,
}

impl<D: Space> Lists<'_, D> {
    #[inline]
    fn recycled<'b>(self) -> Lists<'b, D> {
        let Self { parts, sources, mut obstacles, mut choices, slots } = self;
        obstacles.clear();
        choices.clear();
        Lists { parts: parts.recycled(), sources: recycled(sources), obstacles, choices, slots }
    }
}

/// It holds only memory. A preview that finds it lent to another thread starts with none.
#[derive(Default)]
pub(crate) struct Spare<D: Space>(SpinMutex<Lists<'static, D>>);

impl<D: Space> Clone for Spare<D> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<D: Space> Spare<D> {
    #[inline]
    pub(super) fn lend<'a>(&self) -> Lists<'a, D> {
        self.0.try_lock().map(|mut lists| core::mem::take(&mut *lists)).unwrap_or_default().recycled()
    }

    #[inline]
    pub(super) fn take_back(&self, lists: Lists<'_, D>) {
        if let Some(mut kept) = self.0.try_lock() {
            *kept = lists.recycled();
        }
    }
}
