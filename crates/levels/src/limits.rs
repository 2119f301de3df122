//! What one load may cost. docs/levels.md states these figures.

use crate::error::{Result, past_limit};
use std::cell::Cell;

pub(crate) const MAX_NESTING: usize = 64;
pub(crate) const MAX_OPEN_FILES: usize = 8;
pub(crate) const MAX_PATH: usize = 4096;
pub(crate) const MAX_ATTRIBUTES: usize = 256;
pub(crate) const MAX_SIDE: u32 = 1 << 16;
pub(crate) const MAX_LAYER_SPAN: u64 = 1 << 28;
pub(crate) const MAX_LAYER_TILES: usize = 1 << 16;
pub(crate) const MAX_PATTERNS: usize = 64;
pub(crate) const MAX_TAG: usize = 256;
pub(crate) const MAX_NOTES: usize = 1000;

/// The allowances of a whole load. A small file can name the same large thing many times, so limits on each thing alone
/// would bound nothing. Each is spent before the memory or the time that it stands for.
pub(crate) struct Budget {
    pub files: Allowance,
    pub bytes: Allowance,
    pub values: Allowance,
    pub areas: Allowance,
    pub layers: Allowance,
    /// As the files spell them out, whether or not they are used.
    pub written_cells: Allowance,
    pub written_points: Allowance,
    /// Once for each use.
    pub cells: Allowance,
    pub points: Allowance,
    pub span: Allowance,
    pub edge_pairs: Allowance,
    pub crossings: Allowance,
}

impl Budget {
    pub const fn new() -> Self {
        Self {
            files: Allowance::new(1 << 16, "files"),
            bytes: Allowance::new(1 << 28, "bytes in its files"),
            values: Allowance::new(1 << 22, "elements, attributes and values"),
            areas: Allowance::new(1 << 14, "maps or levels"),
            layers: Allowance::new(1 << 18, "layers"),
            written_cells: Allowance::new(1 << 26, "cells in its layers"),
            written_points: Allowance::new(1 << 21, "points in its shapes"),
            cells: Allowance::new(1 << 26, "cells in its layers"),
            points: Allowance::new(1 << 21, "points in its shapes"),
            span: Allowance::new(1 << 30, "cells in its tile maps, empty ones included"),
            edge_pairs: Allowance::new(1 << 25, "pairs of edges side by side in polygons that cross themselves"),
            crossings: Allowance::new(1 << 15, "places where a polygon crosses or touches itself"),
        }
    }
}

pub(crate) struct Allowance {
    limit: u64,
    spent: Cell<u64>,
    things: &'static str,
}

impl Allowance {
    const fn new(limit: u64, things: &'static str) -> Self {
        Self { limit, spent: Cell::new(0), things }
    }

    pub fn spend(&self, amount: u64) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(amount));
        if self.spent.get() > self.limit {
            let Self { limit, things, .. } = self;
            return Err(past_limit(format_args!("the level has over {limit} {things}; split it into smaller ones")));
        }
        Ok(())
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent.get())
    }

    /// Gives back what `work` spends, for things that it drops again.
    pub fn lend<T>(&self, work: impl FnOnce() -> T) -> T {
        let (before, outcome) = (self.spent.get(), work());
        self.spent.set(before);
        outcome
    }
}

pub(crate) fn check_nesting(depth: usize) -> Result<()> {
    if depth > MAX_NESTING {
        return Err(past_limit(format_args!("nesting is over {MAX_NESTING} deep; use fewer groups within groups")));
    }
    Ok(())
}

pub(crate) fn check_span([columns, rows]: [u64; 2]) -> Result<()> {
    if columns.max(rows) > MAX_SIDE.into() || columns * rows > MAX_LAYER_SPAN {
        return Err(past_limit(format_args!(
            "it spans {columns} by {rows} cells; use at most {MAX_SIDE} on a side and {MAX_LAYER_SPAN} in all"
        )));
    }
    Ok(())
}
