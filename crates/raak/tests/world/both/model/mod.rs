//! The world against a plain model, which tests every pair with the two-shape functions, under random calls.
//!
//! `RAAK_SEEDS=100` runs that many seeds of each regime, `RAAK_FIRST_SEED` says where to start, and `RAAK_TRACE=1`
//! prints the calls. `bands` says where the model accepts either answer.

mod bands;
mod bodies;
mod course;
mod drawing;
mod edits;
mod filter;
mod flight;
mod forms;
mod judge;
mod mover;
mod outcomes;
mod panics;
mod pieces;
mod queries;
mod reading;
mod regime;
mod regimes;
mod rows;
mod run;
mod script;
mod step;
mod threads;
mod touch;
mod trail;

use super::*;
use bands::Maybe;
use bodies::{Entry, Model, ZonePlan, to_zones};
use course::{Course, Rules};
use drawing::drawn_sweeps;
use edits::{Change, Edit, Exit, ShapeEdit};
use filter::Asker;
use flight::{Flight, Weather};
use forms::{Form, Shapes, middle_of, radius_of};
use judge::Claim;
use mover::{Hold, Move};
use outcomes::{Ending, Outcome, Passage};
use panics::{caught, give_up};
use pieces::{Piece, Two};
use regime::{Layout, Regime};
use rows::{Geometry, Key, Known, Party, Row, key_of, sorted};
use run::holds_in;
use script::Call;
use std::collections::{BTreeMap, BTreeSet};
use touch::Placed;
use trail::{Trail, Way, between, pose_between, turns};

fn times(vector: Vector, factor: f32) -> Vector {
    vector.map(|x| x * factor)
}

fn length(vector: Vector) -> f32 {
    dot(vector, vector).sqrt()
}

fn largest(vector: Vector) -> f32 {
    vector.into_iter().fold(0.0, |most, x| x.abs().max(most))
}
