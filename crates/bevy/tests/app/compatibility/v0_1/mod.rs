//! All that 0.1.0 made public. Never edit these files. Typed literals and bindings pin the signatures.

// `both.rs` is compiled once for each dimension.
#![allow(clippy::duplicate_mod)]

/// Compiles only if each type implements its traits, and can go to another thread.
macro_rules! implements {
    ($($type:ty: [$($bounds:tt)*];)*) => {$(
        const _: () = {
            const fn check<T: std::fmt::Debug + Send + Sync + 'static + $($bounds)*>() {}
            check::<$type>()
        };
    )*};
}

/// Compiles only if a collider can be made from each type.
macro_rules! shapes {
    ($($type:ty),*) => {
        implements! { $($type: [api::IntoShape<D>];)* }
    };
}

mod plane;
mod space;
