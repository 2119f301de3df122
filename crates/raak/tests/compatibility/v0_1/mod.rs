//! All that 0.1.0 made public. Never edit these files. Typed literals and bindings pin the signatures.

// The files in `both` are compiled once for each dimension.
#![allow(clippy::duplicate_mod)]

/// Compiles only if each type implements its traits, and can go to another thread.
macro_rules! implements {
    ($($type:ty: [$($bounds:tt)*];)*) => {$(
        const _: () = {
            const fn check<T: std::fmt::Debug + Send + Sync + Unpin + 'static + $($bounds)*>() {}
            check::<$type>()
        };
    )*};
}

mod broad;
mod crates;
mod plane;
mod space;

type Outcome = Result<(), raak::Error>;

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], wanted: [f32; N]) {
    assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 0.01), "{found:?} != {wanted:?}");
}

/// The items of an iterator that knows its length and borrows nothing.
#[track_caller]
fn all<T, const N: usize>(items: impl ExactSizeIterator<Item = T> + 'static) -> [T; N] {
    assert_eq!(items.len(), N);
    items.collect::<Vec<T>>().try_into().ok().unwrap()
}
