//! All that the example asks of raak.

use crate::Result;
use crate::level::Level;
use macroquad::math::{Vec3, vec3};
use raak::d3::{Body, BodyHit, BodyId, Filter, Mover, Shape, Tile, TileKind, World};

pub const TICK: f32 = 1.0 / 60.0;
pub const COUNTS: [u32; 3] = [12, 6, 12];
pub const RADIUS: f32 = 0.35;
pub const HEIGHT: f32 = 1.8;

pub const ROCK: Tile = Tile::new(0);
pub const GRASS: Tile = Tile::new(1);
/// The lower half of a cell.
pub const SLAB: Tile = Tile::new(2);

pub struct Game {
    pub world: World,
    hero: BodyId,
    chunk: BodyId,
    /// Where the chunk's first cell is.
    pub corner: Vec3,
    start: Vec3,
    /// Below this, the hero has fallen off the level.
    abyss: f32,
    rise: f32,
    pub is_grounded: bool,
}

impl Game {
    pub fn new(level: &Level) -> Result<Self> {
        let (mut world, mesh) = (World::new(), Shape::mesh(&level.vertices, &level.triangles)?);
        let foot = level.start().ok_or("no triangle faces up; give a level with y up")?;
        let (start, corner, abyss) =
            (foot + Vec3::Y * HEIGHT, foot + vec3(-6.0, 0.0, -14.0), mesh.bounds([0.0; 3]).min()[1] - 20.0);
        world.insert(Body::fixed(mesh))?;
        let chunk = world.insert(Body::fixed(mound()?).at(corner))?;
        let end = Vec3::Y * (0.5 * HEIGHT - RADIUS);
        let hero = world.insert(Body::new(Shape::capsule(-end, end, RADIUS)?).at(start))?;
        Ok(Self { world, hero, chunk, corner, start, abyss, rise: 0.0, is_grounded: false })
    }

    pub fn position(&self) -> Vec3 {
        self.world.position(self.hero).map_or(self.start, Vec3::from)
    }

    pub fn voxels(&self) -> &Shape {
        self.world.record(self.chunk).expect("the chunk is never removed").shape()
    }

    pub fn tick(&mut self, velocity: Vec3, jumps: bool) -> Result {
        self.rise = if jumps && self.is_grounded { 7.5 } else { self.rise - 22.0 * TICK };
        let delta = (velocity + Vec3::Y * self.rise) * TICK;
        let moved = self.world.move_and_slide(self.hero, delta, &Mover::default().step_height(0.55))?;
        self.is_grounded = moved.is_grounded();
        if (self.is_grounded && self.rise < 0.0) || (moved.is_under_ceiling() && self.rise > 0.0) {
            self.rise = 0.0;
        }
        if self.position().y < self.abyss {
            self.world.teleport(self.hero, self.start)?;
        }
        self.world.step();
        Ok(())
    }

    /// What a ray meets, other than the hero.
    pub fn aim(&self, from: Vec3, delta: Vec3) -> Option<BodyHit> {
        self.world.cast_ray(from, delta, Filter::default().excluding(self.hero))
    }

    /// Returns whether the cell has changed. Nothing is built where the hero stands.
    pub fn set(&mut self, cell: [u32; 3], tile: Tile) -> Result<bool> {
        let middle = self.corner + Vec3::from(cell.map(|place| place as f32 + 0.5));
        let hero = self.world.record(self.hero).expect("the hero is never removed").shape();
        if tile != Tile::EMPTY && raak::d3::overlaps(&Shape::cuboid(1.0, 1.0, 1.0)?, middle, hero, self.position()) {
            return Ok(false);
        }
        self.world.edit_shape(self.chunk, |chunk| chunk.set_tile(cell, tile))?;
        Ok(true)
    }
}

pub fn cells() -> impl Iterator<Item = [u32; 3]> {
    let [nx, ny, nz] = COUNTS;
    (0..nx * ny * nz).map(move |index| [index % nx, index / nx % ny, index / nx / ny])
}

/// A hill that rises by half a cell at a time, so that it can be walked up.
fn mound() -> Result<Shape> {
    let slab = Shape::cuboid(1.0, 0.5, 1.0)?.offset([0.0, -0.25, 0.0])?;
    let tile = |[x, y, z]: [u32; 3]| match (x.min(11 - x).min(z).min(11 - z) + 1).saturating_sub(2 * y) {
        0 => Tile::EMPTY,
        1 => SLAB,
        2 => GRASS,
        _ => ROCK,
    };
    let kinds = [TileKind::full(), TileKind::full(), TileKind::new(slab)];
    Ok(Shape::tile_map(COUNTS, [1.0; 3], &kinds, &cells().map(tile).collect::<Vec<_>>())?)
}
