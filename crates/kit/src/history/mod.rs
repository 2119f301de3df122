//! Lag compensation: the last few ticks of some layers.

mod frame;
mod rewound;

pub use rewound::Rewound;

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::fmt;
use frame::Frame;
use raak_narrow::internal::error;
use raak_narrow::{Error, ErrorKind};
use raak_world::{BodyId, Space, World};

const MAX_TICKS: u32 = 65_536;

/// Where the bodies on some layers were in the last few ticks, so that a shot can be judged as its shooter saw it.
///
/// Call [`record`](Self::record) after each step, and ask [`rewound`](Self::rewound). It follows a
/// [`restore`](World::restore) and a [`shift_origin`](World::shift_origin) by itself.
#[derive(Clone)]
#[doc(alias = "lag compensation")]
pub struct History<D: Space> {
    layers: u32,
    ticks: u32,
    /// Ascending by tick.
    frames: VecDeque<Frame<D>>,
    spare: Vec<Frame<D>>,
    ids: Vec<BodyId>,
}

impl<D: Space> History<D> {
    /// Keeps the bodies that are on these layers, a bit mask, or whose zones are, as far back as `ticks`: 1 to 65,536.
    pub fn new(layers: u32, ticks: u32) -> Result<Self, Error> {
        crate::check_layers("history", layers)?;
        if !(1..=MAX_TICKS).contains(&ticks) {
            let kind = if ticks == 0 { ErrorKind::InvalidValue } else { ErrorKind::LimitExceeded };
            return Err(error(kind, format_args!("the history is to keep {ticks} ticks; keep from 1 to {MAX_TICKS}")));
        }
        Ok(Self { layers, ticks, frames: VecDeque::new(), spare: Vec::new(), ids: Vec::new() })
    }

    /// Records the bodies as they are, for the world's present tick. It forgets any record of that tick or a later one.
    pub fn record(&mut self, world: &World<D>) {
        let tick = world.tick();
        while let Some(undone) = self.frames.pop_back_if(|frame| frame.tick >= tick) {
            self.spare.push(undone);
        }
        while self.frames.get(1).is_some_and(|next| next.tick + u64::from(self.ticks) <= tick) {
            self.spare.extend(self.frames.pop_front());
        }
        let mut frame = self.spare.pop().unwrap_or_default();
        world.list_on(self.layers, None, usize::MAX, &mut self.ids);
        frame.fill(world, &self.ids, self.frames.back_mut());
        self.frames.push_back(frame);
    }

    /// The world as it was some ticks before the last record. Fractions interpolate, except across a teleport.
    ///
    /// `None` beyond what is kept, and for a negative number or NaN. After a restore, the last record is that of the
    /// restored tick.
    pub fn rewound<'a>(&'a self, world: &'a World<D>, ticks_ago: f32) -> Option<Rewound<'a, D>> {
        (0.0..=self.ticks as f32).contains(&ticks_ago).then_some(())?;
        let count = self.frames.partition_point(|frame| frame.tick <= world.tick());
        let last = self.frames.get(count.checked_sub(1)?)?.tick;
        let age = |frame: &Frame<D>| last.wrapping_sub(frame.tick).cast_signed() as f32;
        let at = self.frames.partition_point(|frame| age(frame) >= ticks_ago).checked_sub(1)?;
        let (older, newer) = (&self.frames[at], &self.frames[(at + 1).min(count - 1)]);
        let share = if age(older) > ticks_ago { (age(older) - ticks_ago) / (age(older) - age(newer)) } else { 0.0 };
        Some(Rewound::new(world, self.layers, [older, newer], share))
    }

    /// Forgets all records, as for a new level.
    pub fn clear(&mut self) {
        self.frames.clear();
        self.spare.clear();
    }
}

impl<D: Space> fmt::Debug for History<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { layers, ticks, .. }, records) = (self, self.frames.len());
        f.debug_struct("History").field("layers", layers).field("ticks", ticks).field("records", &records).finish()
    }
}
