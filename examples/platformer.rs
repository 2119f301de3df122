//! A scripted hero runs over a hill, jumps up through a one-way platform, rides a ferry over a pit and takes a coin.
//! Lengths are in pixels and y points down.

use raak::{Body, Error, Mover, Shape, Tile, TileKind, World};

const LEVEL: [&str; 6] = [
    "#                        #",
    "#                        #",
    "#          ===      ######",
    "#   /##\\     #      ######",
    "##############      ######",
    "##############      ######",
];
const UP: [f32; 2] = [0.0, -1.0];
const RUN: f32 = 1.5;
const JUMP: f32 = 4.8;
const GRAVITY: f32 = 0.25;

fn tile_map() -> Result<Shape, Error> {
    let ramp = Shape::polygon(&[[-8.0, 8.0], [8.0, 8.0], [8.0, -8.0]])?;
    let kinds = [TileKind::full(), TileKind::new(ramp), TileKind::full().one_way(UP)];
    let tile = |letter| match letter {
        '#' => Tile::new(0),
        '/' => Tile::new(1),
        '\\' => Tile::new(1).flip_x(),
        '=' => Tile::new(2),
        _ => Tile::EMPTY,
    };
    let tiles: Vec<_> = LEVEL.concat().chars().map(tile).collect();
    Shape::tile_map([LEVEL[0].len() as u32, LEVEL.len() as u32], [16.0, 16.0], &kinds, &tiles)
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    world.insert(Body::fixed(tile_map()?))?;
    let ferry = world.insert(Body::new(Shape::rect(32.0, 8.0)?).at([240.0, 36.0]))?;
    let coin = world.insert(Body::fixed(Shape::circle(4.0)?).at([376.0, 24.0]).sensor())?;
    let hero = world.insert(Body::new(Shape::rect(12.0, 20.0)?).at([32.0, 54.0]))?;

    let mover = Mover::default().up(UP);
    let (mut velocity, mut ferry_x, mut is_aboard) = ([RUN, 0.0], 240.0, false);
    let mut story = Vec::new();
    for tick in 0..600 {
        // Platforms move first, and then whoever rides them.
        if is_aboard && ferry_x < 304.0 {
            ferry_x += 1.0;
            world.set_position(ferry, [ferry_x, 36.0])?;
        }
        velocity[1] += GRAVITY;
        let moved = world.move_and_slide(hero, velocity, &mover)?;
        velocity = moved.slide(velocity);
        world.step();

        // The player jumps at a wall, and stands still while the ferry crosses.
        let mut event = None;
        if moved.is_grounded() && moved.is_at_wall() && world.contains(coin) {
            velocity[1] = -JUMP;
            event = Some("jumps");
        }
        if !is_aboard && moved.floor().is_some_and(|floor| floor.body() == ferry) {
            is_aboard = true;
            event = Some("boards the ferry");
        }
        velocity[0] = if is_aboard && ferry_x < 304.0 { 0.0 } else { RUN };
        if world.began_of(hero).any(|contact| contact.b() == coin) {
            world.remove(coin);
            event = Some("takes the coin");
        }
        if let Some(event) = event {
            println!("tick {tick:>3}: the hero {event} at {:.0?}", moved.position());
            story.push(event);
        }
    }

    assert_eq!(story, ["jumps", "boards the ferry", "takes the coin"]);
    assert_eq!(world.position(hero), Some([394.0, 22.0]), "the hero rests against the far wall");
    Ok(())
}
