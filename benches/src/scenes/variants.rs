//! `swarm` rearranged in the ways that trouble a grid.

use super::{Scene, Shape, half_side, normalize};

pub const VARIANTS: [&str; 7] = ["pixels", "sorted", "corridor", "lattice", "huge", "stray", "slanted"];

impl Scene {
    /// Returns false for an unknown name.
    pub(super) fn variant(&mut self, name: &str, n: usize) -> bool {
        match name {
            "pixels" => self.pixels(n),
            "corridor" => self.corridor(n),
            "lattice" => self.lattice(n),
            _ => self.swarm(n),
        }
        let half = self.half_extent[0];
        match name {
            "sorted" => {
                let key = |pose: &super::Pose| (pose.position[1].floor(), pose.position[0]);
                self.poses.sort_by(|a, b| key(a).partial_cmp(&key(b)).expect("finite"));
            }
            "huge" => (self.shapes[0], self.poses[0].position) = (Shape::Circle { radius: half / 4.0 }, [0.0; 2]),
            "stray" => (self.poses[0].position, self.motions[0].max) = ([1e8, 1e6], [1e9; 2]),
            "slanted" => {
                for i in (0..n).step_by(1000) {
                    self.shapes[i] = Shape::Capsule { half_length: 40.0, radius: 0.1 };
                    self.poses[i].rotation = normalize([1.0, if i % 2000 == 0 { 1.0 } else { -1.0 }]);
                }
            }
            _ => {}
        }
        VARIANTS.contains(&name)
    }

    /// Multiplies the speed of every actor.
    pub fn speed_up(&mut self, factor: f32) {
        let actors = self.motions.iter_mut().take(self.actor_count);
        actors.for_each(|motion| motion.velocity = motion.velocity.map(|x| x * factor));
    }

    fn pixels(&mut self, n: usize) {
        let shapes = (0..n).map(|_| Shape::Circle { radius: 32.0 * self.rng.range(0.4, 0.6) }).collect();
        self.scatter(shapes, 0.0);
        self.speed_up(32.0);
    }

    /// Eight units wide.
    fn corridor(&mut self, n: usize) {
        let shapes = self.swarm_circles(n);
        self.half_extent = [4.0, half_side(&shapes).powi(2) / 4.0];
        shapes.into_iter().for_each(|shape| self.spawn(shape, [0.0; 2], self.half_extent));
    }

    /// 64 clusters, a power of two apart.
    fn lattice(&mut self, n: usize) {
        let shapes = self.swarm_circles(n);
        let half = half_side(&shapes) / 8.0;
        self.half_extent = [16_384.0; 2];
        for (i, shape) in shapes.into_iter().enumerate() {
            self.spawn(shape, [i % 8, i / 8 % 8].map(|k| 4096.0 * (k as f32 - 3.5)), [half; 2]);
        }
    }
}
