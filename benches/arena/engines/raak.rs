use super::{AREA_RADIUS, CAST_RADIUS, Engine, Query, Tally};
use crate::scenes::{self, Scene};
use raak::{BodyId, Filter, Shape};
use raak_benches::game::Game;

pub fn build(scene: &Scene) -> Option<Box<dyn Engine>> {
    Some(Box::new(Game::new(scene)))
}

impl Engine for Game {
    fn tick(&mut self, scene: &Scene) -> Tally {
        self.step(scene);
        let world = &self.world;
        let (begins, ends) = (world.began().count() as u32, world.ended().count() as u32);
        let mut tally = Tally { begins, ends, ..Tally::default() };
        for contact in world.contacts() {
            let bodies = [contact.a(), contact.b()].map(|id| id.to_bits() as u32);
            let points = contact.points().map(|p| (p.position(), p.depth()));
            tally.contact(bodies, contact.normal(), points);
        }
        tally
    }

    fn cast_rays(&mut self, rays: &[scenes::Ray]) -> Option<Tally> {
        let mut tally = Tally::default();
        for ray in rays {
            let delta = ray.direction.map(|x| x * ray.length);
            if let Some(hit) = self.world.cast_ray(ray.origin, delta, Filter::default()) {
                tally.hit(hit.body().to_bits() as u32, hit.normal(), hit.time() * ray.length);
            }
        }
        Some(tally)
    }

    fn answer(&mut self, query: Query, probes: &[scenes::Ray]) -> Option<Tally> {
        let (world, filter, mut tally) = (&self.world, Filter::default(), Tally::default());
        let [area, ball] = [AREA_RADIUS, CAST_RADIUS].map(|radius| Shape::circle(radius).expect("valid shape"));
        let bits = |id: BodyId| id.to_bits() as u32;
        for probe in probes {
            match query {
                Query::Rays => return self.cast_rays(probes),
                Query::Area => world
                    .overlapping(&area, probe.origin, filter)
                    .for_each(|o| tally.hit(bits(o.body()), [0.0; 2], 0.0)),
                Query::Casts => {
                    let delta = probe.direction.map(|x| x * probe.length);
                    if let Some(hit) = world.cast_shape(&ball, probe.origin, delta, filter) {
                        tally.hit(bits(hit.body()), hit.normal(), hit.time() * probe.length);
                    }
                }
                Query::Nearest => world
                    .nearest(probe.origin, 1, filter)
                    .for_each(|n| tally.hit(bits(n.body()), n.point(), n.distance())),
            }
        }
        Some(tally)
    }
}
