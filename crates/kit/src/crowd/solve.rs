//! The members' moves. Each gives up the part of its own move that goes into a neighbour, so no pressure builds up. What
//! overlaps all the same is then pushed apart.
//!
//! Each pass reads only the pass before it, as in Jacobi's method, so lanes and threads can share it in any way.

use super::blockers::Blockers;
use super::lanes::{Eight, Vectors};
use super::links::{Links, SLOP, Scene};
use super::member::{Detail, Member, Members};
use super::neighbours::Neighbours;
use super::walls::{Survey, Wall, keep_off_floors, keep_out};
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::{dispatch, f32x8, prelude::*};
use raak_broad::internal::{LANES, for_each_task, is_large, prefetch};
use raak_narrow::internal::Vector;
use raak_world::{Space, World};

/// A member that is in another by this many widths more than it may be is deep.
const DEEP: f32 = 0.08;
/// The pushes of a tick while any member is deep, and while a quarter of them are.
const PUSHES: [usize; 2] = [3, 12];
const MIN_TASK: usize = 2048;

/// What one thread keeps of its run of members.
#[derive(Default)]
struct Task<D: Space> {
    links: Vec<Links>,
    /// Those of the links of the present eight members.
    limits: Vec<[f32; LANES]>,
    /// For each eight members, their links and their widths.
    groups: Vec<(Range<usize>, [f32; LANES])>,
    walls: Vec<Wall<D::Vector>>,
    /// The members that have walls, and those.
    walled: Vec<(usize, Range<usize>)>,
    survey: Survey<D>,
    deep: usize,
}

#[derive(Default)]
pub(super) struct Solver<D: Space> {
    tasks: Vec<Task<D>>,
    /// Those of the last pass, and room for the next.
    moves: [Vec<D::Vector>; 2],
}

impl<D: Space> Solver<D> {
    /// Returns each member's move from its start, which has yet to be kept within its region.
    pub fn solve(
        &mut self,
        world: &World<D>,
        blockers: Blockers,
        Members { all, details, .. }: &mut Members<D>,
        neighbours: &Neighbours<D>,
        up: D::Vector,
    ) -> &[D::Vector] {
        let (count, simd_level) = (world.tuning().task_count(all.len(), MIN_TASK), world.tuning().simd);
        let run = all.len().div_ceil(count).max(1).next_multiple_of(LANES);
        self.tasks.resize_with(self.tasks.len().max(count), Task::default);
        self.moves.iter_mut().for_each(|moves| moves.resize(all.len().next_multiple_of(LANES), D::Vector::ZERO));
        for_each_task(self.tasks.iter_mut().zip(all.chunks_mut(run)).enumerate(), |(place, (task, own))| {
            task.meet_walls((world, blockers), (place * run, own), details, neighbours, up);
        });

        let scene = Scene { world, members: all, details, up };
        self.pass(
            run,
            |task, first, _, moves| dispatch!(simd_level, simd => task.give_way(simd, &scene, neighbours, first, moves)),
        );
        for done in 1.. {
            self.pass(
                run,
                |task, first, last, moves| dispatch!(simd_level, simd => task.push(simd, details, first, last, moves)),
            );
            let deep: usize = self.tasks[..all.len().div_ceil(run)].iter().map(|task| task.deep).sum();
            if deep == 0 || done >= PUSHES[usize::from(4 * deep > all.len())] {
                break;
            }
        }
        &self.moves[0]
    }

    /// The closure is given a task, the number of its first member, the moves of the last pass, and room for its own.
    fn pass(&mut self, run: usize, work: impl Fn(&mut Task<D>, usize, &[D::Vector], &mut [D::Vector]) + Sync) {
        let [last, next] = &mut self.moves;
        let tasks = self.tasks.iter_mut().zip(next.chunks_mut(run)).enumerate();
        for_each_task(tasks, |(place, (task, moves))| work(task, place * run, last, moves));
        self.moves.swap(0, 1);
    }
}

impl<D: Space> Task<D> {
    /// Finds the walls of a run of members, and keeps their wishes out of them.
    fn meet_walls(
        &mut self,
        blockers: (&World<D>, Blockers),
        (first, members): (usize, &mut [Member<D::Vector>]),
        details: &[Detail<D::Vector>],
        neighbours: &Neighbours<D>,
        up: D::Vector,
    ) {
        self.walls.clear();
        self.walled.clear();
        for (number, near) in neighbours.blocked_from(first) {
            let (Some(member), start) = (members.get_mut(number - first), self.walls.len()) else { break };
            self.survey.add_walls(blockers, (member, &details[number]), near, up, &mut self.walls);
            let walls = &self.walls[start..];
            if !walls.is_empty() {
                member.wish = allowed(keep_off_floors(member.wish, up, walls), &details[number], walls);
                self.walled.push((number, start..self.walls.len()));
            }
        }
    }

    #[inline(always)]
    fn give_way<S: Simd>(
        &mut self,
        simd: S,
        scene: &Scene<'_, D>,
        neighbours: &Neighbours<D>,
        first: usize,
        moves: &mut [D::Vector],
    ) {
        let (last, up, mut walled) = (scene.members.len() - 1, Vectors::by_lane(simd, |_| scene.up), &self.walled[..]);
        self.links.clear();
        self.groups.clear();
        for (moves, first) in moves.chunks_exact_mut(LANES).zip((first..).step_by(LANES)) {
            let numbers: [u32; LANES] = core::array::from_fn(|lane| (first + lane).min(last) as u32);
            let (own, near) = (
                Eight::of(simd, numbers.map(|it| &scene.members[it as usize])),
                numbers.map(|it| neighbours.of_all(it as usize..it as usize + 1)),
            );
            if is_large(scene.members) {
                let soon = neighbours.of_all(first + 2 * LANES..first + 3 * LANES);
                soon.iter().for_each(|&number| prefetch(scene.members, number as usize));
            }
            let start = self.links.len();
            self.limits.clear();
            for place in 0..near.iter().map(|list| list.len()).max().unwrap_or(0) {
                let others = core::array::from_fn(|lane| *near[lane].get(place).unwrap_or(&numbers[lane]));
                let (link, limit) = scene.link(simd, &own, numbers, others);
                self.links.push(link);
                self.limits.push(limit);
            }
            self.groups.push((start..self.links.len(), own.width().to_array()));

            let (links, mut way) = (self.links[start..].iter().zip(&self.limits), own.wish);
            let own_walled =
                walled.split_off(..walled.iter().take_while(|it| it.0 < first + LANES).count()).unwrap_or_default();
            for _ in 0..2 {
                for (link, limit) in links.clone() {
                    let normal = Vectors::load(simd, &link.normal);
                    way = way - normal * (normal.dot(way) - f32x8::from_slice(simd, limit)).max(0.0);
                }
                if !own_walled.is_empty() {
                    let mut ways = way.lanes();
                    for (number, walls) in own_walled {
                        ways[number - first] = keep_out(ways[number - first], &self.walls[walls.clone()]);
                    }
                    way = Vectors::by_lane(simd, |lane| ways[lane]);
                }
            }
            // Between two neighbours the projections only near the answer. Every limit allows a shorter way.
            let (slack, mut fraction) = (own.width() * (0.1 * SLOP), f32x8::splat(simd, 1.0));
            for (link, limit) in links {
                let limit = f32x8::from_slice(simd, limit) + slack;
                fraction = fraction.min(limit / Vectors::load(simd, &link.normal).dot(way).max(limit));
            }
            let horizontal = way - up * way.dot(up);
            moves.copy_from_slice(&(way + horizontal * (fraction - 1.0)).lanes());
        }
    }

    #[inline(always)]
    fn push<S: Simd>(
        &mut self,
        simd: S,
        details: &[Detail<D::Vector>],
        first: usize,
        last: &[D::Vector],
        moves: &mut [D::Vector],
    ) {
        let zero = f32x8::splat(simd, 0.0);
        self.deep = 0;
        for ((moves, own), (links, widths)) in
            moves.chunks_exact_mut(LANES).zip(last[first..].chunks_exact(LANES)).zip(&self.groups)
        {
            let (own, mut push, mut shares) =
                (Vectors::by_lane(simd, |lane| own[lane]), Vectors::by_axis(|_| zero), zero);
            let mut deepest = zero;
            for link in &self.links[links.clone()] {
                let (normal, share) = (Vectors::load(simd, &link.normal), f32x8::from_slice(simd, &link.share));
                let other = Vectors::by_lane(simd, |lane| last[link.others[lane] as usize]);
                let depth = (normal.dot(own - other) - f32x8::from_slice(simd, &link.room)).max(0.0);
                deepest = deepest.max(depth);
                (push, shares) = (push - normal * (depth * share), shares + depth.simd_gt(0.0).select(share, zero));
            }
            // Pushes from many sides would overshoot if they simply added up.
            let push = push * ((zero + 1.0) / shares.max(1.0));
            self.deep += deepest.simd_gt(f32x8::from_slice(simd, widths) * DEEP).to_bitmask().count_ones() as usize;
            moves.copy_from_slice(&(own + push).lanes());
        }
        for (number, walls) in &self.walled {
            moves[number - first] = allowed(moves[number - first], &details[*number], &self.walls[walls.clone()]);
        }
    }
}

/// The nearest move that keeps out of a member's walls, and within the region in which they were sought.
fn allowed<V: Vector>(made: V, detail: &Detail<V>, walls: &[Wall<V>]) -> V {
    detail.within_region(keep_out(detail.within_region(made), walls))
}
