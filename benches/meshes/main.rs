//! Races raak against parry3d on a level mesh, and checks that both find the same things.
//!
//! `cargo bench -p raak-benches --features peers-3d --bench meshes -- [LEVEL.obj]`

mod level;

use fastrand::Rng;
use level::Level;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{self, Ray, RayCast, ShapeCastOptions};
use parry3d::shape::{SharedShape, TriMesh, TriMeshFlags};
use raak::d3::{self, Shape};
use raak_benches::timing::{Timings, race};
use std::process::ExitCode;

const QUERIES: usize = 4000;
/// The fraction of answers that may differ. Rounding decides grazes, and parry's casts stop a little short.
const TOLERANCE: f64 = 0.02;

/// One shape in both engines.
struct Twins(Shape, SharedShape);

/// Answers a case with a length, if it finds anything.
type Engine<'a, C> = &'a dyn Fn(&C) -> Option<f32>;

struct Table {
    leads: Vec<f64>,
    is_agreed: bool,
}

impl Table {
    /// The answers of the two must be within `slack` of each other.
    fn row<C>(&mut self, name: &str, cases: &[C], slack: f32, engines: [Engine<C>; 2]) {
        let answers = |engine: Engine<C>| cases.iter().map(engine).collect::<Vec<_>>();
        let [own, peer] = race(1, engines.map(|it| Box::new(move |timings: &mut _| _ = time(timings, it, cases)) as _));
        let differ = |(a, b): &(Option<f32>, Option<f32>)| a.zip(*b).map_or(a != b, |(a, b)| (a - b).abs() > slack);
        let off = answers(engines[0]).into_iter().zip(answers(engines[1])).filter(differ).count();
        let (agrees, each) = (off as f64 <= TOLERANCE * cases.len() as f64, 1e3 / cases.len() as f64);
        let flag = if agrees { "" } else { "  MISMATCH" };
        println!("{name:<22} {:>9.2} {:>9.2} {:>6.2} {off:>5}{flag}", own * each, peer * each, peer / own);
        self.leads.push(peer / own);
        self.is_agreed &= agrees;
    }
}

fn time<C>(timings: &mut Timings, engine: Engine<C>, cases: &[C]) -> f32 {
    timings.time(|| cases.iter().filter_map(engine).sum())
}

fn main() -> ExitCode {
    let rng = &mut Rng::with_seed(1);
    let level = match std::env::args().skip(1).find(|argument| argument != "--bench") {
        Some(path) => std::fs::read_to_string(&path)
            .map_err(|error| format!("cannot read {path}: {error}; give the whole path of an OBJ file"))
            .and_then(|text| Level::from_obj(&text)),
        None => Ok(Level::generated(rng)),
    };
    match level.and_then(|level| compare(&level, rng).map_err(|error| error.to_string())) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

/// Returns whether the engines agreed.
fn compare(level @ Level { vertices, triangles }: &Level, rng: &mut Rng) -> Result<bool, Box<dyn std::error::Error>> {
    let build_peer = || TriMesh::with_flags(vertices.clone(), triangles.clone(), TriMeshFlags::FIX_INTERNAL_EDGES);
    let (mesh, peer, origin) = (Shape::mesh(vertices, triangles)?, build_peer()?, Pose::IDENTITY);
    let footholds = level.footholds(QUERIES, rng).ok_or("no triangle faces up; give a level with y up")?;
    let mut table = Table { leads: Vec::new(), is_agreed: true };
    println!("{} triangles\n{:<22} {:>9} {:>9} {:>6} {:>5}", triangles.len(), "", "raak µs", "parry µs", "lead", "off");

    let built = |is_built: bool| is_built.then_some(0.0);
    table.row(
        "build",
        &[()],
        0.0,
        [&|_| built(Shape::mesh(vertices, triangles).is_ok()), &|_| built(build_peer().is_ok())],
    );

    let mut moves = |height: f32, length: f32| -> Vec<_> {
        footholds.iter().map(|&foot| (foot + Vector::Y * height, direction(rng) * length)).collect()
    };
    let drops = moves(1.5, 1.0).into_iter().map(|(from, _)| (from, Vector::Y * -2.0)).collect();
    for (name, rays) in [("rays of 50 m", moves(1.5, 50.0)), ("rays 2 m down", drops)] {
        let own = |&(from, way): &(Vector, Vector)| d3::cast_ray(from, way, &mesh, [0.0; 3]).map(|hit| hit.time());
        let theirs = |&(from, way): &(Vector, Vector)| {
            peer.cast_local_ray_and_get_normal(&Ray::new(from, way), 1.0, true).map(|hit| hit.time_of_impact)
        };
        table.row(name, &rays, 1e-4, [&own, &theirs]);
    }

    let capsule = Twins(Shape::capsule([0.0, -0.55, 0.0], [0.0, 0.55, 0.0], 0.35)?, SharedShape::capsule_y(0.55, 0.35));
    for length in [1.0, 10.0] {
        let mut casts = moves(1.2, length);
        casts.retain(|&(from, _)| !d3::overlaps(&capsule.0, from, &mesh, [0.0; 3]));
        let own = |&(from, way): &(Vector, Vector)| {
            d3::cast_shape(&capsule.0, from, way, &mesh, [0.0; 3]).map(|hit| hit.time())
        };
        let theirs = |&(from, way): &(Vector, Vector)| {
            let (start, options) = (Pose::from_translation(from), ShapeCastOptions::with_max_time_of_impact(1.0));
            let hit = query::cast_shapes(&start, way, &*capsule.1, &origin, Vector::ZERO, &peer, options);
            hit.ok()?.map(|hit| hit.time_of_impact)
        };
        table.row(&format!("capsule casts of {length} m"), &casts, 0.02, [&own, &theirs]);
    }

    let cuboid = |x, y, z| Shape::cuboid(x, y, z).map(|own| Twins(own, SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0)));
    let cylinder = Twins(Shape::cylinder(0.35, 1.8)?, SharedShape::cylinder(0.9, 0.35));
    let bodies = [
        ("capsule", capsule),
        ("cylinder", cylinder),
        ("box", cuboid(0.7, 1.8, 0.7)?),
        ("car", cuboid(2.0, 1.8, 4.5)?),
    ];
    for (name, body) in bodies {
        let pose = |&foot: &Vector| {
            Pose::from_parts(foot + Vector::Y * (0.75 + 0.2 * rng.f32()), Rotation::from_rotation_y(6.0 * rng.f32()))
        };
        let own = |pose: &Pose| {
            let pose = d3::Pose::new(pose.translation, pose.rotation.to_array());
            d3::contact(&body.0, pose, &mesh, [0.0; 3]).map(|found| found.depth())
        };
        let theirs = |pose: &Pose| query::contact(pose, &*body.1, &origin, &peer, 0.0).ok()?.map(|found| -found.dist);
        // parry gives the depth in one triangle, and raak the way out of all, so only the verdicts are compared.
        let poses: Vec<_> = footholds.iter().map(pose).collect();
        table.row(&format!("{name} contacts"), &poses, f32::INFINITY, [&own, &theirs]);
    }

    let mean = (table.leads.iter().map(|lead| lead.ln()).sum::<f64>() / table.leads.len() as f64).exp();
    println!("lead: geometric mean {mean:.2}, worst {:.2}", table.leads.iter().copied().fold(f64::INFINITY, f64::min));
    Ok(table.is_agreed)
}

fn direction(rng: &mut Rng) -> Vector {
    let (rise, angle) = (2.0 * rng.f32() - 1.0, std::f32::consts::TAU * rng.f32());
    Vector::new(angle.cos(), 0.0, angle.sin()) * (1.0 - rise * rise).sqrt() + Vector::Y * rise
}
