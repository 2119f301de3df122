//! Slopes, one-way ledges, lifts, coins and spikes, all from level.tmx, which opens in Tiled.

use crate::{Result, Scene, TICK, view};
use macroquad::prelude::*;
use raak::{Body, BodyId, Drawing, Mover, Shape, World};
use raak_levels::{Item, Level, Loader};

const TILE: f32 = 24.0;
const SIZE: Vec2 = vec2(16.0, 28.0);
const RUN: f32 = 210.0;
const JUMP: f32 = 590.0;
const GRAVITY: f32 = 1800.0;
/// For how many ticks a jump may come late, after leaving a ledge, or early, before landing.
const GRACE: u32 = 6;

struct Lift {
    body: BodyId,
    ends: [Vec2; 2],
    seconds: f32,
}

pub struct Platformer {
    world: World,
    level: Level,
    tiles: Texture2D,
    lifts: Vec<Lift>,
    player: BodyId,
    spawn: Vec2,
    velocity: Vec2,
    /// Ticks left in which the player counts as grounded, and in which a press of the jump key counts.
    footing: u32,
    wish: u32,
    /// The class of what the player stands on.
    floor: Option<String>,
    deaths: u32,
}

fn is_held(keys: [KeyCode; 2]) -> bool {
    keys.into_iter().any(is_key_down)
}

impl Platformer {
    pub fn new() -> Result<Self> {
        let (mut world, loader) = (World::new(), Loader::new().y_down(true).offset(view::STAGE.point()));
        let level = loader.load_bytes(&mut world, "level.tmx", include_bytes!("level.tmx"), |_| None::<&[u8]>)?;
        let mut lifts = Vec::new();
        for route in level.objects().filter(|object| object.class() == "lift") {
            let (&[from, to], Some(seconds)) = (route.points(), route.properties().number("seconds")) else {
                return Err("a lift needs a line of two points, and the property seconds".into());
            };
            let body = world.insert(Body::fixed(Shape::rect(3.0 * TILE, 10.0)?).at(from).one_way([0.0, -1.0]))?;
            lifts.push(Lift { body, ends: [from.into(), to.into()], seconds });
        }
        let spawn = Vec2::from(level.object("spawn").ok_or("the level has no spawn point")?.position());
        let player = world.insert(Body::new(Shape::rect(SIZE.x, SIZE.y)?).at(spawn))?;
        let tiles = Texture2D::from_file_with_format(include_bytes!("tiles.png"), None);
        tiles.set_filter(FilterMode::Nearest);
        let (velocity, floor) = (Vec2::ZERO, None);
        Ok(Self { world, level, tiles, lifts, player, spawn, velocity, footing: 0, wish: 0, floor, deaths: 0 })
    }

    fn coins_left(&self) -> impl Iterator<Item = &Item> {
        let is_there = |coin: &&Item| coin.body().is_some_and(|body| self.world.contains(body));
        self.level.objects().filter(|object| object.class() == "coin").filter(is_there)
    }

    fn steer(&mut self) {
        let [left, right] = [[KeyCode::Left, KeyCode::A], [KeyCode::Right, KeyCode::D]].map(is_held);
        self.velocity.x = RUN * (f32::from(right) - f32::from(left));
        self.velocity.y = (self.velocity.y + GRAVITY * TICK).min(1.5 * JUMP);
        if self.wish > 0 && self.footing > 0 {
            (self.velocity.y, self.wish, self.footing) = (-JUMP, 0, 0);
        }
        self.wish = self.wish.saturating_sub(1);
    }

    fn move_player(&mut self) -> Result {
        let drops = is_held([KeyCode::Down, KeyCode::S]);
        let mover =
            Mover::default().up([0.0, -1.0]).max_slope(50f32.to_radians()).corner_nudge(5.0).drop_through(drops);
        let moved = self.world.move_and_slide(self.player, self.velocity * TICK, &mover)?;
        self.velocity = moved.slide(self.velocity).into();
        self.footing = if moved.is_grounded() { GRACE } else { self.footing.saturating_sub(1) };
        let item = |floor: raak::MoveHit| self.level.item_at(&self.world, floor.body(), floor.part());
        self.floor = moved.floor().map(|floor| item(floor).map_or("lift", Item::class).into());
        Ok(())
    }

    fn draw_tiles(&self, map: raak::Record<'_>) {
        let [columns, rows] = map.shape().cell_counts().unwrap_or_default();
        for cell in (0..columns * rows).map(|index| [index % columns, index / columns]) {
            let Some(tile) = map.shape().tile_value(cell) else { continue };
            let at = Vec2::from(map.position()) + UVec2::from(cell).as_vec2() * TILE;
            let source = Some(Rect::new((tile - 1) as f32 * TILE, 0.0, TILE, TILE));
            draw_texture_ex(&self.tiles, at.x, at.y, WHITE, DrawTextureParams { source, ..Default::default() });
        }
    }
}

impl Scene for Platformer {
    fn help(&self) -> &'static str {
        "Left, Right: run   Space or Up: jump   Down: drop through   Hold Tab: what raak sees"
    }

    fn status(&self) -> String {
        let place = self.floor.as_ref().map_or("in the air".into(), |class| format!("on {class}"));
        format!("coins left: {}, deaths: {}, {place}", self.coins_left().count(), self.deaths)
    }

    fn input(&mut self) -> Result {
        if [KeyCode::Space, KeyCode::Up, KeyCode::W].into_iter().any(is_key_pressed) {
            self.wish = GRACE;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result {
        // Lifts move first, so that the mover carries the player along.
        for Lift { body, ends: [from, to], seconds } in &self.lifts {
            let phase = std::f32::consts::TAU * self.world.tick() as f32 * TICK / seconds;
            self.world.set_position(*body, from.lerp(*to, 0.5 - 0.5 * phase.cos()))?;
        }
        self.steer();
        self.move_player()?;
        self.world.step();
        for contact in self.world.began_of(self.player) {
            match self.level.item_at(&self.world, contact.b(), contact.part_b()).map(Item::class) {
                Some("coin") => _ = self.world.remove(contact.b()),
                Some("spikes") => {
                    self.world.teleport(self.player, self.spawn)?;
                    (self.velocity, self.deaths) = (Vec2::ZERO, self.deaths + 1);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn draw(&self) {
        if is_key_down(KeyCode::Tab) {
            return self.world.draw(Drawing::default(), view::line);
        }
        self.coins_left().for_each(|coin| view::dot(coin.position(), 0.5 * coin.size()[0], GOLD));
        for lift in &self.lifts {
            view::stroke(lift.ends[0], lift.ends[1], 1.0, DARKGRAY);
        }
        for record in self.world.records() {
            let ([x, y], [width, height]) = (record.bounds().min(), record.bounds().size());
            if record.id() == self.player {
                draw_rectangle(x, y, width, height, view::colour(raak::LineKind::Moving));
            } else if self.lifts.iter().any(|lift| lift.body == record.id()) {
                draw_rectangle(x, y, width, height, view::colour(raak::LineKind::Zone));
            } else {
                self.draw_tiles(record);
            }
        }
    }
}
