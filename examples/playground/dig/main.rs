//! A character walks a level mesh and a chunk of voxels, and digs: `cargo run --release --example dig -- [LEVEL.obj]`.

mod game;
mod level;
mod view;

use game::{Game, ROCK, TICK};
use level::Level;
use macroquad::prelude::*;
use raak::d3::Tile;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const HELP: &str = "WASD: walk   Q, E: turn   Space: jump   Left click: dig   Right click: build";

async fn run(level: Level, mut game: Game) -> Result {
    let ground = view::meshes(level.faces().map(|face| (face, Color::from_hex(0x8fa8a0))));
    let (mut voxels, mut heading, mut lag) = (view::voxels(&game), 0.0, 0.0);
    let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
    while !is_key_pressed(KeyCode::Escape) {
        lag = f32::min(lag + get_frame_time(), 0.2);
        while lag >= TICK {
            heading += 2.0 * TICK * axis(KeyCode::E, KeyCode::Q);
            let wish = vec3(axis(KeyCode::A, KeyCode::D), 0.0, axis(KeyCode::W, KeyCode::S)).normalize_or_zero();
            game.tick(Quat::from_rotation_y(heading) * wish * 4.0, is_key_down(KeyCode::Space))?;
            lag -= TICK;
        }

        // The camera stops short of whatever is behind the hero.
        let (head, boom) = (game.position() + Vec3::Y * 0.5, Quat::from_rotation_y(heading) * vec3(0.0, 5.0, 8.0));
        let eye = head + boom * game.aim(head, boom).map_or(1.0, |hit| (0.9 * hit.time()).max(0.01));
        let camera =
            Camera3D { position: eye, target: head, up: Vec3::Y, z_near: 0.05, z_far: 500.0, ..Default::default() };
        clear_background(Color::from_hex(0xbfdcf0));
        set_camera(&camera);
        ground.iter().chain(&voxels).for_each(draw_mesh);
        view::hero(game.position());

        let pointer = camera.matrix().inverse().project_point3((mouse_position_local() * vec2(1.0, -1.0)).extend(0.9));
        let hit = game.aim(eye, (pointer - eye).normalize() * 100.0);
        let mut status =
            format!("at {:.1}, {}", game.position(), if game.is_grounded { "grounded" } else { "in the air" });
        if let Some(tile) = hit.and_then(|hit| game.world.hit_tile(&hit)) {
            status += &format!("   cell {:?}, face {:?}", tile.cell(), tile.face());
            draw_cube_wires(
                game.corner + Vec3::from(tile.cell().map(|place| place as f32 + 0.5)),
                Vec3::splat(1.01),
                WHITE,
            );
            let dig = is_mouse_button_pressed(MouseButton::Left).then_some((tile.cell(), Tile::EMPTY));
            let build =
                tile.neighbour().filter(|_| is_mouse_button_pressed(MouseButton::Right)).map(|cell| (cell, ROCK));
            if let Some((cell, tile)) = dig.or(build)
                && game.set(cell, tile)?
            {
                voxels = view::voxels(&game);
            }
        } else if let Some((hit, triangle)) = hit.and_then(|hit| Some((hit, game.world.hit_triangle(&hit)?))) {
            status += &format!("   triangle {}, weights {:.2?}", triangle.index(), triangle.barycentric());
            view::outline(triangle.corners(), hit.normal().into());
        }
        view::captions(HELP, &status);
        next_frame().await;
    }
    Ok(())
}

fn main() {
    let level = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => Level::valley(),
        [path] => Level::load(path.as_ref()).unwrap_or_else(|error| fail(error)),
        _ => fail("give one OBJ file, or none"),
    };
    let game = Game::new(&level).unwrap_or_else(|error| fail(error));
    if cfg!(target_os = "linux") && ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none()) {
        fail("there is no display to open a window on; the cylinder_walk example needs none");
    }
    let window = Conf { window_title: "raak: dig".into(), window_width: 960, window_height: 600, ..Conf::default() };
    macroquad::Window::from_config(window, async move { run(level, game).await.unwrap_or_else(|error| fail(error)) });
}

fn fail(error: impl std::fmt::Display) -> ! {
    // Unlike `eprintln`, this also reaches a browser's console.
    error!("dig: {}", error);
    std::process::exit(1)
}
