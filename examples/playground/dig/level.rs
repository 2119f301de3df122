//! The triangles to walk on.

use crate::Result;
use macroquad::math::{Vec3, vec3};
use std::path::Path;

#[derive(Default)]
pub struct Level {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Level {
    /// Flat ground in a ring of hills.
    pub fn valley() -> Self {
        const SIDE: u32 = 33;
        let mut level = Self::default();
        for (column, row) in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)) {
            let (x, z) = (2.0 * column as f32 - 32.0, 2.0 * row as f32 - 32.0);
            let rise = (x.hypot(z) - 12.0).max(0.0) * (0.3 + 0.1 * (0.4 * x).sin() * (0.3 * z).cos());
            level.vertices.push([x, rise, z]);
            if column > 0 && row > 0 {
                let last = row * SIDE + column;
                level.triangles.extend([[last, last - SIDE, last - SIDE - 1], [last, last - SIDE - 1, last - 1]]);
            }
        }
        level
    }

    /// A Wavefront OBJ file, in metres with y up.
    pub fn load(path: &Path) -> Result<Self> {
        let options =
            tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, ..Default::default() };
        let (models, _) = tobj::load_obj(path, &options).map_err(|error| format!("{}: {error}", path.display()))?;
        let mut level = Self::default();
        for tobj::Model { mesh, .. } in models {
            let first = level.vertices.len() as u32;
            level.vertices.extend(mesh.positions.as_chunks().0);
            level.triangles.extend(mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|index| first + index)));
        }
        Ok(level)
    }

    pub fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|corners| corners.map(|index| self.vertices[index as usize].into()))
    }

    /// The middle of the floor triangle that is nearest to the middle of the level, as seen from above.
    pub fn start(&self) -> Option<Vec3> {
        let middle = self.vertices.iter().map(|&vertex| Vec3::from(vertex)).sum::<Vec3>() / self.vertices.len() as f32;
        let floors = self.faces().filter(|&[a, b, c]| (b - a).cross(c - a).normalize_or_zero().y > 0.8);
        let distance = |point: &Vec3| ((*point - middle) * vec3(1.0, 0.0, 1.0)).length();
        floors.map(|[a, b, c]| (a + b + c) / 3.0).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
