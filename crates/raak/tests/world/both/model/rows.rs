//! Contacts as plain data.

use super::*;

/// A body and one of its zones, or its own shape.
pub type Party = (BodyId, Option<u32>);
pub type Key = [Party; 2];

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub key: Key,
    pub user_data: [u64; 2],
    pub geometry: Geometry,
    pub time: f32,
    pub is_solid: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    pub normal: Vector,
    /// With their depths, the deepest first.
    pub points: Vec<(Vector, f32)>,
}

/// A row, and what the world does not show of it.
#[derive(Clone, Debug)]
pub struct Known {
    pub row: Row,
    pub member_of: [u32; 2],
    pub hits_once: [bool; 2],
    /// Whether each side wanted events when it began.
    pub wanted: [bool; 2],
    /// Whether it is a sweep's first touch or a mover's passing hit.
    pub is_passing: Maybe,
}

impl Geometry {
    pub fn of(manifold: Manifold) -> Self {
        Self::new(manifold.normal(), manifold.points())
    }

    fn new(normal: Vector, points: Points) -> Self {
        Self { normal, points: points.map(|point| (point.position(), point.depth())).collect() }
    }

    /// A hit's normal points the other way.
    pub fn of_hit(normal: Vector, point: Vector) -> Self {
        Self { normal: times(normal, -1.0), points: vec![(point, 0.0)] }
    }

    pub fn point(&self) -> Vector {
        self.points[0].0
    }

    pub fn depth(&self) -> f32 {
        self.points[0].1
    }

    pub fn flipped(&self) -> Self {
        Self { normal: times(self.normal, -1.0), ..self.clone() }
    }

    pub fn shift(&mut self, origin: Vector) {
        self.points.iter_mut().for_each(|(point, _)| *point = minus(*point, origin));
    }
}

impl Row {
    pub fn of(contact: Contact) -> Self {
        let geometry = Geometry::new(contact.normal(), contact.points());
        assert_eq!((contact.point(), contact.depth()), geometry.points[0]);
        Self {
            key: key_of(&contact),
            user_data: [contact.user_data_a(), contact.user_data_b()],
            geometry,
            time: contact.time(),
            is_solid: contact.is_solid(),
        }
    }

    pub fn flipped(&self) -> Self {
        let (key, user_data) = (swapped(self.key), swapped(self.user_data));
        Self { key, user_data, geometry: self.geometry.flipped(), ..*self }
    }
}

impl Known {
    pub fn flipped(&self) -> Self {
        let [hits_once, wanted] = [self.hits_once, self.wanted].map(swapped);
        Self { row: self.row.flipped(), member_of: swapped(self.member_of), hits_once, wanted, ..*self }
    }

    pub fn facing(&self, id: BodyId) -> Option<Self> {
        let side = self.row.key.iter().position(|party| party.0 == id)?;
        Some(if side == 0 { self.clone() } else { self.flipped() })
    }

    pub fn has_events(&self) -> bool {
        self.wanted != [false; 2]
    }
}

pub fn key_of(contact: &Contact) -> Key {
    [(contact.a(), contact.zone_a()), (contact.b(), contact.zone_b())]
}

pub fn sorted<T: Ord>(mut two: [T; 2]) -> [T; 2] {
    two.sort();
    two
}

fn swapped<T>([a, b]: [T; 2]) -> [T; 2] {
    [b, a]
}
