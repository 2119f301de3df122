//! The cells of a tile layer, as its file lists them.

use crate::error::{Result, invalid, past_limit};
use crate::limits::{MAX_LAYER_TILES, check_span};
use std::borrow::Cow;
use std::collections::BTreeMap;

pub(crate) enum Cells<'a> {
    Chunks(Vec<Chunk<'a>>),
    /// Values with their columns and rows, within `counts`. A cell may be listed several times, the topmost last.
    Listed {
        counts: [u32; 2],
        values: Vec<([u32; 2], u32)>,
    },
}

pub(crate) struct Chunk<'a> {
    pub first: [i32; 2],
    pub counts: [u32; 2],
    /// Row by row; 0 is empty.
    pub cells: Cow<'a, [u32]>,
}

impl Cells<'_> {
    /// Gives every cell that is not empty, with its column and row.
    pub(super) fn visit(&self, mut each: impl FnMut([i64; 2], u32) -> Result<()>) -> Result<()> {
        match self {
            Self::Listed { values, .. } => {
                values.iter().try_for_each(|&(place, value)| each(place.map(i64::from), value))
            }
            Self::Chunks(chunks) => chunks.iter().try_for_each(|Chunk { first, counts, cells }| {
                for (y, row) in (i64::from(first[1])..).zip(cells.chunks(counts[0].max(1) as usize)) {
                    let mut filled = (i64::from(first[0])..).zip(row).filter(|(_, value)| **value != 0);
                    filled.try_for_each(|(x, &value)| each([x, y], value))?;
                }
                Ok(())
            }),
        }
    }

    /// The first cell and the counts of the box around them.
    pub(super) fn extent(&self) -> Result<([i64; 2], [u32; 2])> {
        let chunks = match self {
            Self::Listed { counts, .. } => return check_span(counts.map(u64::from)).map(|()| ([0; 2], *counts)),
            Self::Chunks(chunks) => chunks,
        };
        for Chunk { counts: [columns, rows], cells, .. } in chunks {
            if cells.len() as u64 != u64::from(*columns) * u64::from(*rows) {
                let given = cells.len();
                return Err(invalid(format_args!("it has {given} cells where it should have {columns} by {rows}")));
            }
        }
        let start = |k: usize| chunks.iter().map(|chunk| i64::from(chunk.first[k])).min().unwrap_or(0);
        let end = |k: usize| chunks.iter().map(|chunk| i64::from(chunk.first[k]) + i64::from(chunk.counts[k])).max();
        let first = [0, 1].map(start);
        let counts = [0, 1].map(|k| (end(k).unwrap_or(0) - first[k]) as u64);
        check_span(counts)?;
        Ok((first, counts.map(|count| count as u32)))
    }

    /// How many cells hold each value, and the first that does.
    pub(super) fn census(&self) -> Result<BTreeMap<u32, (usize, [i64; 2])>> {
        let mut census = BTreeMap::new();
        self.visit(|place, value| {
            census.entry(value).or_insert((0, place)).0 += 1;
            match self {
                Self::Chunks(_) if census.len() > MAX_LAYER_TILES => {
                    Err(past_limit(format_args!("it has over {MAX_LAYER_TILES} different tiles; split it")))
                }
                _ => Ok(()),
            }
        })?;
        Ok(census)
    }
}

pub(super) fn cell_label([x, y]: [i64; 2]) -> String {
    format!("cell ({x}, {y})")
}
