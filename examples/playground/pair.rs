//! Two shapes to drag and turn: the boxes touch first, and then the shapes.

use crate::{Result, Scene, TICK, view};
use macroquad::prelude::*;
use raak::{Body, BodyId, Drawing, LineKind, Pose, Record, Shape, Tile, TileKind, World};
use std::f32::consts::TAU;

pub struct Pair {
    world: World,
    shapes: Vec<(&'static str, Shape)>,
    bodies: [BodyId; 2],
    /// Which of the shapes each body has.
    choices: [usize; 2],
    selected: usize,
    /// From the mouse to the body that it drags.
    grip: Option<Vec2>,
}

fn shapes() -> Result<Vec<(&'static str, Shape)>> {
    let ring = |count: usize, radii: [f32; 2]| -> Vec<_> {
        (0..count).map(|k| Vec2::from_angle(TAU * k as f32 / count as f32) * radii[k % 2]).collect()
    };
    let dumbbell = [
        (Shape::circle(40.0)?, [-80.0, 0.0]),
        (Shape::rect(120.0, 24.0)?, [0.0; 2]),
        (Shape::circle(40.0)?, [80.0, 0.0]),
    ];
    let stairs = [0, 0, 1, 0, 1, 1, 1, 1, 1].map(|cell| if cell == 1 { Tile::new(0) } else { Tile::EMPTY });
    Ok(vec![
        ("polygon", Shape::polygon(&ring(5, [100.0; 2]))?),
        ("capsule", Shape::capsule([-80.0, 0.0], [80.0, 0.0], 40.0)?),
        ("circle", Shape::circle(80.0)?),
        ("rectangle", Shape::rect(200.0, 110.0)?),
        ("ellipse", Shape::ellipse(240.0, 120.0, 0.2)?),
        ("segment", Shape::segment([-120.0, 0.0], [120.0, 0.0])?),
        ("outline", Shape::outline(&ring(10, [120.0, 55.0]))?),
        ("ring", Shape::outline_with_holes(&ring(8, [150.0; 2]), &[ring(8, [110.0; 2])])?),
        ("chain", Shape::chain(&[[-130.0, -30.0], [-50.0, 40.0], [40.0, -40.0], [130.0, 30.0]])?),
        ("compound", Shape::compound(&dumbbell)?),
        ("tile map", Shape::tile_map([3, 3], [60.0; 2], &[TileKind::full()], &stairs)?.offset([-90.0; 2])?),
    ])
}

impl Pair {
    pub fn new() -> Result<Self> {
        let (mut world, shapes) = (World::new(), shapes()?);
        let a = world.insert(Body::new(shapes[0].1.clone()).at([300.0, 320.0]))?;
        let b = world.insert(Body::new(shapes[1].1.clone()).pose(Pose::new([640.0, 320.0], 0.7)))?;
        Ok(Self { world, shapes, bodies: [a, b], choices: [0, 1], selected: 1, grip: None })
    }

    fn records(&self) -> [Record<'_>; 2] {
        self.bodies.map(|body| self.world.record(body).expect("neither is ever removed"))
    }

    fn boxes_touch(&self) -> bool {
        let [a, b] = self.records();
        a.bounds().touches(&b.bounds())
    }
}

impl Scene for Pair {
    fn help(&self) -> &'static str {
        "Drag: move   Q, E or wheel: turn   Up, Down: another shape"
    }

    fn status(&self) -> String {
        let ([a, b], [first, second]) = (self.records(), self.choices.map(|choice| self.shapes[choice].0));
        let state = match raak::contact(a.shape(), a.pose(), b.shape(), b.pose()) {
            Some(manifold) => {
                let ([x, y], depth, points) = (manifold.normal(), manifold.depth(), manifold.points().count());
                format!("shapes overlap, normal ({x:.2}, {y:.2}), depth {depth:.1}, points {points}")
            }
            None => {
                let gap = raak::distance(a.shape(), a.pose(), b.shape(), b.pose());
                format!("boxes {}, shapes {gap:.1} apart", if self.boxes_touch() { "touch" } else { "apart" })
            }
        };
        let verb = if self.grip.is_some() { "dragging" } else { "selected:" };
        format!("{first} and {second} ({verb} {}): {state}", [first, second][self.selected])
    }

    fn input(&mut self) -> Result {
        let mouse = view::mouse();
        if is_mouse_button_pressed(MouseButton::Left) && view::STAGE.contains(mouse) {
            let gaps = self.records().map(|body| raak::distance(body.shape(), body.pose(), &Shape::point(), mouse));
            self.selected = usize::from(gaps[1] <= gaps[0]);
            self.grip = Some(Vec2::from(self.records()[self.selected].position()) - mouse);
        }
        self.grip = self.grip.filter(|_| is_mouse_button_down(MouseButton::Left));

        let (body, pose) = (self.bodies[self.selected], self.records()[self.selected].pose());
        let on_stage = |point: Vec2| point.clamp(view::STAGE.point(), view::STAGE.point() + view::STAGE.size());
        let position = self.grip.map_or(pose.position().into(), |grip| on_stage(mouse + grip));
        self.world.set_pose(body, Pose::new(position, pose.angle() + 0.1 * mouse_wheel().1.clamp(-1.0, 1.0)))?;

        if view::up_or_down() != 0 {
            let choice = &mut self.choices[self.selected];
            *choice = (*choice as i32 + view::up_or_down()).rem_euclid(self.shapes.len() as i32) as usize;
            self.world.set_shape(body, self.shapes[*choice].1.clone())?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result {
        let turn = f32::from(is_key_down(KeyCode::E)) - f32::from(is_key_down(KeyCode::Q));
        let (body, pose) = (self.bodies[self.selected], self.records()[self.selected].pose());
        Ok(self.world.set_pose(body, Pose::new(pose.position(), pose.angle() + 2.0 * TICK * turn))?)
    }

    fn draw(&self) {
        let bounds = view::colour(if self.boxes_touch() { LineKind::Bounds } else { LineKind::Cell });
        self.world.draw(Drawing::default().bounds(true), |line| match line.kind() {
            LineKind::Bounds => view::stroke(line.start(), line.end(), 1.0, bounds),
            _ if line.body() == Some(self.bodies[self.selected]) => view::line(line),
            _ => view::stroke(line.start(), line.end(), 2.0, view::TEXT),
        });

        let ([a, b], red) = (self.records(), view::colour(LineKind::Contact));
        let Some(manifold) = raak::contact(a.shape(), a.pose(), b.shape(), b.pose()) else { return };
        let normal = Vec2::from(manifold.normal());
        for point in manifold.points() {
            let (at, half) = (Vec2::from(point.position()), 0.5 * point.depth() * normal);
            let (tip, barb) = (at + half + 50.0 * normal, 10.0 * normal);
            view::stroke(at, tip, 1.5, red);
            draw_triangle(tip + barb, tip + 0.5 * barb.perp(), tip - 0.5 * barb.perp(), red);
            view::stroke(at - half, at + half, 4.0, view::colour(LineKind::Sweep));
            view::dot(at, 4.5, red);
        }
    }
}
