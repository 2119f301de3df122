//! A canvas of a fixed size, with +y down, that is scaled to fit the window.

use macroquad::prelude::*;
use raak::{Line, LineKind};

pub const CANVAS: Rect = Rect { x: 0.0, y: 0.0, w: 960.0, h: 624.0 };
/// The part of it that a scene has.
pub const STAGE: Rect = Rect { x: 0.0, y: 64.0, w: 960.0, h: 528.0 };
const TAB: Vec2 = vec2(160.0, 34.0);

pub const TEXT: Color = Color::from_hex(0xe6e9ee);
const BACKGROUND: Color = Color::from_hex(0x14181d);
const PANEL: Color = Color::from_hex(0x222933);

/// What the window shows: the canvas, and a border where their shapes differ.
fn visible() -> Rect {
    let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
    let size = window * (CANVAS.size() / window).max_element();
    let corner = CANVAS.center() - 0.5 * size;
    Rect::new(corner.x, corner.y, size.x, size.y)
}

pub fn mouse() -> Vec2 {
    visible().center() + 0.5 * mouse_position_local() * visible().size()
}

pub fn clicked_tab(count: usize) -> Option<usize> {
    (0..count).find(|&index| is_mouse_button_pressed(MouseButton::Left) && tab(index).contains(mouse()))
}

fn tab(index: usize) -> Rect {
    Rect::new(index as f32 * TAB.x, 0.0, TAB.x, TAB.y)
}

/// 1 if Up was pressed in this frame, and -1 for Down.
pub fn up_or_down() -> i32 {
    i32::from(is_key_pressed(KeyCode::Up)) - i32::from(is_key_pressed(KeyCode::Down))
}

pub fn begin_frame() {
    set_camera(&Camera2D { target: CANVAS.center(), zoom: 2.0 / visible().size(), ..Camera2D::default() });
    clear_background(BACKGROUND);
}

pub fn draw_frame(titles: &[&str], current: usize, help: &str, status: &str) {
    draw_rectangle(0.0, 0.0, CANVAS.w, STAGE.top(), PANEL);
    draw_rectangle(0.0, STAGE.bottom(), CANVAS.w, CANVAS.h - STAGE.bottom(), PANEL);
    for (index, title) in titles.iter().enumerate() {
        let (tab, is_current) = (tab(index), index == current);
        draw_rectangle(
            tab.x + 1.0,
            tab.y,
            tab.w - 2.0,
            tab.h,
            if is_current { colour(LineKind::Moving) } else { BACKGROUND },
        );
        text(&format!("{} {title}", index + 1), tab.point() + vec2(12.0, 22.0), if is_current { BLACK } else { TEXT });
    }
    text(&format!("{help}   R: restart"), vec2(12.0, 54.0), colour(LineKind::Fixed));
    text(status, vec2(12.0, STAGE.bottom() + 21.0), TEXT);
}

/// Glyphs are made at the size that the window shows them.
fn text(text: &str, at: Vec2, color: Color) {
    let size = (16.0 * screen_width() / visible().w).round().max(1.0);
    draw_text_ex(
        text,
        at.x,
        at.y,
        TextParams { font_size: size as u16, font_scale: 16.0 / size, color, ..Default::default() },
    );
}

pub fn colour(kind: LineKind) -> Color {
    let [red, green, blue] = kind.rgb();
    Color::from_rgba(red, green, blue, 255)
}

pub fn stroke(from: impl Into<Vec2>, to: impl Into<Vec2>, width: f32, colour: Color) {
    let (from, to) = (from.into(), to.into());
    draw_line(from.x, from.y, to.x, to.y, width, colour);
}

/// The whole renderer for `World::draw`.
pub fn line(line: Line) {
    let width = if matches!(line.kind(), LineKind::Cell | LineKind::Bounds) { 1.0 } else { 2.0 };
    stroke(line.start(), line.end(), width, colour(line.kind()));
}

/// A disc, with few sides if it is small, since there may be a hundred thousand.
pub fn dot(at: impl Into<Vec2>, radius: f32, colour: Color) {
    let at = at.into();
    draw_poly(at.x, at.y, (2.0 * radius).clamp(4.0, 32.0) as u8, radius, 0.0, colour);
}
