//! What is left of a move among the surfaces that a body touches.
//!
//! The answer is always found from the move that was asked for, never from an earlier deflection of it. So two walls
//! cannot hand a body back and forth.

use super::slopes::Slopes;
use raak_narrow::internal::Vector;

/// An angle below this is the rounding of a normal.
pub(super) const NOISE: f32 = 4e-6;
const CAPACITY: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plane<V> {
    pub normal: V,
    pub is_floor: bool,
}

pub(super) struct Planes<V> {
    /// The newest first.
    planes: [Plane<V>; CAPACITY],
    count: usize,
    slopes: Slopes<V>,
    /// Whether sliding along a wall may gain height.
    climbs: bool,
}

impl<V: Vector> Planes<V> {
    pub fn new(slopes: Slopes<V>, climbs: bool) -> Self {
        Self { planes: [Plane::default(); CAPACITY], count: 0, slopes, climbs }
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    fn all(&self) -> &[Plane<V>] {
        &self.planes[..self.count]
    }

    pub fn are_along_axes(&self) -> bool {
        self.all().iter().all(|plane| is_along_axis(plane.normal))
    }

    /// Returns whether the plane is new. If not, it takes the place of its like.
    pub fn add(&mut self, plane: Plane<V>) -> bool {
        let like = self.all().iter().position(|known| is_same_way(known.normal, plane.normal));
        if like.is_none() {
            self.count = CAPACITY.min(self.count + 1);
        }
        self.planes.copy_within(..like.unwrap_or(self.count - 1), 1);
        self.planes[0] = plane;
        like.is_none()
    }

    pub fn normals(&self) -> impl Iterator<Item = V> {
        self.all().iter().map(|plane| plane.normal)
    }

    /// The unit vector across a passage, if two of the planes all but face each other.
    pub fn passage(&self) -> Option<V> {
        let across = |side: V| (side - self.normals().find(|other| other.dot(side) < -0.97)?).direction();
        self.normals().find_map(across)
    }

    /// The motion that goes into no plane: `wish` itself, or else along one plane, or else along the crease of two.
    pub fn allow(&self, wish: V) -> V {
        let is_free = |motion: &V| {
            let slack = -0.25 * NOISE * motion.abs().max_element();
            self.all().iter().all(|plane| motion.dot(plane.normal) >= slack)
        };
        if is_free(&wish) {
            return wish;
        }
        let pressed = self.all().iter().filter(|plane| wish.dot(plane.normal) < 0.0);
        let along_one = pressed.map(|plane| self.along(plane, wish));
        let pairs =
            (0..if V::AXES > 2 { self.count } else { 0 }).flat_map(|i| (i + 1..self.count).map(move |j| [i, j]));
        let along_two = pairs.filter_map(|pair| self.along_crease(pair.map(|i| self.planes[i]), wish));
        let is_noise = |motion: &V| motion.abs().max_element() <= 0.25 * NOISE * wish.abs().max_element();
        // Only a plane along an axis leaves an exact remainder, however small.
        let is_exact = self.are_along_axes();
        along_one.chain(along_two).find(is_free).filter(|motion| is_exact || !is_noise(motion)).unwrap_or(V::ZERO)
    }

    fn along(&self, plane: &Plane<V>, wish: V) -> V {
        let (normal, slopes) = (plane.normal, &self.slopes);
        if plane.is_floor {
            // The floor bears the fall, so nothing creeps. The rest keeps its heading and its speed.
            let level = slopes.level(wish);
            let way = level - slopes.up * (level.dot(normal) / slopes.rise(normal));
            let speed = self.unweighted(wish).length();
            return if way == level { level } else { way.direction().map_or(V::ZERO, |way| way * speed) };
        }
        let motion = without(wish, normal);
        if !self.is_forbidden_climb(motion, wish) || slopes.rise(normal) <= 0.0 {
            return motion;
        }
        // A slope that is too steep stops the level part as an upright wall would.
        let stopped = slopes.level(normal).direction().map_or(wish, |upright| without(wish, upright));
        if stopped.dot(normal) < 0.0 { without(stopped, normal) } else { stopped }
    }

    fn along_crease(&self, [a, b]: [Plane<V>; 2], wish: V) -> Option<V> {
        let across = without(b.normal, a.normal);
        let across = (across.dot(across) > NOISE * NOISE).then(|| across / across.length())?;
        let project_once = |vector: V| without(without(vector, a.normal), across);
        let project = |vector: V| project_once(project_once(vector));
        let (falling, walking) = (project(wish), project(self.unweighted(wish)));
        Some(if a.is_floor || b.is_floor {
            walking
        } else if self.slopes.cradle(a.normal, b.normal).is_some() {
            // A groove bears the body, but must not lift it against its weight to where it would slide back.
            if self.slopes.rise(walking) > 0.0 && walking.dot(falling) <= 0.0 { V::ZERO } else { walking }
        } else if self.is_forbidden_climb(falling, wish) {
            V::ZERO
        } else {
            falling
        })
    }

    /// The wish without its fall.
    fn unweighted(&self, wish: V) -> V {
        if self.slopes.rise(wish) < 0.0 { self.slopes.level(wish) } else { wish }
    }

    fn is_forbidden_climb(&self, motion: V, wish: V) -> bool {
        !self.climbs && self.slopes.rise(motion) > self.slopes.rise(wish).max(0.0) + NOISE * wish.abs().max_element()
    }
}

/// The part of `vector` across a unit normal. The second pass takes out what rounding left of a much longer vector.
pub(super) fn without<V: Vector>(vector: V, normal: V) -> V {
    let rough = vector - normal * vector.dot(normal);
    rough - normal * rough.dot(normal)
}

pub(super) fn is_same_way<V: Vector>(a: V, b: V) -> bool {
    (a - b).abs().max_element() < 1e-4
}

pub(super) fn is_along_axis<V: Vector>(normal: V) -> bool {
    (0..V::AXES).filter(|&k| normal[k] != 0.0).count() == 1
}
