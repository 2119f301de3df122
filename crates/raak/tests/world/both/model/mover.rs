//! Moves. The model takes where one ends from the world, checks what must hold of that, and keeps its contacts.

use super::*;

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub id: BodyId,
    pub delta: Vector,
    /// But for `blocked_by`.
    pub mover: Mover,
    pub blocked_by: u32,
    /// What a closure answers about bodies with odd user data.
    pub response: Option<Response>,
}

/// A mover's contact with something that it met.
#[derive(Clone, Debug, Default)]
pub struct Hold {
    /// The range of the gap over which it lasts.
    pub reach: [f32; 2],
    /// The first hit since the last step.
    pub touch: Option<Geometry>,
    /// When that entered something that does not block.
    pub entry: Option<f32>,
}

impl Move {
    fn closure(&self) -> Option<impl Fn(MoveHit) -> Response> {
        self.response
            .map(|response| move |hit: MoveHit| if hit.user_data() & 1 == 1 { response } else { Response::Slide })
    }

    pub fn make(&self, world: &mut World) -> Result<Moved, Error> {
        let mover = self.mover.blocked_by(self.blocked_by);
        match self.closure() {
            Some(closure) => world.move_and_slide_with(self.id, self.delta, &mover, closure),
            None => world.move_and_slide(self.id, self.delta, &mover),
        }
    }

    pub fn preview(&self, world: &World) -> Result<Moved, Error> {
        let mover = self.mover.blocked_by(self.blocked_by);
        match self.closure() {
            Some(closure) => world.preview_move_with(self.id, self.delta, &mover, closure),
            None => world.preview_move(self.id, self.delta, &mover),
        }
    }

    /// Whether nothing lets the body through the piece. Some tiles are one-way.
    fn is_barred_by(&self, piece: &Piece<'_>) -> bool {
        let is_passed = self.response == Some(Response::Pass) && piece.body.user_data & 1 == 1;
        self.is_blocked_by(piece) && !is_passed && !piece.body.is_one_way && !levels::is_tile_map(&piece.shape)
    }

    fn is_blocked_by(&self, piece: &Piece<'_>) -> bool {
        piece.is_solid() && (self.blocked_by == u32::MAX || piece.layers.member_of() & self.blocked_by != 0)
    }
}

/// The corners of a body's way, which only a drawing shows. It uses up a world that has not stepped since a restore.
pub fn bends_in(mut world: World, id: BodyId) -> Vec<Vector> {
    for other in world.records().map(|record| record.id()).collect::<Vec<_>>() {
        if other != id {
            world.remove(other);
        }
    }
    world.set_swept(id, true).unwrap();
    // The end of a bent way stays a corner when the body goes on.
    world.set_position(id, plus(world.position(id).unwrap(), [1e5; AXES])).unwrap();
    drawn_sweeps(&world).iter().skip(1).map(|line| line[0]).collect()
}

impl Model {
    /// Either's hold on the other, with its touch from the first to the second.
    pub fn hold_between(&self, [a, b]: Key) -> Option<Hold> {
        let find = |own: Party, other| self.holds.get(&(own.0, other)).filter(|_| own.1.is_none()).cloned();
        let theirs = find(b, a).map(|hold| Hold { touch: hold.touch.map(|touch| touch.flipped()), ..hold });
        find(a, b).into_iter().chain(theirs).reduce(|ours, theirs| Hold {
            reach: from_fn(|k| ours.reach[k].max(theirs.reach[k])),
            entry: if ours.touch.is_some() { ours.entry } else { theirs.entry },
            touch: ours.touch.or(theirs.touch),
        })
    }

    pub fn take_move(&mut self, call: &Move, moved: &Moved, bends: Vec<Vector>) {
        let (id, body, mut pieces) = (call.id, &self.bodies[&call.id], self.pieces());
        pieces.retain(|other| other.layers.meets(body.layers) && self.may_meet(id, other.party.0));
        let furthest = self.bodies.values().map(|other| largest(other.pose.position())).fold(0.0, f32::max);
        let reach = bands::mover_reach(&body.form, moved.position(), call.delta, furthest + length(call.delta));
        self.check_move(call, moved, &pieces, reach[1]);

        let floor = moved.floor();
        let (shape, end) = (body.facing(&body.form.shape), moved_to(body.pose, moved.position()));
        let gap_to = |piece: &Piece<'_>| distance(&shape, end, &piece.shape, piece.body.pose);
        let near: Vec<_> = pieces.iter().filter(|it| call.is_blocked_by(it) && gap_to(it) <= 2.0 * reach[1]).collect();
        // A rider that the move met is near where it will be, which `near` cannot see.
        let meets_rider = moved.hits().iter().chain(&floor).any(|hit| self.has_ride_due(hit.body()));
        let reach_to = |other: Party| {
            let is_floor = floor.is_some_and(|floor| (floor.body(), floor.zone()) == other);
            let Some(piece) = near.iter().find(|piece| piece.party == other) else {
                return [0.0, if self.has_ride_due(other.0) { reach[1] } else { 0.0 }];
            };
            // Two corners that only meet stop no move, and one body can hide a corner of the next from the mover.
            let is_in_the_way = (0..2 * AXES).any(|way| {
                let push = from_fn(|k| if k == way / 2 { [4.0, -4.0][way % 2] * reach[1] } else { 0.0 });
                depth_in(piece, &shape, moved_to(end, plus(moved.position(), push))) > reach[1]
            });
            let is_alone = near.len() == 1 && call.is_barred_by(piece) && !self.has_ride_due(other.0) && !meets_rider;
            let touches = gap_to(piece) < 0.5 * reach[0] && (is_floor || (is_alone && is_in_the_way));
            [if touches { reach[0] } else { 0.0 }, reach[1]]
        };
        let mut holds = self.holds.clone();
        for hit in moved.hits().iter().chain(&floor) {
            let is_forgiven = hit.response() == Response::Pass && body.margin + self.bodies[&hit.body()].margin < 0.0;
            if !is_forgiven {
                let hold = holds.entry((id, (hit.body(), hit.zone()))).or_default();
                if hold.touch.is_none() {
                    hold.touch = Some(Geometry::of_hit(hit.normal(), hit.point()));
                    hold.entry = (hit.response() == Response::Pass).then_some(hit.time());
                }
            }
        }
        holds.iter_mut().filter(|(key, _)| key.0 == id).for_each(|(key, hold)| hold.reach = reach_to(key.1));
        self.holds = holds;
        let floor = floor.map(|floor| (floor.body(), self.bodies[&floor.body()].pose));
        let body = self.bodies.get_mut(&id).unwrap();
        body.slide(moved.position(), bends);
        (body.floor, body.moved_in) = (floor, Some(self.tick));
    }

    /// Whether a body has yet to follow its floor, or that its own. A move then counts it as where it will be.
    fn has_ride_due(&self, id: BodyId) -> bool {
        let floor_of = |id: BodyId| self.bodies.get(&id)?.floor.filter(|floor| self.bodies.contains_key(&floor.0));
        let stack = std::iter::successors(floor_of(id), |floor| floor_of(floor.0));
        stack.take(self.bodies.len()).any(|(floor, pose)| self.bodies[&floor].pose != pose)
    }

    /// `others` are all that the body collides with.
    fn check_move(&self, call: &Move, moved: &Moved, others: &[Piece<'_>], reach: f32) {
        for hit in moved.hits().iter().chain(&moved.floor()) {
            let is_it = |piece: &Piece<'_>| {
                (piece.party, piece.body.user_data) == ((hit.body(), hit.zone()), hit.user_data())
                    && (call.is_blocked_by(piece) || hit.response() == Response::Pass)
            };
            assert!(others.iter().any(is_it), "{call:?} cannot have had {hit:?}");
        }
        let body = &self.bodies[&call.id];
        let (shape, end) = (body.facing(&body.form.shape), moved_to(body.pose, moved.position()));
        // The mover pads a body that has no thickness, which is therefore in whatever it lies flush with.
        let is_clear_of = |piece: &Piece<'_>| match body.form.thickness[0] {
            _ if !call.is_blocked_by(piece) => true,
            0.0 => distance(&shape, body.pose, &piece.shape, piece.body.pose) > 0.0,
            _ => depth_in(piece, &shape, body.pose) == 0.0,
        };
        // Easing out of one thing may take several moves, and a crushed body has no way out.
        if !moved.is_crushed() && others.iter().all(is_clear_of) {
            // A floor that has moved takes along a body that was in it, and may turn into one that was not.
            let has_carried =
                |piece: &Piece<'_>| body.floor.is_some_and(|(id, pose)| id == piece.party.0 && pose != piece.body.pose);
            // A body that is carried or pushed goes into a character, whose next move passes that on.
            let is_pushing = |hit: &MoveHit| hit.time() == 0.0 && hit.surface_motion() != [0.0; AXES];
            let is_driven = self.has_ride_due(call.id) || moved.hits().iter().any(is_pushing);
            let yields = |piece: &Piece<'_>| is_driven && piece.body.moved_in.is_some_and(|tick| self.tick < tick + 2);
            let stays = |piece: &Piece<'_>| !has_carried(piece) && !self.has_ride_due(piece.party.0) && !yields(piece);
            for piece in others.iter().filter(|piece| call.is_barred_by(piece) && stays(piece)) {
                assert!(depth_in(piece, &shape, end) <= reach, "{call:?} of {body:?}\ngives {moved:?}\nin {piece:?}");
            }
        }
    }
}

fn depth_in(piece: &Piece<'_>, shape: &Shape, pose: Pose) -> f32 {
    contact(shape, pose, &piece.shape, piece.body.pose).map_or(0.0, |it| it.depth())
}
