//! What the model knows of a world and its bodies.

use super::*;

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub tick: u64,
    pub budget: Option<usize>,
    pub bodies: BTreeMap<BodyId, Entry>,
    pub removed: Vec<BodyId>,
    /// The lower id is first.
    pub exempt: BTreeSet<[BodyId; 2]>,
    pub contacts: BTreeMap<Key, Known>,
    pub began: Vec<Known>,
    pub ended: Vec<Known>,
    pub strikes: Vec<Known>,
    /// By the mover and what it met.
    pub holds: BTreeMap<(BodyId, Party), Hold>,
    /// The `sweeps` of the last step.
    pub drawn: Vec<([Vector; 2], bool)>,
    /// The sum of all shifts.
    pub origin: Vector,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub form: Form,
    pub pose: Pose,
    pub trail: Trail,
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
    pub is_one_way: bool,
    pub hits_once: bool,
    pub struck: BTreeSet<BodyId>,
    pub flight: Option<Flight>,
    /// What its last move ended on, and where that was.
    pub floor: Option<(BodyId, Pose)>,
    /// The tick of its last move.
    pub moved_in: Option<u64>,
    /// With its tick.
    pub last_hit: Option<(u64, Row)>,
}

#[derive(Clone, Debug)]
pub struct ZonePlan {
    pub tag: u32,
    pub form: Form,
    pub offset: Vector,
    pub layers: Option<Layers>,
    pub heading: Option<Vector>,
    pub hits_once: bool,
}

impl Entry {
    pub fn new(form: Form, pose: Pose) -> Self {
        Self {
            trail: Trail::at(pose, &form),
            form,
            pose,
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
            is_one_way: false,
            hits_once: false,
            struck: BTreeSet::new(),
            flight: None,
            floor: None,
            moved_in: None,
            last_hit: None,
        }
    }

    pub fn to_body(&self) -> Body {
        let shape = self.form.shape.clone();
        let body = if self.is_fixed { Body::fixed(shape) } else { Body::new(shape) };
        let body = body.pose(self.pose).layers(self.layers).user_data(self.user_data).margin(self.margin);
        let traits = [
            (self.is_sensor, Body::sensor as fn(Body) -> Body),
            (self.is_swept, if self.stops_at_solid { Body::swept_to_first_solid } else { Body::swept }),
            (!self.is_enabled, Body::disabled),
            (self.is_mirrored, Body::mirrored),
            (self.is_one_way, |body| body.one_way(xy(0.0, 1.0))),
            (self.hits_once, Body::hit_once),
        ];
        let body = traits.into_iter().filter(|(is_on, _)| *is_on).fold(body, |body, (_, with)| with(body));
        body.events_for(self.events_for).zones(&to_zones(&self.zones))
    }

    pub fn facing(&self, shape: &Shape) -> Shape {
        if self.is_mirrored { shape.mirrored() } else { shape.clone() }
    }
}

pub fn to_zones(plans: &[ZonePlan]) -> Zones {
    let zone = |plan: &ZonePlan| {
        let zone = Zone::new(plan.tag, plan.form.shape.clone()).pose(plan.offset);
        let zone = plan.layers.into_iter().fold(zone, Zone::layers);
        let zone = plan.heading.into_iter().fold(zone, Zone::only_moving);
        if plan.hits_once { zone.hit_once() } else { zone }
    };
    Zones::new(plans.iter().map(zone)).unwrap()
}

impl Model {
    pub fn any_body(&self, rng: &mut Rng) -> Option<BodyId> {
        self.bodies.keys().nth(rng.usize(..self.bodies.len().max(1))).copied()
    }

    pub fn may_meet(&self, a: BodyId, b: BodyId) -> bool {
        a != b && !self.exempt.contains(&sorted([a, b]))
    }
}
