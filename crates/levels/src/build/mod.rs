//! Turns what a reader finds, in the editor's pixels, into bodies. The world is touched only once all of them exist.

mod batches;
mod built;
mod cells;
mod figure;
mod floors;
mod grid;
mod layout;
mod object;
mod picture;
mod polygon;

pub(crate) use built::Skew;
pub(crate) use cells::{Cells, Chunk};
pub(crate) use figure::{Figure, Form};
pub(crate) use grid::{Grid, Look};
pub(crate) use layout::{Layout, Orientation};
pub(crate) use object::Part;
pub(crate) use picture::{Picture, Stamp};
pub(crate) use polygon::Path;

use crate::error::{Result, invalid, listed, past_limit, refused};
use crate::note::Log;
use crate::role::{Kind, Nature};
use crate::tag::Tag;
use crate::{Area, Item, Layer, Level, Reason, Role};
use raak::{Body, MAX_BODIES, MAX_COORDINATE, Pose, Shape, World};
use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) type Roles<'a> = dyn Fn(&Item) -> Role + Send + Sync + 'a;

/// From the editor's pixels, where +y is down, to the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub scale: f32,
    pub offset: [f32; 2],
    pub y_down: bool,
}

impl Placement {
    pub fn point(&self, pixel: [f64; 2]) -> Result<[f32; 2]> {
        let point = [0, 1].map(|k| (f64::from(self.offset[k]) + pixel[k] * f64::from(self.factors()[k])) as f32);
        if point.iter().all(|value| value.abs() <= MAX_COORDINATE) {
            return Ok(point);
        }
        let [x, y] = pixel;
        Err(past_limit(format_args!("pixel ({x:?}, {y:?}) lands past ±{MAX_COORDINATE:e}; move it nearer the origin")))
    }

    /// The least and greatest corners of a rectangle.
    pub fn corners(&self, top_left: [f64; 2], size: [f64; 2]) -> Result<[[f32; 2]; 2]> {
        let (a, b) = (self.point(top_left)?, self.point([0, 1].map(|k| top_left[k] + size[k]))?);
        Ok([[0, 1].map(|k| a[k].min(b[k])), [0, 1].map(|k| a[k].max(b[k]))])
    }

    fn down(&self) -> f32 {
        if self.y_down { 1.0 } else { -1.0 }
    }

    fn factors(&self) -> [f32; 2] {
        [self.scale, self.scale * self.down()]
    }

    fn body(&self, role: Role, shape: Shape) -> Body {
        let body = Body::fixed(shape).layers(role.layers.unwrap_or_default()).user_data(role.user_data);
        match role.kind {
            Kind::Sensor => body.sensor(),
            Kind::OneWay => body.one_way([0.0, -self.down()]),
            _ => body,
        }
    }
}

/// A body that is yet to be inserted.
struct Pending {
    body: Body,
    /// For each kind of a tile map or part of a compound, or one for the whole.
    items: Vec<usize>,
}

pub(crate) struct Builder<'a> {
    pub placement: Placement,
    pub log: &'a Log,
    roles: Option<&'a Roles<'a>>,
    level: Level,
    bodies: Vec<Pending>,
    /// Bodies, each with an object that it belongs to though it names only that object's shapes.
    also_of: Vec<(usize, usize)>,
}

impl<'a> Builder<'a> {
    pub fn new(placement: Placement, roles: Option<&'a Roles<'a>>, log: &'a Log) -> Result<Self> {
        let Placement { scale, offset, .. } = placement;
        if !(scale > 0.0 && scale <= MAX_COORDINATE) {
            return Err(invalid(format_args!("the loader's scale is {scale:?}; use a number above 0, up to 1e9")));
        }
        if !offset.iter().all(|value| value.abs() <= MAX_COORDINATE) {
            return Err(invalid(format_args!("the loader's offset is {offset:?}; use coordinates within ±1e9")));
        }
        Ok(Self { placement, log, roles, level: Level::default(), bodies: Vec::new(), also_of: Vec::new() })
    }

    pub fn add_area(&mut self, area: Area) -> Result<Arc<Area>> {
        self.log.budget.areas.spend(1)?;
        let area = Arc::new(area);
        self.level.areas.push(area.clone());
        Ok(area)
    }

    pub fn add_layer(&mut self, layer: &Arc<Layer>) {
        self.level.layers.push(layer.clone());
    }

    /// An item with its default role, and no place yet.
    fn item(layer: &Arc<Layer>, tag: Tag, nature: Nature) -> Result<Item> {
        let (role, reason) = Role::by_default(&tag, layer, nature)?;
        Ok(Item {
            tag,
            layer: layer.clone(),
            role,
            reason,
            is_part: false,
            body: None,
            cells: 0,
            pose: Pose::IDENTITY,
            anchor: [0.0; 2],
            size: [0.0; 2],
            shape: None,
            points: Vec::new(),
        })
    }

    fn choose_role(&mut self, index: usize) {
        let item = &mut self.level.items[index];
        if let Some(role) = self.roles.map(|choose| choose(item)).filter(|&role| role != item.role) {
            (item.role, item.reason) = (role, Reason::GAME);
        }
    }

    /// `hash` is of the files and the settings.
    pub fn finish(self, world: &mut World, hash: u32) -> Result<Level> {
        let Self { mut level, bodies, also_of, roles, .. } = self;
        if bodies.is_empty() && roles.is_none() {
            let mut seen = BTreeSet::new();
            let layers = listed(level.layers().map(Layer::name).filter(|name| seen.insert(*name)));
            let layers = if layers.is_empty() { "it has no layers".into() } else { format!("its layers are {layers}") };
            return Err(invalid(format_args!(
                "nothing in it collides; {layers}. Put a word such as Collision in a layer's name, give it the \
                 property raak = solid, or choose with `Loader::roles`"
            )));
        }
        if world.len() + bodies.len() > MAX_BODIES {
            let count = bodies.len();
            return Err(past_limit(format_args!("its {count} bodies would take the world past {MAX_BODIES}")));
        }
        level.mark = world.new_mark(hash);
        for Pending { body, items } in bodies {
            level.insert(world, body, items).map_err(refused).inspect_err(|_| level.unload(world))?;
        }
        for (body, item) in also_of {
            level.items[item].body.get_or_insert(level.bodies[body]);
        }
        Ok(level)
    }
}
