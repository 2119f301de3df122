//! What `scripts/consumer` builds outside the checkout: a little of each crate that a game depends on.

use bevy_raak::{Collider, CollisionWorld, RaakPlugin};
use raak::{Body, Mover, Shape, World, d3};
use raak_levels::{Loader, Role};

const MAP: &str = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
  <tileset firstgid="1" tilewidth="16" tileheight="16"/>
  <layer name="Ground" width="2" height="2"><data encoding="csv">0,0,1,1</data></layer>
</map>"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    let loader = Loader::new().scale(1.0 / 16.0).roles(|_| Role::SOLID);
    loader.load_bytes(&mut world, "first.tmx", MAP.as_bytes(), |_| None::<&[u8]>)?;
    let player = world.insert(Body::new(Shape::circle(0.25)?).at([1.0, 0.0]))?;
    assert!(world.move_and_slide(player, [0.0, -5.0], &Mover::default())?.is_grounded());
    let json = r#"{"tilewidth":8,"tileheight":8,"layers":[{"type":"objectgroup","objects":[{"x":-0.5,"width":1e1}]}]}"#;
    let level = loader.load_bytes(&mut world, "second.tmj", json.as_bytes(), |_| None::<&[u8]>)?;
    assert!(level.objects().map(|object| object.position()).eq([[4.5 / 16.0, 0.0]]));

    let ball = d3::Shape::sphere(1.0)?;
    assert_eq!(d3::distance(&ball, [0.0; 3], &ball, [0.0, 0.0, 5.0]), 3.0);

    let mut app = bevy_app::App::new();
    app.add_plugins(RaakPlugin::default());
    app.world_mut().spawn(Collider::new(Shape::circle(1.0)));
    app.world_mut().spawn(Collider::fixed(Shape::rect(1.0, 1.0)));
    app.update();
    assert_eq!(app.world().resource::<CollisionWorld>().began().len(), 1);

    println!("raak, raak-levels and bevy_raak work");
    Ok(())
}
