//! Plays fixed scenes and prints their hashes, which `scripts/determinism` compares between builds and machines.
#![expect(clippy::duplicate_mod, reason = "the scenes are compiled once for each dimension")]

mod plane;
mod space;

const SCENES: [fn() -> Result<u64, raak::Error>; 4] = [plane::zoo, plane::crowd, space::zoo, space::crowd];

/// The way in for WebAssembly, which cannot print. It gives 0 past the last scene.
#[expect(unsafe_code, reason = "the name must reach the host")]
#[unsafe(no_mangle)]
extern "C" fn scene_hash(index: usize) -> u64 {
    SCENES.get(index).map_or(0, |scene| scene().expect("the scenes make only valid calls"))
}

#[expect(unsafe_code, reason = "the name must reach the host")]
#[unsafe(no_mangle)]
extern "C" fn has_simd128() -> bool {
    cfg!(target_feature = "simd128")
}

/// What this run really uses, so that a flag that had no effect cannot pass for a check.
fn configuration() -> String {
    let level = format!("{:?}", fearless_simd::Level::try_detect().unwrap_or(fearless_simd::Level::baseline()));
    let level = level.split('(').next().unwrap_or_default().to_lowercase();
    let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
    let fma = if cfg!(target_feature = "fma") { "+fma" } else { "" };
    #[cfg(feature = "parallel")]
    let threads = format!("threads={}", rayon::current_num_threads());
    #[cfg(not(feature = "parallel"))]
    let threads = "no_std";
    format!("{} {profile}{fma} {threads} {level}", std::env::consts::ARCH)
}

fn main() {
    let hashes: String = (0..SCENES.len()).map(|index| format!("{:016x} ", scene_hash(index))).collect();
    println!("{hashes}{}", configuration());
}
