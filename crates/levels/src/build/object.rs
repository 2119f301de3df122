//! Objects and entities to items and bodies.

use super::built::Built;
use super::{Builder, Figure, Form, Pending, Stamp};
use crate::error::Result;
use crate::role::{Kind, Nature};
use crate::tag::Tag;
use crate::{Item, Layer, Role};
use raak::Pose;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One of several shapes of a tile object. Without a tag, it is the object's own.
pub(crate) struct Part {
    pub tag: Option<Tag>,
    pub stamp: Stamp,
}

impl Builder<'_> {
    pub fn add_object(
        &mut self,
        layer: &Arc<Layer>,
        tag: Tag,
        figure: &Figure,
        nature: Nature,
        parts: impl Iterator<Item = Part>,
    ) -> Result<()> {
        self.log.budget.points.spend(figure.weight())?;
        let (placement, whole, built) = (self.placement, self.level.items.len(), self.in_world(figure));
        self.level.items.push(Item {
            pose: Pose::new(placement.point(figure.centre())?, figure.radians() * placement.down()),
            anchor: placement.point(figure.anchor)?,
            size: figure.size.map(|side| side.abs() as f32 * placement.scale),
            shape: built.clone().ok().flatten().map(|built| built.shape),
            points: figure.points().map(|point| placement.point(point)).collect::<Result<_>>()?,
            ..Self::item(layer, tag, nature)?
        });
        let default = self.level.items[whole].role;
        self.choose_role(whole);

        let mut pieces = Vec::new();
        for Part { tag, stamp } in parts {
            self.log.budget.points.spend(stamp.weight())?;
            let built = self.in_world(&Figure { form: Form::Tile(stamp), ..figure.clone() });
            let item = tag.map_or(Ok(whole), |tag| self.add_part(whole, default, tag, &built))?;
            pieces.push((item, built));
        }
        if pieces.is_empty() && nature != Nature::Text {
            pieces.push((whole, built));
        }
        self.add_bodies(whole, pieces)
    }

    /// An error counts only if the shape turns out to collide.
    fn in_world(&self, figure: &Figure) -> Result<Option<Built>> {
        figure.shape(self.log)?.map(|built| built.map(|shape| shape.scaled(self.placement.factors()))).transpose()
    }

    /// A shape follows what the game chose for its object, unless the map sets it apart. Nothing is left behind of an
    /// object that the game takes out.
    fn add_part(&mut self, whole: usize, default: Role, tag: Tag, built: &Result<Option<Built>>) -> Result<usize> {
        let (whole, index) = (&self.level.items[whole], self.level.items.len());
        let mut part = Self::item(&whole.layer, tag, Nature::TileWithShapes)?;
        if whole.role != default && (part.role == default || whole.role.kind == Kind::None) {
            (part.role, part.reason) = (whole.role, whole.reason);
        }
        let shape = built.clone().ok().flatten().map(|built| built.shape);
        self.level.items.push(Item {
            is_part: true,
            pose: whole.pose,
            anchor: whole.anchor,
            size: whole.size,
            shape,
            ..part
        });
        self.choose_role(index);
        Ok(index)
    }

    /// Shapes that block alike share a body, so that they have no seams. Each sensor has its own.
    fn add_bodies(&mut self, whole: usize, pieces: Vec<(usize, Result<Option<Built>>)>) -> Result<()> {
        let mut groups = BTreeMap::<_, (Vec<Built>, Vec<usize>)>::new();
        for (item, built) in pieces {
            let Role { kind, layers, user_data } = self.level.items[item].role;
            if kind != Kind::None
                && let Some(built) = built?
            {
                let layers = <[u32; 2]>::from(layers.unwrap_or_default());
                let group =
                    groups.entry((kind, layers, user_data, (kind == Kind::Sensor).then_some(item))).or_default();
                group.0.push(built);
                group.1.push(item);
            }
        }
        for (shapes, items) in groups.into_values() {
            let Some(Built { shape, .. }) = Built::join(shapes)? else { continue };
            let Item { role, pose, .. } = self.level.items[items[0]];
            let pending = Pending { body: self.placement.body(role, shape).pose(pose), items };
            // An object all of whose shapes are items still has a body, though no part names it.
            if role == self.level.items[whole].role && !pending.items.contains(&whole) {
                self.also_of.push((self.bodies.len(), whole));
            }
            self.bodies.push(pending);
        }
        Ok(())
    }
}
