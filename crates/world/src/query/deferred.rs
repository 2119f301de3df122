//! The manifold of an overlap, which most games never read.

use crate::Space;
use core::fmt;
use raak_narrow::Manifold;
use raak_narrow::internal::{Block, Placed, Vector};

/// A shape that is a block in its own frame, and so can be copied.
#[derive(Clone, Copy)]
pub(super) struct PlacedBlock<D: Space> {
    block: Block<D::Vector>,
    pose: D::Pose,
}

impl<D: Space> PlacedBlock<D> {
    #[inline(always)]
    pub fn of(placed: Placed<'_, D>) -> Option<Self> {
        let block = D::as_block(Placed { pose: D::Pose::default(), ..placed })?;
        // A shape of no width has rules of its own.
        (block.radius - (-block.half).max_element() > 0.0).then_some(Self { block, pose: placed.pose })
    }

    /// The radius of a ball around its position that is inside it by more than any rounding.
    #[inline(always)]
    fn inner_radius(&self) -> f32 {
        let Block { half, radius } = self.block;
        radius - (-half).max_element() - 1e-4 * (half.max_element() + radius) - 1e-15
    }
}

#[derive(Clone, Copy)]
pub(super) enum Deferred<D: Space> {
    Known(Manifold<D>),
    /// They surely overlap.
    Of([PlacedBlock<D>; 2]),
}

impl<D: Space> Deferred<D> {
    /// `None` unless the shapes overlap. `block` is that of `a`.
    #[inline(always)]
    pub fn between(a: Placed<'_, D>, block: Option<PlacedBlock<D>>, b: Placed<'_, D>) -> Option<Self> {
        if let (Some(first), Some(second)) = (block, PlacedBlock::of(b))
            && (D::position(&b.pose) - D::position(&a.pose)).length() < first.inner_radius() + second.inner_radius()
        {
            return Some(Self::Of([first, second]));
        }
        D::overlap(a, b).map(Self::Known)
    }

    pub fn manifold(&self) -> Manifold<D> {
        match self {
            Self::Known(manifold) => *manifold,
            Self::Of([a, b]) => {
                let shapes = [a, b].map(|it| D::of_block(it.block));
                D::overlap(Placed::whole(&shapes[0], a.pose), Placed::whole(&shapes[1], b.pose))
                    .expect("their insides overlap")
            }
        }
    }
}

impl<D: Space> PartialEq for Deferred<D> {
    fn eq(&self, other: &Self) -> bool {
        self.manifold() == other.manifold()
    }
}

impl<D: Space> fmt::Debug for Deferred<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.manifold().fmt(f)
    }
}
