//! A client guesses a late input wrongly, rolls back, and ends with the server's bits. So does a player who joins late.
//! Then a server judges a late shot against where its shooter saw the target.

use raak::{Body, BodyId, Filter, History, Layers, Mover, Shape, Snapshot, World, Zone, Zones};
use std::error::Error;

const TICKS: usize = 60;
const LAG: usize = 8;

fn level() -> Result<(World, BodyId), raak::Error> {
    let mut world = World::new();
    let player = world.insert(Body::new(Shape::rect(1.0, 2.0)?).at([0.0, 3.0]))?;
    world.insert(Body::fixed(Shape::rect(40.0, 1.0)?))?;
    for x in [-3.0, 3.0, 6.0, 9.0] {
        world.insert(Body::fixed(Shape::circle(0.3)?).at([x, 1.0]).sensor())?;
    }
    Ok((world, player))
}

/// The whole game: run, fall, and take coins.
fn tick(world: &mut World, player: BodyId, input: f32) -> Result<(), raak::Error> {
    world.move_and_slide(player, [0.25 * input, -0.3], &Mover::default())?;
    world.step();
    for coin in world.began_of(player).filter(|contact| !contact.is_solid()) {
        world.remove(coin.b());
    }
    Ok(())
}

fn hit_scan() -> Result<(), Box<dyn Error>> {
    const PLAYERS: u32 = 2;
    const HEAD: u32 = 1;
    let (mut server, mut history) = (level()?.0, History::new(PLAYERS, 30)?);
    let zones = Zones::new([Zone::new(HEAD, Shape::circle(0.25)?).pose([0.0, 0.7])])?;
    let runner = Body::new(Shape::rect(1.0, 2.0)?).at([-15.0, 1.5]).layers(Layers::new(PLAYERS, u32::MAX));
    let runner = server.insert(runner.zones(&zones))?;
    for _ in 0..20 {
        server.move_and_slide(runner, [0.25, -0.3], &Mover::default())?;
        server.step();
        history.record(&server);
    }

    // The shooter drew the runner between two ticks, and the shot took a while to arrive.
    let (ticks_ago, from, way, filter) =
        (LAG as f32 + 0.5, [-12.125, 9.0], [0.0, -9.0], Filter::default().preferring_zones());
    let now = server.cast_ray(from, way, filter).and_then(|hit| hit.zone());
    let then = history.rewound(&server, ticks_ago).ok_or("the shot is too old")?.cast_ray(from, way, filter);
    println!(
        "judged now, the shot meets zone {now:?}; {ticks_ago} ticks ago, zone {:?}",
        then.and_then(|hit| hit.zone())
    );
    assert_eq!((now, then.map(|hit| (hit.body(), hit.zone()))), (None, Some((runner, Some(HEAD)))));
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let inputs: [f32; TICKS] = std::array::from_fn(|tick| if tick < 20 { 1.0 } else { -1.0 });
    let (mut server, player) = level()?;
    inputs.iter().try_for_each(|&input| tick(&mut server, player, input))?;

    let mut client = level()?.0;
    let mut confirmed = client.snapshot();
    let mut guess = 0.0;
    for arrived in inputs.chunks(LAG) {
        (0..arrived.len()).try_for_each(|_| tick(&mut client, player, guess))?;
        if arrived.iter().any(|&input| input != guess) {
            println!("tick {}: guessed wrongly, back to tick {}", client.tick(), confirmed.tick());
            client.restore(&confirmed);
            arrived.iter().try_for_each(|&input| tick(&mut client, player, input))?;
        }
        client.snapshot_into(&mut confirmed);
        guess = arrived[arrived.len() - 1];
    }

    let bytes = postcard::to_allocvec(&server.snapshot())?;
    let mut newcomer = World::new();
    newcomer.restore(&postcard::from_bytes::<Snapshot>(&bytes)?);

    println!("all three have hash {:016x}; joining took {} bytes", server.state_hash(), bytes.len());
    assert_eq!([client.state_hash(), newcomer.state_hash()], [server.state_hash(); 2]);
    assert_eq!(client.len(), 4, "the coin that only a wrong guess took is back");
    hit_scan()
}
