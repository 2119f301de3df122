//! Random filters, and what they let through.

use super::*;

/// A filter and a closure, with the pieces that both let through.
#[derive(Clone)]
pub struct Asker<'a> {
    pub world: &'a World,
    pub filter: Filter,
    /// The closure refuses bodies whose user data has one of these bits. With none, there is no closure.
    pub refused: u64,
    pub pieces: Vec<Piece<'a>>,
}

impl Model {
    pub fn asker<'a>(&'a self, world: &'a World, regime: &Regime, rng: &mut Rng) -> Asker<'a> {
        let (mut filter, mut pieces, refused) = (Filter::default(), self.pieces(), rng.u64(..2));
        let names_layers = rng.u8(..3) == 0;
        if names_layers {
            let layers = regime.mask(rng);
            filter = filter.layers(layers);
            pieces.retain(|piece| piece.layers.member_of() & layers != 0);
        }
        for _ in 0..rng.u8(..8).saturating_sub(5) {
            let layers = 1 << rng.u32(..=regime.layers.min(31));
            filter = filter.without_layers(layers);
            pieces.retain(|piece| piece.layers.member_of() & layers == 0);
        }
        for _ in 0..rng.choice([0, 0, 0, 1, 1, 2, 5, 12]).unwrap() {
            if let Some(id) = self.any_body(rng).into_iter().chain(self.removed.last().copied()).nth(rng.usize(..9) / 8)
            {
                filter = filter.excluding(id);
                pieces.retain(|piece| piece.party.0 != id);
            }
        }
        if rng.u8(..8) == 0 {
            filter = filter.solids_only();
            pieces.retain(Piece::is_solid);
        } else {
            let is_named = |piece: &Piece<'_>| names_layers && piece.has_own_layers;
            match rng.bool() {
                true => filter = filter.with_sensors(),
                false => pieces.retain(|it| !it.is_sensor || is_named(it) || (names_layers && it.body.is_sensor)),
            }
            match rng.u8(..8) {
                0 => {
                    filter = filter.preferring_zones();
                    pieces.retain(|piece| piece.is_carried || piece.body.zones.is_empty());
                }
                1 => {
                    filter = filter.zones_only();
                    pieces.retain(|piece| piece.is_carried);
                }
                2..5 => filter = filter.with_zones(),
                _ => pieces.retain(|piece| !piece.is_carried || is_named(piece)),
            }
        }
        pieces.retain(|piece| piece.body.user_data & refused == 0);
        Asker { world, filter, refused, pieces }
    }
}
