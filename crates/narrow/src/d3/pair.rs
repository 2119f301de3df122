//! Contacts and nearest points of any two shapes.

use super::convex::{Convex, Gap, Spots, gap};
use super::exit::{MAX_OVERLAPS, Overlaps};
use super::math::{round_normal, span};
use super::seam::{self, LastExposed, Piece};
use super::shape::{Form, Kind};
use super::solid::Solid;
use super::{Placed, RawClosest, RawManifold, inside};
use crate::block::BlockTest;
use crate::manifold::RawPoint;
use glam::{DVec3, Vec3};
use smallvec::SmallVec;

#[inline]
pub(super) fn contact(a: Placed<'_>, b: Placed<'_>, margin: f32) -> Option<RawManifold> {
    match of_balls(&a, &b) {
        Some(manifold) => (manifold.depth() > -margin).then_some(manifold),
        None => of_solids(&a, &b, margin),
    }
}

#[inline(never)]
fn of_solids(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<RawManifold> {
    if is_out_of_reach(a, b, margin) {
        return None;
    }
    if let Some(found) = BlockTest::contact(a, b, margin) {
        return found;
    }
    for shape in [a.shape, b.shape] {
        if let Some(Form::Hull(hull)) = shape.form() {
            hull.load();
        }
    }
    let (pair, reach) = (Pair::new(a, b), f64::from(margin).max(0.0));
    let is_within = |gap: &Gap| (gap.distance as f32) < margin;
    match (&pair.a, &pair.b) {
        (Solid::One(a), Solid::One(b)) => {
            Some(pair.manifold(a, b, gap(a, b, margin.into()).as_ref().filter(|gap| is_within(gap))?, reach))
        }
        _ => {
            let found = pair.deepest(reach);
            let least = found.map_or(f64::INFINITY, |found| found.gap.distance);
            let found = if least < 0.0 { found } else { pair.hidden_overlap(least == 0.0).or(found) };
            pair.manifold_of(&found.filter(|found| is_within(&found.gap))?, reach)
        }
    }
}

/// Whether [`contact`] finds a manifold.
#[inline]
pub(super) fn overlaps(a: Placed<'_>, b: Placed<'_>) -> bool {
    if a.shape.is_convex() && b.shape.is_convex() {
        return contact(a, b, 0.0).is_some();
    }
    !is_out_of_reach(&a, &b, 0.0) && Pair::new(&a, &b).overlaps()
}

pub(super) fn manifolds(a: Placed<'_>, b: Placed<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
    let Some(deepest) = contact(a, b, margin) else { return };
    each(deepest);
    if a.shape.is_convex() && b.shape.is_convex() {
        return;
    }
    let (pair, reach) = (Pair::new(&a, &b), f64::from(margin).max(0.0));
    let mut exposed = LastExposed::default();
    pair.gaps(reach, |a, b, gap| {
        let is_new = [a.number, b.number] != deepest.parts && (gap.distance as f32) < margin;
        let judge = || !seam::is_ghost(a, b, gap) && !seam::is_from_within(a, b, gap);
        if is_new && exposed.admits(a, DVec3::ZERO, b, gap, judge) {
            pair.manifold_of(&Found { gap: *gap, parts: [a.number, b.number] }, reach).map(&mut *each);
        }
        reach
    });
}

pub(super) fn closest(a: Placed<'_>, b: Placed<'_>, limit: f32) -> Option<RawClosest> {
    let touching = |manifold: RawManifold| RawClosest {
        distance: 0.0,
        points: [manifold.deepest().position; 2],
        parts: manifold.parts,
    };
    let found = match of_balls(&a, &b) {
        Some(manifold) if manifold.depth() >= 0.0 => touching(manifold),
        Some(manifold) => {
            let (middle, half) = (manifold.deepest().position, manifold.normal * (0.5 * manifold.depth()));
            RawClosest { distance: -manifold.depth(), points: [middle + half, middle - half], parts: [0; 2] }
        }
        None => {
            // The distance of two blocks is the one that their contact has.
            let (pair, blocks) = (Pair::new(&a, &b), BlockTest::contact(&a, &b, f32::INFINITY).flatten());
            let Found { gap, parts } = pair.nearest(blocks.map_or(limit.next_up(), |_| f32::INFINITY).into())?;
            if gap.distance > 0.0 {
                let points = [gap.on_a, gap.on_b()].map(|point| pair.to_world(point));
                RawClosest { distance: blocks.map_or(gap.distance as f32, |it| -it.depth()), points, parts }
            } else {
                touching(pair.manifold_of(&Found { gap, parts }, 0.0)?)
            }
        }
    };
    (found.distance <= limit).then_some(found)
}

#[inline]
fn of_balls(a: &Placed<'_>, b: &Placed<'_>) -> Option<RawManifold> {
    let (&Kind::Sphere { radius: radius_a }, &Kind::Sphere { radius: radius_b }) = (&a.shape.0, &b.shape.0) else {
        return None;
    };
    Some(RawManifold::of_balls(a.pose.position, radius_a, b.pose.position, radius_b))
}

#[inline]
fn is_out_of_reach(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> bool {
    let reach = (a.shape.reach() + b.shape.reach() + margin.max(0.0)) * (1.0 + 4.0 * f32::EPSILON);
    a.pose.position.distance_squared(b.pose.position) > reach * reach + f32::MIN_POSITIVE
}

/// Two shapes, seen from the position of the second.
pub(super) struct Pair<'a> {
    pub a: Solid<'a>,
    pub b: Solid<'a>,
    pub viewpoint: Vec3,
}

#[derive(Clone, Copy)]
pub(super) struct Found {
    pub gap: Gap,
    pub parts: [u32; 2],
}

impl Found {
    /// Ties, as a game would see them, go to the lower parts.
    fn beats(&self, best: &Option<Self>) -> bool {
        best.is_none_or(|best| (self.gap.distance as f32, self.parts) < (best.gap.distance as f32, best.parts))
    }

    pub fn keep_if_best(self, best: &mut Option<Self>) {
        if self.beats(best) {
            *best = Some(self);
        }
    }
}

impl<'a> Pair<'a> {
    #[inline(always)]
    pub fn new(a: &Placed<'a>, b: &Placed<'a>) -> Self {
        let viewpoint = b.pose.position;
        Self { a: Solid::at(a.shape, &a.pose, viewpoint), b: Solid::at(b.shape, &b.pose, viewpoint), viewpoint }
    }

    #[inline]
    pub fn to_world(&self, point: DVec3) -> Vec3 {
        (point + self.viewpoint.as_dvec3()).as_vec3() + 0.0
    }

    /// Gives the gap of each two parts that are within `reach`. `each` returns the new reach.
    pub fn gaps(&self, mut reach: f64, mut each: impl FnMut(Piece, Piece, &Gap) -> f64) {
        self.a.near(&self.b.envelope(), reach, |number, convex| {
            let a = Piece { whole: &self.a, number, convex };
            self.b.near(convex, reach, |number, convex| {
                if let Some(gap) = gap(a.convex, convex, reach) {
                    reach = each(a, Piece { whole: &self.b, number, convex }, &gap);
                }
                reach
            });
            reach
        });
    }

    /// Gives at least each two parts that come within `reach` by time `limit` as `a` moves, and that limit. `each`
    /// returns the new one.
    pub fn meetings(&self, delta: DVec3, reach: f64, mut limit: f64, mut each: impl FnMut(Piece, Piece, f64) -> f64) {
        self.a.along(&self.b.envelope(), -delta, reach, limit, |number, convex| {
            let a = Piece { whole: &self.a, number, convex };
            self.b.along(convex, delta, reach, limit, |number, convex| {
                limit = each(a, Piece { whole: &self.b, number, convex }, limit);
                limit
            });
            limit
        });
    }

    /// A normal from `a` to `b`, made that of a part's face if it leans only because a seam is very near.
    pub fn levelled(&self, normal: DVec3, parts: [u32; 2]) -> DVec3 {
        let face = |solid: &Solid, part, outward| match solid {
            Solid::One(_) => None,
            Solid::Many(..) => solid.part(part)?.core.face_near(outward),
        };
        face(&self.b, parts[1], -normal).map(|face| -face).or_else(|| face(&self.a, parts[0], normal)).unwrap_or(normal)
    }

    fn overlaps(&self) -> bool {
        let (mut is_touching, mut is_found) = (false, false);
        self.gaps(0.0, |_, _, gap| {
            (is_touching, is_found) = (true, is_found || (gap.distance as f32) < 0.0);
            if is_found { -1.0 } else { 0.0 }
        });
        is_found || self.hidden_overlap(is_touching).is_some()
    }

    /// For shapes of which no two parts overlap. Meshes can hide an overlap only if they touch.
    fn hidden_overlap(&self, is_touching: bool) -> Option<Found> {
        (is_touching || !(self.a.is_hollow() && self.b.is_hollow())).then(|| inside::overlap(self, 0.0))?
    }

    /// The least gap of any two parts, seams or not.
    fn nearest(&self, limit: f64) -> Option<Found> {
        let mut best = None;
        self.gaps(limit, |a, b, &gap| {
            Found { gap, parts: [a.number, b.number] }.keep_if_best(&mut best);
            best.map_or(limit, |best| f64::from((best.gap.distance as f32).next_up()).max(0.0))
        });
        best
    }

    /// The least gap whose normal is on the true surface of both shapes.
    #[inline(never)]
    fn deepest(&self, reach: f64) -> Option<Found> {
        let (mut real, mut ghost, mut exposed) = (None, None, LastExposed::default());
        let mut overlaps = SmallVec::<[Found; MAX_OVERLAPS]>::new();
        self.gaps(reach, |a, b, &gap| {
            let found = Found { gap, parts: [a.number, b.number] };
            if gap.distance < 0.0 && overlaps.len() < MAX_OVERLAPS {
                overlaps.push(found);
            }
            if found.beats(&real) {
                let is_real = exposed.admits(a, DVec3::ZERO, b, &gap, || !seam::is_ghost(a, b, &gap));
                found.keep_if_best(if is_real { &mut real } else { &mut ghost });
            }
            reach
        });
        let floor = real.map_or(0.0, |real| real.gap.distance.min(0.0));
        let is_own = ghost.is_none_or(|ghost| ghost.gap.distance >= floor);
        if !is_own {
            // Parts overlap by more than any true normal accounts for, so they leave through a face instead.
            self.gaps(0.0, |a, b, gap| {
                if let Some(gap) = (gap.distance < floor).then(|| seam::way_out(a, b)).flatten() {
                    Found { gap, parts: [a.number, b.number] }.keep_if_best(&mut real);
                }
                0.0
            });
            real = real.filter(|real| real.gap.distance < 0.0);
        }
        // Surfaces that cross along their edges have only ghosts there, and a true normal far off is no answer.
        let leads = |ghost: &Found| {
            let rounding = 1e-6 * (span(ghost.gap.on_a) + ghost.gap.distance.abs());
            real.is_none_or(|real| real.gap.distance > ghost.gap.distance.max(0.0) + rounding)
        };
        let found = ghost.filter(leads).or(real)?;
        if !(1 + usize::from(is_own)..MAX_OVERLAPS).contains(&overlaps.len()) {
            return Some(found);
        }
        // A margin changes the order of the search, and must not change the answer.
        overlaps.sort_unstable_by_key(|found| found.parts);
        Overlaps { pair: self, all: &overlaps }.improve(&found, is_own).or(Some(found))
    }

    fn manifold_of(&self, &Found { gap, parts }: &Found, reach: f64) -> Option<RawManifold> {
        let manifold = self.manifold(&self.a.part(parts[0])?, &self.b.part(parts[1])?, &gap, reach);
        Some(RawManifold { normal: round_normal(self.levelled(gap.normal, parts)), parts, ..manifold })
    }

    #[inline(always)]
    fn manifold(&self, a: &Convex, b: &Convex, gap: &Gap, reach: f64) -> RawManifold {
        if a.is_ball() || b.is_ball() {
            let position = self.to_world(gap.on_a + gap.normal * (0.5 * gap.distance));
            return RawManifold::single(round_normal(gap.normal), position, 0.0 - gap.distance as f32);
        }
        let spots = Spots::new(a, b, gap, reach);
        let mut points = [RawPoint::default(); 4];
        for (point, spot) in points.iter_mut().zip(spots.all()) {
            *point = RawPoint { position: self.to_world(spot.position), depth: 0.0 - spot.distance as f32 };
        }
        RawManifold { normal: round_normal(gap.normal), points, count: spots.all().len() as u32, parts: [0; 2] }
    }
}
