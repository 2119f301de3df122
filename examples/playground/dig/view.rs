//! Drawing, with flat shading.

use crate::game::{self, GRASS, Game, HEIGHT, RADIUS, ROCK, SLAB};
use macroquad::prelude::*;

/// One draw call takes only so many.
const BATCH: usize = 1500;

pub fn meshes(faces: impl Iterator<Item = ([Vec3; 3], Color)>) -> Vec<Mesh> {
    let vertices = faces.flat_map(|(corners @ [a, b, c], colour)| {
        let light = 0.65 + 0.35 * (b - a).cross(c - a).normalize_or_zero().dot(vec3(0.36, 0.8, 0.48));
        let colour = Color::from_vec((colour.to_vec().xyz() * light).extend(1.0));
        corners.map(|corner| Vertex::new2(corner, Vec2::ZERO, colour))
    });
    let mesh = |vertices: &[Vertex]| Mesh {
        vertices: vertices.to_vec(),
        indices: (0..vertices.len() as u16).collect(),
        texture: None,
    };
    vertices.collect::<Vec<_>>().chunks(3 * BATCH).map(mesh).collect()
}

pub fn voxels(game: &Game) -> Vec<Mesh> {
    let tiles = game::cells().filter_map(|cell| {
        let (height, colour) = match game.voxels().tile(cell)? {
            ROCK => (1.0, Color::from_hex(0x9a8f84)),
            GRASS => (1.0, Color::from_hex(0x6fb04c)),
            SLAB => (0.5, Color::from_hex(0xd9b56c)),
            _ => return None,
        };
        // A chequer shows where one cell ends.
        let shade = 1.0 - 0.08 * (cell.iter().sum::<u32>() % 2) as f32;
        let first = game.corner + Vec3::from(cell.map(|place| place as f32));
        Some(cuboid(first, vec3(1.0, height, 1.0)).map(move |face| (face, Color::from_vec(colour.to_vec() * shade))))
    });
    meshes(tiles.flatten())
}

fn cuboid(first: Vec3, size: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
    (0..3).flat_map(move |k| {
        let [u, v] = [1, 2].map(|next| Vec3::AXES[(k + next) % 3] * size);
        let (a, b) = (first, first + size);
        [[a, a + v, a + u], [a + u, a + v, a + u + v], [b, b - u, b - v], [b - u, b - u - v, b - v]]
    })
}

pub fn hero(position: Vec3) {
    let end = Vec3::Y * (0.5 * HEIGHT - RADIUS);
    for end in [end, -end] {
        draw_sphere(position + end, RADIUS, None, RED);
    }
    draw_cylinder(position - end, RADIUS, RADIUS, 2.0 * end.y, None, RED);
}

pub fn outline(corners: [[f32; 3]; 3], normal: Vec3) {
    let corners = corners.map(|corner| Vec3::from(corner) + normal * 0.02);
    (0..3).for_each(|k| draw_line_3d(corners[k], corners[(k + 1) % 3], WHITE));
}

pub fn captions(help: &str, status: &str) {
    set_default_camera();
    for (text, top) in [(help, 0.0), (status, screen_height() - 28.0)] {
        draw_rectangle(0.0, top, screen_width(), 28.0, Color::new(0.0, 0.0, 0.0, 0.6));
        draw_text(text, 10.0, top + 20.0, 20.0, WHITE);
    }
}
