//! A swept bullet hits the same things at the same moments, whatever the frame rate.

use raak::{Body, Error, Layers, Shape, World};

const TARGETS: u32 = 1;
const BULLETS: u32 = 2;
const SPEED: f32 = 1200.0;
const NAMES: [&str; 3] = ["smoke", "fence", "guard"];

/// Fires at smoke, a thin fence, and a guard behind it. Returns what was hit, with the milliseconds of flight.
fn fire(rate: u32) -> Result<Vec<(&'static str, f32)>, Error> {
    let mut world = World::new();
    world.insert(Body::fixed(Shape::circle(8.0)?).at([310.0, 0.0]).sensor().user_data(0))?;
    world.insert(Body::fixed(Shape::rect(3.0, 100.0)?).at([495.5, 0.0]).user_data(1))?;
    world.insert(Body::new(Shape::circle(16.0)?).at([540.0, 0.0]).user_data(2))?;

    let shooter = world.insert(Body::new(Shape::circle(16.0)?))?;
    let bullet = Body::new(Shape::circle(2.0)?).layers(Layers::new(BULLETS, TARGETS)).swept_to_first_solid();
    let bullet = world.insert(bullet)?;
    world.set_exempt(bullet, shooter, true)?;

    let mut hits = Vec::new();
    for frame in 0..rate {
        let seconds = |share: f32| (frame as f32 + share) / rate as f32;
        world.set_position(bullet, [SPEED * seconds(1.0), 0.0])?;
        world.step();
        for contact in world.began_of(bullet) {
            hits.push((NAMES[contact.user_data_b() as usize], (1000.0 * seconds(contact.time())).round()));
            if contact.is_solid() {
                world.remove(bullet);
            }
        }
        if !world.contains(bullet) {
            break;
        }
    }
    Ok(hits)
}

fn main() -> Result<(), Error> {
    for rate in [5, 30, 60, 240] {
        let hits = fire(rate)?;
        println!("{rate:>3} frames a second: {hits:?}");
        assert_eq!(hits, [("smoke", 250.0), ("fence", 410.0)]);
    }
    Ok(())
}
