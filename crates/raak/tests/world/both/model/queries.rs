//! Every query against a test of every body.

use super::bodies::{Party, Piece};
use super::step::reach;
use super::*;

/// A filter and a closure, with the pieces that both let through.
struct Asker<'a> {
    world: &'a World,
    filter: Filter,
    /// The closure refuses bodies whose user data has one of these bits.
    refused: u64,
    pieces: Vec<Piece<'a>>,
}

/// The time, the target, the point, the normal, the position, the part, and whether it started inside.
type Cast = (f32, Party, Vector, Vector, Vector, u32, bool);

fn cast_of(hit: BodyHit) -> Cast {
    (hit.time(), (hit.body(), hit.zone()), hit.point(), hit.normal(), hit.position(), hit.part(), hit.started_inside())
}

impl Model {
    pub fn check_queries(&self, world: &World, regime: &Regime, rng: &mut Rng) {
        let asker = self.asker(world, regime, rng);
        let (start, shape) = (regime.place(rng), regime.shape(rng));
        let (pose, end) = (regime.pose(rng, start), regime.place(rng));
        let delta = match rng.u8(..3) {
            0 => regime.offset(rng, 3.0),
            _ => from_fn(|k| [0.0, -0.0].get(rng.usize(..8)).copied().unwrap_or(end[k] - start[k])),
        };
        asker.check_rays(start, delta);
        asker.check_shape(&shape, pose, delta);
        asker.check_point(start, rng.usize(..12));
        asker.check_box(start, plus(start, regime.offset(rng, 4.0)), regime);
        if let Some(id) = self.any_body(rng) {
            let body = &self.bodies[&id];
            let (shape, mut asker) = (body.facing(&body.shape), asker);
            asker.pieces.retain(|other| other.layers.meets(body.layers) && self.may_meet(id, other.party.0));
            let hit = world.cast_body_with(id, delta, asker.filter, asker.closure());
            assert_eq!(hit.map(cast_of), asker.casts(&shape, body.pose, delta).first().copied(), "cast_body");
            let overlaps = world.would_overlap_with(id, pose, asker.filter, asker.closure());
            assert_eq!(overlaps, !asker.overlaps(&shape, pose).is_empty(), "would_overlap");
        }
    }

    fn asker<'a>(&'a self, world: &'a World, regime: &Regime, rng: &mut Rng) -> Asker<'a> {
        let (mut filter, mut pieces, refused) = (Filter::default(), self.pieces(), rng.u64(..2));
        if rng.u8(..3) == 0 {
            let layers = regime.mask(rng);
            filter = filter.layers(layers);
            pieces.retain(|piece| piece.layers.member_of() & layers != 0);
        }
        if let Some(id) = self.any_body(rng).filter(|_| rng.bool()) {
            filter = filter.excluding(id);
            pieces.retain(|piece| piece.party.0 != id);
        }
        match rng.bool() {
            true => filter = filter.with_sensors(),
            false => pieces.retain(|piece| !piece.body.is_sensor),
        }
        match rng.bool() {
            true => filter = filter.with_zones(),
            false => pieces.retain(|piece| piece.party.1.is_none()),
        }
        pieces.retain(|piece| piece.body.user_data & refused == 0);
        Asker { world, filter, refused, pieces }
    }
}

impl Asker<'_> {
    fn closure(&self) -> impl Fn(Candidate) -> bool + use<> {
        let refused = self.refused;
        move |candidate| candidate.user_data() & refused == 0
    }

    /// The first hit on each target, in order.
    fn casts(&self, shape: &Shape, pose: Pose, delta: Vector) -> Vec<Cast> {
        let cast = |piece: &Piece<'_>| {
            let hit = cast_shape(shape, pose, delta, &piece.shape, piece.body.pose)?;
            Some((hit.time(), piece.party, hit.point(), hit.normal(), hit.position(), hit.part(), hit.started_inside()))
        };
        let mut casts: Vec<_> = self.pieces.iter().filter_map(cast).collect();
        casts.sort_by(|p, q| (p.0, p.1, p.5, p.3).partial_cmp(&(q.0, q.1, q.5, q.3)).unwrap());
        let mut seen = std::collections::BTreeSet::new();
        casts.retain(|cast| seen.insert(cast.1));
        casts
    }

    /// The deepest manifold of each target, in order.
    fn overlaps(&self, shape: &Shape, pose: Pose) -> Vec<(Party, Manifold)> {
        let test = |piece: &Piece<'_>| Some((piece.party, contact(shape, pose, &piece.shape, piece.body.pose)?));
        let mut overlaps: Vec<_> = self.pieces.iter().filter_map(test).collect();
        overlaps.sort_by(|p, q| p.0.cmp(&q.0).then(q.1.depth().total_cmp(&p.1.depth())));
        overlaps.dedup_by_key(|overlap| overlap.0);
        overlaps
    }

    fn bodies(&self, shape: &Shape, position: Vector) -> Vec<BodyId> {
        let mut ids: Vec<_> = self.overlaps(shape, position.into()).iter().map(|(party, _)| party.0).collect();
        ids.dedup();
        ids
    }

    fn check_rays(&self, origin: Vector, delta: Vector) {
        let (world, expected) = (self.world, self.casts(&Shape::point(), origin.into(), delta));
        let all: Vec<_> = world.cast_ray_all_with(origin, delta, self.filter, self.closure()).map(cast_of).collect();
        assert_eq!(all, expected, "rays from {origin:?} along {delta:?}");
        assert_eq!(world.cast_ray_with(origin, delta, self.filter, self.closure()).map(cast_of).as_ref(), all.first());
        assert_eq!(world.cast_ray_any_with(origin, delta, self.filter, self.closure()), !all.is_empty());
    }

    fn check_shape(&self, shape: &Shape, pose: Pose, delta: Vector) {
        let hit = self.world.cast_shape_with(shape, pose, delta, self.filter, self.closure());
        assert_eq!(hit.map(cast_of), self.casts(shape, pose, delta).first().copied(), "{shape:?} {pose:?} {delta:?}");
        let found = self.world.overlapping_with(shape, pose, self.filter, self.closure());
        let found: Vec<_> = found.map(|overlap| ((overlap.body(), overlap.zone()), overlap.manifold())).collect();
        assert_eq!(found, self.overlaps(shape, pose), "{shape:?} at {pose:?}");
    }

    fn check_point(&self, point: Vector, count: usize) {
        let inside: Vec<_> = self.world.bodies_at_with(point, self.filter, self.closure()).collect();
        assert_eq!(inside, self.bodies(&Shape::point(), point), "bodies at {point:?}");

        let gap = |piece: &Piece<'_>| (distance(&Shape::point(), point, &piece.shape, piece.body.pose), piece.party);
        let mut gaps: Vec<_> = self.pieces.iter().map(gap).collect();
        gaps.sort_by(|p, q| p.partial_cmp(q).unwrap());
        let mut seen = std::collections::BTreeSet::new();
        let expected: Vec<_> = gaps.into_iter().filter(|gap| seen.insert(gap.1.0)).take(count).collect();
        let nearest = self.world.nearest_with(point, count, self.filter, self.closure());
        let nearest: Vec<_> = nearest.map(|near| (near.distance(), (near.body(), near.zone()))).collect();
        assert_eq!(nearest, expected, "nearest to {point:?}");
    }

    /// A box's centre rounds, so off the grid the answer only lies between those for a smaller and a larger box.
    fn check_box(&self, corner: Vector, opposite: Vector, regime: &Regime) {
        let found: Vec<_> = self.world.bodies_in_with(corner, opposite, self.filter, self.closure()).collect();
        let centre = plus(corner, opposite).map(|x| 0.5 * x);
        let largest = self.pieces.iter().map(|piece| reach(&piece.shape)).fold(regime.unit, f32::max);
        let rounding = if regime.layout == Layout::Grid {
            0.0
        } else {
            1e-4 * largest + 3e-7 * centre[0].abs().max(centre[1].abs()).max(centre[AXES - 1].abs())
        };
        let sides = |more: f32| minus(corner, opposite).map(|x| x.abs() + more);
        let outer = self.bodies(&block(sides(rounding)), centre);
        assert!(found.is_sorted_by(|a, b| a < b) && found.iter().all(|id| outer.contains(id)), "{found:?} {outer:?}");
        if sides(-rounding).iter().all(|&side| side >= 0.0) {
            let inner = self.bodies(&block(sides(-rounding)), centre);
            assert!(inner.iter().all(|id| found.contains(id)), "{corner:?} {opposite:?}: {found:?} {inner:?}");
        }
    }
}
