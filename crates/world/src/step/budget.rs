//! Keeping to the contact budget, at a cost that follows what changed.
//!
//! The contacts with the lowest keys are kept, so all are known up to some lower slot, the *horizon*. Past it, bodies
//! are searched for one by one, in order, until the budget is spent.

use super::{Scene, Workspace};
use crate::Space;
use crate::bodies::Bodies;
use crate::contacts::Update;
use raak_broad::Grid;
use raak_broad::internal::{LANES, Pairs};

/// Tests the candidates before the horizon, and the bodies past it. Returns the new one, if contacts were left out.
pub(super) fn find_contacts<D: Space>(
    bodies: &Bodies<D>,
    grid: &Grid<D::Array>,
    update: &mut Update<'_, D>,
    horizon: Option<u32>,
    budget: usize,
    Workspace { sweeps, cutoffs, batches, slots: [lows, highs], .. }: &mut Workspace<D>,
) -> Option<u32> {
    let mut test = |update: &mut Update<'_, D>, pairs: Pairs<'_>| {
        let (previous, found) = update.lists();
        batches.test(&Scene { bodies, previous, cutoffs, tuning: grid.tuning() }, pairs, found, budget);
    };
    let pairs = grid.found_pairs();
    let Some(horizon) = horizon else {
        test(update, pairs);
        return update.cut_to(budget);
    };
    test(update, pairs.cut(0..pairs.lows[..pairs.len].partition_point(|&low| low < horizon)));
    for slot in bodies.occupied().iter_from(horizon) {
        if update.count() > budget {
            break;
        }
        highs.clear();
        sweeps.partners(bodies, grid, slot, |other| highs.extend((other > slot).then_some(other)));
        highs.sort_unstable();
        highs.dedup();
        let len = highs.len();
        highs.extend([0; LANES]);
        lows.clear();
        lows.resize(highs.len(), slot);
        test(update, Pairs { lows, highs, len });
    }
    update.cut_to(budget)
}
