//! What one load may cost. docs/levels.md states these figures.

use crate::error::{Result, past_limit};

pub(crate) const MAX_NESTING: usize = 64;
pub(crate) const MAX_OPEN_FILES: usize = 8;
pub(crate) const MAX_PATH: usize = 4096;
pub(crate) const MAX_ATTRIBUTES: usize = 256;
pub(crate) const MAX_SIDE: u32 = 1 << 16;
pub(crate) const MAX_LAYER_SPAN: u64 = 1 << 28;
pub(crate) const MAX_LAYER_TILES: usize = 1 << 16;

/// An allowance for a whole load. A small file can name the same large thing many times, so limits on each thing alone
/// would bound nothing.
pub(crate) struct Allowance {
    limit: u64,
    spent: u64,
    things: &'static str,
}

impl Allowance {
    const fn new(limit: u64, things: &'static str) -> Self {
        Self { limit, spent: 0, things }
    }

    pub const fn file_bytes() -> Self {
        Self::new(1 << 28, "bytes in its files")
    }

    pub const fn values() -> Self {
        Self::new(1 << 22, "elements, attributes and values")
    }

    pub const fn cells() -> Self {
        Self::new(1 << 26, "cells in its layers")
    }

    pub const fn span() -> Self {
        Self::new(1 << 30, "cells in its tile maps, empty ones included")
    }

    pub const fn points() -> Self {
        Self::new(1 << 21, "points in its shapes")
    }

    pub fn spend(&mut self, amount: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(amount);
        if self.spent > self.limit {
            let Self { limit, things, .. } = self;
            return Err(past_limit(format_args!("the level has over {limit} {things}; split it into smaller ones")));
        }
        Ok(())
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }
}

pub(crate) fn check_nesting(depth: usize) -> Result<()> {
    if depth > MAX_NESTING {
        return Err(past_limit(format_args!("nesting is over {MAX_NESTING} deep; use fewer groups within groups")));
    }
    Ok(())
}
