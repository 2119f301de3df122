//! Breakout, in pixels with y down. The arrow keys move the paddle, and space serves.

use macroquad::prelude::*;
use raak::{Body, BodyId, Error, Layers, Mover, Response, Shape, World};

const SIZE: Vec2 = vec2(800.0, 600.0);
const TICK: f32 = 1.0 / 60.0;
const RADIUS: f32 = 7.0;
const COLOURS: [Color; 5] = [RED, ORANGE, YELLOW, GREEN, SKYBLUE];

const WALL: u32 = 1;
const BRICK: u32 = 2;
const PADDLE: u32 = 4;
const BALL: u32 = 8;
const PIT: u32 = 16;

struct Game {
    world: World,
    paddle: BodyId,
    ball: BodyId,
    /// `None` while the ball waits on the paddle.
    velocity: Option<Vec2>,
    speed: f32,
    bricks: u32,
    lives: u32,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World::new();
        let walls = Shape::chain(&[[0.0, 2.0 * SIZE.y], [0.0, 0.0], [SIZE.x, 0.0], [SIZE.x, 2.0 * SIZE.y]])?;
        world.insert(Body::fixed(walls).layers(Layers::new(WALL, BALL | PADDLE)))?;
        let pit = Body::fixed(Shape::rect(SIZE.x, SIZE.y)?).at([0.5 * SIZE.x, 1.5 * SIZE.y + 2.0 * RADIUS]);
        world.insert(pit.sensor().layers(Layers::new(PIT, BALL)))?;

        let brick = Body::fixed(Shape::rect(68.0, 22.0)?).layers(Layers::new(BRICK, BALL));
        for (row, column) in (0..5).flat_map(|row| (0..10).map(move |column| (row, column))) {
            world.insert(brick.clone().at([76.0 + 72.0 * column as f32, 90.0 + 26.0 * row as f32]).user_data(row))?;
        }

        let paddle = Body::new(Shape::rect(110.0, 14.0)?).layers(Layers::new(PADDLE, WALL | BALL));
        let paddle = world.insert(paddle.at([0.5 * SIZE.x, SIZE.y - 40.0]))?;
        let ball = world.insert(Body::new(Shape::circle(RADIUS)?).layers(Layers::new(BALL, !BALL)))?;
        Ok(Self { world, paddle, ball, velocity: None, speed: 420.0, bricks: 50, lives: 3 })
    }

    /// `steer` is from -1 to 1.
    fn tick(&mut self, steer: f32, serves: bool) -> Result<(), Error> {
        let (world, mover) = (&mut self.world, Mover::top_down());
        let moved = world.move_and_slide(self.paddle, [steer * 600.0 * TICK, 0.0], &mover.blocked_by(WALL))?;
        let paddle = Vec2::from(moved.position());

        if let Some(velocity) = self.velocity {
            let moved = world.move_and_slide_with(self.ball, velocity * TICK, &mover, |_| Response::Bounce)?;
            // A moving paddle throws the ball, but here only the heading may change.
            self.velocity = Some(Vec2::from(moved.bounce(velocity, 1.0)).normalize_or(Vec2::Y) * self.speed);
        } else {
            world.teleport(self.ball, paddle - vec2(0.0, 8.0 + RADIUS))?;
            self.velocity = serves.then(|| vec2(0.6, -0.8) * self.speed);
        }

        world.step();
        for contact in world.began().between(BALL, BRICK) {
            world.remove(contact.b());
            self.bricks -= 1;
        }
        for contact in world.began().between(BALL, PADDLE).filter(|contact| contact.normal()[1] > 0.0) {
            // The further from the middle, the flatter the return.
            let way = vec2((contact.point()[0] - paddle.x) / 40.0, -1.0);
            self.velocity = Some(way.normalize() * self.speed);
        }
        if world.began().between(BALL, PIT).next().is_some() {
            (self.lives, self.velocity) = (self.lives - 1, None);
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.bricks == 0 || self.lives == 0
    }

    fn draw(&self) {
        for record in self.world.records() {
            let ([x, y], [width, height]) = (record.bounds().min(), record.bounds().size());
            match record.layers().member_of() {
                BRICK => draw_rectangle(x, y, width, height, COLOURS[record.user_data() as usize]),
                PADDLE => draw_rectangle(x, y, width, height, LIGHTGRAY),
                BALL => draw_circle(x + RADIUS, y + RADIUS, RADIUS, WHITE),
                _ => {}
            }
        }
        let hint = match (self.bricks, self.lives, self.velocity) {
            (0, ..) => "You win. Space plays again.",
            (_, 0, _) => "Game over. Space plays again.",
            (.., None) => "Arrows move. Space serves.",
            _ => "",
        };
        draw_text(format!("Bricks {}   Lives {}   {hint}", self.bricks, self.lives), 12.0, 28.0, 28.0, WHITE);
    }
}

fn window() -> Conf {
    let (window_width, window_height) = (SIZE.x as i32, SIZE.y as i32);
    Conf { window_title: "Breakout".into(), window_width, window_height, window_resizable: false, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() -> Result<(), Error> {
    let (mut game, mut lag, mut serves) = (Game::new()?, 0.0, false);
    // A web page chooses the size of the canvas.
    set_camera(&Camera2D { target: 0.5 * SIZE, zoom: 2.0 / SIZE, ..Camera2D::default() });
    while !is_key_pressed(KeyCode::Escape) {
        let steer = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        // Kept until a tick uses it, as a fast display has frames with no tick.
        serves |= is_key_pressed(KeyCode::Space);
        lag += get_frame_time().min(0.25);
        while lag >= TICK {
            if !game.is_over() {
                game.tick(steer, serves)?;
            } else if serves {
                game = Game::new()?;
            }
            (lag, serves) = (lag - TICK, false);
        }
        game.draw();
        next_frame().await;
    }
    Ok(())
}

#[test]
fn the_ball_keeps_its_speed_and_stays_in_the_court_however_fast() -> Result<(), Error> {
    for (seed, speed) in (0..).zip([420.0, 900.0, 5e3, 1e5].repeat(5)) {
        let (mut game, mut rng) = (Game { speed, lives: u32::MAX, ..Game::new()? }, fastrand::Rng::with_seed(seed));
        for _ in 0..3000 {
            let [ball, paddle] = [game.ball, game.paddle].map(|id| game.world.position(id).unwrap()[0]);
            game.tick(((ball - paddle) / 10.0 + 8.0 * rng.f32() - 4.0).clamp(-1.0, 1.0), true)?;
            let [x, y] = game.world.position(game.ball).unwrap();
            let is_inside = x > 0.0 && x < SIZE.x && y > 0.0;
            assert!(is_inside || game.velocity.is_none(), "seed {seed}: the ball is at ({x}, {y})");
            assert!(game.velocity.is_none_or(|velocity| (velocity.length() / speed - 1.0).abs() < 1e-3));
        }
        assert_eq!(game.world.len(), 4 + game.bricks as usize);
        assert!(game.bricks < 40, "seed {seed}: {} bricks are left", game.bricks);
    }
    Ok(())
}
