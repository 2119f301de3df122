//! Turns what a reader finds, in the editor's pixels, into bodies. The world is touched only once all of them exist.

mod figure;
mod grid;
mod picture;

pub(crate) use figure::{Figure, Form};
pub(crate) use grid::{Chunk, Grid, Look};
pub(crate) use picture::{Picture, Stamp};

use crate::error::{Result, invalid, past_limit, refused};
use crate::item::Tag;
use crate::limits::Allowance;
use crate::role::Kind;
use crate::{Area, Item, Layer, Level, Role};
use raak::{Body, MAX_BODIES, MAX_COORDINATE, Pose, Shape, World};
use std::sync::Arc;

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
}

pub(crate) struct Builder<'a> {
    pub placement: Placement,
    cells: Allowance,
    points: Allowance,
    span: Allowance,
    roles: &'a dyn Fn(&Item) -> Role,
    level: Level,
    /// Each with the items that it stands for.
    bodies: Vec<(Body, Vec<usize>)>,
}

impl<'a> Builder<'a> {
    pub fn new(placement: Placement, roles: &'a dyn Fn(&Item) -> Role) -> Result<Self> {
        let Placement { scale, offset, .. } = placement;
        if !(scale > 0.0 && scale <= MAX_COORDINATE) {
            return Err(invalid(format_args!("the loader's scale is {scale:?}; use a number above 0, up to 1e9")));
        }
        if !offset.iter().all(|value| value.abs() <= MAX_COORDINATE) {
            return Err(invalid(format_args!("the loader's offset is {offset:?}; use coordinates within ±1e9")));
        }
        let (cells, points, span) = (Allowance::cells(), Allowance::points(), Allowance::span());
        Ok(Self { placement, cells, points, span, roles, level: Level::default(), bodies: Vec::new() })
    }

    pub fn add_area(&mut self, area: Area) -> Arc<Area> {
        let area = Arc::new(area);
        self.level.areas.push(area.clone());
        area
    }

    pub fn add_layer(&mut self, layer: &Arc<Layer>) {
        self.level.layers.push(layer.clone());
    }

    /// `is_solid` is the format's default.
    pub fn add_object(&mut self, layer: &Arc<Layer>, tag: Tag, figure: &Figure, is_solid: bool) -> Result<()> {
        self.points.spend(figure.weight())?;
        let (placement, is_marker) = (self.placement, matches!(figure.form, Form::Marker));
        let shape = figure.shape().and_then(|shape| shape.scaled(placement.factors()));
        let mut item = Item {
            pose: Pose::new(placement.point(figure.centre())?, figure.radians() * placement.down()),
            anchor: placement.point(figure.anchor)?,
            size: figure.size.map(|side| side as f32 * placement.scale),
            shape: shape.as_ref().ok().cloned(),
            points: figure.points().map(|point| placement.point(point)).collect::<Result<_>>()?,
            ..Self::item(layer, tag, is_solid)?
        };
        if is_marker {
            item.role = Role::NONE;
        }
        item.role = (self.roles)(&item);
        if item.role.kind != Kind::None && !is_marker {
            let shape = shape.map_err(|error| refused(figure.fault_in_place().unwrap_or(error)))?;
            let mut body = body_for(item.role, shape).pose(item.pose);
            if item.role.kind == Kind::OneWay {
                body = body.one_way([0.0, -placement.down()]);
            }
            self.bodies.push((body, vec![self.level.items.len()]));
        }
        self.level.items.push(item);
        Ok(())
    }

    /// An item with its default role, and no place yet.
    fn item(layer: &Arc<Layer>, tag: Tag, is_solid: bool) -> Result<Item> {
        let asked = Role::asked_by(&tag.properties)?.or(Role::asked_by(&layer.properties)?);
        Ok(Item {
            tag,
            layer: layer.clone(),
            role: asked.unwrap_or(if is_solid { Role::SOLID } else { Role::NONE }),
            body: None,
            cells: 0,
            pose: Pose::IDENTITY,
            anchor: [0.0; 2],
            size: [0.0; 2],
            shape: None,
            points: Vec::new(),
        })
    }

    pub fn finish(self, world: &mut World) -> Result<Level> {
        let Self { mut level, bodies, .. } = self;
        if world.len() + bodies.len() > MAX_BODIES {
            let count = bodies.len();
            return Err(past_limit(format_args!("its {count} bodies would take the world past {MAX_BODIES}")));
        }
        for (body, items) in bodies {
            let id = world.insert(body).map_err(refused).inspect_err(|_| level.unload(world))?;
            level.bodies.push(id);
            for index in items {
                let item = &mut level.items[index];
                item.body = Some(id);
                level.by_body.insert((id, item.tile().filter(|_| item.cells > 0).map(u64::from)), index);
            }
        }
        Ok(level)
    }
}

fn body_for(role: Role, shape: Shape) -> Body {
    let body = Body::fixed(shape).layers(role.layers.unwrap_or_default()).user_data(role.user_data);
    if role.kind == Kind::Sensor { body.sensor() } else { body }
}
