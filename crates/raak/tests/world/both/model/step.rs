//! The model's step: rules 5 to 9, one pair at a time.

use super::bodies::{Hidden, Party, Piece, Row, points_of, sorted};
use super::*;
use std::collections::BTreeMap;

struct Touch<'a> {
    pieces: [&'a Piece<'a>; 2],
    row: Row,
    /// Whether it is the new contact of a swept body.
    is_on_the_way: bool,
}

impl Model {
    /// The world is only asked about gaps that a margin spans, which no two-shape function gives a manifold for.
    pub fn step(&mut self, world: &World, report: Report) {
        let found = world.contacts().map(Row::of).map(|row| (row.key, row)).collect();
        let pieces = self.pieces();
        let mut touches: Vec<_> = near_pairs(&pieces).into_iter().filter_map(|two| self.touch(two, &found)).collect();
        stop_at_first_solids(&mut touches);
        // Of zones that share a tag, the earliest and then the deepest stands for all.
        touches.sort_by(|Touch { row: p, .. }, Touch { row: q, .. }| {
            (p.key, p.time, q.points[0].1).partial_cmp(&(q.key, q.time, p.points[0].1)).unwrap()
        });
        touches.dedup_by_key(|touch| touch.row.key);
        assert_eq!(report.overflowed(), self.budget.is_some_and(|budget| touches.len() > budget));
        touches.truncate(self.budget.unwrap_or(usize::MAX));
        assert_eq!(report.bodies(), self.bodies.len());

        let rows = touches.into_iter().map(|touch| (touch.row, touch.pieces.map(|piece| piece.hits_once))).collect();
        self.tick += 1;
        self.take_contacts(rows);
        self.bodies.values_mut().for_each(|body| body.previous = body.pose);
    }

    fn touch<'a>(&self, [a, b]: [&'a Piece<'a>; 2], found: &BTreeMap<[Party; 2], Row>) -> Option<Touch<'a>> {
        let (key, p, q) = ([a.party, b.party], a.body, b.body);
        let both_count = a.moves_the_right_way && b.moves_the_right_way && !(p.is_fixed && q.is_fixed);
        if !both_count || !a.layers.meets(b.layers) || !self.may_meet(a.party.0, b.party.0) {
            return None;
        }
        let is_on_the_way = (p.is_swept || q.is_swept) && !self.contacts.contains_key(&key);
        let swept = is_on_the_way.then(|| first_touch(a, b)).flatten();
        let (normal, points, time) = swept.or_else(|| touch_at_the_end(a, b, found.get(&key)))?;
        let (user_data, is_solid) = ([p.user_data, q.user_data], a.is_solid() && b.is_solid());
        let member_of = Hidden([a.layers.member_of(), b.layers.member_of()]);
        let row = Row { key, user_data, normal, points, time, is_solid, member_of };
        Some(Touch { pieces: [a, b], row, is_on_the_way })
    }

    /// Each row comes with whether its two sides hit once.
    fn take_contacts(&mut self, rows: Vec<(Row, [bool; 2])>) {
        let mut old = std::mem::take(&mut self.contacts);
        let mut strikes = Vec::new();
        self.began.clear();
        for (mut row, hit_once) in rows {
            match old.remove(&row.key) {
                Some(_) => row.time = 0.0,
                None => self.begin(&row),
            }
            strikes.extend(hit_once[0].then(|| row.clone()));
            strikes.extend(hit_once[1].then(|| row.flipped()));
            self.contacts.insert(row.key, row);
        }
        old.retain(|key, _| !self.silent.remove(key));
        self.ended = old.into_values().collect();
        for row in &mut self.ended {
            row.time = 0.0;
            for (party, data) in row.key.iter().zip(&mut row.user_data) {
                *data = self.bodies.get(&party.0).map_or(*data, |body| body.user_data);
            }
        }
        strikes.sort_by(|p, q| (p.key[0].0, p.time).partial_cmp(&(q.key[0].0, q.time)).unwrap());
        strikes.retain(|row| self.bodies.get_mut(&row.key[0].0).unwrap().struck.insert(row.key[1].0));
        self.strikes = strikes;
    }

    fn begin(&mut self, row: &Row) {
        let mut is_wanted = false;
        for row in [row.clone(), row.flipped()] {
            let body = self.bodies.get_mut(&row.key[0].0).unwrap();
            if body.events_for & row.member_of.0[1] != 0 {
                is_wanted = true;
                if body.last_hit.as_ref().is_none_or(|(tick, last)| (*tick, last.time) < (self.tick, row.time)) {
                    body.last_hit = Some((self.tick, row));
                }
            }
        }
        match is_wanted {
            true => self.began.push(row.clone()),
            false => _ = self.silent.insert(row.key),
        }
    }
}

/// The normal, the points and the time.
type Geometry = (Vector, Vec<(Vector, f32)>, f32);

fn first_touch(a: &Piece<'_>, b: &Piece<'_>) -> Option<Geometry> {
    let (p, q) = (a.body, b.body);
    let keeps_rotation = [p, q].iter().all(|body| moved_to(body.previous, body.pose.position()) == body.pose);
    if keeps_rotation && p.motion() == q.motion() {
        return None;
    }
    let hit = time_of_impact(&a.shape, p.previous, p.pose, &b.shape, q.previous, q.pose)?;
    let is_forgiven = hit.started_inside() && p.margin + q.margin < 0.0;
    (!is_forgiven).then(|| (hit.normal().map(|x| -x), vec![(hit.point(), 0.0)], hit.time()))
}

fn touch_at_the_end(a: &Piece<'_>, b: &Piece<'_>, found: Option<&Row>) -> Option<Geometry> {
    let (p, q) = (a.body, b.body);
    let margin = p.margin + q.margin;
    let overlap = contact(&a.shape, p.pose, &b.shape, q.pose);
    if margin <= 0.0 {
        let manifold = overlap.filter(|manifold| manifold.depth() > -margin)?;
        let points = points_of(manifold.points());
        // A margin also decides which further points count.
        let theirs = found.filter(|row| margin < 0.0 && row.points[0] == points[0]);
        return Some((manifold.normal(), theirs.map_or(points, |row| row.points.clone()), 1.0));
    }
    let depth = overlap.map_or_else(|| -distance(&a.shape, p.pose, &b.shape, q.pose), |manifold| manifold.depth());
    let rounding = 1e-3 * (reach(&a.shape) + reach(&b.shape) + margin);
    match found.filter(|row| (row.points[0].1 - depth).abs() <= rounding && row.points[0].1 > -margin) {
        Some(row) => Some((row.normal, row.points.clone(), 1.0)),
        None => (depth > rounding - margin).then(|| ([0.0; AXES], vec![([0.0; AXES], depth)], 1.0)),
    }
}

fn stop_at_first_solids(touches: &mut Vec<Touch<'_>>) {
    let sides = |touch: &Touch<'_>| if touch.is_on_the_way { &[[0, 1], [1, 0]][..] } else { &[] };
    let mut firsts = BTreeMap::<BodyId, (f32, BodyId)>::new();
    for touch in touches.iter() {
        for [own, other] in sides(touch).iter().map(|side| side.map(|i| touch.pieces[i])) {
            if own.body.is_swept && own.body.stops_at_solid && other.is_solid() {
                let met = (touch.row.time, other.party.0);
                let first = firsts.entry(own.party.0).or_insert(met);
                *first = if met < *first { met } else { *first };
            }
        }
    }
    touches.retain(|touch| {
        sides(touch).iter().map(|side| side.map(|i| touch.pieces[i])).all(|[own, other]| {
            firsts.get(&own.party.0).is_none_or(|&(time, solid)| {
                touch.row.time < time || (touch.row.time == time && (!other.is_solid() || other.party.0 == solid))
            })
        })
    });
}

/// No less than the distance from the shape's origin to its furthest point.
pub fn reach(shape: &Shape) -> f32 {
    let bounds = shape.bounds([0.0; AXES]);
    let corner = from_fn(|k| bounds.min()[k].abs().max(bounds.max()[k].abs()));
    dot(corner, corner).sqrt()
}

/// Every pair but those that generous boxes around their whole ways keep apart, the lower party first.
fn near_pairs<'a>(pieces: &'a [Piece<'a>]) -> Vec<[&'a Piece<'a>; 2]> {
    let range = |piece: &Piece<'_>| -> [[f64; 2]; AXES] {
        let reach = 1.05 * f64::from(reach(&piece.shape) + piece.body.margin.abs());
        let [from, to] = [piece.body.previous, piece.body.pose].map(|pose| pose.position().map(f64::from));
        from_fn(|k| {
            let reach = reach + 1e-6 * to[k].abs();
            [from[k].min(to[k]) - reach, from[k].max(to[k]) + reach]
        })
    };
    let mut boxes: Vec<_> = pieces.iter().map(range).zip(0..).collect();
    boxes.sort_by(|p, q| p.0[0][0].total_cmp(&q.0[0][0]));
    let mut pairs = Vec::new();
    for (at, (p, i)) in boxes.iter().enumerate() {
        for (q, j) in &boxes[at + 1..boxes.partition_point(|(q, _)| q[0][0] <= p[0][1])] {
            let last = AXES - 1;
            if (p[1][0] <= q[1][1]) & (q[1][0] <= p[1][1]) & (p[last][0] <= q[last][1]) & (q[last][0] <= p[last][1]) {
                pairs.push(sorted([*i, *j]));
            }
        }
    }
    pairs.sort_unstable();
    pairs.into_iter().map(|pair: [usize; 2]| pair.map(|at| &pieces[at])).collect()
}
