use super::{Engine, Tally};
use crate::scenes::{self, Scene};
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
            if let Some(hit) = self.world.cast_ray(ray.origin, delta, raak::Filter::default()) {
                tally.hit(hit.body().to_bits() as u32, hit.normal(), hit.time() * ray.length);
            }
        }
        Some(tally)
    }
}
