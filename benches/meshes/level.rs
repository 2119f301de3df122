//! The triangles to race on, and places where a character could stand.

use fastrand::Rng;
use parry3d::math::Vector;
use std::f32::consts::TAU;

#[derive(Default)]
pub struct Level {
    pub vertices: Vec<Vector>,
    pub triangles: Vec<[u32; 3]>,
}

impl Level {
    /// Rolling ground of 100 by 100 metres, with pillars on it.
    pub fn generated(rng: &mut Rng) -> Self {
        let mut level = Self::default();
        let height = |x: f32, z: f32| 2.0 * (0.13 * x).sin() * (0.11 * z).cos() + 0.3 * (0.7 * x + 0.5 * z).sin();
        level.add_sheet([50, 50], |x, z| Vector::new(100.0 * x, height(100.0 * x, 100.0 * z), 100.0 * z));
        for _ in 0..100 {
            let (x, z, radius) = (100.0 * rng.f32(), 100.0 * rng.f32(), 0.5 + rng.f32());
            let foot = Vector::new(x, height(x, z) - 1.0, z);
            level.add_sheet([8, 3], |around, up| {
                foot + Vector::new(radius * (TAU * around).cos(), 7.0 * up, radius * (TAU * around).sin())
            });
        }
        level
    }

    /// Reads the vertices and faces of a Wavefront OBJ file, and centres them. Metres with y up suit the races.
    pub fn from_obj(text: &str) -> Result<Self, String> {
        let mut level = Self::default();
        for (line, number) in text.lines().zip(1..) {
            level.read(line).ok_or_else(|| format!("line {number} is no vertex or face: {line}"))?;
        }
        let centre = level.vertices.iter().sum::<Vector>() / level.vertices.len() as f32;
        level.vertices.iter_mut().for_each(|vertex| *vertex -= centre);
        Ok(level)
    }

    fn read(&mut self, line: &str) -> Option<()> {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => {
                let mut number = || words.next()?.parse().ok();
                self.vertices.push(Vector::new(number()?, number()?, number()?));
            }
            Some("f") => {
                // Indices count from 1, or back from the latest vertex.
                let index = |word: &str| {
                    let given: i64 = word.split('/').next()?.parse().ok()?;
                    let index = if given < 0 { self.vertices.len() as i64 + given } else { given - 1 };
                    (0..self.vertices.len() as i64).contains(&index).then_some(index as u32)
                };
                let corners = words.map(index).collect::<Option<Vec<_>>>()?;
                self.triangles.extend(corners.get(1..)?.windows(2).map(|side| [corners[0], side[0], side[1]]));
            }
            _ => {}
        }
        Some(())
    }

    /// A grid of quads over the unit square, bent by `place`.
    fn add_sheet(&mut self, [across, along]: [u32; 2], place: impl Fn(f32, f32) -> Vector) {
        let first = self.vertices.len() as u32;
        for (row, column) in (0..=along).flat_map(|row| (0..=across).map(move |column| (row, column))) {
            self.vertices.push(place(column as f32 / across as f32, row as f32 / along as f32));
            if row < along && column < across {
                let near = first + row * (across + 1) + column;
                let far = near + across + 1;
                self.triangles.extend([[near, far, far + 1], [near, far + 1, near + 1]]);
            }
        }
    }

    /// Points spread evenly over what faces up; `None` if nothing does.
    pub fn footholds(&self, count: usize, rng: &mut Rng) -> Option<Vec<Vector>> {
        let (mut floors, mut total) = (Vec::new(), 0.0);
        for [a, b, c] in self.triangles.iter().map(|corners| corners.map(|index| self.vertices[index as usize])) {
            let area = (b - a).cross(c - a);
            if area.y > 0.8 * area.length() {
                total += area.length();
                floors.push((total, [a, b - a, c - a]));
            }
        }
        let foothold = |_| {
            let (pick, u, v) = (total * rng.f32(), rng.f32(), rng.f32());
            let (_, [corner, first, second]) = *floors.get(floors.partition_point(|floor| floor.0 < pick))?;
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            Some(corner + first * u + second * v)
        };
        (0..count).map(foothold).collect()
    }
}
