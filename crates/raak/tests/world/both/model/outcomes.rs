//! What a step may make of one pair of pieces. Outside the bands there is one outcome.

use super::*;
use std::rc::Rc;

/// What the test at the end poses finds.
#[derive(Clone, Debug)]
pub enum Ending {
    Apart,
    Overlap(Geometry),
    /// Nearer than this margin, or than a mover's reach.
    Within(f32),
    /// Apart, but a mover met it in this tick.
    MoversHit(Geometry),
}

/// What a sweep finds.
#[derive(Clone, Debug)]
pub enum Passage<'a> {
    Exact(f32, Geometry),
    /// Any true first touch up to this time.
    By(f32, Rc<Course<'a>>),
}

#[derive(Clone, Debug)]
pub struct Outcome<'a> {
    /// It begins a contact, also in place of an old one.
    pub passage: Option<Passage<'a>>,
    pub ending: Ending,
    /// Whether the contact that the passage begins has the ending's geometry, at time 1.
    pub keeps_ending: bool,
}

impl Ending {
    pub fn is_ordinary(&self) -> bool {
        matches!(self, Self::Overlap(_) | Self::Within(_))
    }
}

impl Model {
    pub fn outcomes<'a>(&self, pieces: Two<'a>) -> Vec<Outcome<'a>> {
        let (key, [p, q]) = ([pieces[0].party, pieces[1].party], [pieces[0].body, pieces[1].body]);
        let (hold, is_swept) = (self.hold_between(key), p.is_swept || q.is_swept);
        let endings = endings(pieces, hold.as_ref());
        let plain = |ending: &Ending| Outcome { passage: None, ending: ending.clone(), keeps_ending: false };
        if !(is_swept || p.trail.has_runs() || q.trail.has_runs()) {
            return endings.iter().map(plain).collect();
        }

        let (old, reach) = (self.contacts.get(&key), hold.as_ref().map_or([0.0; 2], |hold| hold.reach));
        let is_held = Maybe::of(reach[0] > 0.0).max(Maybe::of(reach[1] > 0.0).min(Maybe::Either));
        let rules = match (old, p.margin + q.margin < 0.0) {
            (None, true) => Rules::Forgiving,
            (None, false) => Rules::Plain,
            (Some(_), _) => Rules::Again,
        };
        let (mut outcomes, ways) = (Vec::new(), [p.ways(is_swept), q.ways(is_swept)]);
        for (first, second) in ways[0].iter().flat_map(|first| ways[1].iter().map(move |second| (first, second))) {
            let is_tested = is_swept || first.is_fast || second.is_fast;
            let Some(course) = is_tested.then(|| Course::new(pieces, [first, second], reach, rules)).flatten() else {
                outcomes.extend(endings.iter().map(plain));
                continue;
            };
            let course = Rc::new(course);
            for &starts_clear in if old.is_some() { course.starts_clear().answers() } else { &[true] } {
                let passages = passages(&course, starts_clear);
                for ending in &endings {
                    let continues = match old.filter(|_| ending.is_ordinary()) {
                        None => Maybe::No,
                        Some(_) if !starts_clear => is_held,
                        Some(_) if p.trail.has_jumped || q.trail.has_jumped => Maybe::No,
                        Some(old) if old.is_passing == Maybe::Either => Maybe::Either,
                        Some(old) => Maybe::of(old.is_passing == Maybe::No),
                    };
                    let keeps_ending = !is_swept && ending.is_ordinary();
                    for &continues in continues.answers() {
                        let is_plain = continues || (keeps_ending && old.is_none());
                        outcomes.extend(passages.iter().map(|passage| match passage {
                            Some(_) if !is_plain => Outcome { passage: passage.clone(), keeps_ending, ..plain(ending) },
                            _ => plain(ending),
                        }));
                    }
                }
            }
        }
        outcomes
    }
}

fn passages<'a>(course: &Rc<Course<'a>>, starts_clear: bool) -> Vec<Option<Passage<'a>>> {
    let counts = |hit: &Option<Hit>| course.rules == Rules::Plain || !hit.is_some_and(|hit| hit.started_inside());
    if let Some(hit) = starts_clear.then(|| course.only_hit()).flatten().filter(counts) {
        return vec![hit.map(|hit| Passage::Exact(hit.time(), Geometry::of_hit(hit.normal(), hit.point())))];
    }
    let course = course.clone();
    match course.deadline() {
        Some(time) => vec![Some(Passage::By(time, course))],
        None => vec![None, Some(Passage::By(1.0, course))],
    }
}

fn endings(pieces: Two<'_>, hold: Option<&Hold>) -> Vec<Ending> {
    let (placed, margin) = (Placed::at_the_end(pieces), pieces[0].body.margin + pieces[1].body.margin);
    if margin == 0.0 && hold.is_none() && !placed.has_no_order() {
        return vec![placed.overlap().map_or(Ending::Apart, |manifold| Ending::Overlap(Geometry::of(manifold)))];
    }
    let [low, high] = hold.map_or([margin; 2], |hold| hold.reach.map(|reach| reach.max(margin)));
    let (gap, doubt) = (placed.gap(), bands::SHARE * (placed.size() + margin.abs()));
    let apart = || hold.and_then(|hold| hold.touch.clone()).map_or(Ending::Apart, Ending::MoversHit);
    // A gap that equals the margin is not below it, and two points leave no doubt.
    let is_apart = Maybe::above(gap, [low - doubt, high + doubt].map(f32::next_down));
    is_apart.answers().iter().map(|&is_apart| if is_apart { apart() } else { Ending::Within(high) }).collect()
}
