//! Splits boxes into size classes four times apart, each of which gets a grid with cells to suit it.

use crate::entry::Spread;
use crate::lanes::Boxes;
use crate::point::Point;

pub(crate) const LABELS: usize = 32;
/// The class of the typical box.
const MAIN: i32 = 8;

/// Maps a box's size to its class.
#[derive(Clone, Copy)]
pub(crate) struct Classes {
    /// The bits of the largest size in the main class.
    top: i32,
    /// Whether all smaller boxes go in the main class too.
    has_floor: bool,
}

impl Classes {
    /// `None` if one grid suits all the boxes.
    pub fn choose<P: Point>(boxes: &Boxes<'_, P>, spread: &Spread<P>, cell_size: Option<f32>) -> Option<Self> {
        const FEW: usize = 16;
        if boxes.ids.len() <= FEW {
            return None;
        }
        if let Some(size) = cell_size {
            return (spread.largest() > size).then_some(Self { top: size.to_bits() as i32, has_floor: true });
        }
        let mut sizes = sample(boxes);
        sizes.iter().any(|&size| 4.0 * size < spread.largest()).then(|| {
            let upper_quartile = sizes.select_nth_unstable_by(SAMPLES * 3 / 4, f32::total_cmp).1.abs();
            Self { top: (2.0 * upper_quartile).to_bits() as i32, has_floor: false }
        })
    }

    #[inline(always)]
    pub fn of(self, size: f32) -> usize {
        // A float's bits are its logarithm, near enough, and a factor of four is 1 << 24.
        let above = size.abs().to_bits() as i32 - self.top;
        let class = if above > 0 { 1 + ((above - 1) >> 24) } else { -((-above - (1 << 23)).max(0) >> 24) };
        (MAIN + class).clamp(if self.has_floor { MAIN } else { 0 }, LABELS as i32 - 1) as usize
    }
}

const SAMPLES: usize = 64;

/// Sizes, spaced by the golden ratio so that no period in the order of insertion can bias them.
fn sample<P: Point>(boxes: &Boxes<'_, P>) -> [f32; SAMPLES] {
    core::array::from_fn(|i| {
        let fraction = u64::from((i as u32).wrapping_mul(0x9E37_79B9));
        boxes.entry(((fraction * boxes.ids.len() as u64) >> 32) as usize).size()
    })
}
