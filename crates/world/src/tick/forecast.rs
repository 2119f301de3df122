//! Decides how far ahead [fences](crate::fence) reach, and when to search afresh. No result depends on it.
//!
//! A *round* is a full search and the steps that reuse it. Longer rounds share the search among more steps, but larger
//! boxes give more candidates to sift in each. Motion that defies the forecast gets looser fences, and then none.

use crate::Space;
use crate::journal::Journal;
use crate::store::{Bodies, Flags};
use raak_narrow::internal::{Aabb, Vector};

/// Fewer bodies than this are as quick to search again.
const LEAST_BODIES: usize = 64;
const LEAST_STEPS: f32 = 2.0;
const MOST_STEPS: f32 = 16.0;
/// The shares of a forecast that allow for motion in any direction, from steady flight to jitter.
const WOBBLES: [f32; 3] = [0.0, 0.25, 1.0];

/// Costs by the body, as measured against sorting one box into the grid.
const SEARCH_COST: usize = 3;
const STRAY_COST: usize = 7;

/// How to fence the bodies that get new boxes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leeway {
    /// The steps of a body's own motion to allow for.
    ahead: f32,
    /// The room on every side, for a body that moved and for one whose motion is not known yet.
    aside: f32,
    unknown: f32,
    /// A body that moved further probably jumped.
    top_speed: f32,
}

impl Leeway {
    /// Where the body's position may go; `None` if it should have no fence.
    #[inline(always)]
    pub fn region<D: Space>(&self, bodies: &Bodies<D>, slot: u32) -> Option<Aabb<D::Vector>> {
        let position = D::position(&bodies.pose(slot));
        if !bodies.has(slot, Flags::MOVED) {
            return (!bodies.has(slot, Flags::FIXED)).then(|| Aabb::around(position, D::Vector::splat(self.unknown)));
        }
        let motion = bodies.motion(slot);
        let goal = position + motion * self.ahead;
        (motion.abs().max_element() <= self.top_speed)
            .then(|| Aabb { min: position.min(goal), max: position.max(goal) }.grown(self.aside))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    round: Option<Round>,
    /// How far the next round may look ahead; 0 until a round has shown what that costs.
    steps: f32,
    wobble: usize,
    good_rounds: u32,
    /// The steps left before fences are tried again, and how long the last such pause was.
    pause: u32,
    last_pause: u32,
}

#[derive(Clone, Copy, Debug)]
struct Round {
    steps: f32,
    sample: Sample,
    age: usize,
    /// What the search and the strays since have cost.
    spent: usize,
    candidate_limit: usize,
}

impl Forecast {
    pub fn is_fenced(&self) -> bool {
        self.round.is_some()
    }

    /// The leeway for this step's strays, if pairing only those is cheaper than a new round.
    pub fn extend<D: Space>(
        &mut self,
        journal: &Journal<D>,
        [fenced, amended]: [usize; 2],
        candidates: usize,
    ) -> Option<Leeway> {
        let round = self.round.as_mut()?;
        let (listed, strays) = (journal.listed.len(), journal.strays);
        let cost = if strays == 0 { 0 } else { STRAY_COST * strays + amended };
        round.age += 1;
        let pays = cost * round.age <= round.spent
            && 2 * listed >= fenced
            && amended + strays <= Self::most_amended(fenced)
            && candidates <= round.candidate_limit
            && !journal.needs_full_search;
        round.spent += cost;
        let steps_left = (round.steps - round.age as f32).max(1.0);
        pays.then(|| round.sample.leeway(steps_left, WOBBLES[self.wobble]))
    }

    /// Ends the round. Returns the leeway for the next, unless fences would not pay.
    pub fn restart<D: Space>(&mut self, bodies: &Bodies<D>, journal: &Journal<D>) -> Option<Leeway> {
        if let Some(round) = self.round.take().filter(|_| !journal.needs_full_search) {
            self.judge(&round);
        }
        self.pause = self.pause.saturating_sub(1);
        let listed = journal.listed.len();
        if self.pause > 0 || listed < LEAST_BODIES || 4 * journal.forced_strays > listed {
            return None;
        }
        let sample = Sample::of(bodies, &journal.listed);
        if sample.speed > 8.0 * sample.size {
            return None;
        }
        let wobble = WOBBLES[self.wobble];
        // Without a measurement: as far as makes a typical box half as long again.
        let first_guess = sample.size / (sample.speed * (1.0 + 3.0 * wobble) * (D::Vector::AXES - 1) as f32 + 1e-30);
        let steps =
            libm::floorf(if self.steps > 0.0 { self.steps } else { first_guess }).clamp(LEAST_STEPS, MOST_STEPS);
        self.round = Some(Round { steps, sample, age: 0, spent: SEARCH_COST * listed, candidate_limit: 0 });
        Some(sample.leeway(steps, wobble))
    }

    /// Past this many strays in a round, a new search is cheaper.
    pub fn most_amended(fenced: usize) -> usize {
        fenced / 3
    }

    /// About as many candidates as are worth sifting in every step.
    pub fn budget(listed: usize, contacts: usize) -> usize {
        contacts + contacts / 3 + listed / 2
    }

    /// Takes note of the candidates that a round's search found.
    pub fn measure<D: Space>(&mut self, candidates: usize, budget: usize) {
        let Some(round) = &mut self.round else { return };
        round.candidate_limit = candidates + budget;
        // Candidates grow more slowly than this power of the steps, so the correction never overshoots.
        let room = libm::powf(budget as f32 / (candidates + 1) as f32, 1.0 / D::Vector::AXES as f32);
        self.steps = if (0.9..1.1).contains(&room) { round.steps } else { round.steps * room.min(4.0) + 0.5 };
        if self.steps < LEAST_STEPS {
            self.start_pause();
        }
    }

    /// Drops a round whose search found far too many candidates.
    pub fn give_up(&mut self) {
        self.round = None;
        self.start_pause();
    }

    fn judge(&mut self, round: &Round) {
        if round.age > 1 && 2.0 * round.age as f32 > round.steps {
            self.good_rounds += 1;
            self.last_pause /= 2;
            if self.good_rounds.is_multiple_of(16) && self.wobble > 0 {
                self.wobble -= 1;
            }
        } else if self.wobble + 1 < WOBBLES.len() {
            (self.wobble, self.steps, self.good_rounds) = (self.wobble + 1, 0.0, 0);
        } else {
            self.start_pause();
        }
    }

    fn start_pause(&mut self) {
        self.last_pause = (2 * self.last_pause).clamp(16, 256);
        (self.pause, self.wobble, self.steps) = (self.last_pause, 0, 0.0);
    }
}

/// A smallish body's width, and a fastish body's move along one axis.
#[derive(Clone, Copy, Debug)]
struct Sample {
    size: f32,
    speed: f32,
}

impl Sample {
    fn of<D: Space>(bodies: &Bodies<D>, listed: &[u32]) -> Self {
        const COUNT: usize = 32;
        let slots: [u32; COUNT] = core::array::from_fn(|i| listed[super::boxes::scattered(i, listed.len())]);
        let ranked = |mut values: [f32; COUNT], rank: usize| *values.select_nth_unstable_by(rank, f32::total_cmp).1;
        Self {
            size: ranked(slots.map(|slot| 2.0 * bodies.cores[slot as usize].reach), COUNT / 4),
            speed: ranked(slots.map(|slot| bodies.motion(slot).abs().max_element()), COUNT * 7 / 8),
        }
    }

    fn leeway(&self, steps: f32, wobble: f32) -> Leeway {
        let (distance, least) = (self.speed * steps, self.size / 64.0);
        Leeway {
            ahead: steps * (1.0 - wobble),
            aside: least + (wobble + 1.0 / 128.0) * distance,
            unknown: least + 1.1 * distance,
            top_speed: 4.0 * self.speed + least,
        }
    }
}
