//! The colliding tiles of a layer to bodies: tile maps, and compounds for what a tile map cannot hold.

use super::built::{Built, narrow};
use super::cells::{Cells, cell_label};
use super::{Layout, Pending, Placement, Stamp};
use crate::error::{Result, refused};
use crate::limits::check_span;
use crate::note::Log;
use crate::role::Kind;
use crate::{Item, Role};
use raak::{Pose, Shape, Tile, TileKind};
use std::collections::BTreeMap;

/// A kind is stored in eight orientations, which counts against the limit on points.
const KIND_WEIGHT: u64 = 8;
/// What a tile map and a compound hold, with room for curves that become more edges than their weight.
const MAX_KINDS: usize = 8191;
const MAX_KIND_WEIGHT: u64 = 800;
const MAX_MAP_WEIGHT: u64 = 100_000;
const MAX_OVERHANG: f64 = 15.99;
const MAX_COMPOUND_WEIGHT: u64 = 1 << 17;
/// Sensors are told apart by this many bytes of their names and classes, which every comparison reads.
const TELLING_BYTES: usize = 256;

/// An item that collides, as one value of a cell draws it.
pub(super) struct Face {
    pub item: usize,
    pub stamp: Option<(Stamp, [f64; 2])>,
}

/// What the tiles of one body have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a> {
    /// Tells one sensor from another, so that going from water onto spikes begins a contact; `None` if it blocks.
    sensor: Option<([&'a [u8]; 2], u32)>,
    layers: [u32; 2],
    user_data: u64,
    /// A cell is one-way as a whole, so the one-way shapes of a tile that also has solid ones need another body.
    is_apart: bool,
}

impl<'a> Key<'a> {
    fn of(item: &'a Item) -> Self {
        let Role { kind, layers, user_data } = item.role;
        let labels = [item.class(), item.name()].map(|label| &label.as_bytes()[..label.len().min(TELLING_BYTES)]);
        let sensor = (kind == Kind::Sensor).then(|| match user_data {
            0 if item.class().is_empty() && item.name().is_empty() => (labels, item.tile().unwrap_or(0)),
            0 => (labels, 0),
            _ => Default::default(),
        });
        Self { sensor, layers: layers.unwrap_or_default().into(), user_data, is_apart: false }
    }
}

#[derive(Default)]
struct Batch {
    kinds: Vec<TileKind>,
    /// For each kind, its item and whether it is the whole of its box.
    owners: Vec<(usize, bool)>,
    weight: u64,
    map: Option<Shape>,
    /// What is not in the map, in its frame, with the items. The one-way tiles come second.
    loose: [Vec<(Built, usize)>; 2],
}

/// What a value puts in one batch, around the middle of its box of the lattice.
struct Piece {
    batch: usize,
    item: usize,
    built: Built,
    kind: Option<u32>,
}

pub(super) struct Batches<'a> {
    layout: Layout,
    /// The part of the lattice that the layer is in.
    first: [i64; 2],
    counts: [u32; 2],
    items: &'a [Item],
    log: &'a Log,
    all: Vec<Batch>,
    by_key: BTreeMap<Key<'a>, usize>,
}

impl<'a> Batches<'a> {
    pub fn new(layout: Layout, first: [i64; 2], counts: [u64; 2], items: &'a [Item], log: &'a Log) -> Result<Self> {
        check_span(counts)?;
        let counts = counts.map(|count| count as u32);
        Ok(Self { layout, first, counts, items, log, all: Vec::new(), by_key: BTreeMap::new() })
    }

    pub fn build(
        mut self,
        cells: &Cells<'_>,
        faces_of: &BTreeMap<u32, Vec<Face>>,
        placement: Placement,
        corner: [f32; 2],
    ) -> Result<Vec<Pending>> {
        let (layout, log, mut uses) = (self.layout, self.log, BTreeMap::new());
        cells.visit(|place, value| {
            let key = (value, layout.site(place).1);
            if !uses.contains_key(&key)
                && let Some(faces) = faces_of.get(&value)
            {
                let weight = |face: &Face| face.stamp.as_ref().map_or(4, |(stamp, _)| stamp.weight());
                log.budget.points.spend(faces.iter().map(weight).sum::<u64>().saturating_mul(KIND_WEIGHT))?;
                uses.insert(key, (place, Vec::new()));
            }
            Ok(())
        })?;
        for ((value, shift), (place, pieces)) in &mut uses {
            let faces = &faces_of[value];
            let tile = self.items[faces[0].item].tile().unwrap_or(0);
            *pieces = log.at(|| format!("{}: tile {tile}", cell_label(*place)), || self.pieces(faces, *shift))?;
        }
        for batch in self.all.iter_mut().filter(|batch| !batch.kinds.is_empty()) {
            batch.map = Some(Shape::tile_map(self.counts, narrow(layout.pitch()), &batch.kinds, &[]).map_err(refused)?);
        }
        let may_stack = layout.is_off_lattice() || matches!(cells, Cells::Listed { .. });
        cells.visit(|place, value| {
            let (site, shift) = layout.site(place);
            let cell = [0, 1].map(|k| (site[k] - self.first[k]) as u32);
            let pieces = uses.get(&(value, shift)).map_or(&[][..], |(_, pieces)| pieces);
            pieces.iter().try_for_each(|piece| self.put(piece, cell, may_stack))
        })?;
        self.into_bodies(placement, corner)
    }

    fn pieces(&mut self, faces: &[Face], shift: [i64; 2]) -> Result<Vec<Piece>> {
        let (items, mut groups) = (self.items, BTreeMap::new());
        for face in faces {
            let item = &items[face.item];
            let group = groups.entry((Key::of(item), item.role.kind)).or_insert((face.item, Vec::new()));
            group.1.extend(self.shape_of(face, shift)?);
        }
        let (mut pieces, mut earlier) = (Vec::new(), None);
        for ((key, _), (item, shapes)) in groups {
            let Some(built) = Built::join(shapes)? else { continue };
            let key = Key { is_apart: earlier.replace(key) == Some(key), ..key };
            let batch = *self.by_key.entry(key).or_insert(self.all.len());
            if batch == self.all.len() {
                self.all.push(Batch::default());
            }
            let is_full = faces[0].stamp.is_none() && self.layout.cell_shape().is_none();
            pieces.push(Piece { kind: self.add_kind(batch, item, &built, is_full)?, batch, item, built });
        }
        Ok(pieces)
    }

    /// Flips are built into the shape, so that a one-way tile blocks from above however it is drawn.
    fn shape_of(&self, face: &Face, shift: [i64; 2]) -> Result<Option<Built>> {
        let (cell, pitch) = (self.layout.cell_box(), self.layout.pitch());
        let (built, size) = match &face.stamp {
            Some((stamp, size)) => {
                let built = stamp.shape(*size, self.log)?;
                let grown = built.as_ref().map_or(0, |built| built.weight.saturating_sub(stamp.weight()));
                self.log.budget.points.spend(grown * KIND_WEIGHT)?;
                (built, *size)
            }
            None => {
                let shape = self.layout.cell_shape().unwrap_or_else(|| Shape::rect(cell[0] as f32, cell[1] as f32));
                (Some(Built { shape: shape.map_err(refused)?, weight: 6 }), cell)
            }
        };
        let middle = [0.5 * size[0], cell[1] - 0.5 * size[1]];
        let offset = narrow([0, 1].map(|k| shift[k] as f64 + middle[k] - 0.5 * pitch[k]));
        built.map(|built| built.map(|shape| shape.offset(offset))).transpose()
    }

    /// `None` if the batch's tile map has no room for it.
    fn add_kind(&mut self, batch: usize, item: usize, built: &Built, is_full: bool) -> Result<Option<u32>> {
        let (batch, bounds, pitch) = (&mut self.all[batch], built.shape.bounds(Pose::IDENTITY), self.layout.pitch());
        let is_near = |k: usize| f64::from(bounds.max()[k].max(-bounds.min()[k])) <= (0.5 + MAX_OVERHANG) * pitch[k];
        let has_room = batch.kinds.len() < MAX_KINDS && batch.weight + built.weight <= MAX_MAP_WEIGHT;
        if !(has_room && built.weight <= MAX_KIND_WEIGHT && is_near(0) && is_near(1)) {
            return Ok(None);
        }
        if batch.kinds.is_empty() {
            self.log
                .budget
                .span
                .spend(self.counts.map(|count| u64::from(count.next_multiple_of(32))).iter().product())?;
        }
        let kind = if is_full { TileKind::full() } else { TileKind::new(built.shape.clone()) };
        let kind = if self.items[item].role.kind == Kind::OneWay { kind.one_way([0.0, -1.0]) } else { kind };
        batch.kinds.push(kind.value(self.items[item].tile().unwrap_or(0).into()));
        batch.owners.push((item, is_full));
        batch.weight += built.weight;
        Ok(Some(batch.kinds.len() as u32 - 1))
    }

    fn put(&mut self, piece: &Piece, cell: [u32; 2], may_stack: bool) -> Result<()> {
        let (batch, role) = (&mut self.all[piece.batch], self.items[piece.item].role);
        if let (Some(kind), Some(map)) = (piece.kind, &mut batch.map) {
            let hides = |under: u32| {
                let [(item, was_full), (_, is_full)] = [under, kind].map(|kind| batch.owners[kind as usize]);
                under == kind || (was_full && is_full && self.items[item].role.kind == role.kind)
            };
            if !may_stack || map.tile(cell).and_then(Tile::kind).is_none_or(hides) {
                return map.set_tile(cell, Tile::new(kind)).map_err(refused);
            }
        }
        self.log.budget.points.spend(piece.built.weight.max(4))?;
        let middle = narrow([0, 1].map(|k| (f64::from(cell[k]) + 0.5) * self.layout.pitch()[k]));
        let placed = piece.built.clone().map(|shape| shape.offset(middle))?;
        batch.loose[usize::from(role.kind == Kind::OneWay)].push((placed, piece.item));
        Ok(())
    }

    fn into_bodies(self, placement: Placement, corner: [f32; 2]) -> Result<Vec<Pending>> {
        let mut bodies = Vec::new();
        let mut add = |shape: Shape, role: Role, items: Vec<usize>| {
            // Scaling the whole map keeps the editor's rows, whichever way y points.
            let shape = shape.scaled(placement.factors()).map_err(refused)?;
            bodies.push(Pending { body: placement.body(role, shape).at(corner), items });
            Ok(())
        };
        for Batch { map, owners, loose, .. } in self.all {
            if let Some(map) = map {
                let role = self.items[owners[0].0].role;
                // Its kinds say which of them are one-way.
                let role = if role.kind == Kind::OneWay { Role { kind: Kind::Solid, ..role } } else { role };
                add(map, role, owners.into_iter().map(|(item, _)| item).collect())?;
            }
            for mut tiles in loose.map(|tiles| tiles.into_iter().peekable()) {
                while let Some((first, item)) = tiles.next() {
                    let (mut weight, mut shapes, mut items) = (first.weight.max(2), vec![first], vec![item]);
                    while let Some((next, item)) =
                        tiles.next_if(|(next, _)| weight + next.weight.max(2) <= MAX_COMPOUND_WEIGHT)
                    {
                        weight += next.weight.max(2);
                        shapes.push(next);
                        items.push(item);
                    }
                    Built::join(shapes)?.map_or(Ok(()), |whole| add(whole.shape, self.items[item].role, items))?;
                }
            }
        }
        Ok(bodies)
    }
}
