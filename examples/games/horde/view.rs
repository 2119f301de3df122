//! Draws the horde, in the coordinates of its arena.

use super::game::{BLAST_RADIUS, BOSS, DECAY, ENEMY, Game, Mark, PLAYER_RADIUS, RECHARGE, SPEEDS};
use macroquad::prelude::*;
use raak::{Drawing, LineKind, Record};

const FLOOR: Color = Color::from_hex(0x14181d);
const SEAM: Color = Color::from_hex(0x1e242c);
const STONE: Color = Color::from_hex(0x39434f);
const EDGE: Color = Color::from_hex(0xaab4c2);
const HERO: Color = Color::from_hex(0x5fd3ff);
const FIRE: Color = Color::from_hex(0xffe27a);
/// From the slowest enemies to the fastest.
const SKINS: [Color; 4] =
    [Color::from_hex(0x8f2a45), Color::from_hex(0xc23548), Color::from_hex(0xe8553f), Color::from_hex(0xff8c42)];

pub fn draw(game: &Game) {
    let player = game.world.position(game.player).map_or(game.arena.center(), Vec2::from);
    floor(game.arena);
    for Mark { at, age } in &game.corpses {
        disc(*at, 3.5 * (1.0 - *age as f32 / DECAY as f32), FIRE);
    }
    game.enemies.iter().filter_map(|&id| game.world.record(id)).for_each(|body| enemy(body, player));
    walls(game);
    for &(shot, velocity) in &game.shots {
        let Some(at) = game.world.position(shot).map(Vec2::from) else { continue };
        stroke(at - 0.04 * velocity.clamp_length_max(25.0 * at.distance(player)), at, 2.5, WHITE);
    }
    game.blast.iter().for_each(shock_wave);
    let colour = match (game.health > 0.0, game.is_bitten) {
        (false, _) => GRAY,
        (true, true) if game.world.tick() % 16 < 8 => WHITE,
        _ => HERO,
    };
    disc(player, PLAYER_RADIUS + 5.0, colour.with_alpha(0.25));
    disc(player, PLAYER_RADIUS, colour);
    gauges(game);
}

fn floor(arena: Rect) {
    const TILE: usize = 48;
    draw_rectangle(arena.x, arena.y, arena.w, arena.h, FLOOR);
    (0..arena.w as usize).step_by(TILE).for_each(|x| draw_rectangle(arena.x + x as f32, arena.y, 1.5, arena.h, SEAM));
    (0..arena.h as usize).step_by(TILE).for_each(|y| draw_rectangle(arena.x, arena.y + y as f32, arena.w, 1.5, SEAM));
}

fn enemy(body: Record<'_>, player: Vec2) {
    let (at, radius) = (Vec2::from(body.position()), 0.5 * body.bounds().size()[0]);
    match body.layers().member_of() {
        ENEMY => disc(at, radius, SKINS[(body.user_data() - SPEEDS.start) as usize * SKINS.len() / SPEEDS.count()]),
        BOSS => {
            disc(at, radius, Color::from_hex(0x9b5de5));
            let gaze = (player - at).normalize_or_zero();
            for eye in [-1.0, 1.0].map(|side| at + 5.0 * gaze + 6.0 * side * gaze.perp()) {
                disc(eye, 4.5, WHITE);
                disc(eye + 2.0 * gaze, 2.2, BLACK);
            }
        }
        _ => {}
    }
}

/// Every wall but the arena's own is convex, so a fan from its middle fills it.
fn walls(game: &Game) {
    game.world.draw(Drawing::default().contacts(false), |line| {
        let wall = line.body().filter(|_| line.kind() == LineKind::Fixed).and_then(|id| game.world.position(id));
        let Some(middle) = wall.map(Vec2::from) else { return };
        let (start, end) = (line.start().into(), line.end().into());
        if middle != game.arena.center() {
            draw_triangle(middle, start, end, STONE);
        }
        stroke(start, end, 2.0, EDGE);
    });
}

fn shock_wave(blast: &Mark) {
    let left = 1.0 - blast.age as f32 / DECAY as f32;
    if left > 0.0 {
        let radius = BLAST_RADIUS * (1.0 - left.powi(4));
        draw_poly(blast.at.x, blast.at.y, 64, radius, 0.0, HERO.with_alpha(0.25 * left));
        draw_poly_lines(blast.at.x, blast.at.y, 64, radius, 0.0, 3.0, HERO.with_alpha(left));
    }
}

fn gauges(game: &Game) {
    let (middle, top) = (game.arena.center(), game.arena.top());
    let charge = game.blast.as_ref().map_or(1.0, |blast| blast.age as f32 / RECHARGE as f32);
    draw_rectangle(middle.x - 250.0, top + 6.0, 500.0, 30.0, BLACK.with_alpha(0.75));
    for (x, name, fill, colour) in [(-240.0, "HEALTH", game.health, GREEN), (90.0, "BLAST", charge, HERO)] {
        draw_rectangle(middle.x + x, top + 12.0, 150.0, 18.0, STONE);
        draw_rectangle(middle.x + x, top + 12.0, 150.0 * fill, 18.0, colour);
        caption(name, vec2(middle.x + x + 75.0, top + 25.5), 18.0, BLACK);
    }
    caption(&format!("{} kills", game.score), vec2(middle.x, top + 27.0), 26.0, WHITE);
    if game.health == 0.0 {
        draw_rectangle(middle.x - 250.0, middle.y - 30.0, 500.0, 60.0, BLACK.with_alpha(0.75));
        caption("Overrun. R plays again.", middle + vec2(0.0, 10.0), 40.0, WHITE);
    }
}

/// `at` is the middle of the baseline. The glyphs are made large, to stay sharp in a large window.
pub fn caption(text: &str, at: Vec2, size: f32, color: Color) {
    let (font_size, font_scale) = (48, size / 48.0);
    let width = measure_text(text, None, font_size, font_scale).width;
    draw_text_ex(text, at.x - 0.5 * width, at.y, TextParams { font_size, font_scale, color, ..Default::default() });
}

/// With few sides if it is small, since there are thousands.
fn disc(at: Vec2, radius: f32, colour: Color) {
    draw_poly(at.x, at.y, (2.5 * radius).clamp(6.0, 32.0) as u8, radius, 0.0, colour);
}

fn stroke(from: Vec2, to: Vec2, width: f32, colour: Color) {
    draw_line(from.x, from.y, to.x, to.y, width, colour);
}
