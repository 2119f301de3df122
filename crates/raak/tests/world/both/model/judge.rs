//! Holds the contacts of a step against the outcomes that the rules allow.

use super::*;

/// A contact that a step found, and whether it began there.
#[derive(Debug)]
pub struct Claim {
    pub row: Row,
    pub begins: bool,
}

/// A pair of pieces. Zones that share a tag give several for one key.
struct Case<'a> {
    pieces: Two<'a>,
    outcomes: Vec<Outcome<'a>>,
    has_contact: bool,
    /// The time of a contact that no sweep begins: 1, unless a mover has gone in.
    end: f32,
}

/// Where each first-solid body stopped: the time, and the solid body.
struct Cutoffs(BTreeMap<BodyId, (f32, BodyId)>);

impl Model {
    /// Panics unless these are all the contacts, and true ones. Adds what the world does not show.
    pub fn judge(&self, claims: &BTreeMap<Key, Claim>, world: &World) -> Vec<(Known, bool)> {
        let (pieces, mut cases) = (self.pieces(), BTreeMap::<Key, Vec<Case<'_>>>::new());
        for pieces in self.near_pairs(&pieces) {
            let (key, outcomes) = ([pieces[0].party, pieces[1].party], self.outcomes(pieces));
            if !matches!(outcomes[..], [Outcome { passage: None, ending: Ending::Apart, .. }]) {
                let has_contact = self.contacts.contains_key(&key);
                let end = self.hold_between(key).and_then(|hold| hold.entry).unwrap_or(1.0);
                cases.entry(key).or_default().push(Case { pieces, outcomes, has_contact, end });
            }
        }
        let cutoffs = Cutoffs::of(claims, &cases);
        for (key, cases) in cases.iter().filter(|(key, _)| !claims.contains_key(*key)) {
            let may_lack = cases.iter().all(|case| case.may_lose_to(None, &cutoffs));
            assert!(may_lack, "a contact is missing\n{}", self.describe(*key, cases));
        }
        let judge = |(key, claim): (&Key, &Claim)| {
            let cases = cases.get(key).map_or(&[][..], Vec::as_slice);
            let beats_the_others =
                |at| (0..cases.len()).all(|i| i == at || cases[i].may_lose_to(Some(claim), &cutoffs));
            let mut fitting: Vec<_> = (0..cases.len())
                .filter_map(|at| cases[at].bears_out(claim, &cutoffs).filter(|_| beats_the_others(at)))
                .collect();
            assert!(!fitting.is_empty(), "a contact is wrong: {claim:?}\n{}", self.describe(*key, cases));
            if fitting.len() > 1 {
                fitting.sort_by_key(|known| unlikeness(known, world));
            }
            (fitting.swap_remove(0), claim.begins)
        };
        claims.iter().map(judge).collect()
    }

    fn describe(&self, key: Key, cases: &[Case<'_>]) -> String {
        let outcomes: Vec<_> =
            cases.iter().map(|case| (Placed::at_the_end(case.pieces).gap(), &case.outcomes)).collect();
        let [a, b] = key.map(|party| self.bodies.get(&party.0));
        let (old, hold) = (self.contacts.get(&key), self.hold_between(key));
        format!("key: {key:?}\ngaps and outcomes: {outcomes:?}\nbefore: {old:?}\nhold: {hold:?}\na: {a:?}\nb: {b:?}")
    }
}

/// Zones that share a tag may tie. Then the world's layers and strikes tell which of them it took.
fn unlikeness(known: &Known, world: &World) -> usize {
    let (key, all) = (known.row.key, u32::MAX);
    let is_on = |side: usize, layer: u32| {
        let [a, b] = if side == 0 { [layer, all] } else { [all, layer] };
        world.contacts().between(a, b).any(|contact| key_of(&contact) == key)
    };
    let is_unlike = |&side: &usize| {
        let member_of: u32 = (0..32).map(|bit| 1 << bit).filter(|&layer| is_on(side, layer)).sum();
        let strikes = world.strikes().any(|strike| key_of(&strike) == [key[side], key[1 - side]]);
        [member_of != known.member_of[side], strikes != known.hits_once[side]]
    };
    let [a, b] = [0, 1].each_ref().map(is_unlike);
    4 * usize::from(a[0] || b[0]) + usize::from(a[1]) + usize::from(b[1])
}

impl Cutoffs {
    /// Only a reported touch cuts a body off, and the judge then holds every touch against these.
    fn of(claims: &BTreeMap<Key, Claim>, cases: &BTreeMap<Key, Vec<Case<'_>>>) -> Self {
        let mut cutoffs = BTreeMap::new();
        for (key, claim) in claims.iter().filter(|(_, claim)| claim.begins) {
            let Some([a, b]) = cases.get(key).map(|cases| cases[0].pieces) else { continue };
            for (own, other) in [(a, b), (b, a)] {
                if own.body.is_swept && own.body.stops_at_solid && !own.is_carried && other.is_solid() {
                    let met = (claim.row.time, other.party.0);
                    let first = cutoffs.entry(own.party.0).or_insert(met);
                    *first = if met < *first { met } else { *first };
                }
            }
        }
        Self(cutoffs)
    }

    fn drop_a_touch(&self, [a, b]: Two<'_>, time: f32) -> bool {
        [(a, b), (b, a)].into_iter().any(|(own, other)| {
            self.0.get(&own.party.0).is_some_and(|&(then, solid)| {
                time > then || (time == then && other.is_solid() && other.party.0 != solid)
            })
        })
    }
}

impl Case<'_> {
    fn bears_out(&self, claim: &Claim, cutoffs: &Cutoffs) -> Option<Known> {
        let ([a, b], row) = (self.pieces, &claim.row);
        let kinds = self.outcomes.iter().filter(|outcome| self.fits(outcome, claim, cutoffs)).map(|outcome| {
            let is_first_touch = claim.begins && outcome.passage.is_some() && !outcome.keeps_ending;
            Maybe::of(is_first_touch || !outcome.ending.is_ordinary())
        });
        let is_passing = kinds.reduce(|all, next| if all == next { all } else { Maybe::Either })?;
        let member_of = [a.layers.member_of(), b.layers.member_of()];
        let (user_data, is_solid) = ([a.body.user_data, b.body.user_data], a.is_solid() && b.is_solid());
        Some(Known {
            row: Row { user_data, is_solid, ..row.clone() },
            member_of,
            hits_once: [a.hits_once, b.hits_once],
            wanted: [a.body.events_for & member_of[1] != 0, b.body.events_for & member_of[0] != 0],
            is_passing,
        })
    }

    fn fits(&self, outcome: &Outcome<'_>, Claim { row, begins }: &Claim, cutoffs: &Cutoffs) -> bool {
        let fits_the_ending = || match &outcome.ending {
            Ending::Apart => false,
            Ending::Overlap(geometry) | Ending::MoversHit(geometry) => *geometry == row.geometry,
            Ending::Within(margin) => Placed::at_the_end(self.pieces).bears_out(&row.geometry, *margin),
        };
        if !begins {
            return self.has_contact && row.time == 0.0 && self.may_be_dropped(outcome, cutoffs) && fits_the_ending();
        }
        !cutoffs.drop_a_touch(self.pieces, row.time)
            && match &outcome.passage {
                None => !self.has_contact && row.time == self.end && fits_the_ending(),
                Some(passage) if outcome.keeps_ending => {
                    let hits = || if let Passage::By(_, course) = passage { course.may_hit() } else { true };
                    row.time == self.end && fits_the_ending() && hits()
                }
                Some(Passage::Exact(time, geometry)) => (*time, geometry) == (row.time, &row.geometry),
                Some(Passage::By(time, course)) => row.time <= time + 1e-6 && course.bears_out(row.time, &row.geometry),
            }
    }

    /// Whether an outcome may begin nothing.
    fn may_be_dropped(&self, outcome: &Outcome<'_>, cutoffs: &Cutoffs) -> bool {
        self.latest_beginning(outcome).is_none_or(|time| cutoffs.drop_a_touch(self.pieces, time))
    }

    fn latest_beginning(&self, outcome: &Outcome<'_>) -> Option<f32> {
        match &outcome.passage {
            Some(_) if outcome.keeps_ending => Some(self.end),
            Some(Passage::Exact(time, _)) => Some(*time),
            Some(Passage::By(time, _)) => Some((time + 1e-6).min(1.0)),
            None => (!self.has_contact && !matches!(outcome.ending, Ending::Apart)).then_some(self.end),
        }
    }

    /// Whether it may give no contact, or a lesser one. Of zones that share a tag, the earliest and then the deepest
    /// stands for all.
    fn may_lose_to(&self, winner: Option<&Claim>, cutoffs: &Cutoffs) -> bool {
        self.outcomes.iter().any(|outcome| {
            let is_dropped = self.may_be_dropped(outcome, cutoffs);
            if is_dropped && (!self.has_contact || matches!(outcome.ending, Ending::Apart)) {
                return true;
            }
            let Some(Claim { row, begins }) = winner else { return false };
            let placed = Placed::at_the_end(self.pieces);
            let is_no_deeper = match &outcome.ending {
                _ if outcome.passage.is_some() && !outcome.keeps_ending && !is_dropped => 0.0 <= row.geometry.depth(),
                Ending::Overlap(geometry) => geometry.depth() <= row.geometry.depth(),
                Ending::Within(margin) => {
                    -placed.gap() <= row.geometry.depth() + bands::SHARE * (placed.size() + margin.abs())
                }
                Ending::Apart | Ending::MoversHit(_) => true,
            };
            match self.latest_beginning(outcome).filter(|_| !is_dropped) {
                // They count as one, so the contact may go on while one of them touches.
                Some(time) => !begins || time > row.time || (time == row.time && (time < 1.0 || is_no_deeper)),
                None => *begins || is_no_deeper,
            }
        })
    }
}
