//! The world as lines, for any renderer.

mod svg;

use crate::bodies::{Collider, Flags};
use crate::{BodyId, Space, World};
use alloc::vec::Vec;
use raak_narrow::internal::{Aabb, Vector};

/// What to draw. By default that is the shapes and the contacts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drawing {
    shapes: bool,
    contacts: bool,
    bounds: bool,
    cells: bool,
    sweeps: bool,
    y_down: bool,
}

impl Default for Drawing {
    fn default() -> Self {
        Self { shapes: true, contacts: true, bounds: false, cells: false, sweeps: false, y_down: false }
    }
}

impl Drawing {
    /// Each enabled body's shape and zones.
    #[must_use]
    pub const fn shapes(self, shapes: bool) -> Self {
        Self { shapes, ..self }
    }

    /// A cross and a normal at each point of the last step's contacts.
    #[must_use]
    pub const fn contacts(self, contacts: bool) -> Self {
        Self { contacts, ..self }
    }

    /// The box around each enabled body, with its zones and margin.
    #[must_use]
    pub const fn bounds(self, bounds: bool) -> Self {
        Self { bounds, ..self }
    }

    /// The grid's occupied cells as of the last step. A body is in the cell of its lower corner.
    #[must_use]
    pub const fn cells(self, cells: bool) -> Self {
        Self { cells, ..self }
    }

    /// The way that each swept or fast body took in the last step, and has taken since.
    #[must_use]
    pub const fn sweeps(self, sweeps: bool) -> Self {
        Self { sweeps, ..self }
    }

    /// Whether +y points down in an SVG. Lines are in world space either way.
    #[must_use]
    pub const fn y_down(self, y_down: bool) -> Self {
        Self { y_down, ..self }
    }
}

/// What a [`Line`] is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineKind {
    /// The shape of a body that is neither fixed nor a sensor.
    Moving,
    /// The shape of a fixed body.
    Fixed,
    /// A sensor's shape.
    Sensor,
    /// A zone that a body carries.
    Zone,
    /// A body's bounding box.
    Bounds,
    /// An occupied cell.
    Cell,
    /// A contact's point or normal.
    Contact,
    /// A swept body's way.
    Sweep,
}

impl LineKind {
    /// A suggested colour, as sRGB, that shows on both dark and light.
    pub const fn rgb(self) -> [u8; 3] {
        match self {
            Self::Moving => [0x3b, 0x9c, 0xff],
            Self::Fixed => [0x8b, 0x95, 0xa5],
            Self::Sensor => [0x2f, 0xb8, 0x6e],
            Self::Zone => [0xb5, 0x6e, 0xf0],
            Self::Bounds => [0xc9, 0xa2, 0x27],
            Self::Cell => [0x4a, 0x5a, 0x60],
            Self::Contact => [0xff, 0x45, 0x4f],
            Self::Sweep => [0xff, 0x8a, 0x2b],
        }
    }
}

/// One line of a drawing, in world space. A point is a line of no length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line<D: Space> {
    ends: [D::Vector; 2],
    kind: LineKind,
    body: Option<BodyId>,
}

impl<D: Space> Line<D> {
    /// Where it starts.
    pub fn start(&self) -> D::Array {
        self.ends[0].into()
    }

    /// Where it ends.
    pub fn end(&self) -> D::Array {
        self.ends[1].into()
    }

    /// What it is part of.
    pub fn kind(&self) -> LineKind {
        self.kind
    }

    /// The body whose shape, zone or bounds it shows.
    pub fn body(&self) -> Option<BodyId> {
        self.body
    }
}

/// # Debug drawing
impl<D: Space> World<D> {
    /// Gives the world to a callback as lines, back to front.
    pub fn draw(&self, drawing: Drawing, mut each: impl FnMut(Line<D>)) {
        let mut line = |kind, body, from, to| each(Line { ends: [from, to], kind, body });
        if drawing.cells {
            let mut cells: Vec<_> = self.grid.boxes().map(|(_, cell)| cell).collect();
            let numbers = |[min, max]: &[D::Array; 2]| [min, max].map(|corner| D::pose_bits(&D::Pose::from(*corner)));
            cells.sort_unstable_by_key(numbers);
            cells.dedup();
            for [min, max] in cells {
                edges(Aabb { min: min.into(), max: max.into() }, |from, to| line(LineKind::Cell, None, from, to));
            }
        }
        for slot in self.bodies.slots().filter(|&slot| self.bodies.flags(slot).is_active()) {
            let body = Some(self.bodies.id(slot));
            if drawing.bounds {
                edges(self.bodies.bounds(slot), |from, to| line(LineKind::Bounds, body, from, to));
            }
            if drawing.shapes {
                self.bodies.for_each_collider(slot, |collider| {
                    D::trace(collider.placed, &mut |from, to| line(self.kind_of(collider), body, from, to));
                });
            }
            if drawing.sweeps && self.bodies.has(slot, Flags::SWEEPS) && self.bodies.has(slot, Flags::MOVED) {
                self.bodies
                    .path(slot)
                    .legs()
                    .for_each(|[from, to]| line(LineKind::Sweep, None, from.position, to.position));
            }
        }
        if drawing.sweeps {
            self.workspace.ways.iter().for_each(|&[from, to]| line(LineKind::Sweep, None, from, to));
        }
        for contact in self.contacts().filter(|_| drawing.contacts) {
            let [a, b] = contact.slots.map(|slot| D::reach(self.bodies.form(slot).shape));
            // A point, or a body that is gone, has no size to go by, and the other may be a whole level.
            let (size, normal) =
                (if a.min(b) > 0.0 { 0.5 * a.min(b) } else { 0.02 * a.max(b) }, contact.manifold.normal);
            for point in contact.points().map(|point| D::Vector::from(point.position())) {
                line(LineKind::Contact, None, point, point + normal * size);
                for arm in (0..D::Vector::AXES).map(|k| D::Vector::unit(k) * (0.2 * size)) {
                    line(LineKind::Contact, None, point - arm, point + arm);
                }
            }
        }
    }

    fn kind_of(&self, collider: &Collider<'_, D>) -> LineKind {
        match (collider.is_carried, collider.is_sensor, self.bodies.has(collider.slot, Flags::FIXED)) {
            (true, _, _) => LineKind::Zone,
            (_, true, _) => LineKind::Sensor,
            (_, _, true) => LineKind::Fixed,
            _ => LineKind::Moving,
        }
    }
}

fn edges<V: Vector>(bounds: Aabb<V>, mut line: impl FnMut(V, V)) {
    let corner = |bits: usize| V::from_fn(|k| if bits >> k & 1 == 1 { bounds.max[k] } else { bounds.min[k] });
    for bits in 0..1 << V::AXES {
        (0..V::AXES).filter(|k| bits >> k & 1 == 0).for_each(|k| line(corner(bits), corner(bits | 1 << k)));
    }
}
