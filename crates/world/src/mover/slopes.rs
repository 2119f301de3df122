//! What is left of a move among the surfaces that a body rests against.
//!
//! The answer is always found from the move that was asked for, never from an earlier deflection of it. So two walls
//! cannot hand a body back and forth.

use super::planes::{MAX_PLANES, NOISE, Pressed, nearest, without};
use glam::DVec3;
use raak_narrow::internal::Plane;
use smallvec::SmallVec;

/// Tells floors, walls and ceilings apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slopes {
    /// A unit vector, or zero if there is no up.
    pub up: DVec3,
    /// The least upward part of a floor's normal; above 0.
    pub min_rise: f64,
    /// Whether floors let a body slide down them.
    pub is_slippery: bool,
}

/// The surfaces, as planes through the origin.
#[derive(Default)]
pub(super) struct Cone {
    pub planes: SmallVec<[Plane; MAX_PLANES]>,
    /// Whether one that is too steep to walk bears the body all the same: the edge of a step.
    pub has_edge: bool,
}

impl Cone {
    /// Leaves room for one more plane, and returns whether it took this one.
    #[inline]
    pub fn add(&mut self, normal: DVec3) -> bool {
        let has_room = self.planes.len() < MAX_PLANES - 1;
        if has_room {
            self.planes.push(Plane { normal, offset: 0.0 });
        }
        has_room
    }

    /// The nearest motion that goes into no plane.
    #[inline]
    pub fn project(&self, wish: DVec3) -> (DVec3, Pressed) {
        nearest(wish, &self.planes).unwrap_or((DVec3::ZERO, self.all()))
    }

    /// The same, with one more plane that is no surface.
    pub fn project_within(&mut self, wish: DVec3, limit: Plane) -> (DVec3, Pressed) {
        self.planes.push(limit);
        let (motion, pressed) = self.project(wish);
        self.planes.pop();
        (motion, pressed & self.all())
    }

    fn all(&self) -> Pressed {
        ((1u64 << self.planes.len()) - 1) as Pressed
    }

    #[inline]
    fn those(&self, test: impl Fn(DVec3) -> bool) -> Pressed {
        self.planes.iter().enumerate().fold(0, |set, (at, plane)| set | Pressed::from(test(plane.normal)) << at)
    }
}

impl Slopes {
    #[inline]
    pub fn has_up(&self) -> bool {
        self.up != DVec3::ZERO
    }

    #[inline]
    pub fn rise(&self, vector: DVec3) -> f64 {
        vector.dot(self.up)
    }

    /// The vector without its rise.
    #[inline]
    pub fn horizontal(&self, vector: DVec3) -> DVec3 {
        without(vector, self.up)
    }

    #[inline]
    pub fn is_floor(&self, normal: DVec3) -> bool {
        self.rise(normal) >= self.min_rise
    }

    #[inline]
    pub fn is_ceiling(&self, normal: DVec3) -> bool {
        self.is_floor(-normal)
    }

    /// The drop of the steepest floor over a unit of horizontal way, up to a limit.
    pub fn max_gradient(&self) -> f64 {
        self.gradient(DVec3::ZERO)
    }

    /// That of a surface, but no more.
    pub fn gradient(&self, normal: DVec3) -> f64 {
        let rise = self.rise(normal).clamp(self.min_rise, 1.0);
        (libm::sqrt(1.0 - rise * rise) / rise).min(4.0)
    }

    /// The normal of the floor that the planes make together, if they bear a body.
    ///
    /// What they take away from a fall is their push. For one plane that is along its normal, and in a pit straight up.
    pub fn ground(&self, cone: &Cone) -> Option<(DVec3, Pressed)> {
        let (fall, pressed) = cone.project(-self.up);
        (fall + self.up).try_normalize().filter(|&push| self.is_floor(push)).map(|push| (push, pressed))
    }

    /// The motion that the planes leave of `wish`. With `follows`, it keeps to a floor that falls away.
    #[inline]
    pub fn allow(&self, wish: DVec3, cone: &mut Cone, follows: bool) -> (DVec3, Pressed) {
        let floors = cone.those(|normal| self.is_floor(normal));
        if !self.is_slippery && floors & if follows { floors } else { cone.those(|it| wish.dot(it) < 0.0) } != 0 {
            return self.walk(wish, cone, floors);
        }
        let (motion, pressed) = cone.project(wish);
        if pressed & !floors & cone.those(|normal| self.rise(normal) > NOISE) == 0 {
            return (motion, pressed);
        }
        // A steep face neither lifts the body nor slows its fall by more than it would without the push against it.
        let (rise, mut wish) = (self.rise(wish), wish);
        let max_rise = match () {
            () if rise >= 0.0 => rise,
            () if cone.has_edge || self.ground(cone).is_some() => {
                wish = self.horizontal(wish);
                0.0
            }
            () => self.rise(cone.project(self.up * rise).0),
        };
        let (motion, also) = cone.project_within(wish, Plane { normal: -self.up, offset: -max_rise });
        (motion, pressed | also)
    }

    /// The floor bears the fall, so nothing creeps. Walls turn the horizontal part as seen from above, and the floor
    /// then tilts it, keeping its speed. So a wall that leans does not lift the body.
    #[inline]
    fn walk(&self, wish: DVec3, cone: &Cone, floors: Pressed) -> (DVec3, Pressed) {
        let (forward, mut best) = (self.horizontal(wish), ((false, -1.0), DVec3::ZERO, 0));
        if forward == DVec3::ZERO {
            return (forward, floors);
        }
        for at in (0..cone.planes.len()).filter(|at| floors >> at & 1 == 1) {
            // A horizontal way `h` on this floor rises by `gradient · h`. It keeps out of a plane with the normal `n`
            // if `n · h + rise(n) * (gradient · h) >= 0`, which is a plane for `h` alone.
            let normal = cone.planes[at].normal;
            let gradient = self.horizontal(normal) / -self.rise(normal);
            let (way, pressed) = if cone.planes.len() == 1 {
                (forward, 0)
            } else {
                let mut seen = Cone::default();
                for &Plane { normal, .. } in &cone.planes {
                    let normal = self.horizontal(normal) + gradient * self.rise(normal);
                    seen.add(if normal.length_squared() > NOISE * NOISE { normal.normalize() } else { DVec3::ZERO });
                }
                seen.project(forward)
            };
            // Where floors meet, it takes the one that it can keep to.
            let (rank, rise) = ((pressed & floors == 0, way.length_squared()), gradient.dot(way));
            if rank > best.0 {
                let tilted = way + self.up * rise;
                best = (
                    rank,
                    if rise == 0.0 { way } else { tilted * (way.length() / tilted.length()) },
                    pressed | 1 << at,
                );
            }
        }
        (best.1, best.2)
    }
}
