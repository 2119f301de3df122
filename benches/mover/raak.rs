use crate::Engine;
use crate::level::{COLUMNS, Form, Ground, HALF_HEIGHT, HALF_WIDTH, Level, ROWS};
use raak::{Body, BodyId, Error, Layers, Mover, Shape, Tile, TileKind, World};

pub struct Raak {
    world: World,
    characters: Vec<BodyId>,
    mover: Mover,
}

impl Raak {
    pub fn new(level: &Level, ground: Ground, form: Form) -> Self {
        Self::build(level, ground, form).expect("a valid level")
    }

    fn build(level: &Level, ground: Ground, form: Form) -> Result<Self, Error> {
        let mut world = World::new();
        match ground {
            Ground::Map => {
                let tiles: Vec<_> = level.solid.iter().map(|&is| if is { Tile::new(0) } else { Tile::EMPTY }).collect();
                world.insert(Body::fixed(Shape::tile_map([COLUMNS, ROWS], [1.0; 2], &[TileKind::full()], &tiles)?))?;
            }
            Ground::Boxes => {
                for cell in level.cells() {
                    world.insert(Body::fixed(Shape::rect(1.0, 1.0)?).at(cell.map(|k| k as f32 + 0.5)))?;
                }
            }
        }
        let shape = match form {
            Form::Box => Shape::rect(2.0 * HALF_WIDTH, 2.0 * HALF_HEIGHT)?,
            Form::Capsule => {
                Shape::capsule([0.0, HALF_WIDTH - HALF_HEIGHT], [0.0, HALF_HEIGHT - HALF_WIDTH], HALF_WIDTH)?
            }
        };
        let insert = |&start| world.insert(Body::new(shape.clone()).at(start).layers(Layers::new(2, 1)));
        let characters = level.starts.iter().map(insert).collect::<Result<_, _>>()?;
        Ok(Self { world, characters, mover: Mover::default() })
    }
}

impl Engine for Raak {
    fn walk(&mut self, character: usize, delta: [f32; 2]) -> ([f32; 2], bool) {
        let moved = self.world.move_and_slide(self.characters[character], delta, &self.mover).expect("a valid move");
        (moved.position(), moved.is_grounded())
    }

    fn step(&mut self) {
        self.world.step();
    }
}
