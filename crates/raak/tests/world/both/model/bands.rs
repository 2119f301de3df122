//! Where the rules allow either answer. Outside these bands the model is exact.

use super::*;

/// An answer that a band may leave open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Maybe {
    No,
    Either,
    Yes,
}

impl Maybe {
    pub fn of(is_so: bool) -> Self {
        if is_so { Self::Yes } else { Self::No }
    }

    /// Whether a value is above a limit that is only known to lie in a range.
    pub fn above(value: f32, [low, high]: [f32; 2]) -> Self {
        match (value > high, value > low) {
            (true, _) => Self::Yes,
            (_, true) => Self::Either,
            _ => Self::No,
        }
    }

    pub fn answers(self) -> &'static [bool] {
        match self {
            Self::No => &[false],
            Self::Either => &[false, true],
            Self::Yes => &[true],
        }
    }
}

/// The share of a size, a thickness or the length of a way by which two routines may differ.
pub const SHARE: f32 = 1e-5;

/// The doubt in a length that is measured at `position`, among shapes and ways of this size.
pub fn rounding(position: Vector, size: f32) -> f32 {
    4.0 * f32::EPSILON * largest(position) + SHARE * size
}

/// The depth in a concave shape leaps where another way out takes over, and the doubt in a position may span a leap.
pub fn shares_around(share: f32, doubt: f32, way: f32) -> [f32; 3] {
    [0.0, -doubt, doubt].map(|by| (share + by / way).clamp(0.0, 1.0))
}

/// Whether a pair starts in touch and stays so, both but for rounding. Its way out of a concave shape may still leap.
pub fn is_at_rest(gap: f32, way: f32, doubt: f32) -> bool {
    gap.abs() <= doubt && way <= doubt
}

/// Whether two rays stop at one place on a tile map. How far short that is goes by the tiles around, which a piece lacks.
pub fn stop_together(shape: &Shape, stops: [Vector; 2]) -> bool {
    levels::is_tile_map(shape) && largest(minus(stops[0], stops[1])) <= rounding(stops[0], radius_of(shape))
}

/// The most that a sweep from a touch moves between two looks. A clearing or a dip that is shorter may be missed.
///
/// It is a quarter of the thickness; of the convex piece, if only one is. A line goes by its length.
pub fn stride(pieces: Two<'_>, way: f32) -> f32 {
    let pace = |piece: &Piece<'_>| {
        let [thin, thick] = piece.form.thickness;
        (0.25 * thick).max(if thin == 0.0 { piece.radius / 64.0 } else { 0.0 })
    };
    let counted = pieces.iter().filter(|piece| piece.form.is_convex || pieces.iter().all(|it| !it.form.is_convex));
    1.01 * counted.map(|piece| pace(piece)).fold(way / 4096.0, f32::max)
}

/// The range of the gap over which a mover keeps a contact: twice its default skin, or the rounding if that is more.
pub fn mover_reach(form: &Form, position: Vector, delta: Vector, furthest: f32) -> [f32; 2] {
    let radius = radius_of(&form.shape);
    let least = (form.thickness[0] / 8192.0).max(4.0 * f32::EPSILON * largest(position));
    let most = (radius / 4096.0).max(16.0 * f32::EPSILON * (furthest + radius + largest(delta))) + 1e-17;
    [1.99 * least, 2.01 * most]
}

/// Whether either of two surfaces may be the one that is led out of the other. At one size and pose their contents
/// break the tie, and a piece has only some of a map's tiles.
pub fn have_no_order(shapes: [&Shape; 2], poses: [Pose; 2]) -> bool {
    poses[0] == poses[1] && shapes.into_iter().any(levels::is_tile_map) && radius_of(shapes[0]) == radius_of(shapes[1])
}
