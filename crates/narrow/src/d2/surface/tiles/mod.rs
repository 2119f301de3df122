//! A tile map as a surface, and the closed form for upright shapes among its full tiles.

mod board;
mod facets;
pub(crate) mod square;
#[cfg(test)]
mod tests;
