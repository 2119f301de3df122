//! Every id's boxes, in tiers by how lately they changed, so that an update costs by what changed.
//!
//! The *moved* tier holds the ids of the last update. Those that then stay put go to the small *recent* tier, which is
//! merged into the large *settled* one once sorting it again and again has cost as much as the merge will. A box that
//! changes is not dug out of its tier: the id's home changes, and the old box is ignored.
//!
//! A fourth tier holds the *trails* of the last update: further boxes of its ids, which give pairs and nothing else.

use crate::buffer::make_room;
use crate::lanes::LANES;
use crate::level::{BLOCK, CONTINUES, ID, Level, View};
use crate::point::Point;
use crate::roles::{Role, Roles};
use crate::stage::{Proxy, Stage};
use crate::threads::Tuning;
use crate::tier::{Setup, Tier};
use alloc::vec::Vec;

pub(crate) const MOVED: usize = 0;
const RECENT: usize = 1;
const SETTLED: usize = 2;
const TRAILS: usize = 3;
const NOWHERE: u8 = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Proxies<P> {
    tiers: [Tier<P>; 4],
    /// Each id's tier.
    homes: Vec<u8>,
    /// How many ids live in each tier, and how many have left it since it was built.
    living: [usize; 3],
    departed: [usize; 3],
    /// The boxes sorted into the recent tier since the last merge.
    debt: usize,
    roles: Roles,
    has_lost_roles: bool,
    stage: Stage<P>,
    pub cell_size: Option<f32>,
    pub tuning: Tuning,
}

/// A level, and the tier that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Housed<'a, P> {
    pub number: usize,
    pub tier: &'a Tier<P>,
    pub level: &'a Level<P>,
}

impl<'a, P: Point> Housed<'a, P> {
    #[inline(always)]
    pub fn view(&self) -> View<'a, P> {
        self.tier.view(self.level)
    }

    /// Panics unless each entry is in its bucket, and within its summary, its reach and the level's bounds.
    fn validate(&self) {
        let (View { boxes, starts, level }, summaries) = (self.view(), self.tier.summaries(self.level));
        let (layout, mut rows) = (level.layout, 0);
        assert!(starts.is_sorted() && starts[layout.buckets()] as usize == level.entries.len());
        for (at, entry) in (0..level.entries.len()).map(|at| (at, boxes.get::<P>(at))) {
            let summary = summaries.get::<P>(at / BLOCK);
            for [min, max] in [level.bounds, [summary.min, summary.max]] {
                assert!((0..P::AXES).all(|k| min[k] <= entry.min[k] && entry.max[k] <= max[k]), "{entry:?}");
            }
            let cells =
                |corner: P| core::array::from_fn(|k| if k < P::AXES { layout.cell_of(k, corner[k]) } else { 0 });
            let (low, high): ([i32; 3], [i32; 3]) = (cells(entry.min), cells(entry.max));
            let bucket = starts.partition_point(|&start| start as usize <= at) - 1;
            let mut places = (low[1]..=high[1]).flat_map(|y| (low[2]..=high[2]).map(move |z| [low[0], y, z]));
            rows += if entry.id & !ID == 0 { places.clone().count() } else { 0 };
            let tag = |place: [i32; 3]| (1..3).fold(0, |tag, k| tag | (CONTINUES[k] * u32::from(place[k] > low[k])));
            let is_here =
                |place| (layout.bucket(place) & layout.mask) as usize == bucket && tag(place) == entry.id & !ID;
            let end = starts[(bucket + (high[0] - low[0]) as usize + 1).min(layout.buckets())] as usize;
            assert!(places.any(is_here) && high[0] - low[0] <= level.span, "{entry:?}");
            assert!(end <= at + 1 + self.tier.lookaheads(level)[at / LANES] as usize, "lookahead of {entry:?}");
        }
        assert_eq!(rows, level.entries.len(), "a box has an entry in each row that it spans");
    }
}

impl<P: Point> Proxies<P> {
    #[inline]
    pub fn set_role(&mut self, id: u32, role: Option<Role>) {
        if id as usize >= self.homes.len() {
            self.admit(id as usize + 1);
        }
        self.has_lost_roles |= role.is_none();
        self.roles.set(id, role);
    }

    /// Makes room for ids below `count`.
    pub fn admit(&mut self, count: usize) {
        if count > self.homes.len() {
            make_room(&mut self.homes, count);
            self.homes.resize(count, NOWHERE);
            self.roles.admit(count);
        }
    }

    #[inline(always)]
    pub fn roles(&self) -> &Roles {
        &self.roles
    }

    /// Every id is below this.
    pub fn id_limit(&self) -> usize {
        self.homes.len()
    }

    /// A buffer that is idle between updates.
    pub fn spare_words(&mut self) -> &mut Vec<u32> {
        &mut self.stage.words
    }

    /// Drops every box. Roles stay.
    pub fn clear(&mut self) {
        for tier in &mut self.tiers {
            for level in tier.levels() {
                tier.view(level).proxies().for_each(|proxy| self.homes[proxy.id as usize] = NOWHERE);
            }
            tier.clear();
        }
        (self.living, self.departed, self.debt) = ([0; 3], [0; 3], 0);
    }

    /// Drops the boxes of the `changed` ids, which are distinct, and takes their new ones from `stage`: one or more
    /// for each that has a role. Returns whether all the ids of the last update are among them.
    pub fn update(&mut self, changed: &[u32], stage: impl FnOnce(&mut Stage<P>)) -> bool {
        // When the same ids move in every update, nobody changes tiers.
        let homes = &self.homes[..];
        let is_routine = changed.len() == self.living[MOVED]
            && changed.iter().fold(0, |any, &id| any | homes[id as usize]) == MOVED as u8;
        let mut are_all_back = true;
        if !is_routine || self.has_lost_roles {
            self.evict(changed);
            are_all_back = self.living[MOVED] == 0;
            self.settle();
            (self.living[MOVED], self.departed[MOVED], self.has_lost_roles) = (0, 0, false);
            for &id in changed.iter().filter(|&&id| self.roles.has(id)) {
                self.homes[id as usize] = MOVED as u8;
                self.living[MOVED] += 1;
            }
        }
        stage(&mut self.stage);
        self.build(MOVED);
        self.tiers[TRAILS].clear();
        are_all_back
    }

    pub fn set_trails(&mut self, stage: impl FnOnce(&mut Stage<P>)) {
        stage(&mut self.stage);
        self.build(TRAILS);
    }

    fn evict(&mut self, changed: &[u32]) {
        let mut left = [0; 3];
        for &id in changed {
            let home = core::mem::replace(&mut self.homes[id as usize], NOWHERE);
            (0..3).for_each(|tier| left[tier] += usize::from(usize::from(home) == tier));
        }
        for tier in 0..3 {
            self.living[tier] -= left[tier];
            self.departed[tier] += left[tier];
        }
    }

    /// Moves the ids that stayed put out of the moved tier.
    fn settle(&mut self) {
        let ([stayed, recent, settled], few) = (self.living, self.tuning.threshold(64));
        let is_stale = |tier: usize| self.departed[tier] > self.living[tier];
        let is_due = stayed > 0 && (stayed + recent > settled / 4 + few || self.debt > settled + 4 * few);
        let into = match () {
            () if is_due || is_stale(SETTLED) => SETTLED,
            () if stayed > 0 || is_stale(RECENT) => RECENT,
            () => return,
        };
        for (number, tier) in self.tiers[..=into].iter_mut().enumerate() {
            for level in tier.levels() {
                let living = tier.view(level).proxies().filter(|it| usize::from(self.homes[it.id as usize]) == number);
                living.for_each(|proxy| self.stage.push(proxy));
            }
            tier.clear();
            (self.living[number], self.departed[number]) = (0, 0);
        }
        self.stage.ids().iter().for_each(|&id| self.homes[id as usize] = NOWHERE);
        for &id in self.stage.ids() {
            self.living[into] += usize::from(core::mem::replace(&mut self.homes[id as usize], into as u8) == NOWHERE);
        }
        self.debt = if into == SETTLED { 0 } else { self.debt + self.stage.len() };
        self.build(into);
        // It grows a little in each update until the next merge, and should not allocate all the way.
        self.tiers[RECENT].reserve(self.living[SETTLED] / 64);
    }

    fn build(&mut self, tier: usize) {
        let setup = Setup { roles: &self.roles, cell_size: self.cell_size, tuning: self.tuning };
        self.tiers[tier].build(&mut self.stage, setup);
    }

    #[inline(always)]
    fn levels_of(&self, number: usize) -> impl Iterator<Item = Housed<'_, P>> {
        let tier = &self.tiers[number];
        tier.levels().iter().map(move |level| Housed { number, tier, level })
    }

    /// Without the trails. Those of the tier that is mostly the largest come first.
    #[inline(always)]
    pub fn levels(&self) -> impl Iterator<Item = Housed<'_, P>> {
        [SETTLED, MOVED, RECENT].into_iter().flat_map(|number| self.levels_of(number))
    }

    /// Those that the last update made.
    pub fn new_levels(&self) -> impl Iterator<Item = Housed<'_, P>> {
        self.levels_of(MOVED).chain(self.levels_of(TRAILS))
    }

    #[inline(always)]
    pub fn has_outdated(&self, tier: usize) -> bool {
        self.departed.get(tier).is_some_and(|&departed| departed > 0)
    }

    /// Whether an entry with this tag is not outdated.
    #[inline(always)]
    pub fn lives_in(&self, tier: usize, tag: u32) -> bool {
        !self.has_outdated(tier) || usize::from(self.homes[(tag & ID) as usize]) == tier
    }

    /// Every box that is not outdated, with its level.
    pub fn iter(&self) -> impl Iterator<Item = (&Level<P>, Proxy<P>)> {
        self.levels().flat_map(move |housed| {
            housed
                .view()
                .proxies()
                .filter(move |it| self.lives_in(housed.number, it.id))
                .map(move |it| (housed.level, it))
        })
    }

    /// Panics unless the tiers hold the ids that they count, each where a search would look for it.
    pub fn validate(&self) {
        self.roles.validate();
        for tier in 0..3 {
            let living = self.homes.iter().filter(|&&home| usize::from(home) == tier).count();
            assert_eq!(living, self.living[tier], "ids in tier {tier}");
        }
        self.levels_of(TRAILS).for_each(|housed| housed.validate());
        for housed in self.levels() {
            housed.validate();
            for Proxy { id, .. } in housed.view().proxies().filter(|it| self.lives_in(housed.number, it.id)) {
                assert_eq!(usize::from(self.homes[id as usize]), housed.number, "home of {id}");
                let (role, shared) = (self.roles.get(id).expect("a box has a role"), housed.level.shared);
                assert_eq!(shared.union.layers.union(role.layers), shared.union.layers, "layers of {id}");
                assert!(shared.is_mixed || shared.union == role, "role of {id}");
            }
        }
    }
}
