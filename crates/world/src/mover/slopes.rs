use raak_narrow::internal::Vector;

/// Tells floors, walls and ceilings apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slopes<V> {
    /// A unit vector, or zero if there is no up.
    pub up: V,
    /// The least upward part of a floor's normal; above 0.
    pub least_level: f32,
}

impl<V: Vector> Slopes<V> {
    pub fn has_up(&self) -> bool {
        self.up != V::ZERO
    }

    pub fn rise(&self, vector: V) -> f32 {
        vector.dot(self.up)
    }

    /// The vector without its rise.
    pub fn level(&self, vector: V) -> V {
        vector - self.up * self.rise(vector)
    }

    pub fn is_floor(&self, normal: V) -> bool {
        self.rise(normal) >= self.least_level
    }

    pub fn is_ceiling(&self, normal: V) -> bool {
        self.is_floor(-normal)
    }

    /// The normal of the floor that two steep faces make, if a body can rest between them.
    pub fn cradle(&self, a: V, b: V) -> Option<V> {
        let (cosine, rises) = (a.dot(b), [self.rise(a), self.rise(b)]);
        // How hard each face pushes on a body that rests on both, times the square of the sine between them.
        let loads = [rises[0] - cosine * rises[1], rises[1] - cosine * rises[0]];
        let bears = (-0.999..0.9999).contains(&cosine) && loads[0] > 0.0 && loads[1] > 0.0;
        bears.then(|| (a * loads[0] + b * loads[1]).direction()).flatten().filter(|&normal| self.is_floor(normal))
    }
}
