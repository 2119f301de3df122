//! Every query against a test of every body.

use super::*;

/// The time, the target, the point, the normal, the position, the part, and whether it started inside.
type Cast = (f32, Party, Vector, Vector, Vector, u32, bool);

fn cast_of(hit: BodyHit) -> Cast {
    (hit.time(), (hit.body(), hit.zone()), hit.point(), hit.normal(), hit.position(), hit.part(), hit.started_inside())
}

/// Calls a query, or its `_with` twin if the asker has a closure.
macro_rules! ask {
    ($asker:expr, $plain:ident, $with:ident, $($argument:expr),* $(; $then:ident)?) => {
        match $asker.refused {
            0 => $asker.world.$plain($($argument,)* $asker.filter)$(.$then())?,
            refused => $asker.world.$with($($argument,)* $asker.filter, |it| it.user_data() & refused == 0)$(.$then())?,
        }
    };
}

impl Model {
    pub fn check_queries(&self, world: &World, regime: &Regime, rng: &mut Rng) {
        let asker = self.asker(world, regime, rng);
        let (start, shape) = (regime.place(rng), regime.form(rng).shape);
        let (pose, end) = (regime.pose(rng, start), regime.place(rng));
        let delta = match rng.u8(..3) {
            0 => regime.offset(rng, 3.0),
            _ => from_fn(|k| [0.0, -0.0].get(rng.usize(..8)).copied().unwrap_or(end[k] - start[k])),
        };
        // The first query after a write does work for the others, so each is sometimes the first.
        let mut turns = [0, 1, 2, 3, 4, 5];
        rng.shuffle(&mut turns);
        for turn in &turns[..4] {
            match turn {
                0 => asker.check_rays(start, delta),
                1 => asker.check_shape(&shape, pose, delta),
                2 => asker.check_point(start, rng.usize(..12)),
                3 => asker.check_box(start, plus(start, regime.offset(rng, 4.0)), regime),
                4 => asker.check_endless(start, regime, rng),
                _ => self.any_body(rng).into_iter().for_each(|id| self.check_body(asker.clone(), id, pose, delta)),
            }
        }
    }

    fn check_body(&self, mut asker: Asker<'_>, id: BodyId, pose: Pose, delta: Vector) {
        let body = &self.bodies[&id];
        let shape = body.facing(&body.form.shape);
        asker.pieces.retain(|other| other.layers.meets(body.layers) && self.may_meet(id, other.party.0));
        let hit = ask!(asker, cast_body, cast_body_with, id, delta);
        asker.check_cast(hit, &shape, body.pose, delta);
        let overlaps = |pose| !asker.overlaps(&shape, pose).is_empty();
        assert_eq!(ask!(asker, would_overlap, would_overlap_with, id, pose), overlaps(pose), "would_overlap");
        let found = ask!(asker, would_overlap, would_overlap_with, id, pose.position());
        assert_eq!(found, overlaps(moved_to(body.pose, pose.position())), "would_overlap at a position");
    }
}

impl Asker<'_> {
    /// The first hit on each target, in order.
    fn casts(&self, shape: &Shape, pose: Pose, delta: Vector) -> Vec<Cast> {
        let cast = |piece: &Piece<'_>| {
            let hit = cast_shape(shape, pose, delta, &piece.shape, piece.body.pose)?;
            Some((hit.time(), piece.party, hit.point(), hit.normal(), hit.position(), hit.part(), hit.started_inside()))
        };
        let mut casts: Vec<_> = self.pieces.iter().filter_map(cast).collect();
        casts.sort_by(|p, q| (p.0, p.1, p.5, p.3, p.2, p.4).partial_cmp(&(q.0, q.1, q.5, q.3, q.2, q.4)).unwrap());
        let mut seen = BTreeSet::new();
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
        let (found, mut expected) = (self.rays(origin, delta), self.casts(&Shape::point(), origin.into(), delta));
        for (found, expected) in found.iter().zip(&mut expected) {
            let is_it = |it: &Piece<'_>| it.party == found.1 && bands::stop_together(&it.shape, [found.4, expected.4]);
            if found.4 != expected.4 && self.pieces.iter().any(is_it) {
                expected.4 = found.4;
            }
        }
        assert_eq!(found, expected, "rays from {origin:?} along {delta:?}");
    }

    /// All hits, which the other ray casts must agree with.
    fn rays(&self, origin: Vector, delta: Vector) -> Vec<Cast> {
        let all: Vec<_> = ask!(self, cast_ray_all, cast_ray_all_with, origin, delta; collect);
        let all: Vec<_> = all.into_iter().map(cast_of).collect();
        assert_eq!(ask!(self, cast_ray, cast_ray_with, origin, delta).map(cast_of).as_ref(), all.first());
        assert_eq!(ask!(self, cast_ray_any, cast_ray_any_with, origin, delta), !all.is_empty());
        all
    }

    /// Queries that reach further than there is, and those that are not numbers.
    fn check_endless(&self, origin: Vector, regime: &Regime, rng: &mut Rng) {
        let axis = rng.usize(..AXES);
        let signs: Vector = from_fn(|k| if k == axis || rng.bool() { [-1.0, 1.0][rng.usize(..2)] } else { 0.0 });
        let far = |piece: &Piece<'_>| largest(minus(piece.body.pose.position(), origin)) + piece.radius;
        let span = 2f32.powi(self.pieces.iter().map(far).fold(regime.unit, f32::max).log2() as i32 + 2);
        let scale = rng.choice([f32::INFINITY, f32::INFINITY, 2f32.powi(126)]).unwrap();
        let delta = signs.map(|sign| if sign == 0.0 { 0.0 } else { sign * scale });
        let (found, doubt) = (self.rays(origin, delta), bands::rounding(origin, span));
        let expected = self.casts(&Shape::point(), origin.into(), times(signs, span));
        let ways = |casts: &[Cast]| {
            casts
                .iter()
                .map(|cast| (cast.1, if cast.6 { 0.0 } else { largest(minus(cast.2, origin)) }))
                .collect::<Vec<_>>()
        };
        let (ways, known) = (ways(&found), BTreeMap::from_iter(ways(&expected)));
        let is_known =
            |(target, way): &(Party, f32)| known.get(target).is_some_and(|known| (known - way).abs() <= doubt);
        let agrees =
            ways.len() == known.len() && ways.iter().all(is_known) && ways.is_sorted_by(|p, q| p.1 <= q.1 + doubt);
        assert!(agrees, "from {origin:?} along {delta:?}: {found:?} {expected:?}");
        assert!(scale.is_finite() || found.iter().all(|cast| cast.0 == 0.0), "{found:?}");

        let corner = minus(origin, times(signs, regime.unit)).map(|x| x - regime.unit);
        let opposite =
            |by: f32| from_fn(|k| if signs[k] == 0.0 { origin[k] + regime.unit } else { origin[k] + signs[k] * by });
        let found: Vec<_> = ask!(self, bodies_in, bodies_in_with, corner, opposite(scale); collect);
        self.check_found_in(&found, corner, opposite(span), doubt);

        let mut broken = delta;
        broken[rng.usize(..AXES)] = f32::NAN;
        assert_eq!(
            (self.rays(origin, broken), self.world.bodies_in(origin, broken, self.filter).len()),
            (Vec::new(), 0)
        );
    }

    fn check_cast(&self, hit: Option<BodyHit>, shape: &Shape, pose: Pose, delta: Vector) {
        let (found, expected) = (hit.map(cast_of), self.casts(shape, pose, delta).first().copied());
        let is_tied = |piece: &Piece<'_>| {
            expected.is_some_and(|cast| cast.1 == piece.party)
                && bands::have_no_order([shape, &piece.shape], [pose, piece.body.pose])
        };
        let [found, expected] = match self.pieces.iter().any(is_tied) {
            true => [found, expected].map(|cast| cast.map(|it| (it.0, it.1, [0.0; AXES], [0.0; AXES], it.4, 0, it.6))),
            false => [found, expected],
        };
        assert_eq!(found, expected, "the cast of {shape:?} from {pose:?} along {delta:?}");
    }

    fn check_shape(&self, shape: &Shape, pose: Pose, delta: Vector) {
        let hit = ask!(self, cast_shape, cast_shape_with, shape, pose, delta);
        self.check_cast(hit, shape, pose, delta);
        let all: Vec<_> = ask!(self, cast_shape_all, cast_shape_all_with, shape, pose, delta; collect);
        let expected = self.casts(shape, pose, delta).into_iter().map(|cast| (cast.0, cast.1));
        assert!(all.iter().map(|hit| (hit.time(), (hit.body(), hit.zone()))).eq(expected), "all casts of {shape:?}");
        let found: Vec<_> = ask!(self, overlapping, overlapping_with, shape, pose; collect);
        let found: Vec<_> =
            found.iter().map(|overlap| ((overlap.body(), overlap.zone()), overlap.manifold())).collect();
        assert_eq!(found, self.overlaps(shape, pose), "{shape:?} at {pose:?}");
    }

    fn check_point(&self, point: Vector, count: usize) {
        let inside: Vec<_> = ask!(self, bodies_at, bodies_at_with, point; collect);
        assert_eq!(inside, self.bodies(&Shape::point(), point), "bodies at {point:?}");

        let gap = |piece: &Piece<'_>| (distance(&Shape::point(), point, &piece.shape, piece.body.pose), piece.party);
        let mut gaps: Vec<_> = self.pieces.iter().map(gap).filter(|gap| gap.0.is_finite()).collect();
        gaps.sort_by(|p, q| p.partial_cmp(q).unwrap());
        let mut seen = BTreeSet::new();
        let expected: Vec<_> = gaps.into_iter().filter(|gap| seen.insert(gap.1.0)).take(count).collect();
        let nearest: Vec<_> = ask!(self, nearest, nearest_with, point, count; collect);
        let nearest: Vec<_> = nearest.iter().map(|near| (near.distance(), (near.body(), near.zone()))).collect();
        assert_eq!(nearest, expected, "nearest to {point:?}");
    }

    fn check_box(&self, corner: Vector, opposite: Vector, regime: &Regime) {
        let found: Vec<_> = ask!(self, bodies_in, bodies_in_with, corner, opposite; collect);
        let size = self.pieces.iter().map(|piece| piece.radius).fold(4.0 * regime.unit, f32::max);
        let is_whole = |piece: &Piece<'_>| piece.body.pose.position().iter().all(|x| x.fract() == 0.0);
        let is_exact = regime.layout == Layout::Grid && self.pieces.iter().all(is_whole);
        self.check_found_in(&found, corner, opposite, if is_exact { 0.0 } else { bands::rounding(corner, size) });
    }

    /// A box's centre rounds, so the answer only lies between those for a smaller and a larger box.
    fn check_found_in(&self, found: &[BodyId], corner: Vector, opposite: Vector, doubt: f32) {
        let centre = times(plus(corner, opposite), 0.5);
        let sides = |more: f32| minus(corner, opposite).map(|x| x.abs() + more);
        let outer = self.bodies(&block(sides(doubt)), centre);
        assert!(found.is_sorted_by(|a, b| a < b) && found.iter().all(|id| outer.contains(id)), "{found:?} {outer:?}");
        if sides(-doubt).iter().all(|&side| side >= 0.0) {
            let inner = self.bodies(&block(sides(-doubt)), centre);
            assert!(inner.iter().all(|id| found.contains(id)), "{corner:?} {opposite:?}: {found:?} {inner:?}");
        }
    }
}
