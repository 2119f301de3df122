//! The calls that a regime makes.

use super::*;

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a tick has few calls")]
pub enum Call {
    Edit(Edit),
    Move(Move),
}

impl Regime {
    /// The motion of one tick.
    pub fn motion(&self, rng: &mut Rng, model: &mut Model) -> Vec<Call> {
        let share = self.moving[model.tick as usize / self.spell % self.moving.len()];
        let mut calls = Vec::new();
        if let Some(weather) = self.flight {
            calls.extend(self.fly(weather, rng, model, share).into_iter().map(Call::Edit));
        }
        for (&id, body) in &model.bodies {
            // The same bodies walk in each tick, so that they stand and ride.
            let walks = ((body.user_data >> 8 & 255) as f32) < 256.0 * self.walking;
            if (walks || self.flight.is_none()) && rng.f32() < if body.is_fixed { 0.1 * share } else { share } {
                for _ in 0..if rng.u8(..8) == 0 { rng.u8(2..5) } else { 1 } {
                    calls.push(match walks && rng.u8(..8) > 0 {
                        true => Call::Move(self.walk(rng, id)),
                        false if self.levels > 0 && rng.bool() => {
                            Call::Edit(Edit::Change(id, self.skim(rng, model, id)))
                        }
                        false => Call::Edit(Edit::Change(id, self.stride_of(rng, body))),
                    });
                }
            }
        }
        if self.budgets && (model.tick == 0 || rng.u8(..3) == 0) {
            let budget = (self.spacing < 0.1 || rng.u8(..4) > 0).then(|| rng.usize(..(2 * self.bodies).min(500)));
            calls.push(Call::Edit(Edit::Budget(budget)));
        }
        rng.shuffle(&mut calls);
        calls
    }

    fn stride_of(&self, rng: &mut Rng, body: &Entry) -> Change {
        // Long strides would soon scatter the crowd.
        let position = match self.stride >= 2.0 && rng.f32() < self.stride / 12.0 {
            true => self.place(rng),
            false => plus(body.pose.position(), self.offset(rng, self.stride)),
        };
        // Only bodies that are hardly turned can turn a little without a product of rotations.
        let is_hardly_turned = || moved_to(body.pose, [0.0; AXES]).to_world(xy(1.0, 0.0))[0] >= 0.999;
        match self.layout == Layout::Grid || rng.u8(..4) > 0 {
            true if rng.f32() < self.translating => Change::Translate(minus(position, body.pose.position())),
            false if self.stride > 0.1 => Change::Pose(self.pose(rng, position)),
            false if is_hardly_turned() => Change::Pose(randomly_turned(rng, position, self.stride)),
            _ => Change::Position(position),
        }
    }

    /// Slides along a level that the body touches, or else settles a little way into one.
    fn skim(&self, rng: &mut Rng, model: &Model, id: BodyId) -> Change {
        let (body, delta) = (&model.bodies[&id], self.offset(rng, 2.0 * self.stride));
        let is_level = |other: &Entry| other.is_fixed && !other.form.is_convex;
        let mut own = model.contacts.values().filter_map(|known| known.facing(id));
        if let Some(Known { row, .. }) = own.find(|it| model.bodies.get(&it.row.key[1].0).is_some_and(is_level)) {
            let (normal, is_shallow) = (row.geometry.normal, row.geometry.depth() < 0.3 * body.form.thickness[0]);
            if is_shallow {
                return Change::Translate(minus(delta, times(normal, dot(delta, normal))));
            }
        }
        let (shape, start) = (body.facing(&body.form.shape), self.place(rng));
        let land_on = |level: &Entry| {
            let way = minus(level.pose.position(), start);
            cast_shape(
                &shape,
                moved_to(body.pose, start),
                times(way, 2.0),
                &level.facing(&level.form.shape),
                level.pose,
            )
        };
        match model
            .bodies
            .values()
            .filter(|other| is_level(other))
            .filter_map(land_on)
            .find(|hit| !hit.started_inside())
        {
            Some(hit) => Change::BareTeleport(minus(hit.position(), times(hit.normal(), 0.1 * body.form.thickness[0]))),
            None => self.stride_of(rng, body),
        }
    }

    fn walk(&self, rng: &mut Rng, id: BodyId) -> Move {
        let mut delta = self.offset(rng, self.stride);
        match rng.u8(..4) {
            0 => delta = xy(0.0, -delta[1].abs()),
            1 | 2 => delta[1] = -delta[1].abs(),
            _ => {}
        }
        let mover = match rng.u8(..10) {
            0 => Mover::top_down(),
            1 => Mover::default().step_height(0.3 * self.unit).corner_nudge(0.1 * self.unit),
            2 => Mover::default().drop_through(true).snap_to_floor(0.5 * self.unit),
            _ => Mover::default(),
        };
        let responses = [Response::Slide, Response::Stop, Response::Bounce, Response::Pass];
        let blocked_by = if rng.u8(..8) == 0 { self.mask(rng) } else { u32::MAX };
        Move { id, delta, mover, blocked_by, response: responses.get(rng.usize(..16)).copied() }
    }

    /// Some of the last bodies go anywhere, onto another, or right out of the crowd.
    pub fn leaps(&self, rng: &mut Rng, model: &Model) -> Vec<Edit> {
        let mut leaps = Vec::new();
        for &id in model.bodies.keys().rev().take(self.leapers) {
            let beside = model.bodies[&model.any_body(rng).unwrap()].pose.position();
            let position = match rng.u8(..4) {
                0 => self.place(rng),
                1 => plus(beside, self.offset(rng, 0.4)),
                _ => plus(self.centre(), self.offset(rng, 4.0 * self.half_side())),
            };
            leaps.extend(rng.bool().then_some(Edit::Change(id, Change::Position(position))));
        }
        leaps
    }

    /// One edit, or a few that belong together.
    pub fn edits(&self, rng: &mut Rng, model: &Model) -> Vec<Edit> {
        let id = model
            .any_body(rng)
            .filter(|_| rng.usize(..4 * self.bodies) + 3 * model.bodies.len() > 3 * self.bodies + self.bodies / 2);
        let Some(id) = id else { return vec![Edit::Insert(Box::new(self.body(rng)))] };
        let (body, position) = (&model.bodies[&id], self.place(rng));
        let exit = if rng.u8(..3) == 0 { Exit::Panics } else { Exit::Returns };
        let change = match rng.u8(..if self.features > 0 { 26 } else { 18 }) {
            0..3 if self.bodies < 20 && rng.u8(..30) == 0 => return vec![Edit::Clear],
            0..3 => return vec![Edit::Remove(id)],
            3 if rng.bool() => return vec![Edit::Poses(vec![(id, self.pose(rng, position)), (id, body.pose)])],
            3 => {
                return vec![Edit::Positions(
                    model
                        .removed
                        .last()
                        .into_iter()
                        .filter(|_| rng.u8(..4) == 0)
                        .chain([&id])
                        .map(|&id| (id, position))
                        .collect(),
                )];
            }
            4 if rng.bool() => Change::Position(position),
            4 => Change::BarePose(position),
            5 => Change::Pose(body.trail.previous),
            6 if rng.bool() => Change::Teleport(self.pose(rng, position)),
            6 => Change::BareTeleport(position),
            7 => Change::Shape(if rng.u8(..100) < self.levels { self.level(rng) } else { self.form(rng) }),
            8 => Change::Layers(self.some_layers(rng)),
            9 => Change::UserData(rng.u64(..)),
            10 | 11 => Change::Enabled(!body.is_enabled || rng.bool()),
            12 => Change::Swept(self.swept > 0 && !body.is_swept),
            13 => Change::EditShape(ShapeEdit::Replace(self.form(rng)), exit),
            14 => {
                let maps = model.bodies.iter().filter(|(_, body)| levels::is_tile_map(&body.form.shape));
                let map = rng.choice(maps.map(|(&id, _)| id).collect::<Vec<_>>()).unwrap_or(id);
                return vec![Edit::Change(map, Change::EditShape(ShapeEdit::Tiles(rng.u64(..)), exit))];
            }
            15 if rng.usize(..self.bodies) < 30 => return self.shifts(rng, model),
            15..18 => return self.fire_again(rng, body).into_iter().map(|change| Edit::Change(id, change)).collect(),
            18 => Change::Margin(if rng.bool() { self.margin(rng) } else { 0.0 }),
            19 => Change::EventsFor(self.mask(rng) & rng.u32(..)),
            20 => Change::Sensor(rng.bool()),
            21 => Change::Mirrored(rng.bool()),
            22 => Change::Zones(self.zones(rng)),
            23 => Change::ResetStrikes,
            _ => {
                let touching = model.contacts.keys().map(|key| key.map(|party| party.0));
                let pairs = touching.chain(model.exempt.iter().copied());
                let alive: Vec<_> = pairs.filter(|ids| ids.iter().all(|id| model.bodies.contains_key(id))).collect();
                match rng.choice(alive) {
                    Some(ids) => return vec![Edit::Exempt(ids, !model.exempt.contains(&ids))],
                    None => Change::ResetStrikes,
                }
            }
        };
        vec![Edit::Change(id, change)]
    }

    /// The origin stays near, so that new bodies meet the old ones. A shift far away and back rounds them all.
    fn shifts(&self, rng: &mut Rng, model: &Model) -> Vec<Edit> {
        let far = self.offset(rng, 20_000.0);
        match rng.bool() {
            true => vec![Edit::ShiftOrigin(minus(self.offset(rng, 1.0), model.origin))],
            false => vec![Edit::ShiftOrigin(far), Edit::ShiftOrigin(times(far, -1.0))],
        }
    }

    /// A pooled bullet is put back and flies to where it was, with the calls in any order that a game might use.
    fn fire_again(&self, rng: &mut Rng, body: &Entry) -> Vec<Change> {
        let (end, delta) = (body.pose.position(), self.offset(rng, self.stride.max(3.0)));
        let (start, [off, on]) = (minus(end, delta), [false, true].map(Change::Enabled));
        let mut changes = match rng.u8(..6) {
            0 => vec![Change::Position(start)],
            1 => vec![off, Change::Position(start), on],
            2 => vec![off, on, Change::Position(start)],
            3 => vec![off, Change::Position(end), on],
            _ => vec![Change::BareTeleport(start)],
        };
        changes.push(Change::Translate(times(delta, rng.choice([1.0, 2.0]).unwrap())));
        changes
    }
}
