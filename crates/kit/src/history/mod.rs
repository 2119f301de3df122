//! Lag compensation: the last few ticks of some layers.

mod keyframe;
mod rewound;

pub use rewound::Rewound;

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::fmt;
use keyframe::Keyframe;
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
    keyframes: VecDeque<Keyframe<D>>,
    spare: Vec<Keyframe<D>>,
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
        Ok(Self { layers, ticks, keyframes: VecDeque::new(), spare: Vec::new(), ids: Vec::new() })
    }

    /// Records the bodies as they are, for the world's present tick. It forgets any record of that tick or a later one.
    pub fn record(&mut self, world: &World<D>) {
        let tick = world.tick();
        while let Some(undone) = self.keyframes.pop_back_if(|keyframe| keyframe.tick >= tick) {
            self.spare.push(undone);
        }
        while self.keyframes.get(1).is_some_and(|next| next.tick + u64::from(self.ticks) <= tick) {
            self.spare.extend(self.keyframes.pop_front());
        }
        let mut keyframe = self.spare.pop().unwrap_or_default();
        world.list_on(self.layers, None, usize::MAX, &mut self.ids);
        keyframe.fill(world, &self.ids, self.keyframes.back_mut());
        self.keyframes.push_back(keyframe);
    }

    /// The world as it was some ticks before the last record. Fractions interpolate, except across a teleport.
    ///
    /// `None` beyond what is kept, and for a negative number or NaN. After a restore, the last record is that of the
    /// restored tick.
    pub fn rewound<'a>(&'a self, world: &'a World<D>, ticks_ago: f32) -> Option<Rewound<'a, D>> {
        (0.0..=self.ticks as f32).contains(&ticks_ago).then_some(())?;
        let count = self.keyframes.partition_point(|keyframe| keyframe.tick <= world.tick());
        let last = self.keyframes.get(count.checked_sub(1)?)?.tick;
        let age = |keyframe: &Keyframe<D>| last.wrapping_sub(keyframe.tick).cast_signed() as f32;
        let at = self.keyframes.partition_point(|keyframe| age(keyframe) >= ticks_ago).checked_sub(1)?;
        let (older, newer) = (&self.keyframes[at], &self.keyframes[(at + 1).min(count - 1)]);
        let fraction = if age(older) > ticks_ago { (age(older) - ticks_ago) / (age(older) - age(newer)) } else { 0.0 };
        Some(Rewound::new(world, self.layers, [older, newer], fraction))
    }

    /// Forgets all records, as for a new level.
    pub fn clear(&mut self) {
        self.keyframes.clear();
        self.spare.clear();
    }
}

impl<D: Space> fmt::Debug for History<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { layers, ticks, .. }, records) = (self, self.keyframes.len());
        f.debug_struct("History").field("layers", layers).field("ticks", ticks).field("records", &records).finish()
    }
}
