//! Bodies taken apart into the sides of contacts, and the pairs of those that are worth a test.

use super::*;

/// A body's own shape, one kind of its tiles or one of its zones, as the two-shape functions take it.
#[derive(Clone, Debug)]
pub struct Piece<'a> {
    pub party: Party,
    pub body: &'a Entry,
    pub form: &'a Form,
    pub shape: Shape,
    pub radius: f32,
    pub layers: Layers,
    pub has_own_layers: bool,
    pub is_sensor: bool,
    /// Whether it is one of the body's `Zones`.
    pub is_carried: bool,
    pub hits_once: bool,
    pub moves_the_right_way: bool,
}

pub type Two<'a> = [&'a Piece<'a>; 2];

impl Piece<'_> {
    pub fn is_solid(&self) -> bool {
        !self.is_sensor && !self.is_carried
    }
}

impl Entry {
    fn add_pieces<'a>(&'a self, id: BodyId, pieces: &mut Vec<Piece<'a>>) {
        let plain = |shape: Shape, zone: Option<u32>, layers: Option<Layers>| Piece {
            party: (id, zone),
            body: self,
            form: &self.form,
            radius: radius_of(&shape),
            shape,
            layers: layers.unwrap_or(self.layers),
            has_own_layers: layers.is_some(),
            is_sensor: self.is_sensor,
            is_carried: false,
            hits_once: self.hits_once,
            moves_the_right_way: true,
        };
        let whole = self.facing(&self.form.shape);
        if levels::is_tile_map(&whole) {
            pieces.extend(levels::tiles_of_zone(&whole, None).map(|shape| plain(shape, None, None)));
            for ((is_sensor, layers), tag) in levels::TILE_ZONES.into_iter().zip(levels::FIRST_TILE_ZONE..) {
                let layers = layers.map(|[member_of, collides_with]| Layers::new(member_of, collides_with));
                let tiles = levels::tiles_of_zone(&whole, Some(tag)).map(|shape| plain(shape, Some(tag), layers));
                pieces.extend(tiles.map(|tiles| Piece { is_sensor: is_sensor || self.is_sensor, ..tiles }));
            }
        } else {
            pieces.push(plain(whole, None, None));
        }
        for zone in &self.zones {
            pieces.push(Piece {
                form: &zone.form,
                is_carried: true,
                hits_once: self.hits_once || zone.hits_once,
                moves_the_right_way: zone.heading.is_none_or(|heading| self.moves_along(heading)),
                ..plain(self.facing(&zone.form.shape.offset(zone.offset).unwrap()), Some(zone.tag), zone.layers)
            });
        }
    }

    fn moves_along(&self, mut heading: Vector) -> bool {
        heading[0] *= if self.is_mirrored { -1.0 } else { 1.0 };
        let motion = minus(self.pose.position(), self.trail.previous.position());
        dot(moved_to(self.pose, [0.0; AXES]).to_world(heading), motion) > 0.0
    }
}

impl Model {
    /// Of every enabled body, ascending by id.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::with_capacity(self.bodies.len());
        self.bodies.iter().filter(|(_, body)| body.is_enabled).for_each(|(&id, body)| body.add_pieces(id, &mut pieces));
        pieces
    }

    /// Every pair that may collide, but for those that generous boxes around their whole ways keep apart.
    pub fn near_pairs<'a>(&self, pieces: &'a [Piece<'a>]) -> Vec<Two<'a>> {
        let mut boxes: Vec<_> = pieces.iter().map(generous_box).zip(0..).collect();
        boxes.sort_by(|p, q| p.0[0][0].total_cmp(&q.0[0][0]));
        // One number sorts far quicker than two without optimisation.
        let (mut pairs, pair) = (Vec::new(), |i: usize, j: usize| i.min(j) * pieces.len() + i.max(j));
        for (at, (p, i)) in boxes.iter().enumerate() {
            for (q, j) in &boxes[at + 1..boxes.partition_point(|(q, _)| q[0][0] <= p[0][1])] {
                let z = AXES - 1;
                if (p[1][0] <= q[1][1]) & (q[1][0] <= p[1][1]) & (p[z][0] <= q[z][1]) & (q[z][0] <= p[z][1]) {
                    pairs.push(pair(*i, *j));
                }
            }
        }
        // What a mover hit has a contact wherever the two have gone since.
        let place_of = |party: Party| {
            let first = pieces.partition_point(|piece| piece.party.0 < party.0);
            let own = (first..pieces.len()).take_while(move |&at| pieces[at].party.0 == party.0);
            own.filter(move |&at| pieces[at].party == party)
        };
        for &(mover, other) in self.holds.keys() {
            pairs.extend(place_of((mover, None)).flat_map(|i| place_of(other).map(move |j| pair(i, j))));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let pairs = pairs.into_iter().map(|pair| [&pieces[pair / pieces.len()], &pieces[pair % pieces.len()]]);
        pairs.filter(|&two| self.may_collide(two)).collect()
    }

    fn may_collide(&self, [a, b]: Two<'_>) -> bool {
        let both_count = a.moves_the_right_way && b.moves_the_right_way && !(a.body.is_fixed && b.body.is_fixed);
        both_count && a.layers.meets(b.layers) && self.may_meet(a.party.0, b.party.0)
    }
}

fn generous_box(piece: &Piece<'_>) -> [[f64; 2]; AXES] {
    let radius = 1.05 * f64::from(piece.radius + piece.body.margin.abs());
    let mut range = [[f64::MAX, f64::MIN]; AXES];
    for position in piece.body.trail.positions().chain([piece.body.pose.position()]) {
        for k in 0..AXES {
            let (at, radius) = (f64::from(position[k]), radius + 1e-6 * f64::from(largest(position)));
            range[k] = [range[k][0].min(at - radius), range[k][1].max(at + radius)];
        }
    }
    range
}
