//! The largest calls, compiled once in this crate. Generic code would be compiled again in every build of every game,
//! and at the game's optimisation level.

use crate::mover::Choose;
use crate::{BodyId, Moved, Mover, Report, Space, World};
use raak_narrow::Error;
use raak_narrow::d2::D2;
use raak_narrow::d3::D3;
use raak_narrow::internal::Geometry;

/// What the mover is asked.
#[derive(Debug)]
pub struct Request<'a, D: Space> {
    pub id: BodyId,
    pub delta: D::Array,
    pub mover: &'a Mover<D>,
}

pub trait Compiled: Geometry {
    #[doc(hidden)]
    fn step(world: &mut World<Self>) -> Report
    where
        Self: Space;

    #[doc(hidden)]
    fn make_move(
        world: &mut World<Self>,
        request: Request<'_, Self>,
        choose: Option<Choose<'_, Self>>,
    ) -> Result<Moved<Self>, Error>
    where
        Self: Space;

    #[doc(hidden)]
    fn preview(
        world: &World<Self>,
        request: Request<'_, Self>,
        choose: Option<Choose<'_, Self>>,
    ) -> Result<Moved<Self>, Error>
    where
        Self: Space;
}

macro_rules! compile_for {
    ($($dimension:ty),+) => {$(
        impl Compiled for $dimension {
            #[inline(never)]
            fn step(world: &mut World<Self>) -> Report {
                world.run_step()
            }

            #[inline(never)]
            fn make_move(
                world: &mut World<Self>,
                request: Request<'_, Self>,
                choose: Option<Choose<'_, Self>>,
            ) -> Result<Moved<Self>, Error> {
                world.make_move(request, choose)
            }

            #[inline(never)]
            fn preview(
                world: &World<Self>,
                request: Request<'_, Self>,
                choose: Option<Choose<'_, Self>>,
            ) -> Result<Moved<Self>, Error> {
                world.preview(request, choose)
            }
        }
    )+};
}

compile_for!(D2, D3);
