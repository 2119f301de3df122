//! Turns a fuzzer's bytes into calls on a world.

mod input;
pub mod plane;
pub mod space;

pub use input::Input;

/// Shows a value when `RAAK_FUZZ_TRACE` is set, to make a test of a finding.
fn traced<T: std::fmt::Debug>(name: &str, value: T) -> T {
    static IS_ON: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| std::env::var_os("RAAK_FUZZ_TRACE").is_some());
    if *IS_ON {
        eprintln!("{name}: {value:?}");
    }
    value
}
