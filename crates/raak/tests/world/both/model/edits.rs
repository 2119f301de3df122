//! Every write, for the world and for the model.

use super::bodies::{Entry, ZonePlan, sorted, to_zones};
use super::*;

#[derive(Debug)]
pub enum Edit {
    Insert(Box<Entry>),
    Remove(BodyId),
    Clear,
    Poses(Vec<(BodyId, Pose)>),
    Exempt([BodyId; 2], bool),
    Budget(Option<usize>),
    Change(BodyId, Change),
}

#[derive(Debug)]
pub enum Change {
    Position(Vector),
    Pose(Pose),
    Teleport(Pose),
    Shape(Shape),
    Layers(Layers),
    Margin(f32),
    UserData(u64),
    EventsFor(u32),
    Enabled(bool),
    Sensor(bool),
    Swept(bool),
    Mirrored(bool),
    Zones(Vec<ZonePlan>),
    ResetStrikes,
}

impl Edit {
    /// Returns the id of an inserted body.
    pub fn apply(&self, world: &mut World) -> Option<BodyId> {
        match *self {
            Self::Insert(ref entry) => return Some(world.insert(entry.to_body()).unwrap()),
            Self::Remove(id) => assert!(world.remove(id).is_some() && world.remove(id).is_none()),
            Self::Clear => world.clear(),
            Self::Poses(ref poses) => world.set_poses(poses.iter().copied()).unwrap(),
            Self::Exempt([a, b], is_exempt) => world.set_exempt(a, b, is_exempt).unwrap(),
            Self::Budget(budget) => world.set_contact_budget(budget),
            // A move planned before a removal finds a stale id.
            Self::Change(id, ref change) => assert_eq!(change.apply(world, id).is_ok(), world.contains(id)),
        }
        None
    }
}

impl Change {
    fn apply(&self, world: &mut World, id: BodyId) -> Result<(), Error> {
        match *self {
            Self::Position(position) => world.set_position(id, position),
            Self::Pose(pose) => world.set_pose(id, pose),
            Self::Teleport(pose) => world.teleport(id, pose),
            Self::Shape(ref shape) => world.set_shape(id, shape.clone()),
            Self::Layers(layers) => world.set_layers(id, layers),
            Self::Margin(margin) => world.set_margin(id, margin),
            Self::UserData(data) => world.set_user_data(id, data),
            Self::EventsFor(layers) => world.set_events_for(id, layers),
            Self::Enabled(is_on) => world.set_enabled(id, is_on),
            Self::Sensor(is_on) => world.set_sensor(id, is_on),
            Self::Swept(is_on) => world.set_swept(id, is_on),
            Self::Mirrored(is_on) => world.set_mirrored(id, is_on),
            Self::Zones(ref zones) => world.set_zones(id, &to_zones(zones)),
            Self::ResetStrikes => world.reset_strikes(id),
        }
    }
}

impl Model {
    pub fn apply(&mut self, edit: Edit, inserted: Option<BodyId>) {
        match edit {
            Edit::Insert(entry) => {
                let id = inserted.unwrap();
                assert!(!self.removed.contains(&id) && self.bodies.insert(id, *entry).is_none(), "{id:?} is not new");
            }
            Edit::Remove(id) => self.removed.extend(self.bodies.remove(&id).map(|_| id)),
            Edit::Clear => self.removed.extend(std::mem::take(&mut self.bodies).into_keys()),
            Edit::Poses(poses) => poses.into_iter().for_each(|(id, pose)| self.change(id, Change::Pose(pose))),
            Edit::Exempt(ids, true) => _ = self.exempt.insert(sorted(ids)),
            Edit::Exempt(ids, false) => _ = self.exempt.remove(&sorted(ids)),
            Edit::Budget(budget) => self.budget = budget,
            Edit::Change(id, change) => self.change(id, change),
        }
    }

    fn change(&mut self, id: BodyId, change: Change) {
        let Some(body) = self.bodies.get_mut(&id) else { return };
        match change {
            Change::Position(position) => body.pose = moved_to(body.pose, position),
            Change::Pose(pose) => body.pose = pose,
            Change::Teleport(pose) => (body.pose, body.previous) = (pose, pose),
            Change::Shape(shape) => body.shape = shape,
            Change::Layers(layers) => body.layers = layers,
            Change::Margin(margin) => body.margin = margin,
            Change::UserData(data) => body.user_data = data,
            Change::EventsFor(layers) => body.events_for = layers,
            Change::Enabled(is_on) => body.is_enabled = is_on,
            Change::Sensor(is_on) => body.is_sensor = is_on,
            Change::Swept(is_on) => body.is_swept = is_on,
            Change::Mirrored(is_on) => body.is_mirrored = is_on,
            Change::Zones(zones) => body.zones = zones,
            Change::ResetStrikes => body.struck.clear(),
        }
    }
}
