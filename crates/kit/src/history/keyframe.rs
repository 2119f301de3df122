use alloc::vec::Vec;
use raak_narrow::internal::Vector;
use raak_world::internal::Likeness;
use raak_world::{BodyId, Space, World};

/// The record of one tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Keyframe<D: Space> {
    pub tick: u64,
    origin: [f64; 3],
    /// Ascending by id.
    pub bodies: Vec<Likeness<D>>,
    /// One for each body.
    pub ways: Vec<Way<D::Vector>>,
}

/// A body from its record to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way<V> {
    /// Of a ball that holds it all the while.
    pub centre: V,
    pub radius: f32,
    /// Its place in the next frame, if it went there by no jump.
    pub next: Option<u32>,
}

impl<D: Space> Keyframe<D> {
    /// Takes ascending ids, and links the frame before to this one.
    pub fn fill(&mut self, world: &World<D>, ids: &[BodyId], before: Option<&mut Self>) {
        (self.tick, self.origin) = (world.tick(), world.origin());
        self.bodies.resize_with(ids.len(), Likeness::default);
        self.ways.clear();
        let shift = before.as_ref().map_or(D::Vector::ZERO, |before| self.shift_to(before.origin));
        let mut earlier = before.into_iter().flat_map(|before| before.bodies.iter().zip(&mut before.ways)).peekable();
        for ((body, record), place) in
            self.bodies.iter_mut().zip(ids.iter().filter_map(|&id| world.record(id))).zip(0..)
        {
            body.copy(record);
            self.ways.push(Way::at_rest(body));
            while let Some((was, way)) = earlier.next_if(|(was, _)| was.id <= body.id) {
                *way = Way::at_rest(was);
                if was.id == body.id && !record.has_jumped() {
                    let half = (D::position(&body.pose) + shift - way.centre) * 0.5;
                    let radius = way.radius.max(body.reach) + half.length();
                    *way = Way { centre: way.centre + half, radius, next: Some(place) };
                }
            }
        }
        earlier.for_each(|(was, way)| *way = Way::at_rest(was));
    }

    /// What to add to its positions to have them from another origin.
    pub fn shift_to(&self, origin: [f64; 3]) -> D::Vector {
        D::Vector::from_fn(|k| (self.origin[k] - origin[k]) as f32)
    }

    pub fn place_of(&self, id: BodyId) -> Option<usize> {
        self.bodies.binary_search_by_key(&id, |body| body.id).ok()
    }
}

impl<V: Vector> Way<V> {
    fn at_rest<D: Space<Vector = V>>(body: &Likeness<D>) -> Self {
        Self { centre: D::position(&body.pose), radius: body.reach, next: None }
    }
}
