//! Tests that hold in any dimension. The parent module supplies the world's types and a few builders.

mod model;

use super::*;
use std::array::from_fn;

pub(super) type Vector = [f32; AXES];

/// A point in the plane z = 0.
pub(super) fn xy(x: f32, y: f32) -> Vector {
    from_fn(|k| [x, y, 0.0][k])
}

fn plus(a: Vector, b: Vector) -> Vector {
    from_fn(|k| a[k] + b[k])
}

fn minus(a: Vector, b: Vector) -> Vector {
    from_fn(|k| a[k] - b[k])
}

fn dot(a: Vector, b: Vector) -> f32 {
    (0..AXES).map(|k| a[k] * b[k]).sum()
}

/// Up to `most` either way on each axis.
fn scatter(rng: &mut Rng, most: f32) -> Vector {
    from_fn(|_| (2.0 * rng.f32() - 1.0) * most)
}
