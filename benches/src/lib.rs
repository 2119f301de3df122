//! What the benchmarks share: the scenes, and raak playing one as a game would.
#![allow(missing_docs, missing_debug_implementations, reason = "only the benchmarks use this library")]

pub mod game;
pub mod scenes;
pub mod timing;
