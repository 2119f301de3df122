//! A player walks over a coin and into a wall: bodies go in, move, and the step tells what touched.

use raak::{Body, Error, Shape, World};

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let player = world.insert(Body::new(Shape::circle(0.5)?))?;
    let coin = world.insert(Body::fixed(Shape::circle(0.25)?).at([2.0, 0.0]).sensor())?;
    let wall = world.insert(Body::fixed(Shape::rect(1.0, 4.0)?).at([5.0, 0.0]))?;

    let mut x = 0.0;
    for _ in 0..20 {
        x += 0.375;
        world.set_position(player, [x, 0.0])?;
        world.step();

        // In a body's own contacts, that body is `a`, and the normal points away from it.
        for contact in world.began_of(player) {
            if contact.b() == coin {
                println!("tick {}: picked up the coin", world.tick());
                world.remove(coin);
            } else {
                println!("tick {}: hit the wall's {:?} side at {:?}", world.tick(), contact.side(), contact.point());
            }
        }
        for contact in world.contacts_of(player).filter(|contact| contact.is_solid()) {
            x -= contact.normal()[0] * contact.depth();
        }
    }

    println!("the player stands at x = {x}");
    assert_eq!(x, 4.0);
    assert!(!world.contains(coin));
    assert_eq!(world.last_hit(player).map(|hit| hit.other()), Some(wall));
    Ok(())
}
