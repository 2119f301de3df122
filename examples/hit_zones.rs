//! A knight's animation swaps zones in and out, and each swing hurts each foe once.

use raak::{Body, Error, Layers, Shape, World, Zone, Zones};

const BLADE: u32 = 0;
const HEAD: u32 = 1;
const CHEST: u32 = 2;

const ATTACKS: u32 = 1 << 1;
const WEAK_SPOTS: u32 = 1 << 2;

/// An animation frame with the blade held out at a height.
fn blade_at(y: f32) -> Result<Zones, Error> {
    let blade = Zone::new(BLADE, Shape::capsule([0.5, y], [2.0, y], 0.1)?);
    Zones::new([blade.layers(Layers::new(ATTACKS, WEAK_SPOTS)).hit_once()])
}

fn main() -> Result<(), Error> {
    let weak_spot =
        |tag, y| Ok(Zone::new(tag, Shape::circle(0.4)?).pose([0.0, y]).layers(Layers::new(WEAK_SPOTS, ATTACKS)));
    let weak_spots = Zones::new([weak_spot(HEAD, 0.8)?, weak_spot(CHEST, 0.0)?])?;
    let chop = [blade_at(1.5)?, blade_at(0.9)?, blade_at(0.4)?, blade_at(0.0)?, Zones::default()];

    let mut world = World::new();
    let person = Body::new(Shape::rect(0.8, 2.0)?);
    let knight = world.insert(person.clone())?;
    let tall = world.insert(person.clone().at([1.8, 1.3]).zones(&weak_spots))?;
    let behind = world.insert(person.at([-1.8, 0.0]).zones(&weak_spots))?;

    let mut wounds = Vec::new();
    for faces_left in [false, true, true] {
        world.set_mirrored(knight, faces_left)?;
        world.reset_strikes(knight)?;
        for frame in &chop {
            world.set_zones(knight, frame)?;
            world.step();
            for strike in world.strikes() {
                let spot = if strike.zone_b() == Some(HEAD) { "head" } else { "chest" };
                println!("tick {:>2}: the blade strikes the {spot} of {:?}", world.tick(), strike.b());
                wounds.push((strike.b(), spot));
            }
        }
    }
    assert_eq!(wounds, [(tall, "chest"), (behind, "head"), (behind, "head")]);
    Ok(())
}
