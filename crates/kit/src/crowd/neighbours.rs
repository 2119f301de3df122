//! Which members and blockers each member may meet in this tick.

use super::blockers::Blockers;
use super::member::{Detail, Members};
use alloc::vec::Vec;
use core::ops::Range;
use raak_broad::internal::{Role, scratch};
use raak_broad::{Grid, Layers};
use raak_narrow::internal::{Aabb, Vector};
use raak_world::internal::Search;
use raak_world::{BodyId, Space, World};

/// Members whose ways come within this many widths of each other are neighbours.
const PADDING: f32 = 0.05;
/// More pairs than this for each member, in the plane and in space, and a few more, may be a heap.
const HEAP: [usize; 2] = [8, 20];

const MEMBER: Role = Role { layers: Layers::new(1, 1 | 2), fixed: false };
const BLOCKER: Role = Role { layers: Layers::new(2, 1 | 4), fixed: true };
const HEAPED: Role = Role { layers: Layers::new(4, 2), fixed: false };

/// Members are numbered first, and blockers after them.
#[derive(Default)]
pub(super) struct Neighbours<D: Space> {
    grid: Grid<D::Array>,
    /// Every number that has been in the grid.
    numbers: Vec<u32>,
    boxes: Vec<Aabb<D::Vector>>,
    blockers: Vec<BodyId>,
    /// Members and the blockers near them, ascending.
    blocked: Vec<(u32, BodyId)>,
    /// Each member's neighbours, ascending, and where those of each begin.
    lists: Vec<u32>,
    starts: Vec<u32>,
    cells: Vec<([i32; 4], u32)>,
}

impl<D: Space> Neighbours<D> {
    /// The numbers of some members' neighbours.
    #[inline(always)]
    pub fn of_all(&self, members: Range<usize>) -> &[u32] {
        let ends = self.starts.get(members.start).zip(self.starts.get(members.end));
        ends.map_or(&[], |(&start, &end)| &self.lists[start as usize..end as usize])
    }

    /// The members from one on that are near blockers, with those.
    pub fn blocked_from(&self, first: usize) -> impl Iterator<Item = (usize, impl Iterator<Item = BodyId>)> {
        let pairs = &self.blocked[self.blocked.partition_point(|pair| (pair.0 as usize) < first)..];
        pairs.chunk_by(|a, b| a.0 == b.0).map(|own| (own[0].0 as usize, own.iter().map(|pair| pair.1)))
    }

    pub fn find(&mut self, world: &World<D>, blockers: Blockers, members: &mut Members<D>, up: D::Vector) {
        let count = members.all.len();
        self.grid.set_tuning(world.tuning());
        self.bound(world, blockers, members);
        let limit = HEAP[D::Vector::AXES - 2] * count + 1024;
        if !self.pair(count, |_| false, 4 * limit) || self.grid.found_pairs().len > limit {
            self.thin_out(members, up);
            self.bound(world, blockers, members);
            let cells = core::mem::take(&mut self.cells);
            self.pair(count, |number| cells.binary_search_by_key(&number, |cell| cell.1).is_ok(), usize::MAX);
            self.cells = cells;
        }
        self.list(count);
    }

    fn bound(&mut self, world: &World<D>, blockers: Blockers, members: &Members<D>) {
        let (mut all, mut padding) = (None::<Aabb<D::Vector>>, 0.0f32);
        self.boxes.clear();
        self.boxes.extend(members.all.iter().zip(&members.details).map(|(member, &Detail { extent, width, .. })| {
            let course = member.course().moved(member.start).grown(PADDING * width);
            let own = Aabb { min: course.min + extent.min, max: course.max + extent.max };
            (all, padding) = (Some(all.map_or(own, |all| all.union(&own))), padding.max(member.padding(width)));
            own
        }));
        self.blockers.clear();
        let Some(all) = all else { return };
        let padding = padding + 1e-5 * all.max.max(-all.min).max_element();
        // A thin crowd in a large level asks about each of its members instead.
        if !world.list_on(
            blockers.crowd | blockers.walls,
            Some(all.grown(padding)),
            4 * self.boxes.len(),
            &mut self.blockers,
        ) {
            self.blockers.clear();
            for own in &self.boxes {
                world.near(own.grown(padding), &blockers.filter(), false, |target| {
                    self.blockers.push(target.candidate.body());
                    true
                });
            }
            self.blockers.sort_unstable();
            self.blockers.dedup();
        }
        self.blockers.retain(|&id| {
            let bounds = world.record(id).filter(|body| !blockers.is_member(body)).map(|body| body.bounds());
            bounds
                .map(|it| {
                    self.boxes.push(Aabb::<D::Vector> { min: it.min().into(), max: it.max().into() }.grown(padding))
                })
                .is_some()
        });
    }

    /// Returns false if there are more pairs than `limit`.
    fn pair(&mut self, members: usize, is_heaped: impl Fn(u32) -> bool, limit: usize) -> bool {
        let Self { grid, numbers, boxes, .. } = self;
        numbers.extend(numbers.len() as u32..boxes.len() as u32);
        grid.admit(numbers.len());
        for &number in &*numbers {
            let role = match number as usize {
                at if at < members => Some(if is_heaped(number) { HEAPED } else { MEMBER }),
                at => (at < boxes.len()).then_some(BLOCKER),
            };
            if grid.role(number) != role {
                grid.set_role(number, role);
            }
        }
        let corners = |number: u32| boxes.get(number as usize).map(|it| [it.min.into(), it.max.into()]);
        grid.update(numbers, |stage| stage.extend(numbers, corners));
        numbers.truncate(boxes.len());
        grid.find_pairs(&[], limit)
    }

    /// A heap has pairs by the square of its bodies. So all but the first few in each cell only drift apart, and meet
    /// nothing but blockers. It leaves those in `cells`, by their numbers.
    #[cold]
    fn thin_out(&mut self, Members { all, details, .. }: &mut Members<D>, up: D::Vector) {
        const FEW: usize = 2;
        self.cells.clear();
        self.cells.extend(all.iter().zip(&*details).zip(0..).map(|((member, detail), number)| {
            let class = detail.width.to_bits() & f32::INFINITY.to_bits();
            let cell = member.start / f32::from_bits(class);
            (core::array::from_fn(|k| if k < D::Vector::AXES { cell[k] as i32 } else { class as i32 }), number)
        }));
        self.cells.sort_unstable();
        let (mut last, mut count) = (None, 0);
        self.cells.retain(|&(cell, _)| {
            count = if last.replace(cell) == Some(cell) { count + 1 } else { 1 };
            count > FEW
        });
        self.cells.sort_unstable_by_key(|cell| cell.1);
        for &(_, number) in &self.cells {
            let (member, detail) = (&mut all[number as usize], &mut details[number as usize]);
            member.wish = up * member.wish.dot(up) + detail.drift(up) * detail.width;
            detail.region = member.course().grown(member.padding(detail.width));
        }
    }

    /// A counting sort of both ends of the pairs.
    fn list(&mut self, members: usize) {
        let Self { grid, lists, starts, blocked, blockers, .. } = self;
        let pairs = grid.found_pairs();
        starts.clear();
        starts.resize(members + 2, 0);
        blocked.clear();
        for [low, high] in pairs.iter() {
            match (high as usize).checked_sub(members) {
                Some(place) => blocked.push((low, blockers[place])),
                None => [low, high].into_iter().for_each(|number| starts[number as usize + 2] += 1),
            }
        }
        let mut sum = 0;
        for start in starts.iter_mut() {
            sum += *start;
            *start = sum;
        }
        let (lists, starts) = (scratch(lists, 2 * pairs.len), &mut starts[1..]);
        for [low, high] in pairs.iter().filter(|pair| (pair[1] as usize) < members) {
            for (own, other) in [(low, high), (high, low)] {
                lists[starts[own as usize] as usize] = other;
                starts[own as usize] += 1;
            }
        }
    }
}
