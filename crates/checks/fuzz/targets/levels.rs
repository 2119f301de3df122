#![no_main]

use raak::{Body, Filter, Shape, World};
use raak_levels::{Loader, Role};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A file that the level refers to is chosen by the digit that its name ends in.
    let files: Vec<_> = bytes.splitn(4, |&byte| byte == 0).collect();
    let resolve = |path: &str| files.get(usize::from(path.bytes().last()? % 4));
    let roles = [Role::SOLID, Role::ONE_WAY, Role::SENSOR, Role::NONE];
    let loader = match bytes.len() % 3 {
        0 => Loader::new(),
        1 => Loader::new().y_down(true).roles(|_| Role::SOLID),
        _ => Loader::new().scale(0.1).offset([7.0, -3.0]).roles(|item| roles[item.tile().unwrap_or(1) as usize % 4]),
    };

    let mut world = World::new();
    match loader.load_bytes(&mut world, "maps/first", files[0], resolve) {
        Ok(level) => {
            let probe = world.insert(Body::new(Shape::circle(5.0).unwrap()).at([8.0, 0.0])).unwrap();
            world.step();
            for contact in world.contacts_of(probe) {
                assert!(level.item_at(&world, contact.b(), contact.part_b()).is_some(), "{contact:?}");
            }
            world.cast_ray([-20.0, -20.0], [90.0, 70.0], Filter::default().with_sensors());
            world.remove(probe);
            level.unload(&mut world);
        }
        Err(error) => assert!(error.to_string().starts_with("maps/first: ") && !error.to_string().contains('\n')),
    }
    assert!(world.is_empty());
});
