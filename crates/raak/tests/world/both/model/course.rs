//! Two pieces on their ways through a tick, and what a sweep must and may find there.

use super::*;

#[derive(Clone, Debug)]
pub struct Course<'a> {
    stretches: Vec<Stretch<'a>>,
    /// The range of the gap above which the two are clear.
    pub clearance: [f32; 2],
    /// The depth that negative margins forgive.
    forgiven: f32,
    pub rules: Rules,
}

/// What a sweep makes of an overlap that it starts in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rules {
    /// It is a hit.
    Plain,
    /// It is a hit once it is deeper than the margins forgive.
    Forgiving,
    /// Only leaving it and hitting again, or passing another wall, is a hit.
    Again,
}

/// A span of time in which both go straight.
#[derive(Clone, Copy)]
struct Stretch<'a> {
    times: [f32; 2],
    ends: [Placed<'a>; 2],
}

/// The pieces would drown a failure's message, and the gaps along the way tell more.
impl std::fmt::Debug for Stretch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let gaps: [f32; 21] = from_fn(|look| self.at(look as f32 / 20.0).gap());
        let (times, stride, doubt, turns) = (self.times, self.stride(), self.doubt(), self.turns());
        write!(f, "{times:?}: stride {stride}, doubt {doubt}, turns {turns}, gaps {gaps:.4?}")
    }
}

/// The looks at a stretch that find what a sweep must.
const LOOKS: usize = 12;

impl<'a> Stretch<'a> {
    fn turn(&self, side: usize) -> [Pose; 2] {
        [self.ends[0].poses[side], self.ends[1].poses[side]]
    }

    fn at(&self, share: f32) -> Placed<'a> {
        let pose = |turn: [Pose; 2]| pose_between(between(turn.map(|pose| pose.position()), share), turn, share);
        Placed { poses: [pose(self.turn(0)), pose(self.turn(1))], ..self.ends[0] }
    }

    fn time(&self, share: f32) -> f32 {
        (self.times[0] + (self.times[1] - self.times[0]) * share).min(self.times[1])
    }

    fn motion(&self, side: usize) -> Vector {
        minus(self.ends[1].poses[side].position(), self.ends[0].poses[side].position())
    }

    fn turns(&self) -> bool {
        turns(self.turn(0)) || turns(self.turn(1))
    }

    fn is_still(&self) -> bool {
        self.motion(0) == self.motion(1) && !self.turns()
    }

    /// The range of how far the points of one move as the other sees them.
    fn lengths(&self) -> [f32; 2] {
        let mut lengths = [length(minus(self.motion(0), self.motion(1))); 2];
        for (side, piece) in self.ends[0].pieces.iter().enumerate().filter(|&(side, _)| turns(self.turn(side))) {
            let [from, to] = self.turn(side).map(|pose| moved_to(pose, [0.0; AXES]));
            let axes = [xy(1.0, 0.0), xy(0.0, 1.0)].map(|axis| length(minus(to.to_world(axis), from.to_world(axis))));
            let swing = axes[0].max(axes[1]) * piece.radius;
            lengths[0] += if piece.shape == ball(0.5 * piece.form.thickness[0]) { 0.0 } else { 0.5 * swing };
            lengths[1] += 2.3 * swing;
        }
        lengths.map(|length| length.max(f32::MIN_POSITIVE))
    }

    fn length(&self) -> f32 {
        self.lengths()[1]
    }

    fn doubt(&self) -> f32 {
        let way = length(self.motion(0)) + length(self.motion(1));
        bands::rounding(self.ends[0].poses[0].position(), self.ends[0].size() + way)
    }

    /// As a share of the stretch.
    fn stride(&self) -> f32 {
        let [least, _] = self.lengths();
        bands::stride(self.ends[0].pieces, least) / least
    }

    /// From a share of the stretch on, with `a` moved aside.
    fn hit(&self, share: f32, aside: Vector) -> Option<Hit> {
        let (Placed { pieces: [a, b], poses: from }, to) = (self.at(share), self.ends[1].poses);
        let moved = |pose: Pose| moved_to(pose, plus(pose.position(), aside));
        time_of_impact(&a.shape, moved(from[0]), moved(to[0]), &b.shape, from[1], to[1])
    }

    /// The time by which they hit, however the way from a share of the stretch is rounded.
    fn sure_hit(&self, share: f32) -> Option<f32> {
        let aside = |k: usize, by: f32| from_fn(|axis| if axis == k { by * self.doubt() } else { 0.0 });
        let mut latest = self.hit(share, [0.0; AXES])?.time();
        for (k, by) in (0..AXES).flat_map(|k| [(k, -2.0), (k, 2.0)]) {
            latest = latest.max(self.hit(share, aside(k, by))?.time());
        }
        Some(self.time(share + (1.0 - share) * latest))
    }

    /// The first share up to which something holds for a whole stride. It is given the gap, and how far that may
    /// change before the next look.
    fn first_lasting(&self, holds: impl Fn(f32, f32) -> bool) -> Option<f32> {
        let (stride, change) = (self.stride(), self.length() * self.stride() / 8.0);
        let lasts = |&end: &f32| (0..5).all(|back| holds(self.at(end - stride * back as f32 / 4.0).gap(), change));
        (1..=LOOKS).map(|look| look as f32 / LOOKS as f32).filter(|&end| end >= stride).find(lasts)
    }

    /// Whether the gap may pass a test before a share of the stretch. `shortfall` is by how much a gap fails it.
    fn may_ever(&self, end: f32, shortfall: impl Fn(f32) -> f32) -> bool {
        let mut share = 0.0_f32;
        loop {
            let short = shortfall(self.at(share.min(end)).gap());
            if short < 0.0 || share >= end {
                return short < 0.0;
            }
            // The depth in a concave shape can leap.
            share += (short / self.length()).clamp(1.0 / 8192.0, 1.0 / 256.0);
        }
    }

    /// The time at which the middle of a small convex piece goes into a wall of a large one that it started clear of.
    fn sure_wall(&self, side: usize, clearance: f32) -> Option<f32> {
        let (Placed { pieces, poses }, motion) = (self.ends[0], minus(self.motion(side), self.motion(1 - side)));
        let (small, large, middle) = (pieces[side], pieces[1 - side], middle_of(&pieces[side].shape));
        let (middle, radius) =
            (poses[side].to_world(middle), radius_of(&small.shape.offset(times(middle, -1.0)).ok()?));
        let is_thinner = large.shape.bounds([0.0; AXES]).size().iter().all(|&side| side > 2.0 * radius);
        if self.turns() || !small.form.is_symmetric || large.form.is_convex || !is_thinner {
            return None;
        }
        let hit = cast_ray(middle, motion, &large.shape, poses[1 - side]).filter(|hit| !hit.started_inside())?;
        let (approach, room) = (-dot(motion, hit.normal()), 2.0 * self.doubt());
        let is_passed = approach * hit.time() > radius + clearance + room && approach * (1.0 - hit.time()) > room;
        // The face is as wide as the piece, except where it ends at a floor that the piece slides on.
        let meets_the_face = |k: usize, by: f32| {
            let aside: Vector = from_fn(|axis| if axis == k { by * (radius + room) } else { 0.0 });
            let ray = |start, delta| cast_ray(start, delta, &large.shape, poses[1 - side]);
            // A point at rest is no ray. If it lies in the floor, a wall that ends there only grazes it.
            let may_graze = |floor: Hit| floor.time() == 0.0 && radius == 0.0 && self.motion(side) == [0.0; AXES];
            let is_floor = |floor: Hit| dot(floor.normal(), motion).abs() <= room && !may_graze(floor);
            let is_the_face = |other: Hit| {
                other.normal() == hit.normal() && dot(minus(other.point(), hit.point()), hit.normal()).abs() <= room
            };
            ray(middle, aside).is_some_and(is_floor)
                || ray(plus(middle, aside), times(motion, 64.0)).is_some_and(is_the_face)
        };
        let is_wide = || (0..AXES).all(|k| meets_the_face(k, -1.0) && meets_the_face(k, 1.0));
        let is_seen = hit.time() + self.stride() <= 1.0 || small.form.thickness[0] > 0.0;
        (is_passed && is_seen && is_wide()).then(|| self.time(hit.time() + self.stride()))
    }
}

impl<'a> Course<'a> {
    /// `None` if neither moves as the other sees it.
    pub fn new(pieces: Two<'a>, ways: [&Way; 2], mover_reach: [f32; 2], rules: Rules) -> Option<Self> {
        let mut stretches = Vec::new();
        for (p, q) in ways[0].legs.iter().flat_map(|p| ways[1].legs.iter().map(move |q| (p, q))) {
            let times = [p.times[0].max(q.times[0]), p.times[1].min(q.times[1])];
            let at = |time| Placed { pieces, poses: [ways[0].pose_on(p, time), ways[1].pose_on(q, time)] };
            stretches.extend((times[0] < times[1]).then(|| Stretch { times, ends: times.map(at) }));
        }
        stretches.retain(|stretch| !stretch.is_still());
        let (doubt, [a, b]) = (stretches.first()?.doubt(), pieces.map(|piece| piece.body.margin));
        let clearance = [(a + b).max(mover_reach[0]), a.max(0.0) + b.max(0.0) + mover_reach[1] + 2.0 * doubt];
        Some(Self { stretches, clearance, forgiven: (-a - b).max(0.0), rules })
    }

    pub fn starts_clear(&self) -> Maybe {
        Maybe::above(self.stretches[0].ends[0].gap(), self.clearance)
    }

    /// What `time_of_impact` finds, if the whole course is one stretch and so leaves no room for rounding.
    pub fn only_hit(&self) -> Option<Option<Hit>> {
        let [only] = &self.stretches[..] else { return None };
        (only.times == [0.0, 1.0] && !only.ends[0].has_no_order()).then(|| only.hit(0.0, [0.0; AXES]))
    }

    /// The time by which a sweep must have found a hit.
    pub fn deadline(&self) -> Option<f32> {
        // Whether they have surely been apart so far, with no contact to hold them together.
        let mut is_apart = self.rules != Rules::Again || self.starts_clear() == Maybe::Yes;
        for stretch in &self.stretches {
            let gap = stretch.ends[0].gap();
            is_apart &= gap > 4.0 * stretch.doubt();
            if is_apart || self.rules == Rules::Plain {
                match stretch.sure_hit(0.0) {
                    Some(time) => return Some(time),
                    None => is_apart &= stretch.hit(0.0, [0.0; AXES]).is_none(),
                }
                continue;
            }
            let clearing = stretch.first_lasting(|gap, change| gap > self.clearance[1] + change);
            let is_too_deep = |gap: f32, change: f32| -gap > self.forgiven + stretch.doubt() + change;
            let must_see = self.rules == Rules::Forgiving && !bands::is_at_rest(gap, stretch.length(), stretch.doubt());
            let dip = must_see.then(|| stretch.first_lasting(is_too_deep)).flatten();
            let walls =
                (0..2).filter(|_| self.stretches.len() == 1).map(|side| stretch.sure_wall(side, self.clearance[1]));
            let times = [clearing.and_then(|share| stretch.sure_hit(share)), dip.map(|share| stretch.time(share))];
            if let Some(time) = times.into_iter().chain(walls).flatten().reduce(f32::min) {
                return Some(time);
            }
        }
        None
    }

    /// Whether a sweep may find some hit.
    pub fn may_hit(&self) -> bool {
        let (last, first) = (self.stretches.len() - 1, &self.stretches[0]);
        let comes_near = |it: &Stretch<'_>| it.may_ever(1.0, |gap| gap - it.doubt());
        (self.rules != Rules::Again || !first.ends[0].is_convex() || self.may_clear_by(last, 1.0))
            && self.stretches.iter().any(comes_near)
    }

    fn may_clear_by(&self, index: usize, share: f32) -> bool {
        self.stretches[..=index].iter().enumerate().any(|(at, stretch)| {
            let least = if self.rules == Rules::Again { self.clearance[0] } else { 0.0 };
            stretch.may_ever(if at == index { share } else { 1.0 }, |gap| least - gap - stretch.doubt())
        })
    }

    /// Whether this is a true first touch.
    pub fn bears_out(&self, time: f32, found: &Geometry) -> bool {
        let is_true_on = |(index, stretch): (usize, &Stretch<'_>)| {
            let ([start, end], doubt) = (stretch.times, 2.0 * stretch.doubt());
            let share = ((time - start) / (end - start)).clamp(0.0, 1.0);
            let (placed, is_then) = (stretch.at(share), start - 1e-6 <= time && time <= end + 1e-6);
            // A time is rounded as a share of the tick, which a short stretch magnifies.
            let (gap, doubt) = (placed.gap(), doubt + 2e-7 * stretch.length() / (end - start));
            if !is_then || gap > doubt {
                return false;
            }
            let is_at_an_overlap = || {
                let mut shares = bands::shares_around(share, doubt, stretch.length()).into_iter();
                shares.any(|near| placed.are_within(found.point(), stretch.at(near).gap().abs() + doubt))
            };
            let touches = gap >= -doubt
                && placed.are_within(found.point(), 2.0 * doubt)
                && placed.parts_along(found.normal, doubt);
            // A jump may land inside.
            let is_a_hit = touches || (time <= start + 1e-6 && is_at_an_overlap());
            let by_its_rules = match self.rules {
                Rules::Plain => is_a_hit,
                Rules::Forgiving => {
                    let next = (share + stretch.stride()).min(1.0);
                    let gets_deeper = || stretch.may_ever(next, |gap| gap + self.forgiven - doubt);
                    (is_a_hit && self.may_clear_by(index, share)) || (is_at_an_overlap() && gets_deeper())
                }
                Rules::Again => is_a_hit && self.may_clear_by(index, share),
            };
            by_its_rules || (self.rules != Rules::Plain && is_at_an_overlap() && self.may_pass_wall(&placed, found))
        };
        found.points.len() == 1 && found.depth() == 0.0 && self.stretches.iter().enumerate().any(is_true_on)
    }

    /// Whether the middle of either ends a stretch behind the plane of a touch. An edge or a curve has no one plane.
    fn may_pass_wall(&self, then: &Placed<'_>, found: &Geometry) -> bool {
        let is_behind = |stretch: &Stretch<'_>, side: usize| {
            let end = stretch.ends[1];
            let middle = end.poses[1 - side].to_local(end.poses[side].to_world(middle_of(&end.pieces[side].shape)));
            let past = dot(minus(then.poses[1 - side].to_world(middle), found.point()), found.normal);
            past * [1.0, -1.0][side] >= -2.0 * stretch.doubt()
                || !then.is_flat_at(1 - side, found, stretch.length(), stretch.doubt())
        };
        let mut sides = (0..2).filter(|side| !then.pieces[1 - side].form.is_convex);
        sides.any(|side| self.stretches.iter().any(|stretch| is_behind(stretch, side)))
    }
}
