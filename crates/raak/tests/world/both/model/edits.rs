//! Every write but a move, for the world and for the model.

use super::*;

#[derive(Clone, Debug)]
pub enum Edit {
    Insert(Box<Entry>),
    Remove(BodyId),
    Clear,
    Poses(Vec<(BodyId, Pose)>),
    Positions(Vec<(BodyId, Vector)>),
    Exempt([BodyId; 2], bool),
    Budget(Option<usize>),
    ShiftOrigin(Vector),
    Change(BodyId, Change),
}

#[derive(Clone, Debug)]
pub enum Change {
    Position(Vector),
    Translate(Vector),
    Pose(Pose),
    /// `set_pose` with a position.
    BarePose(Vector),
    Teleport(Pose),
    BareTeleport(Vector),
    Shape(Form),
    EditShape(ShapeEdit, Exit),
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

#[derive(Clone, Debug)]
pub enum ShapeEdit {
    Replace(Form),
    /// With the seed of its choices.
    Tiles(u64),
}

/// How a closure ends, after it has made its edit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Returns,
    Panics,
}

impl Edit {
    /// Returns the id of an inserted body.
    pub fn apply(&self, world: &mut World) -> Option<BodyId> {
        // An edit that was planned before a removal finds a stale id.
        let check = |outcome: Result<(), Error>, are_alive: bool| assert_eq!(outcome.is_ok(), are_alive, "{outcome:?}");
        match *self {
            Self::Insert(ref entry) => return Some(world.insert(entry.to_body()).unwrap()),
            Self::Remove(id) => assert!(world.remove(id).is_some() && world.remove(id).is_none()),
            Self::Clear => world.clear(),
            Self::Poses(ref all) => check(world.set_poses(all.clone()), all.iter().all(|it| world.contains(it.0))),
            Self::Positions(ref all) => check(world.set_poses(all.clone()), all.iter().all(|it| world.contains(it.0))),
            Self::Exempt([a, b], is_exempt) => world.set_exempt(a, b, is_exempt).unwrap(),
            Self::Budget(budget) => world.set_contact_budget(budget),
            Self::ShiftOrigin(origin) => world.shift_origin(origin).unwrap(),
            Self::Change(id, ref change) => check(change.apply(world, id), world.contains(id)),
        }
        None
    }

    /// The same edit in a world where every body wants all events.
    pub fn wanting_all(&self) -> Option<Self> {
        match self {
            Self::Insert(entry) => Some(Self::Insert(Box::new(Entry { events_for: u32::MAX, ..(**entry).clone() }))),
            Self::Change(id, Change::EventsFor(_)) => Some(Self::Change(*id, Change::EventsFor(u32::MAX))),
            _ => None,
        }
    }
}

impl Change {
    fn apply(&self, world: &mut World, id: BodyId) -> Result<(), Error> {
        match *self {
            Self::Position(position) => world.set_position(id, position),
            Self::Translate(delta) => world.translate(id, delta),
            Self::Pose(pose) => world.set_pose(id, pose),
            Self::BarePose(position) => world.set_pose(id, position),
            Self::Teleport(pose) => world.teleport(id, pose),
            Self::BareTeleport(position) => world.teleport(id, position),
            Self::Shape(ref form) => world.set_shape(id, form.shape.clone()),
            Self::EditShape(ref edit, exit) => {
                let closure = |shape: &mut Shape| {
                    edit.apply(shape);
                    if exit == Exit::Panics { give_up() } else { Ok(()) }
                };
                caught(|| world.edit_shape(id, closure)).unwrap_or(Ok(()))
            }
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

impl ShapeEdit {
    fn apply(&self, shape: &mut Shape) {
        match *self {
            Self::Replace(ref form) => *shape = form.shape.clone(),
            // A refused edit changes nothing, here and in the model alike.
            Self::Tiles(seed) => _ = levels::edit_tiles(shape, &mut Rng::with_seed(seed)),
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
            Edit::Poses(poses) => self.change_all(poses, Change::Pose),
            Edit::Positions(positions) => self.change_all(positions, Change::Position),
            Edit::Exempt(ids, true) => _ = self.exempt.insert(sorted(ids)),
            Edit::Exempt(ids, false) => _ = self.exempt.remove(&sorted(ids)),
            Edit::Budget(budget) => self.budget = budget,
            Edit::ShiftOrigin(origin) => self.shift_origin(origin),
            Edit::Change(id, change) => self.change(id, change),
        }
    }

    fn change_all<T>(&mut self, values: Vec<(BodyId, T)>, change: fn(T) -> Change) {
        if values.iter().all(|(id, _)| self.bodies.contains_key(id)) {
            values.into_iter().for_each(|(id, value)| self.change(id, change(value)));
        }
    }

    fn change(&mut self, id: BodyId, change: Change) {
        let Some(body) = self.bodies.get_mut(&id) else { return };
        match change {
            Change::Position(position) | Change::BarePose(position) => body.place(moved_to(body.pose, position)),
            Change::Translate(delta) => body.translate(delta),
            Change::Pose(pose) => body.place(pose),
            Change::Teleport(pose) => body.teleport(pose),
            Change::BareTeleport(position) => body.teleport(moved_to(body.pose, position)),
            Change::Shape(form) | Change::EditShape(ShapeEdit::Replace(form), _) => body.set_form(form),
            Change::EditShape(edit, _) => edit.apply(&mut body.form.shape),
            Change::Layers(layers) => body.layers = layers,
            Change::Margin(margin) => body.margin = margin,
            Change::UserData(data) => body.user_data = data,
            Change::EventsFor(layers) => body.events_for = layers,
            Change::Enabled(is_on) => body.set_enabled(is_on),
            Change::Sensor(is_on) => body.is_sensor = is_on,
            Change::Swept(is_on) => body.is_swept = is_on,
            Change::Mirrored(is_on) => body.is_mirrored = is_on,
            Change::Zones(zones) => body.zones = zones,
            Change::ResetStrikes => body.struck.clear(),
        }
    }

    fn shift_origin(&mut self, origin: Vector) {
        self.origin = plus(self.origin, origin);
        for body in self.bodies.values_mut() {
            body.pose = moved_to(body.pose, minus(body.pose.position(), origin));
            body.trail.shift(origin);
            body.last_hit.iter_mut().for_each(|(_, row)| row.geometry.shift(origin));
        }
        let events = self.began.iter_mut().chain(&mut self.ended).chain(&mut self.strikes);
        self.contacts.values_mut().chain(events).for_each(|known| known.row.geometry.shift(origin));
        self.holds.values_mut().flat_map(|hold| &mut hold.touch).for_each(|touch| touch.shift(origin));
        self.drawn.iter_mut().flat_map(|(line, _)| line).for_each(|end| *end = minus(*end, origin));
    }
}
