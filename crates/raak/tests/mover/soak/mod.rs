//! Random input through random levels, judged by geometry of its own. docs/mover.md has the settings.

mod checks;
mod plane;
mod play;
mod solid;
mod space;

use checks::Run;
use fastrand::Rng;
use raak_world::{Body, Space};
use solid::{DVec3, Solid};
use std::cell::Cell;

/// A body, and the same as the soak sees it, in world space.
struct Wall<D: Space> {
    body: Body<D>,
    solids: Vec<Solid>,
    /// The parts that block only from above.
    one_way: Vec<Solid>,
}

/// A closed room, in the world's units.
struct Level<D: Space> {
    walls: Vec<Wall<D>>,
    hero: (D::Shape, Solid),
    start: D::Pose,
    /// About the hero's width.
    size: f32,
    /// Whether a position is in the room.
    holds: Box<dyn Fn(DVec3) -> bool>,
}

trait Dimension: Space {
    fn level(rng: &mut Rng) -> Level<Self>;
    fn convex(rng: &mut Rng, size: f32) -> (Self::Shape, Solid);
    /// Turned about the axis that points out of the plane, or about a slanted one.
    fn turned(position: Self::Array, radians: f32) -> Self::Pose;
    fn place(solid: &Solid, pose: Self::Pose) -> Solid;

    fn wall((shape, solids): (Self::Shape, &[Solid]), pose: Self::Pose) -> Wall<Self> {
        let solids = solids.iter().map(|solid| Self::place(solid, pose)).collect();
        Wall { body: Body::fixed(shape).pose(pose), solids, one_way: Vec::new() }
    }
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// Returns the numbers of levels and of moves.
fn soak<D: Dimension>(short: usize, level: impl Fn(&mut Rng) -> Level<D>) -> (usize, usize) {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<usize>().expect("a whole number"));
    let (wanted, levels, moves) = (setting("RAAK_SOAK_MOVES").unwrap_or(short), Cell::new(0), Cell::new(0));
    let seeds = (setting("RAAK_SOAK_SEED").unwrap_or(0) as u64..).take_while(|_| moves.get() < wanted);
    crate::stage::for_all(seeds, |seed| {
        let mut rng = Rng::with_seed(seed);
        let mut run = std::iter::repeat_with(|| Run::new(level(&mut rng), seed)).flatten().next().unwrap();
        // A level that fails counts too, or a soak of failures would never end.
        (_, _) = (levels.replace(levels.get() + 1), moves.replace(moves.get() + play::MOVES));
        run.play(&mut rng);
        moves.set(moves.get() + run.moves - play::MOVES);
    });
    (levels.get(), moves.get())
}

#[test]
fn in_the_plane_every_move_keeps_the_rules() {
    println!("{:?} levels and moves", soak(12_000, raak::D2::level));
}

#[test]
fn in_space_every_move_keeps_the_rules() {
    let counts = match std::env::var("RAAK_SOAK_OBJ") {
        Ok(path) => {
            let triangles = space::triangles_of(&std::fs::read_to_string(path).expect("an OBJ file"));
            soak(100_000, |rng| space::level_of(&triangles, rng))
        }
        Err(_) => soak(6_000, raak::d3::D3::level),
    };
    println!("{counts:?} levels and moves");
}
