//! Keeps a horde apart, and out of walls.
//!
//! Each body gets a few half-spaces for its move from its previous position: one for each neighbour, and one for each convex
//! part of a blocker. The blockers' hold the previous position too, so no straight way within them can cross anything.

mod blockers;
mod lanes;
mod links;
mod member;
mod neighbours;
mod solve;
mod walls;

use alloc::vec::Vec;
use blockers::Blockers;
use core::fmt;
use member::Members;
use neighbours::Neighbours;
use raak_narrow::internal::{Vector, error};
use raak_narrow::{Error, ErrorKind, MAX_COORDINATE};
use raak_world::{Record, Space, World};
use solve::Solver;

/// Moves the bodies on some layers so that they hardly overlap, and stay out of blockers.
///
/// In each tick, write where each body wants to be, call [`separate`](Self::separate), and step. The result depends only on
/// the world and the settings, so it rolls back with the world.
#[doc(alias = "horde", alias = "swarm", alias = "separation")]
pub struct Crowd<D: Space> {
    layers: u32,
    walls: u32,
    up: Option<D::Vector>,
    factors: Vec<(u32, f32)>,
    members: Members<D>,
    neighbours: Neighbours<D>,
    solver: Solver<D>,
}

impl<D: Space> Crowd<D> {
    /// The crowd of the bodies on these layers, a bit mask, whatever they collide with. Fixed ones block it.
    pub fn new(layers: u32) -> Self {
        let (members, neighbours, solver) = Default::default();
        Self { layers, walls: 0, up: None, factors: Vec::new(), members, neighbours, solver }
    }

    /// Makes what is solid on these layers block the crowd, whether it is fixed or moves, as a player does. One-way things
    /// block from one side, and exempt ones not at all.
    #[must_use]
    pub fn blocked_by(self, layers: u32) -> Self {
        Self { walls: layers, ..self }
    }

    /// Multiplies the weight of the bodies on these layers. A body weighs as much as the box around it holds.
    ///
    /// The heavier of two gives way less, and one that weighs several times as much as the others wades through them.
    #[must_use]
    pub fn weighing(mut self, layers: u32, factor: f32) -> Self {
        self.factors.push((layers, factor));
        self
    }

    /// Holds the crowd to the level plane: it pushes no body along `up`, a direction of any length but 0.
    #[must_use]
    pub fn level(self, up: impl Into<D::Array>) -> Self {
        Self { up: Some(up.into().into()), ..self }
    }

    /// Changes each body's way from its previous pose so that it hardly overlaps the others, and meets no blocker.
    ///
    /// It refuses a bad setting and a body that is not convex, and then moves nothing.
    pub fn separate(&mut self, world: &mut World<D>) -> Result<(), Error> {
        self.separate_with(world, |_| 1.0)
    }

    /// [`separate`](Self::separate) with a closure that gives a further factor for each body's weight.
    pub fn separate_with(
        &mut self,
        world: &mut World<D>,
        mut factor: impl FnMut(Record<'_, D>) -> f32,
    ) -> Result<(), Error> {
        crate::check_layers("crowd", self.layers)?;
        self.factors.iter().try_for_each(|&(_, factor)| check_factor(factor))?;
        let (up, blockers) = (self.checked_up()?, Blockers { crowd: self.layers, walls: self.walls });
        self.members.gather(world, blockers, |body| {
            let factors = self.factors.iter().filter(|(layers, _)| body.layers().member_of() & layers != 0);
            let own = factor(body);
            check_factor(own).map(|()| factors.fold(own, |all, (_, factor)| all * factor))
        })?;
        self.neighbours.find(world, blockers, &mut self.members, up);
        let moves = self.solver.solve(world, blockers, &mut self.members, &self.neighbours, up);

        let limit = D::Vector::splat(MAX_COORDINATE);
        for ((member, detail), &made) in self.members.all.iter().zip(&self.members.details).zip(moves) {
            if made != detail.asked {
                // Adding 0 settles the sign of a zero, in which processors differ.
                let position = member.start + (detail.within_region(made) + D::Vector::ZERO);
                world.redirect(detail.id, position.max(-limit).min(limit))?;
            }
        }
        self.members.stopped_leaps.iter().try_for_each(|&(id, position)| world.redirect(id, position))
    }

    /// A unit vector, or zero.
    fn checked_up(&self) -> Result<D::Vector, Error> {
        let Some(up) = self.up else { return Ok(D::Vector::ZERO) };
        let (kind, given) = (if up.is_finite() { ErrorKind::InvalidValue } else { ErrorKind::NotFinite }, up.into());
        let (given, direction): (D::Array, _) = (given, up.is_finite().then(|| up.direction()).flatten());
        direction.ok_or_else(|| error(kind, format_args!("the crowd's up is {given:?}; give a direction")))
    }
}

#[inline]
fn check_factor(factor: f32) -> Result<(), Error> {
    if factor > 0.0 && factor.is_finite() {
        return Ok(());
    }
    let kind = if factor.is_finite() { ErrorKind::InvalidValue } else { ErrorKind::NotFinite };
    Err(error(kind, format_args!("a weight's factor is {factor}; use a finite number above 0")))
}

/// Has the same settings, and buffers of its own.
impl<D: Space> Clone for Crowd<D> {
    fn clone(&self) -> Self {
        Self { walls: self.walls, up: self.up, factors: self.factors.clone(), ..Self::new(self.layers) }
    }
}

impl<D: Space> fmt::Debug for Crowd<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("layers", &self.layers).field("blocked_by", &self.walls).finish_non_exhaustive()
    }
}
