//! What the writes of a tick make of a body's way.

use super::*;

/// What a body has done since the last step.
#[derive(Clone, Debug)]
pub struct Trail {
    pub previous: Pose,
    /// The corners that the mover left.
    pub bends: Vec<Vector>,
    runs: Vec<Run>,
    /// Where the body was last placed.
    placed_at: Vector,
    is_running: bool,
    was_placed: bool,
    /// It spans every shape that the body has had.
    thickness: [f32; 2],
    /// How far shifts of the origin may have rounded its positions, also if it was shifted back.
    blur: f32,
    /// Whether it was teleported or enabled.
    pub has_jumped: bool,
    /// Whether it was given a place while it was disabled.
    is_parked: bool,
    /// Whether the next write is like a teleport.
    awaits_place: bool,
}

/// A series of translates. The rules do not say whether a mover's move just before or after it is a part.
#[derive(Clone, Copy, Debug)]
struct Run {
    /// Without such moves, and with them.
    starts: [Vector; 2],
    ends: [Vector; 2],
}

/// A straight stretch of a way.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub times: [f32; 2],
    pub ends: [Vector; 2],
}

/// A way that a body may be said to have taken.
#[derive(Clone, Debug)]
pub struct Way {
    pub legs: Vec<Leg>,
    /// Their rotations are those of the start and the end.
    pub turn: [Pose; 2],
    pub is_fast: bool,
}

impl Trail {
    pub fn at(pose: Pose, form: &Form) -> Self {
        Self {
            previous: pose,
            bends: Vec::new(),
            runs: Vec::new(),
            placed_at: pose.position(),
            is_running: false,
            was_placed: false,
            thickness: form.thickness,
            blur: 0.0,
            has_jumped: false,
            is_parked: false,
            awaits_place: false,
        }
    }

    pub fn positions(&self) -> impl Iterator<Item = Vector> {
        let runs = self.runs.iter().flat_map(|run| run.starts.into_iter().chain(run.ends));
        self.bends.iter().copied().chain(runs).chain([self.previous.position()])
    }

    pub fn has_runs(&self) -> bool {
        !self.runs.is_empty()
    }

    pub fn shift(&mut self, origin: Vector) {
        self.previous = moved_to(self.previous, minus(self.previous.position(), origin));
        self.blur = self.blur.max(bands::rounding(self.previous.position(), 0.0));
        let runs = self.runs.iter_mut().flat_map(|run| run.starts.iter_mut().chain(&mut run.ends));
        self.bends.iter_mut().chain(runs).chain([&mut self.placed_at]).for_each(|at| *at = minus(*at, origin));
    }

    fn is_long(&self, [from, to]: [Vector; 2]) -> Maybe {
        let (length, [thin, thick]) = (length(minus(to, from)), self.thickness);
        // A shift of the origin rounds both ends.
        let doubt = bands::rounding(to, thick).max(self.blur).min(length);
        Maybe::above(length, [(0.5 * thin - doubt).max(0.0), 0.5 * thick + doubt])
    }
}

impl Entry {
    pub fn place(&mut self, pose: Pose) {
        if !self.jumps_to(pose) {
            if pose.position() != self.pose.position() {
                (self.trail.was_placed, self.trail.is_running, self.trail.placed_at) = (true, false, pose.position());
            }
            self.pose = pose;
        }
    }

    pub fn translate(&mut self, delta: Vector) {
        let (from, to) = (self.pose.position(), plus(self.pose.position(), delta));
        if !self.jumps_to(moved_to(self.pose, to)) && from != to {
            let Trail { runs, is_running, placed_at, .. } = &mut self.trail;
            let starts = runs.pop_if(|_| *is_running).map_or([from, *placed_at], |run| run.starts);
            runs.push(Run { starts, ends: [to; 2] });
            (*is_running, self.pose) = (true, moved_to(self.pose, to));
        }
    }

    pub fn slide(&mut self, position: Vector, bends: Vec<Vector>) {
        self.trail.awaits_place = false;
        if !self.jumps_to(moved_to(self.pose, position)) {
            (self.pose, self.trail.bends) = (moved_to(self.pose, position), bends);
            let Trail { runs, is_running, .. } = &mut self.trail;
            runs.last_mut().filter(|_| *is_running).into_iter().for_each(|run| run.ends[1] = position);
        }
    }

    pub fn teleport(&mut self, pose: Pose) {
        self.pose = pose;
        self.trail = Trail { has_jumped: true, is_parked: !self.is_enabled, ..Trail::at(pose, &self.form) };
    }

    pub fn set_enabled(&mut self, is_enabled: bool) {
        match (std::mem::replace(&mut self.is_enabled, is_enabled), is_enabled) {
            (true, false) => self.trail = Trail::at(self.pose, &self.form),
            (false, true) => (self.trail.awaits_place, self.trail.has_jumped) = (!self.trail.is_parked, true),
            _ => {}
        }
    }

    pub fn set_form(&mut self, form: Form) {
        let ([thin, thick], [low, high]) = (self.trail.thickness, form.thickness);
        self.trail.thickness = if self.trail.has_runs() { [thin.min(low), thick.max(high)] } else { [low, high] };
        self.form = form;
    }

    /// Makes a write that is like a teleport, if this one is.
    fn jumps_to(&mut self, pose: Pose) -> bool {
        let jumps = if self.is_enabled { self.trail.awaits_place } else { pose != self.pose };
        if jumps {
            self.teleport(pose);
        }
        jumps || !self.is_enabled
    }

    /// From the previous pose, by the mover's corners.
    fn path(&self) -> Vec<[Vector; 2]> {
        let mut from = self.trail.previous.position();
        let corners = self.trail.bends.iter().copied().chain([self.pose.position()]);
        corners.map(|to| [std::mem::replace(&mut from, to), to]).collect()
    }

    /// Its way in a pair with a swept body, or without one. There are several if a run's length is in the band.
    pub fn ways(&self, meets_swept: bool) -> Vec<Way> {
        let (trail, unturned) = (&self.trail, [self.pose; 2]);
        let turn = if meets_swept { [trail.previous, self.pose] } else { unturned };
        if self.is_swept || !trail.was_placed {
            let whole =
                trail.runs.last().filter(|_| !self.is_swept).map(|run| [trail.previous.position(), run.ends[0]]);
            let is_fast = whole.map_or(Maybe::No, |whole| trail.is_long(whole));
            return is_fast.answers().iter().map(|&is_fast| Way::new(&self.path(), turn, is_fast)).collect();
        }
        let mut choices = vec![Vec::new()];
        for Run { starts, ends } in &trail.runs {
            let mut readings = Vec::new();
            for run in starts.iter().flat_map(|&start| ends.map(|end| [start, end])) {
                for reading in trail.is_long(run).answers().iter().map(|is_long| is_long.then_some(run)) {
                    readings.extend((!readings.contains(&reading)).then_some(reading));
                }
            }
            let with = |runs: &Vec<_>, run: Option<_>| runs.iter().copied().chain(run).collect();
            choices = choices.iter().flat_map(|runs| readings.iter().map(|&run| with(runs, run))).collect();
        }
        let way = |runs: Vec<_>| match (runs.is_empty(), meets_swept) {
            (false, _) => Way::new(&runs, unturned, true),
            (true, true) => Way::new(&self.path(), turn, false),
            (true, false) => Way::new(&[[self.pose.position(); 2]], unturned, false),
        };
        choices.into_iter().map(way).collect()
    }
}

impl Way {
    /// The legs share the tick by their lengths.
    fn new(ends: &[[Vector; 2]], turn: [Pose; 2], is_fast: bool) -> Self {
        let length = |&[from, to]: &[Vector; 2]| length(minus(to, from));
        let (total, mut travelled, mut time) = (ends.iter().map(length).sum::<f32>(), 0.0, 0.0);
        let mut legs = Vec::new();
        for ends in ends.iter().filter(|[from, to]| from != to) {
            travelled += length(ends);
            let end = if travelled < total { travelled / total } else { 1.0 };
            legs.push(Leg { times: [std::mem::replace(&mut time, end), end], ends: *ends });
        }
        if legs.is_empty() {
            legs.push(Leg { times: [0.0, 1.0], ends: ends[0] });
        }
        Self { legs, turn, is_fast }
    }

    pub fn pose_on(&self, leg: &Leg, time: f32) -> Pose {
        let [from, to] = leg.times;
        let position = between(leg.ends, if time < to { (time - from) / (to - from) } else { 1.0 });
        pose_between(position, self.turn, time)
    }
}

/// Exact at the ends.
pub fn between([from, to]: [Vector; 2], share: f32) -> Vector {
    if share < 1.0 { plus(from, times(minus(to, from), share)) } else { to }
}

pub fn turns([from, to]: [Pose; 2]) -> bool {
    moved_to(from, to.position()) != to
}

/// Exact at the ends, and where nothing turns.
pub fn pose_between(position: Vector, turn: [Pose; 2], share: f32) -> Pose {
    match 0.0 < share && share < 1.0 && turns(turn) {
        true => turned_between(position, turn, share),
        false => moved_to(turn[usize::from(share > 0.0)], position),
    }
}
