//! Races raak against parry3d and rapier3d on voxels, edited terrain and scaled meshes, and checks that they agree.
//!
//! `cargo bench -p raak-benches --features peers-3d --bench voxels`

#[path = "../../crates/raak/tests/world/meter.rs"]
#[expect(dead_code, reason = "only the bytes are read")]
mod meter;
mod walk;

use fastrand::Rng;
use parry3d::math::{IVector, Vector};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::{SharedShape, TriMesh, Voxels};
use raak::d3::{self, Shape, Tile, TileKind};
use raak_benches::timing::{Timings, race};
use std::hint::black_box;

/// Prints the microseconds that each engine takes for one of `count` things, and returns what they give.
fn row<A, B>(name: &str, count: usize, mut own: impl FnMut() -> A, mut peer: impl FnMut() -> B) -> (A, B) {
    let lanes = [
        Box::new(|timings: &mut Timings| _ = timings.time(&mut own)) as _,
        Box::new(|timings: &mut Timings| _ = timings.time(&mut peer)) as _,
    ];
    let [first, second] = race(1, lanes).map(|millis| 1e3 * millis / count as f64);
    println!("{name:<26} {first:>10.3} {second:>10.3} {:>7.2}", second / first);
    (own(), peer())
}

fn bytes_row<A: Send, B: Send>(name: &str, own: impl FnOnce() -> A + Send, peer: impl FnOnce() -> B + Send) {
    fn bytes<T: Send>(build: impl FnOnce() -> T + Send) -> usize {
        let meter = meter::Meter::new(1, usize::MAX / 2);
        let _kept = meter.run(build);
        meter.bytes()
    }
    let (first, second) = (bytes(own), bytes(peer));
    println!("{name:<26} {first:>10} {second:>10} {:>7.2}", second as f64 / first as f64);
}

fn cells(counts: [u32; 3]) -> impl Iterator<Item = IVector> {
    let [nx, ny, nz] = counts.map(|count| count as i32);
    (0..nx * ny * nz).map(move |index| IVector::new(index % nx, index / nx % ny, index / nx / ny))
}

/// Ground that is solid below `top`, in `kinds` kinds of rock.
fn ground(name: &str, counts: [u32; 3], kinds: u32, top: impl Fn(i32, i32) -> i32) {
    println!("\n{name}: {counts:?} cells, {kinds} kinds");
    let rng = &mut Rng::with_seed(1);
    let is_solid = |cell: &IVector| cell.y < top(cell.x, cell.z);
    let tile = |cell| if is_solid(&cell) { Tile::new(rng.u32(..kinds)) } else { Tile::EMPTY };
    let (tiles, solid): (Vec<_>, Vec<_>) =
        (cells(counts).map(tile).collect(), cells(counts).filter(is_solid).collect());
    let kinds = vec![TileKind::full(); kinds as usize];
    let builds = (|| Shape::tile_map(counts, [1.0; 3], &kinds, &tiles).unwrap(), || Voxels::new(Vector::ONE, &solid));
    bytes_row("bytes", builds.0, builds.1);
    let (map, voxels) = row("build", 1, builds.0, builds.1);

    let mut spot = |margin: f32, height: f32| {
        let [x, z] = [counts[0], counts[2]].map(|count| margin + rng.f32() * (count as f32 - 2.0 * margin));
        Vector::new(x, top(x as i32, z as i32) as f32 + height, z)
    };
    let starts: Vec<_> = (0..40).map(|_| spot(4.0, 2.0)).collect();
    let eyes: Vec<_> = (0..10_000).map(|_| spot(0.0, 1.6)).collect();
    for length in [5.0, 50.0] {
        let way = |rng: &mut Rng| (Vector::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize() * length;
        let rays: Vec<_> = eyes.iter().map(|&eye| (eye, way(rng))).collect();
        let own =
            |&(from, way): &(Vector, Vector)| d3::cast_ray(from, way, &map, [0.0; 3]).map_or(2.0, |hit| hit.time());
        let peer = |&(from, way): &(Vector, Vector)| {
            voxels.cast_local_ray_and_get_normal(&Ray::new(from, way), 1.0, true).map_or(2.0, |hit| hit.time_of_impact)
        };
        let all = |cast: &dyn Fn(&(Vector, Vector)) -> f32| rays.iter().map(cast).collect::<Vec<_>>();
        let (own, peer) = row(&format!("rays of {length} m"), rays.len(), || all(&own), || all(&peer));
        let off = own.iter().zip(peer).filter(|(own, peer)| (*own - peer).abs() > 1e-4).count();
        assert!(off <= rays.len() / 200, "the engines disagree on {off} rays");
    }

    let digs: Vec<_> = eyes.iter().map(|eye| (eye - Vector::Y * 2.0).as_ivec3()).collect();
    let (mut own, mut peer) = (map.clone(), voxels.clone());
    let edits = || digs.iter().flat_map(|&cell| [(cell, false), (cell, true)]);
    let set = |(cell, is_full): (IVector, bool)| {
        own.set_tile(cell.as_uvec3().into(), if is_full { Tile::new(0) } else { Tile::EMPTY }).unwrap();
    };
    let (mut set, mut set_peer) = (set, |(cell, is_full)| _ = black_box(peer.set_voxel(cell, is_full)));
    row("edit a cell", 2 * digs.len(), || edits().for_each(&mut set), || edits().for_each(&mut set_peer));
    walk::compare(&map, SharedShape::new(voxels), &starts);
}

fn instances() {
    println!("\nscaled instances of a mesh of 1,600 triangles");
    let rng = &mut Rng::with_seed(1);
    let vertices: Vec<_> = (0..1602).map(|k| Vector::new((k / 2) as f32, rng.f32(), (k % 2) as f32)).collect();
    let triangles: Vec<_> = (0..1600).map(|k| [k, k + 1, k + 2]).collect();
    let (own, peer) = (Shape::mesh(&vertices, &triangles).unwrap(), TriMesh::new(vertices, triangles).unwrap());
    let scale = Vector::new(1.5, 2.0, 0.5);
    bytes_row("bytes", || own.scaled(scale), || peer.clone().scaled(scale));
    let scales = || (0..100).map(|k| scale + 0.01 * k as f32);
    row(
        "scale",
        100,
        || scales().map(|scale| own.scaled(scale)).collect::<Vec<_>>(),
        || scales().map(|scale| peer.clone().scaled(scale)).collect::<Vec<_>>(),
    );
}

/// parry has no such edit, so two sizes of field are compared.
fn terrain() {
    println!("\n8 by 8 heights set after a clone: a field of 2,048 by 2,048, beside one of 64 by 64");
    let edits = |side: u32| {
        let mut field = Shape::height_field(&vec![0.0; (side * side) as usize], side as usize, [1.0; 2]).unwrap();
        move || {
            for k in 0..1000 {
                let _snapshot = field.clone();
                field.set_heights([k * 37 % (side - 8), k * 91 % (side - 8)], &[k as f32; 64], 8).unwrap();
            }
        }
    };
    row("edit", 1000, edits(2048), edits(64));
}

fn main() {
    println!("{:<26} {:>10} {:>10} {:>7}\ntimes are in microseconds", "", "raak", "peer", "lead");
    let waves = |x: i32, z: i32| (x as f32 * 0.4).sin() * 1.5 + (z as f32 * 0.3).cos() * 1.5;
    ground("a chunk", [16, 66, 16], 1, |x, z| 62 + waves(x, z) as i32);
    ground("hills", [128, 48, 128], 4, |x, z| 24 + (waves(x, z) + 12.0 * (0.05 * (x + z / 2) as f32).sin()) as i32);
    instances();
    terrain();
}
