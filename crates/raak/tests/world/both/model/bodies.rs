//! What the model knows of bodies and contacts.

use super::*;
use std::collections::{BTreeMap, BTreeSet};

/// A body and one of its zones, or its own shape.
pub type Party = (BodyId, Option<u32>);

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub tick: u64,
    pub budget: Option<usize>,
    pub bodies: BTreeMap<BodyId, Entry>,
    pub removed: Vec<BodyId>,
    /// The lower id is first.
    pub exempt: BTreeSet<[BodyId; 2]>,
    pub contacts: BTreeMap<[Party; 2], Row>,
    /// The contacts that fire no events.
    pub silent: BTreeSet<[Party; 2]>,
    pub began: Vec<Row>,
    pub ended: Vec<Row>,
    pub strikes: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub shape: Shape,
    pub pose: Pose,
    pub previous: Pose,
    pub layers: Layers,
    pub user_data: u64,
    pub margin: f32,
    pub events_for: u32,
    pub zones: Vec<ZonePlan>,
    pub is_fixed: bool,
    pub is_sensor: bool,
    pub is_swept: bool,
    pub stops_at_solid: bool,
    pub is_enabled: bool,
    pub is_mirrored: bool,
    pub hits_once: bool,
    pub struck: BTreeSet<BodyId>,
    pub flight: Option<Flight>,
    /// With its tick.
    pub last_hit: Option<(u64, Row)>,
}

#[derive(Clone, Debug)]
pub struct ZonePlan {
    pub tag: u32,
    pub shape: Shape,
    pub offset: Vector,
    pub layers: Option<Layers>,
    pub heading: Option<Vector>,
    pub hits_once: bool,
}

/// A body's own shape or one of its zones, as the two-shape functions take it.
#[derive(Debug)]
pub struct Piece<'a> {
    pub party: Party,
    pub body: &'a Entry,
    pub shape: Shape,
    pub layers: Layers,
    pub hits_once: bool,
    pub moves_the_right_way: bool,
}

/// A contact as plain data.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub key: [Party; 2],
    pub user_data: [u64; 2],
    pub normal: Vector,
    pub points: Vec<(Vector, f32)>,
    pub time: f32,
    pub is_solid: bool,
    /// What the world does not show is kept apart from the comparison.
    pub member_of: Hidden<[u32; 2]>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hidden<T>(pub T);

impl<T> PartialEq for Hidden<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Row {
    pub fn of(contact: Contact) -> Self {
        let points = points_of(contact.points());
        assert_eq!((contact.point(), contact.depth()), points[0]);
        Self {
            key: [(contact.a(), contact.zone_a()), (contact.b(), contact.zone_b())],
            user_data: [contact.user_data_a(), contact.user_data_b()],
            normal: contact.normal(),
            points,
            time: contact.time(),
            is_solid: contact.is_solid(),
            member_of: Hidden::default(),
        }
    }

    pub fn flipped(&self) -> Self {
        let mut row = Self { normal: self.normal.map(|x| -x), ..self.clone() };
        row.key.reverse();
        row.user_data.reverse();
        row.member_of.0.reverse();
        row
    }

    pub fn facing(&self, id: BodyId) -> Option<Self> {
        let side = self.key.iter().position(|party| party.0 == id)?;
        Some(if side == 0 { self.clone() } else { self.flipped() })
    }
}

pub fn points_of(points: Points) -> Vec<(Vector, f32)> {
    points.map(|point| (point.position(), point.depth())).collect()
}

pub fn sorted<T: Ord>(mut two: [T; 2]) -> [T; 2] {
    two.sort();
    two
}

impl Entry {
    pub fn new(shape: Shape, pose: Pose) -> Self {
        Self {
            shape,
            pose,
            previous: pose,
            layers: Layers::default(),
            user_data: 0,
            margin: 0.0,
            events_for: u32::MAX,
            zones: Vec::new(),
            is_fixed: false,
            is_sensor: false,
            is_swept: false,
            stops_at_solid: false,
            is_enabled: true,
            is_mirrored: false,
            hits_once: false,
            struck: BTreeSet::new(),
            flight: None,
            last_hit: None,
        }
    }

    pub fn to_body(&self) -> Body {
        let body = if self.is_fixed { Body::fixed(self.shape.clone()) } else { Body::new(self.shape.clone()) };
        let body = body.pose(self.pose).layers(self.layers).user_data(self.user_data).margin(self.margin);
        let traits = [
            (self.is_sensor, Body::sensor as fn(Body) -> Body),
            (self.is_swept, if self.stops_at_solid { Body::swept_to_first_solid } else { Body::swept }),
            (!self.is_enabled, Body::disabled),
            (self.is_mirrored, Body::mirrored),
            (self.hits_once, Body::hit_once),
        ];
        let body = traits.into_iter().filter(|(is_on, _)| *is_on).fold(body, |body, (_, with)| with(body));
        body.events_for(self.events_for).zones(&to_zones(&self.zones))
    }

    pub fn motion(&self) -> Vector {
        minus(self.pose.position(), self.previous.position())
    }

    pub fn facing(&self, shape: &Shape) -> Shape {
        if self.is_mirrored { shape.mirrored() } else { shape.clone() }
    }

    fn pieces(&self, id: BodyId) -> impl Iterator<Item = Piece<'_>> {
        let own = move |shape: &Shape| Piece {
            party: (id, None),
            body: self,
            shape: self.facing(shape),
            layers: self.layers,
            hits_once: self.hits_once,
            moves_the_right_way: true,
        };
        let is_along = |mut heading: Vector| {
            heading[0] *= if self.is_mirrored { -1.0 } else { 1.0 };
            dot(moved_to(self.pose, [0.0; AXES]).to_world(heading), self.motion()) > 0.0
        };
        std::iter::once(own(&self.shape)).chain(self.zones.iter().map(move |zone| Piece {
            party: (id, Some(zone.tag)),
            layers: zone.layers.unwrap_or(self.layers),
            hits_once: self.hits_once || zone.hits_once,
            moves_the_right_way: zone.heading.is_none_or(is_along),
            ..own(&zone.shape.offset(zone.offset).unwrap())
        }))
    }
}

pub fn to_zones(plans: &[ZonePlan]) -> Zones {
    let zone = |plan: &ZonePlan| {
        let zone = Zone::new(plan.tag, plan.shape.clone()).pose(plan.offset);
        let zone = plan.layers.into_iter().fold(zone, Zone::layers);
        let zone = plan.heading.into_iter().fold(zone, Zone::only_moving);
        if plan.hits_once { zone.hit_once() } else { zone }
    };
    Zones::new(plans.iter().map(zone)).unwrap()
}

impl Piece<'_> {
    pub fn is_solid(&self) -> bool {
        !self.body.is_sensor && self.party.1.is_none()
    }
}

impl Model {
    /// Of every enabled body, ascending by id.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        self.bodies.iter().filter(|(_, body)| body.is_enabled).flat_map(|(&id, body)| body.pieces(id)).collect()
    }

    pub fn any_body(&self, rng: &mut Rng) -> Option<BodyId> {
        self.bodies.keys().nth(rng.usize(..self.bodies.len().max(1))).copied()
    }

    pub fn may_meet(&self, a: BodyId, b: BodyId) -> bool {
        a != b && !self.exempt.contains(&sorted([a, b]))
    }
}
