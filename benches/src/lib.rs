//! What the benchmarks share: the scenes, and raak playing one as a game would.

pub mod game;
pub mod scenes;
pub mod timing;
